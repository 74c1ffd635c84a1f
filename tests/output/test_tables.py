from bganalyze.render.tables import text_table
from bganalyze.render.terminal import Styler
from bganalyze.reports.table import Column, ColumnType, Table


def test_a_table_too_wide_for_the_terminal_goes_on_under_the_players_names():
    columns = [Column(name, ColumnType.TEXT, "") for name in ("rank", "player", "wins", "losses")]
    table = Table("standings", columns, [[1, "Ann", 3, 0]])
    assert text_table(table, Styler(columns=20)).split("\n") == [
        "rank  player  wins",
        "────  ──────  ────",
        "   1  Ann        3",
        "",
        "player  losses",
        "──────  ──────",
        "Ann          0",
    ]
