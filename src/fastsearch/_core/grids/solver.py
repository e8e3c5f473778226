"""Finding routes on a grid, and deciding when a batch repays landmarks or shared searches."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.grid import GridDomain
from fastsearch._core.grids.cells import list_cells
from fastsearch._core.grids.landmarks import LANDMARK_COUNT
from fastsearch._core.grids.one_to_many import CELL_BYTES, OneToMany
from fastsearch._core.grids.preparation import MAX_LANDMARK_CELLS, GridTables
from fastsearch._core.grids.search import GridSearch
from fastsearch._core.pool import Pool
from fastsearch._core.routing import RouteSolver
from fastsearch._core.sharing import Rows, best_end, group_grain, in_groups, repeated_goals
from fastsearch._model.distance_table import TableQuery
from fastsearch._model.engine import Ending, Outcome, Outcomes, Routes, Settled, States, Terrain
from fastsearch._model.options import Options

_DIRECT, _LANDMARKS = "direct", "landmarks"
_FROM_STARTS, _FROM_GOALS = "from-starts", "from-goals"

# What building the landmarks, and one shared search, take for each cell. The unit is an expansion
# of a search for one query, and one by jumps takes far longer than one by steps.
_WORK_BESIDE_JUMPS = 1.5, 0.3
_WORK_BESIDE_STEPS = 25, 0.7

_AREAS_PER_SHARED_SEARCH = 3  # a search for one goal across rough costs covers a third of its area
_LARGE_BATCH = 16  # queries
_LARGE_GRID = 2**14  # cells
_QUERIES_PER_SAMPLE = 4
_LARGEST_SAMPLE = 32
_SHORT_SEARCH = 8  # expansions; no method makes a search shorter than this
_OUTLIER = 4  # times the work that breaks even; a sampled search is cut short there


class GridSolver(RouteSolver):
    list_cells = staticmethod(list_cells)

    def __init__(self, terrain: Terrain, prepared: dict[str, Any] | None) -> None:
        self._tables = tables = GridTables(terrain, prepared)
        self._method = _DIRECT if prepared is None else _LANDMARKS
        self._auto_pools: dict[str, Pool] = {}
        self._shared_pools: dict[bool, Pool] = {}
        self._grain = 1 + 1_000_000 // (terrain.passable.size + 1000)
        super().__init__(
            lambda: GridDomain(terrain, tables.exits, tables.has_whole_steps), terrain.passable.size
        )

    def inherit(self, older: "GridSolver", changed: States) -> None:
        self._tables.inherit(older._tables, changed)

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if options.algorithm != "auto":
            return super().solve(start, goals, options)
        return self._auto_pool(self._method, options).solve(start, goals, options)

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        if options.algorithm != "auto":
            return super().solve_batch(routes, options)
        if (from_goals := self._shares_goals(options.method)) is not None:
            return in_groups(partial(self._solve_shared, from_goals, options), routes, from_goals)
        pool = self._auto_pool(options.method or self._method, options)
        if len(routes.starts) >= _LARGE_BATCH and repeated_goals(routes):
            # A searcher takes time over each set of goals that is not its last one.
            return in_groups(lambda grouped, _: pool.solve_batch(grouped, options), routes, True)
        return pool.solve_batch(routes, options)

    def distances(self, starts: States, reverse: bool, options: Options) -> Settled:
        return self._shared_pool(reverse).distances(starts, options)

    def prepare(self, options: Options) -> dict[str, Any]:
        return self._tables.export(options.progress)

    def choose_method(self, routes: Routes, options: Options) -> str | None:
        count, has_costs = len(routes.starts), self._tables.terrain.costs is not None
        if count < _LARGE_BATCH:
            # Only searches by steps are slow enough, and a shared one would outlast a timeout.
            is_slow = has_costs and self._size >= _LARGE_GRID and count >= _QUERIES_PER_SAMPLE
            if not is_slow or options.timeout < math.inf:
                return None
        landmarks_work, shared_work = _WORK_BESIDE_STEPS if has_costs else _WORK_BESIDE_JUMPS
        takes_more = partial(self._takes_more, routes, options)
        from_goals, groups = best_end(routes)
        shared = _FROM_GOALS if from_goals else _FROM_STARTS
        shares = count >= 2 * groups and CELL_BYTES * self._size <= options.max_memory
        if shares:
            areas = self._areas(routes)
            shared_work *= groups * (largest := areas.max(initial=0))
            is_sure = self._tables.is_rough and np.diff(routes.spans).max() == 1
            is_sure = is_sure and areas.sum() > _AREAS_PER_SHARED_SEARCH * groups * largest
            shares = is_sure or takes_more(self._method, shared_work)
        if shares and groups <= LANDMARK_COUNT:  # each landmark takes such a search too
            return shared
        may_add_landmarks = (
            count >= _LARGE_BATCH and self._method == _DIRECT and self._size <= MAX_LANDMARK_CELLS
        )
        if may_add_landmarks and takes_more(_DIRECT, landmarks_work * self._tables.open_count):
            return shared if shares and takes_more(_LANDMARKS, shared_work) else _LANDMARKS
        return shared if shares else None

    def _areas(self, routes: Routes) -> NDArray[np.float64]:
        """For each query, the cells in a square around one end that reaches to the other."""
        begins, ends = routes.spans.T
        pairs = routes.starts[begins < ends], routes.goals[begins[begins < ends]]
        rows, columns = np.divmod(np.array(pairs, np.int32), self._tables.terrain.passable.shape[1])
        lengths = np.maximum(abs(rows[0] - rows[1]), abs(columns[0] - columns[1]))
        return np.minimum((2.0 * lengths + 1) ** 2, self._tables.open_count)  # type: ignore[no-any-return]

    def _shares_goals(self, method: str) -> bool | None:
        return {_FROM_STARTS: False, _FROM_GOALS: True}.get(method)

    def _solve_shared(
        self, from_goals: bool, options: Options, routes: Routes, ends: Rows
    ) -> Outcomes:
        make = partial(OneToMany, self._tables, from_goals)
        return Pool(make, max(group_grain(ends), self._grain)).solve_batch(routes, options)

    def _table_pool(self, query: TableQuery, options: Options) -> Pool:
        return self._shared_pool(query.reverse)

    def _shared_pool(self, reverse: bool) -> Pool:
        if reverse not in self._shared_pools:
            make = partial(OneToMany, self._tables, reverse)
            self._shared_pools[reverse] = Pool(make, self._grain, self._size)
        return self._shared_pools[reverse]

    def _takes_more(self, routes: Routes, options: Options, method: str, work: float) -> bool:
        """Whether a search for each query takes more than `work` expansions in all.

        It goes by a sample, which owes nothing to the clock or to earlier calls.
        """
        count = len(routes.starts)
        break_even = _SHORT_SEARCH + work / count
        size = min(count // _QUERIES_PER_SAMPLE, _LARGEST_SAMPLE)
        most = int(min(_OUTLIER, size) * break_even) + 1
        rows = (2 * np.arange(size) + 1) * count // (2 * size)
        sample = routes.at(rows)
        trial = options._replace(
            max_expansions=most,
            timeout=math.inf,
            paths=False,
            workers=1,
            progress=False,
        )
        found = self._auto_pool(method, options).solve_batch(sample, trial)
        expanded = np.where(found.ending == Ending.MAX_EXPANSIONS, most, found.expanded)
        return int(expanded.sum()) > size * break_even

    def _auto_pool(self, method: str, options: Options) -> Pool:
        if method not in self._auto_pools:
            landmarks = self._tables.landmarks(options.progress) if method == _LANDMARKS else None
            make = partial(GridSearch, self._tables, landmarks)
            self._auto_pools[method] = Pool(make, self._grain, self._size)
        return self._auto_pools[method]
