"""A test for each rule of the turn, the cube and the score."""

import pickle

import pytest

from bganalyze import (
    AmbiguousPlayError,
    Cube,
    CubeAction,
    GameState,
    IllegalActionError,
    InvalidValueError,
    MatchState,
    Play,
    Resign,
    Roll,
    Rules,
)

START = "-b----E-C---eE---c-e----B-"
LAST_CHECKER = "-A----------{}-----------n-"


def state_of(terms="0:0:1:00:0:0:0:0:10", board=START):
    return GameState.from_id(f"XGID={board}:{terms}")


def after(state, *actions):
    for action in actions:
        state = state.apply(state.parse(action))
    return state


def names(state):
    return [str(action) for action in state.legal_actions()]


@pytest.mark.parametrize(("roll", "seat"), [("31", 0), ("13", 1)])
def test_the_higher_opening_die_starts(roll, seat):
    assert after(GameState.start(), roll).seat == seat


def test_the_opening_roll_is_one_of_thirty():
    assert names(GameState.start()) == [f"{a}{b}" for a in "123456" for b in "123456" if a != b]


def test_a_turn_starts_with_a_double_or_one_of_21_rolls():
    double, *rolls = state_of().legal_actions()
    assert double is CubeAction.DOUBLE
    assert len(set(rolls)) == 21


def test_there_is_one_action_for_each_distinct_play():
    state = state_of("0:0:1:65:0:0:0:0:10")
    assert len({state.apply(action).xgid for action in state.legal_actions()}) == 7
    assert len(state.legal_actions()) == 7


def test_a_dance_is_one_action_and_passes_the_turn():
    state = state_of("0:0:1:65:0:0:0:0:10", "------A------------bbbbbbA")
    assert state.legal_actions() == [Play()]
    assert state.apply(Play()).seat == 0


def test_a_play_moves_the_checkers_and_passes_the_turn():
    state = after(state_of(), "31", "8/5 6/5")
    assert state.xgid == "XGID=-b---BD-B---eE---c-e----B-:0:0:-1:00:0:0:0:0:10"
    assert state.checkers(1)[5] == 2


def test_a_take_gives_the_cube_to_the_taker_and_the_doubler_rolls():
    doubled = after(state_of(), "double")
    assert doubled.to_act == 0
    assert names(doubled) == ["take", "pass"]
    assert after(doubled, "take").xgid == f"XGID={START}:1:-1:1:00:0:0:0:0:10"


def test_a_pass_loses_the_cube_as_it_was():
    outcome = after(state_of("1:1:1:00:0:0:0:0:10"), "double", "pass").outcome
    assert outcome[:4] == ("passed", 2, 1, 2)


@pytest.mark.parametrize(
    ("answers", "value"), [(["beaver", "take"], 4), (["beaver", "raccoon", "take"], 8)]
)
def test_the_player_who_beavers_keeps_the_cube(answers, value):
    assert after(state_of("0:0:1:D:0:0:2:0:10"), *answers).cube == Cube(value, 0)


def test_passing_a_beaver_loses_the_doubled_cube():
    assert after(state_of("0:0:1:D:0:0:2:0:10"), "beaver", "pass").outcome[2:4] == (0, 2)


@pytest.mark.parametrize(
    ("terms", "actions", "rule"),
    [
        ("0:0:1:00:4:6:1:7:10", ["double"], "crawford-double"),
        ("1:-1:1:00:0:0:0:7:10", ["double"], "double-without-cube"),
        ("1:1:1:00:0:0:0:0:1", ["double"], "cube-limit"),
        ("0:0:1:00:6:4:0:7:10", ["double"], "dead-cube-double"),
        ("0:0:1:31:0:0:0:0:10", ["double"], "out-of-turn"),
        ("0:0:1:31:0:0:0:0:10", ["42"], "out-of-turn"),
        ("0:0:1:00:0:0:0:0:10", ["8/5 6/5"], "out-of-turn"),
        ("0:0:1:31:0:0:0:0:10", ["8/4 6/4"], "illegal-play"),
        ("0:0:1:31:0:0:0:0:10", ["cannot move"], "false-dance"),
        ("0:0:1:00:0:0:0:0:10", ["take"], "answer-without-double"),
        ("0:0:1:D:0:0:0:0:10", ["31"], "unanswered-double"),
        ("0:0:1:D:0:0:0:7:10", ["beaver"], "illegal-beaver"),
        ("0:0:1:D:0:0:2:0:1", ["beaver"], "cube-limit"),
        ("0:0:1:D:0:0:2:0:10", ["beaver"] * 3, "illegal-beaver"),
        ("0:0:1:D:0:0:0:0:10", ["pass", "31"], "play-after-game"),
    ],
)
def test_an_illegal_action_names_its_rule_and_raises(terms, actions, rule):
    state = after(state_of(terms), *actions[:-1])
    action = state.parse(actions[-1])
    assert state.violation(action).rule == rule
    assert action not in state.legal_actions()
    with pytest.raises(IllegalActionError):
        state.apply(action)


def test_nobody_doubles_before_the_opening_roll():
    assert GameState.start().violation(CubeAction.DOUBLE).rule == "double-before-opening"


def test_a_play_that_could_hit_either_of_two_blots_is_ambiguous():
    with pytest.raises(AmbiguousPlayError, match=r"24/18\* 18/13 or 24/19\* 19/13"):
        after(state_of("0:0:1:65:0:0:0:0:10", "------------------aa----A-"), "24/13")


@pytest.mark.parametrize(
    ("loser", "terms", "points"),
    [
        ("-", "1:1:1:21:0:0:0:0:10", 2),
        ("a", "1:1:1:21:0:0:0:0:10", 4),
        ("a", "0:0:1:21:0:0:1:0:10", 1),
        ("a", "0:0:1:21:0:0:0:0:10", 2),
    ],
)
def test_the_last_checker_off_wins_the_cube_times_the_size_of_the_win(loser, terms, points):
    state = after(state_of(terms, LAST_CHECKER.format(loser)), "1/off")
    assert state.outcome.points == points
    assert state.legal_actions() == []


def test_nobody_resigns_more_than_can_be_lost():
    state = state_of(board=LAST_CHECKER.format("-"))
    assert state.violation(Resign(0, 2)).rule == "excess-resignation"
    assert state.apply(Resign(0)).outcome.winner == 1


def test_the_crawford_game_happens_once():
    match, flags = MatchState(Rules(length=3)), []
    for resignation in (Resign(1, 2), Resign(0), Resign(0), Resign(0)):
        flags.append(match.crawford)
        match = match.after(match.new_game().apply(resignation).outcome)
    assert flags == [False, True, False, False]
    assert match.winner == 1
    with pytest.raises(IllegalActionError):
        match.new_game()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Cube(3),
        lambda: Cube(2, 5),
        lambda: Roll((7, 9)),
        lambda: Play([(30, 24)]),
        lambda: Resign(2),
        lambda: Resign(0, 4),
        lambda: Rules(length=-1),
        lambda: Rules(variant="chess"),
        lambda: MatchState(score=(-1, 0)),
        lambda: GameState(state_of().position, 2),
        lambda: GameState(state_of().position, 0, dice=(0, 1)),
        lambda: GameState.from_id("XGID=nonsense"),
        lambda: state_of().parse("hello"),
        lambda: state_of().apply("8/5 6/5"),
    ],
)
def test_a_value_that_cannot_occur_is_refused_where_it_enters(make):
    with pytest.raises(InvalidValueError):
        make()


def test_a_finished_game_can_be_sent_to_another_process():
    state = after(state_of("0:0:1:21:0:0:0:0:10", LAST_CHECKER.format("-")), "1/off")
    assert pickle.loads(pickle.dumps(state)) == state


def test_a_notebook_and_print_both_draw_the_board():
    assert state_of()._repr_svg_().startswith("<svg")
    assert "167 pips" in str(state_of())
