"""What graphs and grids share: searching from a start to the nearest of some goals."""

import copy
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import (
    Arcs,
    Ending,
    Outcome,
    Outcomes,
    Routes,
    Settled,
    States,
)
from fastsearch._model.heuristics import BatchedHeuristic
from fastsearch._model.option_help import lists_options
from fastsearch._model.options import (
    BatchOptions,
    Limits,
    Options,
    SolveOptions,
    as_dijkstra,
    checked_options,
    proves_optimal,
)
from fastsearch._model.outcomes import filled_in, gather
from fastsearch._model.values import EXACT_INTEGERS, checked_estimate
from fastsearch._results.batch import BatchResult
from fastsearch._results.distances import Lookup
from fastsearch._results.result import Result
from fastsearch._runtime.interrupts import holding_interrupt, keeps_finished_rows
from fastsearch._runtime.locks import cached_property
from fastsearch._spaces.distance_table import (
    blocks,
    empty_table,
    fill_from_distinct,
    fill_to_the_bit,
    searches_from_goals,
)
from fastsearch._spaces.indexed import IndexedSpace
from fastsearch._spaces.lookups import NumberedLookup
from fastsearch._spaces.numbering import Numbering
from fastsearch._spaces.space import (
    refuse_inexact_distances,
    refuse_inexact_total,
    refuse_several_goals,
    refuse_unknown,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor


class TableOptions(Limits, total=False):
    executor: "Executor | None"


class RoutingSpace(IndexedSpace):
    """A space whose states are numbered. A subclass says how, and which heuristics are safe."""

    _integer_costs = False
    _uniform = False  # every step costs the same
    _prepared: Any = None
    _guides_auto = True  # whether `auto` is given the default heuristic
    _rounding = 0.0  # by what share a search's g may exceed the true cost

    def _default_heuristic(self) -> tuple[str, float]:
        """A name and a scale that cannot overestimate."""
        return "zero", 1.0

    def _is_admissible(self, heuristic: str) -> bool:
        """Whether the raw distance of this name is known never to overestimate."""
        return False

    def prepared(self, *, workers: int | None = None, progress: bool | None = None) -> Self:
        """Do the precomputation now, for fast queries one at a time.

        Args:
            workers: The most threads to use. The default is every core.
            progress: Whether to show a bar. By default a long wait at a terminal shows one.

        Returns:
            The same space with that work done. It pickles with it, so that other processes need
            not repeat it.

        >>> roads = fs.Graph.from_edges([("a", "b", 2), ("b", "c", 3)], directed=False)
        >>> roads.prepared().solve("c", "a").cost
        5.0
        """
        given = {"workers": workers, "progress": progress}
        options = checked_options(given, self._vocabulary, batch=False)
        if self._prepared is not None:
            return self
        space = copy.copy(self)
        space._prepared = self._solver.prepare(options)
        return space

    @lists_options
    def solve(self, start: Any, goal: Any, **options: Unpack[SolveOptions]) -> Result:
        """Find a path, by default a shortest one.

        Args:
            start: A node's label, or a cell as (row, column).
            goal: The same. A `set` of them means the nearest of them.

        Returns:
            A `Result`, whether or not there is a path.

        >>> roads = fs.Graph.from_edges([("a", "b", 2), ("b", "c", 3)], directed=False)
        >>> roads.solve("a", "c").path
        ['a', 'b', 'c']
        >>> roads.solve("b", {"a", "c"}).cost
        2.0
        """
        origin = self._numbering.index(start, "the start")
        goals = self._goal_indices(goal, "the goal")
        plan, proved = self._plan(options, batch=False)
        if goals and self._is_open(origin):
            outcome = self._solve_within(origin, goals, plan)
            self._check_total(outcome)
        else:
            outcome = Outcome(Ending.RULED_OUT)
        return Result(outcome, origin, self._numbering, plan, proved)

    @lists_options
    @keeps_finished_rows
    def solve_batch(self, starts: Any, goals: Any, **options: Unpack[BatchOptions]) -> BatchResult:
        """Find a path for each start and goal, on all cores.

        Args:
            starts: Labels or cells, in a list or an array. A single one serves every query.
            goals: The same, of equal length. Each may be a `set`, for the nearest of them.

        Returns:
            A `BatchResult`, in input order.

        >>> roads = fs.Graph.from_edges([("a", "b", 2), ("b", "c", 3)], directed=False)
        >>> roads.solve_batch(["a", "b"], "c").cost
        array([5., 3.])
        """
        routes = self._routes(starts, goals)
        plan, proved = self._plan(options, batch=True)
        if callable(plan.heuristic):
            spans = set(map(tuple, routes.spans[routes.spans[:, 0] < routes.spans[:, 1]].tolist()))
            if len({routes.goals[begin:end].tobytes() for begin, end in spans}) > 1:
                refuse_several_goals()
        method = None
        if plan.algorithm == "auto":
            with holding_interrupt():
                method = self._solver.choose_method(routes, plan)
        chosen = plan if method is None else plan._replace(method=method)
        outcomes = self._solve_batch_within(routes, chosen)
        if self._integer_costs and np.count_nonzero(outcomes.cost >= EXACT_INTEGERS):
            for row in np.flatnonzero((outcomes.cost >= EXACT_INTEGERS) & (outcomes.ending == 0)):
                targets = routes.goals[slice(*routes.spans[row])].tolist()
                again = plan._replace(paths=True)
                outcome = self._solver.solve(int(routes.starts[row]), targets, again)
                self._check_total(outcome, f"path {row}")
        return BatchResult(outcomes, self._numbering, plan, proved)

    @lists_options
    def distance_table(
        self,
        starts: Any,
        goals: Any = None,
        max_cost: float | None = None,
        **options: Unpack[TableOptions],
    ) -> NDArray[np.float64]:
        """Find the least cost from each start to each goal, on all cores.

        Args:
            starts: Labels or cells, in a list or an array. A single one gives one row.
            goals: The same. The default is all of `graph.nodes`, or every cell row by row.
            max_cost: Search no farther than this from each start.

        Returns:
            An array with a row for each start and a column for each goal. It has `inf` where
            there is no way within `max_cost`, and `nan` where another limit left that undecided.

        Raises:
            MemoryError: At once, if the table is too large for this machine.

        >>> roads = fs.Graph.from_edges([("a", "b", 2), ("b", "c", 3)], directed=True)
        >>> roads.distance_table(["a", "b"])
        array([[ 0.,  2.,  5.],
               [inf,  0.,  3.]])
        """
        refuse_unknown(options, "distance_table", "max_cost", TableOptions)
        given = {"algorithm": "dijkstra", "max_cost": max_cost, **options}
        plan = checked_options(given, self._vocabulary, batch=True)
        origins = self._listed(starts, "start")
        targets = None if goals is None else self._listed(goals, "goal")
        table = empty_table(
            len(origins), self._numbering.count if targets is None else len(targets)
        )
        if not table.size:
            return table
        rows, query = table, TableQuery(origins, targets, reverse=False)
        if targets is not None and searches_from_goals(origins, targets, plan):
            rows, query = table.T, TableQuery(targets, origins, reverse=True)
        is_open = np.broadcast_to(self._is_open(query.roots), query.roots.shape)
        fill = partial(fill_to_the_bit, self._solver, self._fill_table, self._integer_costs)
        fill_from_distinct(fill, rows, query, is_open, plan)
        if self._integer_costs and self._may_reach_inexact_totals(table):
            self._check_totals(table, origins, targets)
        return table

    def _fill_table(self, table: Table, query: TableQuery, options: Options) -> None:
        if options.executor is None:
            self._solver.fill_table(table, query, options)
        else:
            from fastsearch._spaces.executors import fill_remotely

            fill_remotely(self, self._token(), RoutingSpace._table_here, table, query, options)

    def _table_here(self, query: TableQuery, options: Options) -> Table:
        columns = self._numbering.count if query.leaves is None else len(query.leaves)
        table = np.empty((len(query.roots), columns))
        self._solver.fill_table(table, query, options)
        return table

    def _may_reach_inexact_totals(self, table: Table) -> bool:
        """A subclass may know that no path is so long, which saves reading the table."""
        return True

    def _check_totals(self, table: Table, starts: States, goals: States | None) -> None:
        for rows in blocks(table):
            is_large = (table[rows] >= EXACT_INTEGERS) & (table[rows] < math.inf)
            for row, column in np.argwhere(is_large).tolist() if is_large.any() else ():
                goal = column if goals is None else goals.item(column)
                plan, _ = self._plan({}, batch=False)
                outcome = self._solver.solve(starts[rows].item(row), [goal], plan)
                self._check_total(outcome, f"the path for entry ({rows.start + row}, {column})")

    def _settle(self, start: Any, reverse: bool, options: Options) -> tuple[Settled, Lookup]:
        starts = np.array(self._goal_indices(start, "the start"), np.uint32)
        if len(starts):
            settled = self._solver.distances(starts, reverse, options)
        else:
            settled = Settled(Ending.SOLVED, starts, np.empty(0), starts)
        if self._integer_costs:
            refuse_inexact_distances(settled)
        rounding = 0.0 if self._integer_costs else self._rounding
        return settled, NumberedLookup(self, self._numbering, settled.states, reverse, rounding)

    def _arcs(self, states: States) -> Arcs:
        return self._solver.arcs(states)

    def _solve_within(self, start: int, goals: list[int], options: Options) -> Outcome:
        """An engine may return a path that passes `max_cost` by a rounding error.

        That is a limit. For `auto`, Dijkstra's algorithm decides, since another path as short may
        add up to one bit less.
        """
        outcome = self._solver.solve(start, goals, self._with_slack(options))
        if outcome.ending or outcome.cost <= options.max_cost:
            return outcome
        if options.algorithm == "auto":
            return self._solve_within(start, goals, as_dijkstra(options))._replace(closest=None)
        return outcome._replace(ending=Ending.MAX_COST)

    def _solve_batch_within(self, routes: Routes, options: Options) -> Outcomes:
        """As `_solve_within`, in arrays."""
        outcomes = self._run_batch(routes, self._with_slack(options))
        if options.max_cost == math.inf:
            return outcomes
        rows = np.flatnonzero((outcomes.cost > options.max_cost) & (outcomes.ending == 0))
        if not len(rows):
            return outcomes
        if options.algorithm == "auto":
            later = self._solve_batch_within(routes.at(rows), as_dijkstra(options))
        else:
            later = gather([Outcome(Ending.MAX_COST)] * len(rows), np.uint32, options.paths)
        return filled_in(outcomes, rows, later)

    def _with_slack(self, options: Options) -> Options:
        """Rounding must not drop a path that costs exactly `max_cost`."""
        if options.max_cost == math.inf:
            return options
        return options._replace(max_cost=options.max_cost * (1 + self._rounding))

    def _check_total(self, outcome: Outcome, what: str = "the path") -> None:
        if outcome.cost >= EXACT_INTEGERS and self._integer_costs and not outcome.ending:
            refuse_inexact_total(outcome.cost, len(outcome.steps) - 1, what)

    @cached_property
    def _plans(self) -> dict[tuple[Any, ...], tuple[Options, bool]]:
        """For options that are all names, since checking them can outlast a short search."""
        return {}

    def _plan(self, given: Any, batch: bool) -> tuple[Options, bool]:
        """The options for the engine, and whether they prove a path optimal."""
        if given and {*map(type, given.values())} != {str}:
            return self._new_plan(given, batch)
        if (plan := self._plans.get(key := (*given.items(),))) is None:
            plan = self._plans[key] = self._new_plan(given, batch)
        return plan

    def _new_plan(self, given: Any, batch: bool) -> tuple[Options, bool]:
        options = checked_options(given, self._vocabulary, batch)
        heuristic = options.heuristic
        changes: dict[str, Any] = {}
        if heuristic is None or (options.algorithm == "auto" and self._guides_auto):
            changes["heuristic"], changes["scale"] = self._default_heuristic()
        elif isinstance(heuristic, BatchedHeuristic):
            pack = partial(_packed, self._numbering)
            changes["heuristic"] = BatchedHeuristic(heuristic.function, pack)
        elif callable(heuristic):
            changes["heuristic"] = _ByIndex(heuristic, self._numbering)
        elif heuristic != "zero" and not self._is_admissible(heuristic):
            changes["may_overestimate"] = True
        if self._rounding and not self._integer_costs:
            changes["rounding"] = self._rounding
        if options.ties == "label":
            changes["label_ranks"] = self._numbering.text_ranks  # type: ignore[attr-defined]
        options = options._replace(**changes) if changes else options
        return options, proves_optimal(options, not options.may_overestimate, self._uniform)


class _ByIndex:
    """The user's heuristic, as a function of a state's index."""

    def __init__(self, heuristic: Callable[[Any], float], numbering: Numbering) -> None:
        self._heuristic = heuristic
        self._numbering = numbering

    def __call__(self, index: int) -> float:
        state = self._numbering.state(index)
        return checked_estimate(self._heuristic(state), state)


def _packed(numbering: Numbering, indices: Any) -> Any:
    """A batched heuristic's argument: a list of labels, or an array of coordinates."""
    indices = np.asarray(indices)
    return numbering.states(indices) if len(numbering.shape) > 1 else numbering.path(None, indices)
