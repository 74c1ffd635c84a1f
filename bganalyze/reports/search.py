"""What `find` looks for, the decisions that pass, and what they have in common."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import ERROR
from bganalyze.errors import InputError
from bganalyze.names import Aliases
from bganalyze.reports.decisions import CLASSES, OPTIONS, board_array, roll_code
from bganalyze.reports.listing import EXPLAINED, REASONS, Listing, decisions
from bganalyze.reports.rated_play import Picks, RatedPlay, batches
from bganalyze.reports.scope import Period, read_period
from bganalyze.reports.table import Table, count
from bganalyze.reports.where import Facts, Where
from bganalyze.review.decisions import Kind
from bganalyze.review.variations import read_away, read_dice
from bganalyze.rules.cube import Cube, Players
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, Position
from bganalyze.words import count_of, excerpt, word_key

if TYPE_CHECKING:
    import pandas as pd

# Two boards that differ by a point made are further apart than their few pips say.
_PIPS_FOR_A_POINT = 4
_TYPES_IN_WORDS = 3
_TESTED_AT_A_TIME = 20_000
_SUMMED_UP = ["player", "loss", "position_type", "cube_error"]
_DISTANCE = count("distance", "About how many pips lie between the two positions.")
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
    period: Period
    aways: Sequence[tuple[int, int]]
    figures: Mapping[str, Sequence[int | str]]  # the values to let through, by the figure's name
    min_loss: float
    like: GameState | None
    conditions: Sequence[Where]  # these must all hold

    def allow(self, names: Players, length: int) -> bool:
        """Whether a match could hold such a decision."""
        return length in (self.lengths or [length]) and any(
            player in (self.players or names) and opponent in (self.opponents or names)
            for player, opponent in (names, names[::-1])
        )


def read_filters(typed: Mapping[str, Any], aliases: Aliases, like: GameState | None) -> Filters:
    """`typed` holds each option's value, or None."""
    kinds = [kind for word in typed["kind"] or () for kind in _kinds(word)]
    figures: dict[str, Sequence[int | str]] = {
        name: [_class(name, word) for word in (kinds if name == "kind" else typed.get(name)) or ()]
        for name in CLASSES
    }
    figures["roll"] = [roll_code(read_dice(roll)) for roll in typed["dice"] or ()]
    figures["cube_exponent"] = [Cube(value).exponent for value in typed["cube"] or ()]
    return Filters(
        players=[aliases.person(name) for name in typed["player"] or ()],
        opponents=[aliases.person(name) for name in typed["opponent"] or ()],
        lengths=typed["length"] or (),
        period=read_period(typed["since"], typed["until"], typed["last"]),
        aways=list(map(read_away, typed["away"] or ())),
        figures=figures,
        min_loss=ERROR if typed["min_loss"] is None else typed["min_loss"],
        like=like,
        conditions=list(map(Where, typed["where"] or ())),
    )


def _kinds(word: str) -> Sequence[str]:
    return (Kind.DOUBLE, Kind.ANSWER) if word_key(word) == "cube" else (word,)


def _class(figure: str, word: str) -> str:
    """Case and punctuation do not matter, and the start of a name will do if only one has it."""
    typed = word_key(_OTHER_NAMES.get(word_key(word), word))
    names = [word_key(name) for name in CLASSES[figure]]
    fitting = [typed] if typed in names else [name for name in names if name.startswith(typed)]
    if len(fitting) != 1:
        choices = ", ".join(CLASSES[figure])
        raise InputError(f"{OPTIONS[figure]} is one of {choices}, not {excerpt(word)}")
    return CLASSES[figure][names.index(fitting[0])]


def search(play: RatedPlay, filters: Filters, top: int | None) -> tuple[Table, Picks]:
    """`play` holds the matches that pass. The table's lead says what was found."""
    picks = _passing(play, filters)
    lead = _findings(play, play.decisions[_SUMMED_UP].iloc[picks], filters)
    columns, title = [*decisions.columns, *REASONS], "Worst first"
    if filters.like:
        picks, title = _nearest_first(play, picks, filters.like), "Nearest first"
        columns.append(_DISTANCE)
    else:
        picks = play.worst_first(picks)
    rows = Listing(play, picks[:top], columns, frozenset(picks[: top or EXPLAINED].tolist()))
    return Table("decisions", columns, rows, title, len(picks) - len(rows), lead), rows.picks


def _passing(play: RatedPlay, filters: Filters) -> Picks:
    figures, mask = play.decisions, play.chosen(filters.min_loss)
    for name, values in {**filters.figures, "opponent": filters.opponents}.items():
        if values:
            mask &= figures[name].isin(values)
    if filters.aways:
        own, theirs = figures["away"], figures["opponent_away"]
        mask &= np.any([(own == a) & (theirs == b) for a, b in filters.aways], axis=0)
    passes = mask.to_numpy(copy=True)
    for picks in batches(np.flatnonzero(mask), _TESTED_AT_A_TIME) if filters.conditions else ():
        facts = Facts(play.part(picks, "figures"), play.part(picks, "boards"))
        passes[picks] = np.all([each.passes(facts) for each in filters.conditions], axis=0)
    return np.flatnonzero(passes)


def distances(boards: NDArray[np.uint8], position: Position) -> NDArray[np.int64]:
    """The pips that would turn each board into this one, and more for each point not in both."""
    sides = boards.reshape(-1, 2, BAR + 1).astype(np.int16)
    wanted = board_array(position).astype(np.int16)
    pips = np.abs(np.cumsum((sides - wanted)[..., :0:-1], axis=2)).sum(axis=(1, 2))
    points = ((sides > 1) != (wanted > 1))[..., 1:BAR].sum(axis=(1, 2))
    return np.asarray(pips + _PIPS_FOR_A_POINT * points)


def _nearest_first(play: RatedPlay, picks: Picks, like: GameState) -> Picks:
    """Both boards are seen by the side on roll. Ties go to the same roll, and then to the worst.

    The decisions gain a column, `distance`, for the listing to show.
    """
    distance = np.zeros(len(play.decisions), np.int32)
    for some in batches(picks, _TESTED_AT_A_TIME):
        boards = play.part(some, "boards")
        seen, is_on_roll = boards["position"], boards["is_on_roll"][:, None, None]
        distance[some] = distances(np.where(is_on_roll, seen, seen[:, ::-1]), like.position)
    play.decisions["distance"] = distance
    loss, roll = (play.decisions[name].to_numpy()[picks] for name in ("loss", "roll"))
    return picks[np.lexsort((-loss, roll != roll_code(like.dice), distance[picks]))]


def _findings(play: RatedPlay, found: "pd.DataFrame", filters: Filters) -> list[str]:
    rated = sum(bool(each.ratings) for each in play.matches.values())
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
