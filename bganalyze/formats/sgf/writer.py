"""Writes a tidied record as SGF."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from operator import attrgetter

from bganalyze.formats.replayed import ReplayedGame, lost_depths
from bganalyze.formats.sgf.analysis import cube_properties, roll_properties
from bganalyze.formats.sgf.syntax import (
    AFTER,
    BEFORE,
    COLOURS,
    TAG_PROPERTIES,
    escape,
    letter_of,
    letters_of,
)
from bganalyze.formats.tags import ANALYST, descriptive_tags, tag_line, tags_for_rules
from bganalyze.record import (
    BeaverEntry,
    CubeEntry,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    PassEntry,
    Record,
    ResignationEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    tag_key,
)
from bganalyze.rules.cube import LEFT, SEATS, Seat, other
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import BAR, Position, Variant
from bganalyze.version import VERSION

_VARIANTS = {
    Variant.NACKGAMMON: "Nackgammon",
    Variant.HYPERGAMMON_1: "Hypergammon1",
    Variant.HYPERGAMMON_2: "Hypergammon2",
    Variant.HYPERGAMMON: "Hypergammon3",
}
_WORDS = {DoubleEntry: "double", BeaverEntry: "double", TakeEntry: "take", PassEntry: "drop"}


def write_sgf(record: Record) -> str:
    # A game whose number does not rise would be read as the start of another match.
    numbers = accumulate((game.number for game in record.games), lambda last, n: max(last + 1, n))
    games = (replace(game, number=n) for game, n in zip(record.games, numbers, strict=True))
    return "".join(
        "(" + "\n".join(_nodes(record, game, is_first=index == 0)) + ")\n"
        for index, game in enumerate(games)
    )


def _property(name: str, value: str) -> str:
    return f"{name}[{escape(value)}]" if value else ""


def _nodes(record: Record, game: GameRecord, is_first: bool) -> list[str]:
    """GNU Backgammon reads a comment only on a move or a board, so each goes on the nearest."""
    nodes = [_root(record, game) + (_heading(record) if is_first else "")]
    homes: list[int | None] = [None]  # for each count of entries, the node of the last
    for index, entry in enumerate(game.entries):
        new = list(_entry_nodes(entry, _next_seat(game, index)))
        if new and isinstance(game, ReplayedGame):
            new[0] += _analysis(game, index)
        offset = 0 if isinstance(entry, SetupEntry) else len(new) - 1
        homes.append(len(nodes) + offset if new else None)
        nodes += new
    if hint := _hint(game):
        nodes.append(hint)
    known = [home for home in homes if home] or [0]
    remarks: dict[int, list[str]] = {}
    for after, text in sorted(game.comments, key=attrgetter("after")):
        if home := homes[min(after, len(game.entries))]:
            remarks.setdefault(home, []).append(text)
        elif after:
            remarks.setdefault(known[-1], []).append(AFTER + text)
        else:
            remarks.setdefault(known[0], []).append(BEFORE + text)
    return [node + _property("C", "\n".join(remarks.get(at, []))) for at, node in enumerate(nodes)]


def _analysis(game: ReplayedGame, index: int) -> str:
    entry = game.entries[index]
    if isinstance(entry, RollEntry):
        return roll_properties(game.turns[index]) if index in game.turns else ""
    if not isinstance(entry, CubeEntry):
        return ""
    turn = game.turns.get(index if isinstance(entry, DoubleEntry) else index - 1)
    return cube_properties(turn, entry.action) if turn else ""


def _hint(game: GameRecord) -> str:
    """The analysis of a position before the roll. GNU Backgammon keeps it on a double."""
    turn = game.waiting if isinstance(game, ReplayedGame) and game.is_position else None
    if not (turn and turn.cube):
        return ""
    return f";{COLOURS[turn.state.seat]}[double]{cube_properties(turn, 'double')}"


def _root(record: Record, game: GameRecord) -> str:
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


def _next_seat(game: GameRecord, index: int) -> Seat:
    following = game.entries[index + 1] if index + 1 < len(game.entries) else None
    if not following and isinstance(game, ReplayedGame) and game.waiting:
        return game.waiting.state.seat
    return following.seat if isinstance(following, RollEntry | DoubleEntry) else LEFT


def _board_node(position: Position, on_roll: Seat) -> str:
    """`position` is seen by the left player."""
    sides = (
        f"A{COLOURS[seat]}"
        + "".join(f"[{letter_of(point, seat)}]" * side[point] for point in range(1, BAR + 1))
        for seat, side in zip(SEATS, position, strict=True)
        if any(side[1:])
    )
    return f";PL[{COLOURS[on_roll]}]AE[a:y]" + "".join(sides)


def _entry_nodes(entry: Entry, next_seat: Seat) -> Iterator[str]:
    match entry:
        case RollEntry(seat, dice) if entry.illegal_board or entry.no_play is NoPlay.HIDDEN:
            yield f";PL[{COLOURS[seat]}]DI[{write_dice(dice)}]"
            if after := entry.illegal_board:
                yield _board_node(after if seat == LEFT else after.flipped(), other(seat))
        case RollEntry(seat, dice, play):
            yield f";{COLOURS[seat]}[{write_dice(dice)}{letters_of(play, seat)}]"
        case DoubleEntry() | BeaverEntry() | TakeEntry() | PassEntry():
            yield f";{COLOURS[entry.seat]}[{_WORDS[type(entry)]}]"
        case SetupEntry(position, cube):
            if position:
                yield _board_node(position, next_seat)
            if cube:
                yield f";CV[{cube.value}]"
                yield f";CP[{'c' if cube.owner is None else COLOURS[cube.owner].lower()}]"


def lost_in_sgf(record: Record) -> Iterator[str]:
    rolls = (e for game in record.games for e in game.entries if isinstance(e, RollEntry))
    if any(roll.illegal_board and roll.play for roll in rolls):
        yield "SGF keeps the board after an illegal play, not its steps"
    yield from lost_depths(record, set())
