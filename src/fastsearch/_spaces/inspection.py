"""What checks and pictures may know of a space. On a graph or grid a state is an index."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Adjacency, Arcs, Boards, States
from fastsearch._model.options import Heuristic, Options, Vocabulary
from fastsearch._runtime.resources import default_max_memory
from fastsearch._spaces.graph import Graph, compressed
from fastsearch._spaces.permutations import Permutations
from fastsearch._spaces.routing import RoutingSpace
from fastsearch._spaces.space import Space

Indices = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


def vocabulary(space: Space[Any]) -> Vocabulary:
    return space._vocabulary


def open_states(space: RoutingSpace) -> States:
    """Every node, or every cell that is not a wall."""
    states = np.arange(space._numbering.count, dtype=np.uint32)
    return states if (is_open := space._is_open(slice(None))) is True else states[is_open]


def arcs(space: RoutingSpace, states: Indices) -> Arcs:
    """The steps among some open states, whose ends are places in `states`."""
    return space._solver.arcs(states.astype(np.uint32, copy=False))


def positions(graph: Graph) -> Floats | None:
    return graph._adjacency.positions


def state_at(space: RoutingSpace, index: int) -> Any:
    return space._numbering.state(index)


def states_at(space: RoutingSpace, indices: Indices) -> list[Any]:
    return space._numbering.path(None, indices)


def index_of(space: RoutingSpace, state: Any, what: str) -> int:
    """`what` names the state in the error if it is not there."""
    return space._numbering.index(state, what)


def indices_of(space: RoutingSpace, states: list[Any]) -> Indices:
    return space._numbering.indices(states, "the result's state")


def goal_indices(space: RoutingSpace, goal: Any) -> list[int]:
    """Less any that lie in a wall."""
    return space._goal_indices(goal, "the goal")


def estimates(
    space: RoutingSpace, heuristic: Heuristic | None, states: Indices, goals: list[int]
) -> Floats:
    """The values that a search would use."""
    options, _ = space._plan({"algorithm": "astar", "heuristic": heuristic}, batch=False)
    if not (goals or callable(options.heuristic) or options.heuristic == "zero"):
        raise ValueError(f"the {options.heuristic} heuristic needs a goal to measure to")
    indices = states.astype(np.uint32, copy=False)
    return space._solver.estimate(indices, np.array(goals, np.uint32), options)


def goal_rows(puzzle: Permutations) -> Boards:
    return puzzle._goals


def row_estimates(puzzle: Permutations, heuristic: Heuristic | None, rows: Boards) -> Floats:
    return puzzle._estimates(heuristic, rows)


def distances_from(starts: Indices, arcs: Arcs, count: int, space: Space[Any]) -> Floats:
    """To each of `count` nodes from the nearest start, or `inf`, by the engine of `space`."""
    tails, heads = arcs.tails.astype(np.uint32), arcs.heads.astype(np.uint32)
    graph = Adjacency(*compressed(count, tails, heads, arcs.costs), None, True, False)
    options = Options(default_max_memory(), "dijkstra", progress=False)
    solver = space._engine.solver_for("graph")(graph, None)
    settled = solver.distances(np.unique(starts).astype(np.uint32), False, options)
    if settled.ending:
        raise MemoryError(f"there is too little memory for the distances of {count:,} states")
    distances = np.full(count, math.inf)
    distances[settled.states] = settled.costs
    return distances
