"""Scores one stage: its standings, its rounds, its fixtures, and whether it is over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, combinations

from bganalyze.rules.cube import LEFT
from bganalyze.tournament.checks import usual_lengths
from bganalyze.tournament.draw import Bracket, Draw, brackets_of, one_for_each_series
from bganalyze.tournament.event import Event, StageFormat, StageTerms
from bganalyze.tournament.labels import DECIDER, letters, round_keys
from bganalyze.tournament.order import DrawRules, rounds_as_named
from bganalyze.tournament.ranking import RatingsByLog, Standing, rank, with_given_places
from bganalyze.tournament.results import Result, Rounds, grouped, losses_in, players_in, wins_in
from bganalyze.tournament.shapes import Shape, shape_of

STILL_IN = "still in"


@dataclass(eq=False)
class Stage:
    name: str
    terms: StageTerms
    format: StageFormat
    reason: str  # why the format was assumed; empty if the event file gave it
    draw: Draw | None
    lives: int | None  # the losses that put a player out
    standings: list[Standing] = field(default_factory=list)
    rounds: Rounds = field(default_factory=list)  # the results that count, in playing order
    fixtures: list[Result] = field(default_factory=list)
    deciders: list[Result] = field(default_factory=list)  # tie-break matches, which earn no points
    for_points: list[Result] = field(default_factory=list)  # in a table, one for each series
    for_a_bye: float = 0
    assumptions: list[str] = field(default_factory=list)
    brackets: list[Bracket] = field(default_factory=list)
    is_finished: bool = False

    @property
    def players(self) -> set[str]:
        return {standing.player for standing in self.standings}

    @property
    def leaders(self) -> list[str]:
        return [each.player for each in self.standings if each.rank == 1]

    @property
    def winners(self) -> list[str]:
        """Several if they share first place, and nobody until the stage is finished."""
        return self.leaders if self.is_finished else []

    @property
    def may_go_on(self) -> bool:
        """It lists nothing to play, but its assumed format has no end that a sheet could show."""
        is_open = self.format is StageFormat.LEAGUE or sum(not s.losses for s in self.standings) > 1
        is_a_table = self.reason and not (self.lives or self.format.legs)
        return bool(is_a_table and is_open and any(match.row for match in self.results))

    @property
    def still_in(self) -> list[str]:
        return [each.player for each in self.standings if each.status == STILL_IN]

    @property
    def doubts(self) -> list[str]:
        """The players who are out, in a round that neither the rows nor the event file give."""
        is_open = not self.fixtures and len(self.leaders) == 2
        out = (each.player for each in self.standings if self.lives and (each.rank > 1 or is_open))
        return sorted(set(self.draw.doubts if self.draw else out) - self.terms.places.keys())

    @property
    def results(self) -> list[Result]:
        return list(chain(*self.rounds))

    @cached_property
    def lengths(self) -> list[int]:
        """As the sheet, the logs or the event file give them, or else as the scores show."""
        if stated := {result.length for result in self.results if result.length}:
            return sorted(stated)
        tops = {each: max(each.score) for each in self.results if each.score}
        shown = set(usual_lengths(tops, round_keys(each.round for each in tops)).values())
        last = self.rounds[-1] if shown and self.draw else []
        # A loser who reached the usual length was in a longer match.
        longer = [each for each in tops if shown and min(each.score or ()) >= max(shown)]
        others = {tops[each] for each in (*last, *longer) if tops.get(each, 0) % 2}
        return sorted((shown | others) - {1, 2})  # those count wins


def score_stage(
    name: str, matches: Sequence[Result], event: Event, ratings: RatingsByLog, rules: DrawRules
) -> Stage:
    terms, entrants = event.terms_of(name), players_in(matches)
    contests, deciders = _contests(matches), _deciders(matches)
    rules = _with_absences(rules, matches)
    rules = rules._replace(best_of=terms.best_of, second_final=terms.second_final)
    rules = rules._replace(called_off=_own_void_matches(rules.called_off, contests))
    shape = shape_of(name, [match for match in contests if match not in deciders], terms, rules)
    if deciders and shape.lives:
        shape, deciders = shape_of(name, contests, terms, rules), []
    series = [] if shape.format is StageFormat.KNOCKOUT else _as_series(contests, terms.best_of)
    if series:
        contests, shape = series, shape_of(name, series, terms, rules._replace(best_of=1))
    stage, draw, format = Stage(name, terms, *shape, deciders=deciders), shape.draw, shape.format
    if shape.reason:
        words = "one table of wins" if format is StageFormat.LEAGUE else f"a {format.words}"
        stage.assumptions.append(f"It was scored as {words}, because {shape.reason}.")
    stage.assumptions += draw.assumptions if draw else ()
    if series:
        stage.assumptions.append("Each series of matches counts as one win.")
    if deciders:
        stage.assumptions.append(
            "A tie-break match earns no points, and only separates level players."
        )
    results = [match for match in matches if not match.is_fixture]
    to_play = draw.play_offs if draw and draw.is_over else contests
    stage.fixtures = [match for match in to_play if match.is_fixture]
    if format.legs:
        left = [
            each for each in entrants if not (each in rules.gone or event.disqualified.get(each))
        ]
        stage.fixtures += _unplayed(name, [*contests, *rules.called_off], left, format.legs)
    elif not shape.lives and not rules.byes:
        results += _unwritten_byes(stage, matches, event.bye_points)
    # A bye is worth points only where the others could earn some that this player never can.
    scoring = replace(
        event,
        tie_breaks=() if format.is_knockout and draw else terms.tie_breaks,
        bye_points=0 if format.is_knockout or format.legs else event.bye_points,
    )
    places = _places(shape, contests, matches)
    won = [*(m for m in results if m.is_bye), *(m for m in series if not m.is_fixture)]
    stage.for_points = [each for each in (won if series else results) if each not in deciders]
    stage.for_a_bye = scoring.for_a_bye
    places = places and places | dict(terms.places)
    legs = [result for result in results if result not in deciders] if series else ()
    stage.standings = rank(stage.for_points, scoring, ratings, entrants, places, deciders, legs)
    if terms.places and not places:
        stage.standings = with_given_places(stage.standings, terms.places)
    stage.rounds = _rounds(results, draw)
    stage.is_finished = _is_finished(stage)
    if draw:
        stage.brackets = list(brackets_of(draw, matches)) if format.is_knockout else []
        winners = set(stage.winners if terms.places else ())
        exits = [f"out in {draw.round_name(level)}" for level in range(len(draw.rounds))]
        for each in stage.standings:
            each.status = "winner" if each.player in winners else _status(each, draw, exits)
    for each in stage.standings if event.disqualified else ():
        each.status = "disqualified" if event.disqualified.get(each.player) else each.status
    return stage


def _with_absences(rules: DrawRules, matches: Sequence[Result]) -> DrawRules:
    """A player who has withdrawn has no fixture. A bye in the final means that all others have."""
    byes = [match for match in matches if match.is_bye]
    gone = {name for match in matches for name in match.withdrawn}
    gone -= set(players_in(match for match in matches if match.is_fixture and not match.withdrawn))
    for final in (bye for bye in byes if bye.key.is_final):
        gone |= set(players_in(matches)) - {final.winner_name}
    return rules._replace(gone=frozenset(gone), byes=frozenset(players_in(byes)), bye_rows=byes)


def _own_void_matches(void: Sequence[Result], contests: Sequence[Result]) -> list[Result]:
    """Those between this stage's players. A row that only repeats another is none."""
    players = set(players_in(contests if void else ()))
    listed = {(m.pair, m.round or m.score) for m in (contests if void else ())}
    own = (match for match in void if match.pair <= players)
    return [match for match in own if (match.pair, match.round or match.score) not in listed]


def _contests(matches: Sequence[Result]) -> list[Result]:
    """Without byes. A lone name is one too, if that player has a match in a later round."""
    played = () if all(m.players[1] for m in matches) else chain(*rounds_as_named(matches))
    latest = {name: match for match in played for name in match.players}
    waiting = {m for name, m in latest.items() if name and m.is_fixture and not m.withdrawn}
    return [match for match in matches if match.players[1] or match in waiting]


def _as_series(contests: Sequence[Result], best_of: int | None) -> list[Result]:
    """One match for each series. Unless it is stated, pairings must end at both 2-0 and 2-1."""
    if best_of == 1 or len({(match.key, match.pair) for match in contests}) == len(contests):
        return []
    pairings = grouped(contests, lambda match: (match.key, match.pair)).values()
    played = [own for own in pairings if all(match.expects_a_log for match in own)]
    ends = Counter((max(wins_in(own).values(), default=0), len(own)) for own in played)
    is_shown = ends[2, 2] and ends[2, 3] and ends[2, 2] + ends[2, 3] >= 0.75 * len(played)
    is_a_series = best_of or (is_shown and all(map(_is_one_sitting, played)) and not ends[3, 3])
    return one_for_each_series(contests, best_of) if is_a_series else []


def _is_one_sitting(matches: Sequence[Result]) -> bool:
    """In one round, on one day, or else in rows that follow each other."""
    rows, days = [match.row for match in matches if match.row], {match.date for match in matches}
    are_together = bool(rows) and max(rows) - min(rows) < len(matches)
    return bool(matches[0].round) or (len(days) == 1 and (None not in days or are_together))


def _deciders(matches: Sequence[Result]) -> list[Result]:
    """A "play-off", or a match for a place, is one only between players with as many wins."""
    names = {name: DECIDER.fullmatch(letters(name)) for name in {m.round for m in matches}}
    extra = [match for match in matches if names[match.round] or match.key.for_place]
    if len(extra) in (0, len(matches)):
        return []
    wins = wins_in(set(matches).difference(extra))
    return [
        match
        for match in extra
        if ((named := names[match.round]) and not named[1])
        or wins[match.players[0]] == wins[match.players[1]]
    ]


def _is_finished(stage: Stage) -> bool:
    if stage.lives and stage.leaders and stage.terms.places.keys() >= set(stage.leaders):
        return True  # the finalists may have agreed to share the title
    if stage.draw:
        return stage.draw.is_over and stage.draw.places.keys() >= stage.players
    if stage.lives:
        return len(stage.leaders) == 1
    decided = players_in(stage.deciders)
    ranks = {each.rank for each in stage.standings if each.player in decided}
    awaits_a_decider = any(s.rank in ranks and s.player not in decided for s in stage.standings)
    if stage.fixtures or not stage.rounds or awaits_a_decider:
        return False
    # A table has no final to show its end, but it may have hardly begun, or be in mid-round.
    *_, before, last = 0, *map(len, stage.rounds)
    is_mid_round = stage.format is StageFormat.SWISS and last < min(0.75 * before, before - 1)
    losses = [each.losses for each in stage.standings]
    is_early = max(losses) == 1 and losses.count(0) > 1
    return bool(stage.format.legs) or not (stage.reason and (is_mid_round or is_early))


def _places(
    shape: Shape, contests: list[Result], matches: Sequence[Result]
) -> dict[str, int] | None:
    """None where points decide. With no order of play, those who are out go by their wins."""
    entrants = players_in(matches)
    if shape.draw:
        unopposed = {
            m.key.for_place: m.winner_name for m in matches if m.is_bye and m.key.for_place
        }
        places = dict.fromkeys(entrants, 1) | shape.draw.places
        return {name: at + (unopposed.get(at, name) != name) for name, at in places.items()}
    if not shape.lives:
        return None
    wins, losses = wins_in(contests), losses_in(contests)
    out = {name: wins[name] for name in entrants if losses[name] >= shape.lives}
    first: dict[int, int] = {}
    for place, own in enumerate(sorted(out.values(), reverse=True), len(entrants) - len(out) + 1):
        first.setdefault(own, place)
    return {name: first[out[name]] if name in out else 1 for name in entrants}


def _status(standing: Standing, draw: Draw, exits: Sequence[str]) -> str:
    player = standing.player
    # If the champion is disqualified, the next player is first.
    if player == draw.champion or (draw.champion and standing.rank == 1):
        return "winner"
    for match in reversed(draw.play_offs):
        if player in match.players and (not match.is_fixture or player not in draw.out_in):
            outcome = "won" if player == match.winner_name else "lost" if match.losers else "is in"
            return f"{outcome} the play-off for place {match.key.for_place or 3}"
    if player in draw.withdrawn:
        return "withdrew"
    return exits[draw.out_in[player]] if player in draw.out_in else STILL_IN


def _rounds(results: Sequence[Result], draw: Draw | None) -> Rounds:
    if not draw or draw.order.is_named:
        return rounds_as_named(results)
    rounds = [*draw.rounds[:-1], draw.play_offs, draw.rounds[-1]]
    counted, drawn = set(results), set(chain(*rounds))
    rounds.insert(0, [match for match in results if match not in drawn])
    return list(filter(None, ([m for m in played if m in counted] for played in rounds)))


def _unwritten_byes(stage: Stage, matches: Sequence[Result], points: float | None) -> list[Result]:
    """In a Swiss with an odd field, one player sits out each round, and nobody does so twice."""
    players = set(players_in(matches))
    byes = [
        Result((absent.pop(), ""), LEFT, is_walkover=True, stage=stage.name, round=played[0].round)
        for played in (rounds_as_named(matches) if len(players) % 2 else ())
        if len(absent := players.difference(players_in(played))) == 1
        and played[0].key.is_understood
    ]
    times = wins_in(byes)
    byes = [bye for bye in byes if times[bye.winner_name] == 1]
    who = ", ".join(players_in(byes))
    if byes and points:
        stage.assumptions.append(f"Whoever sat a round out alone was given a bye: {who}.")
    elif byes and points is None:
        stage.assumptions.append(
            f"Sitting a round out earned nothing, as bye_points is not set: {who}."
        )
    return byes if points else []


def _unplayed(stage: str, contests: list[Result], players: list[str], legs: int) -> list[Result]:
    """The meetings of a round robin that no row lists. A vast, empty one gets none."""
    if len(players) ** 2 > max(10_000, 8 * len(contests)):
        return []
    met = Counter(match.pair for match in contests)
    pairs = combinations(players, 2)
    return [Result(two, stage=stage) for two in pairs for _ in range(legs - met[frozenset(two)])]
