"""The kinds of field in an .xg record."""

import struct

from bganalyze.rules.position import BAR, Position, side_with


def integer(raw: bytes, offset: int) -> int:
    return int.from_bytes(raw[offset : offset + 4], "little", signed=True)


def board(raw: bytes, offset: int) -> Position:
    """26 signed counts: the other player's bar, points 1 to 24, and this player's bar."""
    counts = struct.unpack_from("<26b", raw, offset)
    mover = {point: counts[point] for point in range(1, BAR) if counts[point] > 0}
    opponent = {BAR - point: -counts[point] for point in range(1, BAR) if counts[point] < 0}
    mover[BAR], opponent[BAR] = abs(counts[BAR]), abs(counts[0])
    return Position(side_with(mover), side_with(opponent))
