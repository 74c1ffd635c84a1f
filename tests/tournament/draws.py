"""Plays made-up events in each format, and knows their true places."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple


class Played(NamedTuple):
    rows: list  # of round, winner and loser, in playing order and with no byes
    places: dict


def names(count):
    return [f"Player {number}" for number in range(count)]


def by_merit(merit):
    return {name: 1 + sum(other > own for other in merit.values()) for name, own in merit.items()}


def sheet_of(rows, rng=None, has_rounds=True):
    """With `rng`, the rows are shuffled and either player may come first."""
    lines = []
    for round_name, winner, loser in rows:
        cells = [winner, loser, 5, rng.randrange(5) if rng else 2]
        if rng and rng.random() < 0.5:
            cells = [cells[at] for at in (1, 0, 3, 2)]
        lines.append(",".join(map(str, [round_name] * has_rounds + cells)))
    if rng:
        rng.shuffle(lines)
    return "\n".join(["Round," * has_rounds + "Player 1,Player 2,Score 1,Score 2", *lines])


def _first_round(players, rng):
    """The lines of a draw, in which None is a bye."""
    half = 1 << (len(players) - 1).bit_length() - 1
    drawn = rng.sample(players, len(players))
    opponents = drawn[half:] + [None] * (2 * half - len(drawn))
    rng.shuffle(opponents)
    return list(zip(drawn, opponents, strict=False))


def _play(pairs, round_name, rows, rng):
    ends = [rng.sample(pair, 2) if all(pair) else (pair[0] or pair[1], None) for pair in pairs]
    rows += [(round_name, *end) for end in ends if all(end)]
    return [winner for winner, _ in ends], [loser for _, loser in ends]


def _paired(players):
    return list(zip(players[::2], players[1::2], strict=False))


def knockout(count, rng, name_of, play_off=None):
    """`name_of` names a round from its number and the players left."""
    pairs, rows, places, number = _first_round(names(count), rng), [], {}, 1
    while pairs:
        winners, losers = _play(pairs, name_of(number, 2 * len(pairs)), rows, rng)
        places |= dict.fromkeys(filter(None, losers), len(pairs) + 1)
        if len(pairs) == 2 and all(losers) and play_off:
            places[_play([losers], play_off, rows, rng)[1][0]] = 4
        pairs, number = _paired(winners), number + 1
    return Played(rows, places | {winners[0]: 1})


def double_knockout(count, rng):
    rows, merit = [], {}
    upper, lower = _play(_first_round(names(count), rng), "W1", rows, rng)
    rounds = Counter(W=1)

    def play(side, pairs):
        rounds[side] += 1
        winners, losers = _play(pairs, f"{side}{rounds[side]}", rows, rng)
        merit.update(dict.fromkeys(filter(None, losers), rounds["L"]) if side == "L" else {})
        return winners, losers

    while len(upper) > 1:
        lower, _ = play("L", _paired(lower))
        upper, dropped = play("W", _paired(upper))
        lower, _ = play("L", list(zip(lower, reversed(dropped), strict=True)))
    [winner], [loser] = _play([upper + lower], "Grand final", rows, rng)
    if [loser] == upper:
        [winner], [loser] = _play([upper + lower], "Grand final reset", rows, rng)
    return Played(rows, by_merit(merit | {loser: 100, winner: 101}))


def round_robin(count, rng, legs=1):
    seats, rows = names(count) + [None] * (count % 2), []
    for number in range(1, legs * (len(seats) - 1) + 1):
        _play(list(zip(seats[: len(seats) // 2], seats[::-1], strict=False)), number, rows, rng)
        seats.insert(1, seats.pop())
    assert len(rows) == legs * len(list(combinations(range(count), 2)))
    wins = Counter(winner for _, winner, _ in rows)
    return Played(rows, by_merit({name: wins[name] for name in names(count)}))


def swiss(count, rng, lives=None):
    """It runs until one player is left or, if nobody is put out, as long as a knockout would."""
    points, losses, byes = dict.fromkeys(names(count), 0), Counter(), Counter()
    rows, lasted, field, number = [], {}, names(count), 0
    while len(field) > 1 and (lives or number < (count - 1).bit_length()):
        number += 1
        field = sorted(rng.sample(field, len(field)), key=points.get, reverse=True)
        resting = [min(reversed(field), key=byes.__getitem__)] * (len(field) % 2)
        byes.update(resting)
        winners, losers = _play(_paired([n for n in field if n not in resting]), number, rows, rng)
        for name in winners + resting:
            points[name] += 1
        losses.update(losers)
        field = [name for name in field if losses[name] != lives]
        lasted |= dict.fromkeys(field, number)
    return Played(rows, by_merit(dict.fromkeys(points, 0) | lasted if lives else points))
