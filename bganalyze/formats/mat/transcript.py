"""A transcript's bytes, opened for editing so that all else in it stays byte for byte."""

import codecs
import re
from collections.abc import Sequence

from bganalyze.errors import InputError
from bganalyze.formats.format import Edit
from bganalyze.formats.text import decode


class Transcript:
    def __init__(self, data: bytes, encoding: str | None = None) -> None:
        text, self._encoding = decode(data, encoding)
        if self._encoding == "utf_16":
            self._encoding = "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
        self._byte_order_mark = data.removesuffix(text.encode(self._encoding))
        # Some code pages spell one character in two ways, and writing would keep only one.
        self._is_exact = self._byte_order_mark != data
        pieces = re.split(r"(\r\n|\r|\n)", text)
        self.lines, self._line_ends = pieces[::2], [*pieces[1::2], ""]

    def with_edits(self, edits: Sequence[Edit]) -> bytes:
        if not self._is_exact:
            raise InputError(f"saving it as {self._encoding} would change other text; use UTF-8")
        replaced, usual_end = dict(edits), self._line_ends[0] or "\n"
        text = "".join(
            (end or usual_end).join(new) + end
            for number, (line, end) in enumerate(zip(self.lines, self._line_ends, strict=True), 1)
            if (new := replaced.get(number, (line,)))
        )
        return self._byte_order_mark + text.encode(self._encoding)
