"""What identifies a match, so that two copies of it count once."""

import hashlib
import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from bganalyze.batch.names import name_key, refuse_strangers, seats_of
from bganalyze.record import Double, Roll
from bganalyze.replay.match import Match
from bganalyze.rules.cube import LEFT, RIGHT, Seat
from bganalyze.rules.score import Score

# Fewer rolls than this could recur by chance between two players who meet often.
_ROLLS_THAT_IDENTIFY = 30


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
    rolls: int
    has_analysis: bool
    fingerprints: tuple[bytes, bytes]  # of the dice and doubles, as seen from each seat

    @property
    def valid(self) -> bool:
        return not self.errors


def summary_of(match: Match) -> Summary:
    errors = match.errors
    first = errors[0] if errors else None
    # Formats disagree about unplayed rolls and written takes, so neither is part of the print.
    moves = [
        (move.seat, max(move.dice) * 6 + min(move.dice) if isinstance(move, Roll) else 0)
        for game in match.games
        for move in game.written.entries
        if isinstance(move, Double) or (isinstance(move, Roll) and (move.play or move.declared))
    ]

    def fingerprint(seat: Seat) -> bytes:
        seen = bytes(2 * what + (who == seat) for who, what in moves)
        results = bytes(game.winner == seat for game in match.games)
        return hashlib.blake2b(seen + results, digest_size=16).digest()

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
        date=_date(match.record.tag("EventDate") or match.record.tag("Date")),
        rolls=len(moves),
        has_analysis=match.record.has_analysis,
        fingerprints=(fingerprint(LEFT), fingerprint(RIGHT)),
    )


def _date(text: str) -> date | None:
    """Tags put the year first. Any other order would be a guess."""
    parts = re.match(r"\s*([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})", text)
    try:
        return date(*map(int, parts.groups())) if parts else None
    except ValueError:
        return None


def matches_with(players: Sequence[str], summaries: Sequence[Summary]) -> set[int]:
    """The places of the matches that these players are in, or may be in if unreadable."""
    refuse_strangers(players, (name for summary in summaries for name in summary.players))
    return {
        place
        for place, summary in enumerate(summaries)
        if seats_of(players, summary.players) or not summary.is_readable
    }


def find_copies(
    summaries: Sequence[Summary], player_key: Callable[[str], str] = name_key
) -> dict[int, int]:
    """For each match that is a copy, the index of the one that counts."""
    originals: dict[object, int] = {}
    copies = {}
    for index in _best_first(summaries):
        summary = summaries[index]
        sides = sorted(zip(map(player_key, summary.players), summary.fingerprints, strict=True))
        occasion = None if summary.rolls >= _ROLLS_THAT_IDENTIFY else (summary.round, summary.date)
        original = originals.setdefault((summary.length, *sides, occasion), index)
        if original != index:
            copies[index] = original
    return dict(sorted(copies.items()))


def _best_first(summaries: Sequence[Summary]) -> list[int]:
    """Of two copies, a valid one is the better, and then one that holds its analysis."""
    readable = (index for index, summary in enumerate(summaries) if summary.is_readable)
    return sorted(readable, key=lambda i: (not summaries[i].valid, not summaries[i].has_analysis))
