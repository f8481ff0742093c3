"""Arithmetic on 64 bytes of a table's row at a time, for the kernels that train LDA and RTM.

A row holds one number per topic. That is too few for the compiler's own vector loops, which spend
longer on set-up and leftovers than on the work. So tables are padded to whole `Lanes`, and LLVM
maps each operation here to the widest instructions that the processor has. With compilation off,
the same functions run as the NumPy in their bodies.

To read such a kernel, take `load(table, row, k)` for `table[row, k]`, `store` for `=` and `add_to`
for `+=`. Training takes 1.5 to 2 times as long with plain loops. Other kernels gain little from
these operations, and only keep their numbers in a `table`, whose rows leave their loops no
leftovers. Only this module and the kernels' cache use numba's internals.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

SINGLES = 16
"""Lanes of a table of float32, or of small unsigned integers."""
DOUBLES = 8
"""Lanes of a float64 table."""
_LANES_BYTES = 64

Lanes = Any
Table = NDArray[Any]


def _lane_count(dtype: DTypeLike) -> int:
    return DOUBLES if np.dtype(dtype) == np.float64 else SINGLES


def table(n_rows: int, n_topics: int, dtype: DTypeLike = np.float64) -> Table:
    """Zeros, with rows padded to whole lanes and aligned, so that each load is one access."""
    width = n_topics + -n_topics % _lane_count(dtype)
    size = n_rows * width * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LANES_BYTES, np.uint8)
    start = -memory.ctypes.data % _LANES_BYTES
    return memory[start : start + size].view(dtype).reshape(n_rows, width)


def padded(values: Table, dtype: DTypeLike = np.float64) -> Table:
    """A matrix, copied into a `table`."""
    result = table(values.shape[0], values.shape[1], dtype)
    result[:, : values.shape[1]] = values
    return result


def load(rows: Table, row: int, column: int) -> Lanes:
    """The lanes that start at `rows[row, column]`. Integers are read as float32."""
    values = rows[row, column : column + _lane_count(rows.dtype)]
    return values.astype(np.result_type(rows.dtype, np.float32))


def store(rows: Table, row: int, column: int, values: Lanes) -> None:
    rows[row, column : column + len(values)] = values


def add_to(rows: Table, row: int, column: int, values: Lanes) -> None:
    rows[row, column : column + len(values)] += values


def zeros(rows: Table) -> Lanes:
    """Lanes of the kind that `rows` loads."""
    return np.zeros_like(load(rows, 0, 0))


def total(values: Lanes) -> float:
    return values.sum()


def at_least(values: Lanes, floor: Lanes) -> Lanes:
    return np.maximum(values, floor)


def rounded(values: Lanes) -> Lanes:
    return np.rint(values)


def reciprocal(values: Lanes) -> Lanes:
    return 1 / values


def exponent(values: Lanes) -> Lanes:
    """floor(log₂) of positive float64 lanes."""
    return np.frexp(values)[1] - 1.0


def power_of_two(values: Lanes) -> Lanes:
    """2 to the power of whole float64 lanes, from −1022 to 1023."""
    return np.exp2(values)


class _LanesType(types.Type):
    def __init__(self, scalar: types.Type) -> None:
        self.scalar = scalar
        self.count = _lane_count(scalar.name)
        super().__init__(f"Lanes({scalar})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        scalar = manager.lookup(kind.scalar).get_value_type()
        super().__init__(manager, kind, ir.VectorType(scalar, kind.count))


def _lanes_of(rows: types.Array) -> _LanesType:
    return _LanesType(types.float64 if rows.dtype == types.float64 else types.float32)


def _first_lanes(left: types.Type, right: types.Type) -> types.Type | None:
    return left if isinstance(left, _LanesType) else None


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    """A pointer to the lanes at (rows, row, column), and their type in memory."""
    kind = signature.args[0]
    rows = context.make_array(kind)(context, builder, arguments[0])
    at = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, kind, rows, at)
    stored = ir.VectorType(context.get_data_type(kind.dtype), _lanes_of(kind).count)
    return builder.bitcast(pointer, stored.as_pointer()), stored


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer, stored = _address(context, builder, signature, arguments)
    values = builder.load(pointer, align=1, typ=stored)
    if isinstance(signature.args[0].dtype, types.Integer):
        return builder.uitofp(values, ir.VectorType(ir.FloatType(), SINGLES))
    return values


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer, stored = _address(context, builder, signature, arguments)
    values = arguments[3]
    if isinstance(signature.args[0].dtype, types.Integer):
        whole = builder.fptosi(values, ir.VectorType(ir.IntType(32), SINGLES))
        values = builder.trunc(whole, stored)
    builder.store(values, pointer, align=1)
    return context.get_dummy_value()


def _add_to(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    values = builder.fadd(_load(context, builder, signature, arguments), arguments[3], flags=_FUSE)
    return _store(context, builder, signature, [*arguments[:3], values])


def _zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.get_constant_null(signature.return_type)


def _shuffled(builder: Any, values: Any, order: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(values, values, mask)


def _total(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (values,) = arguments
    while half := values.type.count // 2:
        low = _shuffled(builder, values, list(range(half)))
        values = builder.fadd(low, _shuffled(builder, values, list(range(half, 2 * half))))
    return builder.extract_element(values, ir.IntType(32)(0))


def _all(like: Any, value: float) -> Any:
    return ir.Constant(like.type, [value] * like.type.count)


def _rounded(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    # Adding a number this large leaves no bits for a fraction.
    (values,) = arguments
    large = _all(values, 1.5 * 2.0 ** np.finfo(signature.return_type.scalar.name).nmant)
    return builder.fsub(builder.fadd(values, large), large)


def _reciprocal(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.fdiv(_all(arguments[0], 1.0), arguments[0])


def _exponent(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = builder.bitcast(arguments[0], ir.VectorType(ir.IntType(64), DOUBLES))
    field = builder.sub(builder.lshr(bits, _all(bits, 52)), _all(bits, 1023))
    narrow = builder.trunc(field, ir.VectorType(ir.IntType(32), DOUBLES))
    return builder.sitofp(narrow, arguments[0].type)


def _power_of_two(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (values,) = arguments
    biased = builder.fadd(values, _all(values, 2.0**52 + 1023))
    bits = builder.bitcast(biased, ir.VectorType(ir.IntType(64), DOUBLES))
    return builder.bitcast(builder.shl(bits, _all(bits, 52)), values.type)


def _binary(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Lanes with lanes, or lanes with one number for every lane."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        kind, other = signature.args
        if other != kind:
            number = context.cast(builder, right, other, kind.scalar)
            right = builder.insert_element(left, number, ir.IntType(32)(0))
            right = _shuffled(builder, right, [0] * kind.count)
        return operation(builder, left, right)

    return lower


def _define(function: Any, typer: Any, lower: Any, *argument_types: Any) -> None:
    type_callable(function)(lambda context: typer)
    lower_builtin(function, *argument_types)(lower)


_FUSE = ("contract",)
_PLACE = (types.Array, types.Integer, types.Integer)
_define(load, lambda rows, row, column: _lanes_of(rows), _load, *_PLACE)
_define(store, lambda rows, row, column, values: types.none, _store, *_PLACE, _LanesType)
_define(add_to, lambda rows, row, column, values: types.none, _add_to, *_PLACE, _LanesType)
_define(zeros, _lanes_of, _zeros, types.Array)
_define(total, lambda values: values.scalar, _total, _LanesType)
_define(rounded, lambda values: values, _rounded, _LanesType)
_define(reciprocal, lambda values: values, _reciprocal, _LanesType)
_define(exponent, lambda values: values, _exponent, _LanesType)
_define(power_of_two, lambda values: values, _power_of_two, _LanesType)
for _function, _operation in (
    (operator.add, lambda builder, a, b: builder.fadd(a, b, flags=_FUSE)),
    (operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=_FUSE)),
    (operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=_FUSE)),
    (operator.truediv, lambda builder, a, b: builder.fdiv(a, b, flags=_FUSE)),
    (at_least, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)),
):
    _define(_function, _first_lanes, _binary(_operation), _LanesType, types.Any)
