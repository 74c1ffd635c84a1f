"""The day on which a match was played, as sites and people write it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from bganalyze.record import Record

# How each month's name starts in the languages of western Europe, and then in Polish, Turkish,
# Finnish and Russian.
_MONTHS = (
    "jan|ene|gen|sty|oca|tammi|янв", "feb|fev|lut|sub|helmi|фев",
    "mar(?!ras)|maa|mrt|мар", "apr|avr|abr|kwi|nis|huhti|апр",
    "ma[yijg]|mei|touko|ма[ия]", "jun|juin|giu|cze|haz|kesa|июн",
    "jul|juil|lug|lip|tem|heina|июл", "aug|aou|ago|sie|agu|elo|авг",
    "sep|set|wrz|eyl|syys|сен", "o[ckt]t|out|pazd?(?!a)|eki|loka|окт",
    "nov|lis|kas|marras|ноя", "de[czs]|dic|gru|ara|joulu|дек",
)  # fmt: skip
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_MONTH = r"(?<![^\W\d_])(?:" + "|".join(f"({name})" for name in _MONTHS) + ")"
_TIME = r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?"
_LONGEST_DATE = 80
_LAST_SHORT_YEAR = 68  # as strptime has it: 68 is 2068, and 69 is 1969


class WrittenDate(NamedTuple):
    text: str = ""
    site: str = ""


def written_date(record: Record) -> WrittenDate:
    texts = [text for tag in ("EventDate", "Date") if (text := record.tag(tag).strip())]
    text = next(filter(readings, texts), texts[0] if texts else "")
    # Some programs write ????.??.?? for a date that nobody gave.
    return WrittenDate(text, record.tag("Site")) if re.search(r"[^\W0]", text) else WrittenDate()


def date_played(record: Record) -> date | None:
    """None if the record has no date, or one such as 03/04/2024 that could be either of two."""
    return _only(set(readings(written_date(record).text).values()))


def settle_dates(written: Sequence[WrittenDate]) -> list[date | None]:
    """The dates of a batch. One that could be either of two is read as the others like it must be.

    Those are the dates with the same separator from the same site or, if none of these shows an
    order, from any site.
    """
    possible = [readings(each.text) for each in written]
    shown: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for each, found in zip(written, possible, strict=True):
        if len(found) == 1 and (separator := _separator(each.text)):
            shown[separator, each.site].update(found)
            shown[separator, None].update(found)

    def settled(each: WrittenDate, found: dict[str, date]) -> date | None:
        separator = _separator(each.text)
        orders = shown[separator, each.site] or shown[separator, None]
        return _only(set(found.values())) or _only({found[o] for o in orders if o in found})

    return list(map(settled, written, possible))


def _only(days: set[date]) -> date | None:
    return days.pop() if len(days) == 1 else None


def _separator(text: str) -> str:
    """That of a date in figures which does not start with a year of four."""
    found = re.search(r"(?<![0-9])[0-9]{1,2}([-./ ]) ?[0-9]{1,2}\1 ?[0-9]{2}", text[:_LONGEST_DATE])
    return found[1] if found else ""


@lru_cache(maxsize=1024)
def readings(text: str) -> dict[str, date]:
    """Each day that the text can mean, by the order of its parts, such as `dmy`."""
    text = unicodedata.normalize("NFKD", text[:_LONGEST_DATE]).casefold()
    text = re.sub(_TIME, " ", re.sub("[\u0300-\u036f]", "", text))
    text = re.sub(r"^\s*((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})", r"\1-\2-\3 ", text)
    if (roman := re.search(r"(?<=[0-9])[-./ ]+([ivx]+)[-./ ]+", text)) and roman[1] in _ROMAN:
        text = text.replace(roman[0], f".{_ROMAN.index(roman[1]) + 1}.")
    numbers = re.findall("[0-9]+", text)[:3]
    # The last name is the month, because a weekday such as mardi comes first.
    months = [name.lastindex for name in re.finditer(_MONTH, text)]
    if months and numbers and not _separator(text) and not re.match(r"\s*[0-9]{4}\W[0-9]", text):
        numbers = [numbers[0], str(months[-1]), *numbers[1:2]]
        orders = ["ymd" if len(numbers[0]) == 4 else "dmy"]
    elif numbers and len(numbers[0]) == 4:
        orders = ["ymd"]
    else:
        # Those who write dots put the day first. Slashes and hyphens are written either way.
        orders = ["dmy", "mdy", *["ymd"] * (_separator(text) == "-")]
    found = {order: day for order in orders if (day := _day(numbers, order))}
    return {"dmy": found["dmy"]} if "dmy" in found and _separator(text) == "." else found


def is_a_month(word: str) -> bool:
    """Whether a word in lower case, with no accents, is a month's whole name or its short form."""
    endings = (
        "|t|e|o|s|z|y|i|ch|zo|rt|io|no|lio|gio|let|ie[rl]|rier|ner|ro|naio|[rb]*u?ar[yi]?|ile?"
    )
    endings += "|brero|braio|ust(?:us)?|sto|t?(?:i?em|o|u)?b(?:er|re|ro)"
    return bool(re.fullmatch(f"{_MONTH}(?:{endings})", word))


def _day(numbers: Sequence[str], order: str) -> date | None:
    with suppress(ValueError):
        parts = dict(zip(order, numbers, strict=True))
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        if len(parts["y"]) in (2, 4) and len(parts["d"]) <= 2:
            return date(year, int(parts["m"]), int(parts["d"]))
    return None
