"""Search problems that the user defines in Python."""

import operator
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, ValuesView
from functools import partial
from numbers import Number
from typing import Any, Unpack

from fastsearch._model.engine import Ending, Outcome, Outcomes, ProblemSolver, Settled, Successors
from fastsearch._model.option_help import lists_options
from fastsearch._model.options import (
    BatchOptions,
    Options,
    SolveOptions,
    Vocabulary,
    checked_options,
    proves_optimal,
)
from fastsearch._model.outcomes import solve_each
from fastsearch._model.values import BARE_STATES, may_be_bare, nesting, refuse_unhashable, show
from fastsearch._results.batch import BatchResult
from fastsearch._results.distances import Lookup
from fastsearch._results.notation import STATES
from fastsearch._results.result import Result
from fastsearch._runtime.interrupts import keeps_finished_rows
from fastsearch._spaces.lookups import HashedLookup
from fastsearch._spaces.space import Space, new_token, refuse_inexact_total, refuse_several_goals

GoalTest = Callable[[Any], object]

_COLLECTIONS = list, range, Iterator, ValuesView  # even those that hash stand for their items
_RAN_OUT = Ending.EXHAUSTED, Ending.STUCK, Ending.MAX_COST

_SOLVED_UNPROVED = 255
"""In place of `Ending.SOLVED`, it carries a row's want of proof back from an executor."""


class Problem(Space[ProblemSolver]):
    """A search space of any hashable states, which may be infinite.

    Args:
        successors: A function of a state that yields or returns (state, cost) pairs.

    >>> doubling = fs.Problem(lambda n: [(n + 1, 1), (2 * n, 1)])
    >>> doubling.solve(1, 10).path
    [1, 2, 4, 5, 10]
    """

    _vocabulary = Vocabulary("problem", ("zero",))

    def __init__(self, successors: Successors) -> None:
        if not callable(successors):
            raise TypeError(f"successors must be a function of a state, not {show(successors)}")
        self._successors = successors

    @property
    def successors(self) -> Successors:
        """The function that the problem was made from.

        >>> fs.Problem(lambda n: [(n + 1, 1)]).successors(4)
        [(5, 1)]
        """
        return self._successors

    def __repr__(self) -> str:
        return f"Problem({show(self._successors)})"

    def _token(self) -> str:
        """A new one for each batch, since what the callbacks read may have changed."""
        return new_token()

    def _description(self) -> tuple[Successors]:
        return (self._successors,)

    @lists_options
    def solve(self, start: Hashable, goal: Any, **options: Unpack[SolveOptions]) -> Result:
        """Find a path, by default a shortest one.

        Args:
            start: A state.
            goal: A state, a `set` of states for the nearest of them, or a predicate of a state.

        Returns:
            The `Result`.

        >>> fs.Problem(lambda n: [(n + 1, 1), (2 * n, 1)]).solve(1, lambda n: n > 6).path
        [1, 2, 4, 8]
        """
        plan = self._plan(options, batch=False)
        refuse_unhashable(start, "the start")
        outcome, proved = self._search(start, checked_test(goal, "the goal", [type(start)]), plan)
        return Result(outcome, start, STATES, plan, proved)

    @lists_options
    @keeps_finished_rows
    def solve_batch(
        self, starts: Iterable[Hashable], goals: Any, **options: Unpack[BatchOptions]
    ) -> BatchResult:
        """Solve from each start, on the calling thread unless there is an `executor`.

        Args:
            starts: Any iterable of states.
            goals: A list with a goal for each start, or one state, set or predicate for them all.

        Returns:
            The `BatchResult`, in input order.

        >>> fs.Problem(lambda n: [(n + 1, 1), (2 * n, 1)]).solve_batch([1, 5], 10).cost.tolist()
        [4.0, 1.0]
        """
        plan = self._plan(options, batch=True)
        if isinstance(starts, str | bytes):
            raise TypeError(f"starts must be a list of states, not the one state {show(starts)}")
        starts, starts_are_tuple = list(starts), isinstance(starts, tuple)
        is_one = _is_one_goal(goals, starts, starts_are_tuple)
        goals = [goals] if is_one else list(goals)
        if not is_one and len(goals) != len(starts):
            raise ValueError(f"there are {len(starts)} starts, but {len(goals)} goals")
        for row, start in enumerate(starts):
            refuse_unhashable(start, f"start {row}")
        distinct = {id(goal): goal for goal in goals}
        kinds = set(map(type, starts))
        tests = {key: checked_test(goal, "a goal", kinds) for key, goal in distinct.items()}
        if callable(plan.heuristic) and any(goal != goals[0] for goal in distinct.values()):
            refuse_several_goals()
        chosen = [tests[id(goal)] for goal in goals] * (len(starts) if is_one else 1)
        outcomes = self._run_batch(list(zip(starts, chosen, strict=True)), plan)
        proved = outcomes.ending != _SOLVED_UNPROVED
        outcomes.ending[~proved] = Ending.SOLVED
        return BatchResult(outcomes, STATES, plan, proved)

    def _settle(self, start: Any, reverse: bool, options: Options) -> tuple[Settled, Lookup]:
        if reverse:
            raise ValueError("reverse=True needs a Problem with predecessors, or reversible=True")
        starts = list(start) if isinstance(start, set) else [start]
        for state in starts:
            refuse_unhashable(state, "the start")
        settled = self._solver.distances(starts, False, options)
        if len(starts) == 1 < len(settled.states) and may_be_bare(starts[0], settled.states[-1]):
            refuse_bare_states(self._successors, starts[0], lambda state: False)
        return settled, HashedLookup(self._successors, settled.states)

    def _solve_here(self, queries: list[tuple[Hashable, Any]], options: Options) -> Outcomes:
        return solve_each(self._search_row, queries, object, options)

    def _search_row(self, start: Hashable, is_goal: GoalTest | None, options: Options) -> Outcome:
        outcome, proved = self._search(start, is_goal, options)
        return outcome if proved or outcome.ending else Outcome(_SOLVED_UNPROVED, *outcome[1:])

    def _plan(self, given: Any, batch: bool) -> Options:
        options = checked_options(given, self._vocabulary, batch)
        if options.algorithm == "auto":
            options = options._replace(algorithm="dijkstra")
        if options.heuristic is None:
            options = options._replace(heuristic="zero")
        return options

    def _search(
        self, start: Hashable, is_goal: GoalTest | None, options: Options
    ) -> tuple[Outcome, bool]:
        """The outcome, and whether its path is proved to be a shortest one."""
        if is_goal is None:
            return Outcome(Ending.RULED_OUT), False
        outcome, (integers, uniform, last) = self._solver.solve(start, is_goal, options)
        if integers and not outcome.ending:
            refuse_inexact_total(outcome.cost, len(outcome.steps) - 1)
        if outcome.ending in _RAN_OUT and may_be_bare(start, last):
            refuse_bare_states(self._successors, start, is_goal)
        # A search by depth has met every step that is nearer the start than its goal. So any
        # other path begins with as many of those steps, whatever its later ones cost.
        return outcome, proves_optimal(options, options.heuristic == "zero", uniform)


def goal_test(goal: Any) -> GoalTest:
    """From a state, a set of states or a predicate."""
    if isinstance(goal, set):
        return frozenset(goal).__contains__
    return goal if callable(goal) else partial(operator.eq, goal)


def checked_test(goal: Any, what: str, kinds: Collection[type]) -> GoalTest | None:
    """None if nothing is a goal. `kinds` are the types of the starts."""
    if isinstance(goal, set):
        return goal_test(goal) if goal else None
    if callable(goal):
        return goal_test(goal)
    if type(goal) not in kinds and isinstance(goal, _COLLECTIONS):
        raise TypeError(
            f"{what} is {show(goal)}; for the nearest of several goals pass a set, "
            "and for one state a hashable value such as a tuple"
        )
    refuse_unhashable(goal, what)
    return goal_test(goal)


def _is_one_goal(goals: Any, starts: list[Any], starts_are_tuple: bool) -> bool:
    if isinstance(goals, Mapping) and not isinstance(goals, Hashable):
        raise TypeError("a mapping as goals would lose its values; pass a list, or goals.values()")
    if isinstance(goals, tuple):
        # `zip(*pairs)` gives two tuples, in which each goal is nested as deeply as its start.
        if starts_are_tuple and list(map(nesting, starts)) == list(map(nesting, goals)):
            return False
        kinds = set(map(_kind, starts))
        is_several = type(goals) is tuple and goals and kinds.issuperset(map(_kind, goals))
        if is_several and _kind(goals) not in kinds:
            raise TypeError(
                f"the goals {show(goals)} could be one state or several; pass a list to give each "
                "start its own, or a set for the nearest of them (a set of one for one state)"
            )
        return True
    if isinstance(goals, _COLLECTIONS):
        return False
    return isinstance(goals, set | Hashable) or not isinstance(goals, Iterable)


def _kind(state: Any) -> tuple[int, type]:
    """Roughly what a state looks like: how deep its first item lies, and what that is."""
    depth = nesting(state)
    while isinstance(state, tuple) and state:
        state = state[0]
    return depth, Number if isinstance(state, Number) else type(state)


def refuse_bare_states(successors: Successors, start: Hashable, is_goal: GoalTest) -> None:
    """After a search that found no path, and whose states looked like halves of the start.

    States may be of mixed kinds, so looks prove nothing. It is an error only if every half is a
    dead end, while a whole pair is a goal or has successors of its own.
    """

    def leads_on(state: Hashable) -> bool:
        return any(True for _ in successors(state))

    def holds(test: GoalTest, state: Hashable) -> bool:
        try:
            return bool(test(state))
        except Exception:  # the callback does not know such a state
            return False

    given = successors(start)
    pairs = [] if isinstance(given, Mapping) else [tuple(pair) for pair in given]
    if not any(holds(leads_on, pair[0]) for pair in pairs):
        for pair in pairs:
            if holds(is_goal, pair) or holds(leads_on, pair):
                raise TypeError(f"successors({show(start)}) gave {show(pair)}, but {BARE_STATES}")
