"""One player's counted decisions over an archive."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import ERROR
from bganalyze.reports.decision_index import DecisionIndex, Mask
from bganalyze.reports.statistics import Sample

MOST_PLAYERS_STUDIED = 8


class Career:
    """`career["loss"]` is a column of figures. Samples run over `matches`."""

    def __init__(self, index: DecisionIndex, player: str) -> None:
        self.player, self.matches = player, index.seats_of(player)
        is_own, is_counted = index.player == index.codes[player], index["counted"]
        self._figures = index.figures[is_own & is_counted]
        places = [at for at, _, _ in self.matches]
        self._match = np.searchsorted(places, index.match[is_own & is_counted])
        self.opponents = index.figures[(index.opponent == index.codes[player]) & is_counted]
        self.mistakes_outside_pr = index.figures[is_own & ~is_counted & (index["loss"] >= ERROR)]

    def __getitem__(self, figure: str) -> NDArray[Any]:
        return np.asarray(self._figures[figure])

    def sample(self, mask: Mask | None = None) -> Sample:
        kept = slice(None) if mask is None else mask
        match, size = self._match[kept], len(self.matches)
        lost = np.bincount(match, self["loss"][kept], size)
        return Sample(lost.astype(float), np.bincount(match, minlength=size).astype(float))


def players_to_study(index: DecisionIndex, named: Sequence[str]) -> list[str]:
    """Those named, or else the archive's owner, or else those who played most."""
    played = Counter(name for each in index.matches if each.rated.size for name in each.players)
    if named:
        return [name for name in named if name in played]
    busiest = played.most_common(MOST_PLAYERS_STUDIED)
    is_owned = bool(busiest) and busiest[0][1] > max(played.total() / 4, 2 * busiest[1][1])
    return [name for name, _ in busiest[: 1 if is_owned else None]]
