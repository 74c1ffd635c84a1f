"""How the stages of an event follow each other, and the places over all of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bganalyze.tournament.event import Event, StageFormat
from bganalyze.tournament.labels import Role, is_lesser, role_of, stage_key
from bganalyze.tournament.ranking import RatingsByLog, Standing, rank
from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import Naming, round_keys
from bganalyze.tournament.stages.dividing import MAIN, QUALIFYING
from bganalyze.tournament.stages.groups import groups_in
from bganalyze.tournament.stages.inference import shape_of
from bganalyze.tournament.stages.order import players_in
from bganalyze.tournament.stages.stage import STILL_IN, Stage


def with_play_offs_apart(
    stages: Mapping[str, list[Result]], event: Event
) -> Iterator[tuple[str, list[Result]]]:
    """A Swiss or a round robin that ends in knockout rounds is two stages."""
    for name, matches in stages.items():
        keys = round_keys(match.round for match in matches)
        late = [match for match in matches if keys[match.round].naming is Naming.PLAYERS_LEFT]
        early = [match for match in matches if keys[match.round].naming is not Naming.PLAYERS_LEFT]
        terms = event.terms_of(name)
        if not (late and early and _is_two_stages(name, early, late, event)) or terms.format in (
            StageFormat.KNOCKOUT,
            StageFormat.DOUBLE_KNOCKOUT,
            StageFormat.LEAGUE,
        ):
            yield name, matches
            continue
        is_whole_event = name == MAIN or role_of(name) is Role.GROUP
        first = QUALIFYING if name == MAIN else name
        second = "Play-offs" if is_whole_event else f"{name} play-offs"
        for part, played in ((first, early), (second, late)):
            for match in played:
                match.stage = part
            yield part, played


def _is_two_stages(name: str, early: list[Result], late: list[Result], event: Event) -> bool:
    if groups_in(early):
        return True
    terms = event.terms_of(name)
    whole = shape_of(name, [match for match in (*early, *late) if match.players[1]], terms)
    if whole.draw and len(whole.draw.comebacks) <= max(1, len(whole.draw.places) // 8):
        return False
    has_rounds = all(match.row or match.round for match in early)
    return whole.lives != 2 and has_rounds and set(players_in(late)) <= set(players_in(early))


def _players(stage: Stage) -> set[str]:
    return {standing.player for standing in stage.standings}


def _is_consolation(stage: Stage, stages: Sequence[Stage]) -> bool:
    """By its name, or because it is a draw of players from a larger one."""
    if role := role_of(stage.name):
        return role is Role.CONSOLATION
    players = _players(stage)
    # A draw's winner may go on to meet one or two others in a final stage, but not a whole field.
    is_a_field = len(players) > 3
    return stage.is_knockout and any(
        players.isdisjoint(other.winners)
        or (is_a_field and role_of(other.name) is not Role.QUALIFYING)
        for other in stages
        if other.is_knockout and players < _players(other)
    )


def main_stage(stages: Sequence[Stage]) -> Stage | None:
    """The stage whose places are the event's. Groups or divisions side by side have none."""
    if declared := [stage for stage in stages if stage.terms.main]:
        return declared[0]
    rivals = [stage for stage in stages if not _is_consolation(stage, stages)]
    if len(rivals) == 1:
        return rivals[0]
    named = [stage for stage in rivals if role_of(stage.name) is Role.MAIN]
    draws = [s for s in rivals if s.is_knockout and role_of(s.name) is not Role.QUALIFYING]
    if any(stage.format is StageFormat.LEAGUE for stage in rivals):
        # Among folders of all sorts of matches, one that looks like a draw is not the event.
        others = set().union(*(_players(stage) for stage in rivals if not stage.is_knockout))
        draws = [stage for stage in draws if _players(stage) <= others]
    for alike in ([stage for stage in named if stage.is_knockout], named, draws):
        candidates = [stage for stage in alike if not is_lesser(stage.name)] or alike
        # A stage whose winner went on to another one only led up to it.
        last = [
            stage
            for stage in candidates
            if not any(_players(other) < _players(stage) for other in candidates)
        ]
        if len(last) == 1 or (last and _are_apart(last)):
            return last[0]
    return None


def _are_apart(stages: Sequence[Stage]) -> bool:
    fields = list(map(_players, stages))
    return sum(map(len, fields)) == len(set().union(*fields))


def in_playing_order(stages: Sequence[Stage], main: Stage | None, event: Event) -> list[Stage]:
    """What leads up to the main draw, the main draw, and then the consolations."""
    declared = {stage_key(name): at for at, name in enumerate(event.stages)}
    if all(stage_key(stage.name) in declared for stage in stages):
        return sorted(stages, key=lambda stage: declared[stage_key(stage.name)])

    def when(stage: Stage) -> tuple[int, int, str]:
        if stage is not main and _is_consolation(stage, stages):
            return 2, "chance" in stage.name.lower(), ""
        is_group = role_of(stage.name) is Role.GROUP
        return stage is main, is_group * len(stage.name), stage.name.casefold() * is_group

    return sorted(stages, key=when)


def _leading_up_to(main: Stage | None, stages: Sequence[Stage]) -> list[Stage]:
    """The stages that sent players to the main draw, once it is over."""
    if not (main and main.is_knockout and main.is_finished):
        return []
    earlier = stages[: stages.index(main)]
    return [s for s in earlier if _players(s) & _players(main) and not is_lesser(s.name)]


def close_qualifying(stages: Sequence[Stage], main: Stage | None) -> None:
    """A stage that puts players out may stop while several are left, who then play off."""
    qualified = _players(main) if main else set()
    for stage in _leading_up_to(main, stages):
        if stage.still_in and not stage.fixtures:
            stage.is_finished = True
            for standing in (each for each in stage.standings if each.status == STILL_IN):
                standing.status = "qualified" if standing.player in qualified else "did not qualify"


def overall(
    stages: Sequence[Stage], main: Stage | None, event: Event, ratings: RatingsByLog
) -> tuple[list[Standing], str]:
    """Everyone's totals over all stages, in order of place, and how the places were given."""
    if len(stages) == 1:
        return stages[0].standings, ""
    results = [result for stage in stages for result in stage.results]
    entrants = [standing.player for stage in stages for standing in stage.standings]
    if main is None:
        how = "No stage is a main draw, so the overall table adds up the results of all of them."
        return rank(results, event, ratings, entrants), how if stages else ""
    places = {standing.player: standing.rank for standing in main.standings}
    how, rest = f"The overall places are those of {main.name}.", set(entrants) - places.keys()
    feeders = [s for s in stages if _players(s) >= rest | set(places) and s is not main]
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
    statuses = {name: f"out in {stage.name}" for stage in led_up for name in _players(stage)}
    statuses |= {standing.player: standing.status for standing in main.standings}
    for standing in standings:
        standing.status = statuses.get(standing.player, "")
    return standings, how
