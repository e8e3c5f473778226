"""The states on which a heuristic is checked: all that a space has, or else a sample."""

import math
from typing import Any

import numpy as np

from fastsearch.explain import insides
from fastsearch.explain.insides import Arcs, Floats, Indices
from fastsearch.options import Heuristic, checked_options
from fastsearch.progress import Progress
from fastsearch.reference.domain import Node
from fastsearch.reference.problem import Callbacks
from fastsearch.result import Result
from fastsearch.spaces import Graph, Grid, Problem
from fastsearch.spaces.boards import Shape
from fastsearch.spaces.problem import goal_test
from fastsearch.values import refuse_unhashable

WHOLE_STATES = 2_000_000
"""By default a puzzle or a grid with no more states than this is checked whole."""

SAMPLED_STATES = 200_000

_BLOCK = 1 << 14  # states estimated at a time, which lets Ctrl-C and the progress bar through
_FAR_STARTS = 4
_ARCS_PER_STATE = 50  # on average; one state of a problem may have successors without end


class Survey:
    """Numbered states, the steps among them, and which of them are goals."""

    count: int
    exhaustive: bool
    goals: Indices
    shape: Shape | None = None  # of the boards, on a puzzle

    def __init__(self, progress: bool | None) -> None:
        self._progress = progress

    def state(self, index: int) -> Any:
        raise NotImplementedError

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        raise NotImplementedError

    def arcs(self) -> Arcs:
        raise NotImplementedError

    def distances(self) -> Floats:
        """To the nearest goal. In a sample they may be too long, for want of the other states."""
        return insides.distances_from(self.goals, self._backward_arcs(), self.count)

    def _backward_arcs(self) -> Arcs:
        tails, heads, costs = self.arcs()
        return Arcs(heads, tails, costs)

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


class RouteSurvey(Survey):
    """Every node of a graph, or the open cells of a grid."""

    def __init__(
        self,
        space: Graph | Grid,
        goal: Any,
        max_states: int | None,
        generator: np.random.Generator,
        progress: bool | None,
    ) -> None:
        super().__init__(progress)
        self._space, self._goal = space, goal
        self._goal_indices = [] if goal is None else insides.goal_indices(space, goal)
        if goal is not None and not self._goal_indices:
            raise ValueError("the goal is in a wall, or is an empty set")
        if isinstance(space, Graph):
            self._indices: Indices = np.arange(len(space))
            self.exhaustive = True
        else:
            self._indices = np.flatnonzero(insides.open_cells(space))
            self.exhaustive = len(self._indices) <= (max_states or WHOLE_STATES)
            if not self.exhaustive:
                self._indices = self._sampled_cells(space, max_states or SAMPLED_STATES, generator)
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
                path = grid.solve(insides.state_at(grid, centre), self._goal).path
                chosen.flat[insides.indices_of(grid, path or [])] = True
        for centre, reach in squares:
            sides = insides.state_at(grid, centre)
            chosen[tuple(slice(max(at - reach, 0), at + reach + 1) for at in sides)] = True
        return np.flatnonzero(chosen & insides.open_cells(grid))

    def state(self, index: int) -> Any:
        return insides.state_at(self._space, self._indices.item(index))

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        return insides.estimates(self._space, heuristic, self._indices[indices], self._goal_indices)

    def arcs(self) -> Arcs:
        if isinstance(self._space, Graph):
            return insides.graph_arcs(self._space)
        return insides.grid_arcs(self._space, self._indices)

    def _backward_arcs(self) -> Arcs:
        if isinstance(self._space, Graph):
            return super()._backward_arcs()
        return insides.grid_arcs(self._space, self._indices, backwards=True)

    def search_from(self, index: int) -> Result | None:
        return None if self.exhaustive else self._space.solve(self.state(index), self._goal)


class ProblemSurvey(Survey):
    """The states that a search from the start could meet, breadth first. It stops at a goal."""

    def __init__(
        self, problem: Problem, start: Any, goal: Any, max_states: int | None, progress: bool | None
    ) -> None:
        super().__init__(progress)
        refuse_unhashable(start, "the start")
        self._problem, self._goal, self._is_goal = problem, goal, goal_test(goal)
        self._limit = max_states or SAMPLED_STATES
        self._states = [start]
        self._tails: list[int] = []
        self._heads: list[int] = []
        self._costs: list[float] = []
        self.exhaustive = self._explore()
        self.count = len(self._states)
        self.goals = np.flatnonzero([bool(self._is_goal(state)) for state in self._states])

    def _domain(self, heuristic: Heuristic | None) -> Callbacks:
        """It checks what the user's functions give, as a search would."""
        given = {"heuristic": "zero" if heuristic is None else heuristic}
        options = checked_options(given, self._problem._vocabulary, batch=False)
        return Callbacks(self._problem.successors, self._states[0], self._is_goal, options)

    def _explore(self) -> bool:
        """Whether it came to an end within the limit."""
        states, domain = self._states, self._domain(None)
        index_of = {states[0]: 0}
        with Progress(self._progress, "exploring", None, "states") as progress:
            for tail, state in enumerate(states):
                for successor, cost in (
                    () if domain.is_goal(state) else domain.successors(Node(state))
                ):
                    head = index_of.setdefault(successor, len(states))
                    if head == self._limit or len(self._heads) > _ARCS_PER_STATE * self._limit:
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
        estimate = self._domain(heuristic).estimate
        return [estimate(self._states[index]) for index in indices.tolist()]

    def arcs(self) -> Arcs:
        tails, heads = np.array(self._tails, np.int64), np.array(self._heads, np.int64)
        return Arcs(tails, heads, np.array(self._costs, np.float64))

    def search_from(self, index: int) -> Result | None:
        if self.exhaustive:
            return None
        limits: Any = {"max_expansions": self._limit, "max_memory": 1000 * self._limit}
        return self._problem.solve(self.state(index), self._goal, algorithm="dijkstra", **limits)
