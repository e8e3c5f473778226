"""Grows the tables behind `auto`: a filter for each distance from the goals.

A filter takes a thirtieth of the memory of the states themselves, and a fraction of the time. But
it cannot say for sure that a state was met before. So a breadth-first search keeps the inner
layers whole, and each filter is filled by a short depth-first walk from the last of them. The more
duplicates that search meets, the closer behind the filters it stays.
"""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from fastsearch._core.idastar.policy import Make, Stage
from fastsearch._core.monitor import Monitor, OutOfTime
from fastsearch._core.permutations.definition import Definition
from fastsearch._core.permutations.filters import BYTES_PER_STATE, Filter
from fastsearch._core.permutations.layers import Layers
from fastsearch._core.permutations.search import PerimeterSearch
from fastsearch._core.pruning import MovePruning
from fastsearch._core.threads import popped, run_on_threads, worker_count
from fastsearch._model.options import Options
from fastsearch._runtime.progress import Progress

SECONDS_PER_NODE = 4e-9

# Prices, in the nodes of a search that take as long.
FIRST_PRICE = 30_000  # the first few filters cost next to nothing, and save the most
_FILTERED_NODE = 1.2
_STORED_NODE = 6
_STEP = 3_000  # the Python around a layer or a filter

_FIRST_EFFORT, _MOST_EFFORT = 1_000, 1_000_000
_CHUNK = 500_000  # nodes that a thread takes at a time


class _Unfinished(NamedTuple):
    filter: Filter
    chunks: set[range]  # of the last layer, still to be walked from


class Perimeter:
    """One thread at a time may grow it. Searches use what `make` gave them, which never changes.

    Attributes:
        max_bytes: The most that it may grow to.
        has_news: Whether it may have grown since the last `make`.
    """

    def __init__(self, forward: Definition, backward: Definition) -> None:
        self.max_bytes, self.has_news = 0, False
        self._forward, self._backward = forward, backward
        self._effort = _FIRST_EFFORT
        self._pruning, backward_pruning = self._automata(self._effort, Monitor())
        self._layers = Layers(backward, backward_pruning)
        self._filters: list[Filter] = []
        self._filter_bytes = 0
        self._unfinished: _Unfinished | None = None
        self._add_filter(1, lambda *_: None)

    @property
    def held_bytes(self) -> int:
        return self._filter_bytes + self._layers.count * self._layers.state_bytes

    def make(self) -> Make:
        self.has_news = False
        return partial(
            PerimeterSearch,
            pruning=self._pruning,
            filters=tuple(self._filters),
            is_complete=not self._layers.size,
            branching=self._layers.branching,
        )

    def stages(self) -> list[Stage]:
        return [_Growth(self, 1e5 * 1.4**step) for step in range(-3, 70)]

    def next_price(self) -> float:
        """Of one more filter, in nodes; inf if there is no need, or no room."""
        layers, nodes = self._layers, self._filter_nodes()
        if not layers.size:
            return math.inf
        if self._wants_layer():
            stored = _STORED_NODE * layers.size * layers.branching
            return _STEP + stored + _FILTERED_NODE * nodes * layers.growth / layers.branching
        if self._unfinished is None and nodes * BYTES_PER_STATE > self._room():
            return math.inf
        return _STEP + _FILTERED_NODE * nodes

    def grow(self, budget: float, options: Options, deadline: float) -> None:
        """Add the filters that a budget of nodes pays for. It can go on after any exception."""
        progress = Progress(options.progress, "building tables", None, "moves from the goal")

        def tick(*_: object) -> None:
            progress.reach(len(self._filters) - 1)
            if time.monotonic() >= deadline:
                raise OutOfTime

        monitor, self.has_news = Monitor(tick), True
        with progress:
            # A deeper automaton gains ever less, so it gets an ever smaller share of the time.
            effort = int(min(budget**0.6, _MOST_EFFORT, self._room() / 200))
            if effort >= 3 * self._effort and self._unfinished is None:
                self._pruning, backward_pruning = self._automata(effort, monitor)
                self._layers.prune_by(backward_pruning)
                self._effort = effort
            while (price := self.next_price()) < budget:
                tick()
                if self._wants_layer():
                    budget -= _STORED_NODE * self._layers.size * self._layers.branching
                    self._layers.add_layer(monitor)
                    if self._wants_layer() or self.next_price() == math.inf:
                        continue
                    price = self.next_price()
                self._add_filter(worker_count(options), tick)
                budget -= price

    def _automata(self, effort: int, monitor: Monitor) -> tuple[MovePruning, MovePruning]:
        forward = self._forward.pruning(effort, monitor)
        is_same = self._backward is self._forward
        return forward, forward if is_same else self._backward.pruning(effort, monitor)

    def _walk_length(self) -> int:
        """From the last layer to the next filter."""
        return len(self._filters) - self._layers.depth

    def _filter_nodes(self) -> float:
        return self._layers.size * max(self._layers.branching, 1) ** min(self._walk_length(), 50)

    def _room(self) -> int:
        return self.max_bytes - self.held_bytes

    def _wants_layer(self) -> bool:
        """Whether the next filter is better filled from one more layer."""
        layers, length = self._layers, self._walk_length()
        if not length or self._unfinished is not None or not layers.size:
            return False
        if layers.size * layers.growth * layers.state_bytes > self._room() / 2:
            return False
        # Only the layers can show that the states have run out, so they follow a slow growth.
        if layers.size * layers.branching < _STEP or layers.growth < 1.3:
            return True
        duplicates = 1 - layers.growth / layers.branching + 0.02  # their share rises with depth
        return bool(duplicates * layers.branching ** min(length - 1, 50) >= 2)

    def _add_filter(self, threads: int, tick: Callable[..., None]) -> None:
        layers, length = self._layers, self._walk_length()
        if self._unfinished is None:
            nodes, roots = self._filter_nodes(), range(layers.size)
            step = math.ceil(layers.size * _CHUNK / nodes)
            chunks = {roots[begin : begin + step] for begin in roots[::step]}
            self._unfinished = _Unfinished(Filter(nodes), chunks)
        made, chunks = self._unfinished
        waiting, threads = list(chunks), min(threads, len(chunks))

        def work(check: Callable[..., object]) -> None:
            monitor = Monitor(check)
            for chunk in popped(waiting):
                layers.fill(made, length, chunk.start, chunk.stop, threads > 1, monitor)
                chunks.remove(chunk)
                check()

        run_on_threads(work, threads, tick)
        self._filter_bytes += made.held_bytes
        self._unfinished = None
        self._filters.append(made)


class _Growth(NamedTuple):
    """As much growth as a number of nodes pays for."""

    perimeter: Perimeter
    nodes: float

    def seconds_to_get(self) -> float:
        price = self.perimeter.next_price()
        if price == math.inf and self.perimeter.has_news:  # an exception came after its last step
            price = 0
        return SECONDS_PER_NODE * max(self.nodes, price)

    def fits(self) -> bool:
        return True

    def build(self, options: Options, deadline: float) -> Make:
        self.perimeter.grow(self.seconds_to_get() / SECONDS_PER_NODE + 1, options, deadline)
        return self.perimeter.make()
