"""The little that is kept of each match in a batch: its result, and what identifies it."""

import hashlib
from collections.abc import Sequence
from datetime import date
from itertools import chain, product
from typing import NamedTuple

from bganalyze.formats.dates import date_played
from bganalyze.names import refuse_strangers, seats_of
from bganalyze.record import DoubleEntry, RollEntry
from bganalyze.replay.match import Match
from bganalyze.rules.cube import LEFT, RIGHT, Seat
from bganalyze.rules.dice import FACES
from bganalyze.rules.position import BAR
from bganalyze.rules.score import Score

_PLAY_CODES = 251  # a prime that keeps each turn within two bytes
_ROLL_CODES = {dice: (max(dice) * 6 + min(dice)) * _PLAY_CODES for dice in product(FACES, FACES)}
_CUBED = [point**3 for point in range(BAR + 1)]
_DOUBLE = "\0"


class Summary(NamedTuple):
    path: str
    is_readable: bool
    players: tuple[str, str]
    length: int
    score: Score
    winner: Seat | None
    games: int
    errors: int
    first_error: str
    round: str
    date: date | None
    stamp: str  # the server's match number, or else the time of day
    has_analysis: bool
    turns: str  # a character for each roll that was played, which stands for its dice and play
    fingerprints: tuple[bytes, bytes]  # of the turns, doubles and winners, as seen from each seat
    warnings: int = 0

    @property
    def valid(self) -> bool:
        return not self.errors

    @property
    def is_unfinished(self) -> bool:
        """A money session has no end to reach, so it is never unfinished."""
        return bool(self.length) and self.winner is None


def summary_of(match: Match) -> Summary:
    errors = match.errors
    first = errors[0] if errors else None
    codes = _move_codes(match)
    opener = next((move.seat for game in match.games for move in game.moves if move.after), None)

    def fingerprint(seat: Seat) -> bytes:
        own = bytes([opener == seat, *(game.winner == seat for game in match.games)])
        return hashlib.blake2b(codes.encode() + own, digest_size=16).digest()

    return Summary(
        path=match.path,
        is_readable=match.is_readable,
        players=match.players,
        length=match.length,
        score=match.score,
        winner=match.winner,
        games=len(match.games),
        errors=len(errors),
        first_error=(f"line {first.line}: " if first.line else "") + first.message if first else "",
        round=match.record.tag("Round").strip(),
        date=date_played(match.record),
        stamp=(match.record.tag("Match ID") or match.record.tag("EventTime")).strip(),
        has_analysis=match.record.has_analysis,
        turns=codes.replace(_DOUBLE, ""),
        fingerprints=(fingerprint(LEFT), fingerprint(RIGHT)),
        warnings=len(match.diagnostics) - len(errors),
    )


def _move_codes(match: Match) -> str:
    """A character for each play and double.

    Formats disagree about takes, and about a turn cut short by resigning, so both are left out.
    """
    codes = []
    for move in chain.from_iterable(game.moves for game in match.games):
        written = move.written
        if type(written) is RollEntry and (written.play or written.illegal_board):
            # The stops on a checker's way cancel out, so 24/13 and 24/18 18/13 get the same code.
            play = 0
            for step in written.play:
                play += _CUBED[step.origin] - _CUBED[step.target]
            if move.after or not (move.before and move.is_legal):
                codes.append(chr(_ROLL_CODES[written.dice] + play % _PLAY_CODES))
        elif type(written) is DoubleEntry:
            codes.append(_DOUBLE)
    return "".join(codes)


def matches_with(players: Sequence[str], summaries: Sequence[Summary]) -> set[int]:
    """The places of the matches that these players are in, or may be in if unreadable."""
    refuse_strangers(players, (name for summary in summaries for name in summary.players))
    return {
        place
        for place, summary in enumerate(summaries)
        if seats_of(players, summary.players) or not summary.is_readable
    }
