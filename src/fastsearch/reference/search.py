"""The bookkeeping around a search: counts, limits, the trace and the outcome."""

import math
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
        self.follow(domain)
        self.options = options
        self.expanded = 0
        self.generated = 1
        self.largest_open = 1
        self.dropped = False  # whether max_cost has hidden anything
        self.closest: Node | None = None
        self._state_bytes = 0.0
        self._next_sample = first_sample(options.max_memory)
        self._deadline = time.monotonic() + options.timeout
        self._progress = Progress(options.progress, "searching", None, "nodes")
        self._record = Record.empty()._replace(incumbents=[]) if options.trace else None
        self._numbers: dict[Node, int] = {}
        self.keeps_incumbent = TRAITS[options.algorithm].keeps_incumbent
        self.incumbent: Node | None = None
        self.incumbent_cost = math.inf
        self.pending: list[Node] = []  # successors that wait for a batched heuristic
        self.bound = 0.0  # see `Outcome`
        self.open: set[Node] | None = None  # if a shortest path must pass through it
        self._current: Node | None = None

    def follow(self, domain: Domain) -> None:
        """Take successors from this domain."""
        self.domain = domain
        domain.check_clock = self._check_clock

    def run(self, loop: "Callable[[Search], Node | Ending]") -> Outcome:
        try:
            with self._progress:
                end = loop(self)
            if self.keeps_incumbent:
                self.bound = math.inf
        except LimitReached as limit:
            end = limit.ending
            self._bound_by_open()
        if self.incumbent is not None:
            end = self.incumbent
        counts = self.expanded, self.generated
        extras: Any = self.largest_open, self._record, self.bound
        if isinstance(end, Node):
            path = end.path()
            steps, cost = self.domain.steps(path), self.domain.cost(path)
            return Outcome(Ending.SOLVED, cost, *counts, steps, None, *extras)
        if self.dropped and end in (Ending.EXHAUSTED, Ending.STUCK):
            end = Ending.MAX_COST
        closest = None
        if self.closest is not None and "heuristic" in TRAITS[self.options.algorithm].takes:
            closest = self.domain.steps(self.closest.path())
        return Outcome(end, 0.0, *counts, None, closest, *extras)

    def _bound_by_open(self) -> None:
        """A path not ruled out goes through OPEN, or a node whose successors have not entered."""
        if self.open is not None and self._current is not None:
            nodes = [*self.open, self._current, *(node.parent or node for node in self.pending)]
            self.bound = max(self.bound, min(node.g + node.h for node in nodes))

    def root(self) -> Node:
        self.bound = self.domain.estimate(self.domain.start)
        return Node(self.domain.start, h=self.bound)

    def estimate_pending(self) -> None:
        if self.pending:
            values = self.options.heuristic.estimate_many([node.state for node in self.pending])
            for node, h in zip(self.pending, values.tolist(), strict=True):
                node.h = h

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

    def note_incumbent(self, node: Node) -> None:
        self.incumbent, self.incumbent_cost = node, node.g
        if self._record is not None:
            self._record.incumbents.append(self._numbers[node])

    def note_taken(self, node: Node) -> None:
        self._current = node
        if self._record is not None:
            self._record.taken.append(self._numbers[node])

    def take(self, node: Node) -> bool:
        """Make `node` the current one, and say whether it is a goal."""
        self.note_taken(node)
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
            child.move = self.domain.last_move
            if child.g > self.options.max_cost:
                self.dropped = True
            else:
                yield child

    def _check_clock(self) -> None:
        if time.monotonic() >= self._deadline:
            raise LimitReached(Ending.TIMEOUT)
