"""Closeness and betweenness. NetworkX's own code scales the sums, as each version does."""

from types import SimpleNamespace
from typing import Any

import networkx as nx
from networkx.algorithms.centrality import betweenness

from fastsearch._core.networkx.adjacency import UNWEIGHTED, Inexact
from fastsearch._core.networkx.centrality import closeness_sums, edge_betweenness, node_betweenness
from fastsearch._core.networkx.search import searching
from fastsearch.integrations.networkx._distance_sums import sums_by_table
from fastsearch.integrations.networkx._fallback import or_networkx, require, require_standard_views


@or_networkx
def closeness_centrality(
    G: Any, u: Any = None, distance: Any = None, wf_improved: bool = True, **newer: Any
) -> Any:
    require(all(value is None for value in newer.values()))  # NetworkX 3.7 can be given distances
    require(u is None or u in G)
    require_standard_views(G)
    nodes, others = list(G) if u is None else [u], len(G) - 1
    with _searching(G, distance, reverse=True) as search:
        # Breadth-first search is about as fast as a table, and on a dense graph far faster.
        sums = None if distance is None else sums_by_table(search, nodes)
        sums = sums or closeness_sums(search, nodes)
    closeness = dict.fromkeys(nodes, 0.0)
    for node, (reached, total) in zip(nodes, sums, strict=True):
        if total > 0:
            closeness[node] = (reached - 1) / total * ((reached - 1) / others if wf_improved else 1)
    return closeness if u is None else closeness[u]


def betweenness_centrality(
    G: Any,
    k: Any = None,
    normalized: bool = True,
    weight: Any = None,
    endpoints: bool = False,
    seed: Any = None,
) -> Any:
    nodes = list(G)
    sample = None if k is None or k == len(nodes) else seed.sample(nodes, k)
    try:
        require_standard_views(G)
        with _searching(G, weight) as search:
            sums = node_betweenness(search, nodes if sample is None else sample, nodes, endpoints)
    except Inexact:
        pass
    else:
        shares = dict(zip(nodes, sums, strict=True))
        return _scaled(shares, G, normalized, sample, endpoints=endpoints)
    original = nx.betweenness_centrality.orig_func
    return original(G, k, normalized, weight, endpoints, _drawing(sample))


def edge_betweenness_centrality(
    G: Any, k: Any = None, normalized: bool = True, weight: Any = None, seed: Any = None
) -> Any:
    nodes, edges = list(G), list(dict.fromkeys(G.edges()))
    sample = None if k is None else seed.sample(nodes, k)
    try:
        require_standard_views(G)
        # NetworkX keeps nodes and edges in one dict, where a node that is a pair can be either.
        require(not any(edge in G or edge[::-1] in G for edge in edges))
        with _searching(G, weight) as search:
            sums = edge_betweenness(search, nodes if sample is None else sample, edges)
    except Inexact:
        pass
    else:
        shares = _scaled(dict(zip(edges, sums, strict=True)), G, normalized, sample)
        return betweenness._add_edge_keys(G, shares, weight) if G.is_multigraph() else shares
    return nx.edge_betweenness_centrality.orig_func(G, k, normalized, weight, _drawing(sample))


def _searching(graph: Any, weight: Any, *, reverse: bool = False) -> Any:
    return searching(graph, UNWEIGHTED if weight is None else weight, reverse=reverse, repeats=True)


def _scaled(shares: Any, graph: Any, normalized: bool, sample: Any, **options: Any) -> Any:
    options |= {"normalized": normalized, "directed": graph.is_directed(), "sampled_nodes": sample}
    return betweenness._rescale(shares, len(graph), **options)


def _drawing(sample: Any) -> Any:
    """A stand-in for the caller's generator, which has already drawn the sample."""
    return SimpleNamespace(sample=lambda *_: sample)
