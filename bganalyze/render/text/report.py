"""A report as a document: the answer in brief, or the tables in full."""

from collections.abc import Iterator, Sequence
from typing import Any

from bganalyze.engine.method import RatingMethod
from bganalyze.render.files.analysis_json import method_json
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.tables import Document
from bganalyze.reports import columns, faults, listing, ratings, results
from bganalyze.reports.career import FEWEST_MATCHES
from bganalyze.reports.report import Report, date_notes
from bganalyze.reports.table import Table, names_of, prose, text
from bganalyze.words import count_of

# These keep an overview within 60 lines, however many matches there are.
_PLAYERS, _MISTAKES, _FILES = 8, 4, 5
_SENTENCES = {"form": 1, "leaks": 2, "luck": 1}  # how many of each table's findings lead


def report_document(
    report: Report, tables: Sequence[Table], method: RatingMethod | None
) -> Document:
    return Document("Match report", list(_lead(report, method)), tables, report.notes)


def report_json(report: Report, method: RatingMethod | None) -> JsonObject:
    """For `json_pieces`, which spells the tables out."""
    tables = report.data()
    return {
        "tables": {table.name: table for table in tables},
        "findings": {table.name: table.lead for table in tables if table.lead},
        "totals": report.scope.totals,
        "filters": {"players": report.play.players, "min_loss": report.play.min_loss}
        | report.scope.period.terms,
        "notes": report.notes,
    } | ({"analysis": method_json(method)} if method else {})


def overview(report: Report, method: RatingMethod | None) -> Document:
    """Who played how well, what cost most, and which files are at fault."""
    who = _ratings(report) if method else None
    if not who or not who.rows:
        who = results.players.narrowed(report.table(results.players)).head(_PLAYERS)
    tables = [who, *([_mistakes(report)] if method else []), _faults(report)]
    more = f"--table NAME gives a table in full: {names_of(list(report.specs.values()))}."
    notes = [*_left_out(report), *date_notes(report.scope), more]
    notes += [] if method else ["--analyze rates the play."]
    lead = list(_lead(report, method))
    return Document("Match report", lead, [table for table in tables if table.rows], notes)


def _lead(report: Report, method: RatingMethod | None) -> Iterator[str]:
    totals, players, min_loss = report.scope.totals, report.play.players, report.play.min_loss
    if players:
        yield f"This report is filtered: it covers only {' and '.join(players)}."
    if any(report.scope.period):
        yield f"It covers {report.scope.period}."
    if report.scope.undated:
        yield f"That leaves out {count_of(report.scope.undated, 'match', 'matches')} with no date."
    if min_loss is not None:
        yield f"Among the mistakes and decisions, only losses of {min_loss:g} or more are listed."
    verdicts = f"{totals['valid']:,} valid, {totals['invalid']:,} invalid"
    if totals["unreadable"]:
        verdicts += f", and {count_of(totals['unreadable'], 'unreadable file')}"
    yield f"{count_of(totals['matches'], 'match', 'matches')}: {verdicts}."
    if totals["decided"] < totals["valid"]:
        decided = count_of(totals["decided"], "decided match", "decided matches")
        unfinished = count_of(totals["unfinished"], "unfinished match", "unfinished matches")
        sessions = count_of(totals["money_sessions"], "money session")
        yield f"The valid records hold {decided}, {unfinished} and {sessions}."
    if totals["copies"]:
        copies = count_of(totals["copies"], "copy", "copies")
        yield f"These counts leave out {copies}: a match that was saved twice counts once."
    if method:
        yield f"Rated by {method}."


def _ratings(report: Report) -> Table:
    """Those who played most, the best first. The archive's owner is also summed up in words."""
    table = report.table(ratings.ratings)
    records: list[Any] = table.records()
    busiest = sorted(range(len(records)), key=lambda at: -records[at]["decisions"])[:_PLAYERS]
    shown = table._replace(rows=[table.rows[at] for at in sorted(busiest)])
    careers = report.play.careers
    lead = [
        sentence
        for name, sentences in _SENTENCES.items()
        if len(careers) == 1 and len(careers[0].seats) >= FEWEST_MATCHES
        for sentence in report.findings(careers[0].player, name)[:sentences]
    ]
    more_rows = len(records) - len(busiest)
    title = "Ratings of those who played most" if more_rows else "Ratings"
    title += " (a lower PR is better; low and high are its 95% interval)"
    return ratings.ratings.narrowed(shown)._replace(title=title, lead=lead, more_rows=more_rows)


def _mistakes(report: Report) -> Table:
    table, rows = report.table(listing.mistakes).head(_MISTAKES), []
    for row in table.records():
        dice = f"{row['dice']}: " if row["kind"] == "checker" else ""
        what = f"{row['player']} chose {dice}{row['made']} instead of {row['best']}"
        rows.append((row["loss"], f"{what} ({row['place']})", row["reason"]))
    shown = columns.LOSS, prose("mistake", "Who did what, and where."), listing.REASONS[0]
    return table._replace(title="Costliest mistakes", columns=shown, rows=rows)


def _faults(report: Report) -> Table:
    """A file with only warnings is not at fault."""
    table = report.table(faults.faults_by_file)
    rows = [
        (f"{row['path']}:{row['line']}" if row["line"] else row["path"], row["first"])
        for row in table.records()
        if row["errors"]
    ]
    shown = text("file", "The file, and the line."), prose("first_error", "What is wrong there.")
    return table._replace(title="Files at fault", columns=shown, rows=rows).head(_FILES)


def _left_out(report: Report) -> Iterator[str]:
    gaps = (each.left_out for each in report.play.matches.values())
    if partial := sum(not all(gap.is_harmless for gap in own) for own in gaps):
        matches = count_of(partial, "match", "matches")
        yield f"{matches} could not be rated in full. The left-out table says why."
