"""Observes what a program can rely on. Each topic gives a set of words for each of its subjects.

The same functions recorded the release, so a promise is kept if its words are all still there.
"""

import csv
import inspect
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import bganalyze
from tests.promises import SAMPLES, command, json_of

COMMANDS = "check score report analyze fix standings convert show samples find record cache"
VALID, INVALID, WARNED = "matches/money.mat", "broken/illegal-play.mat", "broken/false-hit.mat"
RATED, SHORT = "matches/amber-indigo.sgf", "event/round1-cobalt-saffron.mat"
QUICK = "--level quick --jobs 1"

# Against the logs in `audit`, this sheet has every kind of discrepancy.
FAULTY_SHEET = """\
Round,Player 1,Player 2,Score 1,Score 2,Length
1,Amber,Teal,0,3,3
1,Cobalt,Saffron,3,1,3
1,Olive,Indigo,0,3,5
1,Olive,Indigo,0,3,5
2,Teal,Olive,,,3
2,Cobalt,Indigo,w/o,,3
6,Amber,Ambre,3,0,3
"""
EXIT_CASES = [
    "--version", "no-such-command", "check", f"check {VALID} --no-such-flag",
    f"check {VALID}", f"check {INVALID}", f"check {WARNED}", f"check {WARNED} --strict",
    f"check {INVALID} --ignore illegal-play", f"check {VALID} --ignore no-such-code",
    "check missing.mat", f"check {VALID} --encoding no-such-encoding",
    f"check {VALID} --variant backgammon", f"check {VALID} --variant nackgammon",
    f"check {VALID} --variant hypergammon", f"score {VALID}", f"score {INVALID}",
    f"report {INVALID}", f"report {VALID} --table no-such-table", f"report {VALID} -f csv",
    *(f"report {VALID} -o new.{end}" for end in ("html", "xlsx", "md", "json", "txt", "doc")),
    f"report {VALID} -o README.md", f"report {VALID} -o README.md --force",
    f"analyze {RATED} --engine stored", f"analyze {VALID} --engine stored",
    f"fix {VALID}", f"fix {INVALID} --no-engine",
    "standings event", "standings event --results faulty.csv",
    "standings event --results event/results.csv --event event/event.toml",
    "standings event --results missing.csv", "standings event --event missing.toml",
    f"convert {VALID} --to sgf", f"convert {INVALID} --to sgf", f"convert {VALID} --to doc",
    f"convert {VALID} --to mat --out matches", f"convert {VALID} --to mat --out matches --force",
    f"show {VALID}", f"show {VALID} -o board.svg", f"show {VALID} --game 99", "show no-such-id",
    "samples copy", "samples .",
]  # fmt: skip
JSON_CASES = [
    "check broken matches --jobs 1",
    f"score {VALID} {INVALID}",
    f"analyze {RATED} {INVALID} --engine stored --min-loss 0",
    f"report {RATED} copy.sgf {VALID} {INVALID} --analyze --engine stored --min-loss 0",
    f"find {RATED} --engine stored --min-loss 0",
    "cache",
    "fix broken/wrong-points.mat --no-engine",
    "fix broken/wrong-points.mat --no-engine --apply 1",
    "standings audit --results faulty.csv --fibs",
    "standings event --event event/event.toml",
    f"standings {VALID}",
    f"standings {SHORT} --event rated.toml {QUICK}",
    f"show {SHORT} --move 3 --analyze --level quick",
    "show XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:7:10 --analyze --level quick",
]
CSV_CASES = [
    f"find {RATED} --engine stored",
    f"check {INVALID}",
    f"analyze {RATED} --engine stored",
    "standings event",
    "standings event --table results",
    "standings event --table discrepancies",
]
# Programs compare these with fixed words, so the words are promised along with the keys.
WORDED = {"schema", "code", "severity", "ending", "kind", "grade"}
_OPTION_ROW = re.compile(r"^[│|] [ *]{0,5}((?:--?[a-z][a-z-]* +)+)(.*)", re.MULTILINE)


def lay_out_inputs():
    """Fills the current folder with the files that the cases name."""
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    shutil.copy(RATED, "copy.sgf")
    shutil.copytree("event", "audit", ignore=shutil.ignore_patterns("round[345]*"))
    for broken in (INVALID, "broken/unfinished.mat"):
        shutil.copy(broken, "audit")
    Path("faulty.csv").write_text(FAULTY_SHEET)
    tie_breaks = '"buchholz", "buchholz-cut", "average-pr"'
    Path("rated.toml").write_text(f"pr_points = true\ntie_breaks = [{tie_breaks}]\n")


def flags():
    """Each flag of each command, with its other spellings and its choices."""
    found = {}
    for name in ("", *COMMANDS.split()):
        for spellings, rest in _OPTION_ROW.findall(_help(name)):
            first, *others = spellings.split()
            choices = re.match(r"[<\[]([a-z|]+\|[a-z]+)[>\]]", rest)
            words = {first, *others, *(choices[1].split("|") if choices else ())}
            found[f"{name} {first}".strip()] = words
    return found


def _help(name):
    """From a process of its own, since the width and colour of help are settled on import."""
    forced = ("FORCE_COLOR", "GITHUB_ACTIONS", "PY_COLORS")
    env = {key: value for key, value in os.environ.items() if key not in forced}
    arguments = [sys.executable, "-m", "bganalyze", *name.split(), "--help"]
    return subprocess.check_output(arguments, env=env | {"TERMINAL_WIDTH": "400"}, encoding="utf-8")


def exit_codes():
    return {case: {str(command(*case.split()).exit_code)} for case in EXIT_CASES}


def json_output():
    """The keys at every depth with the types of their values, and the codes and other words."""
    found = defaultdict(set)

    def visit(subject, value):
        for item in value if isinstance(value, list) else ():
            visit(subject, item)
        for key, item in value.items() if isinstance(value, dict) else ():
            found[subject] |= _described(key.replace(" ", "+"), item)
            visit(f"{subject}.{key}", item)

    for case in JSON_CASES:
        visit(case.split()[0], json_of(*case.split()))
    return found


def _described(name, value):
    types = {bool: "bool", int | float: "number", str: "text", list | tuple: "list", dict: "object"}
    kind = next((kind for type, kind in types.items() if isinstance(value, type)), None)
    word = {f"{name}={value}"} if name in WORDED and kind else set()
    return {f"{name}:{kind}" if kind else name, name, *word}


def columns():
    """The columns of the library's tables, and of each command's CSV."""
    tables = bganalyze.tables(_reviews())
    found = {f"tables()[{name}]": set(table.columns) for name, table in tables.items()}
    rated = f"report {RATED} --analyze --engine stored"
    for case in (*CSV_CASES, f"{rated} --table games", f"{rated} --table decisions"):
        lines = command(*case.split(), "-f", "csv").stdout.splitlines()
        found[case] = set(next(csv.reader(lines), ()))
    return found


def _reviews():
    return bganalyze.analyze(bganalyze.read(RATED, INVALID), engine="stored")


def library():
    """The names, how each function may be called, and the attributes of each type."""
    found = defaultdict(set)
    found["bganalyze"] = {name for name in bganalyze.__all__ if hasattr(bganalyze, name)}
    found["InputError"] = {base.__name__ for base in bganalyze.InputError.__mro__}
    for name in ("read", "read_content", "analyze", "tables", "Reading"):
        found[f"{name}()"] = set(_ways_to_call(getattr(bganalyze, name)))
    rated, broken = _reviews()
    examples = {
        "Match": [rated.match],
        "Game": rated.match.games,
        "Diagnostic": broken.match.diagnostics,
        "Review": [rated],
        "Rating": rated.ratings,
        "Decision": rated.decisions,
    }
    for name, values in examples.items():
        for value in (each for each in values if isinstance(each, getattr(bganalyze, name))):
            for attribute in (each for each in dir(value) if not each.startswith("_")):
                found[name] |= _described(attribute, getattr(value, attribute, None))
    return found


def _ways_to_call(function):
    required = []
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.VAR_POSITIONAL:
            yield f"*@{place}"
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{each.name}@{place}"
        if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{each.name}="
        if each.default is not each.empty:
            yield f"{each.name}=({each.default})"
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            required.append(each.name)
    yield f"requires({','.join(required)})"


TOPICS = {topic.__name__: topic for topic in (flags, exit_codes, json_output, columns, library)}
