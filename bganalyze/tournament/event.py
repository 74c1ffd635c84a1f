"""How an event is scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName
from bganalyze.tournament.labels import stage_key
from bganalyze.tournament.rounds import round_key


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head-to-head"
    BUCHHOLZ = "buchholz"
    BUCHHOLZ_CUT = "buchholz-cut"  # without the weakest opponent
    SONNEBORN_BERGER = "sonneborn-berger"
    POINT_DIFFERENCE = "point-difference"
    AVERAGE_PR = "average-pr"


class StageFormat(StrEnum):
    ROUND_ROBIN = "round-robin"
    DOUBLE_ROUND_ROBIN = "double-round-robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"
    DOUBLE_KNOCKOUT = "double-knockout"
    LEAGUE = "league"  # a table of wins, whoever played whom

    @property
    def words(self) -> str:
        return "Swiss" if self is StageFormat.SWISS else self.replace("-", " ")


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What the event file may say of the whole event, or of one stage."""

    format: StageFormat | None = None
    length: int | None = None
    round_lengths: Mapping[str, int] = field(default_factory=dict)
    losses: int | None = None  # that put a player out of a Swiss
    re_entries: bool = False
    tie_breaks: Sequence[TieBreak] = ()

    def length_of(self, round_name: str) -> int | None:
        lengths = self.round_lengths.items()
        played = round_key(round_name)
        return next((n for name, n in lengths if round_key(name) == played), self.length)


@dataclass(frozen=True, kw_only=True)
class StageTerms(Terms):
    main: bool = False
    # These two pick the stage's matches, where no sheet column or folder does.
    rounds: Sequence[str] = ()
    players: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Event(Terms):
    """The game has no standard tie-break, so by default level players share a place."""

    name: str = ""
    win_points: float = 1
    bye_points: float | None = None  # in a Swiss or a league; as for a win unless given
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    pr_points: bool = False
    engine: EngineName | None = None
    level: Level = Level.STANDARD
    fibs: bool = False
    day_first: bool | None = None
    worksheet: str | None = None
    expect_logs: bool = True
    leaderboard: bool = False
    min_matches: int = 0
    min_decisions: int = 0
    stages: Mapping[str, StageTerms] = field(default_factory=dict)

    @property
    def needs_analysis(self) -> bool:
        tie_breaks = (terms.tie_breaks for terms in (self, *self.stages.values()))
        wants_leaderboard = bool(self.leaderboard or self.min_matches or self.min_decisions)
        breaks_ties = any(TieBreak.AVERAGE_PR in each for each in tie_breaks)
        return self.pr_points or wants_leaderboard or breaks_ties

    def terms_of(self, stage: str) -> StageTerms:
        """The stage's own terms, and the event's for whatever it leaves unsaid."""
        named = (
            terms for name, terms in self.stages.items() if stage_key(name) == stage_key(stage)
        )
        own = next(named, StageTerms())
        return StageTerms(
            format=own.format or (None if own.losses else self.format),
            length=own.length or self.length,
            round_lengths=own.round_lengths or ({} if own.length else self.round_lengths),
            losses=own.losses or (None if own.format else self.losses),
            re_entries=own.re_entries or self.re_entries,
            tie_breaks=own.tie_breaks or self.tie_breaks,
            main=own.main,
        )

    def length_in(self, stage: str, round_name: str) -> int | None:
        return (self.terms_of(stage) if self.stages else self).length_of(round_name)
