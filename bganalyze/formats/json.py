"""Reads and writes the JSON match, which docs/formats.md describes.

Users keep these files, so every later release must read version 1 as it stands here.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from bganalyze import record
from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.tags import ANY_NUMBER_OF_AUTO_DOUBLES, descriptive_tags, states_a_rule
from bganalyze.rules.cube import Cube, is_cube_value
from bganalyze.rules.game import CubeAction
from bganalyze.rules.ids import read_board, write_board
from bganalyze.rules.plays import Step
from bganalyze.rules.position import Position, Variant
from bganalyze.rules.score import Rules

FORMAT, VERSION = "bganalyze-match", 1

_Seat = Annotated[int, Field(ge=0, le=1)]
_Die = Annotated[int, Field(ge=1, le=6)]
_Point = Annotated[int, Field(ge=0, le=25)]
_Count = Annotated[int, Field(ge=0, le=limits.NUMBER)]
_Positive = Annotated[int, Field(ge=1, le=limits.NUMBER)]
_Board = Annotated[str, Field(pattern=r"^[-a-pA-P]{26}$")]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Roll(_Model):
    type: Literal["roll"]
    seat: _Seat
    dice: tuple[_Die, _Die]
    play: list[tuple[_Point, _Point]] = Field(default=[], max_length=30)
    hits: list[_Point] = []
    blank: record.NoPlay | None = None
    illegal_board: _Board | None = None


class _CubeAction(_Model):
    type: Literal["double", "beaver", "take", "pass"]
    seat: _Seat
    value: _Count | None = None


class _Resignation(_Model):
    type: Literal["resign"]
    seat: _Seat
    ends_match: bool = False


class _Result(_Model):
    type: Literal["result"]
    seat: _Seat
    points: _Count
    ends_match: bool = False


class _Setup(_Model):
    type: Literal["setup"]
    board: _Board | None = None
    cube: _Positive | None = None
    cube_owner: _Seat | None = None

    @model_validator(mode="after")
    def _check_cube(self) -> Self:
        if self.cube and not is_cube_value(self.cube):
            raise ValueError("the cube must be a power of two")
        return self


_Entry = _Roll | _CubeAction | _Resignation | _Result | _Setup


class _Comment(_Model):
    after: _Count
    text: str


class _Game(_Model):
    number: _Count
    score: tuple[_Count, _Count] | None = None
    crawford: bool | None = None
    entries: list[Annotated[_Entry, Field(discriminator="type")]] = Field(fail_fast=True)
    comments: list[_Comment] = Field(default=[], fail_fast=True)


class _Rules(_Model):
    length: Annotated[int, Field(ge=0, le=limits.MATCH_LENGTH)]
    variant: Variant = Variant.BACKGAMMON
    crawford: bool = True
    jacoby: bool = False
    beavers: bool | None = None
    auto_doubles: Annotated[int, Field(ge=0, le=ANY_NUMBER_OF_AUTO_DOUBLES)] = 0
    cube_limit: _Positive | None = None
    point_cap: _Positive | None = None


class _Match(_Model):
    players: tuple[str, str]
    rules: _Rules
    tags: dict[str, str] = {}
    earlier_tags: list[tuple[str, str]] = Field(default=[], fail_fast=True)
    comments: list[str] = Field(default=[], fail_fast=True)
    games: list[_Game] = Field(min_length=1, fail_fast=True)


class _Envelope(BaseModel):
    format: object = None
    version: object = None


class _Document(_Model):
    format: str
    version: Annotated[int, Field(ge=VERSION, le=VERSION)]
    matches: list[_Match] = Field(min_length=1, fail_fast=True)


def read_json(text: str) -> list[record.Record]:
    limits.refuse_above(limits.JSON_VALUES, text.count(","), "the number of JSON values")
    try:
        envelope = _Envelope.model_validate_json(text)
        if envelope.format != FORMAT:
            raise UnreadableError("this JSON file is not a bganalyze match", Code.NOT_A_MATCH)
        if isinstance(envelope.version, int) and envelope.version > VERSION:
            raise UnreadableError(
                f"this match is in version {envelope.version} of the JSON format, and this "
                f"release reads version {VERSION}; upgrade bganalyze"
            )
        document = _Document.model_validate_json(text)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        where = ".".join(map(str, error["loc"]))
        raise UnreadableError(f"{where or 'this JSON file is damaged'}: {error['msg']}") from None
    return [_read_match(match) for match in document.matches]


def _read_match(match: _Match) -> record.Record:
    games = [
        record.GameRecord(
            game.number,
            score=game.score,
            crawford=game.crawford,
            entries=[_read_entry(entry) for entry in game.entries],
            comments=[record.Comment(comment.after, comment.text) for comment in game.comments],
        )
        for game in match.games
    ]
    rules = Rules(**dict(match.rules))
    read = record.Record("", "json", match.players, rules, match.tags, match.comments, games)
    read.earlier_tags = match.earlier_tags
    return read


def _position(board: str | None) -> Position | None:
    return read_board(board) if board else None


def _read_entry(entry: _Entry) -> record.Entry:
    match entry:
        case _Roll():
            play = tuple(Step(origin, to, to in entry.hits) for origin, to in entry.play)
            illegal_board = _position(entry.illegal_board)
            return record.RollEntry(entry.seat, entry.dice, play, None, entry.blank, illegal_board)
        case _CubeAction():
            value = entry.value if entry.type in ("double", "beaver") else None
            return record.CUBE_ENTRIES[CubeAction(entry.type)](entry.seat, value)
        case _Resignation():
            return record.ResignationEntry(entry.seat, ends_match=entry.ends_match)
        case _Result():
            return record.ResultEntry(entry.seat, entry.points, entry.ends_match)
        case _Setup():
            cube = Cube(entry.cube, entry.cube_owner) if entry.cube else None
            return record.SetupEntry(_position(entry.board), cube)


def write_json(records: Sequence[record.Record]) -> str:
    document = _Document(format=FORMAT, version=VERSION, matches=list(map(_write_match, records)))
    return document.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def _write_match(match: record.Record) -> _Match:
    games = [
        _Game(
            number=game.number,
            score=game.score,
            crawford=game.crawford,
            entries=[_write_entry(entry) for entry in game.entries],
            comments=[_Comment(after=after, text=text) for after, text in game.comments],
        )
        for game in match.games
    ]
    return _Match(
        players=match.players,
        rules=_Rules(**match.rules._asdict()),
        tags=dict(descriptive_tags(match)),
        earlier_tags=[tag for tag in match.earlier_tags if not states_a_rule(tag[0])],
        comments=match.comments,
        games=games,
    )


def _write_entry(entry: record.Entry) -> _Entry:
    match entry:
        case record.RollEntry():
            return _Roll(
                type="roll",
                seat=entry.seat,
                dice=entry.dice,
                play=[(step.origin, step.target) for step in entry.play],
                hits=[step.target for step in entry.play if step.hit],
                blank=entry.no_play,
                illegal_board=write_board(entry.illegal_board) if entry.illegal_board else None,
            )
        case record.ResignationEntry():
            return _Resignation(type="resign", seat=entry.seat or 0, ends_match=entry.ends_match)
        case record.ResultEntry(seat, points, ends_match):
            return _Result(type="result", seat=seat or 0, points=points, ends_match=ends_match)
        case record.SetupEntry(position, cube):
            board = write_board(position) if position else None
            value, owner = cube or (None, None)
            return _Setup(type="setup", board=board, cube=value, cube_owner=owner)
    assert not isinstance(entry, record.UnreadableEntry)  # only a valid record is written
    return _CubeAction(type=entry.action.value, seat=entry.seat, value=entry.value)
