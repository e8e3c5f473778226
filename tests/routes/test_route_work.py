"""The work of a batch on a graph or grid grows no faster than the job. It is counted, not timed."""

import concurrent.futures
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastsearch
from fastsearch import Status

SIDE = 120
CELLS = SIDE * SIDE


def hills(neighbors=4):
    return fastsearch.Grid(np.random.default_rng(0).integers(1, 10, (SIDE, SIDE)), neighbors)


def cells(count, seed=1):
    return list(map(tuple, np.random.default_rng(seed).integers(0, SIDE, (count, 2)).tolist()))


def lattice(directed):
    """Its labels are its indices. If directed, every edge leads down or right."""
    nodes = np.arange(CELLS).reshape(SIDE, SIDE)
    tails = np.concatenate([nodes[:-1], nodes.T[:-1]]).ravel()
    heads = np.concatenate([nodes[1:], nodes.T[1:]]).ravel()
    costs = np.random.default_rng(0).integers(1, 10, len(tails))
    return fastsearch.Graph.from_arrays(tails, heads, costs, directed=directed, nodes=range(CELLS))


def nodes(count, seed=1):
    return np.random.default_rng(seed).choice(CELLS, count, replace=False).tolist()


def assert_as_dijkstra(batch, space, starts, goals, step=20):
    expected = space.solve_batch(starts[::step], goals[::step], algorithm="dijkstra")
    np.testing.assert_allclose(batch.cost[::step], expected.cost, rtol=1e-9)


class Recording(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(1)
        self.chunks = []

    def submit(self, function, chunk, space):
        self.chunks.append(chunk)
        return super().submit(function, chunk, space)


@pytest.mark.parametrize("neighbors", [4, 8])
@pytest.mark.parametrize("dear", [1e20, 1e200])
@pytest.mark.parametrize("first", [20, 3])
def test_costs_that_dwarf_others_expand_no_cell_twice(neighbors, dear, first):
    costs = np.random.default_rng(0).uniform(1, 2, (50, 50))
    costs[:, 20:] = costs[:, first] = dear
    grid, goal = fastsearch.Grid(costs, neighbors), (49, 49)
    starts = [(row, 0) for row in range(16)]
    limit = {"max_memory": 20_000_000}
    batch = grid.solve_batch(starts, goal, **limit)
    prepared = grid.prepared()
    for start, result in zip(starts, batch, strict=True):
        plain = grid.solve(start, goal)
        for found in result, prepared.solve(start, goal, **limit):
            assert found.cost == pytest.approx(plain.cost, rel=1e-12)
            assert found.expanded <= costs.size
            assert len(found.path) <= 120  # no wandering where steps are too cheap to count


@pytest.mark.parametrize("kind", ["grid", "graph"])
@pytest.mark.parametrize("shape", ["to one", "from one", "from three", "to three", "one to sets"])
def test_few_distinct_ends_take_one_search_each(kind, shape):
    space, states = (hills(8), cells) if kind == "grid" else (lattice(False), nodes)
    few, many = states(3 if "three" in shape else 1, seed=2), states(300)
    starts, goals = few * (300 // len(few)), many
    if shape.startswith("to"):
        starts, goals = goals, starts
    if shape == "one to sets":
        goals = list(map(set, zip(many, states(300, seed=3), strict=True)))
    local = space.solve_batch(starts, goals, workers=1)
    assert_as_dijkstra(local, space, starts, goals)
    with Recording() as executor:
        remote = space.solve_batch(starts, goals, executor=executor)
    assert remote.paths == local.paths
    assert len(executor.chunks) <= len(few)
    assert max(local.expanded.sum(), remote.expanded.sum()) <= len(few) * CELLS


def test_a_table_of_costs_on_a_grid_takes_one_search_a_row():
    grid, starts, goals = hills(), cells(12, seed=2) * 200, cells(2400)
    for space in grid, grid.prepared():
        batch = space.solve_batch(starts, goals, paths=False, workers=1)
        assert_as_dijkstra(batch, grid, starts, goals, step=101)
        assert batch.expanded.sum() <= 12 * CELLS


def test_a_shared_search_on_a_grid_keeps_to_the_limits():
    grid, goals = hills(), cells(200)
    free = grid.solve_batch((0, 0), goals, workers=1)
    near = grid.solve_batch((0, 0), goals, max_cost=250, workers=1)
    assert np.array_equal(near.solved, free.cost <= 250)
    assert near.expanded.sum() < 0.5 * CELLS
    small = grid.solve_batch((0, 0), goals, max_memory=50_000)
    assert set(small.status.tolist()) == {Status.SOLVED, Status.LIMIT}
    assert np.array_equal(small.cost[small.solved], free.cost[small.solved])


@pytest.mark.parametrize("limit", [math.inf, 6])
def test_every_node_of_a_one_way_lattice_to_a_large_set(limit):
    graph, starts, goals = lattice(True), list(range(CELLS)), set(nodes(CELLS // 10))
    batch = graph.solve_batch(starts, goals, max_cost=limit, workers=1)
    expected = graph.solve_batch(starts, goals, algorithm="dijkstra").cost
    assert np.array_equal(batch.status == Status.UNREACHABLE, expected == math.inf)
    assert np.array_equal(batch.cost[batch.solved], expected[batch.solved])
    assert np.array_equal(batch.solved, (expected <= limit) & (expected < math.inf))
    assert batch.generated.sum() <= 3 * CELLS


def test_a_large_set_is_labelled_once_among_other_queries():
    graph, large = lattice(False).prepared(), set(nodes(5000))
    starts = nodes(200, seed=2)
    goals = [large if row % 2 else goal for row, goal in enumerate(nodes(200, seed=3))]
    batch = graph.solve_batch(starts, goals, workers=1)
    assert_as_dijkstra(batch, graph, starts, goals, step=7)
    assert batch.generated[1::2].sum() < 20 * CELLS


def test_a_chunk_carries_only_its_own_goals():
    grid, first, last = hills(), set(cells(5, seed=2)), set(cells(5, seed=3))
    goals = [first, *cells(400), last]
    for row in range(3, len(goals), 3):
        goals[row] = first
    starts = cells(len(goals), seed=4)
    with Recording() as executor:
        batch = grid.solve_batch(starts, goals, executor=executor, algorithm="astar")
    assert list(batch) == list(grid.solve_batch(starts, goals, algorithm="astar"))
    for chunk in executor.chunks:
        assert len(chunk.queries.goals) <= len(chunk.queries.starts) + 10


def test_subinterpreters_are_refused_with_the_reason(fs, monkeypatch):
    if not hasattr(concurrent.futures, "InterpreterPoolExecutor"):  # before Python 3.14
        stand_in = type("InterpreterPoolExecutor", (ThreadPoolExecutor,), {})
        monkeypatch.setattr(concurrent.futures, stand_in.__name__, stand_in, raising=False)
    with (
        concurrent.futures.InterpreterPoolExecutor(1) as executor,
        pytest.raises(TypeError, match=r"NumPy.*ProcessPoolExecutor"),
    ):
        fs.Grid([[1, 1]]).solve_batch([(0, 0)], (0, 1), executor=executor)
