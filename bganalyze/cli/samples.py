"""`bganalyze samples`."""

from pathlib import Path
from typing import Annotated

import typer

from bganalyze.cli.console import write
from bganalyze.cli.options import Force
from bganalyze.output.terminal import safe
from bganalyze.runtime.saving import refuse_to_overwrite, save
from bganalyze.words import count_of


def samples(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put them.")] = Path(
        "samples"
    ),
    force: Force = False,
) -> None:
    """Copy the computer-played sample matches to a folder, to try the other commands on."""
    from importlib.resources import files

    root = files("bganalyze.samples")
    copies = {folder / "README.md": root / "README.md"} | {
        folder / group / sample.name: sample
        for group in ("matches", "event", "broken")
        for sample in (root / group).iterdir()
    }
    for path in () if force else copies:
        refuse_to_overwrite(path)
    for path, sample in copies.items():
        save(path, sample.read_bytes(), overwrite=force)
    write(
        safe(f"Copied {count_of(len(copies), 'file')}. Try: bganalyze report {folder / 'matches'}")
        + "\n"
    )
