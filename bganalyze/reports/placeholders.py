"""Finds dice that a transcriber made up, such as 66 for every roll against a closed board.

Nobody needs the dice of a dance to follow a game, so transcribers often write any roll that fails.
Dropping only those rolls would bias the tests, because doublets dance more often than other rolls.
So what is left out is chosen by the position before the roll, whatever the dice then were.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scipy.special import bdtrc

from bganalyze.reports.dice_counts import Dance, Hindrance, MatchDice
from bganalyze.rules.dice import is_doublet
from bganalyze.rules.position import HOME

# With true dice, at most this share of reports will leave any roll out.
FALSE_ALARM_RATE = 0.01
_HABITS = 2 * 22  # one of the 21 rolls, or any doublet; against a closed board, or in any dance


class DiceHabit(NamedTuple):
    left_out_from: Hindrance  # rolls at least this hindered are left out
    evidence: str


def find_habits(matches: Mapping[int, tuple[Sequence[str], MatchDice]]) -> dict[int, DiceHabit]:
    """The habit that each match's dice may suffer from, given its players and its rolls.

    A short match has too few dances to show one. So the matches that pass alone are then tested
    together: each player's, and last of all everyone's.
    """
    by_player = defaultdict(list)
    for index, (players, _) in matches.items():
        for player in players:
            by_player[player].append(index)
    groups = [
        *(("this match", [index]) for index in matches),
        *((f"the matches of {player}", own) for player, own in by_player.items() if len(own) > 1),
        ("the matches taken together", list(matches)),
    ]
    least_chance = FALSE_ALARM_RATE / (len(groups) * _HABITS)
    habits: dict[int, DiceHabit] = {}
    for where, group in groups:
        for hindrance in (Hindrance.PARTLY_CLOSED, Hindrance.CLOSED):
            kept = [i for i in group if i not in habits or habits[i].left_out_from > hindrance]
            dances = Counter(
                dance
                for index in kept
                for dance in matches[index][1].dances
                if (len(dance.closed) == HOME) == (hindrance is Hindrance.CLOSED)
            )
            chance, written, times = min(_favourites(dances), default=(1, "", 0))
            if chance < least_chance:
                what = "rolls against a closed board" if hindrance is Hindrance.CLOSED else "dances"
                evidence = f"{times:,} of {dances.total():,} {what} in {where} are {written}"
                habits |= dict.fromkeys(kept, DiceHabit(hindrance, evidence))
    return habits


def _favourites(dances: Counter[Dance]) -> Iterator[tuple[float, str, int]]:
    """For each roll that recurs, and for doublets: the chance of so many, a name and the count.

    In a true dance, each die is equally likely to show any of the closed points. The chances differ
    from board to board, and a binomial with their mean errs on the side of trusting the dice.
    """
    rolls: Counter[tuple[int, int]] = Counter()
    boards: Counter[tuple[int, ...]] = Counter()
    for (closed, dice), times in dances.items():
        rolls[dice] += times
        boards[closed] += times

    def chance(times: int, expected: float) -> float:
        return float(bdtrc(times - 1, boards.total(), expected / boards.total()))

    for (high, low), times in rolls.items():
        if times > 2:
            blocked = (n / len(c) ** 2 for c, n in boards.items() if high in c and low in c)
            yield chance(times, sum(blocked) * (1 if high == low else 2)), f"{high}{low}", times
    if doublets := sum(times for dice, times in rolls.items() if is_doublet(dice)):
        yield chance(doublets, sum(n / len(c) for c, n in boards.items())), "doublets", doublets
