"""What one line of shorthand says, before the board has given it a meaning.

grammars/shorthand.lark finds its words, and they are then grouped into notes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, combinations, groupby, islice, pairwise, product
from typing import NamedTuple, TypeAlias, cast

from lark import Lark, Token, Tree, UnexpectedInput

from bganalyze.diagnostics import Span
from bganalyze.formats.notation import load_grammar
from bganalyze.record import SetupEntry
from bganalyze.rules.cube import Seat
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import CubeAction
from bganalyze.rules.position import BAR, OFF
from bganalyze.rules.score import Score, Win
from bganalyze.words import excerpt


class Landing(NamedTuple):
    """Where a checker lands and, if the notes say, where it came from."""

    point: int
    hit: bool = False
    origin: int | None = None


Landings: TypeAlias = tuple[Landing, ...]


@dataclass(frozen=True, kw_only=True)
class Note:
    span: Span
    text: str = ""
    seat: Seat | None = None  # if it names its player
    column: Seat | None = None  # if it starts a row of two, or stands alone far to the right
    stands: bool = False  # a ruling follows it


@dataclass(frozen=True, kw_only=True)
class Turn(Note):
    dice: Dice | None = None
    # Points run together, as in 432010, can be parted in several ways. Bare dice have none.
    spellings: tuple[Landings, ...] = ()
    is_dance: bool = False
    is_hidden: bool = False  # `65 ??`


Turns: TypeAlias = tuple[Turn, ...]


@dataclass(frozen=True, kw_only=True)
class Phrase(Note):
    """Words that make one turn or more. Each tier of ways to part them is less likely."""

    tiers: tuple[tuple[Turns, ...], ...]
    may_stop: bool = False  # no move follows, so its last roll may never have been played

    @property
    def turns(self) -> Turns:
        """As they are most likely parted."""
        return self.tiers[0][0]


@dataclass(frozen=True, kw_only=True)
class CubeNote(Note):
    action: CubeAction
    value: int | None = None


@dataclass(frozen=True, kw_only=True)
class EndNote(Note):
    """A resignation by its player, or a win."""

    is_resignation: bool
    points: int | None = None
    win: Win | None = None
    ends_match: bool = False


@dataclass(frozen=True, kw_only=True)
class Garbled(Note):
    reason: str
    dice: Dice | None = None  # if that much can be read
    is_prose: bool = False


class Remark(Note):
    pass


@dataclass(frozen=True, kw_only=True)
class SetupNote(Note):
    setup: SetupEntry


@dataclass(frozen=True, kw_only=True)
class Heading(Note):
    """A game's number, a score or a Crawford marker."""

    number: int | None = None
    score: Score | None = None
    crawford: bool | None = None
    is_unordered: bool = False  # a score with no names may have the leader first


def is_move(note: Note) -> bool:
    return isinstance(note, Phrase | CubeNote) or (isinstance(note, Garbled) and not note.is_prose)


# The words of a line.


MASKS = "\ue000\ue001"  # they stand in for the left and the right player's name
_BAR_POINT = 7


class Word(NamedTuple):
    """`kind` is the name of its rule in the grammar."""

    kind: str
    start: int
    end: int
    tokens: Sequence[Token]
    spellings: tuple[Landings, ...]  # of a play; `6/4x2` has several

    def token(self, kind: str) -> str:
        return next((str(token) for token in self.tokens if token.type == kind), "")


def numbers_in(text: str) -> list[int]:
    return [int(digits[:12]) for digits in re.findall("[0-9]+", text)]  # 12 is past every limit


def _spellings(tokens: Sequence[Token], is_route: bool) -> tuple[Landings, ...]:
    stops: list[Landing] = []
    times, hits_next = 1, False
    for token in tokens:
        if token.type in ("NUMBER", "BAR", "OFF"):
            point = int(token) if token.type == "NUMBER" else BAR if token.type == "BAR" else OFF
            stops.append(Landing(point, hits_next, stops[-1].point if stops else None))
        elif token.type == "BAR_POINT":
            stops, times = [Landing(_BAR_POINT)], 2
        elif token.type == "HIT":
            stops[-1] = stops[-1]._replace(hit=True)
        elif token.type in ("TIMES", "TIMES_OR_HIT", "POINT"):
            times = 2 if token.type == "POINT" else numbers_in(token)[0]
        hits_next = token.type == "HITS_ON"
    *before, last = landings = tuple(stops[is_route:])
    if all(token.type != "TIMES_OR_HIT" for token in tokens):
        return (landings * times,)
    hits_here = (*before, last._replace(hit=True), Landing(times))
    hits_there = (*(landings if is_route else ()), Landing(times, True, last.point))
    return (landings * times, hits_there, *([] if last.hit else [hits_here]))


def _word(tree: Tree[Token]) -> Word:
    kind, tokens = str(tree.data), cast(list[Token], tree.children)
    is_a_play = kind in ("route", "landing", "made")
    spellings = _spellings(tokens, kind == "route") if is_a_play else ()
    return Word(kind, tokens[0].start_pos or 0, tokens[-1].end_pos or 0, tokens, spellings)


@cache
def _parser() -> Lark:
    return load_grammar("shorthand", start=["turns", "game_line", "score_line"])


@lru_cache(maxsize=4096)
def read_words(line: str) -> tuple[Word, ...] | int:
    """The words of a line of turns, or the index of the character that cannot be read."""
    try:
        return tuple(map(_word, cast(list[Tree[Token]], _parser().parse(line, "turns").children)))
    except UnexpectedInput as error:
        return error.pos_in_stream or 0


def read_tokens(rule: str, line: str) -> list[Token]:
    """The tokens of a game line or a score line. There are none if it is no such line."""
    try:
        return cast(list[Token], _parser().parse(line, rule).children)
    except UnexpectedInput:
        return []


# From words to notes.


_DICE = re.compile(r"[1-6][-\u2013/,]?[1-6] ?:|[1-6][-\u2013]?[1-6]")
_WIDE_GAP = re.compile(r"\s\s|[\t|,]")
_RUN_TOGETHER = re.compile(r"[1-6][1-6][0-9]+")
_MOST_WORDS = 10  # two doublets, each with its dice and four steps
_MOST_PARTINGS = 8  # each turn that starts like 6-5 doubles them
_MOST_SPELLINGS = 1000  # no legal play can be spelt in as many ways
_SIZES = {"s": Win.SINGLE, "n": Win.SINGLE, "g": Win.GAMMON, "b": Win.BACKGAMMON}
_OF_A_TURN = ("roll", "unknown", "route", "landing", "made", "dance")


class Line(NamedTuple):
    number: int
    text: str
    bare: str  # with blanks for its row number and remarks. Names are masked, once they are known.
    remarks: tuple[str, ...] = ()

    def span(self, start: int, end: int) -> Span:
        return Span(self.number, start + 1, end - start)

    def of(self, word: Word) -> str:
        return self.bare[word.start : word.end]

    def is_wide(self, left: Word, right: Word) -> bool:
        return bool(_WIDE_GAP.search(self.bare, left.end, right.start))


def notes_in(line: Line, is_paired: bool) -> list[Note]:
    """`is_paired` says that the file has two turns to a row. A name with no turn is a `Note`."""
    words = read_words(line.bare)
    if isinstance(words, int):
        return _up_to_the_fault(line, words, is_paired)
    notes: list[Note] = []
    seat = None
    for group in groups_of(line, words):
        if group[0].kind == "player":
            seat = MASKS.index(line.bare[group[0].start])
        else:
            notes += _notes_of(line, group, is_paired, seat)
            seat = None
    if seat is not None and len(words) == 1:
        notes.append(Note(span=line.span(words[0].start, words[0].end), seat=seat))
    return notes


def groups_of(line: Line, words: Sequence[Word]) -> list[list[Word]]:
    """The words, parted wherever something new must start."""
    groups = [[word] for word in words[:1]]
    for last, word in pairwise(words):
        is_a_dash = last.kind == "dance" and line.of(last) in "-\u2013\u2014"
        is_one_turn = last.kind in _OF_A_TURN and word.kind in _OF_A_TURN
        if is_a_dash and len(groups[-1]) == 2 and word.kind == "route":  # 31 - 8/5 6/5
            groups[-1][-1] = word
        elif is_one_turn and last.kind != "dance" and not _is_surely_dice(line, word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _dice(text: str) -> Dice | None:
    return (int(text[0]), int(text.rstrip(" :")[-1])) if _DICE.fullmatch(text) else None


def _is_surely_dice(line: Line, word: Word) -> bool:
    if word.kind == "landing":
        return word.spellings[0][0].point > BAR and bool(_DICE.match(line.of(word)))
    return word.kind == "roll" or (word.kind == "unknown" and line.of(word).endswith(":"))


def _up_to_the_fault(line: Line, fault: int, is_paired: bool) -> list[Note]:
    """One garbled note. In a row of two, the turn beside it is still read."""
    words = list(re.finditer(r"\S+", line.bare))
    bad = next((word for word in words if word.end() > fault), words[-1])
    start, end = words[0].start(), len(line.bare)
    if is_paired and (gap := re.search(r"\S(\s{2,}|\t)(?=\S)", line.bare)):
        start, end = (gap.end(), end) if gap.end() <= bad.start() else (start, gap.end())
    cell, text = line.bare[start:end], line.text[bad.start() : bad.end()]
    reason = f"{excerpt(text)} is not a roll, a step, a point, a cube action or a result"
    if re.fullmatch("[0-9]+:", text):
        reason = f"{excerpt(text[:-1])} is not a roll: it takes two dice from 1 to 6"
    elif named := re.match(rf"[^\W\d][^:{MASKS}]{{0,40}}(?=:| +(resigns|wins)\b)", cell):
        reason = f"{excerpt(named[0])} is not the name of either player"
    dice = _DICE.match(cell.lstrip(MASKS + ": "))
    garbled = Garbled(
        span=line.span(*bad.span()),
        text=line.text[start : start + len(cell.rstrip())],
        reason=reason,
        dice=_dice(dice[0]) if dice else None,
        is_prose=not re.search(r"^\W*[0-9]|[0-9][-/][0-9]|: *[0-9]{2}\s|(?i:resign)", cell),
    )
    before = line._replace(bare=line.bare[:start])
    after = line._replace(bare=" " * end + line.bare[end:])
    return [*notes_in(before, False), garbled, *notes_in(after, False)]


def _notes_of(line: Line, group: list[Word], is_paired: bool, seat: Seat | None) -> Iterator[Note]:
    word, start, end = group[0], group[0].start, group[-1].end
    span, text = line.span(start, end), line.text[start:end]
    if word.kind == "cube":
        action = CubeAction(word.tokens[0].type.lower())
        value = next(iter(numbers_in(word.token("VALUE"))), None)
        yield CubeNote(span=span, text=text, seat=seat, action=action, value=value)
    elif word.kind in ("resignation", "result"):
        yield EndNote(
            span=span,
            text=text,
            seat=seat,
            is_resignation=word.kind == "resignation",
            points=next(iter(numbers_in(word.token("POINTS"))), None),
            win=_SIZES.get(word.token("SIZE")[:1].lower()),
            ends_match=bool(word.token("MATCH")),
        )
        if score := numbers_in(word.token("SCORE")):
            yield Heading(span=span, score=(score[0], score[1]), is_unordered=True)
    elif tiers := _tiers(line, group, is_paired):
        yield Phrase(span=span, text=text, seat=seat, tiers=tiers)
    else:
        yield _not_a_turn(line, group)


def _not_a_turn(line: Line, group: list[Word]) -> Garbled:
    dice, first = _dice(line.of(group[0])), group[0]
    beyond = (w for w in group[1:] if not all(map(_is_on_the_board, w.spellings)))
    if word := next(beyond, None if first.kind != "route" else first):
        reason = "is not on the board: the points run from 1 to 24"
    elif dice or len(group) > _MOST_WORDS:
        word, reason = group[-1], "does not belong to this turn"
    else:
        word, reason = first, "is not a roll: it takes two dice from 1 to 6"
    return Garbled(
        span=line.span(word.start, word.end),
        text=line.text[first.start : group[-1].end],
        reason=f"{excerpt(line.of(word))} {reason}",
        dice=dice,
    )


def _is_on_the_board(landings: Landings) -> bool:
    return all(each.point <= BAR and (each.origin or 0) <= BAR for each in landings)


def _tiers(line: Line, words: list[Word], is_paired: bool) -> tuple[tuple[Turns, ...], ...]:
    """The ways to make turns of these words, those that best agree with the gaps first."""
    gaps = range(1, len(words))
    wide = tuple(at for at in gaps if line.is_wide(words[at - 1], words[at]))
    cuttings = {(), wide}
    if len(words) <= _MOST_WORDS:
        cuttings |= set(combinations(gaps if is_paired else wide, 1))
    # A wide gap after the dice may only line the plays up.
    usual = {at for at in wide if is_paired and not (at == 1 and words[0].kind == "roll")}

    def oddness(cuts: tuple[int, ...]) -> int:
        return len(usual.symmetric_difference(cuts))

    def partings(cuts: tuple[int, ...]) -> Iterator[Turns]:
        parts = (words[start:end] for start, end in pairwise((0, *cuts, len(words))))
        return islice(product(*(list(_turns(line, part)) for part in parts)), _MOST_PARTINGS)

    tiers = (
        tuple(turns for cuts in tier for turns in partings(cuts))
        for _, tier in groupby(sorted(sorted(cuttings), key=oddness), oddness)
    )
    return tuple(filter(None, tiers))


def _turns(line: Line, words: list[Word]) -> Iterator[Turn]:
    """What these words can be as one turn. `6-5` is a roll or a step."""
    first, *rest = words
    opening, stop = line.of(first), words[-1].end
    turn = Turn(span=line.span(first.start, stop), text=line.text[first.start : stop])
    if dice := _dice(opening):
        yield from _with_play(replace(turn, dice=dice), rest)
    elif first.kind == "unknown":
        yield from _with_play(turn, rest)
    elif first.kind == "landing" and (digits := _RUN_TOGETHER.match(opening)):
        starts = [
            (*points, *(e._replace(point=last.point) if e.point > BAR else e for e in end))
            for *points, last in _parted(digits[0][2:])
            for end in first.spellings
        ]
        yield from _with_play(replace(turn, dice=_dice(opening[:2])), rest, starts)
    if first.kind in ("route", "made", "dance") or len(first.spellings) > 1:
        yield from _with_play(turn, words)


def _parted(digits: str) -> Iterator[Landings]:
    if not digits:
        yield ()
    for size in range(1, min(2, len(digits)) + 1):
        if int(digits[:size]) < BAR and (size == 1 or digits[0] != "0"):
            yield from ((Landing(int(digits[:size])), *rest) for rest in _parted(digits[size:]))


def _with_play(turn: Turn, words: list[Word], starts: Sequence[Landings] = ((),)) -> Iterator[Turn]:
    kinds = [word.kind for word in words]
    if starts == ((),) and kinds in ([], ["dance"], ["unknown"]):
        yield replace(turn, is_dance=kinds == ["dance"], is_hidden=kinds == ["unknown"])
        return
    ways = islice(product(starts, *(word.spellings for word in words)), _MOST_SPELLINGS)
    plays = (tuple(e for e in chain(*way) if (e.origin, e.point) != (0, 0)) for way in ways)
    if spellings := tuple(filter(_is_on_the_board, plays)):
        yield replace(turn, spellings=spellings)


def reads_as_moves(text: str) -> bool:
    notes = notes_in(Line(1, text, text), is_paired=True)
    return any(map(is_move, notes)) and not any(isinstance(note, Garbled) for note in notes)
