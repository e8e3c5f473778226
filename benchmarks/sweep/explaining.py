"""Traces, comparisons and checks of heuristics."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.sweep.common import GENERATOR, field, lattice, repeated


def traces(name, space, inputs, times):
    def solved(trace):
        return lambda: [space.solve(*inputs, algorithm="astar", trace=trace) for _ in range(times)]

    trace = solved(True)()[0].trace
    rows = trace.rows(lists=False)

    def stored():
        """Seven numbers for each node that was taken or is still in OPEN."""
        return [np.full(len(rows) + rows[-1]["open_size"], 0.0) for _ in range(7)]

    yield f"{name}, traced", solved(True), lambda: (solved(False)(), repeated(stored, times)())
    yield (
        f"{name}, a trace's rows",
        lambda: [result.trace.rows(lists=False) for result in solved(True)()],
        lambda: (solved(True)(), repeated(lambda: [dict(row.items()) for row in rows], times)()),
    )
    algorithms = "greedy", "astar"
    yield (
        f"{name}, compare",
        repeated(lambda: fs.compare(space, *inputs, algorithms=algorithms), times),
        repeated(lambda: [space.solve(*inputs, algorithm=name) for name in algorithms], times),
    )


def graph_checks(side):
    tails, heads, costs = lattice(side)
    points = GENERATOR.random((side * side, 2))
    graph = fs.Graph.from_arrays(tails, heads, costs, directed=False, positions=points)

    def h():
        return np.abs(points - points[0]).sum(axis=1)

    def distances():
        ends = tails.astype(np.int32), heads.astype(np.int32)
        return dijkstra(csr_array((costs * 1.0, ends), (side * side,) * 2), False, 0)

    def falls():
        values = h()
        return values[tails] > costs + values[heads], values[heads] > costs + values[tails]

    name = f"graph of {len(tails):,} edges"
    yield (
        f"{name}, check_admissible",
        lambda: fs.check_admissible(graph, "manhattan", 0),
        lambda: h() > distances(),
    )
    yield f"{name}, check_consistent", lambda: fs.check_consistent(graph, "manhattan", 0), falls


def grid_checks(side):
    costs = GENERATOR.integers(1, 9, (side, side))
    grid = fs.Grid(costs)

    def by_hand():
        one, other = (part.astype(np.int32) for part in lattice(side)[:2])
        tails, heads = np.concatenate([one, other]), np.concatenate([other, one])
        backwards = csr_array((costs.take(heads) * 1.0, (heads, tails)))
        return np.indices(costs.shape).sum(axis=0).ravel() > dijkstra(backwards, indices=0)

    yield (
        f"grid {side}x{side}, check_admissible",
        lambda: fs.check_admissible(grid, "manhattan", (0, 0)),
        by_hand,
    )


def puzzle_checks():
    puzzle = fs.Puzzle((3, 3))
    boards = puzzle.random(181_440, seed=SEED)
    farthest = puzzle.random(1, depth=31)[0]

    def floor():
        return puzzle.solve(farthest, algorithm="bfs"), puzzle.heuristic(boards)

    for check in fs.check_admissible, fs.check_consistent:
        yield f"3x3, {check.__name__}", lambda check=check: check(puzzle, "manhattan"), floor


def cases():
    puzzle = fs.Puzzle((3, 3))
    for depth, times in (8, 200), (28, 10):
        board = puzzle.random(1, seed=SEED, depth=depth)[0]
        yield from traces(f"3x3 at depth {depth}", puzzle, [board], times)
    for side, times in (30, 50), (300, 1):
        corners = (0, 0), (side - 1, side - 1)
        yield from traces(f"grid {side}x{side}", fs.Grid(field(side)), corners, times)
        yield from graph_checks(side)
        yield from grid_checks(side)
    yield from puzzle_checks()
