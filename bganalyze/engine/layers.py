"""The networks' matrix products, in 16-bit integers.

Integer sums are the same in any order, so an answer cannot depend on its batch, as it does with a
BLAS. They also run at twice the speed of floats. The inner loop is written as LLVM's portable
vectors, because numba does not find the instruction that multiplies and adds pairs by itself.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from bganalyze.engine.compiling import compiled
from bganalyze.engine.inputs import ONE, Activations

_WEIGHT_BITS = 13  # after the point, so a weight lies within 4 of zero
_ROWS, _COLUMNS = 6, 16  # of a tile, whose sums just fit the registers of AVX2
_ROWS_AT_ONCE = 12 * _ROWS  # few enough to stay in the processor's cache through every layer
_MOST, _LEAST = 2**15 - 1, -(2**15)


class Layers(NamedTuple):
    """A first layer, then residual blocks of two layers each, then a last one.

    The weights are flat, by layer, tile of outputs, pair of inputs, output, and input of the pair.
    """

    weights: NDArray[np.int16]
    biases: NDArray[np.int32]
    widths: NDArray[np.int64]  # of the inputs, and then of each layer's outputs


def pack_layers(layers: list[tuple[NDArray[np.float64], NDArray[np.float64]]]) -> Layers:
    """From each layer's weights, with a row for an output, and its biases."""
    weights, biases, widths = [], [], [layers[0][0].shape[1]]
    for weight, bias in layers:
        padding = -len(bias) % _COLUMNS
        widths.append(len(bias) + padding)
        tiles = np.pad(weight, ((0, padding), (0, 0))).reshape(-1, _COLUMNS, widths[-2] // 2, 2)
        weights.append(tiles.swapaxes(1, 2).ravel())
        biases.append(np.pad(bias, (0, padding)) * ONE + 0.5)  # the half rounds the shift
    weight, bias = (np.rint(np.concatenate(each) * 2**_WEIGHT_BITS) for each in (weights, biases))
    return Layers(weight.astype(np.int16), bias.astype(np.int32), np.array(widths, np.int64))


def features_of(inputs: Activations, layers: Layers) -> Activations:
    """The last layer's outputs, for each row of inputs."""
    return _forward(inputs, *layers)[: len(inputs)]


@compiled
def _forward(
    inputs: Activations,
    weights: NDArray[np.int16],
    biases: NDArray[np.int32],
    widths: NDArray[np.int64],
) -> Activations:
    features = np.empty((len(inputs) + _ROWS, widths[-1]), np.int16)
    trunk = np.empty((_ROWS_AT_ONCE, widths[1]), np.int16)
    branch = np.empty_like(trunk)
    last = len(widths) - 2
    for start in range(0, len(inputs), _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, len(inputs) - start)
        weight_at = bias_at = 0
        for layer in range(last + 1):
            ends_block = layer % 2 == 0 and layer > 0
            source = inputs[start:] if layer == 0 else branch if ends_block else trunk
            target = features[start:] if layer == last else branch if layer % 2 else trunk
            for column in range(0, widths[layer + 1], _COLUMNS):
                for row in range(0, rows, _ROWS):
                    place = row, rows - 1, column, weight_at, bias_at
                    _tile(source, weights, biases, target, place, ends_block)
                weight_at += _COLUMNS * widths[layer]
                bias_at += _COLUMNS
    return features


@intrinsic  # type: ignore[untyped-decorator]
def _tile(
    _: Any, source: Any, weights: Any, biases: Any, target: Any, place: Any, adds: Any
) -> Any:
    """One tile of a layer: target += source x weights if it `adds`, else relu(that + biases)."""
    return types.void(source, weights, biases, target, place, adds), _build_tile


def _build_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    short, word, whole = ir.IntType(16), ir.IntType(32), ir.IntType(64)
    shorts, words = ir.VectorType(short, _COLUMNS), ir.VectorType(word, _COLUMNS)
    pairs = ir.VectorType(short, 2 * _COLUMNS)
    source, weights, biases, target = (
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args[:4], arguments, strict=False)
    )
    first_row, last_row, column, weight_at, bias_at = cgutils.unpack_tuple(builder, arguments[4])
    depth, width = (builder.extract_value(array.shape, 1) for array in (source, target))

    def address(array: Any, row: Any, stride: Any, offset: Any, kind: Any) -> Any:
        index = builder.add(builder.mul(row, stride), offset)
        return builder.bitcast(builder.gep(array.data, [index]), kind.as_pointer())

    def picked(vector: Any, lanes: Any) -> Any:
        return builder.shuffle_vector(vector, vector, words(list(lanes)))

    def bounded(comparison: str, value: Any, bound: Any) -> Any:
        return builder.select(builder.icmp_signed(comparison, value, bound), value, bound)

    rows = [builder.add(first_row, whole(row)) for row in range(_ROWS)]
    read_rows = [bounded("<", row, last_row) for row in rows]  # a short tile repeats its last row
    bias = builder.load(address(biases, whole(0), width, bias_at, words), align=4)
    sums = [cgutils.alloca_once_value(builder, bias) for _ in rows]
    with cgutils.for_range_slice(builder, whole(0), depth, whole(2)) as (at, _):
        weight = builder.load(address(weights, at, whole(_COLUMNS), weight_at, pairs), align=2)
        for row, total in zip(read_rows, sums, strict=True):
            pair = builder.load(address(source, row, depth, at, ir.VectorType(word, 1)), align=2)
            repeated = builder.bitcast(picked(pair, [0] * _COLUMNS), pairs)
            wide = ir.VectorType(word, 2 * _COLUMNS)
            products = builder.mul(builder.sext(repeated, wide), builder.sext(weight, wide))
            even, odd = (picked(products, range(lane, 2 * _COLUMNS, 2)) for lane in (0, 1))
            builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)
    zero = words([0] * _COLUMNS)
    floor = builder.select(arguments[5], words([_LEAST] * _COLUMNS), zero)
    for row, total in zip(rows, sums, strict=True):
        outputs = address(target, row, width, column, shorts)
        before = builder.sext(builder.load(outputs, align=2), words)
        value = builder.ashr(builder.load(total), words([_WEIGHT_BITS] * _COLUMNS))
        value = builder.add(value, builder.select(arguments[5], before, zero))
        value = bounded("<", bounded(">", value, floor), words([_MOST] * _COLUMNS))
        builder.store(builder.trunc(value, shorts), outputs, align=2)
