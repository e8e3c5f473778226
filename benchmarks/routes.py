"""The named algorithms on roads, grids and Python problems, against packages from PyPI."""

import math
import os
import statistics

import numpy as np

import fastsearch as fs
import fastsearch.reference
from benchmarks.harness import SEED, aima_search, data, duration, race_calls, report, timed


def dijkstra():
    from scipy.sparse import csgraph, csr_array

    arcs = np.loadtxt(data() / "roads" / "bremen_dist.gr", np.int64, usecols=(1, 2, 3))
    graph = fs.Graph.from_edges(arcs, directed=True)
    # SciPy adds parallel arcs up, so it gets only the cheapest of each.
    arcs = arcs[np.argsort(arcs[:, 2], kind="stable")]
    tails, heads, costs = arcs[np.unique(arcs[:, :2], axis=0, return_index=True)[1]].T
    ends = tails.astype(np.int32), heads.astype(np.int32)
    matrix = csr_array((costs.astype(float), ends), shape=(max(graph.nodes) + 1,) * 2)
    pairs = np.random.default_rng(SEED).choice(graph.nodes, (200, 2)).tolist()

    (ours, results), (theirs, expected) = race_calls(
        lambda: [graph.solve(*pair, algorithm="dijkstra") for pair in pairs],
        lambda: [csgraph.dijkstra(matrix, True, start, True)[0][goal] for start, goal in pairs],
        rounds=3,
    )
    assert [result.cost for result in results] == expected
    report("dijkstra, one road query", ours, theirs, "SciPy", 2, len(pairs))


def grid_astar():
    import pyastar2d

    times = []
    for path in sorted((data() / "movingai").glob("*.map")):
        rows = np.array([list(line) for line in path.read_text().split()[7:]])
        passable = np.isin(rows, list(".GS"))
        grid, weights = fs.Grid(passable), np.where(passable, 1, np.inf).astype(np.float32)
        scenarios = np.loadtxt(f"{path}.scen", int, skiprows=1, usecols=(5, 4, 7, 6))
        chosen = np.random.default_rng(SEED).choice(scenarios, 100).tolist()
        pairs = [(tuple(row[:2]), tuple(row[2:])) for row in chosen]
        (ours, paths), (theirs, expected) = race_calls(
            lambda grid=grid, pairs=pairs: [grid.solve(*p, algorithm="astar").path for p in pairs],
            lambda weights=weights, pairs=pairs: [pyastar2d.astar_path(weights, *p) for p in pairs],
            rounds=3,
        )
        assert list(map(len, paths)) == list(map(len, expected))
        report(f"  {path.stem}", ours, theirs, "pyastar2d", each=len(pairs))
        times.append((ours, theirs))
    ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
    report("astar, one grid query, 4 neighbours", ours, theirs, "pyastar2d", 1.5, len(pairs))


def problem():
    import astar
    from simpleai import search

    side = 120
    walls = np.random.default_rng(SEED).random((side, side)) < 0.2
    walls[0] = walls[:, -1] = False
    cells = dict.fromkeys(map(tuple, np.argwhere(~walls).tolist()))
    steps = (-1, 0), (0, -1), (0, 1), (1, 0)
    near = {(y, x): [(y + a, x + b) for a, b in steps if (y + a, x + b) in cells] for y, x in cells}
    weighted = {cell: [(other, 1) for other in others] for cell, others in near.items()}
    start, goal = (0, 0), (side - 1, side - 1)

    def estimate(cell, _=None):
        return math.dist(cell, goal)

    class Maze(search.SearchProblem):
        def actions(self, state):
            return near[state]

        def result(self, state, action):
            return action

        def is_goal(self, state):
            return state == goal

        def heuristic(self, state):
            return estimate(state)

    def through(engine):
        return lambda: engine.Problem(weighted.get).solve(start, goal, heuristic=estimate).path

    peers = {
        "the reference": through(fastsearch.reference),
        "astar": lambda: list(astar.find_path(start, goal, near.get, False, estimate)),
        "simpleai": lambda: search.astar(Maze(start), graph_search=True).path(),
    }
    if os.environ.get("FASTSEARCH_AIMA"):
        textbook = aima_search()

        class TextbookMaze(textbook.Problem):
            actions, result = Maze.actions, Maze.result

        peers["AIMA"] = lambda: textbook.astar_search(
            TextbookMaze(start, goal), lambda node: estimate(node.state)
        ).path()
    (ours, path), *others = race_calls(through(fs), *peers.values(), rounds=3)
    for name, (theirs, other_path) in zip(peers, others, strict=True):
        assert len(path) == len(other_path)
        report("Problem, A* with cheap callbacks", ours, theirs, name, 2)


def graph_scaling():
    import tracemalloc

    for edges in 1_000_000, 10_000_000:
        generator = np.random.default_rng(SEED)
        tails, heads = generator.integers(edges // 4, size=(2, edges))
        costs = generator.integers(50, 100, edges)
        costs[0] = 1

        def build(arrays=(tails, heads, costs)):
            return fs.Graph.from_arrays(*arrays, directed=True)

        ((seconds, graph),) = race_calls(build, rounds=3)
        tracemalloc.start()
        build()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        ends = int(tails[0]), int(heads[0])
        line = f"{edges:>10,} edges: built in {duration(seconds)} and {peak / 1e6:.0f} MB"
        for algorithm in "dijkstra", "auto":
            runs = [timed(lambda: graph.solve(*ends, algorithm=algorithm)) for _ in range(99)]  # noqa: B023
            assert runs[0][1].cost == 1
            typical = statistics.median(run[0] for run in runs)
            line += f"; near {algorithm} {duration(typical)} (first {duration(runs[0][0])})"
        print(line)


ROWS = [dijkstra, grid_astar, problem, graph_scaling]
