"""A scored event as a person reads it: in a terminal, on a page, in a workbook or a forum post."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import set_cell_size

from bganalyze.app.standings import EventReport, described, outcome_of, reading_of
from bganalyze.render.tables import Document, as_text
from bganalyze.render.terminal import Styler, safe, width
from bganalyze.reports.event import EVENT_SPECS, EVENT_TABLES
from bganalyze.reports.table import AnySpec, Table, names_of
from bganalyze.tournament.draw import Bracket, Tie
from bganalyze.tournament.stage import Stage
from bganalyze.words import count_of

# Places in a knockout do not come from these, so a reader is spared them.
_NOT_FOR_A_KNOCKOUT = "points", "points_for", "points_against", "byes"
PASTE = "To confirm these names, make this the [aliases] table of the event file:"
# Unless they are asked for, a terminal is spared these tables, and the bracket of a larger draw.
_LONG_TABLES, _MOST_IN_A_BRACKET = ("progress", "results"), 32
_PAGE = 80  # columns, in a file or a pipe
_LONGEST_HEADING = 14
_SHORTEST_NAME = 14
_AROUND_A_NAME = 4  # the joint before it, and the line after it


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
    report: EventReport, chosen: Sequence[AnySpec], is_narrow: bool = False, is_brief: bool = False
) -> EventView:
    """The chosen tables, or else those that have something to say."""
    scored, main = report.scored, report.scored.main
    tables = [report.table(spec.name) for spec in chosen] or list(_usual_tables(report, is_brief))
    names, notes, has_parts = [table.name for table in tables], scored.notes, len(scored.stages) > 1
    stages = []
    if is_brief:
        notes = [*notes, f"--table NAME gives more: {names_of(EVENT_TABLES)}."]
        if main and main.brackets and len(main.standings) <= _MOST_IN_A_BRACKET:
            stages = [StageView(main.name if has_parts else "", [], [], main.brackets)]
    elif not chosen and not has_parts:
        stages = [StageView("", [], [], stage.brackets) for stage in scored.stages]
    elif not chosen or "stages" in names:
        stages = [_stage_view(report, stage, is_narrow) for stage in scored.stages]
    by_points = not any(stage.lives for stage in scored.stages)
    tables = [_narrow(table, by_points) for table in tables] if is_narrow else tables
    document = Document(scored.event.name or "Standings", list(_lead(report)), tables, notes)
    # A JSON string is a TOML one.
    write = partial(json.dumps, ensure_ascii=False)
    aliases = [f"{write(name)} = {write(others)}" for name, others in scored.aliases.items()]
    is_offered = scored.nicknames and not report.is_public
    stages_at = names.index("stages") + 1 if "stages" in names else 1
    return EventView(document, stages, stages_at, ["[aliases]", *aliases] if is_offered else [])


def _usual_tables(report: EventReport, is_brief: bool) -> Iterator[Table]:
    """Where there are several stages, each shows its own crosstable or progress."""
    stages = report.scored.stages
    unwanted = {"places", *(_LONG_TABLES if is_brief else ()), *["stages"] * (len(stages) < 2)}
    if len(stages) > 1 or any(stage.brackets for stage in stages):
        unwanted |= {"crosstable", "progress"}
    for spec in (spec for spec in EVENT_TABLES if spec.name not in unwanted):
        if (table := report.table(spec.name)).rows or spec.is_shown_empty:
            yield table


def _narrow(table: Table, by_points: bool) -> Table:
    table = EVENT_SPECS[table.name].narrowed(table)
    if table.name != "standings" or not table.rows:
        return table
    blank = (name for at, name in enumerate(table.names) if all(r[at] is None for r in table.rows))
    unwanted = {*blank, *(_NOT_FOR_A_KNOCKOUT if "status" in table.names and not by_points else ())}
    return table.only([name for name in table.names if name not in unwanted])


def _lead(report: EventReport) -> Iterator[str]:
    scored = report.scored
    yield reading_of(scored)
    if scored.main:
        yield from outcome_of(scored.main, scored.stages)
    elif not all(stage.is_finished for stage in scored.stages):
        yield "It is in progress, so its places may change."
    results = count_of(sum(not result.is_bye for result in scored.results), "result")
    faults = count_of(len(scored.discrepancies), "discrepancy", "discrepancies")
    counts = f"{count_of(len(scored.standings), 'player')}, {results}"
    yield f"{counts}." if report.is_public else f"{counts}, {faults}."
    yield from _method(report, scored.stages[0]) if len(scored.stages) == 1 else ()
    yield from filter(None, [scored.placing])
    if report.method:
        yield f"Rated by {report.method}."
    matches, decisions = scored.event.min_matches, scored.event.min_decisions
    needed = [count_of(matches, "match", "matches")] * bool(matches)
    if needed := needed + [count_of(decisions, "decision")] * bool(decisions):
        yield f"A place on the PR leaderboard needs {' and '.join(needed)}."
    if report.is_public:
        return
    # One player under two names upsets every table, so this comes before them.
    if scored.nicknames:
        names = count_of(len(scored.nicknames), "name")
        yield f"The sheet shows who is behind {names} in the logs. See the aliases below."
    for first, second in scored.near_misses:
        yield f'"{first}" and "{second}" may be one player; if so, add an alias to the event file.'


def _method(report: EventReport, stage: Stage) -> Iterator[str]:
    yield from () if report.is_public else stage.assumptions
    if stage.terms.tie_breaks and not stage.brackets:
        yield f"Ties are broken by {', then '.join(stage.terms.tie_breaks)}."


def _stage_view(report: EventReport, stage: Stage, is_narrow: bool) -> StageView:
    details = (
        report.table(name, stage) for name in ("crosstable", "progress") if not stage.brackets
    )
    shown = [report.table("standings", stage), *[table for table in details if table.rows][:1]]
    shown = [_narrow(table, not stage.lives) for table in shown] if is_narrow else shown
    lead = [f"A{described(stage)[1:]}.", *outcome_of(stage), *_method(report, stage)]
    return StageView(stage.name, lead, shown, stage.brackets)


def _titled(stage: StageView) -> list[Table]:
    return [
        table._replace(title=f"{safe(stage.name)}: {table.title.lower()}") for table in stage.tables
    ]


def event_text(view: EventView, style: Styler) -> str:
    document, at = view.document, view.stages_at
    parts = [as_text(document._replace(tables=document.tables[:at], notes=()), style)]
    for stage in view.stages:
        if stage.tables:
            parts.append(as_text(Document(stage.name, stage.lead, _titled(stage)), style))
        for bracket in stage.brackets:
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
        tables = [report.table("places")]
    return document._replace(
        lead=[*document.lead, *(f"{s.name}: {' '.join(s.lead)}" for s in stages if s.lead)],
        tables=[*document.tables[:at], *tables, *document.tables[at:]],
        notes=[*document.notes, *([PASTE, *aliases] if aliases else [])],
    )


class _Drawing(NamedTuple):
    lines: list[str]
    stem: int  # the line that goes on to the next round


def bracket_text(bracket: Bracket, style: Styler) -> str:
    """Each name has its score in that round. Rounds that do not fit go on in a block below."""
    page = _PAGE if style.columns == Styler().columns else style.columns
    ties = bracket.all_ties()
    name = max(width(safe(tie.name_of(seat))) for tie in ties for seat in (0, 1))
    score = max(len(tie.score_of(seat)) for tie in ties for seat in (0, 1))
    around = _AROUND_A_NAME + score + 1
    heading = min(max(width(safe(each)) for each in bracket.rounds) - score, _LONGEST_HEADING)
    # A name is cut only if one round and its winners would not fit side by side.
    widest = max(_SHORTEST_NAME, (page - around - 2) // 2)
    room = max(_AROUND_A_NAME + 6, min(max(name, heading), widest) + around)
    rounds = len(bracket.rounds)
    most = max(1, (page - min(name, widest) - 2) // room)  # the last column holds the winners
    blocks = -(-rounds // most)
    span = -(-rounds // blocks)
    parts = []
    for last in reversed(range(rounds - 1, -1, -span)):
        first = max(0, last - span + 1)
        titles = (_fitted(safe(title), room - 3) for title in bracket.rounds[first : last + 1])
        lines = [style("".join(f"  {_padded(each, room - 2)}" for each in titles).rstrip(), "bold")]
        for tie in _tops(bracket.ties, first, last):
            drawing = _draw(tie, first, room)
            winner = _fitted(safe(tie.match.winner_name or "?"), page - span * room - 2)
            drawing.lines[drawing.stem] += f" {winner}"
            lines += [line.rstrip() for line in drawing.lines]
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _tops(ties: list[Tie], first: int, last: int) -> Iterator[Tie]:
    """The latest matches within these columns, from the top of the draw down."""
    for tie in ties:
        if tie.column > last:
            yield from _tops(list(filter(None, tie.feeders)), first, last)
        elif tie.column >= first:
            yield tie


def _fitted(text: str, room: int) -> str:
    """The middle is cut, because long names more often begin alike than end alike."""
    if width(text) <= room:
        return text
    start, end = set_cell_size(text, room // 2), set_cell_size(text[::-1], (room - 1) // 2)[::-1]
    return f"{start.rstrip()}…{end.lstrip()}"


def _padded(text: str, room: int, filler: str = " ") -> str:
    return text + filler * (room - width(text))


def _draw(tie: Tie, first: int, room: int) -> _Drawing:
    """Every line is as wide as the columns up to this match's, and ends in its joint."""
    start = (tie.column - first) * room
    upper, lower = (_side(tie, seat, first, room) for seat in (0, 1))
    lines = [*upper.lines, "", *lower.lines]
    stem, top, bottom = len(upper.lines), upper.stem, len(upper.lines) + 1 + lower.stem
    joints = {top: "┐", stem: "├", bottom: "┘"}
    return _Drawing(
        [
            _padded(line, start + room) + joints.get(at, "│" if top < at < bottom else " ")
            for at, line in enumerate(lines)
        ],
        stem,
    )


def _side(tie: Tie, seat: int, first: int, room: int) -> _Drawing:
    feeder, start = tie.feeders[seat], (tie.column - first) * room
    if feeder and feeder.column >= first:
        drawing = _draw(feeder, first, room)
        drawing.lines[drawing.stem] = _padded(drawing.lines[drawing.stem], start + 1, "─")
    else:
        drawing = _Drawing([" " * (start + 1)], 0)
    score = tie.score_of(seat)
    ending = f" {score} " if score else ""
    name = _fitted(safe(tie.name_of(seat) or "?"), room - 3 - len(ending))
    drawing.lines[drawing.stem] += _padded(f" {name} ", room - 1 - len(ending), "─") + ending
    return drawing
