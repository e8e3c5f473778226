"""Search problems that the user defines in Python."""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, ValuesView
from functools import partial
from typing import Any, Unpack

from fastsearch.batch import BatchResult
from fastsearch.engine import Ending, Outcome, Outcomes, ProblemSolver, Successors
from fastsearch.options import (
    BatchOptions,
    Options,
    SolveOptions,
    Vocabulary,
    checked_options,
    proves_optimal,
)
from fastsearch.outcomes import solve_each
from fastsearch.result import STATES, Result
from fastsearch.spaces.space import Space, new_token, refuse_inexact_total, refuse_several_goals
from fastsearch.values import refuse_unhashable, show

GoalTest = Callable[[Any], object]


class Problem(Space[ProblemSolver]):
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

    def _token(self) -> str:
        """A new one for each batch, since what the callbacks read may have changed."""
        return new_token()

    def _description(self) -> tuple[Successors]:
        return (self._successors,)

    def solve(self, start: Hashable, goal: Any, **options: Unpack[SolveOptions]) -> Result:
        """Find a path to a goal state, to the nearest of a `set`, or to where a predicate holds."""
        plan, proved = self._plan(options, batch=False)
        refuse_unhashable(start, "the start")
        outcome = self._search(start, _checked_test(goal, "the goal"), plan)
        return Result(outcome, start, STATES, plan, proved)

    def solve_batch(
        self, starts: Iterable[Hashable], goals: Any, **options: Unpack[BatchOptions]
    ) -> BatchResult:
        """Solve from each start, in input order, on the calling thread.

        `goals` has a goal for each start. A set, a predicate or a state serves them all.
        """
        plan, proved = self._plan(options, batch=True)
        if isinstance(starts, str | bytes):
            raise TypeError(f"starts must be a list of states, not the one state {show(starts)}")
        is_one = _is_one_goal(goals, starts)
        starts = list(starts)
        goals = [goals] if is_one else list(goals)
        if not is_one and len(goals) != len(starts):
            raise ValueError(f"there are {len(starts)} starts, but {len(goals)} goals")
        for row, start in enumerate(starts):
            refuse_unhashable(start, f"start {row}")
        distinct = {id(goal): goal for goal in goals}
        tests = {key: _checked_test(goal, "a goal") for key, goal in distinct.items()}
        if callable(plan.heuristic) and any(goal != goals[0] for goal in distinct.values()):
            refuse_several_goals()
        chosen = [tests[id(goal)] for goal in goals] * (len(starts) if is_one else 1)
        outcomes = self._run_batch(list(zip(starts, chosen, strict=True)), plan)
        return BatchResult(outcomes, STATES, plan, proved)

    def _solve_here(self, queries: list[tuple[Hashable, Any]], options: Options) -> Outcomes:
        return solve_each(self._search, queries, object, options)

    def _plan(self, given: Any, batch: bool) -> tuple[Options, bool]:
        options = checked_options(given, self._vocabulary, batch)
        if options.algorithm == "auto":
            options = options._replace(algorithm="dijkstra")
        if options.heuristic is None:
            options = options._replace(heuristic="zero")
        return options, proves_optimal(options, options.heuristic == "zero", uniform=False)

    def _search(self, start: Hashable, is_goal: GoalTest | None, options: Options) -> Outcome:
        if is_goal is None:
            return Outcome(Ending.RULED_OUT)
        outcome, integers = self._solver.solve(start, is_goal, options)
        if integers and not outcome.ending:
            refuse_inexact_total(outcome.cost, len(outcome.steps) - 1)
        return outcome


def goal_test(goal: Any) -> GoalTest:
    """From a state, a set of states or a predicate."""
    if isinstance(goal, set):
        return frozenset(goal).__contains__
    return goal if callable(goal) else partial(operator.eq, goal)


def _checked_test(goal: Any, what: str) -> GoalTest | None:
    """None if nothing is a goal."""
    if isinstance(goal, set):
        return goal_test(goal) if goal else None
    if not callable(goal):
        refuse_unhashable(goal, what)
    return goal_test(goal)


def _is_one_goal(goals: Any, starts: Any) -> bool:
    if isinstance(goals, tuple):
        # `zip(*pairs)` gives two tuples, in which each goal is nested as deeply as its start.
        is_paired = isinstance(starts, tuple) and len(starts) == len(goals)
        return not (is_paired and list(map(_nesting, starts)) == list(map(_nesting, goals)))
    if isinstance(goals, range | Iterator | ValuesView):  # these hash, but stand for their items
        return False
    return isinstance(goals, set | Hashable) or not isinstance(goals, Iterable)


def _nesting(state: object) -> int:
    return 1 + _nesting(state[0] if state else None) if isinstance(state, tuple) else 0
