"""Finds who on the sheet is behind each nickname in the logs.

A nickname is found by results; its looks are only one more clue. A log fits a row if their results,
rounds, dates and lengths agree. Each nickname is first taken for whoever fits the most of its logs.
That narrows down its opponents, who narrow it down in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import other
from bganalyze.tournament.audit import pair
from bganalyze.tournament.labels import round_key
from bganalyze.tournament.results import Result
from bganalyze.tournament.roster import look_alike

# A sheet may give the day that a round was due, and a log's round may be a server's own.
_EVIDENCE = (
    ("score", "length", "round", "date"),
    ("score", "length", "round"),
    ("score", "length", "date"),
    ("score", "length"),
)
_MOST_FITS = 200  # a log that fits more rows than this says nothing
_MOST_PASSES = 12
_LEAST_SHARE = 2 / 3  # of a nickname's logs must fit, which leaves room for typos on the sheet


class Nickname(NamedTuple):
    player: str
    nickname: str
    logs: int  # that fit the player's rows
    path: str  # of the first of them


class _Match(NamedTuple):
    sides: tuple[str, str]  # the winner, then the loser
    traits: dict[str, Hashable]  # only those that the record gives


def _match(record: Summary | Result) -> _Match:
    seat, played = record.winner or 0, round_key(record.round)
    traits = {
        "score": min(record.score) if record.score else None,
        "length": record.length,
        "round": played if played.is_understood and played.order else None,
        "date": record.date,
    }
    sides = record.players[seat], record.players[other(seat)]
    return _Match(sides, {name: value for name, value in traits.items() if value is not None})


class _OpenRows:
    """The rows that have no log yet, filed so that a log finds those that it fits at once."""

    def __init__(self, rows: Iterable[Result]) -> None:
        self.matches = {row: _match(row) for row in rows}
        self._kinds = dict.fromkeys(tuple(match.traits) for match in self.matches.values())
        self._files: dict[Hashable, dict[Hashable, list[Result]]] = {}

    def fitting(self, log: _Match, evidence: Sequence[str], known: set[str]) -> list[Result]:
        sides = tuple(side for side, name in enumerate(log.sides) if name in known)
        found: list[Result] = []
        for kind in self._kinds:
            shared = tuple(name for name in evidence if name in kind and name in log.traits)
            if (kind, shared, sides) not in self._files:
                file = self._files[kind, shared, sides] = defaultdict(list)
                for row, match in self.matches.items():
                    if tuple(match.traits) == kind:
                        file[_key(match, shared, sides)].append(row)
            rows = self._files[kind, shared, sides].get(_key(log, shared, sides), [])
            found += rows[: _MOST_FITS + 1]
        return found


def _key(match: _Match, traits: Sequence[str], sides: Sequence[int]) -> Hashable:
    return *(match.traits[name] for name in traits), *(match.sides[side] for side in sides)


def find_nicknames(
    logs: Mapping[int, Summary], rows: Sequence[Result]
) -> tuple[list[Nickname], dict[int, Summary]]:
    """Also gives the logs under the sheet's names, where those were found."""
    known = {name for row in rows for name in row.players}
    named, found = dict(logs), list[Nickname]()

    def strangers() -> dict[int, _Match]:
        return {
            index: _match(log)
            for index, log in named.items()
            if log.winner is not None and not known.issuperset(log.players)
        }

    def open_rows() -> _OpenRows:
        paired = pair(named, rows)
        played = (row for row in rows if row.expects_a_log and row.winner is not None)
        return _OpenRows(row for row in played if row not in paired)

    if not (waiting := strangers()):
        return [], named
    free = open_rows()
    for evidence in _EVIDENCE:
        for _ in range(_MOST_PASSES):
            if not (settled := _settle(waiting, free, evidence, known)):
                break
            for nickname, (player, fitted) in settled.items():
                found.append(Nickname(player, nickname, len(fitted), logs[fitted[0]].path))
            for index, log in named.items():
                left, right = (settled[n][0] if n in settled else n for n in log.players)
                named[index] = log._replace(players=(left, right))
            waiting, free = strangers(), open_rows()
    return sorted(found), named


def _settle(
    logs: dict[int, _Match], free: _OpenRows, evidence: Sequence[str], known: set[str]
) -> dict[str, tuple[str, list[int]]]:
    """The player behind each nickname that this evidence pins down, and the logs that show it."""
    fits = {index: free.fitting(log, evidence, known) for index, log in logs.items()}
    fits = {index: rows for index, rows in fits.items() if len(rows) <= _MOST_FITS}
    appearances: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index in fits:
        for side, name in enumerate(logs[index].sides):
            if name not in known:
                appearances[name].append((index, side))
    suspects: dict[str, set[str]] = {}

    def support(nickname: str) -> dict[str, dict[int, Result]]:
        """For each player, the nickname's logs that fit a row of theirs. A row serves once."""
        shown: dict[str, dict[int, Result]] = defaultdict(dict)
        for index, side in appearances[nickname]:
            opponents = suspects.get(logs[index].sides[1 - side])
            for row in fits[index]:
                sides = free.matches[row].sides
                is_possible = not opponents or sides[1 - side] in opponents
                if is_possible and row not in shown[sides[side]].values():
                    shown[sides[side]].setdefault(index, row)
        return shown

    for _ in range(_MOST_PASSES):
        before = dict(suspects)
        for nickname in appearances:
            counts = {player: len(shown) for player, shown in support(nickname).items()}
            most = max(counts.values(), default=0)
            suspects[nickname] = {player for player, count in counts.items() if count == most}
        if suspects == before:
            break

    def is_pinned(name: str) -> bool:
        return name in known or len(suspects[name]) == 1

    claims = {
        nickname: (player, support(nickname)[player])
        for nickname, players in suspects.items()
        if len(players) == 1
        for player in players
    }
    claimed = {claim for _, shown in claims.values() for claim in shown.items()}
    claimants = Counter(row for _, row in claimed)
    settled = {}
    for nickname, (player, shown) in claims.items():
        sure = [i for i, row in shown.items() if claimants[row] == 1]
        sure = [index for index in sure if all(map(is_pinned, logs[index].sides))]
        clues = sum(_clues(logs[i], free.matches[shown[i]], known) for i in sure)
        names = {name for index, _ in appearances[nickname] for name in logs[index].sides}
        has_met = player in names or any(suspects.get(n) == {player} for n in names - {nickname})
        if clues >= 2 and len(sure) >= _LEAST_SHARE * len(appearances[nickname]) and not has_met:
            settled[nickname] = player, sure
    return settled


def _clues(log: _Match, row: _Match, known: set[str]) -> int:
    """What speaks for the two being one match, less what speaks against it."""
    shared = (log.traits.keys() & row.traits.keys()) - {"length"}
    agreed = sum(log.traits[name] == row.traits[name] for name in shared)
    is_a_slip = all(map(look_alike, log.sides, row.sides))
    return max(0, 2 * agreed - len(shared) + any(name in known for name in log.sides) + is_a_slip)
