"""The recomputed score of a match, game by game or in a line."""

from collections.abc import Iterator

from bganalyze.diagnostics import Code
from bganalyze.render.tables import text_table
from bganalyze.render.terminal import Styler, safe
from bganalyze.render.text.check import concise, one_line
from bganalyze.replay.match import Game, Match
from bganalyze.reports.columns import GAME, WINNER
from bganalyze.reports.table import Cell, Column, ColumnType, Table
from bganalyze.rules.cube import LEFT, RIGHT
from bganalyze.rules.score import Ending, Win
from bganalyze.words import count_of, write_score

_COLUMNS = (
    GAME,
    WINNER,
    Column("ending", ColumnType.TEXT, "How the game ended."),
    Column("cube", ColumnType.TEXT, "The cube, times 2 for a gammon or 3 for a backgammon."),
    Column("points", ColumnType.COUNT, "The points won."),
    Column("score", ColumnType.TEXT, "The score after the game."),
    Column("notes", ColumnType.TEXT, "Where the file says something else, and the Crawford game."),
)


def headline(match: Match) -> str:
    """`Ann 7-2 Bob, match to 7`."""
    terms = f"match to {match.length}" if match.length else "money session"
    return f"{match.name(LEFT)} {write_score(match.score)} {match.name(RIGHT)}, {terms}"


def verdict(match: Match) -> str:
    errors = len(match.errors)
    if match.winner is not None:
        result = f"won by {match.name(match.winner)}"
    else:
        result = "unfinished" if match.length else count_of(len(match.games), "game")
    return f"{result}; " + (f"the record has {count_of(errors, 'error')}" if errors else "valid")


def score_line(match: Match, style: Styler) -> str:
    if not match.is_readable:
        return one_line(match.path, match.diagnostics[0], style) + "\n"
    status = style(safe(verdict(match)), "green" if match.valid else "red")
    return f"{style(safe(match.path), 'bold')}: {safe(headline(match))}, {status}\n"


def games_table(match: Match) -> Table:
    return Table("scoresheet", _COLUMNS, [_game_row(match, game) for game in match.games])


def scoresheet(match: Match, style: Styler) -> str:
    if not match.is_readable:
        return score_line(match, style)
    parts = (
        score_line(match, style),
        text_table(games_table(match), style) + "\n",
        concise(match, style),
    )
    return "\n".join(filter(None, parts))


def _game_row(match: Match, game: Game) -> list[Cell]:
    win, score = game.outcome.win, write_score(game.end_score)
    notes = "; ".join(_notes(match, game))
    if game.winner is None:
        return [game.number, None, Ending.UNFINISHED.value, str(game.cube), None, score, notes]
    ending = game.ending.replace("-", " ") + (f", {win.name.lower()}" if win > Win.SINGLE else "")
    ending = "match given up" if game.is_forfeit else ending
    worth = f"{game.cube} x {win:d}" if game.points == game.cube * win else str(game.cube)
    return [game.number, match.name(game.winner), ending, worth, game.points, score, notes]


def _notes(match: Match, game: Game) -> Iterator[str]:
    """Mostly where the file claims something else, whether by an error or an exporter's habit."""
    written, result = game.written, game.written.result
    if game.crawford:
        yield "Crawford"
    if game.is_after_match:
        yield "played after the match was won"
    codes = {found.code for found in match.diagnostics if found.game == game.number}
    if Code.WRONG_SCORE in codes and written.score:
        yield f"the file starts it at {write_score(written.score)}"
    if result and result.seat not in (game.winner, None):
        yield f"the file gives it to {match.name(result.seat or LEFT)}"
    if result and result.points != game.points:
        yield f"the file says {count_of(result.points, 'point')}"
    if not game.verified:
        yield "unverified"
