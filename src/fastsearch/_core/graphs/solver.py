"""Finding routes on a graph."""

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from fastsearch._core.domains.graph import GraphDomain
from fastsearch._core.graphs import hierarchy as tables
from fastsearch._core.graphs.contraction import contract
from fastsearch._core.graphs.labels import LABEL_BYTES
from fastsearch._core.graphs.method import FULL_BUDGET, Method, by_sharing, by_trial
from fastsearch._core.graphs.passes import number_by_patches
from fastsearch._core.graphs.router import Router
from fastsearch._core.graphs.survey import Survey
from fastsearch._core.monitor import Halt, Monitor
from fastsearch._core.routing import RouteSolver
from fastsearch._model.engine import Adjacency, Ending, Outcome, Outcomes, Routes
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
        self._survey = Survey(adjacency)
        self._is_prepared = prepared is not None
        self._kept: _Kept | None = None
        self._building = Lock()
        hierarchy = None
        if prepared is not None:
            if prepared["format"] != tables.FORMAT:
                self._renew(prepared)
            hierarchy, components = tables.restored(prepared)
            self._survey = Survey(adjacency, components)
        self._router = Router(self._survey, hierarchy)

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if options.algorithm != "auto":
            return super().solve(start, goals, options)
        return self._router.solve(start, goals, options)

    def choose_method(self, routes: Routes, options: Options) -> str:
        if self._is_prepared:
            return str(by_sharing(routes)[0])
        return str(by_trial(routes, self._survey.size, partial(self._try, options)))

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        if options.algorithm != "auto":
            return super().solve_batch(routes, options)
        method = Method.parse(options.method)
        router = self._router
        if method.budget:
            with suppress(MemoryError):  # the searches may still fit
                router = self._contracted(method.budget, options)
        return router.solve_batch(routes, method, options)

    def _shares_goals(self, method: str) -> bool | None:
        parsed = Method.parse(method)
        return parsed.from_goals if parsed.largest_core >= 0 else None

    def prepare(self, options: Options) -> dict[str, Any]:
        hierarchy, _ = self._contract(FULL_BUDGET * self._survey.size, options)
        return tables.stored(hierarchy, self._survey.components(None))

    def _renew(self, prepared: dict[str, Any]) -> None:
        """In place, so that the graph pickles with the new tables."""
        warnings.warn(
            "this graph was prepared by another version of fastsearch, so it is being prepared "
            "again; pickle it anew to avoid the wait",
            stacklevel=2,
        )
        prepared.update(self.prepare(Options(NO_LIMIT)))

    def _try(self, options: Options, routes: Routes, method: Method, limit: int) -> int:
        # The clock must not sway the choice. A limit on labels stands in for one on work.
        memory = min(options.max_memory, limit * LABEL_BYTES // tables.NODE_WORK)
        trial = options._replace(paths=False, timeout=math.inf, max_memory=memory, workers=1)
        outcomes = self._router.solve_batch(routes, method, trial)
        if memory < options.max_memory and (outcomes.ending == Ending.MAX_MEMORY).any():
            return limit
        return int(tables.NODE_WORK * outcomes.expanded.sum() + outcomes.generated.sum())

    def _contracted(self, budget: int, options: Options) -> Router:
        with self._building():
            if self._kept is None or not self._kept.is_made_by(budget):
                self._kept = None  # frees its memory first
                hierarchy, needed = self._contract(budget, options)
                self._kept = _Kept(Router(self._survey, hierarchy), budget, needed)
            return self._kept.router

    def _contract(self, budget: int, options: Options) -> tuple[tables.Hierarchy, float]:
        adjacency = self._survey.adjacency
        with Progress(options.progress, "preparing", self._survey.nodes, "nodes") as progress:
            progress.reach(0)
            monitor = Monitor(lambda monitor: progress.reach(monitor.work))
            try:
                return contract(adjacency, number_by_patches(adjacency, monitor), budget, monitor)
            except Halt:
                raise MemoryError("there is not enough memory to prepare this graph") from None
