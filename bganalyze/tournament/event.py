"""What an event is made of: its terms, its results, and what is wrong or in doubt about them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import NamedTuple, TypeAlias, TypeVar

from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName
from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament.labels import Round, round_key, stage_key

_Key = TypeVar("_Key", bound=Hashable)
_ROWS_NAMED = 12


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
    # These two pick the stage's matches, where no sheet column or folder does.
    rounds: Sequence[str] = ()
    players: Sequence[str] = ()


class FibsRating(NamedTuple):
    rating: float = 1500
    experience: int = 0  # the sum of the lengths of the matches finished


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
            best_of=own.best_of or self.best_of,
            second_final=self.second_final if own.second_final is None else own.second_final,
            main=own.main,
            places=own.places,
        )

    def length_in(self, stage: str, round_name: str) -> int | None:
        return (self.terms_of(stage) if self.stages else self).length_of(round_name)


class Origin(StrEnum):
    LOG = "log"
    SHEET = "sheet"
    INVALID_LOG = "invalid-log"  # recomputed past its errors, where no sheet row can stand in


@dataclass(eq=False, slots=True)
class Result:
    """A match as a row or a log reports it, a bye, or a fixture still to play."""

    players: tuple[str, str]  # the second is empty for a bye, or an opponent not yet known
    winner: Seat | None = None
    score: Score | None = None
    length: int | None = None  # 0 for money
    is_walkover: bool = False
    stage: str = ""
    round: str = ""
    date: "date | None" = None
    origin: Origin = Origin.SHEET
    path: str | None = None
    log: int | None = None  # the valid log behind it
    row: int | None = None  # as the spreadsheet numbers it
    worksheet: str = ""  # only if several hold results
    session: int = 0  # the worksheet's number, where each is a day or a month of one stage
    prs: tuple[float | None, float | None] = (None, None)  # as the sheet gives them
    best_of: int | None = None
    withdrawn: tuple[str, ...] = ()
    disqualified: tuple[str, ...] = ()
    names_winner: bool = False  # in words, and not only by the score
    lacks_winner: bool = False  # it was given up, but the row does not say by whom
    is_adjourned: bool = False
    is_re_entry: bool = False
    is_ruled: bool = False  # by the event file, so nothing more is asked about it
    is_weekly: bool = False  # its round is a week or a day, in which a pair may meet again
    is_in_crosstable: bool = False

    def change_seats(self) -> None:
        self.players, self.prs = self.players[::-1], self.prs[::-1]
        self.score = self.score and self.score[::-1]
        self.winner = None if self.winner is None else other(self.winner)

    @property
    def pair(self) -> frozenset[str]:
        return frozenset(self.players)

    @property
    def key(self) -> Round:
        return round_key(self.round)

    @property
    def is_money(self) -> bool:
        return self.length == 0

    @property
    def is_bye(self) -> bool:
        return self.is_walkover and not self.players[1]

    @property
    def is_fixture(self) -> bool:
        is_session = self.length == 0 and self.score is not None
        return self.winner is None and not self.is_walkover and not is_session

    @property
    def expects_a_log(self) -> bool:
        return not self.is_walkover and (self.winner is not None or self.score is not None)

    @property
    def winner_name(self) -> str:
        return "" if self.winner is None else self.players[self.winner]

    @property
    def losers(self) -> tuple[str, ...]:
        """Both players lose a double forfeit."""
        if self.winner is None:
            return self.players if self.is_walkover else ()
        return (self.players[other(self.winner)],) if self.players[1] else ()

    @property
    def place(self) -> str:
        """Where a message sends its reader."""
        return row_place(self.worksheet, self.row) if self.row else self.path or ""

    @property
    def label(self) -> str:
        """A ruling names the players too, so that it cannot slip to another row unnoticed."""
        return f"{self.place}: {' v '.join(filter(None, self.players))}"


Rounds: TypeAlias = list[list[Result]]


def row_place(worksheet: str, number: int) -> str:
    return f"row {number} of {worksheet}" if worksheet else f"row {number}"


def players_in(matches: Iterable[Result]) -> list[str]:
    return [name for name in dict.fromkeys(n for match in matches for n in match.players) if name]


def losses_in(matches: Iterable[Result]) -> Counter[str]:
    return Counter(name for match in matches for name in match.losers)


def wins_in(matches: Iterable[Result]) -> Counter[str]:
    return Counter(match.winner_name for match in matches if match.winner is not None)


def grouped(matches: Iterable[Result], key: Callable[[Result], _Key]) -> dict[_Key, list[Result]]:
    groups = defaultdict(list)
    for match in matches:
        groups[key(match)].append(match)
    return dict(groups)


class Code(StrEnum):
    """The kinds of discrepancy."""

    WRONG_WINNER = "wrong-winner"
    WRONG_SCORE = "wrong-score"
    WRONG_LENGTH = "wrong-length"
    MISSING_LOG = "missing-log"
    UNLISTED_LOG = "unlisted-log"
    INVALID_LOG = "invalid-log"
    UNFINISHED_LOG = "unfinished-log"
    NO_RESULT = "no-result"
    PLAYED_WALKOVER = "played-walkover"
    DUPLICATE_ROW = "duplicate-row"
    UNFINISHED_SCORE = "unfinished-score"
    IMPOSSIBLE_SCORE = "impossible-score"
    CONTRADICTION = "contradiction"
    CONFLICTING_COPIES = "conflicting-copies"
    TWICE_IN_A_ROUND = "twice-in-a-round"
    ALREADY_OUT = "already-out"
    CHANGED_NAME = "changed-name"
    UNNAMED_LOG = "unnamed-log"
    UNKNOWN_NAME = "unknown-name"


class Discrepancy(NamedTuple):
    code: Code
    message: str
    row: int | None
    path: str | None


class Ruling(StrEnum):
    """What the event file may say of a row, besides the name of its winner."""

    AS_WRITTEN = "as written"
    VOID = "void"
    UNFINISHED = "unfinished"
    DOUBLE_FORFEIT = "double forfeit"


class Question(NamedTuple):
    """What the sheet does not prove, and the lines of the event file that would each settle it."""

    text: str
    answers: list[str]
    match: Result | None = None  # if a ruling on this one would settle it
    is_vague: bool = False  # it is about unknown words that name nobody


@dataclass
class Findings:
    discrepancies: list[Discrepancy] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def report(
        self, code: Code, message: str, match: Result | None, log: Summary | None = None
    ) -> None:
        row, path = match.row if match else None, log.path if log else match.path if match else None
        players = match.players if match else log.players if log else ()
        place = ", ".join(filter(None, (f"sheet {match.place}" if match and row else "", path)))
        names = f" ({' v '.join(filter(None, players))})" if any(players) else ""
        self.discrepancies.append(Discrepancy(code, f"{place}{names}: {message}", row, path))

    def ask(self, text: str, *answers: str) -> None:
        self.questions.append(Question(text, list(answers)))


def setting(keys: Sequence[str], value: object, meaning: str = "") -> str:
    """A line of the event file. A JSON string, number or list is a TOML one.

    >>> setting(("stages", "Group A", "length"), 7)
    'stages."Group A".length = 7'
    """
    path = ".".join(map(_toml_key, keys))
    return f"{path} = {json.dumps(value, ensure_ascii=False)}" + f"  # {meaning}" * bool(meaning)


def to_fill(keys: Sequence[str], meaning: str = "") -> str:
    """A line of the event file that the director has to complete."""
    return setting(keys, "?", meaning).replace('= "?"', "= ?")


def _toml_key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)


def rule_on(label: str, ruling: str, meaning: str = "") -> str:
    return setting(("rulings", label), ruling, meaning)


def ask_about(match: Result, doubt: str, *rulings: Ruling) -> Question:
    """Either player may be named the winner."""
    answers = [rule_on(match.label, name, f"{name} won") for name in match.players if name]
    answers += (rule_on(match.label, ruling) for ruling in rulings)
    return Question(f"{match.label}: {doubt}", answers, match)


def places_of(matches: Iterable[Result]) -> str:
    """Such as "row 2, row 5 and 3 more"."""
    places = list(dict.fromkeys(match.place for match in matches if match.place))
    more = len(places) - _ROWS_NAMED
    return ", ".join(places[:_ROWS_NAMED]) + f" and {more} more" * (more > 0)
