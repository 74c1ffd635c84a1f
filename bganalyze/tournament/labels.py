"""Tells the stage from the round in a label such as "Cons QF", and what a stage's name implies."""

import re
from enum import Enum, auto
from functools import lru_cache

from bganalyze.tournament.rounds import DECIDER, letters, round_key, side_named


class Role(Enum):
    MAIN = auto()
    GROUP = auto()
    QUALIFYING = auto()
    CONSOLATION = auto()


_ROLES = {
    Role.CONSOLATION: (
        r"(?:progressive |first |second |1st |2nd )?(?:consol\w*|conso?|trost\w*)|last[- ]?chance"
        r"|lc|plate|repechage|(?:second|2nd)[- ]chance|side event"
    ),
    Role.MAIN: (
        r"main(?: (?:draw|flight|event|bracket))?|championship|knock[- ]?outs?|ko|play[- ]?offs"
        r"|haupt\w+|principale?|finals? (?:stage|phase|draw)|finals"
    ),
    Role.GROUP: r"(?:group[e]?|grp|grupp[eo]|grupo|pool|poule)(?: stage|s| ?(?:[a-z]|\d+))?",
    Role.QUALIFYING: r"swiss|quali\w*|round[- ]robin|league",
}
_LESSER = re.compile(
    r"(?i)\b(?:speed(?:gammon)?|blitz|jackpots?|doubles|dmp|warm[- ]?up|side|juniors?|seniors?"
    r"|advanced|intermediates?|novices?|beginners?|amateurs?)\b"
)
_SHORT_NAMES = {"cons": "Consolation", "conso": "Consolation", "lc": "Last chance"}
_PUNCTUATION = " -\u2013:,./_()"


def role_of(stage: str) -> Role | None:
    words = stage.replace("_", " ")
    roles = (role for role, name in _ROLES.items() if re.search(rf"(?i)\b(?:{name})\b", words))
    return next(roles, None)


def is_lesser(stage: str) -> bool:
    """A side event or a lower division."""
    return bool(_LESSER.search(stage.replace("_", " ")))


def stage_key(stage: str) -> str:
    """Equal for "Main", "main draw" and the folder "2-main"."""
    word = letters(_SHORT_NAMES.get(letters(stage), re.sub(r"^\d+[-_. ]+(?=\D)", "", stage)))
    return re.sub("(?<=.)(?:draw|flight|stage)$", "", word)


@lru_cache(maxsize=4096)
def _split(label: str) -> tuple[str, str]:
    """The stage and the round in one label. A label that starts with no stage is all round."""
    if not label or round_key(label).is_understood:
        return "", label
    for pattern in _ROLES.values():
        if found := re.match(rf"(?i)({pattern})(?![^\W_])(.*)", label):
            name, rest = found[1], found[2].strip(_PUNCTUATION)
            if not rest or round_key(rest).is_understood or DECIDER.fullmatch(letters(rest)):
                return _SHORT_NAMES.get(name.lower(), name), rest
    return "", label


@lru_cache(maxsize=4096)
def stage_and_round(headings: tuple[str, ...], round_name: str) -> tuple[str, str]:
    """Headings come from worksheets, folders and stage columns, and may really name a round."""
    parts: dict[str, str] = {}
    named, round_name = _split(round_name)
    for heading in filter(None, headings):
        stage, rest = _split(heading)
        if side_named(heading) is not None and len(heading) > 1:
            if (
                side_named(heading) is not round_key(round_name).side
                or not round_name[:1].isalpha()
            ):
                round_name = f"{heading} {round_name}".strip()
            elif round_key(round_name).is_final and letters(round_name)[0] != "w":
                round_name = f"{heading} {round_name}"
        elif round_key(rest).is_understood:
            is_better = round_key(rest).players_left and not round_key(round_name).players_left
            is_play_off = round_key(round_name).for_place or round_key(round_name).word == "reset"
            round_name = rest if not round_name or (is_better and not is_play_off) else round_name
            parts.setdefault(stage_key(stage), stage)
        else:
            parts.setdefault(stage_key(heading), heading)
    names = [name for name in parts.values() if name] or [named]
    # "Groups" adds nothing to "Group A".
    if len(names) > 1 and role_of(names[0]) is role_of(names[1]) is Role.GROUP:
        del names[0]
    return " ".join(names), round_name
