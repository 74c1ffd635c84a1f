"""The container of an .xg file: a header, a thumbnail, zlib streams, their index and a trailer."""

import struct
import zlib

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.inflating import inflate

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


def damaged(how: str) -> UnreadableError:
    return UnreadableError(f"this .xg file is cut short or damaged: {how}")


def read_members(data: bytes) -> dict[str, bytes]:
    """The match records and, if there are any, the comments."""
    if len(data) < _HEADER.size:
        raise damaged("its header is incomplete")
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
        raise damaged("its checksum is wrong")
    return {MATCH: records}


def _indexed_members(archive: bytes, index: bytes) -> dict[str, bytes]:
    if len(index) % _INDEX_ENTRY.size:
        raise damaged("its index is incomplete")
    members = {}
    for raw_name, size, packed_size, start, is_stored in _INDEX_ENTRY.iter_unpack(index):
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
    return inflate(packed, *_PARTS[name], damaged)
