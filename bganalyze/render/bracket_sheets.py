"""A large bracket cut into parts that each fit a sheet of paper.

A browser that breaks a tree across pages moves its matches, but not the lines between them.
"""

from collections.abc import Iterable, Iterator

from bganalyze.tournament.stages.bracket import Bracket, Tie

_MOST_ROWS = 16  # of matches, with room for two lines to a name
_TWO_LINES = 28  # characters


def sheets_of(bracket: Bracket) -> list[Bracket]:
    """The early rounds of each part of the draw, and then the later rounds. Or else the whole."""
    longest = max(len(name) for tie in bracket.all_ties() for name in tie.match.players)
    most = max(2, _MOST_ROWS // (1 + longest // _TWO_LINES))
    if all(_rows(tie) <= most for tie in bracket.ties):
        return [bracket._replace(ties=ties) for ties in _packed(bracket.ties, most)]
    cut = max(
        column
        for column in range(len(bracket.rounds))
        if all(_rows(tie) <= most for tie in _before(bracket.ties, column))
    )
    early = bracket._replace(rounds=bracket.rounds[:cut], ties=list(_before(bracket.ties, cut)))
    late = list(filter(None, (_from(tie, cut) for tie in bracket.ties)))
    return sheets_of(early) + sheets_of(bracket._replace(rounds=bracket.rounds[cut:], ties=late))


def _packed(ties: list[Tie], most: int) -> list[list[Tie]]:
    sheets: list[list[Tie]] = [[]]
    for tie in ties:
        if sum(map(_rows, [*sheets[-1], tie])) > most:
            sheets.append([])
        sheets[-1].append(tie)
    return sheets


def _rows(tie: Tie) -> int:
    return sum(map(_rows, filter(None, tie.feeders))) or 1


def _before(ties: Iterable[Tie | None], column: int) -> Iterator[Tie]:
    """The latest matches before this column, from the top of the draw down."""
    for tie in filter(None, ties):
        yield from [tie] if tie.column < column else _before(tie.feeders, column)


def _from(tie: Tie | None, column: int) -> Tie | None:
    """The tree without the rounds before this column."""
    if not tie or tie.column < column:
        return None
    return Tie(tie.match, tie.column - column, tuple(_from(each, column) for each in tie.feeders))
