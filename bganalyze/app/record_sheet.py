"""A match as far as it has been typed in. A sheet never changes: entering a line gives the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from bganalyze.diagnostics import Code
from bganalyze.errors import InputError
from bganalyze.formats.registry import refuse_an_endless_game
from bganalyze.formats.shorthand.games import advance_all, likelier, with_doubts, written_down
from bganalyze.formats.shorthand.heading import Names
from bganalyze.formats.shorthand.layout import bare_lines, notes_of
from bganalyze.formats.shorthand.moves import OF_ONE_GAME, Branch, Habit, Made, advance
from bganalyze.formats.shorthand.notes import CubeNote, EndNote, Heading, Note, Phrase, is_move
from bganalyze.formats.tags import mark_rulings
from bganalyze.record import (
    STANDS,
    CubeEntry,
    Entry,
    GameRecord,
    NoPlay,
    Record,
    ResignationEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
    WrittenMove,
)
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.match import Game, Match
from bganalyze.replay.replayer import replay
from bganalyze.rules.cube import LEFT, Players, Seat, other
from bganalyze.rules.game import CubeAction, GameState, MatchState
from bganalyze.rules.ids import write_board
from bganalyze.rules.missing_dice import is_closed_out, plays_of
from bganalyze.rules.plays import DANCE, write_dice, write_play, write_steps
from bganalyze.rules.score import Win
from bganalyze.words import write_score

_LET_STAND = re.compile(rf"\s+{STANDS}\s*$", re.IGNORECASE)
_WHAT_CAN_STAND = (
    "to stand, it needs its dice and whole steps that a hand could make, as in 42 8/5 6/4"
)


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
        opening = replace(opening, entries=[], comments=[])
        return cls(heading, tuple(earlier), opening, (Branch(state),))

    @classmethod
    def typed(
        cls, heading: Record, games: Sequence[GameRecord], stop: int | None = None
    ) -> "Sheet":
        """With the last of these games typed in again, as far as the move `stop`."""
        sheet = cls.starting(heading, games[:-1], games[-1])
        for line in lines_of(games[-1], heading):
            if line.move and line.move == stop:
                break
            sheet = sheet.entered(line.text, is_watched=True)
        return sheet

    @property
    def branch(self) -> Branch:
        return self.branches[0]

    def only(self, branch: Branch) -> "Sheet":
        return replace(self, branches=(branch,))

    def restarted(self, heading: Record, opening: GameRecord | None = None) -> "Sheet":
        """The same remarks, before a first game that starts in another way."""
        start = Sheet.starting(heading, opening=opening)
        sheet = self.only(self.branch._replace(state=start.branch.state))
        return replace(sheet, heading=heading, opening=start.opening)

    @cached_property
    def replayed(self) -> Match:
        """The last game alone."""
        return _replayed_alone(written_down(self.opening, self.branch), self.heading)

    @cached_property
    def games(self) -> list[GameRecord]:
        is_empty = self.earlier and not self.branch.trail
        return [*self.earlier, *([] if is_empty else canonical_record(self.replayed).games)]

    @property
    def doubt(self) -> str | None:
        """What no line has settled so far. It is never left open for a typist who watches."""
        doubts = with_doubts(self.branches, self.heading.players).unresolved
        moves = sum(isinstance(made.entry, WrittenMove) for made in self.settled.branch.trail)
        place = f"game {self.opening.number} is saved only up to move {moves}"
        return f"{place}, because after that {doubts[0].reason}" if doubts else None

    @cached_property
    def settled(self) -> "Sheet":
        """The sheet up to the first move that is in doubt. Only this much is saved and shown."""
        branch = with_doubts(self.branches, self.heading.players)
        end = next((index for index, made in enumerate(branch.trail) if made.doubt), None)
        if end is None:
            return self
        end -= end > 0 and branch.trail[end - 1].is_supplied
        return self.only(branch._replace(state=branch.trail[end].before, trail=branch.trail[:end]))

    @property
    def match(self) -> MatchState:
        return _match_after(self.heading, self.games)

    @property
    def is_between_games(self) -> bool:
        return self.branch.state.outcome is not None

    @property
    def state(self) -> GameState | None:
        """What the next line is for. None once the match is over."""
        if self.match.winner is not None:
            return None
        if self.is_between_games:
            return self.match.new_game()
        state = self.branch.state
        return state.turned_to(other(state.seat)) if self.skips_a_turn else state

    @property
    def skips_a_turn(self) -> bool:
        """A player who is closed out does not roll, unless the typist gives those rolls."""
        state, habits = self.branch.state, self.branch.habits
        gives_them = Habit.WRITES_CLOSED_OUT_TURNS in habits
        return self.branch.is_to_roll and not gives_them and is_closed_out(state.position)

    def entered(self, line: str, is_watched: bool) -> "Sheet":
        """With one more line of shorthand, or `RefusedError`.

        A typist who watches the board means the player whom it shows on roll. In other input,
        later lines may be needed to tell whose a turn is.
        """
        raw = list(bare_lines([_LET_STAND.sub(f" ; {STANDS}", line)], self.lines + 1))
        notes = notes_of(list(map(Names(self.heading.players).masked, raw)))
        sheet = replace(self, lines=self.lines + 1)
        for note in notes:
            if isinstance(note, Phrase):
                is_last = note.turns[-1].is_hidden or isinstance(notes[-1], EndNote)
                note = replace(note, may_stop=note.may_stop and is_last)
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
        return sheet._as_watched(note, line) if is_watched else sheet._advanced(note)

    def _as_watched(self, note: Note, line: str) -> "Sheet":
        state, is_a_play = self.branch.state, isinstance(note, Phrase)
        is_a_double = isinstance(note, CubeNote) and note.action is CubeAction.DOUBLE
        if note.seat is None and not is_a_play:
            # A later turn shows up a play by the wrong player, but none need follow a double.
            self._ask_if_unclear(note, line)
        if note.seat is None and (is_a_play or is_a_double) and not state.is_opening:
            if self.skips_a_turn:
                try:
                    return self._as_watched(replace(note, seat=other(state.seat)), line)
                except RefusedError:
                    if not isinstance(note, Phrase) or note.turns[0].spellings:
                        raise  # but dice alone may be the closed-out player's after all
            note = replace(note, seat=state.seat)
        if is_a_play:
            self._ask_if_unclear(note, line)
        return self.only(self._advanced(note).branch)

    def _advanced(self, note: Note) -> "Sheet":
        branches, fault = advance_all(self.branches, note, self.heading.players)
        if not (fault := next(iter(branches[0].unresolved), None) if branches else fault):
            return replace(self, branches=tuple(branches))
        if fault.code.can_stand and note.stands:
            raise RefusedError(f"{fault.reason}; {_WHAT_CAN_STAND}")
        raise RefusedError(fault.reason, fault.code.can_stand and isinstance(note, Phrase))

    def _ask_if_unclear(self, note: Note, line: str) -> None:
        before, players = self.branch, self.heading.players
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
        sheet = replace(Sheet.starting(self.heading, self.games), lines=self.lines)
        return sheet.only(sheet.branch.assuming(self.branch.habits & ~OF_ONE_GAME))

    def _headed(self, note: Heading) -> "Sheet":
        """A game's number or a score is checked. Before the first move, it sets where to start."""
        sheet, rules = self, self.heading.rules
        if self.doubt and self.is_between_games:
            if note.number == self.opening.number + 1:
                return self  # the score under it may yet show who won
            stated = note.score and rules.capped(note.score)
            agreeing = [
                b for b in self.branches if rules.capped(self.only(b).match.score) == stated
            ]
            sheet = replace(self, branches=tuple(agreeing) or self.branches)
        sheet = sheet._next_game() if note.number and sheet.is_between_games else sheet
        opening, is_begun = sheet.opening, not sheet.branch.state.is_opening
        if note.number and (is_begun or (sheet.earlier and note.number < opening.number)):
            raise RefusedError(f"game {opening.number} is {'not over' if is_begun else 'next'}")
        opening, score = replace(opening, number=note.number or opening.number), sheet.match.score
        if not (sheet.earlier or is_begun or sheet.is_between_games):
            match = MatchState(rules, note.score or score, is_post_crawford=note.crawford is False)
            if match.winner is not None:
                raise RefusedError(f"at {write_score(match.score)} the match is already over")
            opening = replace(opening, score=match.score, crawford=match.crawford)
            return sheet.restarted(self.heading, opening)
        stated, capped = note.score or score, rules.capped(score)
        if capped not in (rules.capped(stated), note.is_unordered and rules.capped(stated[::-1])):
            raise RefusedError(f"the score is {write_score(capped)}, not {write_score(stated)}")
        return replace(sheet, opening=opening)


def _spelt_out(note: Note, moves: Sequence[Made], players: Players) -> str:
    """One reading of a note, as shorthand that has no other."""
    if not isinstance(note, Phrase):
        entry = moves[-1].entry
        assert not isinstance(entry, str | SetupEntry)
        return f"{players[entry.seat or LEFT]}: {note.text}"
    plays = ((m.entry, m.play) for m in moves if isinstance(m.entry, RollEntry) and m.after)
    return " ".join(f"{write_dice(roll.dice)}: {play}" for roll, play in plays)


def _replayed_alone(game: GameRecord, heading: Record) -> Match:
    refuse_an_endless_game(game)
    copy = replace(game, entries=[replace(entry) for entry in game.entries])  # a ruling marks them
    return replay(mark_rulings(replace(heading, games=[copy], comments=[])))


def _match_after(heading: Record, games: Sequence[GameRecord]) -> MatchState:
    rules = heading.rules
    if not games:
        return MatchState(rules)
    score, result = games[-1].score or (0, 0), games[-1].result
    match = MatchState(rules, score, rules.is_match_point(score) and not games[-1].crawford)
    return match.scored(result.seat, result.points) if result else match


# A game as the lines that would type it in, so that they can be changed and entered again.


class TypedLine(NamedTuple):
    text: str
    move: int | None = None  # its number in the game. A resignation counts as the last.
    seat: Seat | None = None


def lines_of(game: GameRecord, heading: Record) -> list[TypedLine]:
    """`game` is canonical. Its result is left out where the moves give it."""
    match = _replayed_alone(game, heading)
    standing = {
        found.entry_index
        for found in match.diagnostics
        if found.code.can_stand or found.code is Code.DECLARED_ILLEGAL_PLAY
    }
    lines, moves = list(_remarks(game, 0)), 0
    for index, entry in enumerate(game.entries):
        text = _text(entry, match.games[0], heading.players, index in standing)
        if isinstance(entry, SetupEntry):
            lines.append(TypedLine(text))
        elif text:
            moves, ruling = moves + 1, f" {STANDS}" if index in standing else ""
            lines.append(TypedLine(text + ruling, moves, entry.seat))
        lines += _remarks(game, index + 1)
    return lines


def _remarks(game: GameRecord, after: int) -> Iterator[TypedLine]:
    for place, text in game.comments:
        if min(place, len(game.entries)) == after and text != STANDS:
            yield from (TypedLine(f"; {piece}") for piece in text.splitlines())


def _text(entry: Entry, game: Game, players: Players, stands: bool) -> str:
    if isinstance(entry, SetupEntry):
        position, cube = entry.position or game.rules.variant.start, entry.cube or game.start.cube
        if cube.owner is None and cube.value > 1:
            raise InputError(f"game {game.number} has an automatic double, which cannot be typed")
        exponent = -cube.exponent if cube.owner == LEFT else cube.exponent
        return f"; Set Pos={write_board(position)}/{exponent}"
    name = players[entry.seat or LEFT]
    if isinstance(entry, RollEntry):
        if entry.illegal_board and not entry.play and not entry.no_play:
            raise InputError(f"game {game.number} has an illegal play with no steps to type in")
        blank = "??" if entry.no_play is NoPlay.HIDDEN else DANCE
        return f"{name}: {write_dice(entry.dice)} {write_steps(entry.play) or blank}"
    if isinstance(entry, CubeEntry):
        return f"{name}: {entry.action}"
    if isinstance(entry, ResignationEntry):
        sizes = {game.cube * win: win.name.lower() for win in Win}
        size = "the match" if entry.ends_match else sizes.get(game.points, f"{game.points} points")
        return f"{name} resigns {size}"
    return f"{name} wins {game.points} points" if stands else ""


_TYPED = re.compile(r"([1-6])-?([1-6]):?\s*(.*)")


def completions(state: GameState, typed: str) -> Iterator[str]:
    """Each is a whole line. What is typed may start its steps, or its landing points."""
    if not (found := _TYPED.fullmatch(typed.strip().lower())):
        return
    start = _squeezed(found[3])
    for steps in plays_of(state.position, (int(found[1]), int(found[2]))).values():
        name = write_play(steps)
        orders = (*permutations(name.split()), *permutations(str(step.target) for step in steps))
        if steps and any(_squeezed("".join(order)).startswith(start) for order in orders):
            yield f"{found[1]}{found[2]} {name}"


def _squeezed(text: str) -> str:
    return re.sub(r"[\s*x]|(?<=b)ar", "", re.sub("o(ff?)?", "0", text.replace("-", "/")))
