"""A decision or a ranking of plays, as tables and sentences that every format shares."""

from collections.abc import Sequence
from typing import Any

from bganalyze.engine.method import COUNTING_RULE, EngineName, RatingMethod
from bganalyze.equity.cube import CubeVerdict
from bganalyze.equity.values import Candidate, Chances
from bganalyze.render.tables import text_table
from bganalyze.render.terminal import Styler, safe
from bganalyze.reports.columns import LOSS
from bganalyze.reports.table import Cell, Column, ColumnType, Table
from bganalyze.review.choices import (
    cube_rows,
    is_answer_too_close,
    is_double_too_close,
    plays_too_close,
)
from bganalyze.review.decisions import Decision, Kind
from bganalyze.rules.cube import other, seat_name
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import name_play, write_dice
from bganalyze.rules.position import Position

DEPTH_NOTE = "A play of lesser depth is measured against the best play at that depth."
_CUBE_VERBS = {
    "double": "doubled", "no double": "did not double", "take": "took", "pass": "passed",
    "beaver": "beavered",
}  # fmt: skip
_MARK = Column("", ColumnType.TEXT, "Marks the best choice, and the one that was played.")
_ACTION = Column("action", ColumnType.TEXT, "The cube action, with its answer.")
_EQUITY = Column("equity", ColumnType.FIGURE, "What the choice is worth on average.", decimals=3)
_STANDARD_ERROR = Column(
    "standard_error", ColumnType.FIGURE, "How far off a rollout may be.", "std error", decimals=3
)
_PLAY_COLUMNS = (
    _MARK,
    Column("play", ColumnType.TEXT, "The steps of the play."),
    _EQUITY,
    LOSS,
    Column("depth", ColumnType.TEXT, "How far ahead the engine looked."),
    _STANDARD_ERROR,
    Column("win_chance", ColumnType.PERCENTAGE, "The chance of winning the game.", "wins"),
    Column(
        "gammon_chance", ColumnType.PERCENTAGE, "The chance of winning a gammon.", "gammons won"
    ),
    Column("gammon_risk", ColumnType.PERCENTAGE, "The chance of losing a gammon.", "gammons lost"),
)


def what_was_done(decision: Decision) -> str:
    if decision.resignation:
        return decision.made.replace("resign", "resigned")
    dice = decision.state.dice
    return f"played {write_dice(dice)}: {decision.made}" if dice else _CUBE_VERBS[decision.made]


def judgement(decision: Decision) -> str:
    """Such as `blunder (wrong pass), loses 0.120 or 2.1% of the match`."""
    if not decision.grade:
        return f"close, loses {decision.loss:.3f}" if round(decision.loss, 3) else "right"
    kind = f" ({decision.cube_error.replace('-', ' ')})" if decision.cube_error else ""
    cost = "" if decision.state.rules.is_money else f" or {decision.cost:.1%} of the match"
    at_least = "at least " if decision.resignation else ""
    return f"{decision.grade}{kind}, loses {at_least}{decision.loss:.3f}{cost}"


def _name(state: GameState, after: Position) -> str:
    return name_play(state.position, state.dice or (0, 0), after)


def _mark(is_best: bool, is_made: bool, made: str) -> str:
    return ", ".join(word for word, applies in (("best", is_best), (made, is_made)) if applies)


def printed_equity(best: float, loss: float) -> float:
    """An equity that differs from the best one by exactly its loss, once both are printed."""
    return round(best, _EQUITY.decimals) - round(loss, LOSS.decimals)


def plays_table(
    state: GameState,
    candidates: Sequence[Candidate],
    played: Position | None = None,
    asked: Sequence[Position] = (),
) -> Table:
    is_rolled_out = any(each.standard_error is not None for each in candidates)
    rows: list[list[Cell]] = [
        [
            _mark(
                c is candidates[0],
                c.after in (played, *asked),
                "played" if c.after == played else "yours",
            ),
            _name(state, c.after),
            printed_equity(candidates[0].equity, c.loss),
            c.loss,
            str(c.depth),
            *([c.standard_error] if is_rolled_out else []),
            c.chances.win,
            c.chances.gammon,
            c.chances.lose_gammon,
        ]
        for c in candidates
    ]
    columns = [each for each in _PLAY_COLUMNS if is_rolled_out or each is not _STANDARD_ERROR]
    return Table("plays", columns, rows)


def play_notes(state: GameState, candidates: Sequence[Candidate]) -> list[str]:
    """What a reader should know about a ranking of plays."""
    notes = [DEPTH_NOTE] if len({each.depth for each in candidates}) > 1 else []
    if len(candidates) > 1 and not any(round(each.loss, LOSS.decimals) for each in candidates):
        notes.append("These plays are all worth the same.")
    elif close := [_name(state, each.after) for each in plays_too_close(candidates)]:
        best = _name(state, candidates[0].after)
        notes.append(f"The rollout cannot tell {best} from {' or '.join(close)}.")
    return notes


def plays_text(
    state: GameState,
    candidates: Sequence[Candidate],
    played: Position | None,
    style: Styler,
    asked: Sequence[Position] = (),
) -> str:
    notes = (style(note, "dim") for note in play_notes(state, candidates))
    return "\n".join([text_table(plays_table(state, candidates, played, asked), style), *notes])


def cube_table(
    cube: CubeVerdict, kind: Kind = Kind.DOUBLE, made: str = "", answer: str = ""
) -> Table:
    choices = cube_rows(cube, kind, made, answer)
    best = next(choice.equity for choice in choices if choice.is_best)
    rows: list[list[Cell]] = [
        [
            _mark(is_best, is_made, "doubled" if made == "double" and not answer else "chosen"),
            action,
            printed_equity(best, loss) if loss else equity,
            loss,
        ]
        for action, equity, loss, is_best, is_made in choices
    ]
    return Table("cube", [_MARK, _ACTION, _EQUITY, LOSS], rows)


def cube_reasons(cube: CubeVerdict, taker: str, kind: Kind = Kind.DOUBLE) -> list[str]:
    right = f"answer: {cube.answer}" if kind is Kind.ANSWER else f"action: {cube.right_action}"
    error = "" if cube.standard_error is None else f", standard error {cube.standard_error:.3f}"
    reasons = [
        f"Right {right} ({cube.depth}{error}).",
        chances_in_words(cube.taker, taker),
        _take_point(cube),
    ]
    if kind is not Kind.ANSWER and is_double_too_close(cube):
        reasons.append("The rollout cannot tell a double from no double.")
    if is_answer_too_close(cube):
        reasons.append("The rollout cannot tell a take from a pass.")
    elif not round(cube.double_take - cube.double_pass, LOSS.decimals):
        reasons.append("A take and a pass are worth the same.")
    return reasons


def chances_in_words(chances: Chances, player: str) -> str:
    win, gammon, _, lose_gammon, _ = chances
    if not gammon and not lose_gammon:
        return f"{player} wins {win:.1%}, and no gammons are in play."
    return f"{player} wins {win:.1%}, with {gammon:.1%} gammons, and is gammoned {lose_gammon:.1%}."


def _take_point(cube: CubeVerdict) -> str:
    plain = f"{cube.take_point:.1%}"
    if cube.live_take_point is None:
        return f"The take point is {plain}, before gammons and recubes."
    if (live := f"{cube.live_take_point:.1%}") == plain:
        return f"The take point is {plain}."
    return f"The take point is about {live} with gammons and recubes, and {plain} without."


def cube_text(
    cube: CubeVerdict, taker: str, kind: Kind, made: str, style: Styler, answer: str = ""
) -> str:
    table = text_table(cube_table(cube, kind, made, answer), style)
    return "\n".join([table, *cube_reasons(cube, taker, kind)])


def resignation_reasons(decision: Decision, player: str) -> list[str]:
    if not decision.resignation or not decision.playing_on:
        return []
    roll = "this roll" if decision.state.dice else "the worst next roll"
    return [
        f"Resigning is worth {decision.resignation.equity:.3f}, "
        f"and playing on is worth {decision.playing_on.equity:.3f} ({decision.depth}).",
        f"After {roll}, {chances_in_words(decision.playing_on.chances, player)}",
        "A resignation is no part of PR.",
    ]


def decision_text(decision: Decision, players: tuple[str, str], style: Styler) -> str:
    """The analysis behind a decision of any kind."""
    state = decision.state
    if decision.cube:
        taker = safe(seat_name(players, other(state.seat)))
        return cube_text(decision.cube, taker, decision.kind, decision.made, style, decision.answer)
    if decision.resignation:
        return "\n".join(resignation_reasons(decision, safe(seat_name(players, decision.seat))))
    return plays_text(state, decision.candidates, decision.played, style)


def comment_text(comments: Sequence[str]) -> str:
    return "Comment: " + "\n         ".join(map(safe, comments)) if comments else ""


def candidates_json(state: GameState, candidates: Sequence[Candidate]) -> list[dict[str, Any]]:
    return [
        {"play": _name(state, c.after), "equity": c.equity, "loss": c.loss}
        | _depth_json(c)
        | c.chances._asdict()
        for c in candidates
    ]


def cube_json(cube: CubeVerdict) -> dict[str, Any]:
    return {
        "no_double": cube.no_double,
        "double_take": cube.double_take,
        "double_pass": cube.double_pass,
        "right_action": cube.right_action,
        "taker": cube.taker._asdict(),
        "take_point": cube.take_point,
        "live_take_point": cube.live_take_point,
    } | _depth_json(cube)


def _depth_json(found: Candidate | CubeVerdict) -> dict[str, Any]:
    error = {} if found.standard_error is None else {"standard_error": found.standard_error}
    return {"plies": found.plies, "depth": str(found.depth), **error}


def method_json(method: RatingMethod) -> dict[str, Any]:
    return {
        "engine": EngineName.AUTO if method.prefers_stored else method.engine,
        "version": f"{method.engine} {method.version}" if method.prefers_stored else method.version,
        "level": method.level_name,
        "counting_rule": COUNTING_RULE,
    }
