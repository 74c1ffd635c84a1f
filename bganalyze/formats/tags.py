"""What a record's tags and comments say: its rules, and the rulings that were made at the table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, starmap

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.record import (
    STAND_IN,
    STANDS,
    Entry,
    GameRecord,
    Record,
    ResultEntry,
    RollEntry,
    SetupEntry,
    tag_key,
)
from bganalyze.rules.cube import LEFT
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules
from bganalyze.words import excerpt, word_key

# The tags of a transcript that state its rules.

ANY_NUMBER_OF_AUTO_DOUBLES = 6

_GALAXY_CAP = 16
_LONGEST_NAME = 60
_SWITCHES = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(
    ("off", "false", "no", "0"), False
)
_SPELLINGS = {
    "variation": ("variation", "variant"),
    "crawford": ("crawford", "crawfordrule"),
    "jacoby": ("jacoby", "jacobyrule", "jacobi", "jacobirule"),
    "beaver": ("beaver", "beavers", "beaverrule"),
    "autodoubles": ("autodoubles", "autodouble", "automaticdoubles"),
    "cubelimit": ("cubelimit",),
    "pointcap": ("pointcap",),
}
_RULE_OF_TAG = {tag: rule for rule, tags in _SPELLINGS.items() for tag in tags}
_VARIANT_TAGS = {
    Variant.BACKGAMMON: "Backgammon",
    Variant.NACKGAMMON: "NackGammon",
    Variant.HYPERGAMMON_1: "HyperGammon (1)",
    Variant.HYPERGAMMON_2: "HyperGammon (2)",
    Variant.HYPERGAMMON: "HyperGammon (3)",
}


def states_a_rule(tag: str) -> bool:
    return tag_key(tag) in _RULE_OF_TAG


def rules_from_tags(length: int, tags: Mapping[str, str]) -> Rules:
    stated = {
        _RULE_OF_TAG[key]: value.strip().lower()
        for tag, value in tags.items()
        if (key := tag_key(tag)) in _RULE_OF_TAG
    }
    auto_doubles = stated.get("autodoubles", "")
    return Rules(
        length=length,
        variant=variant_named(stated.get("variation", "")),
        crawford=_SWITCHES.get(stated.get("crawford", ""), True),
        jacoby=_SWITCHES.get(stated.get("jacoby", ""), False),
        beavers=_SWITCHES.get(stated.get("beaver", "")),
        auto_doubles=min(
            _count(auto_doubles) or _SWITCHES.get(auto_doubles, 0) * ANY_NUMBER_OF_AUTO_DOUBLES,
            ANY_NUMBER_OF_AUTO_DOUBLES,
        ),
        cube_limit=_count(stated.get("cubelimit", "")),
        point_cap=None if length else _count(stated.get("pointcap", "")),
    )


def _count(value: str) -> int | None:
    return int(value) or None if re.fullmatch(r"[0-9]{1,9}", value) else None


@lru_cache
def variant_named(name: str) -> Variant:
    letters = word_key(name)
    if letters in ("", "standard"):
        return Variant.BACKGAMMON
    for variant, tag in _VARIANT_TAGS.items():
        if letters in (word_key(tag), variant.value):
            return variant
    raise UnreadableError(
        f"the variant {excerpt(name)} is not backgammon, Nackgammon or Hypergammon",
        Code.UNSUPPORTED_VARIANT,
    )


def tags_for_rules(rules: Rules) -> dict[str, str]:
    def switch(is_on: bool) -> str:
        return "On" if is_on else "Off"

    tags = {"Variation": _VARIANT_TAGS[rules.variant]}
    if rules.is_money:
        tags["Jacoby"] = switch(rules.jacoby)
        if rules.beavers is not None:
            tags["Beaver"] = switch(rules.beavers)
        if rules.auto_doubles:
            tags["AutoDoubles"] = str(rules.auto_doubles)
        if rules.point_cap:
            tags["PointCap"] = str(rules.point_cap)
    else:
        tags["Crawford"] = switch(rules.crawford)
    if rules.cube_limit:
        tags["CubeLimit"] = str(rules.cube_limit)
    return tags


def tag_line(name: str, value: str) -> str:
    """`[Name "value"]`, less whatever the name of a tag cannot hold."""
    name = " ".join(re.findall(r"\w[\w/-]*", name))[:_LONGEST_NAME] or "Tag"
    return f'[{name} "{value}"]'


def descriptive_tags(record: Record) -> list[tuple[str, str]]:
    """The tags that say something other than the rules, each on one line. A name may repeat."""
    places = {tag: place for place, tag in enumerate(record.tags)}
    tags = sorted([*record.earlier_tags, *record.tags.items()], key=lambda t: places.get(t[0], 0))
    return [(tag, " ".join(value.splitlines())) for tag, value in tags if not states_a_rule(tag)]


# What a format has no field for is kept in its comment on the whole match, a tag to a line.

_TAG_LINE = re.compile(r'\[(\w[\w /-]*?) *"(.*)"\]')
ANALYST = "Analysed by"


def heading_lines(record: Record, kept: Record) -> list[str]:
    """`kept` is what the format's own fields hold of the record."""
    repeated = {tag for tag, _ in record.earlier_tags}
    tags = [
        (tag, value)
        for tag, value in descriptive_tags(record)
        if tag in repeated or kept.tags.get(tag) != value
    ]
    stated = tags_for_rules(kept.rules).items()
    tags += [rule for rule in tags_for_rules(record.rules).items() if rule not in stated]
    tags += [(ANALYST, record.analyst)] if record.analyst != kept.analyst else []
    return [*starmap(tag_line, tags), *record.comments]


def read_heading(lines: Sequence[str], record: Record) -> None:
    """A tag in these lines takes the place of the one in the format's own field."""
    tags = [(found[1], found[2]) for found in map(_TAG_LINE.fullmatch, lines) if found]
    record.comments = [line for line in lines if not _TAG_LINE.fullmatch(line)]
    names = {tag_key(tag) for tag, _ in tags}
    record.tags = {tag: value for tag, value in record.tags.items() if tag_key(tag) not in names}
    for tag, value in tags:
        if tag == ANALYST:
            record.analyst = value
        else:
            record.add_tag(tag, value)
    if any(map(states_a_rule, record.tags)):
        rules = record.rules
        record.rules = rules_from_tags(rules.length, tags_for_rules(rules) | record.tags)


def rules_at_site(rules: Rules, record: Record, games: int) -> Rules:
    """Backgammon Galaxy writes a money game as a one-game match to 16."""
    if rules.length == _GALAXY_CAP and games == 1 and "galaxy" in record.tag("Site").lower():
        return rules._replace(length=0, jacoby=True, point_cap=_GALAXY_CAP)
    return rules


# Finds the comments that let an irregularity stand, and marks the entries that they cover.

_RULING = re.compile(rf"{STANDS}\s*($|[:,.;(-])", re.IGNORECASE)
_PLACE = re.compile(r"game (\d{1,4}),? move (\d{1,4})", re.IGNORECASE)
_ILLEGAL = re.compile(r"(?<!\bno )(?<!\bnot )(?<!\bnot an )illegal", re.IGNORECASE)
SCORE_LINE = -1  # the index of the "entry" before the first


def mark_rulings(record: Record) -> Record:
    boxed = _boxed_rows(record)
    for game in record.games:
        covered = under_a_ruling(game)
        commented = (game.entries[index] for index in covered - {SCORE_LINE})
        for entry in (*_in_rows(game.entries, boxed.get(game.number)), *commented):
            entry.stands = True
        game.score_stands = SCORE_LINE in covered
        _mark_stand_ins(game)
    return record


def _mark_stand_ins(game: GameRecord) -> None:
    """Each remark is about the last roll with its dice in the row above."""
    for after, text in game.comments:
        row = reversed(game.entries[max(0, after - 2) : after])
        for roll in (entry for entry in row if isinstance(entry, RollEntry)):
            if not roll.is_stand_in and text == STAND_IN.format(write_dice(roll.dice)):
                roll.is_stand_in = True
                break


def _boxed_rows(record: Record) -> dict[int, set[int]]:
    """The rows, by game number, that a boxed "Game 2, Move 9: illegal play" declares."""
    remarks = record.comments + [comment.text for game in record.games for comment in game.comments]
    rows: dict[int, set[int]] = {}
    for is_box, lines in groupby(remarks, lambda remark: remark.startswith("|")):
        # A box breaks its sentences over lines, and may hold a remark on each of several moves.
        before, *parts = _PLACE.split(" ".join(lines).replace("|", " ") if is_box else "")
        for game, row, remark in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if _ILLEGAL.search(before + remark if len(parts) == 3 else remark):
                rows.setdefault(int(game), set()).add(int(row))
    return rows


def _in_rows(entries: Sequence[Entry], rows: set[int] | None) -> Iterator[Entry]:
    row = 0
    for entry in entries if rows else ():
        if not isinstance(entry, SetupEntry):
            row += entry.seat == LEFT or row == 0
            if rows and row in rows and isinstance(entry, RollEntry):
                yield entry


def under_a_ruling(game: GameRecord) -> set[int]:
    """The entries, by index, in the row above each `stands` comment."""
    covered = set()
    for after, text in game.comments:
        if after <= len(game.entries) and _RULING.match(text):
            covered.add(after - 1)
            if after > 1 and _share_a_row(game.entries[after - 2], game.entries[after - 1]):
                covered.add(after - 2)
    return covered


def _share_a_row(first: Entry, second: Entry) -> bool:
    if isinstance(first, SetupEntry) or isinstance(second, SetupEntry):
        return False
    is_beside = bool(first.span and second.span and first.span.line == second.span.line)
    return is_beside or (first.seat == LEFT != second.seat and not isinstance(second, ResultEntry))
