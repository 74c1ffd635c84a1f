"""Loads the Lark grammars."""

import pkgutil
from typing import Any

from lark import Lark


def load_grammar(name: str, **options: Any) -> Lark:
    source = pkgutil.get_data("bganalyze.grammars", f"{name}.lark") or b""
    return Lark(source.decode(), parser="lalr", **options)
