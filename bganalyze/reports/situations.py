"""Sorts decisions by the match score, and by what the right cube action was."""

from enum import StrEnum


class ScoreType(StrEnum):
    """Seen by the player who decides. A score has the first of these that fits it."""

    MONEY = "money"
    DOUBLE_MATCH_POINT = "double-match-point"
    CRAWFORD = "crawford"
    POST_CRAWFORD = "post-crawford"
    BOTH_2_AWAY = "both-2-away"
    TWO_AWAY = "2-away"
    OPPONENT_2_AWAY = "opponent-2-away"
    LEADING = "leading"
    TRAILING = "trailing"
    LEVEL = "level"


class RightAction(StrEnum):
    """The first four are the doubler's, and the last two the taker's."""

    NO_DOUBLE = "no-double"
    DOUBLE = "double"
    CASH = "cash"
    TOO_GOOD = "too-good"
    TAKE = "take"  # or beaver
    PASS = "pass"


def score_type(away: int, opponent_away: int, is_crawford: bool) -> ScoreType:
    match away, opponent_away:
        case 0, 0:
            return ScoreType.MONEY
        case 1, 1:
            return ScoreType.DOUBLE_MATCH_POINT
        case (1, _) | (_, 1):
            return ScoreType.CRAWFORD if is_crawford else ScoreType.POST_CRAWFORD
        case 2, 2:
            return ScoreType.BOTH_2_AWAY
        case (2, _) | (_, 2):
            return ScoreType.TWO_AWAY if away == 2 else ScoreType.OPPONENT_2_AWAY
    if away == opponent_away:
        return ScoreType.LEVEL
    return ScoreType.LEADING if away < opponent_away else ScoreType.TRAILING
