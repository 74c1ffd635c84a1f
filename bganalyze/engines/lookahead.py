"""Sage's 2-ply, put to every use that it has, and a 3-ply that looks at only some of the rolls.

A 2-ply value is the mean over the rolls of the 1-ply value after the best play. A 3-ply value is
the same mean of 2-ply values. So what the third ply adds can be estimated from a sample of rolls.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from bganalyze.engines.evaluator import ROLL_SETS
from bganalyze.equity.values import (
    Candidate,
    Chances,
    CubeEvaluation,
    best_answer,
    ply,
)
from bganalyze.rules.dice import ROLLS, Dice, high_first, is_opening_roll, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

if TYPE_CHECKING:
    from bganalyze.engines.sage import Sage

# How far a take valued alone can lie from the same take inside Sage's search of both cube actions.
_SEARCH_NOISE = 0.02
# What separates two plays in a few rolls is about half chance, so the rolls that were not looked
# at are given half of the sample's gain. A cube decision compares no two samples, and takes all.
_TRUST_FOR_PLAYS, _TRUST_FOR_CUBES = 0.5, 1.0


class _Reply(NamedTuple):
    """The best play of one roll, at 1-ply."""

    after: Position
    equity: float
    chances: Chances


def with_best_cube_action(state: GameState, no_double: float, double_take: float) -> float:
    if not state.may_double:
        return no_double
    return max(no_double, best_answer(double_take, state.rules.allows_beavers))


class Lookahead:
    """`root` is the position that was asked about, from which Sage chooses among its nets.

    Sage itself remembers its recent 2-ply values. So the value of a play, and then the next
    player's cube decision and luck, cost one search between them.
    """

    def __init__(self, sage: "Sage") -> None:
        self._sage = sage
        self._reply = lru_cache(maxsize=256)(self._find_reply)
        self.two_ply = lru_cache(maxsize=16)(self._find_two_ply)

    def luck(self, state: GameState) -> float:
        assert state.dice
        before, root = state._replace(dice=None), state.position
        if state.is_opening:
            rolls = list(filter(is_opening_roll, ROLLS))
            average = sum(self._reply(before, roll, root).equity for roll in rolls) / len(rolls)
        else:
            average = self.two_ply(before, root).no_double
        return self._reply(before, high_first(state.dice), root).equity - average

    def sampled_cube(self, state: GameState, sets: int) -> CubeEvaluation:
        return self._sampled(state._replace(dice=None), state.position, sets, _TRUST_FOR_CUBES)

    def sampled_play(self, state: GameState, after: Position, sets: int) -> Candidate:
        reply = state.after_play(after)
        if reply.outcome:
            return self._sage.play(state, after, ply(3))
        found = self._sampled(reply, state.position, sets, _TRUST_FOR_PLAYS)
        equity = with_best_cube_action(reply, found.no_double, found.double_take)
        return Candidate(after, -equity, 0.0, found.depth, found.chances.flipped())

    def _find_reply(self, state: GameState, roll: Dice, root: Position) -> _Reply:
        # Sage's ranking uses other nets than its search, and leaves out the opponent's double.
        after = self._sage.best_play(state, roll)
        following = state.after_play(after)
        equity, chances = self._sage.before_roll(following, 1, root)
        if following.may_double and not following.outcome:
            take = self._sage.take_from_chances(following, chances)
            equity = with_best_cube_action(following, equity, take)
        return _Reply(after, -equity, chances.flipped())

    def _find_two_ply(self, state: GameState, root: Position) -> CubeEvaluation:
        sage = self._sage
        best, chances = sage.before_roll(state, 2, root)

        def may_be_the_double(take: float) -> bool:
            doubled = best_answer(take, state.rules.allows_beavers)
            return state.may_double and best < doubled + _SEARCH_NOISE

        # A double is worth most if the taker can never use the cube. Often even that is too little.
        if not may_be_the_double(sage.take_from_chances(state, chances, is_cube_dead=True)):
            return CubeEvaluation(best, sage.take_from_chances(state, chances), ply(2), chances)
        take, _ = sage.double_take(state, 2, root)
        if may_be_the_double(take):  # Sage values only the better action, so roll on by hand
            mean = sum(ways(roll) * self._reply(state, roll, root).equity for roll in ROLLS) / 36
            if mean < with_best_cube_action(state, mean, take):
                best = mean
        return CubeEvaluation(best, take, ply(2), chances)

    def _sampled(self, state: GameState, root: Position, sets: int, trust: float) -> CubeEvaluation:
        sage, shallow = self._sage, self.two_ply(state, root)
        rolls = [roll for each in ROLL_SETS[:sets] for roll in each]
        gains, equities = [0.0] * 6, [shallow.no_double]  # of the equity, and of the five chances
        for roll in rolls:
            reply = self._reply(state, roll, root)
            equity, chances = sage.before_roll(state.after_play(reply.after), 2, root)
            equities.append(-equity)
            pairs = zip((-equity, *chances.flipped()), (reply.equity, *reply.chances), strict=True)
            for index, (deep, first) in enumerate(pairs):
                gains[index] += ways(roll) / 36 * (deep - first)
        scale = 1 + trust * (36 / sum(map(ways, rolls)) - 1)
        # An estimate beyond all that was seen is not trusted. It could call a race too good.
        if not min(equities) < shallow.no_double + scale * gains[0] < max(equities):
            scale = 1
        values = shallow.no_double, *shallow.chances
        no_double, *rough = (old + scale * gain for old, gain in zip(values, gains, strict=True))
        chances = Chances(*(min(max(chance, 0.0), 1.0) for chance in rough))
        # A take gains what the change in the chances is worth, which saves a second search.
        before, after = (sage.take_from_chances(state, each) for each in (shallow.chances, chances))
        return CubeEvaluation(no_double, shallow.double_take + after - before, ply(3), chances)
