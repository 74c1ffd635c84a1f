"""GNU Backgammon's Position ID and Match ID. Its player 0 is the left seat."""

import base64
import re

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import RIGHT, SEATS, Cube, Offer, other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, Position, side_with
from bganalyze.rules.score import Rules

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


def write_gnu_id(state: GameState) -> str:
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


def read_gnu_id(text: str) -> GameState:
    """Read `POSITION:MATCH`. A Position ID alone is a money game with a centred cube."""
    ids = re.fullmatch(r"([A-Za-z0-9+/]{14})(?:[:\s]+([A-Za-z0-9+/]{12}))?", text)
    if not ids:
        raise InvalidValueError("a GNU ID is 14 characters, then a colon and 12 more")
    position = _read_position(ids[1])
    if not ids[2]:
        return GameState(position, RIGHT, Cube(), (0, 0), Rules())
    bits, values = _decode(ids[2]), {}
    for name, width in _WIDTHS.items():
        bits, values[name] = divmod(bits, 2**width)
    dice = values["die_1"], values["die_2"]
    if max(dice) > 6 or (any(dice) and not all(dice)):
        raise InvalidValueError(f"this Match ID holds impossible dice: {dice[0]} and {dice[1]}")
    if values["owner"] not in (*SEATS, _CENTRED):
        raise InvalidValueError("this Match ID gives the cube to neither player nor the centre")
    return GameState(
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
