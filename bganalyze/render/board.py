"""A position drawn in text, numbered from the mover's side, or as SVG.

SVG boards refer to one shared set of shapes, which keeps a page with hundreds of them small. The
review's script draws with the same shapes, at the places that `geometry` gives it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from bganalyze.render.terminal import Styler, safe, width
from bganalyze.rules.cube import LEFT, NO_NAMES, SEATS, Offer, Seat, other, seat_name
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Steps, routes_of, write_dice
from bganalyze.rules.position import BAR, OFF, Position, pip_count
from bganalyze.words import count_of

_STACK = 5  # checkers that are drawn on a point
_UPPER, _LOWER = range(13, 25), range(12, 0, -1)
_MOVER, _OPPONENT = ("●", "yellow"), ("○", "cyan")
_OFFERS = {Offer.DOUBLE: "doubles", Offer.BEAVER: "is beavered", Offer.RACCOON: "raccoons"}

# The SVG board, in pixels.
_POINT, _CHECKER = 40, 34
_LEFT, _BAR_X, _TRAY_X, _CUBE_X = 52, 312, 598, 26
_TOP, _MIDDLE, _BOTTOM = 24, 220, 416
WIDTH, HEIGHT = 624, 440
_DICE = ((430, _MIDDLE), (474, _MIDDLE))
_CUBE_PLACES = {
    "centred": (_CUBE_X, _MIDDLE),
    "near": (_CUBE_X, _BOTTOM - 20),
    "far": (_CUBE_X, _TOP + 20),
    "offered": (_LEFT + 3 * _POINT, _MIDDLE),
}
# By seat. They differ in lightness, so they tell apart without colour.
_FILLS, _INKS = ("#26282e", "#fdfbf4"), ("#fff", "#111")
_FRAME, _FIELD, _POINTS = "#6f6254", "#ebe1cb", ("#8fa39a", "#c29a76")
_ARROWS = {"made": ("#1a6fe0", "none"), "best": ("#0c8a3c", "10 5")}  # colour and dashes
_PIP_PLACES = {
    1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8],
}  # fmt: skip
_LONGEST_NAME = 28  # in columns


def draw_board(state: GameState, players: tuple[str, str], style: Styler) -> str:
    position, seat = state.position, state.seat
    top = [_row(position, _UPPER, height, style) for height in range(_STACK)]
    bottom = [_row(position, _LOWER, height, style) for height in reversed(range(_STACK))]
    rows = [*top, f"│{' ' * 18}│{style('bar', 'dim')}│{' ' * 18}│", *bottom]
    captions = {
        0: _name(players, other(seat), _OPPONENT, style),
        1: _standing(state, other(seat), position.opponent),
        4: terms(state),
        5: safe(cube_state(state, players)),
        9: f"{_name(players, seat, _MOVER, style)} {style(to_act(state), 'bold')}",
        10: _standing(state, seat, position.mover),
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


def _standing(state: GameState, seat: Seat, side: bytes) -> str:
    off = f", {side[OFF]} off" if side[OFF] else ""
    return f"  {count_of(state.score[seat], 'point')}, {count_of(pip_count(side), 'pip')}{off}"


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
    bar = _stack(side[BAR], _STACK - 1 - height, checker, style) or "   "
    return f"│{''.join(cells[:6])}│{bar}│{''.join(cells[6:])}│"


def _stack(count: int, height: int, checker: tuple[str, str], style: Styler) -> str:
    if count <= height:
        return ""
    symbol, colour = checker
    is_counted = height == _STACK - 1 and count > _STACK
    return style(f"{count:>2} " if is_counted else f" {symbol} ", colour)


class Arrow(NamedTuple):
    """A checker's way. A height counts from 1, at the edge of the board."""

    origin: int
    origin_height: int
    target: int
    target_height: int


def _x(point: int) -> int:
    """The centre of a point, numbered by the player at the bottom."""
    column = 12 - point if point <= 12 else point - 13
    return _LEFT + _POINT * (column + (column >= 6)) + _POINT // 2


def _empty_board() -> str:
    triangles = "".join(
        f'<path d="M{_x(p) - 19} {_BOTTOM if p <= 12 else _TOP}l19 {-165 if p <= 12 else 165}'
        f'l19 {165 if p <= 12 else -165}z" fill="{_POINTS[p % 2]}"/>'
        for p in range(1, BAR)
    )
    inside = f'y="{_TOP}" height="{_BOTTOM - _TOP}"'
    halves = "".join(
        f'<rect x="{x}" {inside} width="{6 * _POINT}" fill="{_FIELD}"/>'
        for x in (_LEFT, _LEFT + 7 * _POINT)
    )
    trays = "".join(
        f'<rect x="{x - 19}" {inside} width="38" rx="4" fill-opacity=".14"/>'
        for x in (_CUBE_X, _TRAY_X)
    )
    frame = f'<rect width="{WIDTH}" height="{HEIGHT}" rx="8" fill="{_FRAME}"/>'
    return f'<g id="bg-board">{frame}{halves}{trays}{triangles}</g>'


def shapes() -> Markup:
    """Their ids start with `bg-`, so that they clash with no other id of a page."""
    parts = [
        _empty_board(),
        '<g id="bg-checker"><circle r="16.3" stroke="#15110c"/>'
        '<circle r="12" fill="none" stroke="#888" stroke-opacity=".35"/></g>',
        '<rect id="bg-cube" x="-18" y="-18" width="36" height="36" rx="5" fill="#fff" '
        'stroke="#111"/>',
    ]
    for name, is_bottom in (("near", True), ("far", False)):
        numbers = "".join(
            f'<text x="{_x(p)}" y="{433 if p <= 12 else 17}">{p if is_bottom else BAR - p}</text>'
            for p in range(1, BAR)
        )
        parts.append(f'<g id="bg-{name}" fill="#f5ecd9" font-size="14">{numbers}</g>')
    for name, direction in (("t", 1), ("b", -1)):
        for size in range(1, _STACK + 1):
            centres = (direction * _CHECKER * height for height in range(size))
            checkers = "".join(f'<use href="#bg-checker" y="{y}"/>' for y in centres)
            parts.append(f'<g id="bg-{name}{size}">{checkers}</g>')
    for face, places in _PIP_PLACES.items():
        pips = "".join(
            f'<circle cx="{p % 3 * 9 - 9}" cy="{p // 3 * 9 - 9}" r="3.2"/>' for p in places
        )
        die = '<rect x="-17" y="-17" width="34" height="34" rx="6" stroke="#15110c"/>'
        parts.append(f'<g id="bg-d{face}">{die}<g fill="currentColor">{pips}</g></g>')
    parts += [
        f'<marker id="bg-{name}" viewBox="0 0 6 6" refX="4" refY="3" markerWidth="3.6" '
        f'markerHeight="3.6" orient="auto"><path d="M0 0L6 3L0 6L1 3z" fill="{colour}"/></marker>'
        for name, (colour, _) in _ARROWS.items()
    ]
    return Markup(f"<defs>{''.join(parts)}</defs>")


def _spots(point: int, is_bottom: bool) -> list[tuple[int, int]]:
    """The centres of the checkers that a player's point has room for. Any more are counted."""
    if point == BAR:  # beside the board that it must enter
        x, y, direction = (_BAR_X, _MIDDLE - 22, -1) if is_bottom else (_BAR_X, _MIDDLE + 22, 1)
    elif point == OFF:
        return [(_TRAY_X, _BOTTOM - 20 if is_bottom else _TOP + 20)]
    else:
        point = point if is_bottom else BAR - point
        x, y, direction = (_x(point), _BOTTOM, -1) if point <= 12 else (_x(point), _TOP, 1)
    return [(x, y + direction * (_CHECKER * height + _CHECKER // 2)) for height in range(_STACK)]


def _spot(point: int, height: int, is_bottom: bool) -> tuple[int, int]:
    return _spots(point, is_bottom)[:height][-1]


def _arrow_style(kind: str) -> dict[str, str]:
    colour, dashes = _ARROWS[kind]
    return {
        "stroke": colour,
        "stroke-width": "5",
        "stroke-dasharray": dashes,
        "marker-end": f"url(#bg-{kind})",
    }


def geometry() -> dict[str, object]:
    """Where everything goes, and in what colour, for a script that draws with `shapes()`."""
    return {
        "spots": {
            name: [_spots(point, name == "near") for point in range(BAR + 1)]
            for name in ("near", "far")
        },
        "dice": _DICE,
        "cube": _CUBE_PLACES,
        "fills": _FILLS,
        "inks": _INKS,
        "arrows": {kind: _arrow_style(kind) for kind in _ARROWS},
    }


def board_data(state: GameState, position: Position) -> dict[str, object]:
    """For such a script: both sides by seat, of a position that is seen by the player on roll."""
    position = position if state.seat == LEFT else position.flipped()
    return {"sides": [list(side) for side in position], "pips": position.pips}


def arrows_of(side: bytes, play: Steps) -> list[Arrow]:
    """One arrow for each checker, which is broken only where the checker stops to hit."""
    counts, arrows = list(side), []
    for origin, target, _ in routes_of(play):
        counts[target] += 1
        arrows.append(Arrow(origin, max(1, counts[origin]), target, max(1, counts[target])))
        counts[origin] -= 1
    return [_uncrossed(arrow, arrows) for arrow in arrows]


def _uncrossed(arrow: Arrow, arrows: list[Arrow]) -> Arrow:
    """Checkers that go together along one edge of the board keep their order in the stack."""
    if (arrow.origin > 12) != (arrow.target > 12):
        return arrow
    together = [each for each in arrows if each[::2] == arrow[::2]]
    return arrow._replace(target_height=together[-1 - together.index(arrow)].target_height)


def shown_cube(state: GameState) -> tuple[int, Seat | str] | None:
    """The cube's face, and its owner or else `centred` or `offered`. None in the Crawford game."""
    value, owner = state.cube
    if state.crawford:
        return None
    if state.offer != Offer.NONE:
        return value * 2, "offered"
    return value, "centred" if owner is None else owner


def _side(side: bytes, is_bottom: bool, seat: Seat) -> Iterator[str]:
    for point, count in enumerate(side):
        if spots := _spots(point, is_bottom)[:count]:
            (x, y), (_, last) = spots[0], spots[-1]
            yield f'<use href="#bg-{"t" if last > y else "b"}{len(spots)}" x="{x}" y="{y}"/>'
            if count > len(spots) or point == OFF:
                yield f'<text x="{x}" y="{last + 6}" fill="{_INKS[seat]}">{count}</text>'


def _arrows(kind: str, side: bytes, play: Steps, is_bottom: bool) -> str:
    paths = "".join(
        '<path d="M{} {}L{} {}"/>'.format(*_spot(*a[:2], is_bottom), *_spot(*a[2:], is_bottom))
        for a in arrows_of(side, play)
    )
    style = " ".join(f'{name}="{value}"' for name, value in _arrow_style(kind).items())
    return paths and f'<g class="{kind}-arrows" {style}>{paths}</g>'


def _cube(state: GameState, bottom: Seat) -> str:
    if not (cube := shown_cube(state)):
        return ""
    value, place = cube
    x, y = _CUBE_PLACES[place if isinstance(place, str) else "near" if place == bottom else "far"]
    return f'<use href="#bg-cube" x="{x}" y="{y}"/><text x="{x}" y="{y + 6}">{value}</text>'


def _drawing(state: GameState, bottom: Seat, play: Steps = (), better: Steps = ()) -> str:
    seat, (mover, opponent) = state.seat, state.position
    is_bottom = seat == bottom
    dice = "".join(
        f'<use href="#bg-d{die}" x="{x}" y="{y}"/>'
        for die, (x, y) in zip(state.dice or (), _DICE, strict=False)
    )
    waiting = "".join(_side(opponent, not is_bottom, other(seat)))
    moving = "".join(_side(mover, is_bottom, seat))
    numbers = "near" if is_bottom or (state.offer and state.to_act == bottom) else "far"
    return (
        f'<use href="#bg-board"/><use href="#bg-{numbers}"/>'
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


def _shortened(name: str) -> str:
    if width(name) <= _LONGEST_NAME:
        return name
    name = name[:_LONGEST_NAME]
    while width(name) >= _LONGEST_NAME:
        name = name[:-1]
    return f"{name}…"


def board_file(state: GameState, players: tuple[str, str], play: Steps = ()) -> str:
    """A whole SVG document, with the players named above and below, and arrows for a play."""
    seat, margin = state.seat, 34
    names = [safe(seat_name(players, who)) for who in SEATS]
    short = _shortened(names[0]), _shortened(names[1])

    def caption(who: Seat, side: bytes, y: int, doing: str) -> Markup:
        # The name has a box of its own, so that no name can cover or reorder the figures.
        standing = f"{count_of(state.score[who], 'point')}, {count_of(pip_count(side), 'pip')}"
        return Markup(
            '<g transform="translate(0 {})"><title>{}</title>'
            '<circle cx="14" cy="17" r="9" fill="{}" stroke="#111"/><svg x="30" width="300" '
            'height="34"><text y="23" text-anchor="start" font-weight="600">{}</text></svg>'
            '<text x="{}" y="23" text-anchor="end" font-size="15">{}</text></g>'
        ).format(y, names[who], _FILLS[who], short[who], WIDTH - 4, doing + standing)

    height = HEIGHT + 3 * margin
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'height="{height}" font-family="sans-serif" font-size="17" text-anchor="middle">{shapes}'
        '<rect width="100%" height="100%" fill="#fff"/>{top}<g transform="translate(0 {margin})">'
        '{board}</g>{bottom}<text x="4" y="{last}" text-anchor="start" font-size="15">{footer}'
        "</text></svg>\n"
    ).format(
        width=WIDTH,
        height=height,
        margin=margin,
        last=height - 14,
        shapes=shapes(),
        top=caption(other(seat), state.position.opponent, 0, ""),
        board=Markup(_drawing(state, seat, play)),
        bottom=caption(seat, state.position.mover, HEIGHT + margin, f"{to_act(state)}: "),
        footer=f"{terms(state)}. {cube_state(state, short)}.",
    )


def as_png(picture: str) -> bytes:
    """At twice the size. The font comes with us, and the machine's own fill in other scripts."""
    from fontpkg_noto_sans import FAMILY, ROOT
    from resvg_py import svg_to_bytes

    return svg_to_bytes(picture, zoom=2, font_dirs=[str(ROOT)], sans_serif_family=FAMILY)
