"""The states on which a heuristic is checked: all that a space has, or else a sample."""

import math
from typing import Any, Generic, TypeVar

import numpy as np

from fastsearch._model.engine import Arcs, Shape
from fastsearch._model.options import Heuristic, checked_options
from fastsearch._model.values import checked_estimate, may_be_bare, refuse_unhashable
from fastsearch._results.result import Result
from fastsearch._runtime.progress import Progress
from fastsearch._spaces import Graph, Grid, Problem, inspection
from fastsearch._spaces.inspection import Floats, Indices
from fastsearch._spaces.problem import checked_test, goal_test, refuse_bare_states
from fastsearch._spaces.routing import RoutingSpace
from fastsearch._spaces.space import Space
from fastsearch._spaces.steps import checked_steps

WHOLE_STATES = 2_000_000
"""By default a puzzle or a grid with no more states than this is checked whole."""

SAMPLED_STATES = 200_000

_BLOCK = 1 << 14  # states estimated at a time, which lets Ctrl-C and the progress bar through
_FAR_STARTS = 4
_ARCS_PER_STATE = 50  # on average; one state of a problem may have successors without end


AnySpace = TypeVar("AnySpace", bound=Space[Any])


class Sample(Generic[AnySpace]):
    """Numbered states, the steps among them, and which of them are goals."""

    count: int
    exhaustive: bool
    goals: Indices
    shape: Shape | None = None  # of the boards, on a puzzle

    def __init__(self, space: AnySpace, progress: bool | None) -> None:
        self._space = space
        self._progress = progress

    def state(self, index: int) -> Any:
        raise NotImplementedError

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        raise NotImplementedError

    def arcs(self) -> Arcs:
        raise NotImplementedError

    def distances(self) -> Floats:
        """To the nearest goal. In a sample they may be too long, for want of the other states."""
        tails, heads, costs = self.arcs()
        return inspection.distances_from(
            self.goals, Arcs(heads, tails, costs), self.count, self._space
        )

    def search_from(self, index: int) -> Result | None:
        """A limited search for the true distance, where `distances` may be too long."""
        return None

    def estimates(self, heuristic: Heuristic | None, indices: Indices | None = None) -> Floats:
        indices = np.arange(self.count) if indices is None else indices
        values = np.empty(len(indices))
        with Progress(self._progress, "estimating", len(indices), "states") as progress:
            for begin in range(0, len(indices), _BLOCK):
                block = indices[begin : begin + _BLOCK]
                values[begin : begin + _BLOCK] = self._estimate(heuristic, block)
                progress.reach(begin + len(block))
        return values


class RouteSample(Sample[RoutingSpace]):
    """Every node of a graph, or the open cells of a grid."""

    def __init__(
        self,
        space: RoutingSpace,
        goal: Any,
        max_states: int | None,
        seed: int | None,
        progress: bool | None,
    ) -> None:
        super().__init__(space, progress)
        self._goal = goal
        self._goal_indices = [] if goal is None else inspection.goal_indices(space, goal)
        if goal is not None and not self._goal_indices:
            raise ValueError("the goal is in a wall, or is an empty set")
        self._indices: Indices = inspection.open_states(space)
        self.exhaustive = True
        if isinstance(space, Grid) and len(self._indices) > (max_states or WHOLE_STATES):
            count, generator = max_states or SAMPLED_STATES, np.random.default_rng(seed)
            self._indices, self.exhaustive = self._sampled_cells(space, count, generator), False
        self.count = len(self._indices)
        self.goals = self._indices.searchsorted(self._goal_indices)

    def _sampled_cells(self, grid: Grid, count: int, generator: np.random.Generator) -> Indices:
        """A square around a goal, small squares anywhere, and a few long shortest paths."""
        chosen = np.zeros(grid.shape, np.bool_)
        centres = generator.choice(self._indices, 1 + count // 18).tolist()
        squares = [(centre, 1) for centre in centres]
        if self._goal_indices:
            squares.append((self._goal_indices[0], math.isqrt(count // 8)))
            chosen.flat[self._goal_indices] = True
            for centre in centres[:_FAR_STARTS]:
                path = grid.solve(inspection.state_at(grid, centre), self._goal).path
                chosen.flat[inspection.indices_of(grid, path or [])] = True
        for centre, reach in squares:
            sides = inspection.state_at(grid, centre)
            chosen[tuple(slice(max(at - reach, 0), at + reach + 1) for at in sides)] = True
        return self._indices[chosen.ravel()[self._indices]]

    def state(self, index: int) -> Any:
        return inspection.state_at(self._space, self._indices.item(index))

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        return inspection.estimates(
            self._space, heuristic, self._indices[indices], self._goal_indices
        )

    def arcs(self) -> Arcs:
        return inspection.arcs(self._space, self._indices)

    def distances(self) -> Floats:
        if not (self.exhaustive and isinstance(self._space, Graph | Grid)):
            return super().distances()
        field = self._space.distances(self._goal, reverse=True, progress=self._progress)
        if field.reason:
            raise MemoryError(f"the true distances are out of reach: {field.reason}")
        return field.cost.ravel()[self._indices]

    def search_from(self, index: int) -> Result | None:
        return None if self.exhaustive else self._space.solve(self.state(index), self._goal)


class ProblemSample(Sample[Problem]):
    """The states that a search from the start could meet, breadth first. It stops at a goal."""

    def __init__(
        self, problem: Problem, start: Any, goal: Any, max_states: int | None, progress: bool | None
    ) -> None:
        super().__init__(problem, progress)
        refuse_unhashable(start, "the start")
        checked_test(goal, "the goal", [type(start)])
        self._goal, self._is_goal = goal, goal_test(goal)
        self._limit = max_states or SAMPLED_STATES
        self._states = [start]
        self._tails: list[int] = []
        self._heads: list[int] = []
        self._costs: list[float] = []
        self.exhaustive = self._explore()
        self.count = len(self._states)
        self.goals = np.flatnonzero([bool(self._is_goal(state)) for state in self._states])
        if self.exhaustive and self.count > 1 and may_be_bare(start, self._states[-1]):
            refuse_bare_states(problem.successors, start, self._is_goal)

    def _explore(self) -> bool:
        """Whether it came to an end within the limit."""
        states, successors = self._states, self._space.successors
        index_of = {states[0]: 0}
        with Progress(self._progress, "exploring", None, "states") as progress:
            for tail, state in enumerate(states):
                steps = () if self._is_goal(state) else checked_steps(successors, state)
                for count, (successor, cost) in enumerate(steps, len(self._heads)):
                    if count > _ARCS_PER_STATE * self._limit:
                        return False
                    if cost == math.inf:
                        continue
                    head = index_of.setdefault(successor, len(states))
                    if head == self._limit:
                        return False
                    if head == len(states):
                        states.append(successor)
                    self._tails.append(tail)
                    self._heads.append(head)
                    self._costs.append(cost)
                if tail % 256 == 0:
                    progress.reach(len(states))
        return True

    def state(self, index: int) -> Any:
        return self._states[index]

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        given = {"heuristic": "zero" if heuristic is None else heuristic}
        function = checked_options(given, inspection.vocabulary(self._space), False).heuristic
        states = map(self.state, indices.tolist())
        return [checked_estimate(function(at), at) for at in states] if callable(function) else 0

    def arcs(self) -> Arcs:
        tails, heads = np.array(self._tails, np.int64), np.array(self._heads, np.int64)
        return Arcs(tails, heads, np.array(self._costs, np.float64))

    def search_from(self, index: int) -> Result | None:
        if self.exhaustive:
            return None
        limits: Any = {"max_expansions": self._limit, "max_memory": 1000 * self._limit}
        return self._space.solve(self.state(index), self._goal, algorithm="dijkstra", **limits)
