"""Tests whether the dice look fair, leaving out those that a transcriber made up.

Nobody needs the dice of a dance to follow a game, so transcribers often write any roll that fails.
Dropping only those rolls would bias the tests, because doublets dance more often than other rolls.
So what is left out is chosen by the position before the roll, whatever the dice then were.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bganalyze.reports import columns as shared
from bganalyze.reports.scope import Scope, once
from bganalyze.reports.table import OnAPage, Row, Rows, count, figure, prose, table, text
from bganalyze.rules.dice import Dice, high_first, is_doublet
from bganalyze.rules.position import HOME
from bganalyze.words import count_of

Array: TypeAlias = NDArray[Any]
Test: TypeAlias = dict[str, list[Any]]  # by column: a cell for everyone, then one for each player

EVERYONE = "(all players)"
FAIR, UNLIKELY, TOO_FEW = "like fair dice", "unlikely with fair dice", "too few rolls to tell"
# With true and fair dice, at most these shares of reports flag some row, or leave any roll out.
FALSE_ALARM_RATE, FALSE_HABIT_RATE = 0.05, 0.01
_FEWEST_EXPECTED = 5  # in every cell, for the chi-squared and normal approximations to hold
_HABITS = 2 * 22  # one of the 21 rolls, or any doublet; against a closed board, or in any dance
_ROLL_CLASSES = 4
_POINTS_CLOSED = np.array([mask.bit_count() for mask in range(1 << HOME)], np.int8)


class Hindrance(IntEnum):
    """What stands in a roll's way. The more it is, the likelier that nobody noted the dice."""

    FREE = 0  # no checker is on the bar, or every point is open
    PARTLY_CLOSED = 1
    CLOSED = 2


class Dance(NamedTuple):
    closed: tuple[int, ...]  # the dice that cannot enter
    dice: Dice  # the higher first


class DiceHabit(NamedTuple):
    left_out_from: Hindrance  # rolls at least this hindered are left out
    evidence: str


class Rolls:
    """The rolls of `packed_rolls`, as an array for each of their facts."""

    def __init__(self, packed: bytes) -> None:
        self.codes = codes = np.frombuffer(packed, np.uint16)
        self.dice = (codes >> 6 & 7).astype(np.int8), (codes >> 9 & 7).astype(np.int8)
        self.seat, self.is_stand_in = codes >> 12 & 1, codes >> 13 > 0
        self.closed = _POINTS_CLOSED[codes & 63]
        self.hindrance = (self.closed > 0).astype(np.int8) + (self.closed == HOME)
        blocked = ((codes & 63) << 1 >> die.astype(np.uint16) & 1 for die in self.dice)
        self.is_dance = np.logical_and(*blocked)


@table(
    "dice",
    "Dice tests",
    shared.PLAYER,
    text("test", "What is tested."),
    count("sample", "How many dice or rolls the test saw."),
    count("observed", "The count that was seen."),
    figure("expected", "The count that fair dice give on average.", decimals=1),
    text("counting", "What those two figures count."),
    figure("p_value", "The chance that fair dice stray this far.", decimals=4),
    figure("p_corrected", "That chance, allowing for the number of tests.", decimals=4),
    text("verdict", "What the test suggests."),
    on_a_page=OnAPage.LAST,
)
def dice(scope: Scope) -> Sequence[Row]:
    (rolls, match), habits = _rolls_in(scope), _habits(scope)
    names = sorted({name for rows in scope.counted.values() for name in rows.summary.players})
    numbers = {name: number for number, name in enumerate(names)}
    seated = np.array([numbers.get(name, 0) for pair in scope.names for name in pair], np.int32)
    limits = np.full(len(scope.matches), len(Hindrance), np.int8)
    limits[list(habits)] = [habit.left_out_from for habit in habits.values()]
    is_true = (rolls.hindrance < limits[match]) & ~rolls.is_stand_in
    return dice_tests(rolls, names, seated[2 * match + rolls.seat], is_true)


def dice_tests(rolls: Rolls, names: Sequence[str], player: Array, is_true: Array) -> Sequence[Row]:
    """`player` has the place in `names` of each roll's player. Only true rolls are tested."""

    def tally(mask: Array, kinds: Array | int = 0, size: int = 1) -> Array:
        """How often each kind came up: a row for everyone, and then one for each player."""
        cells = np.bincount((player * size + kinds)[mask], minlength=len(names) * size)
        return np.vstack([cells.reshape(-1, size).sum(axis=0), cells.reshape(-1, size)])

    first, second = rolls.dice
    counts = is_true & (first > 0)
    faces = tally(counts, first - 1, 6) + tally(counts, second - 1, 6)
    # Low, middle, high or doublet. Exporters sort the two dice, so their order is no evidence.
    classes = np.where(first == second, 3, np.digitize(first + second, [6, 9])).astype(np.int8)
    pairs = np.roll(classes, 1) * _ROLL_CLASSES + classes
    # Whether the checker entered is true even if the dice are made up.
    tries, entries = (tally(m, rolls.closed, HOME + 1) for m in (first > 0, ~rolls.is_dance))
    with np.errstate(all="ignore"):  # a sample that is too small gets no p-value
        tests = {
            "faces": _faces(faces),
            "doubles": _doublets(tally(counts & (first == second))[:, 0], faces.sum(axis=1) // 2),
            "entering": _entering(tries, entries),
            "dependence": _dependence(tally(counts & np.roll(counts, 1), pairs, _ROLL_CLASSES**2)),
        }
    who = [EVERYONE, *names]
    busiest_first = sorted(range(len(who)), key=lambda at: -faces[at].sum())
    rows = [
        {"player": who[at], "test": name} | {column: cells[at] for column, cells in test.items()}
        for at in busiest_first
        for name, test in tests.items()
    ]
    _judge(rows)
    return rows


def _test(
    sample: Array, observed: Array, expected: Array, counting: Any, p_value: Array, least: Array
) -> Test:
    """`least` is the smallest count that the approximation rests on."""
    p_value = np.where(least >= _FEWEST_EXPECTED, p_value, np.array(None))
    columns = np.broadcast_arrays(sample, observed, expected, counting, p_value)
    names = "sample", "observed", "expected", "counting", "p_value"
    return {name: column.tolist() for name, column in zip(names, columns, strict=True)}


def _faces(faces: Array) -> Test:
    """Shown as the face that is furthest from its share; tested on all six."""
    from scipy.stats import chisquare  # slow to load

    share = faces.sum(axis=1) / 6
    furthest = np.abs(faces - share[:, None]).argmax(axis=1)
    seen = faces[np.arange(len(faces)), furthest]
    counting = [
        f"{at + 1}s, of {' '.join(map(str, own))}" for at, own in zip(furthest, faces, strict=True)
    ]
    return _test(faces.sum(axis=1), seen, share, counting, chisquare(faces, axis=1).pvalue, share)


def _doublets(seen: Array, rolls: Array) -> Test:
    from scipy.stats import binom

    fair = binom(rolls, 1 / 6)
    p_value = np.minimum(1, 2 * np.minimum(fair.cdf(seen), fair.sf(seen - 1)))
    return _test(rolls, seen, rolls / 6, "doubles", p_value, rolls / 6)


def _entering(tries: Array, entries: Array) -> Test:
    """Both go by the number of points closed. An open or a closed board says nothing of dice."""
    from scipy.stats import norm

    tries, seen = tries[:, 1:HOME], entries[:, 1:HOME].sum(axis=1)
    chances = 1 - (np.arange(1, HOME) / HOME) ** 2
    expected, variance = tries @ chances, tries @ (chances * (1 - chances))
    p_value = 2 * norm.sf(np.maximum(0, np.abs(seen - expected) - 0.5) / np.sqrt(variance))
    return _test(tries.sum(axis=1), seen, expected, "entries", p_value, variance)


def _dependence(pairs: Array) -> Test:
    """Shown as how often a roll was of the same class as the one before; tested on all pairs."""
    from scipy.stats import chisquare

    size, seen = pairs.sum(axis=1), pairs.reshape(-1, _ROLL_CLASSES, _ROLL_CLASSES)
    margins = seen.sum(axis=2, keepdims=True) * seen.sum(axis=1, keepdims=True)
    expected = margins.reshape(pairs.shape) / np.maximum(1, size)[:, None]
    p_value = chisquare(pairs, expected, ddof=2 * (_ROLL_CLASSES - 1), axis=1).pvalue
    alike, usual = (each[:, :: _ROLL_CLASSES + 1].sum(axis=1) for each in (pairs, expected))
    return _test(size, alike, usual, "rolls like the last", p_value, expected.min(axis=1))


def _judge(rows: list[dict[str, Any]]) -> None:
    """With Holm's correction for the number of tests, which holds however they are related."""
    for row in rows:
        row |= {"p_corrected": None, "verdict": TOO_FEW}
    tested = sorted((r for r in rows if r["p_value"] is not None), key=lambda r: r["p_value"])
    highest = 0.0
    for rank, row in enumerate(tested):
        highest = min(1.0, max(highest, row["p_value"] * (len(tested) - rank)))
        row |= {"p_corrected": highest, "verdict": UNLIKELY if highest < FALSE_ALARM_RATE else FAIR}


@table(
    "placeholder-dice",
    "Placeholder dice, left out of the tests",
    shared.PATH,
    count("rolls", "How many rolls are left out."),
    text("left_out", "Which rolls are left out."),
    prose("reason", "Why the dice look made up."),
    on_a_page=OnAPage.LAST,
)
@once
def placeholder_dice(scope: Scope) -> Rows:
    found = []
    for place, (least, evidence) in sorted(_habits(scope).items()):
        match = scope.matches[place]
        rolls = int((Rolls(match.rolls).hindrance >= least).sum())
        is_closed = least is Hindrance.CLOSED
        which = "against a closed board" if is_closed else "from the bar against any closed point"
        if rolls and place in scope.chosen:
            found.append((match.summary.path, rolls, which, evidence))
    return found


def dice_notes(scope: Scope) -> list[str]:
    found: list[Any] = list(placeholder_dice.build(scope))
    if not found:
        return []
    return [
        f"The dice tests leave out {count_of(sum(row[1] for row in found), 'roll')} from the bar "
        f"in {count_of(len(found), 'match', 'matches')}, because the dice written for dances "
        "look like a transcriber's placeholders. The placeholder-dice table lists the matches."
    ]


@once
def _rolls_in(scope: Scope) -> tuple[Rolls, Array]:
    """With the place of each roll's match."""
    packed = [rows.rolls for rows in scope.counted.values()]
    places = np.repeat(np.array(list(scope.counted), np.int32), [len(own) // 2 for own in packed])
    return Rolls(b"".join(packed)), places


@once
def _habits(scope: Scope) -> dict[int, DiceHabit]:
    """A record that says which dice were made up needs no test."""
    rolls, match = _rolls_in(scope)
    dances: dict[int, list[Dance]] = {place: [] for place in scope.counted}
    written = rolls.is_dance & ~rolls.is_stand_in
    for place, code in zip(match[written].tolist(), rolls.codes[written].tolist(), strict=True):
        dances[place].append(_dance(code))
    habits = find_habits({place: (scope.names[place], own) for place, own in dances.items()})
    for least in Hindrance.CLOSED, Hindrance.PARTLY_CLOSED:
        for place in match[rolls.is_stand_in & (rolls.hindrance == least)].tolist():
            if place not in habits or habits[place].left_out_from > least:
                habits[place] = DiceHabit(least, "the record says that some dice were not noted")
    return habits


@cache
def _dance(code: int) -> Dance:
    closed = tuple(point for point in range(1, HOME + 1) if code << 1 >> point & 1)
    return Dance(closed, high_first((code >> 6 & 7, code >> 9 & 7)))


def find_habits(
    matches: Mapping[int, tuple[Sequence[str], Sequence[Dance]]],
) -> dict[int, DiceHabit]:
    """The habit that each match's dice may suffer from, given its players and its dances.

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
    least_chance = FALSE_HABIT_RATE / (len(groups) * _HABITS)
    habits: dict[int, DiceHabit] = {}
    for where, group in groups:
        for hindrance in (Hindrance.PARTLY_CLOSED, Hindrance.CLOSED):
            kept = [i for i in group if i not in habits or habits[i].left_out_from > hindrance]
            dances = Counter(
                dance
                for index in kept
                for dance in matches[index][1]
                if (len(dance.closed) == HOME) == (hindrance is Hindrance.CLOSED)
            )
            if 36.0 ** -dances.total() >= least_chance:  # too few, even if all were one doublet
                continue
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
    from scipy.special import bdtrc  # the binomial's tail, at a fraction of scipy.stats' cost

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


TABLES = dice, placeholder_dice
