"""A proposed change to one game of a record, and the changes for faults that are off the board."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bganalyze.diagnostics import Code, Diagnostic, Span
from bganalyze.formats.mat.edits import Dialect
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    Entry,
    PassEntry,
    Record,
    ResultEntry,
    RollEntry,
    TakeEntry,
    UnreadableEntry,
)
from bganalyze.repair import costs
from bganalyze.replay.match import Game, Match
from bganalyze.replay.results import gain_by_next_line
from bganalyze.rules.cube import other
from bganalyze.rules.game import GameState
from bganalyze.rules.score import Ending, Score, Win
from bganalyze.words import count_of, excerpt, write_score


class Splice(NamedTuple):
    """`new` entries take the place of so many, from `first` on. With no `first`, they go last.

    Entries are told apart by identity, so splices found one after another can be combined.
    """

    first: Entry | None
    removed: int
    new: Sequence[Entry]


class Typo(NamedTuple):
    """One mistake of the transcriber's, in words."""

    span: Span | None
    summary: str
    reason: str
    board: GameState | None = None
    game: int | None = None
    guesses: tuple[str, ...] = ()  # each fills the gap in "guesses ... game 2"

    @property
    def described(self) -> str:
        return f"{f'line {self.span.line}' if self.span else f'game {self.game}'}: {self.summary}"


@dataclass(frozen=True)
class Change:
    game: int  # its index in the record
    cost: float
    typos: tuple[Typo, ...]
    splices: tuple[Splice, ...] = ()
    texts: dict[int, str] = field(default_factory=dict)  # of new cells, by the id of their entry
    scores: dict[int, Score] = field(default_factory=dict)  # new score lines, by game index
    length: int | None = None  # of the match
    deletes_a_play: bool = False
    lets_stand: bool = False


def changed(record: Record, change: Change) -> Record:
    games = list(record.games)
    for index, score in change.scores.items():
        games[index] = replace(games[index], score=score)
    game = games[change.game]
    entries = list(game.entries)
    for first, removed, new in change.splices:
        at = next((at for at, entry in enumerate(entries) if entry is first), len(entries))
        entries[at : at + removed] = new
    games[change.game] = replace(game, entries=entries)
    rules = record.rules._replace(length=change.length or record.rules.length)
    return replace(record, games=games, rules=rules)


class Guess(NamedTuple):
    """What was meant: from the index `at` on, so many of a game's cells give way to `new` ones.

    Thousands are tried and few fit, so a guess is put into words only when it becomes a change.
    """

    at: int
    removed: int
    new: Sequence[Entry]
    cost: float
    reason: str
    text: str = ""  # of the new cell. A roll with none is spelt in the file's dialect.
    moved: Sequence[Entry] = ()  # the cells after those, in another column or order
    summary: str = ""  # where the cells do not say it well enough

    def as_change(self, game: int, entries: Sequence[Entry], dialect: Dialect) -> Change:
        at, old = self.at, entries[self.at : self.at + self.removed]
        like = old[0].play if old and isinstance(old[0], RollEntry) else ()
        texts = {id(cell): self.text for cell in self.new}
        for roll in (cell for cell in self.new if isinstance(cell, RollEntry) and not self.text):
            texts[id(roll)] = dialect.cell(roll.dice, roll.play, like)
        first = entries[at] if at < len(entries) else None
        # An answer that is put in is reported at its double.
        is_an_answer = not old and isinstance(next(iter(self.new), None), TakeEntry | PassEntry)
        summary = self.summary or self._summary(entries, list(texts.values()), dialect)
        typo = Typo(entries[at - is_an_answer].span, summary, self.reason)
        splice = Splice(first, self.removed + len(self.moved), [*self.new, *self.moved])
        deletes_a_play = sum(map(_is_a_play, old)) > len(self.new)
        return Change(game, self.cost, (typo,), (splice,), texts, deletes_a_play=deletes_a_play)

    def _summary(self, entries: Sequence[Entry], texts: list[str], dialect: Dialect) -> str:
        cells = entries[self.at : self.at + (self.removed or 1)]
        old = " and ".join(excerpt(dialect.text_of(cell)) for cell in cells)
        new = " and ".join(f'"{text}"' for text in texts)
        if not (self.removed or new):
            return f"move {old}{' and the later cells' * (len(self.moved) > 1)} to the other column"
        summary = f"remove {old}"
        if new:
            summary = f"{old} should be {new}" if self.removed else f"insert {new}"
        return summary + ", and move the later cells to the other column" * bool(self.moved)


def _is_a_play(entry: Entry) -> bool:
    """An unreadable cell with numbers in it may be a play that a person can read."""
    if isinstance(entry, UnreadableEntry):
        return any(map(str.isdigit, entry.text))
    return isinstance(entry, RollEntry) and bool(entry.play)


# The faults that are not on the board: the cube, results, score lines and the match length.


_IMPOSSIBLE_DOUBLES = (
    Code.CRAWFORD_DOUBLE, Code.DOUBLE_BEFORE_OPENING, Code.DOUBLE_WITHOUT_CUBE, Code.CUBE_LIMIT,
    Code.OUT_OF_TURN,
)  # fmt: skip
_SIGNS_OF_A_WRONG_LENGTH = (Code.GAME_AFTER_MATCH, Code.CRAWFORD_DOUBLE, Code.WRONG_POINTS)
_LENGTHS_TRIED = 8


def off_the_board(
    match: Match, game: Game, error: Diagnostic, dialect: Dialect
) -> Iterator[Change]:
    """The candidates for one error. The caller replays each to see whether it helps."""
    if error.code in _SIGNS_OF_A_WRONG_LENGTH:
        yield from _other_lengths(match, game)
    if error.code is Code.WRONG_SCORE:
        yield from _other_scores(match, game, dialect)
    if error.code in (Code.WRONG_POINTS, Code.WRONG_WINNER) and (old := game.written.result):
        new = replace(old, seat=game.winner)
        new = replace(old, points=game.points) if error.code is Code.WRONG_POINTS else new
        if game.winner is not None:
            change = _other_result(game, old, new, error.message, dialect)
            yield replace(change, scores=_true_scores(match, game.index + 1))
    for guess in (*_other_cells(game, error, dialect), *_other_answers(game, error, dialect)):
        yield guess.as_change(game.index, game.written.entries, dialect)


def _other_cells(game: Game, error: Diagnostic, dialect: Dialect) -> Iterator[Guess]:
    """What the cell with the error could be, or what could be missing beside it."""
    if (at := error.entry_index) is None or error.code in (Code.WRONG_POINTS, Code.WRONG_WINNER):
        return
    code, reason = error.code, error.message
    cell, following, *_ = *game.written.entries[at : at + 2], None
    cube = next((move.cube.value for move in game.moves if move.written is cell), game.cube)
    removal = Guess(at, 1, [], costs.EXTRA_CELL, reason)

    def insertion(place: int, new: Entry, usual: str) -> Guess:
        return Guess(place, 0, [new], costs.MISSING_CELL, "a cell is missing", dialect.word(usual))

    match cell:
        case UnreadableEntry():
            for entry, usual in _words(cell, cube, is_last=following is None):
                cost = costs.of_garbling(cell.text, usual)
                if cost < costs.of_garbling(cell.text, "") - 2:  # far from every word, it is a play
                    yield Guess(at, 1, [entry], cost, "the cell is garbled", dialect.word(usual))
        case DoubleEntry() | BeaverEntry() if code is Code.WRONG_CUBE_VALUE:
            value = cube * (2 if isinstance(cell, DoubleEntry) else 4)
            text = _with_number(cell, value, dialect)
            yield Guess(at, 1, [replace(cell, value=value)], costs.WRONG_NUMBER, reason, text)
        case DoubleEntry() | BeaverEntry() if code is Code.UNANSWERED_DOUBLE:
            yield insertion(at + 1, TakeEntry(other(cell.seat)), "Takes")
            yield insertion(at + 1, PassEntry(other(cell.seat)), "Drops")
            yield removal
        case DoubleEntry() | BeaverEntry() if code in _IMPOSSIBLE_DOUBLES:
            if isinstance(following, TakeEntry):
                yield removal._replace(removed=2)
        case TakeEntry() | PassEntry() if code is Code.OUT_OF_TURN:
            moved = replace(cell, seat=other(cell.seat))
            yield Guess(at, 0, [], costs.WRONG_COLUMN, reason, moved=[moved])
        case TakeEntry() | PassEntry():
            yield insertion(at, DoubleEntry(other(cell.seat), cube * 2), f"Doubles => {cube * 2}")
            yield removal
        case ResultEntry() if code is Code.PLAY_AFTER_GAME:
            yield removal


def _words(cell: UnreadableEntry, cube: int, is_last: bool) -> Iterator[tuple[Entry, str]]:
    """The cube actions and results that a garbled cell could be, with their usual spellings."""
    yield TakeEntry(cell.seat, span=cell.span), "Takes"
    yield PassEntry(cell.seat, span=cell.span), "Drops"
    yield DoubleEntry(cell.seat, cube * 2, cell.span), f"Doubles => {cube * 2}"
    ends_match = "match" in cell.text.lower()
    for points in (cube * win for win in Win if is_last):
        text = f"Wins {count_of(points, 'point')}{' and the match' * ends_match}"
        yield ResultEntry(cell.seat, points, ends_match, cell.span), text


def _other_answers(game: Game, error: Diagnostic, dialect: Dialect) -> Iterator[Guess]:
    """A take that was typed for a pass, or a pass for a take."""
    cost, last = costs.WRONG_NUMBER, game.moves[-1].written if game.moves else None
    for at, cell in enumerate(game.written.entries):
        if error.code is Code.PLAY_AFTER_GAME and isinstance(cell, PassEntry):
            take = TakeEntry(cell.seat, span=cell.span)
            yield Guess(at, 1, [take], cost, "play goes on", dialect.word("Takes"))
        if error.code is Code.WRONG_POINTS and isinstance(cell, TakeEntry) and cell is last:
            drop = PassEntry(cell.seat, span=cell.span)
            yield Guess(at, 1, [drop], cost, "the game ends there", dialect.word("Drops"))


def _other_result(
    game: Game, old: ResultEntry, new: ResultEntry, reason: str, dialect: Dialect
) -> Change:
    """The new result differs in its number or in its column."""
    at, text = game.written.entries.index(old), _with_number(old, new.points, dialect)
    guess = Guess(at, 1, [new], costs.WRONG_NUMBER, reason, text)
    if new.seat != old.seat:
        guess = Guess(at, 0, [], costs.WRONG_COLUMN, reason, moved=[new])
    return guess.as_change(game.index, game.written.entries, dialect)


def _with_number(entry: Entry, number: int, dialect: Dialect) -> str:
    text = re.sub(r"\d+", str(number), dialect.text_of(entry), count=1)
    # Some exporters never write the plural and others always do, so follow the other results.
    lines = "\n".join(line for line in dialect.lines if "point" in line.lower())
    if not re.search(r"(?i)wins +(1 +points|([2-9]|\d\d+) +point\b)", lines):
        plural = "" if number == 1 else dialect.word("s")
        text = re.sub(r"(?i)(point)s?", rf"\1{plural}", text)
    return text


def _other_lengths(match: Match, game: Game) -> Iterator[Change]:
    """Play that goes on past the written length: the lengths that the last game would end."""
    record, last = match.record, match.games[-1].written
    result, score = last.result, last.score
    if not result or not score or max(score) < record.rules.length or record.rules.is_money:
        return
    reached = result.points + (max(score) if result.seat is None else score[result.seat])
    for length in range(max(score) + 1, reached + 1)[:_LENGTHS_TRIED]:
        summary = f"the match length {record.rules.length} should be {length}"
        typo = Typo(record.length_span, summary, "play goes on until a player has that many")
        cost = costs.WRONG_NUMBER + (0 if length % 2 else costs.EVEN_LENGTH)
        yield Change(game.index, cost, (typo,), length=length)


def _true_scores(match: Match, first: int) -> dict[int, Score]:
    """The run of score lines, from this game on, that carry one wrong number forward."""
    games, scores = match.games, {}
    for index in range(first, len(games)):
        score = games[index - 1].end_score if index else (0, 0)
        is_after_gap = index and games[index].number > games[index - 1].number + 1
        if is_after_gap or games[index].written.score in (score, None):
            break
        scores[index] = score
    return scores


def _other_scores(match: Match, game: Game, dialect: Dialect) -> Iterator[Change]:
    if scores := _true_scores(match, game.index):
        wrong, right = write_score(game.written.score or (0, 0)), write_score(scores[game.index])
        summary = f"the score {wrong} should be {right}"
        summary += ", and the later lines follow" if len(scores) > 1 else ""
        typo = Typo(game.written.score_span, summary, "it does not follow from the games before")
        yield Change(game.index, costs.WRONG_NUMBER + (len(scores) > 1), (typo,), scores=scores)
    # Only the score lines can tell what a resigned game was worth.
    previous = match.games[game.index - 1]
    if game.index and previous.ending is Ending.RESIGNED and (old := previous.written.result):
        gain = gain_by_next_line(match.record.games, previous.index, previous.start_score)
        if gain and (old.seat == gain.seat or old.points == gain.points):
            new = replace(old, seat=gain.seat, points=gain.points)
            change = _other_result(previous, old, new, "the next score line says so", dialect)
            yield replace(change, cost=change.cost + 0.5)
