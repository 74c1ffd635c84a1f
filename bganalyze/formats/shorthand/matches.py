"""Parts the notes of a match into games, and keeps the score that the moves give."""

from collections.abc import Sequence
from dataclasses import replace

from bganalyze.diagnostics import Code, Span, found
from bganalyze.formats import limits
from bganalyze.formats.shorthand.branches import OF_ONE_GAME, Branch, Habit
from bganalyze.formats.shorthand.games import Followed, follow_game, with_doubts, written_down
from bganalyze.formats.shorthand.moves import advance
from bganalyze.formats.shorthand.notes import (
    EndNote,
    Garbled,
    Heading,
    Note,
    Phrase,
    Remark,
    is_move,
)
from bganalyze.formats.shorthand.syntax import numbers_in
from bganalyze.record import Comment, GameRecord, Record, RollEntry, UnreadableEntry
from bganalyze.rules.cube import seat_name
from bganalyze.rules.game import GameState, MatchState
from bganalyze.rules.plays import write_dice
from bganalyze.rules.score import Score
from bganalyze.words import count_of, excerpt, write_score


class MatchReader:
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
                count = len(self._record.diagnostics)
                limits.refuse_above(
                    limits.UNREADABLE_CELLS, count, "the number of unreadable cells", note.span
                )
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
        limits.refuse_above(
            limits.UNREADABLE_CELLS, self._faults, "the number of unreadable cells", game.span
        )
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
