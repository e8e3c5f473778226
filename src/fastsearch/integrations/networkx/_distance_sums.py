"""Closeness needs only distances, and no ties broken, so `Graph.distance_table` can give them."""

from typing import Any

import numpy as np

from fastsearch import Graph
from fastsearch._core.networkx.centrality import arc_arrays, closeness_sums
from fastsearch._core.networkx.search import Search
from fastsearch._model.values import EXACT_INTEGERS

FEWEST_NODES = 200
_SAMPLE = 8
_LEAST_REACHED = 0.25  # of the nodes, since a table has a column for those not reached too
_BLOCK = 8 << 20  # entries of the table that are held at once
_EXACT_TOTAL = EXACT_INTEGERS / 2


def sums_by_table(search: Search, nodes: list[Any]) -> list[tuple[int, float]] | None:
    """As `closeness_sums` from all of a graph's nodes. None if that is faster, or more faithful."""
    if len(nodes) < FEWEST_NODES:
        return None
    sample = closeness_sums(search, nodes[:: 1 + len(nodes) // _SAMPLE])
    if sum(reached for reached, _ in sample) < _LEAST_REACHED * len(sample) * len(nodes):
        return None
    numbers, tails, heads, weights, is_numpy = arc_arrays(search, nodes)
    # With mixed types, that of a sum depends on the paths taken.
    if weights.max(initial=0) >= _EXACT_TOTAL / len(nodes) or is_numpy.any() != is_numpy.all():
        return None
    graph = Graph.from_arrays(tails, heads, weights, directed=True, nodes=numbers)
    sums: list[tuple[int, float]] = []
    step = 1 + _BLOCK // len(nodes)
    for first in range(0, len(nodes), step):
        table = graph.distance_table(numbers[first : first + step], progress=False)
        is_unreached = table == np.inf
        table[is_unreached] = 0
        totals = table.sum(axis=1)
        if np.isnan(totals).any():  # the table's searches met their limit on memory
            return None
        reached = (len(nodes) - is_unreached.sum(axis=1, dtype=np.int32)).tolist()
        sums += zip(reached, totals if is_numpy.any() else totals.tolist(), strict=True)
    return sums
