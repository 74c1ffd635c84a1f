"""Small archives that carry their own analysis, so that no engine is needed."""

import re

from tests.helpers import SAMPLES, write

# Each game of the sample is a match of its own in a file of its own.
GAMES = re.split(r"(?m)^(?=\(;)", (SAMPLES / "matches/amber-indigo.sgf").read_text())[1:]
# The first few turns are too few to be taken for a copy.
GAMES.append(re.match(r"(?s)(.*?\n;){8}", GAMES[0])[0].removesuffix(";") + ")")
STORED = "--engine=stored", "--jobs=1"


def played(game, day="2026-03-01", **names):
    """A game's text, on another day and with players renamed: `Amber="Ann"`."""
    text = re.sub(r"DT\[.*?\]", "", GAMES[game]).replace("PW[", f"DT[{day}]PW[", 1)
    for old, new in names.items():
        text = text.replace(f"[{old}]", f"[{new}]")
    return text


def fill(folder):
    write(folder / "a.sgf", played(0, "2026-01-10"))
    write(folder / "b.sgf", played(1, "20.02.2026", Indigo="Olive"))
    write(folder / "c.sgf", played(2, "", Amber="amber77"))
    return folder
