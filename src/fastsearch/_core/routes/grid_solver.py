"""Finding routes on a grid, and deciding when a batch repays a table of distances."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.grid import GridDomain
from fastsearch._core.pool import Pool
from fastsearch._core.routes.grids.search import GridSearch
from fastsearch._core.routes.grids.tables import MAX_LANDMARK_CELLS, Landmarks, Tables
from fastsearch._core.routes.solver import RouteSolver
from fastsearch.engine import Outcome, Outcomes, Routes, Terrain
from fastsearch.options import Options

_DIRECT, _LANDMARKS, _TO_GOALS = "direct", "landmarks", "to-goals"

_BREAK_EVEN = {_LANDMARKS: 1.5, _TO_GOALS: 0.4}
"""A method repays its table once a batch would make this many expansions for each open cell."""

_SMALLEST_SAMPLED_BATCH = 16
_LARGEST_SAMPLE = 32
_SHORT_SEARCH = 8  # expansions; no table saves these
_OUTLIER = 4  # times the work that breaks even; a sampled search is cut short there


class GridSolver(RouteSolver):
    def __init__(self, terrain: Terrain, prepared: dict[str, Any] | None) -> None:
        self._tables = tables = Tables(terrain, prepared)
        self._method = _DIRECT if prepared is None else _LANDMARKS
        self._auto_pools: dict[str, Pool] = {}
        super().__init__(
            lambda: GridDomain(terrain, tables.exits, tables.has_whole_steps), terrain.passable.size
        )

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if options.algorithm != "auto":
            return super().solve(start, goals, options)
        return self._auto_pool(self._method, options).solve(start, goals, options)

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        if options.algorithm != "auto":
            return super().solve_batch(routes, options)
        if options.method != _TO_GOALS:
            return self._auto_pool(options.method or self._method, options).solve_batch(
                routes, options
            )
        distances = self._tables.survey(_first_goals(routes), options.progress)
        return self._new_pool(distances).solve_batch(routes, options)

    def prepare(self, options: Options) -> dict[str, Any]:
        return self._tables.export(options.progress)

    def choose_method(self, routes: Routes, options: Options) -> str:
        if len(routes.starts) < _SMALLEST_SAMPLED_BATCH or self._size > MAX_LANDMARK_CELLS:
            return ""
        better = _TO_GOALS if _share_goals(routes) else _LANDMARKS
        return better if better != self._method and self._repays(better, routes, options) else ""

    def _repays(self, method: str, routes: Routes, options: Options) -> bool:
        """By the work that a sample takes, which owes nothing to the clock or to earlier calls."""
        count = len(routes.starts)
        break_even = _SHORT_SEARCH + _BREAK_EVEN[method] * self._tables.open_count / count
        size = min(count // 4, _LARGEST_SAMPLE)
        rows = (2 * np.arange(size) + 1) * count // (2 * size)
        sample = routes.at(rows)
        trial = options._replace(
            max_expansions=int(_OUTLIER * break_even),
            timeout=math.inf,
            paths=False,
            workers=1,
            progress=False,
        )
        expanded = self._auto_pool(self._method, options).solve_batch(sample, trial).expanded
        return int(expanded.sum()) > size * break_even

    def _auto_pool(self, method: str, options: Options) -> Pool:
        if method not in self._auto_pools:
            landmarks = self._tables.landmarks(options.progress) if method == _LANDMARKS else None
            self._auto_pools[method] = self._new_pool(landmarks)
        return self._auto_pools[method]

    def _new_pool(self, landmarks: Landmarks | None) -> Pool:
        make = partial(GridSearch, self._tables, landmarks)
        grain = 1 + 1_000_000 // (self._size + 1000)
        return Pool(make, grain, self._size)


def _share_goals(routes: Routes) -> bool:
    """Whether all queries that have goals have the same ones."""
    begins, ends = routes.spans.T
    spans = routes.spans[begins != ends]
    if not len(spans) or routes.goals[spans[0, 0]] != routes.goals[spans[-1, 0]]:
        return False
    if (spans[:, 1] - spans[:, 0]).max() == 1:
        spans = routes.goals[spans[:, 0]]  # one goal, which may be written out for each query
    return bool((spans == spans[0]).all())


def _first_goals(routes: Routes) -> NDArray[np.uint32]:
    """Of the first query that has any."""
    begin, end = routes.spans[np.argmax(routes.spans[:, 0] != routes.spans[:, 1])]
    return routes.goals[begin:end]
