"""What `report`, `find` and `analyze` ask of an archive."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from bganalyze.app.archive import Archive, safe_match_rows, safe_rated_rows
from bganalyze.engine.method import RatingMethod
from bganalyze.names import Aliases, seats_of
from bganalyze.replay.match import Match
from bganalyze.replay.summary import matches_with
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.report import RATING_TABLES, Report, choose_tables
from bganalyze.reports.rows import as_one_archive
from bganalyze.reports.scope import ALL_TIME, Period, scope_of
from bganalyze.reports.table import AnySpec
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.review.why import Why, explain

REVIEW_TABLES = choose_tables(
    ["matches", "ratings", "match-ratings", "mistakes", "decisions", "diagnostics", "left-out"],
    is_rated=True,
)


def report_archive(
    archive: Archive,
    specs: Sequence[AnySpec],
    players: Sequence[str],
    min_loss: float | None,
    find: Sequence[str] = (),
    top: int | None = None,
    period: Period = ALL_TIME,
    split: date | None = None,
) -> Report:
    """`find` is how a command that searches the same archive starts."""
    scope = scope_of(archive.matches, players).during(period)
    rated = archive.rated(scope.to_rate) if any(spec in RATING_TABLES for spec in specs) else {}
    asked = scope.spelled(players), min_loss, top, find
    return Report(specs, RatedPlay(scope, rated, *asked, archive.part, archive.decisions, split))


def report_items(items: Iterable[Match | Review]) -> Report:
    """Every table. A match that is given beside its review counts once."""
    given = list(items)
    reviewed = {id(item.match) for item in given if isinstance(item, Review)}
    items = [item for item in given if id(item) not in reviewed]
    rows = [safe_match_rows(item.match if isinstance(item, Review) else item) for item in items]
    rated = {i: safe_rated_rows(item) for i, item in enumerate(items) if isinstance(item, Review)}
    scope = scope_of(as_one_archive(rows, Aliases()))
    whole = {i: item.decisions for i, item in enumerate(items) if isinstance(item, Review)}
    play = RatedPlay(scope, rated, look_up=lambda wanted: [whole[i][at] for i, at in wanted])
    return Report(choose_tables((), bool(rated)), play)


class ListedReview(NamedTuple):
    """A review, and the mistakes to show of the `total` that the user's filters leave."""

    review: Review
    mistakes: Sequence[Decision]
    total: int
    whys: Mapping[Decision, Why] = {}

    def explained(self) -> "ListedReview":
        """For a page, whose board also stops at the mistakes that the filters leave out."""
        shown = {*self.mistakes, *self.review.mistakes}
        return self._replace(whys=whys_of(shown, self.review.method))


def whys_of(decisions: Iterable[Decision], method: RatingMethod) -> dict[Decision, Why]:
    """For the mistakes among these. It takes the engine, so stored analysis gets none."""
    wrong = (each for each in decisions if each.loss and not method.is_stored)
    # No roll follows a play that wins the game.
    found = ((d, explain(d)) for d in wrong if not any(c.after.is_won for c in d.candidates))
    return {each: why for each, why in found if why and why.wrong_choice == each.made}


def review_archive(
    archive: Archive, players: Sequence[str], min_loss: float | None, top: int | None
) -> Iterator[ListedReview]:
    """An unknown player is refused at once. The reviews then come as they are finished."""

    def listed(review: Review) -> ListedReview:
        seats = seats_of(players, review.match.players)
        mistakes = [each for each in review.worse_than(min_loss) if each.seat in seats]
        return ListedReview(review, mistakes[:top], len(mistakes))

    places = sorted(matches_with(players, archive.summaries))
    return (listed(review) for _, review, _ in archive.reviews(places))


def doubles_of(review: Review) -> list[Decision]:
    """Every double and every answer."""
    return [d for d in review.decisions if d.cube and d.made != "no double"]


def cube_decisions_of(review: Review) -> list[Decision]:
    """Every double and every answer, and the doubles that were missed."""
    return [d for d in review.decisions if d.cube and (d.made != "no double" or d.grade)]
