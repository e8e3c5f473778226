"""Beam search, and hill climbing as a beam of one that must go downhill."""

import itertools
import math
from typing import Any

from fastsearch._model.engine import Ending
from fastsearch._model.heuristics import BatchedHeuristic
from fastsearch.reference.domain import Node
from fastsearch.reference.search import Search


def beam(search: Search) -> Node | Ending:
    beam = Beam(search)
    beam.add(search.root())
    while layer := beam.next_layer():
        for taken, node in enumerate(layer, start=1):
            if search.take(node):
                return node
            for child in search.expand(node):
                if child.state not in beam.seen:
                    beam.offer(child)
            search.note_open(len(layer) - taken + len(beam.candidates) + len(search.pending))
    return Ending.STUCK


class Beam:
    """The candidates for the next layer."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.must_descend = search.options.algorithm == "hill-climbing"
        self.candidates: list[tuple[tuple[float, float, int], Node]] = []
        self.kept: set[Any] = set()  # the states of every layer so far
        self.seen: set[Any] = set()  # those, and the states of the candidates
        self.numbers = itertools.count()

    def offer(self, node: Node) -> None:
        if isinstance(self.search.options.heuristic, BatchedHeuristic):
            self.seen.add(node.state)
            self.search.pending.append(node)
        else:
            node.h = self.search.domain.estimate(node.state)
            self.add(node)

    def add(self, node: Node) -> None:
        if node.h < (node.parent.h if self.must_descend and node.parent else math.inf):
            key = self.search.order(node, node.h, next(self.numbers))
            self.search.note_entry(node, key, held=len(self.kept) + len(self.candidates) + 1)
            self.candidates.append((key, node))
            self.seen.add(node.state)

    def next_layer(self) -> list[Node]:
        """The best of the candidates. The rest are forgotten."""
        pending = self.search.pending
        self.search.estimate_pending()
        for node in pending:
            self.add(node)
        layer = [node for _, node in sorted(self.candidates)[: self.search.options.width]]
        self.kept.update(node.state for node in layer)
        offered = [*pending, *(node for _, node in self.candidates)]
        self.seen -= {node.state for node in offered if node.state not in self.kept}
        self.candidates.clear()
        pending.clear()
        return layer
