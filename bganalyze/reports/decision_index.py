"""Every decision of an archive as a few figures, from which full rows are made on demand."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import add, itemgetter
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from bganalyze.replay.summary import Summary
from bganalyze.reports.headline import Scope
from bganalyze.reports.rated_rows import FIGURES, DecisionRow, RatedRows
from bganalyze.reports.table import Cell, Column
from bganalyze.rules.cube import SEATS, Players, Seat, other

Picks: TypeAlias = NDArray[np.intp]  # decisions, by their place in the index
Mask: TypeAlias = NDArray[np.bool_]
# A decision's match by its place in the batch, and its own place among the review's decisions.
Reference: TypeAlias = tuple[int, int]

_DTYPE = np.dtype([(name, f"<{code}") for name, code in FIGURES.items()])
_ROW = ("path", "player", "opponent", "date", "length", *DecisionRow._fields)
# Rows in order of loss come from all over an archive, so each fetch may unpack every match.
_FETCHED_AT_A_TIME, _PARSED_AT_A_TIME = 200_000, 1000


class RatedMatch(NamedTuple):
    place: int  # in the batch
    summary: Summary
    players: Players
    rated: RatedRows

    @property
    def day(self) -> str | None:
        return self.summary.date.isoformat() if self.summary.date else None


class DecisionIndex:
    """`index["loss"]` is a column of figures. `match` and `player` run beside those columns."""

    def __init__(
        self, summaries: Sequence[Summary], scope: Scope, rated: Mapping[int, RatedRows]
    ) -> None:
        self.matches = [
            RatedMatch(place, summaries[place], scope.names[place], each)
            for place, each in sorted(rated.items())
            if summaries[place].is_readable and place not in scope.copies
        ]
        self.players = sorted({name for each in self.matches for name in each.players})
        self.codes = {name: code for code, name in enumerate(self.players)}
        self.figures = np.frombuffer(b"".join(m.rated.figures for m in self.matches), _DTYPE)
        sizes = np.array([each.rated.size for each in self.matches], np.intp)
        self._starts = np.cumsum(sizes) - sizes
        self.match = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        seated = [self.codes[name] for each in self.matches for name in each.players]
        self._seated = np.array(seated, np.int32).reshape(-1, len(SEATS))
        self.player = self._seated[self.match, self["seat"]]

    def __getitem__(self, figure: str) -> NDArray[Any]:
        return self.figures[figure]

    @property
    def opponent(self) -> NDArray[np.int32]:
        return np.asarray(self._seated[self.match, 1 - self["seat"]])

    def is_named(self, players: NDArray[np.int32], names: Sequence[str]) -> Mask:
        """Which of these are among the names. No names at all means everyone."""
        codes = [self.codes[name] for name in names if name in self.codes]
        return np.isin(players, codes) if names else np.ones(len(players), bool)

    def seats_of(self, player: str) -> list[tuple[int, RatedMatch, Seat]]:
        """The player's rated matches, each with its place in `matches`."""
        found = np.argwhere(self._seated == self.codes[player]).tolist()
        return [(at, self.matches[at], seat) for at, seat in found if self.matches[at].rated.size]

    def worst_first(self, mask: Mask) -> Picks:
        picks = np.flatnonzero(mask)
        return picks[np.argsort(-self["loss"][picks], kind="stable")]

    def references(self, picks: Picks) -> list[Reference]:
        return [(self.matches[at].place, within) for at, within, _ in self.locate(picks)]

    def locate(self, picks: Picks) -> list[tuple[int, int, Seat]]:
        match = self.match[picks]
        within, seat = picks - self._starts[match], self["seat"][picks]
        return list(zip(match.tolist(), within.tolist(), seat.tolist(), strict=True))

    def rows(self, picks: Picks, columns: Sequence[Column], last: Sequence[Cell] = ()) -> "Listing":
        """`last` is one more column, with a cell for each pick."""
        return Listing(self, picks, [column.name for column in columns], last)


class Listing(Sequence[Sequence[Cell]]):
    """Rows that are unpacked only as they are read, since an archive may have millions."""

    def __init__(
        self, index: DecisionIndex, picks: Picks, columns: Sequence[str], last: Sequence[Cell]
    ) -> None:
        self._index, self._picks, self._last = index, picks, last
        self._cells = itemgetter(*map(_ROW.index, columns))

    def __len__(self) -> int:
        return len(self._picks)

    @overload
    def __getitem__(self, at: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, at: slice) -> list[Sequence[Cell]]: ...
    def __getitem__(self, at: int | slice) -> Sequence[Cell] | list[Sequence[Cell]]:
        if not isinstance(at, slice):
            return self[range(len(self))[at] :: len(self)][0]
        return list(self._rows(self._picks[at], self._last[at]))

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        return self._rows(self._picks, self._last)

    def _rows(self, picks: Picks, last: Sequence[Cell]) -> Iterator[Sequence[Cell]]:
        rows = chain.from_iterable(map(self._parsed, _in_parts(picks, _FETCHED_AT_A_TIME)))
        return ((*row, cell) for row, cell in zip(rows, last, strict=True)) if last else rows

    def _parsed(self, picks: Picks) -> Iterator[Sequence[Cell]]:
        settings, lines = self._fetched(np.sort(picks))
        for part in _in_parts(np.argsort(np.argsort(picks)), _PARSED_AT_A_TIME):
            places = part.tolist()
            rows = json.loads(b"[%b]" % b",".join([lines[at] for at in places]))
            yield from map(self._cells, map(add, [settings[at] for at in places], rows))

    def _fetched(self, picks: Picks) -> tuple[list[list[Cell]], list[bytes]]:
        """Each decision's match as its player saw it, and its own row. The picks are in order."""
        settings, lines = [], []
        for at, located in groupby(self._index.locate(picks), itemgetter(0)):
            match = self._index.matches[at]
            summary, names, own = match.summary, match.players, match.rated.rows()
            sides: list[list[Cell]] = [
                [summary.path, names[seat], names[other(seat)], match.day, summary.length]
                for seat in SEATS
            ]
            for _, within, seat in located:
                settings.append(sides[seat])
                lines.append(own[within])
        return settings, lines


def _in_parts(picks: Picks, size: int) -> Iterator[Picks]:
    return (picks[start : start + size] for start in range(0, len(picks), size))
