"""Chooses an engine, and names the method behind a result."""

from enum import StrEnum
from importlib.util import find_spec
from typing import NamedTuple

from bganalyze.analysis.equity_table import LONGEST_AWAY
from bganalyze.analysis.evaluation import Engine, Level
from bganalyze.diagnostics import InputError
from bganalyze.rules.position import CHECKERS
from bganalyze.rules.score import Rules, Score

# docs/analysis.md defines the rule by which decisions are counted. A new rule gets a new name.
COUNTING_RULE = "unforced-1"


class EngineName(StrEnum):
    SAGE = "sage"
    GNUBG = "gnubg"
    STORED = "stored"


class Method(NamedTuple):
    engine: EngineName
    version: str
    level: Level

    @property
    def is_stored(self) -> bool:
        return self.engine is EngineName.STORED

    @property
    def level_name(self) -> str:
        return "as stored" if self.is_stored else self.level.value

    def __str__(self) -> str:
        source = f"{self.engine} {self.version}, {self.level} level"
        source = "analysis stored in the file" if self.is_stored else source
        return f"{source}, counting rule {COUNTING_RULE}"


def has_sage() -> bool:
    return find_spec("bgbot_cpp") is not None


def choose_method(engine: EngineName | None, level: Level) -> Method:
    """With no engine named: Sage where it is installed, or else GNU Backgammon."""
    if engine is EngineName.STORED:
        return Method(engine, "as stored", level)
    if engine is not EngineName.GNUBG and has_sage():
        from importlib.metadata import version

        return Method(EngineName.SAGE, version("bgsage"), level)
    from bganalyze.analysis.engines.gnubg import find_gnubg, gnubg_version

    if engine is not EngineName.SAGE and find_gnubg():
        return Method(EngineName.GNUBG, gnubg_version(), level)
    missing = f"the {engine} engine is not installed" if engine else "no engine is installed"
    raise InputError(
        f"{missing}. Sage comes with `pip install bgsage` on x86-64 Linux, macOS and Windows; "
        "GNU Backgammon with `apt-get install gnubg`, or from gnu.org, and must be on the PATH"
    )


def load_engine(name: EngineName) -> Engine:
    """Engines are imported here, on first use, so that no other command pays for them."""
    if name is EngineName.SAGE:
        from bganalyze.analysis.engines.sage import shared_sage

        return shared_sage()
    if name is EngineName.GNUBG:
        from bganalyze.analysis.engines.gnubg import Gnubg

        return Gnubg()
    from bganalyze.analysis.engines.stored import Stored

    return Stored()


def why_unratable(rules: Rules, score: Score) -> str | None:
    if rules.variant.checkers != CHECKERS:
        return "the engines do not play Hypergammon"
    if rules.winner(score) is not None:
        return "the match was already over"
    if not rules.is_money and rules.length - min(score) > LONGEST_AWAY:
        return f"the match equity table stops at {LONGEST_AWAY}-away"
    return None
