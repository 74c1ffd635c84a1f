"""The replay's short cuts give what `GameState.apply` gives."""

from hypothesis import given, settings
from hypothesis import strategies as st

import bganalyze
from bganalyze import MatchState, Play, Roll, Rules
from bganalyze.record import RollEntry
from bganalyze.replay.following import ordinary_turns
from bganalyze.replay.progress import follow_checkers
from bganalyze.rules.dice import ROLLS
from bganalyze.rules.plays import Step
from tests.selfplay import random_actions, random_rules

randoms = st.randoms(use_true_random=True)


def random_match(rng, rules, doubling):
    start = MatchState(rules)
    return bganalyze.build_match(random_actions(rng, start, doubling), start)


@given(randoms)
@settings(max_examples=15)
def test_each_replayed_move_leads_to_the_state_of_the_next(rng):
    match = random_match(rng, random_rules(rng), doubling=0.05)
    assert match.valid
    for game in match.games:
        states = [move.state._replace(dice=None) for move in game.moves[1:]]
        assert [move.state.apply(move.action) for move in game.moves[:-1]] == states


@given(randoms)
@settings(max_examples=40)
def test_the_fast_loop_accepts_only_what_apply_does_and_ends_in_the_same_state(rng):
    _, *moves = random_match(rng, Rules(1), doubling=0).games[0].moves
    rolls = [move.written for move in moves]
    for at in rng.sample(range(len(rolls)), min(2, len(rolls))):
        steps = tuple(Step(s.origin, max(0, s.target - rng.randrange(2))) for s in rolls[at].play)
        rolls[at] = RollEntry(rolls[at].seat, rng.choice([rolls[at].dice, *ROLLS[:3]]), steps)
    for start in range(0, len(rolls), 7):
        state = moves[start].state._replace(dice=None)
        run, end = ordinary_turns(state, rolls, start)
        assert follow_checkers(rolls[start : start + len(run)], [state])[-1] == end
        for move in run:
            state = state.apply(Roll(move.written.dice))
            assert move.state == state
            state = state.apply(Play(move.written.play))
        assert state == end


def test_a_diagnostic_refers_to_its_entry_even_among_games_of_one_number():
    game = " Game 1\n Ann : {}   Bob : 0\n  1) 31: 8/5 6/5        {}\n      Wins 1 point\n"
    text = "0 point match\n" + game.format(0, "42: 8/4 6/4") + game.format(1, "42: 8/5 6/4")
    [error] = bganalyze.read_content(text)[0].errors
    assert (error.game_index, error.entry_index) == (1, 1)
