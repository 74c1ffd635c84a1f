"""One position in full: its board, IDs, legal plays and, if asked for, the engine's view."""

import textwrap
from typing import NamedTuple

from bganalyze.analysis.study import Opinion
from bganalyze.notation.gnu_id import write_gnu_id
from bganalyze.notation.plays import write_play
from bganalyze.notation.xgid import write_xgid
from bganalyze.output import decisions
from bganalyze.output.board import draw_board
from bganalyze.output.entries import Entry
from bganalyze.output.review import method_entry
from bganalyze.output.tables import text_table
from bganalyze.output.terminal import Paint, safe
from bganalyze.record import StoredAnalysis
from bganalyze.replay.match import seat_name
from bganalyze.rules.cube import other
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.position import Position
from bganalyze.rules.situation import Situation
from bganalyze.words import counted

_TEXT_WIDTH = 80


class Shown(NamedTuple):
    situation: Situation
    players: tuple[str, str]
    caption: str = ""  # where in a file this is, and what was done there
    played: Position | None = None
    stored: StoredAnalysis | None = None


def _plays(situation: Situation) -> list[str]:
    plays = legal_plays(situation.position, situation.dice).values() if situation.dice else ()
    return [write_play(play) for play in plays if play]


def position_text(shown: Shown, opinion: Opinion | None, paint: Paint) -> str:
    situation = shown.situation
    parts = [
        paint(safe(shown.caption), "bold"),
        draw_board(situation, shown.players, paint),
        f"{write_xgid(situation)}\nGNU ID: {write_gnu_id(situation)}",
    ]
    if situation.dice:
        # No-break spaces keep each play on one line.
        plays = [play.replace(" ", "\xa0") for play in _plays(situation)]
        listing = (
            f"{counted(len(plays), 'legal play')}: {', '.join(plays)}"
            if plays
            else "No legal play."
        )
        parts.append(
            textwrap.fill(listing, _TEXT_WIDTH, subsequent_indent="  ").replace("\xa0", " ")
        )
    if opinion:
        if opinion.candidates:
            parts.append(decisions.plays_text(situation, opinion.candidates, shown.played, paint))
        if opinion.cube:
            taker = safe(seat_name(shown.players, other(situation.seat)))
            table = text_table(decisions.cube_table(opinion.cube), paint)
            parts.append("\n".join([table, *decisions.cube_reasons(opinion.cube, taker)]))
        elif not situation.dice:
            parts.append("There is no cube decision here.")
        parts.append(f"Rated by {opinion.method}.")
    return "\n\n".join(filter(None, parts)) + "\n"


def position_entry(shown: Shown, opinion: Opinion | None) -> Entry:
    situation = shown.situation
    entry: Entry = {
        "xgid": write_xgid(situation),
        "gnu_id": write_gnu_id(situation),
        "pips": situation.position.pips,
        "plays": _plays(situation),
        "on_roll": situation.seat,
        "dice": situation.dice,
        "cube": situation.cube._asdict(),
        "score": situation.score,
        "length": situation.rules.length,
        "crawford": situation.crawford,
    }
    if opinion:
        entry["analysis"] = method_entry(opinion.method) | {
            "plays": decisions.candidate_entries(situation, opinion.candidates),
            "cube": decisions.cube_entry(opinion.cube) if opinion.cube else None,
        }
    return entry
