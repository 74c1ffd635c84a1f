import random
from functools import cache

import pytest

from tests import corpus, planting
from tests.helpers import SAMPLES, errors, faults, match_of


@corpus.needs_corpus
def test_valid_files_have_no_error_and_the_expected_score():
    rows = corpus.rows("valid")
    assert rows
    for row in rows:
        match = match_of(corpus.FOLDER / row["file"])
        assert errors(match) == [], row["file"]
        assert "{}-{}".format(*match.score) == row["score"], row["file"]
        assert match.length == int(row["length"]), row["file"]
        assert len(match.games) == int(row["games"]), row["file"]


@corpus.needs_corpus
@pytest.mark.parametrize(("verdict", "findings"), [("invalid", errors), ("judgement", faults)])
def test_faulty_files_are_faulted_on_the_expected_line(verdict, findings):
    rows = corpus.rows(verdict)
    assert rows
    for row in rows:
        lines = [line for _, line in findings(match_of(corpus.FOLDER / row["file"]))]
        assert int(row["line"]) in lines, row["file"]


@cache
def valid_matches():
    real = (
        [path for path in corpus.valid_files()[::6] if path.stat().st_size < 30_000]
        if corpus.FOLDER
        else []
    )
    return [match_of(path) for path in (*sorted(SAMPLES.glob("[me]*/*.mat")), *real)]


@pytest.mark.parametrize("planter", planting.FAULTS, ids=lambda planter: planter.__name__)
def test_a_planted_fault_is_found_on_its_own_line_and_nearly_always_alone(planter):
    cases = list(planting.planted(planter, valid_matches(), random.Random(1), 100))
    found = [(line, [at for _, at in errors(match_of(text))]) for _, text, line in cases]
    assert len(found) == 100
    assert all(line in lines for line, lines in found)
    assert sum(lines == [line] for line, lines in found) >= 90
