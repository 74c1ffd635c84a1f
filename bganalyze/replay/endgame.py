"""A game as it stood when its moves ran out, and what it could then be worth."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.diagnostics import Diagnostic
from bganalyze.record import RollEntry
from bganalyze.replay.progress import Cursor, Progress, Trust
from bganalyze.replay.scorelines import Gain
from bganalyze.rules.cube import Cube, Seat
from bganalyze.rules.position import OFF
from bganalyze.rules.score import Ending, Outcome, Rules, Win, largest_possible_win


class Ruling(NamedTuple):
    outcome: Outcome
    diagnostics: Sequence[Diagnostic] = ()


class Endgame(NamedTuple):
    progress: Progress
    at: Cursor  # at the result or, if there is none, the last entry
    gain: Gain | None = None

    @property
    def rules(self) -> Rules:
        return self.progress.state.rules

    @property
    def cube(self) -> Cube:
        return self.progress.state.cube

    @property
    def cubes(self) -> list[Cube]:
        return [cube for cube in (self.cube, self.progress.doubts.rival_cube) if cube]

    @property
    def points_resigned(self) -> int | None:
        """What the resignation itself says that it was worth."""
        resignation = self.progress.resignation
        if resignation and resignation.win:
            return self.rules.points(self.cube, resignation.win)
        return resignation.points if resignation else None

    def needed(self, seat: Seat) -> int | None:
        """The points that end the match in this player's favour."""
        rules = self.rules
        return rules.point_cap if rules.is_money else rules.away(self.progress.state.score, seat)

    def most(self, winner: Seat, cube: Cube) -> Win:
        """The largest win that the board still allows."""
        position = self.progress.seen_by(winner)
        win = largest_possible_win(position) if position else Win.BACKGAMMON
        return self.rules.counted(win, cube)

    def resigned(self, winner: Seat, points: int) -> Outcome | None:
        """The outcome of resigning this many points, if that can be done."""
        is_unseen_finish = self.progress.doubts.trust is Trust.LOST and bore_off_last(self.progress)
        ending = Ending.PLAYED_OUT if is_unseen_finish else Ending.RESIGNED
        needed = self.needed(winner)
        ends_match = needed is not None and points >= needed
        for cube in self.cubes:
            for win in Win:
                # A number that ends the match often says nothing about the size of the win.
                if points == cube.value * win and (
                    not ends_match or win <= self.most(winner, cube)
                ):
                    return Outcome(ending, cube.value, winner, self.rules.within_cap(points), win)
        if needed is not None and ends_match:
            return Outcome(ending, self.cube.value, winner, needed)
        return None


def bore_off_last(progress: Progress) -> bool:
    """Whether the record looks played out: the winner's bear-off is its last move."""
    last = progress.moves[-1].written if progress.moves else None
    return (
        isinstance(last, RollEntry)
        and progress.result is not None
        and progress.result.seat in (last.seat, None)
        and progress.resignation is None
        and any(step.target == OFF for step in last.play)
    )
