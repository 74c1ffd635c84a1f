"""Where everything lies in an .xg file, for reading and for writing."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, ClassVar, Self
from uuid import UUID

from bganalyze.equity.values import BOOK, Basis, Depth, ply
from bganalyze.formats import limits
from bganalyze.formats.binary import DamageError, inflate
from bganalyze.rules.game import CubeAction

RECORD_SIZE = 2560
LONGEST_TEXT = 128
CANDIDATES = 32
MONEY = 99999
FIRST_UNICODE_VERSION = 24
DAY_ZERO = datetime(1899, 12, 30)
ILLEGAL = 2
RESIGNED, MATCH_RESIGNED, SETTLED = 100, 104, 1000
UNRATED = -1000.0
DOUBLED, NOT_DOUBLED, UNDECIDED, MAY_NOT_DOUBLE = 1, 0, -1, -2
ANSWERS = (CubeAction.PASS, CubeAction.TAKE, CubeAction.BEAVER)  # by XG's number
# By XG's number for a level. 12 is its reduced 3-ply, and any other is a rollout.
DEPTHS = {level: ply(level + 1) for level in range(7)} | {
    12: ply(3), 998: BOOK, 999: BOOK,
    1000: Depth(Basis.ROLLER), 1001: Depth(Basis.ROLLER_PLUS), 1002: Depth(Basis.ROLLER_PLUS_PLUS),
}  # fmt: skip
# A double shares a comment with its answers. These start a line that is not on the last of them.
ON_THE_OFFER = ("On the double: ", "On the beaver: ", "On the raccoon: ")


class Field:
    """A value at an offset in a record, or a tuple of them. `blank` is what XG writes for none."""

    def __init__(self, offset: int, format: str = "i", blank: Any = None) -> None:
        self.offset, self.struct, self.blank = offset, struct.Struct(f"<{format}"), blank

    def __get__(self, part: "Part", _: object = None) -> Any:
        return self.read(part, 0)

    def __set__(self, part: "Part", value: Any) -> None:
        self.write(part, 0, value)

    def read(self, part: "Part", index: int) -> Any:
        values = self.struct.unpack_from(part.raw, self.offset + index * self.struct.size)
        return values if len(values) > 1 else values[0]

    def write(self, part: "Part", index: int, value: Any) -> None:
        values = value if isinstance(value, tuple) else [value]
        self.struct.pack_into(part.raw, self.offset + index * self.struct.size, *values)


class Row(Field):
    """A field that is repeated for each candidate play."""

    def __get__(self, part: Any, _: object = None) -> list[Any]:
        return [self.read(part, index) for index in range(min(part.count, CANDIDATES))]

    def __set__(self, part: "Part", values: Sequence[Any]) -> None:
        for index, value in enumerate(values):
            self.write(part, index, value)


class Text:
    """A text of the header. It is there in Windows-1252 and, in later versions, in UTF-16 too."""

    def __init__(self, old_offset: int, old_format: str, offset: int) -> None:
        self._old, self._new = Field(old_offset, old_format), Field(offset, "258s")

    def __get__(self, header: "MatchStart", _: object = None) -> str:
        if header.version < FIRST_UNICODE_VERSION:
            return str(self._old.read(header, 0), "cp1252", "replace")
        return str(self._new.read(header, 0), "utf-16-le", "replace").partition("\0")[0]

    def __set__(self, header: "MatchStart", text: str) -> None:
        self._old.write(header, 0, text.encode("cp1252", "replace"))
        self._new.write(header, 0, wide(text))


def wide(text: str) -> bytes:
    """UTF-16, cut to what a name's field holds."""
    cut = text.encode("utf-16-le", "replace")[: 2 * LONGEST_TEXT]
    return cut.decode("utf-16-le", "ignore").encode("utf-16-le")


class Part:
    """One of the records that make up a match. They are of one size, with their kind in byte 8.

    A seat is 1 or -1. A cube is its power of two, with the sign of its owner. A board is seen by
    player 1 unless it is the mover's. Outputs are the chances, from a backgammon lost to one won,
    and then the equity. A comment is the index of one in the container.
    """

    KIND: ClassVar[int]

    def __init__(self, raw: bytearray) -> None:
        self.raw = raw

    @classmethod
    def new(cls, **values: Any) -> Self:
        part = cls(bytearray(RECORD_SIZE))
        part.raw[8] = cls.KIND
        blanks = {name: getattr(field, "blank", None) for name, field in vars(cls).items()}
        for name, value in (blanks | values).items():
            if value is not None:
                setattr(part, name, value)
        return part


class MatchStart(Part):
    KIND = 0
    left, right = Text(9, "41p", 880), Text(50, "41p", 1138)
    event, site, round = Text(136, "129p", 622), Text(283, "129p", 1396), Text(417, "129p", 1654)
    length, variant, cube_limit = Field(92), Field(96), Field(612)
    crawford, jacoby, beavers = Field(100, "?"), Field(101, "?"), Field(102, "?")
    has_auto_doubles, auto_doubles = Field(103, "?"), Field(616)
    ratings, days = Field(104, "2d", (1600, 1600)), Field(128, "d")
    match_id, computer_levels = Field(268, "I"), Field(272, "2i", (-1, -1))
    mode, is_imported, site_id = Field(412, blank=-1), Field(416, "?"), Field(608, blank=-1)
    direction, version, magic = Field(548, blank=1), Field(552, blank=30), Field(556, "4s", b"DMLI")
    comment, last_comment = Field(576, blank=-1), Field(580, blank=-1)


class GameStart(Part):
    KIND = 1
    score, crawford, board = Field(12, "2i"), Field(20, "?"), Field(21, "26b")
    number, is_unfinished, auto_doubles = Field(48), Field(52, "?"), Field(64)
    comment, last_comment = Field(56, blank=-1), Field(60, blank=-1)


class CubeTurn(Part):
    """One comes before each roll, whether or not the player doubles."""

    KIND = 2
    seat, cube, board, dice = Field(12), Field(32), Field(36, "26b"), Field(208, "3p")
    doubled, answers = Field(16), Field(20, "3i", (-1, -1, -1))  # to a double, beaver and raccoon
    movers_board, level, away = Field(64, "26b"), Field(92), Field(96, "2i")
    value, owner, jacoby, crawford = Field(104), Field(108), Field(112), Field(116, "h")
    verdict, is_beaver, right_action = Field(120, "h", -100), Field(122, "h"), Field(228)
    outputs, outputs_if_taken = Field(124, "7f"), Field(168, "7f")
    equities = Field(152, "3f")  # with no double, after a take and after a pass
    level_asked, early_choice = Field(164, "h"), Field(166, "h")
    error, answer_error = Field(200, "d", UNRATED), Field(216, "d", UNRATED)
    beaver_errors, rollout = Field(240, "2d", (UNRATED, UNRATED)), Field(224, blank=-1)
    rating_level, rating_level_asked = Field(232, blank=-1), Field(256, blank=-1)
    tutor, comment, is_edited = Field(264, "2b", (-1, -1)), Field(292, blank=-1), Field(296, "?")


class PlayTurn(Part):
    KIND = 3
    board, movers_after, seat = Field(9, "26b"), Field(35, "26b"), Field(64)
    steps, dice, cube, invalid = Field(68, "8i"), Field(100, "2i"), Field(108), Field(2480)
    movers_board, rated_dice, level = Field(124, "26b"), Field(152, "2i"), Field(160, blank=-100)
    away, value, owner = Field(164, "2i"), Field(172), Field(176)
    crawford, jacoby, rated_count, count = Field(180), Field(184), Field(120), Field(188)
    afters, plays, levels = Row(192, "26b"), Row(1024, "8b"), Row(1280, "h2x")
    outputs, rollouts = Row(1408, "7f"), Row(2344, blank=[-1] * CANDIDATES)
    is_no_choice, early_choices, choice = Field(2304, "?"), Field(2306, "2b"), Field(2328)
    is_played, error, luck = Field(2308, "?"), Field(2312, "d", UNRATED), Field(2320, "d")
    equity_before_roll = Field(2336, "d")
    rating_level, luck_level = Field(2472, blank=-1), Field(2476, blank=-1)
    tutor, comment, is_edited = Field(2510, "b", -1), Field(2524, blank=-1), Field(2528, "?")


class GameEnd(Part):
    KIND = 4
    score, crawford_is_next = Field(12, "2i"), Field(20, "?")
    winner, points, resignation_errors = Field(24), Field(28), Field(40, "2d")
    ending = Field(32)  # 0 for a pass, or the size of the win, plus RESIGNED or SETTLED


class MatchEnd(Part):
    KIND = 5
    score, winner = Field(12, "2i"), Field(20)


def parts_in(match: bytes) -> Iterator[Part]:
    """Those of a kind that is not known are passed over."""
    if not match or len(match) % RECORD_SIZE or match[8] != MatchStart.KIND:
        raise DamageError("its records are incomplete")
    kinds = {kind.KIND: kind for kind in Part.__subclasses__()}
    for start in range(0, len(match), RECORD_SIZE):
        if kind := kinds.get(match[start + 8]):
            yield kind(bytearray(match[start : start + RECORD_SIZE]))


# The container: a header, a thumbnail, zlib streams, their index and a trailer.

MATCH, COMMENTS = b"temp.xg", b"temp.xgc"
_ENDS = b"temp.xgi"  # the first record and the last, which XG reads to list a file
_LIMITS = {
    MATCH: (limits.XG_MATCH_BYTES, "the match"),
    COMMENTS: (limits.XG_COMMENT_BYTES, "the comments"),
}
# Magic, version, its own size, the thumbnail's size, XG's ID, a title and a remark.
_HEADER = struct.Struct("<4sII8xI16s2048x2048s2048x2048s")
_XG_ID = UUID("2f5af5e1-e021-4832-a423-ef480ec58a0b").bytes_le
# Name, size, packed size, start, CRC-32, whether it is stored unpacked, and how hard it is packed.
_INDEX_ENTRY = struct.Struct("<256p256xIIIIBB2x")
# CRC-32, members, version, the size of the index and of the members, whether the index is packed.
_TRAILER = struct.Struct("<IIIIIB15x")


def read_members(data: bytes) -> dict[bytes, bytes]:
    """The match and, if there are any, the comments."""
    if len(data) < _HEADER.size:
        raise DamageError("its header is incomplete")
    _, _, header_size, thumbnail_size, *_ = _HEADER.unpack_from(data)
    body = data[header_size + thumbnail_size :]
    if len(body) >= _TRAILER.size:
        checksum, _, _, index_size, size, is_packed = _TRAILER.unpack(body[-_TRAILER.size :])
        archive = body[: -_TRAILER.size][-(size + index_size) :]
        if index_size and zlib.crc32(archive) == checksum:
            index = archive[size:]
            if is_packed:
                index, _ = inflate(index, limits.XG_INDEX_BYTES, "the index")
            return _indexed_members(archive, index)
    # Some tools write the match stream alone, with no index after it.
    match, rest = inflate(body, *_LIMITS[MATCH])
    if rest:
        raise DamageError("its checksum is wrong")
    return {MATCH: match}


def _indexed_members(archive: bytes, index: bytes) -> dict[bytes, bytes]:
    if len(index) % _INDEX_ENTRY.size:
        raise DamageError("its index is incomplete")
    members = {}
    for name, size, packed_size, start, _, is_stored, _ in _INDEX_ENTRY.iter_unpack(index):
        if name in _LIMITS and name not in members:
            limit, what = _LIMITS[name]
            limits.refuse_above(limit, max(size, packed_size), f"the size of {what} in bytes")
            packed = archive[start : start + packed_size]
            members[name] = packed if is_stored else inflate(packed, limit, what)[0]
    if MATCH not in members:
        raise DamageError("it holds no match")
    return members


def write_members(parts: Sequence[Part], comments: bytes, title: str, remark: str) -> bytes:
    match = b"".join(part.raw for part in parts)
    ends = match[:RECORD_SIZE] + match[-RECORD_SIZE:]
    members = index = b""
    for name, content in {MATCH: match, _ENDS: ends, COMMENTS: comments}.items():
        if content:
            packed = zlib.compress(content)
            place = len(content), len(packed), len(members), zlib.crc32(content)
            index += _INDEX_ENTRY.pack(name, *place, False, 2)
            members += packed
    archive, count = members + zlib.compress(index), len(index) // _INDEX_ENTRY.size
    sizes = len(archive) - len(members), len(members)
    header = _HEADER.pack(b"RGMH", 1, _HEADER.size, 0, _XG_ID, wide(title), wide(remark))
    return header + archive + _TRAILER.pack(zlib.crc32(archive), count, 1, *sizes, True)
