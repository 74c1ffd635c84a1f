"""A draw as it is pictured: each match with the two that led to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bganalyze.rules.cube import LEFT
from bganalyze.tournament.draw import Draw
from bganalyze.tournament.labels import BracketSide
from bganalyze.tournament.results import Result, players_in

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
        is_contested = self.match.is_walkover and not self.match.is_bye
        return "w/o" if is_contested and self.match.winner == seat else ""

    def name_of(self, seat: int) -> str:
        """Empty while the player is not known."""
        return self.match.players[seat] or ("bye" if self.match.is_bye else "")


class Bracket(NamedTuple):
    title: str  # empty for the one bracket of a knockout
    rounds: list[str]
    ties: list[Tie]  # the final or, until it is drawn, the latest match of each part of the draw

    def all_ties(self) -> list[Tie]:
        ties = list(self.ties)
        for tie in ties:
            ties += filter(None, tie.feeders)
        return ties


def brackets_of(draw: Draw, matches: Sequence[Result]) -> Iterator[Bracket]:
    """`matches` are the stage's, as listed. They have the byes, which the draw leaves out."""
    sides: dict[BracketSide, dict[int, list[Result]]] = {side: {} for side in BracketSide}
    beaten: set[str] = set()
    finalists: set[str] = set()
    for level, played in enumerate(_with_byes(draw, matches)):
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
        name = match.round if match.key.for_place else "Third place"
        yield Bracket("Play-off", [name], [Tie(match, 0, (None, None))])


def _with_byes(draw: Draw, matches: Sequence[Result]) -> list[list[Result]]:
    """A bye is in the round that it names or else in the first, unless its player plays there."""
    rounds = [list(played) for played in draw.rounds]
    levels = {m.key: at for at, played in enumerate(rounds) for m in played if m.round}
    drawn = [set(players_in(played)) for played in rounds]
    everyone, listed = set().union(*drawn), {match: at for at, match in enumerate(matches)}
    for match in (each for each in matches if not each.players[1]):
        player, key = match.players[0], match.key
        if key in levels or not match.round or player not in everyone:
            level = levels.get(key, 0)
            if player not in drawn[level]:
                drawn[level].add(player)
                rounds[level].append(bye := replace(match, winner=LEFT, is_walkover=True))
                listed[bye] = listed[match]
    return [sorted(played, key=lambda match: listed.get(match, 0)) for played in rounds]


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
