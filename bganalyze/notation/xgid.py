"""eXtreme Gammon's position ID. Its bottom player is the right seat."""

import re

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import LEFT, RIGHT, Cube, Offer
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, Position, side_with
from bganalyze.rules.score import Rules
from bganalyze.rules.spelling import write_dice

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


def read_xgid(text: str) -> GameState:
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
    return GameState(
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


def write_xgid(state: GameState) -> str:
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
