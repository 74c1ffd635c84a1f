"""Writes the page of each match, and keeps the little that the other pages need of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bganalyze.app.analyze import ListedReview
from bganalyze.app.archive import safe_rated_rows
from bganalyze.app.matches import failure_reason
from bganalyze.names import name_key
from bganalyze.render.mistake_boards import MistakeBoard
from bganalyze.render.review_page import Links, review_page
from bganalyze.render.review_stops import address_of
from bganalyze.render.site.addresses import Site, match_address
from bganalyze.replay.summary import Summary
from bganalyze.reports.rated_rows import RatedRows
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.rules.cube import SEATS, other
from bganalyze.runtime.site_folder import SiteFolder
from bganalyze.runtime.workers import failure_of

BOARDS_ON_A_PAGE = 9


class MatchPages:
    """A summary given here has a label for its path, and the names that the site shows."""

    def __init__(
        self,
        folder: SiteFolder,
        players: Iterable[str],
        min_loss: float | None,
        warn: Callable[[str], None],
    ) -> None:
        self._folder, self._min_loss, self._warn = folder, min_loss, warn
        self._addresses: dict[str, str] = {}
        self._taken: set[str] = set()
        self._worst: dict[str, list[MistakeBoard]] = defaultdict(list)
        self._events: set[str] = set()
        self.site = Site("", set(map(name_key, players)), self._addresses)
        self.rated: dict[int, RatedRows] = {}

    @property
    def event(self) -> str:
        """The event's name, if every match gives the same one."""
        return next(iter(self._events)) if len(self._events) == 1 else ""

    def write(self, summary: Summary, review: Review) -> None:
        """A match that cannot be drawn is reported, and nothing links to it."""
        site, record = self.site.from_below(), review.match.record
        record.players = summary.players
        self._events.add(record.tag("Event").strip())
        urls = {name: url for name in summary.players if (url := site.player_url(name))}
        try:
            mistakes = review.worse_than(self._min_loss)
            listed = ListedReview(review, mistakes, len(mistakes))
            page = review_page([listed], Links(site.home, urls))
        except Exception as error:
            self._warn(f"{record.path} has no page: {failure_reason(failure_of(error))}")
            return
        address = self._addresses[summary.path] = match_address(summary, self._taken)
        self._taken.add(address)
        self._folder.write(address, page)

    def count(self, place: int, summary: Summary, review: Review) -> None:
        """Adds a rated match to its players' figures and worst mistakes."""
        self.rated[place] = safe_rated_rows(review)
        if not (address := self._addresses.get(summary.path)):
            return
        mistakes = review.worse_than(self._min_loss)
        for seat in SEATS:
            if self.site.player_url(player := summary.players[seat]):
                own = [each for each in mistakes if each.seat == seat][:BOARDS_ON_A_PAGE]
                boards = [_board(each, summary, address) for each in own]
                self._worst[player] = _worst_of([*self._worst[player], *boards])

    def worst_mistakes(self, site: Site, player: str | None = None) -> list[MistakeBoard]:
        """One player's, or else everyone's."""
        lists = [self._worst[player]] if player else self._worst.values()
        worst = _worst_of([board for boards in lists for board in boards])
        return [board._replace(url=site.up + board.url) for board in worst]


def _board(decision: Decision, match: Summary, address: str) -> MistakeBoard:
    return MistakeBoard(
        replace(decision, candidates=decision.candidates[:1]),
        match.players[decision.seat],
        match.players[other(decision.seat)],
        match.date.isoformat() if match.date else None,
        source="",
        url=f"{address}#{address_of(decision)}",
    )


def _worst_of(boards: Sequence[MistakeBoard]) -> list[MistakeBoard]:
    return sorted(boards, key=lambda board: -board.decision.loss)[:BOARDS_ON_A_PAGE]
