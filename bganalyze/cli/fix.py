"""`bganalyze fix`."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import typer

from bganalyze.app.fix import Applied, Diagnosed, apply_repairs, diagnose_batch
from bganalyze.app.matches import Batch
from bganalyze.cli.console import complain, finish, write, write_all
from bganalyze.cli.options import BatchOptions, TextOrJson, flag, format_option, option
from bganalyze.errors import InputError
from bganalyze.render.files.match_json import JsonObject, json_stream, to_json
from bganalyze.render.terminal import styler_for
from bganalyze.render.text.fix import (
    applied_text,
    closing_count,
    diagnosis_json,
    diagnosis_text,
    menu,
)
from bganalyze.repair.search import Diagnosis, Repair


@dataclass
class FixCommand(BatchOptions):
    """Find the typo behind each error, and offer the edit that mends it."""

    apply: int | None = option(
        "--apply N", "Make repair N in each match, and keep a backup.", min=1
    )
    no_engine: bool = flag("--no-engine", "Rank the repairs without rating their plays.")
    format: TextOrJson = format_option(TextOrJson.TEXT)

    def run(self) -> None:
        fixer = _Fixer(self.batch, self.apply, self.format)
        files = diagnose_batch(self.batch, not self.no_engine)
        matches = (match for file in files for match in fixer.handle(file))
        if self.format is TextOrJson.JSON:
            write_all(json_stream(map(to_json, matches)))
        else:
            list(matches)
            write(closing_count(fixer.totals, is_applying=self.apply is not None))
        finish(bool(fixer.totals["invalid"]))


class _Fixer:
    def __init__(self, batch: Batch, apply: int | None, format: TextOrJson) -> None:
        self._reading, self._apply = batch.reading, apply
        self._is_text = format is TextOrJson.TEXT
        self._can_ask = self._is_text and sys.stdin.isatty() and sys.stdout.isatty()
        self._style = styler_for(sys.stdout)
        self.totals: Counter[str] = Counter()

    def handle(self, file: Diagnosed) -> Iterator[JsonObject]:
        """Show a file's repairs and make those chosen. Gives its matches as JSON, if wanted."""
        chosen = []
        for match, diagnosis in file.matches:
            if self._is_text and not match.valid:
                write(diagnosis_text(match, diagnosis, self._style))
            chosen.append(self._choose(match.path, diagnosis))
        applied = self._make(file, list(filter(None, chosen))) if any(chosen) else None
        for place, (match, diagnosis) in enumerate(file.matches):
            now = applied.matches[place] if applied else match
            self.totals["invalid" if not now.valid else "valid" if match.valid else "repaired"] += 1
            self.totals["offered"] += not applied and any(r.edits for r in diagnosis.repairs)
            if not self._is_text:
                backup = applied.backup if applied and chosen[place] else None
                made = backup and {"backup": str(backup), "valid": now.valid}
                yield diagnosis_json(match, diagnosis) | {"applied": made}

    def _choose(self, path: str, diagnosis: Diagnosis) -> Repair | None:
        repairs, number = diagnosis.repairs, self._apply
        if number is None and self._can_ask and any(repair.edits for repair in repairs):
            number = self._ask(path, diagnosis)
        if number and len(repairs) < number and repairs:
            complain(
                f"{path}: there is no repair {number}, only {len(repairs)}; nothing was changed"
            )
        return repairs[number - 1] if number and number <= len(repairs) else None

    def _ask(self, path: str, diagnosis: Diagnosis) -> int | None:
        write(menu(path, diagnosis))
        numbers = [str(number) for number in range(1, len(diagnosis.repairs) + 1)]
        question = f"Make which repair? ({', '.join(numbers)}; Enter for none; q to stop asking)"
        answer = None
        while answer not in ("", "q", *numbers):
            answer = typer.prompt(question, default="", show_default=False).strip().lower()
        self._can_ask = answer != "q"
        return int(answer) if answer in numbers else None

    def _make(self, file: Diagnosed, repairs: list[Repair]) -> Applied | None:
        try:
            applied = apply_repairs(file.source, repairs, self._reading)
        except InputError as error:
            complain(f"{file.source.path}: {error}")
            return None
        if self._is_text:
            write(applied_text(file.source.path, applied, self._style))
        return applied
