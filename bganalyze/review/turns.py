"""Picks the turns of a match that can be rated, and says what is left out."""

from collections import Counter
from typing import NamedTuple

from bganalyze.engines.evaluation import Turn
from bganalyze.engines.method import why_unratable
from bganalyze.record import BeaverEntry, DoubleEntry, PassEntry, RollEntry, UnreadableEntry
from bganalyze.replay.match import Game, Match
from bganalyze.review.resignations import resignation_turn
from bganalyze.rules.game import GameState
from bganalyze.words import count_of

_IN_DOUBT = "a fault in the record leaves the position in doubt"
_AFTER_THE_MATCH = "the match was already won"


class Place(NamedTuple):
    game_index: int
    move: int  # counted from 1; a resignation is one past the last move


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
    moves = [move.written for game in match.games for move in game.moves]
    has_beavers = any(isinstance(move, BeaverEntry) for move in moves)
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
            if has_beavers and game.rules.beavers is None:
                state = state._replace(rules=game.rules._replace(beavers=True))
            if index + 1 not in faulty and (turn := turn_at(game, index, state)):
                turns.append(PlacedTurn(game, index, turn))
        if not refusal and (turn := resignation_turn(game, game is match.games[-1])):
            turns.append(PlacedTurn(game, len(game.moves), turn))
        left_out += [LeftOut(game.number, n, why, is_harmless=True) for why, n in unrated.items()]
    return turns, left_out


def turn_at(game: Game, index: int, state: GameState) -> Turn | None:
    """The turn that starts at a move. An answer is rated with its double."""
    move = game.moves[index]
    written = move.written
    has_cube_decision = state.may_double
    if isinstance(written, RollEntry):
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
