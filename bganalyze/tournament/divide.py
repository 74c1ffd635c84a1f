"""Divides an event's matches into stages."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, filterfalse, groupby, permutations, takewhile
from pathlib import PurePath
from typing import TypeAlias

from bganalyze.tournament.draw import PLAYERS_TO_A_SLIP
from bganalyze.tournament.event import Event, StageFormat
from bganalyze.tournament.labels import (
    DECIDER,
    BracketSide,
    Naming,
    Role,
    is_lesser,
    letters,
    play_offs_of,
    role_of,
    round_key,
    round_keys,
    stage_and_round,
    stage_key,
)
from bganalyze.tournament.order import DrawRules, rounds_as_named, times_of
from bganalyze.tournament.results import Result, grouped, losses_in, players_in, wins_in
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.shapes import shape_of

Parts: TypeAlias = dict[str, list[Result]]  # the matches of each stage
MAIN, QUALIFYING, PLAY_OFFS = "Main", "Qualifying", "Play-offs"  # for stages that nothing names
_SMALLEST_GROUP, _LARGEST_GROUP = 3, 12
_MOST_IN_GROUPS, _LARGEST_PLAY_OFF = 500, 16  # matches
_MOST_PARTS_OF_A_DRAW = 5  # its two brackets, its final, and consolations
_WINNERS_SIDE = re.compile(r"(?i)winner|upper|undefeated|a[- ]side")


def assign_declared(matches: Sequence[Result], event: Event, roster: Roster) -> None:
    """A stage in the event file takes the matches that have none, by their rounds or players."""
    for name, terms in event.stages.items():
        rounds, players = set(map(round_key, terms.rounds)), set(map(roster.name, terms.players))
        for match in matches if rounds or players else ():
            is_in_rounds = not rounds or match.key in rounds
            is_among = not players or players.issuperset(filter(None, match.players))
            if not match.stage and is_in_rounds and is_among:
                match.stage = name
        if terms.after_a_loss and not any(match.stage == name for match in matches):
            stages = grouped(matches, lambda match: match.stage).values()
            sides = map(side_draw_in, sorted(stages, key=len, reverse=True))
            for match in next(filter(None, sides), []):
                match.stage = name


def side_draw_in(matches: Sequence[Result]) -> list[Result]:
    """The matches of players who had lost before. None if one of them meets an unbeaten player."""
    contests = [match for match in matches if not match.key.for_place]
    by_time = sorted(contests, key=times_of(contests).__getitem__)
    orders = by_time, contests, chain(*rounds_as_named(contests))
    return next(filter(None, map(_after_a_loss, orders)), [])


def _after_a_loss(sequence: Iterable[Result]) -> list[Result]:
    beaten, side = set[str](), []
    for match in sequence:
        if beaten >= (players := match.pair - {""}):
            side.append(match)
        elif beaten & players:
            return []
        beaten.update(match.losers)
    return side


def join_the_brackets(rows: Sequence[Result]) -> None:
    """A losers' bracket that stands where a stage would belongs to the only draw."""
    _return_to_the_draw(rows)
    _name_a_page_play_off(rows)
    _name_the_deciders(rows)
    for own in grouped(rows, lambda row: row.stage).values():
        _name_the_finals(_finals_among_the_losers(own))
    draws = {row.stage for row in rows if row.stage and role_of(row.stage) is not Role.CONSOLATION}
    unstaged, final = {row.key for row in rows if not row.stage}, round_key("final")
    is_one_draw = len(draws) == 1 and role_of(min(draws)) in (None, Role.MAIN)
    drawn = [row for row in rows if row.stage in draws]
    has_losers = any(key.side is BracketSide.LOSERS for key in unstaged)
    if has_losers and is_one_draw and _is_one_pairing(drawn) and not is_lesser(min(draws)):
        _name_the_finals(drawn)  # under a title such as "Championship"
        for row in drawn:
            row.stage = ""
        return
    has_own_final = has_losers and final in unstaged
    for row in rows:
        # Beside a plain "Final", the "Main final" is that of the winners' bracket.
        if has_own_final and row.key == final and role_of(row.stage) is Role.MAIN:
            row.round = "Winners' final"
        if is_one_draw and not row.stage and row.round and row.key.side:
            row.stage = min(draws)


def _return_to_the_draw(rows: Sequence[Result]) -> None:
    """Below a consolation's title, the next round of a draw's own players is still that draw's."""
    sides = {s for s in {row.stage for row in rows} if role_of(s) is Role.CONSOLATION}
    ordered = sorted(rows, key=lambda row: row.key) if sides else []
    drawn = [row for row in ordered if row.stage not in sides]
    beaten, last = set(losses_in(drawn)), {name: row for row in drawn for name in row.players}
    for row in (row for row in ordered if row.stage in sides and not is_lesser(row.stage)):
        before = [last.get(name, row) for name in row.pair - {""}]
        is_next = row.round and all(match.key < row.key for match in before)
        is_for_third = row.key.for_place == 3 and all(m.key.players_left == 4 for m in before)
        have_won = row.pair.isdisjoint(beaten) and not any(match.is_fixture for match in before)
        if is_next and (have_won or is_for_third) and len({m.stage for m in before}) == 1:
            row.stage = before[0].stage
            beaten.update(row.losers)
        last |= dict.fromkeys(row.players, row)


def _name_a_page_play_off(rows: Sequence[Result]) -> None:
    """The loser of "Qualifier 1" gets another chance, against the winner of the "Eliminator"."""
    eliminators = [row for row in rows if row.key.word == "eliminator"]
    if len(eliminators) != 1:
        return
    names = {"qualifier1": "Quarter-final", "qualifier2": "Semi-final"}
    eliminators[0].round = "Quarter-final"
    for row in rows:
        if name := names.get(letters(row.round)) or names.get(letters(row.stage + row.round)):
            row.stage, row.round, row.is_re_entry = eliminators[0].stage, name, True


def _name_the_deciders(rows: Sequence[Result]) -> None:
    """A "decider" after a knockout round that stands at 1-1 is the third match of that round."""
    names = {name for name in {row.round for row in rows} if DECIDER.fullmatch(letters(name))}
    for own in grouped(rows, lambda row: row.pair).values() if names else ():
        for first, second, third in zip(own, own[1:], own[2:], strict=False):
            is_level = first.key == second.key and len(wins_in([first, second])) == 2
            if third.round in names and first.key.players_left and is_level:
                third.stage, third.round = second.stage, second.round


def _is_one_pairing(matches: Sequence[Result]) -> bool:
    return len({match.pair for match in matches}) == 1


def _finals_among_the_losers(rows: Sequence[Result]) -> list[Result]:
    """The unbeaten player has no match in the losers' bracket, so such a row is the grand final."""
    if not (lower := [row for row in rows if row.key.side is BracketSide.LOSERS]):
        return []
    upper = [row for row in rows if row.key.side is BracketSide.WINNERS]
    unbeaten = wins_in(upper).keys() - losses_in(upper).keys()
    finals = [row for row in lower if len(unbeaten) == 1 and unbeaten <= row.pair]
    return finals if _is_one_pairing(finals) else []


def as_named(
    matches: Sequence[Result], event: Event, roster: Roster, paths: Mapping[str, str]
) -> Parts:
    """By the sheet, the logs' folders or rounds, and the event file.

    `paths` has the path of each log that goes by a label.
    """
    listed = {stage_key(match.stage) for match in matches if match.stage}
    folders = _folders({m.path: paths.get(m.path, m.path) for m in matches if m.path})
    for match in matches:
        if not match.stage and match.path:
            stage, match.round = stage_and_round(folders[match.path], match.round)
            # Beside a sheet, a folder may only be where a week's or a player's logs were put.
            is_stage = stage_key(stage) in listed if listed else role_of(stage) or not match.row
            match.stage = stage if is_stage else ""
    _finals_as_stages(matches)
    if not listed:
        _place_strays(matches)
    assign_declared(matches, event, roster)
    names = {stage_key(name): name for name in event.stages}
    unnamed = unnamed_stage(matches, event)
    for match in matches:
        match.stage = names.setdefault(stage_key(match.stage or unnamed), match.stage or unnamed)
    parts = grouped(matches, lambda match: match.stage)
    for played in parts.values():
        _number_rounds_on(played)
    return parts


def unnamed_stage(matches: Sequence[Result], event: Event) -> str:
    """The event file's only stage is the whole event, unless it is one of the parts of that."""
    is_whole = len(event.stages) == 1 and not any(match.stage for match in matches)
    return next((n for n in event.stages if is_whole and n not in (QUALIFYING, PLAY_OFFS)), MAIN)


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
    """If a player meets several opponents in the "Finals" or the "Top 4", that names a stage."""
    finals = (match for match in matches if match.key.players_left and match.players[1])
    for (stage, name), played in grouped(finals, lambda match: (match.stage, match.round)).items():
        pairings = len({match.pair for match in played})
        most = 2 * pairings - 1 if played[0].key.is_final else pairings  # one may have re-entered
        if pairings > 2 and len(players_in(played)) <= most:
            for match in played:
                match.stage, match.round = f"{stage} {name}".strip(), ""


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


def _number_rounds_on(matches: Sequence[Result]) -> None:
    """Where each day's worksheet starts again at round 1, its rounds follow the day before's."""
    done = 0
    for _, day in groupby(matches, lambda match: match.session) if matches[-1].session else ():
        numbered = (match for match in day if match.key.naming is Naming.NUMBERED)
        numbers = {match: match.key.order for match in numbered if not match.key.side}
        offset = done if min(numbers.values(), default=0) == 1 else 0
        for match, number in numbers.items() if offset else ():
            match.round = str(number + offset)
        done = max(numbers.values(), default=done) + offset


def as_played(named: Parts, event: Event) -> Parts:
    """The results may show that two named parts are one draw, or that one part is several."""
    parts: Parts = defaultdict(list)
    joined = _with_last_matches_joined(_with_first_rounds_joined(named, event), event)
    joined = _with_losers_joined(joined, event)
    for name, matches in _with_play_offs_apart(joined, event):
        is_unnamed = name in (MAIN, QUALIFYING) and not event.terms_of(name).format
        groups = _groups_in(matches) if is_unnamed else []
        for number, group in enumerate(groups if len(groups) > 1 else [matches], 1):
            for match in group:
                match.stage = f"Group {number}" if len(groups) > 1 else name
                parts[match.stage].append(match)
    return parts


def _with_first_rounds_joined(named: Parts, event: Event) -> Parts:
    """A part of one round, whose winners alone go on in a knockout, is its preliminary round."""
    parts = dict(named)
    for name, own in named.items():
        is_one_round = own[0].row and len(players_in(own)) == sum(len(m.pair - {""}) for m in own)
        is_free = role_of(name) in (None, Role.QUALIFYING, Role.MAIN) and name not in event.stages
        if not (is_one_round and is_free and wins_in(own)) or any(m.key.is_final for m in own):
            continue
        for draw, matches in parts.items():
            players = set(players_in(matches))
            takes_winners = players >= wins_in(own).keys() and players.isdisjoint(losses_in(own))
            is_a_draw = len({match.pair for match in matches if match.players[1]}) <= len(players)
            if draw != name and takes_winners and is_a_draw and role_of(draw) in (None, Role.MAIN):
                for match in own:
                    match.round = match.round if match.key.players_left else "Preliminary"
                parts[draw] = parts.pop(name) + matches
                break
    return parts


def _with_last_matches_joined(named: Parts, event: Event) -> Parts:
    """Under any name, two winners of semi-finals play the final, and two losers for third place."""
    parts = dict(named)
    for name, own in named.items():
        if (draw := _draw_placed_by(own, parts)) and name not in (draw, *event.stages):
            parts[draw] = parts[draw] + parts.pop(name)
            continue
        is_a_stage = role_of(name) or is_lesser(name) or name in event.stages
        if is_a_stage or not (own[0].row and _is_one_pairing(own)):
            continue
        for draw, matches in parts.items():
            semis = [match for match in matches if match.key.players_left == 4]
            due = {"Final": wins_in(semis), "3rd place": losses_in(semis)}
            played = {match.key for match in matches}
            last = [r for r in due if due[r].keys() == own[0].pair and round_key(r) not in played]
            if last and draw != name:
                for match in own:
                    match.round = last[0]
                parts[draw] = matches + parts.pop(name)
                break
    return parts


def _draw_placed_by(own: Sequence[Result], parts: Parts) -> str:
    """The largest draw with all these players, if they only play off for places."""
    if not all(match.key.for_place for match in own):
        return ""
    draws = (name for name in parts if any(match.key.players_left for match in parts[name]))
    fitting = (name for name in draws if set(players_in(own)) <= set(players_in(parts[name])))
    return max(fitting, key=lambda name: len(parts[name]), default="")


def _with_losers_joined(parts: Parts, event: Event) -> Parts:
    """A side draw whose winner is to meet the unbeaten player is a losers' bracket, by any name."""
    own = [name for name in parts if not is_lesser(name)]
    for draw, side in permutations(own, 2) if len(own) <= _MOST_PARTS_OF_A_DRAW else ():
        # The final may be written with either bracket, or on its own.
        upper, finals = _until_a_comeback(parts[draw])
        beaten, played = {*losses_in(upper), ""}, list(chain(*rounds_as_named(parts[side])))
        lower = _among(beaten, played)
        others = (name for name in own if name not in (draw, side))
        last = [name for name in others if _is_one_pairing(parts[name])]
        finals += chain(played[len(lower) :], *(parts[name] for name in last[:1]))
        is_said = event.terms_of(draw).format is StageFormat.DOUBLE_KNOCKOUT
        is_said |= any(_WINNERS_SIDE.match(match.round) for match in upper)
        if lower and (_joins_them(finals, upper, lower) or (is_said and not finals)):
            _name_the_sides(upper, lower)
            _name_the_finals(finals)
            rest = {name: own for name, own in parts.items() if name not in (side, *last[:1])}
            return rest | {draw: upper + lower + finals}
    return parts


def _until_a_comeback(matches: Sequence[Result]) -> tuple[list[Result], list[Result]]:
    """The matches between unbeaten players, and then the others."""
    beaten: set[str] = set()
    unbeaten, others = list[Result](), list[Result]()
    for match in chain(*rounds_as_named(matches)):
        (unbeaten if beaten.isdisjoint(match.players) else others).append(match)
        beaten.update(match.losers)
    return unbeaten, others


def _among(players: set[str], matches: Sequence[Result]) -> list[Result]:
    """Up to the first match that has anyone else."""
    return list(takewhile(lambda match: match.pair <= players, matches))


def _joins_them(finals: list[Result], upper: list[Result], lower: list[Result]) -> bool:
    """Whether they are between the two draws' winners, after nearly all had a second life."""
    first, second = set(players_in(upper)), set(players_in(lower))
    winners = (first - losses_in(upper).keys()) | (second - losses_in(lower).keys())
    is_for_all = len(first - second) <= 1 + len(first) // PLAYERS_TO_A_SLIP
    return is_for_all and {match.pair for match in finals} == {frozenset(winners)}


def _name_the_sides(upper: list[Result], lower: list[Result]) -> None:
    for side, matches in ("Winners", upper), ("Losers", lower):
        for match in matches:
            # A name such as "L2" has its side already, and a second would make it no round's.
            if round_key(name := f"{side} {match.round}").is_understood:
                match.round = name


def _name_the_finals(finals: list[Result]) -> None:
    for number, match in enumerate(chain(*rounds_as_named(finals))):
        match.round = "Reset" if number else "Grand final"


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
    groups = grouped(matches, lambda match: min(circles[match.players[0]]))
    return [groups[first] for first in sorted(groups)]


def _with_play_offs_apart(parts: Parts, event: Event) -> Iterator[tuple[str, list[Result]]]:
    """A Swiss or a round robin that ends in knockout rounds is two stages."""
    for name, matches in parts.items():
        keys = round_keys(match.round for match in matches)
        late = [match for match in matches if keys[match.round].naming is Naming.PLAYERS_LEFT]
        if crossing := _after_both_brackets(matches):
            late = crossing
        elif late:
            late += (m for m in matches if m.key.side is BracketSide.LOSERS and m not in late)
        elif name == MAIN and len(matches) < _MOST_IN_GROUPS:
            late = _after_groups(matches)
        early = list(filterfalse(set(late).__contains__, matches))
        if late and early and (crossing or _is_two_stages(name, early, late, event)):
            is_whole_event = name == MAIN or role_of(name) is Role.GROUP
            yield QUALIFYING if name == MAIN else name, early
            yield PLAY_OFFS if is_whole_event else play_offs_of(name), late
        else:
            yield name, matches


def _after_both_brackets(matches: Sequence[Result]) -> list[Result]:
    """A double knockout may end in plain semi-finals, between the last two of each bracket."""
    lower = wins_in(match for match in matches if match.key.side is BracketSide.LOSERS)
    numbered = (m for m in matches if m.key.naming is Naming.NUMBERED and not m.key.side)
    returned = losses_in(numbered).keys() & lower if lower else set()
    late = [m for m in matches if m.key.naming is Naming.PLAYERS_LEFT and not m.key.side]
    semis = [match for match in late if match.key.players_left == 4]
    return late if semis and all(len(match.pair & returned) == 1 for match in semis) else []


def _after_groups(matches: Sequence[Result]) -> list[Result]:
    """The last few matches, if those before them make up whole groups, and these a knockout."""
    listed = sorted(matches, key=times_of(matches).__getitem__)
    for size in range(min(len(listed) // 2, _LARGEST_PLAY_OFF) + 1):
        early, late = listed[: len(listed) - size], listed[len(listed) - size :]
        if len(_groups_in(early)) > 1:
            return late if len(players_in(late)) >= size else []
    return []


def _is_two_stages(name: str, early: list[Result], late: list[Result], event: Event) -> bool:
    terms = event.terms_of(name)
    if terms.format in ("knockout", "double-knockout", "league"):
        return False
    groups, wins = _groups_in(early), wins_in(early)
    level: dict[int, set[str]] = defaultdict(set)
    for player in players_in(early):
        level[wins[player]].add(player)
    if not groups[1:] and all(m.key.for_place and m.pair in level.values() for m in late):
        return False  # they only break ties
    if groups:
        return True
    contests = [match for match in (*early, *late) if match.players[1]]
    whole = shape_of(name, contests, terms, DrawRules())
    if terms.losses:  # its last rounds may be named so, though all lives are played out
        return not (whole.draw and whole.draw.is_over and not whole.draw.withdrawn)
    if whole.lives == 2 or (whole.draw and whole.draw.has_few_comebacks):
        return False
    has_rounds = all(match.row or match.round for match in early)
    return has_rounds and set(players_in(late)) <= set(players_in(early))
