"""Puts a stage's matches in playing order, by the names of their rounds or by the results."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple, TypeAlias

from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import BracketSide, Naming, round_key, round_keys

Rounds: TypeAlias = list[list[Result]]

_ROWS_IN_ORDER = "The dates and the order of the rows were taken as the order of play."
_SEATS_IN_A_REAL_ROUND = 1.6  # different players for each pairing; 2 if nobody plays twice


class Order(NamedTuple):
    rounds: Rounds
    is_named: bool  # by the sheet or the logs
    # Players beaten by the same opponent, in an order that nothing shows.
    unordered: Sequence[Sequence[str]] = ()
    assumption: str = ""


def players_in(matches: Iterable[Result]) -> list[str]:
    return [name for name in dict.fromkeys(n for match in matches for n in match.players) if name]


def rounds_as_named(matches: Sequence[Result]) -> Rounds:
    """Names that say nothing of their order go by date, and then as the sheet has them."""
    keys = round_keys(match.round for match in matches)
    filed = defaultdict(list)
    for match in matches:
        filed[keys[match.round]].append(match)
    starts = {
        key: (min(match.date or date.max for match in played), at)
        for at, (key, played) in enumerate(filed.items())
        if key.naming is Naming.UNKNOWN
    }
    ordered = sorted(filed, key=lambda key: (key[:3], starts.get(key, ()), -key.for_place, key))
    rounds = [filed[key] for key in ordered]
    if not any(key.side is BracketSide.LOSERS for key in filed):
        return rounds
    # The two brackets of a double knockout are played side by side.
    times, free = [], Counter[str]()
    latest = dict.fromkeys(BracketSide, 0)
    for key, played in zip(ordered, rounds, strict=True):
        players = players_in(played)
        latest[key.side] = 1 + max([latest[key.side], *(free[name] for name in players)])
        times.append(latest[key.side])
        for name in players:
            free[name] = latest[key.side]
    return [rounds[at] for at in sorted(range(len(rounds)), key=times.__getitem__)]


def playing_order(matches: Sequence[Result], lives: int) -> Order | None:
    """The rounds of a stage that puts a player out after `lives` losses, if anything shows them."""
    if all(round_key(name).is_understood for name in {match.round for match in matches}):
        rounds = rounds_as_named(matches)
        # A "round" in which many play twice is a day or a session.
        meetings = sum(len({frozenset(m.players) for m in played}) for played in rounds)
        seats = sum(len(players_in(played)) for played in rounds)
        is_by_size = any(round_key(played[0].round).players_left for played in rounds)
        if is_by_size or seats >= _SEATS_IN_A_REAL_ROUND * meetings:
            return Order(rounds, is_named=True)
    listed = sorted(matches, key=lambda match: (match.is_fixture, match.date or date.max))
    is_listed_in_order = all(match.row or match.date for match in matches) and not any(
        _plays_when_out(listed, lives)
    )
    if lives == 1 and (order := _knockout_order(listed, is_listed_in_order)):
        return order
    if is_listed_in_order or (lives == 1 and all(match.row for match in matches)):
        return Order(_levels(listed, lives), False, assumption=_ROWS_IN_ORDER)
    return None


def _plays_when_out(matches: Sequence[Result], lives: int) -> Iterable[bool]:
    losses: Counter[str] = Counter()
    for match in matches:
        yield any(losses[name] >= lives for name in match.players)
        losses.update(match.losers)


def _knockout_order(listed: Sequence[Result], is_listed_in_order: bool) -> Order | None:
    """A player's wins come before their loss, and a later opponent has come through more players.

    None if anyone lost twice, or the results go round in a circle.
    """
    wins = defaultdict(list)
    for match in listed:
        if match.winner is not None:
            wins[match.winner_name].append(match)
    beaten = [name for match in listed if match.winner is not None for name in match.losers]
    lost = set(beaten)
    from_the_top = [name for name in players_in(listed) if name not in lost]
    if len(lost) < len(beaten):
        return None
    for name in from_the_top:
        from_the_top += [match.losers[0] for match in wins[name]]
    if len(from_the_top) < len(players_in(listed)):
        return None
    is_dated = all(match.date for match in listed if match.winner is not None)
    field: dict[str, int] = {}  # the players whom each one stood for, when they went out

    def lateness(match: Result) -> tuple[object, ...]:
        key = round_key(match.round)
        named = (key.naming, key.order) if key.is_understood else ()
        return key.is_final, is_dated and match.date, field[match.losers[0]], named

    sequence: list[Result] = []
    unordered = []
    for name in reversed(from_the_top):
        field[name] = 1 + sum(field[match.losers[0]] for match in wins[name])
        wins[name].sort(key=lateness)
        sequence += wins[name]
        level = ([m.losers[0] for m in alike] for _, alike in groupby(wins[name], lateness))
        unordered += [names for names in level if len(names) > 1]
    rounds = _levels([*sequence, *(match for match in listed if match.winner is None)], 1)
    if is_balanced(rounds) and not unordered:
        return Order(rounds, False, assumption="The results gave the order of the rounds.")
    if is_listed_in_order and all(match.row for match in listed):
        chosen = rounds if is_balanced(rounds) else _levels(listed, 1)
        return Order(chosen, False, assumption=_ROWS_IN_ORDER)
    guess = "The results leave the order of the rounds open, so add a Round column to be sure."
    return Order(rounds, False, unordered, guess)


def is_balanced(rounds: Rounds) -> bool:
    """Whether the draw has no more rounds than its players need."""
    players = players_in(match for played in rounds for match in played)
    return len(rounds) <= (len(players) - 1).bit_length()


def steps(sequence: Iterable[Result]) -> dict[Result, int]:
    """For each match, the longest chain of matches that its players came through before it."""
    reached: Counter[str] = Counter()
    found = {}
    for match in sequence:
        found[match] = max(reached[name] for name in match.players)
        for name in filter(None, match.players):
            reached[name] = found[match] + 1
    return found


def _levels(sequence: Sequence[Result], lives: int) -> Rounds:
    """A whole knockout is counted back from its final, which puts each bye in the first round."""
    is_whole = lives == 1 and len(sequence) >= len(players_in(sequence)) - 1
    found = steps(reversed(sequence) if is_whole else sequence)
    rounds: Rounds = [[] for _ in range(max(found.values(), default=-1) + 1)]
    for match in sequence:
        rounds[found[match]].append(match)
    return rounds[::-1] if is_whole else rounds
