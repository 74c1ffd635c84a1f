"""`bganalyze samples`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.cli.console import write
from bganalyze.cli.options import Force
from bganalyze.render.terminal import safe
from bganalyze.runtime.saving import refuse_to_overwrite, save
from bganalyze.words import count_of

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable


def _files_in(source: "Traversable", target: Path) -> Iterator[tuple[Path, "Traversable"]]:
    for each in source.iterdir():
        if each.name.startswith((".", "__")):
            continue
        if each.is_dir():
            yield from _files_in(each, target / each.name)
        else:
            yield target / each.name, each


def samples(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put them.")] = Path(
        "samples"
    ),
    force: Force = False,
) -> None:
    """Copy the computer-played sample matches to a folder, to try the other commands on."""
    from importlib.resources import files

    copies = dict(_files_in(files("bganalyze.samples"), folder))
    for path in () if force else copies:
        refuse_to_overwrite(path)
    for path, sample in copies.items():
        save(path, sample.read_bytes(), overwrite=force)
    write(
        safe(f"Copied {count_of(len(copies), 'file')}. Try: bganalyze report {folder / 'matches'}")
        + "\n"
    )
