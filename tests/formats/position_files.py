"""One position as each program passes it around: the upper-case side owns a 2-cube at 2-3 to 7."""

import struct

from tests.formats import xg_files

BOARD = "-b----E-C--AeD---bAdb---A-"
XGID = f"XGID={BOARD}:1:1:1:52:2:3:0:7:10"
GNU_POSITION, GNU_MATCH = "sGfwATDgc+RBIA", "UYnqADAAEAAE"  # as GNU Backgammon gives them

XG_TEXT = f"{XGID}\n\nX:Zoë Lee   O:Bob\nScore is X:2 O:3 7 pt.(s) match.\nX to play 52\n"
GNU_TEXT = f"""\
The score (after 0 games) is: Bob 3, Zoë Lee 2 (match to 7 points)

 GNU Backgammon  Position ID: {GNU_POSITION}
                 Match ID   : {GNU_MATCH}
 +13-14-15-16-17-18------19-20-21-22-23-24-+     O: Bob
 +12-11-10--9--8--7-------6--5--4--3--2--1-+     X: Zoë Lee (Cube: 2)
"""
CUBE_HINT = (
    "DA[E ver 3 2C 1 0.0 1 0.52 0.13 0.01 0.13 0.01 0.02 0.47 0.52 0.13 0.01 0.13 0.01 0.02 0.44]"
)


def sgf(last_nodes=""):
    """As GNU Backgammon saves a position."""
    white, black = ("".join(f"[{p}]" for p in s) for s in ("eeffffhhmmmmmxx", "sssssqqqnllllga"))
    return (
        "(;FF[4]GM[6]AP[GNU Backgammon:1.07.001]MI[length:7][game:0][ws:3][bs:2]PW[Bob]PB[Zoë Lee]"
        f"RU[Crawford]\n;PL[B]AE[a:y]AW{white}AB{black}\n;CV[2]\n;CP[b]{last_nodes})"
    )


def xgp_records(dice=None, player=-1):
    """After player 1's opening 31. Nothing was played, so XG has no error to store."""
    board, unrated = xg_files.after((8, 5), (6, 5)), struct.pack("<d", -1000)
    chances = (0.0, 0.1, 0.5, 0.5, 0.1, 0.0)
    figures = struct.pack("<9f", *chances, 0.0, -0.25, -0.75)
    records = xg_files.money_header() + xg_files.record(1, {48: 1})
    records += xg_files.record(
        2, {12: player, 20: -1, 36: board, 92: 2, 124: figures, 200: unrated}
    )
    if dice:
        counts = [-count for count in reversed(struct.unpack("<26b", board))]
        counts[13], counts[7], counts[8] = counts[13] - 1, 2, counts[8] - 1
        best = {
            188: 1,
            192: struct.pack("<26b", *counts),
            1408: struct.pack("<7f", *chances, 0.125),
        }
        turn = {9: board, 64: player, 100: dice[0], 104: dice[1], 2312: unrated}
        records += xg_files.record(3, turn | best)
    return records


_TEXTS = (XG_TEXT, GNU_TEXT, sgf(), sgf(";PL[B]DI[52]"), sgf(f";B[take]{CUBE_HINT}"))
ALL = [*(text.encode() for text in _TEXTS), xgp_records(), xgp_records((6, 1))]
