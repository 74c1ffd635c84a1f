"""A position with something changed: the dice, the score, the cube or a checker."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import CENTRED, LEFT, Cube, Offer, other
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Step, as_written
from bganalyze.rules.position import BAR, OFF, Position
from bganalyze.rules.score import Rules
from bganalyze.words import excerpt

GRID_LENGTH = 7
_PLACES = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF} | {str(n): n for n in range(BAR + 1)}


class Variation(NamedTuple):
    """Each change as it was typed. `me` and the first of a pair are the player on roll."""

    dice: str | None = None
    away: str | None = None
    money: bool = False
    post_crawford: bool = False
    cube: int | None = None
    owner: str | None = None
    move_checker: Sequence[str] = ()
    move_opponent: Sequence[str] = ()


def varied(state: GameState, change: Variation) -> GameState:
    """Raises `InvalidValueError`, which names the cause, if no game could come to the result."""
    if state.outcome:
        raise InvalidValueError("the game is over here; choose a move before its end")
    position = _moved(state.position, change.move_checker, "--move-checker")
    position = _moved(position.flipped(), change.move_opponent, "--move-opponent").flipped()
    state = state._replace(position=position, cube=_cube(state, change), is_opening=False)
    if change.dice is not None:
        state = state._replace(dice=read_dice(change.dice), offer=Offer.NONE)
    if change.money and (change.away or change.post_crawford):
        raise InvalidValueError("a money game has no score, so give --money or --away, not both")
    if change.money:
        state = for_money(state)
    elif change.away or change.post_crawford:
        away = read_away(change.away) if change.away else state.away
        if change.post_crawford and 1 not in away:
            raise InvalidValueError("--post-crawford needs a player who is 1-away")
        was_past_it = 1 in state.away and not state.crawford
        is_past_it = change.post_crawford or was_past_it or state.cube != CENTRED or state.offer
        state = at_score(state, away, crawford=not is_past_it)
    if change.cube or change.owner or change.away:
        _check_owner(state)
    if state.crawford and state.cube != CENTRED:
        raise InvalidValueError("the Crawford game has no cube; add --post-crawford")
    if state.cube.value > (state.rules.cube_limit or state.cube.value):
        raise InvalidValueError(f"the cube is limited to {state.rules.cube_limit} here")
    if state.offer and (refusal := state._replace(offer=Offer.NONE).violation(CubeAction.DOUBLE)):
        raise InvalidValueError(f"a double is waiting for its answer, but now {refusal.reason}")
    return GameState(*state)


def read_dice(text: str) -> tuple[int, int] | None:
    """`00` is the moment before the roll, as in an XGID."""
    if text.strip().lower() in ("00", "0", "none"):
        return None
    if not (roll := re.fullmatch(r"\s*([1-6])[-, ]?([1-6])\s*", text)):
        raise InvalidValueError(f"--dice takes a roll such as 31, not {excerpt(text)}")
    return int(roll[1]), int(roll[2])


def read_away(text: str) -> tuple[int, int]:
    if not (pair := re.fullmatch(r"[\s-]*([0-9]{1,4})[^0-9]+([0-9]{1,4})[a-zA-Z\s-]*", text)):
        raise InvalidValueError(f"--away takes the points needed, such as 2,4, not {excerpt(text)}")
    if not int(pair[1]) or not int(pair[2]):
        raise InvalidValueError("--away takes the points still needed, so neither can be 0")
    return int(pair[1]), int(pair[2])


def for_money(state: GameState) -> GameState:
    return state._replace(rules=state.rules._replace(length=0), score=(0, 0), crawford=False)


def at_score(state: GameState, away: tuple[int, int], crawford: bool) -> GameState:
    """In a match of the same length, if that is long enough."""
    old = state.rules
    length = max(old.length, *away)
    rules = Rules(length, old.variant, old.crawford, cube_limit=old.cube_limit)
    own, theirs = (length - needed for needed in away)
    score = (own, theirs) if state.seat == LEFT else (theirs, own)
    is_crawford = crawford and old.crawford and away.count(1) == 1
    return state._replace(rules=rules, score=score, crawford=is_crawford)


def every_score(state: GameState) -> Iterator[GameState]:
    """Money, and then each score of a 7-point match. A turned cube rules out the Crawford game."""
    state = state._replace(offer=Offer.NONE)
    yield for_money(state)
    state = state._replace(rules=state.rules._replace(length=GRID_LENGTH))
    for own in range(1, GRID_LENGTH + 1):
        for theirs in range(1, GRID_LENGTH + 1):
            plain, crawford = (at_score(state, (own, theirs), flag) for flag in (False, True))
            yield plain
            if crawford.crawford and state.cube == CENTRED:
                yield crawford


def _cube(state: GameState, change: Variation) -> Cube:
    seats = {"me": state.seat, "opponent": other(state.seat), "centre": None, "center": None}
    value = state.cube.value if change.cube is None else change.cube
    if change.owner is None:
        return Cube(value, None if change.cube == 1 else state.cube.owner)
    if change.owner.lower() not in seats:
        raise InvalidValueError(f"--owner is me, opponent or centre, not {excerpt(change.owner)}")
    return Cube(value, seats[change.owner.lower()])


def _check_owner(state: GameState) -> None:
    value, owner = state.cube
    if value == 1 and owner is not None:
        raise InvalidValueError("nobody owns a cube that is on 1; add --cube 2")
    if value > 1 and owner is None and not state.rules.is_money:
        raise InvalidValueError(f"in a match a cube on {value} has an owner; say who with --owner")


def _moved(position: Position, moves: Sequence[str], option: str) -> Position:
    """In any direction, and hitting any blot that a checker lands on."""
    for move in (word for text in moves for word in text.replace(",", " ").split()):
        found = re.fullmatch(r"(\w+)[/-](\w+)\*?(?:\(([1-9][0-9]?)\))?", move.lower())
        if not found or found[1] not in _PLACES or found[2] not in _PLACES:
            example = "such as 13/8, 6/off or 24/bar"
            raise InvalidValueError(f"{option} takes a move {example}, not {excerpt(move)}")
        origin, target, times = _PLACES[found[1]], _PLACES[found[2]], int(found[3] or 1)
        if (there := position.mover[origin]) < times:
            place = {BAR: "on the bar", OFF: "off"}.get(origin, f"on the {origin}-point")
            has = f"only {there}" if there else "no checker"
            raise InvalidValueError(f"{option} {move}: that player has {has} {place}")
        if not (after := as_written(position, (Step(origin, target),) * times)):
            raise InvalidValueError(f"{option} {move}: the {target}-point is blocked")
        position = after
    return position
