"""The trainer, which needs PyTorch and a C++ compiler."""

import random
import shutil

import numpy as np
import pytest

from bganalyze.engine.boards import legal_plays, to_boards
from bganalyze.engine.inputs import ONE, encode
from bganalyze.engine.network import WEIGHTS, Network
from bganalyze.engine.stakes import ladder_of
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Variant
from tests.selfplay import random_turns

torch = pytest.importorskip("torch", reason='training needs `pip install ".[train]"`')
if not shutil.which("g++"):
    pytest.skip("training needs g++", allow_module_level=True)

from training import boards, sieve, stakes, train  # noqa: E402

POSITIONS = [turn[0] for seed in (1, 2) for turn in random_turns(random.Random(seed))]


def test_the_trainer_sees_the_plays_and_inputs_that_the_engine_sees():
    packed = boards.pack([tuple(map(list, position)) for position in POSITIONS])
    ours = to_boards(POSITIONS)
    assert boards.encode(packed).float().numpy() == pytest.approx(encode(ours) / ONE, abs=0.02)
    assert (boards.children(packed)[3].flatten().numpy() == np.diff(legal_plays(ours).starts)).all()


def test_a_short_training_mends_a_damaged_network_and_the_engine_reads_it(tmp_path, monkeypatch):
    for name, value in {"POSITIONS": 32, "GAMES": 24, "BATCH": 128, "PEAK_RATE": 0.01}.items():
        monkeypatch.setattr(train, name, value)
    monkeypatch.setattr(train, "TRAINED", ["small"])
    monkeypatch.setattr(train.chance, "__defaults__", (24,))
    money = GameState(Variant.BACKGAMMON.start, 0)
    monkeypatch.setattr(stakes, "for_training", lambda: {money: 1.0})
    weights = dict(np.load(WEIGHTS / "small.npz"))
    weights["outcomes.bias"][:3] += 1  # the player on roll now seems to win nearly every game
    np.savez(tmp_path / "small.npz", **weights)

    def opening_wins():
        network = Network(tmp_path / "small.npz")
        found = network.values(to_boards([money.position]), network.heads(ladder_of(money))[0])
        return found.chances[0, :3].sum()

    before, ticks = opening_wins(), iter(range(1000))
    monkeypatch.setattr(train.time, "time", lambda: next(ticks))  # a second for each round
    torch.manual_seed(0)
    train.train(tmp_path, 30, 0, 0.5)
    monkeypatch.undo()
    assert abs(opening_wins() - 0.53) < abs(before - 0.53) - 0.05


def test_the_sieve_is_saved_as_the_engine_reads_it(tmp_path):
    shutil.copy(WEIGHTS / "small.npz", tmp_path)
    sieve.train(tmp_path, 8)
    new, shipped = (np.load(folder / "sieve.npz") for folder in (tmp_path, WEIGHTS))
    assert [(name, new[name].shape) for name in new] == [(n, shipped[n].shape) for n in shipped]
