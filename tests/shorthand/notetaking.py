"""Writes a match as notes, in each of the habits of shorthand. It shares no code with the reader.

A habit is used only where it leaves one legal play, as a careful note-taker would use it.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from bganalyze.record import BeaverEntry, DoubleEntry, PassEntry, RollEntry, SetupEntry, TakeEntry
from bganalyze.rules.dice import ROLLS
from bganalyze.rules.plays import legal_plays, readings, single_steps, write_play
from bganalyze.rules.score import Ending

plays_of = lru_cache(maxsize=4096)(legal_plays)
CUBE_WORDS = {DoubleEntry: "D", TakeEntry: "T", PassEntry: "P", BeaverEntry: "B"}


class Style(NamedTuple):
    play: str = "steps"  # or dashes, landings, shortest, run-together
    dice: str = "{}{}"
    implies_dice: bool = False
    dances: str = "dice"  # or unknown, closed-out omitted, omitted
    forced: bool = False  # a forced play is its dice alone
    names: bool = False  # before every turn
    gap: str = ""  # between two turns of a row
    numbers: bool = False
    headings: bool = True
    results: bool = False


STYLES = {
    "steps": Style(dice="{}{}:", results=True),
    "dashes": Style("dashes", "{}-{}:", names=True),
    "landings": Style("landings", forced=True, headings=False),
    "shortest": Style("shortest", forced=True, dances="closed-out omitted"),
    "run together": Style("run-together", forced=True, dances="closed-out omitted"),
    "implied dice": Style(implies_dice=True, dances="unknown"),
    "omitted dances": Style("dashes", "{}-{}", dances="omitted"),
    "numbered rows": Style("landings", "{}{}:", gap=" ", numbers=True, results=True),
    "bare rows": Style("landings", gap="    ", forced=True),
}


def is_closed_out(position):
    return position.mover[25] and min(position.opponent[1:7]) > 1


def can_dance(position):
    return any(not any(single_steps(position, die)) for die in range(1, 7))


def arrivals(before, after):
    return +Counter({point: after.mover[point] - before.mover[point] for point in range(25)})


def landing_points(move):
    """In the order of the dice."""
    steps, dice = move.steps, move.written.dice
    if len(steps) == 2:
        for order in permutations(steps):
            pips = [step.origin - step.target for step in order]
            if all(
                p == d or (s.target == 0 and p < d)
                for s, p, d in zip(order, pips, dice, strict=True)
            ):
                return [step.target for step in order]
    return [step.target for step in steps]


def single_number(move):
    """The one point that the checkers end on, if no other play ends only there."""
    ends, plays = arrivals(move.before, move.after), plays_of(move.before, move.written.dice)
    is_last_or_made = all(n == 1 or (n == 2 and move.before.mover[p] < 2) for p, n in ends.items())
    if len(ends) == 1 and is_last_or_made and len(move.steps) > 1:
        rivals = [after for after in plays if arrivals(move.before, after).keys() == ends.keys()]
        return list(ends) if len(rivals) == 1 else None
    return None


def is_implied(move):
    """Whether no other roll moves these checkers. A bear-off is not worth the search."""
    pips = move.before.pips[0] - move.after.pips[0]
    if move.after.mover[0]:
        return False
    rolls = [
        (a, b) for a, b in ROLLS if pips in (a, b, a + b) or (a == b and pips in (3 * a, 4 * a))
    ]
    reach = (any(p.mover == move.after.mover for p in plays_of(move.before, d)) for d in rolls)
    return sum(reach) == 1


def origins(steps, dice):
    start = max(step.origin for step in steps)
    return [(start, start - dice[0]), (start - dice[1], start)]


def has_one_parting(dice, move, digits):
    """Whether the digits of this play spell no other."""
    for after, steps in plays_of(move.before, dice).items():
        if after != move.after:
            ends = arrivals(move.before, after)
            spellings = [*permutations(step.target for step in steps), *permutations(ends)]
            spellings += permutations(ends.elements())
            spellings += [points[:3] for points in permutations(ends.elements())]
            if len(steps) == 2:  # a checker may go by the other route
                spellings += [(p - dice[0], q - dice[1]) for p, q in origins(steps, dice)]
            if any("".join(map(str, points)) == digits for points in spellings):
                return False
    return True


def turn(move, style):
    dice = style.dice.format(*move.written.dice)
    if move.after is None:
        return f"{dice} ??"
    if not move.steps:
        is_omitted = style.dances == "omitted" or (
            style.dances == "closed-out omitted" and is_closed_out(move.before)
        )
        return "" if is_omitted else "??" if style.dances == "unknown" else dice
    if style.forced and len(plays_of(move.before, move.written.dice)) == 1:
        return dice
    full = write_play(move.steps)
    if style.play == "dashes":
        full = full.replace("/", "-").replace("*", "x").replace("bar", "b").replace("off", "o")
    if style.play in ("steps", "dashes"):
        return full if style.implies_dice and is_implied(move) else f"{dice} {full}"
    points = (style.play != "landings" and single_number(move)) or landing_points(move)
    digits = "".join(map(str, points))
    if style.play == "run-together" and has_one_parting(move.written.dice, move, digits):
        return dice + digits
    return " ".join([dice, *(str(point or "o") for point in points)])


def names_of(match):
    left, right = (" ".join(name.split()) for name in match.players)
    return (left, right) if left and right and left.lower() != right.lower() else ("Ann", "Bob")


def cells(game, names, style):
    previous = None
    for move in game.moves:
        is_roll = isinstance(move.written, RollEntry)
        text = turn(move, style) if is_roll else CUBE_WORDS[type(move.written)]
        is_unclear = previous == "" and (is_bare(text) or text == "D") and style.dances == "omitted"
        may_dance = style.dances == "omitted" and move.before and can_dance(move.before)
        is_doubling = text == "D" and (may_dance or is_closed_out(move.before))
        is_first = previous is None and move.seat == 1
        if previous == "" and is_bare(text) and game.ending is not Ending.PLAYED_OUT:
            is_unclear = True  # too few turns may follow to show whose the dice are
        if is_roll and (may_dance or previous == "") and style.dances == "omitted":
            is_unclear |= bool(readings(move.before.flipped(), move.written.dice, move.steps))
        if text:
            is_named = style.names or is_first or is_unclear or is_doubling
            yield f"{names[move.seat]}: {text}" if is_named else text
        previous = text


def is_bare(text):
    return len(text.replace("-", "").rstrip(":? ")) == 2


def rows(game, names, style):
    written = list(cells(game, names, style))
    if not style.gap:
        return re.sub(r"(?m)\bD\n([TP])$", r"D/\1", "\n".join(written)).split("\n")
    pairs = (style.gap.join(written[at : at + 2]) for at in range(0, len(written), 2))
    return [f"{n}) {pair}" if style.numbers else pair for n, pair in enumerate(pairs, 1)]


def ending(game, names, style):
    if game.winner is None:
        return
    size = {1: "", 2: " gammon", 3: " backgammon"}.get(game.points / game.cube)
    if game.ending is Ending.RESIGNED:
        size = f" {game.points} points" if size is None else size
        yield f"{names[1 - game.winner]} resigns{size}"
    if style.results:
        yield f"{names[game.winner]} wins {game.points} point{'s' * (game.points > 1)}"


def can_be_noted(match):
    entries = [entry for game in match.games for entry in game.written.entries]
    return match.valid and not any(isinstance(entry, SetupEntry) for entry in entries)


def notes_of(match, style):
    rules, names = match.rules, names_of(match)
    lines = [f'[Variation "{rules.variant}"]'] * (rules.variant != "backgammon")
    lines += ['[Jacoby "On"]'] * rules.jacoby + ['[Crawford "Off"]'] * (not rules.crawford)
    lines += [f'[PointCap "{rules.point_cap}"]'] * bool(rules.point_cap)
    lines += [f"{rules.length} point match" if rules.length else "Money session", " v ".join(names)]
    for game in match.games:
        if style.headings or not game.moves or match.games[game.index - 1].winner is None:
            lines.append(f"Game {game.number}")
        if style.results or (game.index == 0 and any(game.start_score)):
            lines.append(f"{names[0]} {game.start_score[0]} - {names[1]} {game.start_score[1]}")
        lines += [*rows(game, names, style), *ending(game, names, style)]
    return "\n".join(lines) + "\n"


def positions_and_score(match):
    """What notes must keep. A dance moves nothing, and its roll may be left out."""
    return match.score, [
        (
            (game.winner, game.end_score, game.crawford),
            [
                (type(move.written), move.seat, move.after, move.cube)
                for move in game.moves
                if move.after != move.before
            ],
        )
        for game in match.games
    ]


def in_its_own_layout(match, style):
    """The transcript itself, with each play rewritten in its cell."""
    lines = list(match.record.lines)
    for game in match.games:
        for move, roll in reversed(list(game.rolls())):
            line, column, length = roll.span
            text = lines[line - 1]
            cell = turn(move, style).ljust(length)
            lines[line - 1] = text[: column - 1] + cell + text[column - 1 + length :]
    return "\n".join(lines)
