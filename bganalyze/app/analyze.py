"""What `analyze` and a match's page show of a review: its chosen mistakes, explained."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.app.rating import Rater
from bganalyze.app.store import key_of, pack, unpack
from bganalyze.names import seats_of
from bganalyze.replay.summary import matches_with
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.review.why import Why, explain


class ListedReview(NamedTuple):
    """A review, and the mistakes to show of the `total` that the user's filters leave."""

    review: Review
    mistakes: Sequence[Decision]
    total: int
    whys: Mapping[Decision, Why] = {}

    def explained(self, rater: Rater | None) -> "ListedReview":
        """For a page, whose board also stops at the mistakes that the filters leave out."""
        return self._replace(whys=whys_of({*self.mistakes, *self.review.mistakes}, rater))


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


def faults_in(archive: Archive, players: Sequence[str]) -> Iterator[str]:
    """The matches that could not be rated, and those whose rating rests on an invalid record."""
    yield from archive.failures.values()
    for place in sorted(matches_with(players, archive.summaries)):
        log = archive.on_disk[place].summary
        if not log.valid and place not in archive.failures:
            yield f"{log.path} is invalid, so only its sure positions are rated: {log.first_error}"


def whys_of(decisions: Iterable[Decision], rater: Rater | None) -> dict[Decision, Why]:
    """For the mistakes among these. It takes the engine, so stored analysis gets none."""
    if not rater or rater.method.is_stored:
        return {}
    whys, new = {}, dict[bytes, bytes]()
    for each in filter(_has_rolls_to_map, decisions):
        key = key_of(b"why", each.board, each.made, each.cube, each.candidates)
        why = unpack(Why, new.get(key) or rater.store.get("decisions", key))
        if why is None:
            why = explain(each)
            new[key] = pack(Why, why)
        if why.wrong_choice == each.made:
            whys[each] = why
    rater.store.put("decisions", new)
    return whys


def _has_rolls_to_map(decision: Decision) -> bool:
    """No roll follows a resignation, or a play that wins the game."""
    is_won = any(play.after.is_won for play in decision.candidates)
    return bool(decision.loss) and not (decision.resignation or is_won)
