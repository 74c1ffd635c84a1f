"""Reads a BGBlitz match into a record. Green is the left seat."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from enum import IntEnum
from typing import Any

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.bgf import schema
from bganalyze.formats.bgf.analysis import BgfAnalysis
from bganalyze.formats.bgf.container import damaged, read_content
from bganalyze.record import (
    BeaverEntry,
    Comment,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, Cube, Seat, is_cube_value, other
from bganalyze.rules.dice import FACES
from bganalyze.rules.position import BAR, Position, Variant, side_with
from bganalyze.rules.score import Rules, Score

_SEATS = {-1: LEFT, 1: RIGHT}
_NOT_A_ROLL = 7  # as the green die. The red one is then an `_Action`.


class _Action(IntEnum):
    DOUBLE = 1
    TAKE = 2
    PASS = 3
    WIN = 4
    DANCE = 5
    RESIGN = 9


def read_bgf(data: bytes) -> Record:
    match = schema.Match.read(read_content(data), "the match")
    games = [schema.Game.read(game, f"game {n}") for n, game in enumerate(match.games, 1)]
    if not games:
        raise UnreadableError("this .bgf file holds no game", Code.NOT_A_MATCH)
    _refuse_endless_text(match, games)
    tags = {
        "Event": _lines(match.event),
        "Site": _lines(match.site) or _lines(match.location),
        "Round": _lines(match.round),
        "EventDate": list(map(_year_first, _lines(match.date))),
    }
    rules = _rules(match, games[0].initial)
    scores = [(game.score_green, game.score_red) for game in games]
    next_scores = [*scores[1:], (match.final_green, match.final_red)]
    return Record(
        format="bgf",
        players=(match.name_green or "", match.name_red or ""),
        rules=rules,
        tags={tag: " ".join(lines) for tag, lines in tags.items() if lines},
        comments=_lines(match.comment),
        games=[
            _game(game, number, rules, next_scores[number - 1], game is games[-1])
            for number, game in enumerate(games, 1)
        ],
    )


def _refuse_endless_text(match: schema.Match, games: list[schema.Game]) -> None:
    texts = [match.event, match.site, match.location, match.round, match.date, match.comment]
    for game in games:
        texts += [game.comment, *(m.get("comment") for m in game.moves if isinstance(m, dict))]
    length = sum(len(part) for text in filter(None, texts) for part in _parts(text))
    limits.refuse_above(limits.BGF_TEXT, length, "the length of the comments and tags")


def _parts(text: Any) -> list[str]:
    """A text is one string, a list of them, or nothing."""
    return [part for part in (text if isinstance(text, list) else [text]) if isinstance(part, str)]


def _lines(text: Any) -> list[str]:
    lines = (line.strip() for part in _parts(text) for line in part.splitlines())
    return list(filter(None, lines))


def _year_first(date: str) -> str:
    """BGBlitz dates a match of its own in the computer's language, as in `Nov 2, 2025`."""
    for layout in ("%b %d, %Y", "%d %b %Y", "%d.%m.%Y"):
        with suppress(ValueError):
            return f"{datetime.strptime(date, layout):%Y.%m.%d}"
    return date


def _rules(match: schema.Match, start: schema.Start | None) -> Rules:
    length = max(match.matchlen, 0)
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length")
    if start and start.egyptian:
        message = "this match has the Egyptian rule, which allows only five checkers on a point"
        raise UnreadableError(message, Code.UNSUPPORTED_VARIANT)
    variants = (each for each in Variant if start and each.start == _board(start, each))
    limit = match.cube_limit if match.cube_limit > 0 else None
    return Rules(
        length,
        next(variants, Variant.BACKGAMMON),
        crawford=match.use_crawford,
        jacoby=match.use_jacoby and not length,
        beavers=match.use_beaver and not length,
        cube_limit=limit if match.use_cube else 1,
    )


def _board(start: schema.Start, variant: Variant) -> Position:
    """Red's points from 1 to 24, with green's checkers positive, and then green's bar and red's."""
    counts = dict(enumerate(start.points[: BAR - 1], 1))
    green = {BAR - point: count for point, count in counts.items() if count > 0}
    red = {point: -count for point, count in counts.items() if count < 0}
    green[BAR], red[BAR] = map(abs, start.points[BAR - 1 : BAR + 1])
    return Position(side_with(green, variant.checkers), side_with(red, variant.checkers))


def _setup(start: schema.Start, variant: Variant) -> list[Entry]:
    if not is_cube_value(start.cube):
        raise damaged("a cube value is impossible")
    position, cube = _board(start, variant), Cube(start.cube, _SEATS.get(start.cube_owner))
    return [] if (position, cube) == (variant.start, Cube()) else [SetupEntry(position, cube)]


def _game(
    game: schema.Game, number: int, rules: Rules, next_score: Score, is_last: bool
) -> GameRecord:
    is_marked = rules.crawford and not rules.is_money
    record = GameRecord(
        number,
        score=(game.score_green, game.score_red),
        crawford=game.is_crawford if is_marked else None,
        entries=_setup(game.initial, rules.variant) if game.initial else [],
        comments=[Comment(0, line) for line in _lines(game.comment)],
    )
    entries, winner = record.entries, None
    for content in game.moves:
        move = schema.Move.read(content, f"a move of game {number}")
        if (move.green, move.red) == (_NOT_A_ROLL, _Action.WIN):
            winner = _SEATS[move.player]
        elif entry := _entry(move, entries[-1] if entries else None):
            entries.append(entry)
        record.comments += [Comment(len(entries), line) for line in _lines(move.comment)]
    gains = next_score[LEFT] - game.score_green, next_score[RIGHT] - game.score_red
    if winner is None and min(gains) == 0 < max(gains):
        winner = gains.index(max(gains))
    if winner is not None:
        # BGBlitz may leave the points at 0, and then only the next score has them.
        points = game.won_points if game.won_points > 0 else gains[winner]
        entries += _result(game, winner, points, is_last)
    return record


def _entry(move: schema.Move, last: Entry | None) -> Entry | None:
    """None for a marker that changes nothing in the game."""
    seat = _SEATS[move.player]
    is_analysed = move.equity or move.move_analysis
    analysis = BgfAnalysis(move.equity, move.move_analysis, move.luck, move.ply)
    stored = analysis if is_analysed else None
    if move.green != _NOT_A_ROLL:
        return RollEntry(seat, _dice(move.red, move.green), move.steps, analysis=stored)
    match move.red:
        case _Action.DANCE:
            dice = _dice(*move.origins[:1], *move.targets[:1])
            return RollEntry(seat, dice, no_play=NoPlay.DANCE, analysis=stored)
        case _Action.DOUBLE if isinstance(last, DoubleEntry | BeaverEntry):
            return BeaverEntry(seat)
        case _Action.DOUBLE:
            return DoubleEntry(seat, analysis=stored)
        case _Action.TAKE:
            return TakeEntry(seat)
        case _Action.PASS:
            return PassEntry(seat)
        case _Action.RESIGN:
            return ResignationEntry(seat)
    return None


def _dice(*faces: int) -> tuple[int, int]:
    if len(faces) != 2 or not all(face in FACES for face in faces):
        raise damaged("a roll is not two dice from 1 to 6")
    return faces[0], faces[1]


def _result(game: schema.Game, winner: Seat, points: int, is_last: bool) -> Iterator[Entry]:
    is_forfeit = game.was_forfeit or game.lost_on_time
    if is_forfeit or game.was_resignation or points <= 0:
        yield ResignationEntry(other(winner), ends_match=is_forfeit and is_last)
    if points > 0:
        yield ResultEntry(winner, points)
