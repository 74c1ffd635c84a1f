from tests.helpers import SAMPLES

RATED = "report", SAMPLES / "matches/amber-indigo.sgf", "--analyze", "--engine=stored"


def test_an_overview_leaves_out_the_tables_that_one_match_cannot_fill(run):
    text = run(*RATED).stdout
    assert "Ratings" in text
    assert "Form, by month" not in text
    assert "too few to tell" not in text


def test_a_leaks_table_with_too_few_matches_says_so(run):
    assert "Nobody has enough rated matches" in run(*RATED, "--table=leaks").stdout
