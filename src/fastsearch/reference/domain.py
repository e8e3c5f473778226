"""What the search loops need to know about one task."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from fastsearch._model.options import Options
from fastsearch._model.values import checked_estimate


@dataclass(slots=True, eq=False)
class Node:
    """A state, and one way of getting there."""

    state: Any
    parent: "Node | None" = None
    step: float = 0.0  # the cost from the parent
    g: float = 0.0
    h: float = 0.0
    depth: int = 0
    move: Any = None  # from the parent, on a problem that names it
    superseded_by: "Node | None" = None  # a cheaper route to the same state

    def child(self, state: Any, step: float) -> "Node":
        return Node(state, self, step, self.g + step, depth=self.depth + 1)

    def path(self) -> "list[Node]":
        """From the start, by the cheapest route now known to each state on the way."""
        nodes = []
        node: Node | None = self
        while node is not None:
            while node.superseded_by is not None:
                node = node.superseded_by
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


class Domain:
    """A start, a goal test, successors and a heuristic."""

    start: Any
    avoids_own_path = True
    """Whether a deepening search skips the states on its path."""
    last_move: Any = None
    """The name of the move to the last successor, if it has one."""

    def __init__(self, options: Options) -> None:
        self.heuristic = options.heuristic
        self.check_clock: Callable[[], None] = lambda: None  # a search puts its own here

    def is_goal(self, state: Any) -> bool:
        raise NotImplementedError

    def successors(self, node: Node) -> Iterable[tuple[Any, float]]:
        """(state, cost) pairs, in a fixed order."""
        raise NotImplementedError

    def named_estimate(self, state: Any) -> float:
        raise NotImplementedError

    def estimate(self, state: Any) -> float:
        if callable(self.heuristic):
            return checked_estimate(self.heuristic(state), state)
        return 0.0 if self.heuristic == "zero" else self.named_estimate(state)

    def steps(self, path: list[Node]) -> Any:
        """The path as an engine reports it."""
        return [node.state for node in path]

    def cost(self, path: list[Node]) -> float:
        total = 0.0
        for node in path:  # not sum(), which adds in another way from Python 3.12
            total += node.step
        return total
