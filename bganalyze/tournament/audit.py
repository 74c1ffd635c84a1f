"""Lists where a results sheet and the logs disagree, and settles what counts."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament.pairing import claim_of, pair
from bganalyze.tournament.result import Result, result_of_log, result_of_row
from bganalyze.tournament.sheet import SheetRow
from bganalyze.words import count_of, write_score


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


class Audit(NamedTuple):
    results: list[Result]
    discrepancies: list[Discrepancy]


def audit(
    logs: Mapping[int, Summary], rows: Sequence[SheetRow] | None, event_length: int | None
) -> Audit:
    """`logs` holds each match once, under the players' settled names. No sheet is `None`."""
    found = Audit([], [])
    paired = pair(logs, rows or [])
    unpaired = dict(logs)
    reported: dict[Hashable, int] = {
        claim_of(row): row.number for row in rows or [] if row.number in paired
    }
    for row in rows or []:
        if (index := paired.get(row.number)) is not None:
            _settle_pair(found, row, index, unpaired.pop(index), event_length)
        elif row.round and (first := reported.setdefault(claim_of(row), row.number)) != row.number:
            message = f"it repeats row {first}, and is not counted"
            found.discrepancies.append(_about(DiscrepancyCode.DUPLICATE_ROW, message, row, None))
        else:
            _settle_row(found, row, event_length)
    for index, log in unpaired.items():
        _settle_log(found, index, log, rows is not None, event_length)
    return found


def _about(
    code: DiscrepancyCode, message: str, row: SheetRow | None, log: Summary | None
) -> Discrepancy:
    match = row or log
    place = ", ".join(([f"sheet row {row.number}"] if row else []) + ([log.path] if log else []))
    names = " v ".join(filter(None, match.players)) if match else ""
    players = f" ({names})" if names else ""
    return Discrepancy(
        code, f"{place}{players}: {message}", row.number if row else None, log.path if log else None
    )


def _fault_of(log: Summary) -> tuple[DiscrepancyCode, str] | None:
    if not log.valid:
        return (
            DiscrepancyCode.INVALID_LOG,
            f"the log has {count_of(log.errors, 'error')}; {log.first_error}",
        )
    if log.length and log.winner is None:
        message = f"the log stops at {write_score(log.score)} in a match to {log.length}"
        return DiscrepancyCode.UNFINISHED_LOG, message
    return None


def _settle_row(found: Audit, row: SheetRow, event_length: int | None) -> None:
    if result := result_of_row(row, None, event_length):
        found.results.append(result)
    if row.expects_a_log:
        message = "no log was found" + ("; the sheet's result counts" if result else "")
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
        found.results.append(result_of_log(index, log, None))


def _settle_pair(
    found: Audit, row: SheetRow, index: int, log: Summary, event_length: int | None
) -> None:
    fault = _fault_of(log)
    stand_in = result_of_row(row, log, event_length) if fault else None
    if stand_in:
        found.results.append(stand_in)
    elif not fault or log.winner is not None:
        found.results.append(result_of_log(index, log, row))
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
    if not row.expects_a_log and not row.is_walkover:
        yield DiscrepancyCode.NO_RESULT, f"the sheet has no result, but the log ends {played}"
    elif row.winner is not None and row.winner != winner:
        claimed = row.players[row.winner]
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
