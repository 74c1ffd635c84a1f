"""All that the review's script shows, worked out here so that the script only has to draw it."""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Sequence

from bganalyze.equity.pr import BLUNDER, ERROR
from bganalyze.render import svg
from bganalyze.render.board import terms
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.review_choices import Choice, choices_of, figures, loss_text, percentages
from bganalyze.render.review_stops import Stop, address
from bganalyze.render.text import decisions
from bganalyze.render.text.terminal import safe
from bganalyze.replay.match import Match
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.review import Review
from bganalyze.rules.cube import LEFT, SEATS, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import play_reaching
from bganalyze.rules.play import Steps
from bganalyze.rules.position import BAR, Position
from bganalyze.rules.spelling import write_dice
from bganalyze.words import count_of

_MOST_PLAYS = 8
_AFTER_THE_MATCH = "This game was played after the match was won, so it does not change the score."


def packed(review: Review, stops: Sequence[Stop]) -> str:
    """JSON, deflated to about a tenth and put in base 64, where no text can pass for markup."""
    data = {
        "players": [safe(review.match.name(seat)) for seat in SEATS],
        "stops": [_stop(review, stop) for stop in stops],
    }
    return b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()


def _stop(review: Review, stop: Stop) -> JsonObject:
    game, state = stop.game, stop.state
    place = "the end" if stop.is_end else f"move {stop.place.move}"
    luck = review.luck.get(stop.place) if stop.move else None
    warnings = filter(None, (stop.doubt, _AFTER_THE_MATCH * stop.is_after_the_match))
    notes = [*(("warning", text) for text in warnings), *stop.notes]
    length = 0 if stop.is_after_the_match else game.rules.length
    data: JsonObject = {
        "address": stop.address,
        "game": game.index,
        "move": stop.place.move,
        "isMove": stop.move is not None,
        "isEnd": stop.is_end,
        "isListed": stop.is_listed,
        "isDoubtful": bool(stop.doubt and state),
        "seat": stop.seat,
        "text": "does not double" if stop.text == "no double" else stop.text,
        "place": f"Game {game.number}, {place}. {terms(game.start)}.",
        "score": [_score(points, length) for points in stop.score],
        "luck": f"The roll's luck is {luck.equity:+z.3f}." if luck else "",
        "notes": [(kind, safe(text)) for kind, text in notes],
        "verdict": "" if stop.is_end else "Not rated.",
        "choices": [],
    }
    if state:
        data |= _board(state, state.position) | {
            "turn": state.seat,
            "dice": state.dice,
            "cube": svg.shown_cube(state),
            "xgid": state.xgid if state.position.is_possible else "",
        }
        if stop.move and state.dice:
            data["play"] = _play(state, stop.move.steps, stop.move.after)
    return data | (_decision(review.match, stop, stop.decision) if stop.decision else {})


def _score(points: int, length: int) -> str:
    return count_of(points, "point") + (f", {length - points}-away" if points < length else "")


def _board(state: GameState, position: Position) -> JsonObject:
    """Both sides by seat, of a position that is seen by the player on roll."""
    position = position if state.seat == LEFT else position.flipped()
    return {"sides": [list(side) for side in position], "pips": position.pips}


def _play(state: GameState, steps: Steps, after: Position | None) -> JsonObject:
    on_the_board = tuple(step for step in steps if max(step[:2]) <= BAR)  # a typo may leave it
    return {
        "arrows": svg.arrows_of(state.position.mover, on_the_board),
        "after": after and _board(state, after),
    }


def _decision(match: Match, stop: Stop, decision: Decision) -> JsonObject:
    choices = choices_of(decision, _MOST_PLAYS, stop.answer)
    return {
        "isCube": decision.cube is not None,
        "isAnswer": decision.kind is Kind.ANSWER,
        "isCounted": decision.counted,
        "quiz": _quiz(stop, decision, choices),
        "grade": decision.grade,
        "verdict": _verdict(decision),
        "remarks": _remarks(match, decision),
        "choices": [_choice(decision.state, choice) for choice in choices],
    }


def _quiz(stop: Stop, decision: Decision, choices: Sequence[Choice]) -> JsonObject | None:
    """A question that looks the same whatever was done, and whatever is right.

    Only wrong resignations are listed, so they make no question.
    """
    if decision.resignation or len(choices) < 2:
        return None
    losses = {_option(each): each.loss for each in choices if each.loss is not None}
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
    options = [
        {"name": name, "loss": loss_text(losses[name]), "grade": _grade(losses[name])}
        for name in names
    ]
    return {"address": at, "question": question, "options": options}


def _points(play: str) -> list[int]:
    """Plays are offered in the order of their points, which tells nothing of their rank."""
    return [int(point) for point in re.findall(r"\d+", play.replace("bar", "25"))]


def _grade(loss: float) -> str:
    return "blunder" if loss >= BLUNDER else "error" if loss >= ERROR else ""


def _verdict(decision: Decision) -> str:
    state = decision.state
    if decision.kind is Kind.CHECKER and not round(decision.loss, 3):
        is_forced = len(decision.candidates) < 2 and len(state.legal_actions()) < 2
        return "There was no choice." if is_forced else "The best play."
    return f"{decisions.judgement(decision).capitalize()}."


def _remarks(match: Match, decision: Decision) -> list[str]:
    def name(seat: Seat) -> str:
        # Isolated, so that a right-to-left name cannot reorder the figures beside it.
        return f"\N{FIRST STRONG ISOLATE}{safe(match.name(seat))}\N{POP DIRECTIONAL ISOLATE}"

    if decision.cube:
        taker = name(other(decision.state.seat))
        return decisions.cube_reasons(decision.cube, taker, decision.kind)
    if decision.resignation:
        return decisions.resignation_reasons(decision, name(decision.seat))
    return decisions.play_notes(decision.state, decision.candidates)


def _choice(state: GameState, choice: Choice) -> JsonObject:
    data: JsonObject = {
        "name": choice.name,
        "option": _option(choice),
        "isBest": choice.is_best,
        "isMade": choice.is_made,
        "grade": _grade(choice.loss or 0),
        "chances": choice.chances and percentages(choice.chances),
        **figures(choice),
    }
    if choice.after and state.dice:
        data |= _play(state, play_reaching(state.position, state.dice, choice.after), choice.after)
    return data


def _option(choice: Choice) -> str:
    """A doubler chooses to double, and not how the double is answered."""
    return choice.name if choice.after else choice.name.partition("/")[0]
