"""Hypothesis strategies for positions, rolls and the terms of a match."""

from collections import Counter

from hypothesis import strategies as st

from bganalyze.rules.position import BAR, CHECKERS, HOME, Position, Variant, side_with
from bganalyze.rules.score import Rules

rolls = st.tuples(st.integers(1, 6), st.integers(1, 6))


@st.composite
def _sides(draw, points):
    """One to fifteen checkers on these points, as blots and small stacks."""
    stacks = st.lists(st.tuples(st.sampled_from(points), st.integers(1, 3)), min_size=1, max_size=9)
    checkers = [point for point, height in draw(stacks) for _ in range(height)]
    return side_with(Counter(checkers[:CHECKERS]))


@st.composite
def positions(draw):
    """Any position, with many more bear-offs and entries against a board than games have."""
    rear = draw(st.sampled_from([HOME, HOME + 2, 12, 24, BAR]))
    mover = draw(_sides([*range(1, rear + 1), *[rear] * 3]))
    free = [point for point in range(1, BAR) if not mover[BAR - point]]
    # The opponent matters only on points that the mover can reach.
    return Position(mover, draw(_sides([*(point for point in free if BAR - point < rear), BAR])))


@st.composite
def terms(draw):
    """A short match, or a money session with or without the Jacoby rule and beavers."""
    variant = draw(st.sampled_from([Variant.BACKGAMMON, Variant.NACKGAMMON, Variant.HYPERGAMMON]))
    if draw(st.booleans()):
        return Rules(draw(st.integers(1, 5)), variant)
    return Rules(0, variant, jacoby=draw(st.booleans()), beavers=draw(st.booleans()))
