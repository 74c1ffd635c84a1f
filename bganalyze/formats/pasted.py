"""Finds the position IDs in any text: a program's export, a forum post, a page or a link."""

import html
import re
from collections.abc import Hashable, Iterator
from itertools import product
from typing import NamedTuple
from urllib.parse import unquote

from bganalyze.errors import InputError
from bganalyze.rules.cube import LEFT, RIGHT, Players, other
from bganalyze.rules.game import GameState
from bganalyze.rules.ids import OGID, PLAYERS, read_gnu_id, read_ogid, read_xgid

_BOARD_LETTERS = 26
_EN_DASH, _EM_DASH = "\u2013", "\u2014"
# Markdown's escapes, and the places where a page may break a long word.
_UNSEEN = re.compile(r"\\(?=[-+/:=])|<wbr ?/?>|[\xad\u200b]")
# A tag with attributes stays, because they may hold a link.
_BLANKS = re.compile(r"</?\w{1,10} ?/?>|\[/?\w{1,10}\]|\xa0")
_HYPHENS = re.compile("[\u2010\u2011\u2212]")

_GAP = r"""[\s:=*_`"']{0,40}"""
_FIELD = rf":[-{_EN_DASH}]?[0-9A-Za-z]{{1,9}}"
_LETTERS = rf"[-A-Za-z{_EN_DASH}{_EM_DASH}]{{1,40}}"
_START, _END = "(?<![A-Za-z0-9])", "(?![A-Za-z0-9])"
_POSITION, _MATCH = "[A-Za-z0-9+/]{14}", "[A-Za-z0-9+/]{12}"
_POSITION_LABEL = rf"(?i:(?:pos(?:ition)?|gnu(?:bg)?)[-_ ]?id){_GAP}"
_MATCH_LABEL = rf"(?i:match[-_ ]?id){_GAP}"
_BETWEEN = r"[\W_]{1,80}?"
_OGID = re.sub(r"\?P<\w+>", "?:", OGID)
# Each is one way to write an ID. A group's name ends in a digit only to make it unique.
_ID = re.compile(
    "|".join([
        rf"(?i:xgid){_GAP}(?P<xgid1>{_LETTERS}(?:\n{_LETTERS})?(?:{_FIELD}){{2,10}})",
        rf"{_START}(?P<xgid2>[-a-pA-P]{{26}}(?:{_FIELD}){{8,9}})",
        rf"{_START}(?P<ogid1>{_OGID})(?!:?[A-Za-z0-9])",
        rf"(?i:ogid){_GAP}(?P<ogid2>[0-9A-Za-z]{{1,40}}(?::[0-9A-Za-z?]{{0,40}}){{2,10}})",
        rf"{_MATCH_LABEL}(?P<match1>{_MATCH}){_BETWEEN}{_POSITION_LABEL}(?P<position1>{_POSITION})",
        rf"{_POSITION_LABEL}(?P<position2>{_POSITION}){_END}"
        rf"(?:(?:{_BETWEEN}{_MATCH_LABEL}| *: *)(?P<match2>{_MATCH}){_END}"
        rf"|\s+(?P<match3>(?=.{{1,11}}[A-Z]){_MATCH}){_END})?",
        rf"{_START}(?P<unlabelled1>{_POSITION}[:\s]{{1,3}}{_MATCH}){_END}",
    ])
)  # fmt: skip

_XG_NAMES = re.compile(r"^[ \t>]{0,20}X:(.{1,80}?) {1,20}O:(.{1,80})$", re.MULTILINE)
_XG_SCORE = re.compile(r" X:([0-9]{1,4}) O:([0-9]{1,4})\b")
_XG_O_ON_ROLL = re.compile(r"^[ \t>]{0,20}O (?:to play|on roll)", re.MULTILINE)
_GNU_NAME = re.compile(r"-\+ {1,9}([OX]): (.{1,80}?)(?: \(Cube: \d.*|  .*)? ?$", re.MULTILINE)
_LONGEST_EXPORT = 2000  # characters from an ID to the end of the board under it


class Pasted(NamedTuple):
    state: GameState | InputError  # or what is wrong with its ID
    players: Players = PLAYERS


def positions_in(text: str) -> list[Pasted]:
    """In the order of the text. A position that is quoted again, or has two IDs, counts once."""
    # Python refuses a number of thousands of digits, even in an entity.
    text = html.unescape(re.sub(r"&#[0-9]{9,}", "", unquote(text)))
    text = _HYPHENS.sub("-", _BLANKS.sub(" ", _UNSEEN.sub("", text)))
    ids = list(_ID.finditer(text))
    positions: dict[Hashable, Pasted] = {}
    for found, following in zip(ids, [*ids[1:], None], strict=False):
        parts = {name[:-1]: part for name, part in found.groupdict().items() if part}
        below = text[found.end() : following and following.start()][:_LONGEST_EXPORT]
        try:
            state, players = _read(parts, below)
        except InputError as error:
            if "unlabelled" not in parts:  # those may be any two words
                positions.setdefault(found[0], Pasted(error))
            continue
        key = _key(state)
        # An XGID says more of the rules than the others.
        if key not in positions or ("xgid" in parts and positions[key].players == PLAYERS):
            positions[key] = Pasted(state, players)
    return list(positions.values())


def _read(parts: dict[str, str], below: str) -> tuple[GameState, Players]:
    if "xgid" in parts:
        state = GameState(*read_xgid(_as_typed(parts["xgid"].replace("\n", ""))))
        return state, _xg_players(state, below)
    if "ogid" in parts:
        return GameState(*read_ogid(parts["ogid"])), PLAYERS
    labelled = f"{parts.get('position')}:{parts.get('match', '')}".rstrip(":")
    names = dict(_GNU_NAME.findall(below))
    players = names.get("O", PLAYERS[LEFT]), names.get("X", PLAYERS[RIGHT])
    return GameState(*read_gnu_id(parts.get("unlabelled", labelled))), players


def _key(state: GameState) -> Hashable:
    """The same whichever player is called the first."""
    cube = state.cube.value, state.cube.owner == state.seat
    dice = frozenset(state.dice or ())
    return state.position, cube, dice, state.offer, state.away, state.crawford


def _as_typed(xgid: str) -> str:
    """Word processors and blogs turn hyphens into dashes. Only one way back may fit the board."""
    board, _, fields = xgid.partition(":")
    fitting = {each for each in _undashed(board) if len(each) == _BOARD_LETTERS}
    return f"{fitting.pop() if len(fitting) == 1 else board}:{fields.replace(_EN_DASH, '-')}"


def _undashed(board: str) -> Iterator[str]:
    for short, long in product(("-", "--"), ("--", "---")):
        yield board.replace(_EN_DASH, short).replace(_EM_DASH, long)


def _xg_players(state: GameState, export: str) -> Players:
    """XG's text calls the player on roll X, on either side of the XGID. The score confirms it."""
    if not (names := _XG_NAMES.search(export)):
        return PLAYERS
    x = other(state.seat) if _XG_O_ON_ROLL.search(export) else state.seat
    score = _XG_SCORE.search(export)
    if score and int(score[1]) == state.score[other(x)] != state.score[x]:
        x = other(x)
    x_name, o_name = names[1].strip(), names[2].strip()
    return (x_name, o_name) if x == LEFT else (o_name, x_name)
