"""Reads the lines and cells of a transcript, one at a time, with grammars/mat.lark."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, TypeAlias, cast

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.diagnostics import Span
from bganalyze.formats.notation import load_grammar, read_play
from bganalyze.record import (
    CUBE_ENTRIES,
    Entry,
    GameRecord,
    NoPlay,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, Cube, Seat, other
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import CubeAction
from bganalyze.rules.plays import Steps
from bganalyze.rules.position import Position, from_signed_counts, signed_counts
from bganalyze.rules.score import Score, Win
from bganalyze.words import excerpt

# Given `seat` and `span`, makes the entry that a cell's text stands for.
EntryMaker: TypeAlias = Callable[..., Entry | None]

_SIZES = {win.name.lower(): win for win in Win} | {"normal": Win.SINGLE}
_SCORE = re.compile(r":[ \t]*([0-9]{1,9})(?!\S)")


class MatchText(NamedTuple):
    length_line: Token | None
    heading: list[Token]
    games: list[list[Token]]


class ScoreLine(NamedTuple):
    players: tuple[str, str]
    ratings: tuple[str, str]
    score: Score
    crawford: bool | None


class Tag(NamedTuple):
    name: str
    value: str


class SetPosition(NamedTuple):
    board: str
    cube: Cube


def _number(parts: list[Token]) -> int | None:
    return int(parts[0]) if parts else None


def _crawford(markers: list[Any]) -> bool | None:
    return next(("post" not in marker.lower() for marker in markers if marker), None)


class _Builder(Transformer[Token, Any]):
    def transcript(self, parts: list[Any]) -> list[MatchText]:
        heading, games, *matches = parts
        return [MatchText(None, heading, games), *matches]

    match = MatchText._make
    heading = games = game = unnumbered_game = list

    def unannounced_game(self, tokens: list[Token]) -> list[Token]:
        tokens[0].type = tokens[0].type.removeprefix("FIRST_")
        return tokens

    def cube_action(self, parts: list[Token]) -> EntryMaker:
        return partial(CUBE_ENTRIES[CubeAction[parts[0].type]], value=_number(parts[1:]))

    def result(self, parts: list[Token]) -> EntryMaker:
        return partial(ResultEntry, points=int(parts[0]), ends_match=len(parts) > 1)

    def losses(self, parts: list[Token]) -> EntryMaker:
        return partial(ResignationEntry, points=int(parts[0]), ends_match=len(parts) > 1)

    def resignation(self, parts: list[Token]) -> EntryMaker:
        verb, size, *_ = [part.lower() for part in parts] + [""]
        make = partial(
            ResignationEntry,
            points=int(size) if size.isdecimal() else None,
            win=_SIZES.get(size),
            ends_match=size == "match",
        )
        # OpenGammon puts `Resigned` in the winner's column.
        return (lambda seat, span: make(None, span)) if verb == "resigned" else make

    def no_roll(self, _: list[Token]) -> EntryMaker:
        return lambda seat, span: None

    def snowie_record(self, parts: list[Token]) -> EntryMaker:
        dice, *fields = parts
        return partial(_declared_roll, (int(dice[0]), int(dice[1])), [f[:-1] for f in fields])

    def length_line(self, parts: list[Token]) -> int:
        return _number(parts) or 0

    def game_line(self, parts: list[Token]) -> tuple[int, bool | None]:
        return int(parts[0]), _crawford(parts[1:])

    def score_line(self, parts: list[Token | None]) -> ScoreLine:
        left, left_rating, left_score, marker, right, right_rating, right_score, *markers = (
            str(part or "").strip() for part in parts
        )
        return ScoreLine(
            players=(left, right),
            ratings=(left_rating.lstrip(", \t"), right_rating.lstrip(", \t")),
            score=(int(left_score), int(right_score)),
            crawford=_crawford([marker, *markers]),
        )

    marker_line = staticmethod(_crawford)

    def setting(self, parts: list[Token]) -> Tag:
        return Tag(parts[0].strip(), parts[1].strip())

    def set_position(self, parts: list[Token]) -> SetPosition:
        exponent = _number(parts[1:]) or 0
        owner = None if exponent == 0 else LEFT if exponent < 0 else RIGHT
        return SetPosition(str(parts[0]), Cube(2 ** abs(exponent), owner))


@cache
def _parser() -> Lark:
    lines = ["length_line", "game_line", "score_line", "marker_line", "comment"]
    return load_grammar("mat", start=["transcript", "cell", *lines], transformer=_Builder())


def read_tag(token: Token) -> Tag:
    name, _, value = token.replace("“", '"', 1).partition('"')
    return Tag(name.lstrip(";[ \t").rstrip(), value[:-1].rstrip()[:-1])


def split_transcript(text: str) -> list[MatchText]:
    """Level 1. The first item is whatever comes before the first length line."""
    return cast(list[MatchText], _parser().parse(text, start="transcript"))


def read_score_line(text: str) -> ScoreLine | None:
    """The lines of one match differ only in their scores, so the rest is parsed just once."""
    pieces = _SCORE.split(text)
    if len(pieces) != 5:
        return cast(ScoreLine | None, read_strictly("score_line", text))
    left, left_score, right, right_score, marker = map(str.strip, pieces)
    score = int(left_score), int(right_score)
    line: ScoreLine | None = read_strictly("score_line", f"{left} : 0 {right} : 0 {marker}".strip())
    return line and line._replace(score=score)


@lru_cache(maxsize=4096)
def read_strictly(rule: str, text: str) -> Any:
    """Level 2: the value of a line or cell under one rule, or None if it does not fit."""
    try:
        return _parser().parse(text, start=rule)
    except UnexpectedInput:
        return None


# Turns the text of one cell into an entry of the record.

_DICE = {f"{first}{second}:": (first, second) for first in range(1, 7) for second in range(1, 7)}
DICE_WIDTH = len("31:")
_PLAIN_CELL = re.compile("[1-6][1-6]:|Doubles|Takes|Drops|Wins")


def span_of(token: Token) -> Span:
    return Span(token.line or 1, token.column or 1, len(token))


def dice_in(cell: str) -> Dice | None:
    return _DICE.get(cell[:DICE_WIDTH])


@lru_cache(maxsize=2**16)
def _read_roll(text: str) -> tuple[Dice, Steps, NoPlay | None]:
    dice, play = _DICE[text[:DICE_WIDTH]], read_play(text[DICE_WIDTH:])
    return (dice, (), play) if isinstance(play, NoPlay) else (dice, play, None)


def read_plain_lines(token: Token, game: GameRecord) -> Iterator[Token]:
    """Add a plain title and rows to the game, but yield each cell that is alone on its line."""
    rows, entries = enumerate(token.split("\n"), token.line or 1), game.entries
    if token.type == "PLAIN_GAME":
        _read_plain_title(token, next(rows)[1], next(rows)[1], game)
    for number, row in rows:
        left, right = row.find(":") + 1 - DICE_WIDTH, row.rfind(":") + 1 - DICE_WIDTH
        if left == right:  # it is not a row of two rolls
            starts = [cell.start() for cell in _PLAIN_CELL.finditer(row)]
            if len(starts) == 1:
                kind = "ROLL" if ":" in row else "CELL"
                yield Token(kind, row[starts[0] :].rstrip(), line=number, column=starts[0] + 1)
            if len(starts) < 2:
                continue
            left, right = starts
        entries.append(_plain_cell(row[left:right].rstrip(), LEFT, number, left + 1))
        entries.append(_plain_cell(row[right:].rstrip(), RIGHT, number, right + 1))


def _read_plain_title(token: Token, game_line: str, score_line: str, game: GameRecord) -> None:
    line, column, text = token.line or 1, token.column or 1, score_line.strip()
    left, middle, right_score = text.split(":")
    left_score, right = middle.split(maxsplit=1)
    game.number, game.span = int(game_line.split()[1]), Span(line, column, len(game_line))
    game.players, game.score = (left.rstrip(), right.rstrip()), (int(left_score), int(right_score))
    game.score_span = Span(line + 1, score_line.index(text) + 1, len(text))


def _plain_cell(text: str, seat: Seat, line: int, column: int) -> Entry:
    span = tuple.__new__(Span, (line, column, len(text)))  # half the time of Span()
    if ":" not in text:
        return cast(Entry, read_strictly("cell", text)(seat=seat, span=span))
    dice, play, no_play = _read_roll(text)
    return RollEntry(seat, dice, play, span, no_play)


def read_cell(token: Token, seat: Seat) -> Entry | None:
    """The cell's entry. None for a cell that says only that nothing happened."""
    text, span, fault_at = token.value, span_of(token), None
    if token.type == "ROLL":
        try:
            dice, play, no_play = _read_roll(text)
            return RollEntry(seat, dice, play, span, no_play)
        except UnexpectedInput as error:
            fault_at = DICE_WIDTH + (error.pos_in_stream or 0)
    make: EntryMaker | None = read_strictly("cell", text)
    return make(seat=seat, span=span) if make else _unreadable(text, seat, span, fault_at)


def _unreadable(text: str, seat: Seat, span: Span, fault_at: int | None) -> UnreadableEntry:
    if fault_at is not None:
        words = list(re.finditer(r"\S+", text))
        word = next((word for word in words if word.end() > fault_at), words[-1])
        reason = f"{excerpt(word[0])} is not a step such as 13/8, bar/22* or 6/off(2)"
        fault = Span(span.line, span.column + word.start(), len(word[0]))
        return UnreadableEntry(seat, text, reason, span, fault)
    if dice_in(text) and (play := text[DICE_WIDTH:].strip()):
        reason = f"{excerpt(play)} is not a play such as 24/20 13/10"
        fault = Span(span.line, span.column + text.rindex(play), len(play))
        return UnreadableEntry(seat, text, reason, span, fault)
    if dice := re.match(r"\S{1,3}:(?=\s|$)", text):
        reason = f"{excerpt(dice[0][:-1])} is not a roll: it takes two dice from 1 to 6"
        return UnreadableEntry(seat, text, reason, span, span._replace(length=len(dice[0])))
    reason = f"{excerpt(text)} is not a roll, a cube action or a result"
    return UnreadableEntry(seat, text, reason, span, span)


# Snowie's record of an illegal play: forty fields that give the board after it.
# The fields that matter here are the opponent's view, since the opponent is on roll next: the
# mover's bar, points 1 to 24 with the opponent's checkers positive, and the opponent's bar.

_FIELDS = 40
_BOARD = slice(12, 38)


def _declared_roll(
    dice: Dice, fields: list[str], seat: Seat, span: Span
) -> RollEntry | UnreadableEntry:
    try:
        counts = [int(field) for field in fields[_BOARD]] if len(fields) == _FIELDS else []
    except ValueError:
        counts = []
    if not counts:
        reason = f"an illegal-play record has {_FIELDS} fields, with numbers for the board"
        return UnreadableEntry(seat, "Illegal play", reason, span, span)
    return RollEntry(seat, dice, span=span, illegal_board=from_signed_counts(counts).flipped())


def snowie_fields(
    after: Position, seat: Seat, cube: Cube, next_dice: Dice, game: GameRecord, record: Record
) -> str:
    """The fields for an illegal play by `seat` that left the board as `after`."""
    order = other(seat), seat
    score = game.score or (0, 0)
    fields = (
        *(record.rules.length, int(record.rules.jacoby), 0, 1, seat),
        *(" ".join(record.players[each][:80].replace(";", ",").split()) for each in order),
        int(bool(game.crawford)),
        *(score[each] for each in order),
        *(cube.value, 0 if cube.owner is None else -1 if cube.owner == seat else 1),
        *signed_counts(after.flipped()),
        *next_dice,
    )
    return "".join(f"{field};" for field in fields)
