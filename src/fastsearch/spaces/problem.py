"""Search problems that the user defines in Python."""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any, Unpack

from fastsearch.batch import BatchResult
from fastsearch.engine import Ending, Outcome, Outcomes, ProblemSolver, Successors, gather
from fastsearch.options import (
    BatchOptions,
    Options,
    SolveOptions,
    Vocabulary,
    checked_options,
    proves_optimal,
)
from fastsearch.progress import Progress
from fastsearch.result import STATES, Result
from fastsearch.spaces.space import Space, refuse_inexact_total, refuse_several_goals
from fastsearch.values import refuse_unhashable, show


class Problem(Space):
    """A search space of any hashable states, which may be infinite.

    Args:
        successors: A function of a state that yields or returns (state, cost) pairs.
    """

    _vocabulary = Vocabulary("problem", ("zero",))

    def __init__(self, successors: Successors) -> None:
        if not callable(successors):
            raise TypeError(f"successors must be a function of a state, not {show(successors)}")
        self._successors = successors

    @property
    def successors(self) -> Successors:
        return self._successors

    def __repr__(self) -> str:
        return f"Problem({show(self._successors)})"

    @cached_property
    def _solver(self) -> ProblemSolver:
        return self._engine.problem_solver(self._successors)

    def solve(self, start: Hashable, goal: Any, **options: Unpack[SolveOptions]) -> Result:
        """Find a path to a goal state, to the nearest of a `set`, or to where a predicate holds."""
        plan, proved = self._plan(options, batch=False)
        _check_ends(start, goal, "the start", "the goal")
        return Result(self._search(start, goal, plan), start, STATES, plan, proved)

    def solve_batch(
        self, starts: Iterable[Hashable], goals: Any, **options: Unpack[BatchOptions]
    ) -> BatchResult:
        """Solve from each start, in input order, on the calling thread.

        `goals` is a list with a goal for each start. Anything hashable, such as a tuple,
        is one goal for them all, and so is a set or a predicate.
        """
        plan, proved = self._plan(options, batch=True)
        starts = list(starts)
        is_one = isinstance(goals, set) or not isinstance(goals, Iterable) or _is_state(goals)
        goals = [goals] * len(starts) if is_one else list(goals)
        if len(goals) != len(starts):
            raise ValueError(f"there are {len(starts)} starts, but {len(goals)} goals")
        for row, (start, goal) in enumerate(zip(starts, goals, strict=True)):
            _check_ends(start, goal, f"start {row}", f"goal {row}")
        if callable(plan.heuristic) and any(goal != goals[0] for goal in goals):
            refuse_several_goals()
        outcomes = self._run_batch(list(zip(starts, goals, strict=True)), plan)
        return BatchResult(outcomes, STATES, plan, proved)

    def _solve_here(self, queries: list[tuple[Hashable, Any]], options: Options) -> Outcomes:
        outcomes = []
        quiet = options._replace(progress=False)
        with Progress(options.progress, "solving", len(queries), "searches") as progress:
            for start, goal in queries:
                outcomes.append(self._search(start, goal, quiet))
                progress.reach(len(outcomes))
        return gather(outcomes, object, options.paths)

    def _plan(self, given: Any, batch: bool) -> tuple[Options, bool]:
        options = checked_options(given, self._vocabulary, batch)
        if options.algorithm == "auto":
            options = options._replace(algorithm="dijkstra")
        if options.heuristic is None:
            options = options._replace(heuristic="zero")
        return options, proves_optimal(options, options.heuristic == "zero", uniform=False)

    def _search(self, start: Hashable, goal: Any, options: Options) -> Outcome:
        if isinstance(goal, set) and not goal:
            return Outcome(Ending.RULED_OUT)
        outcome, integers = self._solver.solve(start, goal_test(goal), options)
        if integers and not outcome.ending:
            refuse_inexact_total(outcome.cost, len(outcome.steps) - 1)
        return outcome


def goal_test(goal: Any) -> Callable[[Any], object]:
    """From a state, a set of states or a predicate."""
    if isinstance(goal, set):
        return frozenset(goal).__contains__
    return goal if callable(goal) else partial(operator.eq, goal)


def _is_state(goals: Iterable[Any]) -> bool:
    """An iterator or a range hashes too, but stands for its items."""
    return isinstance(goals, Hashable) and not isinstance(goals, range | Iterator)


def _check_ends(start: object, goal: object, start_name: str, goal_name: str) -> None:
    refuse_unhashable(start, start_name)
    if not isinstance(goal, set) and not callable(goal):
        refuse_unhashable(goal, goal_name)
