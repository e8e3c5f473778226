"""Solves on any domain whose states are indices."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.domain import Domain
from fastsearch._core.domains.graph import GraphDomain
from fastsearch._core.domains.listing import list_arcs, list_estimates
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.pool import Pool
from fastsearch._core.sharing import SolveGroups, in_groups
from fastsearch._core.table_rows import fill_on_threads
from fastsearch._model import engine, ragged
from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import Adjacency, Arcs, Outcome, Outcomes, Routes, Settled, States
from fastsearch._model.options import Options, as_dijkstra
from fastsearch._runtime.locks import cached_property


class RouteSolver(engine.RouteSolver):
    """`auto` is A* with the space's default heuristic, unless a subclass knows better."""

    def __init__(self, make_domain: Callable[[], Domain], size: int) -> None:
        self._make_domain = make_domain
        self._size = size
        self._pools: dict[object, Pool] = {}

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if options.algorithm == "auto":
            return self.solve(start, goals, _as_astar(options))._replace(closest=None)
        return self._pool(options).solve(start, goals, options)

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        options = _as_astar(options) if options.algorithm == "auto" else options
        return self._pool(options).solve_batch(routes, options)

    def distances(self, starts: States, reverse: bool, options: Options) -> Settled:
        pool = self._reversed_pool if reverse else self._pool(as_dijkstra(options))
        return pool.distances(starts, options)

    @cached_property
    def _reversed_pool(self) -> Pool:
        """Searches a graph of the domain's steps, each turned around."""
        tails, heads, costs = self.arcs(np.arange(self._size, dtype=np.uint32))
        order = heads.argsort(kind="stable")
        offsets = ragged.offsets_of(np.bincount(heads, minlength=self._size)).astype(np.uint32)
        graph = Adjacency(offsets, tails[order].astype(np.uint32), costs[order], None, True, False)
        return Pool(lambda: LOOPS["dijkstra"](GraphDomain(graph)), 1, self._size)

    def solve_in_groups(self, solve: SolveGroups, routes: Routes, method: Any) -> Outcomes:
        if (from_goals := self._shares_goals(method)) is None:
            return super().solve_in_groups(solve, routes, method)
        return in_groups(solve, routes, from_goals)

    def _shares_goals(self, method: Any) -> bool | None:
        """False if the method shares a search from each start, and None if it shares none."""
        return None

    def fill_table(self, table: Table, query: TableQuery, options: Options) -> None:
        if (pool := self._table_pool(query, options)) is None:
            super().fill_table(table, query, options)
        else:
            fill_on_threads(pool, [table], query, options, self._size)

    def _table_pool(self, query: TableQuery, options: Options) -> Pool | None:
        """Searchers for `fill_on_threads`, or None to use `distances`."""
        return None

    def prepare(self, options: Options) -> Any:
        return None

    def arcs(self, states: States) -> Arcs:
        return list_arcs(self._make_domain(), states)

    def estimate(self, states: States, goals: States, options: Options) -> NDArray[np.float64]:
        return list_estimates(self._make_domain(), states, goals, options)

    def _pool(self, options: Options) -> Pool:
        loop, make_domain = LOOPS[options.algorithm], self._make_domain
        if loop not in self._pools:
            grain = 1 + 20_000 // (self._size + 1)
            self._pools[loop] = Pool(lambda: loop(make_domain()), grain, self._size)
        return self._pools[loop]


def for_domain(kind: Callable[[Any], Domain], description: Any, prepared: None) -> RouteSolver:
    return RouteSolver(partial(kind, description), kind(description).size)


def _as_astar(options: Options) -> Options:
    return options._replace(algorithm="astar")
