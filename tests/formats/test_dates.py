from datetime import date

import pytest

from bganalyze.formats.dates import WrittenDate, date_played, settle_dates
from tests.helpers import game, match_of, transcript


def day_of(text):
    tags = f'; [EventDate "{text}"]\n'
    return date_played(match_of(transcript(game("31: 8/5 6/5 |"), tags=tags)).record)


@pytest.mark.parametrize(
    "text",
    [
        "2024.01.27", "2024-1-27", "2024/01/27 19:30", "2024-01-27T19:30:00Z", "20240127",
        "27.01.2024", "27.1.24", "27. 1. 2024", "27/01/2024", "1/27/2024", "1/27/24 7:30 PM",
        "27-01-2024", "27 Jan 2024", "27-Jan-24", "January 27th, 2024", "2024 Jan 27",
        "Sat Jan 27 19:30:00 2024", "27. Januar 2024", "mardi 27 janvier 2024", "2024年1月27日",
    ],
)  # fmt: skip
def test_a_date_as_people_write_it(text):
    assert day_of(text) == date(2024, 1, 27)


def test_dots_put_the_day_first():
    assert day_of("03.04.2024") == date(2024, 4, 3)


@pytest.mark.parametrize(
    "text",
    ["03/04/2024", "03-04-2024", "24-01-27", "2024.??.??", "Jan 2024", "31.02.2024", "soon", ""],
)
def test_no_date_is_guessed(text):
    assert day_of(text) is None


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([("27/01/2024", "club")], date(2024, 4, 3)),
        ([("01/27/2024", "club")], date(2024, 3, 4)),
        ([("01/27/2024", "elsewhere")], date(2024, 3, 4)),
        ([("27/01/2024", "club"), ("01/27/2024", "elsewhere")], date(2024, 4, 3)),
        ([("27/01/2024", "club"), ("01/27/2024", "club")], None),
        ([("27.01.2024", "club"), ("2024/01/27", "club"), ("05/05/2024", "club")], None),
    ],
)
def test_the_rest_of_a_batch_settles_the_order(others, expected):
    written = [WrittenDate(*each) for each in [("03/04/2024", "club"), *others]]
    assert settle_dates(written)[0] == expected
