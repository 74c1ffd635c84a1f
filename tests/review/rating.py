"""Rates a few turns from a chosen position, through the library."""

import bganalyze
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName, RatingMethod
from tests.helpers import game, match_of, transcript

# Ann's side is in capitals. Each has split the back checkers and made a point.
EARLY = "-a--BaD-B---dE--ac-e-A--A-"


def set_up(rows, position=EARLY, cube=0, score=(0, 0), length=0, **tags):
    """A match of one game. `cube` is a power of two: Bob's if positive, and Ann's if negative."""
    text = game(f"; Set Pos={position}/{cube}\n{rows}", score=score)
    header = "".join(f'; [{name} "{value}"]\n' for name, value in tags.items())
    return match_of(transcript(text, length=length, tags=header))


def rated(match, level="quick", **options):
    [review] = bganalyze.analyze([match], level=level, **options)
    return review


def evaluated(turns, engine="builtin", level="quick"):
    return RatingMethod(EngineName(engine), "", Level(level)).evaluate(turns)


def decision(review, kind):
    """The first decision of this kind."""
    return next(found for found in review.decisions if found.kind == kind)
