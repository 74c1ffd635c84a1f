"""Finds the players' names in a file of notes, and masks them so that they can be any text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from bganalyze.formats.mat.syntax import ScoreLine, read_score_line
from bganalyze.formats.shorthand.syntax import MASKS, read_words
from bganalyze.record import tag_key
from bganalyze.rules.cube import SEATS, Players

_VERSUS = re.compile(r"(?:.*:\s)?\s*(\S.*?)\s+(?:vs?\.?|versus|against)\s+(\S.*)", re.IGNORECASE)
_BESIDE = re.compile(r"([^\W\d][^:]*?)(?:\s{2,}|\t|\s[-\u2013/&]\s)\s*([^\W\d][^:]*)")
_TWO_SCORES = re.compile(r"([^\W\d]\D*?):?\s+\d+[-,\s]+([^\W\d]\D*?):?\s+\d+")
_LABELLED = re.compile(r"(?:white|black|red|blue|player ?[12]) *: *([^\W\d].*)", re.IGNORECASE)
_SPEAKER = re.compile(r"([^\W\d][\w.' -]{0,40}?)(?: *:\s*(?=\S)| +(?=resigns|wins))", re.IGNORECASE)
_OTHER_WORDS = re.compile("an|and|by|the|to|bar|pt|point|bg|gammon|game|match|score|final")
_LONGEST_HEADING = 200


def versus(line: str) -> Players | None:
    found = _VERSUS.fullmatch(line.strip(" \t,-()")) if len(line) < _LONGEST_HEADING else None
    return (found[1].strip(), found[2].strip()) if found else None


def players_in(heading: Sequence[str], body: Sequence[str], tags: Mapping[str, str]) -> Players:
    """By the first line that names both, or the tags, or else in the order of their first turns."""
    speakers = list(dict.fromkeys(_speakers(body)))
    lines = [line.strip() for line in heading if len(line) < _LONGEST_HEADING]
    by_key = {tag_key(tag): value for tag, value in tags.items()}
    tagged = by_key.get("player1", ""), by_key.get("player2", "")
    labelled = [found[1] for found in map(_LABELLED.fullmatch, lines) if found]
    pairs = [
        *filter(None, map(versus, lines)),
        *(s.players for s in map(read_score_line, lines) if isinstance(s, ScoreLine)),
        *([tagged] if any(tagged) else []),
        *([(labelled[0], labelled[1])] if len(labelled) == 2 else []),
        *(
            (found[1].strip(), found[2].strip())
            for pattern in (_TWO_SCORES, _BESIDE)
            for found in map(pattern.fullmatch, reversed(lines))
            if found
        ),
    ]
    # A title such as "Leeds v York" may come first, so the turns have the last word.
    for pair in pairs:
        if not speakers or Names(pair).seat(speakers[0]) is not None:
            return pair
    left, right, *_ = *{name.casefold(): name for name in speakers}.values(), "", ""
    return (
        pairs[0] if pairs and versus(" v ".join(pairs[0])) in map(versus, lines) else (left, right)
    )


def _speakers(lines: Iterable[str]) -> Iterable[str]:
    for line in lines:
        for cell in re.split(r"(?<=[^\s:])(?:\s{2,}|\t)", line.strip()):
            found = _SPEAKER.match(cell)
            is_heading = found and re.match(r"(?i)(final|score|result|game|date|round)\b", cell)
            if found and not is_heading and not isinstance(read_words(cell[found.end() :]), int):
                yield found[1]


class Names:
    """A player goes by the whole name, or by a part or an initial that is not also the other's."""

    def __init__(self, players: Players) -> None:
        forms = [_forms(name) for name in players]
        self._seats = {
            form: seat
            for seat in SEATS
            for form in forms[seat]
            if form not in forms[1 - seat]
            or form == players[seat].lower() != players[1 - seat].lower()
        }
        patterns = [
            re.escape(form) + _what_must_follow(form)
            for form in sorted(self._seats, key=len, reverse=True)
            if not re.fullmatch("[0-9]{1,2}", form)
        ]
        either = "|".join(patterns) or "(?!)"
        self._pattern = re.compile(
            rf"(?<![\w/])(?:{either})(?!\w)(?:, ?\d+(?= *:))?", re.IGNORECASE
        )

    def seat(self, name: str) -> int | None:
        return self._seats.get(name.lower())

    def fill(self, line: str) -> bool:
        """Whether a line holds both names, and nothing else."""
        return bool(re.fullmatch(rf"\W*{MASKS[0]}+\W+{MASKS[1]}+\W*", self.masked(line)))

    def masked(self, line: str) -> str:
        def mask(found: re.Match[str]) -> str:
            seat = self.seat(found[0])
            seat = self.seat(found[0].rpartition(",")[0]) if seat is None else seat
            return found[0] if seat is None else MASKS[seat] * len(found[0])

        return self._pattern.sub(mask, re.sub(f"[{MASKS}]", "\ufffd", line))


def _forms(name: str) -> set[str]:
    parts = [part for part in name.lower().split() if part[0].isalpha()]
    initials = "".join(part[0] for part in parts)
    forms = {name.lower(), *parts, initials, initials[:1]} - {""}
    return {normalize(accents, form) for form in forms for accents in ("NFC", "NFD")}


def _what_must_follow(form: str) -> str:
    """A name that is also a word of the shorthand needs its colon, its verb or its score."""
    score = r"| +\d+(?: *[-,]| +[^\W\d]|$)" if len(form) > 2 else ""
    return rf"(?= *:| +(?:resign|win){score})" if _is_shorthand(form) else ""


def _is_shorthand(form: str) -> bool:
    if form.isdecimal():
        return bool(re.match("[1-6][1-6]", form)) and len(form) < 7
    is_move = not isinstance(read_words(form), int)
    return is_move or len(form) == 1 or bool(_OTHER_WORDS.fullmatch(form))
