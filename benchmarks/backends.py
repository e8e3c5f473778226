"""The NetworkX backend against NetworkX, and the AIMA searches against aima-python."""

import math
import random
from functools import cache, partial

import networkx as nx

import fastsearch as fs
from benchmarks.harness import SEED, aima_search, data, duration, race_calls, report
from fastsearch.integrations import aima


@cache
def roads(kind=nx.DiGraph):
    lines = (data() / "roads" / "bremen_dist.gr").read_text().splitlines()
    graph = kind()
    graph.add_weighted_edges_from(map(int, line.split()[1:]) for line in lines if line[0] == "a")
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


def race_backends(function, graph, pairs, **arguments):
    def run(priority):
        with nx.config.backend_priority(algos=priority):
            return [function(graph, *pair, **arguments) for pair in pairs]

    (ours, found), (theirs, expected) = race_calls(
        partial(run, ["fastsearch"]), partial(run, []), rounds=3
    )
    assert repr(found) == repr(expected)
    return ours, theirs


def compare(work, function, graph, target, count=12, **arguments):
    times = race_backends(function, graph, far_pairs(graph, count), **arguments)
    report(f"{function.__name__}, {work}", *times, "NetworkX", target, count)


def far():
    for function in nx.shortest_path, nx.shortest_path_length, nx.dijkstra_path, nx.astar_path:
        compare("roads", function, roads(), 2.5, weight="weight")
    compare("roads, no weight", nx.shortest_path, roads(), 2.5, 30)
    compare("roads as a multigraph", nx.shortest_path, roads(nx.MultiDiGraph), 2.5, weight="weight")
    compare("200x200 lattice", nx.shortest_path, lattice(), 2.5, 6, weight="weight")
    compare("lattice, math.dist", nx.astar_path, lattice(), 2.5, 6, heuristic=math.dist)


def streets():
    """A small graph as OSMnx makes it."""
    graph = nx.read_graphml(
        data() / "roads" / "barao_geraldo.graphml", node_type=int, force_multigraph=True
    )
    for *_, attributes in graph.edges(data=True):
        attributes["length"] = float(attributes["length"])
    compare("OSMnx streets", nx.shortest_path, graph, 2.5, 200, weight="length")


def functions_and_views():
    def weight(tail, head, attributes):
        return attributes["weight"]

    compare("weight function", nx.shortest_path, roads(), 1, weight=weight)
    view = nx.subgraph_view(roads(), filter_node=lambda node: node % 100)
    compare("filtered view", nx.shortest_path, view, 1, 4, weight="weight")
    compare("reversed view", nx.shortest_path, nx.reverse_view(roads()), 1, weight="weight")


def near():
    pairs = random.Random(SEED).sample([edge for edge in roads().edges if edge[0] != edge[1]], 5000)
    ours, theirs = race_backends(nx.shortest_path, roads(), pairs, weight="weight")
    report("shortest_path, neighbours", ours, theirs, "NetworkX", each=len(pairs))
    same = [(source, source) for source, _ in pairs]
    ours, theirs = race_backends(nx.dijkstra_path_length, roads(), same)
    print(f"  the dispatch alone costs {duration((ours - theirs) / len(same))} more")


def copied():
    graph, pairs = fs.Graph.from_networkx(roads()), far_pairs(roads(), 20)
    (ours, found), (theirs, expected) = race_calls(
        lambda: [graph.solve(*pair).cost for pair in pairs],
        lambda: [nx.bidirectional_dijkstra(roads(), *pair)[0] for pair in pairs],
        rounds=3,
    )
    assert found == expected
    report("Graph.from_networkx, then solve", ours, theirs, "NetworkX", each=len(pairs))


def textbook():
    search = aima_search()

    def compare_on(work, name, problems, target=None):
        def run(module):
            nodes = map(getattr(module, name), problems)
            return [(node.solution(), node.path_cost) for node in nodes]

        (ours, found), (theirs, expected) = race_calls(
            partial(run, aima), partial(run, search), rounds=3
        )
        assert found == expected
        report(f"{name}, {work}", ours, theirs, "AIMA", target, len(problems))

    def puzzles(count, depth):
        boards = fs.Puzzle((3, 3)).random(count, seed=SEED, depth=depth).reshape(count, 9)
        return [search.EightPuzzle(tuple(board)) for board in boards.tolist()]

    for count, depth in (100, 8), (20, 14), (3, 18):
        compare_on(f"8-puzzle, {depth} moves", "astar_search", puzzles(count, depth), 2)
    for name in "uniform_cost_search", "breadth_first_graph_search", "iterative_deepening_search":
        compare_on("8-puzzle, 8 moves", name, puzzles(10, 8))
    towns = search.romania_map.locations
    trips = [
        search.GraphProblem(one, other, search.romania_map) for one in towns for other in towns
    ]
    for name in "astar_search", "uniform_cost_search", "depth_first_graph_search":
        compare_on("Romania", name, trips)


ROWS = [far, streets, functions_and_views, near, copied, textbook]
