"""A moment of a game as plain fields, and the two kinds of ID that spell it."""

import base64
import re
from typing import NamedTuple

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import CENTRED, LEFT, RIGHT, SEATS, Cube, Offer, Seat, other
from bganalyze.rules.dice import Dice
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import BAR, Position, side_with
from bganalyze.rules.score import MONEY, Outcome, Rules, Score


class Situation(NamedTuple):
    """The fields of a `GameState`, unchecked. An ID holds all but the last two."""

    position: Position  # seen by `seat`
    seat: Seat  # on roll; a doubler stays so while the opponent answers
    cube: Cube = CENTRED  # as it was before the offer that is waiting, if there is one
    score: Score = (0, 0)
    rules: Rules = MONEY
    crawford: bool = False
    dice: Dice | None = None
    offer: Offer = Offer.NONE
    is_opening: bool = False  # no checker has moved yet
    outcome: Outcome | None = None


# eXtreme Gammon's position ID. Its bottom player is the right seat.

# By seat. XG calls the upper-case side, at the bottom of its board, Player 1.
PLAYERS = ("Player 2", "Player 1")

_FIELDS = {
    "board": r"[-a-pA-P]{26}",
    "cube": r"\d{1,2}",
    "cube owner": r"-?1|0",
    "turn": r"-?1",
    "dice": r"00|[1-6]{2}|[DBR]",
    "bottom score": r"\d{1,4}",
    "top score": r"\d{1,4}",
    "rule": r"[0-3]",
    "length": r"\d{1,4}",
    "cube limit": r"\d{1,2}",
}
_OFFERS = {"D": Offer.DOUBLE, "B": Offer.BEAVER, "R": Offer.RACCOON}
_SEATS = {"1": RIGHT, "-1": LEFT}
_SIGNS = {RIGHT: 1, LEFT: -1, None: 0}
_USUAL_LIMIT = 10


def read_board(board: str) -> Position:
    """The 26 letters of an XGID, seen by the upper-case player."""
    upper = {i: ord(c) - ord("A") + 1 for i, c in enumerate(board) if c.isupper()}
    lower = {BAR - i: ord(c) - ord("a") + 1 for i, c in enumerate(board) if c.islower()}
    return Position(side_with(upper), side_with(lower))


def write_board(position: Position) -> str:
    """The 26 letters of an XGID, with the mover in upper case."""

    def letter(index: int) -> str:
        if index > 0 and position.mover[index]:
            return chr(ord("A") + position.mover[index] - 1)
        if index < BAR and position.opponent[BAR - index]:
            return chr(ord("a") + position.opponent[BAR - index] - 1)
        return "-"

    return "".join(map(letter, range(BAR + 1)))


def read_xgid(text: str) -> Situation:
    fields = re.sub(r"(?i)^xgid\s*[=:]\s*", "", text).split(":")
    if len(fields) not in (len(_FIELDS) - 1, len(_FIELDS)):
        raise InvalidValueError(f"an XGID has 9 or 10 fields between colons, not {len(fields)}")
    for (name, pattern), field in zip(_FIELDS.items(), fields, strict=False):
        if not re.fullmatch(pattern, field, re.ASCII):
            raise InvalidValueError(f'the {name} field of this XGID cannot be "{field}"')
    board, exponent, owner, turn, dice, bottom, top, rule, length, *limit = fields
    if board[0].isupper() or board[BAR].islower():
        raise InvalidValueError("this XGID has a checker on the other player's bar")
    is_money = int(length) == 0
    position = read_board(board)
    return Situation(
        position=position if _SEATS[turn] == RIGHT else position.flipped(),
        seat=_SEATS[turn],
        cube=Cube(2 ** int(exponent), _SEATS.get(owner)),
        score=(int(top), int(bottom)),
        rules=Rules(
            length=int(length),
            jacoby=is_money and bool(int(rule) & 1),
            beavers=is_money and bool(int(rule) & 2),
            # Some programs write a limit of 0 for none.
            cube_limit=1 << int(limit[0]) if limit and int(limit[0]) else None,
        ),
        crawford=not is_money and int(rule) == 1,
        dice=(int(dice[0]), int(dice[1])) if dice.isdigit() and dice != "00" else None,
        offer=_OFFERS.get(dice, Offer.NONE),
    )


def write_xgid(state: Situation) -> str:
    position, seat, cube, score, rules, crawford, dice, offer, *_ = state
    fields = (
        write_board(position if seat == RIGHT else position.flipped()),
        cube.exponent,
        _SIGNS[cube.owner],
        _SIGNS[seat],
        write_dice(dice) if dice else next((k for k, v in _OFFERS.items() if v == offer), "00"),
        score[RIGHT],
        score[LEFT],
        rules.jacoby + 2 * bool(rules.beavers) if rules.is_money else int(crawford),
        rules.length,
        Cube(rules.cube_limit).exponent if rules.cube_limit else _USUAL_LIMIT,
    )
    return "XGID=" + ":".join(map(str, fields))


# GNU Backgammon's Position ID and Match ID. Its player 0 is the left seat.

_POSITION_BYTES, _MATCH_BYTES = 10, 9
_CENTRED, _PLAYING = 3, 1
# The fields of a Match ID and their widths in bits, lowest first.
_WIDTHS = {
    "cube": 4, "owner": 2, "on_roll": 1, "crawford": 1, "state": 3, "to_decide": 1, "doubled": 1,
    "resigned": 2, "die_1": 3, "die_2": 3, "length": 15, "score_0": 15, "score_1": 15,
    "no_jacoby": 1,
}  # fmt: skip


def _encode(bits: int, size: int) -> str:
    return base64.b64encode(bits.to_bytes(size, "little")).decode().rstrip("=")


def _decode(text: str) -> int:
    return int.from_bytes(base64.b64decode(text + "=" * (-len(text) % 4)), "little")


def write_gnu_id(state: Situation) -> str:
    position, seat, cube, score, rules, crawford, dice, offer, *_ = state
    # The player not on roll comes first. A 1 is a checker, and a 0 closes each point.
    checkers = "".join("1" * count + "0" for side in position.flipped() for count in side[1:])
    values = {
        "cube": cube.exponent,
        "owner": _CENTRED if cube.owner is None else cube.owner,
        "on_roll": seat,
        "crawford": crawford,
        "state": _PLAYING,
        "to_decide": other(seat) if offer in (Offer.DOUBLE, Offer.RACCOON) else seat,
        "doubled": offer != Offer.NONE,
        "resigned": 0,
        "die_1": max(dice or [0]),
        "die_2": min(dice or [0]),
        "length": rules.length,
        "score_0": score[0],
        "score_1": score[1],
        "no_jacoby": not (rules.is_money and rules.jacoby),
    }
    bits = 0
    for name, width in reversed(_WIDTHS.items()):
        bits = bits << width | min(values[name], 2**width - 1)
    return f"{_encode(int(checkers[::-1], 2), _POSITION_BYTES)}:{_encode(bits, _MATCH_BYTES)}"


def read_gnu_id(text: str) -> Situation:
    """Read `POSITION:MATCH`. A Position ID alone is a money game with a centred cube."""
    ids = re.fullmatch(r"([A-Za-z0-9+/]{14})(?:[:\s]+([A-Za-z0-9+/]{12}))?", text)
    if not ids:
        raise InvalidValueError("a GNU ID is 14 characters, then a colon and 12 more")
    position = _read_position(ids[1])
    if not ids[2]:
        return Situation(position, RIGHT, Cube(), (0, 0), Rules())
    bits, values = _decode(ids[2]), {}
    for name, width in _WIDTHS.items():
        bits, values[name] = divmod(bits, 2**width)
    dice = values["die_1"], values["die_2"]
    if max(dice) > 6 or (any(dice) and not all(dice)):
        raise InvalidValueError(f"this Match ID holds impossible dice: {dice[0]} and {dice[1]}")
    if values["owner"] not in (*SEATS, _CENTRED):
        raise InvalidValueError("this Match ID gives the cube to neither player nor the centre")
    return Situation(
        position=position,
        seat=values["on_roll"],
        cube=Cube(2 ** values["cube"], None if values["owner"] == _CENTRED else values["owner"]),
        score=(values["score_0"], values["score_1"]),
        rules=Rules(values["length"], jacoby=not values["length"] and not values["no_jacoby"]),
        crawford=bool(values["crawford"]),
        dice=dice if any(dice) else None,
        offer=Offer(values["doubled"]),
    )


def _read_position(text: str) -> Position:
    counts = [len(run) for run in f"{_decode(text):080b}"[::-1].split("0")]
    if len(counts) <= 2 * BAR or any(counts[2 * BAR :]):
        raise InvalidValueError("this Position ID holds more than 30 checkers")
    waiting, on_roll = (side_with(dict(enumerate(counts[i : i + BAR], 1))) for i in (0, BAR))
    return Position(on_roll, waiting)


# Reads a position from either kind of ID.

_POSITION_LABEL = re.compile(
    r"^(gnu|gnubg|(gnu backgammon +)?position) ?id\b\s*[=:]?\s*", re.IGNORECASE
)
_MATCH_LABEL = re.compile(r"\s+match id\s*:?\s*", re.IGNORECASE)


def read_situation(text: str) -> Situation:
    """The situation that an XGID or a GNU ID describes."""
    text = _MATCH_LABEL.sub(":", _POSITION_LABEL.sub("", text.strip()))
    is_xgid = text.lower().startswith("xgid") or text.count(":") > 1
    return read_xgid(text) if is_xgid else read_gnu_id(text)
