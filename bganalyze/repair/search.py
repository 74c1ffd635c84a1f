"""Searches for the smallest changes that mend a match, and offers them as repairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from math import exp, prod

from bganalyze.diagnostics import Code, Diagnostic
from bganalyze.formats.mat.edits import WHOLE_FILE, Edit, NewCells, dialect_of, edited
from bganalyze.formats.registry import format_named, is_editable
from bganalyze.formats.tags import mark_rulings
from bganalyze.record import STANDS, Record, RollEntry, UnreadableEntry
from bganalyze.repair.board import Attempt, BoardSearch
from bganalyze.repair.changes import FURTHER_ERROR, UNKNOWN_TYPO, Change, Claims, Typo, changed
from bganalyze.repair.dice import (
    Budget,
    OverBudgetError,
    is_supplied,
    supplied_text,
    what_was_supplied,
    with_stand_ins,
)
from bganalyze.repair.omissions import filled_in
from bganalyze.repair.ranking import PlayOdds, Ranking
from bganalyze.replay.match import Game, Match
from bganalyze.replay.replayer import replay
from bganalyze.rules.cube import SEATS
from bganalyze.words import count_of

DELETES_A_PLAY = "deletes a play"
_MOST_WITH_A_CAUTION = 0.5  # the confidence, which is then below "likely"


@dataclass(frozen=True)
class Repair:
    typos: tuple[Typo, ...]
    edits: Sequence[Edit]  # none for a format that has no lines to edit
    confidence: float  # the chance that this is what happened
    errors_left: int
    lets_stand: bool
    cautions: tuple[str, ...] = ()  # each keeps it from being called likely

    @property
    def summary(self) -> str:
        return "; ".join(typo.described for typo in self.typos)

    @property
    def certainty(self) -> str:
        if self.confidence >= 0.97:
            return "very likely"
        return "likely" if self.confidence >= 0.9 else "possible"


@dataclass
class Diagnosis:
    repairs: list[Repair] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _cautions_for(before: Match, after: Match, changes: Sequence[Change]) -> Iterator[str]:
    if any(change.deletes_plays for change in changes):
        yield DELETES_A_PLAY
    for old, new in zip(before.games, after.games, strict=False):
        old_result, new_result = old.written.result, new.written.result
        is_moved = old_result and new_result and {old_result.seat, new_result.seat} == set(SEATS)
        if is_moved or old.winner not in (None, new.winner):
            yield f"changes the winner of game {old.number}"
    if after.errors:
        yield f"leaves {count_of(len(after.errors), 'error')}"


BUDGET = 3_000_000  # moves tried for one match
MOST_REPAIRS = 5
_FIRST_TYPOS_TRIED = 12  # where one game has two
_CHECKED_FOR_AN_ERROR = 8
_LOOKS_ILLEGAL = 0.25
_COSTLIEST = 100.0
_ONLY_OMISSIONS = 0.98  # the chance that what looks left out really was


def diagnose(
    match: Match,
    lines: Sequence[str] = (),
    part: slice = WHOLE_FILE,
    use_engine: bool = True,
    budget: int = BUDGET,
) -> Diagnosis:
    """`lines` are the file's own text, and this match is the last one in that `part` of them."""
    if match.valid or not match.is_readable:
        return Diagnosis()
    try:
        return _Search(match, lines, part, PlayOdds(use_engine), Budget(budget)).run()
    except OverBudgetError:
        return Diagnosis(notes=[f"the search gave up at its budget of {budget:,} moves tried"])


def _place(error: Diagnostic) -> str:
    return f"line {error.line}" if error.line else f"game {error.game}"


def _is_mostly_unreadable(match: Match) -> bool:
    entries = (entry for game in match.record.games for entry in game.entries)
    kinds = Counter(type(entry) for entry in entries)
    return kinds[UnreadableEntry] > max(1, kinds[RollEntry])


def _no_dance(match: Match, error: Diagnostic) -> str | None:
    """Why nothing is offered, if a cell such as `??:` was taken for a dance and cannot be one."""
    if error.code is not Code.FALSE_DANCE or error.game_index is None or error.entry_index is None:
        return None
    roll = match.games[error.game_index].written.entries[error.entry_index]
    if not is_supplied(roll) or roll.play or not roll.span:
        return None
    return (
        f"{match.players[roll.seat]} cannot have danced on line {roll.span.line}, because every "
        "roll can be played there. Write in the plays that are missing, and run fix again"
    )


def _identity(error: Diagnostic) -> object:
    return error.code, error.game, error.line or error.move


class _Search:
    """Takes the errors in order. Each is mended by its best change before the next is looked at."""

    def __init__(
        self, match: Match, lines: Sequence[str], part: slice, judge: PlayOdds, budget: Budget
    ) -> None:
        self._match, self._part, self._judge, self._budget = match, part, judge, budget
        self._is_editable = is_editable(match.record)
        self._lines = (lines or match.record.lines) if self._is_editable else ()
        self._dialect = dialect_of(match.record, match.record.lines if self._is_editable else ())
        self._size = sum(len(game.entries) + 1 for game in match.record.games)
        self._notes: list[str] = []
        self._filled = filled_in(match, self._dialect, budget)
        if self._filled:
            self._match = self._filled.match
            self._dialect = dialect_of(self._match.record, self._dialect.lines)

    def run(self) -> Diagnosis:
        if _is_mostly_unreadable(self._match):
            return Diagnosis(notes=["most of the moves cannot be read, which no typo explains"])
        match, choices, given_up = self._match, list[list[Change]](), set[object]()
        while error := next((e for e in match.errors if _identity(e) not in given_up), None):
            given_up.add(_identity(error))
            self._budget.spend(len(match.diagnostics))
            if options := self._options(match, error):
                choices.append(options)
                match = self._replayed(match, options[0])
            elif note := _no_dance(match, error):
                return Diagnosis(notes=[note])
            else:
                self._notes.append(self._no_repair(error))
        mixes = _mixes(choices) or ([([], _ONLY_OMISSIONS)] if self._filled else [])
        repairs = [self._repair(*mix) for mix in mixes[:MOST_REPAIRS]]
        # One omission can hide the errors after it, so filling it in need not lower their number.
        most_left = len(self._match.errors) - (not self._filled)
        repairs = [repair for repair in repairs if repair.errors_left <= most_left]
        return Diagnosis(sorted(repairs, key=lambda repair: -repair.confidence), self._notes)

    def _no_repair(self, error: Diagnostic) -> str:
        note = f"no repair found for {_place(error)}: {error.message}"
        may_be_an_omission = error.code is Code.OUT_OF_TURN and self._filled
        if self._is_editable and error.code.can_stand and not may_be_an_omission:
            note += f'. If it happened so at the table, put "; {STANDS}" under that line'
        return note

    def _replayed(self, match: Match, change: Change) -> Match:
        self._budget.spend(self._size)
        return replay(changed(match.record, change))

    def _options(self, match: Match, error: Diagnostic) -> list[Change]:
        """The changes that really remove an error, likeliest first."""
        index = error.game_index
        if index is None:
            return []
        candidates = list(Claims(match, index, error, self._dialect).changes())
        options = self._checked(match, error, candidates)
        if error.code.is_on_the_board and not (options and error.code is Code.UNREADABLE):
            options += self._checked(match, error, self._board_changes(match.games[index]))
        options.sort(key=lambda change: change.cost)
        ruling = next((change for change in options if change.stands), None)
        if ruling and _shares(options)[options.index(ruling)] >= _LOOKS_ILLEGAL:
            self._notes.append(
                f"{_place(error)} looks like a true illegal play that stood at the table: "
                "the game follows from the board as written"
            )
        return options

    def _checked(
        self, match: Match, error: Diagnostic, candidates: Sequence[Change]
    ) -> list[Change]:
        known = {_identity(found) for found in match.errors} - {_identity(error)}
        options = []
        for change in candidates:
            after = {_identity(found) for found in self._replayed(match, change).errors}
            if _identity(error) not in after:
                cost = change.cost + FURTHER_ERROR * len(after - known)
                options.append(replace(change, cost=cost))
            if len(options) == _CHECKED_FOR_AN_ERROR:
                break
        return options

    def _board_changes(self, game: Game) -> list[Change]:
        entries = game.written.entries
        search = BoardSearch(game, entries, self._budget, self._dialect)
        if search.break_at == len(entries):
            return []
        ranking = Ranking(game, self._judge, self._dialect.marks_hits)
        attempts = list(search.common_typos())
        whole = _whole(attempts) or _whole(search.rare_typos())
        whole = whole or list(self._second_typos(ranking.by_text(attempts), game))
        whole += _whole(search.ruling())
        return ranking.best_first(map(Attempt.refitted, whole) if self._filled else whole)

    def _second_typos(self, firsts: list[Attempt], game: Game) -> Iterator[Attempt]:
        """The true first change gets as far as the second typo shows, and few others do."""
        firsts.sort(key=lambda first: first.change.cost + first.entries_left)
        for first in firsts[:_FIRST_TYPOS_TRIED]:
            search = BoardSearch(
                game, first.entries, self._budget, self._dialect, first.change.texts
            )
            for second in _whole(search.common_typos()):
                earlier = min(first, second, key=lambda attempt: attempt.first_changed)
                change = first.change.then(second.change)
                change = replace(change, typos=change.typos[:: 1 if earlier is first else -1])
                yield second._replace(change=change, first_changed=earlier.first_changed)

    def _repair(self, changes: list[Change], confidence: float) -> Repair:
        """The edited text is read afresh, so a repair is only as good as the file it makes."""
        record, filled = self._match.record, self._filled
        mended, edits = reduce(changed, changes, record), list[Edit]()
        games = replay(mended).games if filled else []
        placed = [*self._omissions(games), *((c.game, typo) for c in changes for typo in c.typos)]
        typos = tuple(typo._replace(game=record.games[game].number) for game, typo in placed)
        format = format_named(record.format or "")
        if format.edit:
            written = filled.written if filled else record
            texts = self._texts(mended, changes)
            marked = replace(mended, games=list(map(with_stand_ins, games)) or mended.games)
            edits = format.edit(written, marked, texts, self._lines)
            text = "\n".join(edited(self._lines, edits, self._part))
            mended = mark_rulings(format.read(text.encode(errors="replace"), "utf-8")[-1])
            # The user's options still override the file's other rules.
            length = record.rules.length and mended.rules.length
            mended.rules = record.rules._replace(length=length)
        after = replay(mended)
        guesses = (f"guesses {what} game {typo.game}" for typo in typos for what in typo.guesses)
        cautions = (*guesses, *_cautions_for(self._match, after, changes))
        return Repair(
            typos=typos,
            edits=edits,
            confidence=min(confidence, _MOST_WITH_A_CAUTION) if cautions else confidence,
            errors_left=len(after.errors),
            lets_stand=any(change.stands for change in changes),
            cautions=cautions,
        )

    def _omissions(self, games: Sequence[Game]) -> Iterator[tuple[int, Typo]]:
        for game in games:
            if self._filled and (layout := self._filled.layouts.get(game.index)):
                yield game.index, layout
            yield from ((game.index, each) for each in what_was_supplied(game, self._dialect))

    def _texts(self, mended: Record, changes: list[Change]) -> NewCells:
        """The text of each cell that is new, or has new dice."""
        typed = {key: text for change in changes for key, text in change.texts.items()}
        texts = {}
        for game_index, game in enumerate(mended.games):
            for index, entry in enumerate(game.entries):
                if id(entry) in typed:
                    texts[game_index, index] = typed[id(entry)]
                elif is_supplied(entry):
                    texts[game_index, index] = supplied_text(entry, self._dialect)
        return texts


def _whole(attempts: Iterable[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if not attempt.entries_left]


def _shares(options: Sequence[Change]) -> list[float]:
    weights = [exp(-min(change.cost, _COSTLIEST)) for change in options]
    total = sum(weights) + exp(-UNKNOWN_TYPO)
    return [weight / total for weight in weights]


def _mixes(choices: list[list[Change]]) -> list[tuple[list[Change], float]]:
    """The best change for every error, and then each runner-up in place of one of them."""
    best = [options[0] for options in choices]
    shares = [_shares(options) for options in choices]
    confidence = prod(share[0] for share in shares)
    mixes = [(best, confidence)] if choices else []
    for at, options in enumerate(choices):
        for change, share in list(zip(options, shares[at], strict=True))[1:]:
            mixes.append(
                ([*best[:at], change, *best[at + 1 :]], confidence * share / shares[at][0])
            )
    return sorted(mixes, key=lambda mix: -mix[1])
