"""Random legal matches."""

from bganalyze import CubeAction, GameState, MatchState, Resign, Roll, Rules
from bganalyze.formats.mat.writer import write_mat
from bganalyze.replay.canonical import canonical_record, record_of
from bganalyze.replay.replayer import replay
from bganalyze.rules.plays import Notation
from bganalyze.rules.position import Variant

GAMES_IN_A_SESSION = 3


def roll(rng):
    return rng.randint(1, 6), rng.randint(1, 6)


def random_action(rng, state, doubling=0.0, resigning=0.0):
    if state.dice or state.offer or state.is_opening:
        return rng.choice(state.legal_actions())
    if state.may_double and rng.random() < doubling:
        return CubeAction.DOUBLE
    return Resign(rng.randrange(2)) if rng.random() < resigning else Roll(roll(rng))


def random_turns(rng, variant=Variant.BACKGAMMON):
    """Each position and roll of one game, with the play chosen and the position it reaches."""
    state = GameState.start(Rules(variant=variant))
    while not state.outcome:
        before, state = state, state.apply(action := random_action(rng, state))
        if before.dice:
            yield before.position, before.dice, action.steps, state.seen_by(before.seat)


def random_actions(rng, match, doubling=0.05, resigning=0.01):
    """The actions of a match, or of a short money session."""
    games = 0
    while match.winner is None and (match.rules.length or games < GAMES_IN_A_SESSION):
        state, games = match.new_game(), games + 1
        while not state.outcome:
            yield (action := random_action(rng, state, doubling, resigning))
            state = state.apply(action)
        match = match.after(state.outcome)


def random_record(rng, rules, players=("Ann", "Bob"), doubling=0.05, resigning=0.01):
    """A record, and the score that its games' outcomes add up to."""
    start = MatchState(rules)
    record = record_of(random_actions(rng, start, doubling, resigning), start, players)
    results = [game.result for game in record.games]
    points = (sum(each.points for each in results if each.seat == seat) for seat in (0, 1))
    return canonical_record(replay(record)), rules.capped(tuple(points))


def random_rules(rng):
    variant = rng.choice([Variant.BACKGAMMON] * 3 + [Variant.NACKGAMMON, Variant.HYPERGAMMON])
    if rng.random() < 0.3:
        return Rules(0, variant, jacoby=rng.random() < 0.5, beavers=rng.random() < 0.7)
    return Rules(rng.randint(1, 5), variant)


def as_text(record):
    return write_mat(record, Notation.NUMERIC)
