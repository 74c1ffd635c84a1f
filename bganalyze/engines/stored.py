"""Decodes the analysis that eXtreme Gammon or GNU Backgammon left in a file."""

import re
import struct
from collections.abc import Mapping, Sequence
from math import isfinite

from bganalyze.engines.equity_table import equity_scale
from bganalyze.engines.evaluation import (
    Candidate,
    Chances,
    CubeEvaluation,
    Evaluation,
    Level,
    PlayEvaluation,
    Turn,
    play_evaluation,
)
from bganalyze.formats import xg
from bganalyze.formats.sgf.syntax import play_of
from bganalyze.record import XgAnalysis
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.play import as_written
from bganalyze.rules.position import Position

_XG_CANDIDATES = 32
_XG_DEEPEST_PLY = 7  # higher levels are rollouts and opening books
_LARGEST_EQUITY = 100  # XG writes -1000 for "not analysed"
_ROLLOUT = 0  # in place of a number of plies
_NUMBER = r"-?\d{1,4}(?:[.,]\d+)?(?:e-\d+)?"
# In SGF, `E` starts an evaluation and `X` a rollout. Old files have `R` for a rollout, and four
# more numbers before the depth of a cube evaluation.
_SGF_PLAY = re.compile(rf"([a-z]*) E (?:ver \d+ )?((?:{_NUMBER} ){{6}})(\d)")
_SGF_CUBE = re.compile(rf"E (?:ver \d+ )?(?:(?:{_NUMBER} ){{4}})??(\d)C? .*?((?: {_NUMBER}){{14}})")
_SGF_PLAY_ROLLOUT = re.compile(
    rf"([a-z]*) [XR] .*?Score ({_NUMBER}) .*?Output ((?:{_NUMBER} ){{5}})"
)
_SGF_CUBE_ROLLOUT = re.compile(
    rf"[XR] .*?NoDouble Output ((?:{_NUMBER} ){{7}}).*?DoubleTake Output ((?:{_NUMBER} ){{7}})"
)
_SGF_LONGEST = 800  # the figures come first, and a rollout's settings after them


class Stored:
    def evaluate(self, turns: Sequence[Turn], level: Level) -> list[Evaluation]:
        return [stored_evaluation(turn) for turn in turns]


def stored_evaluation(turn: Turn) -> Evaluation:
    """Whatever part of the turn the file has analysed."""
    stored = turn.stored or {}
    if isinstance(stored, XgAnalysis):
        cube = _xg_cube(stored.cube) if stored.cube else None
        candidates = _xg_candidates(stored.play, turn.played) if stored.play else []
        luck = _xg_number(stored.play, 2320) if stored.play else None
    else:
        cube, candidates, luck = _sgf_cube(stored, turn), _sgf_candidates(stored, turn), None
        if re.fullmatch(_NUMBER, text := stored.get("LU", [""])[0]):
            (luck,) = _numbers(text)
    return Evaluation(
        cube if turn.has_cube_decision else None,
        _play(candidates, turn) if turn.ranks_plays else None,
        luck,
    )


def _play(candidates: list[Candidate], turn: Turn) -> PlayEvaluation | None:
    position, dice = turn.state.position, turn.state.dice
    legal = legal_plays(position, dice) if dice else {}
    candidates = [candidate for candidate in candidates if candidate.after in legal]
    if not any(turn.played in (candidate.after, None) for candidate in candidates):
        return PlayEvaluation((), is_choice=False) if len(legal) == 1 else None
    return play_evaluation(candidates, turn.played, spread=max(c.loss for c in candidates))


def _is_sane(*numbers: float) -> bool:
    return all(isfinite(number) and abs(number) < _LARGEST_EQUITY for number in numbers)


def _xg_number(raw: bytes, offset: int) -> float | None:
    (number,) = struct.unpack_from("<d", raw, offset)
    return float(number) if _is_sane(number) else None


def _xg_chances(outputs: Sequence[float]) -> Chances:
    lose_backgammon, lose_gammon, _, win, gammon, backgammon = outputs[:6]
    return Chances(win, gammon, backgammon, lose_gammon, lose_backgammon)


def _xg_plies(level: int) -> int:
    return level + 1 if 0 <= level < _XG_DEEPEST_PLY else _ROLLOUT


def _xg_cube(raw: bytes) -> CubeEvaluation | None:
    *outputs, no_double, double_take = struct.unpack_from("<9f", raw, 124)
    if _xg_number(raw, 200) is None or not _is_sane(*outputs, no_double, double_take):
        return None
    plies = _xg_plies(xg.integer(raw, 92))
    return CubeEvaluation(no_double, double_take, plies, _xg_chances(outputs))


def _xg_candidates(raw: bytes, played: Position | None) -> list[Candidate]:
    error = _xg_number(raw, 2312)
    count = min(xg.integer(raw, 188), _XG_CANDIDATES)
    evaluations = [struct.unpack_from("<7f", raw, 1408 + 28 * index) for index in range(count)]
    if error is None or not all(_is_sane(*outputs) for outputs in evaluations):
        return []
    candidates = []
    for index, outputs in enumerate(evaluations):
        after, equity = xg.board(raw, 192 + 26 * index), outputs[6]
        loss = abs(error) if after == played else max(0.0, evaluations[0][6] - equity)
        (level,) = struct.unpack_from("<h", raw, 1280 + 4 * index)
        candidates.append(Candidate(after, equity, loss, _xg_plies(level), _xg_chances(outputs)))
    return candidates


def _numbers(text: str) -> list[float]:
    return [float(word) for word in text.replace(",", ".").split()]


def _opening_words(value: str) -> str:
    return " ".join(value[:_SGF_LONGEST].split())


def _sgf_cube(properties: Mapping[str, Sequence[str]], turn: Turn) -> CubeEvaluation | None:
    """Seven numbers for no double, and seven for a take. The last of each is the cubeful one."""
    value = _opening_words(properties.get("DA", [""])[0])
    if found := _SGF_CUBE.fullmatch(value):
        numbers, plies = _numbers(found[2]), int(found[1]) + 1
    elif found := _SGF_CUBE_ROLLOUT.match(value):
        numbers, plies = _numbers(found[1] + found[2]), _ROLLOUT
    else:
        return None
    no_double, double_take = numbers[6], numbers[13]
    if not turn.state.rules.is_money:
        no_double, double_take = map(equity_scale(turn.state).equity, (no_double, double_take))
    return CubeEvaluation(no_double, double_take, plies, Chances(*numbers[:5]))


def _sgf_candidate(value: str, state: GameState) -> Candidate | None:
    if found := _SGF_PLAY.match(value):
        (*chances, equity), plies = _numbers(found[2]), int(found[3]) + 1
    elif found := _SGF_PLAY_ROLLOUT.match(value):
        (equity, *chances), plies = _numbers(f"{found[2]} {found[3]}"), _ROLLOUT
    else:
        return None
    after = as_written(state.position, play_of(found[1], state.seat))
    return Candidate(after, equity, 0.0, plies, Chances(*chances)) if after else None


def _sgf_candidates(properties: Mapping[str, Sequence[str]], turn: Turn) -> list[Candidate]:
    """The first value of `A` is the index of the play made. The candidates follow, best first."""
    values = map(_opening_words, properties.get("A", [])[1:])
    read = [_sgf_candidate(value, turn.state) for value in values]
    if not read or not (best := read[0]):
        return []
    return [each._replace(loss=max(0.0, best.equity - each.equity)) for each in read if each]
