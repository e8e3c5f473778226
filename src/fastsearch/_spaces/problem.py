"""Search problems that the user defines in Python."""

import operator
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, ValuesView
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from numbers import Number
from typing import Any, Unpack

from fastsearch._model.engine import (
    BothEnds,
    Ending,
    Goal,
    GoalTest,
    Met,
    Outcome,
    Outcomes,
    ProblemSolver,
    Settled,
    Successors,
)
from fastsearch._model.option_help import lists_options
from fastsearch._model.options import (
    BatchOptions,
    Options,
    SolveOptions,
    Vocabulary,
    checked_flag,
    checked_options,
    proves_optimal,
)
from fastsearch._model.outcomes import solve_each
from fastsearch._model.values import BARE_STATES, may_be_bare, nesting, refuse_unhashable, show
from fastsearch._results.batch import BatchResult
from fastsearch._results.distances import Lookup
from fastsearch._results.notation import PAIRS
from fastsearch._results.result import Result
from fastsearch._runtime.interrupts import keeps_finished_rows
from fastsearch._spaces.lookups import HashedLookup
from fastsearch._spaces.space import (
    Space,
    new_token,
    refuse_inexact_distances,
    refuse_inexact_total,
    refuse_several_goals,
)
from fastsearch._spaces.steps import retraced

_COLLECTIONS = list, range, Iterator, ValuesView  # even those that hash stand for their items
_RAN_OUT = Ending.EXHAUSTED, Ending.STUCK, Ending.MAX_COST

_BOTH_ENDS = "both ends"
_SLACK = 1 + 1e-9
"""The sides add a path's costs in another order, which must not drop one that just fits."""

_SOLVED_UNPROVED = 255
"""In place of `Ending.SOLVED`, it carries a row's want of proof back from an executor."""


class Problem(Space[ProblemSolver]):
    """A search space of any hashable states, which may be infinite.

    With `predecessors` or `reversible`, and a goal that is a state or a set, `auto` searches from
    both ends, and `distances` can go in `reverse`.

    Args:
        successors: A function of a state that yields or returns (state, cost) pairs, or
            (state, cost, move) triples. A move is any value, and comes back in `result.moves`.
        predecessors: The same, for the steps *into* a state.
        reversible: Whether every step can be taken backwards at the same cost.

    >>> doubling = fs.Problem(lambda n: [(n + 1, 1, "add"), (2 * n, 1, "double")])
    >>> result = doubling.solve(3, 14)
    >>> result.path, result.moves
    ([3, 6, 7, 14], ['double', 'add', 'double'])
    """

    _vocabulary = Vocabulary("problem", ("zero",))
    _predecessors: Successors | None = None  # the successors themselves, if it is reversible

    def __init__(
        self,
        successors: Successors,
        predecessors: Successors | None = None,
        reversible: bool = False,
    ) -> None:
        if not callable(successors):
            raise TypeError(f"successors must be a function of a state, not {show(successors)}")
        if predecessors is not None and not callable(predecessors):
            raise TypeError(f"predecessors must be a function of a state, not {show(predecessors)}")
        if checked_flag("reversible", reversible) and predecessors is not None:
            raise ValueError("pass predecessors or reversible=True, not both")
        self._successors = successors
        self._predecessors = successors if reversible else predecessors

    @property
    def successors(self) -> Successors:
        """The function that the problem was made from.

        >>> fs.Problem(lambda n: [(n + 1, 1)]).successors(4)
        [(5, 1)]
        """
        return self._successors

    def __repr__(self) -> str:
        if self._predecessors is self._successors:
            return f"Problem({show(self._successors)}, reversible=True)"
        functions = filter(None, self._description())
        return f"Problem({', '.join(map(show, functions))})"

    def _token(self) -> str:
        """A new one for each batch, since what the callbacks read may have changed."""
        return new_token()

    def _description(self) -> tuple[Successors, Successors | None]:
        return self._successors, self._predecessors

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
        checked = checked_goal(goal, "the goal", [type(start)])
        with self._both_ends(plan) as both_ends:
            outcome, proved = self._search(both_ends, start, checked, 0, plan)
        return Result(outcome, start, PAIRS, plan, proved)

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
        checked = {key: checked_goal(goal, "a goal", kinds) for key, goal in distinct.items()}
        if callable(plan.heuristic) and any(goal != goals[0] for goal in distinct.values()):
            refuse_several_goals()
        chosen = [checked[id(goal)] for goal in goals] * (len(starts) if is_one else 1)
        outcomes = self._run_batch(list(zip(starts, chosen, strict=True)), plan)
        proved = outcomes.ending != _SOLVED_UNPROVED
        outcomes.ending[~proved] = Ending.SOLVED
        return BatchResult(outcomes, PAIRS, plan, proved)

    def _settle(self, start: Any, reverse: bool, options: Options) -> tuple[Settled, Lookup]:
        steps = self._predecessors if reverse else self._successors
        if steps is None:
            raise ValueError("reverse=True needs a Problem with predecessors, or reversible=True")
        if isinstance(start, list):
            raise TypeError(
                f"the start is {show(start)}; for the nearest of several pass a set, "
                "and for one state a hashable value such as a tuple"
            )
        starts = list(start) if isinstance(start, set) else [start]
        for state in starts:
            refuse_unhashable(state, "the start")
        settled, integers = self._solver.distances(starts, reverse, options)
        if integers:
            refuse_inexact_distances(settled)
        if len(starts) < len(settled.states) and may_be_bare(starts[0], settled.states[-1]):
            refuse_bare_states(steps, starts[0], lambda state: False)
        return settled, HashedLookup(steps, settled.states)

    def _solve_here(self, queries: list[tuple[Hashable, Any]], options: Options) -> Outcomes:
        later = [0] * len(queries)  # how many of the rows that follow have the same goal
        for row in reversed(range(len(queries) - 1 if options.method else 0)):
            goal, following = queries[row][1], queries[row + 1][1]
            if goal and following and (goal is following or goal.states == following.states):
                later[row] = later[row + 1] + 1
        tasks = [(*query, count) for query, count in zip(queries, later, strict=True)]
        with self._both_ends(options) as both_ends:
            return solve_each(partial(self._search_row, both_ends), tasks, object, options)

    def _search_row(self, *task: Any) -> Outcome:
        outcome, proved = self._search(*task)
        return outcome if proved or outcome.ending else outcome._replace(ending=_SOLVED_UNPROVED)

    def _plan(self, given: Any, batch: bool) -> Options:
        options = checked_options(given, self._vocabulary, batch)
        if options.algorithm == "auto":
            options = options._replace(algorithm="dijkstra")
        if options.heuristic is None:
            options = options._replace(heuristic="zero")
        if self._predecessors is not None and given.get("algorithm") in (None, "auto"):
            is_guided = any(given.get(name) is not None for name in ("heuristic", "weight", "ties"))
            if not (is_guided or options.trace):
                options = options._replace(method=_BOTH_ENDS)
        return options

    def _both_ends(self, options: Options) -> AbstractContextManager[BothEnds | None]:
        return self._solver.both_ends(options) if options.method else nullcontext()

    def _search(
        self,
        both_ends: BothEnds | None,
        start: Hashable,
        goal: Goal | None,
        later: int,
        options: Options,
    ) -> tuple[Outcome, bool]:
        """The outcome, and whether its path is proved to be a shortest one."""
        if goal is None:
            return Outcome(Ending.RULED_OUT), False
        if both_ends is None or goal.states is None:
            outcome, (integers, uniform, last) = self._solver.solve(start, goal, options)
        else:
            outcome, (integers, uniform, last) = self._meet(both_ends, start, goal, later, options)
        if integers and not outcome.ending:
            refuse_inexact_total(outcome.cost, len(outcome.steps) - 1)
        if outcome.ending in _RAN_OUT and may_be_bare(start, last):
            refuse_bare_states(self._successors, start, goal.test)
        # A search by depth has met every step that is nearer the start than its goal. So any
        # other path begins with as many of those steps, whatever its later ones cost.
        return outcome, proves_optimal(options, options.heuristic == "zero", uniform)

    def _meet(
        self, both_ends: BothEnds, start: Hashable, goal: Goal, later: int, options: Options
    ) -> tuple[Outcome, Met]:
        loose = options._replace(max_cost=options.max_cost * _SLACK)
        outcome, met = both_ends(start, goal, later, loose)
        if outcome.ending:
            return outcome, met
        (steps, rest), cost = outcome.steps, outcome.cost
        try:
            for state, step, move in retraced(self._successors, steps[-1][0], rest):
                steps.append((state, move))
                cost += step
        except Exception:
            if may_be_bare(start, met[2]):  # the sides may have met at half a state
                refuse_bare_states(self._successors, start, goal.test)
            raise
        if cost > options.max_cost:  # another path as short may add up to one bit less
            return self._solver.solve(start, goal, options)
        return outcome._replace(cost=cost, steps=steps), met


def goal_test(goal: Any) -> GoalTest:
    """From a state, a set of states or a predicate."""
    if isinstance(goal, set):
        return frozenset(goal).__contains__
    return goal if callable(goal) else partial(operator.eq, goal)


def checked_goal(goal: Any, what: str, kinds: Collection[type]) -> Goal | None:
    """None if nothing is a goal. `kinds` are the types of the starts."""
    if isinstance(goal, set):
        return Goal(goal_test(goal), tuple(goal)) if goal else None
    if callable(goal):
        return Goal(goal)
    if type(goal) not in kinds and isinstance(goal, _COLLECTIONS):
        raise TypeError(
            f"{what} is {show(goal)}; for the nearest of several goals pass a set, "
            "and for one state a hashable value such as a tuple"
        )
    refuse_unhashable(goal, what)
    return Goal(goal_test(goal), (goal,))


checked_test = checked_goal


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
