"""Where everything lies in an OGXM 2 file, for reading and for writing.

The reference codec is built for Linux alone, so it only tests this one.
"""

import hashlib
import struct
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from enum import IntEnum, IntFlag
from io import BytesIO
from itertools import combinations_with_replacement
from typing import Any, NamedTuple, TypeAlias

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.binary import DamageError
from bganalyze.rules.cube import LEFT, Seat
from bganalyze.rules.plays import Step, Steps
from bganalyze.rules.position import BAR, OFF, from_signed_counts, signed_counts

Fields: TypeAlias = dict[str, Any]


class Kind(NamedTuple):
    """A kind of field."""

    read: Callable[[BytesIO], Any]
    write: Callable[[Any], bytes]

    def each_in(self, data: bytes, tally: limits.Tally) -> Iterator[Any]:
        stream = BytesIO(data)
        while stream.tell() < len(data):
            tally.add()
            yield self.read(stream)

    def of(self, data: bytes) -> Any:
        return self.read(BytesIO(data))

    def meaning(self, decode: Callable[[Any], Any], encode: Callable[[Any], Any]) -> "Kind":
        return Kind(lambda stream: decode(self.read(stream)), lambda each: self.write(encode(each)))


def _take(stream: BytesIO, size: int) -> bytes:
    if size > limits.FILE_BYTES or len(data := stream.read(size)) < size:
        raise DamageError("a record stops early")
    return data


def _read_number(stream: BytesIO) -> int:
    """Seven bits to a byte, the lowest first."""
    number = 0
    for shift in range(0, 64, 7):
        [byte] = _take(stream, 1)
        number |= byte % 128 << shift
        if byte < 128:
            return number
    raise DamageError("a number is too long")


def _write_number(number: int) -> bytes:
    if number < 128:
        return bytes([number])
    return bytes([number % 128 + 128]) + _write_number(number >> 7)


def _fixed(format: str) -> Kind:
    form = struct.Struct(f"<{format}")
    return Kind(lambda stream: form.unpack(_take(stream, form.size)), lambda all: form.pack(*all))


def _list(item: Kind) -> Kind:
    def read(stream: BytesIO) -> list[Any]:
        count = _read_number(stream)
        limits.refuse_above(limits.OGXM_LIST, count, "the length of a list")
        return [item.read(stream) for _ in range(count)]

    return Kind(read, lambda items: _write_number(len(items)) + b"".join(map(item.write, items)))


def _record(always: dict[str, Kind], **optional: Kind) -> Kind:
    """Its size, a bit for each optional field that it has, and then its fields in order.

    Fields after the last that is listed here are passed over. None and False are not written.
    """

    def decode(data: bytes) -> Fields:
        body = BytesIO(data)
        mask = _read_number(body)
        present = {name: optional[name] for bit, name in enumerate(optional) if mask >> bit & 1}
        return {name: kind.read(body) for name, kind in (always | present).items()}

    def encode(fields: Fields) -> bytes:
        fields = {name: it for name, it in fields.items() if it is not None and it is not False}
        mask = sum(1 << bit for bit, name in enumerate(optional) if name in fields)
        kinds = (always | optional).items()
        return _write_number(mask) + b"".join(k.write(fields[n]) for n, k in kinds if n in fields)

    return BYTES.meaning(decode, encode)


NUMBER = Kind(_read_number, _write_number)
BYTES = Kind(lambda stream: _take(stream, _read_number(stream)), lambda b: NUMBER.write(len(b)) + b)
TEXT = BYTES.meaning(
    lambda data: data.decode(errors="replace"), lambda text: text.encode(errors="replace")
)
FLAG = Kind(lambda stream: True, lambda _: b"")
SCORE = Kind(lambda s: (NUMBER.read(s), NUMBER.read(s)), lambda s: b"".join(map(NUMBER.write, s)))
EQUITY = _fixed("i").meaning(lambda units: units[0] / 1e6, lambda equity: [round(equity * 1e6)])
CHANCES = _fixed("5H").meaning(
    lambda units: [each / 1e4 for each in units],
    lambda chances: [round(min(max(each, 0), 1) * 1e4) for each in chances],
)
# Seen by White, but counted from White's bar.
BOARD = _fixed("26b").meaning(
    lambda counts: from_signed_counts(counts[::-1]), lambda board: signed_counts(board)[::-1]
)
ID, DIGEST = _fixed("16s"), _fixed("32s")

MATCH = _record(
    {"length": NUMBER, "variant": NUMBER},
    white=TEXT, black=TEXT, rules=NUMBER, cube_limit=NUMBER, score=SCORE, final_score=SCORE,
    result=NUMBER, source=NUMBER, started=NUMBER, ended=NUMBER, human=NUMBER,
    is_after_crawford=FLAG, event=TEXT, year=NUMBER, date_precision=NUMBER, stage=TEXT,
    round=NUMBER, table=TEXT, city=TEXT, country=TEXT, link=TEXT, site=TEXT, match_id=TEXT,
)  # fmt: skip
GAME = _record(
    {}, winner=NUMBER, points=NUMBER, is_last=FLAG, board=BOARD, cube=NUMBER, owner=NUMBER,
    auto_doubles=NUMBER, ending=NUMBER,
)  # fmt: skip
_EXTRAS = _record(
    {}, dice=_fixed("2B"), resigned=NUMBER, cube=NUMBER, is_illegal=FLAG, settled=EQUITY,
    other_steps=BYTES, board=BOARD, other_action=NUMBER, owner=NUMBER,
)  # fmt: skip
NOTE = _record({"scope": NUMBER, "at": NUMBER, "text": TEXT}, key=TEXT)
# Plies count from 0, as in GNU Backgammon. A field that is absent is inherited.
LEVEL = _record({}, name=TEXT, play_plies=NUMBER, cube_plies=NUMBER, rollout=BYTES, no_rollout=FLAG)
ANALYSIS = _record(
    {"id": ID}, match=DIGEST, producer=NUMBER, level=LEVEL, is_complete=FLAG, plies=_list(NUMBER),
    model_id=TEXT, model=TEXT, model_digest=DIGEST, build=TEXT, units=NUMBER,
)  # fmt: skip
_PLACE = {"ply": NUMBER, "kind": NUMBER}
DECISION = _record(_PLACE)
_CANDIDATE = _record({"steps": BYTES, "equity": EQUITY}, chances=CHANCES, level=LEVEL, made=FLAG)
PLAYS = _record(
    _PLACE, plays=_list(_CANDIDATE), legal=NUMBER, best=EQUITY, loss=EQUITY, level=LEVEL
)
CUBE = _record(
    _PLACE | {"verdict": NUMBER}, no_double=EQUITY, double_take=EQUITY, double_pass=EQUITY,
    chances=CHANCES, loss=EQUITY, take_point=_fixed("H"), is_searched=FLAG, level=LEVEL,
    is_optional=FLAG, is_free=FLAG, take_value=EQUITY, units=NUMBER,
)  # fmt: skip
LUCK = _record(_PLACE | {"luck": EQUITY})
_CHECKSUM = _record({"method": NUMBER, "digest": BYTES})

PLAYS_KIND, CUBE_KIND, LUCK_KIND = 0, 1, 3
OF_MATCH, OF_GAME, OF_PLY = 0, 1, 2  # the scope of a note; the further ones are parts of a ply
IN_EQUITY, IN_MATCH_CHANCES = 1, 2
EPOCH = datetime(1970, 1, 1)
ROLLS = list(combinations_with_replacement(range(1, 7), 2))  # by action


class Rule(IntFlag):
    CRAWFORD = 1
    JACOBY = 2
    BEAVERS = 4 | 8  # and raccoons
    AUTO_DOUBLES = 16


class Action(IntEnum):
    DOUBLE, TAKE, PASS, GAME_OVER, MATCH_OVER, FINAL = range(21, 27)
    RESIGN, RESIGN_MATCH, FORFEIT, NOTHING, SET_BOARD, BEAVER, RACCOON, SETTLE = range(27, 35)
    SET_CUBE, NO_ROLL = 36, 37


def _room_for_steps(action: int) -> int:
    return 0 if action >= len(ROLLS) else 4 if len(set(ROLLS[action])) == 1 else 2


def _read_ply(stream: BytesIO) -> Fields:
    """A byte with the action, the seat and whether extras follow. A zero ends a short play."""
    [first] = _take(stream, 1)
    action, steps = first % 64, b""
    while len(steps) < _room_for_steps(action) and (step := _take(stream, 1)) != b"\0":
        steps += step
    extras: Fields = _EXTRAS.read(stream) if first & 128 else {}
    return {"action": action, "seat": first >> 6 & 1, "steps": steps} | extras


def _write_ply(ply: Fields) -> bytes:
    has_extras = bool(ply.keys() - {"action", "seat", "steps"})
    steps: bytes = (ply.get("steps", b"") + b"\0")[: _room_for_steps(ply["action"])]
    first = ply["action"] | ply["seat"] << 6 | has_extras << 7
    return bytes([first]) + steps + (_EXTRAS.write(ply) if has_extras else b"")


PLY = Kind(_read_ply, _write_ply)


def read_steps(data: bytes, seat: Seat) -> Steps:
    """A byte for each: three bits of pips, and five of the point, as Black numbers it."""
    steps = []
    for pips, point in (divmod(byte, 32) for byte in data):
        origin = BAR - point if seat == LEFT else point
        if not (OFF < origin <= BAR and 1 <= pips <= 6):
            raise DamageError("a play leaves the board")
        steps.append(Step(origin, max(origin - pips, OFF)))
    return tuple(steps)


def write_steps(play: Steps, seat: Seat) -> bytes:
    return bytes((at - to) << 5 | (BAR - at if seat == LEFT else at) for at, to, _ in play)


# The container: a header, sections, a checksum and an end mark.

# Magic, version, the oldest reader that can read it, and the size of the file.
_HEADER = struct.Struct("<4s2H2HI")
_SECTION = struct.Struct("<4sIB")  # its name, its size, and whether a reader has to know it
_VERSION, _END = (2, 2), b"END!"
_ESSENTIAL = (b"MTCH", b"GAME", b"CSUM")
_DIGESTS: dict[int, Callable[[bytes], bytes]] = {
    0: lambda data: zlib.crc32(data).to_bytes(4, "little"),
    3: lambda data: hashlib.sha256(data).digest(),
}


def read_files(data: bytes) -> Iterator[list[tuple[bytes, bytes]]]:
    """The sections of each match. A stream, or .ogxms file, is whole files end to end."""
    stream = BytesIO(data)
    while (start := stream.tell()) < len(data):
        magic, major, _, *needed, size = _HEADER.unpack(_take(stream, _HEADER.size))
        if magic == b"OGXM" and (major < _VERSION[0] or tuple(needed) > _VERSION):
            age = "an older" if major < _VERSION[0] else "a newer"
            raise UnreadableError(f"this is {age} kind of OGXM; versions 2.0 to 2.2 are read")
        whole = data[start : start + size]
        if magic != b"OGXM" or size < _HEADER.size or len(whole) < size or whole[-4:] != _END:
            raise DamageError("its size is not the one that it states")
        yield list(_sections(whole[: -len(_END)]))
        stream.seek(start + size)


def _sections(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    stream, tally = BytesIO(data), limits.Tally(limits.OGXM_SECTIONS, "the number of sections")
    stream.seek(_HEADER.size)
    while (start := stream.tell()) < len(data):
        tally.add()
        name, size, is_essential = _SECTION.unpack(_take(stream, _SECTION.size))
        content = _take(stream, size)
        if name == b"CSUM":
            stated = _CHECKSUM.of(content)
            digest = _DIGESTS.get(stated["method"])
            if stream.tell() < len(data) or (digest and digest(data[:start]) != stated["digest"]):
                raise DamageError("its checksum is wrong")
        elif is_essential and name not in (*_ESSENTIAL, b"ANAL", b"DECS"):
            raise DamageError("it has an unknown section that cannot be passed over")
        yield name, content


def write_file(sections: list[tuple[bytes, bytes]]) -> bytes:
    def section(name: bytes, content: bytes) -> bytes:
        return _SECTION.pack(name, len(content), name in _ESSENTIAL) + content

    def checksum(data: bytes) -> bytes:
        return section(b"CSUM", _CHECKSUM.write({"method": 0, "digest": _DIGESTS[0](data)}))

    body = b"".join(section(*each) for each in sections)
    size = _HEADER.size + len(body) + len(checksum(b"")) + len(_END)
    data = _HEADER.pack(b"OGXM", *_VERSION, _VERSION[0], 0, size) + body
    return data + checksum(data) + _END
