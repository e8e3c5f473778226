"""A graph with its reversed arcs and its components, each made when a search first needs it."""

from collections.abc import Callable

from fastsearch._core.graphs.hierarchy import NODE_WORK, ArcRows, Components
from fastsearch._core.graphs.passes import find_components, reverse_arcs
from fastsearch._core.monitor import Monitor
from fastsearch._model.engine import Adjacency
from fastsearch._runtime.locks import Lock

OnTick = Callable[[Monitor], object] | None


class Network:
    def __init__(self, adjacency: Adjacency, components: Components | None = None) -> None:
        self.adjacency = adjacency
        self.nodes = len(adjacency.offsets) - 1
        self.size = NODE_WORK * self.nodes + len(adjacency.heads)  # the work of searching it all
        self.forward = ArcRows(adjacency.offsets, adjacency.heads, adjacency.costs)
        self._backward = None if adjacency.directed else self.forward
        self._components = components
        self._lock = Lock()

    def backward(self, on_tick: OnTick) -> ArcRows:
        with self._lock():
            if self._backward is None:
                self._backward = ArcRows(*reverse_arcs(self.adjacency, Monitor(on_tick)))
            return self._backward

    def components(self, on_tick: OnTick) -> Components:
        with self._lock():
            if self._components is None:
                self._components = find_components(self.adjacency, Monitor(on_tick))
            return self._components
