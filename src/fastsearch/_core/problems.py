"""Searching the user's own problem."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from fastsearch._core.domains.callbacks import Callbacks
from fastsearch._core.loops.both_ends import BothEnds
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.loops.loop import Loop
from fastsearch._core.pool import Pool, with_progress
from fastsearch._model import engine
from fastsearch._model.engine import Ending, Goal, Met, Outcome, Settled, Successors
from fastsearch._model.options import Options, as_dijkstra
from fastsearch._model.values import note_bare_states, refuse_unhashable


def _searcher(loop: type[Loop]) -> Loop:
    return loop(Callbacks())


_POOLS = {loop: Pool(partial(_searcher, loop)) for loop in LOOPS.values()}
"""All problems share them, since many are made for one search."""

_BOTH_ENDS = Pool(BothEnds)


class ProblemSolver(engine.ProblemSolver):
    def __init__(self, successors: Successors, predecessors: Any) -> None:
        self._successors = successors
        self._predecessors = predecessors
        self._backward_name = "successors" if predecessors is successors else "predecessors"

    def solve(self, start: Hashable, goal: Goal, options: Options) -> tuple[Outcome, Met]:
        pool = _POOLS[LOOPS[options.algorithm]]
        searcher: Any = pool.borrow(options)
        domain: Callbacks = searcher.domain
        domain.pose(self._successors, (start,), goal)
        try:
            outcome = with_progress(searcher, options, searcher.solve, 0)
        except Exception as error:
            _explain(error, start, domain.produced)
            raise
        met = domain.integer_costs, domain.uniform_costs, domain.produced
        pool.give_back(searcher)
        return outcome, met

    @contextmanager
    def both_ends(self, batch_options: Options) -> Iterator[engine.BothEnds]:
        searcher: Any = _BOTH_ENDS.borrow(batch_options)
        forward, backward = searcher.domains
        aimed_at = None

        def search(
            start: Hashable, goal: Goal, later: int, options: Options
        ) -> tuple[Outcome, Met]:
            nonlocal aimed_at
            is_new = aimed_at is not goal.states and aimed_at != goal.states
            if is_new:
                aimed_at = goal.states
                searcher.aim(self._predecessors, aimed_at, self._backward_name, batch_options)
            searcher.pose(self._successors, start, later, options)
            try:
                outcome = with_progress(searcher, options, searcher.solve, 0)
            except Exception as error:
                _explain(error, start, forward.produced)
                if isinstance(error, TypeError):
                    refuse_unhashable(backward.produced, "a predecessor")
                raise
            if outcome.ending == Ending.MAX_MEMORY or not later:
                aimed_at = None
            if outcome.ending == Ending.MAX_MEMORY and not is_new:
                return search(start, goal, later, options)  # earlier ones may have filled it
            integers = forward.integer_costs and backward.integer_costs
            return outcome, (integers, False, forward.produced)

        yield search
        _BOTH_ENDS.give_back(searcher)

    def distances(
        self, starts: Sequence[Hashable], reverse: bool, options: Options
    ) -> tuple[Settled, bool]:
        neighbors = self._predecessors if reverse else self._successors
        pool = _POOLS[LOOPS["dijkstra"]]
        searcher: Any = pool.borrow(as_dijkstra(options))
        searcher.domain.pose(
            neighbors, starts, None, self._backward_name if reverse else "successors"
        )
        positions = np.arange(len(starts), dtype=np.uint32)
        try:
            settled: Settled = with_progress(searcher, options, searcher.settle, positions)
        except Exception as error:
            _explain(error, starts[0], searcher.domain.produced)
            raise
        integers = searcher.domain.integer_costs
        pool.give_back(searcher)
        return settled, integers


def _explain(error: Exception, start: Hashable, last_successor: object) -> None:
    """Name the usual mistakes in a callback, which Python's own message would not."""
    if isinstance(error, TypeError):
        refuse_unhashable(last_successor, "a successor")
    note_bare_states(error, start, last_successor)
