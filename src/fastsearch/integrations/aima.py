"""Searches for the `Problem` classes of aima-python, under the names that its `search.py` uses.

A problem needs `initial`, `actions`, `result`, `goal_test` and `path_cost`. Each search returns
the goal's `Node`, or None if there is none.

AIMA lets `f` and `h` look at a node's whole path and return anything that can be compared,
such as a tuple, a negative number or `inf`, and `path_cost` need not be a sum. The engines
allow none of that, so the graph searches share a small loop of their own.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter
from typing import Any

from fastsearch import Problem, Status
from fastsearch._model.values import refuse_unhashable

__all__ = [
    "Node",
    "astar_search",
    "best_first_graph_search",
    "breadth_first_graph_search",
    "depth_first_graph_search",
    "greedy_best_first_graph_search",
    "iterative_deepening_search",
    "uniform_cost_search",
]


class Node:
    """A state, and the way that a search came to it. Nodes compare by their states."""

    f: Any
    h: Any

    def __init__(
        self, state: Any, parent: "Node | None" = None, action: Any = None, path_cost: Any = 0
    ) -> None:
        self.state = state
        self.parent = parent
        self.action = action
        self.path_cost = path_cost
        self.depth: int = 0 if parent is None else parent.depth + 1

    def child_node(self, problem: Any, action: Any) -> "Node":
        state = problem.result(self.state, action)
        cost = problem.path_cost(self.path_cost, self.state, action, state)
        return Node(state, self, action, cost)

    def expand(self, problem: Any) -> list["Node"]:
        return [self.child_node(problem, action) for action in problem.actions(self.state)]

    def path(self) -> list["Node"]:
        """The nodes from the start to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    def path_states(self) -> list[Any]:
        return [step.state for step in self.path()]

    def solution(self) -> list[Any]:
        """The actions that lead from the start to this node."""
        return [step.action for step in self.path()[1:]]

    def __repr__(self) -> str:
        return f"<Node {self.state}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.state == other.state

    def __lt__(self, other: "Node") -> bool:
        return bool(self.state < other.state)

    def __hash__(self) -> int:
        return hash(self.state)


def best_first_graph_search(
    problem: Any, f: Callable[[Node], Any], display: bool = False
) -> Node | None:
    """Expand the node with the least `f` first, and among equals the oldest."""
    return _graph_search(problem, f, display=display)


greedy_best_first_graph_search = best_first_graph_search


def astar_search(
    problem: Any, h: Callable[[Node], Any] | None = None, display: bool = False
) -> Node | None:
    """`h` defaults to `problem.h`. As in AIMA, no state is expanded twice."""
    estimate = h or problem.h

    def total(node: Node) -> Any:
        node.h = estimate(node)
        return node.path_cost + node.h

    return _graph_search(problem, total, display=display)


def uniform_cost_search(problem: Any, display: bool = False) -> Node | None:
    return _graph_search(problem, attrgetter("path_cost"), display=display)


def breadth_first_graph_search(problem: Any) -> Node | None:
    return _graph_search(problem, attrgetter("depth"), keeps_first=True, tests_early=True)


def depth_first_graph_search(problem: Any) -> Node | None:
    newest_first = count(0, -1)
    return _graph_search(problem, lambda _: next(newest_first), keeps_first=True)


def iterative_deepening_search(problem: Any) -> Node | None:
    """It skips a state that is already on the path, and so ends on every finite problem."""
    result = Problem(
        lambda visit: [(_Visit(child), 1) for child in visit.node.expand(problem)]
    ).solve(
        _Visit(Node(problem.initial)),
        lambda visit: problem.goal_test(visit.node.state),
        algorithm="dfid",
        progress=False,
    )
    if result.status is Status.LIMIT:
        raise MemoryError(result.reason)
    return result.path[-1].node if result.path else None


class _Visit:
    """A node as a state of the engine. AIMA's tree searches allow states that do not hash."""

    __slots__ = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node

    def __hash__(self) -> int:
        try:
            return hash(self.node.state)
        except TypeError:
            return id(self)

    def __eq__(self, other: Any) -> bool:
        return bool(self.node.state == other.node.state)


def _graph_search(
    problem: Any,
    f: Callable[[Node], Any],
    *,
    keeps_first: bool = False,
    tests_early: bool = False,
    display: bool = False,
) -> Node | None:
    """
    Args:
        keeps_first: Whether a state in OPEN keeps its node even if a later one has a lower `f`.
        tests_early: Whether the goal test comes as a node enters OPEN, and not as it leaves.
    """
    is_goal = problem.goal_test
    root = Node(problem.initial)
    if tests_early and is_goal(root.state):
        return root
    refuse_unhashable(root.state, "the initial state")
    root.f = f(root)
    order = count()
    heap = [(root.f, next(order), root)]
    waiting: dict[Any, Node | None] = {root.state: root}  # None once a state is expanded
    expanded = 0
    while heap:
        node = heappop(heap)[2]
        if waiting[node.state] is not node:
            continue
        if not tests_early and is_goal(node.state):
            if display:
                left = len(waiting) - expanded - 1
                print(
                    f"{expanded} paths have been expanded and {left} paths remain in the frontier"
                )
            return node
        waiting[node.state] = None
        expanded += 1
        for child in node.expand(problem):
            try:
                rival = waiting.setdefault(child.state, child)
            except TypeError:
                refuse_unhashable(child.state, "the result of an action")
                raise
            if rival is None or (keeps_first and rival is not child):
                continue
            if tests_early and is_goal(child.state):
                return child
            child.f = f(child)
            if rival is not child:
                if not child.f < rival.f:
                    continue
                waiting[child.state] = child
            heappush(heap, (child.f, next(order), child))
    return None
