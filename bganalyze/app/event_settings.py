"""Reads the TOML files of --event and --aliases. The two have one format."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.names import Aliases, name_key, people_by_key
from bganalyze.tournament.event import Event
from bganalyze.words import excerpt


def load_aliases(path: str | None) -> Aliases:
    return Aliases(_read(path).aliases)


def load_event(path: str | None, aliases: str | None, **options: Any) -> Event:
    """The event file's settings, if there is one. An option that is given overrides them."""
    event = _read(path)
    given = {name: value for name, value in options.items() if value is not None}
    return replace(event, aliases=_merged(event.aliases, aliases), **given)


def _read(path: str | None) -> Event:
    if not path:
        return Event()
    from bganalyze.tournament.event_file import read_event  # pydantic is slow to load

    try:
        return read_event(Source(path).read())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _merged(own: Mapping[str, Sequence[str]], path: str | None) -> Mapping[str, Sequence[str]]:
    """Where both files know a person, the event file's name for them is the one shown."""
    merged = {name: list(others) for name, others in own.items()}
    owners = people_by_key(own)
    for name, others in _read(path).aliases.items():
        owner = owners.get(name_key(name), name)
        for spelling in others:
            known = owners.get(name_key(spelling), owner)
            if known != owner and name_key(known) != name_key(spelling):
                raise InputError(
                    f"{path}: {excerpt(spelling)} is given to {name}, but the event file gives it "
                    f"to {known}"
                )
            owner = known if owner not in own else owner
        merged[owner] = [*merged.get(owner, []), name, *others]
    return merged
