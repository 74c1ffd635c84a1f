"""The container of a .bgf file: one line of JSON, and then the match, usually as gzipped Smile."""

import json
import re
from typing import Any

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.bgf.smile import MAGIC, decode_smile
from bganalyze.formats.inflating import inflate

_FIRST_LINE = re.compile(rb"\A\s*[^\r\n]*\s*")
_GZIP_OR_ZLIB = re.compile(rb"\x1f\x8b|[\x08\x18\x28\x38\x48\x58\x68\x78]")


def damaged(how: str) -> UnreadableError:
    return UnreadableError(f"this .bgf file is cut short or damaged: {how}")


def read_content(data: bytes) -> Any:
    """The first line says how the rest is packed, but so do the first bytes of each layer."""
    body = _FIRST_LINE.sub(b"", data)
    if _GZIP_OR_ZLIB.match(body):
        body, _ = inflate(body, limits.BGF_BYTES, "the match", damaged)
    try:
        return decode_smile(body) if body.startswith(MAGIC) else _decode_json(body)
    except UnreadableError:
        raise
    except (ValueError, RecursionError) as error:
        how = str(error) if body.startswith(MAGIC) else "its match is neither Smile nor valid JSON"
        raise damaged(how) from None


def _decode_json(body: bytes) -> Any:
    values = sum(map(body.count, (b",", b"[", b"{")))
    limits.refuse_above(limits.BGF_VALUES, values, "the number of values")
    return json.loads(body)
