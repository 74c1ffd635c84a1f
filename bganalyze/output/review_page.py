"""The match review as a page: a board for every move, and the course of the match."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bganalyze.app.analyze import ListedReview, doubles_of
from bganalyze.notation.plays import describe_move
from bganalyze.notation.xgid import write_xgid
from bganalyze.output import decisions, review, scoresheet
from bganalyze.output.pages import render
from bganalyze.replay.match import Game
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.review.turns import Place
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import GameState
from bganalyze.rules.play import Steps

_BIG_ROLL = 0.5  # in equity


class Frame(NamedTuple):
    """One move of the match."""

    number: int  # counted through the match, from 0
    game: Game
    move: int
    seat: Seat
    text: str
    state: GameState | None
    play: Steps
    decisions: list[Decision]
    luck: float | None
    running_equity: float | None

    @property
    def grade(self) -> str:
        worst = max(self.decisions, key=lambda decision: decision.loss, default=None)
        return (worst and worst.grade) or ""

    @property
    def is_big_roll(self) -> bool:
        return self.luck is not None and abs(self.luck) >= _BIG_ROLL


class Chart(NamedTuple):
    """Places are in percent, from the top left."""

    points: list[tuple[float, float, Frame]]
    games: list[tuple[float, int]]
    labels: tuple[str, str, str]


class Section(NamedTuple):
    review: Review
    frames: list[Frame]
    chart: Chart | None
    mistakes: list[tuple[Decision, Frame]]
    doubles: list[tuple[Decision, Frame]]


def review_page(reviews: Sequence[ListedReview]) -> str:
    return render(
        "review.html",
        sections=[_section(each.review, each.mistakes) for each in reviews],
        words=decisions,
        review_output=review,
        scoresheet=scoresheet,
        write_xgid=write_xgid,
    )


def _section(rated: Review, mistakes: Sequence[Decision]) -> Section:
    frames = list(_frames(rated))
    frame_of = {id(decision): frame for frame in frames for decision in frame.decisions}
    drawn, doubles = (
        [(decision, frame_of[id(decision)]) for decision in chosen]
        for chosen in (mistakes, doubles_of(rated))
    )
    return Section(rated, frames, _chart(rated, frames), drawn, doubles)


def _frames(rated: Review) -> Iterator[Frame]:
    decided = defaultdict(list)
    for decision in rated.decisions:
        decided[decision.place].append(decision)
    luck = {place: roll.equity for place, roll in rated.luck.items()}
    moves = ((game, index) for game in rated.match.games for index in range(len(game.moves)))
    for number, (game, index) in enumerate(moves):
        place, move = Place(game.index, index + 1), game.moves[index]
        written, play = move.written, move.steps
        yield Frame(
            number=number,
            game=game,
            move=place.move,
            seat=written.seat,
            text=describe_move(written, play),
            state=game.moves[index].state,
            play=play,
            decisions=decided[place],
            luck=luck.get(place),
            running_equity=rated.running_equity.get(place),
        )


def _chart(rated: Review, frames: Sequence[Frame]) -> Chart | None:
    values = [frame.running_equity for frame in frames if frame.running_equity is not None]
    if len(values) < 2:
        return None
    low, high, labels = 0.0, 1.0, ("100%", "50%", "0%")
    if rated.match.rules.is_money:
        high = 1 + int(max(map(abs, values)))
        low, labels = -high, (f"+{high}", "0", f"-{high}")
    points, value = [], values[0]
    for frame in frames:
        value = value if frame.running_equity is None else frame.running_equity
        points.append(
            (100 * frame.number / (len(frames) - 1), 100 * (high - value) / (high - low), frame)
        )
    return Chart(
        points, [(x, frame.game.number) for x, _, frame in points if frame.move == 1], labels
    )
