"""A game and a match as states, with the actions that change them and the rules that forbid one."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeAlias

from bganalyze.errors import AmbiguousPlayError, Code, IllegalActionError, InvalidValueError
from bganalyze.rules.cube import (
    CENTRED,
    LEFT,
    NO_NAMES,
    RIGHT,
    Cube,
    Offer,
    Players,
    Seat,
    check_seat,
    other,
    seat_name,
)
from bganalyze.rules.dice import FACES, ROLLS, Dice, check_dice, is_opening_roll
from bganalyze.rules.ids import Situation, read_situation, write_gnu_id, write_ogid, write_xgid
from bganalyze.rules.plays import (
    DANCE,
    Step,
    Steps,
    a_legal_play,
    legal_plays,
    name_play,
    readings,
    why_illegal,
    write_dice,
    write_play,
)
from bganalyze.rules.position import BAR, OFF, Position
from bganalyze.rules.score import (
    MONEY,
    Ending,
    Outcome,
    Rules,
    Score,
    Win,
    added,
    largest_possible_win,
    size_of_win,
)

# All that can happen next in a game.


@dataclass(frozen=True, slots=True)
class Roll:
    """A roll of the dice. In the opening roll, the first die is the left player's."""

    dice: Dice

    def __post_init__(self) -> None:
        object.__setattr__(self, "dice", check_dice(self.dice))

    def __str__(self) -> str:
        return write_dice(self.dice)


@dataclass(frozen=True, slots=True)
class Play:
    """A checker play. Each step is a pair of points, from and to. A dance has no steps."""

    steps: Steps = ()

    def __post_init__(self) -> None:
        if isinstance(self.steps, str):
            raise InvalidValueError(
                "a play takes pairs of points; `state.parse` reads one from text"
            )
        steps = tuple(Step(*step) for step in self.steps)
        if any(point not in range(OFF, BAR + 1) for step in steps for point in step[:2]):
            raise InvalidValueError(f"the points run from {OFF} (off) to {BAR} (the bar)")
        object.__setattr__(self, "steps", steps)

    def __str__(self) -> str:
        return write_play(self.steps) or DANCE


class CubeAction(StrEnum):
    DOUBLE = "double"
    TAKE = "take"
    PASS = "pass"
    BEAVER = "beaver"  # or, in answer to a beaver, a raccoon


@dataclass(frozen=True, slots=True)
class Resign:
    """A resignation that is accepted. `win` is 1, 2 for a gammon, or 3 for a backgammon."""

    seat: Seat
    win: Win = Win.SINGLE

    def __post_init__(self) -> None:
        check_seat(self.seat)
        if self.win not in list(Win):
            raise InvalidValueError("a resignation is 1, 2 (a gammon) or 3 (a backgammon)")
        object.__setattr__(self, "win", Win(self.win))

    def __str__(self) -> str:
        return f"resign {self.win.name.lower()}"


Action: TypeAlias = Roll | Play | CubeAction | Resign


# One moment of a game, and how each action changes it.


class StateNotation(Protocol):
    """Text and pictures of a state, which need a grammar and a renderer."""

    def action(self, text: str, seat: Seat) -> Action: ...

    def svg(self, state: "GameState", players: Players) -> str: ...

    def board(self, state: "GameState") -> str: ...


class GameState(Situation):
    """All that the next action depends on. A state never changes: `apply` gives the next one.

    >>> state = GameState.start().apply(Roll((3, 1)))
    >>> state.apply(state.parse("8/5 6/5")).pips
    (167, 163)
    >>> print(state.violation(state.parse("8/4 6/5")))
    31 cannot play 8/4: it needs a 4
    """

    # A tuple, because a replay or a search makes states by the million. The constructor checks its
    # values. `_replace` does not, so that a replay can follow a record that breaks the rules.
    __slots__ = ()

    notation: ClassVar[StateNotation]  # the package supplies it, from the layers above

    def __new__(cls, *values: Any, **named: Any) -> Self:
        state = super().__new__(cls, *values, **named)
        _check(state)
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make, (tuple(self),)

    @classmethod
    def start(cls, rules: Rules = MONEY) -> Self:
        """The first game of a match or a money session, before the opening roll."""
        return cls(rules.variant.start, LEFT, rules=rules, is_opening=True)

    @property
    def to_act(self) -> Seat:
        """Who decides next: the player on roll, or the one who must answer an offer."""
        return other(self.seat) if self.offer in _FROM_THE_MOVER else self.seat

    def has_the_turn(self, seat: Seat) -> bool:
        """Either player may open a game. After that it is the one on roll."""
        return self.is_opening or seat == self.seat

    @property
    def away(self) -> tuple[int, int]:
        """The points that the player on roll and the opponent need. Both are 0 for money."""
        return self.rules.away(self.score, self.seat), self.rules.away(self.score, other(self.seat))

    @property
    def pips(self) -> tuple[int, int]:
        """The pip counts of the player on roll and the opponent."""
        return self.position.pips

    @property
    def may_double(self) -> bool:
        """Whether the player on roll has, or before rolling had, a live cube to turn."""
        return rule_against_doubling(self) is None

    @property
    def cube_if_taken(self) -> Cube:
        """A player who beavers keeps the cube, even through a raccoon."""
        return self.cube.taken_by(other(self.seat))

    def value_offered_by(self, action: CubeAction) -> int:
        """The value that a double, or a beaver of the waiting offer, would turn the cube to."""
        return self.cube.value * (4 if action is CubeAction.BEAVER else 2)

    def seen_by(self, seat: Seat) -> Position:
        return self.position if seat == self.seat else self.position.flipped()

    def checkers(self, seat: Seat) -> tuple[int, ...]:
        """How many checkers a player has on each of their own points. 0 is off, and 25 the bar."""
        return tuple(self.seen_by(check_seat(seat)).mover)

    def legal_actions(self) -> list[Action]:
        """One action for each distinct play, roll or cube action. Resigning is never listed."""
        if self.outcome:
            return []
        if self.dice:
            return [Play(steps) for steps in legal_plays(self.position, self.dice).values()]
        cube_actions = [action for action in CubeAction if not self.violation(action)]
        rolls = [(a, b) for a, b in permutations(FACES, 2)] if self.is_opening else ROLLS
        return [*cube_actions, *(() if self.offer else map(Roll, rolls))]

    def violation(self, action: Action, players: Players = NO_NAMES) -> "Violation | None":
        """Why the action is illegal, or None if it is legal. The reason uses the players' names."""
        if not isinstance(action, _ACTIONS) and action not in list(CubeAction):
            raise InvalidValueError(f"{action!r} is not an action; `parse` reads one from text")
        return _violation_of(self, action, players)

    def apply(self, action: Action) -> Self:
        """The state after a legal action. Any other raises `IllegalActionError`."""
        if violation := self.violation(action):
            is_ambiguous = violation.rule is Code.AMBIGUOUS_ROUTE
            raise (AmbiguousPlayError if is_ambiguous else IllegalActionError)(violation.reason)
        match action:
            case Roll((left, right)) if self.is_opening:
                return self.turned_to(LEFT if left > right else RIGHT)._replace(dice=action.dice)
            case Roll(dice):
                return self._replace(dice=dice)
            case Play(steps):
                assert self.dice  # or the play would have been refused
                return self.after_play(readings(self.position, self.dice, steps)[0])
            case Resign(seat, win):
                return self._won_by(other(seat), Ending.RESIGNED, win)
        return self.after_cube(CubeAction(action))

    # The steps behind `apply`. They check nothing, so a replay can make an illegal move with them.

    def turned_to(self, seat: Seat) -> Self:
        """The same board, with this player on roll."""
        if seat == self.seat:
            return self
        return tuple.__new__(type(self), (self.position.flipped(), seat, *self[2:]))

    def after_play(self, after: Position) -> Self:
        """The state once the player on roll has left the checkers like this."""
        _, seat, cube, score, rules, crawford, _, _, _, _ = self
        outcome = None
        if after.mover[OFF] and after.is_won:
            outcome = rules.outcome(Ending.PLAYED_OUT, cube, seat, size_of_win(after))
        position = after.flipped()
        fields = position, 1 - seat, cube, score, rules, crawford, None, _NO_OFFER, False, outcome
        return tuple.__new__(type(self), fields)

    def after_cube(self, action: CubeAction) -> Self:
        if action is CubeAction.DOUBLE:
            return self._replace(offer=Offer.DOUBLE)
        if action is CubeAction.PASS:
            return self._won_by(other(self.to_act), Ending.PASSED, Win.SINGLE)
        redouble = Offer.RACCOON if self.offer is Offer.BEAVER else Offer.BEAVER
        offer = Offer.NONE if action is CubeAction.TAKE else redouble
        return self._replace(cube=self.cube_if_taken, offer=offer)

    def _won_by(self, winner: Seat, ending: Ending, win: Win) -> Self:
        outcome = self.rules.outcome(ending, self.cube, winner, win)
        return self._replace(dice=None, offer=Offer.NONE, outcome=outcome)

    # Text and pictures.

    @staticmethod
    def from_id(text: str) -> "GameState":
        """The state that an XGID, a GNU ID or an OGID describes, if it can occur in a game."""
        return GameState(*read_situation(text))

    def parse(self, text: str) -> Action:
        """The action, legal or not, in text such as `31`, `8/5 6/5`, `double` or `resign`."""
        return self.notation.action(text, self.to_act)

    @property
    def xgid(self) -> str:
        return write_xgid(self)

    @property
    def gnu_id(self) -> str:
        return write_gnu_id(self)

    @property
    def ogid(self) -> str:
        return write_ogid(self)

    def svg(self, players: Players = NO_NAMES) -> str:
        """The board as an SVG document. A notebook shows it by itself."""
        return self.notation.svg(self, players)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self.notation.board(self)

    def __repr__(self) -> str:
        return f"<GameState {self.xgid}>"


_FROM_THE_MOVER = (Offer.DOUBLE, Offer.RACCOON)
_ACTIONS = (CubeAction, Roll, Play, Resign)
_NO_OFFER = Offer.NONE  # an enum's member is slow to look up, and `after_play` runs on every turn


read_id = GameState.from_id


def _check(state: GameState) -> None:
    rules, score = state.rules, state.score
    check_seat(state.seat)
    rules.check_score(score)
    if state.dice is not None:
        check_dice(state.dice)
    if not state.position.is_possible:
        raise InvalidValueError(
            "this position cannot occur: each side needs 1 to 15 checkers in play, "
            "on points of its own"
        )
    if rules.winner(score) is not None:
        raise InvalidValueError(
            f"at {max(score)}-{min(score)} a match to {rules.length} is already over"
        )
    if state.crawford and max(score) != rules.length - 1:
        raise InvalidValueError(
            "this is marked as the Crawford game, but nobody is one point from the match"
        )
    if state.dice and state.offer:
        raise InvalidValueError("the dice cannot be rolled while a double waits for its answer")


# Which rule an action would break, and why.

_ANSWERS = (CubeAction.TAKE, CubeAction.PASS, CubeAction.BEAVER)


class Violation(NamedTuple):
    rule: Code
    reason: str

    def __str__(self) -> str:
        return self.reason


def _violation_of(state: GameState, action: Action, players: Players) -> Violation | None:
    if state.outcome:
        return Violation(Code.PLAY_AFTER_GAME, "the game is over")
    if isinstance(action, Resign):
        return _of_resignation(state, action, players)
    name = seat_name(players, state.to_act)
    if action in _ANSWERS:
        if not state.offer:
            return Violation(Code.ANSWER_WITHOUT_DOUBLE, f"{name} answers, but nobody has doubled")
        return _of_beaver(state, name) if action == CubeAction.BEAVER else None
    if state.offer:
        return Violation(Code.UNANSWERED_DOUBLE, f"{name} neither takes nor passes this double")
    if isinstance(action, Play):
        if state.dice is None:
            return Violation(Code.OUT_OF_TURN, f"{name} must roll before playing")
        return _of_play(state.position, state.dice, action.steps)
    if state.dice:
        return Violation(
            Code.OUT_OF_TURN, f"{name} has rolled {write_dice(state.dice)}, and must play"
        )
    if not isinstance(action, Roll):
        return _of_double(state, players)
    if state.is_opening and not is_opening_roll(action.dice):
        reason = f"the opening roll is one die each, so it cannot be {action}"
        return Violation(Code.OPENING_DOUBLE, reason)
    return None


def _of_play(position: Position, dice: Dice, steps: Steps) -> Violation | None:
    meant = readings(position, dice, steps)
    if len(meant) > 1:
        either = " or ".join(name_play(position, dice, after) for after in meant)
        return Violation(Code.AMBIGUOUS_ROUTE, f"this play hits on either route: {either}")
    if meant:
        return None
    if steps:
        return Violation(Code.ILLEGAL_PLAY, why_illegal(position, dice, steps))
    example = a_legal_play(position, dice)
    reason = f"{write_dice(dice)} is written as a dance, but it can be played: {example}"
    return Violation(Code.FALSE_DANCE, reason)


def rule_against_doubling(state: GameState) -> Code | None:
    """The first rule that keeps the player on roll from turning the cube."""
    if state.crawford:
        return Code.CRAWFORD_DOUBLE
    if state.is_opening:
        return Code.DOUBLE_BEFORE_OPENING
    if not state.cube.is_available_to(state.seat):
        return Code.DOUBLE_WITHOUT_CUBE
    if state.rules.is_at_limit(state.cube):
        return Code.CUBE_LIMIT
    return (
        Code.DEAD_CUBE_DOUBLE if state.rules.is_dead(state.cube, state.score, state.seat) else None
    )


def _of_double(state: GameState, players: Players) -> Violation | None:
    if (rule := rule_against_doubling(state)) is None:
        return None
    name, opponent = (seat_name(players, seat) for seat in (state.seat, other(state.seat)))
    reasons = {
        Code.CRAWFORD_DOUBLE: f"{name} cannot double: this is the Crawford game",
        Code.DOUBLE_BEFORE_OPENING: f"{name} cannot double before the opening roll",
        Code.DOUBLE_WITHOUT_CUBE: f"{name} cannot double: {opponent} owns the cube",
        Code.CUBE_LIMIT: f"{name} cannot double: the cube is limited to {state.rules.cube_limit}",
        Code.DEAD_CUBE_DOUBLE: (
            f"the cube is dead: {name} already wins the match with it on {state.cube.value}"
        ),
    }
    return Violation(rule, reasons[rule])


def _of_beaver(state: GameState, name: str) -> Violation | None:
    rules = state.rules
    if not rules.allows_beavers:
        terms = "in this session" if rules.is_money else "in a match"
        return Violation(Code.ILLEGAL_BEAVER, f"there are no beavers {terms}")
    if rules.is_at_limit(state.cube_if_taken):
        reason = f"{name} cannot beaver: the cube is limited to {rules.cube_limit}"
        return Violation(Code.CUBE_LIMIT, reason)
    if state.offer is Offer.RACCOON:
        return Violation(Code.ILLEGAL_BEAVER, "a raccoon can only be taken or passed")
    return None


def _of_resignation(state: GameState, resign: Resign, players: Players) -> Violation | None:
    if resign.win <= largest_possible_win(state.seen_by(other(resign.seat))):
        return None
    reason = f"{seat_name(players, resign.seat)} can no longer lose a {resign.win.name.lower()}"
    return Violation(Code.EXCESS_RESIGNATION, reason)


# The score between two games, and the Crawford rule.


@dataclass(frozen=True, slots=True)
class MatchState:
    """A match or a money session between two games. `after` gives the next state.

    >>> match = MatchState(Rules(length=3), score=(2, 0))
    >>> match.new_game().crawford
    True
    """

    rules: Rules = MONEY
    score: Score = (0, 0)  # in full, even where it passes the match length
    is_post_crawford: bool = False  # a game has already begun with a player at match point

    def __post_init__(self) -> None:
        if not isinstance(self.rules, Rules):
            raise InvalidValueError("a match starts from its `Rules`, such as Rules(length=5)")
        self.rules.check_score(self.score)

    @property
    def winner(self) -> Seat | None:
        return self.rules.winner(self.score)

    @property
    def crawford(self) -> bool:
        """Whether the next game is the Crawford game: the first with one player at match point."""
        is_due = self.rules.crawford and not self.is_post_crawford
        return is_due and self.rules.is_match_point(self.score) and len(set(self.score)) > 1

    def new_game(self) -> GameState:
        if self.winner is not None:
            raise IllegalActionError("the match is over")
        return self.start_of_game(self.crawford)

    def start_of_game(self, crawford: bool) -> GameState:
        """The step behind `new_game`. It checks nothing, so a replay can pass the match's end."""
        board, rules = self.rules.variant.start, self.rules
        fields = Situation(board, LEFT, CENTRED, self.score, rules, crawford, is_opening=True)
        return GameState._make(fields)

    def after(self, outcome: Outcome) -> "MatchState":
        """The match once a game has ended like this."""
        if not isinstance(outcome, Outcome):
            raise InvalidValueError("`after` takes the `outcome` of a game that is over")
        if self.winner is not None:
            raise IllegalActionError("the match is over")
        return self.scored(outcome.winner, outcome.points)

    def scored(self, winner: Seat | None, points: int) -> "MatchState":
        """The step behind `after`, which likewise checks nothing."""
        score = self.score
        return MatchState(
            self.rules,
            score if winner is None else added(score, winner, points),
            self.is_post_crawford or self.rules.is_match_point(score),
        )
