"""Reads eXtreme Gammon's .xg and .xgp files. Its player 1 is the left seat."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from enum import IntEnum
from math import isfinite
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.equity.values import (
    BOOK,
    ROLLOUT,
    Basis,
    Candidate,
    Chances,
    CubeEvaluation,
    Depth,
    ply,
)
from bganalyze.formats import limits
from bganalyze.formats.limits import inflate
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
from bganalyze.rules.position import BAR, OFF, Position, Variant, from_signed_counts
from bganalyze.rules.score import Rules

# The container of an .xg file: a header, a thumbnail, zlib streams, their index and a trailer.

MATCH, COMMENTS = "temp.xg", "temp.xgc"

_INDEX = "index"
_PARTS = {
    MATCH: (limits.XG_MATCH_BYTES, "the match"),
    COMMENTS: (limits.XG_COMMENT_BYTES, "the comments"),
    _INDEX: (limits.XG_INDEX_BYTES, "the index"),
}
_HEADER = struct.Struct("<8xI8xI")  # its own size, and the thumbnail's
_TRAILER = struct.Struct("<I8xIII12x")  # CRC-32, size of the index and of the members, packed
_INDEX_ENTRY = struct.Struct("<256p256xIII4xB3x")  # name, size, packed size, start, stored unpacked


def _damaged(how: str) -> UnreadableError:
    return UnreadableError(f"this .xg file is cut short or damaged: {how}")


def _read_members(data: bytes) -> dict[str, bytes]:
    """The match records and, if there are any, the comments."""
    if len(data) < _HEADER.size:
        raise _damaged("its header is incomplete")
    body = data[sum(_HEADER.unpack_from(data)) :]
    if len(body) >= _TRAILER.size:
        checksum, index_size, members_size, is_packed = _TRAILER.unpack(body[-_TRAILER.size :])
        archive = body[: -_TRAILER.size][-(members_size + index_size) :]
        if index_size and zlib.crc32(archive) == checksum:
            index = archive[members_size:]
            index = _inflate(index, _INDEX)[0] if is_packed & 0xFF else index
            return _indexed_members(archive, index)
    # Some tools write the match stream alone, with no index after it.
    records, rest = _inflate(body, MATCH)
    if rest:
        raise _damaged("its checksum is wrong")
    return {MATCH: records}


def _indexed_members(archive: bytes, index: bytes) -> dict[str, bytes]:
    if len(index) % _INDEX_ENTRY.size:
        raise _damaged("its index is incomplete")
    members = {}
    for raw_name, size, packed_size, start, is_stored in _INDEX_ENTRY.iter_unpack(index):
        name = raw_name.decode("latin-1")
        if name in (MATCH, COMMENTS) and name not in members:
            limit, part = _PARTS[name]
            limits.refuse_above(limit, max(size, packed_size), f"the size of {part} in bytes")
            packed = archive[start : start + packed_size]
            members[name] = packed if is_stored else _inflate(packed, name)[0]
    if MATCH not in members:
        raise _damaged("it holds no match")
    return members


def _inflate(packed: bytes, name: str) -> tuple[bytes, bytes]:
    return inflate(packed, *_PARTS[name], _damaged)


# The kinds of field in an .xg record.


def _integer(raw: bytes, offset: int) -> int:
    return int.from_bytes(raw[offset : offset + 4], "little", signed=True)


def _board(raw: bytes, offset: int) -> Position:
    return from_signed_counts(struct.unpack_from("<26b", raw, offset))


# The match is a run of fixed-size records. The numbers here are byte offsets into one of them.

RECORD_SIZE = 2560
_MONEY = 99999
_VARIANTS = (Variant.BACKGAMMON, Variant.NACKGAMMON, Variant.HYPERGAMMON)
_FIRST_UNICODE_VERSION = 24
_DAY_ZERO = datetime(1899, 12, 30)
_ILLEGAL = 2
_RESIGNED, _MATCH_RESIGNED, _SETTLED = 100, 104, 1000
_HIGHEST_EXPONENT = 24


class _Kind(IntEnum):
    MATCH = 0
    GAME = 1
    CUBE = 2
    PLAY = 3
    GAME_END = 4


def _seat(raw: bytes, offset: int) -> Seat:
    return LEFT if _integer(raw, offset) > 0 else RIGHT


def read_xg(data: bytes) -> list[Record]:
    members = _read_members(data)
    stream = members[MATCH]
    if not stream or len(stream) % RECORD_SIZE or stream[8] != _Kind.MATCH:
        raise _damaged("its records are incomplete")
    reader = _Reader(stream[:RECORD_SIZE], members.get(COMMENTS, b""))
    for start in range(RECORD_SIZE, len(stream), RECORD_SIZE):
        reader.read(stream[start : start + RECORD_SIZE])
    if not reader.record.games:
        raise UnreadableError("this .xg file holds no game", Code.NOT_A_MATCH)
    reader.finish()
    return [reader.record]


def _read_header(raw: bytes) -> Record:
    def text(old_offset: int, offset: int) -> str:
        if _integer(raw, 552) < _FIRST_UNICODE_VERSION:
            return raw[old_offset + 1 :][: raw[old_offset]].decode("cp1252", "replace")
        return raw[offset : offset + 258].decode("utf-16-le", "replace").partition("\0")[0]

    length, variant, limit = _integer(raw, 92), _integer(raw, 96), _integer(raw, 612)
    length = 0 if length == _MONEY else length
    if length < 0:
        raise _damaged("its match length is negative")
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length")
    if variant not in range(len(_VARIANTS)):
        message = "this variant is not backgammon, Nackgammon or Hypergammon"
        raise UnreadableError(message, Code.UNSUPPORTED_VARIANT)
    tags = {"Event": text(136, 622), "Site": text(283, 1396), "Round": text(417, 1654)}
    (days,) = struct.unpack_from("<d", raw, 128)
    if 1 < days < 1e6:
        date = _DAY_ZERO + timedelta(days)
        tags |= {"EventDate": f"{date:%Y.%m.%d}", "EventTime": f"{date:%H.%M}"}
    return Record(
        format="xg",
        players=(text(9, 880), text(50, 1138)),
        rules=Rules(
            length,
            _VARIANTS[variant],
            crawford=bool(raw[100]),
            jacoby=bool(raw[101]) and not length,
            beavers=bool(raw[102]) and not length,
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
        self._marks_edits = _integer(header, 552) >= _FIRST_UNICODE_VERSION
        self.record = _read_header(header)
        self.record.comments = [*self._comment(header, 576), *self._comment(header, 580)]

    def _comment(self, raw: bytes, offset: int) -> list[str]:
        """The lines of the comment that a record points to. Each is RTF, and is given out once."""
        index = _integer(raw, offset)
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
        if kind == _Kind.GAME:
            self._start_game(raw)
        elif kind in (_Kind.CUBE, _Kind.PLAY, _Kind.GAME_END) and not self.record.games:
            raise _damaged("a move comes before the first game")
        elif kind == _Kind.CUBE:
            self._set_up(raw, board_at=36, cube_at=32, edited_at=296)
            entries = list(_cube_actions(raw))
            self._cube_record = None if entries else raw
            self._add(entries, self._comment(raw, 292))
        elif kind == _Kind.PLAY and self._is_yet_to_roll(raw):
            self._add([], self._comment(raw, 2524))
        elif kind == _Kind.PLAY:
            self._set_up(raw, board_at=9, cube_at=108, edited_at=2528)
            self._add([_roll(raw, self._cube_record)], self._comment(raw, 2524))
            self._cube_record = self._set_this_turn = None
        elif kind == _Kind.GAME_END:
            settled = [f"{STANDS}: settled"] if _integer(raw, 32) >= _SETTLED else []
            self._add(_result(raw), settled + self._comment(self._game_header, 60))

    def _is_yet_to_roll(self, raw: bytes) -> bool:
        """A cube position may end with a play record that has no dice and no steps."""
        return self._is_set_up and not any(raw[100:108]) and _integer(raw, 68) <= 0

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
        mark_as_position(self.record, _seat(waiting, 12) if waiting else LEFT, analysis)

    def _start_game(self, raw: bytes) -> None:
        games, rules = self.record.games, self.record.rules
        score = _integer(raw, 12), _integer(raw, 16)
        number = max(_integer(raw, 48), 1)
        if min(score) < 0 or max(*score, number) > limits.NUMBER:
            raise _damaged("a score or a game number is impossible")
        is_marked = rules.crawford and not rules.is_money
        games.append(GameRecord(number, score=score, crawford=bool(raw[20]) if is_marked else None))
        self._game_header, self._cube_record, self._is_set_up = raw, None, False
        self._set_this_turn = None
        self._add([], self._comment(raw, 56))

    def _set_up(self, raw: bytes, board_at: int, cube_at: int, edited_at: int) -> None:
        """A game's first record shows any set position or automatic doubles. An edit has a flag."""
        is_first, is_edited = not self._is_set_up, self._marks_edits and bool(raw[edited_at])
        if not (is_first or is_edited) or not any(raw[board_at : board_at + 26]):
            return
        variant = self.record.rules.variant
        position = _board(raw, board_at).with_checkers(variant.checkers)
        if position == self._set_this_turn:  # both records of an edited turn have the flag
            return
        self._is_set_up, self._set_this_turn = True, position
        if self._cube_record and _board(self._cube_record, 36) != _board(raw, board_at):
            self._cube_record = None  # its analysis is of the board before the edit
        exponent = _integer(raw, cube_at)
        doubles = abs(exponent) or max(0, _integer(self._game_header, 64))
        if doubles > _HIGHEST_EXPONENT:
            raise _damaged("a cube value is impossible")
        cube = Cube(2**doubles, _seat(raw, cube_at) if exponent else None)
        if not is_first or (position, cube) != (variant.start, Cube()):
            self._add([SetupEntry(position, cube)], [])


def _rtf_text(rtf: str) -> str:
    try:
        text: str = rtf_to_text(rtf.replace("\x01\x02", "\r\n"), errors="replace")
    except (ValueError, OverflowError, LookupError):
        raise _damaged("a comment is not rich text") from None
    # RTF spells a character outside the basic plane as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _cube_actions(raw: bytes) -> Iterator[Entry]:
    if _integer(raw, 16) != 1:
        return
    seat = _seat(raw, 12)
    yield DoubleEntry(seat, analysis=XgAnalysis(raw, None))
    # The answers to the double, the beaver and the raccoon: 0 passes, 1 takes, 2 redoubles.
    for offset in (20, 24, 28):
        seat, answer = other(seat), _integer(raw, offset)
        if answer in (0, 1, 2):
            yield (PassEntry, TakeEntry, BeaverEntry)[answer](seat)
        if answer != 2:
            return


def _roll(raw: bytes, cube_record: bytes | None) -> RollEntry:
    seat, dice = _seat(raw, 64), (_integer(raw, 100), _integer(raw, 104))
    if not all(1 <= die <= 6 for die in dice):
        raise _damaged(f"a roll is {dice[0]} and {dice[1]}")
    roll = RollEntry(seat, dice, analysis=XgAnalysis(cube_record, raw))
    points = struct.unpack_from("<8i", raw, 68)
    if _integer(raw, 2480) == _ILLEGAL:
        roll.illegal_board = _board(raw, 35)  # its list of steps can be short
    elif not any(points):
        roll.no_play = NoPlay.HIDDEN
    else:
        before = _board(raw, 9) if seat == LEFT else _board(raw, 9).flipped()
        roll.play = _through_hits(_steps(points), points_hit(before, _board(raw, 35)), dice)
    return roll


def _steps(points: tuple[int, ...]) -> Steps:
    """Pairs counted from 0. A negative origin ends the list, and a negative target is off."""
    steps = []
    for origin, target in zip(points[::2], points[1::2], strict=True):
        if origin < 0:
            break
        if max(origin, target) >= BAR:
            raise _damaged("a play leaves the board")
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
    if not _integer(raw, 24) or _integer(raw, 28) <= 0:
        return []
    limits.refuse_above(limits.NUMBER, _integer(raw, 28), "the number of points")
    winner = _seat(raw, 24)
    result = ResultEntry(winner, _integer(raw, 28))
    resignation = ResignationEntry(other(winner), ends_match=_integer(raw, 32) == _MATCH_RESIGNED)
    return [resignation, result] if _integer(raw, 32) >= _RESIGNED else [result]


# Decodes the analysis in an .xg file.

_CANDIDATES = 32
# By XG's number for a level. 12 is its reduced 3-ply, and any other is a rollout.
_DEPTHS = {level: ply(level + 1) for level in range(7)} | {
    12: ply(3), 998: BOOK, 999: BOOK,
    1000: Depth(Basis.ROLLER), 1001: Depth(Basis.ROLLER_PLUS), 1002: Depth(Basis.ROLLER_PLUS_PLUS),
}  # fmt: skip
_LARGEST_EQUITY = 100  # XG writes -1000 for "not analysed"


class XgAnalysis(NamedTuple):
    cube_record: bytes | None
    play_record: bytes | None
    # In a match, only a move that has an error figure was analysed. A position has no move to rate.
    is_position: bool = False

    def cube(self, state: GameState) -> CubeEvaluation | None:
        raw = self.cube_record
        return _cube(raw) if raw and self._is_analysed(raw, error_at=200) else None

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        raw = self.play_record
        return _candidates(raw, played) if raw and self._is_analysed(raw, error_at=2312) else []

    def luck(self) -> float | None:
        return _number(self.play_record, 2320) if self.play_record else None

    @property
    def has_errors(self) -> bool:
        figures = (self.cube_record, 200), (self.play_record, 2312)
        return any(_number(raw, offset) is not None for raw, offset in figures if raw)

    def _is_analysed(self, raw: bytes, error_at: int) -> bool:
        return self.is_position or _number(raw, error_at) is not None


def _is_sane(*numbers: float) -> bool:
    return all(isfinite(number) and abs(number) < _LARGEST_EQUITY for number in numbers)


def _number(raw: bytes, offset: int) -> float | None:
    (number,) = struct.unpack_from("<d", raw, offset)
    return float(number) if _is_sane(number) else None


def _chances(outputs: Sequence[float]) -> Chances:
    lose_backgammon, lose_gammon, _, win, gammon, backgammon = outputs[:6]
    return Chances(win, gammon, backgammon, lose_gammon, lose_backgammon)


def _depth(level: int) -> Depth:
    return _DEPTHS.get(level, ROLLOUT)


def _cube(raw: bytes) -> CubeEvaluation | None:
    *outputs, no_double, double_take = struct.unpack_from("<9f", raw, 124)
    is_blank = _number(raw, 200) is None and not any((*outputs, no_double, double_take))
    if is_blank or not _is_sane(*outputs, no_double, double_take):
        return None
    depth = _depth(_integer(raw, 92))
    return CubeEvaluation(no_double, double_take, depth, _chances(outputs))


def _candidates(raw: bytes, played: Position | None) -> list[Candidate]:
    error = _number(raw, 2312)
    count = min(_integer(raw, 188), _CANDIDATES)
    evaluations = [struct.unpack_from("<7f", raw, 1408 + 28 * index) for index in range(count)]
    if not all(_is_sane(*outputs) for outputs in evaluations):
        return []
    candidates = []
    for index, outputs in enumerate(evaluations):
        after, equity = _board(raw, 192 + 26 * index), outputs[6]
        loss = max(0.0, evaluations[0][6] - equity)
        if after == played and error is not None:
            loss = abs(error)
        (level,) = struct.unpack_from("<h", raw, 1280 + 4 * index)
        candidates.append(Candidate(after, equity, loss, _depth(level), _chances(outputs)))
    return candidates
