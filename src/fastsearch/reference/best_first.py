"""Best-first search: greedy, A*, Dijkstra, branch and bound, breadth-first and depth-first.

The six differ only in how OPEN is ordered, and in whether a cheaper route to a known state counts.
A* is from Hart, Nilsson and Raphael (1968), and its weight from Pohl (1970).

Where it does not, `max_cost` could hide a path that only the cheaper route can afford. Such routes
then wait at the back of OPEN, the cheapest first, so that no state is expanded more than twice.
"""

import heapq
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
    frontier = Frontier(search)
    frontier.add(search.root())
    while (node := frontier.pop()) is not None:
        if search.take(node):
            return node
        for child in search.expand(node):
            if frontier.wants(child):
                child.h = search.domain.estimate(child.state)
                frontier.add(child)
        search.note_open(len(frontier.open))
    return Ending.EXHAUSTED


class Frontier:
    """OPEN, as a binary heap, and the best node so far for each state in OPEN or CLOSED."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.setting = SETTINGS[search.options.algorithm]
        self.heap: list[tuple[tuple[float, float, int], Node]] = []
        self.open: set[Node] = set()  # the heap also holds nodes that have been superseded
        self.reached: dict[Any, Node] = {}
        self.defers = defers_cheaper(search.options)
        self.deferred: set[Node] = set()
        self.entered = 0
        self.incumbent = math.inf  # for branch and bound: the cheapest goal generated so far

    def wants(self, node: Node) -> bool:
        """Whether its state is new, or it is a cheaper route that counts."""
        if node.g >= self.incumbent:
            return False
        known = self.reached.get(node.state)
        return known is None or (node.g < known.g and (self.setting.takes_cheaper or self.defers))

    def add(self, node: Node) -> None:
        if node.h == math.inf:
            return  # a dead end
        priority = self.setting.priority(node, self.search.options.weight)
        key = self.search.order(node, priority, self.entered)
        known = self.reached.get(node.state)
        if known is not None and self.defers:
            key = math.inf, node.g, key[2]
            self.deferred.add(node)
        self.entered += 1
        self.search.note_entry(node, key, held=self.entered)
        if known is not None and not self.defers:
            known.superseded_by = node
        if known is not None and (not self.defers or known in self.deferred):
            self.open.discard(known)
        self.reached[node.state] = node
        self.open.add(node)
        heapq.heappush(self.heap, (key, node))
        if self.setting.prunes_by_goal and node.parent and self.search.domain.is_goal(node.state):
            self.incumbent = node.g

    def pop(self) -> Node | None:
        """Take the first node out of OPEN."""
        while self.heap:
            _, node = heapq.heappop(self.heap)
            if node in self.open:
                self.open.remove(node)
                return node
        return None
