"""Finds the log of each row of a results sheet."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from bganalyze.replay.summary import Summary
from bganalyze.tournament.rounds import round_key
from bganalyze.tournament.sheet.row import SheetRow

# When two players meet more than once, the best evidence pairs first.
_EVIDENCE = (
    ("round", "date", "winner", "score"), ("round", "winner", "score"), ("round", "date"),
    ("round", "winner"), ("round",), ("date", "winner", "score"), ("winner", "score"), ("date",),
    ("winner",), ("score",), (),
)  # fmt: skip


def claim_of(row: SheetRow) -> Hashable:
    """Equal for two rows that report the same thing."""
    winner = None if row.winner is None else row.players[row.winner]
    score = row.score and min(row.score)
    return row.stage, frozenset(row.players), round_key(row.round), row.date, winner, score


def _traits(match: Summary | SheetRow) -> dict[str, Hashable]:
    return {
        "round": round_key(match.round) if match.round else None,
        "date": match.date,
        "winner": None if match.winner is None else match.players[match.winner],
        # The winner's score says only that the match was won: 9-2 and 7-2 are the same result.
        "score": min(match.score) if match.score else None,
    }


def pair(logs: Mapping[int, Summary], rows: Sequence[SheetRow]) -> dict[SheetRow, int]:
    """The log of each row that has one."""
    paired: dict[SheetRow, int] = {}
    free = {index: _traits(log) for index, log in logs.items() if log.is_readable}
    met = {frozenset(logs[index].players) for index in free}
    waiting = [(row, _traits(row)) for row in rows if frozenset(row.players) in met]
    sheet_rounds = {round_key(row.round) for row in rows if row.round}

    def is_another_meeting(row: dict[str, Hashable], log: dict[str, Hashable]) -> bool:
        return row["round"] not in (None, log["round"]) and log["round"] in sheet_rounds

    def attempt(evidence: tuple[str, ...], is_eligible: Callable[[SheetRow], bool]) -> None:
        is_same_result = {"winner", "score"} <= set(evidence)
        candidates = defaultdict(list)
        for index, traits in free.items():
            candidates[frozenset(logs[index].players), *map(traits.get, evidence)].append(index)
        for row, traits in waiting:
            values = [traits[name] for name in evidence]
            if row in paired or None in values or not is_eligible(row):
                continue
            indexes = candidates[frozenset(row.players), *values]
            for index in indexes:
                if is_same_result or not is_another_meeting(traits, free[index]):
                    paired[row] = index
                    indexes.remove(index)
                    del free[index]
                    break

    # A walkover or an empty fixture expects no log, so it takes only one that nothing else claims.
    for is_eligible in (lambda row: row.expects_a_log, lambda row: True):
        for evidence in _EVIDENCE:
            if free and len(paired) < len(waiting):
                attempt(evidence, is_eligible)
    return paired
