"""One position in full: its board, IDs, legal plays and, if asked for, the engine's view."""

import textwrap

from bganalyze.app.show import PositionView
from bganalyze.notation.gnu_id import write_gnu_id
from bganalyze.notation.xgid import write_xgid
from bganalyze.output import decisions
from bganalyze.output.board import draw_board
from bganalyze.output.match_json import JsonObject
from bganalyze.output.review import method_json
from bganalyze.output.tables import text_table
from bganalyze.output.terminal import Styler, safe
from bganalyze.review.study import PositionAnalysis
from bganalyze.rules.cube import other, seat_name
from bganalyze.rules.spelling import write_play
from bganalyze.words import count_of

_TEXT_WIDTH = 80


def position_text(view: PositionView, analysis: PositionAnalysis | None, style: Styler) -> str:
    state = view.state
    parts = [
        style(safe(view.caption), "bold"),
        draw_board(state, view.players, style),
        f"{write_xgid(state)}\nGNU ID: {write_gnu_id(state)}",
    ]
    if state.dice:
        # No-break spaces keep each play on one line.
        plays = [play.replace(" ", "\xa0") for play in map(write_play, view.plays)]
        sentence = (
            f"{count_of(len(plays), 'legal play')}: {', '.join(plays)}"
            if plays
            else "No legal play."
        )
        parts.append(
            textwrap.fill(sentence, _TEXT_WIDTH, subsequent_indent="  ").replace("\xa0", " ")
        )
    if analysis:
        if analysis.candidates:
            parts.append(decisions.plays_text(state, analysis.candidates, view.played, style))
        if analysis.cube:
            taker = safe(seat_name(view.players, other(state.seat)))
            table = text_table(decisions.cube_table(analysis.cube), style)
            parts.append("\n".join([table, *decisions.cube_reasons(analysis.cube, taker)]))
        elif not state.dice:
            parts.append("There is no cube decision here.")
        parts.append(f"Rated by {analysis.method}.")
    return "\n\n".join(filter(None, parts)) + "\n"


def position_json(view: PositionView, analysis: PositionAnalysis | None) -> JsonObject:
    state = view.state
    content: JsonObject = {
        "xgid": write_xgid(state),
        "gnu_id": write_gnu_id(state),
        "pips": state.position.pips,
        "plays": list(map(write_play, view.plays)),
        "on_roll": state.seat,
        "dice": state.dice,
        "cube": state.cube._asdict(),
        "score": state.score,
        "length": state.rules.length,
        "crawford": state.crawford,
    }
    if analysis:
        content["analysis"] = method_json(analysis.method) | {
            "plays": decisions.candidates_json(state, analysis.candidates),
            "cube": decisions.cube_json(analysis.cube) if analysis.cube else None,
        }
    return content
