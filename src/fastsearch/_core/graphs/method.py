"""Chooses the method for a batch or table. It counts work, never time, so each run is the same."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.graphs.hierarchy import NODE_WORK
from fastsearch._core.graphs.network import Network
from fastsearch._core.sharing import best_end, repeated_goals, roots_of
from fastsearch._model.distance_table import TableQuery
from fastsearch._model.engine import Routes
from fastsearch._model.options import NO_LIMIT

# Budgets for contraction, in searches of the whole graph.
LEAST_BUDGET = 24  # a smaller one would all be spent on copying the graph
FULL_BUDGET = 2048  # a road network uses about 40

_LEAST_WORK = 200_000  # below this, choosing would cost more than the best method saves
_LEAST_SAMPLED = 4
_SAMPLE = 16
_TABLE_SAMPLE = 4

_STEPPING_SPEED = 4  # how many times as fast as contraction a search to everywhere does its work
LEAST_TABLE_ROOTS = _STEPPING_SPEED * LEAST_BUDGET  # that can repay a hierarchy
_UPWARD_WORK = 2000  # of such a search through the contracted nodes


class Method(NamedTuple):
    """The default searches the graph as it is, from both ends of each query."""

    budget: int = 0  # for contraction; 0 to search the graph as it is
    from_goals: bool = False  # which end the queries share
    largest_core: int = -1  # past this size, a search for each query or row is the faster


Trial = Callable[[Routes, Method, int], int]
"""Solves some queries by a method, and returns the work. It gives up at about the limit given."""


def by_sharing(routes: Routes) -> tuple[Method, int]:
    """The method for a graph that is contracted already, and how many groups share an end."""
    count = len(routes.starts)
    if count < 2:
        return Method(), count
    from_goals, groups = best_end(routes)
    # At its best, a search from both ends meets a few times the square root of the core.
    largest_core = int(8 * (count / groups - 2)) ** 2 if count >= 2 * groups else -1
    if repeated := repeated_goals(routes):
        largest_core = max(largest_core, NODE_WORK * repeated // groups)
    return Method(0, from_goals, largest_core), groups


def by_trial(routes: Routes, size: int, trial: Trial) -> Method:
    """The method for a graph that is not prepared, and takes `size` work to search in full."""
    count = len(routes.starts)
    if count * size < _LEAST_WORK:
        return Method()
    method, groups = by_sharing(routes)
    shares = method.largest_core >= 0
    shared = method._replace(largest_core=NO_LIMIT)
    if method.largest_core >= size and groups < LEAST_BUDGET:
        return shared
    if count < (_LEAST_SAMPLED if shares else LEAST_BUDGET):
        return Method()

    rows = _sample(count, min(count // 8 or 1, _SAMPLE))
    apart = trial(routes.at(rows), Method(), NO_LIMIT) * count // len(rows)
    together = groups * size if shares else apart
    if shares and together >= apart:
        # Near queries share a search that covers little of the graph.
        roots = roots_of(routes, method.from_goals)
        group = np.flatnonzero(roots == roots[0])
        limit = 1 + apart * len(group) // count // 4
        if (work := trial(routes.at(group), shared, limit)) < limit:
            together = work * count // len(group)
    work = min(apart, together)
    if work < LEAST_BUDGET * size:
        return shared if together < apart else Method()
    method = shared if together < apart else method
    # In powers of two, so that batches of about one size can use one hierarchy.
    return method._replace(budget=min(1 << (work.bit_length() - 1), FULL_BUDGET * size))


def for_table(
    query: TableQuery, network: Network, core_size: int | None, trial: Callable[[int, int], int]
) -> Method | None:
    """Sweeps, or None for a search from each root. `core_size` is that of a prepared graph.

    `trial(row, limit)` is the work of one row's search. It gives up at about the limit.
    """
    count, nodes = len(query.roots), network.nodes
    leaves = nodes if query.leaves is None else len(query.leaves)
    selected = min(nodes, 4 * leaves + 100 * math.isqrt(leaves))  # as measured on road maps
    sweep = _UPWARD_WORK + selected // 2 + 8 * selected // count  # for each root, less the core
    if sweep + (core_size or 0) >= network.size:
        return None
    if core_size is None and count < LEAST_TABLE_ROOTS:
        return None
    rows = _sample(count, min(1 + count // 48, _TABLE_SAMPLE)).tolist()
    limit = NO_LIMIT if core_size is None else 2 * (sweep + core_size)
    saved = sum(trial(row, limit) for row in rows) // len(rows) - sweep
    if core_size is not None:
        return Method(largest_core=saved) if saved >= core_size else None
    budget = min(saved * count // _STEPPING_SPEED, FULL_BUDGET * network.size)
    return Method(budget, largest_core=saved) if budget >= LEAST_BUDGET * network.size else None


def _sample(count: int, size: int) -> NDArray[np.int64]:
    """Steps of the golden ratio give an even sample, even of rows that repeat a pattern."""
    return (np.arange(size) * 0.6180339887 % 1 * count).astype(np.int64)
