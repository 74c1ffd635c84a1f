"""Reads eXtreme Gammon's .xg and .xgp files, and the analysis in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import time, timedelta

from striprtf.striprtf import rtf_to_text

from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation
from bganalyze.formats import binary, limits
from bganalyze.formats.binary import DamageError
from bganalyze.formats.tags import read_heading
from bganalyze.formats.text import lines_of
from bganalyze.formats.xg import layout
from bganalyze.formats.xg.layout import CubeTurn, GameEnd, GameStart, MatchStart, PlayTurn
from bganalyze.record import (
    CUBE_ENTRIES,
    STANDS,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    holds_one_turn,
    mark_as_position,
)
from bganalyze.rules.cube import CENTRED, LEFT, RIGHT, Cube, Seat, other
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Step, Steps, points_hit
from bganalyze.rules.position import BAR, OFF, Position, from_signed_counts
from bganalyze.rules.score import Rules

_HIGHEST_EXPONENT = 24
_LARGEST_EQUITY = 100


def read_xg(data: bytes) -> list[Record]:
    members = layout.read_members(data)
    parts = layout.parts_in(members[layout.MATCH])
    header = next(parts)
    assert isinstance(header, MatchStart)
    record, comments = read_header(header), _Comments(members.get(layout.COMMENTS, b""))
    read_heading(comments.take(header.comment) + comments.take(header.last_comment), record)
    reader = None
    for part in parts:
        if isinstance(part, GameStart):
            reader = _GameReader(part, header, record.rules, comments)
            record.games.append(reader.game)
        elif isinstance(part, CubeTurn | PlayTurn | GameEnd):
            if not reader:
                raise DamageError("a move comes before the first game")
            reader.read(part)
    if reader and len(record.games) == 1:
        _read_position(record, reader.waiting)
    return [record]


def read_header(header: MatchStart) -> Record:
    length = 0 if header.length == layout.MONEY else header.length
    if length < 0:
        raise DamageError("its match length is negative")
    rules = Rules(
        length,
        binary.variant_numbered(header.variant),
        crawford=header.crawford,
        jacoby=header.jacoby and not length,
        beavers=header.beavers and not length,
        cube_limit=2**header.cube_limit if 0 < header.cube_limit <= _HIGHEST_EXPONENT else None,
    )
    tags = {"Event": header.event, "Site": header.site, "Round": header.round}
    if 1 < header.days < 1e6:
        date = layout.DAY_ZERO + timedelta(seconds=round(header.days * 24 * 60 * 60))
        tags["EventDate"] = f"{date:%Y.%m.%d}"
        tags["EventTime"] = f"{date:%H.%M}" if date.time() != time() else ""
    return binary.new_record("xg", (header.left, header.right), rules, tags)


class _Comments:
    def __init__(self, content: bytes) -> None:
        self._texts = content.decode("latin-1").split("\r\n")

    def take(self, index: int) -> list[str]:
        """The lines of the comment that a record points to. Each is RTF, and is given out once."""
        if index not in range(len(self._texts)):
            return []
        rtf, self._texts[index] = self._texts[index], ""
        try:
            text = rtf_to_text(rtf.replace("\x01\x02", "\r\n"), errors="replace")
        except (ValueError, OverflowError, LookupError):
            raise DamageError("a comment is not rich text") from None
        # RTF spells a character outside the basic plane as two halves.
        return lines_of(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


class _GameReader:
    def __init__(
        self, start: GameStart, header: MatchStart, rules: Rules, comments: _Comments
    ) -> None:
        if min(start.score) < 0 or max(*start.score, start.number) > limits.NUMBER:
            raise DamageError("a score or a game number is impossible")
        crawford = start.crawford if rules.crawford and not rules.is_money else None
        self.game = GameRecord(max(start.number, 1), score=start.score, crawford=crawford)
        self.game.add_comments(comments.take(start.comment))
        self.waiting: CubeTurn | None = None  # of a player who did not double, and is yet to play
        self._start, self._variant, self._comments = start, rules.variant, comments
        self._marks_edits = header.version >= layout.FIRST_UNICODE_VERSION
        self._is_set_up = False
        self._set_this_turn: Position | None = None

    def read(self, part: CubeTurn | PlayTurn | GameEnd) -> None:
        match part:
            case CubeTurn():
                self._set_up(part)
                self._add_cube_turn(part)
            case PlayTurn() if self._is_set_up and not any(part.dice) and part.steps[0] <= 0:
                self._add([], self._comments.take(part.comment))  # a cube position may end so
            case PlayTurn():
                self._set_up(part)
                self._add([_roll(part, self.waiting)], self._comments.take(part.comment))
                self.waiting = self._set_this_turn = None
            case GameEnd():
                settled = [f"{STANDS}: settled"] if part.ending >= layout.SETTLED else []
                self._add(_result(part), settled + self._comments.take(self._start.last_comment))

    def _add(self, entries: list[Entry], remarks: list[str]) -> None:
        self.game.entries += entries
        self.game.add_comments(remarks)

    def _add_cube_turn(self, turn: CubeTurn) -> None:
        actions, remarks = list(_cube_actions(turn)), self._comments.take(turn.comment)
        self.waiting = None if actions else turn
        for place, mark in enumerate(layout.ON_THE_OFFER):
            marked = [line.removeprefix(mark) for line in remarks if line.startswith(mark)]
            self._add(actions[place : place + 1], marked)
        unmarked = [line for line in remarks if not line.startswith(layout.ON_THE_OFFER)]
        self._add(actions[len(layout.ON_THE_OFFER) :], unmarked)

    def _set_up(self, turn: CubeTurn | PlayTurn) -> None:
        """A game's first record shows any set position or automatic doubles. An edit has a flag."""
        is_edited = self._marks_edits and turn.is_edited
        if (self._is_set_up and not is_edited) or not any(turn.board):
            return
        position = from_signed_counts(turn.board).with_checkers(self._variant.checkers)
        if position == self._set_this_turn:  # both records of an edited turn have the flag
            return
        self._is_set_up, self._set_this_turn = True, position
        if self.waiting and self.waiting.board != turn.board:
            self.waiting = None  # its analysis is of the board before the edit
        doubles = abs(turn.cube) or max(0, self._start.auto_doubles)
        if doubles > _HIGHEST_EXPONENT:
            raise DamageError("a cube value is impossible")
        cube = Cube(2**doubles, _seat(turn.cube) if turn.cube else None)
        if is_edited or (position, cube) != (self._variant.start, CENTRED):
            self.game.entries.append(SetupEntry(position, cube))


def _read_position(record: Record, waiting: CubeTurn | None) -> None:
    """Marks the game of an .xgp file. A cube position is a cube record that no play follows."""
    entries = record.games[0].entries
    turns = [entry for entry in entries if isinstance(entry, RollEntry | DoubleEntry)]
    analyses = [turn.analysis for turn in turns if isinstance(turn.analysis, XgAnalysis)]
    # The opening position needs no setting up. Unlike a match, it has no error figures.
    is_opening_roll = len(entries) == len(analyses) == 1 and not analyses[0].has_errors
    if not (holds_one_turn(record) or is_opening_roll or (waiting and not entries)):
        return
    for analysis in analyses:
        analysis.is_position = True
    if entries and isinstance(double := entries[-1], DoubleEntry):
        mark_as_position(record, double.seat, double.analysis, is_doubled=True)
    elif waiting:
        mark_as_position(record, _seat(waiting.seat), XgAnalysis(waiting, is_position=True))
    else:
        mark_as_position(record, LEFT, None)


def _seat(sign: int) -> Seat:
    return LEFT if sign > 0 else RIGHT


def _cube_actions(turn: CubeTurn) -> Iterator[Entry]:
    if turn.doubled != layout.DOUBLED:
        return
    seat = _seat(turn.seat)
    yield DoubleEntry(seat, analysis=XgAnalysis(turn))
    for answer in map(dict(enumerate(layout.ANSWERS)).get, turn.answers):
        seat = other(seat)
        if answer:
            yield CUBE_ENTRIES[answer](seat)
        if answer is not CubeAction.BEAVER:
            return


def _roll(turn: PlayTurn, before_roll: CubeTurn | None) -> RollEntry:
    seat, dice = _seat(turn.seat), binary.checked_dice(turn.dice)
    roll = RollEntry(seat, dice, analysis=XgAnalysis(before_roll, turn))
    after = from_signed_counts(turn.movers_after)
    if turn.invalid == layout.ILLEGAL:
        roll.illegal_board = after  # its list of steps can be short
    elif not any(turn.steps):
        roll.no_play = NoPlay.HIDDEN
    else:
        before = from_signed_counts(turn.board).from_side(seat)
        roll.play = _through_hits(list(_steps(turn.steps)), points_hit(before, after), dice)
    return roll


def _steps(points: Sequence[int]) -> Iterator[Step]:
    """Pairs counted from 0. A negative origin ends the list, and a negative target is off."""
    for origin, target in zip(points[::2], points[1::2], strict=True):
        if origin < 0:
            return
        if max(origin, target) >= BAR:
            raise DamageError("a play leaves the board")
        yield Step(origin + 1, max(target + 1, OFF))


def _through_hits(steps: list[Step], hits: set[int], dice: Dice) -> Steps:
    """Split each step over several dice where the stored board shows that it hit on the way."""
    for point in sorted(hits - {step.target for step in steps}, reverse=True):
        for step in steps:
            on_a_die = any((step.origin - point) % die == 0 for die in dice)
            if step.target < point < step.origin and on_a_die:
                steps.remove(step)
                steps += [Step(step.origin, point), Step(point, step.target)]
                break
    return tuple(steps)


def _result(end: GameEnd) -> list[Entry]:
    if not end.winner or end.points <= 0:
        return []
    limits.refuse_above(limits.NUMBER, end.points, "the number of points")
    result = ResultEntry(_seat(end.winner), end.points)
    resigns = ResignationEntry(_seat(-end.winner), ends_match=end.ending == layout.MATCH_RESIGNED)
    return [resigns, result] if end.ending >= layout.RESIGNED else [result]


@dataclass(slots=True)
class XgAnalysis:
    before_roll: CubeTurn | None
    play: PlayTurn | None = None
    # In a match, only a move that has an error figure was analysed. A position has no move to rate.
    is_position: bool = False

    def __bool__(self) -> bool:
        """Every turn has room for analysis, which may be blank."""
        has_cube = self.before_roll and _cube(self.before_roll)
        return bool(self.has_errors or has_cube or (self.play and self.play.count) or self.luck())

    @property
    def has_errors(self) -> bool:
        return any(_is_sane(turn.error) for turn in (self.before_roll, self.play) if turn)

    def cube(self, state: GameState) -> CubeEvaluation | None:
        turn = self.before_roll
        return _cube(turn) if turn and (self.is_position or _is_sane(turn.error)) else None

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        turn = self.play
        is_analysed = turn and (self.is_position or _is_sane(turn.error))
        return list(_candidates(turn, played)) if turn and is_analysed else []

    def luck(self) -> float | None:
        turn = self.play
        return turn.luck if turn and turn.luck_level >= 0 and _is_sane(turn.luck) else None


def _is_sane(*figures: float) -> bool:
    """XG's mark for no figure is not, and nor is NaN."""
    return all(abs(figure) < _LARGEST_EQUITY for figure in figures)


def _chances(outputs: Sequence[float]) -> Chances:
    lose_backgammon, lose_gammon, _, win, gammon, backgammon, _ = outputs
    return Chances(win, gammon, backgammon, lose_gammon, lose_backgammon)


def _cube(turn: CubeTurn) -> CubeEvaluation | None:
    no_double, double_take, _ = turn.equities
    figures = *turn.outputs, no_double, double_take
    if not _is_sane(*figures) or not (any(figures) or _is_sane(turn.error)):
        return None
    depth = layout.DEPTHS.get(turn.level, ROLLOUT)
    return CubeEvaluation(no_double, double_take, depth, _chances(turn.outputs))


def _candidates(turn: PlayTurn, played: Position | None) -> Iterator[Candidate]:
    evaluations = turn.outputs
    if not all(_is_sane(*outputs) for outputs in evaluations):
        return
    for board, level, outputs in zip(turn.afters, turn.levels, evaluations, strict=True):
        after, equity = from_signed_counts(board), outputs[-1]
        loss = max(0.0, evaluations[0][-1] - equity)
        if after == played and _is_sane(turn.error):
            loss = abs(turn.error)
        yield Candidate(after, equity, loss, layout.DEPTHS.get(level, ROLLOUT), _chances(outputs))
