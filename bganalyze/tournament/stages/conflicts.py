"""Finds the results of one round that cannot both be right."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from bganalyze.tournament.discrepancy import Discrepancy, DiscrepancyCode, about_result
from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import BracketSide, Naming, round_key
from bganalyze.words import write_score

_Key = TypeVar("_Key", bound=Hashable)
_FEWEST_FOR_A_HABIT = 3


def _clashes(entries: Iterable[tuple[_Key, Result]]) -> dict[_Key, list[Result]]:
    """The matches that share a key. None do if most do, for then the event is played that way."""
    filed: dict[_Key, Result] = {}
    clashes: dict[_Key, list[Result]] = {}
    for key, match in entries:
        if (first := filed.setdefault(key, match)) is not match:
            clashes.setdefault(key, [first]).append(match)
    return {} if len(clashes) >= max(_FEWEST_FOR_A_HABIT, len(filed) / 3) else clashes


def _in_a_round(matches: Sequence[Result]) -> Iterator[Result]:
    """Some programs tag every log as round 0, or with a note."""
    for match in matches:
        key = round_key(match.round)
        if key.naming is not Naming.NONE and not match.is_money and (match.row or key.order):
            yield match


def _are_days_apart(matches: Sequence[Result]) -> bool:
    return len({match.date for match in matches} - {None}) == len(matches)


def settle_contradictions(matches: Sequence[Result]) -> tuple[list[Result], list[Discrepancy]]:
    """Of two results for one pairing in one round, a log counts, or else the first row."""
    played = (match for match in _in_a_round(matches) if not match.is_fixture)
    pairings = (((round_key(m.round), frozenset(m.players)), m) for m in played)
    dropped, found = set(), []
    for (key, players), rivals in _clashes(pairings).items():
        # Two logs are two matches, and three rows are a best of three.
        if len(rivals) > 2 or all(match.path for match in rivals) or _are_days_apart(rivals):
            continue
        others = [match for match in matches if match not in rivals] if key.is_final else []
        is_beaten = any(players.intersection(match.losers) for match in others)
        if key.side is BracketSide.GRAND_FINAL or is_beaten:
            continue  # the final of a double knockout may be played again
        kept, other = sorted(rivals, key=lambda match: not match.path)
        dropped.add(other)
        message = (
            f"it says {_claim(other)}, but {kept.place} says {_claim(kept)} in the same round; "
            f"only {kept.place} counts"
        )
        found.append(about_result(DiscrepancyCode.CONTRADICTION, message, other))
    return [match for match in matches if match not in dropped], found


def _claim(match: Result) -> str:
    score = f" {write_score((max(match.score), min(match.score)))}" if match.score else ""
    return f"{match.winner_name or 'nobody'} won{score}"


def twice_in_a_round(matches: Sequence[Result], allows_re_entry: bool) -> Iterator[Discrepancy]:
    seats = (
        ((round_key(match.round), name), match)
        for match in _in_a_round(matches)
        for name in match.players
        if name
    )
    for (_, name), played in _clashes(seats).items():
        is_series = len({frozenset(match.players) for match in played}) == 1
        may_re_enter = allows_re_entry or any(m.row and m.row.is_re_entry for m in played)
        has_re_entered = may_re_enter and any(name in match.losers for match in played)
        if not (is_series or has_re_entered or _are_days_apart(played)):
            first, second = played[:2]
            counts = "each result counts"
            message = f"{name} already has a match in this round, in {first.place}; {counts}"
            yield about_result(DiscrepancyCode.TWICE_IN_A_ROUND, message, second)
