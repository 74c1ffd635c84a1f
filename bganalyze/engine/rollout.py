"""Plays a position on for some turns, many times over, with the luck of the dice taken out.

Before each roll one search gives the mean over the rolls, and so the luck of the one that comes.
A trial less all its luck is the first search's value, plus what each later search adds to the
network's own opinion of its position. The choices that are compared get the same dice.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bganalyze.engine.boards import ROLL_CHANCES, Boards, Figures, Indices, to_boards
from bganalyze.engine.network import as_chances
from bganalyze.engine.search import Search
from bganalyze.engine.stakes import double_take, with_best_cube_action
from bganalyze.equity.values import (
    DOUBLE_PASS,
    ROLLOUT,
    Candidate,
    CubeEvaluation,
    best_answer,
)
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

TURNS_PLAYED = 10
TRIALS_IN_A_BATCH, MOST_TRIALS = 108, 648
_TOLD_APART = 3.0  # standard errors; more than usual, because the gap is tested after every batch
_THROWS = np.repeat(np.arange(len(ROLL_CHANCES)), np.rint(36 * ROLL_CHANCES).astype(int))


class _Means(NamedTuple):
    """A row for each choice, seen by the player on roll after it."""

    equities: Figures
    standard_errors: Figures
    chances: Figures

    def tells_apart(self, one: int, another: int) -> bool:
        gap = abs(self.equities[one] - self.equities[another])
        return bool(gap >= _TOLD_APART * np.hypot(*self.standard_errors[[one, another]]))


def roll_out_plays(
    state: GameState, plays: Sequence[Position], search: Search, trials: int | None = None
) -> tuple[Candidate, ...]:
    """These plays, best first."""

    def is_settled(means: _Means) -> bool:
        best = int(means.equities.argmin())
        return all(means.tells_apart(best, n) for n in range(len(plays)) if n != best)

    boards, cubes = to_boards(play.flipped() for play in plays), np.zeros(len(plays), np.int64)
    means = _roll_out(search, boards, other(state.seat), cubes, True, trials or is_settled)
    best, chances = -means.equities.min().item(), as_chances(means.chances[:, ::-1])
    found = zip(
        plays, means.equities.tolist(), chances, means.standard_errors.tolist(), strict=True
    )
    rolled = (Candidate(p, -theirs, best + theirs, ROLLOUT, c, e) for p, theirs, c, e in found)
    return tuple(sorted(rolled, key=lambda play: play.loss))


def roll_out_cube(state: GameState, search: Search, trials: int | None = None) -> CubeEvaluation:
    ladder, seat = search.ladder, state.seat

    def as_cube(means: _Means) -> tuple[CubeEvaluation, float]:
        slope, offset = ladder.slopes[seat, 0].item(), ladder.offsets[seat, 0].item()
        no_double, taken = means.equities.tolist()
        errors = means.standard_errors * (1, slope)
        cube = no_double, slope * taken + offset, ROLLOUT, as_chances(means.chances)[0]
        return CubeEvaluation(*cube, errors.max().item()), float(np.hypot(*errors))

    def is_settled(means: _Means) -> bool:
        cube, error = as_cube(means)
        doubled = best_answer(cube.double_take, ladder.allows_beavers)
        gaps = doubled - cube.no_double, cube.double_take - DOUBLE_PASS
        return min(map(abs, gaps)) >= _TOLD_APART * error

    boards, cubes = to_boards([state.position] * 2), np.array([0, max(ladder.taken[seat, 0], 0)])
    return as_cube(_roll_out(search, boards, seat, cubes, False, trials or is_settled))[0]


def _roll_out(
    search: Search,
    boards: Boards,
    seat: Seat,
    cubes: Indices,
    may_double_first: bool,
    until: int | Callable[[_Means], bool],
) -> _Means:
    """For so many trials, or until the choices are told apart. The dice never differ."""
    generator, batches = np.random.default_rng(0), []
    for left in range(until if isinstance(until, int) else MOST_TRIALS, 0, -TRIALS_IN_A_BATCH):
        # In every turn of a batch, each throw comes equally often.
        throws = np.resize(_THROWS, (TURNS_PLAYED, TRIALS_IN_A_BATCH))
        dice = generator.permuted(throws, axis=1)[:, :left]
        batches.append(_play_trials(search, boards, seat, cubes, may_double_first, dice))
        trials = np.concatenate(batches, axis=1)
        errors = trials[..., 0].std(axis=1, ddof=1) / np.sqrt(trials.shape[1])
        chances = trials[..., 1:].mean(axis=1).clip(0)
        means = _Means(trials[..., 0].mean(axis=1), errors, chances / chances.sum(1, keepdims=True))
        if callable(until) and until(means):
            break
    return means


def _play_trials(
    search: Search, boards: Boards, seat: Seat, cubes: Indices, may_double: bool, dice: Indices
) -> Figures:
    """By choice and trial: the equity, and then the six chances."""
    ladder, trials = search.ladder, dice.shape[1]
    results = np.zeros((len(boards) * trials, 7))
    going = np.arange(len(results))  # the trials that no pass has ended
    boards, cubes = boards.repeat(trials, axis=0), cubes.repeat(trials)
    # What an equity of the player on roll, at the trial's cube, is worth to the first player.
    scales = np.ones(len(going))
    for turn, rolls in enumerate(dice):
        replies, places = search.search(boards, seat), np.arange(len(going))
        every_cube, chances = replies.mean()
        no_double = equities = every_cube[places, cubes]
        if may_double or turn:
            equities = with_best_cube_action(every_cube, ladder, seat)[places, cubes]
        results[going, 0] += scales * equities
        results[going, 1:] += chances[places, :: -1 if turn % 2 else 1]
        if turn == len(dice) - 1:
            break
        take = double_take(every_cube, ladder, seat)[places, cubes]
        doubles, is_beavered = equities > no_double, ladder.allows_beavers & (take < 0)
        scales = np.where(doubles, scales * ladder.slopes[seat, cubes] * (1 + is_beavered), scales)
        cubes = np.where(doubles, ladder.taken[seat, cubes], cubes)
        goes_on = ~(doubles & (take > DOUBLE_PASS))
        going, places = going[goes_on], places[goes_on]
        cubes, scales = cubes[goes_on], scales[goes_on]
        if not len(going):
            break
        rolled = places, rolls[going % trials]
        results[going, 0] -= scales * replies.equities[*rolled, cubes]
        results[going, 1:] -= replies.chances[rolled][:, :: -1 if turn % 2 else 1]
        boards, seat, scales = replies.boards[*rolled, cubes], other(seat), -scales
    return results.reshape(-1, trials, 7)
