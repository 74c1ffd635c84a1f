"""A match as it was replayed: positions and computed results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from bganalyze.diagnostics import Diagnostic
from bganalyze.record import (
    BeaverEntry,
    CubeEntry,
    GameRecord,
    NoPlay,
    PassEntry,
    Record,
    RollEntry,
    TakeEntry,
    UnreadableEntry,
    WrittenMove,
)
from bganalyze.rules.cube import Cube, Offer, Seat, seat_name
from bganalyze.rules.game import CubeAction, GameState, Play
from bganalyze.rules.plays import Steps, play_reaching, write_dice, write_play
from bganalyze.rules.position import Position
from bganalyze.rules.score import Ending, Outcome, Rules, Score
from bganalyze.words import write_score


class Move(NamedTuple):
    """A roll with its play, or a cube action."""

    written: WrittenMove
    # The state at this move or, for speed, at an earlier roll of the same run of ordinary turns.
    run_start: GameState
    # The board as written, seen by the player who moves. None once an error has lost it.
    before: Position | None
    after: Position | None = None  # after a roll that was played
    is_legal: bool = True
    is_sure: bool = True  # no fault in the record leaves this board or its cube in doubt

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __str__(self) -> str:
        written = self.written
        if isinstance(written, UnreadableEntry):
            return "(unreadable)"
        if isinstance(written, BeaverEntry) and self.run_start.offer is Offer.BEAVER:
            return "raccoons"
        if isinstance(written, CubeEntry):
            return "passes" if isinstance(written, PassEntry) else f"{written.action}s"
        # A blank is called "no play" only where the player could not move, or wrongly did not.
        is_unplayed = self.before and self.is_legal and not self.after
        blank = "unrecorded play" if is_unplayed or written.no_play is NoPlay.HIDDEN else "no play"
        unmoved = "illegal play" if written.illegal_board else blank
        return f"{write_dice(written.dice)}: {write_play(self.steps) or unmoved}"

    @property
    def seat(self) -> Seat:
        return self.written.seat

    @property
    def line(self) -> int | None:
        return self.written.span.line if self.written.span else None

    @property
    def cube(self) -> Cube:
        return self.run_start.cube

    @property
    def state(self) -> GameState | None:
        """What the player faced, with the dice if this is a play. None if it is in doubt."""
        return self.written_state if self.is_sure else None

    @property
    def written_state(self) -> GameState | None:
        """The state that the record leads to, true or not. It helps to find a typo."""
        written, state = self.written, self.run_start
        if self.before is None:
            return None
        if isinstance(written, RollEntry):
            return state._replace(position=self.before, seat=written.seat, dice=written.dice)
        return state if state.offer else state.turned_to(written.seat)

    @property
    def action(self) -> Play | CubeAction | None:
        """What the player did. None if the record does not say."""
        written = self.written
        if isinstance(written, RollEntry):
            is_known = self.after or (written.play and not (self.before and self.is_legal))
            return (
                Play(self.steps)
                if is_known and (written.play or not written.illegal_board)
                else None
            )
        return None if isinstance(written, UnreadableEntry) else written.action

    @property
    def steps(self) -> Steps:
        """A legal play as a step a die, with its hits marked. Any other, as it was written.

        It is searched for each time, so a table over a batch should compare the positions instead.
        """
        if not isinstance(self.written, RollEntry):
            return ()
        if self.before and self.after and self.is_legal:
            return play_reaching(self.before, self.written.dice, self.after)
        return self.written.play


@dataclass(slots=True, repr=False)
class Game:
    index: int  # its place in the match; a file can give two games one number
    written: GameRecord
    start: GameState  # at the score as the players had it, which decides Crawford and dead cubes
    end_score: Score  # recomputed, and capped at the match length
    moves: Sequence[Move]
    outcome: Outcome
    verified: bool  # every position could be followed, and no move or result has an error
    is_end_sure: bool  # no fault leaves the board after the last move in doubt
    is_after_match: bool  # the match was already won, so this game counts for nothing

    def __repr__(self) -> str:
        return f"<Game {self.number}: {self.ending}, {write_score(self.end_score)}>"

    @property
    def number(self) -> int:
        return self.written.number

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def start_score(self) -> Score:
        return self.start.score

    @property
    def crawford(self) -> bool:
        return self.start.crawford

    @property
    def winner(self) -> Seat | None:
        return self.outcome.winner

    @property
    def points(self) -> int:
        return self.outcome.points

    @property
    def cube(self) -> int:
        return self.outcome.cube

    @property
    def ending(self) -> Ending:
        return self.outcome.ending

    @property
    def is_forfeit(self) -> bool:
        return self.outcome.is_forfeit

    @property
    def last_state(self) -> GameState | None:
        """What the last move leaves, with its dice if they were never played. None if unknown."""
        last = self.moves[-1] if self.moves else None
        if not last or not self.is_end_sure or not (state := last.state):
            return None
        if last.after:
            return state.after_play(last.after)
        return state.after_cube(last.action) if isinstance(last.action, CubeAction) else state

    def answer_to(self, index: int) -> TakeEntry | PassEntry | BeaverEntry | None:
        """The answer to the double at `moves[index]`, if it got a legal one."""
        following = next((m.written for m in self.moves[index + 1 : index + 2] if m.is_legal), None)
        return following if isinstance(following, TakeEntry | PassEntry | BeaverEntry) else None

    def comments_by_move(self) -> dict[int, list[str]]:
        """The record's comments, by the move that each follows. Move 0 is the start of the game."""
        is_move = (isinstance(entry, WrittenMove) for entry in self.written.entries)
        moves_before = [0, *accumulate(is_move)]
        comments: dict[int, list[str]] = {}
        for after, text in self.written.comments:
            move = min(moves_before[min(after, len(moves_before) - 1)], len(self.moves))
            comments.setdefault(int(move), []).append(text)
        return comments

    def rolls(self) -> Iterator[tuple[Move, RollEntry]]:
        return ((move, move.written) for move in self.moves if isinstance(move.written, RollEntry))


@dataclass(slots=True, repr=False)
class Match:
    """A replayed match or money session. `players`, `score` and `winner` go by seat, left first."""

    record: Record
    rules: Rules
    games: list[Game]
    diagnostics: list[Diagnostic]
    score: Score
    winner: Seat | None

    def __repr__(self) -> str:
        verdict = "valid" if self.valid else "invalid"
        return f"<Match {self.path!r}: {self.players}, {write_score(self.score)}, {verdict}>"

    @property
    def path(self) -> str:
        return self.record.path

    @property
    def players(self) -> tuple[str, str]:
        return self.record.players

    @property
    def length(self) -> int:
        return self.rules.length

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.is_error]

    @property
    def valid(self) -> bool:
        return self.is_readable and not self.errors

    @property
    def is_readable(self) -> bool:
        return self.record.format is not None

    def name(self, seat: Seat) -> str:
        return seat_name(self.players, seat)
