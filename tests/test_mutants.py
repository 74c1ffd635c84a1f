import pytest

from tests import fuzzing


@pytest.mark.parametrize("reader", ["text", "sgf", "json", "xg", "id", "csv", "xlsx", "event"])
def test_damaged_input_is_read_or_refused_but_never_raises(reader):
    accepted = [fuzzing.try_mutant(reader, seed) for seed in range(150)]
    assert set(accepted) == {True, False}


@pytest.mark.parametrize(
    ("reader", "seed"),
    [
        pytest.param("text", 1148, id="two games with one number, written as SGF"),
        pytest.param("json", 2710, id="a declined resignation after a roll with no play"),
        pytest.param("json", 2731, id="a beaver written as a double, with a wrong value"),
        pytest.param("sgf", 117, id="a tag with an endless name"),
        pytest.param("sgf", 5442, id="a line break in a name, in an illegal-play record"),
        pytest.param("xg", 20, id="a NUL in a comment"),
        pytest.param("xg", 1033, id="an impossible character in a comment"),
        pytest.param("xg", 6891, id="a score of ten digits"),
    ],
)
def test_mutants_that_once_raised(reader, seed):
    assert fuzzing.try_mutant(reader, seed) == (seed not in (1033, 6891))
