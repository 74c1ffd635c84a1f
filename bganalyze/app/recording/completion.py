"""The legal plays that a half-typed turn can become."""

import re
from collections.abc import Iterator
from itertools import permutations

from bganalyze.formats.shorthand.plays import plays_of
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import write_play

_TYPED = re.compile(r"([1-6])-?([1-6]):?\s*(.*)")


def completions(state: GameState, typed: str) -> Iterator[str]:
    """Each is a whole line. What is typed may start its steps, or its landing points."""
    if not (found := _TYPED.fullmatch(typed.strip().lower())):
        return
    start = _squeezed(found[3])
    for steps in plays_of(state.position, (int(found[1]), int(found[2]))).values():
        name = write_play(steps)
        spellings = (
            "".join(order)
            for parts in (name.split(), [str(step.target) for step in steps])
            for order in permutations(parts)
        )
        if steps and any(_squeezed(spelling).startswith(start) for spelling in spellings):
            yield f"{found[1]}{found[2]} {name}"


def _squeezed(text: str) -> str:
    return re.sub(r"[\s*x]|(?<=b)ar", "", re.sub("o(ff?)?", "0", text.replace("-", "/")))
