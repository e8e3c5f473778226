"""Read access to the insides of graphs and grids, where a state is an index."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch import compiled
from fastsearch._core.domains.grid import DIRECTIONS, find_exits
from fastsearch.options import Heuristic
from fastsearch.result import Status
from fastsearch.spaces import Graph, Grid
from fastsearch.spaces.positions import _distances

Indices = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


class Arcs(NamedTuple):
    tails: Indices
    heads: Indices
    costs: Floats


def locate(known: Indices, wanted: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """The place of each wanted number among some sorted ones, and whether it is there at all."""
    places = known.searchsorted(wanted)
    return places, known.take(places, mode="clip") == wanted


def graph_arcs(graph: Graph) -> Arcs:
    """An undirected edge comes from both its ends."""
    offsets, heads, costs, *_ = graph._adjacency
    return Arcs(np.arange(len(graph), dtype=np.uint32).repeat(np.diff(offsets)), heads, costs)


def open_cells(grid: Grid) -> NDArray[np.bool_]:
    return grid._terrain.passable


def grid_arcs(grid: Grid, cells: Indices) -> Arcs:
    """The steps among some open cells, which are sorted. Their ends are places in `cells`."""
    terrain = grid._terrain
    exits = find_exits(terrain).ravel()[cells]
    costs = np.broadcast_to(
        terrain.least_cost if terrain.costs is None else terrain.costs.ravel()[cells], cells.shape
    )
    parts = []
    for bit, (down, right) in enumerate(DIRECTIONS[: grid.neighbors]):
        tails = np.flatnonzero(exits >> bit & 1).astype(np.uint32)
        places, among = locate(cells, cells[tails] + down * grid.shape[1] + right)
        heads = places[among].astype(np.uint32)
        parts.append((tails[among], heads, costs[heads] * math.hypot(down, right)))
    return Arcs(*map(np.concatenate, zip(*parts, strict=True)))


def positions(graph: Graph) -> Floats | None:
    return graph._adjacency.positions


def state_at(space: Graph | Grid, index: int) -> Any:
    return space._places.state(index)


def indices_of(space: Graph | Grid, states: list[Any]) -> Indices:
    return space._places.indices(states, "the result's state")


def goal_indices(space: Graph | Grid, goal: Any) -> list[int]:
    """Less any that lie in a wall."""
    return space._goal_indices(goal, "the goal")


def estimates(
    space: Graph | Grid, heuristic: Heuristic | None, indices: Indices, goals: list[int]
) -> Floats:
    """The values that a search would use."""
    options, _ = space._plan({"algorithm": "astar", "heuristic": heuristic}, len(goals), False)
    if callable(options.heuristic):
        return np.array(list(map(options.heuristic, indices.tolist())), np.float64)
    if options.heuristic == "zero":
        return np.zeros(len(indices))
    if not goals:
        raise ValueError(f"the {options.heuristic} heuristic needs a goal to measure to")
    here = _points(space, indices)
    nearest: Floats = np.full(len(indices), math.inf)
    for there in _points(space, np.array(goals)):
        nearest = np.minimum(nearest, _distances(options.heuristic, here, there[None]))
    nearest *= options.scale
    return nearest


def _points(space: Graph | Grid, indices: Indices) -> Floats:
    if isinstance(space, Grid):
        return space._places.states(indices).astype(np.float64)
    points = positions(space)
    assert points is not None
    return points[indices]


def distances_to(goals: Indices, arcs: Arcs, count: int) -> Floats:
    """From each of `count` nodes to the nearest goal, or `inf`.

    It is the trace of one Dijkstra search, backwards from the goals to a node that is not there.
    """
    source, nowhere = count, count + 1
    backwards = compiled.Graph.from_arrays(
        np.concatenate([arcs.heads, np.full(len(goals), source, arcs.heads.dtype)]),
        np.concatenate([arcs.tails, goals.astype(arcs.tails.dtype)]),
        np.concatenate([arcs.costs, np.zeros(len(goals))]),
        directed=True,
        nodes=range(count + 2),
    )
    result = backwards.solve(source, nowhere, algorithm="dijkstra", trace=True, progress=False)
    if result.status is not Status.UNREACHABLE or result.trace is None:
        raise MemoryError(f"there is too little memory for the distances of {count:,} states")
    history = result.trace._history
    distances = np.full(count + 1, math.inf)
    distances[np.array(history.engine_states)[history.taken]] = history.g[history.taken]
    return distances[:count]
