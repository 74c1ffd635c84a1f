"""`bganalyze check`."""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import partial

from bganalyze.app.matches import check_batch, codes_named
from bganalyze.cli.console import finish, write_all
from bganalyze.cli.options import BatchOptions, flag, format_option, option
from bganalyze.render.terminal import styler_for
from bganalyze.render.text.check import CheckFormat, checked_batch, checked_match


@dataclass
class CheckCommand(BatchOptions):
    """Validate matches: every play, cube action, result and score line."""

    format: CheckFormat = format_option(CheckFormat.TEXT)
    strict: bool = flag("--strict", "Fail on warnings too.")
    ignore: list[str] | None = option(
        "--ignore CODE", "Leave out diagnostics with this code. Repeatable."
    )

    def run(self) -> None:
        batch, style = self.batch, styler_for(sys.stdout)
        totals: Counter[str] = Counter()
        present = partial(checked_match, self.format, self.strict, style)
        matches = check_batch(batch, present, codes_named(self.ignore or []), totals)
        write_all(checked_batch(self.format, matches, totals, len(batch.sources), style))
        finish(bool(totals["error"] or (self.strict and totals["warning"])))
