import subprocess
import sys

import pytest

import bganalyze
from bganalyze.app.report import report_items
from bganalyze.reports.table import ColumnType
from tests.helpers import SAMPLES

TYPES = {
    ColumnType.FLAG: bool,
    ColumnType.COUNT: int,
    ColumnType.FIGURE: float,
    ColumnType.PERCENTAGE: float,
}


@pytest.fixture(scope="module")
def report():
    rated = bganalyze.analyze(bganalyze.read(SAMPLES / "matches/amber-indigo.sgf"), engine="stored")
    return report_items([*rated, *bganalyze.read(SAMPLES / "broken")])


def test_every_cell_is_of_its_columns_type(report):
    wrong = {
        (table.name, column.name)
        for table in report.data()
        for row in table.rows
        for column, cell in zip(table.columns, row, strict=True)
        if cell is not None and type(cell) is not TYPES.get(column.holds, str)
    }
    assert wrong == set()


def test_a_table_has_the_columns_that_it_declares(report):
    built = {table.name: set(table.columns) for table in report.data()}
    assert built == {name: set(spec.columns) for name, spec in report.specs.items()}


def test_the_command_line_starts_without_pandas_or_rich():
    code = (
        "import sys, bganalyze.cli.app as cli; cli.build_app(); "
        "print({'pandas', 'rich.style'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
