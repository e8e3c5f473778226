"""Building graphs and grids, and asking them for routes and distances."""

from copy import copy
from functools import partial

import networkx as nx
import numpy as np
from scipy.sparse import coo_array, csgraph, triu

import fastsearch as fs
from benchmarks.sweep.common import GENERATOR, field, lattice, single_calls
from fastsearch.integrations.scipy import dijkstra, shortest_path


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


def fields(name, space, starts):
    """Against the rows of a table, which need no order and no paths."""
    ends = [tuple(end.tolist()) if end.ndim else int(end) for end in starts[:10]]
    for kind, options in ("to all", {}), ("within 9", {"max_cost": 9}):
        yield (
            f"{name}, distances {kind}",
            lambda options=options: [space.distances(end, **options).cost for end in ends],
            lambda options=options: space.distance_table(ends, workers=1, **options),
        )
    yield (
        f"{name}, distances in reverse",
        lambda: space.distances(ends[0], reverse=True).cost,
        lambda: space.distances(ends[0]).cost,
    )
    yield (
        f"{name}, distances from the nearest of 10",
        lambda: space.distances(set(ends)).cost,
        lambda: space.distances(ends[0]).cost,
    )
    yield (
        f"{name}, a table of one row",
        lambda: space.distance_table(ends[0]),
        lambda: space.distances(ends[0]).cost,
    )


def scipy_calls(name, matrix, starts):
    """The floor is SciPy itself, so every ratio should be below 1."""
    one, upper = {"indices": starts[0]}, triu(matrix, format="csr")
    calls = {
        "one source": (matrix, one),
        "predecessors": (matrix, one | {"return_predecessors": True}),
        "unweighted": (matrix, one | {"unweighted": True}),
        "a small limit": (matrix, one | {"limit": 99}),
        "a small limit, unweighted": (matrix, one | {"limit": 3, "unweighted": True}),
        "a small limit, undirected": (upper, one | {"limit": 99, "directed": False}),
        "a small limit, 50 sources": (matrix, {"indices": starts, "limit": 99}),
        "a small limit, 200 sources": (matrix, {"indices": np.tile(starts, 4), "limit": 99}),
        "a small limit, by columns": (matrix.tocsc(), one | {"limit": 99}),
        "undirected": (upper, one | {"directed": False}),
        "the nearest of 50": (matrix, {"indices": starts, "min_only": True}),
    }
    if matrix.shape[0] < 2000:
        calls["dense"] = matrix.toarray(), one
        yield (
            f"{name}, SciPy's all pairs",
            *(partial(run, matrix) for run in (shortest_path, csgraph.shortest_path)),
        )
    for kind, (graph, options) in calls.items():
        runs = (partial(run, graph, **options) for run in (dijkstra, csgraph.dijkstra))
        yield f"{name}, SciPy's dijkstra, {kind}", *runs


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
    yield from fields(f"graph of {size}", graph, starts)
    yield from scipy_calls(f"graph of {size}", matrix.astype(float), starts)
    yield (
        f"graph of {size}, SciPy's dijkstra",
        lambda: dijkstra(matrix, indices=starts),
        lambda: graph.distance_table(starts),
    )
    yield from many_queries(f"graph of {size}", graph, GENERATOR.integers(side**2, size=(2, 2000)))


def cost_rasters(name, costs, starts, goals):
    mean, enter = (fs.Grid(costs, 8, step=step) for step in ("mean", "enter"))
    yield from fields(f"{name} of mean costs", mean, starts)
    jobs = {
        "routes": lambda grid: list(map(grid.solve, starts, goals)),
        "a table": lambda grid: grid.distance_table(starts, goals, workers=1),
        "preparing": lambda grid: grid.prepared(),
    }
    for kind, job in jobs.items():
        yield (
            f"{name} of mean costs, {kind}",
            lambda job=job: job(copy(mean)),
            lambda job=job: job(copy(enter)),
        )
    for count in 1, 50:
        cells = GENERATOR.integers(len(costs), size=(count, 2))
        yield (
            f"{name}, an edit of {count}",
            lambda cells=cells: enter.with_costs(cells, 5),
            lambda: fs.Grid(costs, 8),
        )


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
    yield from fields(name, grid, starts)
    yield from cost_rasters(name, costs, starts[:10], goals[:10])
    batch = grid.solve_batch(starts, goals)
    yield (
        f"{name}, paths as lists",
        lambda: [result.path for result in batch],
        lambda: list(map(tuple, batch.states.tolist())),
    )
    yield from many_queries(name, grid, GENERATOR.choice(np.argwhere(passable), (2, 2000)))


def cases():
    for side in 32, 300:
        yield from graphs(side)
        yield from grids(side)
