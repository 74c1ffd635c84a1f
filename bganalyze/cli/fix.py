"""`bganalyze fix`."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.cli.console import complain, finish, write, write_all
from bganalyze.cli.options import Batch, TextOrJson, format_option
from bganalyze.errors import InputError
from bganalyze.output.diagnostics import concise
from bganalyze.output.entries import JsonObject, entry_stream, to_json
from bganalyze.output.terminal import paint_for, safe
from bganalyze.runtime.workers import Failure
from bganalyze.words import count_of

if TYPE_CHECKING:
    from bganalyze.app.repairs import Applied, Diagnosed
    from bganalyze.repair.search import Diagnosis, Repair

_FEWEST_FILES_FOR_A_POOL = 8


def fix(
    batch: Batch,
    apply: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Make repair N in each match, and keep a backup."),
    ] = None,
    no_engine: Annotated[
        bool, typer.Option("--no-engine", help="Rank by the text alone, not by the plays.")
    ] = False,
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
) -> None:
    """Find the slip behind each error, and offer the edit that mends it."""
    session = _Session(batch, apply, format)
    entries = (entry for file in _diagnosed(batch, not no_engine) for entry in session.handle(file))
    if format is TextOrJson.JSON:
        write_all(entry_stream(map(to_json, entries)))
    else:
        list(entries)
        write(session.closing_count())
    finish(bool(session.totals["invalid"]))


def _diagnosed(batch: Batch, use_engine: bool) -> Iterator["Diagnosed"]:
    from bganalyze.app.repairs import Diagnosed, diagnose_file
    from bganalyze.repair.search import Diagnosis

    is_small = len(batch.sources) < _FEWEST_FILES_FOR_A_POOL
    workers = replace(batch.workers, count=1) if is_small else batch.workers
    work = partial(diagnose_file, batch.reading, use_engine)
    sources = (source.loaded() if workers.scheduler else source for source in batch.sources)
    for source, result in filter(None, workers.run(work, sources, may_fork=True)):
        if isinstance(result, Failure):
            failed = Diagnosis(notes=[f"the search failed: {result.reason}"])
            result = Diagnosed(source, [(match, failed) for match in batch.reading.matches(source)])
        yield result


class _Session:
    def __init__(self, batch: Batch, apply: int | None, format: TextOrJson) -> None:
        self._reading, self._apply = batch.reading, apply
        self._is_text = format is TextOrJson.TEXT
        self._can_ask = self._is_text and sys.stdin.isatty() and sys.stdout.isatty()
        self._paint = paint_for(sys.stdout)
        self.totals: Counter[str] = Counter()

    def handle(self, file: "Diagnosed") -> Iterator[JsonObject]:
        """Show a file's repairs and make those chosen. Gives its JSON entries, if wanted."""
        from bganalyze.output.repairs import diagnosis_entry, diagnosis_text

        chosen = []
        for match, diagnosis in file.matches:
            if self._is_text and not match.valid:
                write(diagnosis_text(match, diagnosis, self._paint))
            chosen.append(self._choose(match.path, diagnosis))
        applied = self._make(file, list(filter(None, chosen))) if any(chosen) else None
        for place, (match, diagnosis) in enumerate(file.matches):
            now = applied.matches[place] if applied else match
            self.totals["invalid" if not now.valid else "valid" if match.valid else "repaired"] += 1
            self.totals["offered"] += not applied and any(r.edits for r in diagnosis.repairs)
            if not self._is_text:
                made = (
                    applied
                    and chosen[place]
                    and {"backup": str(applied.backup), "valid": now.valid}
                )
                yield diagnosis_entry(match, diagnosis) | {"applied": made or None}

    def _choose(self, path: str, diagnosis: "Diagnosis") -> "Repair | None":
        repairs, number = diagnosis.repairs, self._apply
        if number is None and self._can_ask and any(repair.edits for repair in repairs):
            number = self._ask(path, diagnosis)
        if number and len(repairs) < number and repairs:
            complain(
                f"{path}: there is no repair {number}, only {len(repairs)}; nothing was changed"
            )
        return repairs[number - 1] if number and number <= len(repairs) else None

    def _ask(self, path: str, diagnosis: "Diagnosis") -> int | None:
        from bganalyze.output.repairs import menu

        write(menu(path, diagnosis))
        numbers = [str(number) for number in range(1, len(diagnosis.repairs) + 1)]
        question = f"Make which repair? ({', '.join(numbers)}; Enter for none; q to stop asking)"
        answer = None
        while answer not in ("", "q", *numbers):
            answer = typer.prompt(question, default="", show_default=False).strip().lower()
        self._can_ask = answer != "q"
        return int(answer) if answer in numbers else None

    def _make(self, file: "Diagnosed", repairs: list["Repair"]) -> "Applied | None":
        from bganalyze.app.repairs import apply_repairs

        try:
            applied = apply_repairs(file.source, repairs, self._reading)
        except InputError as error:
            complain(f"{file.source.path}: {error}")
            return None
        if self._is_text:
            is_valid = all(match.valid for match in applied.matches)
            verb = "Repaired" if is_valid else "Edited"
            state = "It is now valid" if is_valid else "Errors remain"
            done = f"{verb} {file.source.path}; the original is {applied.backup}. {state}."
            write(f"{safe(done)}\n")
            write_all(concise(match, self._paint) for match in applied.matches)
        return applied

    def closing_count(self) -> str:
        totals = self.totals
        line = f"{totals['valid']:,} valid, {totals['repaired']:,} repaired, "
        line += f"{totals['invalid']:,} with errors."
        if totals["offered"] and self._apply is None:
            offered = count_of(totals["offered"], "match has", "matches have")
            line += f" {offered} a repair on offer; --apply N makes it."
        return line + "\n"
