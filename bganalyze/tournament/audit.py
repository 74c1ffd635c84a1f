"""Pairs a sheet's rows with the logs, lists where they disagree, and settles what counts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from bganalyze.batch.summary import Summary
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.score import Rules, Score
from bganalyze.tournament.rounds import round_key
from bganalyze.tournament.sheet import SheetRow
from bganalyze.words import counted, write_score


class DiscrepancyCode(StrEnum):
    WRONG_WINNER = "wrong-winner"
    WRONG_SCORE = "wrong-score"
    WRONG_LENGTH = "wrong-length"
    MISSING_LOG = "missing-log"
    UNLISTED_LOG = "unlisted-log"
    INVALID_LOG = "invalid-log"
    UNFINISHED_LOG = "unfinished-log"
    NO_RESULT = "no-result"
    PLAYED_WALKOVER = "played-walkover"
    DUPLICATE_ROW = "duplicate-row"


class Discrepancy(NamedTuple):
    code: DiscrepancyCode
    message: str
    row: int | None
    path: str | None


class Origin(StrEnum):
    LOG = "log"
    SHEET = "sheet"
    INVALID_LOG = "invalid log"  # recomputed past its errors, where no sheet row can stand in


@dataclass(frozen=True)
class Result:
    """A result that counts."""

    players: tuple[str, str]  # the second is empty for a bye
    winner: Seat | None
    score: Score | None
    length: int | None  # 0 for money
    is_walkover: bool
    round: str
    date: date | None
    origin: Origin
    row: int | None
    path: str | None
    log: int | None = None  # the valid log behind it

    @property
    def is_money(self) -> bool:
        return self.length == 0


class Audit(NamedTuple):
    results: list[Result]
    discrepancies: list[Discrepancy]


def audit(
    logs: Mapping[int, Summary], rows: Sequence[SheetRow] | None, event_length: int | None
) -> Audit:
    """`logs` holds each match once, under the players' settled names. No sheet is `None`."""
    found = Audit([], [])
    paired = _pair(logs, rows or [])
    unpaired = dict(logs)
    reported: dict[Hashable, int] = {
        _claim(row): row.number for row in rows or [] if row.number in paired
    }
    for row in rows or []:
        if (index := paired.get(row.number)) is not None:
            _settle_pair(found, row, index, unpaired.pop(index), event_length)
        elif row.round and (first := reported.setdefault(_claim(row), row.number)) != row.number:
            message = f"it repeats row {first}, and is not counted"
            found.discrepancies.append(_about(DiscrepancyCode.DUPLICATE_ROW, message, row, None))
        else:
            _settle_row(found, row, event_length)
    for index, log in unpaired.items():
        _settle_log(found, index, log, rows is not None, event_length)
    return found


def _outcome(players: tuple[str, str], winner: Seat | None) -> str | None:
    return None if winner is None else players[winner]


def _losing_score(score: Score | None) -> int | None:
    """The winner's score says only that the match was won: 9-2 and 7-2 are the same result."""
    return min(score) if score else None


def _claim(row: SheetRow) -> Hashable:
    result = _outcome(row.players, row.winner), _losing_score(row.score)
    return frozenset(row.players), round_key(row.round), row.date, result


def _traits(match: Summary | SheetRow) -> dict[str, Hashable]:
    return {
        "round": round_key(match.round) if match.round else None,
        "date": match.date,
        "winner": _outcome(match.players, match.winner),
        "score": _losing_score(match.score),
    }


# When two players meet more than once, the best evidence pairs first.
_EVIDENCE = (
    ("round", "date", "winner", "score"), ("round", "winner", "score"), ("round", "date"),
    ("round", "winner"), ("round",), ("date", "winner", "score"), ("winner", "score"), ("date",),
    ("winner",), ("score",), (),
)  # fmt: skip


def _pair(logs: Mapping[int, Summary], rows: Sequence[SheetRow]) -> dict[int, int]:
    """The log of each row that has one, by row number."""
    paired: dict[int, int] = {}
    free = {index: _traits(log) for index, log in logs.items() if log.is_readable}
    waiting = [(row, _traits(row)) for row in rows]
    sheet_rounds = {traits["round"] for _, traits in waiting} - {None}

    def is_another_meeting(row: dict[str, Hashable], log: dict[str, Hashable]) -> bool:
        return row["round"] not in (None, log["round"]) and log["round"] in sheet_rounds

    def attempt(evidence: tuple[str, ...], is_eligible: Callable[[SheetRow], bool]) -> None:
        candidates = defaultdict(list)
        for index, traits in free.items():
            candidates[frozenset(logs[index].players), *map(traits.get, evidence)].append(index)
        for row, traits in waiting:
            values = [traits[name] for name in evidence]
            if row.number in paired or None in values or not is_eligible(row):
                continue
            indexes = candidates[frozenset(row.players), *values]
            for index in indexes:
                if {"winner", "score"} <= set(evidence) or not is_another_meeting(
                    traits, free[index]
                ):
                    paired[row.number] = index
                    indexes.remove(index)
                    del free[index]
                    break

    # A walkover or an empty fixture expects no log, so it takes only one that nothing else claims.
    for is_eligible in (_expects_a_log, lambda row: True):
        for evidence in _EVIDENCE if rows else ():
            attempt(evidence, is_eligible)
    return paired


def _expects_a_log(row: SheetRow) -> bool:
    return not row.is_walkover and (row.winner is not None or row.score is not None)


def _about(
    code: DiscrepancyCode, message: str, row: SheetRow | None, log: Summary | None
) -> Discrepancy:
    match = row or log
    place = ", ".join(([f"sheet row {row.number}"] if row else []) + ([log.path] if log else []))
    players = f" ({' v '.join(match.players)})" if match and any(match.players) else ""
    return Discrepancy(
        code, f"{place}{players}: {message}", row.number if row else None, log.path if log else None
    )


def _fault_of(log: Summary) -> tuple[DiscrepancyCode, str] | None:
    if not log.valid:
        return (
            DiscrepancyCode.INVALID_LOG,
            f"the log has {counted(log.errors, 'error')}; {log.first_error}",
        )
    if log.length and log.winner is None:
        message = f"the log stops at {write_score(log.score)} in a match to {log.length}"
        return DiscrepancyCode.UNFINISHED_LOG, message
    return None


def _from_log(index: int, log: Summary, row: SheetRow | None) -> Result:
    return Result(
        log.players, log.winner, log.score, log.length, False,
        row.round if row and row.round else log.round, log.date or (row.date if row else None),
        Origin.LOG if log.valid else Origin.INVALID_LOG, row.number if row else None, log.path,
        index if log.valid else None,
    )  # fmt: skip


def _from_row(row: SheetRow, log: Summary | None, event_length: int | None) -> Iterator[Result]:
    lengths = (row.length, log.length if log else None, event_length)
    length = next((length for length in lengths if length is not None), None)
    if row.winner is not None or row.is_walkover or (length == 0 and row.score):
        score = Rules(length).capped(row.score) if row.score and length else row.score
        yield Result(
            row.players, None if length == 0 else row.winner, score, length, row.is_walkover,
            row.round, row.date or (log.date if log else None), Origin.SHEET, row.number,
            log.path if log else None,
        )  # fmt: skip


def _settle_row(found: Audit, row: SheetRow, event_length: int | None) -> None:
    found.results.extend(_from_row(row, None, event_length))
    if _expects_a_log(row):
        message = "no log was found" + ("; the sheet's result counts" * (row.winner is not None))
        found.discrepancies.append(_about(DiscrepancyCode.MISSING_LOG, message, row, None))


def _settle_log(
    found: Audit, index: int, log: Summary, has_sheet: bool, event_length: int | None
) -> None:
    faults = [fault] if (fault := _fault_of(log)) else []
    if has_sheet and log.is_readable:
        faults.append((DiscrepancyCode.UNLISTED_LOG, "the sheet has no row for this match"))
    if log.is_readable and event_length not in (None, log.length):
        faults.append(_wrong_length("the event file", event_length, log))
    found.discrepancies.extend(_about(code, message, None, log) for code, message in faults)
    if log.winner is not None or (log.is_readable and log.length == 0):
        found.results.append(_from_log(index, log, None))


def _settle_pair(
    found: Audit, row: SheetRow, index: int, log: Summary, event_length: int | None
) -> None:
    fault = _fault_of(log)
    stand_in = list(_from_row(row, log, event_length)) if fault else []
    if stand_in or (fault and log.winner is None):
        found.results.extend(stand_in)
    else:
        found.results.append(_from_log(index, log, row))
    # A log that stops early is what a forfeit leaves behind.
    if fault and not (row.is_walkover and log.valid):
        message = fault[1] + ("; the sheet's result counts" if stand_in else "")
        found.discrepancies.append(_about(fault[0], message, row, log))
    elif not fault:
        faults = _disagreements(row, log, event_length)
        found.discrepancies.extend(_about(code, message, row, log) for code, message in faults)


def _wrong_length(source: str, length: int | None, log: Summary) -> tuple[DiscrepancyCode, str]:
    stated, played = (f"a match to {n}" if n else "a money session" for n in (length, log.length))
    return DiscrepancyCode.WRONG_LENGTH, f"{source} says {stated}, but the log is {played}"


def _disagreements(
    row: SheetRow, log: Summary, event_length: int | None
) -> Iterator[tuple[DiscrepancyCode, str]]:
    is_swapped = row.players != log.players
    score = (log.score[1], log.score[0]) if is_swapped else log.score
    leader = score.index(max(score)) if score[0] != score[1] else None
    winner = leader if log.winner is None else other(log.winner) if is_swapped else log.winner
    played = write_score(score) + ("" if winner is None else f" to {row.players[winner]}")
    length = event_length if row.length is None else row.length
    if length not in (None, log.length):
        yield _wrong_length("the event file" if row.length is None else "the sheet", length, log)
    is_forfeit = log.length and max(score) < log.length
    if not _expects_a_log(row) and not row.is_walkover:
        yield DiscrepancyCode.NO_RESULT, f"the sheet has no result, but the log ends {played}"
    elif row.winner not in (winner, None):
        claimed = _outcome(row.players, row.winner)
        yield (
            DiscrepancyCode.WRONG_WINNER,
            f"the sheet says {claimed} won, but the log ends {played}",
        )
    elif row.is_walkover and not is_forfeit:
        yield (
            DiscrepancyCode.PLAYED_WALKOVER,
            f"the sheet has a walkover, but the log ends {played}",
        )
    elif row.score and not _is_same_score(row.score, score, length, log.length, winner):
        claimed = write_score(row.score)
        yield DiscrepancyCode.WRONG_SCORE, f"the sheet says {claimed}, but the log ends {played}"


def _is_same_score(
    claimed: Score, score: Score, claimed_length: int | None, length: int, winner: Seat | None
) -> bool:
    if claimed == score or not length or winner is None:
        return claimed == score
    # A wrong length explains the winner's score, and is one fault.
    needed = min(length, claimed_length or length)
    return claimed[other(winner)] == score[other(winner)] and claimed[winner] >= needed
