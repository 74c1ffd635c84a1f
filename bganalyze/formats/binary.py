"""What the binary formats share: unpacking, and the checks that tell a damaged file."""

import zlib
from collections.abc import Mapping, Sequence

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.formats import limits
from bganalyze.record import Record
from bganalyze.rules.cube import Cube, Players, Seat, is_cube_value
from bganalyze.rules.dice import FACES, Dice
from bganalyze.rules.position import CHECKERS, Variant
from bganalyze.rules.score import Rules

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_VARIANTS = (Variant.BACKGAMMON, Variant.NACKGAMMON, Variant.HYPERGAMMON)  # in .xg and OGXM


class DamageError(Exception):
    """Says how a file is damaged. The registry adds what kind of file it is."""


def inflate(packed: bytes, limit: int, part: str) -> tuple[bytes, bytes]:
    """The first zlib or gzip stream, and whatever follows it."""
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        inflated = stream.decompress(packed, limit + 1)
    except zlib.error:
        raise DamageError("it does not decompress") from None
    limits.refuse_above(limit, len(inflated), f"the decompressed size of {part} in bytes")
    if not stream.eof:
        raise DamageError("its data stops early")
    return inflated, stream.unused_data


def checked_dice(faces: Sequence[int]) -> Dice:
    if len(faces) != 2 or not all(face in FACES for face in faces):
        written = " and ".join(map(str, faces)) or "empty"
        raise DamageError(f"a roll is {written}, and not two dice from 1 to 6")
    return faces[0], faces[1]


def checked_cube(value: int, owner: Seat | None = None) -> Cube:
    if value > limits.NUMBER or not is_cube_value(value):
        raise DamageError("a cube value is impossible")
    return Cube(value, owner)


def variant_numbered(number: int) -> Variant:
    if number not in range(len(_VARIANTS)):
        message = "this variant is not backgammon, Nackgammon or Hypergammon"
        raise UnreadableError(message, Code.UNSUPPORTED_VARIANT)
    return _VARIANTS[number]


def number_of(variant: Variant) -> int:
    """One number stands for Hypergammon with any count of checkers."""
    return _VARIANTS.index(variant if variant.checkers == CHECKERS else Variant.HYPERGAMMON)


def new_record(format: str, players: Players, rules: Rules, fields: Mapping[str, str]) -> Record:
    """A record with no games yet, and with a tag for each of the fields that is filled in."""
    limits.refuse_above(limits.MATCH_LENGTH, rules.length, "the match length")
    tags = {tag: value for tag, value in fields.items() if value}
    return Record(format=format, players=players, rules=rules, tags=tags)
