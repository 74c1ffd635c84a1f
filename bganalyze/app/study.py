"""Asks the engine about one position."""

from bganalyze.app.show import PositionView
from bganalyze.engine.method import RatingMethod
from bganalyze.review.study import PositionAnalysis, study, turn_to_study, wrong_resignation


def analyze_position(view: PositionView, method: RatingMethod) -> PositionAnalysis:
    turn = turn_to_study(view.state, view.played, view.made, view.stored)
    resignation = view.resignation and wrong_resignation(view.resignation, method)
    return study(turn, method)._replace(resignation=resignation)
