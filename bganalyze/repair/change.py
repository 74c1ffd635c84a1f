"""A proposed change to one game of a record."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bganalyze.diagnostics import Span
from bganalyze.record import STANDS, Comment, Entry, Record, RollEntry, UnreadableEntry, WrittenMove
from bganalyze.rules.game import GameState
from bganalyze.rules.score import Score


class Splice(NamedTuple):
    """`old` entries give way to `new` ones. With none to remove, they go in before `anchor`.

    Entries are told apart by identity, so splices found one after another can be combined.
    """

    old: tuple[Entry, ...]
    new: tuple[Entry, ...]
    anchor: Entry | None = None


class Typo(NamedTuple):
    """One mistake of the transcriber's, in words."""

    span: Span | None
    summary: str
    reason: str
    board: GameState | None = None
    game: int | None = None
    caution: str | None = None  # if it rests on a guess

    @property
    def described(self) -> str:
        return f"{f'line {self.span.line}' if self.span else f'game {self.game}'}: {self.summary}"


@dataclass(frozen=True)
class Change:
    game: int  # its index in the record
    cost: float  # -ln of how likely this is
    typos: tuple[Typo, ...]
    splices: tuple[Splice, ...] = ()
    texts: dict[int, str] = field(default_factory=dict)  # of new cells, by the id of their entry
    scores: dict[int, Score] = field(default_factory=dict)  # new score lines, by game index
    stands: Entry | None = None  # gets a comment that lets it stand
    length: int | None = None  # of the match

    @property
    def deletes_plays(self) -> bool:
        return any(
            sum(map(_is_a_play, splice.old)) > sum(isinstance(e, WrittenMove) for e in splice.new)
            for splice in self.splices
        )

    def then(self, second: "Change") -> "Change":
        return Change(
            self.game,
            self.cost + second.cost,
            self.typos + second.typos,
            self.splices + second.splices,
            self.texts | second.texts,
        )


def _is_a_play(entry: Entry) -> bool:
    """An unreadable cell with numbers in it may be a play that a person can read."""
    if isinstance(entry, UnreadableEntry):
        return any(map(str.isdigit, entry.text))
    return isinstance(entry, RollEntry) and bool(entry.play)


def spliced(entries: list[Entry], splice: Splice) -> list[Entry]:
    first = splice.old[0] if splice.old else splice.anchor
    at = next((index for index, entry in enumerate(entries) if entry is first), len(entries))
    return [*entries[:at], *splice.new, *entries[at + len(splice.old) :]]


def changed(record: Record, change: Change) -> Record:
    games = list(record.games)
    for index, score in change.scores.items():
        games[index] = replace(games[index], score=score)
    game = games[change.game]
    entries = game.entries
    for splice in change.splices:
        entries = spliced(entries, splice)
    # A comment stays with its entry, or with its place if the entry is gone.
    places = {id(entry): after for after, entry in enumerate(entries, 1)}
    comments = [
        Comment(places.get(id(game.entries[after - 1]), after), text)
        if 0 < after <= len(game.entries)
        else Comment(after, text)
        for after, text in game.comments
    ]
    if id(change.stands) in places:
        comments.append(Comment(places[id(change.stands)], STANDS))
        entries = [replace(e, stands=True) if e is change.stands else e for e in entries]
    games[change.game] = replace(game, entries=entries, comments=comments)
    rules = record.rules._replace(length=change.length or record.rules.length)
    return replace(record, games=games, rules=rules)
