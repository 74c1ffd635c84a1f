"""A knockout's bracket, drawn in text."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import set_cell_size

from bganalyze.render.text.terminal import Styler, safe, width
from bganalyze.tournament.stages.bracket import Bracket, Tie

_PAGE = 80  # columns, in a file or a pipe
_LONGEST_HEADING = 14
_SHORTEST_NAME = 14
_AROUND_A_NAME = 4  # the joint before it, and the line after it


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
