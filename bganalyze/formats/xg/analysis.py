"""Decodes the analysis in an .xg file. The numbers are byte offsets into one of its records."""

import struct
from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

from bganalyze.equity.values import BOOK, ROLLOUT, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.formats.xg.fields import board, integer
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

_CANDIDATES = 32
# By XG's number for a level. 12 is its reduced 3-ply, and any other is a rollout.
_DEPTHS = {level: ply(level + 1) for level in range(7)} | {12: ply(3), 998: BOOK, 999: BOOK}
_LARGEST_EQUITY = 100  # XG writes -1000 for "not analysed"


class XgAnalysis(NamedTuple):
    cube_record: bytes | None
    play_record: bytes | None
    # In a match, only a move that has an error figure was analysed. A position has no move to rate.
    is_position: bool = False

    def cube(self, state: GameState) -> CubeEvaluation | None:
        raw = self.cube_record
        return _cube(raw) if raw and self._is_analysed(raw, error_at=200) else None

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        raw = self.play_record
        return _candidates(raw, played) if raw and self._is_analysed(raw, error_at=2312) else []

    def luck(self) -> float | None:
        return _number(self.play_record, 2320) if self.play_record else None

    @property
    def has_errors(self) -> bool:
        figures = (self.cube_record, 200), (self.play_record, 2312)
        return any(_number(raw, offset) is not None for raw, offset in figures if raw)

    def _is_analysed(self, raw: bytes, error_at: int) -> bool:
        return self.is_position or _number(raw, error_at) is not None


def _is_sane(*numbers: float) -> bool:
    return all(isfinite(number) and abs(number) < _LARGEST_EQUITY for number in numbers)


def _number(raw: bytes, offset: int) -> float | None:
    (number,) = struct.unpack_from("<d", raw, offset)
    return float(number) if _is_sane(number) else None


def _chances(outputs: Sequence[float]) -> Chances:
    lose_backgammon, lose_gammon, _, win, gammon, backgammon = outputs[:6]
    return Chances(win, gammon, backgammon, lose_gammon, lose_backgammon)


def _depth(level: int) -> Depth:
    return _DEPTHS.get(level, ROLLOUT)


def _cube(raw: bytes) -> CubeEvaluation | None:
    *outputs, no_double, double_take = struct.unpack_from("<9f", raw, 124)
    is_blank = _number(raw, 200) is None and not any((*outputs, no_double, double_take))
    if is_blank or not _is_sane(*outputs, no_double, double_take):
        return None
    depth = _depth(integer(raw, 92))
    return CubeEvaluation(no_double, double_take, depth, _chances(outputs))


def _candidates(raw: bytes, played: Position | None) -> list[Candidate]:
    error = _number(raw, 2312)
    count = min(integer(raw, 188), _CANDIDATES)
    evaluations = [struct.unpack_from("<7f", raw, 1408 + 28 * index) for index in range(count)]
    if not all(_is_sane(*outputs) for outputs in evaluations):
        return []
    candidates = []
    for index, outputs in enumerate(evaluations):
        after, equity = board(raw, 192 + 26 * index), outputs[6]
        loss = max(0.0, evaluations[0][6] - equity)
        if after == played and error is not None:
            loss = abs(error)
        (level,) = struct.unpack_from("<h", raw, 1280 + 4 * index)
        candidates.append(Candidate(after, equity, loss, _depth(level), _chances(outputs)))
    return candidates
