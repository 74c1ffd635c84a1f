"""A record with what replay and analysis found, for the formats that store more than the moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from bganalyze.equity.cube import CubeVerdict, cube_verdict, judge_answer, judge_double
from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import Candidate, Chances, CubeEvaluation, Depth
from bganalyze.errors import InputError
from bganalyze.record import BeaverEntry, CubeEntry, DoubleEntry, GameRecord, Record
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Steps, play_reaching
from bganalyze.rules.position import Position
from bganalyze.rules.score import Ending, Outcome, Rules, Score, Win, added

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

    @property
    def verdict(self) -> CubeVerdict:
        assert self.cube
        return cube_verdict(self.state, self.cube)

    def loss_of(self, action: CubeAction | None) -> float:
        """What a double or an answer to it loses. None stands for no double."""
        if action is None or action is CubeAction.DOUBLE:
            return judge_double(self.verdict, doubled=bool(action))[0]
        return judge_answer(self.verdict, action)[0]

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
    # By the index of the roll or double. One whose board is lost has no turn. If the game stops
    # with a player yet to roll, that turn comes after the last entry.
    turns: dict[int, RatedTurn] = field(default_factory=dict)
    outcome: Outcome = Outcome(Ending.UNFINISHED, cube=1)  # noqa: RUF009
    is_position: bool = False

    @classmethod
    def of(cls, game: GameRecord, **found: Any) -> Self:
        return cls(**{each.name: getattr(game, each.name) for each in fields(game)} | found)

    @property
    def waiting(self) -> RatedTurn | None:
        return self.turns.get(len(self.entries))

    def turn_at(self, index: int) -> RatedTurn:
        if index not in self.turns:
            raise InputError(f"a play in game {self.number} is not recorded, and it must be")
        return self.turns[index]

    def analysis_of(self, index: int) -> RatedTurn | None:
        """The turn that rates an entry. The answer to a double is rated by the doubler's."""
        entry = self.entries[index]
        is_answer = isinstance(entry, CubeEntry) and not isinstance(entry, DoubleEntry)
        return self.turns.get(index - 1 if is_answer else index)

    @property
    def end_score(self) -> Score:
        return added(self.score or (0, 0), self.outcome.winner or 0, self.outcome.points)

    def is_forfeit(self, rules: Rules) -> bool:
        """Whether the loser gave up the match, and not just the points that this game won."""
        is_cut_short = not rules.is_money and rules.winner(self.end_score) is None
        return self.states_a_forfeit or (is_cut_short and self.claims_the_match)


def replayed_games(record: Record) -> list[ReplayedGame]:
    """A game that was not replayed has no turns."""
    return list(map(ReplayedGame.of, record.games))


def has_beavers(record: Record) -> bool:
    """Whether the rules allow beavers, or somebody made one."""
    entries = (entry for game in record.games for entry in game.entries)
    return record.rules.beavers or any(isinstance(entry, BeaverEntry) for entry in entries)


def turns_in(record: Record) -> Iterator[RatedTurn]:
    return (turn for game in replayed_games(record) for turn in game.turns.values())


def lost_depths(record: Record, has_a_label: set[Depth]) -> Iterator[str]:
    values = (each for turn in turns_in(record) for each in (turn.cube, *turn.plays) if each)
    depths = {each.depth for each in values if not each.depth.plies} - has_a_label
    if names := " and ".join(sorted(map(str, depths))):
        yield f"this format has no label for {names} values, so they show as {DEEPEST_PLIES}-ply"
