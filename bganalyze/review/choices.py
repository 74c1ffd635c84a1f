"""The choices in a decision as the player sees them, and those that a rollout cannot tell apart."""

from collections.abc import Iterator, Sequence
from math import hypot
from typing import NamedTuple

from bganalyze.equity.cube import CubeVerdict
from bganalyze.equity.pr import STANDARD_ERRORS_IN_95_PERCENT
from bganalyze.equity.values import DOUBLE_PASS, Candidate
from bganalyze.review.decisions import Kind

_DECIMALS = 3


class CubeRow(NamedTuple):
    action: str
    equity: float
    loss: float | None  # None for an answer that the opponent should not give
    is_best: bool
    is_made: bool


def cube_rows(cube: CubeVerdict, kind: Kind, made: str = "", answer: str = "") -> list[CubeRow]:
    """`made` is the action that was taken, if one was, and `answer` is what a double got."""
    rows = list(_answers(cube, made) if kind is Kind.ANSWER else _doubles(cube, made))
    if answer:  # a double has one row for a take or a beaver, and then one for a pass
        return [row._replace(is_made=row is rows[2 if answer == "pass" else 1]) for row in rows]
    return rows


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


def _is_noise(gap: float, *errors: float) -> bool:
    return abs(gap) < STANDARD_ERRORS_IN_95_PERCENT * hypot(*errors)


def plays_too_close(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The plays that a rollout cannot tell from the best one."""
    if not candidates or (best := candidates[0].standard_error) is None:
        return []
    return [
        play
        for play in candidates[1:]
        if play.standard_error is not None and _is_noise(play.loss, best, play.standard_error)
    ]


def is_double_too_close(cube: CubeVerdict) -> bool:
    if (error := cube.standard_error) is None:
        return False
    # What a pass is worth is known exactly.
    return _is_noise(cube.doubled - cube.no_double, error, 0 if cube.answer == "pass" else error)


def is_answer_too_close(cube: CubeVerdict) -> bool:
    error = cube.standard_error
    return error is not None and _is_noise(cube.double_take - DOUBLE_PASS, error)
