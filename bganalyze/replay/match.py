"""A match as it was replayed: positions and computed results."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bganalyze.diagnostics import Diagnostic
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    GameRecord,
    PassEntry,
    Record,
    RollEntry,
    TakeEntry,
    WrittenMove,
)
from bganalyze.rules.cube import Cube, Seat, other
from bganalyze.rules.game import GameState, Offer
from bganalyze.rules.movegen import play_reaching
from bganalyze.rules.play import Steps
from bganalyze.rules.position import Position
from bganalyze.rules.score import Rules, Score, Win
from bganalyze.words import write_score


class Ending(StrEnum):
    PLAYED_OUT = "played-out"
    PASSED = "passed"
    RESIGNED = "resigned"
    UNFINISHED = "unfinished"


class Move(NamedTuple):
    """A roll or a cube action. Positions are seen by its player, and None once they are unknown."""

    written: WrittenMove
    before: Position | None
    cube: Cube
    after: Position | None = None  # after a roll that was played
    is_legal: bool = True

    @property
    def steps(self) -> Steps:
        """A legal play as a step a die, with its hits marked. Any other, as it was written."""
        if not isinstance(self.written, RollEntry):
            return ()
        if self.before and self.after and self.is_legal:
            return play_reaching(self.before, self.written.dice, self.after)
        return self.written.play


class Outcome(NamedTuple):
    ending: Ending
    cube: int
    winner: Seat | None = None
    points: int = 0  # in full, even where that passes the match length
    win: Win = Win.SINGLE


@dataclass(slots=True, repr=False)
class Game:
    index: int  # its place in the match; a file can give two games one number
    written: GameRecord
    rules: Rules
    start_score: Score  # as the players had it, which decides Crawford and dead cubes
    end_score: Score  # recomputed, and capped at the match length
    crawford: bool
    moves: list[Move]
    outcome: Outcome
    verified: bool  # every position could be followed, and no move or result has an error
    trusted_moves: int  # how many of the first moves were surely made on the true board
    faulty_moves: set[int]  # those with an error, counted from 1

    def __repr__(self) -> str:
        return f"<Game {self.number}: {self.ending}, {write_score(self.end_score)}>"

    @property
    def number(self) -> int:
        return self.written.number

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

    def state(self, index: int) -> GameState | None:
        """What the player faced before `moves[index]`, if the board is known."""
        written, position, cube, _, _ = self.moves[index]
        if position is None:
            return None
        seat, offer = written.seat, self._offer_before(index)
        if offer in (Offer.DOUBLE, Offer.RACCOON):
            # The doubler is still on roll while the opponent answers.
            position, seat = position.flipped(), other(seat)
        dice = written.dice if isinstance(written, RollEntry) else None
        return GameState(
            position, seat, cube, self.start_score, self.rules, self.crawford, dice, offer
        )

    def _offer_before(self, index: int) -> Offer:
        if not isinstance(self.moves[index].written, TakeEntry | PassEntry | BeaverEntry):
            return Offer.NONE
        start = index
        while start > 0 and isinstance(self.moves[start - 1].written, DoubleEntry | BeaverEntry):
            start -= 1
        return Offer(min(index - start, Offer.RACCOON))

    def answer_to(self, index: int) -> TakeEntry | PassEntry | BeaverEntry | None:
        """The answer to the double at `moves[index]`."""
        following = self.moves[index + 1].written if index + 1 < len(self.moves) else None
        return following if isinstance(following, TakeEntry | PassEntry | BeaverEntry) else None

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


def seat_name(players: tuple[str, str], seat: Seat) -> str:
    """A player's name for a message. Some exporters leave it empty."""
    return players[seat] or ("the left player", "the right player")[seat]
