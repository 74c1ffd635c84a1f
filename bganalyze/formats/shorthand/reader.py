"""Reads a file of notes into records, one for each match in it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bganalyze.diagnostics import Code, Span, UnreadableError, found
from bganalyze.formats import limits
from bganalyze.formats.mat.edits import ROW_NUMBER
from bganalyze.formats.mat.reader import lines_within_limits, place_comments, read_mat, stated_rules
from bganalyze.formats.shorthand import SHORTHAND, has_spare_steps
from bganalyze.formats.shorthand.games import Followed, follow_game, with_doubts, written_down
from bganalyze.formats.shorthand.layout import (
    GAME_LINE,
    Names,
    RawLine,
    heading_end,
    is_the_shorthand_tag,
    length_in,
    looks_like_a_turn,
    notes_of,
    players_in,
    raw_lines,
    tag_in,
    versus,
    with_points_as_length,
    without_length,
)
from bganalyze.formats.shorthand.moves import OF_ONE_GAME, Branch, Habit, advance
from bganalyze.formats.shorthand.notes import (
    EndNote,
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


def read_either(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    """Notes, or else a transcript, so that asking for shorthand never changes how one is read.

    The tag that asks for shorthand is left out, because no file is written in it.
    """
    records = _read_either(text, overrule)
    for record in records:
        record.tags = {t: v for t, v in record.tags.items() if not is_the_shorthand_tag(t, v)}
        record.comments = [each for each in record.comments if not _is_the_tag(each)]
    return records


def _is_the_tag(remark: str) -> bool:
    """With single quotes, the reader of transcripts takes it for a remark."""
    return bool((tag := tag_in(remark)) and is_the_shorthand_tag(*tag))


def _read_either(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    try:
        records = read_mat(text)
    except UnreadableError:
        return _read_notes(text, overrule)
    if not all(map(_is_a_transcript, records)):
        return _read_notes(text, overrule)
    if any(map(_is_out_of_step, records)):
        notes = _read_notes(text, overrule)
        if _reads_better(notes, records):
            return notes
    return records


def _is_a_transcript(record: Record) -> bool:
    """It names its players, has its moves in rows, and has no cell that only shorthand reads."""
    entries = [entry for game in record.games for entry in game.entries]
    spans = [e.span for e in entries if isinstance(e, WrittenMove) and e.span]
    in_rows = sum(bool(ROW_NUMBER.match(record.lines[span.line - 1])) for span in spans)
    skipped = [entry.text for entry in entries if isinstance(entry, UnreadableEntry)]
    skipped += [
        record.lines[each.span.line - 1]
        for each in record.diagnostics
        if each.code is Code.STRAY_TEXT and each.span
    ]
    first = record.games[0].span.line if record.games and record.games[0].span else 0
    length = record.length_span.line if record.length_span else first
    return (
        all(game.players for game in record.games[:1])
        and 2 * in_rows >= len(spans)
        and not any(map(reads_as_moves, [*skipped, *record.lines[length : max(0, first - 1)]]))
        and sum(isinstance(entry, UnreadableEntry) for entry in entries) * 2 <= len(entries) + 1
        and not any(_names_a_player(text, record.players) for text in skipped)
    )


def _names_a_player(text: str, players: Sequence[str]) -> bool:
    return any(
        re.match(rf"{re.escape(name)}(:?$|: *[^\s\d]|: *\d\S|\s+(resign|win))", text, re.IGNORECASE)
        for name in players
        if name
    )


def _is_out_of_step(record: Record) -> bool:
    """Whether a player moves twice running, a cell holds two plays, or the rows start again."""
    for game in record.games:
        moves = [entry for entry in game.entries if isinstance(entry, WrittenMove)]
        if any(a.seat == b.seat for a, b in pairwise(moves)) or any(map(has_spare_steps, moves)):
            return True
        if sum(bool(re.match(r"\s*1[).]", row)) for row in _rows(record, game).values()) > 1:
            return True
    return False


def _rows(record: Record, game: GameRecord) -> dict[int, str]:
    spans = (e.span for e in game.entries if isinstance(e, WrittenMove) and e.span)
    return {span.line: record.lines[span.line - 1] for span in spans}


def _reads_better(notes: Sequence[Record], records: Sequence[Record]) -> bool:
    """A transcript with a turn in the wrong column is no notes, and keeps its own error."""
    if any(each.code is Code.SUPPLIED_ROLL for record in notes for each in record.diagnostics):
        return True
    games = [(record, game) for record in records for game in record.games]
    moves = sum(isinstance(e, WrittenMove) for _, game in games for e in game.entries)
    if moves == sum(len(_rows(*each)) for each in games):  # one turn a line
        return True
    entries = [e for record in notes for game in record.games for e in game.entries]
    is_whole = not any(isinstance(entry, UnreadableEntry) for entry in entries)
    has_more = sum(isinstance(entry, WrittenMove) for entry in entries) > moves
    return is_whole and (has_more or sum(len(record.games) for record in notes) > len(games))


# Notes, a match at a time.


def _read_notes(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    """`overrule` applies the user's options to the rules that a match states."""
    lines = lines_within_limits(text)
    raw = with_points_as_length(list(raw_lines(lines)))
    records = [_read_match(each, lines, overrule) for each in _matches(raw)]
    if not any(record.games for record in records):
        message = 'this is not a match: it has no "Game 1" line and no turn such as "31 8/5 6/5"'
        raise UnreadableError(message, Code.NOT_A_MATCH)
    return [record for record in records if record.games]


def _matches(raw: list[RawLine]) -> Iterator[list[RawLine]]:
    """A second length line starts a new match, with the tags and names just above it."""
    start, last_length = 0, len(raw)
    for index, line in enumerate(raw):
        if length_in(line.bare) is None:
            continue
        since = raw[last_length + 1 : index]
        if heading_end(since) < len(since):
            end = index
            while end > index - len(since) + 1 and (
                tag_in(raw[end - 1].text) or versus(raw[end - 1].bare)
            ):
                end -= 1
            yield raw[start:end]
            start = end
        last_length = index
    yield raw[start:]


def _read_match(raw: list[RawLine], lines: list[str], overrule: Callable[[Rules], Rules]) -> Record:
    record = Record(format=SHORTHAND, lines=lines)
    end = heading_end(raw)
    if end == len(raw):
        return record
    for tag in filter(None, (tag_in(line.text) for line in raw[:end])):
        record.add_tag(*tag)
    heading = [line for line in raw[:end] if not tag_in(line.text)]
    # The names and the length may also stand under `Game 1`.
    near = [*heading, *(line for line in raw[end : end + 3] if not looks_like_a_turn(line))]
    titles = [without_length(GAME_LINE.sub("", line.bare, count=1)) for line in near]
    record.players = players_in(titles, [line.bare for line in raw[end:]], record.tags)
    games = sum(bool(GAME_LINE.match(line.bare)) for line in raw)
    record.rules = overrule(stated_rules(_read_length(record, near, raw[end]), record, games))
    names = Names(record.players)
    body = [
        line._replace(bare="") if line in near[-3:] and _is_read(line, record, names) else line
        for line in raw[end:]
    ]
    _MatchReader(record, notes_of([*_read_titles(record, heading, names), *body], names)).read()
    place_comments(record)
    return record


def _is_read(line: RawLine, record: Record, names: Names) -> bool:
    """Whether a line gives the length, the names or both, and nothing else."""
    rest = without_length(line.bare)
    return not rest or names.fill(rest) or (versus(rest) == record.players and ":" not in rest)


def _read_length(record: Record, heading: Sequence[RawLine], first: RawLine) -> int:
    for line in heading:
        if (length := length_in(line.bare)) is not None:
            record.length_span = Span(line.number, 1, min(len(line.bare), len(line.text)))
            limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", record.length_span)
            return length
    message = 'a line such as "7 point match" must come before the first game'
    span = Span(first.number, 1, len(first.text))
    record.diagnostics.append(found(Code.MISSING_LENGTH, message, span))
    return 0


def _read_titles(record: Record, heading: Sequence[RawLine], names: Names) -> Iterator[RawLine]:
    """Keeps the titles as remarks, and gives the first game its score or its opener's name."""
    for line in heading:
        record.comments += line.remarks
        if _is_read(line, record, names):
            continue
        notes = notes_of([line := line._replace(remarks=())], names)
        is_of_the_game = all(isinstance(note, Heading) or note.seat is not None for note in notes)
        if is_of_the_game and not any(isinstance(note, Garbled) for note in notes):
            yield line
        else:
            record.comments.append(line.bare.strip())


# The games of one match, and the score that their moves give.


def _refuse_above_the_limit(faults: int, span: Span | None) -> None:
    limits.refuse_above(limits.UNREADABLE_CELLS, faults, "the number of unreadable cells", span)


class _MatchReader:
    """Adds the games to a record that has its players and rules."""

    def __init__(self, record: Record, notes: Sequence[Note]) -> None:
        self._record = record
        self._notes = self._without_prose(notes)
        self._match = MatchState(record.rules)
        self._is_score_known = True
        self._habits = Habit.NONE
        self._faults = 0
        self._followed: dict[int, Followed] = {}  # by the index of the game
        self._unscored: list[int] = []  # the games since the last score whose winner is in doubt
        numbered = (i for i, n in enumerate(self._notes) if isinstance(n, Heading) and n.number)
        self._last_numbered = max(numbered, default=0)

    def read(self) -> None:
        games, notes, index = self._record.games, self._notes, 0
        while index < len(notes):
            game = GameRecord(games[-1].number + 1 if games else 1, notes[index].span)
            index, is_announced = self._read_headings(game, index)
            is_empty = index == len(notes) or isinstance(notes[index], Heading)
            if is_empty and not is_announced:
                self._check(game.score, game.score_span)
                self._keep([comment.text for comment in game.comments])
            elif games and not is_announced and (end := self._overrun(index)):
                index = end
            else:
                index = self._read_game(game, index)
        self._mark_doubts()

    def _mark_doubts(self) -> None:
        """This waits for the end, since a dance in a later game shows that dances are written."""
        shown_later = Habit.NONE
        for index, (branch, _, others) in reversed(self._followed.items()):
            readings = [each.assuming(shown_later) for each in (branch, *others)]
            best = with_doubts(readings, self._record.players)
            entries = (entry for entry in best.entries if not isinstance(entry, str))
            for place, entry in enumerate(entries):
                self._record.games[index].entries[place] = entry
            if not (branch.faults or best.unresolved):
                shown_later |= branch.shown & ~OF_ONE_GAME

    def _rule_out_other_winners(self) -> None:
        """A score settles who won the games above it, unless two mistakes could cancel out."""
        games, self._unscored = {index: self._followed[index] for index in self._unscored}, []
        if len({each.branch.winner for each in games.values()}) == 1:
            for index, (branch, end, others) in games.items():
                same = tuple(each for each in others if each.winner == branch.winner)
                self._followed[index] = Followed(branch, end, same)

    def _without_prose(self, notes: Sequence[Note]) -> list[Note]:
        """Words between two games are a remark. Among the moves, they may be a mistyped one."""
        kept, is_between = list(notes), True
        for index in reversed(range(len(kept))):
            note = kept[index]
            follows_heading = index > 0 and isinstance(kept[index - 1], Heading)
            if (
                isinstance(note, Garbled)
                and note.is_prose
                and (is_between or follows_heading)
                and len(note.text) > 4
            ):
                message = (
                    f"{excerpt(note.text)} belongs to no game; start a remark with a semicolon"
                )
                self._record.diagnostics.append(found(Code.STRAY_TEXT, message, note.span))
                _refuse_above_the_limit(len(self._record.diagnostics), note.span)
                kept[index] = Remark(span=note.span, text=note.text)
            elif not isinstance(note, Remark):
                is_between = isinstance(note, Heading)
        return kept

    def _keep(self, remarks: Sequence[str]) -> None:
        if games := self._record.games:
            games[-1].comments += [Comment(len(games[-1].entries), text) for text in remarks]

    def _read_headings(self, game: GameRecord, index: int) -> tuple[int, bool]:
        """Reads what stands above a game's first move. True if that has the game's number."""
        is_announced = False
        while index < len(self._notes):
            note = self._as_score(self._notes[index]) or self._notes[index]
            if isinstance(note, Remark):
                game.comments.append(Comment(0, note.text))
            elif not isinstance(note, Heading) or (note.number is not None and is_announced):
                break
            elif note.number is not None:
                game.number, game.span, is_announced = note.number, note.span, True
            else:
                game.crawford = game.crawford if note.crawford is None else note.crawford
                if note.score:
                    if self._is_score_known and self._is_the_score(note.score):
                        self._rule_out_other_winners()
                    self._check(game.score, game.score_span)
                    game.score, game.score_span = self._in_seat_order(note), note.span
            index += 1
        return index, is_announced

    def _as_score(self, note: Note) -> Heading | None:
        """Between two games, `2-1` is the score unless it is an opening play such as `24-13`."""
        numbers = numbers_in(note.text) if isinstance(note, Phrase | Garbled) else []
        if len(numbers) != 2 or note.text.replace("\u2013", "-") != "{}-{}".format(*numbers):
            return None
        heading = Heading(span=note.span, score=(numbers[0], numbers[1]), is_unordered=True)
        opening = advance(
            self._start(),
            replace(note, may_stop=False) if isinstance(note, Phrase) else note,
            self._record.players,
        )
        is_score = self._is_the_score(self._in_seat_order(heading))
        return heading if is_score or isinstance(opening, UnreadableEntry) else None

    def _is_the_score(self, score: Score) -> bool:
        capped = self._record.rules.capped
        return capped(score) == capped(self._match.score)

    def _in_seat_order(self, heading: Heading) -> Score:
        assert heading.score
        left, right = heading.score
        is_leader_first = heading.is_unordered and left > right
        return (
            (right, left)
            if is_leader_first and self._is_the_score((right, left))
            else (left, right)
        )

    def _check(self, score: Score | None, span: Span | None) -> None:
        """For a score that starts no game. The replay checks the others."""
        if score and self._record.games and self._is_score_known and not self._is_the_score(score):
            true = write_score(self._record.rules.capped(self._match.score))
            message = f"the score is {true}, not {write_score(score)}"
            self._record.diagnostics.append(found(Code.WRONG_SCORE, message, span))

    def _start(self) -> Branch:
        state = GameState.start(self._record.rules)
        is_crawford = self._is_score_known and self._match.crawford
        state = state._replace(score=self._match.score, crawford=is_crawford)
        return Branch(state, habits=self._habits)

    def _overrun(self, index: int) -> int | None:
        """Moves that follow the end of a game and open no other are one error. Skip them."""
        notes, last = self._notes, self._record.games[-1]
        if isinstance(notes[index], EndNote):
            return None
        fault = advance(self._start(), notes[index], self._record.players)
        is_opening = isinstance(notes[index], Phrase) and isinstance(fault, list)
        is_last = self._is_score_known and self._match.winner is not None
        if is_opening or not is_move(notes[index]) or not (is_last or index < self._last_numbered):
            return None
        note, reason = notes[index], f"game {last.number} is over, and this does not open another"
        if not any(isinstance(entry, UnreadableEntry) for entry in last.entries):
            last.entries.append(
                UnreadableEntry(0, note.text, reason, note.span, note.span, Code.PLAY_AFTER_GAME)
            )
        headings = (at for at in range(index, len(notes)) if isinstance(notes[at], Heading))
        return next(headings, len(notes))

    def _read_game(self, game: GameRecord, index: int) -> int:
        record, notes = self._record, self._notes
        if game.score and not (record.games and self._is_score_known):
            self._match, self._is_score_known = replace(self._match, score=game.score), True
        followed = Followed(self._start(), index)
        if index < len(notes) and not isinstance(notes[index], Heading):
            is_sure = self._is_score_known and not self._unscored
            followed = follow_game(followed.branch, notes, index, record.players, is_sure)
        branch, end, _ = self._followed[len(record.games)] = followed
        self._unscored += [len(record.games)] * followed.has_two_winners
        faults = branch.unresolved
        self._faults += len(faults)
        _refuse_above_the_limit(self._faults, game.span)
        # Without a score, the replay would take a faulty first turn for a damaged score line.
        game.score = game.score or (self._match.score if faults else None)
        record.games.append(written_down(game, branch))
        self._tell_of_supplied_rolls(game, branch)
        outcome = branch.state.outcome
        if outcome and outcome.winner is not None:
            self._match = self._match.scored(outcome.winner, outcome.points)
        else:
            self._is_score_known = False
        if not branch.faults:
            self._habits = branch.habits & ~OF_ONE_GAME
        return end

    def _tell_of_supplied_rolls(self, game: GameRecord, branch: Branch) -> None:
        rolls = [m.entry for m in branch.trail if m.is_supplied and isinstance(m.entry, RollEntry)]
        if not rolls:
            return
        first, name = rolls[0], seat_name(self._record.players, rolls[0].seat)
        turn = "forced play" if first.play else "dance"
        roll = write_dice(first.dice)
        message = f"the roll of {name}'s {turn} is not in the notes, so {roll} stands in for it"
        if later := len(rolls) - 1:
            message += f"; the same is done for {count_of(later, 'later roll')} of this game"
        warning = found(Code.SUPPLIED_ROLL, message, first.span)
        self._record.diagnostics.append(
            replace(warning, game=game.number, game_index=len(self._record.games) - 1)
        )
