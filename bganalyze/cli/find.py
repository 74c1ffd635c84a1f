"""`bganalyze find`."""

from bganalyze.errors import InputError


def find() -> None:
    """List the decisions that match some filters, worst first."""
    raise InputError("find is not available yet")
