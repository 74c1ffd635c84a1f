"""Numbers and users' text, as they stand in a sentence."""

from bganalyze.rules.score import Score


def count_of(number: int, noun: str, plural: str = "") -> str:
    """`1 point`, `2 points`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def excerpt(text: str) -> str:
    """A user's text in quotes, cut to a length that fits in a message."""
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def write_score(score: Score) -> str:
    return f"{score[0]}-{score[1]}"
