"""Builds small .bgf files, laid out as BGBlitz's own are."""

import gzip

HEADER = b'{"format":"BGF","version":"1.0","compress":true,"useSmile":true}\n'
GREEN, RED = -1, 1
DOUBLE, TAKE, PASS, WIN, DANCE, RESIGN = 1, 2, 3, 4, 5, 9
START = [2, 0, 0, 0, 0, -5, 0, -3, 0, 0, 0, 5, -5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, -2, 0, 0, 0, 0]


def smile(content):
    """As much of Smile as a match needs, with names that refer back."""
    names = {}

    def name(key):
        if key in names:
            index = names[key]
            return bytes([0x40 + index] if index < 64 else [0x30 + (index >> 8), index & 0xFF])
        names[key] = len(names)
        return bytes([0x7F + len(key)]) + key.encode()

    def value(item):
        match item:
            case dict():
                return b"\xfa" + b"".join(name(k) + value(v) for k, v in item.items()) + b"\xfb"
            case list():
                return b"\xf8" + b"".join(map(value, item)) + b"\xf9"
            case str():
                return b"\xe4" + item.encode() + b"\xfc"
            case None | bool():
                return bytes([0x21 + (None, False, True).index(item)])
        zigzag = 2 * item if item >= 0 else -2 * item - 1
        if zigzag < 32:
            return bytes([0xC0 + zigzag])
        high = [zigzag >> shift & 0x7F for shift in range(41, 5, -7)]
        return bytes([0x25, *high, 0x80 | zigzag & 0x3F])

    return b":)\n\x01" + value(content)


def bgf(content):
    return HEADER + gzip.compress(smile(content), mtime=0)


def play(*steps):
    origins, targets = zip(*steps, *[(-1, -1)] * (4 - len(steps)), strict=True)
    return {"from": list(origins), "to": list(targets)}


def roll(player, red, green, *steps, **more):
    return {"player": player, "red": red, "green": green} | play(*steps) | more


def action(player, code, *steps, **more):
    return roll(player, code, 7, *steps, **more)


def game(moves, points=0, score=(0, 0), start=START, **more):
    initial = {"cube": 1, "cubeOwner": 0, "points": start}
    scores = {"scoreGreen": score[0], "scoreRed": score[1], "wonPoints": points}
    return scores | {"initial": initial, "moves": moves} | more


def match(*games, **more):
    return {"matchlen": 0, "nameGreen": "Zoë", "nameRed": "Bob", "games": list(games)} | more


def evaluation(length, equity, cube=None):
    """In a match, BGBlitz gives chances. Here a single game is worth 10% either way."""

    def figure(number):
        return f"{0.5 + number / 10 if length else number:.8f}"

    cubeless, (no_double, take) = (0.1, cube) if cube else (equity, (-9999, -9999))
    chances = {"myWins": "0.55", "myGammon": "0.15", "myBackGammon": "0.01"}
    return chances | {
        "oppGammon": "0.12",
        "oppBackGammon": "0.005",
        "equity": "0.1",
        "hasEMG": bool(length),
        "emg": f"{cubeless if length else -999}",
        "matchEquity": figure(cubeless) if length else "-999",
        "cubeDecision": {
            "eqNoDouble": figure(no_double),
            "eqDoubleTake": figure(take),
            "eqDoublePass": figure(1),
            "eqCubeFul": figure(equity),
        },
    }


def analysed_match(length):
    """Green's opening play loses 0.2. Red's double loses 0.5, and green's pass 1.3."""
    plays = [
        {"move": play((8, 5), (6, 5)), "eq": evaluation(length, 0.15), "ply": 3},
        {"move": play((13, 9)), "eq": evaluation(length, -0.05), "ply": 2},
    ]
    plain, weighted, mode = ("0.02", "0.2", "Match") if length else ("0.2", "0.4", "Money")
    luck = {"luckPlain": plain, "luckWeighted": weighted, "mode": mode}
    moves = [
        roll(GREEN, 3, 1, (13, 9), moveAnalysis=plays, luck=luck, ply=3, comment="too loose"),
        action(RED, DOUBLE, equity=evaluation(length, 0.2, cube=(0.2, -0.3)), ply=3),
        action(GREEN, PASS),
        action(RED, WIN),
    ]
    return match(game(moves, points=1), matchlen=length, finalRed=1, date="Nov 2, 2025")
