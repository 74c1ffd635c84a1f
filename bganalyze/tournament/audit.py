"""Checks a sheet against its logs. The row decides, and a log only fills in what it leaves open."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from statistics import median_high
from typing import NamedTuple

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament.checks import check_score, claim_of, mark_series
from bganalyze.tournament.divide import unnamed_stage
from bganalyze.tournament.event import Event
from bganalyze.tournament.findings import Code, Findings
from bganalyze.tournament.labels import Round, round_key, stage_key
from bganalyze.tournament.results import Origin, Result
from bganalyze.words import count_of, write_score

# When two players meet more than once, the best evidence pairs first.
_EVIDENCE = (
    "round date winner score", "round winner score", "round date", "round winner", "round",
    "date winner score", "winner score", "date", "winner", "score", "",
)  # fmt: skip
# A league's fixture may be played a little early or months late, and its season may last a year.
_EARLIEST, _LATEST, _HALF_A_SEASON = timedelta(days=-90), timedelta(days=300), timedelta(days=200)


class _Fault(NamedTuple):
    code: Code
    message: str


def _trait(match: Summary | Result, name: str) -> Hashable:
    """None if the record does not give it."""
    match name:
        case "round":
            return round_key(match.round) if match.round else None
        case "winner":
            return None if match.winner is None else match.players[match.winner]
        case "score":  # the winner's says only that the match was won, so 9-2 is 7-2
            return min(match.score) if match.score else None
    return match.date


def pair(logs: Mapping[int, Summary], rows: Sequence[Result]) -> dict[Result, int]:
    """The log of each row that has one."""
    paired: dict[Result, int] = {}
    free = {index: log for index, log in logs.items() if log.is_readable and rows}
    met = {frozenset(log.players) for log in free.values()}
    rounds = {row.key for row in rows if row.round}
    days = [row.date for row in rows if row.date] or [log.date for log in logs.values() if log.date]
    usual_day = median_high(days) if days else None
    # A walkover or an empty fixture expects no log, so it takes only one that nothing else claims.
    for is_expected in (True, False):
        waiting = [row for row in rows if row.expects_a_log == is_expected and row.pair in met]
        for evidence in map(str.split, _EVIDENCE):
            candidates = defaultdict(list)
            for index, log in free.items() if waiting else ():
                candidates[*sorted(log.players), *(_trait(log, n) for n in evidence)].append(index)
            is_same_result = {"winner", "score"} <= set(evidence)
            for row in waiting:
                traits = [_trait(row, name) for name in evidence]
                indexes = candidates.get((*sorted(row.players), *traits), [])
                for index in indexes if None not in traits else ():
                    if is_same_result or _may_be_of(row, free[index], rounds, usual_day):
                        paired[row] = index
                        indexes.remove(index)
                        del free[index]
                        break
            waiting = [row for row in waiting if row not in paired]
    return paired


def _may_be_of(row: Result, log: Summary, rounds: Container[Round], usual_day: date | None) -> bool:
    """A log of another round on the sheet is not this row's, and nor is one of another season."""
    played, day = _trait(log, "round"), row.date or usual_day
    earliest = _EARLIEST if row.date else -_HALF_A_SEASON
    is_in_season = not (day and log.date) or earliest < log.date - day < _LATEST
    return is_in_season and (not row.round or played == row.key or played not in rounds)


def audit(
    logs: Mapping[int, Summary], rows: Sequence[Result] | None, event: Event, found: Findings
) -> list[Result]:
    """The matches of an event, with its fixtures. With no sheet, they are its logs."""
    paired = pair(logs, rows or [])
    # Some sheets write every win as 1-0, whatever the length.
    scores = [row.score for row in rows or [] if row.score]
    are_marks = len(scores) > 1 and all(sorted(score) == [0, 1] for score in scores)
    # A declared stage that no row names may yet be given its rows by the logs' folders.
    unnamed = unnamed_stage(rows or [], event)
    named = {stage_key(row.stage or unnamed) for row in rows or []}
    unnamed *= named.issuperset(map(stage_key, event.stages))
    rounds = {row: logs[index].round for row, index in paired.items()}
    lengths = {
        row: event.length_in(row.stage or unnamed, row.round or rounds.get(row, ""))
        for row in rows or []
    }
    mark_series(lengths, event.best_of)
    logged = {_report_of(row): row for row in paired if row.round and row.score}
    matches, unnumbered = [], [row for row in paired if not row.round]
    for row, length in lengths.items():
        if row in paired:
            _compare(row, paired[row], logs[paired[row]], length, event, are_marks, found)
        elif logged and not row.key.is_final and (first := logged.get(_report_of(row))):
            found.report(Code.DUPLICATE_ROW, f"it repeats {first.place}, and is not counted", row)
            continue
        else:
            check_score(row, length, are_marks, found)
        matches.append(row)
    # A log may have its tag from some other match, so the logs give a round to all rows or to none.
    if not all(row.round for row in matches if row.expects_a_log):
        for row in unnumbered:
            row.round = ""
    for index in sorted(logs.keys() - paired.values()):
        log = logs[index]
        counts = rows is None and (log.winner is not None or (log.is_readable and log.length == 0))
        if counts:
            matches.append(_take_from_log(Result(log.players), index, log))
        if fault := _fault_of(log):
            outcome = "its recomputed score counts" if counts else "it counts for nobody"
            found.report(fault.code, f"{fault.message}; {outcome}", None, log)
        if rows is not None and log.is_readable:
            message = "the sheet has no row for this match, so it does not count"
            found.report(Code.UNLISTED_LOG, message, None, log)
    return matches


def _report_of(row: Result) -> Hashable:
    return row.stage, row.round, row.date, *sorted(row.players), claim_of(row)


def _take_from_log(match: Result, index: int, log: Summary) -> Result:
    if match.players != log.players:
        match.change_seats()
    match.winner, match.score, match.length = log.winner, log.score, log.length
    match.round, match.date, match.path = match.round or log.round, log.date or match.date, log.path
    match.origin, match.log = (Origin.LOG, index) if log.valid else (Origin.INVALID_LOG, None)
    match.is_walkover = match.is_adjourned = match.lacks_winner = False
    return match


def _compare(
    row: Result,
    index: int,
    log: Summary,
    length: int | None,
    event: Event,
    are_marks: bool,
    found: Findings,
) -> None:
    """The row counts. The log stands in for it only where the row has no result, or agrees."""
    fault = _fault_of(log)
    is_ruling = row.is_walkover or row.is_ruled
    is_short = row.score and not row.names_winner and max(row.score) < log.length and not are_marks
    is_blank = not is_ruling and (not row.expects_a_log or is_short or row.is_adjourned)
    if fault:
        # A log that stops early is what a forfeit leaves behind.
        faults = [] if row.is_walkover and log.valid else [fault]
        uses_log = bool(is_blank and log.winner is not None)
        outcome = "its recomputed score counts" if uses_log else "it counts for nobody"
    else:
        faults = list(_disagreements(row, log, length, are_marks))
        agrees = all(each.code is Code.WRONG_LENGTH for each in faults)
        uses_log = bool(is_blank or agrees or (event.logs_decide and not is_ruling))
        outcome = "the log counts"
    outcome = outcome if uses_log or is_blank else "the sheet's result counts"
    for code, message in faults:
        found.report(code, f"{message}; {outcome}", row, log)
    if uses_log:
        _take_from_log(row, index, log)
        return
    check_score(row, log.length if fault else length, are_marks, found)
    row.date, row.path = row.date or log.date, log.path
    if not fault and not row.is_walkover:  # the play is still rated, seat by seat
        if row.players != log.players:
            row.change_seats()
        row.log, row.length = index, log.length if row.length is None else row.length


def check_logs(matches: Iterable[Result], event: Event, found: Findings) -> None:
    """Once the stages are known: the rows with no log, and the lengths of the logs with no row."""
    for match in matches:
        length = None if match.row else event.length_in(match.stage, match.round)
        if event.expect_logs and not match.path and match.expects_a_log and not match.is_fixture:
            found.report(Code.MISSING_LOG, "no log was found; the sheet's result counts", match)
        elif length not in (None, match.length):
            code, message = _wrong_length("the event file", length, match.length)
            found.report(code, f"{message}; the log counts", match)


def _fault_of(log: Summary) -> _Fault | None:
    if not log.valid:
        errors = count_of(log.errors, "error")
        return _Fault(Code.INVALID_LOG, f"the log has {errors}; {log.first_error}")
    if log.length and log.winner is None:
        message = f"the log stops at {write_score(log.score)} in a match to {log.length}"
        return _Fault(Code.UNFINISHED_LOG, message)
    return None


def _wrong_length(source: str, length: int | None, logged: int | None) -> _Fault:
    stated, played = (f"a match to {n}" if n else "a money session" for n in (length, logged))
    return _Fault(Code.WRONG_LENGTH, f"{source} says {stated}, but the log is {played}")


def _disagreements(
    row: Result, log: Summary, event_length: int | None, are_marks: bool
) -> Iterator[_Fault]:
    is_swapped = row.players != log.players
    score = log.score[::-1] if is_swapped else log.score
    leader = score.index(max(score)) if score[0] != score[1] else None
    winner = leader if log.winner is None else other(log.winner) if is_swapped else log.winner
    source, length = ("event file", event_length) if row.length is None else ("sheet", row.length)
    if length not in (None, log.length):
        yield _wrong_length(f"the {source}", length, log.length)
    is_forfeit = log.length and max(score) < log.length
    if not row.expects_a_log and not row.is_walkover:
        code, said = Code.NO_RESULT, "has no result"
    elif row.winner not in (None, winner):
        code, said = Code.WRONG_WINNER, f"says {row.winner_name} won"
    elif row.is_walkover and not is_forfeit:
        code, said = Code.PLAYED_WALKOVER, "has a walkover"
    elif row.score and not (are_marks or _is_same(row.score, score, length, log.length, winner)):
        code, said = Code.WRONG_SCORE, f"says {write_score(row.score)}"
    else:
        return
    played = write_score(score) + ("" if winner is None else f" to {row.players[winner]}")
    yield _Fault(code, f"the sheet {said}, but the log ends {played}")


def _is_same(
    claimed: Score, score: Score, claimed_length: int | None, length: int, winner: Seat | None
) -> bool:
    if claimed == score or not length or winner is None:
        return claimed == score
    # A wrong length explains the winner's score, and is one fault.
    needed = min(length, claimed_length or length)
    return claimed[other(winner)] == score[other(winner)] and claimed[winner] >= needed
