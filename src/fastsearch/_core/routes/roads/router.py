"""Runs the searches on one hierarchy, or on the graph as it is."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.pool import Pool
from fastsearch._core.routes.roads.both_ends import BothEnds
from fastsearch._core.routes.roads.method import Method, count_runs, roots_of
from fastsearch._core.routes.roads.one_to_many import OneToMany
from fastsearch._core.routes.roads.passes import reorder_paths
from fastsearch._core.routes.roads.survey import Survey
from fastsearch._core.routes.roads.tables import Hierarchy
from fastsearch._core.searcher import Searcher
from fastsearch.engine import Outcome, Outcomes, Routes
from fastsearch.options import Options

_CHUNK_WORK = 20_000  # what is worth giving to a thread
_CLIMB_WORK = 200


class Router:
    def __init__(self, survey: Survey, hierarchy: Hierarchy | None) -> None:
        self._survey = survey
        self._hierarchy = hierarchy
        self._core_size = survey.size if hierarchy is None else hierarchy.core_size
        self._both_ends = self._pool(partial(BothEnds, survey, hierarchy), 1)

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        return self._both_ends.solve(start, goals, options)

    def solve_batch(self, routes: Routes, method: Method, options: Options) -> Outcomes:
        if method.largest_core < self._core_size or not len(routes.starts):
            return self._both_ends.solve_batch(routes, options)
        roots = roots_of(routes, method.from_goals)
        order = None
        keys = np.sort(roots << 32 | np.arange(len(roots)))  # far faster than a stable argsort
        groups = count_runs(keys >> 32)
        if count_runs(roots) > groups:
            order = keys & 0xFFFFFFFF
            routes = routes.at(order)
        # Threads that split a group would each repeat its search.
        group = len(roots) // groups
        make = partial(OneToMany, self._survey, self._hierarchy, method.from_goals)
        outcomes = self._pool(make, min(group, 4096)).solve_batch(routes, options)
        return outcomes if order is None else _put_back(outcomes, order)

    def _pool(self, make: Callable[[], Searcher], group: int) -> Pool:
        grain = group * (1 + _CHUNK_WORK // (self._core_size + _CLIMB_WORK * group))
        return Pool(make, grain, self._survey.nodes)


def _put_back(outcomes: Outcomes, order: NDArray[np.int64]) -> Outcomes:
    """Outcome `i` belongs in row `order[i]`."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    ending, cost, expanded, generated, offsets, steps = outcomes
    if offsets is not None and steps is not None:
        offsets, steps = reorder_paths(offsets, steps, places)
    return Outcomes(
        ending[places], cost[places], expanded[places], generated[places], offsets, steps
    )
