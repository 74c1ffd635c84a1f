"""Builds small .xg files, for what the corpus lacks."""

import struct
import zlib

from bganalyze.formats.xg.layout import RECORD_SIZE

START = (0, -2, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, -5, 5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2, 0)
_NO_COMMENTS = {0: (576, 580), 1: (56, 60), 2: (292,), 3: (2524,)}


def record(kind, fields):
    """`fields` maps an offset to a whole number or to bytes."""
    raw = bytearray(RECORD_SIZE)
    raw[8] = kind
    for offset, value in (dict.fromkeys(_NO_COMMENTS.get(kind, ()), -1) | fields).items():
        data = value if isinstance(value, bytes) else struct.pack("<i", value)
        raw[offset : offset + len(data)] = data
    return bytes(raw)


def money_header():
    names = {880: "Zoë".encode("utf-16-le"), 1138: "Bob".encode("utf-16-le")}
    return record(0, {92: 99999, 100: bytes([0, 1, 1]), 552: 30, 612: 10} | names)


def after(*steps):
    """The opening board after these steps by player 1."""
    counts = list(START)
    for origin, target in steps:
        counts[origin] -= 1
        counts[target] += 1
    return struct.pack("<26b", *counts)


def opening_play(comment=-1, more=None):
    steps = struct.pack("<5i", 7, 4, 5, 4, -1)
    return record(3, {9: after(), 64: 1, 68: steps, 100: 3, 104: 1, 2524: comment} | (more or {}))


def archive(records, comments=b""):
    members, index = b"", b""
    for name, content in (("temp.xg", records), ("temp.xgc", comments)):
        packed = zlib.compress(content)
        sizes = len(content), len(packed), len(members), zlib.crc32(content)
        index += struct.pack("<256p256xIIII4x", name.encode(), *sizes)
        members += packed
    body = members + zlib.compress(index)
    trailer = struct.pack(
        "<6I12x", zlib.crc32(body), 2, 1, len(body) - len(members), len(members), 1
    )
    return struct.pack("<4sIIqI", b"RGMH", 1, 8232, 0, 0).ljust(8232, b"\0") + body + trailer


def raccoon_records():
    return b"".join([
        money_header(),
        record(1, {48: 1}),
        opening_play(comment=0),
        record(2, {12: -1, 16: 1, 20: 2, 24: 2, 28: 1}),
        record(4, {24: 1, 28: 8, 32: 101}),
    ])  # fmt: skip
