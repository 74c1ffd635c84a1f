"""Picks the decisions that pass some filters, and says what they have in common."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from bganalyze.reports.decision_index import DecisionIndex, Mask, Picks
from bganalyze.reports.filters import Filters
from bganalyze.reports.rated_rows import CLASSES, NO_CLASS, dice_code
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, Position
from bganalyze.words import count_of

# Two boards that differ by a point made are further apart than their few pips say.
_PIPS_FOR_A_POINT = 4
_TYPES_IN_WORDS = 3


def passing(index: DecisionIndex, filters: Filters) -> Mask:
    """Of the filters on decisions. Those on whole matches have chosen what is in the index."""
    mask = index["loss"] >= filters.min_loss
    mask &= index.is_named(index.player, filters.players)
    mask &= index.is_named(index.opponent, filters.opponents)
    for figure, codes in filters.figures.items():
        mask &= np.isin(index[figure], codes)
    if filters.aways:
        own, theirs = index["away"], index["opponent_away"]
        mask &= np.any([(own == a) & (theirs == b) for a, b in filters.aways], axis=0)
    return mask


def distances(boards: NDArray[np.uint8], position: Position) -> NDArray[np.int64]:
    """The pips that would turn each board into this one, and more for each point not in both."""
    sides = boards.reshape(-1, 2, BAR + 1).astype(np.int16)
    wanted = np.frombuffer(b"".join(position), np.uint8).reshape(2, BAR + 1).astype(np.int16)
    pips = np.abs(np.cumsum((sides - wanted)[..., :0:-1], axis=2)).sum(axis=(1, 2))
    points = ((sides > 1) != (wanted > 1))[..., 1:BAR].sum(axis=(1, 2))
    return np.asarray(pips + _PIPS_FOR_A_POINT * points)


def nearest_first(
    index: DecisionIndex, mask: Mask, like: GameState
) -> tuple[Picks, NDArray[np.int64]]:
    """Both boards are seen by the side on roll. Ties go to the same roll, and then to the worst."""
    picks = np.flatnonzero(mask)
    found = [np.zeros(0, np.int64)]
    for at, own in groupby(index.locate(picks), lambda each: each[0]):
        boards = np.frombuffer(index.matches[at].rated.boards(), np.uint8).reshape(-1, 2, BAR + 1)
        found.append(distances(boards[[within for _, within, _ in own]], like.position))
    distance = np.concatenate(found)
    is_other_roll = index["dice"][picks] != dice_code(like.dice)
    order = np.lexsort((-index["loss"][picks], is_other_roll, distance))
    return picks[order], distance[order]


def findings(index: DecisionIndex, picks: Picks, filters: Filters) -> list[str]:
    rated = sum(each.rated.size > 0 for each in index.matches)
    if not rated:
        return ["No rated match passes these filters."]
    searched = count_of(rated, "rated match", "rated matches")
    least = f" with a loss of {filters.min_loss:g} or more" if filters.min_loss else ""
    if not len(picks):
        return [f"No such decision{least} was found in {searched}."]
    players = np.unique(index.player[picks])
    whose = f" by {index.players[players[0]]}" if len(players) == 1 else ""
    loss = index["loss"][picks]
    found = f"Found {count_of(len(picks), 'decision')}{whose}{least} in {searched}."
    if filters.like:  # it only sorts, so most of the decisions are nothing like it
        return [found]
    sentences = [f"{found} The equity lost comes to {loss.sum():.2f}."]
    if len(types := _costliest(index, picks, "position_type")) > 1:
        shares = (f"{name} ({lost / loss.sum():.0%})" for name, _, lost in types[:_TYPES_IN_WORDS])
        sentences.append(f"The position types that cost the most are {', '.join(shares)}.")
    if len(errors := _costliest(index, picks, "cube_error")) > 1:
        name, times, lost = errors[0]
        cost = f"{count_of(times, 'time')}, for {lost:.2f}"
        sentences.append(f"The cube error that costs the most is {name}: {cost}.")
    return sentences


def _costliest(index: DecisionIndex, picks: Picks, figure: str) -> list[tuple[str, int, float]]:
    """Each class that lost anything, with its number of decisions and its loss."""
    picks = picks[index[figure][picks] != NO_CLASS]
    codes = index[figure][picks]
    times, lost = np.bincount(codes).tolist(), np.bincount(codes, index["loss"][picks]).tolist()
    classes = zip(CLASSES[figure], times, lost, strict=False)
    return sorted((each for each in classes if each[2]), key=lambda each: -each[2])
