import pytest

import bganalyze
from tests.helpers import SHORT_MATCH


@pytest.mark.parametrize(
    "options", [{"encoding": "morse"}, {"variant": "chess"}, {"auto_doubles": -1}]
)
def test_a_bad_reading_option_is_refused_at_once(options):
    with pytest.raises(bganalyze.InputError):
        bganalyze.Reading(**options)


@pytest.mark.parametrize("options", [{"level": "x"}, {"engine": "x"}, {"jobs": 0}])
def test_a_bad_analysis_option_is_refused(options):
    with pytest.raises(bganalyze.InputError):
        bganalyze.analyze([], **options)


def test_options_are_plain_words():
    reading = bganalyze.Reading(variant="Backgammon", encoding="utf-8-sig")
    [match] = bganalyze.read_content(SHORT_MATCH.read_text().encode("utf-8-sig"), reading=reading)
    assert repr(match) == "<Match '': ('Cobalt', 'Saffron'), 3-0, valid>"
