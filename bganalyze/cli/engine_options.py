"""The options of the commands that rate play. They stand apart so that `check` loads no engine."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.cli.console import progress, warn
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName, RatingMethod, choose_method

if TYPE_CHECKING:
    from bganalyze.app.rating import Rater


@dataclass(kw_only=True)
class EngineOptions:
    level: Annotated[
        Level | None,
        typer.Option(
            case_sensitive=False,
            rich_help_panel="Analysis",
            help="How deeply to look (usually standard). rollout plays out each mistake, slowly.",
        ),
    ] = None
    engine: Annotated[
        EngineName | None,
        typer.Option(
            case_sensitive=False,
            rich_help_panel="Analysis",
            help="What rates the play (usually builtin). stored is the analysis saved in a file. "
            "auto uses that where there is any, and builtin elsewhere.",
        ),
    ] = None
    no_cache: Annotated[
        bool,
        typer.Option(
            "--no-cache",
            rich_help_panel="Analysis",
            help="Neither read nor write the analysis cache.",
        ),
    ] = False

    def method(self) -> RatingMethod:
        return choose_method(self.engine, self.level or Level.STANDARD)

    def rater(self, method: RatingMethod) -> "Rater":
        from bganalyze.app.rating import Rater

        return Rater(method, not self.no_cache, warn, partial(progress, "Analysing"))
