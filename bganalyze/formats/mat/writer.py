"""Writes a tidied record as a transcript, in the layout that other programs read."""

import re
from collections.abc import Iterator
from textwrap import wrap

from bganalyze.formats.mat.syntax import snowie_fields
from bganalyze.formats.tags import descriptive_tags, tag_line, tags_for_rules
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    Entry,
    GameRecord,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    tag_key,
)
from bganalyze.rules.cube import CENTRED, LEFT, RIGHT, SEATS, Cube, Seat, other
from bganalyze.rules.ids import write_board
from bganalyze.rules.plays import Notation, write_dice, write_play, write_steps
from bganalyze.words import count_of

_LEFT_COLUMN, _RIGHT_COLUMN, _SHORTEST_ROW = 5, 39, 16
_LONGEST_NAME, _LONGEST_COMMENT = 80, 900  # GNU Backgammon reads 1,024 bytes of a line


def write_mat(record: Record, notation: Notation) -> str:
    names = _names(record)
    tags = descriptive_tags(record)
    if not any(tag_key(tag) == "player1" for tag, _ in tags):
        tags += [("Player 1", names[LEFT]), ("Player 2", names[RIGHT])]
    auto_doubles = max(_automatic_doubles(record), record.rules.auto_doubles)
    tags += tags_for_rules(record.rules._replace(auto_doubles=auto_doubles)).items()
    lines = [f"; {tag_line(tag, value[:_LONGEST_COMMENT])}" for tag, value in tags]
    lines += [
        f"; {piece}" for comment in record.comments for piece in wrap(comment, _LONGEST_COMMENT)
    ]
    body = ["", f"{record.rules.length} point match"]
    for game in record.games:
        rows, places = _rows(game, record, notation)
        body += ["", *_title(game, record, names), *rows]
        # GNU Backgammon stumbles over a comment inside a game, so the header names their places.
        lines += [
            f"; [Game {game.number}, Move {places[min(after, len(game.entries))]}: {piece}]"
            for after, text in game.comments
            for piece in wrap(text, _LONGEST_COMMENT)
        ]
    return "\n".join(map(_trimmed, lines + body)) + "\n"


def lost_in_mat(record: Record) -> Iterator[str]:
    """What a transcript cannot hold."""
    for name, written in zip(record.players, _names(record), strict=True):
        if name != written:
            yield f'the name "{name}" cannot stand in a score line, and is written "{written}"'
    if _automatic_doubles(record):
        yield "a transcript does not mark automatic doubles; only the cube values show them"
    if any(len(value) > _LONGEST_COMMENT for _, value in descriptive_tags(record)):
        yield f"tags are cut to {_LONGEST_COMMENT} characters"


def _trimmed(line: str) -> str:
    """In a very short row, GNU Backgammon finds the right cell of the row before. So pad it."""
    line = line.rstrip()
    return line.ljust(_SHORTEST_ROW) if re.match(r" *\d+\)", line) else line


def _names(record: Record) -> list[str]:
    """A colon ends a name, a comma starts a rating, and an empty name crashes GNU Backgammon."""
    names = (re.sub(r":|,(?=[\s\d.]*$)|^[\s;#|]+|(?<=^\d)\)", " ", n) for n in record.players)
    return [
        " ".join(name.split())[:_LONGEST_NAME] or f"Player {seat + 1}"
        for seat, name in zip(SEATS, names, strict=True)
    ]


def _automatic_doubles(record: Record) -> int:
    """The most that any game has."""
    cubes = (e.cube for game in record.games for e in game.entries if isinstance(e, SetupEntry))
    return max((cube.exponent for cube in cubes if cube and cube.owner is None), default=0)


def _two_columns(left: str, right: str) -> str:
    return f"{left:<{_RIGHT_COLUMN - 2}}  {right}"


def _title(game: GameRecord, record: Record, names: list[str]) -> list[str]:
    score, marker = game.score or (0, 0), ""
    # Anywhere else the Crawford game follows from the score.
    if game is record.games[0] and record.rules.is_match_point(score) and record.rules.crawford:
        marker = " (Crawford)" if game.crawford else " (post-Crawford)"
    left, right = (f"{names[seat]} : {score[seat]}" for seat in SEATS)
    # A wide gap, even after a long name, shows a reader that the columns have not been squeezed.
    return [f" Game {game.number}{marker}", _two_columns(f" {left} ", right)]


def _rows(game: GameRecord, record: Record, notation: Notation) -> tuple[list[str], list[int]]:
    """The rows, and for each count of entries how many of them are written: not all are."""
    lines: list[str] = []
    places = [0]
    row, last_seat, cube = 0, RIGHT, CENTRED
    for index, entry in enumerate(game.entries):
        cube = _cube_after(entry, cube)
        if isinstance(entry, SetupEntry):
            if text := _set_position(entry, record, is_first=index == 0):
                lines.append(text)
            last_seat = RIGHT
        elif text := _cell(index, cube, game, record, notation):
            seat: Seat = entry.seat or LEFT
            if seat == RIGHT and last_seat == LEFT:
                lines[-1] = _two_columns(lines[-1], text)
            else:
                row += not isinstance(entry, ResultEntry)
                label = " " * _LEFT_COLUMN if isinstance(entry, ResultEntry) else f"{row:3}) "
                lines.append(label + text if seat == LEFT else _two_columns(label, text))
            last_seat = seat
        places.append(places[-1] + bool(text))
    return lines, places


def _cube_after(entry: Entry, cube: Cube) -> Cube:
    """An illegal-play record states the cube. If play goes on after an offer, it was taken."""
    if isinstance(entry, DoubleEntry):
        return cube.taken_by(other(entry.seat))
    if isinstance(entry, BeaverEntry):
        return Cube(cube.value * 2, cube.owner)
    return entry.cube or cube if isinstance(entry, SetupEntry) else cube


def _set_position(setup: SetupEntry, record: Record, is_first: bool) -> str:
    position, cube = setup.position or record.rules.variant.start, setup.cube or CENTRED
    if is_first and position == record.rules.variant.start and cube.owner is None:
        return ""
    exponent = 0 if cube.owner is None else -cube.exponent if cube.owner == LEFT else cube.exponent
    return f"; Set Pos={write_board(position)}/{exponent}"


def _cell(index: int, cube: Cube, game: GameRecord, record: Record, notation: Notation) -> str:
    match entry := game.entries[index]:
        case RollEntry(seat, dice, play) if entry.illegal_board and not play and not entry.no_play:
            following = game.entries[index + 1] if index + 1 < len(game.entries) else None
            next_dice = following.dice if isinstance(following, RollEntry) else (0, 0)
            fields = snowie_fields(entry.illegal_board, seat, cube, next_dice, game, record)
            return f"{write_dice(dice)}: Illegal play ({fields})"
        case RollEntry(_, dice, play):
            spell = write_steps if entry.illegal_board else write_play
            return f"{write_dice(dice)}: {spell(play, notation)}"
        case DoubleEntry(_, value):
            return f" Doubles => {value}"
        case BeaverEntry(_, value):
            is_raccoon = isinstance(game.entries[index - 1], BeaverEntry)
            return f" {'Raccoons' if is_raccoon else 'Beavers'} => {value}"
        case TakeEntry():
            return " Takes"
        case PassEntry():
            return " Drops"
        case ResignationEntry(ends_match=True):
            return " Resigns match"
        case ResignationEntry() if index and isinstance(game.entries[index - 1], DoubleEntry):
            return " Resigns"
        case ResultEntry(_, points, ends_match):
            won = f" Wins {count_of(points, 'point').replace(',', '')}"
            return f"{won} and the match" if ends_match else won
    return ""
