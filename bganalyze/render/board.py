"""A position drawn in text, numbered from the mover's side."""

from bganalyze.render.terminal import Styler, safe
from bganalyze.rules.cube import NO_NAMES, Offer, Seat, other, seat_name
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import BAR, OFF, Position
from bganalyze.words import count_of

STACK = 5  # checkers that are drawn on a point
_UPPER, _LOWER = range(13, 25), range(12, 0, -1)
_MOVER, _OPPONENT = ("●", "yellow"), ("○", "cyan")
_OFFERS = {Offer.DOUBLE: "doubles", Offer.BEAVER: "is beavered", Offer.RACCOON: "raccoons"}


def draw_board(state: GameState, players: tuple[str, str], style: Styler) -> str:
    position, seat = state.position, state.seat
    top = [_row(position, _UPPER, height, style) for height in range(STACK)]
    bottom = [_row(position, _LOWER, height, style) for height in reversed(range(STACK))]
    rows = [*top, f"│{' ' * 18}│{style('bar', 'dim')}│{' ' * 18}│", *bottom]
    captions = {
        0: _name(players, other(seat), _OPPONENT, style),
        1: _standing(state, other(seat)),
        4: terms(state),
        5: safe(cube_state(state, players)),
        9: f"{_name(players, seat, _MOVER, style)} {style(to_act(state), 'bold')}",
        10: _standing(state, seat),
    }
    rows = [f"{row}  {captions.get(index, '')}".rstrip() for index, row in enumerate(rows)]
    edge = "─" * 18
    return "\n".join([
        style(_numbers(_UPPER), "dim"), f"┌{edge}┬───┬{edge}┐", *rows, f"└{edge}┴───┴{edge}┘",
        style(_numbers(_LOWER), "dim"),
    ])  # fmt: skip


def plain_board(state: GameState) -> str:
    return draw_board(state, NO_NAMES, Styler())


def terms(state: GameState) -> str:
    rules = state.rules
    if not rules.is_money:
        return f"Match to {rules.length}" + (", Crawford game" if state.crawford else "")
    return "Money" + (", Jacoby" if rules.jacoby else "") + (", beavers" if rules.beavers else "")


def cube_state(state: GameState, players: tuple[str, str]) -> str:
    value, owner = state.cube
    holder = "centred" if owner is None else f"owned by {seat_name(players, owner)}"
    return f"Cube {value}, {holder}"


def to_act(state: GameState) -> str:
    if outcome := state.outcome:
        result = "wins" if outcome.winner == state.seat else "loses"
        return f"{result} {count_of(outcome.points, 'point')}"
    if state.dice:
        return f"to play {write_dice(state.dice)}"
    return _OFFERS.get(state.offer, "on roll")


def _name(players: tuple[str, str], seat: Seat, checker: tuple[str, str], style: Styler) -> str:
    return f"{style(*checker)} {safe(seat_name(players, seat))}"


def standing(state: GameState, seat: Seat, with_away: bool = False) -> str:
    """Such as `2 points, 5-away, 167 pips`."""
    away = f", {state.rules.away(state.score, seat)}-away" if with_away else ""
    pips = count_of(state.seen_by(seat).pips[0], "pip")
    return f"{count_of(state.score[seat], 'point')}{away}, {pips}"


def _standing(state: GameState, seat: Seat) -> str:
    off = state.checkers(seat)[OFF]
    return f"  {standing(state, seat)}" + (f", {off} off" if off else "")


def _numbers(points: range) -> str:
    left, right = ("".join(f"{point:>2} " for point in half) for half in (points[:6], points[6:]))
    return f" {left}     {right}".rstrip()


def _row(position: Position, points: range, height: int, style: Styler) -> str:
    cells = [
        _stack(position.mover[point], height, _MOVER, style)
        or _stack(position.opposing(point), height, _OPPONENT, style)
        or (style(" · ", "dim") if height == 0 else "   ")
        for point in points
    ]
    # A checker on the bar waits beside the board that it must enter.
    side, checker = (position.mover, _MOVER) if points == _UPPER else (position.opponent, _OPPONENT)
    bar = _stack(side[BAR], STACK - 1 - height, checker, style) or "   "
    return f"│{''.join(cells[:6])}│{bar}│{''.join(cells[6:])}│"


def _stack(count: int, height: int, checker: tuple[str, str], style: Styler) -> str:
    if count <= height:
        return ""
    symbol, colour = checker
    is_counted = height == STACK - 1 and count > STACK
    return style(f"{count:>2} " if is_counted else f" {symbol} ", colour)
