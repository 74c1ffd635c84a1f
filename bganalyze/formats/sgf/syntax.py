"""Runs grammars/sgf.lark, and knows SGF's letters for the points."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.diagnostics import Span, UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.notation import load_grammar
from bganalyze.rules.cube import LEFT, Seat
from bganalyze.rules.dice import Dice
from bganalyze.rules.plays import Step, Steps
from bganalyze.rules.position import BAR, OFF
from bganalyze.rules.score import Win

COLOURS = "WB"  # by seat
TAG_PROPERTIES = {
    "EV": "Event", "RO": "Round", "PC": "Site", "DT": "EventDate", "AN": "Transcriber",
}  # fmt: skip
# These start a line of a move's comment that belongs to the start or the end of its game.
BEFORE, AFTER = "Before the game: ", "After the game: "
_SIZES = {name: win for win in Win for name in (str(win.value), win.name.lower())}


class Node(NamedTuple):
    properties: dict[str, list[str]]
    span: Span
    is_fork: bool = False  # other variations start beside this node
    stray: Span | None = None  # the first text in it that is no property

    def value(self, name: str) -> str:
        return self.properties.get(name, [""])[0]


class WrittenRoll(NamedTuple):
    dice: Dice
    letters: str


class Resigns(NamedTuple):
    win: Win | None
    match: bool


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
        return Node(properties, next(moves, Span(semicolon.line, semicolon.column)), stray=stray)

    def stray(self, parts: list[Token]) -> tuple[str, list[str], Span]:
        first_line = parts[0].partition("\n")[0]
        return "", [], Span(parts[0].line or 1, parts[0].column or 1, len(first_line))

    def property(self, parts: list[Token]) -> tuple[str, list[str], Span]:
        name, *values = parts
        span = Span(name.line or 1, name.column or 1, len(name) + len(values[0]))
        # Old versions of the format pad a name with lower case, as in `GaMe`.
        key = str(name) if name.isupper() else re.sub("[a-z]", "", name) or name.upper()
        return key, [_unescape(value) for value in values], span

    def roll(self, parts: list[Token]) -> WrittenRoll:
        steps = (step for step in parts[1:] if step != "zz")  # a die that was not played
        return WrittenRoll((int(parts[0][0]), int(parts[0][1])), "".join(steps))

    def resign(self, parts: list[Token]) -> Resigns:
        size = str(parts[0]) if parts else ""
        return Resigns(_SIZES.get(size), match=size == "match")

    def word(self, parts: list[Token]) -> str:
        return parts[0].type.lower()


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
                where = Span(token.line or 1, token.column or 1)
                limits.refuse_above(limits.SGF_NESTING, depth, "the nesting of variations", where)
        trees: Any = parser.feed_eof(token)  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        message = "this SGF file is cut short or damaged here"
        raise UnreadableError(
            message, span=Span(max(1, error.line), max(1, error.column))
        ) from None
    return list(trees)


@lru_cache(maxsize=4096)
def read_move(value: str) -> WrittenRoll | Resigns | str | None:
    """A roll, a resignation, or the word for a double or an answer. None for anything else."""
    try:
        move: Any = _parser().parse(value.lower(), start="move")
    except UnexpectedInput:
        return None
    return move if isinstance(move, WrittenRoll | Resigns) else str(move)


def points_listed(values: list[str]) -> str:
    """A letter for each point in a list. `a:d` stands for `abcd`."""

    def spelt_out(ends: re.Match[str]) -> str:
        first, last = sorted(map(ord, ends.groups()))
        return "".join(map(chr, range(first, last + 1)))

    return re.sub("([a-z]):([a-z])", spelt_out, "".join("".join(values).lower().split()))


def point_of(letter: str, seat: Seat) -> int:
    if letter in "yz":
        return BAR if letter == "y" else OFF
    point = ord(letter) - ord("a") + 1
    return point if seat == LEFT else BAR - point


def letter_of(point: int, seat: Seat) -> str:
    if point in (BAR, OFF):
        return "y" if point == BAR else "z"
    return chr(ord("a") - 1 + (point if seat == LEFT else BAR - point))


def letters_of(play: Steps, seat: Seat) -> str:
    return "".join(letter_of(point, seat) for step in play for point in step[:2])


def play_of(letters: str, seat: Seat) -> Steps:
    points = [point_of(letter, seat) for letter in letters]
    return tuple(map(Step, points[::2], points[1::2]))
