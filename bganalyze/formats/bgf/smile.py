"""Decodes Smile, the binary JSON of the Jackson library, by version 1 of its specification.

The first byte of each value says what it is. Names, and short strings if the header says so, are
remembered as they go by, and later ones may refer back to them.
"""

import struct
from typing import Any

from bganalyze.formats import limits
from bganalyze.formats.binary import DamageError

MAGIC = b":)\n"
_REMEMBERED = 1024  # a full list of names or strings starts again
_LONGEST_SHARED = 64  # bytes
_LONGEST_NUMBER = 100  # bytes
_START_ARRAY, _END_ARRAY, _START_OBJECT, _END_OBJECT, _END_STRING = range(0xF8, 0xFD)
_CONSTANTS = {0x20: "", 0x21: None, 0x22: False, 0x23: True}
# A short string's token holds its length in bytes: the shortest, for each range of 32 tokens.
_SHORTEST = {0x40: 1, 0x60: 33, 0x80: 2, 0xA0: 34}


def decode_smile(data: bytes) -> Any:
    try:
        return _Decoder(data).value(depth=0)
    except IndexError:
        raise DamageError("its data stops early, or refers to a name that it lacks") from None


def _signed(zigzag: int) -> int:
    return (zigzag >> 1) ^ -(zigzag & 1)


def _remember(seen: list[str], text: str) -> str:
    if len(seen) == _REMEMBERED:
        seen.clear()
    seen.append(text)
    return text


class _Decoder:
    def __init__(self, data: bytes) -> None:
        self._data, self._at, self._values = data, len(MAGIC) + 1, 0
        self._names: list[str] = []
        self._strings: list[str] = []

    def _byte(self) -> int:
        self._at += 1
        return self._data[self._at - 1]

    def _bytes(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._data):
            raise IndexError
        return self._data[self._at - size : self._at]

    def _text(self, size: int) -> str:
        return self._bytes(size).decode(errors="replace")

    def _long_text(self) -> str:
        end = self._data.find(_END_STRING, self._at)
        text = self._text(end - self._at if end >= 0 else len(self._data))
        self._at += 1
        return text

    def _count(self) -> int:
        """Seven bits to a byte. The last byte has its top bit set, and holds six."""
        number = 0
        for _ in range(10):
            if (byte := self._byte()) & 0x80:
                return number << 6 | byte & 0x3F
            number = number << 7 | byte
        raise DamageError("a number is too long")

    def _bits(self, size: int) -> int:
        number = 0
        for byte in self._bytes(size):
            number = number << 7 | byte & 0x7F
        return number

    def _big_integer(self) -> int:
        """Bytes packed seven bits at a time, with the bits left over in a last byte."""
        size = self._count()
        if size > _LONGEST_NUMBER:
            raise DamageError("a number is too long")
        whole, left_over = divmod(8 * size, 7)
        number = self._bits(whole)
        if left_over:
            number = number << left_over | self._byte() & (1 << left_over) - 1
        return int.from_bytes(number.to_bytes(size), signed=True)

    def value(self, depth: int) -> Any:
        self._values += 1
        if self._values > limits.BGF_VALUES:
            limits.refuse_above(limits.BGF_VALUES, self._values, "the number of values")
        token = self._byte()
        if 0x40 <= token < 0xC0:
            size = (token & 0x1F) + _SHORTEST[token & 0xE0]
            text = self._text(size)
            return _remember(self._strings, text) if size <= _LONGEST_SHARED else text
        if 0xC0 <= token < 0xE0:
            return _signed(token & 0x1F)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if token in (_START_ARRAY, _START_OBJECT):
            limits.refuse_above(limits.BGF_NESTING, depth, "the depth of nesting")
            return self._array(depth + 1) if token == _START_ARRAY else self._object(depth + 1)
        return self._rarer_value(token)

    def _rarer_value(self, token: int) -> Any:
        match token:
            case 0x24 | 0x25:
                return _signed(self._count())
            case 0x26:
                return self._big_integer()
            case 0x28:
                return struct.unpack(">f", self._bits(5).to_bytes(5)[-4:])[0]
            case 0x29:
                return struct.unpack(">d", self._bits(10).to_bytes(9)[-8:])[0]
            case 0x2A:
                scale = _signed(self._count())
                return float(f"{self._big_integer()}e{-scale}")
            case 0xE0 | 0xE4:
                return self._long_text()
            case 0xE8:  # binary data, such as a picture, is no part of a match
                self._bytes((8 * self._count() + 6) // 7)
                return None
            case 0xFD:
                self._bytes(self._count())
                return None
        if 0 < token < 0x20:
            return self._strings[token - 1]
        if 0xEC <= token <= 0xEF:
            return self._strings[(token & 3) << 8 | self._byte()]
        raise DamageError(f"no value starts with the byte {token:#04x}")

    def _array(self, depth: int) -> list[Any]:
        values = []
        while self._data[self._at] != _END_ARRAY:
            values.append(self.value(depth))
        self._at += 1
        return values

    def _object(self, depth: int) -> dict[str, Any]:
        values = {}
        while (token := self._byte()) != _END_OBJECT:
            name = self._name(token)
            values[name] = self.value(depth)
        return values

    def _name(self, token: int) -> str:
        if 0x40 <= token < 0x80:
            return self._names[token & 0x3F]
        if 0x30 <= token <= 0x33:
            return self._names[(token & 3) << 8 | self._byte()]
        if 0x80 <= token < _START_ARRAY:
            return _remember(self._names, self._text((token & 0x3F) + (1 if token < 0xC0 else 2)))
        if token == 0x34:
            return _remember(self._names, self._long_text())
        if token == 0x20:
            return ""
        raise DamageError(f"no name starts with the byte {token:#04x}")
