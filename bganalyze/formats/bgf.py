"""Reads BGBlitz's .bgf files. Green is the left seat."""

import json
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.equity.match_table import EquityScale, equity_scale
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.formats import dates, limits
from bganalyze.formats.limits import inflate
from bganalyze.formats.smile import MAGIC, decode_smile
from bganalyze.record import (
    BeaverEntry,
    Comment,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, Cube, Seat, is_cube_value, other
from bganalyze.rules.dice import FACES
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Step, Steps, readings
from bganalyze.rules.position import BAR, OFF, Position, Variant, from_signed_counts
from bganalyze.rules.score import Rules, Score

# The container of a .bgf file: one line of JSON, and then the match, usually as gzipped Smile.

_FIRST_LINE = re.compile(rb"\A\s*[^\r\n]*\s*")
_GZIP_OR_ZLIB = re.compile(rb"\x1f\x8b|[\x08\x18\x28\x38\x48\x58\x68\x78]")


def _damaged(how: str) -> UnreadableError:
    return UnreadableError(f"this .bgf file is cut short or damaged: {how}")


def read_content(data: bytes) -> Any:
    """The first line says how the rest is packed, but so do the first bytes of each layer."""
    body = _FIRST_LINE.sub(b"", data)
    if _GZIP_OR_ZLIB.match(body):
        body, _ = inflate(body, limits.BGF_BYTES, "the match", _damaged)
    try:
        return decode_smile(body) if body.startswith(MAGIC) else _decode_json(body)
    except UnreadableError:
        raise
    except (ValueError, RecursionError) as error:
        how = str(error) if body.startswith(MAGIC) else "its match is neither Smile nor valid JSON"
        raise _damaged(how) from None


def _decode_json(body: bytes) -> Any:
    values = sum(map(body.count, (b",", b"[", b"{")))
    limits.refuse_above(limits.BGF_VALUES, values, "the number of values")
    return json.loads(body)


# The parts of a .bgf match that are read. BGBlitz writes more, and the rest is ignored.
# Games and moves are checked one at a time, so that the first fault ends the work.

_Count = Annotated[int, Field(ge=0, le=limits.NUMBER)]
_Points = Annotated[list[Annotated[int, Field(ge=-1, le=25)]], Field(max_length=8)]


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False)

    @classmethod
    def read(cls, content: Any, place: str) -> Self:
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"])) or "the content"
            raise _damaged(f"in {place}, {field} is missing or impossible") from None


class Play(Part):
    """In the mover's own points, with 25 for the bar and 0 for off. -1 fills the unused places."""

    origins: _Points = Field([], alias="from")
    targets: _Points = Field([], alias="to")

    @property
    def steps(self) -> Steps:
        pairs = zip(self.origins, self.targets, strict=False)
        return tuple(Step(origin, max(target, OFF)) for origin, target in pairs if origin > OFF)


class Move(Play):
    player: Literal[-1, 1]
    red: int  # these two are the dice, not the players
    green: int
    comment: Any = None
    # The analysis is checked only when it is asked for.
    equity: Any = None
    move_analysis: Any = None
    luck: Any = None
    ply: Any = None


class Start(Part):
    points: list[int] = Field(min_length=26, max_length=28)
    cube: _Count = 1
    cube_owner: Literal[-1, 0, 1] = 0
    egyptian: bool = False


class Game(Part):
    score_green: _Count
    score_red: _Count
    is_crawford: bool | None = None
    won_points: int = Field(0, le=limits.NUMBER)
    was_resignation: bool = False
    was_forfeit: bool = False
    lost_on_time: bool = False
    initial: Start | None = None
    moves: list[Any]
    comment: Any = None


class Match(Part):
    matchlen: int
    name_green: str | None = None
    name_red: str | None = None
    final_green: _Count = 0
    final_red: _Count = 0
    use_crawford: bool = True
    use_jacoby: bool = False
    use_beaver: bool = False
    use_cube: bool = True
    cube_limit: int = Field(-1, le=limits.NUMBER)  # -1 is no limit
    date: Any = None
    event: Any = None
    round: Any = None
    site: Any = None
    location: Any = None
    comment: Any = None
    games: list[Any]


# From those parts to a record.

_SEATS = {-1: LEFT, 1: RIGHT}
_NOT_A_ROLL = 7  # as the green die. The red one is then an `_Action`.


class _Action(IntEnum):
    DOUBLE = 1
    TAKE = 2
    PASS = 3
    WIN = 4
    DANCE = 5
    RESIGN = 9


def read_bgf(data: bytes) -> Record:
    match = Match.read(read_content(data), "the match")
    games = [Game.read(game, f"game {n}") for n, game in enumerate(match.games, 1)]
    if not games:
        raise UnreadableError("this .bgf file holds no game", Code.NOT_A_MATCH)
    _refuse_endless_text(match, games)
    tags = {
        "Event": _lines(match.event),
        "Site": _lines(match.site) or _lines(match.location),
        "Round": _lines(match.round),
        "EventDate": list(map(_year_first, _lines(match.date))),
    }
    rules = _rules(match, games[0].initial)
    scores = [(game.score_green, game.score_red) for game in games]
    next_scores = [*scores[1:], (match.final_green, match.final_red)]
    return Record(
        format="bgf",
        players=(match.name_green or "", match.name_red or ""),
        rules=rules,
        tags={tag: " ".join(lines) for tag, lines in tags.items() if lines},
        comments=_lines(match.comment),
        games=[
            _game(game, number, rules, next_scores[number - 1], game is games[-1])
            for number, game in enumerate(games, 1)
        ],
    )


def _refuse_endless_text(match: Match, games: list[Game]) -> None:
    texts = [match.event, match.site, match.location, match.round, match.date, match.comment]
    for game in games:
        texts += [game.comment, *(m.get("comment") for m in game.moves if isinstance(m, dict))]
    length = sum(len(part) for text in filter(None, texts) for part in _parts(text))
    limits.refuse_above(limits.BGF_TEXT, length, "the length of the comments and tags")


def _parts(text: Any) -> list[str]:
    """A text is one string, a list of them, or nothing."""
    return [part for part in (text if isinstance(text, list) else [text]) if isinstance(part, str)]


def _lines(text: Any) -> list[str]:
    lines = (line.strip() for part in _parts(text) for line in part.splitlines())
    return list(filter(None, lines))


def _year_first(date: str) -> str:
    """BGBlitz dates a match of its own in the computer's language, as in `Nov 2, 2025`."""
    days = set(dates.readings(date).values())
    return f"{days.pop():%Y.%m.%d}" if len(days) == 1 else date


def _rules(match: Match, start: Start | None) -> Rules:
    length = max(match.matchlen, 0)
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length")
    if start and start.egyptian:
        message = "this match has the Egyptian rule, which allows only five checkers on a point"
        raise UnreadableError(message, Code.UNSUPPORTED_VARIANT)
    variants = (each for each in Variant if start and each.start == _board(start, each))
    limit = match.cube_limit if match.cube_limit > 0 else None
    return Rules(
        length,
        next(variants, Variant.BACKGAMMON),
        crawford=match.use_crawford,
        jacoby=match.use_jacoby and not length,
        beavers=match.use_beaver and not length,
        cube_limit=limit if match.use_cube else 1,
    )


def _board(start: Start, variant: Variant) -> Position:
    """Red's points from 1 to 24, with green's checkers positive, and then green's bar and red's."""
    *points, green_bar, red_bar = start.points[: BAR + 1]
    return from_signed_counts([red_bar, *points[::-1], green_bar]).with_checkers(variant.checkers)


def _setup(start: Start, variant: Variant) -> list[Entry]:
    if not is_cube_value(start.cube):
        raise _damaged("a cube value is impossible")
    position, cube = _board(start, variant), Cube(start.cube, _SEATS.get(start.cube_owner))
    return [] if (position, cube) == (variant.start, Cube()) else [SetupEntry(position, cube)]


def _game(game: Game, number: int, rules: Rules, next_score: Score, is_last: bool) -> GameRecord:
    is_marked = rules.crawford and not rules.is_money
    record = GameRecord(
        number,
        score=(game.score_green, game.score_red),
        crawford=game.is_crawford if is_marked else None,
        entries=_setup(game.initial, rules.variant) if game.initial else [],
        comments=[Comment(0, line) for line in _lines(game.comment)],
    )
    entries, winner = record.entries, None
    for content in game.moves:
        move = Move.read(content, f"a move of game {number}")
        if (move.green, move.red) == (_NOT_A_ROLL, _Action.WIN):
            winner = _SEATS[move.player]
        elif entry := _entry(move, entries[-1] if entries else None):
            entries.append(entry)
        record.comments += [Comment(len(entries), line) for line in _lines(move.comment)]
    gains = next_score[LEFT] - game.score_green, next_score[RIGHT] - game.score_red
    if winner is None and min(gains) == 0 < max(gains):
        winner = gains.index(max(gains))
    if winner is not None:
        # BGBlitz may leave the points at 0, and then only the next score has them.
        points = game.won_points if game.won_points > 0 else gains[winner]
        entries += _result(game, winner, points, is_last)
    return record


def _entry(move: Move, last: Entry | None) -> Entry | None:
    """None for a marker that changes nothing in the game."""
    seat = _SEATS[move.player]
    is_analysed = move.equity or move.move_analysis
    analysis = BgfAnalysis(move.equity, move.move_analysis, move.luck, move.ply)
    stored = analysis if is_analysed else None
    if move.green != _NOT_A_ROLL:
        return RollEntry(seat, _dice(move.red, move.green), move.steps, analysis=stored)
    match move.red:
        case _Action.DANCE:
            dice = _dice(*move.origins[:1], *move.targets[:1])
            return RollEntry(seat, dice, no_play=NoPlay.DANCE, analysis=stored)
        case _Action.DOUBLE if isinstance(last, DoubleEntry | BeaverEntry):
            return BeaverEntry(seat)
        case _Action.DOUBLE:
            return DoubleEntry(seat, analysis=stored)
        case _Action.TAKE:
            return TakeEntry(seat)
        case _Action.PASS:
            return PassEntry(seat)
        case _Action.RESIGN:
            return ResignationEntry(seat)
    return None


def _dice(*faces: int) -> tuple[int, int]:
    if len(faces) != 2 or not all(face in FACES for face in faces):
        raise _damaged("a roll is not two dice from 1 to 6")
    return faces[0], faces[1]


def _result(game: Game, winner: Seat, points: int, is_last: bool) -> Iterator[Entry]:
    is_forfeit = game.was_forfeit or game.lost_on_time
    if is_forfeit or game.was_resignation or points <= 0:
        yield ResignationEntry(other(winner), ends_match=is_forfeit and is_last)
    if points > 0:
        yield ResultEntry(winner, points)


# Decodes the analysis that BGBlitz leaves on a move.
# For money its figures are equities on the scale that we use. In a match they are match-winning
# chances, and `emg` is the same figure as an equity: cubeful for a play, cubeless before the roll.

_DEEPEST_PLY = 9
_LEAST_GAP = 0.001  # between two equities that a scale is worked out from
_LARGEST = 99  # BGBlitz writes -99 or -999 for "none"
_Figure = Annotated[float, Field(gt=-_LARGEST, lt=_LARGEST)]


class _CubeFigures(Part):
    eq_no_double: float
    eq_double_take: float
    eq_double_pass: float
    eq_cube_ful: float

    @property
    def is_live(self) -> bool:
        figures = self.eq_no_double, self.eq_double_take, self.eq_double_pass
        return max(map(abs, figures)) < _LARGEST


class _Evaluation(Part):
    equity: _Figure  # cubeless, for money
    my_wins: _Figure
    my_gammon: _Figure
    my_back_gammon: _Figure
    opp_gammon: _Figure
    opp_back_gammon: _Figure
    has_emg: bool = Field(False, alias="hasEMG")
    emg: float = 0.0
    match_equity: float = 0.0
    cube_decision: _CubeFigures | None = None

    @property
    def chances(self) -> Chances:
        wins = self.my_wins, self.my_gammon, self.my_back_gammon
        return Chances(*wins, self.opp_gammon, self.opp_back_gammon)

    @property
    def play_equity(self) -> float:
        cubeful = self.cube_decision.eq_cube_ful if self.cube_decision else self.equity
        equity = self.emg if self.has_emg else cubeful
        return equity if abs(equity) < _LARGEST else self.equity


class _RatedPlay(Part):
    move: Play
    eq: _Evaluation
    ply: Any = None


class _RatedPlays(Part):
    plays: list[_RatedPlay] = Field(max_length=2500)  # more than any roll has


class _Luck(Part):
    luck_plain: _Figure
    luck_weighted: _Figure
    mode: str = ""


class BgfAnalysis(NamedTuple):
    before_roll: Any
    plays: Any
    roll: Any
    plies: Any

    def cube(self, state: GameState) -> CubeEvaluation | None:
        try:
            evaluation = _Evaluation.model_validate(self.before_roll)
        except ValidationError:
            return None
        if not (figures := evaluation.cube_decision) or not figures.is_live:
            return None
        no_double, double_take = figures.eq_no_double, figures.eq_double_take
        if evaluation.has_emg or not state.rules.is_money:
            scale = _scale(evaluation, figures.eq_double_pass) or equity_scale(state)
            no_double, double_take = scale.equity(no_double), scale.equity(double_take)
        return CubeEvaluation(no_double, double_take, _depth(self.plies), evaluation.chances)

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        try:
            plays = _RatedPlays(plays=self.plays).plays
        except ValidationError:
            return []
        best = plays[0].eq.play_equity if plays else 0.0
        candidates = []
        for play in plays:
            equity, depth = play.eq.play_equity, _depth(play.ply)
            loss = max(0.0, best - equity)
            if after := _position_after(state, play.move):
                candidates.append(Candidate(after, equity, loss, depth, play.eq.chances))
        return candidates

    def luck(self) -> float | None:
        """The weighted figure is an equity in a match, but is multiplied by the cube for money."""
        try:
            luck = _Luck.model_validate(self.roll)
        except ValidationError:
            return None
        return luck.luck_weighted if luck.mode == "Match" else luck.luck_plain


def _position_after(state: GameState, play: Play) -> Position | None:
    legal = readings(state.position, state.dice, play.steps) if state.dice else []
    return legal[0] if legal else None


def _depth(plies: Any) -> Depth:
    """BGBlitz counts plies as we do."""
    return ply(plies) if plies in range(1, _DEEPEST_PLY + 1) else ROLLOUT


def _scale(evaluation: _Evaluation, double_pass: float) -> EquityScale | None:
    """BGBlitz has a match equity table of its own. Two figures that it gives both ways show it."""
    gap = 1 - evaluation.emg
    if not evaluation.has_emg or abs(gap) < _LEAST_GAP:
        return None
    per_equity = (double_pass - evaluation.match_equity) / gap
    return EquityScale(double_pass, double_pass - 2 * per_equity) if per_equity > 0 else None
