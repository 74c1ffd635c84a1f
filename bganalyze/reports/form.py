"""A player's PR over time, and whether it has changed by more than noise; and two side by side."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import as_pr
from bganalyze.reports import columns as shared
from bganalyze.reports.career import (
    FEWEST_MATCHES,
    SIGNIFICANCE,
    Career,
    Mask,
    Sample,
    Tally,
    chance_of_excess,
    margin_of_chance,
)
from bganalyze.reports.leaks import HABITS, tallies
from bganalyze.reports.rated_play import NO_DATE, RatedPlay, records
from bganalyze.reports.scope import once
from bganalyze.reports.table import Cell, OnAPage, Row, count, figure, percentage, table, text
from bganalyze.review.decisions import Kind
from bganalyze.words import count_of

ROLLING_MATCHES = 20
_PLACES = "first", "second"
_PRS = shared.PR, shared.CHECKER_PR, shared.CUBE_PR


class ChangeOfForm(NamedTuple):
    before: float
    after: float
    margin: float  # the most that chance explains

    @property
    def is_real(self) -> bool:
        return abs(self.after - self.before) > self.margin


def later_half(days: NDArray[np.intp], decisions: NDArray[np.float64]) -> Mask:
    """Which matches come after the day that best halves the decisions. Days count up from 0."""
    so_far = np.cumsum(np.bincount(days, decisions))
    return np.asarray(days > np.argmin(np.abs(so_far - so_far[-1] / 2)))


def change_of(sample: Sample, days: NDArray[np.intp], is_later: Mask) -> ChangeOfForm:
    halves = [sample.where(~is_later), sample.where(is_later)]
    # One sitting is one trial, if there are enough of them: a bad evening is no trend.
    by_day = [Sample(*(np.bincount(days, own).astype(float) for own in half)) for half in halves]
    before, after = by_day if all(half.is_enough for half in by_day) else halves
    # Three figures are each tested both ways.
    margin = margin_of_chance(before, after, SIGNIFICANCE / (2 * len(_PRS)))
    return ChangeOfForm(before.pr or 0, after.pr or 0, margin)


class Form:
    """A career's matches are in the order of their days, with the undated last."""

    def __init__(self, career: Career) -> None:
        is_checker = np.asarray(career["kind"] == Kind.CHECKER)
        self._player, self._seats = career.player, career.seats
        self._samples = career.whole, career.sample(is_checker), career.sample(~is_checker)
        self._days = career.seats["day"].to_numpy(str)
        self._is_dated = self._days != NO_DATE
        self._day_numbers = np.unique(self._days, return_inverse=True)[1]
        later = later_half(self._day_numbers, career.whole.decisions * self._is_dated)
        self._is_later = later & self._is_dated

    def months(self) -> Iterator[Row]:
        months = self._days.astype(f"U{len('2024-01')}")  # which also holds NO_DATE
        for month, matches in Counter(months.tolist()).items():
            whole, checker, cube = (sample.where(months == month) for sample in self._samples)
            prs = {**whole.cells, "checker_pr": checker.pr, "cube_pr": cube.pr}
            yield {"player": self._player, "month": month, "matches": matches, **prs}

    def rolling(self) -> Iterator[dict[str, Any]]:
        """A match with no date is in no average."""
        averages = {
            f"rolling_{column.name}": np.where(self._is_dated, _rolling_pr(sample), np.nan)
            for column, sample in zip(_PRS, self._samples, strict=True)
        }
        shown = self._seats[["player", "date", "path", "decisions", "pr"]]
        return records(shown.assign(**averages))

    def periods(self, split: date | None) -> dict[str, Mask]:
        """The matches before a day and those since, by name. The usual day halves the decisions."""
        if not split and not self._is_later.any():
            return {}
        day = str(split or self._days[self._is_later][0])
        is_since = (self._days >= day) & self._is_dated
        return {f"before {day}": self._days < day, f"from {day} on": is_since}

    def in_words(self) -> list[str]:
        sentences, dated = self._trend_in_words(), int(self._is_dated.sum())
        if dated > ROLLING_MATCHES:
            latest = np.nan_to_num(_rolling_pr(self._samples[0])[dated - 1])
            sentences += [f"The PR of the last {ROLLING_MATCHES} matches is {latest:.1f}."]
        if undated := len(self._days) - dated:
            sentences.append(
                f"Of the {count_of(len(self._days), 'rated match', 'rated matches')}, "
                f"{undated:,} {'has' if undated == 1 else 'have'} no date that can be read, "
                "and so no place in the trend or the rolling average."
            )
        return sentences

    def _trend_in_words(self) -> list[str]:
        whole, checker, cube = (
            change_of(sample.where(self._is_dated), self._day_numbers, self._is_later)
            for sample in self._samples
        )
        if whole.margin == inf:
            return [
                f"It is too soon to tell whether {self._player} is improving. That takes at least "
                f"{FEWEST_MATCHES} rated matches up to some date, and {FEWEST_MATCHES} after it."
            ]
        later = self._days[self._is_later]
        earlier = self._is_dated.sum() - len(later)
        verdict = "is improving" if whole.after < whole.before else "is playing worse than before"
        return [
            f"{self._player} {verdict if whole.is_real else 'shows no clear change in form'}.",
            f"The PR was {whole.before:.1f} in the first {earlier:,} matches, and "
            f"{whole.after:.1f} in the {len(later):,} from {later[0]} on. "
            f"Chance alone could move it by up to {whole.margin:.1f}.",
            _part_in_words("checker play", checker),
            _part_in_words("cube play", cube),
        ]


def _rolling_pr(sample: Sample) -> NDArray[np.float64]:
    """Over each match and those just before it. It is NaN where they hold no decision."""
    lost, decisions = (np.convolve(own, np.ones(ROLLING_MATCHES))[: len(own)] for own in sample)
    return as_pr(lost / np.where(decisions, decisions, np.nan))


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
    shared.RATED_MATCHES,
    shared.DECISIONS,
    *shared.PR_IN_FULL,
    lead=lambda play: play.in_words(form_in_words),
)
def form(play: RatedPlay) -> list[Row]:
    return [row for career in play.careers for row in form_of(career).months()]


@table(
    "rolling-form",
    "Form, as a rolling average",
    shared.PLAYER,
    shared.DATE,
    shared.PATH,
    shared.DECISIONS,
    shared.PR,
    *(
        figure(
            f"rolling_{pr.name}",
            f"The {pr.label} over this match and those just before it.",
            f"rolling {pr.label}",
        )
        for pr in _PRS
    ),
    is_long=True,
    on_a_page=OnAPage.IF_CHOSEN,
)
def rolling_form(play: RatedPlay) -> list[Row]:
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
def side_by_side(play: RatedPlay) -> Iterator[Row]:
    if not (sides := _sides(play)):
        return
    rows = zip(HABITS, sides[0].habits, sides[1].habits, strict=True)
    for habit, *pair in sorted(rows, key=lambda row: -sum(t.errors.lost.sum() for t in row[1:])):
        cells: list[Cell] = [habit.name]
        for side, own in zip(sides, pair, strict=True):
            cells += side.name, own.chances.size, own.errors.size, own.rate
        odds = chance_of_excess(pair[0], pair[1]), chance_of_excess(pair[1], pair[0])
        is_clear = min(odds) < SIGNIFICANCE / (2 * len(HABITS))
        if any(own.errors.size for own in pair):
            yield *cells, _PLACES[odds.index(min(odds))] if is_clear else None


TABLES = form, rolling_form, side_by_side
