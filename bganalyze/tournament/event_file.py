"""Reads the TOML event file. Every later release must read version 1 as it stands here."""

import re
import tomllib
from dataclasses import fields
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import EngineName
from bganalyze.errors import InputError
from bganalyze.formats.text import decode, plain
from bganalyze.names import name_key
from bganalyze.tournament.event import Event, TieBreak
from bganalyze.words import excerpt

VERSION = 1
_KEYS = ["version", *(field.name for field in fields(Event))]
_CHOICES: dict[str, type[StrEnum]] = {"tie_breaks": TieBreak, "engine": EngineName, "level": Level}
_MOST_WIN_POINTS = 1000


def _letters(word: str) -> str:
    """Case, spaces, hyphens and underscores are all the same to a key or a choice."""
    return re.sub(r"[\W_]", "", word.lower())


def read_event(data: bytes) -> Event:
    try:
        table = tomllib.loads(plain(decode(data).text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    settings: dict[str, Any] = {}
    for written, value in table.items():
        if (key := _key(written)) in settings:
            raise InputError(f"the key {key} is given twice")
        settings[key] = _value(key, value)
    if (version := settings.pop("version", VERSION)) != VERSION:
        raise InputError(f"version: this release reads version {VERSION}, not {version!r}")
    try:
        event = TypeAdapter(Event).validate_python(settings)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    _check(event)
    return event


def _key(written: str) -> str:
    for key in _KEYS:
        if _letters(key) == _letters(written):
            return key
    close = get_close_matches(written.lower()[:40], _KEYS, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(_KEYS)}"
    raise InputError(f"unknown key {excerpt(written)}; {hint}")


def _value(key: str, value: Any) -> Any:
    if key == "aliases" and isinstance(value, dict):
        for name in value:
            if _letters(name) in map(_letters, _KEYS):
                raise InputError(f"the key {name} must come above [aliases], or it is an alias")
        return {name: [v] if isinstance(v, str) else v for name, v in value.items()}
    if key == "tie_breaks":
        words = value.split(",") if isinstance(value, str) else value
        return [_choice(key, word) for word in words] if isinstance(words, list) else words
    return _choice(key, value) if key in _CHOICES else value


def _choice(key: str, word: Any) -> StrEnum:
    for choice in _CHOICES[key]:
        if _letters(choice) == _letters(str(word)):
            return choice
    raise InputError(f"{key}: {excerpt(str(word))} is not one of {', '.join(_CHOICES[key])}")


def _check(event: Event) -> None:
    if not 0 < event.win_points <= _MOST_WIN_POINTS:
        raise InputError(f"win_points: it must be above 0 and at most {_MOST_WIN_POINTS}")
    if event.length is not None and event.length < 1:
        raise InputError("length: it must be 1 or more")
    if event.engine is EngineName.STORED:
        raise InputError("engine: ratings must come from one engine and level, so not from stored")
    owners: dict[str, str] = {}
    for name, others in event.aliases.items():
        for spelling in (name, *others):
            if (owner := owners.setdefault(name_key(spelling), name)) != name:
                raise InputError(
                    f"aliases: {excerpt(spelling)} is given to both {owner} and {name}"
                )
