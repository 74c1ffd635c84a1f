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
    BeaverEntry,
    DoubleEntry,
    Entry,
    NoPlay,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Offer, Players, Seat, other, seat_name
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import CubeAction, GameState, Rule
from bganalyze.rules.missing_dice import Fit, dance, is_a_guess, is_closed_out, plays_of
from bganalyze.rules.plays import a_legal_play, as_written, name_play, why_illegal, write_dice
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
        return self.making(Made(entry, self.state), state or self.state)

    def making(self, made: Made, state: GameState) -> "Branch":
        return self._replace(state=state, trail=(*self.trail, made))

    def playing(
        self, fit: Fit, note: Note, is_supplied: bool = False, doubt: UnreadableEntry | None = None
    ) -> "Branch":
        state, after = self.state, fit.after if fit.steps else None
        made = Made(RollEntry(state.seat, *fit[:2], note.span), state, after, is_supplied, doubt)
        return self.making(made, state.after_play(fit.after))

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
_HARMLESS = (Rule.DEAD_CUBE, Rule.NO_BEAVERS)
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
            return [branch.adding(note.setup, _set_up(branch.state, note))]
        case Garbled():
            return unresolved(branch.state, note, Code.UNREADABLE, note.reason)
    return [branch.adding(note.text)]


def _phrase(branch: Branch, phrase: Phrase, players: Players) -> list[Branch] | UnreadableEntry:
    branch = _taken(branch)
    failed: tuple[Branch, Turn] | None = None
    stopped: list[Branch] = []
    for tier in phrase.tiers:
        found: list[Branch] = []
        for turns in tier:
            branches = [branch]
            for turn in _placed(turns, phrase):
                before = branches
                branches = [after for each in before for after in _turn(each, turn)]
                if phrase.may_stop and turn.span == turns[-1].span and not failed:
                    stopped += [after for each in before for after in _unplayed(each, turn)]
                if not branches:
                    failed = failed or (before[0], turn)
                    break
            found += branches
        if found:
            return stopped if stopped and tier[0][-1].is_hidden else found
    assert failed  # a phrase has at least one turn
    return stopped or _why_no_play(*failed, players)


def _placed(turns: Turns, phrase: Phrase) -> Turns:
    """A phrase's name and column belong to its first turn, and a ruling to its last."""
    if phrase.seat is not None or phrase.column is not None:
        turns = (replace(turns[0], seat=phrase.seat, column=phrase.column), *turns[1:])
    return tuple(replace(turn, stands=True) for turn in turns) if phrase.stands else turns


def _turn(branch: Branch, turn: Turn) -> list[Branch]:
    state = branch.state
    if state.outcome or state.dice:
        return []
    if state.is_opening and turn.is_dance and not turn.dice and turn.column == LEFT:
        # A dash stands in the empty first cell of a game.
        return [branch._replace(state=state.turned_to(other(state.seat)))]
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
        is_closed = is_closed_out(state.position)
        branch = branch.assuming(
            Habit.WRITES_CLOSED_OUT_TURNS if is_closed else Habit.WRITES_DANCES
        )
    elif is_loose:
        branch = branch.assuming(Habit.IS_LOOSE)
    if is_a_guess(state.position, found):
        doubt = _several_plays(state, turn, found)
        return [branch.playing(fit, turn, doubt=doubt) for fit in found]
    is_supplied = len(found) > 1 or not (turn.dice or turn.spellings)
    return [branch.playing(found[0], turn, is_supplied)]


def _let_stand(branch: Branch, turn: Turn) -> list[Branch]:
    """An illegal play stands as it is written, so it needs its dice and its origins."""
    seat = branch.seat_of(turn)
    state = branch.state if seat is None else branch.state.turned_to(seat)
    steps = steps_in(turn.spellings[0]) if turn.spellings else ()
    after = None if steps is None else as_written(state.position, steps)
    if not turn.dice or steps is None or not after:
        return []
    entry = RollEntry(state.seat, turn.dice, steps, turn.span, None if steps else NoPlay.DANCE)
    return [branch.making(Made(entry, state, after if steps else None), state.after_play(after))]


def _unplayed(branch: Branch, turn: Turn) -> list[Branch]:
    """A player may roll and then resign, or the notes may stop there."""
    state = branch.state
    if not turn.dice or turn.spellings or turn.is_dance or state.outcome or state.dice:
        return []
    return [
        each.adding(
            RollEntry(each.state.seat, turn.dice, (), turn.span, NoPlay.HIDDEN),
            each.state._replace(dice=turn.dice),
        ).assuming(Habit.STOPS_IN_MID_TURN)
        for each in players_of(branch, turn)
    ]


def _taken(branch: Branch) -> Branch:
    """A beaver needs no written answer. The replay reports a double that has none."""
    state = branch.state
    return branch._replace(state=state.after_cube(CubeAction.TAKE)) if state.offer else branch


def _cube(branch: Branch, note: CubeNote) -> list[Branch] | UnreadableEntry:
    state = branch.state
    if not state.offer and note.action is CubeAction.PASS and note.seat is None:
        reason = "nobody has doubled; write the double, or the name of the player who resigns"
        return unresolved(state, note, Code.ANSWER_WITHOUT_DOUBLE, reason)
    if state.offer or note.action is not CubeAction.DOUBLE:
        return [_with_cube_action(branch, note)]
    doublers = list(players_of(branch, note))
    out_of_turn = branch._replace(state=state.turned_to(other(state.seat)))
    return [_with_cube_action(each, note) for each in doublers or [out_of_turn]]


def _with_cube_action(branch: Branch, note: CubeNote) -> Branch:
    """The rules say who may act, and whether the action tells against this reading."""
    state = branch.state._replace(dice=None) if note.action is CubeAction.DOUBLE else branch.state
    seat = state.to_act if note.seat is None else note.seat
    action = CubeAction.BEAVER if state.offer and note.action is CubeAction.DOUBLE else note.action
    violation = state.violation(action)
    if seat != state.to_act or (violation and violation.rule not in _HARMLESS):
        branch = branch.assuming(Habit.BREAKS_A_CUBE_RULE)
    entry = CUBE_ENTRIES[note.action](seat, span=note.span)
    if isinstance(entry, DoubleEntry | BeaverEntry):
        entry.value = note.value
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
        winners = [seat] if seat is not None else _possible_winners(state, note)
        return [_won(branch, note, winner) for winner in winners]
    if seat is not None or state.offer or state.dice:
        return [_resigning(branch, note, state.to_act if seat is None else seat)]
    return [_resigning(each, note, each.state.seat) for each in players_of(branch, note)]


def _possible_winners(state: GameState, note: EndNote) -> Sequence[Seat]:
    """`Wins 2 points and the match` names no one, but may be true of only one player."""
    if not note.ends_match or not note.points:
        return SEATS
    return [seat for seat in SEATS if state.rules.away(state.score, seat) <= note.points] or SEATS


def _resigning(branch: Branch, note: EndNote, seat: Seat) -> Branch:
    entry = ResignationEntry(seat, note.span, note.points, note.win, note.ends_match)
    return branch.adding(entry, _resigned(branch.state, other(seat), note))


def _won(branch: Branch, note: EndNote, seat: Seat) -> Branch:
    state = branch.state
    outcome = state.outcome
    if outcome and seat != outcome.winner:
        branch = branch.assuming(Habit.MISSTATES_THE_WINNER)
    is_silent = not (note.points or note.win)
    if outcome and is_silent and seat == outcome.winner and result_in(branch):
        return branch  # "Ann wins the match", under the result of the last game
    if not outcome or (outcome.ending is Ending.RESIGNED and not is_silent):
        state = _resigned(state, seat, note)
    assert state.outcome
    stated = _resigned(state, seat, replace(note, ends_match=False)).outcome or state.outcome
    points = note.points or (state.outcome if is_silent else stated).points
    return branch.adding(ResultEntry(seat, points, note.ends_match, note.span), state)


def result_in(branch: Branch) -> ResultEntry | None:
    entries = (made.entry for made in reversed(branch.trail))
    return next((entry for entry in entries if isinstance(entry, ResultEntry)), None)


def _resigned(state: GameState, winner: Seat, note: EndNote) -> GameState:
    rules = state.rules
    points = rules.outcome(Ending.RESIGNED, state.cube, LEFT, note.win or Win.SINGLE).points
    if note.ends_match and not note.win:
        points = max(points, rules.away(state.score, winner))
    outcome = Outcome(Ending.RESIGNED, state.cube.value, winner, note.points or points)
    return state._replace(dice=None, offer=Offer.NONE, outcome=outcome)


def _set_up(state: GameState, note: SetupNote) -> GameState:
    """Either player may be on roll, as at the start of a game."""
    position = (note.setup.position or state.seen_by(LEFT)).with_checkers(
        state.rules.variant.checkers
    )
    return state._replace(
        position=position, seat=LEFT, cube=note.setup.cube or state.cube, is_opening=True
    )


# Why a note fits no legal move, or more than one.


_MOST_NAMED = 6


def unresolved(state: GameState, note: Note, code: Code, reason: str) -> UnreadableEntry:
    board = None if code is Code.UNREADABLE else state
    return UnreadableEntry(state.seat, note.text, reason, note.span, note.span, code, board)


def _either(names: Sequence[str]) -> str:
    more = f", or {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return " or ".join(names[:_MOST_NAMED]) + more


def _several_plays(state: GameState, turn: Turn, found: Sequence[Fit]) -> UnreadableEntry:
    if len({fit.after for fit in found}) == 1:
        rolls = _either([write_dice(fit.dice) for fit in found])
        reason = f"{excerpt(turn.text)} can be played with {rolls}; write the dice"
    else:
        names = [
            ("" if turn.dice else f"{write_dice(fit.dice)}: ")
            + name_play(state.position, fit.dice, fit.after)
            for fit in found
        ]
        reason = f"{excerpt(turn.text)} could be {_either(names)}; write the one that was played"
    return unresolved(state._replace(dice=turn.dice), turn, Code.AMBIGUOUS_PLAY, reason)


def _why_no_play(branch: Branch, turn: Turn, players: Players) -> UnreadableEntry:
    state = branch.state
    if state.outcome:
        return unresolved(state, turn, Code.PLAY_AFTER_GAME, "the game is over")
    if state.dice:
        reason = f"the play of {write_dice(state.dice)} is not recorded"
        return unresolved(state, turn, Code.HIDDEN_PLAY, reason)
    on_roll = next(players_of(branch, turn), None)
    if on_roll is None:
        name, skipped = (seat_name(players, seat) for seat in (other(state.seat), state.seat))
        reason = f"{name} rolls out of turn: a turn by {skipped} is missing"
        return unresolved(state, turn, Code.OUT_OF_TURN, reason)
    state = on_roll.state._replace(dice=turn.dice)
    name, text = seat_name(players, state.seat), excerpt(turn.text)
    if not turn.dice and turn.spellings:
        code, reason = Code.ILLEGAL_PLAY, f"no roll lets {name} play {text}"
    elif not turn.dice:
        code, reason = Code.FALSE_DANCE, f"{text} is a dance, but {name} can play every roll"
    elif turn.spellings:
        code, reason = Code.ILLEGAL_PLAY, _why_illegal(state.position, turn.dice, turn, name)
    else:
        code = Code.HIDDEN_PLAY if turn.is_hidden else Code.FALSE_DANCE
        example = a_legal_play(state.position, turn.dice)
        reason = (
            f"{name} must play {write_dice(turn.dice)}, and no play is written; one is {example}"
        )
    return unresolved(state, turn, code, reason)


def _why_illegal(position: Position, dice: Dice, turn: Turn, name: str) -> str:
    landings = turn.spellings[0]
    steps = steps_in(landings)
    if steps is None and len(turn.spellings) == 1:
        steps = steps_by_the_dice(dice, landings)
    if steps is not None:
        return why_illegal(position, dice, steps)
    if position in plays_of(position, dice):
        return f"{name} cannot move with {write_dice(dice)}"
    return f"no legal play of {name}'s fits {excerpt(turn.text)}"
