"""What a record's score lines and results say about each other, before any game is replayed."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.record import GameRecord
from bganalyze.rules.cube import SEATS, Seat
from bganalyze.rules.score import Score, added


class Gain(NamedTuple):
    """What the next score line says that a game was worth."""

    seat: Seat
    points: int
    is_confirmed: bool  # by the score line after that one


def as_written_after(game: GameRecord, score: Score) -> list[Score]:
    """The score if the game's written result is added: two, if the result has no column."""
    result = game.result
    if result is None:
        return []
    return [added(score, seat, result.points) for seat in SEATS if result.seat in (seat, None)]


def is_carried(games: Sequence[GameRecord], index: int, score: Score) -> bool:
    """Whether the next score line follows from this game having started at `score`."""
    following = games[index + 1].score if index + 1 < len(games) else None
    return following in as_written_after(games[index], score)


def gain_by_next_line(games: Sequence[GameRecord], index: int, score: Score) -> Gain | None:
    """What the next score line adds to `score`, if it adds to one side only."""
    following = games[index + 1] if index + 1 < len(games) else None
    if not following or not following.score or following.number > games[index].number + 1:
        return None
    gains = following.score[0] - score[0], following.score[1] - score[1]
    if min(gains) != 0 or max(gains) == 0:
        return None
    return Gain(gains.index(max(gains)), max(gains), is_carried(games, index + 1, following.score))
