"""Searching the user's own problem."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from fastsearch._core.domains.callbacks import Callbacks
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.loops.loop import Loop
from fastsearch._core.pool import Pool, solve_with_progress
from fastsearch._model import engine
from fastsearch._model.engine import Met, Outcome, Successors
from fastsearch._model.options import Options
from fastsearch._model.values import note_bare_states, refuse_unhashable


def _searcher(loop: type[Loop]) -> Loop:
    return loop(Callbacks())


_POOLS = {loop: Pool(partial(_searcher, loop)) for loop in LOOPS.values()}
"""All problems share them, since many are made for one search."""


class ProblemSolver(engine.ProblemSolver):
    def __init__(self, successors: Successors) -> None:
        self._successors = successors

    def solve(
        self, start: Hashable, is_goal: Callable[[Any], object], options: Options
    ) -> tuple[Outcome, Met]:
        pool = _POOLS[LOOPS[options.algorithm]]
        searcher: Any = pool.borrow(options)
        domain: Callbacks = searcher.domain
        domain.pose(self._successors, start, is_goal)
        try:
            outcome = solve_with_progress(searcher, 0, (0,), options)
        except Exception as error:
            if isinstance(error, TypeError):
                refuse_unhashable(domain.produced, "a successor")
            note_bare_states(error, start, domain.produced)
            raise
        met = domain.integer_costs, domain.uniform_costs, domain.produced
        pool.give_back(searcher)
        return outcome, met
