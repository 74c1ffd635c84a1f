"""The score between two games, and the Crawford rule."""

from dataclasses import dataclass

from bganalyze.errors import IllegalActionError, InvalidValueError
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import GameState
from bganalyze.rules.score import MONEY, Outcome, Rules, Score, added


@dataclass(frozen=True, slots=True)
class MatchState:
    """A match or a money session between two games. `after` gives the next state.

    >>> match = MatchState(Rules(length=3), score=(2, 0))
    >>> match.new_game().crawford
    True
    """

    rules: Rules = MONEY
    score: Score = (0, 0)  # in full, even where it passes the match length
    is_post_crawford: bool = False  # a game has already begun with a player at match point

    def __post_init__(self) -> None:
        if not isinstance(self.rules, Rules):
            raise InvalidValueError("a match starts from its `Rules`, such as Rules(length=5)")
        self.rules.check_score(self.score)

    @property
    def winner(self) -> Seat | None:
        return self.rules.winner(self.score)

    @property
    def crawford(self) -> bool:
        """Whether the next game is the Crawford game: the first with one player at match point."""
        is_due = self.rules.crawford and not self.is_post_crawford
        return is_due and self.rules.is_match_point(self.score) and len(set(self.score)) > 1

    def new_game(self) -> GameState:
        if self.winner is not None:
            raise IllegalActionError("the match is over")
        return GameState.start(self.rules)._replace(score=self.score, crawford=self.crawford)

    def after(self, outcome: Outcome) -> "MatchState":
        """The match once a game has ended like this."""
        if not isinstance(outcome, Outcome):
            raise InvalidValueError("`after` takes the `outcome` of a game that is over")
        if self.winner is not None:
            raise IllegalActionError("the match is over")
        return self.scored(outcome.winner, outcome.points)

    def scored(self, winner: Seat | None, points: int) -> "MatchState":
        """The step behind `after`. It checks nothing, so a replay can pass the match's end."""
        score = self.score
        return MatchState(
            self.rules,
            score if winner is None else added(score, winner, points),
            self.is_post_crawford or self.rules.is_match_point(score),
        )
