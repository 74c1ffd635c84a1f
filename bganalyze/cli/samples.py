"""`bganalyze samples`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bganalyze.cli.console import write
from bganalyze.cli.options import argument, force_option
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


@dataclass
class SamplesCommand:
    """Copy the computer-played sample matches to a folder, to try the other commands on."""

    folder: Path = argument("DIR", "Where to put them.", Path("samples"))
    force: bool = force_option()

    def run(self) -> None:
        from importlib.resources import files

        copies = dict(_files_in(files("bganalyze.samples"), self.folder))
        for path in () if self.force else copies:
            refuse_to_overwrite(path)
        for path, sample in copies.items():
            save(path, sample.read_bytes(), overwrite=self.force)
        copied = count_of(len(copies), "file")
        write(safe(f"Copied {copied}. Try: bganalyze report {self.folder / 'matches'}") + "\n")
