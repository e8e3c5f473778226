"""Dijkstra's search from both ends of a problem (Nicholson, 1966; Pohl, 1971).

Whenever a side finds a cheaper route to a state that the other has reached, the two make a path.
The best such path is a shortest one once the two sides' least g add up to its cost. Until then, a
successor matters only if it could beat that path by way of the other side's OPEN: any way through
its CLOSED was met from there.
"""

import heapq
import math
from collections.abc import Hashable, Iterable
from typing import Any

from fastsearch._model.engine import Ending, Goal, Met, Outcome, Successors
from fastsearch._model.options import NO_LIMIT, Options
from fastsearch._model.values import note_bare_states
from fastsearch.reference.domain import Node
from fastsearch.reference.problem import Callbacks
from fastsearch.reference.search import Search


class Side:
    def __init__(self, steps: Successors, roots: Iterable[Hashable], options: Options) -> None:
        self.domain = Callbacks(steps, None, bool, options)
        self.reached = {state: Node(state) for state in roots}
        self.heap = [(0.0, number, node) for number, node in enumerate(self.reached.values())]
        self.entered = len(self.heap)
        self.expanded = 0

    def least_g(self) -> float:
        while self.heap and self.reached[self.heap[0][2].state] is not self.heap[0][2]:
            heapq.heappop(self.heap)  # a cheaper node has superseded it
        return self.heap[0][0] if self.heap else math.inf

    def add(self, node: Node) -> None:
        self.reached[node.state] = node
        heapq.heappush(self.heap, (node.g, self.entered, node))
        self.entered += 1


class BothEnds:
    """The goal's side serves one search after another, while any are to come."""

    def __init__(self, successors: Successors, predecessors: Successors, options: Options) -> None:
        self._successors, self._predecessors = successors, predecessors
        # Under a limit of its own, a search does no work for the sake of later ones.
        self._invests = options.timeout == math.inf and options.max_expansions == NO_LIMIT
        self._goal: Goal | None = None

    def __call__(
        self, start: Hashable, goal: Goal, later: int, options: Options
    ) -> tuple[Outcome, Met]:
        is_new = self._goal is None or self._goal.states != goal.states
        if is_new:
            self._backward = Side(self._predecessors, goal.states or (), options)
            if self._predecessors is not self._successors:
                self._backward.domain.name = "predecessors"
            self._goal, self._credit = goal, 0
        forward, backward = Side(self._successors, [start], options), self._backward
        self._forward, self._best, self._later = forward, math.inf, later
        try:
            # No route is dropped for its cost, as a later search may need it.
            search = Search(forward.domain, options._replace(max_cost=math.inf))
            outcome = search.run(lambda search: self._search(search, options.max_cost))
        except Exception as error:
            note_bare_states(error, start, forward.domain.produced)
            raise
        self._credit += forward.expanded * self._invests
        if outcome.ending == Ending.MAX_MEMORY or not later:
            self._goal = None
        if outcome.ending == Ending.MAX_MEMORY and not is_new:
            return self(start, goal, later, options)  # earlier ones may have filled it
        if outcome.ending == Ending.SOLVED:
            nodes = self._meeting[1].path()[::-1]
            rest = [(node.parent.state, node.step) for node in nodes if node.parent]
            outcome = outcome._replace(steps=(outcome.steps, rest))
        integers = forward.domain.integer_costs and backward.domain.integer_costs
        return outcome, (integers, False, forward.domain.produced)

    def _search(self, search: Search, max_cost: float) -> Node | Ending:
        forward, backward = self._forward, self._backward
        self._meet(forward, forward.heap[0][2])
        side, turn_g, turn_end = forward, 0.0, 0
        while (bound := forward.least_g() + backward.least_g()) < self._best:
            if bound > max_cost:
                return Ending.MAX_COST
            search.bound = bound
            # A turn is a whole layer of equal g, since only its end raises the bound.
            if side.least_g() != turn_g or side.heap[0][1] >= turn_end:
                # The goal's side matches the work of earlier searches, if later ones may repay it.
                credit = min(self._credit, self._later * forward.entered)
                side = forward if forward.entered + credit <= backward.entered else backward
                turn_g, turn_end = side.least_g(), side.entered
            self._expand(search, side, backward if side is forward else forward)
            search.note_open(len(forward.heap) + len(backward.heap))
        if self._best == math.inf:
            return Ending.EXHAUSTED
        return self._meeting[0] if self._best <= max_cost else Ending.MAX_COST

    def _expand(self, search: Search, side: Side, other: Side) -> None:
        """The node stays in OPEN meanwhile, so that a limit leaves the side fit for use."""
        search.follow(side.domain)
        beyond = other.least_g()
        keeps_all = self._later and side is self._backward
        cutoff = math.inf if keeps_all else self._best - beyond
        for child in search.expand(side.heap[0][2]):
            known = side.reached.get(child.state)
            if child.g >= cutoff or (known is not None and child.g >= known.g):
                continue
            if self._meet(side, child) or keeps_all or child.g + beyond < self._best:
                search.note_entry(child, (), held=side.entered + other.entered + 1)
                side.add(child)
        side.expanded += 1
        heapq.heappop(side.heap)

    def _meet(self, side: Side, node: Node) -> bool:
        """Whether the node makes a better path with the other side."""
        other = self._backward if side is self._forward else self._forward
        twin: Any = other.reached.get(node.state)
        if twin is None or node.g + twin.g >= self._best:
            return False
        self._best = node.g + twin.g
        self._meeting = (node, twin) if side is self._forward else (twin, node)
        return True
