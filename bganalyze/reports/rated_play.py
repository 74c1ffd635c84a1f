"""An archive's ratings as two DataFrames: the players of each match, and every decision."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from bganalyze.reports.career import Career
from bganalyze.reports.decisions import CLASSES, NO_PARTS, PARTS, Part, RatedRows, luck_of
from bganalyze.reports.scope import Scope, day_of
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Rating
from bganalyze.rules.cube import Seat, other

if TYPE_CHECKING:
    import pandas as pd

Picks: TypeAlias = NDArray[np.intp]  # decisions, by their place in `RatedPlay.decisions`

MATCHES, POINTS = "matches", "points"  # the units of luck
NO_DATE = "no date"  # which sorts after every date
_MOST_PLAYERS_STUDIED, _MOST_PLAYERS_IN_WORDS = 8, 2
_OF_A_RATING = [field.name for field in fields(Rating)]


@dataclass(frozen=True, eq=False)
class RatedPlay:
    """The rated matches, and the part of them that the user asked about."""

    scope: Scope
    rated: Mapping[int, RatedRows]  # by place
    players: Sequence[str] = ()  # as the scope spells them. None at all means everyone.
    min_loss: float | None = None
    top: int | None = None  # the most mistakes to list from one match
    find: Sequence[str] = ("bganalyze", "find", "PATH")  # how a search of these matches starts
    split: date | None = None  # the first day of the later of two periods to compare
    fetch: Callable[[int, Part], NDArray[np.void]] = lambda place, part: NO_PARTS[part]
    look_up: Callable[[Sequence[tuple[int, int]]], list[Decision]] | None = None  # see `references`

    @cached_property
    def matches(self) -> dict[int, RatedRows]:
        """Those that count, in order."""
        return {at: self.rated[at] for at in sorted(self.rated) if at in self.scope.counted}

    @cached_property
    def seats(self) -> "pd.DataFrame":
        """A row for each player of each match: the rating, the luck and the result."""
        import pandas as pd  # slow to load

        columns = defaultdict(list)
        for place, rated in self.matches.items():
            for seat in range(len(rated.ratings)):
                for name, cell in self._seat(place, seat).items():
                    columns[name].append(nan if cell is None else cell)
        return pd.DataFrame(columns)

    def _seat(self, place: int, seat: Seat) -> dict[str, Any]:
        match, rated = self.scope.counted[place].summary, self.rated[place]
        net_points = rated.points_won[seat] - rated.points_won[other(seat)]
        return {name: getattr(rated.ratings[seat], name) for name in _OF_A_RATING} | {
            "match": place,
            "player": match.players[seat],
            "path": match.path,
            "date": day_of(match),
            "day": day_of(match) or NO_DATE,
            "has_ended": match.valid and not match.is_unfinished,
            "played": 1 if match.length else match.games,
            "won": int(match.winner == seat) if match.length else net_points,
            "net_luck": luck_of(rated.net_luck, seat),
            "luck_variance": rated.net_luck and rated.net_luck[1],
            "luck_unit": MATCHES if match.length else POINTS,
        }

    @cached_property
    def decisions(self) -> "pd.DataFrame":
        """Each one's figures, `player` and `opponent`, its `match`, and its own `number` there."""
        import pandas as pd

        packed, sizes = bytearray(), np.zeros(len(self.scope.matches), np.int32)
        for place in self.matches:
            part = self.fetch(place, "figures")
            packed += bytes(part)
            sizes[place] = len(part)
        figures = np.frombuffer(packed, PARTS["figures"])
        columns: dict[str, Any] = {name: figures[name].copy() for name in figures.dtype.names or ()}
        del figures, packed  # they take as much room again
        match = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        starts = np.cumsum(sizes, dtype=np.int32) - sizes
        seated = pd.Categorical([name for pair in self.scope.names for name in pair])
        for name, classes in CLASSES.items():
            columns[name] = pd.Categorical.from_codes(columns[name], pd.Index(classes))
        columns |= {
            "player": seated[2 * match + columns["seat"]],
            "opponent": seated[2 * match + 1 - columns["seat"]],
            "match": match,
            "number": np.arange(len(match), dtype=np.int32) - starts[match],
        }
        return pd.DataFrame(columns, copy=False)

    def chosen(self, min_loss: float = 0) -> "pd.Series[bool]":
        """Which decisions are the chosen players', and lost at least this much."""
        is_chosen = self.decisions["player"].isin(self.players) if self.players else True
        return (self.decisions["loss"] >= min_loss) & is_chosen

    def worst_first(self, picks: Picks) -> Picks:
        return picks[np.argsort(-self.decisions["loss"].to_numpy()[picks], kind="stable")]

    def references(self, picks: Picks) -> list[tuple[int, int]]:
        """The place of each decision's match, and its own number among the review's decisions."""
        found = self.decisions.iloc[picks]
        return list(zip(found["match"], found["number"], strict=True))

    def part(self, picks: Picks, part: Part) -> NDArray[np.void]:
        """Of these decisions. Each of their matches is fetched once."""
        found, whole = (
            self.decisions[["match", "number"]].iloc[picks],
            np.empty(len(picks), PARTS[part]),
        )
        numbers = found["number"].to_numpy()
        for match, places in found.groupby("match").indices.items():
            whole[places] = self.fetch(cast(int, match), part)[numbers[places]]
        return whole

    @cached_property
    def careers(self) -> list[Career]:
        """Of the players chosen, or else the archive's owner, or else those who played most."""
        if self.seats.empty:
            return []
        played, seats = Counter(self.seats["player"]), self.seats.sort_values("day", kind="stable")
        busiest = played.most_common(_MOST_PLAYERS_STUDIED)
        is_owned = busiest[0][1] > max(played.total() / 4, 2 * busiest[1][1])
        return [
            Career(name, seats[seats["player"] == name], self.decisions, self._search_for(name))
            for name in self.players or [name for name, _ in busiest[: 1 if is_owned else None]]
            if name in played
        ]

    def _search_for(self, player: str) -> list[str]:
        """A player's share of everyone's last matches are that player's own last matches."""
        terms = self.scope.period.terms
        if "last" in terms:
            terms["last"] = sum(player in self.scope.names[at] for at in self.scope.to_rate)
        return [*self.find, f"--player={player}", *(f"--{k}={v}" for k, v in terms.items())]

    def in_words(self, about: Callable[[Career], list[str]]) -> list[str]:
        if self.players or len(self.careers) <= _MOST_PLAYERS_IN_WORDS:
            return [sentence for career in self.careers for sentence in about(career)]
        is_cut = self.seats["player"].nunique() > len(self.careers)
        cut = f"These are the {_MOST_PLAYERS_STUDIED} players with the most rated matches. "
        return [f"{cut * is_cut}Add --player NAME for an answer in words."]


def records(frame: "pd.DataFrame") -> Iterator[dict[str, Any]]:
    """Its rows as Python values, with None for what is missing."""
    names = list(frame.columns)
    for row in frame.astype(object).where(frame.notna(), None).to_numpy().tolist():
        yield dict(zip(names, row, strict=True))


def batches(picks: Picks, size: int) -> Iterator[Picks]:
    return (picks[start : start + size] for start in range(0, len(picks), size))
