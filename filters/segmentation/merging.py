"""Coarser segments: join the most alike neighbours first, by Ward's criterion.

A change probability is local. Which of many boundaries are the major ones depends on the whole
segments on either side.
"""

import heapq

import numpy as np

from filters.segmentation.stems import Stems
from rtm._core.arrays import Ints


def strongest(stems: Stems, edges: Ints, count: int) -> Ints:
    """Of the inner `edges` (tokens), the indices of the `count` that are the last to be removed."""
    tokens = stems.content(edges[0], edges[-1])
    parts = np.split(stems.of_token[tokens], np.searchsorted(tokens, edges[1:-1]))
    # A segment is the sum of the unit vectors of √counts of its parts, weighted by their sizes.
    sums, sizes = [], []
    for words in parts:
        distinct, counts = np.unique(words, return_counts=True)
        values = np.sqrt(counts * len(words))
        sums.append(dict(zip(distinct.tolist(), values.tolist(), strict=True)))
        sizes.append(max(len(words), 1))
    squares = [sum(value * value for value in vector.values()) for vector in sums]
    before, after = list(range(-1, len(parts))), list(range(1, len(parts) + 2))

    def product(left: int, right: int) -> float:
        small, large = sorted((sums[left], sums[right]), key=len)
        return sum(value * large.get(word, 0.0) for word, value in small.items())

    def cost(right: int) -> float:
        left = before[right]
        joined = squares[left] + squares[right] + 2 * product(left, right)
        apart = squares[left] / sizes[left] + squares[right] / sizes[right]
        return apart - joined / (sizes[left] + sizes[right])

    costs = {edge: cost(edge) for edge in range(1, len(parts))}
    queue = sorted((value, edge) for edge, value in costs.items())
    while len(costs) > count:
        value, right = heapq.heappop(queue)
        if costs.get(right) != value:
            continue
        del costs[right]
        left = before[right]
        squares[left] += squares[right] + 2 * product(left, right)
        sizes[left] += sizes[right]
        small, large = sorted((sums[left], sums[right]), key=len)
        for word, amount in small.items():
            large[word] = large.get(word, 0.0) + amount
        sums[left], sums[right] = large, {}
        after[left], before[after[right]] = after[right], left
        for edge in (left, after[left]):
            if edge in costs:
                costs[edge] = cost(edge)
                heapq.heappush(queue, (costs[edge], edge))
    return np.array(sorted(costs), np.int64) - 1
