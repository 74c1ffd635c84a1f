"""A player's PR over time, and whether it has changed by more than noise; and two side by side."""

from collections.abc import Iterator, Sequence
from datetime import date
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import performance_rating
from bganalyze.reports import columns as shared
from bganalyze.reports.habits import HABITS, Tally, chance_of_excess, tallies
from bganalyze.reports.rated_play import (
    FEWEST_MATCHES,
    SIGNIFICANCE,
    Career,
    RatedPlay,
    Sample,
    margin_of_chance,
)
from bganalyze.reports.scope import day_of, once
from bganalyze.reports.table import (
    Cell,
    Column,
    OnAPage,
    Rows,
    count,
    figure,
    percentage,
    table,
    text,
)
from bganalyze.review.decisions import Kind
from bganalyze.words import count_of

ROLLING_MATCHES = 20
NO_DATE = "no date"
_PLACES = "first", "second"
_PARTS = "the PR", "checker play", "cube play"


class RollingRow(NamedTuple):
    player: str
    date: str | None
    path: str
    decisions: int
    pr: float | None
    rolling_pr: float | None
    rolling_checker_pr: float | None
    rolling_cube_pr: float | None


class ChangeOfForm(NamedTuple):
    before: float
    after: float
    margin: float  # the most that chance explains

    @property
    def is_real(self) -> bool:
        return abs(self.after - self.before) > self.margin


def later_half(days: NDArray[np.intp], decisions: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which matches come after the day that best halves the decisions. Days count up from 0."""
    so_far = np.cumsum(np.bincount(days, decisions))
    return np.asarray(days > np.argmin(np.abs(so_far - so_far[-1] / 2)))


def change_of(sample: Sample, days: NDArray[np.intp], is_later: NDArray[np.bool_]) -> ChangeOfForm:
    halves = [sample.where(~is_later), sample.where(is_later)]
    # One sitting is one trial, if there are enough of them: a bad evening is no trend.
    by_day = [half.pooled(days) for half in halves]
    before, after = by_day if all(half.is_enough for half in by_day) else halves
    # Three figures are each tested both ways.
    margin = margin_of_chance(before, after, SIGNIFICANCE / (2 * len(_PARTS)))
    return ChangeOfForm(before.pr or 0, after.pr or 0, margin)


class Form:
    def __init__(self, career: Career) -> None:
        is_checker = career.classes("kind") == Kind.CHECKER
        self._player, self._matches = career.player, [match.summary for _, match, _ in career.seats]
        self._samples = career.sample(), career.sample(is_checker), career.sample(~is_checker)
        self._days = np.array([day_of(match) or NO_DATE for match in self._matches])
        in_order = np.argsort(self._days, kind="stable")
        is_dated = self._days[in_order] != NO_DATE
        self._dated, self._undated = in_order[is_dated], in_order[~is_dated]

    def months(self) -> Iterator[Sequence[Cell]]:
        months = self._days.astype(f"U{len('2024-01')}")  # which also holds NO_DATE
        for month in np.unique(months).tolist():
            whole, checker, cube = (sample.where(months == month) for sample in self._samples)
            matches, (low, high) = int((months == month).sum()), whole.interval
            prs = whole.pr, low, high, checker.pr, cube.pr
            yield self._player, month, matches, whole.size, *prs

    def rolling(self) -> Iterator[RollingRow]:
        """A match with no date comes last, and is in no average."""
        lost, decisions = (totals.tolist() for totals in self._samples[0])
        averages = zip(*(self._rolling_pr(sample) for sample in self._samples), strict=True)
        for at in (*self._dated.tolist(), *self._undated.tolist()):
            match, size = self._matches[at], int(decisions[at])
            own = day_of(match), match.path, size, performance_rating(lost[at], size)
            yield RollingRow(self._player, *own, *next(averages, (None, None, None)))

    def _rolling_pr(self, sample: Sample) -> Iterator[float | None]:
        lost, decisions = (totals[self._dated].tolist() for totals in sample)
        for end in range(1, len(lost) + 1):
            window = slice(max(0, end - ROLLING_MATCHES), end)
            yield performance_rating(sum(lost[window]), int(sum(decisions[window])))

    def periods(self, split: date | None) -> dict[str, NDArray[np.bool_]]:
        """The matches before a day and those since, by name. The usual day halves the decisions."""
        if not len(self._dated):
            return {}
        dates, days = np.unique(self._days[self._dated], return_inverse=True)
        later = days[later_half(days, self._samples[0].decisions[self._dated])]
        day = str(split or dates[later.min(initial=len(dates) - 1)])
        is_later = (self._days >= day) & (self._days != NO_DATE)
        return {f"before {day}": self._days < day, f"from {day} on": is_later}

    def in_words(self) -> list[str]:
        sentences = self._trend_in_words()
        if len(self._dated) > ROLLING_MATCHES:
            *_, latest = self._rolling_pr(self._samples[0])
            sentences += [f"The PR of the last {ROLLING_MATCHES} matches is {latest or 0:.1f}."]
        if undated := len(self._undated):
            sentences.append(
                f"Of the {count_of(len(self._matches), 'rated match', 'rated matches')}, "
                f"{undated:,} {'has' if undated == 1 else 'have'} no date that can be read, "
                "and so no place in the trend or the rolling average."
            )
        return sentences

    def _trend_in_words(self) -> list[str]:
        too_few = [
            f"It is too soon to tell whether {self._player} is improving. That takes at least "
            f"{FEWEST_MATCHES} rated matches up to some date, and {FEWEST_MATCHES} after it."
        ]
        if not len(self._dated):
            return too_few
        samples = [Sample(*(totals[self._dated] for totals in each)) for each in self._samples]
        dates, days = np.unique(self._days[self._dated], return_inverse=True)
        is_later = later_half(days, samples[0].decisions)
        whole, *parts = (change_of(sample, days, is_later) for sample in samples)
        if whole.margin == inf:
            return too_few
        verdict = "is improving" if whole.after < whole.before else "is playing worse than before"
        return [
            f"{self._player} {verdict if whole.is_real else 'shows no clear change in form'}.",
            f"The PR was {whole.before:.1f} in the first {(~is_later).sum():,} matches, and "
            f"{whole.after:.1f} in the {is_later.sum():,} from {dates[days[is_later][0]]} on. "
            f"Chance alone could move it by up to {whole.margin:.1f}.",
            *map(_part_in_words, _PARTS[1:], parts),
        ]


def _part_in_words(part: str, change: ChangeOfForm) -> str:
    if change.margin == inf:
        return f"There is too little {part} to judge it apart."
    verdict = "a real gain" if change.after < change.before else "a real decline"
    return (
        f"{part.capitalize()} went from {change.before:.1f} to {change.after:.1f}, "
        f"which is {verdict if change.is_real else 'within chance'}."
    )


form_of = once(Form)


def form_in_words(career: Career) -> list[str]:
    return form_of(career).in_words()


@table(
    "form",
    "Form, by month",
    shared.PLAYER,
    text("month", "The month in which the matches were played."),
    count("matches", "The matches that were rated."),
    shared.DECISIONS,
    shared.PR,
    shared.PR_LOW,
    shared.PR_HIGH,
    shared.CHECKER_PR,
    shared.CUBE_PR,
    lead=lambda play: play.in_words(form_in_words),
)
def form(play: RatedPlay) -> Rows:
    return [row for career in play.careers for row in form_of(career).months()]


def _rolling(column: Column) -> Column:
    meaning = f"The {column.label} over this match and those just before it."
    return figure(f"rolling_{column.name}", meaning, f"rolling {column.label}")


@table(
    "rolling-form",
    "Form, as a rolling average",
    shared.PLAYER,
    shared.DATE,
    shared.PATH,
    shared.DECISIONS,
    shared.PR,
    *map(_rolling, (shared.PR, shared.CHECKER_PR, shared.CUBE_PR)),
    is_long=True,
    on_a_page=OnAPage.IF_CHOSEN,
)
def rolling_form(play: RatedPlay) -> Rows:
    return [row for career in play.careers for row in form_of(career).rolling()]


class _Side(NamedTuple):
    name: str
    whole: Sample
    habits: list[Tally]


@once
def _sides(play: RatedPlay) -> list[_Side]:
    """Two players, or else one player's two periods. There are none if one of them is empty."""
    careers, sides = play.careers, []
    if len(careers) == 2 and not play.split:
        sides = [_Side(each.player, each.whole, tallies(each)) for each in careers]
    elif len(careers) == 1:
        for name, kept in form_of(own := careers[0]).periods(play.split).items():
            habits = [each.where(kept) for each in tallies(own)]
            sides.append(_Side(f"{own.player} {name}", own.whole.where(kept), habits))
    return sides if all(side.whole.size for side in sides) else []


def _sides_in_words(play: RatedPlay) -> list[str]:
    return [
        f"The {place} is {name}, with a PR of {whole.pr:.1f} in "
        f"{count_of(whole.matches, 'match', 'matches')}."
        for place, (name, whole, _) in zip(_PLACES, _sides(play), strict=False)
    ] or ["This takes two players, or one with dated matches in both periods. Use --player."]


@table(
    "side-by-side",
    "Habits, side by side",
    shared.HABIT,
    *(
        column
        for place in _PLACES
        for column in (
            text(place, "The player, or the player in a period.", is_for_programs=True),
            count(f"{place}_chances", "The decisions in which the mistake could be made."),
            count(f"{place}_errors", "How often it was made."),
            percentage(f"{place}_rate", "The errors, as a share of the chances."),
        )
    ),
    text("commoner_in", "The side that makes the mistake more often, by more than chance."),
    lead=_sides_in_words,
    on_a_page=OnAPage.IF_CHOSEN,
)
def side_by_side(play: RatedPlay) -> Iterator[Sequence[Cell]]:
    sides, risk = _sides(play), SIGNIFICANCE / (2 * len(HABITS))
    rows = list(zip(HABITS, *(side.habits for side in sides), strict=True)) if sides else []
    for habit, *pair in sorted(rows, key=lambda row: -sum(t.errors.lost.sum() for t in row[1:])):
        cells = (
            cell
            for side, own in zip(sides, pair, strict=True)
            for cell in (side.name, own.chances.size, own.errors.size, own.rate)
        )
        odds = chance_of_excess(pair[0], pair[1]), chance_of_excess(pair[1], pair[0])
        if any(own.errors.size for own in pair):
            yield habit.name, *cells, _PLACES[odds.index(min(odds))] if min(odds) < risk else None


TABLES = form, rolling_form, side_by_side
