"""Reads the file that says which names belong to one person."""

from collections.abc import Mapping, Sequence

from bganalyze.app.sources import Source
from bganalyze.errors import InputError


def load_aliases(path: str | None) -> Mapping[str, Sequence[str]]:
    """Each person's other names, from the [aliases] table of a TOML file such as an event file."""
    if not path:
        return {}
    from bganalyze.tournament.event_file import read_event  # pydantic is slow to load

    try:
        return read_event(Source(path).read()).aliases
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
