"""Distances on a permutation puzzle. Every move costs 1, so a breadth-first search gives them."""

import time

import numpy as np

from fastsearch._core.monitor import Halt, Monitor
from fastsearch._core.permutations.definition import Definition
from fastsearch._core.permutations.layers import Layers
from fastsearch._model.engine import Boards, Ending, Settled
from fastsearch._model.options import Options
from fastsearch._runtime.progress import Progress

_EFFORT = 2_000  # of the automaton


def distances(moves: Boards, starts: Boards, options: Options) -> Settled:
    """In the order in which Dijkstra's algorithm would settle them."""
    deadline = time.monotonic() + options.timeout
    definition = Definition(moves, starts)
    layers = Layers(definition, definition.pruning(_EFFORT, Monitor()))
    room = options.max_memory // (layers.state_bytes + definition.stride + 12)  # and the answer
    layers.most = min(options.max_expansions, room)
    progress, sizes = Progress(options.progress, "searching", None, "states"), [layers.size]

    def tick(*_: object) -> None:
        progress.reach(layers.count)
        if time.monotonic() >= deadline:
            raise Halt(Ending.TIMEOUT)

    ending, monitor = Ending.SOLVED, Monitor(tick)
    try:
        with progress:
            while layers.size and layers.depth + 1 <= options.max_cost:
                tick()
                layers.add_layer(monitor)
                sizes.append(layers.size)
    except Halt as halt:
        ending = Ending(halt.ending)
    if layers.count > options.max_expansions:
        ending = Ending.MAX_EXPANSIONS
    count = min(layers.count, options.max_expansions + 1)
    rows, parents = layers.export(count)
    sizes.append(layers.count - sum(sizes))  # of a layer that was left unfinished
    costs = np.arange(len(sizes), dtype=np.float64).repeat(sizes)[:count]
    return Settled(ending, rows, costs, parents)
