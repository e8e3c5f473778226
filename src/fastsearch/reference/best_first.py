"""Best-first search: greedy, A*, Dijkstra, branch and bound, breadth-first and depth-first.

The six differ only in how OPEN is ordered, and in whether a cheaper route to a known state counts.

Where it does not, `max_cost` could hide a path that only the cheaper route can afford. Such routes
then wait at the back of OPEN, the cheapest first, so that no state is expanded more than twice.
"""

import heapq
import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from fastsearch._model.engine import Ending
from fastsearch._model.options import defers_cheaper
from fastsearch.reference.domain import Node
from fastsearch.reference.search import Search


class Setting(NamedTuple):
    priority: Callable[[Node, float], float]  # of a node, under a weight
    takes_cheaper: bool = False
    prunes_by_goal: bool = False


SETTINGS = {
    "greedy": Setting(lambda node, weight: node.h),
    "astar": Setting(lambda node, weight: node.g + weight * node.h, takes_cheaper=True),
    "dijkstra": Setting(lambda node, weight: node.g, takes_cheaper=True),
    "branch-and-bound": Setting(
        lambda node, weight: node.g, takes_cheaper=True, prunes_by_goal=True
    ),
    "bfs": Setting(lambda node, weight: node.depth),
    "dfs": Setting(lambda node, weight: -node.depth),
}


def best_first(search: Search) -> Node | Ending:
    domain, setting = search.domain, SETTINGS[search.options.algorithm]
    heap: list[tuple[tuple[float, float, int], Node]] = []
    reached: dict[Any, Node] = {}  # OPEN and CLOSED: the best node so far for each state
    open_nodes: set[Node] = set()
    defers = defers_cheaper(search.options)
    deferred: set[Node] = set()
    numbers = itertools.count()
    incumbent = math.inf  # for branch and bound: the cheapest goal generated so far

    def enter(node: Node) -> None:
        number = next(numbers)
        key = search.order(node, setting.priority(node, search.options.weight), number)
        known = reached.get(node.state)
        if known is not None and defers:
            key = math.inf, node.g, key[2]
            deferred.add(node)
        search.note_entry(node, key, held=number + 1)
        if known is not None and (not defers or known in deferred):
            open_nodes.discard(known)
        reached[node.state] = node
        open_nodes.add(node)
        heapq.heappush(heap, (key, node))

    def path_to(node: Node) -> list[Node]:
        """An ancestor may have taken a new parent since it was expanded."""
        path = [reached[node.state]]
        while path[-1].parent is not None:
            path.append(reached[path[-1].parent.state])
        return path[::-1]

    if setting.takes_cheaper:
        search.path_to = path_to
    if (root := search.root()).h < math.inf:
        enter(root)
    while heap:
        _, node = heapq.heappop(heap)
        if node not in open_nodes:
            continue  # a cheaper node has superseded it
        open_nodes.remove(node)
        if search.take(node):
            return node
        for child in search.expand(node):
            if child.g >= incumbent:
                continue
            known = reached.get(child.state)
            if known is not None and not ((setting.takes_cheaper or defers) and child.g < known.g):
                continue
            child.h = domain.estimate(child.state)
            if child.h == math.inf:
                continue  # a dead end
            enter(child)
            if setting.prunes_by_goal and domain.is_goal(child.state):
                incumbent = child.g
        search.largest_open = max(search.largest_open, len(open_nodes))
    return Ending.EXHAUSTED
