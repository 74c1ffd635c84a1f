"""The choices in a decision, with their figures written out as the review shows them."""

from typing import NamedTuple

from bganalyze.equity.values import Chances, Depth
from bganalyze.render.text.decisions import printed_equity
from bganalyze.review.cube_table import cube_rows
from bganalyze.review.decisions import Decision, Kind
from bganalyze.rules.position import Position


class Choice(NamedTuple):
    """A play, a cube action or a resignation. All of it is seen by the player who decides."""

    name: str
    equity: float
    loss: float | None  # None for an answer that the opponent should not give
    is_best: bool
    is_made: bool
    depth: Depth | None = None
    standard_error: float | None = None
    chances: Chances | None = None
    after: Position | None = None


def choices_of(decision: Decision, most_plays: int, answer: str = "") -> list[Choice]:
    """The play that was made is among them, however low it ranks. `answer` is a double's."""
    choices = _choices(decision, most_plays)
    if answer:
        # A double has one row for a pass, and one for a take or a beaver.
        row = 2 if answer == "pass" else 1
        choices = [each._replace(is_made=at == row) for at, each in enumerate(choices)]
    best = next((each.equity for each in choices if each.is_best), 0.0)
    return [
        each if each.loss is None else each._replace(equity=printed_equity(best, each.loss))
        for each in choices
    ]


def _choices(decision: Decision, most_plays: int) -> list[Choice]:
    if cube := decision.cube:
        chances = cube.taker if decision.kind is Kind.ANSWER else cube.taker.flipped()
        rows = cube_rows(cube, decision.kind, decision.made)
        return [Choice(*row, cube.depth, cube.standard_error, chances) for row in rows]
    if on := decision.playing_on:
        return [
            Choice(decision.best, on.equity, 0, True, False, on.depth, None, on.chances),
            Choice(decision.made, on.equity - decision.loss, decision.loss, False, True),
        ]
    played_first = sorted(decision.candidates, key=lambda each: each.after != decision.played)
    return [
        Choice(
            name=decision.name(each.after),
            equity=each.equity,
            loss=each.loss,
            is_best=rank == 0,
            is_made=each.after == decision.played,
            depth=each.depth,
            standard_error=each.standard_error,
            chances=each.chances,
            after=each.after,
        )
        for rank, each in enumerate(decision.candidates)
        if each in played_first[:most_plays]
    ]


def loss_text(loss: float | None) -> str:
    return f"{loss:.3f}" if loss and round(loss, 3) else ""


def figures(choice: Choice) -> dict[str, str]:
    error = choice.standard_error
    return {
        "equity": f"{choice.equity:+z.3f}",
        "loss": loss_text(choice.loss),
        "depth": str(choice.depth or ""),
        "error": "" if error is None else f"±{error:.3f}",
    }


def percentages(chances: Chances) -> list[list[str]]:
    """Wins, gammons and backgammons: the player's, and then the opponent's."""
    return [[f"{100 * each:z.1f}" for each in side[:3]] for side in (chances, chances.flipped())]
