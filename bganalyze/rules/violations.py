"""Which rule an action would break, and why."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from bganalyze.rules.actions import Action, CubeAction, Play, Resign, Roll
from bganalyze.rules.cube import Offer, Players, other, seat_name
from bganalyze.rules.dice import Dice, is_opening_roll
from bganalyze.rules.legality import readings
from bganalyze.rules.play import Steps
from bganalyze.rules.position import Position
from bganalyze.rules.reasons import a_legal_play, why_illegal
from bganalyze.rules.score import largest_possible_win
from bganalyze.rules.spelling import name_play, write_dice

if TYPE_CHECKING:
    from bganalyze.rules.game import GameState

_ANSWERS = (CubeAction.TAKE, CubeAction.PASS, CubeAction.BEAVER)


class Rule(StrEnum):
    """Each is spelled like the diagnostic code that reports it in a record."""

    GAME_OVER = "play-after-game"
    OUT_OF_TURN = "out-of-turn"
    OPENING_DOUBLET = "opening-double"
    ILLEGAL_PLAY = "illegal-play"
    FALSE_DANCE = "false-dance"
    AMBIGUOUS_ROUTE = "ambiguous-route"
    CRAWFORD = "crawford-double"
    DOUBLE_BEFORE_OPENING = "double-before-opening"
    CUBE_OWNER = "double-without-cube"
    CUBE_LIMIT = "cube-limit"
    DEAD_CUBE = "dead-cube-double"
    UNANSWERED_DOUBLE = "unanswered-double"
    ANSWER_WITHOUT_DOUBLE = "answer-without-double"
    NO_BEAVERS = "illegal-beaver"
    EXCESS_RESIGNATION = "excess-resignation"


class Violation(NamedTuple):
    rule: Rule
    reason: str

    def __str__(self) -> str:
        return self.reason


def violation_of(state: "GameState", action: Action, players: Players) -> Violation | None:
    if state.outcome:
        return Violation(Rule.GAME_OVER, "the game is over")
    if isinstance(action, Resign):
        return _of_resignation(state, action, players)
    name = seat_name(players, state.to_act)
    if action in _ANSWERS:
        if not state.offer:
            return Violation(Rule.ANSWER_WITHOUT_DOUBLE, f"{name} answers, but nobody has doubled")
        return _of_beaver(state, name) if action == CubeAction.BEAVER else None
    if state.offer:
        return Violation(Rule.UNANSWERED_DOUBLE, f"{name} neither takes nor passes this double")
    if isinstance(action, Play):
        if state.dice is None:
            return Violation(Rule.OUT_OF_TURN, f"{name} must roll before playing")
        return _of_play(state.position, state.dice, action.steps)
    if state.dice:
        return Violation(
            Rule.OUT_OF_TURN, f"{name} has rolled {write_dice(state.dice)}, and must play"
        )
    return _of_roll(state, action) if isinstance(action, Roll) else _of_double(state, players)


def _of_roll(state: "GameState", roll: Roll) -> Violation | None:
    if state.is_opening and not is_opening_roll(roll.dice):
        reason = f"the opening roll is one die each, so it cannot be {roll}"
        return Violation(Rule.OPENING_DOUBLET, reason)
    return None


def _of_play(position: Position, dice: Dice, steps: Steps) -> Violation | None:
    meant = readings(position, dice, steps)
    if len(meant) > 1:
        either = " or ".join(name_play(position, dice, after) for after in meant)
        return Violation(Rule.AMBIGUOUS_ROUTE, f"this play hits on either route: {either}")
    if meant:
        return None
    if steps:
        return Violation(Rule.ILLEGAL_PLAY, why_illegal(position, dice, steps))
    example = a_legal_play(position, dice)
    reason = f"{write_dice(dice)} is written as a dance, but it can be played: {example}"
    return Violation(Rule.FALSE_DANCE, reason)


def rule_against_doubling(state: "GameState") -> Rule | None:
    """The first rule that keeps the player on roll from turning the cube."""
    if state.crawford:
        return Rule.CRAWFORD
    if state.is_opening:
        return Rule.DOUBLE_BEFORE_OPENING
    if not state.cube.is_available_to(state.seat):
        return Rule.CUBE_OWNER
    if state.rules.is_at_limit(state.cube):
        return Rule.CUBE_LIMIT
    return Rule.DEAD_CUBE if state.rules.is_dead(state.cube, state.score, state.seat) else None


def _of_double(state: "GameState", players: Players) -> Violation | None:
    if (rule := rule_against_doubling(state)) is None:
        return None
    name, opponent = (seat_name(players, seat) for seat in (state.seat, other(state.seat)))
    reasons = {
        Rule.CRAWFORD: f"{name} cannot double: this is the Crawford game",
        Rule.DOUBLE_BEFORE_OPENING: f"{name} cannot double before the opening roll",
        Rule.CUBE_OWNER: f"{name} cannot double: {opponent} owns the cube",
        Rule.CUBE_LIMIT: f"{name} cannot double: the cube is limited to {state.rules.cube_limit}",
        Rule.DEAD_CUBE: (
            f"the cube is dead: {name} already wins the match with it on {state.cube.value}"
        ),
    }
    return Violation(rule, reasons[rule])


def _of_beaver(state: "GameState", name: str) -> Violation | None:
    rules = state.rules
    if not rules.allows_beavers:
        terms = "in this session" if rules.is_money else "in a match"
        return Violation(Rule.NO_BEAVERS, f"there are no beavers {terms}")
    if rules.is_at_limit(state.cube_if_taken):
        reason = f"{name} cannot beaver: the cube is limited to {rules.cube_limit}"
        return Violation(Rule.CUBE_LIMIT, reason)
    if state.offer is Offer.RACCOON:
        return Violation(Rule.NO_BEAVERS, "a raccoon can only be taken or passed")
    return None


def _of_resignation(state: "GameState", resign: Resign, players: Players) -> Violation | None:
    if resign.win <= largest_possible_win(state.seen_by(other(resign.seat))):
        return None
    reason = f"{seat_name(players, resign.seat)} can no longer lose a {resign.win.name.lower()}"
    return Violation(Rule.EXCESS_RESIGNATION, reason)
