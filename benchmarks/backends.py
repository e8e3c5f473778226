"""The NetworkX backend against NetworkX, and the AIMA searches against aima-python."""

import math
import random
import subprocess
import sys
from functools import cache, partial
from unittest import mock

import networkx as nx
import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, aima_search, race_calls, report, report_alone
from benchmarks.inputs import ROADS, public, road_arcs
from fastsearch.integrations import aima


@cache
def roads(kind=nx.DiGraph):
    graph = kind()
    graph.add_weighted_edges_from(np.column_stack(road_arcs()).tolist())
    return graph


@cache
def lattice(side=200):
    graph = nx.grid_2d_graph(side, side)
    draw = random.Random(SEED)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = draw.uniform(1, 2)
    return graph


def far_pairs(graph, count):
    components = (
        nx.strongly_connected_components if graph.is_directed() else nx.connected_components
    )
    nodes = sorted(max(components(graph), key=len))
    draw = random.Random(SEED)
    return [draw.sample(nodes, 2) for _ in range(count)]


def through_backend(function, graph, pairs, **arguments):
    with nx.config.backend_priority(algos=["fastsearch"]):
        return [function(graph, *pair, **arguments) for pair in pairs]


def no_backends():
    """As if none were installed: any that is slows the dispatch of every call, even when unused."""
    dispatcher = nx.utils.backends._dispatchable
    return mock.patch.object(dispatcher, "__call__", dispatcher._call_if_no_backends_installed)


def without_backends(function, graph, pairs, **arguments):
    with no_backends():
        return [function(graph, *pair, **arguments) for pair in pairs]


def compare(work, function, graph, pairs, **arguments):
    """`pairs` may be how many to draw."""
    if isinstance(pairs, int):
        pairs = far_pairs(graph, pairs)
    (ours, found), (theirs, expected) = race_calls(
        partial(through_backend, function, graph, pairs, **arguments),
        partial(without_backends, function, graph, pairs, **arguments),
        rounds=2,
    )
    assert repr(found) == repr(expected)
    report(f"`nx.{function.__name__}`, {work}", ours, theirs, "NetworkX", each=len(pairs))


def far():
    pairs = far_pairs(roads(), 20)
    for function in nx.shortest_path, nx.shortest_path_length, nx.dijkstra_path, nx.astar_path:
        compare(ROADS, function, roads(), pairs, weight="weight")
    compare("no weight", nx.shortest_path, roads(), 30)
    compare("as a multigraph", nx.shortest_path, roads(nx.MultiDiGraph), pairs, weight="weight")
    compare("a 200x200 lattice", nx.shortest_path, lattice(), 6, weight="weight")
    compare("the lattice with `math.dist`", nx.astar_path, lattice(), 6, heuristic=math.dist)


def streets():
    """A small graph as OSMnx makes it."""
    graph = nx.read_graphml(
        public("roads/barao_geraldo.graphml"), node_type=int, force_multigraph=True
    )
    for *_, attributes in graph.edges(data=True):
        attributes["length"] = float(attributes["length"])
    compare("OSMnx streets", nx.shortest_path, graph, 100, weight="length")


def functions_and_views():
    def weight(tail, head, attributes):
        return attributes["weight"]

    compare("a weight function", nx.shortest_path, roads(), 12, weight=weight)
    view = nx.subgraph_view(roads(), filter_node=lambda node: node % 100)
    compare("a filtered view", nx.shortest_path, view, 4, weight="weight")
    subgraph = roads().subgraph(view)
    compare("a subgraph view", nx.shortest_path, subgraph, far_pairs(view, 4), weight="weight")
    compare("a reversed view", nx.shortest_path, nx.reverse_view(roads()), 12, weight="weight")


def near():
    pairs = random.Random(SEED).sample([edge for edge in roads().edges if edge[0] != edge[1]], 5000)
    compare("between neighbours", nx.shortest_path, roads(), pairs, weight="weight")
    same = [(source, source) for source, _ in pairs]
    compare("a node to itself: all dispatch", nx.dijkstra_path_length, roads(), same)


def dispatch():
    """Calls that our searches never see. NetworkX spends the time in choosing a backend."""
    graph, pairs = nx.path_graph(5), [(0, 4)] * 5000
    compare("5 nodes, which the backend declines", nx.dijkstra_path_length, graph, pairs)
    (ours, found), (theirs, expected) = race_calls(
        lambda: [nx.dijkstra_path_length(graph, *pair) for pair in pairs],
        partial(without_backends, nx.dijkstra_path_length, graph, pairs),
    )
    assert found == expected
    report("the same, installed but not turned on", ours, theirs, "NetworkX", each=len(pairs))


def first_search():
    code = """
import time, networkx as nx
began = time.perf_counter()
assert nx.has_path(nx.path_graph(30), 0, 29, backend="fastsearch")
print(time.perf_counter() - began)
"""
    seconds = min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))
    report_alone("a process's first search, which loads fastsearch and NumPy", seconds)


def copied():
    graph, pairs = fs.Graph.from_networkx(roads()), far_pairs(roads(), 20)
    (ours, found), (theirs, expected) = race_calls(
        lambda: [((result := graph.solve(*pair)).cost, result.path) for pair in pairs],
        partial(without_backends, nx.bidirectional_dijkstra, roads(), pairs),
        rounds=2,
    )
    assert [cost for cost, _ in found] == [cost for cost, _ in expected]
    work = "a route on a copy that `Graph.from_networkx` has made"
    report(work, ours, theirs, "NetworkX", each=len(pairs))


def textbook():
    search = aima_search()

    def compare_on(work, name, problems):
        def run(module):
            nodes = map(getattr(module, name), problems)
            return [(node.solution(), node.path_cost) for node in nodes]

        (ours, found), (theirs, expected) = race_calls(
            partial(run, aima), partial(run, search), rounds=2
        )
        assert found == expected
        report(f"AIMA's `{name}`, {work}", ours, theirs, "AIMA", each=len(problems))

    def puzzles(count, depth):
        boards = fs.Puzzle((3, 3)).random(count, seed=SEED, depth=depth).reshape(count, 9)
        return [search.EightPuzzle(tuple(board)) for board in boards.tolist()]

    for count, depth in (100, 8), (3, 18):
        compare_on(f"8-puzzle, {depth} moves", "astar_search", puzzles(count, depth))
    for name in "uniform_cost_search", "breadth_first_graph_search", "iterative_deepening_search":
        compare_on("8-puzzle, 8 moves", name, puzzles(10, 8))
    towns = search.romania_map.locations
    trips = [
        search.GraphProblem(one, other, search.romania_map) for one in towns for other in towns
    ]
    for name in "astar_search", "uniform_cost_search", "depth_first_graph_search":
        compare_on("Romania", name, trips)


ROWS = [far, streets, functions_and_views, near, dispatch, first_search, copied, textbook]
