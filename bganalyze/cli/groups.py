"""Lets a command take a dataclass of options as one parameter."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

from bganalyze.cli.destination import Destination
from bganalyze.cli.options import BatchOptions


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it, with each dataclass's fields spread out as options."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def spread(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{field: options.pop(field) for field in fields[name]})
        # Done here, so that no command with inputs and an --output can forget it.
        given = {group: options[name] for name, group in groups.items()}
        if BatchOptions in given and Destination in given:
            given[Destination].protect_batch(given[BatchOptions].batch)
        command(**options)

    flat = [p for p in own if p.name not in groups] + [
        p for f in fields.values() for p in f.values()
    ]
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    spread.__dict__["__signature__"] = inspect.Signature(
        [p.replace(kind=p.KEYWORD_ONLY) for p in flat]
    )
    return spread
