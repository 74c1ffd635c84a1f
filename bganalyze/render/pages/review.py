"""The match review as a page: an analysis board, and a summary that also serves on paper.

All that the board shows is worked out here, so that its script only has to draw it.
"""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from bganalyze.app.report import ListedReview, cube_decisions_of
from bganalyze.equity.pr import BLUNDER, ERROR
from bganalyze.equity.values import Chances, Depth
from bganalyze.render import decisions
from bganalyze.render.board import arrows_of, board_data, shown_cube, terms
from bganalyze.render.cards import Card
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.pages.html import Links, render
from bganalyze.render.pages.stops import (
    Stop,
    address,
    address_of,
    move_rows,
    placed_diagnostics,
    stops_of,
)
from bganalyze.render.terminal import safe
from bganalyze.render.text import scoresheet
from bganalyze.render.text.review import ratings_table
from bganalyze.replay.match import Match
from bganalyze.review.choices import cube_rows
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.review import Review
from bganalyze.rules.cube import LEFT, RIGHT, SEATS
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Steps, play_reaching, write_dice
from bganalyze.rules.position import BAR, Position
from bganalyze.words import count_of

_MOST_PLAYS = 8
_BIG_ROLL = 0.5  # in equity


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


class Choice(NamedTuple):
    """A play, a cube action or a resignation. All of it is seen by the player who decides."""

    name: str
    equity: float
    loss: float | None  # None for an answer that the opponent should not give
    is_best: bool
    is_made: bool
    depth: Depth | None = None
    standard_error: float | None = None
    chances: Chances | None = None
    after: Position | None = None

    @property
    def option(self) -> str:
        """In the quiz, a doubler chooses to double, and not how the double is answered."""
        return self.name if self.after else self.name.partition("/")[0]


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

    def card(self, stop: Stop) -> Card:
        assert stop.decision
        name = self.review.match.name
        url = f"#{self.prefix}{stop.address}"
        return Card(stop.decision, (name(LEFT), name(RIGHT)), url=url, why=stop.why)


def review_page(reviews: Sequence[ListedReview], site: Links | None = None) -> str:
    """On a page of one match, `stops.address` gives the fragment that opens a move."""
    return render(
        "review.html",
        sections=[
            _section(listed, f"match{number}-" if len(reviews) > 1 else "")
            for number, listed in enumerate(reviews, 1)
        ],
        site=site,
        choices_of=lambda stop, most: _figures(_choices(stop.decision, most)),
        ratings_table=ratings_table,
        scoresheet=scoresheet,
        move_rows=move_rows,
        placed_diagnostics=placed_diagnostics,
    )


def _section(listed: ListedReview, prefix: str) -> Section:
    review = listed.review
    stops = stops_of(review, listed.mistakes)
    by_address = {stop.address: stop for stop in stops}
    for decision, why in listed.whys.items():
        by_address[address_of(decision)].why = why
    return Section(
        prefix=prefix,
        source=PurePath(review.match.path).name,
        review=review,
        games=[list(game) for _, game in groupby(stops, lambda stop: stop.game.index)],
        chart=_chart(review, [stop for stop in stops if stop.is_listed]),
        mistakes=[by_address[address_of(each)] for each in listed.mistakes],
        cube_decisions=[by_address[address_of(each)] for each in cube_decisions_of(review)],
        data=_packed(review, stops),
    )


def _chart(review: Review, stops: Sequence[Stop]) -> Chart | None:
    match = review.match
    if len(review.running_equity) < 2:
        return None
    values = [_value(review, stop) for stop in stops]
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
        luck = review.luck.get(stop.place) if stop.move else None
        is_big_roll = luck is not None and abs(luck.equity) >= _BIG_ROLL
        if runs[-1] and (stop.grade or is_big_roll):
            marks.append(Point(x, runs[-1][-1].y, stop, is_big_roll))
            if value is None:  # the line is carried on to the mark
                runs[-1].append(marks[-1])
    return Chart([run for run in runs if run], marks, list(games.values()), labels)


def _value(review: Review, stop: Stop) -> float | None:
    """The left player's chances after a rated play, or the result once there is one."""
    if not stop.is_end:
        return review.running_equity.get(stop.place) if stop.move else None
    match, (left, right) = review.match, stop.score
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


def _packed(review: Review, stops: Sequence[Stop]) -> str:
    """JSON, deflated to about a tenth and put in base 64, where no text can pass for markup."""
    data = {
        "players": [safe(review.match.name(seat)) for seat in SEATS],
        "stops": [_stop(review, stop) for stop in stops],
    }
    return b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 9)).decode()


def _stop(review: Review, stop: Stop) -> JsonObject:
    game, state = stop.game, stop.state
    place = "the end" if stop.is_end else f"move {stop.place.move}"
    luck = review.luck.get(stop.place) if stop.move else None
    notes = [("warning", stop.warning)] * bool(stop.warning) + [*stop.notes]
    unit = "points" if game.rules.is_money else "matches"
    length = 0 if game.is_after_match else game.rules.length
    data: JsonObject = {
        "address": stop.address,
        "game": game.index,
        "move": stop.place.move,
        "isMove": stop.move is not None,
        "isEnd": stop.is_end,
        "isListed": stop.is_listed,
        "banner": _banner(stop),
        "seat": stop.seat,
        "text": "does not double" if stop.text == "no double" else stop.text,
        "place": f"Game {game.number}, {place}. {terms(game.start)}.",
        "score": [_score(points, length) for points in stop.score],
        "luck": f"The roll's luck is {luck.value:+z.3f} {unit}." if luck else "",
        "notes": [(kind, safe(text)) for kind, text in notes],
        "verdict": "" if stop.is_end else "Not rated.",
        "choices": [],
    }
    if state:
        data |= board_data(state, state.position) | {
            "turn": state.seat,
            "dice": state.dice,
            "cube": shown_cube(state),
            "xgid": state.xgid if state.position.is_possible and not stop.is_in_doubt else "",
        }
        if stop.move and state.dice:
            after = stop.move.after if stop.move.is_legal else None
            data["play"] = _play(state, stop.move.steps, after)
    return data | (_decision(review.match, stop, stop.decision) if stop.decision else {})


def _banner(stop: Stop) -> str:
    """What is written across a board that must not be taken for true."""
    if stop.game.is_after_match:
        return "After the match"
    return "" if not stop.is_in_doubt else "Position in doubt" if stop.state else "Position unknown"


def _score(points: int, length: int) -> str:
    return count_of(points, "point") + (f", {length - points}-away" if points < length else "")


def _play(state: GameState, steps: Steps, after: Position | None) -> JsonObject:
    on_the_board = tuple(step for step in steps if max(step[:2]) <= BAR)  # a typo may leave it
    return {
        "arrows": arrows_of(state.position.mover, on_the_board),
        "after": after and board_data(state, after),
    }


def _decision(match: Match, stop: Stop, decision: Decision) -> JsonObject:
    state, choices = decision.state, _choices(decision, _MOST_PLAYS)
    # Isolated, so that a right-to-left name cannot reorder the figures beside it.
    left, right = (f"\u2068{safe(match.name(seat))}\u2069" for seat in SEATS)
    card, rows = Card(decision, (left, right), why=stop.why), _figures(choices)
    for row, choice in zip(rows, choices, strict=True):
        if choice.after and state.dice:
            steps = play_reaching(state.position, state.dice, choice.after)
            row |= _play(state, steps, choice.after)
    return {
        "isCube": decision.cube is not None,
        "isAnswer": decision.kind is Kind.ANSWER,
        "isCounted": decision.counted,
        "quiz": _quiz(stop, decision, choices),
        "grade": decision.grade,
        "verdict": _verdict(decision),
        "remarks": card.remarks,
        "why": render("why.html", card=card, has_after=True) if stop.why or stop.grade else "",
        "choices": rows,
    }


def _verdict(decision: Decision) -> str:
    state = decision.state
    if decision.kind is Kind.CHECKER and not round(decision.loss, 3):
        is_forced = len(decision.candidates) < 2 and len(state.legal_actions()) < 2
        return "There was no choice." if is_forced else "The best play."
    return f"{decisions.judgement(decision).capitalize()}."


def _choices(decision: Decision, most_plays: int) -> list[Choice]:
    """The play that was made is among them, however low it ranks."""
    if cube := decision.cube:
        chances = cube.taker if decision.kind is Kind.ANSWER else cube.taker.flipped()
        rows = cube_rows(cube, decision.kind, decision.made, decision.answer)
        return [Choice(*row, cube.depth, cube.standard_error, chances) for row in rows]
    if on := decision.playing_on:
        return [
            Choice(decision.best, on.equity, 0, True, False, on.depth, None, on.chances),
            Choice(decision.made, on.equity - decision.loss, decision.loss, False, True),
        ]
    shown = sorted(decision.candidates, key=lambda each: each.after != decision.played)[:most_plays]
    return [
        Choice(
            name=decision.name(each.after),
            equity=each.equity,
            loss=each.loss,
            is_best=rank == 0,
            is_made=each.after == decision.played,
            depth=each.depth,
            standard_error=each.standard_error,
            chances=each.chances,
            after=each.after,
        )
        for rank, each in enumerate(decision.candidates)
        if each in shown
    ]


def _figures(choices: Sequence[Choice]) -> list[JsonObject]:
    """Each choice as a row of text."""
    best = next((each.equity for each in choices if each.is_best), 0.0)

    def row(choice: Choice) -> JsonObject:
        loss, error, chances = choice.loss, choice.standard_error, choice.chances
        equity = choice.equity if loss is None else decisions.printed_equity(best, loss)
        sides = (chances, chances.flipped()) if chances else ()
        return _loss(loss or 0) | {
            "name": choice.name,
            "option": None if loss is None else choice.option,
            "isBest": choice.is_best,
            "isMade": choice.is_made,
            "equity": f"{equity:+z.3f}",
            "depth": str(choice.depth or ""),
            "error": "" if error is None else f"±{error:.3f}",
            # Wins, gammons and backgammons: the player's, and then the opponent's.
            "chances": [[f"{100 * each:z.1f}" for each in side[:3]] for side in sides] or None,
        }

    return list(map(row, choices))


def _loss(loss: float) -> JsonObject:
    grade = "blunder" if loss >= BLUNDER else "error" if loss >= ERROR else ""
    return {"loss": f"{loss:.3f}" if round(loss, 3) else "", "grade": grade}


def _quiz(stop: Stop, decision: Decision, choices: Sequence[Choice]) -> JsonObject | None:
    """A question that looks the same whatever was done, and whatever is right.

    Only wrong resignations are listed, so they make no question.
    """
    if decision.resignation or len(choices) < 2:
        return None
    losses = {each.option: each.loss for each in choices if each.loss is not None}
    rules, cube, at = stop.game.rules, decision.cube, stop.address
    if dice := decision.state.dice:
        question, names = (
            f"to play {write_dice(dice)}.",
            sorted(losses, key=lambda n: (_points(n), n), reverse=True),
        )
    elif cube and decision.kind is Kind.ANSWER:
        question, names = "is doubled. Take or pass?", ["take", "pass"]
        if rules.is_money and rules.beavers is not False:
            question, names = "is doubled. Take, pass or beaver?", [*names, "beaver"]
            losses["beaver"] = max(0, cube.after("beaver") - cube.doubled)
    else:
        question, names = "is on roll. Double or not?", ["no double", "double"]
        at = address(decision.place, decision.kind, "no double")
    options = [{"name": name} | _loss(losses[name]) for name in names]
    return {"address": at, "question": question, "options": options}


def _points(play: str) -> list[int]:
    """Plays are offered in the order of their points, which tells nothing of their rank."""
    return [int(point) for point in re.findall(r"\d+", play.replace("bar", "25"))]
