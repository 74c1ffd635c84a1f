"""Where everything lies in an .xg file, for reading and for writing."""

import struct
import zlib
from datetime import datetime
from typing import Any, ClassVar
from uuid import UUID

from bganalyze.diagnostics import UnreadableError
from bganalyze.equity.values import BOOK, Basis, Depth, ply
from bganalyze.formats import limits
from bganalyze.rules.position import Variant

# The container: a header, a thumbnail, zlib streams, their index and a trailer.

MATCH, COMMENTS = "temp.xg", "temp.xgc"
_ENDS = "temp.xgi"  # the first record and the last, which XG reads to list a file
_INDEX = "index"
_PARTS = {
    MATCH: (limits.XG_MATCH_BYTES, "the match"),
    COMMENTS: (limits.XG_COMMENT_BYTES, "the comments"),
    _INDEX: (limits.XG_INDEX_BYTES, "the index"),
}
# Magic, version, its own size, the thumbnail's size, XG's ID, a title and a remark.
_HEADER = struct.Struct("<4sII8xI16s2048x2048s2048x2048s")
_XG_ID = UUID("2f5af5e1-e021-4832-a423-ef480ec58a0b").bytes_le
# Name, size, packed size, start, CRC-32, whether it is stored unpacked, and how hard it is packed.
_INDEX_ENTRY = struct.Struct("<256p256xIIIIBB2x")
# CRC-32, members, version, the size of the index and of the members, whether the index is packed.
_TRAILER = struct.Struct("<IIIIIB15x")


def damaged(how: str) -> UnreadableError:
    return UnreadableError(f"this .xg file is cut short or damaged: {how}")


def read_members(data: bytes) -> dict[str, bytes]:
    """The match records and, if there are any, the comments."""
    if len(data) < _HEADER.size:
        raise damaged("its header is incomplete")
    body = data[sum(_HEADER.unpack_from(data)[2:4]) :]
    if len(body) >= _TRAILER.size:
        checksum, _, _, index_size, size, is_packed = _TRAILER.unpack(body[-_TRAILER.size :])
        archive = body[: -_TRAILER.size][-(size + index_size) :]
        if index_size and zlib.crc32(archive) == checksum:
            index = archive[size:]
            return _indexed_members(archive, _inflate(index, _INDEX)[0] if is_packed else index)
    # Some tools write the match stream alone, with no index after it.
    records, rest = _inflate(body, MATCH)
    if rest:
        raise damaged("its checksum is wrong")
    return {MATCH: records}


def _indexed_members(archive: bytes, index: bytes) -> dict[str, bytes]:
    if len(index) % _INDEX_ENTRY.size:
        raise damaged("its index is incomplete")
    members = {}
    for raw_name, size, packed_size, start, _, is_stored, _ in _INDEX_ENTRY.iter_unpack(index):
        name = raw_name.decode("latin-1")
        if name in (MATCH, COMMENTS) and name not in members:
            limit, part = _PARTS[name]
            limits.refuse_above(limit, max(size, packed_size), f"the size of {part} in bytes")
            packed = archive[start : start + packed_size]
            members[name] = packed if is_stored else _inflate(packed, name)[0]
    if MATCH not in members:
        raise damaged("it holds no match")
    return members


def _inflate(packed: bytes, name: str) -> tuple[bytes, bytes]:
    return limits.inflate(packed, *_PARTS[name], damaged)


def write_members(records: list[bytes], comments: bytes, title: str, remark: str) -> bytes:
    parts = {MATCH: b"".join(records), _ENDS: records[0] + records[-1], COMMENTS: comments}
    members = index = b""
    for name, content in parts.items():
        if content:
            packed = zlib.compress(content)
            place = len(content), len(packed), len(members), zlib.crc32(content)
            index += _INDEX_ENTRY.pack(name.encode(), *place, False, 2)
            members += packed
    archive, count = members + zlib.compress(index), len(index) // _INDEX_ENTRY.size
    sizes = len(archive) - len(members), len(members)
    header = _HEADER.pack(b"RGMH", 1, _HEADER.size, 0, _XG_ID, wide(title), wide(remark))
    return header + archive + _TRAILER.pack(zlib.crc32(archive), count, 1, *sizes, True)


def wide(text: str) -> bytes:
    """UTF-16, cut to what a name's field holds."""
    cut = text.encode("utf-16-le", "replace")[: 2 * LONGEST_TEXT]
    return cut.decode("utf-16-le", "ignore").encode("utf-16-le")


# The match is a run of records of one size, each with its kind in byte 8.

RECORD_SIZE = 2560
LONGEST_TEXT = 128
CANDIDATES = 32
MONEY = 99999
VARIANTS = (Variant.BACKGAMMON, Variant.NACKGAMMON, Variant.HYPERGAMMON)
DAY_ZERO = datetime(1899, 12, 30)
ILLEGAL = 2
RESIGNED, MATCH_RESIGNED, SETTLED = 100, 104, 1000
UNRATED = -1000.0
# By XG's number for a level. 12 is its reduced 3-ply, and any other is a rollout.
DEPTHS = {level: ply(level + 1) for level in range(7)} | {
    12: ply(3), 998: BOOK, 999: BOOK,
    1000: Depth(Basis.ROLLER), 1001: Depth(Basis.ROLLER_PLUS), 1002: Depth(Basis.ROLLER_PLUS_PLUS),
}  # fmt: skip
# A double shares a record with its answer. This starts a line of the comment that is not on both.
ON_THE_DOUBLE = "On the double: "


class Field:
    """Called with a record, it gives its value. Some are the first of a row of such fields."""

    def __init__(self, offset: int, format: str = "i", blank: Any = None) -> None:
        self._offset, self._struct, self.blank = offset, struct.Struct(f"<{format}"), blank

    def __call__(self, raw: bytes, index: int = 0) -> Any:
        values = self._struct.unpack_from(raw, self._offset + index * self._struct.size)
        return values if len(values) > 1 else values[0]

    def put(self, raw: bytearray, value: Any) -> None:
        """A list fills the row. A tuple is one field of several numbers."""
        for index, each in enumerate(value if isinstance(value, list) else [value]):
            values = each if isinstance(each, tuple) else [each]
            self._struct.pack_into(raw, self._offset + index * self._struct.size, *values)


class Layout:
    KIND: ClassVar[int]

    @classmethod
    def pack(cls, **values: Any) -> bytes:
        """A field with no value gets what XG writes for none, which is mostly zero."""
        raw = bytearray(RECORD_SIZE)
        raw[8] = cls.KIND
        blanks = {name: each.blank for name, each in vars(cls).items() if isinstance(each, Field)}
        for name, value in (blanks | values).items():
            if value is not None:
                getattr(cls, name).put(raw, value)
        return bytes(raw)


# A seat is 1 or -1. A cube is its power of two, with the sign of its owner. A board is seen by
# player 1 unless it is the mover's. Outputs are the chances, from a backgammon lost to one won,
# and then the equity. A comment is the index of one in the container.


class MatchStart(Layout):
    KIND = 0
    old_names, names = Field(9, "41p"), Field(880, "258s")  # in Windows-1252, and in UTF-16
    old_event, event = Field(136, "129p"), Field(622, "258s")
    old_site, site = Field(283, "129p"), Field(1396, "258s")
    old_round, round = Field(417, "129p"), Field(1654, "258s")
    length, variant, cube_limit = Field(92), Field(96), Field(612)
    crawford, jacoby, beavers = Field(100, "?"), Field(101, "?"), Field(102, "?")
    has_auto_doubles, auto_doubles = Field(103, "?"), Field(616)
    ratings, days = Field(104, "d", [1600, 1600]), Field(128, "d")
    match_id, computer_levels = Field(268, "I"), Field(272, blank=[-1, -1])
    mode, is_imported, site_id = Field(412, blank=-1), Field(416, "?", True), Field(608, blank=-1)
    direction, version, magic = Field(548, blank=1), Field(552, blank=30), Field(556, "4s", b"DMLI")
    comment, last_comment = Field(576, blank=-1), Field(580, blank=-1)


class GameStart(Layout):
    KIND = 1
    score, crawford, board = Field(12, "2i"), Field(20, "?"), Field(21, "26b")
    number, is_unfinished, auto_doubles = Field(48), Field(52, "?"), Field(64)
    comment, last_comment = Field(56, blank=-1), Field(60, blank=-1)


class CubeTurn(Layout):
    """One comes before each roll, whether or not the player doubles."""

    KIND = 2
    seat, cube, board, dice = Field(12), Field(32), Field(36, "26b"), Field(208, "3p")
    doubled = Field(16)  # 1 or 0; -1 if yet to decide, and -2 if the player may not
    answers = Field(20, blank=[-1] * 3)  # to a double, beaver and raccoon: pass, take or redouble
    movers_board, level, away = Field(64, "26b"), Field(92), Field(96, "2i")
    value, owner, jacoby, crawford = Field(104), Field(108), Field(112), Field(116, "h")
    verdict, is_beaver, right_action = Field(120, "h", -100), Field(122, "h"), Field(228)
    outputs, outputs_if_taken = Field(124, "7f"), Field(168, "7f")
    equities = Field(152, "3f")  # with no double, after a take and after a pass
    level_asked, early_choice = Field(164, "h"), Field(166, "h")
    error, answer_error = Field(200, "d", UNRATED), Field(216, "d", UNRATED)
    beaver_errors, rollout = Field(240, "d", [UNRATED] * 2), Field(224, blank=-1)
    rating_level, rating_level_asked = Field(232, blank=-1), Field(256, blank=-1)
    tutor, comment, is_edited = Field(264, "b", [-1, -1]), Field(292, blank=-1), Field(296, "?")


class PlayTurn(Layout):
    KIND = 3
    board, movers_after, seat = Field(9, "26b"), Field(35, "26b"), Field(64)
    steps, dice, cube, invalid = Field(68, "8i"), Field(100, "2i"), Field(108), Field(2480)
    movers_board, rated_dice, level = Field(124, "26b"), Field(152, "2i"), Field(160, blank=-100)
    away, value, owner = Field(164, "2i"), Field(172), Field(176)
    crawford, jacoby, rated_count, count = Field(180), Field(184), Field(120), Field(188)
    # A row of each, for the candidates.
    afters, plays, levels = Field(192, "26b"), Field(1024, "8b"), Field(1280, "h2x")
    outputs, rollouts = Field(1408, "7f"), Field(2344, blank=[-1] * CANDIDATES)
    is_no_choice, early_choices, choice = Field(2304, "?"), Field(2306, "2b"), Field(2328)
    is_played, error, luck = Field(2308, "?"), Field(2312, "d", UNRATED), Field(2320, "d")
    equity_before_roll = Field(2336, "d")
    rating_level, luck_level = Field(2472, blank=-1), Field(2476, blank=-1)
    tutor, comment, is_edited = Field(2510, "b", -1), Field(2524, blank=-1), Field(2528, "?")


class GameEnd(Layout):
    KIND = 4
    score, crawford_is_next = Field(12, "2i"), Field(20, "?")
    winner, points, resignation_errors = Field(24), Field(28), Field(40, "2d")
    ending = Field(32)  # 0 for a pass, or the size of the win, plus RESIGNED or SETTLED


class MatchEnd(Layout):
    KIND = 5
    score, winner = Field(12, "2i"), Field(20)
