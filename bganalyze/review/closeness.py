"""Whether a rollout can tell two choices apart."""

from collections.abc import Sequence
from math import hypot

from bganalyze.equity.cube import CubeVerdict
from bganalyze.equity.pr import STANDARD_ERRORS_IN_95_PERCENT
from bganalyze.equity.values import DOUBLE_PASS, Candidate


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
