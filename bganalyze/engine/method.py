"""Chooses an engine, names the method behind a result, and has it evaluate turns.

An engine is a module of this package with `evaluate(turns, level)` and `version()`, and a name and
a title below. It is imported on first use, so that no other command pays for it. Whichever is
chosen, ours still takes the few turns that `_engine_for` names.
"""

from collections.abc import Sequence
from enum import StrEnum
from importlib import import_module
from math import inf
from typing import Any, NamedTuple

from bganalyze.engine.evaluation import Evaluation, Level, PlayEvaluation, Turn, play_evaluation
from bganalyze.equity.match_table import LONGEST_AWAY
from bganalyze.equity.values import Candidate
from bganalyze.errors import EngineError
from bganalyze.rules.game import GameState, Roll
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import CHECKERS, Position, side_with
from bganalyze.rules.score import Rules, Score
from bganalyze.version import VERSION

# docs/analysis.md defines the rule by which decisions are counted. A new rule gets a new name.
COUNTING_RULE = "unforced-1"
_NEAR_A_LIMIT = 8  # times the cube


class EngineName(StrEnum):
    BUILTIN = "builtin"
    SAGE = "sage"
    GNUBG = "gnubg"
    STORED = "stored"
    AUTO = "auto"  # stored analysis where a file has it, and the built-in engine elsewhere


_TITLES = {
    EngineName.BUILTIN: "bganalyze",
    EngineName.SAGE: "Sage",
    EngineName.GNUBG: "GNU Backgammon",
}


class RatingMethod(NamedTuple):
    engine: EngineName
    version: str
    level: Level
    prefers_stored: bool = False  # the engine rates only what a file has not analysed

    @property
    def is_stored(self) -> bool:
        return self.engine is EngineName.STORED

    @property
    def uses_stored(self) -> bool:
        return self.is_stored or self.prefers_stored

    @property
    def level_name(self) -> str:
        return "as stored" if self.is_stored else self.level.value

    def __str__(self) -> str:
        if self.is_stored:
            return "analysis stored in the file"
        source = f"{_TITLES[self.engine]} {self.version}, {self.level} level"
        stored_first = "analysis stored in the file where there is any, or else "
        return stored_first + source if self.prefers_stored else source

    def evaluate(self, turns: Sequence[Turn]) -> list[Evaluation]:
        """An evaluation of each turn of one match, which does not depend on the other turns."""
        stored = [stored_evaluation(turn) if self.uses_stored else Evaluation() for turn in turns]
        if self.is_stored:
            return stored
        rest = list(map(left_to_rate, turns, stored))
        found = iter(self._by_engine([turn for turn in rest if turn]))
        return [completed(s, next(found)) if t else s for s, t in zip(stored, rest, strict=True)]

    def _by_engine(self, turns: Sequence[Turn]) -> list[Evaluation]:
        names = [self._engine_for(turn) for turn in turns]
        found: dict[int, Evaluation] = {}
        for name in set(names):
            own = {index: turn for index, turn in enumerate(turns) if names[index] is name}
            found |= zip(own, _engine(name).evaluate(list(own.values()), self.level), strict=True)
        return [found[index] for index in range(len(turns))]

    def _engine_for(self, turn: Turn) -> EngineName:
        """Ours takes what it solves exactly, and the questions and stakes that no other knows."""
        from bganalyze.engine.exact import is_solvable

        rules, cube = turn.state.rules, turn.state.cube
        is_limit_near = (rules.cube_limit or inf) < _NEAR_A_LIMIT * cube.value
        is_unusual = is_limit_near or not (rules.is_money or rules.crawford)
        is_question = turn.also or turn.trials or not (turn.state.dice or turn.has_cube_decision)
        is_ours = is_question or is_unusual or turn.resignation or is_solvable(turn.state.position)
        return EngineName.BUILTIN if is_ours else self.engine

    def prepare(self) -> None:
        """Has the engine compiled, if it must be, so that workers do not each do that."""
        opening = GameState.start().apply(Roll((3, 1)))
        ending = opening._replace(position=Position(side_with({6: 1}), side_with({6: 1})))
        if not self.is_stored:
            turns = [Turn(state, has_cube_decision=False) for state in (opening, ending)]
            _engine(EngineName.BUILTIN).evaluate(turns, Level.QUICK)


def _engine(name: EngineName) -> Any:
    return import_module(f"bganalyze.engine.{name}")


def engine_version(name: EngineName) -> str:
    """Raises `EngineError`, which says what to do, if this machine cannot run the engine."""
    is_ours = name in (EngineName.BUILTIN, EngineName.STORED)
    return VERSION if is_ours else str(_engine(name).version())


def choose_method(engine: EngineName | None, level: Level) -> RatingMethod:
    if engine is EngineName.STORED:
        return RatingMethod(engine, "as stored", level)
    if engine in (None, EngineName.AUTO, EngineName.BUILTIN):
        return RatingMethod(EngineName.BUILTIN, VERSION, level, engine is EngineName.AUTO)
    if level is Level.ROLLOUT and engine is EngineName.GNUBG:
        raise EngineError("GNU Backgammon is not asked for rollouts; try `--level deep`")
    return RatingMethod(engine, engine_version(engine), level)


def why_unratable(rules: Rules, score: Score) -> str | None:
    if rules.variant.checkers != CHECKERS:
        return "the engines do not play Hypergammon"
    if rules.winner(score) is not None:
        return "the match was already over"
    if not rules.is_money and rules.length - min(score) > LONGEST_AWAY:
        return f"the match equity table stops at {LONGEST_AWAY}-away"
    return None


# The analysis that another program left in a file.


def stored_evaluation(turn: Turn) -> Evaluation:
    """Whatever part of the turn the file has analysed."""
    stored, state = turn.stored, turn.state
    candidates = stored.candidates(state, turn.played) if stored else []
    cube = stored.cube(state) if stored and turn.has_cube_decision else None
    play = _play(candidates, turn) if turn.ranks_plays else None
    return Evaluation(
        cube,
        play,
        stored.luck() if stored else None,
        is_cube_stored=cube is not None,
        is_play_stored=bool(play and play.candidates),
    )


def left_to_rate(turn: Turn, stored: Evaluation) -> Turn | None:
    """The part of a turn that the file has not analysed, if there is one."""
    rest = turn._replace(
        has_cube_decision=turn.has_cube_decision and not stored.is_cube_stored,
        ranks_plays=turn.ranks_plays and not stored.is_play_stored,
        stored=None,
    )
    lacks_luck = turn.state.dice and stored.luck is None
    is_needed = rest.has_cube_decision or rest.ranks_plays or rest.resignation or lacks_luck
    is_needed = is_needed or (turn.is_study and not turn.state.dice and not stored.cube)
    return rest if is_needed else None


def completed(stored: Evaluation, rest: Evaluation) -> Evaluation:
    """The file's analysis of a turn, with an engine's wherever the file has none."""
    return stored._replace(
        cube=stored.cube or rest.cube,
        play=rest.play or stored.play,
        luck=rest.luck if stored.luck is None else stored.luck,
        playing_on=rest.playing_on,
        is_builtin=rest.is_builtin,
    )


def _play(candidates: list[Candidate], turn: Turn) -> PlayEvaluation | None:
    position, dice = turn.state.position, turn.state.dice
    legal = legal_plays(position, dice) if dice else {}
    candidates = [candidate for candidate in candidates if candidate.after in legal]
    if not any(turn.played in (candidate.after, None) for candidate in candidates):
        return PlayEvaluation((), is_choice=False) if len(legal) == 1 else None
    return play_evaluation(candidates, turn.played, spread=max(c.loss for c in candidates))
