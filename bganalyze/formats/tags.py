"""The tags of a transcript that state its rules."""

import re
from collections.abc import Mapping
from functools import lru_cache

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.record import Record, tag_key
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules
from bganalyze.words import excerpt, word_key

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


def rules_at_site(rules: Rules, record: Record, games: int) -> Rules:
    """Backgammon Galaxy writes a money game as a one-game match to 16."""
    if rules.length == _GALAXY_CAP and games == 1 and "galaxy" in record.tag("Site").lower():
        return rules._replace(length=0, jacoby=True, point_cap=_GALAXY_CAP)
    return rules
