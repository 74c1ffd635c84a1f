"""Finds the matches that were saved twice. The dice, and how they were played, give a copy away."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from bganalyze.names import name_key
from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import other

# Two records are compared only if they share a run of this many turns near the start or the end.
_RUN = 6
_OPENING_RUNS = 4
_DRIFT = 8  # how far lost or repeated turns may have moved a run

# A turn is shared if it lies in a run of this length that both records have.
_SHARED_RUN = 4
_LEAST_SHARE = 0.75  # of the shorter record
_LONGEST_TYPO = 10  # Records that differ for more turns on end have gone separate ways.

# Two rolls agree by chance one time in 20. This many shared turns outweigh any tag or result.
_CONCLUSIVE = 30
# If nothing else tells the records apart, fewer will do: with 0, 1 or 2 names in common.
_ENOUGH = (20, 12, 8)
_TIME_OF_DAY = re.compile(r"\d\d?[.:]\d\d")


def find_copies(
    summaries: Sequence[Summary], player_key: Callable[[str], str] = name_key
) -> dict[int, int]:
    """For each match that is a copy, the index of the one that counts.

    A match is compared only with the few that share a key with it, and never with a copy, so a
    record pieced together from two matches cannot join them.
    """
    key_of = cache(player_key)
    logs = {
        index: log._replace(players=(key_of(log.players[0]), key_of(log.players[1])))
        for index, log in enumerate(summaries)
        if log.is_readable
    }
    appearances = Counter(name for log in logs.values() for name in log.players)
    filed: dict[int, int] = {}
    copies = {}
    for index in sorted(logs, key=lambda index: _rank(logs[index], appearances)):
        log = logs[index]
        candidates = dict.fromkeys(filed[key] for key in _search_keys(log) if key in filed)
        original = next((each for each in candidates if _is_copy(log, logs[each])), None)
        if original is None:
            for key in _filing_keys(log):
                filed.setdefault(key, index)
        else:
            copies[index] = original
    return dict(sorted(copies.items()))


def _rank(log: Summary, appearances: Counter[str]) -> tuple[int, ...]:
    """The best copy sorts first: complete, valid, unwarned, analysed, under the usual names."""
    soundness: tuple[int, ...]
    if log.winner is None:
        soundness = (1, -log.games, not log.valid, -sum(log.score), log.warnings)
    else:
        soundness = (0, not log.valid, -log.games, log.errors, log.warnings)
    familiarity = sum(appearances[name] for name in log.players)
    return *soundness, not log.has_analysis, -len(log.turns), -familiarity


def _filing_keys(log: Summary) -> Iterator[int]:
    """The first runs, of which a typo spoils one, and the last, for a copy that starts late."""
    opening = range(0, _OPENING_RUNS * _RUN, _RUN)
    return _keys(log, [*opening, len(log.turns) - _RUN])


def _search_keys(log: Summary) -> Iterator[int]:
    last = len(log.turns) - _RUN
    return _keys(log, [*range(_OPENING_RUNS * _RUN + _DRIFT), *range(last - _DRIFT, last + 1)])


def _keys(log: Summary, starts: Sequence[int]) -> Iterator[int]:
    """Hashes take less memory than what they stand for, and a collision costs one comparison."""
    turns, last = log.turns, len(log.turns) - _RUN
    if len(turns) < _CONCLUSIVE:
        yield hash((_sides(log), log.round, log.date, log.stamp))
        yield hash(_sides(log))
    yield from (hash(turns[start : start + _RUN]) for start in starts if 0 <= start <= last)


def _sides(log: Summary) -> frozenset[tuple[str, bytes]]:
    """Equal for two exact copies under the same names, whoever sits on the left."""
    return frozenset(zip(log.players, log.fingerprints, strict=True))


def _is_copy(one: Summary, another: Summary) -> bool:
    shared = _shared_turns(*sorted((one.turns, another.turns), key=len))
    if shared >= _CONCLUSIVE:
        return True
    if _occasions_differ(one, another) or _results_differ(one, another):
        return False
    names_in_common = len(set(one.players) & set(another.players))
    return shared >= _ENOUGH[names_in_common] or _sides(one) == _sides(another)


def _shared_turns(shorter: str, longer: str) -> int:
    """How many turns of the shorter record are in the longer, or 0 if it tells another story."""
    shared = end = 0  # `end` is that of the last shared run
    for start in range(len(shorter) - _SHARED_RUN + 1):
        if start - end > _LONGEST_TYPO:
            return 0
        if shorter[start : start + _SHARED_RUN] in longer:
            shared += start + _SHARED_RUN - max(start, end)
            end = start + _SHARED_RUN
    is_close = shared >= _LEAST_SHARE * len(shorter) and len(shorter) - end <= _LONGEST_TYPO
    return shared if is_close else 0


def _occasions_differ(one: Summary, another: Summary) -> bool:
    """A tag that only one of the records has tells nothing."""
    tags = [(one.round, another.round), (one.date, another.date)]
    # An .xg file keeps the time of day, and not the match number of its text twin.
    if bool(_TIME_OF_DAY.match(one.stamp)) == bool(_TIME_OF_DAY.match(another.stamp)):
        tags.append((one.stamp, another.stamp))
    return one.length != another.length or any(a and b and a != b for a, b in tags)


def name_opposite_winners(
    one: Summary, another: Summary, player_key: Callable[[str], str] = name_key
) -> bool:
    """Whether the winner of one record of a match is the loser of the other."""
    if one.winner is None or another.winner is None:
        return False
    (winner, loser), (other_winner, other_loser) = (
        (player_key(log.players[seat]), player_key(log.players[other(seat)]))
        for log, seat in ((one, one.winner), (another, another.winner))
    )
    return winner != loser and (winner == other_loser or loser == other_winner)


def _results_differ(one: Summary, another: Summary) -> bool:
    if one.winner is None or another.winner is None:
        return False
    is_longer = abs(len(one.turns) - len(another.turns)) > _SHARED_RUN
    is_reversed = name_opposite_winners(one, another)
    return is_reversed or is_longer or sorted(one.score) != sorted(another.score)
