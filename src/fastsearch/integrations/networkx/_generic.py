"""`shortest_path` and `shortest_path_length`, whose arguments choose among the other functions."""

from typing import Any

from fastsearch._core.networkx.adjacency import UNWEIGHTED
from fastsearch._core.networkx.tree import SearchTree
from fastsearch.integrations.networkx import _pairs, _sources
from fastsearch.integrations.networkx._fallback import or_networkx, require, require_standard_views


@or_networkx
def shortest_path(
    G: Any, source: Any = None, target: Any = None, weight: Any = None, method: str = "dijkstra"
) -> Any:
    require(method == "dijkstra")
    if source is not None and target is not None:
        if weight is None:
            return _pairs.bidirectional_shortest_path(G, source, target)
        return _pairs.bidirectional_dijkstra(G, source, target, weight)[1]
    if source is not None or target is not None:
        read = SearchTree.paths if target is None else _sources.paths_to_source
        return _with_one_end(read, G, source, target, weight)
    if weight is None:
        return _sources.all_pairs_shortest_path(G)
    return _sources.all_pairs_dijkstra_path(G, weight=weight)


@or_networkx
def shortest_path_length(
    G: Any, source: Any = None, target: Any = None, weight: Any = None, method: str = "dijkstra"
) -> Any:
    require(method == "dijkstra")
    if source is not None and target is not None:
        if weight is None:
            return len(_pairs.bidirectional_shortest_path(G, source, target)) - 1
        return _pairs.dijkstra_path_length(G, source, target, weight)
    if source is not None or target is not None:
        return _with_one_end(SearchTree.lengths, G, source, target, weight)
    if weight is None:
        return _sources.all_pairs_shortest_path_length(G)
    return _sources.all_pairs_dijkstra_path_length(G, weight=weight)


def _with_one_end(read: Any, graph: Any, source: Any, target: Any, weight: Any) -> Any:
    weight = UNWEIGHTED if weight is None else weight
    if target is None:
        return _sources.reached(read, graph, [source], weight)
    require_standard_views(graph)
    return _sources.reached(read, graph, [target], weight, reverse=True)
