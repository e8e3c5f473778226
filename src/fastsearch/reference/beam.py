"""Beam search, and hill climbing as a beam of one that must go downhill."""

import itertools
import math
from typing import Any

from fastsearch._model.engine import Ending
from fastsearch.reference.domain import Node
from fastsearch.reference.search import Search


def beam(search: Search) -> Node | Ending:
    must_descend = search.options.algorithm == "hill-climbing"
    kept: set[Any] = set()
    candidates: dict[Any, tuple[tuple[float, float, int], Node]] = {}  # for the next layer
    numbers = itertools.count()

    def enter(node: Node) -> None:
        number = next(numbers)
        key = search.order(node, node.h, number)
        search.note_entry(node, key, held=len(kept) + len(candidates) + 1)
        candidates[node.state] = key, node

    if (root := search.root()).h < math.inf:
        enter(root)
    while candidates:
        layer = [node for _, node in sorted(candidates.values())[: search.options.width]]
        kept.update(node.state for node in layer)
        candidates.clear()
        for taken, node in enumerate(layer, start=1):
            if search.take(node):
                return node
            for child in search.expand(node):
                if child.state in kept or child.state in candidates:
                    continue
                child.h = search.domain.estimate(child.state)
                if child.h < (node.h if must_descend else math.inf):
                    enter(child)
            search.note_open(len(layer) - taken + len(candidates))
    return Ending.STUCK
