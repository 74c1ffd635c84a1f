"""A scored event, as a document, as JSON and as a page."""

from collections.abc import Sequence
from typing import Any

from bganalyze.app.standings import EventReport
from bganalyze.output.document import Document, narrowed
from bganalyze.output.review import method_json
from bganalyze.reports.event_tables import EVENT_TABLES
from bganalyze.reports.table import AnySpec
from bganalyze.words import count_of


def event_document(report: EventReport, chosen: Sequence[AnySpec], is_narrow: bool) -> Document:
    """The chosen tables, or else those that have something to say."""
    scored, method = report.scored, report.method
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
    built = {table.name: table for table in report.tables}
    specs = chosen or [
        spec for spec in EVENT_TABLES if built[spec.name].rows or spec.is_shown_empty
    ]
    tables = [narrowed(built[spec.name], spec) if is_narrow else built[spec.name] for spec in specs]
    return Document(event.name or "Standings", lead, tables, scored.notes)


def event_json(report: EventReport) -> dict[str, Any]:
    scored, method = report.scored, report.method
    return {table.name: table.records() for table in report.tables} | {
        "alias_suggestions": scored.alias_suggestions,
        "notes": scored.notes,
        "analysis": method_json(method) if method else None,
    }


def standings_page(document: Document) -> str:
    from bganalyze.output.pages import in_page_order, render  # Jinja is slow to load

    tables = in_page_order(document.tables, EVENT_TABLES)
    return render("standings.html", document=document._replace(tables=tables))
