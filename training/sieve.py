"""Trains the sieve, which throws out most of a roll's plays before any network sees them.

Usage: python -m training.sieve FOLDER STEPS

It learns to order the plays of one roll as the small network does, at random stakes. It is told
only how many checkers stand on each point, so the engine can update it step by step.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from bganalyze.engine.stakes import payoffs
from training import boards, stakes
from training.boards import CHANCES, DEVICE
from training.lookahead import chances_of
from training.network import Network
from training.train import OPENINGS, chance, new_games

WIDTH, POINT_INPUTS = 64, 100
GAMES, ROLLS_EACH, STEPS_A_ROUND = 512, 6, 8
TEMPERATURE, PEAK_RATE = 0.02, 0.01


def _log_softmax(scores: Tensor, rolls: Tensor) -> Tensor:
    """Among the plays of each roll."""
    zeros = scores.new_zeros(int(rolls[-1]) + 1)
    scores = (
        scores - zeros.scatter_reduce(0, rolls, scores.detach(), "amax", include_self=False)[rolls]
    )
    return scores - zeros.index_add(0, rolls, scores.exp()).log()[rolls]


def train(folder: Path, steps: int) -> None:
    small = Network.load(folder / "small.npz", torch.float32)
    shares = stakes.for_training()
    all_payoffs = torch.tensor([payoffs(state) for state in shares], device=DEVICE)
    weights = torch.tensor(list(shares.values()), device=DEVICE)
    first, outcomes = nn.Linear(2 * POINT_INPUTS, WIDTH), nn.Linear(WIDTH, 6, bias=False)
    sieve = nn.Sequential(first, nn.ReLU(), outcomes).to(DEVICE)
    optimiser = torch.optim.AdamW(sieve.parameters(), PEAK_RATE, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, steps, pct_start=0.05)
    positions = OPENINGS[:1].repeat(GAMES, 1)
    for done in range(0, steps, STEPS_A_ROUND):
        leaves, lost, starts, lengths = boards.children(positions)
        thrown = torch.multinomial(CHANCES.expand(GAMES, -1), ROLLS_EACH)
        starts, lengths = (part.gather(1, thrown).flatten().long() for part in (starts, lengths))
        rolls = torch.repeat_interleave(lengths)
        plays = (starts - lengths.cumsum(0) + lengths)[rolls] + torch.arange(len(rolls)).to(DEVICE)
        inputs = boards.encode(leaves[plays]).float()
        played_for = all_payoffs[torch.multinomial(weights, len(starts), True)][rolls]
        with torch.no_grad():
            worth = -(chances_of(small(inputs)[1]) * played_for).sum(1)
            wanted = _log_softmax(worth / TEMPERATURE, rolls)
        points = inputs.unflatten(1, (2, -1))[..., :POINT_INPUTS].flatten(1)
        sizes = lengths.view(STEPS_A_ROUND, -1).sum(1).tolist()
        parts = zip(*(x.split(sizes) for x in (points, played_for, wanted, rolls)), strict=True)
        for some_points, some_payoffs, some_wanted, some_rolls in list(parts)[: steps - done]:
            guess = _log_softmax(-(sieve(some_points) * some_payoffs).sum(1), some_rolls)
            loss = (some_wanted.exp() * (some_wanted - guess)).sum() * STEPS_A_ROUND / len(starts)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        if done % 2000 == 0:
            print(f"step {done}: divergence {loss.item():.3f}", flush=True)
        # Each game goes on by its first roll, with a play drawn as a fair player's is.
        drawn = wanted - chance(len(rolls)).log().neg().log()
        top = drawn.new_zeros(len(starts)).scatter_reduce(
            0, rolls, drawn, "amax", include_self=False
        )
        chosen = plays.new_zeros(len(starts)).scatter_reduce(
            0, rolls, plays * (drawn == top[rolls]), "amax"
        )
        chosen = chosen[::ROLLS_EACH]
        stop = (lost[chosen] > 0) | (chance(GAMES) < 0.01)
        positions = torch.where(stop[:, None], new_games(positions), leaves[chosen])
    found = {
        "first.weight": first.weight,
        "first.bias": first.bias,
        "outcomes.weight": outcomes.weight,
    }
    np.savez(folder / "sieve.npz", **{k: v.detach().half().cpu().numpy() for k, v in found.items()})


if __name__ == "__main__":
    train(Path(sys.argv[1]), int(sys.argv[2]))
