"""Best-first search: greedy, A*, anytime A*, Dijkstra, branch and bound, breadth- and depth-first.

They differ in how OPEN is ordered, and in whether a cheaper route to a known state counts.
A* is from Hart, Nilsson and Raphael (1968), and its weight from Pohl (1970). Anytime A* (Hansen and
Zhou, 2007) and branch and bound keep the best goal generated so far, and prune by its cost.

Where a cheaper route does not count, `max_cost` could hide a path that only it can afford. Such
routes then wait at the back of OPEN, the cheapest first, so no state is expanded more than twice.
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


SETTINGS = {
    "greedy": Setting(lambda node, weight: node.h),
    "astar": Setting(lambda node, weight: node.g + weight * node.h, takes_cheaper=True),
    "anytime": Setting(lambda node, weight: node.g + weight * node.h, takes_cheaper=True),
    "dijkstra": Setting(lambda node, weight: node.g, takes_cheaper=True),
    "branch-and-bound": Setting(lambda node, weight: node.g, takes_cheaper=True),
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


def best_first_in_batches(search: Search) -> Node | Ending:
    """The same for a batched heuristic, which gets the successors of `width` nodes at a time.

    This is batch weighted A* (Agostinelli and others, 2019). A goal waits in OPEN for the
    successors of the nodes ahead of it, so the path is as good as that of plain A*.
    """
    frontier = Frontier(search)
    frontier.add(search.root())
    while frontier.first() is not None:
        for _ in range(search.options.width):
            node = frontier.first()
            if node is None or (search.pending and search.domain.is_goal(node.state)):
                break
            frontier.remove_first()
            if frontier.is_pruned(node):
                search.note_taken(node)
                continue
            if search.take(node):
                return node
            search.pending.extend(filter(frontier.wants, search.expand(node)))
        search.estimate_pending()
        for child in filter(frontier.wants, search.pending):
            frontier.add(child)
        search.pending.clear()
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
        if self.setting.takes_cheaper:
            search.open = self.open

    def wants(self, node: Node) -> bool:
        """Whether its state is new, or it is a cheaper route that counts."""
        if node.g >= self.search.incumbent_cost:
            return False
        known = self.reached.get(node.state)
        return known is None or (node.g < known.g and (self.setting.takes_cheaper or self.defers))

    def add(self, node: Node) -> None:
        if node.g + node.h >= self.search.incumbent_cost:
            return  # a dead end, or no better than the incumbent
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
        if self.search.keeps_incumbent and node.parent and self.search.domain.is_goal(node.state):
            self.search.note_incumbent(node)

    def is_pruned(self, node: Node) -> bool:
        """Whether an incumbent has made it useless since it entered OPEN."""
        if self.search.options.algorithm == "anytime":
            return node.g + node.h >= self.search.incumbent_cost
        return node.g + node.h > self.search.incumbent_cost  # branch and bound ends at its goal

    def first(self) -> Node | None:
        while self.heap and self.heap[0][1] not in self.open:
            heapq.heappop(self.heap)
        return self.heap[0][1] if self.heap else None

    def remove_first(self) -> None:
        self.open.remove(heapq.heappop(self.heap)[1])

    def pop(self) -> Node | None:
        """Take the first node that is still of use out of OPEN."""
        while (node := self.first()) is not None:
            self.remove_first()
            if not self.is_pruned(node):
                break
            self.search.note_taken(node)
        return node
