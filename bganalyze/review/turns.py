"""Picks the turns of a match that can be rated, and says what is left out."""

from collections import Counter
from typing import NamedTuple

from bganalyze.engine.evaluation import Resignation, Turn
from bganalyze.engine.method import why_unratable
from bganalyze.equity.match_table import equity_scale
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    PassEntry,
    ResignationEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
    WrittenMove,
)
from bganalyze.replay.match import Game, Match, Move
from bganalyze.rules.cube import other
from bganalyze.rules.game import GameState
from bganalyze.rules.score import Ending
from bganalyze.words import count_of

_IN_DOUBT = "a fault in the record leaves the position in doubt"
_AFTER_THE_MATCH = "the match was already won"


class Place(NamedTuple):
    game_index: int
    move: int  # counted from 1; a resignation is one past the last move

    @property
    def address(self) -> str:
        """The fragment of a URL that opens this move on its match's page."""
        return f"g{self.game_index + 1}-m{self.move}"


class PlacedTurn(NamedTuple):
    game: Game
    move_index: int
    turn: Turn


class LeftOut(NamedTuple):
    game: int | None
    moves: int
    reason: str
    is_harmless: bool = False  # there was no decision to rate
    is_breakdown: bool = False  # of the engine

    def __str__(self) -> str:
        if self.game is None:
            return self.reason
        return f"game {self.game}: {count_of(self.moves, 'move')} left out, because {self.reason}"


def ratable_turns(match: Match) -> tuple[list[PlacedTurn], list[LeftOut]]:
    turns: list[PlacedTurn] = []
    left_out: list[LeftOut] = []
    has_beavers = shows_beavers(match)
    for game in match.games:
        refusal = _AFTER_THE_MATCH if game.is_after_match else None
        refusal = refusal or why_unratable(game.rules, game.start_score)
        states = [None if refusal else move.state for move in game.moves]
        if unknown := states.count(None):
            left_out.append(LeftOut(game.number, unknown, refusal or _IN_DOUBT))
        faulty = {error.move for error in match.errors if error.game_index == game.index}
        unrated: Counter[str] = Counter()
        for index, (move, state) in enumerate(zip(game.moves, states, strict=True)):
            if state is None:
                continue
            if isinstance(move.written, UnreadableEntry):
                # The last cell of a game is most often its result, and no move at all.
                if move.written is not game.written.entries[-1]:
                    unrated["the record cannot be read there"] += 1
            elif not move.is_legal:
                unrated["an illegal move has no rating"] += 1
            elif _is_guessed(move) and move.steps:
                unrated["the dice were guessed"] += 1
            state = with_beavers(state) if has_beavers else state
            if index + 1 not in faulty and (turn := _turn_at(game, index, state)):
                turns.append(PlacedTurn(game, index, turn))
        if not refusal and (turn := resignation_turn(game, game is match.games[-1])):
            turns.append(PlacedTurn(game, len(game.moves), turn))
        left_out += [LeftOut(game.number, n, why, is_harmless=True) for why, n in unrated.items()]
    return turns, left_out


def shows_beavers(match: Match) -> bool:
    """A beaver shows that they were allowed, in a record that does not say."""
    moves = (move.written for game in match.games for move in game.moves)
    return match.rules.beavers is None and any(isinstance(move, BeaverEntry) for move in moves)


def with_beavers(state: GameState) -> GameState:
    return state._replace(rules=state.rules._replace(beavers=True))


def _is_guessed(move: Move) -> bool:
    return isinstance(move.written, RollEntry) and move.written.is_stand_in


def _turn_at(game: Game, index: int, state: GameState) -> Turn | None:
    """The turn that starts at a move. An answer is rated with its double."""
    move = game.moves[index]
    written = move.written
    has_cube_decision = state.may_double
    if isinstance(written, RollEntry):
        if _is_guessed(move):  # so there is no luck to measure, and no play to judge
            return Turn(state._replace(dice=None), True) if has_cube_decision else None
        played = move.after if move.is_legal else None
        return Turn(
            state,
            has_cube_decision,
            played=played,
            ranks_plays=played is not None,
            stored=written.analysis,
        )
    if isinstance(written, DoubleEntry) and has_cube_decision and move.is_legal:
        answer = game.answer_to(index)
        took = None if answer is None else not isinstance(answer, PassEntry)
        return Turn(state, True, doubled=True, took=took, stored=written.analysis)
    return None


def resignation_turn(game: Game, is_last: bool) -> Turn | None:
    """None unless the record shows the size of the resignation, and its position."""
    if game.ending is not Ending.RESIGNED or game.winner is None:
        return None
    if not _shows_its_size(game) or _may_be_a_walkout(game, is_last):
        return None
    state, seat = game.last_state, other(game.winner)
    if (
        state is None
        or state.offer
        or state.cube.value != game.cube
        or _ends_on_a_set_position(game)
    ):
        return None
    own = state.turned_to(seat)
    equity = equity_scale(own).equity(equity_scale(own, game.points).lose)
    return Turn(state, False, resignation=Resignation(seat, game.outcome.win, equity))


def _shows_its_size(game: Game) -> bool:
    result = game.written.result
    return game.verified and result is not None and result.points == game.cube * game.outcome.win


def _may_be_a_walkout(game: Game, is_last: bool) -> bool:
    """Giving up the whole match, or losing it on time, is no decision about this game.

    Records write both as a resignation that ends the match, so such a one is rated only if it
    names its size. Backgammon Galaxy's `Losses 3 point` may be either, even for money.
    """
    resignations = [each for each in game.written.entries if isinstance(each, ResignationEntry)]
    if game.is_forfeit or any(each.win for each in resignations[-1:]):
        return game.is_forfeit
    ends_match = game.rules.winner(game.end_score) is not None
    return ends_match or (is_last and any(each.points for each in resignations))


def _ends_on_a_set_position(game: Game) -> bool:
    entries = reversed(game.written.entries)
    last = next((each for each in entries if isinstance(each, WrittenMove | SetupEntry)), None)
    return isinstance(last, SetupEntry)
