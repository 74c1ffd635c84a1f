"""The order in which a draw's matches were played, as far as the rows prove it.

The proof is, in turn: the names of the rounds, the dates, the order of the rows, and who beat whom.
Where none suffices, the order names the players in doubt.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from itertools import chain, groupby, permutations
from math import exp, lgamma
from typing import NamedTuple, TypeAlias

from bganalyze.tournament.labels import BracketSide, Naming, round_keys
from bganalyze.tournament.results import Result, Rounds, grouped, losses_in, players_in

Times: TypeAlias = Mapping[Result, tuple[object, ...]]

_SEATS_IN_A_REAL_ROUND = 1.6  # different players for each pairing; 2 if nobody plays twice
_LARGEST_SEARCH, _MOST_STEPS = 32, 300_000  # the players of a double knockout, and its tries
_BY_RESULTS = "The results gave the order of the rounds."


class DrawRules(NamedTuple):
    lives: int = 1  # the losses that put a player out
    is_swiss: bool = False
    is_in_order: bool = False  # the rows are in the order of play
    is_progressive: bool = False  # players may join in any round
    best_of: int | None = None
    second_final: bool | None = None
    byes: frozenset[str] = frozenset()
    bye_rows: Sequence[Result] = ()
    gone: frozenset[str] = frozenset()  # have withdrawn or been disqualified
    called_off: Sequence[Result] = ()  # will not be played

    @property
    def is_double(self) -> bool:
        return self.lives == 2 and not self.is_swiss


class Order(NamedTuple):
    rounds: Rounds
    is_named: bool = False  # by the sheet or the logs
    doubts: Mapping[str, int] = {}  # the latest round in which each such player may have gone out
    # The chance that shuffled rows would look as much like the order of play. None if they do not.
    coincidence: float | None = 1
    assumption: str = ""


def rounds_for(players: int) -> int:
    """Those that a knockout needs."""
    return (players - 1).bit_length()


def is_balanced(rounds: Rounds) -> bool:
    """Whether the draw has no more rounds than its players need."""
    return len(rounds) <= rounds_for(len(players_in(chain(*rounds))))


def rounds_as_named(matches: Sequence[Result]) -> Rounds:
    """Names that say nothing of their order go by date, and then as the sheet has them."""
    keys = round_keys(match.round for match in matches)
    filed = grouped(matches, lambda match: keys[match.round])
    starts = {
        key: (min(match.date or date.max for match in played), at)
        for at, (key, played) in enumerate(filed.items())
        if key.naming is Naming.UNKNOWN
    }
    ordered = sorted(filed, key=lambda key: (key[:3], starts.get(key, ()), -key.for_place, key))
    if not any(key.side is BracketSide.LOSERS for key in filed):
        return [filed[key] for key in ordered]
    # Challonge numbers the grand final, and its replay, as one more round of the winners' bracket.
    upper = [filed[key] for key in ordered if key.side is BracketSide.WINNERS]
    finalists = players_in(upper[-1]) if upper and ordered[-1].side is BracketSide.LOSERS else []
    if len(finalists) == 2 and losses_in(chain(*upper[:-1])).keys() & finalists:
        for match in upper[-1]:
            match.round = "Grand final"
        return rounds_as_named(matches)
    # The two brackets are played side by side, and each round as soon as its players are free.
    times, free = {}, Counter[BracketSide | str]()
    for key in ordered:
        busy: tuple[BracketSide | str, ...] = key.side, *players_in(filed[key])
        times[key] = 1 + max(free[each] for each in busy)
        for each in busy:
            free[each] = times[key]
    return [filed[key] for key in sorted(ordered, key=times.__getitem__)]


def times_of(matches: Sequence[Result]) -> Times:
    """When each match was played, by whatever all of them have: a date, a worksheet or a round."""
    played = [match for match in matches if not match.is_fixture]
    is_dated = all(match.date for match in played)
    has_rounds = all(match.key.is_understood for match in played)
    return dict.fromkeys(matches, (1,)) | {
        m: (0, is_dated and m.date, m.session, has_rounds and m.key, m.key.is_final) for m in played
    }


def playing_order(matches: Sequence[Result], rules: DrawRules) -> Order | None:
    """None if the results cannot be those of such a draw, or nothing shows their order."""
    if order := _by_names(matches):
        return order
    times = times_of(matches)
    listed = sorted(matches, key=times.__getitem__)
    if order := _by_dates(listed, times, rules):
        return order
    are_rows = all(match.row for match in matches)
    is_possible = are_rows and not _plays_when_out(listed, rules.lives)
    rounds = _levels(listed, rules)
    if is_possible and rules.is_in_order:
        rounds = _with_late_byes(listed, rules) or rounds
        return Order(rounds, assumption="The order of the rows was taken as the order of play.")
    if rules.lives == 1 and (order := _Tree(listed, times, rules).order()):
        chance = _coincidence(listed, times, rounds) if is_possible else None
        return order._replace(coincidence=chance, assumption=_BY_RESULTS)
    is_orderly = is_possible and (
        keeps_brackets_apart(_by_step(listed)) or _has_full_rounds(_one_match_each(listed))
    )
    if rules.is_double and are_rows and not is_orderly and (order := _DoubleTree(listed).order()):
        return order
    if not (is_possible or (are_rows and rules.lives == 1)):
        return None
    out = (name for name, losses in losses_in(matches).items() if losses >= rules.lives)
    chance = _coincidence(listed, times) if is_orderly else None
    return Order(rounds, False, dict.fromkeys(out, len(rounds) - 1), chance)


def _by_names(matches: Sequence[Result]) -> Order | None:
    if not all(match.key.is_understood for match in matches):
        return None
    rounds = rounds_as_named(matches)
    # A "round" in which many play twice is a day or a session.
    meetings = sum(len({match.pair for match in played}) for played in rounds)
    seats = sum(len(players_in(played)) for played in rounds)
    is_by_size = any(played[0].key.players_left for played in rounds)
    are_worksheets = len({match.session for match in matches} - {0}) == len(rounds)
    least = 2 if are_worksheets else _SEATS_IN_A_REAL_ROUND
    return Order(rounds, True) if is_by_size or seats >= least * meetings else None


def _by_dates(listed: Sequence[Result], times: Times, rules: DrawRules) -> Order | None:
    """They prove the order if nobody has two opponents on one day."""
    played = (match for match in listed if not match.is_fixture)
    meetings = {(name, times[match], match.pair) for match in played for name in match.players}
    if len({each[:2] for each in meetings}) < len(meetings) or len(set(times.values())) < 2:
        return None
    # Of a final and its replay on one day, the winner of the draw won the later.
    losses = losses_in(listed)
    listed = sorted(listed, key=lambda m: (times[m], losses[m.winner_name] < rules.lives))
    days = list(grouped(listed, times.__getitem__).values())
    if rules.lives == 1:
        is_whole = len(days[0]) + len(days) > 2 and not listed[-1].is_fixture
        # A round that is split over two days has a match that follows from none of the day before.
        before = [set(players_in(day)) for day in days]
        follow_on = all(
            m.pair & was for was, day in zip(before, days[1:], strict=False) for m in day
        )
        are_rounds = is_whole and (is_balanced(days) or follow_on)
    else:
        are_rounds = rules.is_double and len(days) < len(listed) * 2 / 3
    if are_rounds:
        return Order(days)
    return Order(_levels(listed, rules), assumption="The dates gave the order of play.")


def _plays_when_out(matches: Sequence[Result], lives: int) -> bool:
    losses: Counter[str] = Counter()
    for match in matches:
        if any(losses[name] >= lives for name in match.players):
            return True
        losses.update(match.losers)
    return False


def _coincidence(listed: Sequence[Result], times: Times, rounds: Rounds | None = None) -> float:
    """About the chance that a shuffle leaves each match after all those that led up to it.

    It is less if the rows go round by round. That Saturday's rows come before Sunday's says nothing
    of their order within a day, so each day is shuffled alone.
    """
    chance = 1.0
    for _, day in groupby(listed, times.__getitem__):
        led_up: Counter[str] = Counter()
        for number, match in enumerate(day, 1):
            size = min(number, 1 + sum(led_up[name] for name in match.players))
            chance /= size
            for name in filter(None, match.players):
                led_up[name] = size

    def log_of_shuffles(matches: Iterable[Result]) -> float:
        return sum(lgamma(size + 1) for size in Counter(map(times.get, matches)).values())

    if rounds and is_balanced(rounds) and list(chain(*rounds)) == listed:
        return min(chance, exp(sum(map(log_of_shuffles, rounds)) - log_of_shuffles(listed)))
    return chance


def keeps_brackets_apart(rounds: Rounds) -> bool:
    """In a double knockout the unbeaten meet only each other, until one of them is left."""
    beaten: set[str] = set()
    for played in rounds:
        is_mixed = any(len(beaten & match.pair) == 1 for match in played if all(match.players))
        if is_mixed and (len(players_in(played)) > 2 or played not in rounds[-2:]):
            return False
        beaten.update(losses_in(played))
    return True


def _has_full_rounds(rounds: Rounds) -> bool:
    """As in a Swiss, where at most one player sits a round out."""
    later: set[str] = set()
    for played in reversed(rounds):
        if len(later.difference(players := players_in(played))) > 1:
            return False
        later.update(players)
    return True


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
    return list(grouped(found, found.__getitem__).values())


def _one_match_each(sequence: Sequence[Result]) -> Rounds:
    """A round lasts until somebody plays again."""
    rounds: Rounds = [[]]
    seated: set[str] = set()
    for match in sequence:
        if not seated.isdisjoint(match.players):
            rounds.append([])
            seated.clear()
        rounds[-1].append(match)
        seated.update(filter(None, match.players))
    return rounds


def _levels(sequence: Sequence[Result], rules: DrawRules) -> Rounds:
    """A whole knockout is counted back from its final, which puts each bye in the first round."""
    if rules.is_swiss:
        days = [list(played) for _, played in groupby(sequence, lambda match: match.date)]
        parts = days if _has_full_rounds(days) else [list(sequence)]
        return [played for part in parts for played in _one_match_each(part)]
    if rules.lives == 1 and len(sequence) >= len(players_in(sequence)) - 1:
        return [played[::-1] for played in reversed(_by_step(reversed(sequence)))]
    is_regular = rules.lives == 1 and (rules.byes or not rules.is_progressive)
    return _under_way(sequence, rules) if is_regular else _by_step(sequence)


def _with_late_byes(listed: Sequence[Result], rules: DrawRules) -> Rounds:
    """A whole knockout in the order of its rows, in which a written bye takes up a round."""
    if not (rules.bye_rows and rules.lives == 1 and len(listed) >= len(players_in(listed)) - 1):
        return []
    rows = sorted((*listed, *rules.bye_rows), key=lambda match: (match.session, match.row or 0))
    rounds = ([m for m in own[::-1] if not m.is_bye] for own in reversed(_by_step(reversed(rows))))
    return list(filter(None, rounds))


def _under_way(sequence: Sequence[Result], rules: DrawRules) -> Rounds:
    """An unfinished knockout is in parts, and each is counted back from its latest match."""
    since_start, to_go = steps(sequence), steps(reversed(sequence))
    latest: dict[Result, Result] = {}
    ahead: dict[str, Result] = {}
    for match in reversed(sequence):
        latest[match] = next((ahead[name] for name in match.players if name in ahead), match)
        ahead |= dict.fromkeys(filter(None, match.players), latest[match])
    level = {m: max(since_start[m], since_start[latest[m]] - to_go[m]) for m in sequence}
    raised = _parts_with_byes(level, latest, rules)
    rounds = grouped(sequence, lambda match: level[match] + (latest[match] in raised))
    return [rounds[at] for at in sorted(rounds)]


def _parts_with_byes(
    level: Mapping[Result, int], latest: Mapping[Result, Result], rules: DrawRules
) -> set[Result]:
    """The latest match of each part in which everyone had a bye, so that it began in round two.

    Either those byes are written, or the first round is full without it and it began late.
    """
    firsts, players = [match for match in level if not level[match]], len(players_in(level))
    spare, openers = len(firsts) - players + 2 ** rounds_for(players) // 2, set(players_in(firsts))
    when = {m: (m.date or date.min, at * rules.is_in_order) for at, m in enumerate(level)}
    seconds = (when[match] for match in level if level[match] == 1 and match.pair - openers)
    round_two = min(seconds, default=(date.max, 0))
    raised, start = set(), min(when.values())
    for last, own in reversed(grouped(firsts, latest.__getitem__).items()):
        is_late = start < round_two <= min(map(when.__getitem__, own))
        is_spare = len(own) == 2 ** level[last] and len(own) <= spare
        if (is_late and is_spare) or all(match.pair <= rules.byes for match in own):
            raised.add(last)
            spare -= len(own)
    return raised


def _wins_of(matches: Iterable[Result]) -> dict[str, list[Result]]:
    won = (match for match in matches if match.winner is not None)
    return defaultdict(list, grouped(won, lambda match: match.winner_name))


class _Tree:
    """A knockout as who beat whom. That leaves open in which order each player won their matches.

    A draw has no more rounds than its players need, and byes only in the first. That often leaves
    one order, since an opponent with more wins behind them was met later.
    """

    def __init__(self, listed: Sequence[Result], times: Times, rules: DrawRules) -> None:
        self._listed, self._times, self._rules = listed, times, rules
        self._wins, self._players = _wins_of(listed), players_in(listed)
        self._depth = rounds_for(len(self._players))
        self._knows_byes = len(rules.byes) == 2**self._depth - len(self._players)
        self._orders = cache(self._orders_of)

    def order(self) -> Order | None:
        """None if anyone lost twice, or the results go round in a circle."""
        beaten = losses_in(chain(*self._wins.values()))
        if beaten.total() > len(beaten):
            return None
        from_the_top = [name for name in self._players if name not in beaten]
        is_whole = len(from_the_top) == 1 and len(beaten) == len(self._listed)
        for name in from_the_top:
            from_the_top += [match.losers[0] for match in self._wins[name]]
        if len(from_the_top) < len(self._players):
            return None
        if is_whole and self._is_regular() and self._orders(from_the_top[0], -1):
            return self._regular(from_the_top)
        return self._loose(from_the_top, is_whole)

    def _is_regular(self) -> bool:
        """Some directors pair everyone at once, and give a bye in any round that is odd."""
        winners = {name for name, wins in self._wins.items() if wins}
        openers = {m.winner_name for m in self._listed if m.losers[0] not in winners}
        has_one_way = self._knows_byes or len(self._players) >= 2**self._depth - 1
        has_early_byes = len(openers) < len(self._players) // 2
        return not self._rules.is_progressive and (has_one_way or has_early_byes)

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
                if match.key.players_left in (0, 2 << earlier)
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

    def _loose(self, from_the_top: Sequence[str], is_whole: bool) -> Order:
        """A draw that is unfinished or irregular. Only time orders its matches for certain."""
        field: dict[str, int] = {}  # the players whom each one stood for, when they went out
        for name in reversed(from_the_top):
            self._wins[name].sort(key=lambda match: (self._times[match], field[match.losers[0]]))
            field[name] = 1 + sum(field[match.losers[0]] for match in self._wins[name])
        sequence = [match for name in reversed(from_the_top) for match in self._wins[name]]
        undecided = [match for match in self._listed if match.winner is None]
        rounds = _levels(sequence + undecided, self._rules)
        level = {match: at for at, played in enumerate(rounds) for match in played}
        # Nobody goes on from a double forfeit, so nothing shows its round.
        doubts = dict.fromkeys(losses_in(undecided), len(rounds) - 1)
        may_have_byes = is_whole or self._rules.is_progressive or self._rules.byes
        sizes = ([field[match.losers[0]] for match in wins] for wins in self._wins.values())
        is_plain = all(size == 1 << at for own in sizes for at, size in enumerate(own))
        for name in from_the_top if doubts or may_have_byes or not is_plain else ():
            for matches in grouped(self._wins[name], self._times.__getitem__).values():
                if len(matches) > 1 or name in doubts:
                    latest = min(level[matches[-1]] + (name in doubts), len(rounds) - 1)
                    doubts |= dict.fromkeys(losses_in(matches), latest)
        return Order(rounds, False, doubts)


class _DoubleTree:
    """A finished double knockout as who beat whom, fitted to the usual bracket in every way.

    The losers of winners' round 1 enter losers' round 1, and those of round n enter round 2n - 2.
    """

    def __init__(self, listed: Sequence[Result]) -> None:
        self._listed, self._wins, self._players = listed, _wins_of(listed), players_in(listed)
        self._depth, self._steps = rounds_for(len(self._players)), 0
        self._played_in: dict[Result, tuple[BracketSide, int]] = {}
        self._enters: dict[str, int] = {}  # the losers' bracket, in this round

    def order(self) -> Order | None:
        losses = losses_in(self._listed)
        champion, *others = sorted(self._players, key=losses.__getitem__)
        is_whole = losses[champion] < 2 and all(losses[name] == 2 for name in others)
        if not is_whole or not 2 < len(others) < _LARGEST_SEARCH:
            return None
        exits, sequence = defaultdict(set), []
        for upper, lower in permutations([champion, *losses_in(self._wins[champion])], 2):
            # The winner of the winners' bracket loses only in the final.
            is_last = all(m.winner_name == lower for m in self._listed if upper in m.losers)
            if not (champion in (upper, lower) and is_last):
                continue
            goals = [(lower, BracketSide.LOSERS, 2 * self._depth - 2)]
            for _ in self._fits([*goals, (upper, BracketSide.WINNERS, self._depth)]):
                finals = [match for match in self._listed if match not in self._played_in]
                if {match.pair for match in finals} == {frozenset((upper, lower))}:
                    finals.sort(key=lambda match: match.winner_name == champion)
                    sequence = sorted(self._played_in, key=self._played_in.__getitem__) + finals
                    last = {name: self._played_in.get(m) for m in sequence for name in m.losers}
                    for name in others:
                        exits[name].add(last[name])
        if not sequence or self._steps > _MOST_STEPS:
            return None
        doubts = {name: 0 for name, rounds in exits.items() if len(rounds) > 1}
        return Order(_by_step(sequence), False, doubts, None, _BY_RESULTS)

    def _fits(self, goals: list[tuple[str, BracketSide, int]]) -> Iterator[None]:
        """Stops at each way in which these players came through these rounds, the last first."""
        self._steps += 1
        if not goals or self._steps > _MOST_STEPS:
            yield from [None] * (not goals)
            return
        *rest, (name, side, number) = goals
        is_upper = side is BracketSide.WINNERS
        first = 1 if is_upper else self._enters.get(name, 0)
        if number < first or not first:
            yield from self._fits(rest) if number == first - 1 else ()
            return
        if number <= (1 if is_upper else 2) and len(self._players) < 2**self._depth:  # a bye
            yield from self._fits([*rest, (name, side, number - 1)])
        for match in self._wins[name]:
            loser = match.losers[0]
            if match in self._played_in or is_upper == (loser in self._enters):
                continue
            if is_upper:
                self._enters[loser] = max(1, 2 * number - 2)
            self._played_in[match] = side, number
            yield from self._fits([*rest, (loser, side, number - 1), (name, side, number - 1)])
            del self._played_in[match]
            if is_upper:
                del self._enters[loser]
