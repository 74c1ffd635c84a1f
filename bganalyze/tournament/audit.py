"""Checks the sheet against its logs and against itself, and settles what counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.rules.score import Rules, Score, Win
from bganalyze.tournament.event import (
    Discrepancy,
    DiscrepancyCode,
    Event,
    Origin,
    Question,
    Result,
    Ruling,
    about,
    ask_about,
    players_in,
    setting,
)
from bganalyze.tournament.labels import (
    DECIDER,
    BracketSide,
    Naming,
    Round,
    letters,
    round_key,
    round_keys,
)
from bganalyze.words import count_of, write_score

_Key = TypeVar("_Key", bound=Hashable)
_LONGEST_USUAL_MATCH = 25
_FEWEST_FOR_A_HABIT = 3
# When two players meet more than once, the best evidence pairs first.
_EVIDENCE = (
    ("round", "date", "winner", "score"), ("round", "winner", "score"), ("round", "date"),
    ("round", "winner"), ("round",), ("date", "winner", "score"), ("winner", "score"), ("date",),
    ("winner",), ("score",), (),
)  # fmt: skip


@dataclass
class Findings:
    discrepancies: list[Discrepancy] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def report(
        self, code: DiscrepancyCode, message: str, match: Result | None, log: Summary | None = None
    ) -> None:
        self.discrepancies.append(about(code, message, match, log or match))


def _traits(match: Summary | Result) -> dict[str, Hashable]:
    return {
        "round": round_key(match.round) if match.round else None,
        "date": match.date,
        "winner": None if match.winner is None else match.players[match.winner],
        # The winner's score says only that the match was won: 9-2 and 7-2 are the same result.
        "score": min(match.score) if match.score else None,
    }


def pair(logs: Mapping[int, Summary], rows: Sequence[Result]) -> dict[Result, int]:
    """The log of each row that has one."""
    paired: dict[Result, int] = {}
    free = {index: _traits(log) for index, log in logs.items() if log.is_readable}
    met = {frozenset(logs[index].players) for index in free}
    waiting = [(row, _traits(row)) for row in rows if frozenset(row.players) in met]
    sheet_rounds = {round_key(row.round) for row in rows if row.round}

    def is_another_meeting(row: dict[str, Hashable], log: dict[str, Hashable]) -> bool:
        return row["round"] not in (None, log["round"]) and log["round"] in sheet_rounds

    def attempt(evidence: tuple[str, ...], is_eligible: Callable[[Result], bool]) -> None:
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


def audit(
    logs: Mapping[int, Summary], rows: Sequence[Result] | None, event: Event, found: Findings
) -> list[Result]:
    """The matches of an event, with its fixtures. With no sheet, they are its logs."""
    paired, unpaired = pair(logs, rows or []), dict(logs)
    # Some sheets write every win as 1-0, whatever the length.
    scores = [sorted(row.score) for row in rows or [] if row.score]
    are_marks = len(scores) > 1 and all(score == [0, 1] for score in scores)
    logged = {
        _report_of(row): row
        for row in paired
        if row.round and row.score and not round_key(row.round).is_final
    }
    matches = []
    for row in rows or []:
        if logged and row not in paired and (first := logged.get(_report_of(row))):
            found.report(
                DiscrepancyCode.DUPLICATE_ROW, f"it repeats {first.place}, and is not counted", row
            )
            continue
        matches.append(row)
        if (index := paired.get(row)) is not None:
            _compare(row, index, unpaired.pop(index), event, are_marks, found)
        else:
            _check_score(row, event.length_in(row.stage, row.round), are_marks, found)
    for index, log in unpaired.items():
        has_result = log.winner is not None or (log.is_readable and log.length == 0)
        if counts := has_result and rows is None:
            matches.append(match := Result(log.players))
            _take_from_log(match, index, log)
        if fault := _fault_of(log):
            outcome = "its recomputed score counts" if counts else "it counts for nobody"
            found.report(fault[0], f"{fault[1]}; {outcome}", None, log)
        if rows is not None and log.is_readable:
            message = "the sheet has no row for this match, so it does not count"
            found.report(DiscrepancyCode.UNLISTED_LOG, message, None, log)
    return matches


def _report_of(row: Result) -> Hashable:
    return row.stage, row.round, row.date, frozenset(row.players), _claim(row)


def _take_from_log(match: Result, index: int, log: Summary) -> None:
    if match.players != log.players:
        match.players, match.prs = log.players, match.prs[::-1]
    match.winner, match.score, match.length = log.winner, log.score, log.length
    match.round, match.date, match.path = match.round or log.round, log.date or match.date, log.path
    match.origin, match.log = (Origin.LOG, index) if log.valid else (Origin.INVALID_LOG, None)
    match.is_walkover = match.is_adjourned = match.lacks_winner = False


def _compare(
    row: Result, index: int, log: Summary, event: Event, are_marks: bool, found: Findings
) -> None:
    """The row counts. The log stands in for it only where the row has no result, or agrees."""
    length = event.length_in(row.stage, row.round or log.round)
    fault = _fault_of(log)
    faults = [fault] if fault else list(_disagreements(row, log, length, are_marks))
    codes = {code for code, _ in faults}
    is_ruling = row.is_walkover or row.is_ruled
    is_short = row.score and not row.names_winner and max(row.score) < log.length and not are_marks
    is_blank = not is_ruling and (not row.expects_a_log or is_short or row.is_adjourned)
    agrees = codes <= {DiscrepancyCode.WRONG_LENGTH}
    if fault:
        uses_log = bool(is_blank and log.winner is not None)
        outcome = "its recomputed score counts" if uses_log else "the sheet's result counts"
        outcome = "it counts for nobody" if is_blank and not uses_log else outcome
    else:
        uses_log = bool(is_blank or agrees or (event.logs_decide and not is_ruling))
        outcome = "the log counts" if uses_log else "the sheet's result counts"
    # A log that stops early is what a forfeit leaves behind.
    for code, message in () if fault and row.is_walkover and log.valid else faults:
        found.report(code, f"{message}; {outcome}", row, log)
    if uses_log:
        _take_from_log(row, index, log)
        return
    _check_score(row, log.length if fault else length, are_marks, found)
    row.date, row.path = row.date or log.date, log.path
    if not fault and not row.is_walkover:  # the play is still rated, seat by seat
        if row.players != log.players:
            row.players, row.prs, row.score = (
                log.players,
                row.prs[::-1],
                row.score and row.score[::-1],
            )
            row.winner = None if row.winner is None else other(row.winner)
        row.log, row.length = index, log.length if row.length is None else row.length


def _check_score(row: Result, length: int | None, are_marks: bool, found: Findings) -> None:
    """A score that cannot end a match is dropped, and so is a win that rests on it alone."""
    row.length = length if row.length is None else row.length
    if not (score := row.score) or row.is_money:
        row.winner = None if row.is_money else row.winner
        return
    length, written = None if are_marks or row.is_ruled else row.length, write_score(score)
    if row.best_of and not are_marks and max(score) <= row.best_of // 2 + 1 < (length or 99):
        length, row.best_of = row.best_of // 2 + 1, 1  # the score is that of the whole series
        row.names_winner |= max(score) == length
    if length and (min(score) >= length or max(score) > _highest_score(length)):
        _drop_score(
            row,
            DiscrepancyCode.IMPOSSIBLE_SCORE,
            f"a match to {length} cannot end {written}",
            found,
        )
    elif length and max(score) < length:
        _drop_score(
            row,
            DiscrepancyCode.UNFINISHED_SCORE,
            f"{written} does not finish a match to {length}",
            found,
        )
    elif length:
        row.score = Rules(length).capped(score)
    elif row.winner is None or row.is_adjourned:
        _drop_score(
            row,
            DiscrepancyCode.UNFINISHED_SCORE,
            f"the match stands unfinished at {written}",
            found,
        )


def _drop_score(row: Result, code: DiscrepancyCode, message: str, found: Findings) -> None:
    if code is DiscrepancyCode.UNFINISHED_SCORE and not row.names_winner:
        row.winner, row.is_adjourned = None, True
    row.score = None
    outcome = (
        "for nobody" if row.winner is None else f"as a win for {row.winner_name}, with no score"
    )
    found.report(code, f"{message}; it counts {outcome}", row)


def check_logs(matches: Iterable[Result], event: Event, found: Findings) -> None:
    """Once the stages are known: the rows with no log, and the lengths of the logs with no row."""
    for match in matches:
        if event.expect_logs and not match.path and match.expects_a_log and not match.is_fixture:
            found.report(
                DiscrepancyCode.MISSING_LOG, "no log was found; the sheet's result counts", match
            )
        elif not match.row and (length := event.length_in(match.stage, match.round)) not in (
            None,
            match.length,
        ):
            code, message = _wrong_length("the event file", length, match.length)
            found.report(code, f"{message}; the log counts", match)


def _highest_score(length: int) -> int:
    """From one point short, a backgammon on the highest cube that anyone has a use for."""
    return length - 1 + Win.BACKGAMMON * max(2, 1 << (length - 1).bit_length())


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
    row: Result, log: Summary, event_length: int | None, are_marks: bool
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
    elif (
        row.score
        and not are_marks
        and not _is_same_score(row.score, score, length, log.length, winner)
    ):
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


class _Progress:
    """Who went through in a draw, as far as the later rows of its stage show."""

    def __init__(self, matches: Sequence[Result]) -> None:
        self._matches = [match for match in matches if match.players[1]]
        self.keys = round_keys(match.round for match in matches)

    @cached_property
    def _last(self) -> dict[str, Round | bool]:
        """Each player's last round or, with no rounds, whether they lost."""
        pairings = {frozenset(match.players) for match in self._matches}
        if len(pairings) > len(players_in(self._matches)):  # too many for a knockout
            return {}
        if not all(key.is_understood for key in self.keys.values()):
            return {
                n: True
                for m in self._matches
                if m.names_winner or m.is_walkover or m.score
                for n in m.losers
            }
        ordered = sorted(self._matches, key=lambda match: self.keys[match.round])
        return {
            n: self.keys[m.round]
            for m in ordered
            if not self.keys[m.round].for_place
            for n in m.players
        }

    def goes_on(self, match: Result) -> Seat | None:
        key = self.keys[match.round]
        ends = [self._last.get(name, key) for name in match.players]
        seats = [
            seat for seat in SEATS if ends[seat] != key and match.players[seat] not in match.losers
        ]
        stays = len(seats) == 1 and (ends[other(seats[0])] == key or not key.is_understood)
        return seats[0] if stays and not key.for_place else None


def settle_open_rows(matches: Sequence[Result], found: Findings) -> None:
    """A walkover that names no winner, and a score that is not that of a finished match."""
    progress = _Progress(matches)
    for match in (match for match in matches if match.lacks_winner):
        match.winner, match.is_walkover = progress.goes_on(match), True
        if match.winner is None:
            doubt = "this is a walkover or a forfeit, but it does not say who won"
            found.questions.append(ask_about(match, doubt, Ruling.DOUBLE_FORFEIT))
    tops = {m: max(m.score) for m in matches if m.score and m.length is None and not m.is_ruled}
    lengths = usual_lengths(tops, progress.keys)
    for match, top in tops.items() if lengths else ():
        key, written = progress.keys[match.round], write_score(match.score or (0, 0))
        length = max(
            [n for played, n in lengths.items() if played <= key] or [min(lengths.values())]
        )
        length = lengths.get(key, length) if key.naming is not Naming.PLAYERS_LEFT else length
        could_end = top % 2 == 1  # matches are played to an odd number of points
        is_short_by_custom = key.for_place or DECIDER.fullmatch(letters(match.round))
        is_explained = match.best_of == 1 or match.withdrawn
        is_over = (
            top >= length
            or is_explained
            or (could_end and (match.names_winner or is_short_by_custom))
        )
        if top > max(_LONGEST_USUAL_MATCH, _highest_score(length)):
            _drop_score(
                match,
                DiscrepancyCode.IMPOSSIBLE_SCORE,
                f"a match to {length} cannot end {written}",
                found,
            )
        elif is_over or progress.goes_on(match) == match.winner:
            continue
        elif not match.names_winner and (
            not could_end or (key.is_final and top not in lengths.values())
        ):
            message = f"{written} does not finish a match to {length}, as the others were"
            _drop_score(match, DiscrepancyCode.UNFINISHED_SCORE, message, found)
        else:
            doubt = f"{match.label}: it stands at {written}, but other matches went to {length}"
            answers = [
                setting(("rulings", match.label), r) for r in (Ruling.AS_WRITTEN, Ruling.UNFINISHED)
            ]
            found.questions.append(Question(doubt, answers))


def usual_lengths(tops: Mapping[Result, int], keys: Mapping[str, Round]) -> dict[Round, int]:
    """The length that each round's winning scores show. Empty if the stage has no such pattern."""
    rounds: dict[Round, Counter[int]] = defaultdict(Counter)
    for match, top in tops.items():
        rounds[keys[match.round]][top] += 1
    lengths = {}
    for key, counts in rounds.items():
        # The last game may overshoot, so it is the lowest score that many winners have.
        often = [n for n, times in counts.items() if n % 2 and times >= max(2, counts.total() / 4)]
        if often and min(often) <= _LONGEST_USUAL_MATCH:
            lengths[key] = min(often)
    for top, times in Counter(tops.values()).most_common(0 if lengths else 1):
        if times >= 2 and top <= _LONGEST_USUAL_MATCH:  # rounds of a single match each
            lengths[min(rounds)] = top
    fitting = sum(top in lengths.values() for top in tops.values())
    return lengths if 2 * fitting >= len(tops) else {}


def _clashes(entries: Iterable[tuple[_Key, Result]]) -> dict[_Key, list[Result]]:
    """The matches that share a key. None do if most do, for then the event is played that way."""
    filed: dict[_Key, Result] = {}
    clashes: dict[_Key, list[Result]] = {}
    for key, match in entries:
        if (first := filed.setdefault(key, match)) is not match:
            clashes.setdefault(key, [first]).append(match)
    least = max(2, min(_FEWEST_FOR_A_HABIT, len(filed) * 2 / 3), len(filed) / 3)
    return {} if len(clashes) >= least else clashes


def _in_a_round(matches: Sequence[Result]) -> Iterator[Result]:
    """Some programs tag every log as round 0, or with a note."""
    for match in matches:
        key = round_key(match.round)
        if key.naming is not Naming.NONE and not match.is_money and (match.row or key.order):
            yield match


def _are_days_apart(matches: Sequence[Result]) -> bool:
    return len({(match.date, match.session) for match in matches}) == len(matches)


def without_repeats(
    matches: Sequence[Result], found: Findings
) -> tuple[list[Result], dict[Result, Question]]:
    """Leaves out a row that repeats another, or that the other's log contradicts.

    The questions are about other second results in one round, which only a knockout can explain.
    """
    played = (match for match in _in_a_round(matches) if not match.is_fixture)
    dropped, questions = set(), {}
    clashes = _clashes(((round_key(m.round), frozenset(m.players)), m) for m in played)
    has_losers = clashes and any(round_key(m.round).side is BracketSide.LOSERS for m in matches)
    for (key, _), rivals in clashes.items():
        # Two logs are two matches, three rows are a best of three, and a final may be played again.
        is_final = key.is_final or (has_losers and key.side is not BracketSide.LOSERS)
        if len(rivals) > 2 or is_final or all(m.path for m in rivals) or _are_days_apart(rivals):
            continue
        if any(match.is_ruled or match.best_of for match in rivals):
            continue
        kept, second = sorted(rivals, key=lambda match: not match.path)
        is_same = _claim(kept) == _claim(second)
        if is_same and (kept.score or kept.is_walkover or not kept.is_weekly):
            found.report(
                DiscrepancyCode.DUPLICATE_ROW,
                f"it repeats {kept.place}, and is not counted",
                second,
            )
            dropped.add(second)
        elif kept.path and not kept.is_weekly:
            message = (
                f"it says {_claim(second)}, but {kept.place} says {_claim(kept)} in the same round"
            )
            found.report(
                DiscrepancyCode.CONTRADICTION, f"{message}; only {kept.place} counts", second
            )
            dropped.add(second)
        elif not kept.is_weekly:
            answers = [setting(("rulings", second.label), Ruling.AS_WRITTEN, "both count")]
            answers += [setting(("rulings", match.label), Ruling.VOID) for match in rivals]
            doubt = f"{second.label}: {kept.place} has another result for them in the same round"
            questions[second] = Question(doubt, answers)
    return [match for match in matches if match not in dropped], questions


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
        may_re_enter = allows_re_entry or any(m.is_re_entry for m in played)
        has_re_entered = may_re_enter and any(name in match.losers for match in played)
        if not (is_series or has_re_entered or _are_days_apart(played)):
            first, second = played[:2]
            counts = "each result counts"
            message = f"{name} already has a match in this round, in {first.place}; {counts}"
            yield about(DiscrepancyCode.TWICE_IN_A_ROUND, message, second, second)
