"""A decision as a card to study, on a page, in a deck or in a terminal."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from bganalyze.render import decisions
from bganalyze.render.board import inline_board, terms
from bganalyze.reports.decisions import board_of
from bganalyze.reports.table import Cell, Table
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.position_types import PositionType, position_type
from bganalyze.review.reasons import reasons_for
from bganalyze.review.why import Why
from bganalyze.rules.cube import LEFT, Players, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import play_reaching, write_dice
from bganalyze.words import count_of


class Card(NamedTuple):
    decision: Decision
    players: Players  # by seat
    date: str = ""
    path: str = ""  # of the file, or nothing where `url` opens the move
    url: str = ""
    why: Why | None = None

    @property
    def player(self) -> str:
        return self.players[self.decision.seat]

    @property
    def board(self) -> GameState:
        return board_of(self.decision)

    @property
    def position_type(self) -> PositionType:
        return position_type(self.decision.state.position)

    @property
    def picture(self) -> Markup:
        """With the play made and the best play. The player who decides is at the bottom."""
        decision, state, played = self.decision, self.decision.state, self.decision.played
        made = play_reaching(state.position, state.dice, played) if state.dice and played else ()
        return inline_board(self.board, made, decision.seat, decision.best_play)

    def standing(self, seat: Seat) -> str:
        state = self.decision.state
        away = "" if state.rules.is_money else f", {state.rules.away(state.score, seat)}-away"
        pips = count_of(state.seen_by(LEFT).pips[seat], "pip")
        return f"{count_of(state.score[seat], 'point')}{away}, {pips}"

    @property
    def setting(self) -> str:
        """The score, seen by the player who decides."""
        state, seat = self.decision.state, self.decision.seat
        own, theirs = (state.rules.away(state.score, who) for who in (seat, other(seat)))
        needs = f" You need {own}, and your opponent needs {theirs}."
        return f"{terms(state)}.{'' if state.rules.is_money else needs}"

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
        """A doubler is also told how the double should be answered."""
        cube, is_doubler = self.decision.cube, self.decision.kind is Kind.DOUBLE
        return cube.right_action if cube and is_doubler else self.decision.best

    @property
    def done(self) -> str:
        return decisions.what_was_done(self.decision)

    @property
    def judgement(self) -> str:
        return decisions.judgement(self.decision)

    @property
    def table(self) -> Table | None:
        each = self.decision
        if each.cube:
            return decisions.cube_table(each.cube, each.kind, each.made, each.answer)
        if each.resignation:
            return None
        return decisions.plays_table(each.state, each.candidates, each.played)

    @property
    def reasons(self) -> list[str]:
        """Why the choice that was made is wrong, if it is."""
        return self.why.reasons if self.why else reasons_for(self.decision)

    @property
    def remarks(self) -> list[str]:
        each, state = self.decision, self.decision.state
        if each.cube:
            return decisions.cube_reasons(each.cube, self.players[other(state.seat)], each.kind)
        if each.resignation:
            return decisions.resignation_reasons(each, self.player)
        return decisions.play_notes(state, each.candidates)

    @property
    def file(self) -> str:
        line = self.decision.line
        return f"{self.path}, line {line}" if self.path and line else self.path

    @property
    def source(self) -> str:
        each, day = self.decision, f" on {self.date}" if self.date else ""
        place = f"game {each.game}, move {each.move}"
        return f"Against {self.players[other(each.seat)]}{day}, {place} ({self.file})"


def card_of(row: Mapping[str, Cell], decision: Decision) -> Card:
    """For a row of the table of mistakes or of decisions."""
    names = str(row["player"] or ""), str(row["opponent"] or "")
    players = names if decision.seat == LEFT else names[::-1]
    return Card(decision, players, str(row["date"] or ""), str(row["path"]))
