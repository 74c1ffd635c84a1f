from tests.helpers import match_of


def test_a_play_without_dice_is_read_as_a_die_for_each_step():
    match = match_of("7 point match\nAnn v Bob\n42 4\n8/5 6/5\n", shorthand=True)
    assert match.valid
    assert sorted(match.games[0].moves[1].state.dice) == [1, 3]
