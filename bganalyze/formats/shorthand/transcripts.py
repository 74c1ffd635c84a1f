"""Tells a transcript from notes, so that asking for shorthand never changes how one is read."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.formats.mat.edits import ROW_NUMBER
from bganalyze.formats.mat.reader import read_mat
from bganalyze.formats.shorthand import has_spare_steps
from bganalyze.formats.shorthand.heading import is_the_shorthand_tag, tag_in
from bganalyze.formats.shorthand.phrases import reads_as_moves
from bganalyze.formats.shorthand.reader import read_notes
from bganalyze.record import GameRecord, Record, UnreadableEntry, WrittenMove
from bganalyze.rules.score import Rules


def read_either(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    """The tag that asks for shorthand is left out, because no file is written in it."""
    records = _read_either(text, overrule)
    for record in records:
        record.tags = {t: v for t, v in record.tags.items() if not is_the_shorthand_tag(t, v)}
        record.comments = [each for each in record.comments if not _is_the_tag(each)]
    return records


def _is_the_tag(remark: str) -> bool:
    """With single quotes, the reader of transcripts takes it for a remark."""
    return bool((tag := tag_in(remark)) and is_the_shorthand_tag(*tag))


def _read_either(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    try:
        records = read_mat(text)
    except UnreadableError:
        return read_notes(text, overrule)
    if not all(map(_is_a_transcript, records)):
        return read_notes(text, overrule)
    if any(map(_is_out_of_step, records)):
        notes = read_notes(text, overrule)
        if _reads_better(notes, records):
            return notes
    return records


def _is_a_transcript(record: Record) -> bool:
    """It names its players, has its moves in rows, and has no cell that only shorthand reads."""
    entries = [entry for game in record.games for entry in game.entries]
    spans = [e.span for e in entries if isinstance(e, WrittenMove) and e.span]
    in_rows = sum(bool(ROW_NUMBER.match(record.lines[span.line - 1])) for span in spans)
    skipped = [entry.text for entry in entries if isinstance(entry, UnreadableEntry)]
    skipped += [
        record.lines[each.span.line - 1]
        for each in record.diagnostics
        if each.code is Code.STRAY_TEXT and each.span
    ]
    first = record.games[0].span.line if record.games and record.games[0].span else 0
    length = record.length_span.line if record.length_span else first
    return (
        all(game.players for game in record.games[:1])
        and 2 * in_rows >= len(spans)
        and not any(map(reads_as_moves, [*skipped, *record.lines[length : max(0, first - 1)]]))
        and sum(isinstance(entry, UnreadableEntry) for entry in entries) * 2 <= len(entries) + 1
        and not any(_names_a_player(text, record.players) for text in skipped)
    )


def _names_a_player(text: str, players: Sequence[str]) -> bool:
    return any(
        re.match(rf"{re.escape(name)}(:?$|: *[^\s\d]|: *\d\S|\s+(resign|win))", text, re.IGNORECASE)
        for name in players
        if name
    )


def _is_out_of_step(record: Record) -> bool:
    """Whether a player moves twice running, a cell holds two plays, or the rows start again."""
    for game in record.games:
        moves = [entry for entry in game.entries if isinstance(entry, WrittenMove)]
        if any(a.seat == b.seat for a, b in pairwise(moves)) or any(map(has_spare_steps, moves)):
            return True
        if sum(bool(re.match(r"\s*1[).]", row)) for row in _rows(record, game).values()) > 1:
            return True
    return False


def _rows(record: Record, game: GameRecord) -> dict[int, str]:
    spans = (e.span for e in game.entries if isinstance(e, WrittenMove) and e.span)
    return {span.line: record.lines[span.line - 1] for span in spans}


def _reads_better(notes: Sequence[Record], records: Sequence[Record]) -> bool:
    """A transcript with a turn in the wrong column is no notes, and keeps its own error."""
    if any(each.code is Code.SUPPLIED_ROLL for record in notes for each in record.diagnostics):
        return True
    games = [(record, game) for record in records for game in record.games]
    moves = sum(isinstance(e, WrittenMove) for _, game in games for e in game.entries)
    if moves == sum(len(_rows(*each)) for each in games):  # one turn a line
        return True
    entries = [e for record in notes for game in record.games for e in game.entries]
    is_whole = not any(isinstance(entry, UnreadableEntry) for entry in entries)
    has_more = sum(isinstance(entry, WrittenMove) for entry in entries) > moves
    return is_whole and (has_more or sum(len(record.games) for record in notes) > len(games))
