"""A row of float32 numbers that Numba keeps in vector registers.

Numba vectorises long loops but not short ones, and the elastic net's hot loop is short: one number for
each alpha. LLVM splits these vectors to suit whichever processor it compiles for.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 32
VECTOR = ir.VectorType(ir.FloatType(), LANES)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Lanes) -> None:
        super().__init__(manager, numba_type, VECTOR)


lanes = Lanes()
table = types.float32[:, ::1]
inlined: Any = intrinsic  # untyped, since callers leave out an intrinsic's first argument


def zeros(rows: int) -> NDArray[np.float32]:
    """A table, LANES wide, whose rows start on cache lines."""
    memory = np.zeros((rows + 1) * LANES, np.float32)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + rows * LANES].reshape(rows, LANES)


def _address(context: Any, builder: ir.IRBuilder, array: ir.Value, row: ir.Value) -> ir.Value:
    data = context.make_array(table)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(LANES))]), VECTOR.as_pointer())


@inlined
def load(typing: Any, array: Any, row: Any) -> Any:
    """`array[row]`, of a contiguous array that is LANES wide."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        return builder.load(_address(context, builder, *arguments), align=4)

    return lanes(table, types.intp), build


@inlined
def store(typing: Any, array: Any, row: Any, vector: Any) -> Any:
    """`array[row] = vector`."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, *arguments[:2]), align=4)

    return types.void(table, types.intp, lanes), build


@inlined
def add_scaled(typing: Any, total: Any, factor: Any, vector: Any) -> Any:
    """`total + factor * vector`."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        total, factor, vector = arguments
        first = builder.insert_element(VECTOR(None), factor, ir.IntType(32)(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        return builder.fadd(total, builder.fmul(factors, vector, flags=["contract"]), flags=["contract"])

    return lanes(lanes, types.float32, lanes), build
