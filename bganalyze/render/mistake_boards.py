"""A decision as a card on a page: its board, who played whom, and what it cost."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from bganalyze.render import svg
from bganalyze.render.board import terms
from bganalyze.render.text import decisions
from bganalyze.render.text.review import board_of
from bganalyze.reports.table import Cell
from bganalyze.review.decisions import Decision, Kind
from bganalyze.rules.cube import LEFT, Players, Seat, other
from bganalyze.rules.movegen import play_reaching
from bganalyze.words import count_of


class Side(NamedTuple):
    seat: Seat
    name: str
    standing: str


class MistakeBoard(NamedTuple):
    decision: Decision
    player: str
    opponent: str
    date: str | None
    source: str  # the file, or nothing where `url` opens the move
    url: str = ""

    @property
    def players(self) -> Players:
        names = self.player, self.opponent
        return names if self.decision.seat == LEFT else names[::-1]

    @property
    def sides(self) -> list[Side]:
        """The top of the board, and then the bottom, where the player who decides is."""
        state, seat = self.decision.state, self.decision.seat
        pips = state.seen_by(LEFT).pips

        def side(who: Seat) -> Side:
            away = "" if state.rules.is_money else f", {state.rules.away(state.score, who)}-away"
            standing = f"{count_of(state.score[who], 'point')}{away}, {count_of(pips[who], 'pip')}"
            return Side(who, self.players[who], standing)

        return [side(other(seat)), side(seat)]

    @property
    def board(self) -> Markup:
        decision, state, played = self.decision, self.decision.state, self.decision.played
        made = play_reaching(state.position, state.dice, played) if state.dice and played else ()
        return svg.inline_board(board_of(decision), made, decision.seat, decision.best_play)

    @property
    def done(self) -> str:
        return decisions.what_was_done(self.decision)

    @property
    def best(self) -> str:
        return right_answer(self.decision)

    @property
    def judgement(self) -> str:
        return decisions.judgement(self.decision).capitalize()

    @property
    def terms(self) -> str:
        return terms(self.decision.state)

    @property
    def xgid(self) -> str:
        return board_of(self.decision).xgid


def right_answer(decision: Decision) -> str:
    """A doubler is also told how the double should be answered."""
    cube, is_doubler = decision.cube, decision.kind is Kind.DOUBLE
    return cube.right_action if cube and is_doubler else decision.best


def board_of_row(row: Mapping[str, Cell], decision: Decision) -> MistakeBoard:
    """For a row of the mistakes table."""
    source = f"{row['path']}, line {row['line']}" if row["line"] else str(row["path"])
    player, opponent, day = (str(row[name] or "") for name in ("player", "opponent", "date"))
    return MistakeBoard(decision, player, opponent, day, source)
