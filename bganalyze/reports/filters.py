"""What `find` looks for, read from what a user typed."""

import re
from calendar import monthrange
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from bganalyze.equity.pr import ERROR
from bganalyze.errors import InputError
from bganalyze.formats.dates import WrittenDate, settle_dates
from bganalyze.names import Aliases
from bganalyze.replay.summary import Summary
from bganalyze.reports.rated_rows import CLASSES, dice_code
from bganalyze.review.decisions import Kind
from bganalyze.rules.cube import Cube
from bganalyze.rules.game import GameState, read_id
from bganalyze.words import excerpt, word_key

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
    figures: Mapping[str, Sequence[int]]  # the codes to let through, by the figure's name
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
    figures = {name: [_class(name, word) for word in words[name]] for name in _OPTIONS}
    figures["dice"] = [_dice(roll) for roll in typed["dice"] or ()]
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
        figures={name: codes for name, codes in figures.items() if codes},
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


def _class(figure: str, word: str) -> int:
    """Case and punctuation do not matter, and the start of a name will do if only one has it."""
    typed = word_key(_OTHER_NAMES.get(word_key(word), word))
    names = [word_key(name) for name in CLASSES[figure]]
    fitting = [typed] if typed in names else [name for name in names if name.startswith(typed)]
    if len(fitting) != 1:
        choices = ", ".join(CLASSES[figure])
        raise InputError(f"{_OPTIONS[figure]} is one of {choices}, not {excerpt(word)}")
    return names.index(fitting[0])


def _dice(text: str) -> int:
    if not (roll := re.fullmatch(r"\s*([1-6])[-, ]?([1-6])\s*", text)):
        raise InputError(f"--dice takes a roll such as 31, not {excerpt(text)}")
    return dice_code((int(roll[1]), int(roll[2])))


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
