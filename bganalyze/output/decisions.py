"""A decision or a ranking of plays, as tables and sentences that every format shares."""

from collections.abc import Sequence

from bganalyze.equity.values import Candidate
from bganalyze.output.match_json import JsonObject
from bganalyze.output.tables import text_table
from bganalyze.output.terminal import Styler
from bganalyze.reports.columns import LOSS
from bganalyze.reports.table import Cell, Column, Holds, Table
from bganalyze.review.decisions import CubeVerdict, Decision
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position
from bganalyze.rules.spelling import name_play, write_dice

DEPTH_NOTE = "Each loss is against the best play at the same depth."
_CUBE_VERBS = {
    "double": "doubled", "no double": "did not double", "take": "took", "pass": "passed",
    "beaver": "beavered",
}  # fmt: skip
_MARK = Column("", Holds.TEXT, "Marks the best choice, and the one that was played.")
_ACTION = Column("action", Holds.TEXT, "The cube action, with its answer.")
_EQUITY = Column("equity", Holds.FIGURE, "What the choice is worth on average.", decimals=3)
_PLAY_COLUMNS = (
    _MARK,
    Column("play", Holds.TEXT, "The steps of the play."),
    _EQUITY,
    LOSS,
    Column("depth", Holds.TEXT, "How far ahead the engine looked."),
    Column("win_chance", Holds.PERCENTAGE, "The chance of winning the game."),
    Column("gammon_chance", Holds.PERCENTAGE, "The chance of winning a gammon."),
)


def what_was_done(decision: Decision) -> str:
    dice = decision.state.dice
    return f"played {write_dice(dice)}: {decision.made}" if dice else _CUBE_VERBS[decision.made]


def judgement(decision: Decision) -> str:
    """Such as `blunder (wrong pass), loses 0.120 or 2.1% of the match`."""
    if not decision.grade:
        return f"close, loses {decision.loss:.3f}" if round(decision.loss, 3) else "right"
    kind = f" ({decision.cube_error.replace('-', ' ')})" if decision.cube_error else ""
    cost = "" if decision.state.rules.is_money else f" or {decision.cost:.1%} of the match"
    return f"{decision.grade}{kind}, loses {decision.loss:.3f}{cost}"


def _name(state: GameState, after: Position) -> str:
    return name_play(state.position, state.dice or (0, 0), after)


def plays_table(
    state: GameState, candidates: Sequence[Candidate], played: Position | None = None
) -> Table:
    rows: list[list[Cell]] = [
        [
            "played" if c.after == played else "best" if c is candidates[0] else "",
            _name(state, c.after),
            c.equity,
            c.loss,
            f"{c.plies}-ply" if c.plies else "rollout",
            *c.chances[:2],
        ]
        for c in candidates
    ]
    return Table("plays", _PLAY_COLUMNS, rows)


def plays_text(
    state: GameState, candidates: Sequence[Candidate], played: Position | None, style: Styler
) -> str:
    table = text_table(plays_table(state, candidates, played), style)
    is_mixed = len({candidate.plies for candidate in candidates}) > 1
    return f"{table}\n{style(DEPTH_NOTE, 'dim')}" if is_mixed else table


def cube_table(cube: CubeVerdict) -> Table:
    right = "no double" if not cube.is_double else "double/pass" if cube.answer == "pass" else None
    taken = "double/beaver" if cube.answer == "beaver" else "double/take"
    equities = {
        "no double": cube.no_double,
        taken: cube.double_take,
        "double/pass": cube.double_pass,
    }
    rows: list[list[Cell]] = [
        ["best" if action == (right or taken) else "", action, equity]
        for action, equity in equities.items()
    ]
    return Table("cube", [_MARK, _ACTION, _EQUITY], rows)


def cube_reasons(cube: CubeVerdict, taker: str) -> list[str]:
    win, gammon, _, lose_gammon, _ = cube.taker
    return [
        f"Right action: {cube.right_action}" + (f" ({cube.plies}-ply)." if cube.plies else "."),
        f"{taker} wins {win:.1%}, with {gammon:.1%} gammons, and is gammoned {lose_gammon:.1%}.",
        f"The take point is {cube.take_point:.1%}, before gammons and recubes.",
    ]


def candidates_json(state: GameState, candidates: Sequence[Candidate]) -> list[JsonObject]:
    return [
        {"play": _name(state, c.after), "equity": c.equity, "loss": c.loss, "plies": c.plies}
        | c.chances._asdict()
        for c in candidates
    ]


def cube_json(cube: CubeVerdict) -> JsonObject:
    return {
        "no_double": cube.no_double,
        "double_take": cube.double_take,
        "double_pass": cube.double_pass,
        "right_action": cube.right_action,
        "taker": cube.taker._asdict(),
        "take_point": cube.take_point,
        "plies": cube.plies,
    }
