"""The functions of the NetworkX backend. Call them through NetworkX.

Each leaves to NetworkX's own function a query that needs no search, so that bad arguments
raise its errors, and one whose numbers the compiled search cannot add exactly as it would.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import networkx as nx
from networkx.algorithms.shortest_paths.weighted import _weight_function
from networkx.classes.coreviews import AdjacencyView, MultiAdjacencyView

from _fastsearch_networkx import is_covered
from fastsearch._core.monitor import Halt
from fastsearch._core.networkx.search import Inexact, Search
from fastsearch._core.pool import IDLE_BYTES

Heuristic = Callable[[Any, Any], Any] | None

_NOT_REACHABLE = "Node {target} not reachable from {source}"
_NOT_BETWEEN = "No path between {source} and {target}."

_idle: list[Search] = []


def astar_path(
    G: Any,
    source: Any,
    target: Any,
    heuristic: Heuristic = None,
    weight: Any = "weight",
    *,
    cutoff: Any = None,
) -> Any:
    settings = weight, heuristic, cutoff
    if found := _search(Search.best_first, G, source, target, _NOT_REACHABLE, *settings):
        return found[1]
    return nx.astar_path.orig_func(G, source, target, heuristic, weight, cutoff=cutoff)


def astar_path_length(
    G: Any,
    source: Any,
    target: Any,
    heuristic: Heuristic = None,
    weight: Any = "weight",
    *,
    cutoff: Any = None,
) -> Any:
    if source not in G or target not in G:
        return nx.astar_path_length.orig_func(G, source, target, heuristic, weight, cutoff=cutoff)
    path = astar_path(G, source, target, heuristic, weight, cutoff=cutoff)
    # NetworkX adds these up afresh, and `sum` can round differently from the search.
    weight_of = _weight_function(G, weight)
    return sum(weight_of(tail, head, G[tail][head]) for tail, head in pairwise(path))


def dijkstra_path(G: Any, source: Any, target: Any, weight: Any = "weight") -> Any:
    if found := _search(Search.best_first, G, source, target, "No path to {target}.", weight):
        path = found[1]
        path[-1] = target  # as it was passed, which may be 1.0 for the node 1
        return path
    return nx.dijkstra_path.orig_func(G, source, target, weight)


def dijkstra_path_length(G: Any, source: Any, target: Any, weight: Any = "weight") -> Any:
    if found := _search(Search.best_first, G, source, target, _NOT_REACHABLE, weight):
        return found[0]
    return nx.dijkstra_path_length.orig_func(G, source, target, weight)


def bidirectional_dijkstra(G: Any, source: Any, target: Any, weight: Any = "weight") -> Any:
    found = _search(Search.bidirectional, G, source, target, _NOT_BETWEEN, weight)
    return found or nx.bidirectional_dijkstra.orig_func(G, source, target, weight)


def shortest_path(
    G: Any, source: Any = None, target: Any = None, weight: Any = None, method: str = "dijkstra"
) -> Any:
    if not is_covered(source, target, method):
        return nx.shortest_path.orig_func(G, source, target, weight, method)
    if weight is None:
        return _fewest_edges(G, source, target)
    return bidirectional_dijkstra(G, source, target, weight)[1]


def shortest_path_length(
    G: Any, source: Any = None, target: Any = None, weight: Any = None, method: str = "dijkstra"
) -> Any:
    if not is_covered(source, target, method):
        return nx.shortest_path_length.orig_func(G, source, target, weight, method)
    if weight is None:
        return len(_fewest_edges(G, source, target)) - 1
    return dijkstra_path_length(G, source, target, weight)


def _fewest_edges(graph: Any, source: Any, target: Any) -> Any:
    # Here NetworkX reads the public views, which a subclass may have replaced.
    views = (graph.succ, graph.pred) if graph.is_directed() else (graph.adj, graph.adj)
    rows = [
        view._atlas if type(view) in (AdjacencyView, MultiAdjacencyView) else view for view in views
    ]
    method = Search.bidirectional_breadth_first
    found = _search(method, graph, source, target, _NOT_BETWEEN, *rows)
    return found[1] if found else nx.bidirectional_shortest_path.orig_func(graph, source, target)


def _search(
    method: Callable[..., tuple[Any, list[Any]] | None],
    graph: Any,
    source: Any,
    target: Any,
    no_path: str,
    *settings: Any,
) -> tuple[Any, list[Any]] | None:
    """The length and the path, or None if the query is NetworkX's to answer."""
    if source not in graph or target not in graph or source == target:
        return None
    try:
        search = _idle.pop()
    except IndexError:
        search = Search()
    try:
        found = method(search, graph, source, target, *settings)
    except Inexact:
        return None
    except Halt:
        raise MemoryError("the system has no memory left for the search") from None
    finally:
        if search.finish() <= IDLE_BYTES:
            _idle.append(search)
    if found is None:
        raise nx.NetworkXNoPath(no_path.format(source=source, target=target))
    return found
