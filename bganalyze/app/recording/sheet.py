"""A match as far as it has been typed in. A sheet never changes: entering a line gives the next."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bganalyze.diagnostics import Code
from bganalyze.errors import InputError
from bganalyze.formats.registry import refuse_an_endless_game
from bganalyze.formats.shorthand.branches import OF_ONE_GAME, Branch, Habit, Made
from bganalyze.formats.shorthand.games import likelier, step, with_doubts, written_down
from bganalyze.formats.shorthand.layout import notes_of
from bganalyze.formats.shorthand.lines import raw_lines
from bganalyze.formats.shorthand.moves import advance
from bganalyze.formats.shorthand.names import Names
from bganalyze.formats.shorthand.notes import CubeNote, EndNote, Heading, Note, Phrase, is_move
from bganalyze.formats.shorthand.plays import is_closed_out
from bganalyze.formats.tags import mark_rulings
from bganalyze.record import (
    STANDS,
    DoubleEntry,
    GameRecord,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    UnreadableEntry,
    WrittenMove,
)
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.match import Match
from bganalyze.replay.replayer import replay
from bganalyze.rules.cube import LEFT, Players, other
from bganalyze.rules.game import CubeAction, GameState, MatchState
from bganalyze.rules.plays import name_play, write_dice
from bganalyze.words import write_score

_LET_STAND = re.compile(rf"\s+{STANDS}\s*$", re.IGNORECASE)


class RefusedError(InputError):
    """A line that cannot be entered. If it is unclear, `choices` spell out each of its readings."""

    def __init__(self, reason: str, can_stand: bool = False, choices: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.can_stand, self.choices = can_stand, choices


@dataclass(frozen=True)
class Sheet:
    """The last game stays open after its end, for its result and remarks, until the next begins."""

    heading: Record  # all but the games
    earlier: tuple[GameRecord, ...]
    opening: GameRecord  # the last game's number and score
    branches: tuple[Branch, ...]  # its readings, the likeliest first
    lines: int = 0  # how many were entered; a ruling covers what shares a line

    @classmethod
    def starting(
        cls, heading: Record, earlier: Sequence[GameRecord] = (), opening: GameRecord | None = None
    ) -> "Sheet":
        """With an empty game, which follows the earlier ones unless `opening` says otherwise."""
        if opening is None:
            match = _match_after(heading, earlier)
            number = earlier[-1].number + 1 if earlier else 1
            opening = GameRecord(number, score=match.score, crawford=match.crawford)
        state = GameState.start(heading.rules)
        state = state._replace(score=opening.score or (0, 0), crawford=bool(opening.crawford))
        return cls(
            heading, tuple(earlier), replace(opening, entries=[], comments=[]), (Branch(state),)
        )

    @cached_property
    def replayed(self) -> Match:
        """The last game alone."""
        game = written_down(self.opening, self.branches[0])
        refuse_an_endless_game(game)
        game.entries = [replace(entry) for entry in game.entries]  # a ruling marks them
        return replay(mark_rulings(replace(self.heading, games=[game], comments=[])))

    @cached_property
    def games(self) -> list[GameRecord]:
        is_empty = self.earlier and not self.branches[0].trail
        return [*self.earlier, *([] if is_empty else canonical_record(self.replayed).games)]

    @cached_property
    def _with_doubts(self) -> Branch:
        return with_doubts(self.branches, self.heading.players)

    @property
    def doubt(self) -> str | None:
        """What no line has settled so far. It is never left open for a typist who watches."""
        doubts = self._with_doubts.unresolved
        moves = sum(isinstance(made.entry, WrittenMove) for made in self.settled.branches[0].trail)
        place = f"game {self.opening.number} is saved only up to move {moves}"
        return f"{place}, because after that {doubts[0].reason}" if doubts else None

    @cached_property
    def settled(self) -> "Sheet":
        """The sheet up to the first move that is in doubt. Only this much is saved and shown."""
        branch = self._with_doubts
        end = next((index for index, made in enumerate(branch.trail) if made.doubt), None)
        if end is None:
            return self
        end -= end > 0 and branch.trail[end - 1].is_supplied
        branch = branch._replace(state=branch.trail[end].before, trail=branch.trail[:end])
        return replace(self, branches=(branch,))

    @property
    def match(self) -> MatchState:
        return _match_after(self.heading, self.games)

    @property
    def is_between_games(self) -> bool:
        return self.branches[0].state.outcome is not None

    @property
    def state(self) -> GameState | None:
        """What the next line is for. None once the match is over."""
        if self.match.winner is not None:
            return None
        if self.is_between_games:
            return self.match.new_game()
        state = self.branches[0].state
        return state.turned_to(other(state.seat)) if self.skips_a_turn else state

    @property
    def skips_a_turn(self) -> bool:
        """A player who is closed out does not roll, unless the typist gives those rolls."""
        state, habits = self.branches[0].state, self.branches[0].habits
        is_to_roll = not (state.outcome or state.offer or state.dice)
        return (
            is_to_roll
            and Habit.WRITES_CLOSED_OUT_TURNS not in habits
            and is_closed_out(state.position)
        )

    def entered(self, line: str, is_watched: bool) -> "Sheet":
        """With one more line of shorthand, or `RefusedError`.

        A typist who watches the board means the player whom it shows on roll. In other input,
        later lines may be needed to tell whose a turn is.
        """
        raw = list(raw_lines([_LET_STAND.sub(f" ; {STANDS}", line)], self.lines + 1))
        notes = notes_of(raw, Names(self.heading.players))
        sheet = replace(self, lines=self.lines + 1)
        for note in notes:
            if isinstance(note, Phrase):
                is_hidden = note.tiers[0][0][-1].is_hidden
                may_stop = note.may_stop and (is_hidden or isinstance(notes[-1], EndNote))
                note = replace(note, may_stop=may_stop)
            sheet = sheet._noted(replace(note, column=None), line, is_watched)
        if raw and not notes:
            raise RefusedError("a name needs its turn on the same line")
        if errors := sheet.replayed.errors:
            raise RefusedError(errors[0].message, errors[0].code.can_stand)
        return sheet

    def _noted(self, note: Note, line: str, is_watched: bool) -> "Sheet":
        if isinstance(note, Heading):
            return self._headed(note)
        sheet = self._next_game() if self.is_between_games and is_move(note) else self
        before, players = sheet.branches[0], self.heading.players
        if is_watched and note.seat is None and not isinstance(note, Phrase):
            # A later turn shows up a play by the wrong player, but none need follow a double.
            sheet._ask_if_unclear(note, line)
        if is_watched and note.seat is None and _starts_a_turn(note):
            if sheet.skips_a_turn:
                try:
                    return sheet._noted(replace(note, seat=other(before.state.seat)), line, True)
                except RefusedError:
                    if not isinstance(note, Phrase) or note.tiers[0][0][0].spellings:
                        raise  # but dice alone may be the closed-out player's after all
            if not before.state.is_opening:
                note = replace(note, seat=before.state.seat)
        if is_watched and isinstance(note, Phrase):
            sheet._ask_if_unclear(note, line)
        branches, fault = step(sheet.branches, note, players)
        if fault := next(iter(branches[0].unresolved), None) if branches else fault:
            can_stand = fault.code.can_stand and isinstance(note, Phrase) and not note.stands
            raise RefusedError(fault.reason + _why_it_cannot_stand(note, fault.code), can_stand)
        return replace(sheet, branches=tuple(branches[:1] if is_watched else branches))

    def _ask_if_unclear(self, note: Note, line: str) -> None:
        before, players = self.branches[0], self.heading.players
        readings = advance(before, note, players)
        if isinstance(readings, UnreadableEntry):
            return
        readings.sort(key=likelier)
        if doubts := with_doubts(readings, players).unresolved:
            start = note.span.column - 1
            head, tail = line[:start], line[start + note.span.length :]
            rivals = (each for each in readings if each.is_a_rival_of(readings[0]))
            texts = (_spelt_out(note, each.trail[len(before.trail) :], players) for each in rivals)
            choices = [head + text + tail for text in dict.fromkeys(texts)]
            raise RefusedError(doubts[0].reason, choices=choices)

    def _next_game(self) -> "Sheet":
        if self.doubt:
            raise RefusedError(f"it is not clear how game {self.opening.number} went")
        if errors := self.replayed.errors:
            raise RefusedError(errors[0].message)
        if self.match.winner is not None:
            raise RefusedError("the match is over")
        sheet = Sheet.starting(self.heading, self.games)
        habits = self.branches[0].habits & ~OF_ONE_GAME
        return replace(
            sheet, branches=(sheet.branches[0]._replace(habits=habits),), lines=self.lines
        )

    def _headed(self, note: Heading) -> "Sheet":
        """A game's number or a score is checked. Before the first move, it sets where to start."""
        sheet = self
        if self.doubt and self.is_between_games:
            if note.number == self.opening.number + 1:
                return self  # the score under it may yet show who won
            scored = (replace(self, branches=(each,)) for each in self.branches)
            capped = self.heading.rules.capped
            agreeing = [
                each.branches[0]
                for each in scored
                if note.score and capped(each.match.score) == capped(note.score)
            ]
            sheet = replace(self, branches=tuple(agreeing) or self.branches)
        sheet = sheet._next_game() if note.number and sheet.is_between_games else sheet
        opening, is_begun = sheet.opening, not sheet.branches[0].state.is_opening
        if note.number and (is_begun or (sheet.earlier and note.number < opening.number)):
            raise RefusedError(f"game {opening.number} is {'not over' if is_begun else 'next'}")
        opening = replace(opening, number=note.number or opening.number)
        rules, score = self.heading.rules, sheet.match.score
        if not (sheet.earlier or is_begun or sheet.is_between_games):
            match = MatchState(rules, note.score or score, is_post_crawford=note.crawford is False)
            if match.winner is not None:
                raise RefusedError(f"at {write_score(match.score)} the match is already over")
            opening = replace(opening, score=match.score, crawford=match.crawford)
            start = Sheet.starting(self.heading, opening=opening).branches[0]
            return replace(
                sheet, opening=opening, branches=(start._replace(trail=sheet.branches[0].trail),)
            )
        stated = (
            [note.score, note.score[::-1] if note.is_unordered else note.score]
            if note.score
            else [score]
        )
        if rules.capped(score) not in map(rules.capped, stated):
            raise RefusedError(
                f"the score is {write_score(rules.capped(score))}, not {write_score(stated[0])}"
            )
        return replace(sheet, opening=opening)


def _spelt_out(note: Note, moves: Sequence[Made], players: Players) -> str:
    """One reading of a note, as shorthand that has no other."""
    if not isinstance(note, Phrase):
        entry = moves[-1].entry
        assert isinstance(entry, DoubleEntry | ResignationEntry | ResultEntry)
        return f"{players[entry.seat or LEFT]}: {note.text}"
    return " ".join(
        f"{write_dice(entry.dice)}: {name_play(before.position, entry.dice, after)}"
        for entry, before, after, *_ in moves
        if isinstance(entry, RollEntry) and after
    )


def _starts_a_turn(note: Note) -> bool:
    return isinstance(note, Phrase) or (
        isinstance(note, CubeNote) and note.action is CubeAction.DOUBLE
    )


def _why_it_cannot_stand(note: Note, code: Code) -> str:
    if not (note.stands and code.can_stand):
        return ""
    return "; to stand, it needs its dice and whole steps that a hand could make, as in 42 8/5 6/4"


def _match_after(heading: Record, games: Sequence[GameRecord]) -> MatchState:
    rules = heading.rules
    if not games:
        return MatchState(rules)
    score, result = games[-1].score or (0, 0), games[-1].result
    match = MatchState(rules, score, rules.is_match_point(score) and not games[-1].crawford)
    return match.scored(result.seat, result.points) if result else match
