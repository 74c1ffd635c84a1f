"""`bganalyze find`."""

import os
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import PurePath
from typing import Annotated, Any

import typer

from bganalyze.cli.console import inform, warn
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import (
    AliasFile,
    BatchOptions,
    Destination,
    Players,
    ReadingOptions,
    format_option,
)
from bganalyze.errors import InputError
from bganalyze.formats.sources import STDIN, find_sources
from bganalyze.reports.decisions import RightAction, ScoreType
from bganalyze.review.position_types import PositionType
from bganalyze.rules.game import GameState

_EXTENSIONS = "html", "apkg", "xlsx", "csv", "json", "md", "xgid", "txt", "zip"
# How many are shown unless --top says. A file for another program holds them all.
_USUAL_TOP = {"text": 20, "markdown": 20, "boards": 10, "html": 50}
_MOST_PATHS_REPEATED = 3


class FindFormat(StrEnum):
    TEXT = "text"
    BOARDS = "boards"
    XGID = "xgid"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def _filter(name: str, metavar: str, help: str, **limits: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Filters", **limits)


@dataclass(kw_only=True)
class PeriodOptions:
    since: Annotated[
        str | None, _filter("--since", "DATE", "From the start of this day, month or year.")
    ] = None
    until: Annotated[
        str | None, _filter("--until", "DATE", "To the end of this day, month or year.")
    ] = None
    last: Annotated[
        int | None, _filter("--last", "N", "Only the latest matches, by their dates.", min=1)
    ] = None


@dataclass(kw_only=True)
class FilterOptions(PeriodOptions):
    """A filter that is given twice lets either value through. Each --where must hold."""

    player: Players = None
    opponent: Annotated[
        list[str] | None, _filter("--opponent", "NAME", "Only against this player.")
    ] = None
    kind: Annotated[
        list[str] | None,
        _filter(
            "--kind", "KIND", "The kind of decision: checker, cube, double, answer or resignation."
        ),
    ] = None
    cube_error: Annotated[
        list[str] | None,
        _filter(
            "--cube-error", "CLASS", "A kind of cube error, such as wrong-pass or missed-double."
        ),
    ] = None
    right_action: Annotated[
        list[str] | None,
        _filter("--right-action", "ACTION", f"The right cube action: {', '.join(RightAction)}."),
    ] = None
    position_type: Annotated[
        list[str] | None,
        _filter("--type", "TYPE", f"The type of position: {', '.join(PositionType)}."),
    ] = None
    score: Annotated[
        list[str] | None, _filter("--score", "KIND", f"The kind of score: {', '.join(ScoreType)}.")
    ] = None
    away: Annotated[
        list[str] | None,
        _filter(
            "--away", "A,B", "The points needed by the player who decides, and by the opponent."
        ),
    ] = None
    length: Annotated[
        list[int] | None, _filter("--length", "N", "The match length, or 0 for money.", min=0)
    ] = None
    cube: Annotated[
        list[int] | None, _filter("--cube", "N", "The cube's value, before any double.")
    ] = None
    dice: Annotated[list[str] | None, _filter("--dice", "ROLL", "The roll, such as 31.")] = None
    min_loss: Annotated[
        float | None,
        _filter("--min-loss", "EQUITY", "The smallest loss to list (usually 0.02).", min=0),
    ] = None
    like: Annotated[
        str | None,
        _filter(
            "--like",
            "POSITION",
            "List first the positions most like this XGID, GNU ID, OGID or FILE:LINE.",
        ),
    ] = None
    where: Annotated[
        list[str] | None,
        _filter("--where", "EXPR", 'A condition, such as "own(20) >= 2 and best.hits > 0".'),
    ] = None


def find(
    inputs: BatchOptions,
    filters: FilterOptions,
    engine: EngineOptions,
    destination: Destination,
    aliases: AliasFile = None,
    top: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="How many decisions to show (usually 20 in text)."),
    ] = None,
    format: Annotated[FindFormat, format_option()] = FindFormat.TEXT,
) -> None:
    """List the decisions to study. --output takes deck.apkg for Anki, or set.zip for XG."""
    from bganalyze.app.archive import SHARED_FORMATS, Archive
    from bganalyze.app.event_settings import load_aliases
    from bganalyze.app.report import find_decisions
    from bganalyze.render.text.find import find_output
    from bganalyze.reports.search import read_filters

    destination.protect(aliases)
    output = destination.output
    is_folder = output and (output.is_dir() or not output.suffix)
    extension = "zip" if is_folder else destination.extension(*_EXTENSIONS)
    form = (
        format.value if extension in (None, "txt") else {"md": "markdown"}.get(extension, extension)
    )
    people = load_aliases(aliases)
    like = None if filters.like is None else _position(filters.like, inputs)
    wanted = read_filters(vars(filters), people, like)
    method = engine.method()
    archive = Archive(inputs.batch, engine.rater(method), people, warn, form in SHARED_FORMATS)
    found = find_decisions(archive, wanted, _USUAL_TOP.get(form) if top is None else top)
    for message in found.warnings:
        warn(message)
    if form == "apkg" and not found.table.rows:
        raise InputError("no decision passes these filters, so there is no deck to write")
    if output and form == "zip":
        from bganalyze.app.export import problem_set, save_problems

        problems = problem_set(found.table.records(), found.decisions(), method)
        save_problems(dict(problems), output, inputs.batch.sources, destination.force)
        inform(f"Wrote {output}")
        return
    name = destination.output.stem if destination.output else None
    content = find_output(found, method, form, destination.style, name)
    if isinstance(content, str | bytes):
        destination.send(content)
    else:
        destination.put(content)


def _position(what: str, inputs: BatchOptions) -> GameState:
    from bganalyze.app.show import find_position

    try:
        view = find_position(what, inputs.reading, None, None, None)
    except InputError as error:
        raise InputError(f"--like takes an XGID, a GNU ID, an OGID or FILE:LINE: {error}") from None
    for message in filter(None, (view.warning, view.hint)):
        warn(message)
    return view.state


def find_command(
    inputs: BatchOptions, engine: EngineOptions, aliases: str | None, is_shared: bool
) -> list[str]:
    """The start of a `find` that reads and rates the same matches in the same way."""
    given = {field.name: getattr(inputs, field.name) for field in fields(ReadingOptions)}
    aliases = PurePath(aliases).name if aliases and is_shared else aliases
    given |= {"engine": engine.engine, "level": engine.level, "aliases": aliases}
    paths = ["PATH"] if is_shared else _shortest_paths(inputs)
    defaults, words = ReadingOptions(), ["bganalyze", "find", *paths]
    for name, value in given.items():
        if value != getattr(defaults, name, None):
            flag = name.replace("_", "-")
            is_switch = isinstance(value, bool)
            words.append(f"--{'' if value else 'no-'}{flag}" if is_switch else f"--{flag}={value}")
    return words


def _shortest_paths(inputs: BatchOptions) -> list[str]:
    """A shell spells `folder/*` out as hundreds of files, for which the folder can stand."""
    paths = inputs.paths
    folders = {os.path.dirname(path) for path in paths}  # noqa: PTH120 (paths stay as typed)
    is_one_folder = len(paths) > _MOST_PATHS_REPEATED and len(folders) == 1 and all(folders)
    if is_one_folder and set(find_sources(folders)) == set(inputs.batch.sources):
        paths = list(folders)
    return [f"./{path}" if path.startswith("-") and path != STDIN else path for path in paths]
