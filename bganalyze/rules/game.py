"""One moment of a game, and how each action changes it."""

from itertools import permutations
from typing import Any, NamedTuple, Self

from bganalyze.errors import AmbiguousPlayError, IllegalActionError, InvalidValueError
from bganalyze.rules.actions import Action, CubeAction, Play, Resign, Roll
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
)
from bganalyze.rules.dice import FACES, ROLLS, Dice, check_dice
from bganalyze.rules.legality import readings
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.position import OFF, Position
from bganalyze.rules.score import MONEY, Ending, Outcome, Rules, Score, Win, size_of_win
from bganalyze.rules.violations import Rule, Violation, rule_against_doubling, violation_of


class _Fields(NamedTuple):
    position: Position  # seen by `seat`
    seat: Seat  # on roll; a doubler stays so while the opponent answers
    cube: Cube = CENTRED  # as it was before the offer that is waiting, if there is one
    score: Score = (0, 0)
    rules: Rules = MONEY
    crawford: bool = False
    dice: Dice | None = None
    offer: Offer = Offer.NONE
    is_opening: bool = False  # no checker has moved yet
    outcome: Outcome | None = None


class GameState(_Fields):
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

    def violation(self, action: Action, players: Players = NO_NAMES) -> Violation | None:
        """Why the action is illegal, or None if it is legal. The reason uses the players' names."""
        if not isinstance(action, _ACTIONS) and action not in list(CubeAction):
            raise InvalidValueError(f"{action!r} is not an action; `parse` reads one from text")
        return violation_of(self, action, players)

    def apply(self, action: Action) -> Self:
        """The state after a legal action. Any other raises `IllegalActionError`."""
        if violation := self.violation(action):
            is_ambiguous = violation.rule is Rule.AMBIGUOUS_ROUTE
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
        return self if seat == self.seat else self._replace(position=self.seen_by(seat), seat=seat)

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

    # Text and pictures, for the library. The layers above make them, and are loaded on first use.

    @staticmethod
    def from_id(text: str) -> "GameState":
        """The state that an XGID or a GNU ID describes."""
        from bganalyze.notation.ids import read_id

        return read_id(text)

    def parse(self, text: str) -> Action:
        """The action, legal or not, in text such as `31`, `8/5 6/5`, `double` or `resign`."""
        from bganalyze.notation.actions import read_action

        return read_action(text, self.to_act)

    @property
    def xgid(self) -> str:
        from bganalyze.notation.xgid import write_xgid

        return write_xgid(self)

    @property
    def gnu_id(self) -> str:
        from bganalyze.notation.gnu_id import write_gnu_id

        return write_gnu_id(self)

    def svg(self, players: Players = NO_NAMES) -> str:
        """The board as an SVG document. A notebook shows it by itself."""
        from bganalyze.render.board import board_file

        return str(board_file(self, players))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        from bganalyze.render.board import plain_board

        return plain_board(self)

    def __repr__(self) -> str:
        return f"<GameState {self.xgid}>"


_FROM_THE_MOVER = (Offer.DOUBLE, Offer.RACCOON)
_ACTIONS = (CubeAction, Roll, Play, Resign)
_NO_OFFER = Offer.NONE  # an enum's member is slow to look up, and `after_play` runs on every turn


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
