"""Text with a position ID in it. It is no match, and its error says which command reads it."""

import re

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.formats import mat
from bganalyze.formats.format import Format
from bganalyze.formats.text import loose_text
from bganalyze.record import Record

# An ID's label, or the shape of a bare one, on a line that is not a transcript's comment.
_SIGN_OF_AN_ID = (
    r"(?im)^(?![ \t]*[;#]).*?"
    r"(xgid|\b(pos|position|gnu|gnubg).?id\b|[-a-p]{26}:|[\w+/]{14}:[\w+/]{12})"
)


def _may_be_a_position(opening: str) -> bool:
    return not mat.FORMAT.is_surely(opening) and bool(re.search(_SIGN_OF_AN_ID, opening))


def _read(data: bytes, encoding: str | None) -> list[Record]:
    from bganalyze.formats.position import SEE_SHOW
    from bganalyze.notation.pasted import positions_in

    try:
        return mat.FORMAT.read(data, encoding)
    except UnreadableError as error:
        if error.diagnostic.code is Code.NOT_A_MATCH and positions_in(loose_text(data, encoding)):
            message = f"this is not a match, but it has the ID of a position; {SEE_SHOW}"
            raise UnreadableError(message, Code.NOT_A_MATCH) from None
        raise


FORMAT = Format(
    name="pasted",
    suffixes=(),
    recognises=_may_be_a_position,
    is_surely=lambda opening: False,  # a folder is searched for matches only
    read=_read,
)
