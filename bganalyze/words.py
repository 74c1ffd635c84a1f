"""Numbers and users' text, as they stand in a sentence, and words as users type them."""

import re

from bganalyze.rules.score import Score


def count_of(number: int, noun: str, plural: str = "") -> str:
    """`1 point`, `2 points`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def excerpt(text: str, most: int = 40) -> str:
    """A user's text in quotes, cut to a length that fits in a message."""
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 3]}..."'


def word_key(word: str) -> str:
    """Equal for two spellings of a word that differ only in case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", word.casefold())


def write_score(score: Score) -> str:
    return f"{score[0]}-{score[1]}"
