"""A draw as trees of matches, each fed by the matches that its players won before it."""

from collections.abc import Iterator
from typing import NamedTuple

from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import BracketSide, round_key
from bganalyze.tournament.stages.elimination import Draw

_MOST_ROUNDS = 40  # more make a ladder, which no page has room for
_TITLES = {
    BracketSide.WINNERS: "Winners' bracket",
    BracketSide.LOSERS: "Losers' bracket",
    BracketSide.GRAND_FINAL: "Grand final",
}


class Tie(NamedTuple):
    match: Result
    column: int
    feeders: "tuple[Tie | None, ...]"  # one for each seat, or None where the player enters here

    def score_of(self, seat: int) -> str:
        """What stands beside a player's name."""
        if self.match.score:
            return str(self.match.score[seat])
        return "w/o" if self.match.is_walkover and self.match.winner == seat else ""


class Bracket(NamedTuple):
    title: str  # empty for the one bracket of a knockout
    rounds: list[str]
    ties: list[Tie]  # the final or, until it is drawn, the latest match of each part of the draw


def brackets_of(draw: Draw) -> Iterator[Bracket]:
    sides: dict[BracketSide, dict[int, list[Result]]] = {side: {} for side in BracketSide}
    beaten: set[str] = set()
    finalists: set[str] = set()
    for level, played in enumerate(draw.rounds):
        for match in played:
            side = _side(match, beaten, finalists) if draw.lives > 1 else BracketSide.WINNERS
            if side is BracketSide.GRAND_FINAL:
                finalists = set(match.players)
            sides[side].setdefault(level, []).append(match)
        beaten.update(name for match in played for name in match.losers)
    for side, rounds in sides.items():
        if 0 < len(rounds) <= _MOST_ROUNDS:
            title = _TITLES[side] if draw.lives > 1 else ""
            yield Bracket(title, list(map(draw.round_name, rounds)), _ties(list(rounds.values())))
    for match in draw.play_offs:
        name = match.round if round_key(match.round).for_place else "Third place"
        yield Bracket("Play-off", [name], [Tie(match, 0, (None, None))])


def _side(match: Result, beaten: set[str], finalists: set[str]) -> BracketSide:
    players = set(filter(None, match.players))
    if players <= beaten and players != finalists:
        return BracketSide.LOSERS
    return BracketSide.GRAND_FINAL if players & beaten else BracketSide.WINNERS


def _ties(rounds: list[list[Result]]) -> list[Tie]:
    loose: dict[Result, Tie] = {}
    latest: dict[str, Result] = {}
    for column, played in enumerate(rounds):
        for match in played:
            feeders = tuple(
                loose.pop(latest.pop(name), None) if name in latest else None
                for name in match.players
            )
            loose[match] = Tie(match, column, feeders)
        for match in played:
            latest |= {name: match for name in match.players if name and name not in match.losers}
    return sorted(loose.values(), key=lambda tie: -tie.column)
