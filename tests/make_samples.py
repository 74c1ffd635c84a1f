"""Has GNU Backgammon play the matches in samples/ against itself.

    python -m tests.make_samples

The players do not look ahead, and some noise is added, so that they make mistakes worth showing.
"""

import random
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from bganalyze.engine.gnubg import run_gnubg
from tests.helpers import SAMPLES, match_of

NOISE = {
    "Amber": 0.01,
    "Cobalt": 0.02,
    "Indigo": 0.03,
    "Olive": 0.015,
    "Saffron": 0.04,
    "Teal": 0.025,
}
ROUNDS = (
    (("Amber", "Teal"), ("Cobalt", "Saffron"), ("Indigo", "Olive")),
    (("Saffron", "Amber"), ("Teal", "Olive"), ("Cobalt", "Indigo")),
    (("Amber", "Olive"), ("Indigo", "Saffron"), ("Teal", "Cobalt")),
    (("Indigo", "Amber"), ("Olive", "Cobalt"), ("Saffron", "Teal")),
    (("Amber", "Cobalt"), ("Teal", "Indigo"), ("Olive", "Saffron")),
)
GROUPS = {
    "Group A": ("Amber", "Coral", "Jade", "Sepia"),
    "Group B": ("Cobalt", "Ivory", "Olive", "Umber"),
    "Group C": ("Indigo", "Mauve", "Saffron", "Teal"),
}
NICKNAMES = {"Amber": "primetime", "Cobalt": "blitz99", "Indigo": "aceshot"}


def self_play(players, length, seed, suffix, games=1, settings=()):
    """The exported text of one match, or of a money session of `games` games."""
    commands = ["set display off", f"set seed {seed}", "set automatic roll on", *settings]
    commands += [f"set defaultnames {players[0]} {players[1]}"]
    for seat, name in enumerate(players):
        commands += [f"set player {seat} gnubg", f"set player {seat} name {name}"]
        commands += [
            f"set player {seat} chequerplay evaluation plies 0",
            f"set player {seat} chequerplay evaluation noise {NOISE.get(name, 0.02)}",
            f"set player {seat} cubedecision evaluation plies 0",
        ]
    if length:
        commands += ["set automatic game on", f"new match {length}"]
    else:
        commands += ["set automatic game off", "new session", *["new game"] * (games - 1)]
    commands += ["set matchinfo date 2026-03-24", "clear hint", "analyse match"] * (suffix == "sgf")
    commands += ["export match mat out.mat", "save match out.sgf"]
    with TemporaryDirectory() as folder:
        run_gnubg(commands, Path(folder), timeout=120)
        return (Path(folder) / f"out.{suffix}").read_text(encoding="utf-8")


def transcript(players, length, seed, tags, **options):
    text = self_play(players, length, seed, "mat", **options)
    body = [line.rstrip() for line in text.splitlines() if not line.startswith(";")]
    heading = [f'; [{tag} "{value}"]' for tag, value in tags.items()]
    return "\n".join([*heading, "; Computer-played by GNU Backgammon", *body]).rstrip() + "\n"


def open_event():
    """Groups, a main draw and a consolation. Only the main draw's last matches are played out."""
    rng, files = random.Random(5), {}
    rows = ["Stage,Round,Player 1,Player 2,Score 1,Score 2"]

    def play(stage, round_name, pair, winner=0):
        score = [rng.randrange(3)] * 2
        score[winner] = 3
        if stage == "Main" and round_name != "QF":
            names = [NICKNAMES.get(name, name) for name in pair]
            text = transcript(names, 3, len(rows), {"Event": "Colour Open", "Round": round_name})
            files[f"open/logs/{round_name}-{'-'.join(pair)}.mat".lower()] = text
            score = match_of(text).score
        rows.append(",".join(map(str, (stage, round_name, *pair, *score))))
        return pair[score.index(max(score))]

    for group, players in GROUPS.items():
        pairs = list(combinations(players, 2))
        for number in (1, 2, 3):
            play(group, number, pairs[number - 1])
            play(group, number, pairs[-number][::-1], winner=1)
    for stage, top in (("Main", 0), ("Consolation", 2)):
        (a1, a2), (b1, b2), (c1, c2) = (players[top : top + 2] for players in GROUPS.values())
        through = [play(stage, "QF", pair, rng.randrange(2)) for pair in ((b2, c2), (c1, a2))]
        semis = zip((a1, b1), through, strict=True)
        play(stage, "Final", [play(stage, "SF", pair, rng.randrange(2)) for pair in semis])
    return files | {"open/results.csv": "\n".join(rows) + "\n"}


def main():
    money = {"EventDate": "2026.03.17", "Jacoby": "On", "Beaver": "On"}
    files = {
        "matches/amber-cobalt.mat": transcript(
            ("Amber", "Cobalt"), 7, 11, {"EventDate": "2026.03.03"}
        ),
        "matches/cobalt-indigo.mat": transcript(
            ("Cobalt", "Indigo"), 3, 2, {"EventDate": "2026.03.10"}
        ),
        "matches/money.mat": transcript(("Indigo", "Amber"), 0, 3, money, games=3),
        "matches/amber-indigo.sgf": self_play(("Amber", "Indigo"), 3, 4, "sgf"),
    }
    for number, pairs in enumerate(ROUNDS, 1):
        for table, pair in enumerate(pairs):
            tags = {"Event": "Colour Cup", "Round": number, "EventDate": f"2026.04.{number + 12}"}
            name = f"event/round{number}-{'-'.join(pair).lower()}.mat"
            files[name] = transcript(pair, 3, 10 * number + table + 100, tags)
    for name, text in (files | open_event()).items():
        (SAMPLES / name).parent.mkdir(parents=True, exist_ok=True)
        (SAMPLES / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
