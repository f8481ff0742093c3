"""Kernels that know how wide their tables are, and so need no loop over a row's lanes.

The two innermost kernels of training take 1.25 to 1.9 times as long without this. A tuple's length
is part of its type, so a kernel that is given one is compiled once for each length.
"""

from rtm._core import lanes
from rtm._core.kernel import inline_kernel
from rtm._core.lanes import Table

MOST_LANES = 8
"""Wider rows gain little, and share one kernel."""

Unrolled = tuple[int, ...]


def unrolled(table: Table) -> Unrolled:
    n_lanes = table.shape[1] // (lanes.DOUBLES if table.itemsize == 8 else lanes.SINGLES)
    return (0,) * n_lanes if n_lanes <= MOST_LANES else ()


@inline_kernel
def common_width(known: Unrolled, lane: int, a: Table, b: Table, c: Table, d: Table) -> int:
    """The check also tells the compiler where each row starts."""
    width = len(known) * lane or a.shape[1]
    if not width == a.shape[1] == b.shape[1] == c.shape[1] == d.shape[1]:
        raise ValueError("The tables differ in width.")
    return width
