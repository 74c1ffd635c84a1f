"""A wide and deep Sage analysis of a match: the reference that the levels are measured against.

It takes minutes a match, so it is kept in a file, with the equities found at each depth.
"""

import json
from pathlib import Path

from bganalyze.engines.evaluation import SAME_EQUITY, Evaluation, PlayEvaluation
from bganalyze.engines.method import EngineName
from bganalyze.engines.sage import shared_sage
from bganalyze.equity.values import DOUBLE_PASS, Candidate, Chances, CubeEvaluation, ply
from bganalyze.review.decisions import decisions_of
from bganalyze.review.turns import ratable_turns
from bganalyze.rules.ids import write_board
from bganalyze.rules.plays import legal_plays

# At each depth: the top few within reach of the best at the depth before, and the play made.
PLAY_TIERS = {2: (10, 0.2), 3: (6, 0.08), 4: (3, 0.025)}
NO_CHANCES = Chances(0, 0, 0, 0, 0)


def reference_decisions(match, folder):
    path = folder / f"{Path(match.path).stem}.reference.json"
    turns = [placed for placed in ratable_turns(match)[0] if not placed.turn.resignation]
    if not path.exists():
        path.write_text(json.dumps({"rows": [_row(placed.turn) for placed in turns]}))
    rows = json.loads(path.read_text())["rows"]
    return [
        decision
        for placed, row in zip(turns, rows, strict=True)
        for decision in decisions_of(placed, _evaluation(placed.turn, row), EngineName.SAGE)
    ]


def _row(turn):
    row = {"cube": _cube(turn)} if turn.has_cube_decision else {}
    return row | {"plays": _plays(turn)} if turn.played else row


def _cube(turn):
    """3-ply unless what was done leads by 0.15, and 4-ply if it is close or a moderate mistake."""
    found = {}
    for plies in (2, 3, 4):
        no_double, take = found[plies] = shared_sage().cube(turn.state, ply(plies))[:2]
        gain = min(take, DOUBLE_PASS) - no_double
        lead = gain if turn.doubled else -gain
        if turn.took is not None:
            lead = min(lead, DOUBLE_PASS - take if turn.took else take - DOUBLE_PASS)
        if lead >= 0.15 or (plies == 3 and not -0.15 < lead < 0.02):
            break
    return found


def _plays(turn):
    """4-ply only where the play made leads by less than 0.008, and loses less than 0.12."""
    engine, state, played = shared_sage(), turn.state, turn.played
    equities = engine.equities(state, state.dice)
    found = {1: equities}
    for plies, (top, within) in PLAY_TIERS.items():
        order = sorted(equities, key=equities.get, reverse=True)
        best = equities[order[0]]
        close = {play for play in order[:top] if best - equities[play] <= within} | {played}
        if len(close) < 2 or (plies > 2 and best - equities[order[-1]] < SAME_EQUITY):
            break
        lead = equities[played] - max(equities[play] for play in order if play != played)
        if plies == 4 and not -0.12 < lead < 0.008:
            break
        found[plies] = equities = {p: engine.play(state, p, ply(plies)).equity for p in close}
    return {n: {write_board(p): equity for p, equity in at.items()} for n, at in found.items()}


def _evaluation(turn, row):
    cube = play = None
    if turn.has_cube_decision:
        plies = max(row["cube"])
        cube = CubeEvaluation(*row["cube"][plies], ply(int(plies)), NO_CHANCES)
    if turn.played:
        plays = {write_board(p): p for p in legal_plays(turn.state.position, turn.state.dice)}
        plies, first_look = max(row["plays"]), row["plays"]["1"].values()
        ranked = sorted(row["plays"][plies].items(), key=lambda each: -each[1])
        candidates = tuple(
            Candidate(plays[board], equity, ranked[0][1] - equity, ply(int(plies)), NO_CHANCES)
            for board, equity in ranked
        )
        play = PlayEvaluation(candidates, max(first_look) - min(first_look) >= SAME_EQUITY)
    return Evaluation(cube, play)
