"""Open Sage (bgsage), through its extension module.

Its public analyzer deepens every legal play and reloads the weights for each cube decision, which
is some thirty times too slow for a batch. Contract tests hold these calls to its answers.
"""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from functools import cache, lru_cache
from typing import Any

import bgbot_cpp as sage
from bgsage.weights import bearoff_db_path, default_weights

from bganalyze.engines.evaluation import SAME_EQUITY, PlayEvaluation
from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import (
    DOUBLE_PASS,
    Candidate,
    Chances,
    CubeEvaluation,
    Depth,
    best_take,
    ply,
)
from bganalyze.errors import InputError
from bganalyze.rules.cube import other
from bganalyze.rules.dice import ROLLS, Dice, high_first, is_doublet, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.position import BAR, CHECKERS, Position

# One legal play as Sage ranks it: its board, equity and probs.
_SagePlay = dict[str, Any]
# How far a take valued alone can lie from the same take inside Sage's search of both cube actions.
_SEARCH_NOISE = 0.02
_PLAYS_LOOKED_AT = 10
_changing_folder = threading.Lock()


def to_board(position: Position) -> list[int]:
    """Sage's board: the opponent's bar, points 1-24 with the mover positive, the mover's bar."""
    mover, opponent = position
    points = [own - theirs for own, theirs in zip(mover[1:BAR], opponent[24:0:-1], strict=True)]
    return [opponent[BAR], *points, mover[BAR]]


def to_position(board: Sequence[int]) -> Position:
    mover = [count if count > 0 else 0 for count in board[1:]]
    opponent = [-count if count < 0 else 0 for count in board[24:0:-1]] + [board[0]]
    return Position(
        bytes([CHECKERS - sum(mover), *mover]), bytes([CHECKERS - sum(opponent), *opponent])
    )


def _owner(state: GameState) -> Any:
    owner = state.cube.owner
    if owner is None:
        return sage.CubeOwner.CENTERED
    return sage.CubeOwner.PLAYER if owner == state.seat else sage.CubeOwner.OPPONENT


def _score(state: GameState) -> dict[str, Any]:
    away, opponent_away = state.away
    return {
        "cube_value": 1 if state.rules.is_money else min(state.cube.value, 64),
        "away1": away,
        "away2": opponent_away,
        "is_crawford": state.crawford,
    }


def _options(state: GameState) -> dict[str, bool]:
    rules = state.rules
    return {"jacoby": rules.is_money and rules.jacoby, "beaver": state.rules.allows_beavers}


def _is_cubeless(state: GameState) -> bool:
    """Sage knows no cube limit, so a money game that has reached one is rated without the cube."""
    return state.rules.is_money and state.rules.is_at_limit(state.cube)


def _cubeless_equity(chances: Chances) -> float:
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances
    return 2 * win - 1 + gammon + backgammon - lose_gammon - lose_backgammon


def _only_legal(position: Position, dice: Dice, plays: list[_SagePlay]) -> list[_SagePlay]:
    """Sage misses no legal play, but lets a last checker come off with one die when the rules
    ask for both, and so spares a blot that must be hit on the way. Both plays win the same game,
    so Sage's own search is not misled."""
    if sum(position.mover[1:]) > 1:
        return plays
    legal = legal_plays(position, dice)
    return [play for play in plays if to_position(play["board"]) in legal]


def _candidate(play: _SagePlay) -> Candidate:
    return Candidate(
        to_position(play["board"]), play["equity"], 0.0, ply(1), Chances(*play["probs"])
    )


@contextmanager
def _ascii_names(paths: Sequence[str]) -> Iterator[Sequence[str]]:
    """Names by which Sage can open its files. It passes UTF-8 to C++, which Windows reads in the
    local code page, so under a folder such as C:\\Users\\José we open them from close by."""
    if all(path.isascii() for path in paths):
        yield paths
        return
    folder = os.path.commonpath(paths)
    with _changing_folder, chdir(folder):
        yield [os.path.relpath(path, folder) for path in paths]


def _cannot_load(what: str) -> InputError:
    return InputError(f"Sage cannot load {what}. Install bgsage again, or use `--engine gnubg`")


class Sage:
    def __init__(self) -> None:
        weights, database = default_weights(), bearoff_db_path()
        if database is None:
            raise _cannot_load("its bear-off database, which is missing")
        self._bearoff = sage.BearoffDB()
        with _ascii_names([database, *weights.weight_paths_list]) as (name, *names):
            if not self._bearoff.load(name):
                raise _cannot_load(f"its bear-off database, {database}")
            try:
                nets = sage.create_strategy(weights.strategy_type, names, weights.hidden_sizes_list)
            except RuntimeError as error:
                raise _cannot_load(f"its neural nets ({error})") from None
        self._net = sage.BearoffStrategy(nets, self._bearoff)
        # The luck, the play and the cube decision of a turn share one ranking of all 21 rolls.
        self._all_rolls = lru_cache(maxsize=1)(self._rank_all_rolls)

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        plies = depth.plies
        if plies == 1:
            return self.first_look_at_cube(state)
        best, chances = self.before_roll(state, plies)
        take = self.double_take(state, plies)
        doubled = min(best_take(take, state.rules.allows_beavers), DOUBLE_PASS)
        # Sage values only the better action. If that may be the double, roll on by hand.
        if best < doubled + _SEARCH_NOISE and (no_double := self._roll_on(state, plies)) < doubled:
            return CubeEvaluation(no_double, take, depth, chances)
        return CubeEvaluation(best, take, depth, chances)

    def best_plays(
        self, state: GameState, depth: Depth, including: Position | None = None
    ) -> PlayEvaluation:
        plays, wanted = self._plays(state), including and to_board(including)
        found = [
            _candidate(play)
            if depth.plies == 1
            else self.play(state, to_position(play["board"]), depth)
            for rank, play in enumerate(plays)
            if rank < _PLAYS_LOOKED_AT or play["board"] == wanted
        ]
        found.sort(key=lambda play: -play.equity)
        ranked = tuple(play._replace(loss=found[0].equity - play.equity) for play in found)
        return PlayEvaluation(ranked, plays[0]["equity"] - plays[-1]["equity"] >= SAME_EQUITY)

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        if depth.plies == 1:
            board = to_board(after)
            return next(_candidate(play) for play in self._plays(state) if play["board"] == board)
        equity, chances = self.after_play(state, after, depth.plies)
        return Candidate(after, equity, 0.0, depth, chances)

    def luck(self, state: GameState, depth: Depth) -> float:
        plays = self._all_rolls(state)
        rolls = [roll for roll in ROLLS if not (state.is_opening and is_doublet(roll))]
        total = sum(ways(roll) * plays[roll][0]["equity"] for roll in rolls)
        return float(self._plays(state)[0]["equity"] - total / sum(map(ways, rolls)))

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        """Sage gains nothing from a batch."""

    def equities(self, state: GameState, dice: Dice) -> dict[Position, float]:
        """Every legal play at 1-ply, best first."""
        [plays] = self.ranked(state, [dice])
        return {to_position(play["board"]): play["equity"] for play in plays}

    def _rank_all_rolls(self, state: GameState) -> dict[Dice, list[_SagePlay]]:
        return dict(zip(ROLLS, self.ranked(state, ROLLS), strict=True))

    def _plays(self, state: GameState) -> list[_SagePlay]:
        assert state.dice
        return self._all_rolls(state)[high_first(state.dice)]

    def _roll_on(self, state: GameState, plies: int) -> float:
        def equity(play: _SagePlay) -> float:
            if plies == 2:
                return float(play["equity"])
            return self.after_play(state, to_position(play["board"]), plies - 1)[0]

        return sum(ways(roll) * equity(self._all_rolls(state)[roll][0]) for roll in ROLLS) / 36

    def ranked(self, state: GameState, rolls: Sequence[Dice]) -> list[list[_SagePlay]]:
        """For each roll, its legal plays at 1-ply, best first."""
        job = {"board": to_board(state.position), "cube_owner": _owner(state)}
        job |= _score(state)
        jobs = [{**job, "die1": high, "die2": low} for high, low in rolls]
        results = sage.batch_checker_play(jobs, self._net, n_threads=1, **_options(state))
        rankings = [
            _only_legal(state.position, roll, result["moves"])
            for roll, result in zip(rolls, results, strict=True)
        ]
        if _is_cubeless(state):
            for plays in rankings:
                for play in plays:
                    play["equity"] = play["cubeless_equity"]
                plays.sort(key=lambda play: -play["equity"])
        return rankings

    def before_roll(
        self, state: GameState, plies: int, root: Position | None = None
    ) -> tuple[float, Chances]:
        """The mover's equity with the best cube action. `root` chooses among Sage's nets."""
        result = sage.cubeful_probs_and_equity_nply(
            to_board(state.position),
            _owner(state),
            self._net,
            plies,
            bearoff_db=self._bearoff,
            root_board=to_board(root or state.position),
            **_score(state),
            **_options(state),
        )
        chances = Chances(*result["probs"])
        return (_cubeless_equity(chances) if _is_cubeless(state) else result["equity"]), chances

    def after_play(self, state: GameState, after: Position, plies: int) -> tuple[float, Chances]:
        reply = state._replace(position=after.flipped(), seat=other(state.seat))
        equity, chances = self.before_roll(reply, plies, root=state.position)
        return -equity, chances.flipped()

    def first_look_at_cube(self, state: GameState) -> CubeEvaluation:
        position = state.position
        _, chances = self.before_roll(state, 1)
        efficiency = sage.cube_efficiency(chances, not position.has_contact, *position.pips)
        no_double = sage.cube_decision_1ply(
            chances,
            owner=_owner(state),
            cube_x=efficiency,
            jacoby=_options(state)["jacoby"],
            **_score(state),
        ).equity_nd
        return CubeEvaluation(no_double, self.double_take(state, 1), ply(1), chances)

    def double_take(self, state: GameState, plies: int) -> float:
        taken = state._replace(cube=state.cube.taken_by(other(state.seat)))
        equity, _ = self.before_roll(taken, plies)
        return equity_scale(state).equity(equity_scale(taken).value(equity))


@cache
def shared_sage() -> Sage:
    """The weights take a tenth of a second to load, so a process loads them once."""
    return Sage()
