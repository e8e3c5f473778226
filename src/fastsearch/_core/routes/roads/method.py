"""Chooses how to solve a batch. It counts work, never time, so the choice is the same each run."""

import json
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Routes
from fastsearch.options import NO_LIMIT

# Budgets for contraction, in searches of the whole graph.
LEAST_BUDGET = 24  # a smaller one would go on copying the graph
FULL_BUDGET = 2048  # a road network uses about 40

_LEAST_WORK = 200_000  # below this, choosing would cost more than the best method saves
_LEAST_SAMPLED = 4
_SAMPLE = 16


class Method(NamedTuple):
    budget: int = 0  # for contraction; 0 to search the graph as it is
    from_goals: bool = False  # which end the queries share
    largest_core: int = -1  # past this size, a search for each query beats one for each group

    def __str__(self) -> str:
        return "" if self == _PLAIN else json.dumps(self)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*json.loads(text)) if text else cls()


_PLAIN = Method()


Trial = Callable[[Routes, Method, int], int]
"""Solves some queries by a method, and returns the work. It gives up at about the limit given."""


def roots_of(routes: Routes, from_goals: bool) -> NDArray[np.int64]:
    """A number for each query, which is equal where two share an end."""
    if not from_goals:
        return routes.starts.astype(np.int64)
    begins, ends = routes.spans.T
    single = ends - begins == 1
    roots: NDArray[np.int64] = -1 - begins
    roots[single] = routes.goals[begins[single]]
    return roots


def count_runs(roots: NDArray[np.int64]) -> int:
    return 1 + int(np.count_nonzero(roots[1:] != roots[:-1]))


def by_sharing(routes: Routes) -> tuple[Method, int]:
    """The method for a graph that is contracted already, and how many groups share an end."""
    count = len(routes.starts)
    if count < 2:
        return Method(), count
    ends = [True] if (np.diff(routes.spans) > 1).any() else [False, True]
    groups, from_goals = min((count_runs(np.sort(roots_of(routes, end))), end) for end in ends)
    # At its best, a search from both ends meets a few times the square root of the core.
    largest_core = int(8 * (count / groups - 2)) ** 2 if count >= 2 * groups else -1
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

    # Steps of the golden ratio fall in time with no pattern in the batch.
    rows = (np.arange(min(count // 8 or 1, _SAMPLE)) * 0.6180339887 % 1 * count).astype(np.int64)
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
