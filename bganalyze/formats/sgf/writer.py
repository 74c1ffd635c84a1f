"""Writes a canonical record as SGF, with the analysis if it was replayed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from bganalyze.formats.replayed import ReplayedGame, lost_depths, replayed_games
from bganalyze.formats.sgf import syntax
from bganalyze.formats.sgf.analysis import cube_properties, roll_properties
from bganalyze.formats.sgf.syntax import COLOURS, TAG_PROPERTIES
from bganalyze.formats.tags import ANALYST, descriptive_tags, tag_line, tags_for_rules
from bganalyze.record import (
    CubeEntry,
    NoPlay,
    Record,
    ResignationEntry,
    RollEntry,
    SetupEntry,
    tag_key,
)
from bganalyze.rules.cube import LEFT, SEATS, Seat, other
from bganalyze.rules.game import CubeAction
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import BAR, Position, Variant
from bganalyze.version import VERSION

_VARIANTS = {
    Variant.NACKGAMMON: "Nackgammon",
    Variant.HYPERGAMMON_1: "Hypergammon1",
    Variant.HYPERGAMMON_2: "Hypergammon2",
    Variant.HYPERGAMMON: "Hypergammon3",
}
_WORDS = {"double": "double", "beaver": "double", "take": "take", "pass": "drop"}


def write_sgf(record: Record) -> str:
    trees, number = list[str](), -1
    for game in replayed_games(record):
        # A game whose number does not rise would be read as the start of another match.
        game.number = number = max(game.number, number + 1)
        root = _root(record, game) + ("" if trees else _heading(record))
        trees.append("(" + "\n".join(_nodes(root, game)) + ")\n")
    return "".join(trees)


def lost_in_sgf(record: Record) -> Iterator[str]:
    rolls = (e for game in record.games for e in game.entries if isinstance(e, RollEntry))
    if any(roll.illegal_board and roll.play for roll in rolls):
        yield "SGF keeps the board after an illegal play, not its steps"
    yield from lost_depths(record, set())


def _property(name: str, value: str) -> str:
    return f"{name}[{syntax.escape(value)}]" if value else ""


def _nodes(root: str, game: ReplayedGame) -> list[str]:
    """GNU Backgammon reads a comment only on a move or a board, so each goes on the nearest."""
    nodes, homes = [root], {}  # by a count of entries, the node that the last of them has
    for index, entry in enumerate(game.entries):
        if new := list(_entry_nodes(game, index)):
            homes[index + 1] = len(nodes) + (0 if isinstance(entry, SetupEntry) else len(new) - 1)
            nodes += new
    if hint := _hint(game):
        nodes.append(hint)
    remarks = defaultdict(list)
    for after, text in sorted(game.comments, key=attrgetter("after")):
        if home := homes.get(min(after, len(game.entries))):
            remarks[home].append(text)
        elif after:
            remarks[max(homes.values(), default=0)].append(syntax.AFTER + text)
        else:
            remarks[min(homes.values(), default=0)].append(syntax.BEFORE + text)
    return [node + _property("C", "\n".join(remarks[at])) for at, node in enumerate(nodes)]


def _hint(game: ReplayedGame) -> str:
    """The analysis of a position before the roll. GNU Backgammon keeps it on a double."""
    if not (game.is_position and (turn := game.waiting) and turn.cube):
        return ""
    return f";{COLOURS[turn.state.seat]}[double]{cube_properties(turn, CubeAction.DOUBLE)}"


def _root(record: Record, game: ReplayedGame) -> str:
    rules, score, result = record.rules, game.score or (0, 0), game.result
    winner = (result and result.seat) or LEFT
    words = {
        "NoCube": rules.cube_limit == 1,
        "Crawford": rules.crawford and not rules.is_money,
        "CrawfordGame": game.crawford,
        "Jacoby": rules.jacoby and rules.is_money,
        _VARIANTS.get(rules.variant, ""): rules.variant in _VARIANTS,
    }
    resigned = "R" if any(isinstance(entry, ResignationEntry) for entry in game.entries) else ""
    # GNU Backgammon needs `R` in the result, so a forfeit is noted beside the score.
    is_cut_short = result and result.ends_match and result.points < rules.away(score, winner)
    return (
        f";FF[4]GM[6]CA[UTF-8]AP[bganalyze:{VERSION}]"
        f"MI[length:{rules.length}][game:{max(game.number, 1) - 1}][ws:{score[0]}][bs:{score[1]}]"
        + ("[forfeit:1]" if is_cut_short or game.states_a_forfeit else "")
        + ("[hint:1]" if _hint(game) else "")
        + _property("PW", record.players[0])
        + _property("PB", record.players[1])
        + _property("RU", ":".join(word for word, applies in words.items() if applies))
        + (f"RE[{COLOURS[winner]}+{result.points}{resigned}]" if result else "")
    )


def _heading(record: Record) -> str:
    """The tags that SGF has a property for, and a game comment that holds the rest."""
    own = {name: record.tag(tag) for name, tag in TAG_PROPERTIES.items()}
    is_plain_date = re.fullmatch(r"\d{4}[.-]\d\d[.-]\d\d", own["DT"])
    own["DT"] = own["DT"].replace(".", "-") if is_plain_date else ""
    placed = {tag_key(TAG_PROPERTIES[name]) for name, value in own.items() if value}
    placed -= {tag_key(tag) for tag, _ in record.earlier_tags}
    tags = [*descriptive_tags(record), *tags_for_rules(record.rules).items()]
    tags += [(ANALYST, record.analyst)] if record.analyst else []
    lines = [tag_line(tag, value) for tag, value in tags if tag_key(tag) not in placed]
    own["GC"] = "\n".join(lines + record.comments)
    return "".join(_property(name, value) for name, value in own.items())


def _entry_nodes(game: ReplayedGame, index: int) -> Iterator[str]:
    turn = game.analysis_of(index)
    match entry := game.entries[index]:
        case RollEntry(seat, dice, play):
            analysis = roll_properties(turn) if turn else ""
            if entry.illegal_board or entry.no_play is NoPlay.HIDDEN:
                yield f";PL[{COLOURS[seat]}]DI[{write_dice(dice)}]{analysis}"
            else:
                letters = syntax.letters_of(play, seat)
                yield f";{COLOURS[seat]}[{write_dice(dice)}{letters}]{analysis}"
            if entry.illegal_board:
                yield _board_node(entry.illegal_board.from_side(seat), other(seat))
        case CubeEntry(seat):
            analysis = cube_properties(turn, entry.action) if turn else ""
            yield f";{COLOURS[seat]}[{_WORDS[entry.action]}]{analysis}"
        case SetupEntry(position, cube):
            if position:
                yield _board_node(position, _on_roll_after(game, index))
            if cube:
                yield f";CV[{cube.value}]"
                yield f";CP[{'c' if cube.owner is None else COLOURS[cube.owner].lower()}]"


def _on_roll_after(game: ReplayedGame, index: int) -> Seat:
    match game.entries[index + 1 : index + 2]:
        case [RollEntry(seat) | CubeEntry(seat, action=CubeAction.DOUBLE)]:
            return seat
    return turn.state.seat if (turn := game.turns.get(index + 1)) else LEFT


def _board_node(position: Position, on_roll: Seat) -> str:
    """`position` is seen by the left player."""
    node = f";PL[{COLOURS[on_roll]}]AE[a:y]"
    for seat, side in zip(SEATS, position, strict=True):
        checkers = (point for point in range(1, BAR + 1) for _ in range(side[point]))
        if values := "".join(f"[{syntax.letter_of(point, seat)}]" for point in checkers):
            node += f"A{COLOURS[seat]}{values}"
    return node
