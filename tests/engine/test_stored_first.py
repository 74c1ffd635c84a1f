"""`--engine auto`."""

import pytest

import bganalyze
from tests.review.rating import rated

# The file calls Ann's 31 a loss of 0.5, which no engine would. Bob's reply has no analysis.
HALF_ANALYSED = (
    "(;FF[4]GM[6]MI[length:0][game:0][ws:0][bs:0]PW[Ann]PB[Bob]"
    ";W[31hefe]A[1][xuxw E ver 3 0.5 0.1 0 0.1 0 0.6 2C 0 1 0 1]"
    "[hefe E ver 3 0.5 0.1 0 0.1 0 0.1 2C 0 1 0 1]"
    ";B[42lpln]C[Make the point.])"
)


def plays(engine):
    [match] = bganalyze.read_content(HALF_ANALYSED)
    review = rated(match, engine=engine)
    return [(each.engine, each.loss) for each in review.decisions if each.kind == "checker"]


def test_the_file_comes_first_and_the_engine_rates_the_rest():
    assert plays("auto") == [("stored", pytest.approx(0.5)), plays("builtin")[1]]


def test_nothing_is_left_out():
    [match] = bganalyze.read_content(HALF_ANALYSED)
    assert rated(match, engine="auto").left_out == []


def test_each_mistake_says_what_rated_it(run, tmp_path):
    (path := tmp_path / "half.sgf").write_text(HALF_ANALYSED)
    text = run("analyze", path, "--engine=auto", "--level=quick", "--jobs=1").stdout
    assert text.index("from the file's own analysis") < text.index("rated by builtin")


@pytest.mark.parametrize("command", [("show", "--move=2"), ("analyze",), ("analyze", "--top=0")])
def test_a_comment_is_shown_once_beside_its_move(run, tmp_path, command):
    (path := tmp_path / "half.sgf").write_text(HALF_ANALYSED)
    before, _ = run(*command, path).stdout.split("Make the point.")
    assert "move 2" in before.rsplit("Game 1, ", 1)[1]
