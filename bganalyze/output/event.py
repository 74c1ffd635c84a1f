"""A scored event, as a document and as JSON."""

from typing import Any

from bganalyze.engines.method import RatingMethod
from bganalyze.output.document import Document
from bganalyze.output.review import method_entry
from bganalyze.reports.event_tables import standings_tables
from bganalyze.reports.frames import plain_table
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.words import count_of


def event_document(scored: ScoredEvent, method: RatingMethod | None) -> Document:
    event = scored.event
    counts = (
        count_of(len(scored.standings), "player"),
        count_of(len(scored.results), "result"),
        count_of(len(scored.discrepancies), "discrepancy", "discrepancies"),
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


def event_entry(
    document: Document, scored: ScoredEvent, method: RatingMethod | None
) -> dict[str, Any]:
    return {table.name: table.records() for table in document.tables} | {
        "alias_suggestions": scored.alias_suggestions,
        "notes": scored.notes,
        "analysis": method_entry(method) if method else None,
    }
