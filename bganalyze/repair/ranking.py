"""Weighs the changes that mend a game by the whole game that each would make true."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import log

from bganalyze.record import Entry, PassEntry, ResignationEntry, ResultEntry, RollEntry
from bganalyze.repair.board import Attempt
from bganalyze.repair.changes import MISMARKED_HIT, UNFINISHED_BEAR_OFF, Change
from bganalyze.replay.match import Game
from bganalyze.rules.dice import high_first
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import false_hits, points_hit
from bganalyze.rules.position import CHECKERS, OFF, Position

_UNRATED_PLAY = 1.5  # an ordinary play, where the engine cannot say

# A play's odds against the best fall off with its loss, and slowly: people do blunder.
_TYPICAL_LOSS = 0.06
_FALL_OFF = 3.5
_WEIGHED_IN_FULL = 16
# A lead in the text that no judgement of the plays would overturn.
_DECISIVE = 9.0
# Plays are judged for money: the cube may be part of the typo, and it seldom matters much.
_FOR_MONEY = GameState.start()._replace(is_opening=False)


class PlayOdds:
    """Says how surprising it is that a person made a play. With no engine, none is."""

    def __init__(self, use_engine: bool) -> None:
        self.has_engine = use_engine
        self._known: dict[GameState, dict[Position, float]] = {}

    def surprise(self, state: GameState, after: Position) -> float:
        if not self.has_engine or state.dice is None or sum(after.mover) != CHECKERS:
            return _UNRATED_PLAY
        from bganalyze.engine.builtin import first_look

        if state not in self._known:
            odds = {
                play.after: (1 + play.loss / _TYPICAL_LOSS) ** -_FALL_OFF
                for play in first_look(state)
            }
            total = sum(odds.values())
            self._known[state] = {play: log(total / each) for play, each in odds.items()}
        return self._known[state].get(after, _UNRATED_PLAY)


class Ranking:
    def __init__(self, game: Game, judge: PlayOdds, marks_hits: bool) -> None:
        self._game, self._judge, self._marks_hits = game, judge, marks_hits

    def best_first(self, attempts: Iterable[Attempt]) -> list[Change]:
        distinct = self.by_text(attempts)
        is_open = (
            len(distinct) > 1 and distinct[1].change.cost < distinct[0].change.cost + _DECISIVE
        )
        if is_open and self._judge.has_engine:
            # The changed play alone thins the field. The survivors are then judged on every play.
            first = min(attempt.first_changed for attempt in distinct)
            distinct.sort(key=lambda attempt: attempt.change.cost + self._gain(attempt, distinct))
            distinct = distinct[:_WEIGHED_IN_FULL]
            surprises = [self._surprise(attempt, first, None) for attempt in distinct]
            extras = (surprise - min(surprises) for surprise in surprises)
            distinct = list(map(_dearer, distinct, extras))
            distinct.sort(key=lambda attempt: attempt.change.cost)
        return [self._with_board(attempt) for attempt in distinct[:_WEIGHED_IN_FULL]]

    def by_text(self, attempts: Iterable[Attempt]) -> list[Attempt]:
        """One attempt for each different game, cheapest first by the written evidence alone."""
        cheapest: dict[object, Attempt] = {}
        for attempt in sorted(attempts, key=lambda attempt: attempt.change.cost):
            dice = tuple(high_first(e.dice) for e in attempt.entries if isinstance(e, RollEntry))
            cheapest.setdefault(
                (tuple(attempt.states), dice, attempt.change.stands is None), attempt
            )
        weighed = (_dearer(attempt, self._oddities(attempt)) for attempt in cheapest.values())
        return sorted(weighed, key=lambda attempt: attempt.change.cost)

    def _oddities(self, attempt: Attempt) -> float:
        cost = 0.0
        for roll, before, after in _plays(attempt.entries, attempt.states):
            hits = points_hit(before, after)
            is_marked = any(step.hit for step in roll.play)
            is_retyped = id(roll) in attempt.change.texts
            is_unmarked = hits and self._marks_hits and not is_marked and not is_retyped
            if is_unmarked or (is_marked and false_hits(before, after, roll.play)):
                cost += MISMARKED_HIT
        keeps_its_end = attempt.change.texts or attempt.first_changed < len(attempt.entries) - 1
        if (
            keeps_its_end
            and not attempt.entries_left
            and _stops_short(attempt.entries, attempt.states[-1])
        ):
            cost += UNFINISHED_BEAR_OFF
        return cost

    def _gain(self, attempt: Attempt, rivals: Sequence[Attempt]) -> float:
        """How much more surprising the new play is than the one that it replaces."""
        index = attempt.first_changed
        as_written = next((rival for rival in rivals if rival.first_changed > index), None)
        old = self._surprise(as_written, index, index + 1) if as_written else _UNRATED_PLAY
        return self._surprise(attempt, index, index + 1) - old

    def _surprise(self, attempt: Attempt, start: int, stop: int | None) -> float:
        return sum(
            self._judge.surprise(_FOR_MONEY._replace(position=before, dice=roll.dice), after)
            for roll, before, after in _plays(attempt.entries[:stop], attempt.states, start)
        )

    def _with_board(self, attempt: Attempt) -> Change:
        change, index = attempt.change, attempt.first_changed
        roll = attempt.entries[index] if index < len(attempt.entries) else None
        if not isinstance(roll, RollEntry) or (id(roll) not in change.texts and not change.stands):
            return change
        cubes = (
            move.cube for move in self._game.moves if roll.span and move.written.span == roll.span
        )
        board = attempt.states[index].turned_to(roll.seat)
        board = board._replace(cube=next(cubes, board.cube), dice=roll.dice)
        return replace(change, typos=(change.typos[0]._replace(board=board), *change.typos[1:]))


def _dearer(attempt: Attempt, extra: float) -> Attempt:
    return attempt._replace(change=replace(attempt.change, cost=attempt.change.cost + extra))


def _plays(
    entries: Sequence[Entry], states: Sequence[GameState], start: int = 0
) -> Iterator[tuple[RollEntry, Position, Position]]:
    for index in range(start, min(len(entries), len(states) - 1)):
        roll = entries[index]
        if isinstance(roll, RollEntry) and roll.play and states[index + 1] is not states[index]:
            yield roll, states[index].seen_by(roll.seat), states[index + 1].seen_by(roll.seat)


def _stops_short(entries: Sequence[Entry], end: GameState) -> bool:
    """Whether the record reads as played out, though the board is not."""
    if (
        end.outcome
        or len(entries) < 2
        or any(isinstance(e, ResignationEntry | PassEntry) for e in entries[-3:])
    ):
        return False
    last, result = entries[-2:]
    return (
        isinstance(last, RollEntry)
        and isinstance(result, ResultEntry)
        and result.seat in (last.seat, None)
        and any(step.target == OFF for step in last.play)
    )
