"""Self-contained HTML pages. The templates escape everything that is not marked as markup."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bganalyze.render import page_tables, svg
from bganalyze.render.terms import terms_in
from bganalyze.render.text import tables
from bganalyze.render.text.terminal import safe
from bganalyze.reports.table import AnySpec, OnAPage, Table
from bganalyze.version import VERSION

_RIGHT_TO_LEFT_BEFORE_A_FIGURE = re.compile(r"(?<=[\u0590-\u08ff])(?=,|[:.]? \(?\d)")


def _printable(value: object) -> object:
    return safe(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _in_order(sentence: str) -> Markup:
    """Keeps a right-to-left name from changing places with the figure or the name after it."""
    return Markup("&lrm;").join(_RIGHT_TO_LEFT_BEFORE_A_FIGURE.split(safe(sentence)))


def _breakable(path: str) -> Markup:
    return escape(path).replace("/", Markup("/<wbr>"))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("bganalyze.render"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(svg=svg, tables=tables, page_tables=page_tables, zip=zip)
    environment.globals.update(version=VERSION, site=None, figures=(), terms_in=terms_in)
    environment.filters.update(in_order=_in_order, breakable=_breakable)
    return environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def in_page_order(tables: Sequence[Table], specs: Iterable[AnySpec]) -> list[Table]:
    """Summaries come before the long lists behind them."""
    last = {spec.name for spec in specs if spec.on_a_page is OnAPage.LAST}
    return sorted(tables, key=lambda table: table.name in last)
