"""Runs grammars/sgf.lark, and knows SGF's letters for the points."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.diagnostics import Span, UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.notation import load_grammar
from bganalyze.rules.cube import Seat
from bganalyze.rules.dice import Dice
from bganalyze.rules.plays import Step, Steps

COLOURS = "WB"  # by seat
# By seat, the letters of a player's own points, from off to the bar.
_LETTERS = ("zabcdefghijklmnopqrstuvwxy", "zxwvutsrqponmlkjihgfedcbay")
TAG_PROPERTIES = {
    "EV": "Event", "RO": "Round", "PC": "Site", "DT": "EventDate", "AN": "Transcriber",
}  # fmt: skip
# These start a line of a move's comment that belongs to the start or the end of its game.
BEFORE, AFTER = "Before the game: ", "After the game: "


class Node(NamedTuple):
    properties: dict[str, list[str]]
    span: Span
    is_fork: bool = False  # other variations start beside this node
    stray: Span | None = None  # the first text in it that is no property

    def value(self, name: str) -> str:
        return self.properties.get(name, [""])[0]


class Move(NamedTuple):
    kind: str  # the grammar's name for its first word, such as DICE or DOUBLE
    word: str
    rest: str  # the letters of a play, or the size of a resignation

    @property
    def dice(self) -> Dice:
        return int(self.word[0]), int(self.word[1])


def _unescape(value: str) -> str:
    # A backslash before a line break joins the lines.
    return re.sub(r"\\(?:\n|(.))", r"\1", value[1:-1]) if "\\" in value else value[1:-1]


def escape(text: str) -> str:
    return re.sub(r"([\\\]])", r"\\\1", text)


class _Builder(Transformer[Token, Any]):
    collection = list

    def game(self, parts: list[Node | list[Node]]) -> list[Node]:
        variations = [part for part in parts if isinstance(part, list)]
        main_line = variations[0] if variations else []
        if len(variations) > 1:
            main_line[0] = main_line[0]._replace(is_fork=True)
        return [part for part in parts if isinstance(part, Node)] + main_line

    variation = game

    def node(self, parts: list[Any]) -> Node:
        semicolon, *found = parts
        properties: dict[str, list[str]] = {}
        stray = None
        for name, values, span in found:
            if name:
                properties.setdefault(name, []).extend(values)
            else:
                stray = stray or span
        moves = (span for name, _, span in found if name in ("W", "B"))
        return Node(properties, next(moves, _span(semicolon)), stray=stray)

    def stray(self, parts: list[Token]) -> tuple[str, list[str], Span]:
        return "", [], _span(parts[0], len(parts[0].partition("\n")[0]))

    def property(self, parts: list[Token]) -> tuple[str, list[str], Span]:
        name, *values = parts
        # Old versions of the format pad a name with lower case, as in `GaMe`.
        key = str(name) if name.isupper() else re.sub("[a-z]", "", name) or name.upper()
        return key, [_unescape(value) for value in values], _span(name, len(name + values[0]))

    def move(self, parts: list[Token]) -> Move:
        rest = (part for part in parts[1:] if part != "zz")  # a die that was not played
        return Move(parts[0].type, str(parts[0]), "".join(rest))


def _span(place: Token | UnexpectedInput, length: int = 1) -> Span:
    return Span(max(1, place.line or 1), max(1, place.column or 1), length)


@cache
def _parser() -> Lark:
    return load_grammar("sgf", start=["collection", "move"], transformer=_Builder())


def read_trees(text: str) -> list[list[Node]]:
    """The main line of each game."""
    values = sum(map(text.count, "[;\n"))
    limits.refuse_above(limits.SGF_VALUES, values, "the number of SGF lines, nodes and values")
    parser = _parser().parse_interactive(text, start="collection")
    depth, token = 0, None
    try:
        for token in parser.iter_parse():
            if token.type in ("_OPEN", "_CLOSE"):
                depth += 1 if token.type == "_OPEN" else -1
                where = _span(token)
                limits.refuse_above(limits.SGF_NESTING, depth, "the nesting of variations", where)
        trees: Any = parser.feed_eof(token)  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        message = "this SGF file is cut short or damaged here"
        raise UnreadableError(message, span=_span(error)) from None
    return list(trees)


@lru_cache(maxsize=4096)
def read_move(value: str) -> Move | None:
    try:
        return cast(Move, _parser().parse(value.lower(), start="move"))
    except UnexpectedInput:
        return None


def points_listed(node: Node, name: str) -> str:
    """A letter for each point in a list. `a:d` stands for `abcd`."""

    def spelt_out(ends: re.Match[str]) -> str:
        first, last = sorted(map(ord, ends.groups()))
        return "".join(map(chr, range(first, last + 1)))

    letters = re.sub(r"\s", "", "".join(node.properties.get(name, [])).lower())
    return re.sub("([a-z]):([a-z])", spelt_out, letters)


def points_of(letters: str, seat: Seat) -> list[int]:
    return [_LETTERS[seat].index(letter) for letter in letters]


def letter_of(point: int, seat: Seat) -> str:
    return _LETTERS[seat][point]


def letters_of(play: Steps, seat: Seat) -> str:
    return "".join(letter_of(point, seat) for step in play for point in step[:2])


def play_of(letters: str, seat: Seat) -> Steps:
    points = points_of(letters, seat)
    return tuple(map(Step, points[::2], points[1::2]))
