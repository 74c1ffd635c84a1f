"""Finds the groups of an event whose sheet does not name them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bganalyze.tournament.result import Result

_SMALLEST_GROUP = 3
_LARGEST_GROUP = 12


def groups_in(matches: Sequence[Result]) -> list[list[Result]]:
    """Sets of players who have all met each other, and nobody else. Empty unless all are in one."""
    circles: dict[str, set[str]] = defaultdict(set)
    for match in matches:
        for player in filter(None, match.players):
            circles[player].update(filter(None, match.players))
            if len(circles[player]) > _LARGEST_GROUP:
                return []
    for circle in circles.values():
        if len(circle) < _SMALLEST_GROUP or any(circles[other] != circle for other in circle):
            return []
    groups = defaultdict(list)
    for match in matches:
        groups[min(circles[match.players[0]])].append(match)
    return [groups[first] for first in sorted(groups)]


def with_groups_apart(name: str, matches: list[Result]) -> Iterator[tuple[str, list[Result]]]:
    if len(groups := groups_in(matches)) < 2:
        yield name, matches
        return
    for number, group in enumerate(groups, 1):
        for match in group:
            match.stage = f"Group {number}"
        yield f"Group {number}", group
