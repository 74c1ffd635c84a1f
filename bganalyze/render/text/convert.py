"""What `convert` says about each file."""

from collections.abc import Iterator

from bganalyze.app.convert import Conversion, stem_of
from bganalyze.render.text.check import place_of


def refusals(conversion: Conversion) -> Iterator[str]:
    for error in conversion.errors:
        advice = "; `bganalyze fix` may mend it" if error.code.may_be_a_typo else ""
        yield f"{place_of(conversion.source.path, error)}: not converted: {error.message}{advice}"
    if conversion.problem:
        yield conversion.problem


def remarks(conversion: Conversion) -> Iterator[str]:
    source, path = conversion.source, conversion.path
    for warning in conversion.warnings:
        place = place_of(source.path, warning)
        yield f"{place}: {warning.message} (the converted file does not show this)"
    if conversion.losses:
        yield f"{source.path}: {'; '.join(conversion.losses)}"
    if conversion.backup:
        yield f"{source.path}: the original is kept as {conversion.backup.name}"
    if conversion.already_in:
        yield f"{source.path}: not written again, since {conversion.already_in} has the same match"
    if path and path.stem != stem_of(source) and not conversion.is_a_part:
        yield f"{source.path}: written as {path.name}, since another input has its name"
