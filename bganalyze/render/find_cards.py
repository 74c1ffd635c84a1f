"""A decision as something to study: a question, its answer, and where it arose."""

from collections.abc import Mapping
from typing import NamedTuple

from bganalyze.app.find import Found
from bganalyze.render.board import terms
from bganalyze.render.mistake_boards import right_answer
from bganalyze.render.text import decisions
from bganalyze.render.text.review import board_of
from bganalyze.reports.table import Cell, Table
from bganalyze.review.decisions import Decision, Kind
from bganalyze.rules.cube import LEFT, Players, other
from bganalyze.rules.game import GameState
from bganalyze.rules.spelling import write_dice


class Card(NamedTuple):
    row: Mapping[str, Cell]
    decision: Decision

    @property
    def players(self) -> Players:
        names = str(self.row["player"]), str(self.row["opponent"])
        return names if self.decision.seat == LEFT else names[::-1]

    @property
    def board(self) -> GameState:
        return board_of(self.decision)

    @property
    def xgid(self) -> str:
        return str(self.row["xgid"])

    @property
    def setting(self) -> str:
        """The score, seen by the player who decides."""
        row = self.row
        needs = f" You need {row['away']}, and your opponent needs {row['opponent_away']}."
        return f"{terms(self.board)}.{needs if row['length'] else ''}"

    @property
    def question(self) -> str:
        state = self.decision.state
        double = "double" if state.cube.owner is None else "redouble"
        if self.decision.kind is Kind.RESIGNATION:
            return "Do you resign, or play on?"
        if self.decision.kind is Kind.ANSWER:
            answers = "take, pass or beaver" if state.rules.allows_beavers else "take or pass"
            return f"Your opponent {double}s to {state.cube_if_taken.value}. Do you {answers}?"
        return f"How do you play {write_dice(state.dice)}?" if state.dice else f"Do you {double}?"

    @property
    def answer(self) -> str:
        return right_answer(self.decision)

    @property
    def done(self) -> str:
        return f"{self.row['player']} {decisions.what_was_done(self.decision)}"

    @property
    def judgement(self) -> str:
        return decisions.judgement(self.decision)

    @property
    def analysis(self) -> tuple[Table | None, list[str]]:
        each, state = self.decision, self.decision.state
        if each.cube:
            reasons = decisions.cube_reasons(each.cube, self.players[other(state.seat)], each.kind)
            return decisions.cube_table(each.cube, each.kind, each.made), reasons
        if each.resignation:
            return None, decisions.resignation_reasons(each, self.players[each.seat])
        notes = decisions.play_notes(state, each.candidates)
        return decisions.plays_table(state, each.candidates, each.played), notes

    @property
    def source(self) -> str:
        row = self.row
        day = f" on {row['date']}" if row["date"] else ""
        line = f", line {row['line']}" if row["line"] else ""
        place = f"game {row['game']}, move {row['move']}"
        return f"Against {row['opponent']}{day}, {place} ({row['path']}{line})"


def cards_of(found: Found) -> list[Card]:
    return list(map(Card, found.table.records(), found.decisions()))
