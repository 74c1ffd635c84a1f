"""The places over all the stages of an event, and the stage that gives them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from bganalyze.tournament.event import Event, StageFormat
from bganalyze.tournament.findings import Findings, setting
from bganalyze.tournament.labels import (
    Role,
    is_lesser,
    is_side_event,
    names_a_time,
    names_the_event,
    role_of,
    round_key,
    stage_key,
)
from bganalyze.tournament.ranking import RatingsByLog, Standing, rank
from bganalyze.tournament.results import losses_in, places_of, players_in
from bganalyze.tournament.stage import STILL_IN, Stage

_CUP = re.compile(r"(?i)cup\b|pokal|coupe|copa|beker|trophy|christmas|xmas")
_FINAL_STAGE = 3  # players; a draw's winner may go on to meet one or two others


def _is_consolation(stage: Stage, stages: Sequence[Stage]) -> bool:
    """By its name, or because it is a draw of players from a larger one."""
    if role := role_of(stage.name):
        return role is Role.CONSOLATION
    players = stage.players
    return stage.format.is_knockout and any(
        players.isdisjoint(other.winners)
        or (len(players) > _FINAL_STAGE and names_the_event(other.name))
        for other in stages
        if other.format.is_knockout and players < other.players and not _goes_on_from(stage, other)
        if is_lesser(stage.name) or not is_lesser(other.name)
    )


def _goes_on_from(later: Stage, earlier: Stage) -> bool:
    """Such as a "Final four", whose players are all still in the draw before it."""
    return (
        later is not earlier and not is_lesser(later.name) and later.players <= {*earlier.still_in}
    )


def _passed_over(stage: Stage, stages: Sequence[Stage]) -> set[str]:
    """Those who led a table, and did better there than all who went on from it to this draw."""
    if stage_key(stage.name) == "main":
        return set()  # its name leaves no doubt
    players, above = stage.players, set[str]()
    for table in (each for each in stages if not each.format.is_knockout and each is not stage):
        best = min((each.rank for each in table.standings if each.player in players), default=0)
        if not is_lesser(table.name) or is_lesser(stage.name):
            above |= {each.player for each in table.standings if each.rank < best}
    earlier = (each for each in stages if each.format.is_knockout and each.players > players)
    gone = (name for each in stages for match in each.results for name in match.withdrawn)
    return above.difference(gone, *(each.players for each in earlier))


def _is_a_lower_draw(stage: Stage, stages: Sequence[Stage]) -> bool:
    has_a_final = stage.draw and stage.draw.rounds[-1][0].key.is_final
    return bool(has_a_final and _passed_over(stage, stages))


def main_stage(stages: Sequence[Stage], event: Event, found: Findings) -> Stage | None:
    """The stage whose places are the event's. Groups or divisions side by side have none."""
    if (declared := [stage for stage in stages if stage.terms.main]) or len(stages) == 1:
        return (declared or stages)[0]
    if event.add_up or all(names_a_time(stage.name) for stage in stages):
        return None
    rivals = [stage for stage in stages if not _is_consolation(stage, stages)]
    rivals = [stage for stage in rivals if not is_lesser(stage.name)] or rivals
    if len(rivals) == 1:
        return rivals[0]
    # A table is not the main stage by its name alone, if its players go on to another.
    named = [
        stage
        for stage in rivals
        if (role_of(stage.name) is Role.MAIN or round_key(stage.name).players_left)
        and (stage.lives or sum(other.players <= stage.players for other in rivals) == 1)
    ]
    # A "Championship" may be the division below the "Premier".
    has_a_rival = sum(names_the_event(stage.name) for stage in rivals) > 1
    if (has_a_rival or not named) and _side_by_side(rivals, event):
        return None
    draws = [s for s in rivals if s.format.is_knockout and role_of(s.name) is not Role.QUALIFYING]
    in_tables = set().union(*(stage.players for stage in rivals if not stage.format.is_knockout))
    if any(stage.format is StageFormat.LEAGUE for stage in rivals):
        # Among folders of all sorts of matches, one that looks like a draw is not the event.
        draws = [stage for stage in draws if stage.players <= in_tables]
    # A cup for all the players of a league may be an event of its own.
    finals = [stage for stage in draws if not in_tables or not stage.players >= in_tables]
    for alike in ([stage for stage in named if stage.format.is_knockout], named, finals):
        alike = [s for s in alike if not _is_beside_a_league(s, stages)]
        alike = [s for s in alike if not _is_a_lower_draw(s, stages)]
        alike = [s for s in alike if not any(_goes_on_from(other, s) for other in draws)]
        last = [s for s in alike if not any(_leads_up_to(other, s) for other in alike)]
        if len(last) == 1:
            return last[0]
    # Tables that most of the players are in are the legs of one league.
    are_legs = all(2 * len(s.players) > len(in_tables) and not s.lives for s in stages)
    is_a_pile = not draws and not any(match.row for stage in stages for match in stage.results)
    if not (are_legs or is_a_pile or _are_apart(rivals)):
        ends = places_of(result for stage in rivals for result in stage.results[-1:])
        found.ask(
            f"{ends}: any of these may end the stage that gives the places",
            *(setting(("stages", stage.name, "main"), True) for stage in rivals),
            setting(["add_up"], True, "none does, so their results add up"),
        )
    return None


def _is_beside_a_league(stage: Stage, stages: Sequence[Stage]) -> bool:
    """A cup may be an event of its own, and a play-off between divisions one for promotion."""
    tables = [s for s in stages if not s.lives and role_of(s.name) is not Role.GROUP]
    fields = [table for table in tables if table.players & stage.players]
    is_a_cup = _CUP.search(stage.name) and not any("swiss" in s.name.lower() for s in fields)
    is_between = len(fields) > 1 and any(
        is_lesser(t.name) or names_the_event(t.name) for t in fields
    )
    return bool(stage.lives and fields and (is_a_cup or is_between))


def _leads_up_to(later: Stage, earlier: Stage) -> bool:
    """A whole field from a draw that has its winner may as well be playing a side event."""
    is_open = not (earlier.format.is_knockout and earlier.winners)
    return later.players < earlier.players and (is_open or len(later.players) <= _FINAL_STAGE)


def _are_apart(stages: Sequence[Stage]) -> bool:
    fields = [stage.players for stage in stages]
    return sum(map(len, fields)) == len(set().union(*fields))


def in_playing_order(stages: Sequence[Stage], main: Stage | None, event: Event) -> list[Stage]:
    """What leads up to the main draw, the main draw, and then the consolations."""
    declared = {stage_key(name): at for at, name in enumerate(event.stages)}
    if all(stage_key(stage.name) in declared for stage in stages):
        return sorted(stages, key=lambda stage: declared[stage_key(stage.name)])
    apart = [stage for own in (_other_divisions(stages, main) if main else ()) for stage in own]

    def when(stage: Stage) -> tuple[int, int, str]:
        is_aside = stage in apart or _is_consolation(stage, stages) or is_lesser(stage.name)
        if stage is not main and is_aside:
            return 2, "chance" in stage.name.lower(), ""
        is_group = role_of(stage.name) is Role.GROUP
        return stage is main, is_group * len(stage.name), stage.name.casefold() * is_group

    return sorted(stages, key=when)


def overall(
    stages: Sequence[Stage], main: Stage | None, event: Event, ratings: RatingsByLog
) -> tuple[list[Standing], str]:
    """Everyone's totals over all stages, in order of place, and how the places were given."""
    if len(stages) < 2:
        return stages[0].standings if stages else [], ""
    if main and not event.add_up and (lower := _other_divisions(stages, main)):
        others = [stage for stage in stages if not any(stage in own for own in lower)]
        apart = {name for own in lower for stage in own for name in stage.players}
        standings = [
            s for s in _by_the_main(others, main, event, ratings)[0] if s.player not in apart
        ]
        for own in lower:
            theirs, _ = overall(own, main_stage(own, event, Findings()), event, ratings)
            standings = [*standings, *(replace(each, status=own[0].name) for each in theirs)]
        names = " and ".join(own[0].name for own in lower)
        return standings, f"The players of {names} follow, with their own places."
    if not main and (sides := _side_by_side(stages, event)):
        how = "The stages are played side by side, so each keeps its own places."
        return _own_places(sides), how
    if not main:
        how = "No stage is a main draw, so the overall table adds up the results of all of them."
        return _totals(stages, event, ratings), how
    return _by_the_main(stages, main, event, ratings)


def _totals(
    stages: Sequence[Stage],
    event: Event,
    ratings: RatingsByLog,
    places: dict[str, int] | None = None,
) -> list[Standing]:
    """Each stage gives its own worth to a bye, a series and a tie-break match."""
    results = [result for stage in stages for result in stage.for_points]
    deciders = [match for stage in stages for match in stage.deciders]
    played = [each for stage in stages for each in stage.results if each not in stage.deciders]
    extra = dict(event.extra_points)
    for stage in stages:
        for each in stage.standings:
            extra[each.player] = extra.get(each.player, 0) + each.byes * stage.for_a_bye
    event = replace(event, bye_points=0, extra_points=extra)
    entrants = [standing.player for stage in stages for standing in stage.standings]
    legs = played if len(played) > len(results) else ()
    return rank(results, event, ratings, entrants, places, () if places else deciders, legs)


def _by_the_main(
    stages: Sequence[Stage], main: Stage, event: Event, ratings: RatingsByLog
) -> tuple[list[Standing], str]:
    if len(stages) == 1:
        return main.standings, ""
    draw, places = main.draw, {each.player: each.rank for each in main.standings}
    # Those who come straight from a table to a match for a place hold that place and the next.
    direct = [m for m in draw.play_offs if m.pair.isdisjoint(draw.out_in)] if draw else []
    held, holders = {m.key.for_place + n for m in direct for n in (0, 1)}, players_in(direct)
    how = f"The overall places are those of {main.name}."
    if waiting := _yet_to_enter(main, stages):
        how += " It has empty seats, so all who may fill them are still in."
        main.is_finished = False
        for each in main.standings:
            each.status = STILL_IN if each.rank == 1 else each.status
            places[each.player] += len(waiting) * (each.rank > 1 and each.player not in holders)
        places |= dict.fromkeys(waiting, 1)
    rest = {name for stage in stages for name in stage.players} - places.keys()
    free = (place for place in count(len(places) - len(holders) + 1) if place not in held)
    if rest and (feeder := _last_way_in(main, stages, rest)):
        how += f" The other players follow in the order of {feeder.name}."
        shared: dict[int, int] = {}
        for standing in (each for each in feeder.standings if each.player in rest):
            places[standing.player] = shared.setdefault(standing.rank, next(free))
    elif rest:
        places |= dict.fromkeys(rest, place := next(free))
        how += f" The players who were not in it share place {place}."
    for stage in stages:  # such as "Places 5-8"
        if first := round_key(stage.name).for_place:
            places |= {each.player: first - 1 + each.rank for each in stage.standings}
    _keep_consolations_open(stages, main)
    led_up = _close_qualifying(stages, main)
    statuses = {name: f"out in {stage.name}" for stage in led_up for name in stage.players}
    statuses |= {standing.player: standing.status for standing in main.standings}
    statuses |= dict.fromkeys(waiting, STILL_IN)
    standings = _totals(stages, replace(event, tie_breaks=()), ratings, places)
    for standing in standings:
        standing.status = statuses.get(standing.player, "")
    return standings, how


def _last_way_in(main: Stage, stages: Sequence[Stage], rest: set[str]) -> Stage | None:
    """The stage that everybody played, or a second chance that brought its losers to the main."""
    firsts = [stage for stage in stages if stage.players >= main.players | rest]
    firsts = [stage for stage in firsts if not is_side_event(stage.name)]
    if len(firsts) != 1:
        return None
    [first] = firsts
    if first.lives == 1 and (returned := main.players & losses_in(first.results).keys()):
        seconds = (stage for stage in stages if stage is not first)
        return next((stage for stage in seconds if stage.players >= rest | returned), first)
    return first


def _other_divisions(stages: Sequence[Stage], main: Stage) -> list[list[Stage]]:
    """Each with its own consolations and play-offs. A side event or a cup may be open to all."""

    def is_open(stage: Stage) -> bool:
        is_aside = is_side_event(stage.name) or role_of(stage.name) is Role.CONSOLATION
        return stage is not main and (is_aside or _is_beside_a_league(stage, stages))

    fields: list[set[str]] = []
    for stage in sorted(stages, key=is_open):
        shared = [field for field in fields if field & stage.players]
        if not (shared and is_open(stage)):
            fields = [each for each in fields if each not in shared]
            fields.append(stage.players.union(*shared))
    divisions = [[stage for stage in stages if stage.players <= field] for field in fields]
    # A group from which nobody has qualified is no division, and nor is any folder of logs.
    return [
        own
        for own in divisions
        if main not in own
        if is_lesser(own[0].name)
        or (not role_of(own[0].name) and any(m.row for m in own[0].results))
    ]


def _yet_to_enter(main: Stage, stages: Sequence[Stage]) -> set[str]:
    """Where play-offs lack some players: those who did as well in a table as one who is in."""
    if not (main.draw and main.format.is_knockout) or main.draw.rounds[-1][0].key.is_final:
        return set()
    entered, seats = main.players, main.draw.rounds[0][0].key.players_left
    is_told = main.is_finished and main.terms.main
    if len(entered) >= seats and (is_told or not _passed_over(main, stages)):
        return set()
    rows = [each for stage in stages if not stage.lives for each in stage.standings]
    worst = max((each.rank for each in rows if each.player in entered), default=0)
    return {each.player for each in rows if each.rank < worst + bool(seats)} - entered


def _own_places(stages: Sequence[Stage]) -> list[Standing]:
    return [replace(each, status=stage.name) for stage in stages for each in stage.standings]


def _side_by_side(stages: Sequence[Stage], event: Event) -> list[Stage]:
    """The groups or divisions, if no player is in two. Folders of logs may be anything."""
    sides = [stage for stage in stages if not _is_consolation(stage, stages)]
    if not _are_apart(sides):  # a side event may be open to all
        sides = [stage for stage in sides if not is_side_event(stage.name)]
        if len(sides) < 2 or any(
            stage.players - set().union(*(s.players for s in sides)) for stage in stages
        ):
            return []
    has_a_sheet = any(match.row for stage in sides for match in stage.results)
    are_named = has_a_sheet or all(role_of(stage.name) is Role.GROUP for stage in sides)
    return sides if are_named and _are_apart(sides) and not event.add_up else []


def _keep_consolations_open(stages: Sequence[Stage], main: Stage) -> None:
    """While the main draw goes on, others who went out of it as early may yet join."""
    out_in = main.draw.out_in if main.draw and not main.is_finished else {}
    for stage in (each for each in stages if out_in and _is_consolation(each, stages)):
        latest = max(out_in.get(name, -1) for name in stage.players)
        is_short = any(at <= latest and name not in stage.players for name, at in out_in.items())
        if is_short and stage.winners and not stage.results[-1].key.is_final:
            stage.is_finished, stage.standings[0].status = False, STILL_IN


def _close_qualifying(stages: Sequence[Stage], main: Stage) -> list[Stage]:
    """The stages that sent players to the main draw, once that is over.

    One that puts players out may have stopped while several were left.
    """
    earlier = stages[: stages.index(main)] if main.format.is_knockout and main.is_finished else []
    qualified = main.players
    led_up = [stage for stage in earlier if stage.players & qualified and not is_lesser(stage.name)]
    for stage in (stage for stage in led_up if stage.still_in and not stage.fixtures):
        stage.is_finished = True
        for standing in (each for each in stage.standings if each.status == STILL_IN):
            standing.status = "qualified" if standing.player in qualified else "did not qualify"
    return led_up
