import pytest

from tests import fuzzing
from tests.helpers import SAMPLES, converted, game, match_of, transcript

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
WON = game(OPENING + "      Wins 1 point")
DECLARED = converted(match_of(SAMPLES / "broken/declared-illegal-play.mat"), "sgf")
ONCE_RAISED = {
    "two games with one number": (transcript(WON, " Game 1\n      Wins 1 point\n Game 1\n"), True),
    "a declined resignation after a roll with no play": (
        transcript(game("31: 8/5 6/5 | 42:\nResigns |\n65: 24/13 |")),
        False,
    ),
    "a beaver written as a double, with a wrong value": (
        transcript(game(OPENING + "Doubles => 2 | Doubles => 8\nTakes |\n65: 24/13 |")),
        False,
    ),
    "a long name over a game of one play": (
        (SAMPLES / "broken/result-column.mat").read_text().replace("Ann :", "Ann" * 12 + " :"),
        True,
    ),
    "a tag with an endless name": (DECLARED.replace("[Jacoby", "[" + "x" * 5000), True),
    "a line break in a name, in an illegal-play record": (DECLARED.replace("Ann", "\nAnn"), True),
}


@pytest.mark.parametrize("reader", ["text", "sgf", "json", "xg", "id", "csv", "xlsx", "event"])
def test_damaged_input_is_read_or_refused_but_never_raises(reader):
    accepted = [fuzzing.try_mutant(reader, seed) for seed in range(150)]
    assert set(accepted) == {True, False}


@pytest.mark.parametrize("case", ONCE_RAISED)
def test_input_that_once_raised(case):
    text, is_valid = ONCE_RAISED[case]
    fuzzing.use_match(text.encode())
    assert match_of(text).valid == is_valid


@pytest.mark.parametrize(
    ("seed", "is_read"),
    [
        pytest.param(20, True, id="a NUL in a comment"),
        pytest.param(1033, False, id="an impossible character in a comment"),
        pytest.param(6891, False, id="a score of ten digits"),
    ],
)
def test_xg_mutants_that_once_raised(seed, is_read):
    assert fuzzing.try_mutant("xg", seed) == is_read
