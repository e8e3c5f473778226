"""Searching the user's own problem."""

from collections.abc import Callable, Hashable
from typing import Any

from fastsearch import engine
from fastsearch._core.domains.callbacks import Callbacks
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.pool import solve_with_progress
from fastsearch.engine import Outcome, Successors
from fastsearch.options import Options


class ProblemSolver(engine.ProblemSolver):
    def __init__(self, successors: Successors) -> None:
        self._successors = successors

    def solve(
        self, start: Hashable, is_goal: Callable[[Any], object], options: Options
    ) -> tuple[Outcome, bool]:
        # Nothing is reused, so a callback may search this same problem.
        domain = Callbacks(self._successors, start, is_goal)
        searcher = LOOPS[options.algorithm](domain)
        searcher.configure(options)
        outcome = solve_with_progress(searcher, 0, (0,), options)
        return outcome, domain.integer_costs
