"""Asks the engine about one position."""

from bganalyze.app.show import PositionView
from bganalyze.engines.method import RatingMethod
from bganalyze.review.study import PositionAnalysis, study


def analyze_position(view: PositionView, method: RatingMethod) -> PositionAnalysis:
    return study(view.state, method, view.played, view.stored)
