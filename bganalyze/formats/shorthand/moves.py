"""One reading of a game so far, and the ways in which the next note can continue it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntFlag, auto
from typing import NamedTuple

from bganalyze.diagnostics import Code
from bganalyze.formats.shorthand.notes import (
    CubeNote,
    EndNote,
    Garbled,
    Note,
    Phrase,
    SetupNote,
    Turn,
    Turns,
)
from bganalyze.formats.shorthand.plays import fits, steps_by_the_dice, steps_in
from bganalyze.record import (
    CUBE_ENTRIES,
    Entry,
    NoPlay,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Offer, Players, Seat, other, seat_name
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.missing_dice import Fit, dance, is_a_guess, is_closed_out, plays_of
from bganalyze.rules.plays import (
    a_legal_play,
    as_written,
    name_play,
    why_illegal,
    write_dice,
    write_steps,
)
from bganalyze.rules.position import BAR, Position
from bganalyze.rules.score import Ending, Outcome, Win
from bganalyze.words import excerpt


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

    @property
    def play(self) -> str:
        """A roll's play by its usual name or, if it is illegal, as it was written."""
        roll, board = self.entry, self.before.position
        assert isinstance(roll, RollEntry)
        if (self.after or board) in plays_of(board, roll.dice):
            return name_play(board, roll.dice, self.after or board)
        return f"{write_steps(roll.play) or 'no play'} (illegal)"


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
    def is_to_roll(self) -> bool:
        return not (self.state.outcome or self.state.offer or self.state.dice)

    @property
    def has_a_result(self) -> bool:
        return any(isinstance(made.entry, ResultEntry) for made in reversed(self.trail))

    @property
    def entries(self) -> list[Entry | str]:
        return [made.doubt or made.entry for made in self.trail]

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
        return self._replace(
            state=state or self.state, trail=(*self.trail, Made(entry, self.state))
        )

    def playing(
        self, fit: Fit, note: Note, is_supplied: bool = False, doubt: UnreadableEntry | None = None
    ) -> "Branch":
        state, after = self.state, fit.after if fit.steps else None
        # A dance that stands says so, or the replay would take it for a forced play left out.
        no_play = NoPlay.DANCE if note.stands and not fit.steps else None
        roll = RollEntry(state.seat, fit.dice, fit.steps, note.span, no_play)
        made = Made(roll, state, after, is_supplied, doubt)
        return self._replace(state=state.after_play(fit.after), trail=(*self.trail, made))

    def turned_to(self, seat: Seat) -> "Branch":
        return self._replace(state=self.state.turned_to(seat))

    def seat_of(self, note: Note) -> Seat | None:
        """Whose a note is by its name, or by standing alone on the right."""
        return other(self.left) if note.seat is None and note.column == RIGHT else note.seat


def players_of(branch: Branch, note: Note) -> Iterator[Branch]:
    """The branch with each player on roll whose turn this note can be, the likelier first."""
    state, seat = branch.state, branch.seat_of(note)
    if state.is_opening:
        seat = state.seat if seat is None else seat
        left = other(seat) if note.column == RIGHT else seat
        yield branch.turned_to(seat)._replace(left=left)
        return
    if seat is None or state.has_the_turn(seat):
        yield _in_its_column(branch, note)
    if seat != state.seat and (fit := dance(state.position)):
        habit = Habit.OMITS_DANCES
        if is_closed_out(state.position):
            habit = Habit.OMITS_CLOSED_OUT_TURNS
        elif not state.position.mover[BAR]:
            habit |= Habit.OMITS_BLOCKED_ROLLS
        yield _in_its_column(branch.playing(fit, note, is_supplied=True).assuming(habit), note)


def _in_its_column(branch: Branch, note: Note) -> Branch:
    is_astray = note.column == LEFT and note.seat is None and branch.state.seat != branch.left
    return branch.assuming(Habit.IGNORES_COLUMNS) if is_astray else branch


# Past one note.


# Players do turn a dead cube, and a file need not say that beavers are allowed.
_HARMLESS = (Code.DEAD_CUBE_DOUBLE, Code.ILLEGAL_BEAVER)
_ROLL_OR_STEP = re.compile(r"[1-6][-\u2013][1-6](?! ?:|\S)")


def advance(branch: Branch, note: Note, players: Players) -> list[Branch] | UnreadableEntry:
    """Every way for the game to go on, or why there is none.

    A cube action or a result is always taken down. The replay judges those, as in a transcript.
    """
    match note:
        case Phrase():
            return _phrase(branch, note, players)
        case CubeNote():
            return _cube(branch, note)
        case EndNote():
            return _endings(branch, note)
        case SetupNote():
            return [branch.adding(note.setup, _set_up(branch.state, note.setup))]
        case Garbled():
            return _fault(branch.state, note, Code.UNREADABLE, note.reason)
    return [branch.adding(note.text)]


def _phrase(branch: Branch, phrase: Phrase, players: Players) -> list[Branch] | UnreadableEntry:
    branch, stopped = _taken(branch), []
    *earlier, last = _placed(phrase.turns, phrase)
    if phrase.may_stop:
        stopped = [end for each in _after(branch, earlier) for end in _unplayed(each, last)]
    for tier in () if stopped and last.is_hidden else phrase.tiers:
        if found := [end for turns in tier for end in _after(branch, _placed(turns, phrase))]:
            return found
    for turn in earlier:
        if not (further := _turn(branch, turn)):
            return _why_no_play(branch, turn, players)
        branch = further[0]
    return stopped or _why_no_play(branch, last, players)


def _placed(turns: Turns, phrase: Phrase) -> Turns:
    """A phrase's name and column belong to its first turn, and a ruling to all."""
    if phrase.seat is not None or phrase.column is not None:
        turns = (replace(turns[0], seat=phrase.seat, column=phrase.column), *turns[1:])
    return tuple(replace(turn, stands=True) for turn in turns) if phrase.stands else turns


def _after(branch: Branch, turns: Sequence[Turn]) -> list[Branch]:
    branches = [branch]
    for turn in turns:
        branches = [after for each in branches for after in _turn(each, turn)]
    return branches


def _turn(branch: Branch, turn: Turn) -> list[Branch]:
    state = branch.state
    if state.outcome or state.dice:
        return []
    if state.is_opening and turn.is_dance and not turn.dice and turn.column == LEFT:
        # A dash stands in the empty first cell of a game.
        return [branch.turned_to(other(state.seat))]
    found = [after for each in players_of(branch, turn) for after in _played(each, turn)]
    return found or (_let_stand(branch, turn) if turn.stands else [])


def _played(branch: Branch, turn: Turn) -> list[Branch]:
    state = branch.state
    if turn.dice and _ROLL_OR_STEP.match(turn.text):
        branch = branch.assuming(Habit.DASHES_DICE)
    elif turn.spellings and not turn.dice:
        usual = branch.habits & (Habit.DASHES_DICE | Habit.OMITS_DICE)
        if usual == Habit.DASHES_DICE and _ROLL_OR_STEP.match(turn.text):
            return []  # or a mistyped play could pass for another roll's
        branch = branch.assuming(Habit.OMITS_DICE)
    found, is_loose = fits(state.position, turn, state.is_opening)
    if not found:
        return []
    if not found[0].steps:
        is_shut = is_closed_out(state.position)
        branch = branch.assuming(Habit.WRITES_CLOSED_OUT_TURNS if is_shut else Habit.WRITES_DANCES)
    elif is_loose:
        branch = branch.assuming(Habit.IS_LOOSE)
    if is_a_guess(state.position, found):
        doubt = _several_plays(state, turn, found)
        return [branch.playing(fit, turn, doubt=doubt) for fit in found]
    is_supplied = len(found) > 1 or not (turn.dice or turn.spellings)
    return [branch.playing(found[0], turn, is_supplied)]


def _let_stand(branch: Branch, turn: Turn) -> list[Branch]:
    """An illegal play stands as it is written, so it needs its dice and its origins."""
    if (seat := branch.seat_of(turn)) is not None:
        branch = branch.turned_to(seat)
    steps = steps_in(turn.spellings[0]) if turn.spellings else ()
    if turn.dice and steps is not None and (after := as_written(branch.state.position, steps)):
        return [branch.playing(Fit(turn.dice, steps, after), turn)]
    return []


def _unplayed(branch: Branch, turn: Turn) -> Iterator[Branch]:
    """A player may roll and then resign, or the notes may stop there."""
    state = branch.state
    if turn.dice and not (turn.spellings or turn.is_dance or state.outcome or state.dice):
        for each in players_of(branch.assuming(Habit.STOPS_IN_MID_TURN), turn):
            roll = RollEntry(each.state.seat, turn.dice, (), turn.span, NoPlay.HIDDEN)
            yield each.adding(roll, each.state._replace(dice=turn.dice))


def _taken(branch: Branch) -> Branch:
    """A beaver needs no written answer. The replay reports a double that has none."""
    state = branch.state
    return branch._replace(state=state.after_cube(CubeAction.TAKE)) if state.offer else branch


def _cube(branch: Branch, note: CubeNote) -> list[Branch] | UnreadableEntry:
    state = branch.state
    if not state.offer and note.action is CubeAction.PASS and note.seat is None:
        reason = "nobody has doubled; write the double, or the name of the player who resigns"
        return _fault(state, note, Code.ANSWER_WITHOUT_DOUBLE, reason)
    if state.offer or note.action is not CubeAction.DOUBLE:
        return [_with_cube_action(branch, note)]
    doublers = list(players_of(branch, note)) or [branch.turned_to(other(state.seat))]
    return [_with_cube_action(each, note) for each in doublers]


def _with_cube_action(branch: Branch, note: CubeNote) -> Branch:
    """The rules say who may act, and whether the action tells against this reading."""
    state = branch.state._replace(dice=None) if note.action is CubeAction.DOUBLE else branch.state
    seat = state.to_act if note.seat is None else note.seat
    action = CubeAction.BEAVER if state.offer and note.action is CubeAction.DOUBLE else note.action
    violation = state.violation(action)
    if seat != state.to_act or (violation and violation.rule not in _HARMLESS):
        branch = branch.assuming(Habit.BREAKS_A_CUBE_RULE)
    entry = CUBE_ENTRIES[note.action](seat, note.value, note.span)
    is_possible = state.offer or action is CubeAction.DOUBLE
    return branch.adding(entry, state.after_cube(action) if is_possible else state)


def _endings(branch: Branch, note: EndNote) -> list[Branch]:
    """The game's end, for each player whose resignation or win this note can be."""
    if branch.state.offer > Offer.DOUBLE:
        branch = _taken(branch)
    state, seat = branch.state, branch.seat_of(note)
    if (winner := branch.winner) is not None:
        if note.is_resignation:  # the loser's only repeats what the moves say
            return [_won(branch, note, other(winner)) if seat == winner else branch]
        return [_won(branch, note, winner if seat is None else seat)]
    if seat is None and note.column == LEFT and not (note.is_resignation and note.points):
        seat = branch.left
    if not note.is_resignation:
        # `Wins 2 points and the match` names no one, but may be true of only one player.
        points = (note.points or 0) if note.ends_match else 0
        winners = [each for each in SEATS if state.rules.away(state.score, each) <= points]
        return [
            _won(branch, note, each) for each in ((winners or SEATS) if seat is None else [seat])
        ]
    if seat is not None or state.offer or state.dice:
        return [_resigning(branch, note, state.to_act if seat is None else seat)]
    return [_resigning(each, note, each.state.seat) for each in players_of(branch, note)]


def _resigning(branch: Branch, note: EndNote, seat: Seat) -> Branch:
    entry = ResignationEntry(seat, note.span, note.points, note.win, note.ends_match)
    return branch.adding(entry, _resigned(branch.state, other(seat), note))


def _won(branch: Branch, note: EndNote, seat: Seat) -> Branch:
    state, outcome, has_a_size = branch.state, branch.state.outcome, note.points or note.win
    if outcome and seat != outcome.winner:
        branch = branch.assuming(Habit.MISSTATES_THE_WINNER)
    elif outcome and not has_a_size and branch.has_a_result:
        return branch  # "Ann wins the match", under the result of the last game
    points = outcome.points if outcome and not has_a_size else _points(state, seat, note)
    if not outcome or (outcome.ending is Ending.RESIGNED and has_a_size):
        state = _resigned(state, seat, note)
    return branch.adding(ResultEntry(seat, points, note.ends_match, note.span), state)


def _points(state: GameState, winner: Seat, note: EndNote) -> int:
    needed = state.rules.away(state.score, winner) if note.ends_match and not note.win else 0
    return note.points or max(state.rules.points(state.cube, note.win or Win.SINGLE), needed)


def _resigned(state: GameState, winner: Seat, note: EndNote) -> GameState:
    outcome = Outcome(Ending.RESIGNED, state.cube.value, winner, _points(state, winner, note))
    return state._replace(dice=None, offer=Offer.NONE, outcome=outcome)


def _set_up(state: GameState, setup: SetupEntry) -> GameState:
    """Either player may be on roll, as at the start of a game."""
    board = (setup.position or state.seen_by(LEFT)).with_checkers(state.rules.variant.checkers)
    return state._replace(position=board, seat=LEFT, cube=setup.cube or state.cube, is_opening=True)


# Why a note fits no legal move, or more than one.


_MOST_NAMED = 6


def _fault(state: GameState, note: Note, code: Code, reason: str) -> UnreadableEntry:
    board = None if code is Code.UNREADABLE else state
    return UnreadableEntry(state.seat, note.text, reason, note.span, note.span, code, board)


def _either(names: Sequence[str]) -> str:
    more = f", or {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return " or ".join(names[:_MOST_NAMED]) + more


def _several_plays(state: GameState, turn: Turn, found: Sequence[Fit]) -> UnreadableEntry:
    text, rolls = excerpt(turn.text), [write_dice(fit.dice) for fit in found]
    reason = f"{text} can be played with {_either(rolls)}; write the dice"
    if len({fit.after for fit in found}) > 1:
        plays = [name_play(state.position, fit.dice, fit.after) for fit in found]
        names = plays if turn.dice else list(map("{}: {}".format, rolls, plays))
        reason = f"{text} could be {_either(names)}; write the one that was played"
    return _fault(state._replace(dice=turn.dice), turn, Code.AMBIGUOUS_PLAY, reason)


def _why_no_play(branch: Branch, turn: Turn, players: Players) -> UnreadableEntry:
    state, on_roll = branch.state, next(players_of(branch, turn), None)
    if state.outcome:
        code, reason = Code.PLAY_AFTER_GAME, "the game is over"
    elif state.dice:
        code, reason = Code.HIDDEN_PLAY, f"the play of {write_dice(state.dice)} is not recorded"
    elif on_roll is None:
        name, skipped = (seat_name(players, seat) for seat in (other(state.seat), state.seat))
        code, reason = Code.OUT_OF_TURN, f"{name} rolls out of turn: a turn by {skipped} is missing"
    else:
        state = on_roll.state._replace(dice=turn.dice)
        is_hidden = turn.is_hidden and turn.dice
        code = Code.HIDDEN_PLAY if is_hidden else Code.FALSE_DANCE
        code = Code.ILLEGAL_PLAY if turn.spellings else code
        reason = _why_illegal(state.position, turn, seat_name(players, state.seat))
    return _fault(state, turn, code, reason)


def _why_illegal(position: Position, turn: Turn, name: str) -> str:
    dice, text = turn.dice, excerpt(turn.text)
    if not dice and turn.spellings:
        return f"no roll lets {name} play {text}"
    if not dice:
        return f"{text} is a dance, but {name} can play every roll"
    if not turn.spellings:
        example = a_legal_play(position, dice)
        return f"{name} must play {write_dice(dice)}, and no play is written; one is {example}"
    landings, *others = turn.spellings
    steps = steps_in(landings) or (None if others else steps_by_the_dice(dice, landings))
    if steps:
        return why_illegal(position, dice, steps)
    if position in plays_of(position, dice):
        return f"{name} cannot move with {write_dice(dice)}"
    return f"no legal play of {name}'s fits {text}"
