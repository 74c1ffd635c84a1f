"""Ranked repairs, as diffs and as JSON."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bganalyze.render.board import draw_board
from bganalyze.render.files.match_json import JsonObject, match_json
from bganalyze.render.terminal import Styler, indented, safe
from bganalyze.render.text.check import concise
from bganalyze.repair.search import Diagnosis, Repair
from bganalyze.replay.match import Match
from bganalyze.words import count_of


def diagnosis_text(match: Match, diagnosis: Diagnosis, style: Styler) -> str:
    parts = [concise(match, style) + "".join(f"Note: {safe(note)}.\n" for note in diagnosis.notes)]
    boards_shown = set()
    for number, repair in enumerate(diagnosis.repairs, 1):
        lines = [style(_title(number, repair), "bold", "blue")]
        for typo in repair.typos:
            lines.append(f"  {safe(typo.described)} ({safe(typo.reason)})")
        lines += _diff(match, repair, style)
        for board in (typo.board for typo in repair.typos if typo.board):
            if board.position not in boards_shown:
                boards_shown.add(board.position)
                lines += ["", indented(draw_board(board, match.players, style), 4)]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts) + "\n"


def _title(number: int, repair: Repair) -> str:
    cautions = "".join(f", {caution}" for caution in repair.cautions)
    odds = f"{min(repair.confidence, 0.99):.0%}" if repair.confidence >= 0.01 else "under 1%"
    return f"Repair {number}: {repair.certainty} ({odds}){cautions}"


def menu(path: str, repairs: Sequence[Repair]) -> str:
    """A line a repair, since the boards push the best ones off the screen."""
    lines = (f"  {_title(number, each)}: {each.summary}" for number, each in enumerate(repairs, 1))
    return "".join(f"{safe(line)}\n" for line in (path, *lines))


def _diff(match: Match, repair: Repair, style: Styler) -> list[str]:
    lines = []
    for number, new_lines in repair.edits:
        old = match.record.lines[number - 1]
        for line in new_lines if old in new_lines else (old, *new_lines):
            sign = "+" if line != old else " " if old in new_lines else "-"
            text = f"{number:>6} {sign} {safe(line.expandtabs().rstrip())}"
            lines.append(style(text, {"+": "green", "-": "red", " ": "dim"}[sign]))
    return lines


def diagnosis_json(match: Match, diagnosis: Diagnosis) -> JsonObject:
    repairs = [
        {
            "summary": repair.summary,
            "edits": [edit._asdict() for edit in repair.edits],
            "reasons": [typo.reason for typo in repair.typos],
            "confidence": round(repair.confidence, 4),
            "certainty": repair.certainty,
            "cautions": repair.cautions,
            "errors_left": repair.errors_left,
            "lets_stand": repair.lets_stand,
        }
        for repair in diagnosis.repairs
    ]
    return match_json(match) | {"repairs": repairs, "notes": diagnosis.notes}


def applied_text(path: str, backup: Path, matches: Sequence[Match], style: Styler) -> str:
    is_valid = all(match.valid for match in matches)
    verb = "Repaired" if is_valid else "Edited"
    state = "It is now valid" if is_valid else "Errors remain"
    done = f"{verb} {path}; the original is {backup}. {state}."
    return f"{safe(done)}\n" + "".join(concise(match, style) for match in matches)


def closing_count(totals: Counter[str], is_applying: bool) -> str:
    line = f"{totals['valid']:,} valid, {totals['repaired']:,} repaired, "
    line += f"{totals['invalid']:,} with errors."
    if totals["offered"] and not is_applying:
        offered = count_of(totals["offered"], "match has", "matches have")
        line += f" {offered} a repair on offer; --apply N makes it."
    return line + "\n"
