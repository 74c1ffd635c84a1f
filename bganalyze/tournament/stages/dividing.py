"""Gives each match its stage, from the sheet, the event file, the logs' folders or its round."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import PurePath

from bganalyze.tournament.event import Event
from bganalyze.tournament.labels import Role, role_of, stage_and_round, stage_key
from bganalyze.tournament.result import Result
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.rounds import BracketSide, round_key
from bganalyze.tournament.sheet.row import SheetRow

MAIN, QUALIFYING = "Main", "Qualifying"  # for stages that nothing names


def assign_declared(matches: Sequence[Result | SheetRow], event: Event, roster: Roster) -> None:
    """A stage in the event file takes the matches that have none, by their rounds or players."""
    for name, terms in event.stages.items():
        rounds, players = set(map(round_key, terms.rounds)), set(map(roster.name, terms.players))
        for match in matches if rounds or players else ():
            is_in_rounds = not rounds or round_key(match.round) in rounds
            is_among = not players or players.issuperset(filter(None, match.players))
            if not match.stage and is_in_rounds and is_among:
                match.stage = name


def divide(
    matches: Sequence[Result], event: Event, roster: Roster, paths: Mapping[str, str]
) -> dict[str, list[Result]]:
    """The matches of each stage. Each match is marked with the stage's one spelling.

    `paths` has the path of each log that goes by a label.
    """
    listed = {stage_key(match.stage) for match in matches if match.stage}
    has_sheet = any(match.row for match in matches)
    folders = _folders({m.path: paths.get(m.path, m.path) for m in matches if m.path})
    for match in matches:
        if not match.stage and match.path:
            stage, round_name = stage_and_round(folders[match.path], match.round)
            # Beside a sheet, a folder may only be where a week's or a player's logs were put.
            is_stage = stage_key(stage) in listed if listed else role_of(stage) or not has_sheet
            match.stage, match.round = stage if is_stage else "", round_name
    _finals_as_stages(matches)
    assign_declared(matches, event, roster)
    _place_strays(matches)
    names = {stage_key(name): name for name in event.stages}
    stages: dict[str, list[Result]] = defaultdict(list)
    spellings = {
        stage: names.setdefault(stage_key(stage or MAIN), stage or MAIN)
        for stage in dict.fromkeys(match.stage for match in matches)
    }
    if list(spellings) == [""] and len(event.stages) == 1:
        spellings[""] = next(iter(event.stages))
    for match in matches:
        match.stage = spellings[match.stage]
        stages[match.stage].append(match)
    return stages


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


def name_the_winners_final(rows: Sequence[SheetRow]) -> None:
    """Beside a losers' bracket and a plain "Final", the "Main final" is the winners' bracket's."""
    unstaged = {round_key(row.round) for row in rows if not row.stage}
    if any(key.side is BracketSide.LOSERS for key in unstaged) and round_key("final") in unstaged:
        for row in rows:
            if round_key(row.round) == round_key("final") and role_of(row.stage) is Role.MAIN:
                row.round = "Winners' final"


def _place_strays(matches: Sequence[Result]) -> None:
    """A log that the sheet lacks, or a row that has no log, joins the one stage of its players."""
    is_sheet_staged = any(match.row and match.row.stage for match in matches)
    if not any(match.stage for match in matches):
        return
    entered: dict[str, set[str]] = defaultdict(set)
    for match in matches:
        for name in match.players if match.stage else ():
            entered[name].add(match.stage)
    for match in matches:
        if not match.stage and (match.row is None if is_sheet_staged else match.path is None):
            first, second = match.players
            shared = entered[first] & entered[second or first]
            match.stage = shared.pop() if len(shared) == 1 else "Other matches"
