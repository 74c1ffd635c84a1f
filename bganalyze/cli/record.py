"""`bganalyze record`."""

from bganalyze.errors import InputError


def record() -> None:
    """Type a match in, turn by turn."""
    raise InputError("record is not available yet")
