"""A moment of a game as plain fields, and the three kinds of ID that spell it."""

import base64
import re
from collections import Counter
from typing import NamedTuple

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import CENTRED, LEFT, RIGHT, SEATS, Cube, Offer, Seat, other
from bganalyze.rules.dice import Dice
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import BAR, CHECKERS, Position, Variant, side_with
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


# OpenGammon's position ID. Its White is the left seat, and moves up from a bar at 0.

# The fields after the cube may be empty or left off. One that nothing here needs has no name.
OGID = (
    r"(?P<white>[0-9a-p]{0,30}):(?P<black>[0-9a-p]{0,30}):"
    r"(?P<owner>[WBND?])(?P<cube>[0-9]{1,2})(?P<action>[NOTP])"
    r"(?::(?P<dice>[1-6]{2})?(?::(?P<moved>[WB])?(?::[A-Z]{0,2}"
    r"(?::(?P<left>[0-9]{0,4})(?::(?P<right>[0-9]{0,4})"
    r"(?::(?P<length>[0-9]{0,4})(?P<game>[CL]|G[0-9]{0,4})?"
    r"(?::[0-9]{0,6}(?::(?P<checkers>[0-9]{0,2}))?)?)?)?)?)?)?)?"
)
_OGID_START = re.compile(r"(?i:ogid)|\w*:\w*:[WBND?][0-9]+[NOTP]\b")
_POINTS = "0123456789abcdefghijklmnop"
_OWNERS = {"W": LEFT, "B": RIGHT}


def read_ogid(text: str) -> Situation:
    found = re.fullmatch(OGID, re.sub(r"(?i)^ogid\s*[=:]\s*", "", text))
    if not found:
        raise InvalidValueError(
            "an OGID has each side's checkers, the cube, the dice, who moved last, the state, "
            "the two scores and the length, as in 11ccccchhhjjjjj:66666888dddddoo:N0N:31:B:R:0:0:7"
        )
    if "p" in found["white"] or "0" in found["black"]:
        raise InvalidValueError("this OGID has a checker on the other player's bar")
    checkers = int(found["checkers"] or CHECKERS)
    if not (variant := next((each for each in Variant if each.checkers == checkers), None)):
        raise InvalidValueError(f"no variant is played with {checkers} checkers a side")
    white = side_with(Counter(BAR - _POINTS.index(each) for each in found["white"]), checkers)
    black = side_with(Counter(map(_POINTS.index, found["black"])), checkers)
    # The ID names the player who acted last. After a double, that player is still on roll.
    moved = _OWNERS[found["moved"] or "B"]
    seat = moved if found["action"] == "O" else other(moved)
    cube, length = Cube(2 ** int(found["cube"]), _OWNERS.get(found["owner"])), found["length"]
    is_dead = found["owner"] == "D" and found["game"] != "C"
    return Situation(
        position=Position(white, black) if seat == LEFT else Position(black, white),
        seat=seat,
        cube=cube,
        score=(int(found["left"] or 0), int(found["right"] or 0)),
        rules=Rules(int(length or 0), variant, cube_limit=cube.value if is_dead else None),
        crawford=found["game"] == "C",
        dice=(int(found["dice"][0]), int(found["dice"][1])) if found["dice"] else None,
        offer=Offer(found["action"] in "OP"),
    )


def write_ogid(state: Situation) -> str:
    position, seat, cube, score, rules, crawford, dice, offer, is_opening, _ = state
    white, black = position if seat == LEFT else position.flipped()
    checkers = rules.variant.checkers
    fields = (
        "".join(_POINTS[BAR - point] * white[point] for point in range(BAR, 0, -1)),
        "".join(_POINTS[point] * black[point] for point in range(1, BAR + 1)),
        f"{'N' if cube.owner is None else 'WB'[cube.owner]}{cube.exponent}{'O' if offer else 'N'}",
        f"{min(dice)}{max(dice)}" if dice else "",
        "WB"[seat if offer else other(seat)],
        "IB" if is_opening else "D" if offer else "R" if dice else "C",
        *score,
        f"{rules.length}{'C' * crawford}",
        0,  # the number of the move
        *[checkers] * (checkers != CHECKERS),
    )
    return ":".join(map(str, fields))


# Reads a position from any kind of ID.

_POSITION_LABEL = re.compile(
    r"^(gnu|gnubg|(gnu backgammon +)?position) ?id\b\s*[=:]?\s*", re.IGNORECASE
)
_MATCH_LABEL = re.compile(r"\s+match id\s*:?\s*", re.IGNORECASE)


def read_situation(text: str) -> Situation:
    """The situation that an XGID, a GNU ID or an OGID describes."""
    if _OGID_START.match(text.strip()):
        return read_ogid(text.strip())
    text = _MATCH_LABEL.sub(":", _POSITION_LABEL.sub("", text.strip()))
    is_xgid = text.lower().startswith("xgid") or text.count(":") > 1
    return read_xgid(text) if is_xgid else read_gnu_id(text)
