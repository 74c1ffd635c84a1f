from bganalyze.output.tables import text_table
from bganalyze.output.terminal import Paint
from bganalyze.reports.table import Table


def test_a_table_too_wide_for_the_terminal_goes_on_under_the_players_names():
    table = Table("standings", ["rank", "player", "wins", "losses"], [[1, "Ann", 3, 0]])
    assert text_table(table, Paint(columns=20)).split("\n") == [
        "rank  player  wins",
        "────  ──────  ────",
        "   1  Ann        3",
        "",
        "player  losses",
        "──────  ──────",
        "Ann          0",
    ]
