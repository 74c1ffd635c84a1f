"""`record`, from standard input and through a pseudo-terminal."""

import os
import select
import threading

import pytest

from bganalyze.app.record import Session
from bganalyze.app.record_sheet import RefusedError, completions
from bganalyze.engine.gnubg import run_gnubg
from bganalyze.errors import OutputError
from bganalyze.rules.game import GameState
from tests.helpers import (
    SAMPLES,
    SHORT_MATCH,
    converted,
    errors,
    match_of,
    needs_gnubg,
    start,
    wait_until,
    write,
)
from tests.shorthand.notetaking import STYLES, cells, ending, notes_of, positions_and_score

TERMS = "--players", "Ann", "Bob", "--length", 3
OPENING = "31 5\n42 4\n65 13\n61 7\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "final.mat"


@pytest.fixture
def typed(run, path):
    return lambda lines, *terms: run("record", path, *(terms or TERMS), input=lines)


def plays(path, game=0):
    match = match_of(path)
    assert errors(match) == []
    return [str(move) for move in match.games[game].moves]


@pytest.mark.parametrize("style", ["shortest", "numbered rows", "omitted dances"])
def test_a_file_of_notes_can_be_piped_in(run, path, style):
    match = match_of(SHORT_MATCH)
    result = run("record", path, input=notes_of(match, STYLES[style]))
    assert (result.exit_code, result.stderr) == (0, "")
    assert positions_and_score(match_of(path)) == positions_and_score(match)


def test_a_refused_line_is_named_and_the_next_may_put_it_right(typed, path):
    result = typed("31 5\n\n42 8/5 6/4\n42 4\n")
    assert result.exit_code == 1
    assert result.stderr == "error: line 3: 42 cannot play 8/5: it needs a 3\n"
    assert plays(path) == ["31: 8/5 6/5", "42: 8/4 6/4"]


def test_no_later_turn_takes_the_place_of_a_refused_one(typed, path):
    result = typed("31 5\n42 8/4 6/3\n43 24/20 13/10\n21 13/11 6/5\n")
    assert (result.exit_code, plays(path)) == (1, ["31: 8/5 6/5"])
    assert result.stderr.endswith("the turns after it are not read\n")


def test_a_refused_play_may_be_given_other_dice(typed, path):
    typed("31 5\n41 8/4 6/4\n42 8/4 6/4\n")
    assert plays(path) == ["31: 8/5 6/5", "42: 8/4 6/4"]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("D", "cannot double before the opening roll"),
        ("33 5 3", "the opening roll is one die each"),
        ("31 5\nT", "nobody has doubled"),
        ("31 5\nD\n42 4", "neither takes nor passes"),
        ("31 5\n42", "Bob must play 42"),
        ("43 9 21\n61 7\n31 5", "9/5 or 8/5 6/5"),
        ("31 5\nD/P\nBob wins 2 points", "is worth 1, not 2"),
        ("31 5\nD/P\nScore 0-2", "the score is 0-1"),
        ("31 5\nGame 2", "game 1 is not over"),
        ("31 5\nBob resigns backgammon\n31 5", "the match is over"),
        ("undo", "nothing to undo"),
        ("31 5\nedit 4 31 5", "game 1 has no move 4"),
    ],
)
def test_reasons_for_a_refusal(typed, lines, reason):
    assert reason in typed(lines).stderr


@pytest.mark.parametrize(
    "lines", ["31 5\n42 8/5 6/4\nstands\n65 13\n", "31 5\n42 8/5 6/4 stands\n65 13\n"]
)
def test_an_illegal_play_can_stand_and_survives_a_resume(typed, path, lines):
    assert typed(lines).exit_code == 0
    assert typed("61 7\n").exit_code == 0
    assert plays(path)[1:] == ["42: 8/5 6/4", "65: 24/13", "61: 13/7 8/7"]


def test_a_double_in_the_crawford_game_can_stand(typed, path):
    assert typed("31 5\nBob resigns gammon\n31 5\nD/T\nstands\n42 4\n").exit_code == 0
    assert typed("65 13\n").exit_code == 0
    assert plays(path, 1)[1:3] == ["doubles", "takes"]


def test_a_player_may_roll_and_then_resign(typed, path):
    assert typed("31 5\n42\nBob resigns\n").exit_code == 0
    assert match_of(path).score == (1, 0)


def test_undo_reaches_into_an_earlier_game_and_an_earlier_run(typed, path):
    typed("31 5\nD/P\n42 4\n")
    assert typed("undo\nundo\nT\n42 4\nundo\n").exit_code == 0
    assert (plays(path), len(match_of(path).games)) == (["31: 8/5 6/5", "doubles", "takes"], 1)


def test_an_edit_replays_the_rest_with_the_new_score(typed, path):
    typed(f"{OPENING}Bob resigns\n{OPENING}edit 1.5 Ann resigns gammon\n")
    second = match_of(path).games[1]
    assert (second.start_score, second.crawford, len(second.moves)) == ((0, 2), True, 4)


def test_what_no_longer_fits_waits_in_the_file_until_it_is_typed_again(typed, path):
    result = typed("31 5\n42 4\n21 3 4\n61 7 ; slow\nD/P\n53 3\nedit 1.1 31 9\n")
    assert result.exit_code == 1
    assert "no longer fits: 21 cannot play 5/" in result.stdout
    assert len(plays(path)) == 2
    assert typed("21 11 5\n").exit_code == 0
    assert plays(path)[2:] == ["21: 13/11 6/5", "61: 13/7 8/7", "doubles", "passes"]
    assert plays(path, 1) == ["53: 8/3 6/3"]
    assert "slow" in path.read_text()
    assert "waiting" not in path.read_text()


@pytest.mark.parametrize(
    ("lines", "later"),
    [
        ("42 4", ["42: 8/4 6/4", "65: 24/13", "61: 13/7 8/7"]),
        ("skip", ["61: 13/7 8/7"]),
        ("skip all\n21 11 5", ["21: 13/11 6/5"]),
    ],
)
def test_lines_that_wait_follow_the_missing_turn_or_are_skipped(typed, path, lines, later):
    typed(f"{OPENING}delete 2\n{lines}\n")
    assert plays(path)[1:] == later
    assert "waiting" not in path.read_text()


def test_a_tag_changes_the_rules_only_before_the_first_move(typed, path):
    result = typed('; early\n[Variation "Nackgammon"]\n21 21 22\n[Crawford "Off"]\n')
    assert "the rules cannot change after the first move" in result.stderr
    assert (match_of(path).rules.variant, "early" in path.read_text()) == ("nackgammon", True)


@pytest.mark.parametrize("format", ["mat", "sgf", "json"])
def test_resuming_keeps_tags_and_remarks(run, tmp_path, format):
    notes = '[Event "Final"]\n; at the club\n3 point match\nAnn v Bob\n31 5 ; book\nD/P\n42 4 ; too'
    path = write(tmp_path / f"a.{format}", converted(match_of(notes, shorthand=True), format))
    assert run("record", path, input="65 13\n").stderr == ""
    record = match_of(path).record
    assert (record.format, record.tag("Event")) == (format, "Final")
    assert all(remark in path.read_text() for remark in ("at the club", "book", "too"))
    assert plays(path, 1) == ["42: 8/4 6/4", "65: 24/13"]


@pytest.mark.parametrize(
    ("name", "data", "terms"),
    [
        ("a.mat", (SAMPLES / "broken/illegal-play.mat").read_bytes(), ()),
        ("a.mat", SHORT_MATCH.read_bytes() * 2, ()),
        ("a.mat", SHORT_MATCH.read_bytes(), ("--length", 9)),
        ("a.mat", SHORT_MATCH.read_bytes(), ("--players", "Cy", "Di")),
        ("a.sgf", (SAMPLES / "matches/amber-indigo.sgf").read_bytes(), ()),
        ("a.sgf", SHORT_MATCH.read_bytes(), ()),
        ("a.txt", b"A letter.", ()),
        ("a.xg", b"", ()),
    ],
    ids=["error", "two", "length", "players", "analysis", "format", "letter", "xg"],
)
def test_a_file_that_cannot_be_resumed_whole_is_left_alone(run, tmp_path, name, data, terms):
    path = write(tmp_path / name, data)
    assert run("record", path, *terms, input="undo\n").exit_code == 2
    assert path.read_bytes() == data


MAT = "3 point match\nGame 1\nAnn : 0  Bob : 0\n1) 31: 8/5 6/5\n"
SGF = "(;FF[4]GM[6]MI[length:3][game:0][ws:0][bs:0]PW[Ann]PB[Bob]{};W[31hefe]{})"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.sgf", SGF.format("ZZ[mine]", "N[a title]").encode()),
        ("a.sgf", SGF.format("", "(;C[a])(;B[42qusu])").encode()),
        ("a.mat", f"; Zo\u00eb\n{MAT}".encode("cp1252")),
        ("a.mat", f"; \u042f\n{MAT}".encode("utf-16")),
    ],
    ids=["properties", "variations", "cp1252", "utf-16"],
)
def test_a_file_from_elsewhere_is_kept_beside_the_one_that_is_typed_on(run, tmp_path, name, data):
    path = write(tmp_path / name, data)
    assert run("record", path, input="Ann v Bob\n").exit_code == 0
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], data)
    assert f"{name}.bak" in run("record", path, input="42 4\n").stderr
    assert run("record", path, input="65 13\n").stderr == ""
    assert [each.read_bytes() for each in tmp_path.glob("*.bak")] == [data]
    assert len(plays(path)) == 3


def test_a_read_only_file_is_left_alone(typed, path):
    typed("31 5\n")
    path.chmod(0o444)
    result = typed("42 4\n")
    assert (result.exit_code, "read-only" in result.stderr, len(plays(path))) == (2, True, 1)


HIT = "62 18 11\n61 7\n"  # Ann is on the bar, and 66 keeps her there


@pytest.mark.parametrize("rest", ["D/P\n", "resigns\n", "D/P\nGame 2\n31 5\n"])
def test_piped_lines_are_saved_only_up_to_a_doubt_that_none_settles(typed, path, rest):
    result = typed(HIT + rest)
    assert (result.exit_code, " or Bob's " in result.stderr) == (1, True)
    assert ("wins" in result.stdout, len(plays(path)), match_of(path).score) == (False, 2, (0, 0))


@pytest.mark.parametrize("later", ["Bob wins", "Score 0-1", "Game 2\nAnn 0 - Bob 1\n31 5"])
def test_a_later_piped_line_settles_who_doubled(typed, path, later):
    assert typed(f"{HIT}D/P\n{later}\n").exit_code == 0
    assert match_of(path).score == (0, 1)


@pytest.mark.parametrize(
    ("before", "line", "choices", "last"),
    [
        (HIT, "D/P", ["Ann: D/P", "Bob: D/P"], "Ann: pass"),
        (HIT, "resigns", ["Ann: resigns", "Bob: resigns"], "Bob resigns single"),
        ("43 9 21\n61 7", "31 5 ; hm", ["31: 9/5 ; hm", "31: 8/5 6/5 ; hm"], "Ann: 31 8/5 6/5"),
        ("31 5\n42 4", "13/8", ["32: 13/8", "41: 13/8"], "Ann: 41 13/9 9/8"),
        ("43 9 21\n61 7\n21 11 5", "edit 3 31 5", ["31: 9/5", "31: 8/5 6/5"], "Ann: 31 8/5 6/5"),
    ],
)
def test_the_prompt_asks_which_reading_is_meant(path, before, line, choices, last):
    session = Session(path, ("Ann", "Bob"), 3, is_watched=True)
    for each in before.splitlines():
        session.enter(each)
    with pytest.raises(RefusedError) as refusal:
        session.enter(line)
    assert refusal.value.choices == choices
    session.enter("2")
    assert [each.text for each in session.lines() if each.move][-1] == last


def test_a_change_by_another_program_is_not_overwritten(path):
    session = Session(path, ("Ann", "Bob"), 3, is_watched=True)
    session.enter("31 5")
    path.write_text("mine")
    with pytest.raises(OutputError):
        session.enter("42 4")
    assert path.read_text() == "mine"


def test_at_the_prompt_a_turn_is_the_player_on_rolls(path):
    session = Session(path, ("Ann", "Bob"), 3, is_watched=True)
    session.enter("62 18 11")
    session.enter("61 7")
    with pytest.raises(RefusedError, match="must enter first"):
        session.enter("42 8/4 6/4")


@pytest.mark.parametrize(
    ("typed", "lines"),
    [("65 24/13", ["65 24/13"]), ("31 5 5", ["31 8/5 6/5"]), ("61 8-7 13", ["61 13/7 8/7"])],
)
def test_completion(typed, lines):
    assert list(completions(GameState.start(), typed)) == lines


class Terminal:
    """The real command, on a pseudo-terminal."""

    def __init__(self, *arguments):
        self._keys, end = os.openpty()
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = start(
            "record", *arguments, stdin=end, stdout=end, stderr=end, env=environment
        )
        os.close(end)
        self.shown = b""
        threading.Thread(target=self._watch, daemon=True).start()
        self._wait_for_prompt(0)

    def _watch(self):
        try:
            while select.select([self._keys], [], []) and (data := os.read(self._keys, 65536)):
                self.shown += data
        except OSError:
            pass  # the command has ended

    def _wait_for_prompt(self, seen):
        """Each prompt switches bracketed paste on."""
        wait_until(
            lambda: (
                b"\x1b[?2004h"
                in self.shown[seen:].partition(b"\x1b[?2004l" if seen else b"\x1b")[2]
            )
        )

    def type(self, line):
        seen = len(self.shown)
        os.write(self._keys, f"{line}\r".encode())
        self._wait_for_prompt(seen)
        return self.shown[seen:].decode(errors="replace")

    def quit(self):
        os.write(self._keys, b"\x04")
        return self.process.wait(60)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="there are no pseudo-terminals here")
@needs_gnubg
def test_a_whole_match_with_a_typo_an_undo_and_a_kill(path):
    match, style = match_of(SHORT_MATCH), STYLES["run together"]
    lines = [
        line
        for game in match.games
        for line in (*cells(game, match.players, style), *ending(game, match.players, style))
    ]
    terminal = Terminal(path, "--players", *match.players, "--length", match.length)
    try:
        assert "pips" in terminal.type(lines[0])
        assert "it needs a 3" in terminal.type("42 8/5 6/4")
        assert "24/22" in terminal.type("21 24/22 24/23")
        terminal.type("undo")
        for line in lines[1:12]:
            terminal.type(line)
        terminal.process.kill()
        terminal.process.wait()
        assert len(plays(path)) == 12
        terminal = Terminal(path)
        for line in lines[12:]:
            shown = terminal.type(line)
        assert "wins the match" in shown
        assert terminal.quit() == 0
    finally:
        terminal.process.kill()
    assert positions_and_score(match_of(path)) == positions_and_score(match)
    commands = ["set display off", f"import mat {path.name}", "save match out.sgf"]
    said = run_gnubg(commands, path.parent, timeout=60)
    assert "warning" not in said.lower()
    assert match_of(path.parent / "out.sgf").score == match.score
