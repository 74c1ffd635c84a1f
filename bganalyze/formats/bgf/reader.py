"""Reads BGBlitz's .bgf files. Green is the left seat."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.equity.match_table import EquityScale, equity_scale
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.formats import binary, dates, limits
from bganalyze.formats.bgf.smile import MAGIC, decode_smile
from bganalyze.formats.binary import DamageError
from bganalyze.formats.text import lines_of
from bganalyze.record import (
    CUBE_ENTRIES,
    BeaverEntry,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
)
from bganalyze.rules.cube import CENTRED, LEFT, RIGHT, Seat, other
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Step, Steps, readings
from bganalyze.rules.position import BAR, OFF, Position, Variant, from_signed_counts
from bganalyze.rules.score import Rules, Score

# The container of a .bgf file: one line of JSON, and then the match, usually as gzipped Smile.

_FIRST_LINE = re.compile(rb"\A\s*[^\r\n]*\s*")
_GZIP_OR_ZLIB = re.compile(rb"\x1f\x8b|[\x08\x18\x28\x38\x48\x58\x68\x78]")


def read_content(data: bytes) -> Any:
    """The first line says how the rest is packed, but so do the first bytes of each layer."""
    body = _FIRST_LINE.sub(b"", data)
    if _GZIP_OR_ZLIB.match(body):
        body, _ = binary.inflate(body, limits.BGF_BYTES, "the match")
    if body.startswith(MAGIC):
        return decode_smile(body)
    values = sum(map(body.count, (b",", b"[", b"{")))
    limits.refuse_above(limits.BGF_VALUES, values, "the number of values")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise DamageError("its match is neither Smile nor valid JSON") from None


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
            raise DamageError(f"in {place}, {field} is missing or impossible") from None

    @classmethod
    def if_sound(cls, content: Any) -> Self | None:
        """Analysis that cannot be read does not spoil the match."""
        try:
            return cls.model_validate(content)
        except ValidationError:
            return None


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

    def board(self, variant: Variant) -> Position:
        """Red's points from 1 to 24, with green's checkers positive, then green's bar and red's."""
        *points, green_bar, red_bar = self.points[: BAR + 1]
        board = from_signed_counts([red_bar, *points[::-1], green_bar])
        return board.with_checkers(variant.checkers)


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

    @property
    def score(self) -> Score:
        return self.score_green, self.score_red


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
_NOT_A_ROLL = 7  # as the green die. The red one is then one of these:
_WIN, _DANCE, _RESIGN = 4, 5, 9
_CUBE_ACTIONS = {1: CubeAction.DOUBLE, 2: CubeAction.TAKE, 3: CubeAction.PASS}


class _Texts(limits.Tally):
    def lines(self, text: Any) -> list[str]:
        """A text is one string, a list of them, or nothing."""
        parts = [it for it in (text if isinstance(text, list) else [text]) if isinstance(it, str)]
        self.add(sum(map(len, parts)))
        return lines_of("\n".join(parts))


def read_bgf(data: bytes) -> list[Record]:
    match = Match.read(read_content(data), "the match")
    games = [Game.read(game, f"game {n}") for n, game in enumerate(match.games, 1)]
    texts = _Texts(limits.BGF_TEXT, "the length of the comments and tags")
    tags = {
        "Event": " ".join(texts.lines(match.event)),
        "Site": " ".join(texts.lines(match.site) or texts.lines(match.location)),
        "Round": " ".join(texts.lines(match.round)),
        "EventDate": " ".join(map(_year_first, texts.lines(match.date))),
    }
    rules = _rules(match, games[0].initial if games else None)
    record = binary.new_record("bgf", (match.name_green or "", match.name_red or ""), rules, tags)
    record.comments = texts.lines(match.comment)
    next_scores = [*(game.score for game in games[1:]), (match.final_green, match.final_red)]
    for number, game in enumerate(games, 1):
        written, winner = _game(game, number, rules, texts)
        written.entries += _result(game, winner, next_scores[number - 1], game is games[-1])
        record.games.append(written)
    return [record]


def _year_first(date: str) -> str:
    """BGBlitz dates a match of its own in the computer's language, as in `Nov 2, 2025`."""
    days = set(dates.readings(date).values())
    return f"{days.pop():%Y.%m.%d}" if len(days) == 1 else date


def _rules(match: Match, start: Start | None) -> Rules:
    if start and start.egyptian:
        message = "this match has the Egyptian rule, which allows only five checkers on a point"
        raise UnreadableError(message, Code.UNSUPPORTED_VARIANT)
    variants = (each for each in Variant if start and each.start == start.board(each))
    length, limit = max(match.matchlen, 0), match.cube_limit if match.cube_limit > 0 else None
    return Rules(
        length,
        next(variants, Variant.BACKGAMMON),
        crawford=match.use_crawford,
        jacoby=match.use_jacoby and not length,
        beavers=match.use_beaver and not length,
        cube_limit=limit if match.use_cube else 1,
    )


def _game(game: Game, number: int, rules: Rules, texts: _Texts) -> tuple[GameRecord, Seat | None]:
    """The game without its result, and the winner if a move names one."""
    crawford = game.is_crawford if rules.crawford and not rules.is_money else None
    record = GameRecord(number, score=game.score, crawford=crawford)
    record.add_comments(texts.lines(game.comment))
    entries, winner = record.entries, None
    if start := game.initial:
        cube = binary.checked_cube(start.cube, _SEATS.get(start.cube_owner))
        if (start.board(rules.variant), cube) != (rules.variant.start, CENTRED):
            entries.append(SetupEntry(start.board(rules.variant), cube))
    for content in game.moves:
        move = Move.read(content, f"a move of game {number}")
        if (move.green, move.red) == (_NOT_A_ROLL, _WIN):
            winner = _SEATS[move.player]
        elif entry := _entry(move, entries[-1] if entries else None):
            entries.append(entry)
        record.add_comments(texts.lines(move.comment))
    return record, winner


def _entry(move: Move, last: Entry | None) -> Entry | None:
    """None for a marker that changes nothing in the game."""
    seat, action = _SEATS[move.player], _CUBE_ACTIONS.get(move.red)
    analysis = BgfAnalysis(move) if move.equity or move.move_analysis else None
    if move.green != _NOT_A_ROLL:
        dice = binary.checked_dice((move.red, move.green))
        return RollEntry(seat, dice, move.steps, analysis=analysis)
    if move.red == _DANCE:
        dice = binary.checked_dice(move.origins[:1] + move.targets[:1])
        return RollEntry(seat, dice, no_play=NoPlay.DANCE, analysis=analysis)
    if action is CubeAction.DOUBLE:
        is_beaver = isinstance(last, DoubleEntry | BeaverEntry)
        return BeaverEntry(seat) if is_beaver else DoubleEntry(seat, analysis=analysis)
    if move.red == _RESIGN:
        return ResignationEntry(seat)
    return CUBE_ENTRIES[action](seat) if action else None


def _result(game: Game, winner: Seat | None, next_score: Score, is_last: bool) -> Iterator[Entry]:
    gains = [after - before for after, before in zip(next_score, game.score, strict=True)]
    if winner is None:
        if not min(gains) == 0 < max(gains):
            return
        winner = gains.index(max(gains))
    # BGBlitz may leave the points at 0, and then only the next score has them.
    points = game.won_points if game.won_points > 0 else gains[winner]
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

    def own_scale(self, double_pass: float) -> EquityScale | None:
        """BGBlitz has a match equity table of its own. Two figures given both ways show it."""
        gap = 1 - self.emg
        if not self.has_emg or abs(gap) < _LEAST_GAP:
            return None
        per_equity = (double_pass - self.match_equity) / gap
        return EquityScale(double_pass, double_pass - 2 * per_equity) if per_equity > 0 else None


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
    move: Move

    def cube(self, state: GameState) -> CubeEvaluation | None:
        found = _Evaluation.if_sound(self.move.equity)
        if not found or not (cube := found.cube_decision):
            return None
        no_double, double_take = cube.eq_no_double, cube.eq_double_take
        if max(abs(no_double), abs(double_take), abs(cube.eq_double_pass)) >= _LARGEST:
            return None
        if found.has_emg or not state.rules.is_money:
            scale = found.own_scale(cube.eq_double_pass) or equity_scale(state)
            no_double, double_take = scale.equity(no_double), scale.equity(double_take)
        return CubeEvaluation(no_double, double_take, _depth(self.move.ply), found.chances)

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        found, candidates = _RatedPlays.if_sound({"plays": self.move.move_analysis}), []
        if not found or not state.dice:
            return []
        for play in found.plays:
            equity, depth = play.eq.play_equity, _depth(play.ply)
            loss = max(0.0, found.plays[0].eq.play_equity - equity)
            if legal := readings(state.position, state.dice, play.move.steps):
                candidates.append(Candidate(legal[0], equity, loss, depth, play.eq.chances))
        return candidates

    def luck(self) -> float | None:
        """The weighted figure is an equity in a match, but is multiplied by the cube for money."""
        if not (luck := _Luck.if_sound(self.move.luck)):
            return None
        return luck.luck_weighted if luck.mode == "Match" else luck.luck_plain


def _depth(plies: Any) -> Depth:
    """BGBlitz counts plies as we do."""
    return ply(plies) if plies in range(1, _DEEPEST_PLY + 1) else ROLLOUT
