"""The stakes that the networks are trained at, and what a search needs to know of each."""

from collections.abc import Iterator
from itertools import product

from bganalyze.engine.stakes import payoffs, stakes_inputs, take_scale
from bganalyze.equity.match_table import LONGEST_AWAY
from bganalyze.rules.cube import LEFT, RIGHT, Cube, other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules

_CUBE_SHARES = {2: 0.35, 4: 0.08, 8: 0.015, 16: 0.003, 32: 0.001}
_MATCH_SHARES = {
    Rules(LONGEST_AWAY): 0.83,
    Rules(LONGEST_AWAY, crawford=False): 0.03,
    Rules(LONGEST_AWAY, cube_limit=1): 0.02,
    Rules(LONGEST_AWAY, cube_limit=2): 0.015,
    Rules(LONGEST_AWAY, cube_limit=4): 0.005,
}
_MONEY_SHARES = {
    Rules(): 0.05,
    Rules(jacoby=True): 0.02,
    Rules(jacoby=True, point_cap=16): 0.015,
    **{Rules(cube_limit=limit): 0.005 for limit in (1, 2, 4)},
}


def for_training() -> dict[GameState, float]:
    """Each stakes with its share of the training. Short matches and low cubes weigh most."""
    shares = {}
    for rules, share in (_MATCH_SHARES | _MONEY_SHARES).items():
        weights = dict(_weighted(GameState(Variant.BACKGAMMON.start, LEFT, rules=rules)))
        whole = sum(weights.values())
        shares |= {state: share * weight / whole for state, weight in weights.items()}
    return shares


def _weighted(start: GameState) -> Iterator[tuple[GameState, float]]:
    rules = start.rules
    for score in product(range(rules.length or 1), repeat=2):
        state = start._replace(score=score)
        own, theirs = state.away
        rarity = 1 / ((1 + (max(own, theirs) / 7) ** 3) * (1 + (abs(own - theirs) / 8) ** 2))
        yield state, rarity * (0.4 if 1 in state.away else 1)
        if 1 in state.away and rules.crawford:
            yield state._replace(crawford=True), rarity * (2 if own == theirs else 0.8)
        for (value, share), taker in product(_CUBE_SHARES.items(), (LEFT, RIGHT)):
            if state._replace(seat=other(taker), cube=Cube(value // 2)).may_double:
                yield state._replace(cube=Cube(value, taker)), rarity * share


def describe(own: GameState) -> list[float]:
    """Inputs and payoffs for the player on roll, for the reply, and for the reply after a take.
    Then the scale of that take, and whether the player who replies may double."""
    reply = own._replace(seat=other(own.seat))
    seen = own, reply, reply._replace(cube=reply.cube_if_taken) if reply.may_double else reply
    figures = (x for state in seen for x in (*stakes_inputs(state), *payoffs(state)))
    return [*figures, *take_scale(reply), reply.may_double]
