"""`bganalyze fix`."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import typer

from bganalyze.app.fix import Diagnosed, apply_repairs, diagnose_batch
from bganalyze.cli.console import complain, finish, write, write_all
from bganalyze.cli.options import BatchOptions, TextOrJson, flag, format_option, option
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.render.files.match_json import JsonObject, json_stream, to_json
from bganalyze.render.terminal import styler_for
from bganalyze.render.text import fix as text
from bganalyze.repair.search import Repair


@dataclass
class FixCommand(BatchOptions):
    """Find the typo behind each error, and offer the edit that mends it."""

    apply: int | None = option(
        "--apply N", "Make repair N in each match, and keep a backup.", min=1
    )
    no_engine: bool = flag("--no-engine", "Rank the repairs without rating their plays.")
    format: TextOrJson = format_option(TextOrJson.TEXT)

    def run(self) -> None:
        self._is_text = self.format is TextOrJson.TEXT
        self._can_ask = self._is_text and sys.stdin.isatty() and sys.stdout.isatty()
        totals: Counter[str] = Counter()
        files = diagnose_batch(self.batch, not self.no_engine)
        matches = (match for file in files for match in self._fix(file, totals))
        if self._is_text:
            list(matches)
            write(text.closing_count(totals, is_applying=self.apply is not None))
        else:
            write_all(json_stream(map(to_json, matches)))
        finish(bool(totals["invalid"]))

    def _fix(self, file: Diagnosed, totals: Counter[str]) -> Iterator[JsonObject]:
        """Shows a file's repairs and makes those chosen. Gives its matches as JSON, if wanted."""
        path, style = file.source.path, styler_for(sys.stdout)
        chosen, backup, now = [], None, [match for match, _ in file.matches]
        for match, diagnosis in file.matches:
            if self._is_text and not match.valid:
                write(text.diagnosis_text(match, diagnosis, style))
            chosen.append(self._choose(path, diagnosis.repairs))
        if repairs := list(filter(None, chosen)):
            try:
                backup = apply_repairs(file.source, repairs, self.reading)
                now = self.reading.matches(Source(path))
            except InputError as error:
                complain(f"{path}: {error}")
        if backup and self._is_text:
            write(text.applied_text(path, backup, now, style))
        for (match, diagnosis), repair, after in zip(file.matches, chosen, now, strict=False):
            totals["invalid" if not after.valid else "valid" if match.valid else "repaired"] += 1
            totals["offered"] += not backup and any(each.edits for each in diagnosis.repairs)
            if not self._is_text:
                made = {"backup": str(backup), "valid": after.valid} if backup and repair else None
                yield text.diagnosis_json(match, diagnosis) | {"applied": made}

    def _choose(self, path: str, repairs: list[Repair]) -> Repair | None:
        number = self.apply
        if number is None and self._can_ask and any(repair.edits for repair in repairs):
            write(text.menu(path, repairs))
            number = self._ask(len(repairs))
        if number and 0 < len(repairs) < number:
            only = len(repairs)
            complain(f"{path}: there is no repair {number}, only {only}; nothing was changed")
        return repairs[number - 1] if number and number <= len(repairs) else None

    def _ask(self, count: int) -> int | None:
        numbers = [str(number) for number in range(1, count + 1)]
        question = f"Make which repair? ({', '.join(numbers)}; Enter for none; q to stop asking)"
        answer = None
        while answer not in ("", "q", *numbers):
            answer = typer.prompt(question, default="", show_default=False).strip().lower()
        self._can_ask = answer != "q"
        return int(answer) if answer in numbers else None
