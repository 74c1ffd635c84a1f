"""Asks the engine about one position, as it stands or with something changed."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.app.show import PositionView
from bganalyze.engine.method import RatingMethod
from bganalyze.errors import InputError
from bganalyze.formats.notation import read_action
from bganalyze.review.study import (
    PositionAnalysis,
    study,
    study_by_score,
    turn_to_study,
    wrong_resignation,
)
from bganalyze.review.variations import Variation, varied
from bganalyze.review.why import Why, explain_cube, explain_plays
from bganalyze.rules.game import GameState, Play
from bganalyze.rules.position import Position
from bganalyze.words import excerpt


class Questions(NamedTuple):
    plays: Sequence[str] = ()  # to value beside the best
    why: bool = False
    by_score: bool = False
    trials: int | None = None


class Answers(NamedTuple):
    analysis: PositionAnalysis
    asked: tuple[Position, ...] = ()
    why: Why | None = None
    by_score: Sequence[PositionAnalysis] = ()


def changed(view: PositionView, change: Variation) -> PositionView:
    """What was done in the match, and the file's analysis of it, no longer apply."""
    if change == Variation():
        return view
    caption = view.caption and f"Changed from {view.caption.partition(':')[0].lower()}"
    return PositionView(varied(view.state, change), view.players, caption)


def answer(view: PositionView, method: RatingMethod, questions: Questions) -> Answers:
    state, asked = view.state, tuple(_after(view.state, play) for play in questions.plays)
    turn = turn_to_study(state, view.played, view.made, None if asked else view.stored)
    analysis = study(turn._replace(also=asked, trials=questions.trials), method)
    if view.resignation:
        analysis = analysis._replace(resignation=wrong_resignation(view.resignation, method))
    why = None
    if questions.why and analysis.candidates:
        why = explain_plays(state, analysis.candidates, [view.played, *asked])
    elif questions.why and analysis.cube:
        why = explain_cube(state, analysis.cube, bool(state.offer), view.made)
    elif questions.why:
        raise InputError("there is no decision to explain here; --dice gives the player a roll")
    return Answers(
        analysis, asked, why, study_by_score(state, method) if questions.by_score else ()
    )


def _after(state: GameState, text: str) -> Position:
    if not state.dice:
        raise InputError("--play needs a roll; give one with --dice")
    play = read_action(text, state.seat)
    if not isinstance(play, Play):
        raise InputError(f"--play takes a checker play such as 8/5 6/5, not {excerpt(text)}")
    return state.apply(play).seen_by(state.seat)
