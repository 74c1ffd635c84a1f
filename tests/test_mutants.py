import pytest

from tests import fuzzing


@pytest.mark.parametrize("reader", ["text", "sgf", "json", "xg", "id", "csv", "xlsx", "event"])
def test_damaged_input_is_read_or_refused_but_never_raises(reader):
    accepted = [fuzzing.try_mutant(reader, seed) for seed in range(150)]
    assert set(accepted) == {True, False}
