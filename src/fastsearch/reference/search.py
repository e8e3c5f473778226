"""The bookkeeping around a search: counts, limits, the trace and the outcome."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fastsearch._model.algorithms import TRAITS
from fastsearch._model.engine import Ending, Outcome, Record
from fastsearch._model.options import Options
from fastsearch._runtime.progress import Progress
from fastsearch._runtime.sizing import first_sample, sample
from fastsearch.reference.domain import Domain, Node

NODE_BYTES = 400
"""About what Python needs for a node and its places in OPEN and CLOSED."""


class LimitReached(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Search:
    """One run of a loop. The loop returns a path, or how it ended without one."""

    def __init__(self, domain: Domain, options: Options) -> None:
        self.domain = domain
        self.options = options
        self.expanded = 0
        self.generated = 1
        self.largest_open = 1
        self.dropped = False  # whether max_cost has hidden anything
        self.closest: Node | None = None
        domain.check_clock = self._check_clock
        self._state_bytes = 0.0
        self._next_sample = first_sample(options.max_memory)
        self._deadline = time.monotonic() + options.timeout
        self._progress = Progress(options.progress, "searching", None, "nodes")
        self._record = Record.empty() if options.trace else None
        self._numbers: dict[Node, int] = {}

    def run(self, loop: "Callable[[Search], Node | Ending]") -> Outcome:
        try:
            with self._progress:
                end = loop(self)
        except LimitReached as limit:
            end = limit.ending
        counts = self.expanded, self.generated
        if isinstance(end, Node):
            path = end.path()
            steps, cost = self.domain.steps(path), self.domain.cost(path)
            return Outcome(Ending.SOLVED, cost, *counts, steps, None, *self._extras())
        if self.dropped and end in (Ending.EXHAUSTED, Ending.STUCK):
            end = Ending.MAX_COST
        closest = None
        if self.closest is not None and "heuristic" in TRAITS[self.options.algorithm].takes:
            closest = self.domain.steps(self.closest.path())
        return Outcome(end, 0.0, *counts, None, closest, *self._extras())

    def _extras(self) -> tuple[int, Record | None]:
        return self.largest_open, self._record

    def root(self) -> Node:
        return Node(self.domain.start, h=self.domain.estimate(self.domain.start))

    def order(self, node: Node, priority: float, number: int) -> tuple[float, float, int]:
        """Where the `number`th node to enter OPEN stands in it. States are never compared."""
        match self.options.ties:
            case "low-h":
                return priority, node.h, number
            case "label":
                return priority, int(self.options.label_ranks[node.state]), number
            case "lifo":
                return priority, 0, -number
        return priority, 0, number

    def note_entry(self, node: Node, key: tuple[float, ...], held: int) -> None:
        """A node has entered OPEN or the path, and the search now holds `held` nodes."""
        if node.parent is not None:
            held = max(held, len(self._numbers))  # a trace keeps every node
            if held >= self._next_sample:
                self._state_bytes, self._next_sample = sample(
                    node.state, node.parent.state, held, self._state_bytes, self.options.max_memory
                )
            if held * (NODE_BYTES + self._state_bytes) > self.options.max_memory:
                raise LimitReached(Ending.MAX_MEMORY)
        if self._record is not None:
            self._numbers[node] = len(self._record.states)
            parent = self._numbers[node.parent or node]
            self._record.add(node.state, parent, node.g, node.h, key)

    def note_open(self, size: int) -> None:
        self.largest_open = max(self.largest_open, size)

    def take(self, node: Node) -> bool:
        """Make `node` the current one, and say whether it is a goal."""
        if self._record is not None:
            self._record.taken.append(self._numbers[node])
        if self.closest is None or node.h < self.closest.h:
            self.closest = node
        return self.domain.is_goal(node.state)

    def expand(self, node: Node) -> Iterator[Node]:
        """The children that `max_cost` allows, one at a time, without their h."""
        if self.expanded >= self.options.max_expansions:
            raise LimitReached(Ending.MAX_EXPANSIONS)
        self._check_clock()
        self.expanded += 1
        return self._children(node, self.domain.successors(node))

    def _children(self, node: Node, successors: Iterable[tuple[Any, float]]) -> Iterator[Node]:
        for state, step in successors:
            self.generated += 1
            if self.generated % 1024 == 0:  # one state may have successors without end
                self._check_clock()
                self._progress.reach(self.generated)
            child = node.child(state, step)
            if child.g > self.options.max_cost:
                self.dropped = True
            else:
                yield child

    def _check_clock(self) -> None:
        if time.monotonic() >= self._deadline:
            raise LimitReached(Ending.TIMEOUT)
