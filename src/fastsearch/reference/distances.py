"""Dijkstra's algorithm with no goal: it settles every state, nearest first (Dijkstra, 1959)."""

import heapq
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from fastsearch._model.engine import Ending, Settled
from fastsearch._model.options import Options
from fastsearch.reference.domain import Domain, Node
from fastsearch.reference.search import LimitReached, Search


def distances(domain: Domain, starts: Iterable[Any], reverse: bool, options: Options) -> Settled:
    """With the states as a list."""
    search = Search(_Steps(domain, reverse, options), options)
    nodes: list[Node] = []
    ending = Ending.SOLVED
    try:
        for node in _nearest_first(search, starts):
            nodes.append(node)
    except LimitReached as limit:
        ending = limit.ending
    position_of = {node: position for position, node in enumerate(nodes)}
    return Settled(
        ending,
        [node.state for node in nodes],
        np.array([node.g for node in nodes], np.float64),
        np.array([position_of[node.parent or node] for node in nodes], np.uint32),
    )


def _nearest_first(search: Search, starts: Iterable[Any]) -> Iterator[Node]:
    numbers = itertools.count()
    reached = {state: Node(state) for state in starts}
    heap = [(0.0, next(numbers), node) for node in reached.values()]
    while heap:
        _, _, node = heapq.heappop(heap)
        if reached[node.state] is not node:
            continue  # a cheaper node has superseded it
        yield node
        for child in search.expand(node):
            if child.state not in reached or child.g < reached[child.state].g:
                search.note_entry(child, (), held=len(reached) + 1)
                reached[child.state] = child
                heapq.heappush(heap, (child.g, next(numbers), child))


class _Steps(Domain):
    """Another domain's steps, one way or the other, at costs that nothing has rounded."""

    def __init__(self, domain: Domain, reverse: bool, options: Options) -> None:
        super().__init__(options)
        self._domain: Any = domain
        self._reverse = reverse
        self._domain.check_clock = lambda: self.check_clock()

    def successors(self, node: Node) -> Iterator[tuple[Any, float]]:
        steps = self._domain.predecessors if self._reverse else self._domain.successors
        for state, step in steps(node):
            tail, head = (state, node.state) if self._reverse else (node.state, state)
            yield state, self._domain.cost([Node(tail), Node(head, step=step)])
