"""The keys that it takes to type the corpus into `record`, Enter included.

BGANALYZE_CORPUS=FOLDER python -m tests.benchmarks.keystrokes [STRIDE]

A turn is a roll, so the keys for cube actions, resignations and names are spread over the rolls.
The lines of every tenth file are also entered as at the prompt, and must give the match.
"""

import sys
from collections import Counter

from bganalyze.app.record_sheet import Sheet
from bganalyze.record import GameRecord, Record
from bganalyze.replay.replayer import replay
from tests import corpus
from tests.helpers import matches_of
from tests.shorthand.notetaking import STYLES, can_be_noted, cells, ending, positions_and_score

TARGET = 7
NAMES = "Ann", "Mo"
INITIALS = "a", "m"


def lines_of(match, style):
    for game in match.games:
        if not game.moves:
            yield f"game {game.number}"
        yield from (*cells(game, INITIALS, style), *ending(game, INITIALS, style))


def is_typed_in_by(match, lines):
    first = match.games[0]
    opening = GameRecord(first.number, score=first.start_score, crawford=first.crawford)
    sheet = Sheet.starting(Record(format="json", players=NAMES, rules=match.rules), (), opening)
    for line in lines:
        sheet = sheet.entered(line, is_watched=True)
    typed = replay(Record(format="json", players=NAMES, rules=match.rules, games=sheet.games))
    return positions_and_score(typed) == positions_and_score(match)


def main():
    keys, turns = Counter(), 0
    paths = corpus.valid_files()[:: int(sys.argv[1]) if sys.argv[1:] else 1]
    for number, path in enumerate(paths, 1):
        for match in filter(can_be_noted, matches_of(path)):
            turns += sum(1 for game in match.games for _ in game.rolls())
            for name in ("run together", "shortest", "steps"):
                lines = list(lines_of(match, STYLES[name]._replace(results=False)))
                keys[name] += sum(len(line) + 1 for line in lines)
                if name == "run together" and number % 10 == 0:
                    assert is_typed_in_by(match, lines), path
    for name, count in keys.items():
        print(f"{name:14} {count / turns:5.2f} keys a turn, over {turns:,} turns")
    sys.exit(min(keys.values()) / turns > TARGET)


if __name__ == "__main__":
    main()
