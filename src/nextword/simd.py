"""Arithmetic on a short row as a whole, for kernels.

Numba unrolls a short loop of fixed length and leaves it scalar, and surrounds one of unknown length
with checks that cost more than the work. These functions are a few vector instructions each.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_FAST = ("fast",)
_CACHE_LINE = 64


class Rows(NamedTuple):
    """An operand is a number, or a contiguous array of the width.

    Arrays hold float32 or int8; or float16, as the bits in a uint16, since Numba lacks that type.
    """

    dot: Callable[[Any, Any], Any]
    multiply_add: Callable[[Any, Any, Any, Any], None]
    """multiply_add(target, factor, values, term) sets target = factor * values + term."""


def rows_of(width: int) -> Rows:
    floats, halves = ir.VectorType(_FLOAT, width), ir.VectorType(ir.HalfType(), width)

    def pointer(context: Any, builder: Any, kind: Any, array: Any) -> Any:
        data = context.make_array(kind)(context, builder, array).data
        return builder.bitcast(data, ir.VectorType(data.type.pointee, width).as_pointer())

    def read(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, numba.types.Array):
            row = builder.load(pointer(context, builder, kind, value), align=1)
            if kind.dtype == numba.uint16:
                return builder.fpext(builder.bitcast(row, halves), floats)
            return row if kind.dtype == numba.float32 else builder.sitofp(row, floats)
        number = context.cast(builder, value, kind, numba.float32)
        first = builder.insert_element(floats(None), number, _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, width)(None))

    @intrinsic
    def dot(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            x, y = (
                read(context, builder, *one) for one in zip(signature.args, arguments, strict=True)
            )
            kind, name = ir.FunctionType(_FLOAT, [_FLOAT, x.type]), f"reduce.fadd.v{width}f32"
            add_up = builder.module.declare_intrinsic(f"llvm.vector.{name}", fnty=kind)
            return builder.call(
                add_up, [_FLOAT(0), builder.fmul(x, y, flags=_FAST)], fastmath=_FAST
            )

        return numba.float32(left, right), generate

    @intrinsic
    def multiply_add(_: Any, target: Any, factor: Any, values: Any, term: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            first, *others = zip(signature.args, arguments, strict=True)
            x, y, z = (read(context, builder, *one) for one in others)
            result = builder.fadd(builder.fmul(x, y, flags=_FAST), z, flags=_FAST)
            target = pointer(context, builder, *first)
            if first[0].dtype == numba.uint16:
                result = builder.bitcast(builder.fptrunc(result, halves), target.type.pointee)
            builder.store(result, target, align=1)

        return numba.void(target, factor, values, term), generate

    return Rows._make((dot, multiply_add))


@intrinsic
def _prefetch(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row = context.make_array(signature.args[0])(context, builder, arguments[0])
        start = builder.bitcast(row.data, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [start.type, _INDEX, _INDEX, _INDEX])
        load = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        size = builder.mul(row.nitems, row.itemsize)
        with cgutils.for_range_slice(builder, size.type(0), size, size.type(_CACHE_LINE)) as (
            at,
            _,
        ):
            # For reading, into every level, and as data.
            builder.call(load, [builder.gep(start, [at]), _INDEX(0), _INDEX(3), _INDEX(1)])

    return numba.void(array), generate


prefetch: Any = _prefetch
"""prefetch(array) starts loading a short, contiguous array into the processor's cache."""


def aligned(array: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return a copy that starts on a cache line, so that no vector straddles two."""
    memory = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    copy = memory[-memory.ctypes.data % _CACHE_LINE :][: array.nbytes].view(np.float32)
    copy[:] = array.ravel()
    return copy.reshape(array.shape)
