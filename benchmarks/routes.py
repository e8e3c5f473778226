"""A search on a Python problem against other packages, and graphs of many edges."""

import heapq
import math
import os
import statistics

import numpy as np

import fastsearch as fs
import fastsearch.reference
from benchmarks.harness import (
    SEED,
    aima_search,
    duration,
    megabytes,
    race_calls,
    report,
    report_alone,
    timed,
)


def plain_astar(successors, start, goal, estimate):
    """The loop that a user would otherwise write, for a goal that can be reached."""
    queue, costs, parents = [(estimate(start), 0, start)], {start: 0}, {start: None}
    while True:
        _, cost, state = heapq.heappop(queue)
        if state == goal:
            break
        if cost > costs[state]:
            continue
        for successor, step in successors(state):
            if (total := cost + step) < costs.get(successor, math.inf):
                costs[successor], parents[successor] = total, state
                heapq.heappush(queue, (total + estimate(successor), total, successor))
    path = [goal]
    while path[-1] != start:
        path.append(parents[path[-1]])
    return path[::-1]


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
        "`astar`": lambda: list(astar.find_path(start, goal, near.get, False, estimate)),
        "simpleai": lambda: search.astar(Maze(start), graph_search=True).path(),
    }
    if os.environ.get("FASTSEARCH_AIMA"):
        textbook = aima_search()

        class TextbookMaze(textbook.Problem):
            actions, result = Maze.actions, Maze.result

        peers["AIMA"] = lambda: textbook.astar_search(
            TextbookMaze(start, goal), lambda node: estimate(node.state)
        ).path()
    (ours, path), (plain, same) = race_calls(
        through(fs), lambda: plain_astar(weighted.get, start, goal, estimate), rounds=9
    )
    times, paths = zip(*race_calls(*peers.values(), rounds=2), strict=True)
    assert {len(other) for other in (same, *paths)} == {len(path)}
    report("`Problem`, A* with cheap callbacks", ours, *min(zip(times, peers, strict=True)))
    report("the same", ours, plain, "a `heapq` loop")


def graph_scaling():
    import tracemalloc

    for edges in 1_000_000, 10_000_000:
        generator = np.random.default_rng(SEED)
        tails, heads = generator.integers(edges // 4, size=(2, edges))
        costs = generator.integers(50, 100, edges)
        costs[0] = 1

        def build(arrays=(tails, heads, costs)):
            return fs.Graph.from_arrays(*arrays, directed=True)

        ((seconds, graph),) = race_calls(build, rounds=2)
        tracemalloc.start()
        build()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        ends = int(tails[0]), int(heads[0])
        runs = [timed(lambda: graph.solve(*ends).path) for _ in range(99)]  # noqa: B023
        assert runs[0][1] == list(ends)
        typical = duration(statistics.median(run[0] for run in runs))
        detail = f", in {megabytes(peak)}; then {typical} between neighbours"
        report_alone(f"a `Graph` of {edges:,} edges from arrays", seconds, detail=detail)


ROWS = [problem, graph_scaling]
