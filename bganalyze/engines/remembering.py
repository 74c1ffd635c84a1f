"""An evaluator that asks each question once. Its answers travel to and from the cache."""

import struct
from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from bganalyze.engines import packing
from bganalyze.engines.evaluation import PlayEvaluation
from bganalyze.engines.evaluator import Evaluator
from bganalyze.equity.values import Candidate, CubeEvaluation, Depth
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

# By a position's key and then by the question, all packed.
Answers: TypeAlias = dict[bytes, dict[bytes, bytes]]

_Answer = TypeVar("_Answer")


class UnansweredError(Exception):
    """The question is new, and there is no evaluator to pass it to."""


class Remembering:
    """A new answer is packed and unpacked like an old one, so the two are equal to the last bit."""

    def __init__(self, inner: Evaluator | None, engine: str, known: Answers | None = None) -> None:
        self._inner, self._engine = inner, engine
        self._keys: dict[GameState, bytes] = {}
        self.known: Answers = known or {}
        self.learned: Answers = {}

    def key(self, state: GameState) -> bytes:
        if (key := self._keys.get(state)) is None:
            key = self._keys[state] = packing.position_key(state, self._engine)
        return key

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        return self._answer(
            state,
            b"c" + packing.pack_depth(depth),
            lambda inner: packing.pack_cube(inner.cube(state, depth)),
            packing.unpack_cube,
        )

    def best_plays(
        self, state: GameState, depth: Depth, including: Position | None = None
    ) -> PlayEvaluation:
        return self._answer(
            state,
            _of_roll(b"b", state, packing.pack_depth(depth), including),
            lambda inner: packing.pack_plays(inner.best_plays(state, depth, including)),
            packing.unpack_plays,
        )

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        return self._answer(
            state,
            _of_roll(b"p", state, packing.pack_depth(depth), after),
            lambda inner: packing.pack_candidate(inner.play(state, after, depth)),
            packing.unpack_candidate,
        )

    def sampled_cube(self, state: GameState, sets: int) -> CubeEvaluation:
        return self._answer(
            state,
            b"C" + bytes([sets]),
            lambda inner: packing.pack_cube(inner.sampled_cube(state, sets)),
            packing.unpack_cube,
        )

    def sampled_play(self, state: GameState, after: Position, sets: int) -> Candidate:
        return self._answer(
            state,
            _of_roll(b"P", state, bytes([sets]), after),
            lambda inner: packing.pack_candidate(inner.sampled_play(state, after, sets)),
            packing.unpack_candidate,
        )

    def luck(self, state: GameState, depth: Depth) -> float:
        return self._answer(
            state,
            _of_roll(b"l", state, packing.pack_depth(depth)),
            lambda inner: packing.pack_luck(inner.luck(state, depth)),
            packing.unpack_luck,
        )

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        if self._inner:
            self._inner.prepare(plays, depth)

    def _answer(
        self,
        state: GameState,
        question: bytes,
        ask: Callable[[Evaluator], bytes],
        unpack: Callable[[bytes], _Answer],
    ) -> _Answer:
        key = self.key(state)
        try:
            return unpack(self.known[key][question])
        except (LookupError, TypeError, struct.error):  # a damaged answer is as good as none
            if self._inner is None:
                raise UnansweredError from None
        packed = ask(self._inner)
        for answers in (self.known, self.learned):
            answers.setdefault(key, {})[question] = packed
        return unpack(packed)


def _of_roll(kind: bytes, state: GameState, limit: bytes, after: Position | None = None) -> bytes:
    play = packing.pack_position(after) if after else b""
    return kind + limit + bytes(sorted(state.dice or ())) + play
