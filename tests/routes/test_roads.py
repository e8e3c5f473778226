"""`auto` and `prepared()` on graphs, as a user calls them."""

import math
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from road_checks import Roads, any_roads, check_path, town

import fastsearch
from fastsearch import Graph, Status


def published_arcs(path):
    if path.suffix == ".graphml":
        edges = nx.read_graphml(path).edges(data="length")
        return [(int(tail), int(head), float(length)) for tail, head, length in edges]
    lines = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return [tuple(map(int, words[1:])) for words in lines if words[:1] == ["a"]]


@pytest.mark.parametrize("name", ["rome99.gr", "bremen_dist.gr", "barao_geraldo.graphml"])
def test_published_queries(data, name):
    path = data / "roads" / name
    arcs, queries = published_arcs(path), oracles.table(path.with_suffix(".queries.tsv"))
    starts, goals = ([int(row[end]) for row in queries] for end in ("source", "target"))
    costs = [float(row["cost"].replace("unreachable", "inf")) for row in queries]
    graph = Graph.from_edges(arcs, directed=True, nodes=starts + goals)
    prepared = pickle.loads(pickle.dumps(graph.prepared()))
    # Among enough other queries, they are answered by a hierarchy.
    others = np.random.default_rng(0).choice(graph.nodes, (2, 2000)).tolist()
    cheapest = oracles.cheapest_arcs(arcs)
    for results in (
        list(map(graph.solve, starts, goals)),
        list(map(prepared.solve, starts, goals)),
        graph.solve_batch(starts, goals),
        graph.solve_batch(starts + others[0], goals + others[1])[: len(starts)],
        prepared.solve_batch(starts, goals),
    ):
        assert [result.cost for result in results] == pytest.approx(costs, abs=1e-6)
        for result, start, goal in zip(results, starts, goals, strict=True):
            if result.solved:
                check_path(result, start, goal, cheapest)


@given(roads=any_roads(), data=st.data())
def test_auto_finds_shortest_paths(fs, roads, data):
    node = st.integers(0, roads.count - 1)
    queries = data.draw(st.lists(st.tuples(node, node | st.sets(node)), min_size=1, max_size=6))
    starts, goals = map(list, zip(*queries, strict=True))
    graph = roads.graph(fs)
    for space in graph, graph.prepared():
        roads.check_batch(map(space.solve, starts, goals), starts, goals)
        roads.check_batch(space.solve_batch(starts, goals), starts, goals)


@pytest.mark.parametrize("directed", [True, False])
def test_batches_of_every_size_and_shape(directed):
    roads = town(30, [0, 0.1, 0.25, 7.3], directed=directed)
    graph, (starts, goals) = roads.graph(), roads.pairs(1500)
    starts, depots = starts[:100] * 15, set(goals[:9])
    for space in graph, graph.prepared():
        for ends in (
            *[(starts[:count], goals[:count]) for count in (0, 1, 5, 99, 1500)],
            (starts[:3] * 100, goals[:300]),
            (starts, goals[:3] * 500),
            (starts[:200], [depots, 7] * 100),
            (starts[:1] * 200, [depots, {1, 2}] * 100),
        ):
            batch = space.solve_batch(*ends)
            roads.check_batch(batch, *ends)
            costs = space.solve_batch(*ends, paths=False).cost
            np.testing.assert_allclose(costs, batch.cost, rtol=1e-14)


def test_no_path_depends_on_earlier_calls_or_on_threads():
    roads = town(40, [1])
    starts, goals = roads.pairs(6000)
    used = roads.graph()
    for count in 6000, 1, 300, 30, 2500, 200, 6000, 400:
        ends = starts[:count], goals[:count]
        fresh = roads.graph().solve_batch(*ends, workers=1)
        assert np.array_equal(used.solve_batch(*ends, workers=2).states, fresh.states)
        assert used.solve(starts[1], goals[1]) == roads.graph().solve(starts[1], goals[1])


def test_threads_share_one_graph():
    roads = town(30)
    starts, goals = roads.pairs(2000)
    calls = [(starts[:count], goals[:count]) for count in (2000, 3, 300, 1, 2000, 40) * 2]
    for make in roads.graph, lambda: roads.graph().prepared():
        with ThreadPoolExecutor(6) as pool:
            batches = list(pool.map(make().solve_batch, *zip(*calls, strict=True)))
        for batch, ends in zip(batches, calls, strict=True):
            assert np.array_equal(batch.states, make().solve_batch(*ends).states)


def test_each_method_saves_work():
    roads = town(60)
    graph, (starts, goals) = roads.graph(), roads.pairs(3000)

    def work(*ends, space=graph, **options):
        return space.solve_batch(*ends, workers=1, **options).expanded.mean()

    plain = work(starts[:20], goals[:20], algorithm="dijkstra")
    assert work(starts[:20], goals[:20]) < 0.8 * plain
    assert work(starts, goals) < 0.2 * plain
    assert work(starts[:20], goals[:20], space=graph.prepared()) < 0.2 * plain
    for ends in (starts[0], goals), (starts, goals[0]), (starts, set(goals[:4])):
        assert work(*ends) * 3000 <= len(graph)
    assert work(starts[:100] * 30, np.repeat(goals[:30], 100)) < 0.05 * plain


def test_near_queries_build_nothing():
    line = np.arange(200_000)
    graph = Graph.from_arrays(line[:-1], line[1:], directed=True)
    assert graph.solve(5, 25).cost == 20
    assert (graph.solve_batch(line[:5000], line[:5000] + 9).cost == 9).all()
    survey = graph._solver._network
    assert (graph._solver._kept, survey._backward, survey._components) == (None, None, None)


def test_near_queries_with_one_start_share_a_search():
    line = np.arange(200_000)
    graph = Graph.from_arrays(line[:-1], line[1:], directed=False)
    batch = graph.solve_batch(1000, line[800:1200], workers=1)
    assert np.array_equal(batch.cost, abs(line[800:1200] - 1000))
    assert batch.expanded.sum() <= 400


@pytest.mark.parametrize("bridges", [[], [(10_000, 0, 1)]])
def test_components_rule_out_a_route_between_two_towns(bridges):
    arcs = town(100, directed=False).arcs
    arcs += [(tail + 10_000, head + 10_000, cost) for tail, head, cost in arcs] + bridges
    graph = Roads(20_000, arcs).graph()
    assert graph.solve(5050, 15_050, algorithm="dijkstra").expanded > 9000
    for space, most in (graph, 1000), (graph.prepared(), 0):
        result = space.solve(5050, {15_050, 15_051})
        assert (result.status, result.cost) == (Status.UNREACHABLE, math.inf)
        assert result.expanded <= most


@pytest.mark.parametrize(("nodes", "arcs"), [(1500, 9000), (150, 15_000), (300, 70_000)])
def test_graphs_that_do_not_contract_stay_small(nodes, arcs):
    rows = np.random.default_rng(0).integers((0, 0, 50), (nodes, nodes, 99), (arcs, 3))
    roads = Roads(nodes, map(tuple, rows.tolist()))
    graph, ends = roads.graph(), roads.pairs(5)
    prepared = graph.prepared()
    assert len(pickle.dumps(prepared)) < 6 * len(pickle.dumps(graph))
    roads.check_batch(prepared.solve_batch(*ends), *ends)


@pytest.mark.parametrize("prepare", [False, True])
def test_integer_totals_are_exact_or_refused(fs, prepare):
    edges = oracles.edges(f"S>A {2**52}, A>B {2**52 - 3}, B>G 2, B>C 1, C>G 0, G>H 1, H>I 1")
    graph = fs.Graph.from_edges(edges, directed=True)
    graph = graph.prepared() if prepare else graph
    assert graph.solve("S", "G").path == list("SABCG")
    costs = graph.solve_batch("S", ["G", "H"], paths=False).cost
    assert costs.tolist() == [2**53 - 2, 2**53 - 1]
    assert graph.solve("S", "H", max_cost=2**53 - 2).status == Status.LIMIT
    with pytest.raises(ValueError, match="cannot hold"):
        graph.solve("S", "I")
    with pytest.raises(ValueError, match="cannot hold"):
        graph.solve_batch("S", ["G", "I"], paths=False)


def test_graphs_with_no_edges_prepare(fs):
    assert len(fs.Graph.from_edges([], directed=True).prepared().solve_batch([], [])) == 0
    graph = fs.Graph.from_edges([], directed=False, nodes="AB").prepared()
    assert graph.solve_batch("A", ["A", "B"]).paths == [["A"], None]


def test_named_algorithms_ignore_the_preparation():
    graph = town(10, [1]).graph()
    for algorithm in "dijkstra", "bfs":
        expected = graph.solve(0, 88, algorithm=algorithm)
        assert graph.prepared().solve(0, 88, algorithm=algorithm) == expected


def test_a_pickle_keeps_the_work(monkeypatch):
    prepared = town(20).graph().prepared()
    monkeypatch.delattr(fastsearch._core.graphs.solver, "contract")
    assert pickle.loads(pickle.dumps(prepared)).solve(0, 399) == prepared.solve(0, 399)


def test_a_preparation_in_another_format_is_made_again():
    prepared = town(20).graph().prepared()
    old = pickle.loads(pickle.dumps(prepared))
    old._prepared = {"format": 0, "hierarchy": "of another layout"}
    with pytest.warns(UserWarning, match="prepared by another version"):
        assert old.solve(0, 399) == prepared.solve(0, 399)
    assert pickle.loads(pickle.dumps(old)).solve(0, 399) == prepared.solve(0, 399)


def test_preparing_shows_progress_if_asked(capsys):
    graph = town(10).graph()
    graph.prepared()
    assert capsys.readouterr().err == ""
    graph.prepared(progress=True)
    assert "preparing" in capsys.readouterr().err


@pytest.mark.parametrize("in_a_batch", [False, True])
def test_ctrl_c_stops_contraction(ctrl_c, in_a_batch):
    cells = np.arange(250_000).reshape(500, 500)
    tails, heads = np.r_[cells[:-1], cells.T[:-1]].ravel(), np.r_[cells[1:], cells.T[1:]].ravel()
    graph = Graph.from_arrays(tails, heads, directed=False)
    ends = np.random.default_rng(0).integers(0, cells.size, (2, 20_000))
    work = (lambda: graph.solve_batch(*ends)) if in_a_batch else graph.prepared
    began = time.process_time()
    with ctrl_c(0.3):
        work()
    assert time.process_time() - began < 1  # all of it takes many seconds
    assert graph.solve(0, 1002).cost == 4


SHORT_OF_MEMORY = """
import resource, numpy as np, fastsearch as fs
line = np.arange(1_000_000)
graph = fs.Graph.from_arrays(line[:-1], line[1:], directed=True)
fs.Graph.from_edges([(0, 1)], directed=True).prepared()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 60_000_000, -1))
try:
    graph.prepared()
except MemoryError as error:
    print(error, graph.solve(3, 10).cost)
"""


@pytest.mark.skipif(
    sys.platform != "linux" or "ASAN_OPTIONS" in os.environ, reason="limits the address space"
)
def test_preparing_without_enough_memory_fails_cleanly():
    done = subprocess.run([sys.executable, "-c", SHORT_OF_MEMORY], capture_output=True, text=True)
    assert done.stdout == "there is not enough memory to prepare this graph 7.0\n"
