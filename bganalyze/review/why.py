"""A decision explained: its reasons, and what each of the next 21 rolls makes of the choices."""

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from bganalyze.equity.cube import CubeError, CubeVerdict, judge_answer, judge_double
from bganalyze.equity.values import EXACT, Candidate, Depth
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.reasons import NO_SIMPLE_REASON, cube_reasons, play_reasons
from bganalyze.rules.cube import Offer
from bganalyze.rules.dice import ROLLS, Dice, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import name_play
from bganalyze.rules.position import Position

if TYPE_CHECKING:
    from bganalyze.engine.rolls import MarketLoss

_DEEPEST_ROLL = 2  # plies, so that the mean of the rolls is a 3-ply equity
_FEW_MARKET_LOSERS = 0.1
_IF_DOUBLED = {
    "take": "it is a double and a take. The rolls are those that follow the take.",
    "beaver": "it is a double and a beaver. The rolls are those that follow a plain take.",
    "pass": "it is a double and a pass. The rolls show how the game would go on with no double.",
}


class Reply(NamedTuple):
    """The best play of a roll, after one of the choices."""

    state: GameState  # with the dice rolled
    after: Position
    equity: float  # of the player who made the choice; for a cube, the doubler

    @property
    def name(self) -> str:
        if self.state.outcome:
            return "the game is over"
        return name_play(self.state.position, self.state.dice or (0, 0), self.after)


class RollRow(NamedTuple):
    dice: Dice
    replies: tuple[Reply, ...]  # one for each choice
    market_loss: "MarketLoss | None" = None

    @property
    def gap(self) -> float:
        """What the best choice gains over the next one, if this is rolled."""
        return self.replies[0].equity - self.replies[:2][-1].equity


class Why(NamedTuple):
    choices: list[str]  # the best first
    reasons: list[str]  # why the second is worse
    rolls: list[RollRow]  # those that make most of the difference come first
    depth: Depth  # of each roll's equity
    notes: list[str]
    wrong_choice: str = ""  # which the reasons are about


def explain(decision: Decision) -> Why | None:
    """None where there was no choice, and for a resignation."""
    if decision.cube:
        is_answer = decision.kind is Kind.ANSWER
        return explain_cube(decision.state, decision.cube, is_answer, decision.made, market_plies=1)
    if len(decision.candidates) < 2:
        return None
    return explain_plays(decision.state, decision.candidates, [decision.played])


def explain_plays(
    state: GameState, ranked: Sequence[Candidate], asked: Sequence[Position | None]
) -> Why:
    """The best play beside those asked about or, if it is the only one, beside the runner-up."""
    from bganalyze.engine.rolls import cube_action, map_rolls

    best, *others = ranked
    plays = [best, *([play for play in others if play.after in asked] or others[:1])]
    names = [name_play(state.position, state.dice or (0, 0), play.after) for play in plays]
    plies, depth, columns, notes = _plies_of_a_roll(best.depth), EXACT, [], []
    for play, name in zip(plays, names, strict=True):
        reply = state.after_play(play.after)
        if reply.outcome:
            columns.append(
                _replies(reply, [reply.position] * len(ROLLS), [play.equity] * len(ROLLS))
            )
            continue
        cube = cube_action(reply, plies + 1) if reply.may_double else None
        answer = cube.answer if cube and cube.is_double else ""
        notes += [f"After {name}, {_IF_DOUBLED[answer]}"] if answer else []
        is_taken = answer in ("take", "beaver")
        replies, equities, depth = map_rolls(reply, plies, is_taken)
        columns.append(_replies(reply, replies, [-equity for equity in equities]))
    rows = [RollRow(*row) for row in zip(ROLLS, zip(*columns, strict=True), strict=True)]
    rows.sort(key=lambda row: -ways(row.dice) * row.gap)
    if len(plays) == 1:
        return Why(names, ["There is no other play."], rows, depth, notes)
    if not round(plays[1].loss, 3):
        return Why(names, ["These plays are worth the same."], rows, depth, notes)
    reasons = play_reasons(state, best, plays[1]) or [NO_SIMPLE_REASON]
    return Why(names, reasons, rows, depth, notes, names[1])


def explain_cube(
    state: GameState, cube: CubeVerdict, is_answer: bool, made: str = "", market_plies: int = 2
) -> Why:
    """The doubler's rolls, with no double and after a take."""
    from bganalyze.engine.rolls import map_rolls, market_losses

    state, plies = state._replace(dice=None, offer=Offer.NONE), _plies_of_a_roll(cube.depth)
    maps = {"no double": map_rolls(state, plies), "double/take": map_rolls(state, plies, True)}
    choices = sorted(maps, reverse=not cube.is_double)
    columns = [_replies(state, *maps[choice][:2]) for choice in choices]
    losses = dict(zip(ROLLS, market_losses(state, market_plies), strict=True))
    rows = [
        RollRow(dice, replies, losses[dice])
        for dice, replies in zip(ROLLS, zip(*columns, strict=True), strict=True)
    ]
    rows.sort(key=lambda row: (-ways(row.dice) * prod(losses[row.dice]), -ways(row.dice) * row.gap))
    wrong, error = _wrong_action(cube, is_answer, made)
    if error is None:
        return Why(choices, ["These are worth the same."], rows, maps["no double"].depth, [])
    reasons = cube_reasons(state, cube, error)
    share = sum(ways(dice) * loss.share for dice, loss in losses.items()) / 36
    if error is CubeError.MISSED_DOUBLE and share >= _FEW_MARKET_LOSERS:
        by = sum(ways(dice) * prod(loss) for dice, loss in losses.items()) / 36 / share
        reasons.insert(
            1, f"It loses the market in {share:.0%} of sequences, by {by:.2f} on average."
        )
    elif error is CubeError.EARLY_DOUBLE and share < 2 * _FEW_MARKET_LOSERS:
        often = f"only {share:.0%} of sequences" if round(share, 2) else "hardly any sequence"
        reasons.insert(1, f"Waiting loses the market in {often}.")
    return Why(choices, reasons[:3], rows, maps["no double"].depth, [], wrong)


def _wrong_action(cube: CubeVerdict, is_answer: bool, made: str) -> tuple[str, CubeError | None]:
    """The action that was taken if it was wrong, and otherwise the one that would have been."""
    if not is_answer:
        action = "no double" if cube.is_double else "double"
        return action, judge_double(cube, not cube.is_double)[1]
    action = made if made not in ("", cube.answer) else "pass" if cube.answer == "take" else "take"
    return action, judge_answer(cube, action)[1]


def _plies_of_a_roll(depth: Depth) -> int:
    return min(max(depth.plies - 1, 1), _DEEPEST_ROLL) if depth.plies else _DEEPEST_ROLL


def _replies(state: GameState, plays: Sequence[Position], equities: Sequence[float]) -> list[Reply]:
    rolled = (state._replace(dice=dice) for dice in ROLLS)
    return list(map(Reply, rolled, plays, equities))
