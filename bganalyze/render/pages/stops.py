"""The stops of a review: each move, cube decision and result that its board can show."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bganalyze.app.analyze import ListedReview
from bganalyze.diagnostics import Diagnostic
from bganalyze.record import ResignationEntry, ResultEntry
from bganalyze.render.cards import Card
from bganalyze.replay.match import Game, Match, Move
from bganalyze.review.turns import Place
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import GameState
from bganalyze.rules.score import Ending, Score, Win, added
from bganalyze.words import count_of

_AFTER_THE_MATCH = "This game was played after the match was won, so it counts for nothing."
_IN_DOUBT = "The record has a fault, so this board shows only what is written."
_UNKNOWN = "The record has a fault, so this position is not known."
_NO_MOVES = "The record has no moves here."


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
    card: Card | None = None
    is_listed: bool = True  # a double that was rightly not made has no row in the move list
    notes: list[Note] = field(default_factory=list)

    @property
    def is_end(self) -> bool:
        return not (self.move or self.card)

    @property
    def is_in_doubt(self) -> bool:
        return not (self.move.state if self.move else self.state)

    @property
    def caveat(self) -> tuple[str, str]:
        """For a board that must not be taken for true: what is written across it, and why."""
        if self.game.is_after_match:
            return "After the match", _AFTER_THE_MATCH
        if not self.state:
            return "Position unknown", _UNKNOWN if self.game.moves else _NO_MOVES
        return ("Position in doubt", _IN_DOUBT) if self.is_in_doubt else ("", "")

    @property
    def score(self) -> Score:
        """As the players had it."""
        game = self.game
        if self.is_end and game.winner is not None and not game.is_after_match:
            return game.rules.capped(added(game.start_score, game.winner, game.points))
        return game.start_score

    @property
    def grade(self) -> str:
        return (self.card and self.card.decision.grade) or ""


def stops_of(listed: ListedReview, prefix: str = "") -> dict[str, Stop]:
    """By address, in the order of play. On a page of several matches, links start with `prefix`."""
    match, cards = listed.review.match, {}
    for decision in listed.review.decisions:
        at, why = decision.address, listed.whys.get(decision)
        cards[at] = Card(decision, match.players, url=f"#{prefix}{at}", why=why)
    stops = {stop.address: stop for game in match.games for stop in _game_stops(game, cards)}
    for mistake in listed.mistakes:  # even one that is too small for a grade
        stops[mistake.address].is_listed = True
    for game in match.games:
        for number, comments in game.comments_by_move().items():
            at = Place(game.index, max(1, number)).address if game.moves else _end_address(game)
            stops[at].notes += [Note("comment", text) for text in comments]
    for found, placed in placed_diagnostics(match):
        if placed:
            stops[placed].notes.append(Note(found.severity.value, found.message))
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
    addresses = [Place(game.index, 1).address if game.moves else _end_address(game)]
    played = 0
    for entry in game.written.entries:
        if number := numbers.get(id(entry)):
            played = number
            addresses.append(Place(game.index, number).address)
        elif played == len(game.moves) or isinstance(entry, ResultEntry):
            addresses.append(_end_address(game))
        else:
            # A declined resignation follows its move, and a set position comes before its own.
            number = max(1, played) if isinstance(entry, ResignationEntry) else played + 1
            addresses.append(Place(game.index, number).address)
    return addresses


def _game_stops(game: Game, cards: Mapping[str, Card]) -> Iterator[Stop]:
    def unwritten(at: str) -> Iterator[Stop]:
        """A decision that is no move of the record, if one was rated."""
        if card := cards.get(at):
            each, text = card.decision, card.decision.made.replace("resign", "resigns")
            is_listed = bool(each.grade or each.resignation)
            yield Stop(at, game, each.place, each.seat, text, each.board, None, card, is_listed)

    for number, move in enumerate(game.moves, 1):
        place = Place(game.index, number)
        at = place.address
        yield from unwritten(f"{at}-cube")
        yield Stop(at, game, place, move.seat, str(move), move.written_state, move, cards.get(at))
    yield from unwritten(f"g{game.index + 1}-resignation")
    end = Place(game.index, len(game.moves) + 1)
    yield Stop(_end_address(game), game, end, game.winner, _ending(game), game.last_state)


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
