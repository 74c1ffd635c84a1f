"""A stage that puts players out: the order of its rounds, its places and its brackets.

The later a player goes out, the better the place. Where the rows do not prove who went out when,
the draw names the players in doubt, and gives each the best place that they may have reached.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from itertools import groupby
from math import exp, lgamma, prod
from typing import NamedTuple, TypeAlias

from bganalyze.rules.cube import LEFT
from bganalyze.tournament.event import Result, players_in
from bganalyze.tournament.labels import BracketSide, Naming, Round, name_for, round_key, round_keys

Rounds: TypeAlias = list[list[Result]]

_SEATS_IN_A_REAL_ROUND = 1.6  # different players for each pairing; 2 if nobody plays twice
_MOST_PLAY_OFF_CANDIDATES = 4
_MOST_ROUNDS = 40  # more make a ladder, which no page has room for
_TITLES = {
    BracketSide.WINNERS: "Winners' bracket",
    BracketSide.LOSERS: "Losers' bracket",
    BracketSide.GRAND_FINAL: "Grand final",
}


class DrawRules(NamedTuple):
    lives: int = 1  # the losses that put a player out
    is_swiss: bool = False
    is_in_order: bool = False  # the rows are in the order of play
    is_progressive: bool = False  # players may join in any round
    best_of: int | None = None
    second_final: bool | None = None
    byes: frozenset[str] = frozenset()
    gone: frozenset[str] = frozenset()  # have withdrawn or been disqualified


class Order(NamedTuple):
    rounds: Rounds
    is_named: bool = False  # by the sheet or the logs
    doubts: Mapping[str, int] = {}  # the latest round in which each such player may have gone out
    # The chance that shuffled rows would look as much like the order of play. None if they do not.
    coincidence: float | None = 1
    assumption: str = ""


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
    out_in: dict[str, int] = field(default_factory=dict)  # the round that put each player out
    places: dict[str, int] = field(default_factory=dict)
    is_over: bool = False
    champion: str | None = None
    open_final: Result | None = None  # which a second final may or may not follow
    withdrawn: list[str] = field(default_factory=list)
    comebacks: list[Comeback] = field(default_factory=list)
    play_offs: list[Result] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)

    @property
    def rounds(self) -> Rounds:
        return self.order.rounds

    @property
    def has_sides(self) -> bool:
        return any(round_key(played[0].round).side is BracketSide.LOSERS for played in self.rounds)

    def name_rounds(self) -> None:
        """Gives a name to the round of each match that has none."""
        names = [*map(self.round_name, range(len(self.rounds))), "Third place"]
        for name, played in zip(names, [*self.rounds, self.play_offs], strict=True):
            for match in played:
                match.round = match.round or name

    def round_name(self, level: int) -> str:
        written = self.rounds[level][0].round
        is_one_name = all(match.round == written for match in self.rounds[level])
        if self.lives == 1 and not is_one_name and (left := round_key(written).players_left):
            written = name_for(left) if self.order.is_named else ""  # for "SF 1" and "SF 2"
        if written and (self.order.is_named or is_one_name):
            return f"Round {written}" if written.isdigit() else written
        players_left = 2 ** (len(self.rounds) - level)
        is_regular = self.lives == 1 and self.champion and players_left < 2 * len(self.places)
        return name_for(players_left) if is_regular else f"Round {level + 1}"


def rounds_as_named(matches: Sequence[Result]) -> Rounds:
    """Names that say nothing of their order go by date, and then as the sheet has them."""
    keys = round_keys(match.round for match in matches)
    filed = defaultdict(list)
    for match in matches:
        filed[keys[match.round]].append(match)
    starts = {
        key: (min(match.date or date.max for match in played), at)
        for at, (key, played) in enumerate(filed.items())
        if key.naming is Naming.UNKNOWN
    }
    ordered = sorted(filed, key=lambda key: (key[:3], starts.get(key, ()), -key.for_place, key))
    rounds = [filed[key] for key in ordered]
    if not any(key.side is BracketSide.LOSERS for key in filed):
        return rounds
    # Challonge numbers the grand final, and its replay, as one more round of the winners' bracket.
    last = max((key for key in filed if key.side is BracketSide.WINNERS), default=ordered[0])
    beaten = {n for key in filed if key < last for match in filed[key] for n in match.losers}
    if (
        ordered[-1].side is BracketSide.LOSERS is not last.side
        and len(players_in(filed[last])) == 2
    ):
        for match in filed[last] if beaten.intersection(players_in(filed[last])) else ():
            match.round = "Grand final"
        if filed[last][0].round == "Grand final":
            return rounds_as_named(matches)
    # The two brackets of a double knockout are played side by side.
    times, free = [], Counter[str]()
    latest = dict.fromkeys(BracketSide, 0)
    for key, played in zip(ordered, rounds, strict=True):
        players = players_in(played)
        latest[key.side] = 1 + max([latest[key.side], *(free[name] for name in players)])
        times.append(latest[key.side])
        for name in players:
            free[name] = latest[key.side]
    return [rounds[at] for at in sorted(range(len(rounds)), key=times.__getitem__)]


def _times(matches: Sequence[Result]) -> dict[Result, tuple[object, ...]]:
    """When each match was played, by whatever all of them have: a date, a worksheet or a round."""
    played = [match for match in matches if not match.is_fixture]
    is_dated = all(match.date for match in played)
    has_rounds = all(round_key(match.round).is_understood for match in played)
    return {
        match: (1,)
        if match.is_fixture
        else (
            0,
            is_dated and match.date,
            match.session,
            has_rounds and round_key(match.round),
            round_key(match.round).is_final,
        )
        for match in matches
    }


def playing_order(matches: Sequence[Result], rules: DrawRules) -> Order | None:
    """None if the results cannot be those of such a draw, or nothing shows their order."""
    if all(round_key(name).is_understood for name in {match.round for match in matches}):
        rounds = rounds_as_named(matches)
        # A "round" in which many play twice is a day or a session.
        meetings = sum(len({frozenset(m.players) for m in played}) for played in rounds)
        seats = sum(len(players_in(played)) for played in rounds)
        is_by_size = any(round_key(played[0].round).players_left for played in rounds)
        if is_by_size or seats >= _SEATS_IN_A_REAL_ROUND * meetings:
            return Order(rounds, is_named=True)
    times, losses = _times(matches), Counter(name for match in matches for name in match.losers)
    listed = sorted(matches, key=times.__getitem__)
    opponents = defaultdict(set)
    for match in (match for match in matches if not match.is_fixture):
        for name in match.players:
            opponents[name, times[match]].add(frozenset(match.players))
    if all(len(met) == 1 for met in opponents.values()) and len(set(times.values())) > 1:
        # Of a final and its replay on one day, the winner of the draw won the later.
        listed.sort(key=lambda m: (times[m], losses[m.winner_name] < rules.lives))
        days = [list(played) for _, played in groupby(listed, times.__getitem__)]
        if (
            rules.lives == 1
            and is_balanced(days)
            and len(days[0]) + len(days) > 2
            and not listed[-1].is_fixture
        ):
            return Order(days)
        if rules.lives == 2 and not rules.is_swiss and len(days) < len(listed) * 2 / 3:
            return Order(days)
        return Order(_levels(listed, rules), assumption="The dates gave the order of play.")
    is_possible = all(match.row for match in matches) and not _plays_when_out(listed, rules.lives)
    if is_possible and rules.is_in_order:
        assumption = "The order of the rows was taken as the order of play."
        return Order(_levels(listed, rules), assumption=assumption)
    if rules.lives == 1 and (order := _Tree(listed, times, rules).order()):
        return order._replace(coincidence=order.coincidence if is_possible else None)
    if not is_possible and (rules.lives > 1 or not all(match.row for match in matches)):
        return None
    rounds = _levels(listed, rules)
    doubts = {name: len(rounds) - 1 for name in losses if losses[name] >= rules.lives}
    is_orderly = keeps_brackets_apart(_by_step(listed)) or _has_full_rounds(_one_match_each(listed))
    chance = prod(_chance_of(list(day)) for _, day in groupby(listed, times.__getitem__))
    return Order(rounds, False, doubts, chance if is_possible and is_orderly else None)


def _plays_when_out(matches: Sequence[Result], lives: int) -> bool:
    losses: Counter[str] = Counter()
    for match in matches:
        if any(losses[name] >= lives for name in match.players):
            return True
        losses.update(match.losers)
    return False


def _chance_of(sequence: Sequence[Result]) -> float:
    """About the chance that a shuffle leaves each match after all those that led up to it."""
    led_up: Counter[str] = Counter()
    chance = 1.0
    for number, match in enumerate(sequence, 1):
        size = min(number, 1 + sum(led_up[name] for name in match.players))
        chance /= size
        for name in filter(None, match.players):
            led_up[name] = size
    return chance


def keeps_brackets_apart(rounds: Rounds) -> bool:
    """In a double knockout the unbeaten meet only each other, until one of them is left."""
    beaten: set[str] = set()
    for played in rounds:
        is_mixed = any(len(beaten.intersection(m.players)) == 1 for m in played if all(m.players))
        if is_mixed and (len(players_in(played)) > 2 or played not in rounds[-2:]):
            return False
        beaten.update(name for match in played for name in match.losers)
    return True


def _has_full_rounds(rounds: Rounds) -> bool:
    """As in a Swiss, where at most one player sits a round out."""
    later: set[str] = set()
    for played in reversed(rounds):
        if len(later.difference(players := players_in(played))) > 1:
            return False
        later.update(players)
    return True


class _Tree:
    """A knockout as who beat whom. That leaves open in which order each player won their matches.

    A draw has no more rounds than its players need, and byes only in the first. That often leaves
    one order, since an opponent with more wins behind them was met later.
    """

    def __init__(
        self, listed: Sequence[Result], times: Mapping[Result, tuple[object, ...]], rules: DrawRules
    ) -> None:
        self._listed, self._times, self._rules = listed, times, rules
        self._wins: dict[str, list[Result]] = defaultdict(list)
        for match in (match for match in listed if match.winner is not None):
            self._wins[match.winner_name].append(match)
        self._players = players_in(listed)
        self._depth = (len(self._players) - 1).bit_length()
        self._knows_byes = len(rules.byes) == 2**self._depth - len(self._players)
        self._orders = cache(self._orders_of)

    def order(self) -> Order | None:
        """None if anyone lost twice, or the results go round in a circle."""
        beaten = [match.losers[0] for wins in self._wins.values() for match in wins]
        lost = set(beaten)
        from_the_top = [name for name in self._players if name not in lost]
        is_whole = len(from_the_top) == 1 and len(beaten) == len(self._listed)
        for name in from_the_top if len(lost) == len(beaten) else ():
            from_the_top += [match.losers[0] for match in self._wins[name]]
        if len(lost) < len(beaten) or len(from_the_top) < len(self._players):
            return None
        field: dict[str, int] = {}  # the players whom each one stood for, when they went out
        for name in reversed(from_the_top):
            field[name] = 1 + sum(field[match.losers[0]] for match in self._wins[name])
        # That Saturday's rows come before Sunday's says nothing of their order within a day.
        chance = prod(_chance_of(list(day)) for _, day in groupby(self._listed, self._times.get))
        rounds = _levels(self._listed, self._rules)
        if is_balanced(rounds) and [match for played in rounds for match in played] == self._listed:
            by_rounds = sum(map(self._log_of_shuffles, rounds))
            chance = min(chance, exp(by_rounds - self._log_of_shuffles(self._listed)))
        if is_whole and self._is_regular() and self._orders(from_the_top[0], -1):
            order = self._regular(from_the_top)
        else:
            order = self._loose(from_the_top, field, is_whole)
        return order._replace(
            coincidence=chance, assumption="The results gave the order of the rounds."
        )

    def _log_of_shuffles(self, matches: Iterable[Result]) -> float:
        return sum(lgamma(size + 1) for size in Counter(map(self._times.get, matches)).values())

    def _is_regular(self) -> bool:
        """Some directors pair everyone at once, and give a bye in any round that is odd."""
        openers = sum(
            any(not self._wins.get(m.losers[0]) for m in own) for own in self._wins.values()
        )
        has_one_way = self._knows_byes or len(self._players) >= 2**self._depth - 1
        return not self._rules.is_progressive and (has_one_way or openers < len(self._players) // 2)

    def _orders_of(self, name: str, to_go: int) -> list[tuple[Result, ...]]:
        """Each order of a player's wins, latest first, if they lost so long before the final."""
        wins = self._wins[name]
        byes = self._depth - 1 - to_go - len(wins)
        if byes not in ([name in self._rules.byes] if self._knows_byes else (0, 1)):
            return []
        orders: list[tuple[Result, ...]] = [()]
        for earlier in range(to_go + 1, to_go + 1 + len(wins)):
            fitting = [
                match
                for match in wins
                if round_key(match.round).players_left in (0, 2 << earlier)
                and self._orders(match.losers[0], earlier)
            ]
            orders = [
                (*order, match)
                for order in orders
                for match in fitting
                if match not in order
                and not (order and self._times[order[-1]] < self._times[match])
            ]
        return orders

    def _regular(self, from_the_top: Sequence[str]) -> Order:
        possible: dict[str, set[int]] = defaultdict(set, {from_the_top[0]: {-1}})
        chosen, rounds = {from_the_top[0]: -1}, [list[Result]() for _ in range(self._depth)]
        for name in from_the_top:
            for to_go in possible[name]:
                for order in self._orders(name, to_go):
                    for earlier, match in enumerate(order, to_go + 1):
                        possible[match.losers[0]].add(earlier)
            for earlier, match in enumerate(self._orders(name, chosen[name])[0], chosen[name] + 1):
                chosen[match.losers[0]] = earlier
                rounds[-1 - earlier].append(match)
        doubts = {n: self._depth - 1 - min(each) for n, each in possible.items() if len(each) > 1}
        return Order(rounds, False, doubts)

    def _loose(
        self, from_the_top: Sequence[str], field: Mapping[str, int], is_whole: bool
    ) -> Order:
        """A draw that is unfinished or irregular. Only time orders its matches for certain."""
        for wins in self._wins.values():
            wins.sort(key=lambda match: (self._times[match], field[match.losers[0]]))
        sequence = [match for name in reversed(from_the_top) for match in self._wins[name]]
        rounds = _levels([*sequence, *(m for m in self._listed if m.winner is None)], self._rules)
        level = {match: at for at, played in enumerate(rounds) for match in played}
        shows_no_bye = not (is_whole or self._rules.is_progressive or self._rules.byes) and all(
            field[match.losers[0]] == 1 << at
            for wins in self._wins.values()
            for at, match in enumerate(wins)
        )
        # Nobody goes on from a double forfeit, so nothing shows its round.
        doubts = {n: len(rounds) - 1 for m in self._listed if m.winner is None for n in m.losers}
        for name in () if shows_no_bye and not doubts else from_the_top:
            for _, alike in groupby(self._wins[name], self._times.__getitem__):
                if len(matches := list(alike)) > 1 or name in doubts:
                    latest = min(level[matches[-1]] + (name in doubts), len(rounds) - 1)
                    doubts |= {match.losers[0]: latest for match in matches}
        return Order(rounds, False, doubts)


def is_balanced(rounds: Rounds) -> bool:
    """Whether the draw has no more rounds than its players need."""
    players = players_in(match for played in rounds for match in played)
    return len(rounds) <= (len(players) - 1).bit_length()


def steps(sequence: Iterable[Result]) -> dict[Result, int]:
    """For each match, the longest chain of matches that its players came through before it."""
    reached: Counter[str] = Counter()
    found = {}
    for match in sequence:
        found[match] = max(reached[name] for name in match.players)
        for name in filter(None, match.players):
            reached[name] = found[match] + 1
    return found


def _by_step(sequence: Iterable[Result]) -> Rounds:
    found = steps(sequence)
    rounds: Rounds = [[] for _ in range(max(found.values(), default=-1) + 1)]
    for match, step in found.items():
        rounds[step].append(match)
    return rounds


def _one_match_each(sequence: Sequence[Result]) -> Rounds:
    """A round lasts until somebody plays again."""
    rounds: Rounds = [[]]
    seated: set[str] = set()
    for match in sequence:
        if not seated.isdisjoint(match.players):
            rounds, seated = [*rounds, []], set()
        rounds[-1].append(match)
        seated.update(filter(None, match.players))
    return rounds


def _levels(sequence: Sequence[Result], rules: DrawRules) -> Rounds:
    """A whole knockout is counted back from its final, which puts each bye in the first round."""
    if rules.is_swiss:
        dated = [list(played) for _, played in groupby(sequence, lambda match: match.date)]
        return (
            [part for played in dated for part in _one_match_each(played)]
            if _has_full_rounds(dated)
            else _one_match_each(sequence)
        )
    if rules.lives == 1 and len(sequence) >= len(players_in(sequence)) - 1:
        return [played[::-1] for played in reversed(_by_step(reversed(sequence)))]
    return _by_step(sequence)


def knockout(matches: Sequence[Result], rules: DrawRules) -> Draw | None:
    matches = _one_for_each_series(matches, rules.best_of)
    beaten = {name for match in matches for name in match.losers}
    beaten &= {match.winner_name for match in matches}
    # Two beaten winners who are to meet in no round, or in round 0, play for third place.
    pending = [
        m for m in matches if m.is_fixture and m.round in ("", "0") and beaten.issuperset(m.players)
    ]
    named = [match for match in matches if round_key(match.round).for_place] + pending[:1]
    rest = [match for match in matches if match not in named]
    if not named and (readings := list(_unnamed_play_offs(rest, rules))):
        times = _times(rest)
        readings = [each for each in readings if is_balanced(each[1].rounds)] or readings
        play_off, drawn = max(reversed(readings), key=lambda each: times[each[0]])
        drawn.assumptions.append(
            f"{' v '.join(play_off.players)} was taken as the play-off for third place."
        )
        rivals = [match for match, _ in readings if times[match] == times[play_off]]
        if (len(rivals) > 1 or set(drawn.doubts) & set(play_off.players)) and not rules.is_in_order:
            drawn.doubts += [name for name in players_in(rivals) if name not in drawn.doubts]
        return _with_play_offs(drawn, [play_off])
    draw = eliminate(rest, rules)
    return draw and _with_play_offs(draw, named)


def _one_for_each_series(matches: Sequence[Result], best_of: int | None) -> list[Result]:
    """One match stands for a best of three, and it is a fixture until the series is won."""
    series: dict[tuple[Round, frozenset[str]], list[Result]] = defaultdict(list)
    for match in matches:
        series[round_key(match.round), frozenset(match.players)].append(match)
    if len(series) == len(matches) and not best_of and not any(m.best_of for m in matches):
        return list(matches)
    wins = {
        key: Counter(m.winner_name for m in own if m.winner is not None)
        for key, own in series.items()
    }
    tops = [top for counts in wins.values() if (top := max(counts.values(), default=0)) > 1]
    usual = min(tops) if len(tops) >= max(2, 0.6 * len(series)) else 1
    standing = []
    for key, own in series.items():
        stated = max(match.best_of or 0 for match in own) or best_of
        is_short = key[0].for_place or any(match.is_walkover for match in own)
        needed = 1 if is_short else stated // 2 + 1 if stated else max(usual, min(2, len(own)))
        most, fewer, *_ = *sorted(wins[key].values(), reverse=True), 0, 0
        last = max(reversed(own), key=lambda match: wins[key][match.winner_name])
        is_open = most and (most < needed or most == fewer)
        standing.append(
            replace(last, winner=None, score=None, is_walkover=False) if is_open else last
        )
    return standing


def _unnamed_play_offs(
    matches: Sequence[Result], rules: DrawRules
) -> Iterator[tuple[Result, Draw]]:
    """Each match that may be that of the beaten semi-finalists, and the draw without it."""
    losses = Counter(name for match in matches for name in match.losers)
    played = (match for match in matches if not match.is_fixture)
    candidates = [m for m in played if all(losses[n] == 1 + (n in m.losers) for n in m.players)]
    for play_off in candidates if len(candidates) <= _MOST_PLAY_OFF_CANDIDATES else ():
        draw = eliminate([match for match in matches if match is not play_off], rules)
        if not draw or draw.comebacks or len(draw.rounds[-1]) > 1:
            continue
        if all(draw.out_in.get(name) == len(draw.rounds) - 2 for name in play_off.players):
            yield play_off, draw


def _widest_first(play_off: Result) -> tuple[int, int]:
    key = round_key(play_off.round)
    return -key.places_at_stake, key.for_place


def _with_play_offs(draw: Draw, play_offs: list[Result]) -> Draw:
    draw.play_offs = sorted(play_offs, key=_widest_first)
    for match in draw.play_offs:
        key = round_key(match.round)
        place = key.for_place or 3
        are_level = all(draw.places.get(name) == place for name in match.players)
        if match.winner is not None and are_level and key.places_at_stake > 2:
            draw.places[match.losers[0]] += key.places_at_stake // 2
        elif match.winner is not None and are_level:
            for name in [name for name, shared in draw.places.items() if shared == place]:
                draw.places[name] += 0 if name == match.winner_name else 2 - (name in match.losers)
        elif match.winner is not None:
            draw.assumptions.append(
                f"The play-off {' v '.join(match.players)} changes no place, because its players "
                f"did not share place {place}."
            )
    return draw


def eliminate(matches: Sequence[Result], rules: DrawRules) -> Draw | None:
    losses = Counter(name for match in matches for name in match.losers)
    if rules.lives == 2 and sum(losses[name] < 2 for name in players_in(matches)) == 1:
        matches = [match for match in matches if not match.is_fixture]  # a needless second final
    if not matches or not (order := playing_order(matches, rules)):
        return None
    draw = Draw(
        order, rules.lives, list(order.doubts), assumptions=list(filter(None, [order.assumption]))
    )
    last_seen = _follow(draw)
    _finish(draw, last_seen, rules)
    _place(draw, list(last_seen), rules)
    return draw


def _follow(draw: Draw) -> dict[str, int]:
    """Puts players out round by round. Gives each one's last round."""
    last_seen = {n: at for at, played in enumerate(draw.rounds) for n in players_in(played)}
    losses: Counter[str] = Counter()
    put_out_by: dict[str, Result] = {}
    is_over = round_key(draw.rounds[-1][0].round).is_final
    for level, played in enumerate(draw.rounds):
        for match in played:
            for name in match.players:
                if draw.out_in.get(name, level) < level:
                    draw.comebacks.append(Comeback(name, put_out_by[name], match))
                    del draw.out_in[name]
        for match in played:
            losses.update(match.losers)
            for name in match.losers:
                if losses[name] >= draw.lives:
                    draw.out_in[name], put_out_by[name] = level, match
            # Whatever a row says or leaves blank, the player who plays on has gone through.
            stays, goes_on = sorted(match.players, key=lambda name: last_seen.get(name, 0))
            is_left_behind = last_seen.get(stays) == level < last_seen.get(goes_on, 0)
            # The winner over a player who re-entered may only be waiting for the next round.
            may_wait = match.winner is not None and level + 2 >= len(draw.rounds) and not is_over
            if draw.lives == 1 and is_left_behind and stays not in match.losers and not may_wait:
                draw.out_in[stays] = level
    return last_seen


def _finish(draw: Draw, last_seen: Mapping[str, int], rules: DrawRules) -> None:
    """Names the champion, if the final has been played or nobody is left to play it."""
    last, players = draw.rounds[-1], len(last_seen)
    key = round_keys(played[0].round for played in draw.rounds)[last[0].round]
    finalists, still_in = players_in(last), [name for name in last_seen if name not in draw.out_in]
    present = [name for name in still_in if name not in rules.gone]
    present = present or [name for name in still_in if name in finalists][:1]
    is_final = key.is_final and (draw.lives == 1 or key.side is BracketSide.GRAND_FINAL)
    is_early = draw.order.is_named and (
        key.players_left > max(2, 2 * len(last)) or key.side is BracketSide.LOSERS
    )
    if is_final and len(finalists) == 2:
        present = [name for name in still_in if name in finalists]
    elif draw.order.is_named and len(finalists) == 2 and not draw.has_sides:
        # A player who has missed a whole round has left, once there have been enough rounds.
        beaten = {name for played in draw.rounds for match in played for name in match.losers}
        absent = {
            n
            for n in present
            if last_seen[n] < len(draw.rounds) - 2
            and (draw.lives == 1 or rules.is_swiss or n in beaten)
        }
        if (
            len(draw.rounds) >= (players - 1).bit_length()
            and len(absent) <= max(1, players // 8)
            and not key.players_left
        ):
            present = [name for name in present if name not in absent]
    is_played = not any(match.is_fixture and rules.gone.isdisjoint(match.players) for match in last)
    if (
        is_played
        and draw.lives == 2
        and not rules.is_swiss
        and len(present) == 2 == len(finalists)
        and set(present) == set(finalists)
    ):
        # The unbeaten player lost the final, and only the director knows if there is another.
        if rules.second_final is None and key.word != "reset":
            draw.open_final = last[-1]
        present = present if rules.second_final else [last[-1].winner_name]
    draw.is_over = is_played and not is_early and len(present) <= 1
    draw.champion = present[0] if draw.is_over and present else None
    for name in still_in:
        if name != draw.champion and (draw.is_over or name in rules.gone):
            is_runner_up = name in last[-1].losers
            draw.out_in[name] = (
                last_seen[name]
                if is_runner_up or rules.is_swiss
                else _due_out(draw, name, last_seen[name])
            )
            draw.withdrawn += [name] * (not is_runner_up)


def _due_out(draw: Draw, player: str, level: int) -> int:
    """The round in which a player who has left would have gone out, by forfeiting each match."""
    losses = sum(player in match.losers for played in draw.rounds for match in played)
    has_won = any(match.winner_name == player for match in draw.rounds[level])
    for _ in range(draw.lives - losses):
        peers = {n for m in draw.rounds[level] for n in ([m.winner_name] if has_won else m.losers)}
        later = range(level + 1, len(draw.rounds))
        level = next(
            (at for at in later if peers.intersection(players_in(draw.rounds[at]))), level + 1
        )
        if level >= len(draw.rounds):
            break
        has_won = False
    # Whoever played the final in their stead is ahead of them.
    is_replaced = level == len(draw.rounds) - 1 and draw.is_over and len(draw.rounds[-1]) == 1
    return level - is_replaced


def _place(draw: Draw, players: list[str], rules: DrawRules) -> None:
    lateness = dict(draw.out_in)
    if draw.lives == 2 and not rules.is_swiss and not draw.has_sides:
        lateness = _rounds_of_the_losers(draw, len(players))
    going_out = Counter(lateness.values())
    is_under_way = draw.lives == 1 and not draw.is_over
    for level, played in enumerate(draw.rounds if is_under_way else ()):
        going_out[level] += sum(
            match.is_fixture and not any(name in lateness for name in match.players)
            for match in played
            if all(match.players)
        )
    place_in, left = {}, len(players)
    for level in sorted(going_out):
        left -= going_out[level]
        place_in[level] = max(left, 1) + 1
    for level, played in enumerate(draw.rounds if is_under_way else ()):
        is_regular = is_balanced(draw.rounds) and not rules.is_progressive
        size = 2 ** (len(players) - 1).bit_length() >> level if is_regular else 0
        if size := round_key(played[0].round).players_left or size:
            place_in[level] = min(place_in[level], size // 2 + 1)
    if draw.lives == 1:
        lateness |= {
            n: at for n, at in draw.order.doubts.items() if at in place_in and n in lateness
        }
    draw.places = {name: place_in[lateness[name]] if name in lateness else 1 for name in players}


def _rounds_of_the_losers(draw: Draw, players: int) -> dict[str, int]:
    """Numbered rounds are times of day. What counts is how far the losers' bracket had to go."""
    if not draw.is_over and (players - len(draw.out_in) > 2 or draw.withdrawn):
        # Counting from the start misses the rounds that byes let a player skip.
        if draw.order.assumption and players.bit_count() > 1:
            draw.doubts += [name for name in draw.out_in if name not in draw.doubts]
        return dict(draw.out_in)
    to_go = steps(match for played in reversed(draw.rounds) for match in reversed(played))
    ends = {name: match for played in draw.rounds for match in played for name in match.players}
    draw.doubts += [name for name in draw.out_in if draw.withdrawn and name not in draw.doubts]
    return {name: -to_go[ends[name]] for name in draw.out_in}


class Tie(NamedTuple):
    match: Result
    column: int
    feeders: "tuple[Tie | None, ...]"  # one for each seat, or None where the player enters here

    def score_of(self, seat: int) -> str:
        """What stands beside a player's name."""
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
        for match in played:
            side = _side(match, beaten, finalists) if draw.lives > 1 else BracketSide.WINNERS
            if side is BracketSide.GRAND_FINAL:
                finalists = set(match.players)
            sides[side].setdefault(level, []).append(match)
        beaten.update(name for match in played for name in match.losers)
    for side, rounds in sides.items():
        if 0 < len(rounds) <= _MOST_ROUNDS:
            title = _TITLES[side] if draw.lives > 1 else ""
            yield Bracket(title, list(map(draw.round_name, rounds)), _ties(list(rounds.values())))
    for match in draw.play_offs:
        name = match.round if round_key(match.round).for_place else "Third place"
        yield Bracket("Play-off", [name], [Tie(match, 0, (None, None))])


def _with_byes(draw: Draw, matches: Sequence[Result]) -> list[list[Result]]:
    """A bye is in the round that it names or else in the first, unless its player plays there."""
    rounds = [list(played) for played in draw.rounds]
    levels = {round_key(m.round): at for at, played in enumerate(rounds) for m in played if m.round}
    drawn = [set(players_in(played)) for played in rounds]
    everyone, listed = set().union(*drawn), {match: at for at, match in enumerate(matches)}
    for match in (each for each in matches if not each.players[1]):
        player, key = match.players[0], round_key(match.round)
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


def _ties(rounds: list[list[Result]]) -> list[Tie]:
    loose: dict[Result, Tie] = {}
    latest: dict[str, Result] = {}
    for column, played in enumerate(rounds):
        for match in played:
            feeders = tuple(
                loose.pop(latest.pop(name), None) if name in latest else None
                for name in match.players
            )
            loose[match] = Tie(match, column, feeders)
        for match in played:
            latest |= {name: match for name in match.players if name and name not in match.losers}
    return sorted(loose.values(), key=lambda tie: -tie.column)
