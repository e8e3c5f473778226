"""Building graphs and grids, and asking them for routes."""

import networkx as nx
import numpy as np
from scipy.sparse import coo_array

import fastsearch as fs
from benchmarks.sweep.common import GENERATOR, field, lattice, single_calls
from fastsearch.integrations.scipy import dijkstra


def many_queries(name, space, ends):
    """On a prepared space, where the searches hide the least."""
    space = space.prepared()
    starts, goals = ([tuple(end) if end.ndim else int(end) for end in part] for part in ends)
    for kind, make in ("lists", list), ("generators", iter):
        yield (
            f"{name}, {len(starts):,} queries from {kind}",
            lambda make=make: space.solve_batch(make(starts), make(goals)),
            lambda: (np.array([starts, goals]), space.solve_batch(*ends)),
        )
    nearest = [set(goals[row : row + 3]) for row in range(len(goals))]
    yield (
        f"{name}, {len(starts):,} queries to the nearest of 3",
        lambda: space.solve_batch(starts, nearest),
        lambda: [space.solve_batch(starts, goals[shift:] + goals[:shift]) for shift in range(3)],
    )


def tables(name, space, starts, goals):
    ends = [tuple(end) if end.ndim else int(end) for end in starts]
    yield (
        f"{name}, a table to all",
        lambda: space.distance_table(starts, workers=1),
        lambda: np.array([space.distances(start).cost for start in ends]),
    )
    rows, columns = np.divmod(np.arange(len(starts) * len(goals)), len(goals))
    yield (
        f"{name}, a table as a batch",
        lambda: space.solve_batch(starts[rows], goals[columns], paths=False, workers=1),
        lambda: space.distance_table(starts, goals, workers=1),
    )


def graphs(side):
    tails, heads, costs = lattice(side)
    edges = list(zip(map(str, tails), map(str, heads), costs.tolist(), strict=True))
    graph = fs.Graph.from_arrays(tails, heads, costs, directed=False)

    def by_hand():
        rows = {}
        for tail, head, cost in edges:
            rows.setdefault(tail, []).append((head, cost))
            rows.setdefault(head, []).append((tail, cost))

    network = nx.Graph((tail, head, {"weight": cost}) for tail, head, cost in edges)
    both = np.tile(costs, 2), (np.concatenate([tails, heads]), np.concatenate([heads, tails]))
    size = f"{len(edges):,} edges"
    yield f"Graph of {size}, lists", lambda: fs.Graph.from_edges(edges, directed=False), by_hand
    yield (
        f"Graph of {size}, arrays",
        lambda: fs.Graph.from_arrays(tails, heads, costs, directed=False),
        lambda: coo_array(both).tocsr(),
    )
    yield (
        f"Graph of {size}, NetworkX",
        lambda: fs.Graph.from_networkx(network),
        lambda: [(n, d["weight"]) for _, near in network.adjacency() for n, d in near.items()],
    )
    starts, goals = GENERATOR.integers(side * side, size=(2, 50))
    yield from single_calls(f"graph of {size}", graph, starts, goals, algorithm="dijkstra")
    yield from single_calls(f"prepared graph of {size}", graph.prepared(), starts, goals)
    named = fs.Graph.from_edges(edges, directed=False)
    labels = [list(map(str, part)) for part in (starts, goals)]
    yield (
        f"graph of {size}, text labels with paths",
        lambda: named.solve_batch(*labels).paths,
        lambda: np.split((batch := graph.solve_batch(starts, goals)).states, batch.offsets),
    )
    matrix = coo_array(both).tocsr()
    yield f"Graph of {size}, SciPy", lambda: fs.Graph.from_scipy(matrix), coo_array(both).tocsr
    yield from tables(f"graph of {size}", graph, starts, goals)
    yield (
        f"graph of {size}, SciPy's dijkstra",
        lambda: dijkstra(matrix, indices=starts),
        lambda: graph.distance_table(starts),
    )
    yield from many_queries(f"graph of {size}", graph, GENERATOR.integers(side**2, size=(2, 2000)))


def grids(side):
    passable = field(side)
    costs = np.where(passable, GENERATOR.integers(1, 9, passable.shape), np.inf)
    listed, grid = costs.tolist(), fs.Grid(passable, neighbors=8)
    name = f"grid {side}x{side}"
    yield (
        f"{name} from floats",
        lambda: fs.Grid(costs),
        lambda: (costs.copy(), costs.min(), costs.max()),
    )
    yield f"{name} from lists", lambda: fs.Grid(listed), lambda: fs.Grid(np.array(listed))
    starts, goals = GENERATOR.choice(np.argwhere(passable), (2, 50))
    yield from single_calls(name, grid, starts, goals)
    yield from single_calls(f"{name} astar", grid, starts, goals, algorithm="astar")
    yield from tables(name, grid, starts, goals)
    batch = grid.solve_batch(starts, goals)
    yield (
        f"{name}, paths as lists",
        lambda: [result.path for result in batch],
        lambda: list(map(tuple, batch.states.tolist())),
    )
    yield from many_queries(name, grid, GENERATOR.choice(np.argwhere(passable), (2, 2000)))


def cases():
    for side in 30, 300:
        yield from graphs(side)
        yield from grids(side)
