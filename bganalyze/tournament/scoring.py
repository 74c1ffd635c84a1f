"""Scores an event from its sheet, its logs or both: its stages, and the places over all of them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from math import prod
from operator import eq
from pathlib import PurePath
from typing import TypeVar

from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.replay.copies import find_copies, name_opposite_winners
from bganalyze.replay.summary import Summary
from bganalyze.tournament.audit import (
    Findings,
    audit,
    check_logs,
    settle_open_rows,
    without_repeats,
)
from bganalyze.tournament.draw import DrawRules
from bganalyze.tournament.event import (
    Discrepancy,
    DiscrepancyCode,
    Event,
    FibsRating,
    Question,
    Result,
    Ruling,
    StageFormat,
    places_of,
    players_in,
    row_place,
    setting,
)
from bganalyze.tournament.labels import (
    BracketSide,
    Naming,
    Role,
    is_lesser,
    names_a_time,
    role_of,
    round_key,
    round_keys,
    stage_and_round,
    stage_key,
)
from bganalyze.tournament.ranking import RatingsByLog, Standing, fibs_ratings, prs_of, rank
from bganalyze.tournament.roster import Nickname, Roster, check_names, find_nicknames
from bganalyze.tournament.sheet import ResultsSheet, read_sheet, speaks_of_a_result
from bganalyze.tournament.stage import STILL_IN, Stage, score_stage, shape_of
from bganalyze.words import count_of, excerpt

_Value = TypeVar("_Value")
MAIN, QUALIFYING, PLAY_OFFS = "Main", "Qualifying", "Play-offs"  # for stages that nothing names
# One match's PR differs between good engines by about this much.
CLOSE_PR = 0.5
# Rows count as being in the order of play if a shuffle would look so less often than this.
_LEAST_COINCIDENCE, _LEAST_FOR_A_SIDE_DRAW = 1 / 5000, 1 / 10
_SMALLEST_GROUP, _LARGEST_GROUP = 3, 12

# Rates the logs at these places.
RateLogs = Callable[[Sequence[int]], RatingsByLog]


@dataclass
class ScoredEvent:
    event: Event
    standings: list[Standing]
    placing: str  # how the overall places were given, if there are several stages
    stages: list[Stage]
    main: Stage | None  # the one whose places are the event's
    discrepancies: list[Discrepancy]
    questions: list[Question]  # while there are any, the places are not to be shown
    ratings: RatingsByLog
    nicknames: list[Nickname]
    near_misses: list[tuple[str, str]]
    notes: list[str]

    @property
    def results(self) -> list[Result]:
        """In playing order."""
        return [result for stage in self.stages for result in stage.results]

    @property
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
    _name_the_winners_final(rows)
    _assign_declared(rows, event, roster)
    listed = {frozenset(row.players) for row in rows} if copies else set()
    for copy, original in copies.items():
        if original in logs and not _is_unnamed(summaries[copy]):
            names = roster.pair(summaries[copy].players)
            logs[original] = _named_as_listed(logs[original], names, listed)
    nicknames, logs = find_nicknames(logs, rows) if rows else ([], logs)
    matches = audit(logs, rows if sheet else None, event, found)
    divided = _divide(matches, event, roster, hidden_paths or {})
    stages, ratings = _score_stages(divided, event, rate, found)
    main = _main_stage(stages, event, found)
    stages = _in_playing_order(stages, main, event)
    _close_qualifying(stages, main)
    near_misses = check_names(stages, event, found)
    found.discrepancies += map(_unknown_name, nicknames)
    notes = [
        *(sheet.notes if sheet and hidden_paths is None else []),
        *_unused_stages(event, stages),
        *(
            f"{summaries[copy].path} is a copy of {summaries[original].path}, and counts once"
            for copy, original in copies.items()
        ),
        *(_rating_notes(stages, ratings, event) if event.needs_analysis else []),
        # Logs alone are scored as well as they can be, with a word on what is in doubt.
        *(question.text for question in found.questions if not sheet),
    ]
    questions = list(_questions(sheet, found.questions, stages, event)) if sheet else []
    overall = _overall(stages, main, event, ratings)
    return ScoredEvent(
        event,
        *overall,
        stages,
        main,
        found.discrepancies,
        questions,
        ratings,
        nicknames,
        near_misses,
        notes,
    )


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
            found.report(DiscrepancyCode.CONFLICTING_COPIES, message, None, log)
        elif index not in copies and _is_unnamed(log):
            message = "the log does not name both players, so it counts for nobody"
            found.report(DiscrepancyCode.UNNAMED_LOG, message, None, log)
        elif index not in copies:
            logs[index] = log._replace(players=roster.pair(log.players)) if log.is_readable else log
    return logs


def _under_settled_names(event: Event, roster: Roster) -> Event:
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
    divided: Mapping[str, list[Result]], event: Event, rate: RateLogs, found: Findings
) -> tuple[list[Stage], RatingsByLog]:
    settled, second_results = {}, dict[Result, Question]()
    for name, matches in divided.items():
        is_series = (event.terms_of(name).best_of or 1) > 1
        settled[name], asked = (matches, {}) if is_series else without_repeats(matches, found)
        settle_open_rows(settled[name], found)
        second_results |= asked
    parts: dict[str, list[Result]] = defaultdict(list)
    for name, matches in _with_play_offs_apart(settled, event):
        is_unnamed = name in (MAIN, QUALIFYING) and not event.terms_of(name).format
        groups = _groups_in(matches) if is_unnamed else []
        for number, group in enumerate(groups if len(groups) > 1 else [matches], 1):
            for match in group:
                match.stage = f"Group {number}" if len(groups) > 1 else name
                parts[match.stage].append(match)
    counted = [match for matches in parts.values() for match in matches]
    check_logs(counted, event, found)
    ratings = rate([m.log for m in counted if m.log is not None]) if event.needs_analysis else {}

    def score(name: str, is_in_order: bool) -> Stage:
        # Those who drop into a consolation from different rounds join it in different rounds.
        is_consolation = role_of(name) is Role.CONSOLATION
        wins = Counter(m.winner_name for m in counted if is_consolation and m.stage != name)
        is_progressive = len({wins[player] for player in players_in(parts[name])}) > 1
        rules = DrawRules(is_in_order=is_in_order, is_progressive=is_progressive)
        return score_stage(name, parts[name], event, ratings, rules)

    stages = [score(name, bool(event.in_order)) for name in parts]
    in_order = _in_order(stages, counted) if event.in_order is None else []
    stages = [score(each.name, True) if each in in_order else each for each in stages]
    for stage in stages:
        if stage.draw:
            stage.draw.name_rounds()
        found.discrepancies += stage.findings.discrepancies
        found.questions += stage.findings.questions
        found.questions += [
            q for m, q in second_results.items() if m.stage == stage.name and stage.lives != 1
        ]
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
    sheet: ResultsSheet, found: Sequence[Question], stages: Sequence[Stage], event: Event
) -> Iterator[Question]:
    """Those about single rows come first, since their answers may settle the others."""
    yield from sheet.questions
    if sheet.doubtful_date and (event.fibs or (found and any(stage.doubts for stage in stages))):
        yield sheet.doubtful_date
    players = {each.player for stage in stages for each in stage.standings} - set(
        event.disqualified
    )
    winners = {name for stage in stages for name in stage.winners}
    for worksheet, number, text, _ in sheet.jottings:
        crowns, place = (
            re.match(r"(?i)(winner|champion|sieger)\b", text),
            row_place(worksheet, number),
        )
        if place in event.rulings or not (crowns or speaks_of_a_result(text)):
            continue
        named = [name for name in sorted(players) if name.casefold() in text.casefold()]
        named = [name for name in named if re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text)]
        if named and not (crowns and winners.intersection(named)):
            void = setting(("rulings", place), Ruling.VOID, "it changes nothing")
            last = setting(("disqualified", named[0]), True, "and placed last")
            doubt = "may change a result; if it does, mend that match's row"
            yield Question(f"{place}: {excerpt(text)} {doubt}", [void, last])
    yield from () if sheet.questions else found


def _assign_declared(matches: Sequence[Result], event: Event, roster: Roster) -> None:
    """A stage in the event file takes the matches that have none, by their rounds or players."""
    for name, terms in event.stages.items():
        rounds, players = set(map(round_key, terms.rounds)), set(map(roster.name, terms.players))
        for match in matches if rounds or players else ():
            is_in_rounds = not rounds or round_key(match.round) in rounds
            is_among = not players or players.issuperset(filter(None, match.players))
            if not match.stage and is_in_rounds and is_among:
                match.stage = name


def _divide(
    matches: Sequence[Result], event: Event, roster: Roster, paths: Mapping[str, str]
) -> dict[str, list[Result]]:
    """The matches of each stage, by the sheet, the event file, the logs' folders or their rounds.

    `paths` has the path of each log that goes by a label.
    """
    listed = {stage_key(match.stage) for match in matches if match.stage}
    # A losers' bracket that stands where a stage would belongs to the only draw.
    draws = {m.stage for m in matches if m.stage and role_of(m.stage) is not Role.CONSOLATION}
    for match in matches if len(draws) == 1 and role_of(min(draws)) in (None, Role.MAIN) else ():
        if not match.stage and match.round and round_key(match.round).side:
            match.stage = min(draws)
    folders = _folders({m.path: paths.get(m.path, m.path) for m in matches if m.path})
    for match in matches:
        if not match.stage and match.path:
            stage, round_name = stage_and_round(folders[match.path], match.round)
            # Beside a sheet, a folder may only be where a week's or a player's logs were put.
            is_stage = stage_key(stage) in listed if listed else role_of(stage) or not match.row
            match.stage, match.round = stage if is_stage else "", round_name
    _finals_as_stages(matches)
    if not listed:
        _place_strays(matches)
    _assign_declared(matches, event, roster)
    names = {stage_key(name): name for name in event.stages}
    # The event file's only stage is the whole event, unless it is one of the parts of that.
    is_whole = len(names) == 1 and not any(match.stage for match in matches)
    unnamed = next((n for n in event.stages if is_whole and n not in (QUALIFYING, PLAY_OFFS)), MAIN)
    stages: dict[str, list[Result]] = defaultdict(list)
    for match in matches:
        match.stage = names.setdefault(stage_key(match.stage or unnamed), match.stage or unnamed)
        stages[match.stage].append(match)
    for played in stages.values():
        _number_rounds_on(played)
    return stages


def _number_rounds_on(matches: Sequence[Result]) -> None:
    """Where each day's worksheet starts again at round 1, its rounds follow the day before's."""
    done = 0
    for _, day in groupby(matches, lambda match: match.session) if matches[-1].session else ():
        keys = {match: round_key(match.round) for match in day}
        numbers = {
            m: k.order for m, k in keys.items() if k.naming is Naming.NUMBERED and not k.side
        }
        offset = done if min(numbers.values(), default=0) == 1 else 0
        for match, number in numbers.items() if offset else ():
            match.round = str(number + offset)
        done = max(numbers.values(), default=done) + offset


def _folders(paths: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """For each log, the folders below the one that holds them all. A number is a date or a box."""
    parents = {label: os.path.dirname(path) for label, path in paths.items()}  # noqa: PTH120
    parts = {parent: PurePath(parent).parts for parent in set(parents.values())}
    levels = zip(*parts.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    below = {
        parent: tuple(name for name in names[shared:] if any(map(str.isalpha, name)))
        for parent, names in parts.items()
    }
    return {path: below[parent] for path, parent in parents.items()}


def _finals_as_stages(matches: Sequence[Result]) -> None:
    """If a player meets several opponents in the "Finals", that names a stage and not a round."""
    finals = defaultdict(list)
    for match in matches:
        if round_key(match.round).is_final and match.players[1]:
            finals[match.stage, match.round].append(match)
    for (stage, name), played in finals.items():
        pairings = {frozenset(match.players) for match in played}
        if len(pairings) > 2 and len(set().union(*pairings)) < 2 * len(pairings):
            for match in played:
                match.stage, match.round = f"{stage} {name}".strip(), ""


def _name_the_winners_final(rows: Sequence[Result]) -> None:
    """Beside a losers' bracket and a plain "Final", the "Main final" is the winners' bracket's."""
    unstaged = {round_key(row.round) for row in rows if not row.stage}
    if any(key.side is BracketSide.LOSERS for key in unstaged) and round_key("final") in unstaged:
        for row in rows:
            if round_key(row.round) == round_key("final") and role_of(row.stage) is Role.MAIN:
                row.round = "Winners' final"


def _place_strays(matches: Sequence[Result]) -> None:
    """Where the logs' folders name the stages, a row with no log joins the stage of its players."""
    entered: dict[str, set[str]] = defaultdict(set)
    for match in matches:
        for name in match.players if match.stage and match.path else ():
            entered[name].add(match.stage)
    for match in matches if entered else ():
        if not match.stage and match.path is None:
            first, second = match.players
            shared = entered[first] & entered[second or first]
            match.stage = shared.pop() if len(shared) == 1 else "Other matches"


def _groups_in(matches: Sequence[Result]) -> list[list[Result]]:
    """Sets of players who have all met each other, and nobody else. Empty unless all are in one."""
    circles: dict[str, set[str]] = defaultdict(set)
    for match in matches:
        for player in filter(None, match.players):
            circles[player].update(filter(None, match.players))
            if len(circles[player]) > _LARGEST_GROUP:
                return []
    for circle in circles.values():
        if len(circle) < _SMALLEST_GROUP or any(circles[other] != circle for other in circle):
            return []
    groups = defaultdict(list)
    for match in matches:
        groups[min(circles[match.players[0]])].append(match)
    return [groups[first] for first in sorted(groups)]


def _with_play_offs_apart(
    stages: Mapping[str, list[Result]], event: Event
) -> Iterator[tuple[str, list[Result]]]:
    """A Swiss or a round robin that ends in knockout rounds is two stages."""
    for name, matches in stages.items():
        keys = round_keys(match.round for match in matches)
        late = [match for match in matches if keys[match.round].naming is Naming.PLAYERS_LEFT]
        early = [match for match in matches if keys[match.round].naming is not Naming.PLAYERS_LEFT]
        terms = event.terms_of(name)
        is_one = terms.format in ("knockout", "double-knockout", "league")
        if is_one or not (late and early and _is_two_stages(name, early, late, event)):
            yield name, matches
            continue
        is_whole_event = name == MAIN or role_of(name) is Role.GROUP
        first = QUALIFYING if name == MAIN else name
        second = PLAY_OFFS if is_whole_event else f"{name} play-offs"
        yield from ((first, early), (second, late))


def _is_two_stages(name: str, early: list[Result], late: list[Result], event: Event) -> bool:
    if _groups_in(early):
        return True
    terms = event.terms_of(name)
    whole = shape_of(
        name, [match for match in (*early, *late) if match.players[1]], terms, DrawRules()
    )
    if whole.draw and len(whole.draw.comebacks) <= max(1, len(whole.draw.places) // 8):
        return False
    has_rounds = all(match.row or match.round for match in early)
    return whole.lives != 2 and has_rounds and set(players_in(late)) <= set(players_in(early))


def _is_consolation(stage: Stage, stages: Sequence[Stage]) -> bool:
    """By its name, or because it is a draw of players from a larger one."""
    if role := role_of(stage.name):
        return role is Role.CONSOLATION
    players = stage.players
    # A draw's winner may go on to meet one or two others in a final stage, but not a whole field.
    is_a_field = len(players) > 3
    return stage.is_knockout and any(
        players.isdisjoint(other.winners)
        or (is_a_field and role_of(other.name) is not Role.QUALIFYING)
        for other in stages
        if other.is_knockout and players < other.players
    )


def _main_stage(stages: Sequence[Stage], event: Event, found: Findings) -> Stage | None:
    """The stage whose places are the event's. Groups or divisions side by side have none."""
    if (declared := [stage for stage in stages if stage.terms.main]) or len(stages) == 1:
        return (declared or stages)[0]
    if event.add_up or all(names_a_time(stage.name) for stage in stages):
        return None
    rivals = [stage for stage in stages if not _is_consolation(stage, stages)]
    rivals = [stage for stage in rivals if not is_lesser(stage.name)] or rivals
    if len(rivals) == 1:
        return rivals[0]
    named = [stage for stage in rivals if role_of(stage.name) is Role.MAIN]
    draws = [s for s in rivals if s.is_knockout and role_of(s.name) is not Role.QUALIFYING]
    if any(stage.format is StageFormat.LEAGUE for stage in rivals):
        # Among folders of all sorts of matches, one that looks like a draw is not the event.
        others = set().union(*(stage.players for stage in rivals if not stage.is_knockout))
        draws = [stage for stage in draws if stage.players <= others]
    for alike in ([stage for stage in named if stage.is_knockout], named, draws):
        # A stage whose winner went on to another one only led up to it.
        last = [s for s in alike if not any(other.players < s.players for other in alike)]
        if len(last) == 1:
            return last[0]
    if len(draws) > 1 and not _are_apart(draws):
        answers = [setting(("stages", stage.name, "main"), True) for stage in draws]
        answers.append(setting(["add_up"], True, "none is, so their results add up"))
        ends = places_of(result for stage in draws for result in stage.results[-1:])
        found.questions.append(Question(f"{ends}: any of these may end the main draw", answers))
    return None


def _are_apart(stages: Sequence[Stage]) -> bool:
    fields = [stage.players for stage in stages]
    return sum(map(len, fields)) == len(set().union(*fields))


def _are_divisions(stages: Sequence[Stage]) -> bool:
    has_groups = any(role_of(stage.name) is Role.GROUP for stage in stages)
    return not has_groups and _are_apart(stages) and all(match.row for match in stages[0].results)


def _in_playing_order(stages: Sequence[Stage], main: Stage | None, event: Event) -> list[Stage]:
    """What leads up to the main draw, the main draw, and then the consolations."""
    declared = {stage_key(name): at for at, name in enumerate(event.stages)}
    if all(stage_key(stage.name) in declared for stage in stages):
        return sorted(stages, key=lambda stage: declared[stage_key(stage.name)])

    def when(stage: Stage) -> tuple[int, int, str]:
        if stage is not main and (_is_consolation(stage, stages) or is_lesser(stage.name)):
            return 2, "chance" in stage.name.lower(), ""
        is_group = role_of(stage.name) is Role.GROUP
        return stage is main, is_group * len(stage.name), stage.name.casefold() * is_group

    return sorted(stages, key=when)


def _leading_up_to(main: Stage | None, stages: Sequence[Stage]) -> list[Stage]:
    """The stages that sent players to the main draw, once it is over."""
    if not (main and main.is_knockout and main.is_finished):
        return []
    earlier = stages[: stages.index(main)]
    return [s for s in earlier if s.players & main.players and not is_lesser(s.name)]


def _close_qualifying(stages: Sequence[Stage], main: Stage | None) -> None:
    """A stage that puts players out may stop while several are left, who then play off."""
    qualified = main.players if main else set()
    for stage in _leading_up_to(main, stages):
        if stage.still_in and not stage.fixtures:
            stage.is_finished = True
            for standing in (each for each in stage.standings if each.status == STILL_IN):
                standing.status = "qualified" if standing.player in qualified else "did not qualify"


def _overall(
    stages: Sequence[Stage], main: Stage | None, event: Event, ratings: RatingsByLog
) -> tuple[list[Standing], str]:
    """Everyone's totals over all stages, in order of place, and how the places were given."""
    if len(stages) == 1:
        return stages[0].standings, ""
    results = [result for stage in stages for result in stage.results]
    entrants = [standing.player for stage in stages for standing in stage.standings]
    if main is None and len(stages) > 1 and not event.add_up and _are_divisions(stages):
        how = "The stages are divisions side by side, so each keeps its own places."
        return [
            replace(each, status=stage.name) for stage in stages for each in stage.standings
        ], how
    if main is None:
        how = "No stage is a main draw, so the overall table adds up the results of all of them."
        return rank(results, event, ratings, entrants), how if stages else ""
    places = {standing.player: standing.rank for standing in main.standings}
    how, rest = f"The overall places are those of {main.name}.", set(entrants) - places.keys()
    feeders = [s for s in stages if s.players >= rest | set(places) and s is not main]
    if rest and len(feeders) == 1:
        how += f" The other players follow in the order of {feeders[0].name}."
        shared: dict[int, int] = {}
        for standing in (each for each in feeders[0].standings if each.player in rest):
            places[standing.player] = shared.setdefault(standing.rank, len(places) + 1)
    elif rest:
        how += f" The players who were not in it share place {len(places) + 1}."
        places |= dict.fromkeys(rest, len(places) + 1)
    standings = rank(
        results, replace(event, tie_breaks=(), bye_points=0), ratings, entrants, places
    )
    led_up = _leading_up_to(main, stages)
    statuses = {name: f"out in {stage.name}" for stage in led_up for name in stage.players}
    statuses |= {standing.player: standing.status for standing in main.standings}
    for standing in standings:
        standing.status = statuses.get(standing.player, "")
    return standings, how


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
    return Discrepancy(DiscrepancyCode.UNKNOWN_NAME, message, None, found.path)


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


def _rating_notes(stages: Sequence[Stage], ratings: RatingsByLog, event: Event) -> Iterator[str]:
    results = [result for stage in stages for result in stage.results]
    if not any(result.path or any(result.prs) for result in results):
        yield "there are no logs, and the sheet has no PRs, so nobody has a PR"
    for result in results:
        prs = [pr for pr in prs_of(result, ratings) if pr is not None]
        match = " v ".join(result.players) + (f" ({result.path})" if result.path else "")
        if len(prs) < 2 and not result.is_walkover and (result.path or event.expect_logs):
            yield f"{match} has no valid log that can be rated in full, so it gives no PR"
        elif result.log in ratings and event.pr_points and prs and max(prs) - min(prs) < CLOSE_PR:
            yield f"close call for the PR point in {match}: {prs[0]:.3f} against {prs[1]:.3f}"
