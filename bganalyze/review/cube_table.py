"""The choices in a cube decision, as the player who decides sees them."""

from collections.abc import Iterator
from typing import NamedTuple

from bganalyze.review.cube import CubeVerdict
from bganalyze.review.decisions import Kind


class CubeRow(NamedTuple):
    action: str
    equity: float
    loss: float | None  # None for an answer that the opponent should not give
    is_best: bool
    is_made: bool


def cube_rows(cube: CubeVerdict, kind: Kind, made: str = "") -> list[CubeRow]:
    """`made` is the action that was taken, if one was."""
    return list(_answers(cube, made) if kind is Kind.ANSWER else _doubles(cube, made))


def _answers(cube: CubeVerdict, made: str) -> Iterator[CubeRow]:
    for answer in ("take", "pass", *(["beaver"] if "beaver" in (cube.answer, made) else [])):
        loss = cube.after(answer) - cube.doubled
        yield CubeRow(answer, -cube.after(answer), loss, answer == cube.answer, answer == made)


def _doubles(cube: CubeVerdict, made: str) -> Iterator[CubeRow]:
    """A double is judged by its best answer, whichever one the opponent gave."""
    best, doubled = max(cube.no_double, cube.doubled), made == "double"
    loss = best - cube.no_double
    yield CubeRow("no double", cube.no_double, loss, not cube.is_double, made == "no double")
    for answer in ("beaver" if cube.answer == "beaver" else "take", "pass"):
        action, equity = f"double/{answer}", cube.after(answer)
        if answer == cube.answer:
            yield CubeRow(action, equity, best - equity, cube.is_double, doubled)
        else:
            yield CubeRow(action, equity, None, is_best=False, is_made=False)
