"""Reads the TOML event file.

The version rises only when a key changes its meaning, and every later release must read version 1
as it stands here. A new key is optional, and a release that does not know it refuses it by name.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import fields
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName
from bganalyze.errors import InputError
from bganalyze.formats.text import decode, plain
from bganalyze.names import name_key
from bganalyze.tournament.event import Event, StageFormat, StageTerms, Terms, TieBreak
from bganalyze.words import excerpt, word_key

VERSION = 1
_KEYS = ["version", *(field.name for field in fields(Event))]
_STAGE_KEYS = [field.name for field in fields(StageTerms)]
_CHOICES: dict[str, type[StrEnum]] = {
    "tie_breaks": TieBreak,
    "engine": EngineName,
    "level": Level,
    "format": StageFormat,
}
_OTHER_WORDS = {"singleelimination": "knockout", "doubleelimination": "doubleknockout"}
# These keys came later, so an older file may have a player of that name in its aliases.
_ONCE_NAMES = {"format", "losses", "stages", "leaderboard"}
_MOST_WIN_POINTS = 1000


def read_event(data: bytes) -> Event:
    try:
        table = tomllib.loads(plain(decode(data).text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    settings = _settings(table, _KEYS)
    if (version := settings.pop("version", VERSION)) != VERSION:
        raise InputError(f"version: this release reads version {VERSION}, not {version!r}")
    try:
        event = TypeAdapter(Event).validate_python(settings)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    _check(event)
    return event


def _settings(table: dict[str, Any], keys: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for written, value in table.items():
        if (key := _key(written, keys)) in settings:
            raise InputError(f"the key {key} is given twice")
        settings[key] = _value(key, value)
    return settings


def _stages(value: Any) -> Any:
    """Either [stages.NAME] tables, or [[stages]] tables that each have a name."""
    if isinstance(value, list) and all(isinstance(each, dict) and "name" in each for each in value):
        value = {str(each.pop("name")): each for each in value}
    if not isinstance(value, dict) or not all(isinstance(each, dict) for each in value.values()):
        raise InputError("stages: give each stage a table of its own, such as [stages.Main]")
    stages = {}
    for name, table in value.items():
        try:
            stages[name] = _settings(table, _STAGE_KEYS)
        except InputError as error:
            raise InputError(f"stages.{name}: {error}") from None
    return stages


def _key(written: str, keys: list[str]) -> str:
    for key in keys:
        if word_key(key) == word_key(written):
            return key
    close = get_close_matches(written.lower()[:40], keys, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
    raise InputError(f"unknown key {excerpt(written)}; {hint}")


def _value(key: str, value: Any) -> Any:
    if key == "aliases" and isinstance(value, dict):
        for name in value:
            if word_key(name) in set(map(word_key, _KEYS)) - _ONCE_NAMES:
                raise InputError(f"the key {name} must come above [aliases], or it is an alias")
        return {name: [v] if isinstance(v, str) else v for name, v in value.items()}
    if key == "stages":
        return _stages(value)
    if key == "rounds" and isinstance(value, list):
        return list(map(str, value))
    if key == "tie_breaks":
        words = value.split(",") if isinstance(value, str) else value
        return [_choice(key, word) for word in words] if isinstance(words, list) else words
    return _choice(key, value) if key in _CHOICES else value


def _choice(key: str, word: Any) -> StrEnum:
    for choice in _CHOICES[key]:
        if word_key(choice) == _OTHER_WORDS.get(word_key(str(word)), word_key(str(word))):
            return choice
    raise InputError(f"{key}: {excerpt(str(word))} is not one of {', '.join(_CHOICES[key])}")


def _check(event: Event) -> None:
    if not 0 < event.win_points <= _MOST_WIN_POINTS:
        raise InputError(f"win_points: it must be above 0 and at most {_MOST_WIN_POINTS}")
    if not 0 <= (event.bye_points or 0) <= _MOST_WIN_POINTS:
        raise InputError(f"bye_points: it must be from 0 to {_MOST_WIN_POINTS}")
    if min(event.min_matches, event.min_decisions) < 0:
        raise InputError("min_matches and min_decisions must be 0 or more")
    _check_terms(event, "")
    for name, terms in event.stages.items():
        _check_terms(terms, f"stages.{name}.")
    if sum(terms.main for terms in event.stages.values()) > 1:
        raise InputError("stages: only one stage can be the main one")
    if event.engine in ("stored", "auto"):
        raise InputError(
            f"engine: ratings must come from one engine and level, so not from {event.engine}"
        )
    _check_aliases(event.aliases)


def _check_terms(terms: Terms, prefix: str) -> None:
    numbers = {f"round_lengths.{name}": length for name, length in terms.round_lengths.items()}
    for key, number in ({"length": terms.length, "losses": terms.losses} | numbers).items():
        if number is not None and number < 1:
            raise InputError(f"{prefix}{key}: it must be 1 or more")
    if terms.losses and terms.format not in (None, StageFormat.SWISS):
        raise InputError(f"{prefix}losses: it applies only to the format swiss")


def _check_aliases(aliases: Mapping[str, Sequence[str]]) -> None:
    owners: dict[str, str] = {}
    for name, others in aliases.items():
        for spelling in (name, *others):
            if (owner := owners.setdefault(name_key(spelling), name)) != name:
                raise InputError(
                    f"aliases: {excerpt(spelling)} is given to both {owner} and {name}"
                )
