"""Reads eXtreme Gammon's .xg and .xgp files."""

from collections.abc import Iterator, Sequence
from datetime import time, timedelta
from math import isfinite
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation
from bganalyze.formats import limits
from bganalyze.formats.tags import read_heading
from bganalyze.formats.xg import layout
from bganalyze.formats.xg.layout import (
    RECORD_SIZE,
    CubeTurn,
    Field,
    GameEnd,
    GameStart,
    MatchStart,
    PlayTurn,
    damaged,
)
from bganalyze.record import (
    STANDS,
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
    holds_one_turn,
    mark_as_position,
)
from bganalyze.rules.cube import LEFT, RIGHT, Cube, Seat, other
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Step, Steps, points_hit
from bganalyze.rules.position import BAR, OFF, Position, from_signed_counts
from bganalyze.rules.score import Rules

_FIRST_UNICODE_VERSION = 24
_HIGHEST_EXPONENT = 24


def _seat(sign: int) -> Seat:
    return LEFT if sign > 0 else RIGHT


def read_xg(data: bytes) -> list[Record]:
    members = layout.read_members(data)
    stream = members[layout.MATCH]
    if not stream or len(stream) % RECORD_SIZE or stream[8] != MatchStart.KIND:
        raise damaged("its records are incomplete")
    reader = _Reader(stream[:RECORD_SIZE], members.get(layout.COMMENTS, b""))
    for start in range(RECORD_SIZE, len(stream), RECORD_SIZE):
        reader.read(stream[start : start + RECORD_SIZE])
    if not reader.record.games:
        raise UnreadableError("this .xg file holds no game", Code.NOT_A_MATCH)
    reader.finish()
    return [reader.record]


def read_header(raw: bytes) -> Record:
    def text(name: str, index: int = 0) -> str:
        if MatchStart.version(raw) < _FIRST_UNICODE_VERSION:
            return str(getattr(MatchStart, f"old_{name}")(raw, index), "cp1252", "replace")
        return str(getattr(MatchStart, name)(raw, index), "utf-16-le", "replace").partition("\0")[0]

    length, limit = MatchStart.length(raw), MatchStart.cube_limit(raw)
    length = 0 if length == layout.MONEY else length
    if length < 0:
        raise damaged("its match length is negative")
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length")
    if MatchStart.variant(raw) not in range(len(layout.VARIANTS)):
        message = "this variant is not backgammon, Nackgammon or Hypergammon"
        raise UnreadableError(message, Code.UNSUPPORTED_VARIANT)
    tags = {"Event": text("event"), "Site": text("site"), "Round": text("round")}
    if 1 < (days := MatchStart.days(raw)) < 1e6:
        date = layout.DAY_ZERO + timedelta(seconds=round(days * 24 * 60 * 60))
        tags["EventDate"] = f"{date:%Y.%m.%d}"
        tags["EventTime"] = f"{date:%H.%M}" if date.time() != time() else ""
    return Record(
        format="xg",
        players=(text("names"), text("names", 1)),
        rules=Rules(
            length,
            layout.VARIANTS[MatchStart.variant(raw)],
            crawford=MatchStart.crawford(raw),
            jacoby=MatchStart.jacoby(raw) and not length,
            beavers=MatchStart.beavers(raw) and not length,
            cube_limit=2**limit if 0 < limit <= _HIGHEST_EXPONENT else None,
        ),
        tags={tag: value for tag, value in tags.items() if value},
    )


class _Reader:
    def __init__(self, header: bytes, comments: bytes) -> None:
        self._comments = comments.decode("latin-1").split("\r\n")
        self._cube_record: bytes | None = None
        self._game_header = b""
        self._is_set_up = False
        self._set_this_turn: Position | None = None
        self._marks_edits = MatchStart.version(header) >= _FIRST_UNICODE_VERSION
        self.record = read_header(header)
        first, last = MatchStart.comment(header), MatchStart.last_comment(header)
        read_heading([*self._comment(first), *self._comment(last)], self.record)

    def _comment(self, index: int) -> list[str]:
        """The lines of the comment that a record points to. Each is RTF, and is given out once."""
        if index not in range(len(self._comments)):
            return []
        rtf, self._comments[index] = self._comments[index], ""
        return [line.strip() for line in _rtf_text(rtf).splitlines() if line.strip()]

    def _add(self, entries: list[Entry], remarks: list[str]) -> None:
        game = self.record.games[-1]
        game.entries += entries
        game.comments += [Comment(len(game.entries), line) for line in remarks]

    def read(self, raw: bytes) -> None:
        kind = raw[8]
        if kind == GameStart.KIND:
            self._start_game(raw)
        elif kind in (CubeTurn.KIND, PlayTurn.KIND, GameEnd.KIND) and not self.record.games:
            raise damaged("a move comes before the first game")
        elif kind == CubeTurn.KIND:
            self._set_up(raw, CubeTurn)
            entries, remarks = list(_cube_actions(raw)), self._comment(CubeTurn.comment(raw))
            self._cube_record = None if entries else raw
            early = [line for line in remarks if line.startswith(layout.ON_THE_DOUBLE)]
            self._add(entries[:1], [line.removeprefix(layout.ON_THE_DOUBLE) for line in early])
            self._add(entries[1:], [s for s in remarks if not s.startswith(layout.ON_THE_DOUBLE)])
        elif kind == PlayTurn.KIND and self._is_yet_to_roll(raw):
            self._add([], self._comment(PlayTurn.comment(raw)))
        elif kind == PlayTurn.KIND:
            self._set_up(raw, PlayTurn)
            self._add([_roll(raw, self._cube_record)], self._comment(PlayTurn.comment(raw)))
            self._cube_record = self._set_this_turn = None
        elif kind == GameEnd.KIND:
            settled = [f"{STANDS}: settled"] if GameEnd.ending(raw) >= layout.SETTLED else []
            remarks = self._comment(GameStart.last_comment(self._game_header))
            self._add(_result(raw), settled + remarks)

    def _is_yet_to_roll(self, raw: bytes) -> bool:
        """A cube position may end with a play record that has no dice and no steps."""
        return self._is_set_up and not any(PlayTurn.dice(raw)) and PlayTurn.steps(raw)[0] <= 0

    def finish(self) -> None:
        """In an .xgp file, a cube position is a cube record that no play follows."""
        entries, waiting = self.record.games[-1].entries, self._cube_record
        # The opening position needs no setting up. Unlike a match, it has no error figures.
        only = getattr(entries[0], "analysis", None) if len(entries) == 1 else None
        is_opening = (type(only) is XgAnalysis and not only.has_errors) or (not entries and waiting)
        if not (holds_one_turn(self.record) or (is_opening and len(self.record.games) == 1)):
            return
        for entry in entries:
            if isinstance(entry, RollEntry | DoubleEntry) and type(entry.analysis) is XgAnalysis:
                entry.analysis = entry.analysis._replace(is_position=True)
        analysis = XgAnalysis(waiting, None, is_position=True) if waiting else None
        seat = _seat(CubeTurn.seat(waiting)) if waiting else LEFT
        if entries and isinstance(double := entries[-1], DoubleEntry):
            mark_as_position(self.record, double.seat, double.analysis, is_doubled=True)
        else:
            mark_as_position(self.record, seat, analysis)

    def _start_game(self, raw: bytes) -> None:
        games, rules = self.record.games, self.record.rules
        score, number = GameStart.score(raw), max(GameStart.number(raw), 1)
        if min(score) < 0 or max(*score, number) > limits.NUMBER:
            raise damaged("a score or a game number is impossible")
        crawford = GameStart.crawford(raw) if rules.crawford and not rules.is_money else None
        games.append(GameRecord(number, score=score, crawford=crawford))
        self._game_header, self._cube_record, self._is_set_up = raw, None, False
        self._set_this_turn = None
        self._add([], self._comment(GameStart.comment(raw)))

    def _set_up(self, raw: bytes, turn: type[CubeTurn | PlayTurn]) -> None:
        """A game's first record shows any set position or automatic doubles. An edit has a flag."""
        is_edited = self._marks_edits and turn.is_edited(raw)
        if (self._is_set_up and not is_edited) or not any(board := turn.board(raw)):
            return
        variant = self.record.rules.variant
        position = from_signed_counts(board).with_checkers(variant.checkers)
        if position == self._set_this_turn:  # both records of an edited turn have the flag
            return
        self._is_set_up, self._set_this_turn = True, position
        if self._cube_record and CubeTurn.board(self._cube_record) != board:
            self._cube_record = None  # its analysis is of the board before the edit
        exponent = turn.cube(raw)
        doubles = abs(exponent) or max(0, GameStart.auto_doubles(self._game_header))
        if doubles > _HIGHEST_EXPONENT:
            raise damaged("a cube value is impossible")
        cube = Cube(2**doubles, _seat(exponent) if exponent else None)
        if is_edited or (position, cube) != (variant.start, Cube()):
            self._add([SetupEntry(position, cube)], [])


def _rtf_text(rtf: str) -> str:
    try:
        text: str = rtf_to_text(rtf.replace("\x01\x02", "\r\n"), errors="replace")
    except (ValueError, OverflowError, LookupError):
        raise damaged("a comment is not rich text") from None
    # RTF spells a character outside the basic plane as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _cube_actions(raw: bytes) -> Iterator[Entry]:
    if CubeTurn.doubled(raw) != 1:
        return
    seat = _seat(CubeTurn.seat(raw))
    yield DoubleEntry(seat, analysis=XgAnalysis(raw, None))
    for index in range(3):
        seat, answer = other(seat), CubeTurn.answers(raw, index)
        if answer in (0, 1, 2):
            yield (PassEntry, TakeEntry, BeaverEntry)[answer](seat)
        if answer != 2:
            return


def _roll(raw: bytes, cube_record: bytes | None) -> RollEntry:
    seat, dice = _seat(PlayTurn.seat(raw)), PlayTurn.dice(raw)
    if not all(1 <= die <= 6 for die in dice):
        raise damaged(f"a roll is {dice[0]} and {dice[1]}")
    roll = RollEntry(seat, dice, analysis=XgAnalysis(cube_record, raw))
    points, after = PlayTurn.steps(raw), from_signed_counts(PlayTurn.movers_after(raw))
    if PlayTurn.invalid(raw) == layout.ILLEGAL:
        roll.illegal_board = after  # its list of steps can be short
    elif not any(points):
        roll.no_play = NoPlay.HIDDEN
    else:
        board = from_signed_counts(PlayTurn.board(raw))
        before = board if seat == LEFT else board.flipped()
        roll.play = _through_hits(_steps(points), points_hit(before, after), dice)
    return roll


def _steps(points: tuple[int, ...]) -> Steps:
    """Pairs counted from 0. A negative origin ends the list, and a negative target is off."""
    steps = []
    for origin, target in zip(points[::2], points[1::2], strict=True):
        if origin < 0:
            break
        if max(origin, target) >= BAR:
            raise damaged("a play leaves the board")
        steps.append(Step(origin + 1, max(target + 1, OFF)))
    return tuple(steps)


def _through_hits(play: Steps, hits: set[int], dice: Dice) -> Steps:
    """Split each step over several dice where the stored board shows that it hit on the way."""
    steps = list(play)
    for point in sorted(hits - {step.target for step in play}, reverse=True):
        for step in steps:
            on_a_die = any((step.origin - point) % die == 0 for die in dice)
            if step.target < point < step.origin and on_a_die:
                steps.remove(step)
                steps += [Step(step.origin, point), Step(point, step.target)]
                break
    return tuple(steps)


def _result(raw: bytes) -> list[Entry]:
    sign, points, ending = GameEnd.winner(raw), GameEnd.points(raw), GameEnd.ending(raw)
    if not sign or points <= 0:
        return []
    limits.refuse_above(limits.NUMBER, points, "the number of points")
    result = ResultEntry(_seat(sign), points)
    resignation = ResignationEntry(_seat(-sign), ends_match=ending == layout.MATCH_RESIGNED)
    return [resignation, result] if ending >= layout.RESIGNED else [result]


# Decodes the analysis in an .xg file.

_LARGEST_EQUITY = 100


class XgAnalysis(NamedTuple):
    cube_record: bytes | None
    play_record: bytes | None
    # In a match, only a move that has an error figure was analysed. A position has no move to rate.
    is_position: bool = False

    def __bool__(self) -> bool:
        """Every turn has room for analysis, which may be blank."""
        cube, play = self.cube_record, self.play_record
        has_figures = (cube and _cube(cube)) or (play and PlayTurn.count(play)) or self.luck()
        return self.has_errors or bool(has_figures)

    def cube(self, state: GameState) -> CubeEvaluation | None:
        raw = self.cube_record
        return _cube(raw) if raw and self._is_analysed(raw, CubeTurn.error) else None

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        raw = self.play_record
        return _candidates(raw, played) if raw and self._is_analysed(raw, PlayTurn.error) else []

    def luck(self) -> float | None:
        raw = self.play_record
        return _number(raw, PlayTurn.luck) if raw and PlayTurn.luck_level(raw) >= 0 else None

    @property
    def has_errors(self) -> bool:
        figures = (self.cube_record, CubeTurn.error), (self.play_record, PlayTurn.error)
        return any(_number(raw, field) is not None for raw, field in figures if raw)

    def _is_analysed(self, raw: bytes, error: Field) -> bool:
        return self.is_position or _number(raw, error) is not None


def _is_sane(*numbers: float) -> bool:
    return all(isfinite(number) and abs(number) < _LARGEST_EQUITY for number in numbers)


def _number(raw: bytes, field: Field) -> float | None:
    return float(number) if _is_sane(number := field(raw)) else None


def _chances(outputs: Sequence[float]) -> Chances:
    lose_backgammon, lose_gammon, _, win, gammon, backgammon = outputs[:6]
    return Chances(win, gammon, backgammon, lose_gammon, lose_backgammon)


def _cube(raw: bytes) -> CubeEvaluation | None:
    outputs, (no_double, double_take, _) = CubeTurn.outputs(raw), CubeTurn.equities(raw)
    figures = *outputs, no_double, double_take
    if (_number(raw, CubeTurn.error) is None and not any(figures)) or not _is_sane(*figures):
        return None
    depth = layout.DEPTHS.get(CubeTurn.level(raw), ROLLOUT)
    return CubeEvaluation(no_double, double_take, depth, _chances(outputs))


def _candidates(raw: bytes, played: Position | None) -> list[Candidate]:
    error, count = _number(raw, PlayTurn.error), min(PlayTurn.count(raw), layout.CANDIDATES)
    evaluations = [PlayTurn.outputs(raw, index) for index in range(count)]
    if not all(_is_sane(*outputs) for outputs in evaluations):
        return []
    candidates = []
    for index, outputs in enumerate(evaluations):
        after, equity = from_signed_counts(PlayTurn.afters(raw, index)), outputs[6]
        loss = max(0.0, evaluations[0][6] - equity)
        if after == played and error is not None:
            loss = abs(error)
        depth = layout.DEPTHS.get(PlayTurn.levels(raw, index), ROLLOUT)
        candidates.append(Candidate(after, equity, loss, depth, _chances(outputs)))
    return candidates
