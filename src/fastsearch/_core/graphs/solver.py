"""Finding routes on a graph."""

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from fastsearch._core.domains.graph import GraphDomain
from fastsearch._core.graphs.contraction import contract
from fastsearch._core.graphs.hierarchy import FORMAT, NODE_WORK, Hierarchy, restored, stored
from fastsearch._core.graphs.labels import LABEL_BYTES
from fastsearch._core.graphs.method import FULL_BUDGET, Method, by_sharing, by_trial, for_table
from fastsearch._core.graphs.network import Network
from fastsearch._core.graphs.one_to_all import OneToAll
from fastsearch._core.graphs.passes import number_by_patches
from fastsearch._core.graphs.router import Router
from fastsearch._core.monitor import Halt, Monitor
from fastsearch._core.pool import Pool
from fastsearch._core.routing import RouteSolver
from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import Adjacency, Ending, Outcome, Outcomes, Routes, Settled, States
from fastsearch._model.options import NO_LIMIT, Options
from fastsearch._runtime.locks import Lock
from fastsearch._runtime.progress import Progress


class _Kept(NamedTuple):
    """The hierarchy that the last large batch built."""

    router: Router
    budget: int
    needed: float  # any budget above this would have been enough to get as far

    def is_made_by(self, budget: int) -> bool:
        return budget == self.budget or self.needed < min(budget, self.budget)


class GraphSolver(RouteSolver):
    def __init__(self, adjacency: Adjacency, prepared: dict[str, Any] | None) -> None:
        super().__init__(partial(GraphDomain, adjacency), len(adjacency.offsets) - 1)
        self._network = Network(adjacency)
        self._is_prepared = prepared is not None
        self._kept: _Kept | None = None
        self._building = Lock()
        hierarchy = None
        if prepared is not None:
            if prepared["format"] != FORMAT:
                self._renew(prepared)
            hierarchy, components = restored(prepared)
            self._network = Network(adjacency, components)
        self._router = Router(self._network, hierarchy)
        self._one_to_all = [
            Pool(partial(_one_to_all, self._network, way), 1, self._size) for way in (False, True)
        ]

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if options.algorithm != "auto":
            return super().solve(start, goals, options)
        return self._router.solve(start, goals, options)

    def choose_method(self, routes: Routes, options: Options) -> Method | None:
        if self._is_prepared:
            method = by_sharing(routes)[0]
        else:
            method = by_trial(routes, self._network.size, partial(self._try, options))
        return None if method == Method() else method

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        if options.algorithm != "auto":
            return super().solve_batch(routes, options)
        method: Method = options.method or Method()
        return self._router_for(method, options).solve_batch(routes, method, options)

    def _shares_goals(self, method: Method) -> bool | None:
        return method.from_goals if method.largest_core >= 0 else None

    def distances(self, starts: States, reverse: bool, options: Options) -> Settled:
        return self._one_to_all[reverse].distances(starts, options)

    def choose_table_method(self, query: TableQuery, options: Options) -> Method | None:
        if options.max_expansions != NO_LIMIT:
            return None
        core_size = self._router.core_size if self._is_prepared else None
        return for_table(query, self._network, core_size, partial(self._try_row, query, options))

    def fill_table(self, table: Table, query: TableQuery, options: Options) -> None:
        if (method := options.method) is not None:
            router = self._router_for(method, options)
            if router.core_size <= method.largest_core and router.sweep(table, query, options):
                return
        super().fill_table(table, query, options)

    def _table_pool(self, query: TableQuery, options: Options) -> Pool | None:
        # A row's search would pass `max_expansions` by the rest of its band.
        return self._one_to_all[query.reverse] if options.max_expansions == NO_LIMIT else None

    def prepare(self, options: Options) -> dict[str, Any]:
        hierarchy, _ = self._contract(FULL_BUDGET * self._network.size, options)
        return stored(hierarchy, self._network.components(None))

    def _renew(self, prepared: dict[str, Any]) -> None:
        """In place, so that the graph pickles with the new hierarchy."""
        warnings.warn(
            "this graph was prepared by another version of fastsearch, so it is being prepared "
            "again; pickle it anew to avoid the wait",
            stacklevel=2,
        )
        prepared.update(self.prepare(Options(NO_LIMIT)))

    def _try(self, options: Options, routes: Routes, method: Method, limit: int) -> int:
        # With no timeout, the choice is the same each run. A limit on memory bounds the work.
        memory = min(options.max_memory, limit * LABEL_BYTES // NODE_WORK)
        trial = options._replace(paths=False, timeout=math.inf, max_memory=memory, workers=1)
        outcomes = self._router.solve_batch(routes, method, trial)
        if memory < options.max_memory and (outcomes.ending == Ending.MAX_MEMORY).any():
            return limit
        return int(NODE_WORK * outcomes.expanded.sum() + outcomes.generated.sum())

    def _try_row(self, query: TableQuery, options: Options, row: int, limit: int) -> int:
        pool = self._one_to_all[query.reverse]
        trial = options._replace(timeout=math.inf, max_expansions=limit // NODE_WORK)
        searcher: Any = pool.borrow(trial)
        work: int = searcher.work_for(query.part(row, row + 1))
        pool.give_back(searcher)
        return work

    def _router_for(self, method: Method, options: Options) -> Router:
        if method.budget:
            with suppress(MemoryError):  # the searches may still fit
                return self._contracted(method.budget, options)
        return self._router

    def _contracted(self, budget: int, options: Options) -> Router:
        with self._building():
            if self._kept is None or not self._kept.is_made_by(budget):
                self._kept = None  # frees its memory first
                hierarchy, needed = self._contract(budget, options)
                self._kept = _Kept(Router(self._network, hierarchy), budget, needed)
            return self._kept.router

    def _contract(self, budget: int, options: Options) -> tuple[Hierarchy, float]:
        adjacency = self._network.adjacency
        with Progress(options.progress, "preparing", self._network.nodes, "nodes") as progress:
            progress.reach(0)
            monitor = Monitor(lambda monitor: progress.reach(monitor.work))
            try:
                return contract(adjacency, number_by_patches(adjacency, monitor), budget, monitor)
            except Halt:
                raise MemoryError("there is not enough memory to prepare this graph") from None


def _one_to_all(network: Network, reverse: bool) -> OneToAll:
    return OneToAll(network.backward(None) if reverse else network.forward)
