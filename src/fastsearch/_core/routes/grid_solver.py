"""Finding routes on a grid, and deciding when a batch repays landmarks."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from fastsearch._core.domains.grid import GridDomain
from fastsearch._core.pool import Pool
from fastsearch._core.routes.grids.search import GridSearch
from fastsearch._core.routes.grids.tables import MAX_LANDMARK_CELLS, Tables
from fastsearch._core.routes.solver import RouteSolver
from fastsearch.engine import Outcome, Outcomes, Routes, Terrain
from fastsearch.options import Options

_DIRECT, _LANDMARKS = "direct", "landmarks"

_EXPANSIONS_PER_CELL = 1.5
"""Landmarks repay their building once a batch would make this many for each open cell."""

_SMALLEST_SAMPLED_BATCH = 16
_LARGEST_SAMPLE = 32
_OUTLIER = 3  # times the work that breaks even; a sampled search is cut short there


class GridSolver(RouteSolver):
    def __init__(self, terrain: Terrain, prepared: dict[str, Any] | None) -> None:
        self._tables = tables = Tables(terrain, prepared)
        self._method = _DIRECT if prepared is None else _LANDMARKS
        self._auto_pools: dict[str, Pool] = {}
        super().__init__(lambda: GridDomain(terrain, tables.exits), terrain.passable.size)

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if options.algorithm != "auto":
            return super().solve(start, goals, options)
        return self._auto_pool(self._method, options).solve(start, goals, options)

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        if options.algorithm != "auto":
            return super().solve_batch(routes, options)
        return self._auto_pool(options.method, options).solve_batch(routes, options)

    def prepare(self, options: Options) -> dict[str, Any]:
        return self._tables.export(options.progress)

    def choose_method(self, routes: Routes, options: Options) -> str:
        """By the work that a sample takes, which owes nothing to the clock or to earlier calls."""
        count = len(routes.starts)
        too_large = self._size > MAX_LANDMARK_CELLS
        if self._method == _LANDMARKS or count < _SMALLEST_SAMPLED_BATCH or too_large:
            return self._method
        open_cells = int(np.count_nonzero(self._tables.terrain.passable))
        break_even = _EXPANSIONS_PER_CELL * open_cells / count
        size = min(count // 4, _LARGEST_SAMPLE)
        rows = (2 * np.arange(size) + 1) * count // (2 * size)
        sample = Routes(routes.starts[rows], routes.goals, routes.spans[rows])
        trial = options._replace(
            max_expansions=math.ceil(_OUTLIER * break_even),
            timeout=math.inf,
            paths=False,
            workers=1,
            progress=False,
        )
        expanded = self._auto_pool(_DIRECT, options).solve_batch(sample, trial).expanded
        return _LANDMARKS if expanded.mean() > break_even else _DIRECT

    def _auto_pool(self, method: str, options: Options) -> Pool:
        if method not in self._auto_pools:
            landmarks = self._tables.landmarks(options.progress) if method == _LANDMARKS else None
            make = partial(GridSearch, self._tables, landmarks)
            grain = 1 + 200_000 // (self._size + 1000)
            self._auto_pools[method] = Pool(make, grain, self._size, "timeout= sets a limit")
        return self._auto_pools[method]
