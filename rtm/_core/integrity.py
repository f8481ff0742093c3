"""What the arrays in a saved file must satisfy.

Kernels do not check their indices, and a file may have been edited. So a storable class that
holds arrays has an `is_consistent` method, and `rtm.load` refuses an object for which it is false.
"""

from typing import Any

import numpy as np

Shape = tuple[int, ...]


def _is_array(value: Any, shape: Shape, *dtypes: type) -> bool:
    return isinstance(value, np.ndarray) and value.shape == shape and value.dtype in dtypes


def are_all(values: Any, kind: type) -> bool:
    return type(values) is list and all(issubclass(t, kind) for t in set(map(type, values)))


def are_flags(value: Any, size: int) -> bool:
    return _is_array(value, (size,), np.bool_) and bool(value.view(np.uint8).max(initial=0) <= 1)


def are_indices(value: Any, shape: Shape, stop: int, first: int = 0) -> bool:
    return _is_array(value, shape, np.int32, np.int64) and is_within(value, first, stop - 1)


def are_amounts(value: Any, shape: Shape) -> bool:
    """Finite, and not negative."""
    is_float = _is_array(value, shape, np.float32, np.float64)
    return is_float and is_within(value, 0, np.finfo(value.dtype).max)


def are_starts(value: Any, n_parts: int, total: int, shortest: int = 0) -> bool:
    """As `rtm._core.arrays.starts_of` makes them."""
    return (
        are_indices(value, (n_parts + 1,), total + 1)
        and (value[0], value[-1]) == (0, total)
        and is_within(np.diff(value), shortest, total)
    )


def is_within(values: Any, least: Any, most: Any) -> bool:
    return not values.size or bool(least <= values.min() and values.max() <= most)
