"""`bganalyze cache`."""

from bganalyze.errors import InputError


def cache() -> None:
    """Show the size of the analysis cache, or clear it."""
    raise InputError("cache is not available yet")
