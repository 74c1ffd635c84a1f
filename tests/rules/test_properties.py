"""What holds for every position and roll."""

from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from bganalyze.formats.notation import read_play
from bganalyze.rules.dice import ROLLS
from bganalyze.rules.plays import (
    Step,
    generated_readings,
    legal_plays,
    plainly_legal,
    play_reaching,
    write_play,
)
from tests.helpers import SHORT_MATCH, board, match_of, needs_sage
from tests.strategies import positions, rolls


@st.composite
def legal_turns(draw):
    """A position, a roll, a legal play and the position that it reaches."""
    position, dice = draw(positions()), draw(rolls)
    after, play = draw(st.sampled_from(list(legal_plays(position, dice).items())))
    return position, dice, play, after


def written_turn(position, dice, text):
    return board(position), dice, read_play(text), None


def spellings(play):
    return play, play[::-1], read_play(write_play(play))


def typos(play):
    """The play with a step dropped, repeated, starred, or a pip too long or too short."""
    for index, step in enumerate(play):
        moved = [Step(step.origin, max(0, step.target + pips)) for pips in (-1, 1)]
        for steps in ([], [step, step], [step._replace(hit=True)], moved[:1], moved[1:]):
            yield (*play[:index], *steps, *play[index + 1 :])


@needs_sage
@settings(max_examples=200)
@given(positions())
def test_the_generator_agrees_with_sage(position):
    import bgsage

    from bganalyze.engine.sage import to_board

    # Sage lets the last checker go off with one die, even where playing both would hit a blot.
    assume(sum(position.mover[1:]) > 1)
    for dice in ROLLS:
        theirs = bgsage.possible_moves(to_board(position), *dice) or [to_board(position)]
        assert sorted(map(to_board, legal_plays(position, dice))) == sorted(map(list, theirs)), dice


@given(positions(), rolls)
def test_the_play_that_reaches_a_position_is_the_generators(position, dice):
    for after, play in legal_plays(position, dice).items():
        assert play_reaching(position, dice, after) == play


@given(legal_turns())
def test_a_legal_play_is_legal_however_it_is_spelled(turn):
    position, dice, play, after = turn
    for spelling in spellings(play):
        assert after in generated_readings(position, dice, spelling)


@settings(max_examples=250)
@given(legal_turns(), rolls)
@example(written_turn("-A---A-A--------------b---", (5, 1), "5/off 1/off"), (6, 1))
@example(written_turn("-aA-----------------------", (2, 1), "2/off"), (3, 1))
def test_the_fast_check_accepts_only_what_the_generator_does(turn, other_dice):
    position, dice, play, _ = turn
    for spelling in spellings(play):
        for written in (spelling, *typos(spelling)):
            for roll in (dice, other_dice):
                if fast := plainly_legal(position, roll, written):
                    assert generated_readings(position, roll, written) == [fast], (roll, written)


def test_the_fast_check_accepts_nearly_every_play_of_a_real_game():
    turns = list(match_of(SHORT_MATCH).games[0].rolls())
    accepted = [roll for move, roll in turns if plainly_legal(move.before, roll.dice, roll.play)]
    assert len(accepted) > 0.9 * len(turns)
