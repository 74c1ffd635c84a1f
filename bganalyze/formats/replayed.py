"""A record with what replay and analysis found, for the formats that store more than the moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import Candidate, Chances, CubeEvaluation, Depth
from bganalyze.errors import InputError
from bganalyze.record import GameRecord, Record
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Steps, play_reaching
from bganalyze.rules.position import Position
from bganalyze.rules.score import Outcome, Win, added

# What a book, exact or rolled-out value is called in a format that has no such label.
DEEPEST_PLIES = 4


class RatedTurn(NamedTuple):
    """A roll, a double, or a moment before either. Any part of its analysis may be missing."""

    state: GameState
    after: Position | None = None
    cube: CubeEvaluation | None = None
    plays: Sequence[Candidate] = ()  # legal, best first, and with the play made among them
    luck: float | None = None

    @property
    def is_analysed(self) -> bool:
        return bool(self.cube or self.plays or self.luck is not None)

    @property
    def made(self) -> Candidate | None:
        return next((play for play in self.plays if play.after == self.after), None)

    def steps_to(self, after: Position) -> Steps:
        assert self.state.dice
        return play_reaching(self.state.position, self.state.dice, after)

    def equity_of(self, play: Candidate) -> float:
        """For a format in which a play's loss is the gap between its equity and the first's."""
        return self.plays[0].equity - play.loss

    def cubeless_equity(self, chances: Chances) -> float:
        win, gammon, backgammon, lose_gammon, lose_backgammon = chances
        wins = win - gammon, gammon - backgammon, backgammon
        losses = 1 - win - lose_gammon, lose_gammon - lose_backgammon, lose_backgammon
        stakes = (equity_scale(self.state, self.state.cube.value * size) for size in Win)
        outcomes = zip(wins, losses, stakes, strict=True)
        value = sum(won * stake.win + lost * stake.lose for won, lost, stake in outcomes)
        return equity_scale(self.state).equity(value)


@dataclass(slots=True, kw_only=True)
class ReplayedGame(GameRecord):
    turns: dict[int, RatedTurn]  # by the index of their entries. One whose board is lost has none
    outcome: Outcome
    waiting: RatedTurn | None = None  # if the game stops with a player yet to roll
    is_position: bool = False

    def turn_at(self, index: int) -> RatedTurn:
        if index not in self.turns:
            raise InputError(f"a play in game {self.number} is not recorded, and it must be")
        return self.turns[index]

    @property
    def end_score(self) -> tuple[int, int]:
        return added(self.score or (0, 0), self.outcome.winner or 0, self.outcome.points)

    def is_forfeit(self, record: Record) -> bool:
        """Whether the loser gave up the match, and not just the points that this game won."""
        is_cut_short = record.rules.length and record.rules.winner(self.end_score) is None
        return self.states_a_forfeit or bool(is_cut_short and self.claims_the_match)


def replayed_games(record: Record) -> list[ReplayedGame]:
    return [game for game in record.games if isinstance(game, ReplayedGame)]


def turns_in(record: Record) -> Iterator[RatedTurn]:
    for game in replayed_games(record):
        yield from filter(None, (*game.turns.values(), game.waiting))


def lost_depths(record: Record, has_a_label: set[Depth]) -> Iterator[str]:
    values = (each for turn in turns_in(record) for each in (turn.cube, *turn.plays) if each)
    depths = {each.depth for each in values if not each.plies} - has_a_label
    if names := " and ".join(sorted(map(str, depths))):
        yield f"this format has no label for {names} values, so they show as {DEEPEST_PLIES}-ply"
