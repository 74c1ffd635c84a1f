"""A mistake's map of the 21 rolls that follow, with the reply to each for a script to draw."""

from typing import NamedTuple

from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.pages.picture import arrows_of, board_data, shown_cube
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.why import Reply, RollRow, Why
from bganalyze.rules.dice import ways
from bganalyze.rules.plays import DANCE, play_reaching, write_dice, write_play

_FULL_SHADE = 0.1  # in equity. A map whose gaps are all smaller stays pale


class Square(NamedTuple):
    roll: str
    figure: str
    shade: float  # from -1 to 1. It is below 0 if the roll favours the choice made
    remark: str = ""


class RollMap(NamedTuple):
    squares: list[Square]  # those that make most of the difference come first
    choices: list[str]
    data: list[JsonObject]  # for each choice, its board and the reply to each roll


def roll_map(decision: Decision, why: Why, has_after: bool) -> RollMap:
    """Its equities are those of the player who decides, as in the table above it.

    The position after each reply is most of the data, so it is given only where it can be shown.
    """
    rows = sorted(why.rolls, key=lambda row: -ways(row.dice) * _square(decision, row).shade)
    squares = [_square(decision, row) for row in rows]
    full = max(_FULL_SHADE, *(abs(each.shade) for each in squares))
    squares = [each._replace(shade=round(each.shade / full, 2)) for each in squares]
    # No roll follows a pass, so a taker has only the take to look at.
    is_answer = decision.kind is Kind.ANSWER
    shown = [name for name in why.choices if not (is_answer and name == "no double")]
    choices = [_choice(decision, why, name, has_after) for name in shown]
    labels = ["take"] if is_answer else shown if decision.cube else ["best", "played"]
    return RollMap(squares, labels, choices)


def _square(decision: Decision, row: RollRow) -> Square:
    """Its shade is still in equity."""
    roll, gap = write_dice(row.dice), row.gap
    if decision.kind is Kind.DOUBLE:
        remark = f"Loses the market by {row.by:.2f}" if row.loses_market else ""
        return Square(roll, f"{row.loses_market:.0%}", row.loses_market * row.by, remark)
    if decision.cube:
        taken = row.replies[0 if decision.cube.is_double else 1].equity
        gap = (taken - decision.cube.double_pass) * (1 if decision.best == "pass" else -1)
    return Square(roll, f"{gap:+z.2f}", gap)


def _choice(decision: Decision, why: Why, name: str, has_after: bool) -> JsonObject:
    at = why.choices.index(name)
    state = why.rolls[0].replies[at].state
    state = state._replace(cube=state.cube_if_taken) if name == "double/take" else state
    is_answer = decision.kind is Kind.ANSWER
    return board_data(state, state.position) | {
        "name": "take" if is_answer else name,
        "isBest": decision.best == "take" if is_answer else at == 0,
        "turn": state.seat,
        "cube": shown_cube(state),
        "replies": {
            write_dice(row.dice): _reply(row.replies[at], is_answer, has_after) for row in why.rolls
        },
    }


def _reply(reply: Reply, is_answer: bool, has_after: bool) -> JsonObject:
    position = reply.state.position
    steps = play_reaching(position, reply.state.dice or (0, 0), reply.after)
    return {
        "name": write_play(steps) or DANCE,
        "equity": f"{-reply.equity if is_answer else reply.equity:+z.3f}",
        "arrows": arrows_of(position.mover, steps),
        "after": has_after and board_data(reply.state, reply.after),
    }
