"""One reading of a game so far, and the ways in which the next note can continue it."""

from collections.abc import Iterable, Iterator
from enum import IntFlag, auto
from typing import NamedTuple

from bganalyze.formats.shorthand.notes import Note
from bganalyze.formats.shorthand.plays import Fit, dance, is_closed_out
from bganalyze.record import Entry, RollEntry, UnreadableEntry
from bganalyze.rules.cube import LEFT, RIGHT, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, Position


class Habit(IntFlag):
    """What a reading must assume of the typist. Each assumes more than all those above it."""

    NONE = 0
    DASHES_DICE = auto()  # 6-5 with no colon is a roll
    WRITES_DANCES = auto()
    WRITES_CLOSED_OUT_TURNS = auto()
    OMITS_CLOSED_OUT_TURNS = auto()
    IGNORES_COLUMNS = auto()
    OMITS_DICE = auto()
    IS_LOOSE = auto()
    IS_INCONSISTENT = auto()  # writes a kind of dance here, and omits it there
    OMITS_DANCES = auto()
    OMITS_BLOCKED_ROLLS = auto()  # with no checker on the bar
    STOPS_IN_MID_TURN = auto()
    MISSTATES_THE_WINNER = auto()
    BREAKS_A_CUBE_RULE = auto()
    PLAYS_ON_AFTER_THE_END = auto()


# These are accidents of one game. The other habits are carried into the next.
OF_ONE_GAME = (
    Habit.STOPS_IN_MID_TURN
    | Habit.MISSTATES_THE_WINNER
    | Habit.BREAKS_A_CUBE_RULE
    | Habit.PLAYS_ON_AFTER_THE_END
)
_FREE = Habit.DASHES_DICE | Habit.WRITES_DANCES | Habit.WRITES_CLOSED_OUT_TURNS
# What is left out cannot be seen, so any typist may have these habits unless the notes show not.
_UNSEEN = Habit.OMITS_CLOSED_OUT_TURNS | Habit.OMITS_DANCES | Habit.OMITS_BLOCKED_ROLLS
_BOTH_WAYS = (
    Habit.WRITES_DANCES | Habit.OMITS_DANCES,
    Habit.WRITES_CLOSED_OUT_TURNS | Habit.OMITS_CLOSED_OUT_TURNS,
)


class Made(NamedTuple):
    """An entry of the record, or a remark."""

    entry: Entry | str
    before: GameState
    after: Position | None = None  # of a play that moved a checker
    is_supplied: bool = False  # its roll is not in the notes
    doubt: UnreadableEntry | None = None  # another reading of the game differs here


class Branch(NamedTuple):
    state: GameState
    trail: tuple[Made, ...] = ()
    habits: Habit = Habit.NONE  # with those of the earlier games
    shown: Habit = Habit.NONE  # in this game
    faults: int = 0
    left: Seat = LEFT  # whose turns are in the left column

    @property
    def cost(self) -> tuple[int, int]:
        return self.faults, self.habits.value & ~_FREE.value

    @property
    def winner(self) -> Seat | None:
        return self.state.outcome.winner if self.state.outcome else None

    @property
    def entries(self) -> list[Entry | str]:
        """After a fault, a rival reading is most likely only an effect of it."""
        return [made.entry if self.faults else made.doubt or made.entry for made in self.trail]

    @property
    def unresolved(self) -> list[UnreadableEntry]:
        return [entry for entry in self.entries if isinstance(entry, UnreadableEntry)]

    def assuming(self, habit: Habit) -> "Branch":
        habits = self.habits | habit
        if any(both in habits for both in _BOTH_WAYS):
            habits |= Habit.IS_INCONSISTENT
        return self._replace(habits=habits, shown=self.shown | habit)

    def is_a_rival_of(self, best: "Branch") -> bool:
        """Whether this reading assumes nothing more than the best that the notes could show."""
        return not (self.faults or best.faults or self.habits & ~(best.habits | _FREE | _UNSEEN))

    def adding(self, entry: Entry | str, state: GameState | None = None) -> "Branch":
        trail = (*self.trail, Made(entry, self.state))
        return self._replace(state=state or self.state, trail=trail)

    def playing(self, fit: Fit, entry: Entry, is_supplied: bool = False) -> "Branch":
        made = Made(entry, self.state, fit.after if fit.steps else None, is_supplied)
        return self._replace(state=self.state.after_play(fit.after), trail=(*self.trail, made))

    def doubting(self, move: Made, doubt: UnreadableEntry) -> "Branch":
        trail = (made._replace(doubt=doubt) if made is move else made for made in self.trail)
        return self._replace(trail=tuple(trail))

    def supplying(self, fit: Fit, note: Note) -> "Branch":
        return self.playing(fit, RollEntry(self.state.seat, fit.dice, fit.steps, note.span), True)

    def seat_of(self, note: Note) -> Seat | None:
        """Whose a note is by its name, or by standing alone on the right."""
        return other(self.left) if note.seat is None and note.column == RIGHT else note.seat


def players_of(branch: Branch, note: Note) -> Iterator[Branch]:
    """The branch with each player on roll whose turn this note can be, the likelier first."""
    state, seat = branch.state, branch.seat_of(note)
    if state.is_opening:
        seat = state.seat if seat is None else seat
        left = other(seat) if note.column == RIGHT else seat
        yield branch._replace(state=state.turned_to(seat), left=left)
        return
    if seat in (None, state.seat):
        yield _in_its_column(branch, note)
    if seat != state.seat and (fit := dance(state.position)):
        habit = Habit.OMITS_DANCES
        if is_closed_out(state.position):
            habit = Habit.OMITS_CLOSED_OUT_TURNS
        elif not state.position.mover[BAR]:
            habit |= Habit.OMITS_BLOCKED_ROLLS
        yield _in_its_column(branch.supplying(fit, note).assuming(habit), note)


def _in_its_column(branch: Branch, note: Note) -> Branch:
    is_astray = note.column == LEFT and note.seat is None and branch.state.seat != branch.left
    return branch.assuming(Habit.IGNORES_COLUMNS) if is_astray else branch


def by_cost(branches: Iterable[Branch]) -> list[Branch]:
    return sorted(branches, key=lambda branch: branch.cost)
