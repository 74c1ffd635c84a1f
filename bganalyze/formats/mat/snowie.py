"""Snowie's record of an illegal play: forty fields that give the board after it.

The fields that matter here are the opponent's view, since the opponent is on roll next: the
mover's bar, points 1 to 24 with the opponent's checkers positive, and the opponent's bar.
"""

from bganalyze.diagnostics import Span
from bganalyze.record import GameRecord, Record, RollEntry, UnreadableEntry
from bganalyze.rules.cube import Cube, Seat, other
from bganalyze.rules.dice import Dice
from bganalyze.rules.position import BAR, Position, side_with

_FIELDS = 40
_BOARD = slice(12, 38)


def declared_roll(
    dice: Dice, fields: list[str], seat: Seat, span: Span
) -> RollEntry | UnreadableEntry:
    try:
        counts = [int(field) for field in fields[_BOARD]] if len(fields) == _FIELDS else []
    except ValueError:
        counts = []
    if not counts:
        reason = f"an illegal-play record has {_FIELDS} fields, with numbers for the board"
        return UnreadableEntry(seat, "Illegal play", reason, span, span)
    mover = {BAR - point: -counts[point] for point in range(1, BAR) if counts[point] < 0}
    opponent = {point: counts[point] for point in range(1, BAR) if counts[point] > 0}
    mover[BAR], opponent[BAR] = abs(counts[0]), abs(counts[BAR])
    return RollEntry(
        seat, dice, span=span, illegal_board=Position(side_with(mover), side_with(opponent))
    )


def snowie_fields(
    after: Position, seat: Seat, cube: Cube, next_dice: Dice, game: GameRecord, record: Record
) -> str:
    """The fields for an illegal play by `seat` that left the board as `after`."""
    order = other(seat), seat
    score = game.score or (0, 0)
    board = after.flipped()
    fields = (
        *(record.rules.length, int(record.rules.jacoby), 0, 1, seat),
        *(" ".join(record.players[each][:80].replace(";", ",").split()) for each in order),
        int(bool(game.crawford)),
        *(score[each] for each in order),
        *(cube.value, 0 if cube.owner is None else -1 if cube.owner == seat else 1),
        -board.opponent[BAR],
        *(board.mover[point] - board.opposing(point) for point in range(1, BAR)),
        board.mover[BAR],
        *next_dice,
    )
    return "".join(f"{field};" for field in fields)
