"""A position as a picture. Here is where everything goes, and templates/board.svg draws it.

Boards refer to one shared set of shapes, which keeps a page with hundreds of them small. The
review's script draws with the same shapes, at the places that `GEOMETRY` gives it.
"""

from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bganalyze.render.board import STACK, cube_state, standing, terms, to_act
from bganalyze.render.terminal import safe, width
from bganalyze.rules.cube import LEFT, SEATS, Offer, Players, Seat, seat_name
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Steps, routes_of
from bganalyze.rules.position import BAR, OFF, Position

# In pixels.
WIDTH, HEIGHT = 624, 440
_POINT, _CHECKER = 40, 34
_LEFT, _BAR_X, _TRAY_X, _CUBE_X = 52, 312, 598, 26
_TOP, _MIDDLE, _BOTTOM = 24, 220, 416
_LONGEST_NAME = 28  # in columns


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


def _spots(point: int, is_bottom: bool) -> list[tuple[int, int]]:
    """The centres of the checkers that a player's point has room for. Any more are counted."""
    if point == BAR:  # beside the board that it must enter
        x, y, direction = (_BAR_X, _MIDDLE - 22, -1) if is_bottom else (_BAR_X, _MIDDLE + 22, 1)
    elif point == OFF:
        return [(_TRAY_X, _BOTTOM - 20 if is_bottom else _TOP + 20)]
    else:
        point = point if is_bottom else BAR - point
        x, y, direction = (_x(point), _BOTTOM, -1) if point <= 12 else (_x(point), _TOP, 1)
    return [(x, y + direction * (_CHECKER * height + _CHECKER // 2)) for height in range(STACK)]


def _arrow_style(kind: str, colour: str, dashes: str) -> dict[str, str]:
    marker = f"url(#bg-{kind})"
    return {"stroke": colour, "stroke-width": "5", "stroke-dasharray": dashes, "marker-end": marker}


# The near player is at the bottom.
GEOMETRY = {
    "spots": {
        "near": [_spots(point, is_bottom=True) for point in range(BAR + 1)],
        "far": [_spots(point, is_bottom=False) for point in range(BAR + 1)],
    },
    "dice": ((430, _MIDDLE), (474, _MIDDLE)),
    "cube": {
        "centred": (_CUBE_X, _MIDDLE),
        "near": (_CUBE_X, _BOTTOM - 20),
        "far": (_CUBE_X, _TOP + 20),
        "offered": (_LEFT + 3 * _POINT, _MIDDLE),
    },
    # By seat. They differ in lightness, so they tell apart without colour.
    "fills": ("#26282e", "#fdfbf4"),
    "inks": ("#fff", "#111"),
    "arrows": {
        "made": _arrow_style("made", "#1a6fe0", "none"),
        "best": _arrow_style("best", "#0c8a3c", "10 5"),
    },
}


def board_data(state: GameState, position: Position) -> dict[str, object]:
    """For the script: both sides by seat, of a position that is seen by the player on roll."""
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


@cache
def _macros() -> Any:
    environment = Environment(
        loader=PackageLoader("bganalyze.render.pages"), autoescape=True, undefined=StrictUndefined
    )
    environment.globals.update(GEOMETRY, width=WIDTH, height=HEIGHT)
    environment.filters.update(arrows_of=arrows_of, shown_cube=shown_cube, standing=standing)
    return environment.get_template("board.svg").module


def _joined(svg: Markup) -> Markup:
    """The template's lines and indents are only for its reader."""
    return Markup("").join(line.lstrip() for line in svg.split("\n"))


@cache
def shapes() -> Markup:
    return _joined(_macros().shapes())


def inline_board(state: GameState, play: Steps, bottom: Seat, better: Steps = ()) -> Markup:
    """A board for a page that holds `shapes()`."""
    return _joined(_macros().inline(state, bottom, play, better))


def board_file(state: GameState, players: Players, play: Steps = ()) -> str:
    """A whole SVG document, with the players named above and below, and arrows for a play."""
    names = [safe(seat_name(players, seat)) for seat in SEATS]
    short = _shortened(names[0]), _shortened(names[1])
    footer = f"{terms(state)}. {cube_state(state, short)}."
    return f"{_joined(_macros().file(state, play, names, short, to_act(state), footer))}\n"


def _shortened(name: str) -> str:
    if width(name) <= _LONGEST_NAME:
        return name
    name = name[:_LONGEST_NAME]
    while width(name) >= _LONGEST_NAME:
        name = name[:-1]
    return f"{name}…"


def as_png(picture: str) -> bytes:
    """At twice the size. The font comes with us, and the machine's own fill in other scripts."""
    from fontpkg_noto_sans import FAMILY, ROOT
    from resvg_py import svg_to_bytes

    return svg_to_bytes(picture, zoom=2, font_dirs=[str(ROOT)], sans_serif_family=FAMILY)
