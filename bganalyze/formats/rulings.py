"""Finds the comments that let an irregularity stand, and marks the entries that they cover."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bganalyze.record import (
    STAND_IN,
    STANDS,
    Entry,
    GameRecord,
    Record,
    ResultEntry,
    RollEntry,
    SetupEntry,
)
from bganalyze.rules.cube import LEFT
from bganalyze.rules.spelling import write_dice

_RULING = re.compile(rf"{STANDS}\s*($|[:,.;(-])", re.IGNORECASE)
_PLACE = re.compile(r"game (\d{1,4}),? move (\d{1,4})", re.IGNORECASE)
_ILLEGAL = re.compile(r"(?<!\bno )(?<!\bnot )(?<!\bnot an )illegal", re.IGNORECASE)
SCORE_LINE = -1  # the index of the "entry" before the first


def mark_rulings(record: Record) -> Record:
    boxed = _boxed_rows(record)
    for game in record.games:
        covered = under_a_ruling(game)
        commented = (game.entries[index] for index in covered - {SCORE_LINE})
        for entry in (*_in_rows(game.entries, boxed.get(game.number)), *commented):
            entry.stands = True
        game.score_stands = SCORE_LINE in covered
        _mark_stand_ins(game)
    return record


def _mark_stand_ins(game: GameRecord) -> None:
    for after, text in game.comments:
        for entry in reversed(game.entries[max(0, after - 2) : after]):
            if not isinstance(entry, RollEntry) or entry.play or entry.is_stand_in:
                continue
            if text == STAND_IN.format(write_dice(entry.dice)):
                entry.is_stand_in = True
                break


def _boxed_rows(record: Record) -> dict[int, set[int]]:
    """The rows, by game number, that a boxed "Game 2, Move 9: illegal play" declares."""
    remarks = record.comments + [comment.text for game in record.games for comment in game.comments]
    rows: dict[int, set[int]] = {}
    for is_box, lines in groupby(remarks, lambda remark: remark.startswith("|")):
        # A box breaks its sentences over lines, and may hold a remark on each of several moves.
        before, *parts = _PLACE.split(" ".join(lines).replace("|", " ") if is_box else "")
        for game, row, remark in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if _ILLEGAL.search(before + remark if len(parts) == 3 else remark):
                rows.setdefault(int(game), set()).add(int(row))
    return rows


def _in_rows(entries: Sequence[Entry], rows: set[int] | None) -> Iterator[Entry]:
    row = 0
    for entry in entries if rows else ():
        if not isinstance(entry, SetupEntry):
            row += entry.seat == LEFT or row == 0
            if rows and row in rows and isinstance(entry, RollEntry):
                yield entry


def under_a_ruling(game: GameRecord) -> set[int]:
    """The entries, by index, in the row above each `stands` comment."""
    covered = set()
    for after, text in game.comments:
        if after <= len(game.entries) and _RULING.match(text):
            covered.add(after - 1)
            if after > 1 and _share_a_row(game.entries[after - 2], game.entries[after - 1]):
                covered.add(after - 2)
    return covered


def _share_a_row(first: Entry, second: Entry) -> bool:
    if isinstance(first, SetupEntry) or isinstance(second, SetupEntry):
        return False
    is_beside = bool(first.span and second.span and first.span.line == second.span.line)
    return is_beside or (first.seat == LEFT != second.seat and not isinstance(second, ResultEntry))
