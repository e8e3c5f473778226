"""Runs the searches on one hierarchy, or on the graph as it is."""

from collections.abc import Callable, Sequence
from functools import partial

from fastsearch._core.graphs.both_ends import BothEnds
from fastsearch._core.graphs.hierarchy import NODE_WORK, Hierarchy
from fastsearch._core.graphs.method import Method
from fastsearch._core.graphs.network import Network
from fastsearch._core.graphs.one_to_many import OneToMany
from fastsearch._core.graphs.sweeps import ROOTS_PER_SWEEP, Sweeper, select
from fastsearch._core.monitor import Monitor
from fastsearch._core.pool import Pool
from fastsearch._core.searcher import Searcher
from fastsearch._core.sharing import Rows, group_grain, in_groups
from fastsearch._core.table_rows import fill_on_threads
from fastsearch._core.threads import worker_count
from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import Outcome, Outcomes, Routes
from fastsearch._model.options import Options

_CHUNK_WORK = 20_000  # what is worth giving to a thread
_UPWARD_WORK = 200  # of a search through the contracted nodes


class Router:
    def __init__(self, network: Network, hierarchy: Hierarchy | None) -> None:
        self._network = network
        self._hierarchy = hierarchy
        self.core_size = network.size if hierarchy is None else hierarchy.core_size
        self._both_ends = self._pool(partial(BothEnds, network, hierarchy), 1)

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        return self._both_ends.solve(start, goals, options)

    def solve_batch(self, routes: Routes, method: Method, options: Options) -> Outcomes:
        if method.largest_core < self.core_size or not len(routes.starts):
            return self._both_ends.solve_batch(routes, options)
        make = partial(OneToMany, self._network, self._hierarchy, method.from_goals)

        def solve(grouped: Routes, ends: Rows) -> Outcomes:
            return self._pool(make, group_grain(ends)).solve_batch(grouped, options)

        return in_groups(solve, routes, method.from_goals)

    def sweep(self, table: Table, query: TableQuery, options: Options) -> bool:
        """Fill a table from the hierarchy. Return False if there is none, or too little memory."""
        if self._hierarchy is None:
            return False
        selection = select(self._hierarchy, query.reverse, query.leaves, Monitor())
        selected = len(selection.arcs.offsets)
        threads = min(
            options.max_memory // (16 * ROOTS_PER_SWEEP * selected), worker_count(options)
        )
        if threads:
            pool = Pool(partial(Sweeper, self._hierarchy, query.reverse, selection))
            size = selected // ROOTS_PER_SWEEP + self.core_size // NODE_WORK + _UPWARD_WORK
            options = options._replace(workers=threads)
            fill_on_threads(pool, [table], query, options, size, ROOTS_PER_SWEEP)
        return threads > 0

    def _pool(self, make: Callable[[], Searcher], group: int) -> Pool:
        grain = group * (1 + _CHUNK_WORK // (self.core_size + _UPWARD_WORK * group))
        return Pool(make, grain, self._network.nodes)
