"""A file that holds one position, as XG's .xgp and GNU Backgammon's "save position" do."""

from dataclasses import dataclass, fields

from bganalyze.diagnostics import Code, found
from bganalyze.equity.values import StoredAnalysis
from bganalyze.record import DoubleEntry, GameRecord, Record, RollEntry, SetupEntry, WrittenMove
from bganalyze.rules.cube import LEFT, Seat

SEE_SHOW = "`bganalyze show` draws it"


@dataclass(slots=True)
class SavedPosition(GameRecord):
    """A game of one turn at most, with what its entries cannot say of a player yet to roll."""

    seat: Seat = LEFT  # on roll
    analysis: StoredAnalysis | None = None  # of the cube decision
    is_doubled: bool = False  # the question is how to answer the double that its entries end with


def holds_one_turn(record: Record) -> bool:
    """Whether the record is a set position with at most one roll or double, and no result."""
    entries = record.games[0].entries
    moves = [entry for entry in entries if isinstance(entry, WrittenMove)]
    turns = sum(isinstance(move, RollEntry | DoubleEntry) for move in moves)
    is_set = any(isinstance(entry, SetupEntry) for entry in entries)
    return len(record.games) == 1 and is_set and turns <= 1 and not record.games[0].result


def mark_as_position(
    record: Record, seat: Seat, analysis: StoredAnalysis | None, is_doubled: bool = False
) -> None:
    [game] = record.games
    values = {field.name: getattr(game, field.name) for field in fields(game)}
    record.games = [SavedPosition(**values, seat=seat, analysis=analysis, is_doubled=is_doubled)]
    message = f"this is one position, not a whole match; {SEE_SHOW}"
    record.diagnostics.append(found(Code.UNFINISHED, message))
    if analysis and not record.has_analysis:
        record.unread = [*record.unread, "the analysis stored in the file is not carried over"]
    if not any(isinstance(entry, WrittenMove) for entry in game.entries):
        record.unread = [*record.unread, "whose turn it is in this position is not carried over"]
