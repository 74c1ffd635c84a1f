"""One position in full: its board, IDs, legal plays and, if asked for, the engine's view."""

import textwrap
from collections.abc import Iterator

from bganalyze.app.show import PositionView
from bganalyze.engine.evaluation import Level
from bganalyze.render.board import draw_board
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.text import decisions
from bganalyze.render.text.review import method_json
from bganalyze.render.text.terminal import Styler, safe
from bganalyze.review.decisions import Kind
from bganalyze.review.study import PositionAnalysis
from bganalyze.rules.cube import other, seat_name
from bganalyze.rules.ids import write_gnu_id, write_xgid
from bganalyze.rules.plays import write_play
from bganalyze.words import count_of

_TEXT_WIDTH = 80
_MOST_PLAYS_UNDER_A_RANKING = 20  # more would push the ranking off the screen


def position_text(view: PositionView, analysis: PositionAnalysis | None, style: Styler) -> str:
    state = view.state
    parts = [
        style(safe(view.caption), "bold"),
        draw_board(state, view.players, style),
        f"{write_xgid(state)}\nGNU ID: {write_gnu_id(state)}",
        decisions.comment_text(view.comments),
        *(_analysis(view, analysis, style) if analysis else ()),
        _legal_plays(view, is_ranked=analysis is not None) if state.dice else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _analysis(view: PositionView, analysis: PositionAnalysis, style: Styler) -> Iterator[str]:
    state = view.state
    if wrong := analysis.resignation:
        done = f"{safe(seat_name(view.players, wrong.seat))} {decisions.what_was_done(wrong)}"
        reasons = decisions.decision_text(wrong, view.players, style)
        yield f"{done}: {decisions.judgement(wrong)}.\n{reasons}"
    if analysis.candidates:
        yield decisions.plays_text(state, analysis.candidates, view.played, style)
    if analysis.cube:
        taker = safe(seat_name(view.players, other(state.seat)))
        kind = Kind.ANSWER if state.offer else Kind.DOUBLE
        missed = "no double" if state.dice else ""
        cube = decisions.cube_text(analysis.cube, taker, kind, view.made or missed, style)
        yield f"A double was missed before this roll.\n{cube}" if missed else cube
    elif not state.dice and not wrong:
        yield "There is no cube decision here."
    yield f"Rated by {analysis.method}."
    if analysis.method.level is Level.ROLLOUT and (view.played or view.made):
        yield "A match's rating rolls this move out only if the standard level calls it a mistake."


def _legal_plays(view: PositionView, is_ranked: bool) -> str:
    # No-break spaces keep each play on one line.
    plays = [play.replace(" ", "\xa0") for play in map(write_play, view.plays)]
    count = count_of(len(plays), "legal play")
    if is_ranked and len(plays) > _MOST_PLAYS_UNDER_A_RANKING:
        return f"There are {count}. Leave out --analyze to list them all."
    sentence = f"{count}: {', '.join(plays)}" if plays else "No legal play."
    return textwrap.fill(sentence, _TEXT_WIDTH, subsequent_indent="  ").replace("\xa0", " ")


def position_json(view: PositionView, analysis: PositionAnalysis | None) -> JsonObject:
    state = view.state
    content: JsonObject = {
        "xgid": write_xgid(state),
        "gnu_id": write_gnu_id(state),
        "pips": state.position.pips,
        "plays": list(map(write_play, view.plays)),
        "players": view.players,
        "on_roll": state.seat,
        "dice": state.dice,
        "cube": state.cube._asdict(),
        "score": state.score,
        "length": state.rules.length,
        "crawford": state.crawford,
        "comments": list(view.comments),
    }
    if analysis:
        content["analysis"] = method_json(analysis.method) | {
            "plays": decisions.candidates_json(state, analysis.candidates),
            "cube": decisions.cube_json(analysis.cube) if analysis.cube else None,
        }
        if wrong := analysis.resignation:
            content["analysis"]["resignation"] = {"made": wrong.made, "loss": wrong.loss}
    return content
