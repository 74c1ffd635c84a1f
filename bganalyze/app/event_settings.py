"""The event file: reads it for --event and --aliases, and writes a first one for --init.

The version rises only when a key changes its meaning, and every later release must read version 1
as it stands here. A new key is optional, and a release that does not know it refuses it by name.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches
from enum import StrEnum
from math import inf
from typing import TYPE_CHECKING, Any

from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.formats.text import decode, plain
from bganalyze.names import Aliases, name_key, people_by_key
from bganalyze.tournament.event import Event, FibsRating, StageFormat, StageTerms, Terms, TieBreak
from bganalyze.tournament.findings import setting
from bganalyze.tournament.grids import tabs
from bganalyze.tournament.headings import MEANINGS
from bganalyze.words import excerpt, word_key

if TYPE_CHECKING:
    from bganalyze.tournament.scoring import ScoredEvent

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
_RANGES = {  # the least and the most
    **dict.fromkeys(("length", "round_lengths", "losses", "best_of"), (1, inf)),
    **dict.fromkeys(("min_matches", "min_decisions"), (0, inf)),
    "win_points": (0.001, 1000),
    "bye_points": (0, 1000),
    "extra_points": (-1_000_000, 1_000_000),
}
_HIGHEST_RATING = 10_000
_RATING_HEADINGS = {"name": "player", "fibs": "rating", "elo": "rating", "exp": "experience"}
_FIRST_KEYS = "name", "tiebreaks", "engine", "level", "worksheet"  # those that take words


def load_aliases(path: str | None) -> Aliases:
    return Aliases(_read(path).aliases)


def load_event(path: str | None, aliases: str | None, **options: Any) -> Event:
    """The event file's settings, if there is one. An option that is given overrides them."""
    event = _read(path)
    given = {name: value for name, value in options.items() if value is not None}
    return replace(event, aliases=_merged(event.aliases, aliases), **given)


def _read(path: str | None) -> Event:
    try:
        return read_event(Source(path).read()) if path else Event()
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


def load_ratings(path: str, encoding: str | None) -> dict[str, FibsRating]:
    """From a list with the columns Player, Rating or FIBS, and perhaps Experience."""
    for _, grid, *_ in tabs(Source(path).read(), encoding):
        for at, header in enumerate(grid, 1):
            keys = [_RATING_HEADINGS.get(key, key) for key in map(word_key, header)]
            if {"player", "rating"} <= set(keys):
                rows = enumerate((dict(zip(keys, row, strict=False)) for row in grid[at:]), at + 1)
                named = ((f"{path}: row {n}", row) for n, row in rows if row.get("player"))
                return {row["player"]: _rating(row, place) for place, row in named}
    raise InputError(f'{path}: no header row found: it needs the columns "Player" and "Rating"')


def _rating(cells: Mapping[str, str], place: str) -> FibsRating:
    rating, experience = cells.get("rating", ""), cells.get("experience") or "0"
    if not re.fullmatch(r"[0-9]{3,4}([.,][0-9]+)? [0-9]{1,9}", f"{rating} {experience}"):
        raise InputError(f"{place}: the rating must be like 1620.5, and the experience like 450")
    return FibsRating(float(rating.replace(",", ".")), int(experience))


def first_event_file(scored: "ScoredEvent", reading: str) -> str:
    """What was understood of an event, with its open questions as comments.

    It has no [headings], so that a line means the same wherever it is added.
    """
    caution = " That may change with the answers below." * bool(scored.questions)
    lines = [f"# {reading}{caution}", setting(["version"], VERSION), *_understood(scored)]
    for question in scored.questions:
        lines += ["", f"# Open question: {question.text}"]
        lines += (f"# {answer}" for answer in question.answers)
    return "".join(re.sub(r"[\x00-\x1f\x7f]", " ", line) + "\n" for line in lines)


def _understood(scored: "ScoredEvent") -> Iterator[str]:
    """Only what the results prove is set. The rest is a comment, as later rows may change it."""
    tie_breaks = setting(["tie_breaks"], ["head-to-head", "buchholz"])
    yield f"# {tie_breaks}  # or level players share a place"
    asked = "\n".join(answer for question in scored.questions for answer in question.answers)
    for stage in scored.stages:
        terms: dict[str, object] = {"format": stage.format, "main": stage is scored.main}
        terms["losses"] = stage.format is StageFormat.SWISS and stage.lives
        shortest = min((max(each.score) for each in stage.results if each.score), default=0)
        lengths = stage.lengths
        terms["length"] = len(lengths) == 1 and shortest >= lengths[0] and lengths[0]
        yield ""
        for key, value in terms.items():
            line = setting(("stages", stage.name, key), value)
            is_sure = (stage.is_finished or stage.format.is_knockout) and not scored.questions
            # Play-offs may yet follow a table, and those of a stated league count only as wins.
            is_sure &= stage.format.is_knockout or not (key == "main" or value == "league")
            if value and line.partition("=")[0] not in asked:
                yield line if is_sure else f"# {line}"
    yield ""
    yield from (setting(("aliases", name), others) for name, others in scored.aliases.items())


def read_event(data: bytes) -> Event:
    from pydantic import TypeAdapter, ValidationError  # it is slow to load

    settings = _settings(_toml(plain(decode(data).text)), _KEYS)
    if (version := settings.pop("version", VERSION)) != VERSION:
        raise InputError(f"version: this release reads version {VERSION}, not {version!r}")
    try:
        event = TypeAdapter(Event).validate_python(settings)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    _check(event)
    return event


def _toml(text: str) -> dict[str, Any]:
    """An answer such as `aliases.Ann = [...]` may stand above [aliases], which TOML forbids."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        top, *rest = re.split(r"(?m)^(?= *\[)", text, maxsplit=1)
        if not rest or "twice" not in str(error) or not top.strip():
            raise InputError(f"this is not valid TOML: {error}") from None
    return dict(_joined(_toml("\n" * top.count("\n") + rest[0]), _toml(top)))


def _joined(lower: Any, upper: Any) -> Any:
    if not (isinstance(lower, dict) and isinstance(upper, dict)):
        return upper
    return lower | {key: _joined(lower.get(key), value) for key, value in upper.items()}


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
        for name, others in value.items():
            is_key = word_key(name) in map(word_key, _KEYS)
            # A player may be named like a key that a later release added.
            if is_key and (word_key(name) in _FIRST_KEYS or not isinstance(others, str | list)):
                raise InputError(f"the key {name} must come above [aliases], or it is an alias")
        return {name: [v] if isinstance(v, str) else v for name, v in value.items()}
    if key == "ratings" and isinstance(value, dict):
        return {name: [v] if isinstance(v, int | float) else v for name, v in value.items()}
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
    _check_terms(event, "")
    for name, terms in event.stages.items():
        _check_terms(terms, f"stages.{name}.")
    for name, (rating, experience) in event.ratings.items():
        if not 0 < rating < _HIGHEST_RATING or experience < 0:
            limits = f"from 1 to {_HIGHEST_RATING}, with an experience of 0 or more"
            raise InputError(f"ratings.{name}: it must be {limits}")
    for heading, meaning in event.columns.items():
        if meaning not in MEANINGS:
            raise InputError(f"columns.{heading}: it must be one of {', '.join(MEANINGS)}")
    if sum(terms.main for terms in event.stages.values()) > 1:
        raise InputError("stages: only one stage can be the main one")
    if event.engine in ("stored", "auto"):
        reason = "ratings must come from one engine and level"
        raise InputError(f"engine: {reason}, so not from {event.engine}")
    owners: dict[str, str] = {}
    for name, others in event.aliases.items():
        for spelling in (name, *others):
            if (owner := owners.setdefault(name_key(spelling), name)) != name:
                clash = f"{excerpt(spelling)} is given to both {owner} and {name}"
                raise InputError(f"aliases: {clash}")


def _check_terms(terms: Terms, prefix: str) -> None:
    for key, (least, most) in _RANGES.items():
        value = getattr(terms, key, None)
        for number in value.values() if isinstance(value, Mapping) else [value]:
            if number is not None and not least <= number <= most:
                limits = f"{least} or more" if most == inf else f"from {least} to {most}"
                raise InputError(f"{prefix}{key}: it must be {limits}")
    if terms.losses and terms.format not in (None, StageFormat.SWISS):
        raise InputError(f"{prefix}losses: it applies only to the format swiss")
