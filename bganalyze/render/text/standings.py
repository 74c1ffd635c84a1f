"""A scored event as a person reads it: in a terminal, on a page, in a workbook or a forum post."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bganalyze.app.standings import EventReport, StageReport
from bganalyze.render.text.tables import Document, as_text
from bganalyze.render.text.terminal import Styler, safe
from bganalyze.reports.event_tables import EVENT_SPECS
from bganalyze.reports.table import AnySpec, Table
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.tournament.stages.bracket import Bracket
from bganalyze.tournament.stages.stage import Stage
from bganalyze.words import count_of

_MOST_NAMES_IN_A_SENTENCE = 16
# Places in a knockout do not come from these, so a reader is spared them.
_NOT_FOR_A_KNOCKOUT = "points", "points_for", "points_against", "byes"
PASTE = "To confirm these names, make this the [aliases] table of the event file:"


class StageView(NamedTuple):
    name: str  # empty if the stage is the whole event
    lead: list[str]
    tables: list[Table]
    brackets: list[Bracket]


class EventView(NamedTuple):
    document: Document
    stages: list[StageView]
    stages_at: int  # how many of the document's tables come before the stages
    aliases: list[str]  # lines of TOML to paste


def event_view(
    report: EventReport, chosen: Sequence[AnySpec], is_narrow: bool = False
) -> EventView:
    """The chosen tables, or else those that have something to say."""
    scored, built = report.scored, {table.name: table for table in report.tables}
    names = [spec.name for spec in chosen] or list(_usual_tables(report))
    tables = [_narrow(built[name]) if is_narrow else built[name] for name in names]
    is_staged = len(report.stages) > 1
    stages = [
        _stage_view(each, is_staged or bool(chosen), is_narrow)
        for each in (report.stages if not chosen or "stages" in names else ())
    ]
    document = Document(scored.event.name or "Standings", list(_lead(report)), tables, scored.notes)
    stages_at = names.index("stages") + 1 if "stages" in names else 1
    return EventView(document, stages, stages_at, _alias_lines(scored))


def _usual_tables(report: EventReport) -> Iterator[str]:
    """Where there are several stages, each shows its own crosstable or progress."""
    stages = report.scored.stages
    unwanted = {"places", *(("crosstable", "progress") if len(stages) > 1 else ("stages",))}
    if any(stage.brackets for stage in stages):
        unwanted |= {"crosstable", "progress"}
    for table in report.tables:
        if (table.rows or EVENT_SPECS[table.name].is_shown_empty) and table.name not in unwanted:
            yield table.name


def _narrow(table: Table) -> Table:
    table = EVENT_SPECS[table.name].narrowed(table)
    if table.name != "standings" or not table.rows:
        return table
    blank = (name for at, name in enumerate(table.names) if all(r[at] is None for r in table.rows))
    unwanted = {*blank, *(_NOT_FOR_A_KNOCKOUT if "status" in table.names else ())}
    return table.only([name for name in table.names if name not in unwanted])


def _lead(report: EventReport) -> Iterator[str]:
    scored = report.scored
    counts = (
        count_of(len(scored.standings), "player"),
        count_of(sum(not result.is_bye for result in scored.results), "result"),
        count_of(len(scored.discrepancies), "discrepancy", "discrepancies"),
    )
    yield f"{', '.join(counts)}."
    yield from _stage_lead(scored.stages[0]) if len(scored.stages) == 1 else ()
    yield from filter(None, [scored.placing])
    if report.method:
        yield f"Rated by {report.method}."
    matches, decisions = scored.event.min_matches, scored.event.min_decisions
    needed = [count_of(matches, "match", "matches")] * bool(matches)
    if needed := needed + [count_of(decisions, "decision")] * bool(decisions):
        yield f"A place on the PR leaderboard needs {' and '.join(needed)}."
    # One player under two names upsets every table, so this comes before them.
    if scored.nicknames:
        names = count_of(len(scored.nicknames), "name")
        yield f"The sheet shows who is behind {names} in the logs. See the aliases below."
    for first, second in scored.near_misses:
        yield f'"{first}" and "{second}" may be one player; if so, add an alias to the event file.'


def _stage_lead(stage: Stage) -> Iterator[str]:
    *shorter, longest = stage.lengths or [0]
    lengths = f"{', '.join(map(str, shorter))} and " * bool(shorter) + str(longest)
    title = stage.format.words.capitalize()
    if stage.lives and not stage.is_knockout:
        title += f", out after {count_of(stage.lives, 'loss', 'losses')}"
    if longest or title.lower() != stage.format.words.lower() or not stage.assumptions:
        yield f"{title}{f', in matches to {lengths}' * bool(longest)}."
    yield from stage.assumptions
    if stage.terms.tie_breaks and not stage.brackets:
        yield f"Ties are broken by {', then '.join(stage.terms.tie_breaks)}."
    if not stage.is_finished:
        listed = f", with {count_of(len(stage.fixtures), 'match', 'matches')} still to play"
        yield f"It is in progress{listed * bool(stage.fixtures)}, so its places may change."
        if stage.still_in:
            yield f"Still in: {_names(stage.still_in)}."
    elif winners := stage.winners:
        yield f"{'Winner' if len(winners) == 1 else 'Level in first place'}: {_names(winners)}."


def _names(players: Sequence[str]) -> str:
    is_short = len(players) <= _MOST_NAMES_IN_A_SENTENCE
    return ", ".join(players) if is_short else count_of(len(players), "player")


def _stage_view(report: StageReport, has_section: bool, is_narrow: bool) -> StageView:
    stage, tables, _ = report
    if not has_section:
        return StageView("", [], [], stage.brackets)
    detail = tables["crosstable"] if tables["crosstable"].rows else tables["progress"]
    shown = [tables["standings"], *[detail] * bool(detail.rows and not stage.brackets)]
    shown = list(map(_narrow, shown)) if is_narrow else shown
    return StageView(stage.name, list(_stage_lead(stage)), shown, stage.brackets)


def _alias_lines(scored: ScoredEvent) -> list[str]:
    """With the aliases already given, so that it can replace them. A JSON string is a TOML one."""
    aliases = {name: list(others) for name, others in scored.event.aliases.items()}
    for player, found in groupby(scored.nicknames, lambda each: each.player):
        aliases[player] = [*aliases.get(player, []), *(each.nickname for each in found)]
    lines = (
        " = ".join(json.dumps(part, ensure_ascii=False) for part in entry)
        for entry in aliases.items()
    )
    return ["[aliases]", *lines] if scored.nicknames else []


def _titled(stage: StageView) -> list[Table]:
    return [
        table._replace(title=f"{safe(stage.name)}: {table.title.lower()}") for table in stage.tables
    ]


def event_text(view: EventView, style: Styler) -> str:
    document, at = view.document, view.stages_at
    parts = [as_text(document._replace(tables=document.tables[:at], notes=()), style)]
    for stage in view.stages:
        parts.append(as_text(Document(stage.name, stage.lead, _titled(stage)), style))
        for bracket in stage.brackets:
            from bganalyze.render.text.bracket import bracket_text  # rich is slow to load

            title = bracket.title or "Bracket"
            title = f"{safe(stage.name)}: {title.lower()}" if stage.name else title
            parts.append(f"{style(title, 'bold', 'blue')}\n{bracket_text(bracket, style)}")
    parts.append(as_text(Document("", (), document.tables[at:], document.notes), style))
    parts.append("\n".join([PASTE, *map(safe, view.aliases)]) if view.aliases else "")
    return "\n\n".join(filter(None, (part.strip("\n") for part in parts))) + "\n"


def flattened(report: EventReport, chosen: Sequence[AnySpec], extension: str) -> Document:
    """For a format with no sections. A workbook has all stages' places in one worksheet."""
    document, stages, at, aliases = event_view(report, chosen)
    tables = [table for stage in stages for table in _titled(stage) if extension == "md"]
    if extension == "xlsx" and len(stages) > 1 and not chosen:
        tables = [table for table in report.tables if table.name == "places"]
    return document._replace(
        lead=[*document.lead, *(f"{s.name}: {' '.join(s.lead)}" for s in stages if s.lead)],
        tables=[*document.tables[:at], *tables, *document.tables[at:]],
        notes=[*document.notes, *([PASTE, *aliases] if aliases else [])],
    )
