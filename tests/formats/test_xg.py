import pytest

from bganalyze.record import SetupEntry
from bganalyze.rules.cube import Cube
from tests import corpus
from tests.formats import xg_files
from tests.helpers import errors, match_of, moves_and_score

COMMENT = rb"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 The caf\'e9 play\par" + b"\x01\x02}\r\n"


def test_a_money_session_with_a_raccoon_and_a_comment():
    match = match_of(xg_files.archive(xg_files.raccoon_records(), COMMENT))
    assert (match.players, match.score, match.diagnostics) == (("Zoë", "Bob"), (8, 0), [])
    assert (match.rules.jacoby, match.rules.beavers, match.games[0].cube) == (True, True, 8)
    assert match.record.games[0].comments == [(1, "The café play")]


def test_a_finding_gives_game_and_move():
    records = xg_files.raccoon_records().replace(
        xg_files.opening_play(0), xg_files.opening_play() * 2
    )
    found = match_of(xg_files.archive(records)).diagnostics[0]
    assert (found.code, found.line, found.game, found.move) == ("out-of-turn", None, 1, 2)


def edited_game(cube_flag, play_flag, cube=0):
    """Player 1 opens. Then the back checkers are moved up by hand, and player 1 rolls again."""
    board = xg_files.after((24, 20), (24, 20))
    records = [
        xg_files.money_header(),
        xg_files.record(1, {48: 1}),
        xg_files.opening_play(),
        xg_files.record(2, {12: 1, 32: cube, 36: board, 296: cube_flag}),
        xg_files.opening_play(more={9: board, 108: cube, 2528: play_flag}),
        xg_files.record(4, {24: 1, 28: 2, 32: 101}),
    ]
    return match_of(xg_files.archive(b"".join(records)))


@pytest.mark.parametrize("flags", [(1, 0), (0, 1), (1, 1)])
def test_an_edited_position_is_set_up_once(flags):
    match = edited_game(*flags, cube=-1)
    assert match.diagnostics == []
    assert match.games[0].moves[1].before.pips == (159, 167)
    assert match.games[0].moves[1].cube == Cube(2, 1)
    assert sum(isinstance(entry, SetupEntry) for entry in match.record.games[0].entries) == 1


def test_a_board_that_changes_without_the_flag_is_not_trusted():
    assert not edited_game(0, 0).valid


@pytest.mark.parametrize("cut", [4, 100, 8240, 8300, -40, -1])
def test_a_truncated_file_gets_one_message(cut):
    [found] = match_of(xg_files.archive(xg_files.raccoon_records())[:cut]).diagnostics
    assert (found.code, "cut short or damaged" in found.message) == ("unreadable-file", True)


@corpus.needs_corpus
def test_each_file_replays_like_its_text_twin():
    paths = sorted((corpus.FOLDER / "paired").glob("*.xg"))
    assert len(paths) == 13
    for path in paths:
        binary = match_of(path)
        lines = list(match_of(path.with_suffix(".mat")).record.lines)
        # Only the .xg file declares its illegal plays, so the twin needs them ruled to stand.
        for _ in binary.diagnostics:
            lines.insert(errors(match_of("\n".join(lines)))[0][1], "; stands")
        text = match_of("\n".join(lines))
        assert (errors(binary), errors(text), binary.players) == ([], [], text.players)
        assert moves_and_score(binary) == moves_and_score(text), path
