"""A decision explained: its reasons, and what each of the next 21 rolls makes of the choices."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.equity.cube import CubeError, CubeVerdict
from bganalyze.equity.values import EXACT, Depth
from bganalyze.review.decisions import Decision, cube_decision
from bganalyze.review.reasons import NO_SIMPLE_REASON, cube_reasons, play_reasons
from bganalyze.rules.dice import ROLLS, Dice, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import name_play
from bganalyze.rules.position import Position

_DEEPEST_ROLL = 2  # plies, so that the mean of the rolls is a 3-ply equity
_FEW_MARKET_LOSERS = 0.1
_NEXT_BEST = {
    "double": "no double",
    "no double": "double",
    "take": "pass",
    "pass": "take",
    "beaver": "take",
}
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
    # Only for a cube: the share of the opponent's replies after which a double would be passed,
    # and how much more than a pass a take would then cost.
    loses_market: float = 0.0
    by: float = 0.0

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

    @property
    def is_cube(self) -> bool:
        return "no double" in self.choices


def explain(decision: Decision, asked: Sequence[Position] = (), market_plies: int = 1) -> Why:
    """For a play or a cube decision. `asked` are more plays to set beside the best one."""
    if decision.cube:
        return _explain_cube(decision, decision.cube, market_plies)
    return _explain_plays(decision, [decision.played, *asked])


def _explain_plays(decision: Decision, asked: Sequence[Position | None]) -> Why:
    """The best play beside those asked about or, if it is the only one, beside the runner-up."""
    from bganalyze.engine.builtin import cube_action, map_rolls  # the engine is slow to load

    state, (best, *others) = decision.state, decision.candidates
    plays = [best, *([play for play in others if play.after in asked] or others[:1])]
    names = [decision.name(play.after) for play in plays]
    plies, depth, columns, notes = _plies_of_a_roll(best.depth), EXACT, [], []
    for play, name in zip(plays, names, strict=True):
        reply = state.after_play(play.after)
        if reply.outcome:
            columns.append([Reply(reply, reply.position, play.equity)] * len(ROLLS))
            continue
        cube = cube_action(reply, plies + 1) if reply.may_double else None
        answer = cube.answer if cube and cube.is_double else ""
        notes += [f"After {name}, {_IF_DOUBLED[answer]}"] if answer else []
        replies, equities, depth = map_rolls(reply, plies, answer in ("take", "beaver"))
        columns.append(_replies(reply, replies, [-equity for equity in equities]))
    rows = [RollRow(*row) for row in zip(ROLLS, zip(*columns, strict=True), strict=True)]
    rows.sort(key=lambda row: -ways(row.dice) * row.gap)
    if len(plays) == 1:
        return Why(names, ["There is no other play."], rows, depth, notes)
    if not round(plays[1].loss, 3):
        return Why(names, ["These plays are worth the same."], rows, depth, notes)
    reasons = play_reasons(state, best, plays[1]) or [NO_SIMPLE_REASON]
    return Why(names, reasons, rows, depth, notes, names[1])


def _explain_cube(decision: Decision, cube: CubeVerdict, market_plies: int) -> Why:
    """The doubler's rolls, with no double and after a take."""
    from bganalyze.engine.builtin import map_rolls, market_losses

    state, plies = decision.state, _plies_of_a_roll(cube.depth)
    maps = {"no double": map_rolls(state, plies), "double/take": map_rolls(state, plies, True)}
    choices, depth = sorted(maps, reverse=not cube.is_double), maps["no double"].depth
    pairs = zip(*(_replies(state, *maps[choice][:2]) for choice in choices), strict=True)
    rows = [
        RollRow(dice, pair, *loss)
        for dice, pair, loss in zip(ROLLS, pairs, market_losses(state, market_plies), strict=True)
    ]
    rows.sort(key=lambda row: (-_market_lost(row), -ways(row.dice) * row.gap))
    # The reasons are against the action that was taken, or else against the next best.
    wrong = decision.made if decision.cube_error else _NEXT_BEST[decision.best]
    if (error := cube_decision(decision.board, cube, wrong).cube_error) is None:
        return Why(choices, ["These are worth the same."], rows, depth, [])
    first, *others = cube_reasons(state, cube, error)
    return Why(choices, [first, *_market(rows, error), *others][:3], rows, depth, [], wrong)


def _market_lost(row: RollRow) -> float:
    return ways(row.dice) * (row.loses_market * row.by)


def _market(rows: Sequence[RollRow], error: CubeError) -> list[str]:
    share = sum(ways(row.dice) * row.loses_market for row in rows) / 36
    if error is CubeError.MISSED_DOUBLE and share >= _FEW_MARKET_LOSERS:
        by = sum(map(_market_lost, rows)) / 36 / share
        return [f"It loses the market in {share:.0%} of sequences, by {by:.2f} on average."]
    if error is CubeError.EARLY_DOUBLE and share < 2 * _FEW_MARKET_LOSERS:
        often = f"only {share:.0%} of sequences" if round(share, 2) else "hardly any sequence"
        return [f"Waiting loses the market in {often}."]
    return []


def _plies_of_a_roll(depth: Depth) -> int:
    return min(max(depth.plies - 1, 1), _DEEPEST_ROLL) if depth.plies else _DEEPEST_ROLL


def _replies(state: GameState, plays: Sequence[Position], equities: Sequence[float]) -> list[Reply]:
    rolled = (state._replace(dice=dice) for dice in ROLLS)
    return list(map(Reply, rolled, plays, equities))
