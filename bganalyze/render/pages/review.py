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

from bganalyze.app.analyze import ListedReview
from bganalyze.render.board import terms
from bganalyze.render.cards import Card, Choice
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.pages.html import Links, render
from bganalyze.render.pages.picture import arrows_of, board_data, shown_cube
from bganalyze.render.pages.stops import Stop, move_rows, placed_diagnostics, stops_of
from bganalyze.render.terminal import safe
from bganalyze.render.text import scoresheet
from bganalyze.render.text.review import ratings_table
from bganalyze.review.decisions import Decision, Kind, grade_of
from bganalyze.review.review import Review
from bganalyze.rules.cube import LEFT, SEATS
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Steps, write_dice
from bganalyze.rules.position import BAR, Position
from bganalyze.words import count_of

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


class Section:
    """One match. On a page of several, its ids and addresses start with its `prefix`."""

    def __init__(self, listed: ListedReview, prefix: str) -> None:
        review, by_address = listed.review, stops_of(listed, prefix)
        stops = list(by_address.values())
        self.prefix, self.review, self.source = prefix, review, PurePath(review.match.path).name
        self.games = [list(game) for _, game in groupby(stops, lambda stop: stop.game.index)]
        self.chart = _chart(review, [stop for stop in stops if stop.is_listed])
        self.mistakes = [by_address[each.address] for each in listed.mistakes]
        self.cube_decisions = [by_address[each.address] for each in review.cube_decisions]
        self.data = _packed(review, stops)


def review_page(reviews: Sequence[ListedReview], site: Links | None = None) -> str:
    """On a page of one match, `Decision.address` gives the fragment that opens a move."""
    sections = [
        Section(listed, f"match{number}-" if len(reviews) > 1 else "")
        for number, listed in enumerate(reviews, 1)
    ]
    return render(
        "review.html",
        sections=sections,
        site=site,
        choice_rows=_choice_rows,
        ratings_table=ratings_table,
        scoresheet=scoresheet,
        move_rows=move_rows,
        placed_diagnostics=placed_diagnostics,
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
    banner, warning = stop.caveat
    notes = [("warning", warning), *stop.notes] if warning else stop.notes
    unit = "points" if game.rules.is_money else "matches"
    length = 0 if game.is_after_match else game.rules.length
    data: JsonObject = {
        "address": stop.address,
        "game": game.index,
        "move": stop.place.move,
        "isMove": stop.move is not None,
        "isEnd": stop.is_end,
        "isListed": stop.is_listed,
        "banner": banner,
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
    return data | (_decision(stop.card) if stop.card else {})


def _score(points: int, length: int) -> str:
    return count_of(points, "point") + (f", {length - points}-away" if points < length else "")


def _play(state: GameState, steps: Steps, after: Position | None) -> JsonObject:
    on_the_board = tuple(step for step in steps if max(step[:2]) <= BAR)  # a typo may leave it
    return {
        "arrows": arrows_of(state.position.mover, on_the_board),
        "after": after and board_data(state, after),
    }


def _decision(card: Card) -> JsonObject:
    decision, rows = card.decision, _choice_rows(card)
    for row, play in zip(rows, decision.candidates, strict=False):
        row |= _play(decision.state, decision.steps(play.after), play.after)
    # Isolated, so that a right-to-left name cannot reorder the figures beside it.
    left, right = (f"\u2068{safe(card.name(seat))}\u2069" for seat in SEATS)
    return {
        "isCube": decision.cube is not None,
        "isAnswer": decision.kind is Kind.ANSWER,
        "isCounted": decision.counted,
        "quiz": _quiz(decision, rows),
        "grade": decision.grade,
        "verdict": _verdict(card),
        "remarks": card._replace(players=(left, right)).remarks,
        "why": render("why.html", card=card, has_after=True) if card.why or decision.grade else "",
        "choices": rows,
    }


def _verdict(card: Card) -> str:
    decision = card.decision
    if decision.kind is Kind.CHECKER and not round(decision.loss, 3):
        is_forced = len(decision.candidates) < 2 and len(decision.state.legal_actions()) < 2
        return "There was no choice." if is_forced else "The best play."
    return f"{card.judgement.capitalize()}."


def _choice_rows(card: Card, most: int | None = None) -> list[JsonObject]:
    """The choice that was made is among them, however low it ranks."""
    choices = card.choices
    shown = sorted(choices, key=lambda each: not each.is_made)[:most]
    return [_choice_row(each) for each in choices if each in shown]


def _choice_row(choice: Choice) -> JsonObject:
    error, chances = choice.standard_error, choice.chances
    sides = (chances, chances.flipped()) if chances else ()
    # In the quiz, a doubler chooses to double, and not how the double is answered.
    option = choice.name if choice.after else choice.name.partition("/")[0]
    return _loss(choice.loss or 0) | {
        "name": choice.name,
        "option": None if choice.loss is None else option,
        "isBest": choice.is_best,
        "isMade": choice.is_made,
        "equity": f"{choice.equity:+z.3f}",
        "depth": str(choice.depth or ""),
        "error": "" if error is None else f"±{error:.3f}",
        # Wins, gammons and backgammons: the player's, and then the opponent's.
        "chances": [[f"{100 * each:z.1f}" for each in side[:3]] for side in sides] or None,
    }


def _loss(loss: float) -> JsonObject:
    return {"loss": f"{loss:.3f}" if round(loss, 3) else "", "grade": grade_of(loss) or ""}


def _quiz(decision: Decision, rows: Sequence[JsonObject]) -> JsonObject | None:
    """A question that looks the same whatever was done, and whatever is right.

    Only wrong resignations are listed, so they make no question.
    """
    if decision.resignation or len(rows) < 2:
        return None
    losses = {row["option"]: {"loss": row["loss"], "grade": row["grade"]} for row in rows}
    rules, cube, at = decision.state.rules, decision.cube, decision.place.address
    if dice := decision.state.dice:
        question = f"to play {write_dice(dice)}."
        names = sorted(losses, key=lambda name: (_points(name), name), reverse=True)
    elif cube and decision.kind is Kind.ANSWER:
        question, names = "is doubled. Take or pass?", ["take", "pass"]
        if rules.is_money and rules.beavers is not False:
            question, names = "is doubled. Take, pass or beaver?", [*names, "beaver"]
            losses["beaver"] = _loss(max(0, cube.after("beaver") - cube.doubled))
    else:
        question, names, at = "is on roll. Double or not?", ["no double", "double"], f"{at}-cube"
    options = [{"name": name} | losses[name] for name in names]
    return {"address": at, "question": question, "options": options}


def _points(play: str) -> list[int]:
    """Plays are offered in the order of their points, which tells nothing of their rank."""
    return [int(point) for point in re.findall(r"\d+", play.replace("bar", "25"))]
