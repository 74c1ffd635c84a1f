"""Plants one fault in a valid transcript. Each planter gives the new text and the fault's line."""

import re

from bganalyze.formats.mat.edits import dialect_of
from bganalyze.record import DoubleEntry, RollEntry
from bganalyze.rules.plays import (
    Notation,
    Step,
    generated_readings,
    legal_plays,
    write_dice,
    write_steps,
)
from bganalyze.rules.score import Ending


def retyped(match, span, text):
    lines = list(match.record.lines)
    line = lines[span.line - 1]
    head, tail = line[: span.column - 1], line[span.column - 1 + span.length :]
    lines[span.line - 1] = head + text.ljust(span.length) + tail
    return "\n".join(lines), span.line


def text_at(match, span):
    return match.record.lines[span.line - 1][span.column - 1 :][: span.length]


def plays(match):
    """Every play but each game's last, whose loss would look like a resignation."""
    return [
        move
        for game in match.games
        for move in game.moves[:-1]
        if isinstance(move.written, RollEntry) and move.written.play
    ]


def respelled(match, move, play):
    text = f"{write_dice(move.written.dice)}: {write_steps(play, Notation.NUMERIC)}"
    is_illegal = not generated_readings(move.before, move.written.dice, play)
    return retyped(match, move.written.span, text) if is_illegal else None


def any_wrong_die(match, rng, move):
    """The text with one die changed, and whether the play is then illegal."""
    roll, side = move.written, rng.randrange(2)
    die = rng.choice([die for die in range(1, 7) if die != roll.dice[side]])
    dice = (die, roll.dice[1]) if side == 0 else (roll.dice[0], die)
    planted = retyped(match, roll.span, write_dice(dice) + text_at(match, roll.span)[2:])
    return planted, not generated_readings(move.before, dice, roll.play)


def wrong_die(match, rng):
    planted, is_illegal = any_wrong_die(match, rng, rng.choice(plays(match)))
    return planted if is_illegal else None


def any_wrong_point(match, rng, move):
    """One number of the play is changed, half of the time to a neighbour."""
    span = move.written.span
    text = text_at(match, span)
    numbers = list(re.finditer(r"(?<=[ /])\d+", text))
    if not numbers:
        return None
    number = rng.choice(numbers)
    old = int(number[0])
    choices = (old - 2, old - 1, old + 1, old + 2) if rng.random() < 0.5 else range(1, 25)
    new = rng.choice([point for point in choices if 1 <= point <= 24 and point != old])
    return retyped(match, span, f"{text[: number.start()]}{new}{text[number.end() :]}")


def any_other_play(match, rng, move):
    others = legal_plays(move.before, move.written.dice)
    others.pop(move.after)
    if not others:
        return None
    dialect = dialect_of(match.record, match.record.lines)
    text = dialect.cell(move.written.dice, rng.choice(list(others.values())))
    return retyped(match, move.written.span, text)


def with_step(match, rng, change):
    move = rng.choice(plays(match))
    play = list(move.written.play)
    index = rng.randrange(len(play))
    step = change(play[index], move.before)
    return step and respelled(match, move, (*play[:index], step, *play[index + 1 :]))


def wrong_point(match, rng):
    def change(step, _):
        return Step(step.origin, max(0, min(24, step.target + rng.choice((-2, -1, 1, 2)))))

    return with_step(match, rng, change)


def empty_point(match, rng):
    def change(step, position):
        pips = step.origin - step.target
        empty = [point for point in range(pips + 1, 25) if not position.mover[point]]
        origin = rng.choice(empty) if empty else None
        return origin and Step(origin, origin - pips)

    return with_step(match, rng, change)


def blocked_point(match, rng):
    def change(step, position):
        pips = step.origin - step.target
        steps = [Step(p, p - pips) for p in range(pips + 1, 26) if position.mover[p]]
        blocked = [step for step in steps if position.opposing(step.target) > 1]
        return rng.choice(blocked) if blocked else None

    return with_step(match, rng, change)


def unplayed_die(match, rng):
    move = rng.choice(plays(match))
    return respelled(match, move, move.written.play[:-1]) if move.written.play[1:] else None


def false_dance(match, rng):
    move = rng.choice(plays(match))
    is_forced = len(legal_plays(move.before, move.written.dice)) == 1
    return None if is_forced else respelled(match, move, ())


def unreadable_play(match, rng):
    span = rng.choice(plays(match)).written.span
    text = text_at(match, span)
    at = rng.choice([index for index, character in enumerate(text) if character != " "])
    return retyped(match, span, text[:at] + rng.choice("xq@l\\") + text[at + 1 :])


def opening_double(match, rng):
    moves = rng.choice(match.games).moves
    if not moves:
        return None
    text = text_at(match, moves[0].written.span)
    return retyped(match, moves[0].written.span, text[0] + text[0] + text[2:])


def wrong_cube_value(match, rng):
    doubles = [
        m.written for g in match.games for m in g.moves if isinstance(m.written, DoubleEntry)
    ]
    if not doubles:
        return None
    double = rng.choice(doubles)
    return retyped(match, double.span, f"Doubles => {double.value * 2}")


def wrong_points(match, rng):
    game = rng.choice(match.games)
    if game.ending not in (Ending.PLAYED_OUT, Ending.PASSED):
        return None
    points = game.points + rng.choice((1, game.cube))
    return retyped(match, game.written.result.span, f"Wins {points} points")


def wrong_score_line(match, rng):
    if len(match.games) < 2:
        return None
    game = rng.choice(match.games[1:]).written
    text = text_at(match, game.score_span)
    number = rng.choice(list(re.finditer(r"(?<=: )\d+", text)))
    wrong = f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"
    return retyped(match, game.score_span, wrong)


def with_double(match, rng, is_wanted):
    """A new row in which the left player doubles and is taken."""
    moves = [
        move
        for game in match.games
        for move in game.moves[1:]
        if isinstance(move.written, RollEntry) and move.written.seat == 0 and is_wanted(game, move)
    ]
    if not moves:
        return None
    move = rng.choice(moves)
    lines, line = list(match.record.lines), move.written.span.line
    lines.insert(line - 1, f"  9)  Doubles => {move.cube.value * 2}                Takes")
    return "\n".join(lines), line


def crawford_double(match, rng):
    return with_double(match, rng, lambda game, move: game.crawford)


def double_without_the_cube(match, rng):
    return with_double(match, rng, lambda game, move: move.cube.owner == 1)


FAULTS = (
    wrong_die, wrong_point, unplayed_die, false_dance, empty_point, blocked_point, unreadable_play,
    opening_double, wrong_cube_value, wrong_points, wrong_score_line, crawford_double,
    double_without_the_cube,
)  # fmt: skip


def planted(planter, matches, rng, count):
    """Up to `count` of (the match, its faulty text, the fault's line)."""
    playable = [match for match in matches if plays(match)]
    for _ in range(count * 200):
        match = rng.choice(playable)
        if fault := planter(match, rng):
            yield match, *fault
            if not (count := count - 1):
                return


# Omissions. Each takes a valid match and gives its text with something left out, or None.


def rolls(match):
    """The turns that were played, or danced."""
    return [
        move
        for game in match.games
        for move in game.moves
        if isinstance(move.written, RollEntry) and move.after
    ]


def dances(match):
    """Those between two turns of the opponent, since any other can go without a trace."""
    return [
        move
        for game in match.games
        for before, move, after in zip(game.moves, game.moves[1:], game.moves[2:], strict=False)
        if is_dance(move) and not is_dance(before) and not is_dance(after) and after.after
    ]


def is_dance(move):
    return isinstance(move.written, RollEntry) and move.before == move.after


def with_cells(match, moves, text_for):
    lines = list(match.record.lines)
    for span in (move.written.span for move in moves):
        line, text = lines[span.line - 1], text_for(text_at(match, span)).ljust(span.length)
        lines[span.line - 1] = (
            line[: span.column - 1] + text + line[span.column - 1 + span.length :]
        )
    return "\n".join(lines) if moves else None


def without_dice(match, moves):
    return with_cells(match, [move for move in moves if move.written.play], lambda t: t[3:].strip())


def one_roll_left_out(match, rng):
    return without_dice(match, [rng.choice(plays(match))])


def some_dice_left_out(match, rng):
    return without_dice(match, [move for move in rolls(match) if rng.random() < 0.3])


def all_dice_left_out(match, rng):
    return without_dice(match, rolls(match))


def unknown_rolls_in_a_row(match, rng):
    moves = [move for move in rolls(match) if move.written.play or is_dance(move)]
    start = rng.randrange(len(moves))
    return with_cells(match, moves[start : start + rng.randint(2, 6)], lambda t: "??" + t[2:])


def one_dance_left_out(match, rng):
    return with_cells(match, rng.sample(dances(match), min(1, len(dances(match)))), lambda t: "")


def all_dances_left_out(match, rng):
    return with_cells(match, dances(match), lambda text: "")


def one_turn_a_line(match, rng, left_out=()):
    lines = [f"{match.length} point match"]
    lines[:0] = match.record.lines[: match.record.length_span.line - 1]
    for game in match.games:
        written, gone = game.written, [move.written for move in left_out]
        lines += ["", f"Game {game.number}", text_at(match, written.score_span)]
        lines += [text_at(match, e.span) for e in written.entries if e not in gone]
    return "\n".join(lines) + "\n"


def one_turn_a_line_without_dances(match, rng):
    return one_turn_a_line(match, rng, dances(match)) if dances(match) else None


OMISSIONS = (
    one_roll_left_out, some_dice_left_out, all_dice_left_out, unknown_rolls_in_a_row,
    one_dance_left_out, all_dances_left_out, one_turn_a_line, one_turn_a_line_without_dances,
)  # fmt: skip
