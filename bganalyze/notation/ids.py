"""Reads a position from either kind of ID."""

import re

from bganalyze.notation.gnu_id import read_gnu_id
from bganalyze.notation.xgid import read_xgid
from bganalyze.rules.game import GameState

_POSITION_LABEL = re.compile(
    r"^(gnu|gnubg|(gnu backgammon +)?position) ?id\b\s*[=:]?\s*", re.IGNORECASE
)
_MATCH_LABEL = re.compile(r"\s+match id\s*:?\s*", re.IGNORECASE)


def read_id(text: str) -> GameState:
    """The situation that an XGID or a GNU ID describes, if it can occur in a game."""
    text = _MATCH_LABEL.sub(":", _POSITION_LABEL.sub("", text.strip()))
    is_xgid = text.lower().startswith("xgid") or text.count(":") > 1
    return read_xgid(text) if is_xgid else read_gnu_id(text)
