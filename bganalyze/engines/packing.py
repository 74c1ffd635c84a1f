"""Questions and answers as the few bytes that the cache keeps of them."""

import hashlib
from functools import cache
from struct import Struct

from bganalyze.engines.evaluation import PlayEvaluation
from bganalyze.equity.values import Basis, Candidate, Chances, CubeEvaluation, Depth
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, Position

# Part of every key. Raise it when an evaluator's answer to a question changes, or a layout here.
METHOD_REVISION = 4

_BASES = tuple(Basis)
# Both end with the chances, the standard error (negative if there is none) and the depth.
_CANDIDATE = Struct("<26s2d6f2s")
_CUBE = Struct("<2d6f2s")
_LUCK = Struct("<d")
_FROM_HEX = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))


def position_key(state: GameState, engine: str) -> bytes:
    """All but the dice that an answer depends on, and nothing else, so a position can recur."""
    position, seat, cube, _, rules, crawford, *_ = state
    terms = (
        (METHOD_REVISION, engine, cube.value, cube.owner is None, cube.owner == seat),
        (state.away, crawford, state.is_opening),
        (rules.is_money and rules.jacoby, rules.allows_beavers),
        rules.cube_limit and (rules.is_at_limit(cube), rules.is_at_limit(cube.taken_by(seat))),
    )
    return hashlib.blake2b(b"".join(position) + repr(terms).encode(), digest_size=12).digest()


@cache
def pack_depth(depth: Depth) -> bytes:
    return bytes([_BASES.index(depth.basis), depth.plies])


@cache
def _unpack_depth(packed: bytes) -> Depth:
    return Depth(_BASES[packed[0]], packed[1])


def pack_position(position: Position) -> bytes:
    """Half a byte for each point, since none holds more than 15 checkers."""
    return bytes.fromhex(b"".join(position).hex()[1::2])


def _unpack_position(packed: bytes) -> Position:
    sides = packed.hex().encode().translate(_FROM_HEX)
    return Position(sides[: BAR + 1], sides[BAR + 1 :])


def _ending(answer: Candidate | CubeEvaluation) -> tuple[float | bytes, ...]:
    error = -1.0 if answer.standard_error is None else answer.standard_error
    return *answer.chances, error, pack_depth(answer.depth)


def pack_candidate(play: Candidate) -> bytes:
    return _CANDIDATE.pack(pack_position(play.after), play.equity, play.loss, *_ending(play))


def unpack_candidate(packed: bytes) -> Candidate:
    after, equity, loss, *chances, error, depth = _CANDIDATE.unpack(packed)
    position, error = _unpack_position(after), None if error < 0 else error
    return Candidate(position, equity, loss, _unpack_depth(depth), Chances(*chances), error)


def pack_plays(plays: PlayEvaluation) -> bytes:
    return bytes([plays.is_choice]) + b"".join(map(pack_candidate, plays.candidates))


def unpack_plays(packed: bytes) -> PlayEvaluation:
    starts = range(1, len(packed), _CANDIDATE.size)
    candidates = [unpack_candidate(packed[start : start + _CANDIDATE.size]) for start in starts]
    return PlayEvaluation(tuple(candidates), bool(packed[0]))


def pack_cube(cube: CubeEvaluation) -> bytes:
    return _CUBE.pack(cube.no_double, cube.double_take, *_ending(cube))


def unpack_cube(packed: bytes) -> CubeEvaluation:
    no_double, take, *chances, error, depth = _CUBE.unpack(packed)
    error = None if error < 0 else error
    return CubeEvaluation(no_double, take, _unpack_depth(depth), Chances(*chances), error)


def pack_luck(luck: float) -> bytes:
    return _LUCK.pack(luck)


def unpack_luck(packed: bytes) -> float:
    return float(_LUCK.unpack(packed)[0])
