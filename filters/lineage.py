"""Follows each particle by name, for a trace. The swarm itself only counts them."""

from filters.swarm import COUNT, MOVED
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel

COLUMN, ANCESTOR = range(2)
"""Rows of a lineage, which has an entry per particle. Two more rows are work space."""


@kernel
def follow_restarts(lineage: Ints, swarm: Floats, new_column: int, uniform: float) -> None:
    size = lineage.shape[1]
    for offset in range(size):
        i = (int(uniform * size) + offset) % size
        if swarm[MOVED, lineage[COLUMN, i]] > 0:
            swarm[MOVED, lineage[COLUMN, i]] -= 1
            lineage[COLUMN, i] = new_column


@kernel
def follow_resampling(lineage: Ints, swarm: Floats, n: int, due: Ints) -> None:
    """Share each start's copies evenly among the particles that held it, keeping their order."""
    for s in range(n):
        due[s] = swarm[COUNT, s]
    child = 0
    for parent in range(lineage.shape[1]):
        column = lineage[COLUMN, parent]
        copies = round(due[column] / swarm[MOVED, column])
        due[column] -= copies
        swarm[MOVED, column] -= 1
        for _ in range(copies):
            lineage[2 + COLUMN, child], lineage[2 + ANCESTOR, child] = (
                column,
                lineage[ANCESTOR, parent],
            )
            child += 1
    for row in (COLUMN, ANCESTOR):
        for i in range(child):
            lineage[row, i] = lineage[2 + row, i]


@kernel
def follow_dropping(lineage: Ints, swarm: Floats) -> None:
    for i in range(lineage.shape[1]):
        lineage[COLUMN, i] = swarm[MOVED, lineage[COLUMN, i]]
