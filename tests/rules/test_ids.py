import random
import re

import pytest

from bganalyze.engine.gnubg import run_gnubg
from bganalyze.errors import InputError
from bganalyze.rules.cube import Cube
from bganalyze.rules.game import read_id
from bganalyze.rules.ids import write_gnu_id, write_xgid
from bganalyze.rules.position import Variant
from tests import corpus
from tests.helpers import match_of, needs_gnubg

START = "-b----E-C---eE---c-e----B-"
PUBLISHED = [
    (
        "XGID=----abF-B--BbB-Bacbd----A-:0:0:1:41:1:0:0:11:10",
        "4O3CgAXgZ8wMIA:cAlmAQAACAAE",
        (154, 158),
    ),
    (
        "XGID=-b----E-C--AeD---bAdb---A-:0:0:1:52:0:0:3:0:10",
        "sGfwATDgc+RBIA:cIkKAAAAAAAA",
        (159, 163),
    ),
    (
        "XGID=-A-Bb-DBB---bBa---bcbbaA-A:0:0:-1:00:4:0:0:0:8",
        "GW+DAUi03ZABBg:MAEAAAAAIAAE",
        (132, 135),
    ),
    (f"XGID={START}:0:0:1:00:0:0:0:0:10", "4HPwATDgc/ABMA:cAkAAAAAAAAE", (167, 167)),
]


@pytest.mark.parametrize(("xgid", "gnu_id", "pips"), PUBLISHED)
def test_published_ids(xgid, gnu_id, pips):
    state = read_id(xgid)
    assert (write_xgid(state), write_gnu_id(state)) == (xgid, gnu_id)
    assert state.position.pips == pips
    assert read_id(gnu_id)[:4] == state[:4]


def test_the_match_id_of_the_gnubg_manual():
    position, seat, cube, score, rules, _, dice, _, *_ = read_id("4HPwATDgc/ABMA:QYkqASAAIAAA")
    assert (position, seat, cube) == (Variant.BACKGAMMON.start, 1, Cube(2, 0))
    assert (score, rules.length, dice) == ((2, 4), 9, (5, 2))


@pytest.mark.parametrize("dice", ["D", "B", "R"])
def test_a_double_on_offer_survives(dice):
    xgid = f"XGID={START}:1:1:1:{dice}:0:0:2:0:10"
    assert write_xgid(read_id(xgid)) == xgid


@pytest.mark.parametrize("cube", ["0:0:1:00", "1:1:1:00", "0:0:1:D"])
def test_a_cube_limit_of_0_is_no_limit(cube):
    assert read_id(f"XGID={START}:{cube}:0:0:0:0:0").rules.cube_limit is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"XGID={START}:0:0:1", "9 or 10 fields"),
        (f"XGID={START[1:]}:0:0:1:00:0:0:0:0:10", "board field"),
        (f"XGID={START}:0:0:1:71:0:0:0:0:10", "dice field"),
        (f"XGID={START.replace('E', 'F')}:0:0:1:00:0:0:0:0:10", "cannot occur"),
        (f"XGID={START}:0:0:1:00:7:0:0:7:10", "already over"),
        (f"XGID={START}:0:0:1:00:0:0:1:7:10", "Crawford"),
        ("4HPwATDgc/AB", "14 characters"),
        ("//////////////", "more than 30"),
    ],
)
def test_a_malformed_id_says_what_is_wrong(text, message):
    with pytest.raises(InputError, match=message):
        read_id(text)


@needs_gnubg
@corpus.needs_corpus
def test_ids_agree_with_gnubg_on_corpus_positions(tmp_path):
    rng, states = random.Random(1), []
    for path in rng.sample(corpus.valid_files(), 120):
        game = rng.choice(match_of(path).games)
        rolls = filter(lambda s: s.dice and s.seat == 1, (move.state for move in game.moves))
        # It swaps the players of an XGID whose top player is on roll, so those are left out.
        states += list(rolls)[::4]
    commands = ["set player 0 human", "set confirm new off", "set display off"]
    for state in states:
        commands += [f"set xgid {write_xgid(state)}", "show version", "show board"]
    answers = run_gnubg(commands, tmp_path, timeout=120)
    shown = re.findall(r"(?s)GNU Backgammon 1.*?Position ID: (\S+)\s+Match ID +: (\S+)", answers)
    assert len(states) > 400
    assert [":".join(ids) for ids in shown[-len(states) :]] == list(map(write_gnu_id, states))
