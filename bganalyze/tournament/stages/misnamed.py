"""Finds a player whose name changes on the way through a knockout, and who so takes two places."""

from collections import defaultdict
from collections.abc import Iterator

from bganalyze.tournament.discrepancy import Discrepancy, DiscrepancyCode, about_result
from bganalyze.tournament.roster import look_alike
from bganalyze.tournament.stages.elimination import Draw
from bganalyze.tournament.stages.order import players_in


def changed_names(draw: Draw) -> Iterator[Discrepancy]:
    """A winner vanishes, and the next round has a player who was not in this one.

    That may also be a withdrawal and a bye, so the newcomer must have played before or have a
    name like the winner's.
    """
    levels = defaultdict(list)
    for level, played in enumerate(draw.rounds):
        for name in players_in(played):
            levels[name].append(level)
    for level, played in enumerate(draw.rounds[:-1]):
        newcomers = [n for n in players_in(draw.rounds[level + 1]) if level not in levels[n]]
        for match in played:
            winner = match.winner_name
            if not winner or levels[winner][-1] > level or winner not in draw.out_in:
                continue
            others = [name for name in newcomers if look_alike(name, winner)] or [
                name for name in newcomers if levels[name][0] < level == levels[winner][0]
            ]
            if len(others) == 1:
                message = (
                    f"{winner} won but does not play again, and {others[0]} is in the next round "
                    "without playing in this one; they count as two players. If they are one, "
                    "correct the name or add an alias"
                )
                yield about_result(DiscrepancyCode.CHANGED_NAME, message, match)
