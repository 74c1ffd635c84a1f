"""The match review as a page: an analysis board, and a summary that also serves on paper."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from bganalyze.app.analyze import ListedReview, cube_decisions_of
from bganalyze.render import review_choices
from bganalyze.render.mistake_boards import MistakeBoard, right_answer
from bganalyze.render.pages import render
from bganalyze.render.review_data import packed
from bganalyze.render.review_stops import (
    Stop,
    address_of,
    move_rows,
    placed_diagnostics,
    stops_of,
)
from bganalyze.render.text import review, scoresheet
from bganalyze.review.review import Review
from bganalyze.rules.actions import CubeAction
from bganalyze.rules.cube import LEFT, other

_BIG_ROLL = 0.5  # in equity


class Links(NamedTuple):
    """Where a review that is part of a site leads. Such a review names no file's folder."""

    home: str  # the index of the site
    players: Mapping[str, str] = {}  # by the name that the match gives the player


class Point(NamedTuple):
    """A rated move's place on the chart, in percent from the top left."""

    x: float
    y: float
    stop: Stop
    is_big_roll: bool = False


class Chart(NamedTuple):
    runs: list[list[Point]]  # the line has a gap wherever a play is not rated
    marks: list[Point]
    games: list[tuple[float, int]]
    labels: tuple[str, str, str]


class Section(NamedTuple):
    """One match. On a page of several, its ids and addresses start with its `prefix`."""

    prefix: str
    source: str
    review: Review
    games: list[list[Stop]]
    chart: Chart | None
    mistakes: list[Stop]
    cube_decisions: list[Stop]
    data: str

    def board_of(self, stop: Stop) -> MistakeBoard:
        assert stop.decision
        seat, name = stop.decision.seat, self.review.match.name
        url = f"#{self.prefix}{stop.address}"
        return MistakeBoard(stop.decision, name(seat), name(other(seat)), None, "", url)


def review_page(reviews: Sequence[ListedReview], links: Links | None = None) -> str:
    """On a page of one match, `review_stops.address` gives the fragment that opens a move."""
    return render(
        "review.html",
        sections=[
            _section(listed, f"match{number}-" if len(reviews) > 1 else "", links)
            for number, listed in enumerate(reviews, 1)
        ],
        links=links,
        right_answer=right_answer,
        choices=review_choices,
        review_output=review,
        scoresheet=scoresheet,
        move_rows=move_rows,
        placed_diagnostics=placed_diagnostics,
    )


def _section(listed: ListedReview, prefix: str, links: Links | None) -> Section:
    rated, path = listed.review, listed.review.match.path
    stops = stops_of(rated, listed.mistakes)
    by_address = {stop.address: stop for stop in stops}
    return Section(
        prefix=prefix,
        source=PurePath(path).name if links else path,
        review=rated,
        games=[list(game) for _, game in groupby(stops, lambda stop: stop.game.index)],
        chart=_chart(rated, [stop for stop in stops if stop.is_listed]),
        mistakes=[by_address[address_of(each)] for each in listed.mistakes],
        cube_decisions=[by_address[address_of(each)] for each in cube_decisions_of(rated)],
        data=packed(rated, stops),
    )


def _chart(rated: Review, stops: Sequence[Stop]) -> Chart | None:
    match = rated.match
    if len(rated.running_equity) < 2:
        return None
    values = [_value(rated, stop) for stop in stops]
    low, high, labels = 0.0, 1.0, ("100%", "50%", "0%")
    if match.rules.is_money:
        high = 1 + int(max(abs(value or 0) for value in values))
        low, labels = -high, (f"+{high}", "0", f"-{high}")
    runs: list[list[Point]] = [[]]
    marks: list[Point] = []
    games: dict[int, tuple[float, int]] = {}
    for number, (stop, value) in enumerate(zip(stops, values, strict=True)):
        x = round(100 * number / (len(stops) - 1), 2)
        games.setdefault(stop.game.index, (x, stop.game.number))
        if value is not None and (runs[-1] or not stop.is_end):
            runs[-1].append(Point(x, round(100 * (high - value) / (high - low), 1), stop))
        elif runs[-1] and _is_a_gap(stop):
            runs.append([])
        luck = rated.luck.get(stop.place) if stop.move else None
        is_big_roll = luck is not None and abs(luck.equity) >= _BIG_ROLL
        if runs[-1] and (stop.grade or is_big_roll):
            marks.append(Point(x, runs[-1][-1].y, stop, is_big_roll))
            if value is None:  # the line is carried on to the mark
                runs[-1].append(marks[-1])
    return Chart([run for run in runs if run], marks, list(games.values()), labels)


def _value(rated: Review, stop: Stop) -> float | None:
    """The left player's chances after a rated play, or the result once there is one."""
    if not stop.is_end:
        return rated.running_equity.get(stop.place) if stop.move else None
    match, (left, right) = rated.match, stop.score
    if match.rules.is_money:
        return None if stop.game.winner is None else left - right
    is_over = stop.game is match.games[-1] or match.rules.winner(stop.score) is not None
    return float(match.winner == LEFT) if is_over and match.winner is not None else None


def _is_a_gap(stop: Stop) -> bool:
    """Whether a stop with no value hides a play. A dance or a cube action moves no checker."""
    if not (move := stop.move):
        return not stop.game.moves
    is_dance = move.before is not None and move.after == move.before
    return not (is_dance or isinstance(move.action, CubeAction))
