"""Decompresses within a limit."""

import zlib
from collections.abc import Callable

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def inflate(
    packed: bytes, limit: int, part: str, damaged: Callable[[str], UnreadableError]
) -> tuple[bytes, bytes]:
    """The first zlib or gzip stream, and whatever follows it."""
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        inflated = stream.decompress(packed, limit + 1)
    except zlib.error:
        raise damaged("it does not decompress") from None
    limits.refuse_above(limit, len(inflated), f"the decompressed size of {part} in bytes")
    if not stream.eof:
        raise damaged("its data stops early")
    return inflated, stream.unused_data
