"""A proposed change to one game of a record, what it costs, and the changes off the board."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from math import log
from typing import NamedTuple

from bganalyze.diagnostics import Code, Diagnostic, Span
from bganalyze.formats.mat.edits import Dialect
from bganalyze.record import (
    STANDS,
    BeaverEntry,
    Comment,
    DoubleEntry,
    Entry,
    PassEntry,
    Record,
    ResultEntry,
    RollEntry,
    TakeEntry,
    UnreadableEntry,
    WrittenMove,
)
from bganalyze.replay.match import Match
from bganalyze.replay.results import gain_by_next_line
from bganalyze.rules.cube import Cube, other
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Steps
from bganalyze.rules.score import Ending, Score, Win
from bganalyze.words import count_of, excerpt, write_score


class Splice(NamedTuple):
    """`old` entries give way to `new` ones. With none to remove, they go in before `anchor`.

    Entries are told apart by identity, so splices found one after another can be combined.
    """

    old: tuple[Entry, ...]
    new: tuple[Entry, ...]
    anchor: Entry | None = None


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
    cost: float  # -ln of how likely this is
    typos: tuple[Typo, ...]
    splices: tuple[Splice, ...] = ()
    texts: dict[int, str] = field(default_factory=dict)  # of new cells, by the id of their entry
    scores: dict[int, Score] = field(default_factory=dict)  # new score lines, by game index
    stands: Entry | None = None  # gets a comment that lets it stand
    length: int | None = None  # of the match

    @property
    def deletes_plays(self) -> bool:
        return any(
            sum(map(_is_a_play, splice.old)) > sum(isinstance(e, WrittenMove) for e in splice.new)
            for splice in self.splices
        )

    def then(self, second: "Change") -> "Change":
        return Change(
            self.game,
            self.cost + second.cost,
            self.typos + second.typos,
            self.splices + second.splices,
            self.texts | second.texts,
        )


def _is_a_play(entry: Entry) -> bool:
    """An unreadable cell with numbers in it may be a play that a person can read."""
    if isinstance(entry, UnreadableEntry):
        return any(map(str.isdigit, entry.text))
    return isinstance(entry, RollEntry) and bool(entry.play)


def _spliced(entries: list[Entry], splice: Splice) -> list[Entry]:
    first = splice.old[0] if splice.old else splice.anchor
    at = next((index for index, entry in enumerate(entries) if entry is first), len(entries))
    return [*entries[:at], *splice.new, *entries[at + len(splice.old) :]]


def changed(record: Record, change: Change) -> Record:
    games = list(record.games)
    for index, score in change.scores.items():
        games[index] = replace(games[index], score=score)
    game = games[change.game]
    entries = game.entries
    for splice in change.splices:
        entries = _spliced(entries, splice)
    # A comment stays with its entry, or with its place if the entry is gone.
    places = {id(entry): after for after, entry in enumerate(entries, 1)}
    comments = [
        Comment(places.get(id(game.entries[after - 1]), after), text)
        if 0 < after <= len(game.entries)
        else Comment(after, text)
        for after, text in game.comments
    ]
    if id(change.stands) in places:
        comments.append(Comment(places[id(change.stands)], STANDS))
        entries = [replace(e, stands=True) if e is change.stands else e for e in entries]
    games[change.game] = replace(game, entries=entries, comments=comments)
    rules = record.rules._replace(length=change.length or record.rules.length)
    return replace(record, games=games, rules=rules)


# How likely a typo is. Costs are -ln of a probability, so they add.


# The three common typos are taken to be equally likely: a die, a point, and a whole play.
_COMMON_TYPO = log(3)
ONE_DIE = _COMMON_TYPO + log(10)
BOTH_DICE = ONE_DIE + 4
WRONG_MARK = 2.5
WRONG_NUMBER = 3.0  # in a cube value, a result or a score line
EVEN_LENGTH = 2.0  # on top of a wrong number: most matches are to an odd one
EXTRA_CELL = 9.0
REPEATED_CELL = 1.5  # a cell that is the same by chance would be rarer still
MISSING_CELL = 4.0
MISSING_ROLL = MISSING_CELL + log(21)
WRONG_COLUMN = 5.0
SWAPPED_ROWS = 3.0
SHIFTED_COLUMNS = 2.0  # on top of the turn that shifted them
ILLEGAL_AT_THE_TABLE = 7.5
MISMARKED_HIT = 3.5
UNFINISHED_BEAR_OFF = 6.0  # the winner's last bear-off leaves checkers on the board
ODD_SPELLING = 3.0  # the right position, by steps that are not those of the dice
FURTHER_ERROR = 9.0
UNKNOWN_TYPO = 11.0  # that the truth is none of the repairs found


def cost_of_a_point(written: int, true: int, numbers: int) -> float:
    """One of a cell's numbers is wrong. A neighbour, or one wrong digit, is the likeliest."""
    is_near = abs(written - true) <= 2 or (written - true) % 10 == 0
    return _COMMON_TYPO + log(numbers) + log(10 if is_near else 30)


def cost_of_a_play(written: Steps, true: Steps, legal_plays: int, is_legal: bool) -> float:
    """The cell holds some other play of the same dice."""
    old, new = (Counter(step[:2] for step in play) for play in (written, true))
    dropped, added = (old - new).total(), (new - old).total()
    if is_legal:
        return _COMMON_TYPO + log(legal_plays) + 0.2 * added
    if not dropped:  # steps were left out
        return 4.5 + 0.3 * added
    if not added:  # steps were typed twice, or made up
        return 3 + 2 * dropped
    return 4 + 3 * max(dropped, added)


def cost_of_garbling(written: str, true: str) -> float:
    """An unreadable cell, by how many characters it takes to mend."""
    blocks = SequenceMatcher(None, written.lower()[:60], true.lower(), autojunk=False).get_opcodes()
    return 2 + 1.5 * sum(max(i2 - i1, j2 - j1) for op, i1, i2, j1, j2 in blocks if op != "equal")


# The faults that are not on the board: the cube, results and score lines.


_IMPOSSIBLE_DOUBLES = (
    Code.CRAWFORD_DOUBLE, Code.DOUBLE_BEFORE_OPENING, Code.DOUBLE_WITHOUT_CUBE, Code.CUBE_LIMIT,
    Code.OUT_OF_TURN,
)  # fmt: skip
_SIGNS_OF_A_WRONG_LENGTH = (Code.GAME_AFTER_MATCH, Code.CRAWFORD_DOUBLE, Code.WRONG_POINTS)
_LENGTHS_TRIED = 8


class Claims:
    """The candidates for one error. The caller replays each to see whether it helps."""

    def __init__(self, match: Match, index: int, error: Diagnostic, dialect: Dialect) -> None:
        self._match, self._index, self._error, self._dialect = match, index, error, dialect
        self._game = match.games[index]
        self._entries = self._game.written.entries

    def changes(self) -> Iterator[Change]:
        code, entry = self._error.code, self._entry_at_fault()
        if code in _SIGNS_OF_A_WRONG_LENGTH:
            yield from self._length()
        if code is Code.WRONG_SCORE:
            yield from self._score_line()
        elif isinstance(entry, ResultEntry):
            yield from self._result(entry)
        elif isinstance(entry, UnreadableEntry):
            yield from self._words(entry)
        elif isinstance(entry, DoubleEntry | BeaverEntry):
            yield from self._double(entry)
        elif isinstance(entry, TakeEntry | PassEntry):
            yield from self._answer(entry)
        last = self._game.moves[-1].written if self._game.moves else None
        if code is Code.WRONG_POINTS and isinstance(last, TakeEntry):
            passed = PassEntry(last.seat, span=last.span)
            yield self._retyped(last, passed, self._dialect.word("Drops"), "the game ends there")
        if code is Code.PLAY_AFTER_GAME:
            for dropped in (e for e in self._entries if isinstance(e, PassEntry)):
                take = TakeEntry(dropped.seat, span=dropped.span)
                yield self._retyped(dropped, take, self._dialect.word("Takes"), "play goes on")

    def _entry_at_fault(self) -> Entry | None:
        error = self._error
        if error.code in (Code.WRONG_POINTS, Code.WRONG_WINNER):
            return self._game.written.result
        return None if error.entry_index is None else self._entries[error.entry_index]

    def _state_at(self, entry: Entry) -> GameState:
        """A state with the cube as it stood at this entry. Its board may be an earlier one."""
        states = (move.run_start for move in self._game.moves if move.written is entry)
        return next(states, self._game.start._replace(cube=Cube(self._game.cube)))

    def _following(self, entry: Entry) -> Entry | None:
        index = next(index for index, each in enumerate(self._entries) if each is entry)
        return self._entries[index + 1] if index + 1 < len(self._entries) else None

    def _change(self, at: Entry, splice: Splice, cost: float, summary: str, reason: str) -> Change:
        return Change(self._index, cost, (Typo(at.span, summary, reason),), (splice,))

    def _retyped(self, old: Entry, new: Entry, text: str, reason: str, cost: float = 0) -> Change:
        summary = f'{excerpt(self._dialect.text_of(old))} should be "{text}"'
        change = self._change(old, Splice((old,), (new,)), cost or WRONG_NUMBER, summary, reason)
        return replace(change, texts={id(new): text})

    def _inserted(self, at: Entry, new: Entry, before: Entry | None, usual: str) -> Change:
        text = self._dialect.word(usual)
        splice = Splice((), (new,), before)
        change = self._change(at, splice, MISSING_CELL, f'insert "{text}"', "a cell is missing")
        return replace(change, texts={id(new): text})

    def _removed(self, *cells: Entry) -> Change:
        summary = "remove " + " and ".join(excerpt(self._dialect.text_of(cell)) for cell in cells)
        return self._change(cells[0], Splice(cells, ()), EXTRA_CELL, summary, self._error.message)

    def _with_number(self, entry: Entry, number: int) -> str:
        text = re.sub(r"\d+", str(number), self._dialect.text_of(entry), count=1)
        # Some exporters never write the plural and others always do, so follow the other results.
        lines = "\n".join(line for line in self._dialect.lines if "point" in line.lower())
        if not re.search(r"(?i)wins +(1 +points|([2-9]|\d\d+) +point\b)", lines):
            plural = "" if number == 1 else self._dialect.word("s")
            text = re.sub(r"(?i)(point)s?", rf"\1{plural}", text)
        return text

    def _double(self, double: DoubleEntry | BeaverEntry) -> Iterator[Change]:
        code, following = self._error.code, self._following(double)
        if code is Code.WRONG_CUBE_VALUE:
            value = self._state_at(double).value_offered_by(double.action)
            text = self._with_number(double, value)
            yield self._retyped(double, replace(double, value=value), text, self._error.message)
        elif code is Code.UNANSWERED_DOUBLE:
            yield self._inserted(double, TakeEntry(other(double.seat)), following, "Takes")
            yield self._inserted(double, PassEntry(other(double.seat)), following, "Drops")
            yield self._removed(double)
        elif code in _IMPOSSIBLE_DOUBLES and isinstance(following, TakeEntry):
            yield self._removed(double, following)

    def _answer(self, answer: TakeEntry | PassEntry) -> Iterator[Change]:
        if self._error.code is Code.OUT_OF_TURN:
            yield self._moved(answer, replace(answer, seat=other(answer.seat)))
        else:
            value = self._state_at(answer).value_offered_by(CubeAction.DOUBLE)
            double = DoubleEntry(other(answer.seat), value)
            yield self._inserted(answer, double, answer, f"Doubles => {value}")
            yield self._removed(answer)

    def _moved(self, old: Entry, new: Entry) -> Change:
        summary = f"move {excerpt(self._dialect.text_of(old))} to the other column"
        splice = Splice((old,), (new,))
        return self._change(old, splice, WRONG_COLUMN, summary, self._error.message)

    def _words(self, cell: UnreadableEntry) -> Iterator[Change]:
        """The cube actions and results that a garbled cell could be."""
        seat, span, state = cell.seat, cell.span, self._state_at(cell)
        doubled = state.value_offered_by(CubeAction.DOUBLE)
        options: list[tuple[Entry, str]] = [
            (TakeEntry(seat, span=span), "Takes"),
            (PassEntry(seat, span=span), "Drops"),
            (DoubleEntry(seat, doubled, span), f"Doubles => {doubled}"),
        ]
        if self._following(cell) is None:
            ending = " and the match" if "match" in cell.text.lower() else ""
            for points in (state.cube.value * win for win in Win):
                text = f"Wins {count_of(points, 'point')}{ending}"
                options.append((ResultEntry(seat, points, bool(ending), span), text))
        for entry, usual in options:
            text = self._dialect.word(usual)
            cost = cost_of_garbling(cell.text, text)
            # Far from every word, it is a play.
            if cost < cost_of_garbling(cell.text, "") - 2:
                yield self._retyped(cell, entry, text, "the cell is garbled", cost)

    def _result(self, result: ResultEntry) -> Iterator[Change]:
        game = self._game
        if self._error.code is Code.PLAY_AFTER_GAME:
            yield self._removed(result)
        elif game.winner is not None:
            new = replace(result, seat=game.winner)
            change = self._moved(result, new)
            if self._error.code is Code.WRONG_POINTS:
                new = replace(result, points=game.points)
                text = self._with_number(result, game.points)
                change = self._retyped(result, new, text, self._error.message)
            yield replace(change, scores=self._true_scores(self._index + 1))

    def _length(self) -> Iterator[Change]:
        """Play that goes on past the written length: the lengths that the last game would end."""
        record, last = self._match.record, self._match.games[-1].written
        result, score = last.result, last.score
        if not result or not score or max(score) < record.rules.length or record.rules.is_money:
            return
        reached = result.points + (max(score) if result.seat is None else score[result.seat])
        for length in range(max(score) + 1, reached + 1)[:_LENGTHS_TRIED]:
            summary = f"the match length {record.rules.length} should be {length}"
            typo = Typo(record.length_span, summary, "play goes on until a player has that many")
            cost = WRONG_NUMBER + (0 if length % 2 else EVEN_LENGTH)
            yield Change(self._index, cost, (typo,), length=length)

    def _true_scores(self, first: int) -> dict[int, Score]:
        """The run of score lines, from this game on, that carry one wrong number forward."""
        games, scores = self._match.games, {}
        for index in range(first, len(games)):
            score = games[index - 1].end_score if index else (0, 0)
            is_after_gap = index and games[index].number > games[index - 1].number + 1
            if is_after_gap or games[index].written.score in (score, None):
                break
            scores[index] = score
        return scores

    def _score_line(self) -> Iterator[Change]:
        index, games = self._index, self._match.games
        if scores := self._true_scores(index):
            written = self._game.written
            wrong, right = write_score(written.score or (0, 0)), write_score(scores[index])
            summary = f"the score {wrong} should be {right}"
            summary += ", and the later lines follow" if len(scores) > 1 else ""
            typo = Typo(written.score_span, summary, "it does not follow from the games before")
            yield Change(index, WRONG_NUMBER + (len(scores) > 1), (typo,), scores=scores)
        # Only the score lines can tell what a resigned game was worth.
        previous = games[index - 1]
        gain = index and gain_by_next_line(
            self._match.record.games, index - 1, previous.start_score
        )
        if gain and previous.ending is Ending.RESIGNED and (old := previous.written.result):
            new = replace(old, seat=gain.seat, points=gain.points)
            reason = "the next score line says so"
            change = self._retyped(old, new, self._with_number(old, gain.points), reason)
            change = change if old.seat == gain.seat else self._moved(old, new)
            if old.seat == gain.seat or old.points == gain.points:
                yield replace(change, game=index - 1, cost=change.cost + 0.5)
