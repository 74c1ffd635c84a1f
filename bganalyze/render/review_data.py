"""All that the review's script shows, worked out here so that the script only has to draw it."""

import json
import zlib
from base64 import b64encode
from collections.abc import Sequence

from bganalyze.equity.pr import BLUNDER, ERROR
from bganalyze.render import svg
from bganalyze.render.board import terms
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.review_choices import Choice, choices_of, figures, percentages
from bganalyze.render.review_stops import Stop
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
_QUESTIONS = {
    Kind.DOUBLE: "is on roll. Double or not?",
    Kind.ANSWER: "is doubled. Take or pass?",
    Kind.RESIGNATION: "may resign or play on.",
}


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
    score = game.end_score if stop.is_end else game.start_score
    notes = [("warning", stop.doubt)] * bool(stop.doubt) + [*stop.notes]
    data: JsonObject = {
        "address": stop.address,
        "game": game.index,
        "isListed": stop.is_listed,
        "isDoubtful": bool(stop.doubt and state),
        "seat": stop.seat,
        "text": "does not double" if stop.text == "no double" else stop.text,
        "place": f"Game {game.number}, {place}. {terms(game.start)}.",
        "score": [_score(points, game.rules.length) for points in score],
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
    return data | (_decision(review.match, stop.decision) if stop.decision else {})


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


def _decision(match: Match, decision: Decision) -> JsonObject:
    dice, choices = decision.state.dice, choices_of(decision, _MOST_PLAYS)
    is_play = decision.kind is Kind.CHECKER
    return {
        "isCube": decision.cube is not None,
        "isCounted": decision.counted,
        "question": f"to play {write_dice(dice)}."
        if is_play and dice
        else _QUESTIONS[decision.kind],
        "grade": decision.grade,
        "verdict": _verdict(decision),
        "remarks": _remarks(match, decision),
        "choices": [_choice(decision.state, choice) for choice in choices],
    }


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
    loss = choice.loss or 0
    data: JsonObject = {
        "name": choice.name,
        # What the quiz offers. A doubler chooses to double, and not how the double is answered.
        "option": None if choice.loss is None else choice.name if choice.after else _action(choice),
        "isBest": choice.is_best,
        "isMade": choice.is_made,
        "grade": "blunder" if loss >= BLUNDER else "error" if loss >= ERROR else "",
        "chances": choice.chances and percentages(choice.chances),
        **figures(choice),
    }
    if choice.after and state.dice:
        data |= _play(state, play_reaching(state.position, state.dice, choice.after), choice.after)
    return data


def _action(choice: Choice) -> str:
    return choice.name.partition("/")[0]
