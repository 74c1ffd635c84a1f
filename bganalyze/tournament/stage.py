"""Scores one stage, in the format that the event file gives or the results show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bganalyze.rules.cube import LEFT
from bganalyze.tournament.audit import Findings, twice_in_a_round, usual_lengths
from bganalyze.tournament.draw import (
    Bracket,
    Draw,
    DrawRules,
    Rounds,
    brackets_of,
    eliminate,
    is_balanced,
    keeps_brackets_apart,
    knockout,
    rounds_as_named,
)
from bganalyze.tournament.event import (
    DiscrepancyCode,
    Event,
    Question,
    Result,
    Ruling,
    StageFormat,
    StageTerms,
    Terms,
    places_of,
    players_in,
    setting,
    toml_key,
)
from bganalyze.tournament.labels import (
    DECIDER,
    BracketSide,
    Naming,
    Role,
    letters,
    role_of,
    round_key,
    round_keys,
)
from bganalyze.tournament.ranking import RatingsByLog, Standing, rank
from bganalyze.words import count_of

STILL_IN = "still in"
_KNOCKOUTS = StageFormat.KNOCKOUT, StageFormat.DOUBLE_KNOCKOUT
_LEGS = {StageFormat.ROUND_ROBIN: 1, StageFormat.DOUBLE_ROUND_ROBIN: 2}
# An event is a round robin, though perhaps not yet a finished one, if this share of pairs has met.
ROUND_ROBIN_SHARE = 0.75
_PLAYERS_TO_A_TYPO = 8  # a knockout is still one if so few of its players go on after a loss
_SMALL_ODD_FIELDS = 5, 7  # whose first rounds have byes, in a table as in a draw
_MOST_LIVES = 5
_MOST_PLACES_ASKED = 64


@dataclass(eq=False)
class Stage:
    name: str
    format: StageFormat
    lives: int | None  # the losses that put a player out
    terms: StageTerms
    standings: list[Standing]
    rounds: Rounds  # the results that count, in playing order
    fixtures: list[Result]
    draw: Draw | None
    assumptions: list[str]
    findings: Findings
    is_finished: bool = False
    brackets: list[Bracket] = field(default_factory=list)

    @property
    def players(self) -> set[str]:
        return {standing.player for standing in self.standings}

    @property
    def doubts(self) -> list[str]:
        """The players who are out, in a round that neither the rows nor the event file give."""
        is_open = not self.fixtures and sum(each.rank == 1 for each in self.standings) == 2
        out = (each.player for each in self.standings if self.lives and (each.rank > 1 or is_open))
        return sorted(set(self.draw.doubts if self.draw else out) - self.terms.places.keys())

    @property
    def results(self) -> list[Result]:
        return [result for played in self.rounds for result in played]

    @property
    def is_knockout(self) -> bool:
        return self.format in _KNOCKOUTS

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
        """As the sheet, the logs or the event file give them, or else as the scores show."""
        stated = {result.length for result in self.results if result.length}
        tops = {result: max(result.score) for result in self.results if result.score and not stated}
        return sorted(stated or {*usual_lengths(tops, round_keys(r.round for r in tops)).values()})


class Shape(NamedTuple):
    format: StageFormat
    reason: str = ""  # why it was assumed; empty if the event file gave it
    draw: Draw | None = None
    lives: int | None = None  # the losses that put a player out


def score_stage(
    name: str, matches: Sequence[Result], event: Event, ratings: RatingsByLog, rules: DrawRules
) -> Stage:
    terms, entrants = event.terms_of(name), players_in(matches)
    contests, deciders = _contests(matches), _deciders(matches)
    byes = [match for match in matches if match.is_bye]
    gone = {n for m in matches for n in m.withdrawn}
    gone -= set(players_in(match for match in matches if match.is_fixture))
    for final in (bye for bye in byes if round_key(bye.round).is_final):
        gone |= set(entrants) - {final.winner_name}
    rules = rules._replace(
        best_of=terms.best_of, second_final=terms.second_final, gone=frozenset(gone)
    )
    rules = rules._replace(byes=frozenset(players_in(byes)))
    shape = shape_of(name, [match for match in contests if match not in deciders], terms, rules)
    if deciders and shape.lives:
        shape, deciders = shape_of(name, contests, terms, rules), []
    draw, assumptions, found = shape.draw, list(_assumptions(shape)), Findings()
    if deciders:
        assumptions.append("A tie-break match earns no points, and only separates level players.")
    results = [match for match in matches if not match.is_fixture]
    fixtures = [
        match
        for match in contests
        if match.is_fixture and not (draw and draw.is_over and match not in draw.play_offs)
    ]
    if shape.format in _LEGS:
        fixtures += _unplayed(name, contests, entrants, _LEGS[shape.format])
    elif not shape.lives and not byes and (unwritten := _unwritten_byes(name, matches)):
        who = ", ".join(players_in(unwritten))
        if event.bye_points:
            results += unwritten
            assumptions.append(f"Whoever sat a round out alone was given a bye: {who}.")
        elif event.bye_points is None:
            assumptions.append(
                f"Sitting a round out earned nothing, as bye_points is not set: {who}."
            )
    # A bye is worth points only where the others could earn some that this player never can.
    is_knockout = shape.format in _KNOCKOUTS
    scoring = replace(
        event,
        tie_breaks=() if is_knockout and draw else terms.tie_breaks,
        bye_points=0 if is_knockout or shape.format in _LEGS else event.bye_points,
    )
    places = _places(shape, contests, entrants)
    for_points = [result for result in results if result not in deciders]
    standings = rank(
        for_points, scoring, ratings, entrants, places and places | dict(terms.places), deciders
    )
    found.discrepancies += twice_in_a_round([*results, *fixtures], terms.re_entries)
    stage = Stage(
        name,
        shape.format,
        shape.lives,
        terms,
        standings,
        _rounds(results, draw),
        fixtures,
        draw,
        assumptions,
        found,
    )
    stage.is_finished = (
        bool(results) and not fixtures and not (shape.reason and _stops_short(stage))
    )
    if draw:
        stage.is_finished = draw.is_over and set(draw.places) >= set(entrants)
        stage.brackets = list(brackets_of(draw, matches)) if is_knockout else []
        for standing in standings:
            is_first = draw.champion and standing.rank == 1  # if the champion was disqualified
            standing.status = "winner" if is_first else _status(standing.player, draw)
            if event.disqualified.get(standing.player):
                standing.status = "disqualified"
        _report_comebacks(draw, terms, found)
    elif shape.lives:
        stage.is_finished = sum(standing.rank == 1 for standing in standings) == 1
    found.questions += (
        _about_a_draw(stage) if shape.lives else _about_a_table(stage, event, bool(shape.reason))
    )
    found.questions += _about_the_winner(stage, event)
    return stage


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


def _deciders(matches: Sequence[Result]) -> list[Result]:
    """A "play-off" is one only between players with as many wins."""
    names = {name: DECIDER.fullmatch(letters(name)) for name in {m.round for m in matches}}
    if all(names.values()) or not any(names.values()):
        return []
    wins = Counter(match.winner_name for match in matches if not names[match.round])
    return [
        match
        for match in matches
        if (named := names[match.round])
        and (not named[1] or wins[match.players[0]] == wins[match.players[1]])
    ]


def shape_of(name: str, matches: Sequence[Result], terms: Terms, rules: DrawRules) -> Shape:
    """`matches` has the fixtures, and no byes. Where no format fits, it is a table of wins."""
    if terms.format is StageFormat.KNOCKOUT:
        return Shape(terms.format, "", knockout(matches, rules), 1)
    if terms.format is StageFormat.DOUBLE_KNOCKOUT:
        return Shape(terms.format, "", eliminate(matches, rules._replace(lives=2)), 2)
    if terms.losses:
        draw = eliminate(matches, rules._replace(lives=terms.losses, is_swiss=True))
        return Shape(StageFormat.SWISS, "", draw, terms.losses)
    if terms.format:
        return Shape(terms.format)
    if not matches or any(match.is_money for match in matches):
        return Shape(
            StageFormat.LEAGUE, "it has money sessions" if matches else "it has no matches"
        )
    is_a_group = role_of(name) is Role.GROUP or all(match.is_in_crosstable for match in matches)
    return (
        _as_named(name, matches, rules)
        or _round_robin(matches, share=1)
        or (None if is_a_group else _knockout(name, matches, terms, rules))
        or (None if matches[0].is_in_crosstable else _several_lives(matches, rules))
        or _round_robin(matches, 0 if is_a_group else ROUND_ROBIN_SHARE)
        or (None if matches[0].is_weekly else _swiss(matches))
        or Shape(StageFormat.LEAGUE, "the results fit no other format")
    )


def _as_named(name: str, matches: Sequence[Result], rules: DrawRules) -> Shape | None:
    keys = round_keys(match.round for match in matches)
    if losers := {key for key in keys.values() if key.side is BracketSide.LOSERS}:
        # A "losers' final" with no losers' bracket before it is a play-off for third place.
        draw = knockout(matches, rules) if all(key.players_left == 2 for key in losers) else None
        if draw and draw.play_offs:
            return Shape(StageFormat.KNOCKOUT, "its rounds are named as a knockout's", draw, 1)
        reason = "its rounds name a losers' bracket"
        return Shape(
            StageFormat.DOUBLE_KNOCKOUT, reason, eliminate(matches, rules._replace(lives=2)), 2
        )
    # A pile of logs may hold a final or two, so most of the rounds must be named.
    by_size = sum(keys[match.round].naming is Naming.PLAYERS_LEFT for match in matches)
    is_sheet = all(match.row for match in matches)
    if 2 * by_size > len(matches) and (draw := knockout(matches, rules)):
        if draw.comebacks and (shape := _several_lives(matches, rules) or _round_robin(matches, 1)):
            return shape
        if is_sheet or _has_few_comebacks(draw):
            return Shape(StageFormat.KNOCKOUT, "its rounds are named as a knockout's", draw, 1)
    if "swiss" in name.lower():
        shape = _several_lives(matches, rules._replace(is_swiss=True))
        return shape or Shape(StageFormat.SWISS, "its name says so")
    return None


def _round_robin(matches: Sequence[Result], share: float) -> Shape | None:
    meetings = Counter(frozenset(match.players) for match in matches if all(match.players))
    players = len(players_in(matches))
    pairs, most = players * (players - 1) // 2, max(meetings.values(), default=0)
    if players < 3 or len(meetings) < share * pairs or not most:
        return None
    # A replayed match or a tie-break does not make a double round robin.
    legs = 2 if meetings.total() - len(meetings) >= max(2, players // 2) else 1
    is_whole = len(meetings) == pairs and set(meetings.values()) == {legs}
    if (share == 1 and not is_whole) or most > legs + 1:
        return None
    reason = f"each pair meets {'twice' if legs == 2 else 'once'}"
    reason = reason if is_whole else f"{len(meetings)} of its {pairs} pairs have met"
    return Shape(StageFormat.DOUBLE_ROUND_ROBIN if legs == 2 else StageFormat.ROUND_ROBIN, reason)


def _has_few_comebacks(draw: Draw) -> bool:
    unexplained = [each for each in draw.comebacks if not is_re_entry(each.player, draw)]
    return len(unexplained) <= max(1, len(draw.places) // _PLAYERS_TO_A_TYPO)


def is_re_entry(player: str, draw: Draw) -> bool:
    matches = (match for played in draw.rounds for match in played if player in match.players)
    return any(match.is_re_entry for match in matches)


def _knockout(name: str, matches: Sequence[Result], terms: Terms, rules: DrawRules) -> Shape | None:
    players, role = len(players_in(matches)), role_of(name)
    pairings = len({frozenset(match.players) for match in matches})
    if pairings > 1.5 * players or not (draw := knockout(matches, rules)):
        return None
    is_named = any(round_key(played[0].round).players_left for played in draw.rounds)
    is_expected = is_named or role is Role.CONSOLATION or (role is Role.MAIN and name != "Main")
    if len(draw.rounds) < 2 and not is_expected:
        return None  # a first round looks the same in every format
    if draw.comebacks:
        is_whole = draw.champion is not None and len(draw.rounds) > 2 and players > 5
        is_explained = terms.re_entries or all(is_re_entry(c.player, draw) for c in draw.comebacks)
        fits = is_explained or (_has_few_comebacks(draw) and (is_whole or is_named))
        reason = "nearly every player stops at the first loss"
        return Shape(StageFormat.KNOCKOUT, reason, draw, 1) if fits else None
    # Challonge numbers the play-off for third place as round 0.
    is_guessed = any(not round_key(m.round).for_place and m.round != "0" for m in draw.play_offs)
    if is_guessed and players == 4 and not is_expected:
        return None  # as much two rounds of a Swiss or a round robin
    # One player's run of wins, in a folder of their own matches, is no draw.
    is_under_way = draw.is_over or pairings > players / 2
    is_a_draw = is_balanced(draw.rounds) and is_under_way and (players > 3 or matches[0].row)
    if matches[0].is_weekly and len(matches) > pairings:
        return None
    # In a league too, a few players may have met more than once.
    if (
        not is_expected
        and not draw.order.is_named
        and pairings < len(matches) < 1.6 * pairings
        and not draw.is_over
    ):
        return None
    is_ladder = players > 3 and all(len(played) == 1 for played in draw.rounds)
    if is_expected or (players > 2 and (is_a_draw or (draw.order.is_named and not is_ladder))):
        return Shape(StageFormat.KNOCKOUT, "nobody plays on after a loss", draw, 1)
    return None


def _several_lives(matches: Sequence[Result], rules: DrawRules) -> Shape | None:
    """Nobody has more than so many losses, and those who have them play no more."""
    losses = Counter(name for match in matches for name in match.losers)
    players, lives = players_in(matches), max(losses.values(), default=0)
    if not 2 <= lives <= _MOST_LIVES or len(players) < 3:
        return None
    # The runner-up of a single grand final has a life left, and so has anyone who withdraws.
    still_in = sum(losses[name] < lives and name not in rules.gone for name in players)
    is_whole = still_in <= 1 + (len(players) > 3) + len(players) // (2 * _PLAYERS_TO_A_TYPO)
    reason, rules = f"players stop after {lives} losses", rules._replace(lives=lives)
    double = eliminate(matches, rules) if lives == 2 and not rules.is_swiss else None
    is_double = double is not None and keeps_brackets_apart(double.rounds)
    if not (draw := double if is_double else eliminate(matches, rules._replace(is_swiss=True))):
        format = (
            StageFormat.DOUBLE_KNOCKOUT if lives == 2 and not rules.is_swiss else StageFormat.SWISS
        )
        return (
            Shape(format, reason, None, lives)
            if is_whole and (still_in == 1 or len(players) > 4)
            else None
        )
    if draw.comebacks or not (is_whole if draw.is_over else _is_under_way(draw, is_double)):
        return None
    format = StageFormat.DOUBLE_KNOCKOUT if is_double else StageFormat.SWISS
    return Shape(format, reason, draw, lives)


def _is_under_way(draw: Draw, is_double: bool) -> bool:
    """In a plain Swiss too, whoever loses every round has the most losses, but only at the end."""
    players, out = (
        len(draw.places),
        [at for n, at in draw.out_in.items() if n not in draw.withdrawn],
    )
    have_left = sum(level < len(draw.rounds) - 1 for level in out)
    absent = [
        players - sum(at < level for at in draw.out_in.values()) - len(players_in(played))
        for level, played in enumerate(draw.rounds)
    ]
    # A whole round must have been played without those who are out.
    most = 1 + players // _PLAYERS_TO_A_TYPO
    is_shown = len(draw.rounds) > draw.lives + (absent[-1] > most)
    is_orderly = is_shown and (is_double or max(absent[:-1]) <= most)
    is_play_off = round_key(draw.rounds[-1][0].round).players_left
    return (
        is_orderly
        and not is_play_off
        and have_left >= max(2, players / 2 ** (draw.lives + 1))
        and players > 5
    )


def _swiss(matches: Sequence[Result]) -> Shape | None:
    """Nearly everyone plays once in each round, mostly against someone with as many wins."""
    rounds, players = rounds_as_named(matches), len(players_in(matches))
    if len(rounds) < 2 or players < 4 or not all(match.round for match in matches):
        return None
    is_full = all(0.7 * players <= 2 * len(played) <= players + 2 for played in rounds[:-1])
    wins: Counter[str] = Counter()
    close = 0
    for played in rounds:
        close += sum(abs(wins[match.players[0]] - wins[match.players[1]]) <= 1 for match in played)
        wins.update(match.winner_name for match in played if match.winner is not None)
    if is_full and close >= 0.8 * len(matches):
        return Shape(StageFormat.SWISS, "each round pairs players with about as many wins")
    return None


def _assumptions(shape: Shape) -> Iterator[str]:
    if shape.reason and shape.format is StageFormat.LEAGUE:
        yield f"It was scored as one table of wins, because {shape.reason}."
    elif shape.reason:
        yield f"It was scored as a {shape.format.words}, because {shape.reason}."
    yield from shape.draw.assumptions if shape.draw else ()


def _stops_short(stage: Stage) -> bool:
    """A table has no final to show its end, but it may have hardly begun, or be in mid-round."""
    if stage.is_round_robin or stage.lives:
        return False
    sizes = [len(played) for played in stage.rounds]
    is_mid_round = (
        stage.format is StageFormat.SWISS
        and sizes[1:] != []
        and sizes[-1] < min(0.75 * sizes[-2], sizes[-2] - 1)
    )
    is_early = (
        max(each.losses for each in stage.standings)
        == 1
        < sum(not each.losses for each in stage.standings)
    )
    return is_mid_round or is_early


def _about_a_draw(stage: Stage) -> Iterator[Question]:
    draw, keys = stage.draw, ("stages", stage.name)
    if names := stage.doubts[:_MOST_PLACES_ASKED]:
        rows = places_of(match for match in stage.results if set(match.losers) & set(names))
        may_be_in_order = bool(draw and draw.order.coincidence is not None)
        answers = [
            setting(["in_order"], True, "the rows are in the order of play")
        ] * may_be_in_order
        if stage.lives != 1 and not (stage.terms.format or stage.terms.losses):
            tables = (each for each in StageFormat if each not in _KNOCKOUTS)
            answers += [setting((*keys, "format"), each) for each in tables]
            answers.append(setting((*keys, "losses"), stage.lives, "with swiss, if players go out"))
        lines = (f"stages.{toml_key(stage.name)}.places.{toml_key(name)} = ?" for name in names)
        doubt = f"nothing shows when {', '.join(names)} went out; add rounds, or give their places"
        yield Question(f"{rows}: {doubt}", [*answers, *lines])
    elif draw and (final := draw.open_final):
        doubt = f"this is the first loss of {final.losers[0]}, so there may be a second final"
        answers = [
            setting((*keys, "second_final"), False, f"{final.winner_name} has won"),
            setting((*keys, "second_final"), True, "it is still to be played"),
        ]
        yield Question(f"{final.label}: {doubt}", answers)
    elif draw and stage.lives == 1 and not (draw.is_over or stage.terms.format):
        # A few results of a small round robin often happen to fit a draw.
        is_plain = (
            role_of(stage.name) is not Role.CONSOLATION
            and len(stage.standings) in _SMALL_ODD_FIELDS
        )
        if is_plain and all(
            match.row and not (match.round or match.date) for match in stage.results
        ):
            formats = [setting((*keys, "format"), each) for each in StageFormat]
            yield Question(f"{places_of(stage.results)}: too little shows the format", formats)
    finals = [m for m in draw.rounds[-1] if round_key(m.round).is_final] if draw else []
    if len(players_in(finals)) > 2:
        answers = [setting(("rulings", match.label), Ruling.VOID) for match in finals]
        yield Question(
            f"{places_of(finals)}: each is a final. Name their stages on the sheet", answers
        )


def _about_the_winner(stage: Stage, event: Event) -> Iterator[Question]:
    leaders = {each.player for each in stage.standings if each.rank == 1} - set(event.disqualified)
    marked: dict[str, Result] = {}
    for match in stage.results:
        # Whoever plays on in a later round was disqualified only from one match.
        for name in match.players if marked and match.round and not match.is_walkover else ():
            marked.pop(name, None)
        marked |= dict.fromkeys(match.disqualified, match)
    for name in sorted(leaders.intersection(marked) if stage.winners or not stage.lives else ()):
        last = setting(("disqualified", name), True, "and placed last")
        once = setting(("disqualified", name), False, "only from that match")
        doubt = f"{name} was disqualified, but would come first"
        yield Question(f"{marked[name].label}: {doubt}", [last, once])


def _about_a_table(stage: Stage, event: Event, is_assumed: bool) -> Iterator[Question]:
    """Only a format that would change the places is asked about."""
    standings, keys = stage.standings, ("stages", stage.name)
    contests = [match for match in stage.results if not match.is_bye]
    if not is_assumed or not contests or role_of(stage.name) is Role.GROUP:
        return
    formats = [setting((*keys, "format"), each) for each in StageFormat]
    byes = [match for match in stage.results if match.is_bye and not match.names_winner]
    meets_once = len({frozenset(match.players) for match in contests}) == len(contests)
    with_byes, without = ([s.wins + s.byes * worth for s in standings] for worth in (1, 0))
    # A few rounds of a small round robin often pair players as a Swiss would.
    is_swiss = bool(byes and _swiss(contests)) and not (stage.fixtures and len(standings) < 12)
    may_be_swiss = not stage.is_round_robin or is_swiss or not contests[0].round
    may_be_round_robin = (
        byes and meets_once and len(standings) % 2 and (stage.is_round_robin or not is_swiss)
    )
    if (
        may_be_swiss
        and may_be_round_robin
        and len(contests) + len(stage.fixtures) > len(standings) / 2
        and event.bye_points != 0
        and _order(with_byes) != _order(without)
    ):
        doubt = "a bye earns points in a Swiss or a league, but this may be a round robin"
        yield Question(
            f"{places_of(byes)}: {doubt}", [line for line in formats if "knockout" not in line]
        )
    lives, played = (
        max(s.losses for s in standings),
        Counter(n for m in (*contests, *stage.fixtures) for n in m.players if n),
    )
    out = [played[each.player] for each in standings if each.losses == lives]
    # Everyone has had a few matches, but those who lost most have had fewer than others.
    have_stopped = len(out) > 1 and lives - 1 <= min(played.values()) <= min(out) < max(
        played.values()
    )
    # With no second loss but a play-off's, it is enough that nobody wins more than a draw allows.
    is_draw_like = 1 < max(s.wins for s in standings) <= len(played).bit_length() < len(contests)
    has_play_off = lives == 2 and len(out) == 1 and len(contests) == len(played)
    have_stopped = is_draw_like if lives == 1 or has_play_off else have_stopped
    is_unordered = not any(match.round or match.date for match in contests)
    losses, limit = count_of(lives, "loss", "losses"), setting((*keys, "losses"), lives)
    if is_unordered and have_stopped and not stage.is_round_robin and lives <= 3 < len(played) / 2:
        doubt = f"this may be a league, or players go out at {losses}"
        yield Question(f"{places_of(contests)}: {doubt}", [*formats, limit])
    elif stage.format is StageFormat.SWISS and (last := _last_before_dropping_out(stage, lives)):
        doubt = f"nobody plays on after {losses}, so that may put a player out"
        yield Question(f"{places_of(last)}: {doubt}", [*formats, limit])


def _last_before_dropping_out(stage: Stage, lives: int) -> list[Result]:
    """The last matches of those who left a Swiss at so many losses, if nobody played on with them.

    One such player may only have gone home, unless the event is still being played.
    """
    losses: Counter[str] = Counter()
    last = []
    for match in (*stage.results, *stage.fixtures):
        if any(losses[name] == lives for name in match.players):
            return []
        losses.update(match.losers)
        is_out = any(losses[n] == lives and n not in match.withdrawn for n in match.losers)
        last += [match] * (is_out and match not in stage.rounds[-1])
    return last if 2 <= lives <= _MOST_LIVES and len(last) > (not stage.fixtures) else []


def _order(points: Sequence[int]) -> list[int]:
    ranked = sorted(set(points))
    return [ranked.index(each) for each in points]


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
    merit = {
        name: (True, -wins[name]) if losses[name] >= shape.lives else (False, 0)
        for name in entrants
    }
    first = {each: at for at, each in reversed(list(enumerate(sorted(merit.values()), 1)))}
    return {name: first[merit[name]] for name in entrants}


def _status(player: str, draw: Draw) -> str:
    for match in reversed(draw.play_offs):
        if player in match.players and match.winner is not None:
            place = f"place {round_key(match.round).for_place or 3}"
            return f"{'won' if player == match.winner_name else 'lost'} the play-off for {place}"
    if player in draw.withdrawn:
        return "withdrew"
    if player in draw.out_in:
        return f"out in {draw.round_name(draw.out_in[player])}"
    return "winner" if player == draw.champion else STILL_IN


def _report_comebacks(draw: Draw, terms: Terms, found: Findings) -> None:
    for player, loss, match in () if terms.re_entries else draw.comebacks:
        if not is_re_entry(player, draw):
            message = (
                f"{player} was already put out in {loss.place}; both results count, and {player} "
                'is placed by the later one. If it is a re-entry, write "re-entry" in the notes'
            )
            found.report(DiscrepancyCode.ALREADY_OUT, message, match)


def _rounds(results: Sequence[Result], draw: Draw | None) -> Rounds:
    if not draw or draw.order.is_named:
        return rounds_as_named(results)
    counted = set(results)
    rounds = [*draw.rounds[:-1], draw.play_offs, draw.rounds[-1]]
    drawn = {match for played in rounds for match in played}
    rounds.insert(0, [match for match in results if match not in drawn])
    return list(filter(None, ([m for m in played if m in counted] for played in rounds)))


def _unwritten_byes(stage: str, matches: Sequence[Result]) -> list[Result]:
    """In a Swiss with an odd field, one player sits out each round, and nobody does so twice."""
    players = set(players_in(matches))
    if len(players) % 2 == 0:
        return []
    byes = [
        Result((absent.pop(), ""), LEFT, is_walkover=True, stage=stage, round=played[0].round)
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
