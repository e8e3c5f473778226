"""Searching the user's own problem."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np

from fastsearch._core.domains.callbacks import Callbacks
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.loops.loop import Loop
from fastsearch._core.pool import Pool, as_dijkstra, with_progress
from fastsearch._model import engine
from fastsearch._model.engine import Met, Outcome, Settled, Successors
from fastsearch._model.options import Options
from fastsearch._model.values import note_bare_states, refuse_unhashable


def _searcher(loop: type[Loop]) -> Loop:
    return loop(Callbacks())


_POOLS = {loop: Pool(partial(_searcher, loop)) for loop in LOOPS.values()}
"""All problems share them, since many are made for one search."""


class ProblemSolver(engine.ProblemSolver):
    def __init__(self, successors: Successors, predecessors: Successors | None = None) -> None:
        self._successors = successors
        self._predecessors = predecessors

    def solve(
        self, start: Hashable, is_goal: Callable[[Any], object], options: Options
    ) -> tuple[Outcome, Met]:
        pool = _POOLS[LOOPS[options.algorithm]]
        searcher: Any = pool.borrow(options)
        domain: Callbacks = searcher.domain
        domain.pose(self._successors, (start,), is_goal)
        try:
            outcome = with_progress(searcher, options, searcher.solve, 0)
        except Exception as error:
            _explain(error, start, domain.produced)
            raise
        met = domain.integer_costs, domain.uniform_costs, domain.produced
        pool.give_back(searcher)
        return outcome, met

    def distances(self, starts: Sequence[Hashable], reverse: bool, options: Options) -> Settled:
        neighbors = self._predecessors if reverse else self._successors
        assert neighbors is not None
        pool = _POOLS[LOOPS["dijkstra"]]
        searcher: Any = pool.borrow(as_dijkstra(options))
        searcher.domain.pose(neighbors, starts, None)
        positions = np.arange(len(starts), dtype=np.uint32)
        try:
            settled: Settled = with_progress(searcher, options, searcher.settle, positions)
        except Exception as error:
            _explain(error, starts[0], searcher.domain.produced)
            raise
        pool.give_back(searcher)
        return settled


def _explain(error: Exception, start: Hashable, last_successor: object) -> None:
    """Name the usual mistakes in a callback, which Python's own message would not."""
    if isinstance(error, TypeError):
        refuse_unhashable(last_successor, "a successor")
    note_bare_states(error, start, last_successor)
