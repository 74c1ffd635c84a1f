"""Reads a file of notes into records, one for each match in it."""

from collections.abc import Callable, Iterator, Sequence

from bganalyze.diagnostics import Code, Span, UnreadableError, found
from bganalyze.formats import limits
from bganalyze.formats.mat.reader import lines_within_limits, place_comments, stated_rules
from bganalyze.formats.shorthand import SHORTHAND
from bganalyze.formats.shorthand.heading import (
    heading_end,
    length_in,
    looks_like_a_turn,
    tag_in,
    with_points_as_length,
    without_length,
)
from bganalyze.formats.shorthand.layout import notes_of
from bganalyze.formats.shorthand.lines import GAME_LINE, RawLine, raw_lines
from bganalyze.formats.shorthand.matches import MatchReader
from bganalyze.formats.shorthand.names import Names, players_in, versus
from bganalyze.formats.shorthand.notes import Garbled, Heading
from bganalyze.record import Record
from bganalyze.rules.score import Rules


def read_notes(text: str, overrule: Callable[[Rules], Rules]) -> list[Record]:
    """`overrule` applies the user's options to the rules that a match states."""
    lines = lines_within_limits(text)
    raw = with_points_as_length(list(raw_lines(lines)))
    records = [_read_match(each, lines, overrule) for each in _matches(raw)]
    if not any(record.games for record in records):
        message = 'this is not a match: it has no "Game 1" line and no turn such as "31 8/5 6/5"'
        raise UnreadableError(message, Code.NOT_A_MATCH)
    return [record for record in records if record.games]


def _matches(raw: list[RawLine]) -> Iterator[list[RawLine]]:
    """A second length line starts a new match, with the tags and names just above it."""
    start, last_length = 0, len(raw)
    for index, line in enumerate(raw):
        if length_in(line.bare) is None:
            continue
        since = raw[last_length + 1 : index]
        if heading_end(since) < len(since):
            end = index
            while end > index - len(since) + 1 and (
                tag_in(raw[end - 1].text) or versus(raw[end - 1].bare)
            ):
                end -= 1
            yield raw[start:end]
            start = end
        last_length = index
    yield raw[start:]


def _read_match(raw: list[RawLine], lines: list[str], overrule: Callable[[Rules], Rules]) -> Record:
    record = Record(format=SHORTHAND, lines=lines)
    end = heading_end(raw)
    if end == len(raw):
        return record
    for tag in filter(None, (tag_in(line.text) for line in raw[:end])):
        record.add_tag(*tag)
    heading = [line for line in raw[:end] if not tag_in(line.text)]
    # The names and the length may also stand under `Game 1`.
    near = [*heading, *(line for line in raw[end : end + 3] if not looks_like_a_turn(line))]
    titles = [without_length(GAME_LINE.sub("", line.bare, count=1)) for line in near]
    record.players = players_in(titles, [line.bare for line in raw[end:]], record.tags)
    games = sum(bool(GAME_LINE.match(line.bare)) for line in raw)
    record.rules = overrule(stated_rules(_read_length(record, near, raw[end]), record, games))
    names = Names(record.players)
    body = [
        line._replace(bare="") if line in near[-3:] and _is_read(line, record, names) else line
        for line in raw[end:]
    ]
    MatchReader(record, notes_of([*_read_titles(record, heading, names), *body], names)).read()
    place_comments(record)
    return record


def _is_read(line: RawLine, record: Record, names: Names) -> bool:
    """Whether a line gives the length, the names or both, and nothing else."""
    rest = without_length(line.bare)
    return not rest or names.fill(rest) or (versus(rest) == record.players and ":" not in rest)


def _read_length(record: Record, heading: Sequence[RawLine], first: RawLine) -> int:
    for line in heading:
        if (length := length_in(line.bare)) is not None:
            record.length_span = Span(line.number, 1, min(len(line.bare), len(line.text)))
            limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", record.length_span)
            return length
    message = 'a line such as "7 point match" must come before the first game'
    span = Span(first.number, 1, len(first.text))
    record.diagnostics.append(found(Code.MISSING_LENGTH, message, span))
    return 0


def _read_titles(record: Record, heading: Sequence[RawLine], names: Names) -> Iterator[RawLine]:
    """Keeps the titles as remarks, and gives the first game its score or its opener's name."""
    for line in heading:
        record.comments += line.remarks
        if _is_read(line, record, names):
            continue
        notes = notes_of([line := line._replace(remarks=())], names)
        is_of_the_game = all(isinstance(note, Heading) or note.seat is not None for note in notes)
        if is_of_the_game and not any(isinstance(note, Garbled) for note in notes):
            yield line
        else:
            record.comments.append(line.bare.strip())
