"""The choices in a cube decision, as the player who decides sees them."""

from collections.abc import Iterator
from typing import NamedTuple

from bganalyze.equity.cube import CubeVerdict
from bganalyze.review.decisions import Kind

_DECIMALS = 3


class CubeRow(NamedTuple):
    action: str
    equity: float
    loss: float | None  # None for an answer that the opponent should not give
    is_best: bool
    is_made: bool


def cube_rows(cube: CubeVerdict, kind: Kind, made: str = "") -> list[CubeRow]:
    """`made` is the action that was taken, if one was."""
    return list(_answers(cube, made) if kind is Kind.ANSWER else _doubles(cube, made))


def printed_no_double(cube: CubeVerdict) -> float:
    """It differs from a double by exactly the loss, once all three are printed.

    Rounding has to show somewhere. It is put here because the taker's table shares the others.
    """
    gap = round(cube.no_double - cube.doubled, _DECIMALS)
    return round(round(cube.doubled, _DECIMALS) + gap, _DECIMALS)


def _answers(cube: CubeVerdict, made: str) -> Iterator[CubeRow]:
    for answer in ("take", "pass", *(["beaver"] if "beaver" in (cube.answer, made) else [])):
        loss = cube.after(answer) - cube.doubled
        yield CubeRow(answer, -cube.after(answer), loss, answer == cube.answer, answer == made)


def _doubles(cube: CubeVerdict, made: str) -> Iterator[CubeRow]:
    """A double is judged by its best answer, whichever one the opponent gave."""
    best, doubled = max(cube.no_double, cube.doubled), made == "double"
    no_double, loss = printed_no_double(cube), best - cube.no_double
    yield CubeRow("no double", no_double, loss, not cube.is_double, made == "no double")
    for answer in ("beaver" if cube.answer == "beaver" else "take", "pass"):
        action, equity = f"double/{answer}", cube.after(answer)
        if answer == cube.answer:
            yield CubeRow(action, equity, best - equity, cube.is_double, doubled)
        else:
            yield CubeRow(action, equity, None, is_best=False, is_made=False)
