"""A stage that puts players out: who went out when, who won, and the places.

The later a player goes out, the better the place. A player whose round is in doubt has the best
place that they may have reached.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from bganalyze.rules.cube import LEFT
from bganalyze.tournament.labels import BracketSide, Round, name_for, round_keys
from bganalyze.tournament.order import (
    DrawRules,
    Order,
    is_balanced,
    playing_order,
    rounds_for,
    steps,
    times_of,
)
from bganalyze.tournament.results import Result, Rounds, grouped, losses_in, players_in, wins_in

PLAYERS_TO_A_SLIP = 8  # a draw is still one if, of so many players, one does not fit it
_MOST_PLAY_OFF_CANDIDATES = 4


class Comeback(NamedTuple):
    """A player who goes on after being put out."""

    player: str
    loss: Result
    match: Result


@dataclass
class Draw:
    order: Order
    lives: int
    doubts: list[str]  # the players whose places the rows do not prove
    assumptions: list[str]
    out_in: dict[str, int] = field(default_factory=dict)  # the round that put each player out
    places: dict[str, int] = field(default_factory=dict)
    is_over: bool = False
    champion: str | None = None
    open_final: Result | None = None  # which a second final may or may not follow
    withdrawn: list[str] = field(default_factory=list)
    comebacks: list[Comeback] = field(default_factory=list)
    play_offs: list[Result] = field(default_factory=list)

    @property
    def rounds(self) -> Rounds:
        return self.order.rounds

    @property
    def has_sides(self) -> bool:
        return any(played[0].key.side is BracketSide.LOSERS for played in self.rounds)

    @property
    def unexplained(self) -> list[Comeback]:
        """The comebacks that no row calls a re-entry."""
        re_entered = set(players_in(match for match in chain(*self.rounds) if match.is_re_entry))
        return [each for each in self.comebacks if each.player not in re_entered]

    @property
    def has_few_comebacks(self) -> bool:
        return len(self.unexplained) <= max(1, len(self.places) // PLAYERS_TO_A_SLIP)

    def name_rounds(self) -> None:
        """Gives a name to the round of each match that has none."""
        names = [*map(self.round_name, range(len(self.rounds))), "Third place"]
        for name, played in zip(names, [*self.rounds, self.play_offs], strict=True):
            for match in played:
                match.round = match.round or name

    def round_name(self, level: int) -> str:
        first = self.rounds[level][0]
        written, is_one_name = first.round, all(m.round == first.round for m in self.rounds[level])
        if self.lives == 1 and not is_one_name and (left := first.key.players_left):
            written = name_for(left) if self.order.is_named else ""  # for "SF 1" and "SF 2"
        if written and (self.order.is_named or is_one_name):
            side = "Losers' round" if written[0] == "-" else "Round"
            return f"{side} {written.lstrip('-')}" if written.lstrip("-").isdigit() else written
        players_left = 2 ** (len(self.rounds) - level)
        is_regular = self.lives == 1 and self.champion and players_left < 2 * len(self.places)
        return name_for(players_left) if is_regular else f"Round {level + 1}"


def knockout(matches: Sequence[Result], rules: DrawRules) -> Draw | None:
    """With its series, and its play-offs for places."""
    matches = one_for_each_series(matches, rules.best_of)
    # Two beaten winners who are to meet in no round, or in round 0, play for third place.
    beaten = losses_in(matches).keys() & wins_in(matches)
    pending = [m for m in matches if m.is_fixture and m.round in ("", "0") and m.pair <= beaten]
    play_offs = [match for match in matches if match.key.for_place] + pending[:1]
    rest = [match for match in matches if match not in play_offs]
    if play_offs and not rest:  # after a table, and before its final
        return _with_play_offs(Draw(Order([play_offs], is_named=True), 1, [], []), play_offs)
    if play_offs or not (readings := list(_unnamed_play_offs(rest, rules))):
        draw = eliminate(rest, rules)
        return draw and _with_play_offs(draw, play_offs)
    times = times_of(rest)
    readings = [each for each in readings if is_balanced(each[1].rounds)] or readings
    play_off, draw = max(reversed(readings), key=lambda each: times[each[0]])
    players = " v ".join(play_off.players)
    draw.assumptions.append(f"{players} was taken as the play-off for third place.")
    rivals = [match for match, _ in readings if times[match] == times[play_off]]
    if (len(rivals) > 1 or play_off.pair.intersection(draw.doubts)) and not rules.is_in_order:
        draw.doubts += players_in(rivals)
    return _with_play_offs(draw, [play_off])


def one_for_each_series(matches: Sequence[Result], best_of: int | None) -> list[Result]:
    """One match stands for a best of three, and it is a fixture until the series is won."""
    series = list(grouped(matches, lambda match: (match.key, match.pair)).values())
    if len(series) == len(matches) and not best_of and not any(m.best_of for m in matches):
        return list(matches)
    tops = [top for own in series if (top := max(wins_in(own).values(), default=0)) > 1]
    usual = min(tops) if len(tops) >= max(2, 0.6 * len(series)) else 1
    standing = []
    for own in series:
        wins, stated = wins_in(own), max(match.best_of or 0 for match in own) or best_of
        is_short = own[0].key.for_place or any(match.is_walkover for match in own)
        needed = 1 if is_short else stated // 2 + 1 if stated else max(usual, min(2, len(own)))
        most, fewer, *_ = *sorted(wins.values(), reverse=True), 0, 0
        last = max(reversed(own), key=lambda match: wins[match.winner_name])
        if most and (most < needed or most == fewer):
            last = replace(last, winner=None, score=None, is_walkover=False)
        standing.append(last)
    return standing


def _unnamed_play_offs(matches: list[Result], rules: DrawRules) -> Iterator[tuple[Result, Draw]]:
    """Each match that may be that of the beaten semi-finalists, and the draw without it."""
    losses = losses_in(matches)
    played = (match for match in matches if not match.is_fixture)
    candidates = [m for m in played if all(losses[n] == 1 + (n in m.losers) for n in m.players)]
    for play_off in candidates if len(candidates) <= _MOST_PLAY_OFF_CANDIDATES else ():
        draw = eliminate([match for match in matches if match is not play_off], rules)
        if not draw or draw.comebacks or len(draw.rounds[-1]) > 1:
            continue
        if all(draw.out_in.get(name) == len(draw.rounds) - 2 for name in play_off.players):
            yield play_off, draw


def _with_play_offs(draw: Draw, play_offs: list[Result]) -> Draw:
    draw.play_offs = sorted(play_offs, key=lambda m: (-m.key.places_at_stake, m.key.for_place))
    for match in draw.play_offs:  # its players may come straight from a table
        for name in filter(None, match.players):
            draw.places.setdefault(name, match.key.for_place or 3)
    for match in (match for match in draw.play_offs if match.winner is not None):
        place, at_stake = match.key.for_place or 3, match.key.places_at_stake
        if any(draw.places.get(name) != place for name in match.players):
            draw.assumptions.append(
                f"The play-off {' v '.join(match.players)} changes no place, because its players "
                f"did not share place {place}."
            )
        elif at_stake > 2:
            draw.places[match.losers[0]] += at_stake // 2
        else:  # any others who shared the place come after both
            draw.places |= {name: place + 2 for name, own in draw.places.items() if own == place}
            draw.places |= {match.winner_name: place, match.losers[0]: place + 1}
    return draw


def eliminate(matches: Sequence[Result], rules: DrawRules) -> Draw | None:
    matches = _with_series_as_one(matches) if rules.is_double and rules.best_of != 1 else matches
    losses = losses_in(matches)
    if rules.lives == 2 and sum(losses[name] < 2 for name in players_in(matches)) == 1:
        matches = [match for match in matches if not match.is_fixture]  # a needless second final
    if not matches or not (order := playing_order(matches, rules)):
        return None
    draw = Draw(order, rules.lives, list(order.doubts), list(filter(None, [order.assumption])))
    last_seen = {name: at for at, played in enumerate(draw.rounds) for name in players_in(played)}
    _follow(draw, last_seen)
    _finish(draw, last_seen, rules)
    _place(draw, list(last_seen), rules)
    return draw


def _with_series_as_one(matches: Sequence[Result]) -> list[Result]:
    """In a double knockout, two meetings in one round may be a final and its replay. Three not."""
    pairings = grouped(matches, lambda match: (match.key, match.pair) if match.round else match)
    return [
        match
        for own in pairings.values()
        for match in (one_for_each_series(own, 3) if own[2:] or (own[0].best_of or 0) > 1 else own)
    ]


def _follow(draw: Draw, last_seen: Mapping[str, int]) -> None:
    """Puts players out round by round."""
    losses: Counter[str] = Counter()
    put_out_by: dict[str, Result] = {}
    # The rounds from this one on may still be under way.
    latest = len(draw.rounds) - (0 if draw.rounds[-1][0].key.is_final else 2)
    for level, played in enumerate(draw.rounds):
        for match in played:
            for name in match.players:
                if draw.out_in.get(name, level) < level:
                    draw.comebacks.append(Comeback(name, put_out_by[name], match))
                    del draw.out_in[name]
        for match in played:
            for name in match.losers:
                losses[name] += 1
                if losses[name] >= draw.lives:
                    draw.out_in[name], put_out_by[name] = level, match
            # Whatever a row says or leaves blank, the player who plays on has gone through.
            stays, goes_on = sorted(match.players, key=lambda name: last_seen.get(name, 0))
            is_left_behind = last_seen.get(stays) == level < last_seen.get(goes_on, 0)
            # The winner over a player who re-entered may only be waiting for the next round.
            may_wait = match.winner is not None and level >= latest
            if draw.lives == 1 and is_left_behind and stays not in match.losers and not may_wait:
                draw.out_in[stays] = level
        if re_entered := players_in(match for match in played if match.is_re_entry):
            for name in wins_in(played).keys() & re_entered:  # and won at the second try
                draw.out_in.pop(name, None)


def _finish(draw: Draw, last_seen: Mapping[str, int], rules: DrawRules) -> None:
    """Names the champion, if the final has been played or nobody is left to play it."""
    last = draw.rounds[-1]
    key = round_keys(played[0].round for played in draw.rounds)[last[0].round]
    finalists, still_in = players_in(last), [name for name in last_seen if name not in draw.out_in]
    present = [name for name in still_in if name not in rules.gone]
    present = present or [name for name in still_in if name in finalists][:1]
    is_final = key.is_final and (draw.lives == 1 or key.side is BracketSide.GRAND_FINAL)
    if len(finalists) == 2 and is_final:
        present = [name for name in still_in if name in finalists]
    elif len(finalists) == 2 and draw.order.is_named and not (draw.has_sides or key.players_left):
        present = _without_absentees(draw, present, last_seen, rules)
    is_played = not any(match.is_fixture and rules.gone.isdisjoint(match.players) for match in last)
    if is_played and rules.is_double and len(finalists) == 2 and set(present) == set(finalists):
        # The unbeaten player lost the final, and only the director knows if there is another.
        if rules.second_final is None and key.word != "reset":
            draw.open_final = last[-1]
        present = present if rules.second_final else [last[-1].winner_name]
    is_early = key.players_left > max(2, 2 * len(last)) or key.side is BracketSide.LOSERS
    draw.is_over = is_played and len(present) <= 1 and not (is_early and draw.order.is_named)
    draw.champion = present[0] if draw.is_over and present else None
    for name in still_in:
        if name != draw.champion and (draw.is_over or name in rules.gone):
            draw.out_in[name] = last_seen[name]
            if name not in last[-1].losers:
                draw.withdrawn.append(name)
                if not rules.is_swiss:
                    draw.out_in[name] = _due_out(draw, name, last_seen[name])


def _without_absentees(
    draw: Draw, players: list[str], last_seen: Mapping[str, int], rules: DrawRules
) -> list[str]:
    """A player who has missed a whole round has left, once there have been enough rounds."""
    if rules.is_progressive:  # where a player may wait several rounds for an opponent
        return players
    absent = {name for name in players if last_seen[name] < len(draw.rounds) - 2}
    if rules.is_double:  # the unbeaten player waits for the final
        absent &= losses_in(chain(*draw.rounds)).keys()
    earlier = enumerate(draw.rounds[:-1])
    given_up = ((at, match) for at, played in earlier for match in played if match.is_walkover)
    forfeited = {name for at, match in given_up for name in match.losers if last_seen[name] == at}
    are_few = len(absent - forfeited) <= max(1, len(last_seen) // PLAYERS_TO_A_SLIP)
    absent |= forfeited if rules.is_swiss else set()
    have_left = are_few and len(draw.rounds) >= rounds_for(len(last_seen))
    return [name for name in players if not (have_left and name in absent)]


def _due_out(draw: Draw, player: str, level: int) -> int:
    """The round in which a player who has left would have gone out, by forfeiting each match."""
    has_won = player in wins_in(draw.rounds[level])
    for _ in range(draw.lives - losses_in(chain(*draw.rounds))[player]):
        peers = (wins_in if has_won else losses_in)(draw.rounds[level]).keys()
        later = range(level + 1, len(draw.rounds))
        level = next((at for at in later if peers & players_in(draw.rounds[at])), level + 1)
        if level >= len(draw.rounds):
            break
        has_won = False
    # Whoever played the final in their stead is ahead of them.
    is_replaced = level == len(draw.rounds) - 1 and draw.is_over and len(draw.rounds[-1]) == 1
    return level - is_replaced


def _place(draw: Draw, players: list[str], rules: DrawRules) -> None:
    """A round's losers come after all those who outlast it."""
    is_by_day = rules.is_double and not draw.has_sides
    lateness = _rounds_of_the_losers(draw, len(players)) if is_by_day else dict(draw.out_in)
    going_out = Counter(lateness.values())
    under_way = draw.rounds if draw.lives == 1 and not draw.is_over else []
    for level, played in enumerate(under_way):
        drawn = (match for match in played if match.is_fixture and all(match.players))
        going_out[level] += sum(match.pair.isdisjoint(lateness) for match in drawn)
    place_in, left = {}, len(players)
    for level in sorted(going_out):
        left -= going_out[level]
        place_in[level] = max(left, 1) + 1
    is_regular = under_way and is_balanced(under_way) and not rules.is_progressive
    lines = 2 ** rounds_for(len(players)) if is_regular else 0
    for level, played in enumerate(under_way):
        if size := played[0].key.players_left or lines >> level:
            place_in[level] = min(place_in[level], size // 2 + 1)
    for name, latest in draw.order.doubts.items() if draw.lives == 1 else ():
        if latest in place_in and name in lateness:
            lateness[name] = latest
    draw.places = {name: place_in[lateness[name]] if name in lateness else 1 for name in players}


def _rounds_of_the_losers(draw: Draw, players: int) -> dict[str, int]:
    """Numbered rounds are times of day. What counts is how far the losers' bracket had to go."""
    if not draw.is_over and (players - len(draw.out_in) > 2 or draw.withdrawn):
        # Counting from the start misses the rounds that byes let a player skip.
        draw.doubts += draw.out_in if draw.order.assumption and players.bit_count() > 1 else ()
        return dict(draw.out_in)
    sequence = list(chain(*draw.rounds))
    to_go, ends = steps(reversed(sequence)), {n: match for match in sequence for n in match.players}
    draw.doubts += draw.out_in if draw.withdrawn else ()
    return {name: -to_go[ends[name]] for name in draw.out_in}


# A draw as it is pictured: each match with the two that led to it.


_MOST_ROUNDS = 40  # more make a ladder, which no page has room for
_TITLES = {
    BracketSide.WINNERS: "Winners' bracket",
    BracketSide.LOSERS: "Losers' bracket",
    BracketSide.GRAND_FINAL: "Grand final",
}


class Tie(NamedTuple):
    match: Result
    column: int
    feeders: "tuple[Tie | None, ...]"  # one for each seat, or None where the player enters here
    series: Sequence[Result] = ()  # if the match stands for several

    def score_of(self, seat: int) -> str:
        """What stands beside a player's name. In a series, it is the matches won."""
        if self.series[1:]:
            return str(wins_in(self.series)[self.match.players[seat]])
        if self.match.score:
            return str(self.match.score[seat])
        is_contested = self.match.is_walkover and not self.match.is_bye
        return "w/o" if is_contested and self.match.winner == seat else ""

    def name_of(self, seat: int) -> str:
        """Empty while the player is not known."""
        return self.match.players[seat] or ("bye" if self.match.is_bye else "")


class Bracket(NamedTuple):
    title: str  # empty for the one bracket of a knockout
    rounds: list[str]
    ties: list[Tie]  # the final or, until it is drawn, the latest match of each part of the draw

    def all_ties(self) -> list[Tie]:
        ties = list(self.ties)
        for tie in ties:
            ties += filter(None, tie.feeders)
        return ties


def brackets_of(draw: Draw, matches: Sequence[Result]) -> Iterator[Bracket]:
    """`matches` are the stage's, as listed. They have the byes, which the draw leaves out."""
    sides: dict[BracketSide, dict[int, list[Result]]] = {side: {} for side in BracketSide}
    beaten: set[str] = set()
    finalists: set[str] = set()
    for level, played in enumerate(_with_byes(draw, matches)):
        for match in (match for match in played if match not in draw.play_offs):
            side = _side(match, beaten, finalists) if draw.lives > 1 else BracketSide.WINNERS
            if side is BracketSide.GRAND_FINAL:
                finalists = set(match.players)
            sides[side].setdefault(level, []).append(match)
        beaten.update(name for match in played for name in match.losers)
    series = grouped(matches if draw.lives == 1 else (), lambda match: (match.key, match.pair))
    for side, rounds in sides.items():
        if 0 < len(rounds) <= _MOST_ROUNDS:
            title = _TITLES[side] if draw.lives > 1 else ""
            yield Bracket(
                title, list(map(draw.round_name, rounds)), _ties([*rounds.values()], series)
            )
    for match in draw.play_offs:
        name = match.round if match.key.for_place else "Third place"
        yield Bracket("Play-off", [name], [Tie(match, 0, (None, None))])


def _with_byes(draw: Draw, matches: Sequence[Result]) -> list[list[Result]]:
    """A bye is in the round that it names or else in the first, unless its player plays there."""
    rounds = [list(played) for played in draw.rounds]
    levels = {m.key: at for at, played in enumerate(rounds) for m in played if m.round}
    drawn = [set(players_in(played)) for played in rounds]
    everyone, listed = set().union(*drawn), {match: at for at, match in enumerate(matches)}
    for match in (each for each in matches if not each.players[1]):
        player, key = match.players[0], match.key
        if key in levels or not match.round or player not in everyone:
            level = levels.get(key, 0)
            if player not in drawn[level]:
                drawn[level].add(player)
                rounds[level].append(bye := replace(match, winner=LEFT, is_walkover=True))
                listed[bye] = listed[match]
    return [sorted(played, key=lambda match: listed.get(match, 0)) for played in rounds]


def _side(match: Result, beaten: set[str], finalists: set[str]) -> BracketSide:
    players = set(filter(None, match.players))
    if players <= beaten and players != finalists:
        return BracketSide.LOSERS
    return BracketSide.GRAND_FINAL if players & beaten else BracketSide.WINNERS


def _ties(rounds: Rounds, series: Mapping[tuple[Round, frozenset[str]], list[Result]]) -> list[Tie]:
    loose: dict[Result, Tie] = {}
    latest: dict[str, Result] = {}
    for column, played in enumerate(rounds):
        for match in played:
            feeders = tuple(
                loose.pop(latest.pop(name), None) if name in latest else None
                for name in match.players
            )
            loose[match] = Tie(match, column, feeders, series.get((match.key, match.pair), ()))
        for match in played:
            latest |= {name: match for name in match.players if name and name not in match.losers}
    return sorted(loose.values(), key=lambda tie: -tie.column)
