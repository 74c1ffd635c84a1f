import re

import pytest

from tests.helpers import SAMPLES, SHORT_MATCH


def test_each_table_asked_for_is_shown_once_and_in_that_order(run):
    tables = "--table", "results", "--table", "Standings", "--table", "results"
    output = run("standings", SAMPLES / "event", *tables, "-f", "markdown").stdout
    assert re.findall(r"^## (\w+)", output, re.MULTILINE) == ["Results", "Standings"]


def test_two_tables_are_refused_as_csv(run):
    result = run("standings", SHORT_MATCH, "--table", "results", "--table", "progress", "-f", "csv")
    assert result.exit_code == 2
    assert "CSV holds one table" in result.stderr


@pytest.mark.parametrize("table", ["crosstable", "progress", "discrepancies"])
def test_a_table_with_nothing_in_it_can_be_asked_for(run, table):
    assert run("standings", SAMPLES / "matches", "--table", table, "-f", "csv").exit_code == 0
