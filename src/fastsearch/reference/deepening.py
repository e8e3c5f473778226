"""Iterative deepening: depth-first searches under a rising bound, on f (IDA*) or depth (DFID).

Both are from Korf, "Depth-first iterative-deepening" (1985).
"""

import math
from collections.abc import Iterator
from typing import Any

from fastsearch._model.engine import Ending
from fastsearch.reference.domain import Node
from fastsearch.reference.search import Search


def deepening(search: Search) -> Node | Ending:
    root = search.root()
    bound = math.inf if root.h == math.inf else _value(search, root)
    while bound < math.inf:
        if search.options.algorithm == "idastar":
            search.bound = max(search.bound, bound / max(search.options.weight, 1))
        found = _search_within(search, root, bound)
        if isinstance(found, Node):
            return found
        bound = found
    return Ending.EXHAUSTED


def _value(search: Search, node: Node) -> float:
    if search.options.algorithm == "dfid":
        return float(node.depth)
    return node.g + search.options.weight * node.h


def _search_within(search: Search, root: Node, bound: float) -> Node | float:
    """A goal, or else the least value that passed the bound."""
    domain = search.domain
    next_bound = math.inf
    path: list[tuple[Node, Iterator[Node]]] = []  # each node, and its children still to try
    on_path: set[Any] = set()

    def enter(node: Node) -> bool:
        search.note_entry(node, (bound,), held=len(path) + 1)
        search.note_open(len(path) + 1)
        if search.take(node):
            return True
        path.append((node, search.expand(node)))
        if domain.avoids_own_path:
            on_path.add(node.state)
        return False

    if enter(root):
        return root
    while path:
        node, children = path[-1]
        child = next(children, None)
        if child is None:
            path.pop()
            on_path.discard(node.state)
        elif child.state not in on_path:
            child.h = domain.estimate(child.state)
            value = math.inf if child.h == math.inf else _value(search, child)
            if value > bound:
                next_bound = min(next_bound, value)
            elif enter(child):
                return child
    return next_bound
