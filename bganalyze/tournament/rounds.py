"""The names of rounds, however they are spelled."""

import re

from bganalyze.names import name_key

# Knock-out rounds by the number of players left.
_STAGES = {
    r"quarter-?finals?|qf|1/4(final)?": 8,
    r"semi-?finals?|semis?|sf|1/2(final)?": 4,
    r"(grand)?finals?|f": 2,
}


def round_key(name: str) -> tuple[int, int, str]:
    """Equal for two spellings of one round, and ordered as the rounds are played."""
    word = name_key(name)
    if not word:
        return 3, 0, ""
    if number := re.fullmatch(
        r"(?:round|rnd|rd|r)?\.?#?([0-9]{1,6})(?:st|nd|rd|th|\.0*)?(?:round)?", word
    ):
        return 0, int(number[1]), ""
    if left := re.fullmatch(r"(?:last|roundof)([0-9]{1,6})", word):
        return 2, -int(left[1]), ""
    stage = next((left for pattern, left in _STAGES.items() if re.fullmatch(pattern, word)), None)
    return (2, -stage, "") if stage else (1, 0, word)
