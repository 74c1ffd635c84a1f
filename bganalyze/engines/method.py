"""Chooses an engine, and names the method behind a result."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from importlib.util import find_spec
from typing import NamedTuple

from bganalyze.engines.evaluation import Evaluation, Level, Turn
from bganalyze.engines.evaluator import Evaluator
from bganalyze.engines.playing_on import playing_on
from bganalyze.engines.processor import runs_sage
from bganalyze.engines.rechecking import rechecked
from bganalyze.engines.tiers import evaluate_in_tiers, evaluate_once
from bganalyze.equity.match_table import LONGEST_AWAY
from bganalyze.equity.values import ply
from bganalyze.errors import EngineError
from bganalyze.rules.position import CHECKERS
from bganalyze.rules.score import Rules, Score

# docs/analysis.md defines the rule by which decisions are counted. A new rule gets a new name.
COUNTING_RULE = "unforced-1"
# GNU Backgammon counts one ply fewer. Standard is its "world class", and deep its "grandmaster".
_GNUBG_DEPTHS = {Level.QUICK: ply(2), Level.STANDARD: ply(3), Level.DEEP: ply(4)}


class EngineName(StrEnum):
    SAGE = "sage"
    GNUBG = "gnubg"
    STORED = "stored"
    AUTO = "auto"  # stored analysis where a file has it, and the default engine elsewhere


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
    def engine_build(self) -> str:
        """What the cache files answers under. Every level shares them."""
        return f"{self.engine} {self.version}"

    @property
    def level_name(self) -> str:
        return "as stored" if self.is_stored else self.level.value

    def __str__(self) -> str:
        source = f"{self.engine} {self.version}, {self.level} level"
        if self.is_stored:
            source = "analysis stored in the file"
        elif self.prefers_stored:
            source = f"analysis stored in the file where there is any, or else {source}"
        return f"{source}, counting rule {COUNTING_RULE}"


def _is_sage_installed() -> bool:
    return find_spec("bgbot_cpp") is not None


def has_sage() -> bool:
    """Whether Sage is installed, on a processor that can run it."""
    return _is_sage_installed() and runs_sage()


def engine_version(name: EngineName) -> str | None:
    """None if this machine does not have the engine, or cannot run it."""
    if name is EngineName.SAGE:
        from importlib.metadata import version

        return version("bgsage") if has_sage() else None
    from bganalyze.engines.gnubg import find_gnubg, gnubg_version

    return gnubg_version() if find_gnubg() else None


def choose_method(engine: EngineName | None, level: Level) -> RatingMethod:
    """With no engine named: Sage where it runs, or else GNU Backgammon."""
    if engine is EngineName.STORED:
        return RatingMethod(engine, "as stored", level)
    if engine is EngineName.AUTO:
        return choose_method(None, level)._replace(prefers_stored=True)
    for name in [engine] if engine else [EngineName.SAGE, EngineName.GNUBG]:
        if version := engine_version(name):
            if level is Level.ROLLOUT and name is not EngineName.SAGE:
                raise EngineError("only the Sage engine does rollouts; try `--level deep`")
            return RatingMethod(name, version, level)
    raise EngineError(_why_missing(engine))


def _why_missing(engine: EngineName | None) -> str:
    get_gnubg = "with `apt-get install gnubg`, or from gnu.org, and must be on the PATH"
    if engine is not EngineName.GNUBG and _is_sage_installed() and not runs_sage():
        return (
            "the Sage engine needs a processor with AVX2, and this one has none. "
            f"GNU Backgammon (`--engine gnubg`) can rate instead. It comes {get_gnubg}"
        )
    missing = f"the {engine} engine is not installed" if engine else "no engine is installed"
    return (
        f"{missing}. Sage comes with `pip install bgsage` on x86-64 Linux, macOS and Windows; "
        f"GNU Backgammon {get_gnubg}"
    )


def load_engine(
    name: EngineName, threads: int = 1, on_progress: Callable[[float], None] | None = None
) -> Evaluator:
    """Engines are imported here, on first use, so that no other command pays for them.

    `threads` and `on_progress` are for rollouts.
    """
    from bganalyze.engines.bearoff import ExactBearoffs

    if name is EngineName.GNUBG:
        from bganalyze.engines.gnubg import Gnubg

        return ExactBearoffs(Gnubg())
    try:
        from bganalyze.engines.rollout import Rollouts
        from bganalyze.engines.sage import shared_sage
    except ImportError as error:
        raise EngineError(f"Sage is installed, but does not load: {error}") from None
    return ExactBearoffs(Rollouts(shared_sage(), threads, on_progress))


def evaluate_turns(
    turns: Sequence[Turn], evaluator: Evaluator, method: RatingMethod
) -> list[Evaluation]:
    """Evaluates turns from one game. No evaluation depends on the other turns given."""
    if method.engine is EngineName.GNUBG:
        plays = [(turn.state, turn.played) for turn in turns if not turn.resignation]
        evaluator.prepare(plays, _GNUBG_DEPTHS[method.level])
    return [_evaluate(turn, evaluator, method) for turn in turns]


def _evaluate(turn: Turn, evaluator: Evaluator, method: RatingMethod) -> Evaluation:
    if turn.resignation:
        return Evaluation(playing_on=playing_on(turn.state, turn.resignation, evaluator))
    if method.engine is EngineName.GNUBG:  # it chooses for itself which plays to look at deeply
        return evaluate_once(turn, evaluator, _GNUBG_DEPTHS[method.level])
    if method.level is Level.ROLLOUT:
        return rechecked(turn, evaluate_in_tiers(turn, evaluator, Level.STANDARD), evaluator)
    return evaluate_in_tiers(turn, evaluator, method.level)


def why_unratable(rules: Rules, score: Score) -> str | None:
    if rules.variant.checkers != CHECKERS:
        return "the engines do not play Hypergammon"
    if rules.winner(score) is not None:
        return "the match was already over"
    if not rules.is_money and rules.length - min(score) > LONGEST_AWAY:
        return f"the match equity table stops at {LONGEST_AWAY}-away"
    return None
