"""Reads a file of notes into records, one for each match in it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse, pairwise

from bganalyze.diagnostics import Code, Diagnostic, Span, UnreadableError, found
from bganalyze.formats import limits
from bganalyze.formats.mat.edits import ROW_NUMBER
from bganalyze.formats.mat.reader import lines_within_limits, place_comments, read_mat
from bganalyze.formats.shorthand import has_spare_steps
from bganalyze.formats.shorthand.games import advance_all, follow_game, with_doubts, written_down
from bganalyze.formats.shorthand.heading import asks_for_shorthand, matches_in, tag_in
from bganalyze.formats.shorthand.moves import OF_ONE_GAME, Branch, Habit
from bganalyze.formats.shorthand.notes import (
    Garbled,
    Heading,
    Note,
    Phrase,
    Remark,
    is_move,
    numbers_in,
    reads_as_moves,
)
from bganalyze.record import Comment, GameRecord, Record, RollEntry, UnreadableEntry, WrittenMove
from bganalyze.rules.cube import seat_name
from bganalyze.rules.game import GameState, MatchState
from bganalyze.rules.plays import write_dice
from bganalyze.rules.score import Rules, Score
from bganalyze.words import count_of, excerpt, write_score

_BARE_SCORE = re.compile(r"[0-9]{1,9}[-\u2013][0-9]{1,9}")


def read_either(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    """Notes, or else a transcript, so that asking for shorthand never changes how one is read.

    The tag that asks for shorthand is left out, because no file is written in it.
    """
    try:
        records = read_mat(text)
    except UnreadableError:
        records = []
    if not records or not all(map(_is_a_transcript, records)):
        records = _read_notes(text, overrule)
    elif any(_is_out_of_step(game, record) for record in records for game in record.games):
        notes = _read_notes(text, overrule)
        records = notes if _reads_better(notes, records) else records
    for record in records:
        record.tags = dict(filterfalse(asks_for_shorthand, record.tags.items()))
        # With single quotes, the reader of transcripts takes the tag for a remark.
        record.comments = [each for each in record.comments if not asks_for_shorthand(tag_in(each))]
    return records


def _read_notes(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    """`overrule` applies the user's options to the rules that a match states."""
    records = []
    for record, notes in matches_in(lines_within_limits(text)):
        record.rules = overrule(record.rules)
        _MatchReader(record, notes).read()
        place_comments(record)
        records += [record] if record.games else []
    if not records:
        message = 'this is not a match: it has no "Game 1" line and no turn such as "31 8/5 6/5"'
        raise UnreadableError(message, Code.NOT_A_MATCH)
    return records


# Whether a text is a transcript or notes.


def _moves(games: Iterable[GameRecord]) -> list[WrittenMove]:
    return [entry for game in games for entry in game.entries if isinstance(entry, WrittenMove)]


def _lines_of(moves: Iterable[WrittenMove | Diagnostic], record: Record) -> list[str]:
    return [record.lines[move.span.line - 1] for move in moves if move.span]


def _is_a_transcript(record: Record) -> bool:
    """It names its players, has its moves in rows, and has no cell that only shorthand reads."""
    if not record.games:  # its rules are refused
        return True
    moves, first = _moves(record.games), record.games[0]
    unreadable = [move.text for move in moves if isinstance(move, UnreadableEntry)]
    strays = (each for each in record.diagnostics if each.code is Code.STRAY_TEXT)
    skipped, start = [*unreadable, *_lines_of(strays, record)], first.span.line if first.span else 1
    titles = record.lines[record.length_span.line : start - 1] if record.length_span else ()
    return (
        bool(first.players)
        and 2 * sum(bool(ROW_NUMBER.match(line)) for line in _lines_of(moves, record)) >= len(moves)
        and 2 * len(unreadable) <= sum(len(game.entries) for game in record.games) + 1
        and not any(map(reads_as_moves, [*skipped, *titles]))
        and not any(_names_a_player(text, record.players) for text in skipped)
    )


def _names_a_player(text: str, players: Sequence[str]) -> bool:
    return any(
        re.match(rf"{re.escape(name)}(:?$|: *[^\s\d]|: *\d\S|\s+(resign|win))", text, re.IGNORECASE)
        for name in players
        if name
    )


def _is_out_of_step(game: GameRecord, record: Record) -> bool:
    """Whether a player moves twice running, a cell holds two plays, or the rows start again."""
    moves = _moves([game])
    rows = {move.span.line: record.lines[move.span.line - 1] for move in moves if move.span}
    firsts = [row for row in rows.values() if re.match(r"\s*1[).]", row)]
    moves_twice = any(a.seat == b.seat for a, b in pairwise(moves))
    return moves_twice or any(map(has_spare_steps, moves)) or len(firsts) > 1


def _reads_better(notes: Sequence[Record], records: Sequence[Record]) -> bool:
    """A transcript with a turn in the wrong column is no notes, and keeps its own error."""
    games, noted_games = ([g for record in each for g in record.games] for each in (records, notes))
    moves, noted = _moves(games), _moves(noted_games)
    omits_rolls = any(d.code is Code.SUPPLIED_ROLL for each in notes for d in each.diagnostics)
    has_a_turn_a_line = len(moves) == len({move.span.line for move in moves if move.span})
    is_whole = not any(isinstance(move, UnreadableEntry) for move in noted)
    has_more = len(noted) > len(moves) or len(noted_games) > len(games)
    return omits_rolls or has_a_turn_a_line or (is_whole and has_more)


# The games of one match, and the score that their moves give.


class _MatchReader:
    """Adds the games to a record that has its players and rules."""

    def __init__(self, record: Record, notes: list[Note]) -> None:
        self._record, self._notes = record, notes
        self._match, self._is_score_known = MatchState(record.rules), True
        self._habits, self._faults = Habit.NONE, 0
        self._readings: list[list[Branch]] = []  # of each game, the likeliest first
        self._unscored: list[list[Branch]] = []  # of those since the last score with two winners
        numbered = (
            at for at, note in enumerate(notes) if isinstance(note, Heading) and note.number
        )
        self._last_numbered = max(numbered, default=0)

    def read(self) -> None:
        games, notes, index = self._record.games, self._notes, 0
        self._make_remarks_of_prose()
        while index < len(notes):
            game = GameRecord(games[-1].number + 1 if games else 1, notes[index].span)
            index, is_announced = self._read_headings(game, index)
            if is_announced or (index < len(notes) and not self._overruns(index)):
                index = self._read_game(game, index)
            elif index < len(notes):
                headings = (at for at in range(index, len(notes)) if isinstance(notes[at], Heading))
                index = next(headings, len(notes))
            elif games:  # a final score, and the remarks under it
                self._check_score(game)
                end = len(games[-1].entries)
                games[-1].comments += [Comment(end, text) for _, text in game.comments]
        self._mark_doubts()

    def _make_remarks_of_prose(self) -> None:
        """Words between two games are a remark. Among the moves, they may be a mistyped one."""
        notes, diagnostics, is_between = self._notes, self._record.diagnostics, True
        for index, note in reversed(list(enumerate(notes))):
            is_prose = isinstance(note, Garbled) and note.is_prose and len(note.text) > 4
            if is_prose and (is_between or (index and isinstance(notes[index - 1], Heading))):
                message = (
                    f"{excerpt(note.text)} belongs to no game; start a remark with a semicolon"
                )
                diagnostics.append(found(Code.STRAY_TEXT, message, note.span))
                _refuse_above_the_limit(len(diagnostics), note.span)
                notes[index] = Remark(span=note.span, text=note.text)
            elif not isinstance(note, Remark):
                is_between = isinstance(note, Heading)

    def _read_headings(self, game: GameRecord, first: int) -> tuple[int, bool]:
        """Reads up to a game's first move. True if what stands above it has the game's number."""
        is_announced = False
        for index in range(first, len(self._notes)):
            match self._as_score(self._notes[index]):
                case Remark(text=text):
                    game.comments.append(Comment(0, text))
                case Heading(number=int(number), span=span) if not is_announced:
                    game.number, game.span, is_announced = number, span, True
                case Heading(number=None) as note:
                    game.crawford = game.crawford if note.crawford is None else note.crawford
                    if note.score:
                        self._check_score(game)
                        game.score, game.score_span = self._seated(note, note.score), note.span
                        self._settle_winners(note.score)
                case _:
                    return index, is_announced
        return len(self._notes), is_announced

    def _as_score(self, note: Note) -> Note:
        """Between two games, `2-1` is the score unless it is an opening play such as `24-13`."""
        if not isinstance(note, Phrase | Garbled) or not _BARE_SCORE.fullmatch(note.text):
            return note
        left, right = numbers_in(note.text)
        heading = Heading(span=note.span, score=(left, right), is_unordered=True)
        turn = replace(note, may_stop=False) if isinstance(note, Phrase) else note
        is_the_score = self._is_the_score(self._seated(heading, (left, right)))
        return heading if is_the_score or not advance_all([self._start()], turn)[0] else note

    def _is_the_score(self, score: Score) -> bool:
        return self._record.rules.capped(score) == self._record.rules.capped(self._match.score)

    def _seated(self, heading: Heading, score: Score) -> Score:
        """A score with no names may have the leader first."""
        left, right = score
        is_swapped = heading.is_unordered and left > right and self._is_the_score((right, left))
        return (right, left) if is_swapped else score

    def _check_score(self, game: GameRecord) -> None:
        """For a score that starts no game. The replay checks the others."""
        is_checked = self._record.games and self._is_score_known
        if is_checked and game.score and not self._is_the_score(game.score):
            true = write_score(self._record.rules.capped(self._match.score))
            message = f"the score is {true}, not {write_score(game.score)}"
            self._record.diagnostics.append(found(Code.WRONG_SCORE, message, game.score_span))

    def _settle_winners(self, score: Score) -> None:
        """A score settles who won the games above it, unless two mistakes could cancel out."""
        if self._is_score_known and self._is_the_score(score):
            winners = {readings[0].winner for readings in self._unscored}
            for readings in self._unscored if len(winners) == 1 else ():
                readings[:] = [each for each in readings if each.winner in winners]
            self._unscored = []

    def _start(self) -> Branch:
        state = GameState.start(self._record.rules)
        is_crawford = self._is_score_known and self._match.crawford
        state = state._replace(score=self._match.score, crawford=is_crawford)
        return Branch(state, habits=self._habits)

    def _overruns(self, index: int) -> bool:
        """Moves that follow the end of a game and open no other are one error."""
        note, is_over = self._notes[index], self._is_score_known and self._match.winner is not None
        if not (self._record.games and is_move(note) and (is_over or index < self._last_numbered)):
            return False
        if isinstance(note, Phrase) and advance_all([self._start()], note)[0]:
            return False
        last = self._record.games[-1]
        if not any(isinstance(entry, UnreadableEntry) for entry in last.entries):
            reason, span = f"game {last.number} is over, and this does not open another", note.span
            fault = UnreadableEntry(0, note.text, reason, span, span, Code.PLAY_AFTER_GAME)
            last.entries.append(fault)
        return True

    def _read_game(self, game: GameRecord, index: int) -> int:
        record, notes = self._record, self._notes
        if game.score and not (record.games and self._is_score_known):
            self._match, self._is_score_known = replace(self._match, score=game.score), True
        is_sure = self._is_score_known and not self._unscored
        readings, end = follow_game(self._start(), notes, index, record.players, is_sure)
        best = readings[0]
        self._readings.append(readings)
        if any(each.is_a_rival_of(best) and each.winner != best.winner for each in readings):
            self._unscored.append(readings)
        self._faults += len(best.unresolved)
        _refuse_above_the_limit(self._faults, game.span)
        # Without a score, the replay would take a faulty first turn for a damaged score line.
        game.score = game.score or (self._match.score if best.unresolved else None)
        record.games.append(written_down(game, best))
        record.diagnostics += _supplied_rolls(best, record)
        if outcome := best.state.outcome:
            self._match = self._match.scored(outcome.winner, outcome.points)
        self._is_score_known &= outcome is not None
        self._habits = self._habits if best.faults else best.habits & ~OF_ONE_GAME
        return end

    def _mark_doubts(self) -> None:
        """This waits for the end, since a dance in a later game shows that dances are written."""
        shown_later = Habit.NONE
        for game, readings in zip(self._record.games[::-1], self._readings[::-1], strict=True):
            best = with_doubts([b.assuming(shown_later) for b in readings], self._record.players)
            entries = [entry for entry in best.entries if not isinstance(entry, str)]
            game.entries[: len(entries)] = entries
            if not (best.faults or best.unresolved):
                shown_later |= best.shown & ~OF_ONE_GAME


def _refuse_above_the_limit(faults: int, span: Span | None) -> None:
    limits.refuse_above(limits.UNREADABLE_CELLS, faults, "the number of unreadable cells", span)


def _supplied_rolls(branch: Branch, record: Record) -> list[Diagnostic]:
    """One warning for all those of the record's last game."""
    rolls = [m.entry for m in branch.trail if m.is_supplied and isinstance(m.entry, RollEntry)]
    if not rolls:
        return []
    first, name = rolls[0], seat_name(record.players, rolls[0].seat)
    turn, roll = "forced play" if first.play else "dance", write_dice(first.dice)
    message = f"the roll of {name}'s {turn} is not in the notes, so {roll} stands in for it"
    if later := len(rolls) - 1:
        message += f"; the same is done for {count_of(later, 'later roll')} of this game"
    warning = found(Code.SUPPLIED_ROLL, message, first.span)
    return [replace(warning, game=record.games[-1].number, game_index=len(record.games) - 1)]
