"""The terms of an event and of its stages, as the event file gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName
from bganalyze.tournament.labels import Naming, play_offs_of, round_key, stage_key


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

    @property
    def is_knockout(self) -> bool:
        return self in (StageFormat.KNOCKOUT, StageFormat.DOUBLE_KNOCKOUT)

    @property
    def legs(self) -> int:
        """How often each pair meets. Zero unless it is a round robin."""
        return {StageFormat.ROUND_ROBIN: 1, StageFormat.DOUBLE_ROUND_ROBIN: 2}.get(self, 0)


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What the event file may say of the whole event, or of one stage."""

    format: StageFormat | None = None
    length: int | None = None
    round_lengths: Mapping[str, int] = field(default_factory=dict)
    losses: int | None = None  # that put a player out of a Swiss
    best_of: int | None = None  # the matches in each pairing of a knockout
    second_final: bool | None = None  # whether a double knockout's final may be played again
    re_entries: bool = False
    tie_breaks: Sequence[TieBreak] = ()

    def length_of(self, round_name: str) -> int | None:
        lengths = self.round_lengths.items()
        played = round_key(round_name)
        return next((n for name, n in lengths if round_key(name) == played), self.length)


@dataclass(frozen=True, kw_only=True)
class StageTerms(Terms):
    main: bool = False
    places: Mapping[str, int] = field(default_factory=dict)  # that the rows leave open
    # These pick the stage's matches, where no sheet column or folder does.
    rounds: Sequence[str] = ()
    players: Sequence[str] = ()
    after_a_loss: bool = False


class FibsRating(NamedTuple):
    rating: float = 1500
    experience: int = 0  # the sum of the lengths of the matches finished


@dataclass(frozen=True, kw_only=True)
class Event(Terms):
    """The game has no standard tie-break, so by default level players share a place."""

    name: str = ""
    win_points: float | None = None  # as the sheet says, or else 1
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
    ratings: Mapping[str, FibsRating] = field(default_factory=dict)  # at the start
    # These answer questions about the sheet.
    in_order: bool | None = None  # whether the rows are in the order of play
    add_up: bool = False  # the overall table adds up the stages, and none is the main one
    logs_decide: bool = False  # a valid log corrects a row's score, though never a ruling
    columns: Mapping[str, str] = field(default_factory=dict)
    rulings: Mapping[str, str] = field(default_factory=dict)
    disqualified: Mapping[str, bool] = field(default_factory=dict)
    extra_points: Mapping[str, float] = field(default_factory=dict)

    @property
    def needs_analysis(self) -> bool:
        tie_breaks = (terms.tie_breaks for terms in (self, *self.stages.values()))
        wants_leaderboard = bool(self.leaderboard or self.min_matches or self.min_decisions)
        breaks_ties = any(TieBreak.AVERAGE_PR in each for each in tie_breaks)
        return self.pr_points or wants_leaderboard or breaks_ties

    @property
    def for_a_win(self) -> float:
        return self.win_points or 1

    @property
    def for_a_bye(self) -> float:
        return self.for_a_win if self.bye_points is None else self.bye_points

    def terms_of(self, stage: str) -> StageTerms:
        """The stage's own terms, and the event's for whatever it leaves unsaid."""
        keyed = {stage_key(name): terms for name, terms in self.stages.items()}
        own = keyed.get(stage_key(stage), StageTerms())
        return StageTerms(
            format=own.format or (None if own.losses else self.format),
            length=own.length or self.length,
            round_lengths=own.round_lengths or ({} if own.length else self.round_lengths),
            losses=own.losses or (None if own.format else self.losses),
            re_entries=own.re_entries or self.re_entries,
            tie_breaks=own.tie_breaks or self.tie_breaks,
            best_of=own.best_of or self.best_of,
            second_final=self.second_final if own.second_final is None else own.second_final,
            main=own.main,
            places=own.places,
        )

    def length_in(self, stage: str, round_name: str) -> int | None:
        """Of a row, whose table has yet to be parted from its play-offs."""
        if not self.stages:
            return self.length_of(round_name)
        play_offs = play_offs_of(stage)
        is_declared = stage_key(play_offs) in map(stage_key, self.stages)
        is_a_play_off = is_declared and round_key(round_name).naming is Naming.PLAYERS_LEFT
        return self.terms_of(play_offs if is_a_play_off else stage).length_of(round_name)
