"""From one node to another."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import networkx as nx
from networkx.algorithms.shortest_paths.weighted import _weight_function

from fastsearch._core.networkx.adjacency import UNWEIGHTED
from fastsearch._core.networkx.search import searching
from fastsearch.integrations.networkx._fallback import or_networkx, require, require_standard_views

Heuristic = Callable[[Any, Any], Any] | None


@or_networkx
def astar_path(
    G: Any,
    source: Any,
    target: Any,
    heuristic: Heuristic = None,
    weight: Any = "weight",
    *,
    cutoff: Any = None,
) -> Any:
    return _from_one_end(G, source, target, weight, heuristic, cutoff or None)[1]  # 0 is no limit


@or_networkx
def astar_path_length(
    G: Any,
    source: Any,
    target: Any,
    heuristic: Heuristic = None,
    weight: Any = "weight",
    *,
    cutoff: Any = None,
) -> Any:
    require(source in G and target in G)
    path = astar_path(G, source, target, heuristic, weight, cutoff=cutoff)
    # NetworkX adds these up afresh, and `sum` can round differently from the search.
    weight_of = _weight_function(G, weight)
    return sum(weight_of(tail, head, G[tail][head]) for tail, head in pairwise(path))


@or_networkx
def dijkstra_path_length(G: Any, source: Any, target: Any, weight: Any = "weight") -> Any:
    return _from_one_end(G, source, target, weight)[0]


@or_networkx
def bidirectional_dijkstra(G: Any, source: Any, target: Any, weight: Any = "weight") -> Any:
    return _from_both_ends(G, source, target, weight)


@or_networkx
def bidirectional_shortest_path(G: Any, source: Any, target: Any) -> Any:
    require_standard_views(G)
    return _from_both_ends(G, source, target, UNWEIGHTED)[1]


def has_path(G: Any, source: Any, target: Any) -> Any:
    if source is None or target is None:
        return nx.has_path.orig_func(G, source, target)
    try:
        bidirectional_shortest_path(G, source, target)
    except nx.NetworkXNoPath:
        return False
    return True


def _from_one_end(
    graph: Any, source: Any, target: Any, weight: Any, *settings: Any
) -> tuple[Any, list[Any]]:
    require(source in graph and target in graph and source != target)
    with searching(graph, weight) as search:
        found = search.best_first([source], target, *settings)
    if found is None:
        raise nx.NetworkXNoPath(f"Node {target} not reachable from {source}")
    return found


def _from_both_ends(graph: Any, source: Any, target: Any, weight: Any) -> tuple[Any, list[Any]]:
    require(source in graph and target in graph and source != target)
    with searching(graph, weight) as search:
        found = search.bidirectional(source, target)
    if found is None:
        raise nx.NetworkXNoPath(f"No path between {source} and {target}.")
    return found
