"""What `find` found, as text or a file of tables."""

from collections.abc import Iterable, Iterator

from bganalyze.app.report import Found
from bganalyze.engine.method import RatingMethod
from bganalyze.render.cards import Card, card_of, card_text, judgement_text
from bganalyze.render.files.analysis_json import method_json
from bganalyze.render.files.document import rendered
from bganalyze.render.files.match_json import json_pieces
from bganalyze.render.tables import Document
from bganalyze.render.terminal import Styler, safe
from bganalyze.reports.table import Column, ColumnType, Table

_HINT = (
    "`show PLACE --why` explains a decision, --format boards draws the positions, "
    "and --output FILE.apkg makes an Anki deck."
)
_SCORE = Column("away", ColumnType.TEXT, "The points needed, the player's first.")
_SHOWN = "distance player position_type away dice made best loss place reason"


def find_document(found: Found, method: RatingMethod) -> Document:
    notes = ["--top N lists more."] if found.table.more_rows else []
    return Document("Decisions to study", [f"Rated by {method}."], [found.table], notes)


def find_text(
    found: Found, method: RatingMethod, form: str, style: Styler, is_saved: bool
) -> str | bytes | Iterable[str]:
    """A whole file, or text in pieces."""
    table, document = found.table, find_document(found, method)
    match form:
        case "json":
            total = len(table.rows) + table.more_rows
            extras = {"found": total, "findings": table.lead, "analysis": method_json(method)}
            return json_pieces({"decisions": table, **extras})
        case "xgid":
            at = table.names.index("xgid")
            return (f"{row[at]}\n" for row in table.rows)
        case "boards":
            return _boards(document, cards_of(found), style)
        case "txt" | "md" if not table.rows:
            document = document._replace(lead=[*document.lead, *table.lead], tables=[])
        case "txt" | "md":
            notes = [" ".join([*document.notes, _HINT])] if form == "txt" else document.notes
            document = document._replace(tables=[_narrowed(table)], notes=notes)
    return rendered(document, form, style, is_saved)


def cards_of(found: Found) -> list[Card]:
    return list(map(card_of, found.table.records(), found.decisions()))


def _narrowed(table: Table) -> Table:
    """The columns that fit a terminal."""
    columns = {column.name: column for column in (*table.columns, _SCORE)}
    shown, rows = [columns[name] for name in _SHOWN.split() if name in columns], []
    for row in table.records():
        row["away"] = f"{row['away']},{row['opponent_away']}" if row["length"] else "money"
        rows.append([row[column.name] for column in shown])
    return table._replace(columns=shown, rows=rows)


def _boards(document: Document, cards: Iterable[Card], style: Styler) -> Iterator[str]:
    [table] = document.tables
    yield "\n".join([style(document.title, "bold"), *map(safe, (*document.lead, *table.lead)), ""])
    for card, (place,) in zip(cards, table.only(["place"]).rows, strict=True):
        heading = style(safe(f"{card.player} {card.done}"), "bold"), judgement_text(card, style)
        source = style(safe(f"{card.occasion} ({place})"), "dim")
        yield "\n".join(["", *heading, *card.reasons, source, "", card_text(card, style), ""])
    if table.more_rows:
        yield f"\n... and {table.more_rows:,} more. {' '.join(document.notes)}\n"
