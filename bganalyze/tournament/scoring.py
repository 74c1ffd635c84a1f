"""Scores an event from its sheet, its logs or both: its stages, and the places over all of them."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby
from math import prod
from operator import eq
from typing import TypeVar

from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.replay.copies import find_copies, name_opposite_winners
from bganalyze.replay.summary import Summary
from bganalyze.tournament import checks, divide
from bganalyze.tournament.audit import audit, check_logs
from bganalyze.tournament.event import Event, FibsRating
from bganalyze.tournament.findings import Code, Discrepancy, Findings, Question, Ruling, ask_about
from bganalyze.tournament.jottings import about_jottings
from bganalyze.tournament.labels import Role, is_lesser, role_of, stage_key
from bganalyze.tournament.nicknames import Nickname, find_nicknames
from bganalyze.tournament.order import DrawRules
from bganalyze.tournament.overall import in_playing_order, main_stage, overall
from bganalyze.tournament.questions import check_stage
from bganalyze.tournament.ranking import RatingsByLog, Standing, fibs_ratings, prs_of
from bganalyze.tournament.results import Result, players_in, wins_in
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.sheet import ResultsSheet, read_sheet
from bganalyze.tournament.slips import check_names
from bganalyze.tournament.stage import Stage, score_stage
from bganalyze.words import count_of, excerpt

_Value = TypeVar("_Value")
CLOSE_PR = 0.5  # one match's PR differs between good engines by about this much
# Rows count as being in the order of play if a shuffle would look so less often than this.
_LEAST_COINCIDENCE, _LEAST_FOR_A_SIDE_DRAW = 1 / 5000, 1 / 10

RateLogs = Callable[[Sequence[int]], RatingsByLog]  # rates the logs at these places


@dataclass
class ScoredEvent:
    event: Event
    stages: list[Stage]
    main: Stage | None  # the one whose places are the event's
    ratings: RatingsByLog
    standings: list[Standing]
    placing: str  # how the overall places were given, if there are several stages
    discrepancies: list[Discrepancy] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # with any, no places are to be shown
    nicknames: list[Nickname] = field(default_factory=list)
    near_misses: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def results(self) -> list[Result]:
        """In playing order."""
        return [result for stage in self.stages for result in stage.results]

    @cached_property
    def fibs(self) -> dict[str, FibsRating]:
        return fibs_ratings(self.results, self.event.ratings) if self.event.fibs else {}

    @property
    def aliases(self) -> dict[str, list[str]]:
        """Those of the event file, and the nicknames that the sheet shows."""
        aliases = {name: list(others) for name, others in self.event.aliases.items()}
        for each in self.nicknames:
            aliases.setdefault(each.player, []).append(each.nickname)
        return aliases

    @property
    def alias_suggestions(self) -> list[tuple[str, str]]:
        return [(each.player, each.nickname) for each in self.nicknames] + self.near_misses


def score_event(
    summaries: Sequence[Summary],
    event: Event,
    source: Source | None = None,
    encoding: str | None = None,
    rate: RateLogs = lambda logs: {},
    hidden_paths: Mapping[str, str] | None = None,
) -> ScoredEvent:
    """An event that is to be shared has `hidden_paths`: the path behind each log's label."""
    roster, found = Roster(event.aliases), Findings()
    copies = find_copies(summaries, roster.key)
    logs = _logs_that_count(summaries, copies, roster, found)
    sheet = _read_sheet(source, event, roster, logs, encoding) if source else None
    rows = sheet.rows if sheet else []
    event = _under_settled_names(event if summaries else replace(event, expect_logs=False), roster)
    if sheet and sheet.win_points and event.win_points is None:
        event = replace(event, win_points=sheet.win_points)
    divide.join_the_brackets(rows)
    divide.assign_declared(rows, event, roster)
    listed = {row.pair for row in rows} if copies else set()
    for copy, original in copies.items():
        if original in logs and not _is_unnamed(summaries[copy]):
            names = roster.pair(summaries[copy].players)
            logs[original] = _named_as_listed(logs[original], names, listed)
    nicknames, logs = find_nicknames(logs, rows) if rows else ([], logs)
    matches = audit(logs, rows if sheet else None, event, found)
    named = divide.as_named(matches, event, roster, hidden_paths or {})
    stages, ratings = _score_stages(named, sheet.called_off if sheet else (), event, rate, found)
    main = main_stage(stages, event, found)
    stages = in_playing_order(stages, main, event)
    for stage in [main] if main else stages:
        stage.is_finished &= bool(stage.draw or not (sheet and sheet.has_rounds_to_come))
    # Divisions keep pace with each other.
    if not all(stage.is_finished for stage in ([main] if main else stages)):
        for stage in (stage for stage in stages if not (main and stage.players & main.players)):
            stage.is_finished &= not stage.may_go_on
    scored = ScoredEvent(event, stages, main, ratings, *overall(stages, main, event, ratings))
    scored.nicknames, scored.near_misses = nicknames, check_names(stages, event, found)
    scored.discrepancies = [*found.discrepancies, *map(_unknown_name, nicknames)]
    scored.questions = list(_questions(sheet, found.questions, scored)) if sheet else []
    scored.notes = [
        *(sheet.notes if sheet and hidden_paths is None else []),
        *_unused_stages(event, stages),
        *(
            f"{summaries[copy].path} is a copy of {summaries[original].path}, and counts once"
            for copy, original in copies.items()
        ),
        *(_rating_notes(scored.results, ratings, event) if event.needs_analysis else []),
        # Logs alone are scored as well as they can be, with a word on what is in doubt.
        *(question.text for question in found.questions if not sheet),
    ]
    return scored


def _logs_that_count(
    summaries: Sequence[Summary], copies: Mapping[int, int], roster: Roster, found: Findings
) -> dict[int, Summary]:
    """Each match once, under its players' settled names."""
    logs = {}
    for index, log in enumerate(summaries):
        best = summaries[copies.get(index, index)]
        if index in copies and name_opposite_winners(log, best, roster.key):
            claimed, counted = (each.players[each.winner or 0] for each in (log, best))
            message = (
                f"it says {claimed} won, but {best.path} is the same match and says "
                f"{counted} won; only {best.path} counts"
            )
            found.report(Code.CONFLICTING_COPIES, message, None, log)
        elif index not in copies and _is_unnamed(log):
            message = "the log does not name both players, so it counts for nobody"
            found.report(Code.UNNAMED_LOG, message, None, log)
        elif index not in copies:
            players = roster.pair(log.players) if log.is_readable else log.players
            logs[index] = log if players == log.players else log._replace(players=players)
    return logs


def _under_settled_names(event: Event, roster: Roster) -> Event:
    placed = (stage.places for stage in event.stages.values())
    ruled_on = [*event.disqualified, *event.extra_points, *chain(*placed)]
    for name in roster.strangers(ruled_on) if ruled_on else ():
        raise InputError(f"the event file rules on {excerpt(name)}, but there is no such player")

    def named(table: Mapping[str, _Value]) -> dict[str, _Value]:
        return {roster.name(player): value for player, value in table.items()}

    return replace(
        event,
        stages={name: replace(own, places=named(own.places)) for name, own in event.stages.items()},
        ratings=named(event.ratings),
        disqualified=named(event.disqualified),
        extra_points=named(event.extra_points),
    )


def _score_stages(
    named: divide.Parts, called_off: Sequence[Result], event: Event, rate: RateLogs, found: Findings
) -> tuple[list[Stage], RatingsByLog]:
    second_results: list[Question] = []
    for name in named:
        if (event.terms_of(name).best_of or 1) == 1:
            named[name], asked = checks.without_repeats(named[name], found)
            second_results += asked
        checks.settle_open_rows(named[name], found)
    parts = divide.as_played(named, event)
    counted = list(chain(*parts.values()))
    check_logs(counted, event, found)
    ratings = rate([m.log for m in counted if m.log is not None]) if event.needs_analysis else {}

    def score(name: str, is_in_order: bool) -> Stage:
        # Those who drop into a consolation from different rounds join it in different rounds.
        is_consolation = role_of(name) is Role.CONSOLATION
        wins = wins_in(match for match in counted if match.stage != name) if is_consolation else {}
        is_progressive = len({wins.get(player, 0) for player in players_in(parts[name])}) > 1
        rules = DrawRules(
            is_in_order=is_in_order, is_progressive=is_progressive, called_off=called_off
        )
        return score_stage(name, parts[name], event, ratings, rules)

    stages = [score(name, bool(event.in_order)) for name in parts]
    in_order = _in_order(stages, counted) if event.in_order is None else []
    stages = [score(each.name, True) if each in in_order else each for each in stages]
    for stage in stages:
        checks.twice_in_a_round(parts[stage.name], stage.terms.re_entries, found)
        check_stage(stage, event, found)
        if stage.draw:
            stage.draw.name_rounds()
    knockouts = {stage.name for stage in stages if stage.lives == 1}
    found.questions += (q for q in second_results if q.match and q.match.stage not in knockouts)
    return stages, ratings


def _in_order(stages: Sequence[Stage], matches: Sequence[Result]) -> list[Stage]:
    """The draws that need the order of their rows, if the sheet is evidently in playing order.

    A side draw needs less proof, if the stages are listed one after another.
    """
    chances = [stage.draw.order.coincidence for stage in stages if stage.draw]
    if None in chances:
        return []
    unordered = [stage for stage in stages if stage.draw and stage.doubts]
    if (chance := prod(each or 0 for each in chances)) < _LEAST_COINCIDENCE:
        return unordered
    listed = sorted(matches, key=lambda match: (match.session, match.row or 0))
    is_tidy = len(list(groupby(match.stage for match in listed))) == len(stages) > 1
    sides = (s for s in unordered if role_of(s.name) is Role.CONSOLATION or is_lesser(s.name))
    return list(sides) if is_tidy and chance < _LEAST_FOR_A_SIDE_DRAW else []


def _questions(
    sheet: ResultsSheet, found: list[Question], scored: ScoredEvent
) -> Iterator[Question]:
    """Those about single rows come first, since their answers may settle the others."""
    event, stages = scored.event, scored.stages
    borne_out = {match for stage in stages if sheet.questions for match in _borne_out(stage)}
    asked = [each for each in sheet.questions if each.seats or each.match not in borne_out]
    yield from asked
    if sheet.doubtful_date and (event.fibs or (found and any(stage.doubts for stage in stages))):
        yield sheet.doubtful_date
    yield from about_jottings(sheet.jottings, sheet.rows, event, stages)
    if sheet.ruled_unfinished and scored.main and scored.main.winners and scored.main.draw:
        doubt = f"this ends the draw, but the event file says that {sheet.ruled_unfinished} goes on"
        yield ask_about(scored.main.results[-1], doubt, Ruling.UNFINISHED)
    yield from () if asked else found


def _borne_out(stage: Stage) -> list[Result]:
    """The matches of a knockout whose winner plays on, and whose loser does not."""
    rounds = stage.draw.rounds if stage.draw and stage.lives == 1 else []
    last = {name: match for played in rounds for match in played for name in match.players}
    return [
        match
        for played in rounds
        for match in played
        if match.winner is not None
        and last[match.winner_name] is not match is last[match.losers[0]]
    ]


def _unused_stages(event: Event, stages: Sequence[Stage]) -> Iterator[str]:
    found = {stage_key(stage.name) for stage in stages}
    for name in event.stages:
        if stage_key(name) not in found:
            yield f"the event file's stage {excerpt(name)} has no matches"


def _is_unnamed(log: Summary) -> bool:
    return log.is_readable and not all(map(str.strip, log.players))


def _unknown_name(found: Nickname) -> Discrepancy:
    message = (
        f"{excerpt(found.nickname)} is not on the sheet, and counts as {found.player}, whose rows "
        f"fit {count_of(found.logs, 'log')} under that name"
    )
    return Discrepancy(Code.UNKNOWN_NAME, message, None, found.path)


def _named_as_listed(
    log: Summary, copy_names: tuple[str, str], listed: Container[frozenset[str]]
) -> Summary:
    """If only a copy has the names on the sheet, the log takes them, or the match counts twice."""
    if frozenset(log.players) in listed or frozenset(copy_names) not in listed:
        return log
    for names in (copy_names, copy_names[::-1]):
        if any(map(eq, names, log.players)):
            return log._replace(players=names)
    return log


def _read_sheet(
    source: Source,
    event: Event,
    roster: Roster,
    logs: Mapping[int, Summary],
    encoding: str | None,
) -> ResultsSheet:
    dates = {log.date for log in logs.values() if log.date}
    try:
        return read_sheet(source.read(), event, roster, dates, encoding)
    except InputError as error:
        lines = (f"{source.path}: {line}" for line in str(error).splitlines())
        raise InputError("\n".join(lines)) from None


def _rating_notes(results: Sequence[Result], ratings: RatingsByLog, event: Event) -> Iterator[str]:
    if not any(result.path or any(result.prs) for result in results):
        yield "there are no logs, and the sheet has no PRs, so nobody has a PR"
    for result in results:
        prs = [pr for pr in prs_of(result, ratings) if pr is not None]
        match = " v ".join(result.players) + (f" ({result.path})" if result.path else "")
        if len(prs) < 2 and not result.is_walkover and (result.path or event.expect_logs):
            yield f"{match} has no valid log that can be rated in full, so it gives no PR"
        elif result.log in ratings and event.pr_points and prs and max(prs) - min(prs) < CLOSE_PR:
            yield f"close call for the PR point in {match}: {prs[0]:.3f} against {prs[1]:.3f}"
