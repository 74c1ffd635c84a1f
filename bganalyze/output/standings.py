"""A scored event, as a document and as JSON."""

from typing import Any

from bganalyze.analysis.method import Method
from bganalyze.output.document import Document
from bganalyze.output.review import method_entry
from bganalyze.reports.frames import plain_table
from bganalyze.reports.standings import standings_tables
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.words import counted


def event_document(scored: ScoredEvent, method: Method | None) -> Document:
    event = scored.event
    counts = (
        counted(len(scored.standings), "player"),
        counted(len(scored.results), "result"),
        counted(len(scored.discrepancies), "discrepancy", "discrepancies"),
    )
    lead = [f"{', '.join(counts)}."]
    if event.tie_breaks:
        lead.append(f"Ties are broken by {', then '.join(event.tie_breaks)}.")
    if method:
        lead.append(f"Rated by {method}.")
    # One player under two names upsets every table, so this comes before them.
    lead += [
        f'"{first}" and "{second}" may be one player; if so, add an alias to the event file.'
        for first, second in scored.alias_suggestions
    ]
    tables = [plain_table(*named) for named in standings_tables(scored).items()]
    return Document(event.name or "Standings", lead, tables, scored.notes)


def event_entry(document: Document, scored: ScoredEvent, method: Method | None) -> dict[str, Any]:
    return {table.name: table.records() for table in document.tables} | {
        "alias_suggestions": scored.alias_suggestions,
        "notes": scored.notes,
        "analysis": method_entry(method) if method else None,
    }
