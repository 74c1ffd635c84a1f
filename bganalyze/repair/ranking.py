"""Weighs the changes that mend a game by the whole game that each would make true."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import log
from operator import attrgetter

from bganalyze.record import PassEntry, ResignationEntry, ResultEntry, RollEntry
from bganalyze.repair import costs
from bganalyze.repair.board import Attempt
from bganalyze.rules.dice import Dice, high_first
from bganalyze.rules.game import GameState
from bganalyze.rules.missing_dice import bears_off
from bganalyze.rules.plays import false_hits, points_hit
from bganalyze.rules.position import CHECKERS, Position

by_cost = attrgetter("cost")


def by_text(attempts: Iterable[Attempt], marks_hits: bool) -> list[Attempt]:
    """One attempt for each different game, cheapest first by the written evidence alone."""
    cheapest: dict[object, Attempt] = {}
    for attempt in sorted(attempts, key=by_cost):
        dice = tuple(high_first(e.dice) for e in attempt.entries if isinstance(e, RollEntry))
        cheapest.setdefault((tuple(attempt.states), dice, attempt.lets_stand), attempt)
    weighed = (replace(a, cost=a.cost + _oddities(a, marks_hits)) for a in cheapest.values())
    return sorted(weighed, key=by_cost)


def _oddities(attempt: Attempt, marks_hits: bool) -> float:
    cost = costs.UNFINISHED_BEAR_OFF * _stops_short(attempt)
    for roll, before, after in _plays(attempt, 0, len(attempt.entries)):
        if any(step.hit for step in roll.play):
            cost += costs.MISMARKED_HIT * bool(false_hits(before, after, roll.play))
        elif marks_hits and id(roll) not in attempt.texts:
            cost += costs.MISMARKED_HIT * bool(points_hit(before, after))
    return cost


def _stops_short(attempt: Attempt) -> bool:
    """Whether the record still reads as played out, though the board is not."""
    entries = attempt.entries
    keeps_its_end = attempt.texts or attempt.first_changed < len(entries) - 1
    is_ended = any(isinstance(entry, ResignationEntry | PassEntry) for entry in entries[-3:])
    if not keeps_its_end or attempt.entries_left or is_ended or attempt.states[-1].outcome:
        return False
    match entries[-2:]:
        case [RollEntry() as last, ResultEntry() as result]:
            return result.seat in (last.seat, None) and bears_off(last.play)
    return False


def _plays(
    attempt: Attempt, start: int, stop: int
) -> Iterator[tuple[RollEntry, Position, Position]]:
    states = attempt.states[start : stop + 1]
    for roll, before, after in zip(attempt.entries[start:], states, states[1:], strict=False):
        if isinstance(roll, RollEntry) and roll.play and after is not before:
            yield roll, before.seen_by(roll.seat), after.seen_by(roll.seat)


# How surprising it is that a person made a game's plays.


WEIGHED_IN_FULL = 16
_DECISIVE = 9.0  # a lead in the text that no judgement of the plays would overturn
_UNRATED_PLAY = 1.5  # an ordinary play, where the engine cannot say
# A play's odds against the best fall off with its loss, and slowly: people do blunder.
_TYPICAL_LOSS = 0.06
_FALL_OFF = 3.5
# Plays are judged for money: the cube may be part of the typo, and it seldom matters much.
_FOR_MONEY = GameState.start()._replace(is_opening=False)


def by_plays(attempts: list[Attempt]) -> list[Attempt]:
    """Takes them in the order of their text, and adds what the engine makes of their plays."""
    if len(attempts) < 2 or attempts[1].cost >= attempts[0].cost + _DECISIVE:
        return attempts
    # The changed play alone thins the field. The survivors are then judged on every play.
    first = min(attempt.first_changed for attempt in attempts)
    best = sorted(attempts, key=lambda each: each.cost + _gain(each, attempts))[:WEIGHED_IN_FULL]
    surprises = [_surprise(attempt, first, len(attempt.entries)) for attempt in best]
    pairs = zip(best, surprises, strict=True)
    weighed = (replace(each, cost=each.cost + own - min(surprises)) for each, own in pairs)
    return sorted(weighed, key=by_cost)


def _gain(attempt: Attempt, rivals: Sequence[Attempt]) -> float:
    """How much more surprising the new play is than the one that it replaces."""
    index = attempt.first_changed
    as_written = next((rival for rival in rivals if rival.first_changed > index), None)
    old = _surprise(as_written, index, index + 1) if as_written else _UNRATED_PLAY
    return _surprise(attempt, index, index + 1) - old


def _surprise(attempt: Attempt, start: int, stop: int) -> float:
    plays = _plays(attempt, start, stop)
    return sum(_surprises(old, roll.dice).get(new, _UNRATED_PLAY) for roll, old, new in plays)


@lru_cache(maxsize=2048)
def _surprises(position: Position, dice: Dice) -> dict[Position, float]:
    """For each legal play, -ln of the chance that a person makes it."""
    if sum(position.mover) != CHECKERS:
        return {}
    from bganalyze.engine.builtin import first_look

    plays = first_look(_FOR_MONEY._replace(position=position, dice=dice))
    odds = {play.after: (1 + play.loss / _TYPICAL_LOSS) ** -_FALL_OFF for play in plays}
    total = sum(odds.values())
    return {after: log(total / each) for after, each in odds.items()}
