"""How an event is scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import EngineName


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head-to-head"
    BUCHHOLZ = "buchholz"
    BUCHHOLZ_CUT = "buchholz-cut"  # without the weakest opponent
    SONNEBORN_BERGER = "sonneborn-berger"
    POINT_DIFFERENCE = "point-difference"
    AVERAGE_PR = "average-pr"


@dataclass(frozen=True, kw_only=True)
class Event:
    """The game has no standard tie-break, so by default level players share a place."""

    name: str = ""
    length: int | None = None
    win_points: float = 1
    tie_breaks: Sequence[TieBreak] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    pr_points: bool = False
    engine: EngineName | None = None
    level: Level = Level.STANDARD
    fibs: bool = False
    day_first: bool | None = None
    worksheet: str | None = None

    @property
    def needs_analysis(self) -> bool:
        return self.pr_points or TieBreak.AVERAGE_PR in self.tie_breaks
