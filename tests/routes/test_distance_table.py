"""Tables of distances, and the search to everywhere on graphs, against SciPy."""

import math
import multiprocessing
import os
import pickle
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from road_checks import Roads, any_roads, town

import fastsearch
from fastsearch._core.containers.memory import fail_allocation
from fastsearch._core.graphs import contraction, router
from fastsearch._core.graphs.method import Method
from fastsearch._core.graphs.solver import GraphSolver
from fastsearch._model.distance_table import TableQuery
from fastsearch._model.options import NO_LIMIT, Options

FRACTIONS = [0.1, 0.2, 0.3, 0.7]


def true_table(roads, starts, goals=None, max_cost=None):
    rows = [oracles.scipy_costs(roads.count, roads.arcs, start) for start in starts]
    table = np.reshape(rows, (len(starts), roads.count))[:, slice(None) if goals is None else goals]
    return table if max_cost is None else np.where(table <= max_cost, table, math.inf)


def assert_same(table, expected):
    assert (table.dtype, table.shape) == (np.float64, expected.shape)
    assert table.flags.c_contiguous
    np.testing.assert_allclose(table, expected, rtol=1e-13, equal_nan=False)


@contextmanager
def sweeping(budget):
    """Small budgets leave a core."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            GraphSolver, "choose_table_method", lambda *_: Method(budget, False, NO_LIMIT)
        )
        patch.setattr(contraction, "FREE_SHARE", 10)
        yield


@pytest.fixture
def sweeps(monkeypatch):
    """Has an item for each table that was swept."""
    calls, select = [], router.select
    monkeypatch.setattr(router, "select", lambda *given: calls.append(1) or select(*given))
    return calls


@st.composite
def tables(draw):
    """The limit is often a distance in the table, to the last bit."""
    roads = draw(any_roads())
    nodes = st.lists(st.integers(0, roads.count - 1), max_size=20)
    starts, goals = draw(nodes), draw(st.none() | nodes)
    distances = true_table(roads, starts, goals).ravel().tolist()
    return roads, starts, goals, draw(st.none() | st.sampled_from([0, *distances]))


@given(tables())
def test_a_table_is_scipys(fs, case):
    roads, *query = case
    assert_same(roads.graph(fs).distance_table(*query), true_table(roads, *query))


@given(tables(), st.sampled_from([20, 100, 10**9]))
@settings(max_examples=200)
def test_a_swept_table_is_scipys(case, budget):
    roads, *query = case
    with sweeping(budget):
        assert_same(roads.graph().distance_table(*query), true_table(roads, *query))


@pytest.mark.parametrize("neighbors", [4, 8])
@pytest.mark.parametrize("seed", range(5))
def test_a_table_on_a_grid(fs, neighbors, seed):
    generator = np.random.default_rng(seed)
    costs = generator.choice([0.1, 0.3, 2, math.inf], (5, 6))
    grid, cells = fs.Grid(costs, neighbors), np.argwhere(costs > 0)
    expected = grid.solve_batch(cells.repeat(30, axis=0), np.tile(cells, (30, 1)), paths=False)
    expected = expected.cost.reshape(30, 30)
    starts, goals = generator.integers(30, size=40), generator.integers(30, size=4)
    np.testing.assert_allclose(grid.distance_table(cells[starts]), expected[starts], rtol=1e-9)
    whole = grid.distance_table(cells[starts])[:, goals]
    for limit in math.inf, sys.float_info.max, *np.unique(whole)[1:4]:
        table = grid.distance_table(cells[starts], cells[goals], limit)
        assert_same(table, np.where(whole <= limit, whole, math.inf))


def hard_graphs():
    """Each upsets bands of one width: by costs of every size, a long pile, or a dense wave."""
    generator = np.random.default_rng(0)
    yield town(40, generator.lognormal(0, 8, 500).tolist())
    yield town(40, [0.0, 0.0, 1e-20, 1.0])
    yield town(40, [1e15 + step for step in range(4)] + [0.5] * 30)
    line = [(node, node + 1, 1.0) for node in range(2999)]
    yield Roads(3000, [*line, *((0, node, 1500.5 + node % 700) for node in range(2, 3000))])
    pairs = [(a, b, float((a - b) ** 2)) for a in range(120) for b in range(120)]
    yield Roads(120, pairs)


@pytest.mark.parametrize("roads", list(hard_graphs()))
def test_a_field_comes_nearest_first_and_after_its_parents(roads):
    solver, starts = roads.graph()._solver, np.array([0, 7], np.uint32)
    expected = true_table(roads, starts).min(axis=0)
    middle = np.median(expected[expected < math.inf])
    for limits in {}, {"max_cost": middle}, {"max_expansions": 50}, {"max_memory": 9000}, {}:
        options = Options(NO_LIMIT)._replace(**limits)
        ending, states, costs, parents = solver.distances(starts, False, options)
        assert np.array_equal(costs, expected[states])
        assert np.array_equal(costs, np.sort(expected)[: len(costs)])
        assert ending or len(states) == np.count_nonzero(expected <= min(options.max_cost, 1e300))
        assert "max_expansions" not in limits or len(states) == 51
        assert len(set(states.tolist())) == len(states)
        for place, parent in enumerate(parents.tolist()[2:], 2):
            assert parent < place
            assert costs[parent] + roads.cheapest[states[parent], states[place]] == costs[place]


@given(any_roads(), st.booleans(), st.sampled_from([None, 0, 0.3, 5]), st.data())
def test_a_field_is_scipys(fs, roads, reverse, max_cost, data):
    starts = data.draw(st.sets(st.integers(0, roads.count - 1), min_size=1, max_size=3))
    turned = Roads(roads.count, [(b, a, cost) for a, b, cost in roads.arcs]) if reverse else roads
    expected = true_table(turned, list(starts), None, max_cost).min(axis=0)
    assert np.array_equal(roads.graph(fs).distances(starts, max_cost, reverse).cost, expected)


def test_the_work_decides_between_searches_and_sweeps(sweeps):
    roads = town(40, FRACTIONS)
    graph, nodes = roads.graph(), np.arange(roads.count)
    plain = np.array([graph.distances(start).cost for start in nodes])
    graph.distance_table(nodes[:20])
    graph.distance_table(nodes, max_cost=1)
    graph.distance_table(nodes, nodes[:20])
    assert not sweeps
    assert_same(graph.distance_table(nodes), plain)
    assert_same(graph.prepared().distance_table(nodes[::99], nodes[::77]), plain[::99, ::77])
    assert len(sweeps) == 2
    graph.prepared().distance_table(nodes, max_cost=0.5)
    assert len(sweeps) == 2


def test_a_graph_that_does_not_contract_is_searched_as_it_is(sweeps):
    ends = np.random.default_rng(0).integers(2000, size=(2, 16_000))
    fastsearch.Graph.from_arrays(*ends, directed=True).distance_table(range(200))
    assert not sweeps


def test_near_goals_cost_only_the_search_that_reaches_them():
    nodes = np.arange(200_000)
    solver = fastsearch.Graph.from_arrays(nodes, nodes + 1, directed=False)._solver
    query = TableQuery(np.array([500], np.uint32), np.array([490, 520], np.uint32), False)
    assert solver._try_row(query, Options(NO_LIMIT), 0, NO_LIMIT) < 5000


@pytest.mark.parametrize("goals", [None, [5, 1100, 5]])
def test_threads_and_executors_give_the_same_table(goals):
    graph, starts = town(36, FRACTIONS).graph(), np.arange(1296)[::-1]
    alone = graph.distance_table(starts, goals, 9.0, workers=1)
    assert np.array_equal(graph.distance_table(starts, goals, 9.0, workers=4), alone)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert np.array_equal(graph.distance_table(starts, goals, 9.0, executor=processes), alone)
    with ThreadPoolExecutor(3) as threads:
        for table in threads.map(lambda _: graph.distance_table(starts, goals, 9.0), range(3)):
            assert np.array_equal(table, alone)


def test_an_executor_on_either_engine(fs):
    roads = town(6)
    with ThreadPoolExecutor(2) as threads:
        table = roads.graph(fs).distance_table(range(36), executor=threads)
    assert_same(table, true_table(roads, range(36)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_a_fork_or_a_pickle():
    graph = town(30).graph()
    table = graph.distance_table(range(900))
    assert np.array_equal(pickle.loads(pickle.dumps(graph)).distance_table(range(900)), table)
    if not (child := os.fork()):
        os._exit(int(not np.array_equal(graph.distance_table(range(900)), table)))
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("limit", [{"max_expansions": 9}, {"timeout": 0}, {"max_memory": 2000}])
@pytest.mark.parametrize("goals", [None, [21, 399], range(300)])
def test_a_limit_leaves_entries_undecided_and_none_wrong(fs, limit, goals):
    roads, starts = town(20, directed=False), [21, 45, 200, 310]
    table = roads.graph(fs).distance_table(starts, goals, **limit)
    is_known = ~np.isnan(table)
    assert not is_known.all()
    assert np.array_equal(table[is_known], true_table(roads, starts, goals)[is_known])


def test_a_row_that_needs_all_the_memory_gets_it():
    graph = town(50, directed=False).graph()
    table = graph.distance_table(range(90), max_memory=110_000, workers=2)
    assert np.array_equal(table, graph.distance_table(range(90)))


@pytest.mark.parametrize("budget", [0, 3000])
def test_any_allocation_may_fail(budget):
    roads = town(12)
    expected = true_table(roads, range(20), range(100))
    for number in count(1):
        graph = roads.graph()
        with sweeping(budget):
            fail_allocation(number)
            table = graph.distance_table(range(20), range(100), workers=1)
            has_failed = not fail_allocation(0)
            assert np.array_equal(table[~np.isnan(table)], expected[~np.isnan(table)])
            assert_same(graph.distance_table(range(20), range(100)), expected)
        if not has_failed:
            break
    assert number > 3


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c(ctrl_c, workers):
    ends = np.random.default_rng(0).integers(100_000, size=(2, 500_000))
    graph = fastsearch.Graph.from_arrays(*ends, directed=True, nodes=range(100_000))
    with ctrl_c(0.1):
        while True:
            graph.distance_table(range(90), range(5000), workers=workers)
    assert graph.distance_table(3, 3).tolist() == [[0]]


def test_a_table_too_large_is_refused_with_its_size(fs):
    graph = fs.Graph.from_edges([], directed=True, nodes=range(100_000))
    with pytest.raises(MemoryError, match=r"3,000,000 by 100,000 distances takes 2,400\.0 GB"):
        graph.distance_table(np.zeros(3_000_000, int))


@pytest.mark.parametrize(
    ("starts", "goals"),
    [(np.arange(1600), None), (np.arange(1600) % 900, None), (range(1600), np.arange(1600) % 700)],
)
def test_the_memory_is_the_answer_and_little_else(starts, goals):
    graph = town(40, FRACTIONS).graph()
    tracemalloc.start()
    table = graph.distance_table(starts, goals, max_cost=12.01, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * table.nbytes


def test_labels_and_single_states(fs):
    graph = fs.Graph.from_edges([("a", (1, 2), 2), ((1, 2), "c", 3)], directed=True)
    assert graph.distance_table("a").tolist() == [[0, 2, 5]]
    assert graph.distance_table(iter(["c", "a"]), (1, 2)).tolist() == [[math.inf], [2]]
    assert graph.distance_table([], ["a"]).shape == (0, 1)
    assert fs.Grid([[1, 2]]).distance_table((0, 1)).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"starts": {0, 1}}, TypeError, "starts must be in an order"),
        ({"starts": [0], "goals": [1, 9]}, ValueError, "goal 1 is 9"),
        ({"starts": [0], "max_cost": -1}, ValueError, "max_cost"),
        ({"starts": [0], "algorithm": "bfs"}, TypeError, "no option 'algorithm'"),
        ({"starts": [0]}, ValueError, r"entry \(0, 2\).*2\*\*53"),
    ],
)
def test_bad_input(fs, arguments, error, message):
    graph = fs.Graph.from_edges([(0, 1, 2**52 + 1), (1, 2, 2**52 + 2)], directed=True)
    with pytest.raises(error, match=message):
        graph.distance_table(**arguments)


def test_progress(fs, capsys):
    town(5).graph(fs).distance_table(range(25), progress=True)
    assert "/25" in capsys.readouterr().err


@pytest.mark.parametrize("kind", [np.array, list])
@pytest.mark.parametrize("repeats", [1, 5])
def test_a_mask_is_not_read_as_the_nodes_0_and_1(fs, kind, repeats):
    mask = kind([False, True, True] * repeats)
    graph = fs.Graph.from_edges([(0, 1, 2), (1, 2, 3)], directed=True)
    for ends in (mask, 2), (0, mask):
        for method in graph.distance_table, graph.solve_batch:
            with pytest.raises(TypeError, match="flatnonzero"):
                method(*ends)
    flags = fs.Graph.from_edges([(False, True, 2)], directed=True)
    assert flags.distance_table(mask, True).ravel().tolist() == [2, 0, 0] * repeats
