"""The stops of a review: each move, cube decision and result that its board can show."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bganalyze.diagnostics import Diagnostic
from bganalyze.record import ResignationEntry, ResultEntry
from bganalyze.replay.match import Game, Match, Move
from bganalyze.reports.decisions import board_of
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.review import Review
from bganalyze.review.turns import Place
from bganalyze.review.why import Why
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import GameState
from bganalyze.rules.score import Ending, Score, Win, added
from bganalyze.words import count_of

_AFTER_THE_MATCH = "This game was played after the match was won, so it counts for nothing."
_IN_DOUBT = "The record has a fault, so this board shows only what is written."
_UNKNOWN = "The record has a fault, so this position is not known."


class Note(NamedTuple):
    kind: str  # comment, warning or error
    text: str


@dataclass(slots=True)
class Stop:
    address: str
    game: Game
    place: Place
    seat: Seat | None  # who acts or, at the end of a game, who won it
    text: str
    state: GameState | None  # if it is in doubt, as the record has it
    move: Move | None = None
    decision: Decision | None = None
    why: Why | None = None
    is_end: bool = False
    is_listed: bool = True  # a double that was rightly not made has no row in the move list
    is_in_doubt: bool = False
    notes: list[Note] = field(default_factory=list)

    @property
    def warning(self) -> str:
        if self.game.is_after_match:
            return _AFTER_THE_MATCH
        if not self.game.moves:
            return "The record has no moves here."
        return "" if not self.is_in_doubt else _IN_DOUBT if self.state else _UNKNOWN

    @property
    def score(self) -> Score:
        """As the players had it."""
        game = self.game
        if self.is_end and game.winner is not None and not game.is_after_match:
            return game.rules.capped(added(game.start_score, game.winner, game.points))
        return game.start_score

    @property
    def grade(self) -> str:
        return (self.decision and self.decision.grade) or ""


def address(place: Place, kind: Kind | str | None = None, made: str = "") -> str:
    """The URL fragment, without `#`, of a move or of a decision with this `kind` and `made`.

    A double that was not made comes before the roll of the same move, so it has its own address.

    >>> address(Place(game_index=1, move=14)), address(Place(1, 14), Kind.DOUBLE, "no double")
    ('g2-m14', 'g2-m14-cube')
    """
    game = f"g{place.game_index + 1}"
    if kind == Kind.RESIGNATION:
        return f"{game}-resignation"
    return f"{game}-m{place.move}" + ("-cube" if made == "no double" else "")


def address_of(decision: Decision) -> str:
    return address(decision.place, decision.kind, decision.cube_action)


def stops_of(review: Review, mistakes: Collection[Decision]) -> list[Stop]:
    """In the order of play. The `mistakes` get a row even where they are too small for a grade."""
    decided, wanted = defaultdict(list), set(map(address_of, mistakes))
    for decision in review.decisions:
        decided[decision.place].append(decision)
    stops = [stop for game in review.match.games for stop in _game_stops(game, decided, wanted)]
    by_address = {stop.address: stop for stop in stops}
    for game in review.match.games:
        for number, comments in game.comments_by_move().items():
            at = address(Place(game.index, max(1, number))) if game.moves else _end_address(game)
            by_address[at].notes += [Note("comment", text) for text in comments]
    for found, placed in placed_diagnostics(review.match):
        if placed:
            by_address[placed].notes.append(Note(found.severity.value, found.message))
    return stops


def placed_diagnostics(match: Match) -> Iterator[tuple[Diagnostic, str | None]]:
    """Each diagnostic with the address of its move, if it is about a game."""
    if not match.diagnostics:
        return
    entries = [_entry_addresses(game) for game in match.games]
    lines = [
        (entry.span.line, at)
        for game, addresses in zip(match.games, entries, strict=True)
        for entry, at in zip(game.written.entries, addresses[1:], strict=True)
        if entry.span
    ]
    for found in match.diagnostics:
        if found.game_index is None:  # a reader's diagnostic, which knows only its line
            earlier = bisect_left(lines, (found.line or 0) + 1, key=lambda each: each[0])
            yield found, lines[earlier - 1][1] if earlier else None
        else:
            entry = 0 if found.entry_index is None else found.entry_index + 1
            yield found, entries[found.game_index][entry]


def _end_address(game: Game) -> str:
    return f"g{game.index + 1}-end"


def _entry_addresses(game: Game) -> list[str]:
    """Where the game stands after none, one, two and so on of its entries."""
    numbers = {id(move.written): number for number, move in enumerate(game.moves, 1)}
    addresses = [address(Place(game.index, 1)) if game.moves else _end_address(game)]
    played = 0
    for entry in game.written.entries:
        if number := numbers.get(id(entry)):
            played = number
            addresses.append(address(Place(game.index, number)))
        elif played == len(game.moves) or isinstance(entry, ResultEntry):
            addresses.append(_end_address(game))
        else:
            # A declined resignation follows its move, and a set position comes before its own.
            number = max(1, played) if isinstance(entry, ResignationEntry) else played + 1
            addresses.append(address(Place(game.index, number)))
    return addresses


def _game_stops(
    game: Game, decided: dict[Place, list[Decision]], wanted: set[str]
) -> Iterator[Stop]:
    for number, move in enumerate(game.moves, 1):
        place = Place(game.index, number)
        stop = Stop(address(place), game, place, move.seat, str(move), move.written_state, move)
        stop.is_in_doubt = move.state is None
        for decision in decided[place]:
            if address_of(decision) == stop.address:
                stop.decision = decision
            elif decision.cube:
                yield _decision_stop(game, decision, wanted)
        yield stop
    end, state = Place(game.index, len(game.moves) + 1), game.last_state
    for decision in decided[end._replace(move=end.move - 1)] + decided[end]:
        if decision.kind is Kind.RESIGNATION:
            yield _decision_stop(game, decision, wanted)
    at, text = _end_address(game), _ending(game)
    yield Stop(at, game, end, game.winner, text, state, is_end=True, is_in_doubt=state is None)


def _decision_stop(game: Game, decision: Decision, wanted: set[str]) -> Stop:
    at = address_of(decision)
    return Stop(
        at,
        game,
        decision.place,
        decision.seat,
        decision.made.replace("resign", "resigns"),
        board_of(decision),
        decision=decision,
        is_listed=bool(decision.grade) or at in wanted or decision.kind is Kind.RESIGNATION,
    )


def _ending(game: Game) -> str:
    """The words that follow the winner's name."""
    if game.winner is None:
        return "The game is unfinished."
    if game.is_forfeit:
        return "wins the match, which was given up"
    win = game.outcome.win
    size = f"a {win.name.lower()}" if win > Win.SINGLE else "a single game"
    how = {
        Ending.PASSED: "the double was passed",
        Ending.RESIGNED: f"{size}, by resignation" if win > Win.SINGLE else "by resignation",
    }.get(game.ending, f"{size}, played out")
    return f"wins {count_of(game.points, 'point')} ({how})"


def move_rows(stops: list[Stop]) -> list[list[Stop | None]]:
    """One game's listed moves in two columns, as a transcript has them."""
    rows: list[list[Stop | None]] = []
    for stop in stops:
        if stop.is_listed and not stop.is_end and stop.seat is not None:
            if not rows or any(rows[-1][stop.seat :]):
                rows.append([None, None])
            rows[-1][stop.seat] = stop
    return rows
