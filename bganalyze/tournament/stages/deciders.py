"""Finds the matches that are played only to separate players who finished level."""

import re
from collections import Counter
from collections.abc import Sequence

from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import letters

_DECIDER = re.compile(r"(?:tiebreak(?:er|s)?|tb|decider|stechen|(playoff|barrage))(?:match)?\d?")


def deciders_in(matches: Sequence[Result]) -> list[Result]:
    """A "play-off" is one only between players with as many wins."""
    names = {name: _DECIDER.fullmatch(letters(name)) for name in {m.round for m in matches}}
    if all(names.values()) or not any(names.values()):
        return []
    wins = Counter(match.winner_name for match in matches if not names[match.round])
    return [
        match
        for match in matches
        if (named := names[match.round])
        and (not named[1] or wins[match.players[0]] == wins[match.players[1]])
    ]
