"""Spells a new cell the way that the rest of its file would."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.record import Entry, Record, RollEntry
from bganalyze.rules.dice import Dice
from bganalyze.rules.play import Step, Steps
from bganalyze.rules.spelling import write_dice, write_play, write_steps

ROW_NUMBER = re.compile(r"\s*[\d*][\w*]{0,3}[).]")  # even a mistyped one
NUMBERED_ROW = re.compile(r"\s*([0-9]{1,4})\)")


class Dialect(NamedTuple):
    bar: str
    off: str
    dance: str
    marks_hits: bool
    collapses: bool
    lines: Sequence[str]

    def text_of(self, entry: Entry) -> str:
        """An entry as the file has it. Only transcripts have cells, so others get a spelling."""
        if entry.span and self.lines:
            line, column, length = entry.span
            return self.lines[line - 1][column - 1 :][:length]
        if isinstance(entry, RollEntry):
            return f"{write_dice(entry.dice)}: {write_steps(entry.play)}".strip()
        return type(entry).__name__

    def cell(self, dice: Dice, play: Steps, like: Steps = ()) -> str:
        """A roll and its play. Steps that resemble those of `like` keep their places."""
        text = write_play(play) if self.collapses else write_steps(_in_order_of(play, like))
        text = text.replace("bar", self.bar).replace("off", self.off)
        text = text if self.marks_hits else text.replace("*", "")
        return f"{write_dice(dice)}: {text or self.dance}".strip()

    def word(self, usual: str) -> str:
        """A word such as `Takes`, in the file's letter case."""
        title = next((line for line in self.lines if re.match(r"(?i)\s*game\s+\d", line)), "")
        return usual.upper() if title.isupper() else usual.lower() if title.islower() else usual


def _in_order_of(play: Steps, like: Steps) -> Steps:
    def place(step: Step) -> int:
        shared = [(step.origin == old.origin) + (step.target == old.target) for old in like]
        return shared.index(max(shared)) if any(shared) else len(like)

    return tuple(sorted(play, key=place))


def dialect_of(record: Record, lines: Sequence[str]) -> Dialect:
    blank = Dialect("bar", "off", "", True, False, lines)
    rolls = [
        entry for game in record.games for entry in game.entries if isinstance(entry, RollEntry)
    ]
    text = "\n".join(blank.text_of(roll) for roll in rolls if not roll.illegal_board)

    def spelling(pattern: str, usual: str) -> str:
        found = re.search(pattern, text, re.IGNORECASE)
        return found[0] if found else usual

    bar = spelling(r"\b(bar|25)(?=/)", "")
    off = spelling(r"(?<=/)(off|0)\b", "off" if bar.isalpha() else "0")
    return Dialect(
        bar=bar or ("bar" if off.isalpha() else "25"),
        off=off,
        dance=spelling(r"can\S* move", ""),
        marks_hits="*" in text,
        collapses="(" in text,
        lines=lines,
    )
