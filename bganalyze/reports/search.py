"""What `find` looks for, the decisions that pass, and what they have in common."""

import re
from calendar import monthrange
from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import ERROR
from bganalyze.errors import InputError
from bganalyze.formats.dates import WrittenDate, settle_dates
from bganalyze.names import Aliases
from bganalyze.replay.summary import Summary
from bganalyze.reports.decisions import CLASSES, board_array, roll_code
from bganalyze.reports.rated_play import Listing, Picks, RatedPlay
from bganalyze.reports.ratings import DECISION_COLUMNS
from bganalyze.reports.table import Table, count
from bganalyze.review.decisions import Kind
from bganalyze.rules.cube import Cube
from bganalyze.rules.game import GameState, read_id
from bganalyze.rules.position import BAR, Position
from bganalyze.words import count_of, excerpt, word_key

if TYPE_CHECKING:
    import pandas as pd

# Two boards that differ by a point made are further apart than their few pips say.
_PIPS_FOR_A_POINT = 4
_TYPES_IN_WORDS = 3
_SUMMED_UP = ["player", "loss", "position_type", "cube_error"]
_DISTANCE = count("distance", "About how many pips lie between the two positions.")
_OPTIONS = {
    "kind": "--kind",
    "cube_error": "--cube-error",
    "right_action": "--right-action",
    "position_type": "--type",
    "score": "--score",
}
_OTHER_NAMES = {
    "dmp": "double-match-point",
    "primevprime": "prime-against-prime",
    "primevsprime": "prime-against-prime",
    "bearingoffagainstcontact": "bearing-in-against-contact",
}


class Filters(NamedTuple):
    """A decision must pass every filter, by having any one of its values."""

    players: Sequence[str]
    opponents: Sequence[str]
    lengths: Sequence[int]
    since: date | None
    until: date | None
    aways: Sequence[tuple[int, int]]
    figures: Mapping[str, Sequence[int | str]]  # the values to let through, by the figure's name
    min_loss: float
    like: GameState | None

    @property
    def needs_a_date(self) -> bool:
        return bool(self.since or self.until)

    def admits(self, match: Summary) -> bool:
        if self.lengths and match.length not in self.lengths:
            return False
        if match.date is None:
            return not self.needs_a_date
        return (self.since or date.min) <= match.date <= (self.until or date.max)


def read_filters(typed: Mapping[str, Any], aliases: Aliases) -> Filters:
    """`typed` holds each option's value, or None."""
    words = {name: typed[name] or () for name in _OPTIONS}
    words["kind"] = [kind for word in words["kind"] for kind in _kinds(word)]
    figures: dict[str, Sequence[int | str]] = {
        name: [_class(name, word) for word in words[name]] for name in _OPTIONS
    }
    figures["roll"] = [_dice(roll) for roll in typed["dice"] or ()]
    figures["cube_exponent"] = [Cube(value).exponent for value in typed["cube"] or ()]
    since = None if typed["since"] is None else _period("--since", typed["since"])[0]
    until = None if typed["until"] is None else _period("--until", typed["until"])[1]
    if since and until and since > until:
        raise InputError(f"--since {since} is after --until {until}")
    return Filters(
        players=[aliases.person(name) for name in typed["player"] or ()],
        opponents=[aliases.person(name) for name in typed["opponent"] or ()],
        lengths=typed["length"] or (),
        since=since,
        until=until,
        aways=[_away(pair) for pair in typed["away"] or ()],
        figures={name: values for name, values in figures.items() if values},
        min_loss=ERROR if typed["min_loss"] is None else typed["min_loss"],
        like=None if typed["like"] is None else _like(typed["like"]),
    )


def _kinds(word: str) -> Sequence[str]:
    return (Kind.DOUBLE, Kind.ANSWER) if word_key(word) == "cube" else (word,)


def _like(text: str) -> GameState:
    try:
        return read_id(text)
    except InputError as error:
        raise InputError(
            f"--like takes an XGID or a GNU ID, not {excerpt(text)}: {error}"
        ) from None


def _class(figure: str, word: str) -> str:
    """Case and punctuation do not matter, and the start of a name will do if only one has it."""
    typed = word_key(_OTHER_NAMES.get(word_key(word), word))
    names = [word_key(name) for name in CLASSES[figure]]
    fitting = [typed] if typed in names else [name for name in names if name.startswith(typed)]
    if len(fitting) != 1:
        choices = ", ".join(CLASSES[figure])
        raise InputError(f"{_OPTIONS[figure]} is one of {choices}, not {excerpt(word)}")
    return CLASSES[figure][names.index(fitting[0])]


def _dice(text: str) -> int:
    if not (roll := re.fullmatch(r"\s*([1-6])[-, ]?([1-6])\s*", text)):
        raise InputError(f"--dice takes a roll such as 31, not {excerpt(text)}")
    return roll_code((int(roll[1]), int(roll[2])))


def _away(text: str) -> tuple[int, int]:
    if not (pair := re.fullmatch(r"[\s-]*([0-9]{1,4})[^0-9]+([0-9]{1,4})[a-zA-Z\s-]*", text)):
        raise InputError(f"--away takes the points needed, such as 2,4, not {excerpt(text)}")
    away = int(pair[1]), int(pair[2])
    if 0 in away:
        raise InputError(
            "--away takes the points still needed, so neither is 0; for money, give --score money"
        )
    return away


def _period(option: str, text: str) -> tuple[date, date]:
    """The first and the last day of a year, a month or a day."""
    if period := re.fullmatch(r"\s*([12][0-9]{3})(?:[-./](0?[1-9]|1[0-2]))?\s*", text):
        year, first, last = int(period[1]), int(period[2] or 1), int(period[2] or 12)
        return date(year, first, 1), date(year, last, monthrange(year, last)[1])
    [day] = settle_dates([WrittenDate(text)])
    if day is None:
        raise InputError(
            f"{option} {excerpt(text)} is no date, or could be either of two; "
            "write it as 2024-01-27, 2024-01 or 2024"
        )
    return day, day


def search(play: RatedPlay, filters: Filters, top: int | None) -> tuple[Table, Picks]:
    """`play` holds the matches that pass. The table's lead says what was found."""
    mask = _passing(play, filters)
    if filters.like:
        picks, distance = _nearest_first(play, np.flatnonzero(mask), filters.like)
        rows = Listing(play, picks[:top], DECISION_COLUMNS, distance[:top].tolist())
        table = Table("decisions", [*DECISION_COLUMNS, _DISTANCE], rows, "Nearest first")
    else:
        picks = play.worst_first(mask)
        rows = Listing(play, picks[:top], DECISION_COLUMNS)
        table = Table("decisions", DECISION_COLUMNS, rows, "Worst first")
    lead = _findings(play, play.decisions.loc[mask, _SUMMED_UP], filters)
    return table._replace(lead=lead, more_rows=len(picks) - len(rows)), picks[:top]


def _passing(play: RatedPlay, filters: Filters) -> "pd.Series[bool]":
    decisions, mask = play.decisions, play.chosen(filters.min_loss)
    for name, values in {**filters.figures, "opponent": filters.opponents}.items():
        if values:
            mask &= decisions[name].isin(values)
    if filters.aways:
        own, theirs = decisions["away"], decisions["opponent_away"]
        mask &= np.any([(own == a) & (theirs == b) for a, b in filters.aways], axis=0)
    return mask


def distances(boards: NDArray[np.uint8], position: Position) -> NDArray[np.int64]:
    """The pips that would turn each board into this one, and more for each point not in both."""
    sides = boards.reshape(-1, 2, BAR + 1).astype(np.int16)
    wanted = board_array(position).astype(np.int16)
    pips = np.abs(np.cumsum((sides - wanted)[..., :0:-1], axis=2)).sum(axis=(1, 2))
    points = ((sides > 1) != (wanted > 1))[..., 1:BAR].sum(axis=(1, 2))
    return np.asarray(pips + _PIPS_FOR_A_POINT * points)


def _nearest_first(
    play: RatedPlay, picks: Picks, like: GameState
) -> tuple[Picks, NDArray[np.int64]]:
    """Both boards are seen by the side on roll. Ties go to the same roll, and then to the worst."""
    distance = np.zeros(len(picks), np.int64)
    for places, boards in play.parts(picks, "boards"):
        distance[places] = distances(boards["position"], like.position)
    loss, roll = (play.decisions[name].to_numpy()[picks] for name in ("loss", "roll"))
    order = np.lexsort((-loss, roll != roll_code(like.dice), distance))
    return picks[order], distance[order]


def _findings(play: RatedPlay, found: "pd.DataFrame", filters: Filters) -> list[str]:
    rated = sum(bool(each.rated.ratings) for each in play.matches)
    if not rated:
        return ["No rated match passes these filters."]
    searched = count_of(rated, "rated match", "rated matches")
    least = f" with a loss of {filters.min_loss:g} or more" if filters.min_loss else ""
    if found.empty:
        return [f"No such decision{least} was found in {searched}."]
    first, *others = found["player"].unique()
    whose, lost = "" if others else f" by {first}", found["loss"].sum()
    total = f"Found {count_of(len(found), 'decision')}{whose}{least} in {searched}."
    if filters.like:  # it only sorts, so most of the decisions are nothing like it
        return [total]
    sentences = [f"{total} The equity lost comes to {lost:.2f}."]
    if len(types := _costliest(found, "position_type")) > 1:
        shares = (f"{name} ({own / lost:.0%})" for name, _, own in types[:_TYPES_IN_WORDS])
        sentences.append(f"The position types that cost the most are {', '.join(shares)}.")
    if len(errors := _costliest(found, "cube_error")) > 1:
        name, times, own = errors[0]
        cost = f"{count_of(times, 'time')}, for {own:.2f}"
        sentences.append(f"The cube error that costs the most is {name}: {cost}.")
    return sentences


def _costliest(found: "pd.DataFrame", figure: str) -> list[tuple[str, int, float]]:
    """Each class that lost anything, with its number of decisions and its loss."""
    totals = found.groupby(figure, observed=True)["loss"].agg(["size", "sum"])
    return sorted(totals[totals["sum"] > 0].itertuples(name=None), key=lambda each: -each[2])
