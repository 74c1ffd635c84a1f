"""A report, as a document and as JSON."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bganalyze.engines.method import RatingMethod
from bganalyze.render.files.document import Document
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.text.review import method_json
from bganalyze.reports.headline import Totals
from bganalyze.words import count_of

if TYPE_CHECKING:
    from bganalyze.reports.report import Report


def report_document(
    report: "Report",
    totals: Totals,
    method: RatingMethod | None,
    players: Sequence[str],
    min_loss: float | None,
) -> Document:
    lead = [*_filter_lines(players, min_loss), *_headline(totals)]
    lead += [f"Rated by {method}."] if method else []
    return Document("Match report", lead, report.tables(), report.notes)


def report_json(
    document: Document,
    totals: Totals,
    method: RatingMethod | None,
    players: Sequence[str],
    min_loss: float | None,
) -> JsonObject:
    """For `json_pieces`, which spells the tables out."""
    return {
        "tables": {table.name: table for table in document.tables},
        "findings": {table.name: table.lead for table in document.tables if table.lead},
        "totals": totals._asdict(),
        "filters": {"players": players, "min_loss": min_loss},
        "notes": document.notes,
    } | ({"analysis": method_json(method)} if method else {})


def _headline(totals: Totals) -> list[str]:
    verdicts = f"{totals.valid:,} valid, {totals.invalid:,} invalid"
    if totals.unreadable:
        verdicts += f", and {count_of(totals.unreadable, 'unreadable file')}"
    lines = [f"{count_of(totals.matches, 'match', 'matches')}: {verdicts}."]
    if totals.decided < totals.valid:
        decided = count_of(totals.decided, "decided match", "decided matches")
        unfinished = count_of(totals.unfinished, "unfinished match", "unfinished matches")
        sessions = count_of(totals.money_sessions, "money session")
        lines.append(f"The valid records hold {decided}, {unfinished} and {sessions}.")
    if totals.copies:
        copies = count_of(totals.copies, "copy", "copies")
        lines.append(f"These counts leave out {copies}: a match that was saved twice counts once.")
    return lines


def _filter_lines(players: Sequence[str], min_loss: float | None) -> list[str]:
    lines = []
    if players:
        lines.append(f"This report is filtered: it covers only {' and '.join(players)}.")
    if min_loss is not None:
        lines.append(
            "The mistakes, decisions and cube errors are filtered: "
            f"only losses of {min_loss:g} or more are listed."
        )
    return lines
