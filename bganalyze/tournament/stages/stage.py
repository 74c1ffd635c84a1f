"""Scores one stage, in the format that the event file gives or the results show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bganalyze.tournament.discrepancy import Discrepancy, DiscrepancyCode, about_result
from bganalyze.tournament.event import Event, StageFormat, StageTerms
from bganalyze.tournament.ranking import RatingsByLog, Standing, rank
from bganalyze.tournament.result import Result, bye_for
from bganalyze.tournament.rounds import round_key
from bganalyze.tournament.stages.bracket import Bracket, brackets_of
from bganalyze.tournament.stages.conflicts import twice_in_a_round
from bganalyze.tournament.stages.deciders import deciders_in
from bganalyze.tournament.stages.elimination import Draw
from bganalyze.tournament.stages.inference import Shape, is_re_entry, shape_of
from bganalyze.tournament.stages.misnamed import changed_names
from bganalyze.tournament.stages.order import Rounds, players_in, rounds_as_named

STILL_IN = "still in"
_KNOCKOUTS = StageFormat.KNOCKOUT, StageFormat.DOUBLE_KNOCKOUT
_LEGS = {StageFormat.ROUND_ROBIN: 1, StageFormat.DOUBLE_ROUND_ROBIN: 2}


@dataclass
class Stage:
    name: str
    format: StageFormat
    lives: int | None  # the losses that put a player out
    terms: StageTerms
    standings: list[Standing]
    rounds: Rounds  # the results that count, in playing order
    fixtures: list[Result]
    is_finished: bool
    brackets: list[Bracket]
    assumptions: list[str]
    discrepancies: list[Discrepancy]

    @property
    def results(self) -> list[Result]:
        return [result for played in self.rounds for result in played]

    @property
    def is_knockout(self) -> bool:
        return self.format in _KNOCKOUTS

    @property
    def has_two_brackets(self) -> bool:
        return self.format is StageFormat.DOUBLE_KNOCKOUT

    @property
    def is_round_robin(self) -> bool:
        return self.format in _LEGS

    @property
    def winners(self) -> list[str]:
        """Several if they share first place, and nobody until the stage is finished."""
        return [each.player for each in self.standings if each.rank == 1 and self.is_finished]

    @property
    def still_in(self) -> list[str]:
        return [each.player for each in self.standings if each.status == STILL_IN]

    @property
    def lengths(self) -> list[int]:
        return sorted({result.length for result in self.results if result.length})


def score_stage(name: str, matches: Sequence[Result], event: Event, ratings: RatingsByLog) -> Stage:
    terms = event.terms_of(name)
    contests, deciders = _contests(matches), deciders_in(matches)
    shape = shape_of(name, [match for match in contests if match not in deciders], terms)
    if deciders and shape.lives:
        shape, deciders = shape_of(name, contests, terms), []
    draw, assumptions = shape.draw, list(_assumptions(shape))
    if deciders:
        assumptions.append("A tie-break match earns no points, and only separates level players.")
    results = [match for match in matches if not match.is_fixture]
    fixtures = [match for match in contests if match.is_fixture]
    entrants = players_in(matches)
    if shape.format is StageFormat.SWISS and not shape.lives and event.bye_points != 0:
        results += (byes := _unwritten_byes(name, [*results, *fixtures]))
        if byes:
            who = ", ".join(players_in(byes))
            assumptions.append(f"Whoever sat a round out alone was given a bye: {who}.")
    if shape.format in _LEGS:
        fixtures += _unplayed(name, contests, entrants, _LEGS[shape.format])
    # A bye is worth points only where the others could earn some that this player never can.
    is_knockout = shape.format in _KNOCKOUTS
    scoring = replace(
        event,
        tie_breaks=() if is_knockout and draw else terms.tie_breaks,
        bye_points=0 if is_knockout or shape.format in _LEGS else event.bye_points,
    )
    places = _places(shape, contests, entrants)
    for_points = [result for result in results if result not in deciders]
    standings = rank(for_points, scoring, ratings, entrants, places, deciders)
    discrepancies = list(twice_in_a_round([*results, *fixtures], terms.re_entries))
    is_finished = not fixtures and bool(results)
    if draw:
        is_finished = draw.champion is not None and set(draw.places) >= set(entrants)
        for standing in standings:
            standing.status = _status(standing.player, draw)
        discrepancies += [] if terms.re_entries else _comebacks(draw)
        discrepancies += changed_names(draw) if draw.lives == 1 else []
    return Stage(
        name,
        shape.format,
        shape.lives,
        terms,
        standings,
        _rounds(results, draw),
        fixtures,
        is_finished,
        list(brackets_of(draw, matches)) if draw and is_knockout else [],
        assumptions,
        discrepancies,
    )


def _contests(matches: Sequence[Result]) -> list[Result]:
    """Without byes. A lone name is one too, if that player has a match in a later round."""
    if all(match.players[1] for match in matches):
        return list(matches)
    latest = {
        name: match
        for played in rounds_as_named(matches)
        for match in played
        for name in match.players
    }
    return [
        match
        for match in matches
        if match.players[1] or (match.is_fixture and latest[match.players[0]] is match)
    ]


def _assumptions(shape: Shape) -> Iterator[str]:
    if shape.reason and shape.format is StageFormat.LEAGUE:
        yield f"It was scored as one table of wins, because {shape.reason}."
    elif shape.reason:
        yield f"It was scored as a {shape.format.words}, because {shape.reason}."
    if shape.draw:
        yield from shape.draw.assumptions
    elif shape.lives:
        yield (
            "Nothing shows the order of play, so places go by the fewest losses and then the most "
            "wins. Add a Round column to place players by the round that they reached."
        )


def _places(
    shape: Shape, contests: Sequence[Result], entrants: Sequence[str]
) -> dict[str, int] | None:
    """None where points decide."""
    if shape.draw:
        return dict.fromkeys(entrants, 1) | shape.draw.places
    if not shape.lives:
        return None
    wins = Counter(match.winner_name for match in contests)
    losses = Counter(name for match in contests for name in match.losers)
    merit = {name: (min(losses[name], shape.lives), -wins[name]) for name in entrants}
    first = {each: at for at, each in reversed(list(enumerate(sorted(merit.values()), 1)))}
    return {name: first[merit[name]] for name in entrants}


def _status(player: str, draw: Draw) -> str:
    for match in reversed(draw.play_offs):
        if player in match.players and match.winner is not None:
            place = f"place {round_key(match.round).for_place or 3}"
            return f"{'won' if player == match.winner_name else 'lost'} the play-off for {place}"
    if player in draw.out_in:
        return f"out in {draw.round_name(draw.out_in[player])}"
    return "winner" if player == draw.champion else STILL_IN


def _comebacks(draw: Draw) -> list[Discrepancy]:
    return [
        about_result(
            DiscrepancyCode.ALREADY_OUT,
            f"{player} was already put out in {loss.place}; both results count, and {player} is "
            'placed by the later one. If it is a re-entry, write "re-entry" in the notes',
            match,
        )
        for player, loss, match in draw.comebacks
        if not is_re_entry(player, draw)
    ]


def _rounds(results: Sequence[Result], draw: Draw | None) -> Rounds:
    """A draw whose rounds have no names gives them some."""
    if not draw or draw.order.is_named:
        return rounds_as_named(results)
    names = [draw.round_name(level) for level in range(len(draw.rounds))]
    for name, played in zip(names, draw.rounds, strict=True):
        for match in played:
            match.round = match.round or name
    for match in draw.play_offs:
        match.round = match.round or "Third place"
    counted = set(results)
    rounds = [*draw.rounds[:-1], draw.play_offs, draw.rounds[-1]]
    drawn = {match for played in rounds for match in played}
    rounds.insert(0, [match for match in results if match not in drawn])
    return list(filter(None, ([m for m in played if m in counted] for played in rounds)))


def _unwritten_byes(stage: str, matches: Sequence[Result]) -> list[Result]:
    """In a Swiss with an odd field, one player sits out each round, and nobody does so twice."""
    players = set(players_in(matches))
    if len(players) % 2 == 0 or any(match.is_bye for match in matches):
        return []
    byes = [
        bye_for(absent.pop(), played[0].round, stage)
        for played in rounds_as_named(matches)
        if len(absent := players.difference(players_in(played))) == 1
        and round_key(played[0].round).is_understood
    ]
    times = Counter(bye.players[0] for bye in byes)
    return [bye for bye in byes if times[bye.players[0]] == 1]


def _unplayed(
    stage: str, contests: Sequence[Result], players: Sequence[str], legs: int
) -> list[Result]:
    """The meetings of a round robin that no row lists. A vast, empty one gets none."""
    if len(players) ** 2 > max(10_000, 8 * len(contests)):
        return []
    met = Counter(frozenset(match.players) for match in contests)
    return [
        Result((first, second), stage=stage)
        for at, first in enumerate(players)
        for second in players[at + 1 :]
        for _ in range(legs - met[frozenset((first, second))])
    ]
