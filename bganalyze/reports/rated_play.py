"""Every rated decision of an archive in one DataFrame, and each player's share of them."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import inf, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import ERROR, FEWEST_DECISIONS, as_pr, pr_interval, t_beyond
from bganalyze.replay.summary import Summary
from bganalyze.reports.decisions import CLASSES, PARTS, Part, RatedRows, unpacked
from bganalyze.reports.scope import Scope, day_of
from bganalyze.reports.table import Cell, Column
from bganalyze.review.decisions import Decision
from bganalyze.review.reasons import reasons_for
from bganalyze.rules.cube import Seat

if TYPE_CHECKING:
    import pandas as pd

ByMatch: TypeAlias = NDArray[np.float64]
Picks: TypeAlias = NDArray[np.intp]  # decisions, by their place in `RatedPlay.decisions`

SIGNIFICANCE = 0.05
FEWEST_MATCHES = 8
EXPLAINED = 20  # how many rows of a list get their reasons, which take a hundredth of a second each
_MOST_PLAYERS_STUDIED, _MOST_PLAYERS_IN_WORDS = 8, 2
# Rows in order of loss come from all over an archive, so each fetch may unpack every match.
_FETCHED_AT_A_TIME, _LISTED_AT_A_TIME = 200_000, 2000


class RatedMatch(NamedTuple):
    place: int  # in the scope
    summary: Summary
    rated: RatedRows


@dataclass(frozen=True, eq=False)
class RatedPlay:
    """The rated matches that count, and the part of them that the user asked about."""

    scope: Scope
    rated: Mapping[int, RatedRows]  # by place
    players: Sequence[str] = ()  # as the scope spells them. None at all means everyone.
    min_loss: float | None = None
    top: int | None = None  # the most mistakes to list from one match
    find: Sequence[str] = ("bganalyze", "find", "PATH")  # how a search of these matches starts
    fetch: Callable[[int, Part], bytes] | None = None  # a part that `rated` does not hold
    look_up: Callable[[Sequence[tuple[int, int]]], list[Decision]] | None = None  # see `references`
    split: date | None = None  # the first day of the later of two periods to compare

    @cached_property
    def matches(self) -> list[RatedMatch]:
        counted = self.scope.counted
        return [
            RatedMatch(at, counted[at].summary, self.rated[at])
            for at in sorted(self.rated)
            if at in counted
        ]

    @cached_property
    def decisions(self) -> "pd.DataFrame":
        """The figures of each decision, with its `player`, its `opponent`, the place of its
        `match` in `matches`, and its own `number` there."""
        import pandas as pd  # slow to load

        parts = [self._part(match, "figures") for match in self.matches]
        sizes = np.array(list(map(len, parts)), np.int32)
        figures = np.frombuffer(b"".join(map(bytes, parts)), PARTS["figures"])
        del parts
        match = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        starts = np.cumsum(sizes, dtype=np.int32) - sizes
        seated = pd.Categorical([name for each in self.matches for name in each.summary.players])
        columns: dict[str, Any] = {name: figures[name].copy() for name in figures.dtype.names or ()}
        columns |= {
            name: pd.Categorical.from_codes(columns[name], pd.Index(CLASSES[name]))
            for name in CLASSES
        }
        columns |= {
            "player": seated[2 * match + figures["seat"]],
            "opponent": seated[2 * match + 1 - figures["seat"]],
            "match": match,
            "number": np.arange(len(match), dtype=np.int32) - starts[match],
        }
        return pd.DataFrame(columns, copy=False)

    def chosen(self, min_loss: float = 0) -> "pd.Series[bool]":
        """Which decisions are the chosen players', and lost at least this much."""
        is_costly = self.decisions["loss"] >= min_loss
        return (
            is_costly & self.decisions["player"].isin(self.players) if self.players else is_costly
        )

    def worst_first(self, picks: Picks) -> Picks:
        return picks[np.argsort(-self.decisions["loss"].to_numpy()[picks], kind="stable")]

    def references(self, picks: Picks) -> list[tuple[int, int]]:
        """The place of each decision's match, and its own number among the review's decisions."""
        found = self.decisions.iloc[picks]
        places = (self.matches[at].place for at in found["match"])
        return list(zip(places, found["number"], strict=True))

    def parts(self, picks: Picks, part: Part) -> Iterator[tuple[Picks, NDArray[np.void]]]:
        """A match at a time: some places in `picks`, and this part of the decisions there."""
        order = np.argsort(picks)
        match, number = (
            self.decisions[name].to_numpy()[picks[order]] for name in ("match", "number")
        )
        matches, starts = np.unique(match, return_index=True)
        for at, start, end in zip(matches, starts, [*starts[1:], None], strict=False):
            yield order[start:end], self._part(self.matches[at], part)[number[start:end]]

    def part(self, picks: Picks, part: Part) -> NDArray[np.void]:
        whole = np.empty(len(picks), PARTS[part])
        for places, found in self.parts(picks, part):
            whole[places] = found
        return whole

    def place(
        self, match: int, game: int, move: int, line: int, column: int, is_early: bool
    ) -> str:
        """What `show` takes to open a move or, if `is_early`, the moment before its roll."""
        place, log, _ = self.matches[match]
        if column:
            return shlex.quote(f"{log.path}:{line}:{column}") + " --dice 00" * is_early
        number = place + 1 - self._first_in_file[log.path]
        words = f" --match {number}" * (number > 1) + f" --game {game} --move {move}"
        return shlex.quote(log.path) + words + " --dice 00" * is_early

    @cached_property
    def _first_in_file(self) -> dict[str, int]:
        return {each.summary.path: at for at, each in reversed(list(enumerate(self.scope.matches)))}

    def _part(self, match: RatedMatch, part: Part) -> NDArray[np.void]:
        packed = match.rated.parts.get(part, b"")
        if not packed and match.rated.ratings and self.fetch:
            packed = self.fetch(match.place, part)
        return unpacked(part, packed)

    @cached_property
    def careers(self) -> list["Career"]:
        """Of the players chosen, or else the archive's owner, or else those who played most."""
        seats: dict[str, list[tuple[int, RatedMatch, Seat]]] = {}
        for at, match in enumerate(self.matches):
            for seat, name in enumerate(match.summary.players if match.rated.ratings else ()):
                seats.setdefault(name, []).append((at, match, seat))
        played = Counter({name: len(own) for name, own in seats.items()})
        busiest = played.most_common(_MOST_PLAYERS_STUDIED)
        is_owned = bool(busiest) and busiest[0][1] > max(played.total() / 4, 2 * busiest[1][1])
        names = self.players or [name for name, _ in busiest[: 1 if is_owned else None]]
        return [
            Career(self.decisions, name, seats[name], self._search_for(name))
            for name in names
            if name in seats
        ]

    def _search_for(self, player: str) -> list[str]:
        """A player's share of everyone's last matches are that player's own last matches."""
        terms = self.scope.period.terms
        if "last" in terms:
            terms["last"] = sum(player in self.scope.names[at] for at in self.scope.to_rate)
        return [*self.find, f"--player={player}", *(f"--{k}={v}" for k, v in terms.items())]

    def in_words(self, about: Callable[["Career"], list[str]]) -> list[str]:
        if self.players or len(self.careers) <= _MOST_PLAYERS_IN_WORDS:
            return [sentence for career in self.careers for sentence in about(career)]
        everyone = self.decisions["player"].cat.categories
        is_cut = len(everyone) > len(self.careers) == _MOST_PLAYERS_STUDIED
        cut = f"These are the {_MOST_PLAYERS_STUDIED} players with the most rated matches. "
        return [f"{cut * is_cut}Add --player NAME for an answer in words."]


class Listing(Sequence[Sequence[Cell]]):
    """Rows of decisions, made only as they are read, since an archive may have millions.

    `extra` has a cell for each pick, in a last column that is no fact of the decision.
    Only the first so many rows are `explained`.
    """

    def __init__(
        self,
        play: RatedPlay,
        picks: Picks,
        columns: Sequence[Column],
        extra: Sequence[Cell] = (),
        explained: int = 0,
    ) -> None:
        self._play, self._picks, self._extra = play, picks, extra
        self._names = [column.name for column in columns]
        self._explained, self._unexplained = explained, set(picks[:explained].tolist())
        self._reasons: dict[int, list[str]] = {}

    def showing(self, columns: Sequence[Column]) -> "Listing":
        return Listing(self._play, self._picks, columns, self._extra, self._explained)

    def __len__(self) -> int:
        return len(self._picks)

    @overload
    def __getitem__(self, at: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, at: slice) -> list[Sequence[Cell]]: ...
    def __getitem__(self, at: int | slice) -> Sequence[Cell] | list[Sequence[Cell]]:
        if not isinstance(at, slice):
            return self[range(len(self))[at] :: len(self)][0]
        return list(self._rows(self._picks[at], self._extra[at]))

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        return self._rows(self._picks, self._extra)

    def _rows(self, picks: Picks, extra: Sequence[Cell]) -> Iterator[Sequence[Cell]]:
        rows = (
            row for some in _slices(picks, _FETCHED_AT_A_TIME) for row in self._fetched(picks[some])
        )
        return ((*row, cell) for row, cell in zip(rows, extra, strict=True)) if extra else rows

    def _fetched(self, picks: Picks) -> Iterator[Sequence[Cell]]:
        details = self._play.part(picks, "details")
        self._explain([pick for pick in picks.tolist() if pick in self._unexplained])
        for some in _slices(picks, _LISTED_AT_A_TIME):
            figures = self._play.decisions.iloc[picks[some]]
            matches = [self._play.matches[at].summary for at in figures["match"].tolist()]
            reasons = [self._reasons.get(pick, ()) for pick in picks[some].tolist()]
            places = (details[some][name].tolist() for name in ("game", "move", "line", "column"))
            is_early = (details[some]["made"] == b"no double").tolist()
            of_match: dict[str, list[Cell]] = {
                "place": list(map(self._play.place, figures["match"].tolist(), *places, is_early)),
                "reason": [own[0] if own else None for own in reasons],
                "other_reasons": [" ".join(own[1:]) or None for own in reasons],
                "path": [match.path for match in matches],
                "date": list(map(day_of, matches)),
                "length": [match.length for match in matches],
                "cube": [2**exponent for exponent in figures["cube_exponent"].tolist()],
            }
            cells = (
                of_match.get(name) or _cells(name, figures, details[some]) for name in self._names
            )
            yield from zip(*cells, strict=True)

    def _explain(self, picks: list[int]) -> None:
        if picks and self._play.look_up:
            whole = self._play.look_up(self._play.references(np.array(picks)))
            self._reasons.update(zip(picks, map(reasons_for, whole), strict=True))
            self._unexplained.difference_update(picks)


def _slices(picks: Picks, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, len(picks), size))


def _cells(name: str, figures: "pd.DataFrame", details: NDArray[np.void]) -> list[Cell]:
    values = figures[name].tolist() if name in figures else details[name].tolist()
    if isinstance(values[0], bytes):
        return [value.decode() or None for value in values]
    if name == "line":
        return [value or None for value in values]
    return [value if value == value else None for value in values]  # only NaN differs from itself


class Sample(NamedTuple):
    """The equity lost and the decisions counted in each of a player's matches.

    The decisions of one match share an opponent, a mood and often one misjudged position, so they
    are no independent trials. Errors are judged by the spread between matches.
    """

    lost: ByMatch
    decisions: ByMatch

    @property
    def size(self) -> int:
        return int(self.decisions.sum())

    @property
    def matches(self) -> int:
        return int(np.count_nonzero(self.decisions))

    @property
    def is_enough(self) -> bool:
        return self.size >= FEWEST_DECISIONS and self.matches >= FEWEST_MATCHES

    @property
    def pr(self) -> float | None:
        return float(as_pr(self.lost.sum() / self.size)) if self.size else None

    @property
    def residuals(self) -> ByMatch:
        """How far each match pulls the PR. Their squares add up to its variance."""
        excess = self.lost - self.decisions * self.lost.sum() / self.size
        return np.asarray(as_pr(excess / self.size) * sqrt(self.matches / (self.matches - 1)))

    @property
    def interval(self) -> tuple[float | None, float | None]:
        return pr_interval(self.lost.tolist(), self.decisions.tolist())

    def where(self, is_kept: NDArray[np.bool_]) -> "Sample":
        return Sample(self.lost * is_kept, self.decisions * is_kept)

    def without(self, part: "Sample") -> "Sample":
        return Sample(np.maximum(self.lost - part.lost, 0), self.decisions - part.decisions)

    def pooled(self, groups: NDArray[np.intp]) -> "Sample":
        """With the matches of each group, such as a day, taken as one."""
        return Sample(*(np.bincount(groups, totals).astype(float) for totals in self))


def margin_of_chance(one: Sample, another: Sample, risk: float) -> float:
    """The lead of one PR over another that chance exceeds with only this probability.

    Both samples run over the same matches. It is infinite if either is too small.
    """
    if not (one.is_enough and another.is_enough):
        return inf
    error = float(np.linalg.norm(one.residuals - another.residuals))
    return t_beyond(risk, min(one.matches, another.matches) - 1) * error


class Career:
    """One player's rated matches, each with its place in `RatedPlay.matches`, and the seat."""

    def __init__(
        self,
        decisions: "pd.DataFrame",
        player: str,
        seats: list[tuple[int, RatedMatch, Seat]],
        find: Sequence[str],  # how a search of the player's decisions starts
        role: str = "player",
    ) -> None:
        self.player, self.seats, self.find, self._all = player, seats, find, decisions
        self._own = np.flatnonzero((decisions[role] == player) & decisions["counted"])
        places = [at for at, _, _ in seats]
        self._match = np.searchsorted(places, decisions["match"].to_numpy()[self._own])
        self.losses: ByMatch = decisions["loss"].to_numpy()[self._own]
        self.whole = self.sample()

    def classes(self, name: str) -> "pd.Series[Any]":
        """Of the player's decisions that count."""
        return self._all[name].iloc[self._own]

    @cached_property
    def opponents(self) -> "Career":
        """Their decisions in the same matches."""
        return Career(self._all, self.player, self.seats, (), "opponent")

    @cached_property
    def uncounted_errors(self) -> "pd.DataFrame":
        every = self._all
        return every[
            (every["player"] == self.player) & ~every["counted"] & (every["loss"] >= ERROR)
        ]

    def sample(self, mask: "pd.Series[bool] | NDArray[np.bool_] | None" = None) -> Sample:
        kept = slice(None) if mask is None else np.asarray(mask)
        match, size = self._match[kept], len(self.seats)
        lost = np.bincount(match, self.losses[kept], size)
        return Sample(lost.astype(float), np.bincount(match, minlength=size).astype(float))
