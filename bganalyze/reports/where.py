"""The conditions of `find --where`, tested on any number of decisions at once.

Every value is an array of floats, with 1 for true and 0 for false. NaN is a value that a decision
does not have, such as the hits of a take. A condition on it is neither true nor false.
"""

import re
from collections.abc import Callable, Container
from difflib import get_close_matches
from functools import cache, partial, reduce
from itertools import accumulate
from typing import Any, NoReturn, TypeAlias, TypeGuard, cast

import numpy as np
from lark import Lark, Token, Tree, UnexpectedInput
from numpy.typing import NDArray

from bganalyze.errors import InputError
from bganalyze.formats.notation import load_grammar
from bganalyze.reports.decisions import CLASSES, NO_PARTS, RightAction, ScoreType, roll_code
from bganalyze.review import features
from bganalyze.review.decisions import Kind
from bganalyze.review.features import Boards
from bganalyze.review.variations import read_dice
from bganalyze.rules.position import BAR, OFF
from bganalyze.words import excerpt

Values: TypeAlias = NDArray[np.float64]
_Term: TypeAlias = Tree[Token] | Token

LONGEST, DEEPEST = 1000, 20  # characters, and parentheses within parentheses
_QUOTED = 40  # characters on each side of a mistake

# Each is counted before the play, or after it with `played.` or `best.` in front.
_OF_A_SIDE: dict[str, Callable[[Boards], NDArray[Any]]] = {
    "pips": lambda boards: features.pips(boards)[..., 0],
    "bar": lambda boards: boards[..., 0, BAR],
    "points": lambda boards: features.held(boards).sum(axis=-1),
    "anchors": lambda boards: features.anchors(boards).sum(axis=-1),
    "advanced_anchors": features.advanced_anchors,
    "off": features.off,
    "blots": features.blots,
    "exposed_blots": features.exposed_blots,
    "home_points": features.home_points,
    "prime": features.prime,
    "back": features.back,
    "buried": features.buried,
    "outside": features.outside,
}
_OF_A_BOARD = {
    **_OF_A_SIDE,
    **{f"opponent_{name}": lambda b, f=f: f(b[..., ::-1, :]) for name, f in _OF_A_SIDE.items()},
    "lead": lambda boards: np.diff(features.pips(boards))[..., 0],
    "contact": features.contact,
}
_OF_A_PLAY = {
    "hits": features.hits,
    "loose_hits": features.loose_hits,
    "points_made": features.points_made,
    "points_broken": features.points_broken,
}
_BOARDS = {"": "position", "played.": "after_made", "best.": "after_best"}
_SIDES = {"own": 0, "opponent": 1}
_CHANCES = "wins", "gammons", "backgammons", "opponent_gammons", "opponent_backgammons"
# Each is true of the decisions that have one of some classes of a figure.
_CLASSES: dict[str, tuple[str, ...]] = {
    **{
        name: (figure, name)
        for figure in ("position_type", "cube_error")
        for name in CLASSES[figure]
    },
    **{name: ("score", name) for name in (ScoreType.MONEY, ScoreType.CRAWFORD)},
    **{f"best.{name}": ("right_action", name) for name in RightAction},
    "best.double": ("right_action", RightAction.DOUBLE, RightAction.CASH),
}
_NAMES = [
    *_CHANCES,
    *("away", "opponent_away", "loss", "dice", "doublet", "cube", "owns_cube"),
    *(when + name for when in _BOARDS for name in _OF_A_BOARD),
    *(when + name for when in _BOARDS if when for name in _OF_A_PLAY),
    *(name.replace("-", "_") for name in _CLASSES),
]
_POINTS = {when + name: (when, side) for when in _BOARDS for name, side in _SIDES.items()}
_OPERATORS: dict[str, Callable[[Values, Values], NDArray[Any]]] = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "=": np.equal, "==": np.equal, "!=": np.not_equal, "<>": np.not_equal,
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide,
}  # fmt: skip


class Facts:
    """Some decisions, each seen by the player who decides. A name is worked out only once."""

    def __init__(self, figures: NDArray[np.void], boards: NDArray[np.void]) -> None:
        self.figures, self.boards = figures, boards
        self._known: dict[str, Values] = {}

    def named(self, name: str) -> Values:
        if name not in self._known:
            self._known[name] = np.asarray(self._work_out(name), float)
        return self._known[name]

    def _work_out(self, name: str) -> NDArray[Any]:
        feature = name.rpartition(".")[2]
        when = name.removesuffix(feature)
        if feature in _OF_A_BOARD:
            return self.count(when, _OF_A_BOARD[feature])
        if feature in _OF_A_PLAY:
            return self.count(when, partial(_OF_A_PLAY[feature], self.boards["position"]))
        if name in _CHANCES:
            return self.boards["chances"][:, _CHANCES.index(name)]
        match name:
            case "away" | "opponent_away" | "dice":  # where there is none, the figure is 0
                figure = self.figures["roll" if name == "dice" else name]
                return np.where(figure, figure, np.nan)
            case "doublet":
                return np.asarray(1 - np.sign(self.named("dice") % 11))
            case "cube":
                return np.asarray(np.exp2(self.figures["cube_exponent"], dtype=float))
            case "loss" | "owns_cube":
                return (self.figures if name == "loss" else self.boards)[name]
        return self._is_in(*_CLASSES[name.replace("_", "-")])

    def _is_in(self, figure: str, *classes: str) -> NDArray[np.bool_]:
        codes = list(map(CLASSES[figure].index, classes))
        return np.asarray((self.figures[figure][:, None] == codes).any(axis=1))

    def count(self, when: str, feature: Callable[[Boards], NDArray[Any]]) -> Values:
        """Only a checker play has a board after it."""
        found = feature(self.boards[_BOARDS[when]])
        return np.where(self._is_in("kind", Kind.CHECKER) | (not when), found, np.nan)


@cache
def _parser() -> Lark:
    return load_grammar("where", start="any")


class Where:
    """Raises `InputError`, which points at the place, if the text is no condition."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise InputError(f"--where takes at most {LONGEST:,} characters")
        self._text = text = " ".join(text.split())
        depths = list(accumulate((letter == "(") - (letter == ")") for letter in text))
        if DEEPEST + 1 in depths:
            self._refuse(depths.index(DEEPEST + 1), f"at most {DEEPEST} parentheses can be open")
        try:
            self._tree = _parser().parse(text)
        except UnexpectedInput as error:
            if getattr(getattr(error, "token", None), "type", "") == "$END":
                lacking = "a closing parenthesis" if depths and depths[-1] else "something"
                self._refuse(len(text), f"{lacking} is missing at the end")
            at = error.pos_in_stream or 0
            self._refuse(at, f"{excerpt(text[at:].split()[0])} cannot stand here")
        # This meets every other mistake, before any match is read.
        self.passes(Facts(NO_PARTS["figures"], NO_PARTS["boards"]))

    def passes(self, facts: Facts) -> NDArray[np.bool_]:
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._truth(self._tree, facts) == 1, len(facts.figures))

    def _truth(self, term: _Term, facts: Facts) -> Values:
        if _is_a_number(term):  # as in `dice = 31 or 42`
            self._refuse(term, "a number alone is no condition; compare it with something")
        return np.abs(np.sign(self._value(term, facts)))

    def _value(self, term: _Term, facts: Facts) -> Values:
        if _is_a_number(term):
            return _number(term)
        if isinstance(term, Token):
            return facts.named(self._known(term, _NAMES))
        parts: list[Any] = term.children
        match term.data:
            case "any":
                return 1 - reduce(_both, (1 - self._truth(part, facts) for part in parts))
            case "all":
                return reduce(_both, (self._truth(part, facts) for part in parts))
            case "negation":
                return 1 - self._truth(parts[0], facts)
            case "negative":
                return -self._value(parts[0], facts)
            case "call":
                return self._call(parts[0], parts[1], facts)
            case "comparison":
                links = (parts[at : at + 3] for at in range(0, len(parts) - 1, 2))
                return reduce(_both, (self._compared(facts, *link) for link in links))
        total = self._value(parts[0], facts)
        for sign, part in zip(parts[1::2], parts[2::2], strict=True):
            total = _OPERATORS[sign](total, self._value(part, facts))
        return total

    def _compared(self, facts: Facts, left: _Term, sign: str, right: _Term) -> Values:
        one, another = self._operand(left, right, facts), self._operand(right, left, facts)
        return np.where(np.isnan(one + another), np.nan, _OPERATORS[sign](one, another))

    def _operand(self, term: _Term, beside: _Term, facts: Facts) -> Values:
        """A number is read as what it is compared with."""
        name = beside.lower() if isinstance(beside, Token) else ""
        if name == "dice":
            if not re.fullmatch("[1-6]{2}", str(term)):
                self._refuse(cast(Token, beside), "compare the dice with a roll such as 31")
            return np.asarray(roll_code(read_dice(str(term))), float)
        if name in _CHANCES and _is_a_number(term) and _number(term) > 1:
            self._refuse(term, "a chance runs from 0 to 1, or from 0% to 100%")
        return self._value(term, facts)

    def _call(self, name: Token, argument: _Term, facts: Facts) -> Values:
        if (known := self._known(name, ["abs", *_POINTS])) == "abs":
            return np.abs(self._value(argument, facts))
        if str(argument) not in map(str, range(OFF, BAR + 1)):
            self._refuse(name, f"{known} takes a point from 1 to 24, 25 for the bar, or 0 for off")
        (when, side), point = _POINTS[known], int(str(argument))
        return facts.count(when, lambda boards: boards[..., side, point])

    def _known(self, name: Token, names: Container[str]) -> str:
        if (typed := name.lower()) not in names:
            spellings = [*_NAMES, *(f"{each}(N)" for each in ("abs", *_POINTS))]
            meant = f"played.{typed}" if typed in _OF_A_PLAY else typed
            [nearest] = get_close_matches(meant, spellings, 1, 0)
            advice = "takes no parentheses" if typed in _NAMES else f'is unknown; try "{nearest}"'
            self._refuse(name, f"{excerpt(name)} {advice}")
        return typed

    def _refuse(self, place: Token | int, message: str) -> NoReturn:
        at, length = (place, 1) if isinstance(place, int) else (place.start_pos or 0, len(place))
        start = max(0, at - _QUOTED)
        quote, pointer = self._text[start : at + _QUOTED], "^" * min(length, _QUOTED)
        raise InputError(f"in --where, {message}\n  {quote}\n  {' ' * (at - start)}{pointer}")


def _is_a_number(term: _Term) -> TypeGuard[Token]:
    return isinstance(term, Token) and term.type == "NUMBER"


def _number(text: str) -> Values:
    return np.asarray(float(text.rstrip("%")) / (100 if text.endswith("%") else 1))


def _both(one: Values, another: Values) -> Values:
    """What is false stays false, even beside what is unknown."""
    return np.where((one == 0) | (another == 0), 0, one * another)
