"""`bganalyze find`."""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

from bganalyze.app.matches import Reading
from bganalyze.cli.console import inform, warn
from bganalyze.cli.engine_options import FILTERS, PeriodOptions, StudyOptions
from bganalyze.cli.options import BatchOptions, format_option, option
from bganalyze.errors import InputError
from bganalyze.formats.sources import STDIN, find_sources
from bganalyze.reports.decisions import RightAction, ScoreType
from bganalyze.review.position_types import PositionType
from bganalyze.rules.game import GameState

_EXTENSIONS = "html", "apkg", "xlsx", "csv", "json", "md", "xgid", "txt", "zip"
# How many are shown unless --top says. A file for another program holds them all.
_USUAL_TOP = {"text": 20, "markdown": 20, "boards": 10, "html": 50}
_MOST_PATHS_REPEATED = 3


class FindFormat(StrEnum):
    TEXT = "text"
    BOARDS = "boards"
    XGID = "xgid"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


@dataclass
class FindCommand(StudyOptions, PeriodOptions):
    """List the decisions to study. --output takes deck.apkg for Anki, or set.zip for XG."""

    # A filter that is given twice lets either value through. Each --where must hold.
    opponent: list[str] | None = option("--opponent NAME", "Only against this player.", FILTERS)
    kind: list[str] | None = option(
        "--kind KIND",
        "The kind of decision: checker, cube, double, answer or resignation.",
        FILTERS,
    )
    cube_error: list[str] | None = option(
        "--cube-error CLASS", "A kind of cube error, such as wrong-pass or missed-double.", FILTERS
    )
    right_action: list[str] | None = option(
        "--right-action ACTION", f"The right cube action: {', '.join(RightAction)}.", FILTERS
    )
    position_type: list[str] | None = option(
        "--type TYPE", f"The type of position: {', '.join(PositionType)}.", FILTERS
    )
    score: list[str] | None = option(
        "--score KIND", f"The kind of score: {', '.join(ScoreType)}.", FILTERS
    )
    away: list[str] | None = option(
        "--away A,B", "The points needed by the player who decides, and by the opponent.", FILTERS
    )
    length: list[int] | None = option(
        "--length N", "The match length, or 0 for money.", FILTERS, min=0
    )
    cube: list[int] | None = option("--cube N", "The cube's value, before any double.", FILTERS)
    dice: list[str] | None = option("--dice ROLL", "The roll, such as 31.", FILTERS)
    like: str | None = option(
        "--like POSITION",
        "List first the positions most like this XGID, GNU ID, OGID or FILE:LINE.",
        FILTERS,
    )
    where: list[str] | None = option(
        "--where EXPR", 'A condition, such as "own(20) >= 2 and best.hits > 0".', FILTERS
    )
    top: int | None = option("--top N", "How many decisions to show (usually 20 in text).", min=0)
    format: FindFormat = format_option(FindFormat.TEXT)

    def run(self) -> None:
        from bganalyze.app.report import find_decisions
        from bganalyze.render.text.find import find_output
        from bganalyze.reports.search import read_filters

        output = self.output
        is_folder = output and (output.is_dir() or not output.suffix)
        extension = "zip" if is_folder else self.extension(*_EXTENSIONS)
        form = (
            self.format.value
            if extension in (None, "txt")
            else {"md": "markdown"}.get(extension, extension)
        )
        like = None if self.like is None else _position(self.like, self)
        wanted = read_filters(vars(self), self.people, like)
        method = self.method()
        archive = self.archive(method, form)
        found = find_decisions(
            archive, wanted, _USUAL_TOP.get(form) if self.top is None else self.top
        )
        for message in found.warnings:
            warn(message)
        if form == "apkg" and not found.table.rows:
            raise InputError("no decision passes these filters, so there is no deck to write")
        if output and form == "zip":
            from bganalyze.app.export import problem_set, save_problems

            problems = problem_set(found.table.records(), found.decisions(), method)
            save_problems(dict(problems), output, self.batch.sources, self.force)
            inform(f"Wrote {output}")
            return
        name = self.output.stem if self.output else None
        self.send(find_output(found, method, form, self.style, name))


def _position(what: str, inputs: BatchOptions) -> GameState:
    from bganalyze.app.show import find_position

    try:
        view = find_position(what, inputs.reading, None, None, None)
    except InputError as error:
        raise InputError(f"--like takes an XGID, a GNU ID, an OGID or FILE:LINE: {error}") from None
    for message in filter(None, (view.warning, view.hint)):
        warn(message)
    return view.state


def find_command(options: StudyOptions, is_shared: bool) -> list[str]:
    """The start of a `find` that reads and rates the same matches in the same way."""
    aliases = PurePath(options.aliases).name if options.aliases and is_shared else options.aliases
    given = vars(options.reading) | {
        "engine": options.engine,
        "level": options.level,
        "aliases": aliases,
    }
    paths = ["PATH"] if is_shared else _shortest_paths(options)
    defaults, words = Reading(), ["bganalyze", "find", *paths]
    for name, value in given.items():
        if value != getattr(defaults, name, None):
            flag = name.replace("_", "-")
            is_switch = isinstance(value, bool)
            words.append(f"--{'' if value else 'no-'}{flag}" if is_switch else f"--{flag}={value}")
    return words


def _shortest_paths(inputs: BatchOptions) -> list[str]:
    """A shell spells `folder/*` out as hundreds of files, for which the folder can stand."""
    paths = inputs.paths
    folders = {os.path.dirname(path) for path in paths}  # noqa: PTH120 (paths stay as typed)
    is_one_folder = len(paths) > _MOST_PATHS_REPEATED and len(folders) == 1 and all(folders)
    if is_one_folder and set(find_sources(folders)) == set(inputs.batch.sources):
        paths = list(folders)
    return [f"./{path}" if path.startswith("-") and path != STDIN else path for path in paths]
