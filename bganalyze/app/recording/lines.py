"""A game as the lines that would type it in, so that they can be changed and entered again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bganalyze.diagnostics import Code
from bganalyze.errors import InputError
from bganalyze.formats.tags import mark_rulings
from bganalyze.record import (
    STANDS,
    CubeEntry,
    Entry,
    GameRecord,
    NoPlay,
    Record,
    ResignationEntry,
    RollEntry,
    SetupEntry,
)
from bganalyze.replay.match import Game
from bganalyze.replay.replayer import replay
from bganalyze.rules.cube import LEFT, Players, Seat
from bganalyze.rules.ids import write_board
from bganalyze.rules.plays import DANCE, write_dice, write_steps
from bganalyze.rules.score import Win


class Line(NamedTuple):
    text: str
    move: int | None = None  # its number in the game. A resignation counts as the last.
    seat: Seat | None = None


def lines_of(game: GameRecord, heading: Record) -> list[Line]:
    """`game` is canonical. Its result is left out where the moves give it."""
    copy = replace(game, entries=[replace(entry) for entry in game.entries])
    match = replay(mark_rulings(replace(heading, games=[copy], comments=[])))
    standing = {
        found.entry_index
        for found in match.diagnostics
        if found.code.can_stand or found.code is Code.DECLARED_ILLEGAL_PLAY
    }
    lines, moves = list(_remarks(game, 0)), 0
    for index, entry in enumerate(game.entries):
        text = _text(entry, match.games[0], heading.players, index in standing)
        if isinstance(entry, SetupEntry):
            lines.append(Line(text))
        elif text:
            lines.append(
                Line(
                    f"{text} {STANDS}" if index in standing else text,
                    moves := moves + 1,
                    entry.seat,
                )
            )
        lines += _remarks(game, index + 1)
    return lines


def _remarks(game: GameRecord, after: int) -> Iterator[Line]:
    for place, text in game.comments:
        if min(place, len(game.entries)) == after and text != STANDS:
            yield from (Line(f"; {piece}") for piece in text.splitlines())


def _text(entry: Entry, game: Game, players: Players, stands: bool) -> str:
    if isinstance(entry, SetupEntry):
        position, cube = entry.position or game.rules.variant.start, entry.cube or game.start.cube
        if cube.owner is None and cube.value > 1:
            raise InputError(
                f"game {game.number} has an automatic double, which cannot be typed in"
            )
        exponent = -cube.exponent if cube.owner == LEFT else cube.exponent
        return f"; Set Pos={write_board(position)}/{exponent}"
    name = players[entry.seat or LEFT]
    if isinstance(entry, RollEntry):
        if entry.illegal_board and not entry.play and not entry.no_play:
            raise InputError(f"game {game.number} has an illegal play with no steps to type in")
        blank = "??" if entry.no_play is NoPlay.HIDDEN else DANCE
        return f"{name}: {write_dice(entry.dice)} {write_steps(entry.play) or blank}"
    if isinstance(entry, CubeEntry):
        return f"{name}: {entry.action}"
    if isinstance(entry, ResignationEntry):
        size = {game.cube * win: win.name.lower() for win in Win}.get(game.points)
        return (
            f"{name} resigns {'the match' if entry.ends_match else size or f'{game.points} points'}"
        )
    return f"{name} wins {game.points} points" if stands else ""
