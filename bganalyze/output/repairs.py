"""Ranked repairs, as diffs and as JSON."""

from bganalyze.output.board import draw_board
from bganalyze.output.diagnostics import concise
from bganalyze.output.entries import JsonObject, match_entry
from bganalyze.output.terminal import Paint, indented, safe
from bganalyze.repair.search import Diagnosis, Repair
from bganalyze.replay.match import Match
from bganalyze.words import count_of


def diagnosis_text(match: Match, diagnosis: Diagnosis, paint: Paint) -> str:
    parts = [concise(match, paint) + "".join(f"Note: {safe(note)}.\n" for note in diagnosis.notes)]
    boards_shown = set()
    for number, repair in enumerate(diagnosis.repairs, 1):
        lines = [paint(_title(number, repair), "bold", "blue")]
        for slip in repair.slips:
            lines.append(f"  {safe(slip.described)} ({safe(slip.reason)})")
        lines += _diff(match, repair, paint)
        for board in (slip.board for slip in repair.slips if slip.board):
            if board.position not in boards_shown:
                boards_shown.add(board.position)
                lines += ["", indented(draw_board(board, match.players, paint), 4)]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts) + "\n"


def _title(number: int, repair: Repair) -> str:
    left = f", leaves {count_of(repair.errors_left, 'error')}" if repair.errors_left else ""
    odds = f"{min(repair.confidence, 0.99):.0%}" if repair.confidence >= 0.01 else "under 1%"
    return f"Repair {number}: {repair.certainty} ({odds}){left}"


def menu(path: str, diagnosis: Diagnosis) -> str:
    """A line a repair, since the boards push the best ones off the screen."""
    repairs = enumerate(diagnosis.repairs, 1)
    lines = [path, *(f"  {_title(number, repair)}: {repair.summary}" for number, repair in repairs)]
    return "".join(f"{safe(line)}\n" for line in lines)


def _diff(match: Match, repair: Repair, paint: Paint) -> list[str]:
    def shown(sign: str, number: int, line: str, colour: str) -> str:
        return paint(f"{number:>6} {sign} {safe(line.expandtabs().rstrip())}", colour)

    lines = []
    for number, new_lines in repair.edits:
        old = match.record.lines[number - 1]
        if old not in new_lines:
            lines.append(shown("-", number, old, "red"))
        lines += [
            shown(" ", number, new, "dim") if new == old else shown("+", number, new, "green")
            for new in new_lines
        ]
    return lines


def diagnosis_entry(match: Match, diagnosis: Diagnosis) -> JsonObject:
    repairs = [
        {
            "summary": repair.summary,
            "edits": [edit._asdict() for edit in repair.edits],
            "reasons": [slip.reason for slip in repair.slips],
            "confidence": round(repair.confidence, 4),
            "errors_left": repair.errors_left,
            "lets_stand": repair.lets_stand,
        }
        for repair in diagnosis.repairs
    ]
    return match_entry(match) | {"repairs": repairs, "notes": diagnosis.notes}
