"""Runs of NetworkX calls on a town's streets: with our backend, with rustnx, and with neither.

Every run is on a new graph object, so it pays for whatever copy its backend makes. Our copy needs
Python 3.12 or later.
"""

import gc
import importlib
import math
import operator
import random
from functools import cache, partial
from itertools import islice, pairwise

import networkx as nx
import numpy as np

from benchmarks import road_graphs
from benchmarks.backends import no_backends
from benchmarks.harness import SEED, Unavailable, print_row, race, report, timed
from benchmarks.inputs import has_public, public

_TOWN = "roads/barao_geraldo.graphml"
LENGTH = {"weight": "length"}


@cache
def streets():
    """A strongly connected multigraph, as OSMnx makes them."""
    if has_public(_TOWN):
        graph = nx.read_graphml(public(_TOWN), node_type=int, force_multigraph=True)
    else:
        graph = nx.MultiDiGraph()
        arcs = np.column_stack(road_graphs.road_like(3000, np.random.default_rng(SEED)))
        graph.add_weighted_edges_from(arcs.tolist(), "length")
    for *_, attributes in graph.edges(data=True):
        attributes["length"] = float(attributes["length"])
    return graph.subgraph(max(nx.strongly_connected_components(graph), key=len)).copy()


@cache
def district():
    """The 600 nodes nearest to one, without parallel edges."""
    nearest = nx.single_source_dijkstra_path_length(streets(), nodes(1)[0], **LENGTH)
    return nx.DiGraph(streets().subgraph(islice(nearest, 600)))


def nodes(count):
    return random.Random(SEED).choices(list(streets()), k=count)


def pairs(count):
    ends = nodes(2 * count)
    return list(zip(ends[::2], ends[1::2], strict=True))


def run(backend, job, graph):
    graph = graph.copy()
    gc.collect()
    turned_on = nx.config.backend_priority(algos=[backend]) if backend else no_backends()
    with turned_on, nx.config(warnings_to_ignore={"cache"}):
        return timed(partial(job, graph))


def compare(work, job, graph, peer=None, is_same=operator.eq, rounds=5):
    """Against another backend, or else NetworkX. Both must give the same answers."""
    if peer:
        importlib.import_module(peer)
    runners = [partial(run, backend, job, graph) for backend in ("fastsearch", peer)]
    (ours, found), (theirs, expected) = race(*runners, rounds=rounds)
    assert is_same(found, expected)
    report(work, ours, theirs, peer or "NetworkX")


def is_close(ours, theirs):
    return list(ours) == list(theirs) and all(map(math.isclose, ours.values(), theirs.values()))


def routes():
    for count in 100, 2000:
        queries = pairs(count)

        def job(graph, queries=queries):
            return [nx.shortest_path(graph, *pair, **LENGTH) for pair in queries]

        compare(f"{count:,} calls of `nx.shortest_path`", job, streets(), "rustnx", rounds=7)


def one_to_all():
    sources = nodes(20)

    def job(graph):
        return [nx.single_source_dijkstra_path_length(graph, node, **LENGTH) for node in sources]

    compare("20 of `nx.single_source_dijkstra_path_length`", job, streets(), "rustnx")


def all_sources():
    def all_pairs(graph):
        return dict(nx.all_pairs_dijkstra_path_length(graph, **LENGTH))

    compare("`nx.all_pairs_dijkstra_path_length`, 600 nodes", all_pairs, district(), "rustnx")
    for function, options in (
        (nx.closeness_centrality, {"distance": "length"}),
        (nx.betweenness_centrality, LENGTH),
        (nx.edge_betweenness_centrality, LENGTH),
    ):
        work = f"`nx.{function.__name__}`, 600 nodes"
        compare(work, partial(function, **options), district(), "rustnx", is_close)


def nearest_site():
    sites = nodes(40)

    def job(graph):
        groups = (sites[first : first + 20] for first in range(20))
        return [nx.multi_source_dijkstra_path_length(graph, group, **LENGTH) for group in groups]

    compare("20 of `nx.multi_source_dijkstra_path_length`", job, streets(), rounds=3)


def alternatives():
    [ends] = pairs(1)

    def job(graph):
        return list(islice(nx.shortest_simple_paths(graph, *ends, **LENGTH), 30))

    compare("the first 30 of `nx.shortest_simple_paths`", job, nx.DiGraph(streets()), rounds=1)


def edited():
    queries = pairs(100)

    def job(graph):
        found = []
        for source, target in queries:
            found.append(path := nx.shortest_path(graph, source, target, **LENGTH))
            for tail, head in pairwise(path[:2]):
                graph[tail][head][next(iter(graph[tail][head]))]["length"] *= 2
        return found

    compare("100 of `nx.shortest_path`, with a weight edited after each", job, streets(), rounds=3)


def one_call():
    """No later call shares the cost of reading the graph."""
    [(source, target)] = pairs(1)
    for function, options in (
        (nx.shortest_path, {"target": target, **LENGTH}),
        (nx.single_source_dijkstra_path_length, LENGTH),
        (nx.single_source_shortest_path_length, {}),
    ):
        job = partial(function, source=source, **options)
        compare(f"one call of `nx.{function.__name__}`", job, streets())


def callers():
    """Functions that the backend does not have, but that call some that it has."""
    sites, queries = nodes(10), pairs(100)

    def egos(graph):
        return [list(nx.ego_graph(graph, site, 1500, distance="length").edges) for site in sites]

    compare("10 of `nx.ego_graph`", egos, streets(), rounds=3)
    mean = partial(nx.average_shortest_path_length, **LENGTH)
    core = max(nx.strongly_connected_components(district()), key=len)
    work = f"`nx.average_shortest_path_length`, {len(core)} nodes"
    compare(work, mean, district().subgraph(core), rounds=1)
    route = importlib.import_module("osmnx.routing").shortest_path

    def routes(graph):
        return route(graph, *map(list, zip(*queries, strict=True)), cpus=1)

    compare("100 routes by `osmnx.routing.shortest_path`", routes, streets(), rounds=2)


def copy_size():
    graph = streets().copy()
    nx.single_source_dijkstra_path_length(graph, nodes(1)[0], **LENGTH, backend="fastsearch")
    if "fastsearch" not in graph.__networkx_cache__:
        raise Unavailable("the copy needs Python 3.12")
    [copy] = graph.__networkx_cache__["fastsearch"]["length"].idle
    work = f"the copy's arrays, {len(graph):,} nodes and {len(graph.edges):,} edges"
    print_row(work, f"{copy.held_bytes / 1000:.0f} kB", "", "")


ROWS = [routes, one_to_all, all_sources, nearest_site, alternatives, edited]
ROWS += [one_call, callers, copy_size]
