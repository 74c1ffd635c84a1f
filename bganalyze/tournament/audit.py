"""Lists where a results sheet and the logs disagree, and settles what counts."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.score import Score, Win
from bganalyze.tournament.discrepancy import Discrepancy, DiscrepancyCode, about
from bganalyze.tournament.event import Event
from bganalyze.tournament.pairing import claim_of, pair
from bganalyze.tournament.result import Result, result_of_log, result_of_row
from bganalyze.tournament.sheet.row import SheetRow
from bganalyze.words import count_of, write_score

_LONGEST_USUAL_MATCH = 25


class Audit:
    """`logs` holds each match once, under the players' settled names. No sheet is `None`.

    `doubles` gives a row for each log that may be that row's match under other names.
    """

    def __init__(
        self,
        logs: Mapping[int, Summary],
        rows: Sequence[SheetRow] | None,
        event: Event,
        doubles: Mapping[int, SheetRow],
    ) -> None:
        self.matches: list[Result] = []  # with the fixtures
        self._found: list[Discrepancy] = []
        self._event = event
        self._missing_logs: dict[Discrepancy, Result] = {}
        # Some sheets write every win as 1-0, whatever the length.
        scores = [sorted(row.score) for row in rows or [] if row.score]
        self._scores_are_marks = len(scores) > 1 and all(score == [0, 1] for score in scores)
        self._usual_length = _usual_length(scores)
        paired, unpaired = pair(logs, rows or []), dict(logs)
        reported: dict[Hashable, SheetRow] = {claim_of(row): row for row in paired}
        for row in rows or []:
            if (index := paired.get(row)) is not None:
                self._settle_pair(row, index, unpaired.pop(index))
            elif row.round and (first := reported.setdefault(claim_of(row), row)) is not row:
                message = f"it repeats {first.place}, and is not counted"
                self._report(DiscrepancyCode.DUPLICATE_ROW, message, row, None)
            else:
                self._settle_row(row)
        for index, log in unpaired.items():
            self._settle_log(index, log, rows is not None, doubles.get(index))

    def found_among(self, counted: Collection[Result]) -> list[Discrepancy]:
        """A row that turns out not to count needs no log."""
        dropped = {found for found, result in self._missing_logs.items() if result not in counted}
        return [found for found in self._found if found not in dropped]

    def _report(
        self, code: DiscrepancyCode, message: str, row: SheetRow | None, log: Summary | None
    ) -> None:
        self._found.append(about(code, message, row, log))

    def _sheets_result(self, row: SheetRow, log: Summary | None) -> Result:
        """A score that cannot end a match is dropped, and so is a win that rests on it alone."""
        result = result_of_row(row, log, self._event.length_in(row.stage, row.round))
        length = None if self._scores_are_marks and result.length else result.length
        # With no length given, a longer match may explain a high score, but not one so high.
        if result.length is None and row.score and max(row.score) > _LONGEST_USUAL_MATCH:
            length = self._usual_length
        if not row.score or length == 0 or not (fault := _score_fault(row, row.score, length)):
            return result
        code, message = fault
        if code is DiscrepancyCode.UNFINISHED_SCORE and not row.names_winner:
            result.winner = None
        result.score = None
        outcome = f"as a win for {result.winner_name}, with no score"
        counts = "for nobody" if result.winner is None else outcome
        self._report(code, f"{message}; it counts {counts}", row, None)
        return result

    def _settle_row(self, row: SheetRow) -> None:
        result = self._sheets_result(row, None)
        self.matches.append(result)
        if self._event.expect_logs and row.expects_a_log and not result.is_fixture:
            message = "no log was found; the sheet's result counts"
            self._report(DiscrepancyCode.MISSING_LOG, message, row, None)
            self._missing_logs[self._found[-1]] = result

    def _settle_log(
        self, index: int, log: Summary, has_sheet: bool, double: SheetRow | None
    ) -> None:
        counts = not double and (log.winner is not None or (log.is_readable and log.length == 0))
        if fault := _fault_of(log):
            outcome = "its recomputed score counts" if counts else "it counts for nobody"
            self._report(fault[0], f"{fault[1]}; {outcome}", None, log)
        if has_sheet and log.is_readable:
            message = "the sheet has no row for this match" + "; the log counts" * counts
            if double:
                message += f"; it may be {double.place} under other names, so only that row counts"
            self._report(DiscrepancyCode.UNLISTED_LOG, message, None, log)
        if counts:
            self.matches.append(result_of_log(index, log, None))

    def _settle_pair(self, row: SheetRow, index: int, log: Summary) -> None:
        if not (fault := _fault_of(log)):
            self.matches.append(result_of_log(index, log, row))
            length = self._event.length_in(row.stage, row.round or log.round)
            for code, message in _disagreements(row, log, length):
                self._report(code, f"{message}; the log counts", row, log)
            return
        result, outcome = self._sheets_result(row, log), "the sheet's result counts"
        if result.is_fixture and log.winner is not None:
            result, outcome = result_of_log(index, log, row), "its recomputed score counts"
        elif result.is_fixture:
            outcome = "it counts for nobody"
        self.matches.append(result)
        # A log that stops early is what a forfeit leaves behind.
        if not (row.is_walkover and log.valid):
            self._report(fault[0], f"{fault[1]}; {outcome}", row, log)


def unlisted_lengths(matches: Sequence[Result], event: Event) -> Iterator[Discrepancy]:
    """The logs with no row whose length is not their stage's, once the stages are known."""
    for match in matches:
        length = None if match.row else event.length_in(match.stage, match.round)
        if length is not None and length != match.length:
            code, message = _wrong_length("the event file", length, match.length)
            yield about(code, f"{message}; the log counts", None, match)


def _usual_length(scores: Sequence[Sequence[int]]) -> int | None:
    """The winner's score in at least half of the matches, if it could be a match length."""
    for points, times in Counter(map(max, scores)).most_common(1):
        if times >= max(2, len(scores) / 2) and 0 < points <= _LONGEST_USUAL_MATCH:
            return points
    return None


def _highest_score(length: int) -> int:
    """From one point short, a backgammon on the highest cube that anyone has a use for."""
    return length - 1 + Win.BACKGAMMON * max(2, 1 << (length - 1).bit_length())


def _score_fault(
    row: SheetRow, score: Score, length: int | None
) -> tuple[DiscrepancyCode, str] | None:
    if not length and row.winner is not None and not row.is_adjourned:
        return None
    written = write_score(score)
    if length and (min(score) >= length or max(score) > _highest_score(length)):
        return DiscrepancyCode.IMPOSSIBLE_SCORE, f"a match to {length} cannot end {written}"
    if length and max(score) < length:
        return DiscrepancyCode.UNFINISHED_SCORE, f"{written} does not finish a match to {length}"
    if not length:
        return DiscrepancyCode.UNFINISHED_SCORE, f"the match stands unfinished at {written}"
    return None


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


def _wrong_length(
    source: str, length: int | None, logged: int | None
) -> tuple[DiscrepancyCode, str]:
    stated, played = (f"a match to {n}" if n else "a money session" for n in (length, logged))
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
        yield _wrong_length(
            "the event file" if row.length is None else "the sheet", length, log.length
        )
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
