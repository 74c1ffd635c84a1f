"""Reads a column of dates, in which 01/02/2026 could be either of two days."""

import re
from collections.abc import Collection, Sequence
from datetime import date, timedelta

from bganalyze.formats.dates import readings

_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


def possible_days(text: str) -> tuple[date, date] | None:
    """The date if the day comes first, and if the month does. None if it is not a whole date."""
    if re.fullmatch(r"[3-6][0-9]{4}", text):
        serial = _SPREADSHEET_DAY_ZERO + timedelta(int(text))
        return serial, serial
    days = readings(text)
    day_first, month_first = (days.get(order) for order in ("dmy", "mdy"))
    if only := day_first or month_first or days.get("ymd"):
        return only, month_first or only
    return None


def is_day_first(texts: Sequence[str], log_dates: Collection[date]) -> bool | None:
    """The order that the column itself shows, or else the logs. None if neither does."""
    leads = (re.match(r"(\d\d?)[-./ ](\d\d?)[-./ ]", text) for text in texts)
    orders = {int(lead[1]) > 12 for lead in leads if lead and max(map(int, lead.groups())) > 12}
    if len(orders) == 1:
        return orders.pop()
    dates = [both for text in set(texts) if (both := possible_days(text))]
    votes = sum((first in log_dates) - (second in log_dates) for first, second in dates)
    return votes > 0 if votes else None
