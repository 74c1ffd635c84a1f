"""The day on which a match was played."""

import re
from datetime import date

from bganalyze.record import Record


def date_played(record: Record) -> date | None:
    """Tags put the year first. Any other order would be a guess."""
    text = record.tag("EventDate") or record.tag("Date")
    parts = re.match(r"\s*([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})", text)
    try:
        return date(*map(int, parts.groups())) if parts else None
    except ValueError:
        return None
