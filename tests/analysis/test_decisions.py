import pytest

from bganalyze.equity.values import Chances, CubeEvaluation
from bganalyze.notation.ids import read_id
from bganalyze.review.decisions import (
    cube_verdict,
    judge_answer,
    judge_double,
    no_double_counts,
)


def verdict(no_double, double_take, beavers=False):
    state = read_id(f"XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:{2 * beavers}:0:10")
    return cube_verdict(state, CubeEvaluation(no_double, double_take, 2, Chances(*[0.5] * 5)))


@pytest.mark.parametrize(
    ("no_double", "double_take", "doubled", "loss", "error"),
    [
        (0.6, 0.7, False, 0.1, "missed-double"),
        (0.8, 1.3, False, 0.2, "missed-cash"),
        (0.5, 0.2, True, 0.3, "early-double"),
        (1.1, 2.0, True, 0.1, "too-good"),
        (0.6, 0.7, True, 0, None),
        (1.1, 2.0, False, 0, None),
    ],
)
def test_the_doublers_errors(no_double, double_take, doubled, loss, error):
    assert judge_double(verdict(no_double, double_take), doubled) == (pytest.approx(loss), error)


@pytest.mark.parametrize(
    ("double_take", "answer", "loss", "error"),
    [
        (1.2, "take", 0.2, "wrong-take"),
        (0.7, "pass", 0.3, "wrong-pass"),
        (-0.2, "take", 0.2, "missed-beaver"),
        (0.3, "beaver", 0.3, "wrong-beaver"),
        (-0.2, "beaver", 0, None),
        (1.2, "pass", 0, None),
    ],
)
def test_the_takers_errors(double_take, answer, loss, error):
    cube = verdict(0.5, double_take, beavers=True)
    assert judge_answer(cube, double_take, answer) == (pytest.approx(loss), error)


@pytest.mark.parametrize(
    ("no_double", "double_take", "counts"),
    [
        (0.5, 0.4, True),
        (0.5, 0.6, True),
        (0.5, 0.2, False),
        (1.3, 2.5, False),
        (0.5, 0.5005, False),
        (-0.95, -1.0, False),
    ],
)
def test_not_doubling_counts_only_where_it_was_a_decision(no_double, double_take, counts):
    assert no_double_counts(verdict(no_double, double_take)) == counts
