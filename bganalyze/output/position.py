"""One position in full: its board, IDs, legal plays and, if asked for, the engine's view."""

import textwrap
from typing import NamedTuple

from bganalyze.equity.values import StoredAnalysis
from bganalyze.notation.gnu_id import write_gnu_id
from bganalyze.notation.xgid import write_xgid
from bganalyze.output import decisions
from bganalyze.output.board import draw_board
from bganalyze.output.entries import JsonObject
from bganalyze.output.review import method_entry
from bganalyze.output.tables import text_table
from bganalyze.output.terminal import Paint, safe
from bganalyze.review.study import PositionAnalysis
from bganalyze.rules.cube import other, seat_name
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.position import Position
from bganalyze.rules.spelling import write_play
from bganalyze.words import count_of

_TEXT_WIDTH = 80


class PositionView(NamedTuple):
    state: GameState
    players: tuple[str, str]
    caption: str = ""  # where in a file this is, and what was done there
    played: Position | None = None
    stored: StoredAnalysis | None = None


def _plays(state: GameState) -> list[str]:
    plays = legal_plays(state.position, state.dice).values() if state.dice else ()
    return [write_play(play) for play in plays if play]


def position_text(shown: PositionView, opinion: PositionAnalysis | None, paint: Paint) -> str:
    state = shown.state
    parts = [
        paint(safe(shown.caption), "bold"),
        draw_board(state, shown.players, paint),
        f"{write_xgid(state)}\nGNU ID: {write_gnu_id(state)}",
    ]
    if state.dice:
        # No-break spaces keep each play on one line.
        plays = [play.replace(" ", "\xa0") for play in _plays(state)]
        listing = (
            f"{count_of(len(plays), 'legal play')}: {', '.join(plays)}"
            if plays
            else "No legal play."
        )
        parts.append(
            textwrap.fill(listing, _TEXT_WIDTH, subsequent_indent="  ").replace("\xa0", " ")
        )
    if opinion:
        if opinion.candidates:
            parts.append(decisions.plays_text(state, opinion.candidates, shown.played, paint))
        if opinion.cube:
            taker = safe(seat_name(shown.players, other(state.seat)))
            table = text_table(decisions.cube_table(opinion.cube), paint)
            parts.append("\n".join([table, *decisions.cube_reasons(opinion.cube, taker)]))
        elif not state.dice:
            parts.append("There is no cube decision here.")
        parts.append(f"Rated by {opinion.method}.")
    return "\n\n".join(filter(None, parts)) + "\n"


def position_entry(shown: PositionView, opinion: PositionAnalysis | None) -> JsonObject:
    state = shown.state
    entry: JsonObject = {
        "xgid": write_xgid(state),
        "gnu_id": write_gnu_id(state),
        "pips": state.position.pips,
        "plays": _plays(state),
        "on_roll": state.seat,
        "dice": state.dice,
        "cube": state.cube._asdict(),
        "score": state.score,
        "length": state.rules.length,
        "crawford": state.crawford,
    }
    if opinion:
        entry["analysis"] = method_entry(opinion.method) | {
            "plays": decisions.candidate_entries(state, opinion.candidates),
            "cube": decisions.cube_entry(opinion.cube) if opinion.cube else None,
        }
    return entry
