"""Finds the matches that are played only to separate players who finished level."""

from collections import Counter
from collections.abc import Sequence

from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import DECIDER, letters


def deciders_in(matches: Sequence[Result]) -> list[Result]:
    """A "play-off" is one only between players with as many wins."""
    names = {name: DECIDER.fullmatch(letters(name)) for name in {m.round for m in matches}}
    if all(names.values()) or not any(names.values()):
        return []
    wins = Counter(match.winner_name for match in matches if not names[match.round])
    return [
        match
        for match in matches
        if (named := names[match.round])
        and (not named[1] or wins[match.players[0]] == wins[match.players[1]])
    ]
