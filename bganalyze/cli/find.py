"""`bganalyze find`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath
from typing import TYPE_CHECKING

from bganalyze.app.matches import Reading
from bganalyze.cli.console import inform, warn
from bganalyze.cli.engine_options import FILTERS, PeriodOptions, StudyOptions
from bganalyze.cli.options import EXTENSIONS, BatchOptions, format_option, option
from bganalyze.engine.method import RatingMethod
from bganalyze.errors import InputError
from bganalyze.formats.sources import STDIN, find_sources
from bganalyze.reports.decisions import RightAction, ScoreType
from bganalyze.review.position_types import PositionType
from bganalyze.rules.game import GameState

if TYPE_CHECKING:
    from bganalyze.app.report import Found

_FILES = "html", "apkg", "xlsx", "csv", "json", "md", "xgid", "txt", "zip"
# How many are shown unless --top says. A file for another program holds them all.
_USUAL_TOP = {"txt": 20, "md": 20, "boards": 10, "html": 50}
_MOST_PATHS_REPEATED = 3


class FindFormat(StrEnum):
    TEXT = "text"
    BOARDS = "boards"
    XGID = "xgid"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


@dataclass
class FindCommand(StudyOptions, PeriodOptions):
    """List the decisions to study. --output takes deck.apkg for Anki, or set.zip for XG."""

    # A filter that is given twice lets either value through. Each --where must hold.
    opponent: list[str] | None = option("--opponent NAME", "Only against this player.", FILTERS)
    kind: list[str] | None = option(
        "--kind KIND",
        "The kind of decision: checker, cube, double, answer or resignation.",
        FILTERS,
    )
    cube_error: list[str] | None = option(
        "--cube-error CLASS", "A kind of cube error, such as wrong-pass or missed-double.", FILTERS
    )
    right_action: list[str] | None = option(
        "--right-action ACTION", f"The right cube action: {', '.join(RightAction)}.", FILTERS
    )
    position_type: list[str] | None = option(
        "--type TYPE", f"The type of position: {', '.join(PositionType)}.", FILTERS
    )
    score: list[str] | None = option(
        "--score KIND", f"The kind of score: {', '.join(ScoreType)}.", FILTERS
    )
    away: list[str] | None = option(
        "--away A,B", "The points needed by the player who decides, and by the opponent.", FILTERS
    )
    length: list[int] | None = option(
        "--length N", "The match length, or 0 for money.", FILTERS, min=0
    )
    cube: list[int] | None = option("--cube N", "The cube's value, before any double.", FILTERS)
    dice: list[str] | None = option("--dice ROLL", "The roll, such as 31.", FILTERS)
    like: str | None = option(
        "--like POSITION",
        "List first the positions most like this XGID, GNU ID, OGID or FILE:LINE.",
        FILTERS,
    )
    where: list[str] | None = option(
        "--where EXPR", 'A condition, such as "own(20) >= 2 and best.hits > 0".', FILTERS
    )
    top: int | None = option("--top N", "How many decisions to show (usually 20 in text).", min=0)
    format: FindFormat = format_option(FindFormat.TEXT)

    def run(self) -> None:
        from bganalyze.app.report import find_decisions
        from bganalyze.reports.search import read_filters

        is_folder = self.output and (self.output.is_dir() or not self.output.suffix)
        form = "zip" if is_folder else self.extension(*_FILES) or "txt"
        if form == "txt":
            form = EXTENSIONS.get(self.format, self.format.value)
        filters = read_filters(vars(self), self.people, self._position())
        method, top = self.method(), _USUAL_TOP.get(form) if self.top is None else self.top
        found = find_decisions(self.read_archive(method, form), filters, top)
        if self.output and form == "zip":
            from bganalyze.app.export import problem_set, save_problems

            problems = problem_set(found.table.records(), found.decisions(), method)
            save_problems(dict(problems), self.output, self.batch.sources, self.force)
            inform(f"Wrote {self.output}")
        else:
            self.send(self._rendered(found, method, form))

    def _rendered(
        self, found: "Found", method: RatingMethod, form: str
    ) -> str | bytes | Iterable[str]:
        from bganalyze.render.text.find import cards_of, find_document, find_text

        if form == "html":
            from bganalyze.render.pages.documents import find_page

            return find_page(find_document(found, method), cards_of(found))
        if self.output and form == "apkg":
            from bganalyze.app.analyze import whys_of
            from bganalyze.render.pages.anki import anki_deck

            if not (cards := cards_of(found)):
                raise InputError("no decision passes these filters, so there is no deck to write")
            whys = whys_of((card.decision for card in cards), self.rater(method))
            explained = (card._replace(why=whys.get(card.decision)) for card in cards)
            return anki_deck(self.output.stem, explained, method)
        return find_text(found, method, form, self.style, is_saved=bool(self.output))

    def _position(self) -> GameState | None:
        if self.like is None:
            return None
        from bganalyze.app.show import find_position

        try:
            view = find_position(self.like, self.reading, None, None, None)
        except InputError as error:
            raise InputError(
                f"--like takes an XGID, a GNU ID, an OGID or FILE:LINE: {error}"
            ) from None
        for message in filter(None, (view.warning, view.hint)):
            warn(message)
        return view.state


def find_command(options: StudyOptions, is_shared: bool) -> list[str]:
    """The start of a `find` that reads and rates the same matches in the same way."""
    aliases = PurePath(options.aliases).name if options.aliases and is_shared else options.aliases
    given = vars(options.reading) | {"engine": options.engine, "level": options.level}
    paths = ["PATH"] if is_shared else _shortest_paths(options)
    defaults, words = Reading(), ["bganalyze", "find", *paths]
    for name, value in (given | {"aliases": aliases}).items():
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
