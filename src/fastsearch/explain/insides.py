"""Read access to the insides of graphs and grids, where a state is an index."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch import _core
from fastsearch._core.domains.grid import DIRECTIONS, find_exits
from fastsearch.engine import Adjacency, Ending
from fastsearch.options import Heuristic, Options
from fastsearch.resources import default_max_memory
from fastsearch.spaces import Graph, Grid
from fastsearch.spaces.graph import _compressed
from fastsearch.spaces.positions import distances

Indices = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]

_CELLS_AT_A_TIME = 1 << 14


class Arcs(NamedTuple):
    tails: Indices
    heads: Indices
    costs: Floats


def graph_arcs(graph: Graph) -> Arcs:
    """An undirected edge comes from both its ends."""
    offsets, heads, costs, *_ = graph._adjacency
    return Arcs(np.arange(len(graph), dtype=np.uint32).repeat(np.diff(offsets)), heads, costs)


def open_cells(grid: Grid) -> NDArray[np.bool_]:
    return grid._terrain.passable


def grid_arcs(grid: Grid, cells: Indices, backwards: bool = False) -> Arcs:
    """The steps among some open cells, which are sorted. Their ends are places in `cells`.

    They come in the order of their tails, from which a graph is made with no sorting. Every step
    is allowed both ways, so turning them `backwards` changes only the cell that is paid for.
    """
    terrain = grid._terrain
    exits = find_exits(terrain).ravel()
    shifts, lengths = np.array(DIRECTIONS) @ (grid.shape[1], 1), np.hypot(*np.array(DIRECTIONS).T)
    place_of = np.full(len(exits), -1, np.int32)
    place_of[cells] = np.arange(len(cells))
    parts = []
    for block in np.array_split(cells, 1 + len(cells) // _CELLS_AT_A_TIME):
        rows, ways = np.nonzero(np.unpackbits(exits[block, None], axis=1, bitorder="little"))
        tails, heads = block[rows], block[rows] + shifts[ways]
        paid = tails if backwards else heads
        costs = terrain.least_cost if terrain.costs is None else terrain.costs.ravel()[paid]
        arcs = Arcs(place_of[tails], place_of[heads], costs * lengths[ways])
        parts.append([part[arcs.heads >= 0] for part in arcs])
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
        nearest = np.minimum(nearest, distances(options.heuristic, here, there[None]))
    nearest *= options.scale
    return nearest


def _points(space: Graph | Grid, indices: Indices) -> Floats:
    if isinstance(space, Grid):
        return space._places.states(indices).astype(np.float64)
    points = positions(space)
    assert points is not None
    return points[indices]


def distances_from(starts: Indices, arcs: Arcs, count: int) -> Floats:
    """To each of `count` nodes from the nearest start, or `inf`.

    It is the record of one Dijkstra search for a node that nothing leads to.
    """
    source, nowhere = count, count + 1
    extra = np.full(len(starts), source), starts, np.zeros(len(starts))
    tails, heads, costs = (
        np.concatenate([old, new], dtype=kind, casting="unsafe")
        for old, new, kind in zip(arcs, extra, (np.uint32, np.uint32, np.float64), strict=True)
    )
    graph = Adjacency(*_compressed(count + 2, tails, heads, costs), None, True, False)
    options = Options(default_max_memory(), "dijkstra", trace=True, progress=False)
    outcome = _core.graph_solver(graph, None).solve(source, [nowhere], options)
    if outcome.ending != Ending.EXHAUSTED or (record := outcome.record) is None:
        raise MemoryError(f"there is too little memory for the distances of {count:,} states")
    distances = np.full(count + 1, math.inf)
    distances[np.array(record.states)[record.taken]] = record.g[record.taken]
    return distances[:count]
