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
    """A state, and the way that a search came to it. Nodes compare by their states.

    Args:
        state: The problem's state.
        parent: The node before it, or None for the start.
        action: What led here from `parent`.
        path_cost: The cost from the start.

    >>> from fastsearch.integrations.aima import Node
    >>> Node("B", Node("A"), "go", 5).depth
    1
    """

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
        """The node that an action leads to.

        Args:
            problem: It gives `result` and `path_cost`.
            action: One of `problem.actions(state)`.

        >>> from fastsearch.integrations import aima
        >>> class Count:
        ...     initial, goal_test = 0, (3).__eq__
        ...     def actions(self, state): return [1, 2] if state < 3 else []
        ...     def result(self, state, action): return state + action
        ...     def path_cost(self, cost, state, action, successor): return cost + action**2
        >>> aima.Node(0).child_node(Count(), 2).path_cost
        4
        """
        state = problem.result(self.state, action)
        cost = problem.path_cost(self.path_cost, self.state, action, state)
        return Node(state, self, action, cost)

    def expand(self, problem: Any) -> list["Node"]:
        """A list of the nodes that each action leads to.

        Args:
            problem: It gives `actions`, `result` and `path_cost`.

        >>> from fastsearch.integrations import aima
        >>> class Count:
        ...     initial, goal_test = 0, (3).__eq__
        ...     def actions(self, state): return [1, 2] if state < 3 else []
        ...     def result(self, state, action): return state + action
        ...     def path_cost(self, cost, state, action, successor): return cost + action**2
        >>> aima.Node(0).expand(Count())
        [<Node 1>, <Node 2>]
        """
        return [self.child_node(problem, action) for action in problem.actions(self.state)]

    def path(self) -> list["Node"]:
        """The nodes from the start to this one.

        >>> from fastsearch.integrations.aima import Node
        >>> Node("B", Node("A")).path()
        [<Node A>, <Node B>]
        """
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    def path_states(self) -> list[Any]:
        """The states from the start to this node's.

        >>> from fastsearch.integrations.aima import Node
        >>> Node("B", Node("A")).path_states()
        ['A', 'B']
        """
        return [step.state for step in self.path()]

    def solution(self) -> list[Any]:
        """The actions that lead from the start to this node.

        >>> from fastsearch.integrations.aima import Node
        >>> Node("B", Node("A"), "go").solution()
        ['go']
        """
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
    """Expand the node with the least `f` first, and among equals the oldest.

    Args:
        problem: Any object with AIMA's `initial`, `actions`, `result`, `goal_test` and `path_cost`.
        f: A function of a `Node`.
        display: Print how many nodes were expanded, and how many are left.

    Returns:
        The goal's `Node`, or None.

    >>> from fastsearch.integrations import aima
    >>> class Count:
    ...     initial, goal_test = 0, (3).__eq__
    ...     def actions(self, state): return [1, 2] if state < 3 else []
    ...     def result(self, state, action): return state + action
    ...     def path_cost(self, cost, state, action, successor): return cost + action**2
    >>> aima.best_first_graph_search(Count(), lambda node: -node.state).solution()
    [2, 1]
    """
    return _graph_search(problem, f, display=display)


greedy_best_first_graph_search = best_first_graph_search


def astar_search(
    problem: Any, h: Callable[[Node], Any] | None = None, display: bool = False
) -> Node | None:
    """A* search. As in AIMA, no state is expanded twice.

    Args:
        problem: Any object with AIMA's `initial`, `actions`, `result`, `goal_test` and `path_cost`.
        h: A function of a `Node`; by default, `problem.h`.
        display: Print how many nodes were expanded, and how many are left.

    Returns:
        The goal's `Node`, or None.

    >>> from fastsearch.integrations import aima
    >>> class Count:
    ...     initial, goal_test = 0, (3).__eq__
    ...     def actions(self, state): return [1, 2] if state < 3 else []
    ...     def result(self, state, action): return state + action
    ...     def path_cost(self, cost, state, action, successor): return cost + action**2
    >>> aima.astar_search(Count(), lambda node: 3 - node.state).solution()
    [1, 1, 1]
    """
    estimate = h or problem.h

    def total(node: Node) -> Any:
        node.h = estimate(node)
        return node.path_cost + node.h

    return _graph_search(problem, total, display=display)


def uniform_cost_search(problem: Any, display: bool = False) -> Node | None:
    """Expand the cheapest node first.

    Args:
        problem: Any object with AIMA's `initial`, `actions`, `result`, `goal_test` and `path_cost`.
        display: Print how many nodes were expanded, and how many are left.

    Returns:
        The goal's `Node`, or None.

    >>> from fastsearch.integrations import aima
    >>> class Count:
    ...     initial, goal_test = 0, (3).__eq__
    ...     def actions(self, state): return [1, 2] if state < 3 else []
    ...     def result(self, state, action): return state + action
    ...     def path_cost(self, cost, state, action, successor): return cost + action**2
    >>> aima.uniform_cost_search(Count()).solution()
    [1, 1, 1]
    """
    return _graph_search(problem, attrgetter("path_cost"), display=display)


def breadth_first_graph_search(problem: Any) -> Node | None:
    """Expand the shallowest node first, and test for the goal as a node is generated.

    Args:
        problem: Any object with AIMA's `initial`, `actions`, `result`, `goal_test` and `path_cost`.

    Returns:
        The goal's `Node`, or None.

    >>> from fastsearch.integrations import aima
    >>> class Count:
    ...     initial, goal_test = 0, (3).__eq__
    ...     def actions(self, state): return [1, 2] if state < 3 else []
    ...     def result(self, state, action): return state + action
    ...     def path_cost(self, cost, state, action, successor): return cost + action**2
    >>> aima.breadth_first_graph_search(Count()).solution()
    [1, 2]
    """
    return _graph_search(problem, attrgetter("depth"), keeps_first=True, tests_early=True)


def depth_first_graph_search(problem: Any) -> Node | None:
    """Expand the newest node first.

    Args:
        problem: Any object with AIMA's `initial`, `actions`, `result`, `goal_test` and `path_cost`.

    Returns:
        The goal's `Node`, or None.

    >>> from fastsearch.integrations import aima
    >>> class Count:
    ...     initial, goal_test = 0, (3).__eq__
    ...     def actions(self, state): return [1, 2] if state < 3 else []
    ...     def result(self, state, action): return state + action
    ...     def path_cost(self, cost, state, action, successor): return cost + action**2
    >>> aima.depth_first_graph_search(Count()).solution()
    [2, 1]
    """
    newest_first = count(0, -1)
    return _graph_search(problem, lambda _: next(newest_first), keeps_first=True)


def iterative_deepening_search(problem: Any) -> Node | None:
    """Depth-first searches to a rising depth, which skip a state that is already on the path.

    Args:
        problem: Any object with AIMA's `initial`, `actions`, `result`, `goal_test` and `path_cost`.

    Returns:
        The goal's `Node`, or None.

    >>> from fastsearch.integrations import aima
    >>> class Count:
    ...     initial, goal_test = 0, (3).__eq__
    ...     def actions(self, state): return [1, 2] if state < 3 else []
    ...     def result(self, state, action): return state + action
    ...     def path_cost(self, cost, state, action, successor): return cost + action**2
    >>> aima.iterative_deepening_search(Count()).solution()
    [1, 2]
    """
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
