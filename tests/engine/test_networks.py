"""The networks, against arithmetic in floats, exact answers, and GNU Backgammon's figures.

Between them these fail if the weights, an input or the cube's scale is damaged.
"""

import random
from functools import cache
from statistics import mean

import numpy as np
import pytest

import bganalyze
from bganalyze import GameState
from bganalyze.engine import search as search_module
from bganalyze.engine.boards import to_boards
from bganalyze.engine.exact import Solution
from bganalyze.engine.inputs import ONE, encode
from bganalyze.engine.network import WEIGHTS, network
from bganalyze.engine.search import Search
from bganalyze.engine.stakes import double_take, ladder_of
from bganalyze.rules.dice import ROLLS, ways
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import BAR, rearmost
from tests.helpers import SAMPLES, match_of
from tests.selfplay import random_turns

START = "-b----E-C---eE---c-e----B-"


@cache
def positions():
    match = match_of(SAMPLES / "matches/amber-cobalt.mat")
    played = [move.state.position for game in match.games for move in game.moves]
    return played[::3] + [turn[0] for turn in random_turns(random.Random(1))][::3]


def ladder(rest="0:0:1:00:2:4:0:7:10"):
    return ladder_of(GameState.from_id(f"XGID={START}:{rest}"))


def counted_inputs(position):
    """One side's inputs, counted from their definitions with the rules' own move generator."""
    side, last_rival = position.mover, BAR - rearmost(position.opponent)
    checkers = [point for point in range(1, BAR + 1) for _ in range(side[point])]
    rear = max(checkers)
    return [
        *(x for n in side[1:] for x in (n >= 1, n >= 2, n >= 3, max(n - 3, 0) / 2)),
        *(side[0] / 8, side[0] > 0, (sum(checkers) - 96) / 64, rear <= 6, side[0] % 2, rear / 16),
        position.has_contact,
        sum(max(point - last_rival, 0) for point in checkers) / 128,
        sum(max(point - 6, 0) for point in checkers) / 64,
        sum((point - 1) // 6 for point in checkers) / 16,
        sum(n >= 2 for n in side[1:7]) ** 2 / 16,
        sum(
            ways(roll)
            for roll in ROLLS
            if any(after.opponent != position.opponent for after in legal_plays(position, roll))
        )
        / 16,
    ]


def test_each_input_is_what_its_definition_says():
    some = positions()[::2]
    expected = [counted_inputs(each) + counted_inputs(each.flipped()) for each in some]
    assert (encode(to_boards(some)) / ONE == np.array(expected)).all()


@pytest.mark.parametrize("size", ["small", "medium"])
def test_fixed_point_gives_what_floats_give(size):
    weights = {k: v.astype(float) for k, v in np.load(WEIGHTS / f"{size}.npz").items()}

    def layer(name, x):
        return x @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0)

    boards = to_boards(each for each in positions() if each.has_contact and not each.mover[0])
    boards = boards[boards[:, 26] == 0]
    trunk = layer("first", encode(boards) / ONE).clip(0)
    for block in range(sum(name.startswith("outer") for name in weights)):
        trunk = trunk + layer(f"outer.{block}", layer(f"inner.{block}", trunk).clip(0))
    odds = np.exp(layer("outcomes", layer("last", trunk).clip(0))[:, :6])
    found = network(size).values(boards, network(size).heads(ladder())[0])
    assert found.chances == pytest.approx(
        odds / odds.sum(axis=1, keepdims=True), abs=0.003
    )  # a tiny chance is dropped


@pytest.mark.parametrize("plies", [1, 2, 3])
def test_a_value_does_not_depend_on_its_batch(plies):
    boards = to_boards(positions()[:: plies**3])
    together = Search(ladder()).values(boards, 0, plies).no_double
    alone = [Search(ladder()).values(board[None], 0, plies).no_double[0] for board in boards[-3:]]
    assert (together[-3:] == alone).all()


def test_a_search_of_many_boards_is_the_search_of_each():
    search, boards = Search(ladder()), to_boards(positions())
    alone = [search.search(board[None], 1).equities[0] for board in boards]
    assert (search.search(boards, 1).equities == alone).all()


def test_the_sieve_and_the_small_network_seldom_lose_the_best_play(monkeypatch):
    boards = to_boards(positions())
    narrow = Search(ladder()).values(boards, 0, 2).no_double[:, 0]
    for name, value in (("_SIEVED", 4000), ("_SHORTLIST", (8, 1.0))):
        monkeypatch.setattr(search_module, name, value)
    wide = Search(ladder()).values(boards, 0, 2).no_double[:, 0]
    assert 0 < (wide - narrow).mean() < 0.005


@pytest.mark.parametrize(
    "rest",
    [
        "0:0:1:00:0:0:0:0:10",
        "1:1:1:00:0:0:0:0:10",
        "0:0:1:00:0:0:0:0:1",
        "0:0:1:00:3:5:0:7:10",
        "1:1:1:00:2:4:0:9:10",
        "0:0:1:00:0:0:0:5:1",
    ],
)
def test_the_cube_is_valued_as_the_exact_answer_values_it(rest):
    gaps = []
    for board in (
        "-ABBA----------------abba-",
        "--BCA-----------------ccb-",
        "-E------------------a-aba-",
    ):
        state = GameState.from_id(f"XGID={board}:{rest}")
        stakes, boards = ladder_of(state), to_boards([state.position])
        found, exact = (
            each.values(boards, state.seat, 2).no_double
            for each in (Search(stakes), Solution(state.seen_by(0), stakes))
        )
        takes = (double_take(each, stakes, state.seat)[0, 0] for each in (found, exact))
        gaps += [abs(found[0, 0] - exact[0, 0]), abs(next(takes) - next(takes))]
    assert mean(gaps) < 0.025


def test_a_bear_offs_chances_come_from_the_table():
    state = GameState.from_id("XGID=-AA-AAA------------a-bba--:0:0:1:00:0:0:0:0:10")
    stakes, boards = ladder_of(state), to_boards([state.position, state.position.flipped()])
    found = Search(stakes).values(boards, state.seat, 1).chances
    exact = [
        Solution(p, stakes).values(to_boards([p]), 0, 1).chances[0]
        for p in (state.position, state.position.flipped())
    ]
    assert found == pytest.approx(np.array(exact), abs=0.003)


def test_a_match_is_valued_much_as_gnu_backgammon_valued_it():
    """The sample holds its analysis."""
    matches = bganalyze.read(SAMPLES / "matches/amber-indigo.sgf")
    [ours], [theirs] = (
        bganalyze.analyze(matches, engine=name, level="quick", cache=False)
        for name in ("builtin", "stored")
    )
    known = {(each.place, each.kind): each for each in theirs.decisions}
    pairs = [(d, known[d.place, d.kind]) for d in ours.decisions if (d.place, d.kind) in known]
    cubes = [(a.cube, b.cube) for a, b in pairs if a.cube]
    plays = [(a.candidates[0], b.candidates[0]) for a, b in pairs if b.candidates]
    assert len(cubes) > 20
    assert mean(abs(a.no_double - b.no_double) for a, b in cubes) < 0.025
    assert mean(abs(a.doubled - b.doubled) for a, b in cubes) < 0.08
    assert mean(abs(a.equity - b.equity) for a, b in plays) < 0.025
    assert mean(abs(a.chances.gammon - b.chances.gammon) for a, b in plays) < 0.01
