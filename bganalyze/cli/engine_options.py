"""The options of the commands that rate play. They stand apart so that `check` loads no engine."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from bganalyze.cli.console import progress, warn
from bganalyze.cli.options import BatchOptions, Destination, flag, option
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName, RatingMethod, choose_method
from bganalyze.names import Aliases

if TYPE_CHECKING:
    from bganalyze.app.archive import Archive
    from bganalyze.app.rating import Rater

ANALYSIS, FILTERS = "Analysis", "Filters"  # panels of the help


@dataclass
class EngineOptions:
    level: Level | None = option(
        "--level",
        "How deeply to look (usually standard). rollout plays out each mistake, slowly.",
        ANALYSIS,
    )
    engine: EngineName | None = option(
        "--engine",
        "What rates the play (usually builtin). stored is the analysis saved in a file. "
        "auto uses that where there is any, and builtin elsewhere.",
        ANALYSIS,
    )
    no_cache: bool = flag("--no-cache", "Neither read nor write the analysis cache.", ANALYSIS)

    def method(self) -> RatingMethod:
        return choose_method(self.engine, self.level or Level.STANDARD)

    def rater(self, method: RatingMethod) -> "Rater":
        from bganalyze.app.rating import Rater

        return Rater(method, not self.no_cache, warn, partial(progress, "Analysing"))


@dataclass
class ArchiveOptions(BatchOptions, EngineOptions, Destination):
    aliases: str | None = option(
        "--aliases FILE", "A TOML file that lists each player's other names."
    )


@dataclass
class StudyOptions(ArchiveOptions):
    player: list[str] | None = option("--player NAME", "Only this player. Repeatable.", FILTERS)
    min_loss: float | None = option(
        "--min-loss EQUITY",
        "The smallest loss that counts as a mistake (usually 0.02).",
        FILTERS,
        min=0,
    )

    def __post_init__(self) -> None:
        self.protect_batch(self.batch)
        self.protect(self.aliases)
        self.people = Aliases()
        if self.aliases is not None:
            from bganalyze.app.event_settings import load_aliases  # slow to load

            self.people = load_aliases(self.aliases)
        self.players = [self.people.person(name) for name in self.player or ()]

    def read_archive(self, method: RatingMethod | None, extension: str) -> "Archive":
        from bganalyze.app.archive import SHARED_FORMATS, Archive

        rater = self.rater(method) if method else None
        return Archive(self.batch, rater, self.people, warn, extension in SHARED_FORMATS)


@dataclass
class PeriodOptions:
    since: str | None = option(
        "--since DATE", "From the start of this day, month or year.", FILTERS
    )
    until: str | None = option("--until DATE", "To the end of this day, month or year.", FILTERS)
    last: int | None = option(
        "--last N", "Only the latest matches, by their dates.", FILTERS, min=1
    )
