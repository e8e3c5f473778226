"""The user's own problem. A state is whatever the user's callbacks take."""

from collections.abc import Callable, Iterator
from typing import Any

from fastsearch._model.engine import Successors
from fastsearch._model.options import Options
from fastsearch._model.values import (
    checked_iterator,
    checked_step,
    checked_successor,
    is_integer,
    refuse_unhashable,
)
from fastsearch.reference.domain import Domain, Node


class Callbacks(Domain):
    name = "successors"  # of the function, for a message

    def __init__(
        self, successors: Successors, start: Any, is_goal: Callable[[Any], object], options: Options
    ) -> None:
        super().__init__(options)
        self._successors = successors
        self._is_goal = is_goal
        self.start = start
        self.integer_costs = True
        self.costs: set[float] = set()  # the first two different ones
        self.produced: Any = None  # the last successor

    def is_goal(self, state: Any) -> bool:
        return bool(self._is_goal(state))

    def successors(self, node: Node) -> Iterator[tuple[Any, float]]:
        items = checked_iterator(self._successors(node.state), node.state, self.name)
        return self._checked(items, node)

    def steps(self, path: list[Node]) -> list[tuple[Any, Any]]:
        return [(node.state, node.move) for node in path]

    def _checked(self, items: Iterator[Any], node: Node) -> Iterator[tuple[Any, float]]:
        for item in items:
            state, cost, move = checked_successor(item, node.state, self.name)
            step = checked_step(cost, node.state, state)
            if step == float("inf"):
                self.check_clock()
                continue
            refuse_unhashable(state, "a successor")
            self.integer_costs = self.integer_costs and is_integer(cost)
            if len(self.costs) < 2:
                self.costs.add(step)
            self.produced, self.last_move = state, move
            yield state, step
