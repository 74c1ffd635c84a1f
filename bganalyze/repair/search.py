"""Searches for the smallest changes that mend a match, and offers them as repairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from math import exp, log, prod
from operator import attrgetter
from typing import NamedTuple

from bganalyze.diagnostics import Code, Diagnostic, UnreadableError
from bganalyze.formats.mat.edits import WHOLE_FILE, Edit, dialect_of, edited
from bganalyze.formats.registry import format_named, is_editable
from bganalyze.formats.tags import mark_rulings
from bganalyze.record import (
    STANDS,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    UnreadableEntry,
)
from bganalyze.repair import costs
from bganalyze.repair.board import Attempt, BoardSearch
from bganalyze.repair.changes import Change, Typo, changed, off_the_board
from bganalyze.repair.dice import Budget, OverBudgetError, is_supplied, supplied_text
from bganalyze.repair.omissions import filled_in
from bganalyze.replay.match import Game, Match
from bganalyze.replay.replayer import replay
from bganalyze.rules.cube import SEATS
from bganalyze.rules.dice import Dice, high_first
from bganalyze.rules.game import GameState
from bganalyze.rules.missing_dice import bears_off
from bganalyze.rules.plays import false_hits, points_hit
from bganalyze.rules.position import CHECKERS, Position
from bganalyze.words import count_of

DELETES_A_PLAY = "deletes a play"
BUDGET = 3_000_000  # moves tried for one match
MOST_REPAIRS = 5
_FIRST_TYPOS_TRIED = 12  # where one game has two
_CHECKED_FOR_AN_ERROR = 8
_LOOKS_ILLEGAL = 0.25
_COSTLIEST = 100.0
_ONLY_OMISSIONS = 0.98  # the chance that what looks left out really was
_MOST_WITH_A_CAUTION = 0.5  # the confidence, which is then below "likely"


@dataclass(frozen=True)
class Repair:
    typos: tuple[Typo, ...]
    edits: Sequence[Edit]  # none for a format that has no lines to edit
    confidence: float  # the chance that this is what happened
    errors_left: int
    lets_stand: bool
    cautions: tuple[str, ...]  # each keeps it from being called likely

    @property
    def summary(self) -> str:
        return "; ".join(typo.described for typo in self.typos)

    @property
    def certainty(self) -> str:
        if self.confidence >= 0.97:
            return "very likely"
        return "likely" if self.confidence >= 0.9 else "possible"


class Diagnosis(NamedTuple):
    repairs: list[Repair]
    notes: list[str]


def diagnose(
    match: Match,
    lines: Sequence[str] = (),
    part: slice = WHOLE_FILE,
    use_engine: bool = True,
    budget: int = BUDGET,
) -> Diagnosis:
    """`lines` are the file's own text, and this match is the last one in that `part` of them."""
    if match.valid or not match.is_readable:
        return Diagnosis([], [])
    try:
        return _Search(match, use_engine, Budget(budget)).run(lines or match.record.lines, part)
    except OverBudgetError:
        return Diagnosis([], [f"the search gave up at its budget of {budget:,} moves tried"])


class _Search:
    """Takes the errors in order. Each is mended by its best change before the next is looked at."""

    def __init__(self, match: Match, use_engine: bool, budget: Budget) -> None:
        self._use_engine, self._budget = use_engine, budget
        self._written, lines = match.record, match.record.lines if is_editable(match.record) else ()
        self._filled = filled_in(match, dialect_of(match.record, lines), budget)
        self._match = self._filled.match if self._filled else match
        self._dialect = dialect_of(self._match.record, lines)

    def run(self, lines: Sequence[str], part: slice) -> Diagnosis:
        match, choices, notes, seen = self._match, list[list[Change]](), list[str](), set[object]()
        kinds = Counter(type(entry) for game in match.record.games for entry in game.entries)
        if kinds[UnreadableEntry] > max(1, kinds[RollEntry]):
            return Diagnosis([], ["most of the moves cannot be read, which no typo explains"])
        while error := next((e for e in match.errors if _identity(e) not in seen), None):
            seen.add(_identity(error))
            self._budget.spend(len(match.diagnostics))
            if options := self._options(match, error):
                choices.append(options)
                match = self._replayed(match, options[0])
                notes += _looks_illegal(error, options)
            elif note := _no_dance(match, error):
                return Diagnosis([], [note])
            else:
                notes.append(self._no_repair(error))
        mixes = _mixes(choices) or ([([], _ONLY_OMISSIONS)] if self._filled else [])
        repairs = []
        for mix in mixes[:MOST_REPAIRS]:
            with suppress(UnreadableError):  # the repair has removed all that there was to read
                repairs.append(self._repair(*mix, lines, part))
        # One omission can hide the errors after it, so filling it in need not lower their number.
        most_left = len(self._match.errors) - (not self._filled)
        repairs = [repair for repair in repairs if repair.errors_left <= most_left]
        return Diagnosis(sorted(repairs, key=lambda repair: -repair.confidence), notes)

    def _no_repair(self, error: Diagnostic) -> str:
        note = f"no repair found for {_place(error)}: {error.message}"
        may_be_an_omission = error.code is Code.OUT_OF_TURN and self._filled
        if self._dialect.lines and error.code.can_stand and not may_be_an_omission:
            note += f'. If it happened so at the table, put "; {STANDS}" under that line'
        return note

    def _replayed(self, match: Match, change: Change) -> Match:
        self._budget.spend(sum(len(game.entries) + 1 for game in self._written.games))
        return replay(changed(match.record, change))

    def _options(self, match: Match, error: Diagnostic) -> list[Change]:
        """The changes that really remove an error, likeliest first."""
        if error.game_index is None:
            return []
        game = match.games[error.game_index]
        options = self._checked(match, error, off_the_board(match, game, error, self._dialect))
        if error.code.is_on_the_board and not (options and error.code is Code.UNREADABLE):
            options += self._checked(match, error, self._on_the_board(game))
        return sorted(options, key=by_cost)

    def _checked(self, match: Match, error: Diagnostic, changes: Iterable[Change]) -> list[Change]:
        known, options = set(map(_identity, match.errors)), []
        for change in changes:
            after = set(map(_identity, self._replayed(match, change).errors))
            if _identity(error) not in after:
                cost = change.cost + costs.FURTHER_ERROR * len(after - known)
                options.append(replace(change, cost=cost))
            if len(options) == _CHECKED_FOR_AN_ERROR:
                break
        return options

    def _on_the_board(self, game: Game) -> list[Change]:
        search = BoardSearch(game, game.written.entries, self._budget, self._dialect)
        if search.break_at == len(game.written.entries):
            return []
        attempts = list(search.attempts(search.common_typos()))
        whole = _whole(attempts) or _whole(search.attempts(search.rare_typos()))
        whole = (whole or list(self._with_a_second_typo(attempts, game))) + _whole(search.ruling())
        whole = [attempt.refitted() for attempt in whole] if self._filled else whole
        ranked = by_text(whole, self._dialect.marks_hits)
        ranked = by_plays(ranked) if self._use_engine else ranked
        return [_with_its_board(attempt, game) for attempt in ranked[:WEIGHED_IN_FULL]]

    def _with_a_second_typo(self, attempts: list[Attempt], game: Game) -> Iterator[Attempt]:
        """The true first change gets as far as the second typo shows, and few others do."""
        firsts = by_text(attempts, self._dialect.marks_hits)
        firsts.sort(key=lambda first: first.cost + first.entries_left)
        for first in firsts[:_FIRST_TYPOS_TRIED]:
            search = BoardSearch(game, first.entries, self._budget, self._dialect)
            yield from map(first.then, _whole(search.attempts(search.common_typos(first.texts))))

    def _repair(
        self, changes: list[Change], confidence: float, lines: Sequence[str], part: slice
    ) -> Repair:
        """The edited text is read afresh, so a repair is only as good as the file it makes."""
        record, filled = self._match.record, self._filled
        mended, edits = reduce(changed, changes, record), list[Edit]()
        texts = self._texts(mended, changes)
        numbers = [game.number for game in record.games]
        typos = [typo._replace(game=numbers[each.game]) for each in changes for typo in each.typos]
        if filled:
            mended, omissions = filled.told(mended, self._dialect)
            typos = omissions + typos
        if (format := format_named(record.format or "")).edit:
            edits = format.edit(filled.written if filled else record, mended, texts, lines)
            text = "\n".join(edited(lines, edits, part))
            mended = mark_rulings(format.read(text.encode(errors="replace"), "utf-8")[-1])
            # The user's options still override the file's other rules.
            mended.rules = record.rules._replace(length=record.rules.length and mended.rules.length)
        after = replay(mended)
        guesses = (f"guesses {what} game {typo.game}" for typo in typos for what in typo.guesses)
        cautions = (*guesses, *_cautions_for(self._match, after, changes))
        confidence = min(confidence, _MOST_WITH_A_CAUTION) if cautions else confidence
        lets_stand = any(change.lets_stand for change in changes)
        return Repair(tuple(typos), edits, confidence, len(after.errors), lets_stand, cautions)

    def _texts(self, mended: Record, changes: list[Change]) -> dict[tuple[int, int], str]:
        """The text of each cell that is new or has new dice, by its game's index and its own."""
        typed = {key: text for change in changes for key, text in change.texts.items()}
        texts = {}
        for game_index, game in enumerate(mended.games):
            for index, entry in enumerate(game.entries):
                if id(entry) in typed:
                    texts[game_index, index] = typed[id(entry)]
                elif is_supplied(entry):
                    texts[game_index, index] = supplied_text(entry, self._dialect)
        return texts


def _identity(error: Diagnostic) -> object:
    return error.code, error.game, error.line or error.move


def _whole(attempts: Iterable[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if not attempt.entries_left]


def _with_its_board(attempt: Attempt, game: Game) -> Change:
    """A roll that is retyped or let stand is shown with the board that it was made on."""
    at, (first, *others) = attempt.first_changed, attempt.typos
    roll = attempt.entries[at] if at < len(attempt.entries) else None
    if not isinstance(roll, RollEntry) or not (id(roll) in attempt.texts or attempt.lets_stand):
        return attempt
    cubes = (move.cube for move in game.moves if roll.span and move.written.span == roll.span)
    board = attempt.states[at].turned_to(roll.seat)
    board = board._replace(cube=next(cubes, board.cube), dice=roll.dice)
    return replace(attempt, typos=(first._replace(board=board), *others))


def _shares(options: Sequence[Change]) -> list[float]:
    weights = [exp(-min(change.cost, _COSTLIEST)) for change in options]
    total = sum(weights) + exp(-costs.UNKNOWN_TYPO)
    return [weight / total for weight in weights]


def _mixes(choices: list[list[Change]]) -> list[tuple[list[Change], float]]:
    """The best change for every error, and then each runner-up in place of one of them."""
    best = [options[0] for options in choices]
    shares = [_shares(options) for options in choices]
    confidence = prod(share[0] for share in shares)
    mixes = [(best, confidence)] if choices else []
    for at, options in enumerate(choices):
        for change, share in zip(options[1:], shares[at][1:], strict=True):
            mix = [*best[:at], change, *best[at + 1 :]]
            mixes.append((mix, confidence * share / shares[at][0]))
    return sorted(mixes, key=lambda mix: -mix[1])


# What the user is told beside the repairs.


def _place(error: Diagnostic) -> str:
    return f"line {error.line}" if error.line else f"game {error.game}"


def _cautions_for(before: Match, after: Match, changes: Sequence[Change]) -> Iterator[str]:
    if any(change.deletes_a_play for change in changes):
        yield DELETES_A_PLAY
    for old, new in zip(before.games, after.games, strict=False):
        old_result, new_result = old.written.result, new.written.result
        is_moved = old_result and new_result and {old_result.seat, new_result.seat} == set(SEATS)
        if is_moved or old.winner not in (None, new.winner):
            yield f"changes the winner of game {old.number}"
    if after.errors:
        yield f"leaves {count_of(len(after.errors), 'error')}"


def _looks_illegal(error: Diagnostic, options: Sequence[Change]) -> Iterator[str]:
    for change, share in zip(options, _shares(options), strict=True):
        if change.lets_stand and share >= _LOOKS_ILLEGAL:
            yield (
                f"{_place(error)} looks like a true illegal play that stood at the table: "
                "the game follows from the board as written"
            )


def _no_dance(match: Match, error: Diagnostic) -> str | None:
    """Why nothing is offered, if a cell such as `??:` was taken for a dance and cannot be one."""
    if error.code is not Code.FALSE_DANCE or error.game_index is None or error.entry_index is None:
        return None
    roll = match.games[error.game_index].written.entries[error.entry_index]
    if not is_supplied(roll) or not roll.span:
        return None
    return (
        f"{match.players[roll.seat]} cannot have danced on line {roll.span.line}, because every "
        "roll can be played there. Write in the plays that are missing, and run fix again"
    )


# Weighs the changes that mend a game by the whole game that each would make true.


by_cost = attrgetter("cost")


def by_text(attempts: Iterable[Attempt], marks_hits: bool) -> list[Attempt]:
    """One attempt for each different game, cheapest first by the written evidence alone."""
    cheapest: dict[object, Attempt] = {}
    for attempt in sorted(attempts, key=by_cost):
        dice = tuple(high_first(e.dice) for e in attempt.entries if isinstance(e, RollEntry))
        cheapest.setdefault((tuple(attempt.states), dice, attempt.lets_stand), attempt)
    weighed = (replace(a, cost=a.cost + _oddities(a, marks_hits)) for a in cheapest.values())
    return sorted(weighed, key=by_cost)


def _oddities(attempt: Attempt, marks_hits: bool) -> float:
    cost = costs.UNFINISHED_BEAR_OFF * _stops_short(attempt)
    for roll, before, after in _plays(attempt, 0, len(attempt.entries)):
        if any(step.hit for step in roll.play):
            cost += costs.MISMARKED_HIT * bool(false_hits(before, after, roll.play))
        elif marks_hits and id(roll) not in attempt.texts:
            cost += costs.MISMARKED_HIT * bool(points_hit(before, after))
    return cost


def _stops_short(attempt: Attempt) -> bool:
    """Whether the record still reads as played out, though the board is not."""
    entries = attempt.entries
    keeps_its_end = attempt.texts or attempt.first_changed < len(entries) - 1
    is_ended = any(isinstance(entry, ResignationEntry | PassEntry) for entry in entries[-3:])
    if not keeps_its_end or attempt.entries_left or is_ended or attempt.states[-1].outcome:
        return False
    match entries[-2:]:
        case [RollEntry() as last, ResultEntry() as result]:
            return result.seat in (last.seat, None) and bears_off(last.play)
    return False


def _plays(
    attempt: Attempt, start: int, stop: int
) -> Iterator[tuple[RollEntry, Position, Position]]:
    states = attempt.states[start : stop + 1]
    for roll, before, after in zip(attempt.entries[start:], states, states[1:], strict=False):
        if isinstance(roll, RollEntry) and roll.play and after is not before:
            yield roll, before.seen_by(roll.seat), after.seen_by(roll.seat)


# How surprising it is that a person made a game's plays.


WEIGHED_IN_FULL = 16
_DECISIVE = 9.0  # a lead in the text that no judgement of the plays would overturn
_UNRATED_PLAY = 1.5  # an ordinary play, where the engine cannot say
# A play's odds against the best fall off with its loss, and slowly: people do blunder.
_TYPICAL_LOSS = 0.06
_FALL_OFF = 3.5
# Plays are judged for money: the cube may be part of the typo, and it seldom matters much.
_FOR_MONEY = GameState.start()._replace(is_opening=False)


def by_plays(attempts: list[Attempt]) -> list[Attempt]:
    """Takes them in the order of their text, and adds what the engine makes of their plays."""
    if len(attempts) < 2 or attempts[1].cost >= attempts[0].cost + _DECISIVE:
        return attempts
    # The changed play alone thins the field. The survivors are then judged on every play.
    first = min(attempt.first_changed for attempt in attempts)
    best = sorted(attempts, key=lambda each: each.cost + _gain(each, attempts))[:WEIGHED_IN_FULL]
    surprises = [_surprise(attempt, first, len(attempt.entries)) for attempt in best]
    pairs = zip(best, surprises, strict=True)
    weighed = (replace(each, cost=each.cost + own - min(surprises)) for each, own in pairs)
    return sorted(weighed, key=by_cost)


def _gain(attempt: Attempt, rivals: Sequence[Attempt]) -> float:
    """How much more surprising the new play is than the one that it replaces."""
    index = attempt.first_changed
    as_written = next((rival for rival in rivals if rival.first_changed > index), None)
    old = _surprise(as_written, index, index + 1) if as_written else _UNRATED_PLAY
    return _surprise(attempt, index, index + 1) - old


def _surprise(attempt: Attempt, start: int, stop: int) -> float:
    plays = _plays(attempt, start, stop)
    return sum(_surprises(old, roll.dice).get(new, _UNRATED_PLAY) for roll, old, new in plays)


@lru_cache(maxsize=2048)
def _surprises(position: Position, dice: Dice) -> dict[Position, float]:
    """For each legal play, -ln of the chance that a person makes it."""
    if sum(position.mover) != CHECKERS:
        return {}
    from bganalyze.engine.builtin import first_look

    plays = first_look(_FOR_MONEY._replace(position=position, dice=dice))
    odds = {play.after: (1 + play.loss / _TYPICAL_LOSS) ** -_FALL_OFF for play in plays}
    total = sum(odds.values())
    return {after: log(total / each) for after, each in odds.items()}
