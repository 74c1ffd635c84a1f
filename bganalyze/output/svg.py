"""A position drawn as SVG.

Boards refer to one shared set of shapes, which keeps a page with hundreds of them small.
"""

from collections import Counter
from collections.abc import Iterator

from markupsafe import Markup

from bganalyze.output.board import cube_state, terms, to_act
from bganalyze.output.terminal import safe
from bganalyze.rules.cube import Offer, Seat, other, seat_name
from bganalyze.rules.game import GameState
from bganalyze.rules.play import Steps
from bganalyze.rules.position import BAR, OFF, pip_count
from bganalyze.words import count_of

_POINT, _CHECKER, _STACK = 40, 34, 5
_LEFT, _BAR_X, _TRAY_X, _CUBE_X = 52, 312, 598, 26
_TOP, _MIDDLE, _BOTTOM = 24, 220, 416
WIDTH, HEIGHT = 624, 440
# By seat. They differ in lightness, so they tell apart without colour.
_FILLS, _INKS = ("#2b2b33", "#fbf7ec"), ("#fff", "#111")
_ARROWS = {"made": ("#1266d6", "none"), "best": ("#00801f", "9 6")}  # colour and dashes
_PIP_PLACES = {
    1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8],
}  # fmt: skip


def _x(point: int) -> int:
    """The centre of a point, numbered by the player at the bottom."""
    column = 12 - point if point <= 12 else point - 13
    return _LEFT + _POINT * (column + (column >= 6)) + _POINT // 2


def shapes() -> Markup:
    triangles = "".join(
        f'<path d="M{_x(p) - 19} {_BOTTOM if p <= 12 else _TOP}l19 {-165 if p <= 12 else 165}'
        f'l19 {165 if p <= 12 else -165}z" fill="{"#a4553a" if p % 2 else "#7f9479"}"/>'
        for p in range(1, BAR)
    )
    halves = "".join(
        f'<rect x="{x}" y="{_TOP}" width="{6 * _POINT}" height="{_BOTTOM - _TOP}" fill="#e3d2ae"/>'
        for x in (_LEFT, _LEFT + 7 * _POINT)
    )
    parts = [
        f'<g id="board"><rect width="{WIDTH}" height="{HEIGHT}" rx="8" fill="#6b4a32"/>'
        f"{halves}{triangles}</g>"
    ]
    for name, is_bottom in (("near", True), ("far", False)):
        numbers = "".join(
            f'<text x="{_x(p)}" y="{433 if p <= 12 else 18}">{p if is_bottom else BAR - p}</text>'
            for p in range(1, BAR)
        )
        parts.append(f'<g id="{name}" fill="#f5ecd9" font-size="15">{numbers}</g>')
    for name, direction in (("t", 1), ("b", -1)):
        for size in range(1, _STACK + 1):
            centres = (direction * (_CHECKER * height + _CHECKER // 2) for height in range(size))
            circles = "".join(f'<circle cy="{y}" r="16" stroke="#15110c"/>' for y in centres)
            parts.append(f'<g id="{name}{size}">{circles}</g>')
    for face, places in _PIP_PLACES.items():
        pips = "".join(
            f'<circle cx="{p % 3 * 9 - 9}" cy="{p // 3 * 9 - 9}" r="3.2"/>' for p in places
        )
        die = '<rect x="-17" y="-17" width="34" height="34" rx="6" stroke="#15110c"/>'
        parts.append(f'<g id="d{face}">{die}<g fill="currentColor">{pips}</g></g>')
    parts.append(
        '<rect id="cube" x="-19" y="-19" width="38" height="38" rx="5" fill="#fff" stroke="#111"/>'
    )
    parts += [
        f'<marker id="{name}" viewBox="0 0 6 6" refX="4" refY="3" markerWidth="4" markerHeight="4" '
        f'orient="auto"><path d="M0 0L6 3L0 6z" fill="{colour}"/></marker>'
        for name, (colour, _) in _ARROWS.items()
    ]
    return Markup(f"<defs>{''.join(parts)}</defs>")


def _stack_base(point: int, is_bottom: bool) -> tuple[int, int, int]:
    """Where a player's stack starts, and whether it grows down the page (1) or up (-1)."""
    if point == BAR:  # beside the board that it must enter
        return (_BAR_X, _MIDDLE - 22, -1) if is_bottom else (_BAR_X, _MIDDLE + 22, 1)
    if point == OFF:
        return (_TRAY_X, _BOTTOM, -1) if is_bottom else (_TRAY_X, _TOP, 1)
    point = point if is_bottom else BAR - point
    return (_x(point), _BOTTOM, -1) if point <= 12 else (_x(point), _TOP, 1)


def _checker(point: int, count: int, is_bottom: bool) -> tuple[int, int]:
    """The centre of the last of `count` checkers on a point."""
    x, y, direction = _stack_base(point, is_bottom)
    height = 1 if point == OFF else max(1, min(count, _STACK))
    return x, y + direction * (_CHECKER * height - _CHECKER // 2)


def _side(side: bytes, is_bottom: bool, seat: Seat) -> Iterator[str]:
    for point, count in enumerate(side):
        if count:
            x, y, direction = _stack_base(point, is_bottom)
            drawn = 1 if point == OFF else min(count, _STACK)
            yield f'<use href="#{"t" if direction > 0 else "b"}{drawn}" x="{x}" y="{y}"/>'
            if count > drawn or point == OFF:
                x, y = _checker(point, count, is_bottom)
                yield f'<text x="{x}" y="{y + 6}" fill="{_INKS[seat]}">{count}</text>'


def _arrows(kind: str, side: bytes, play: Steps, is_bottom: bool) -> str:
    counts, paths = Counter(dict(enumerate(side))), ""
    for origin, target, _ in sorted(play, reverse=True):
        counts[target] += 1
        start, end = (_checker(point, counts[point], is_bottom) for point in (origin, target))
        counts[origin] -= 1
        paths += f'<path d="M{start[0]} {start[1]}L{end[0]} {end[1]}"/>'
    colour, dashes = _ARROWS[kind]
    style = f'stroke="{colour}" stroke-width="4" stroke-dasharray="{dashes}"'
    return paths and f'<g {style} marker-end="url(#{kind})">{paths}</g>'


def _cube(state: GameState, bottom: Seat) -> str:
    (value, owner), offer = state.cube, state.offer
    x, y = _CUBE_X, _MIDDLE if owner is None else _BOTTOM - 22 if owner == bottom else _TOP + 22
    if offer != Offer.NONE:
        x, y, value = _LEFT + 3 * _POINT, _MIDDLE, value * 2
    if state.crawford:
        return ""
    return f'<use href="#cube" x="{x}" y="{y}"/><text x="{x}" y="{y + 6}">{value}</text>'


def _drawing(state: GameState, bottom: Seat, play: Steps = (), better: Steps = ()) -> str:
    seat, (mover, opponent) = state.seat, state.position
    is_bottom = seat == bottom
    dice = "".join(
        f'<use href="#d{die}" x="{430 + 44 * index}" y="{_MIDDLE}"/>'
        for index, die in enumerate(state.dice or ())
    )
    waiting = "".join(_side(opponent, not is_bottom, other(seat)))
    moving = "".join(_side(mover, is_bottom, seat))
    return (
        f'<use href="#board"/><use href="#{"near" if is_bottom else "far"}"/>'
        f'<g fill="{_FILLS[other(seat)]}">{waiting}</g>'
        f'<g fill="{_FILLS[seat]}" color="{_INKS[seat]}">{moving}{dice}</g>'
        + _cube(state, bottom)
        + _arrows("made", mover, play, is_bottom)
        + _arrows("best", mover, better, is_bottom)
    )


def inline_board(
    state: GameState, play: Steps = (), bottom: Seat | None = None, better: Steps = ()
) -> Markup:
    """A board for a page that holds `shapes()`. The mover is at the bottom unless it is given."""
    drawing = _drawing(state, state.seat if bottom is None else bottom, play, better)
    return Markup(
        f'<svg class="board" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="board">'
        f"{drawing}</svg>"
    )


def board_file(state: GameState, players: tuple[str, str]) -> str:
    """A whole SVG document, with the players named above and below the board."""
    seat, margin = state.seat, 34

    def caption(who: Seat, side: bytes, y: int, extra: str) -> Markup:
        points = count_of(state.score[who], "point")
        text = f"{seat_name(players, who)}{extra}: {points}, {pip_count(side)} pips"
        return Markup(
            '<circle cx="14" cy="{}" r="9" fill="{}" stroke="#111"/>'
            '<text x="30" y="{}" text-anchor="start">{}</text>'
        ).format(y - 6, _FILLS[who], y, safe(text))

    height = HEIGHT + 3 * margin
    footer = safe(f"{terms(state)}. {cube_state(state, players)}.")
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'height="{height}" font-family="sans-serif" font-size="17" text-anchor="middle">{shapes}'
        '<rect width="100%" height="100%" fill="#fff"/>{top}<g transform="translate(0 {margin})">'
        '{board}</g>{bottom}<text x="4" y="{last}" text-anchor="start">{footer}</text></svg>\n'
    ).format(
        width=WIDTH,
        height=height,
        margin=margin,
        last=height - 14,
        shapes=shapes(),
        top=caption(other(seat), state.position.opponent, 23, ""),
        board=Markup(_drawing(state, seat)),
        bottom=caption(seat, state.position.mover, HEIGHT + margin + 24, f" {to_act(state)}"),
        footer=footer,
    )
