"""From one node, or the nearest of several, to all the others; and from each node in turn."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

import networkx as nx

from fastsearch._core.networkx.adjacency import UNWEIGHTED, Inexact
from fastsearch._core.networkx.all_pairs import TreesAhead
from fastsearch._core.networkx.search import searching
from fastsearch._core.networkx.tree import SearchTree
from fastsearch.integrations.networkx._fallback import or_networkx, require

paths_to_source = partial(SearchTree.paths, to_source=True)


def reached(
    read: Callable[[SearchTree], Any],
    graph: Any,
    sources: Any,
    weight: Any,
    cutoff: Any = None,
    *,
    reverse: bool = False,
) -> Any:
    """What `read` makes of a search from the sources to all that they reach."""
    _require_nodes(graph, sources)
    with searching(graph, weight, reverse=reverse, goes_far=cutoff is None) as search:
        return read(search.reach(sources, cutoff))


def _lengths_and_paths(tree: SearchTree) -> Any:
    return tree.lengths(), tree.paths()


def _require_nodes(graph: Any, sources: Any) -> None:
    require(isinstance(sources, Collection) and sources and all(map(graph.__contains__, sources)))


def _dijkstra(graph: Any, sources: Any, target: Any, cutoff: Any, weight: Any) -> Any:
    _require_nodes(graph, sources)
    require((target is None or target in graph) and target not in sources)
    if target is None:
        return reached(_lengths_and_paths, graph, sources, weight, cutoff)
    with searching(graph, weight) as search:
        found = search.best_first(sources, target, None, cutoff)
    if found is None:
        raise nx.NetworkXNoPath(f"No path to {target}.")
    found[1][-1] = target  # as it was passed, which may be 1.0 for the node 1
    return found


@or_networkx
def multi_source_dijkstra(
    G: Any, sources: Any, target: Any = None, cutoff: Any = None, weight: Any = "weight"
) -> Any:
    return _dijkstra(G, sources, target, cutoff, weight)


@or_networkx
def multi_source_dijkstra_path(
    G: Any, sources: Any, cutoff: Any = None, weight: Any = "weight"
) -> Any:
    return reached(SearchTree.paths, G, sources, weight, cutoff)


@or_networkx
def multi_source_dijkstra_path_length(
    G: Any, sources: Any, cutoff: Any = None, weight: Any = "weight"
) -> Any:
    return reached(SearchTree.lengths, G, sources, weight, cutoff)


@or_networkx
def dijkstra_path(G: Any, source: Any, target: Any, weight: Any = "weight") -> Any:
    return _dijkstra(G, {source}, target, None, weight)[1]


@or_networkx
def single_source_dijkstra(
    G: Any, source: Any, target: Any = None, cutoff: Any = None, weight: Any = "weight"
) -> Any:
    return _dijkstra(G, {source}, target, cutoff, weight)


@or_networkx
def single_source_dijkstra_path(
    G: Any, source: Any, cutoff: Any = None, weight: Any = "weight"
) -> Any:
    return reached(SearchTree.paths, G, [source], weight, cutoff)


@or_networkx
def single_source_dijkstra_path_length(
    G: Any, source: Any, cutoff: Any = None, weight: Any = "weight"
) -> Any:
    return reached(SearchTree.lengths, G, [source], weight, cutoff)


@or_networkx
def single_source_shortest_path(G: Any, source: Any, cutoff: Any = None) -> Any:
    return reached(SearchTree.paths, G, [source], UNWEIGHTED, cutoff)


@or_networkx
def single_source_shortest_path_length(G: Any, source: Any, cutoff: Any = None) -> Any:
    return reached(SearchTree.lengths, G, [source], UNWEIGHTED, cutoff)


@or_networkx
def single_target_shortest_path(G: Any, target: Any, cutoff: Any = None) -> Any:
    return reached(paths_to_source, G, [target], UNWEIGHTED, cutoff, reverse=True)


@or_networkx
def single_target_shortest_path_length(G: Any, target: Any, cutoff: Any = None) -> Any:
    return reached(SearchTree.lengths, G, [target], UNWEIGHTED, cutoff, reverse=True)


def all_pairs_dijkstra(G: Any, cutoff: Any = None, weight: Any = "weight") -> Any:
    return _from_each(single_source_dijkstra, _lengths_and_paths, G, cutoff, weight=weight)


def all_pairs_dijkstra_path(G: Any, cutoff: Any = None, weight: Any = "weight") -> Any:
    return _from_each(single_source_dijkstra_path, SearchTree.paths, G, cutoff, weight=weight)


def all_pairs_dijkstra_path_length(G: Any, cutoff: Any = None, weight: Any = "weight") -> Any:
    return _from_each(
        single_source_dijkstra_path_length, SearchTree.lengths, G, cutoff, weight=weight
    )


def all_pairs_shortest_path(G: Any, cutoff: Any = None) -> Any:
    return _from_each(single_source_shortest_path, SearchTree.paths, G, cutoff)


def all_pairs_shortest_path_length(G: Any, cutoff: Any = None) -> Any:
    return _from_each(single_source_shortest_path_length, SearchTree.lengths, G, cutoff)


def _from_each(
    function: Callable[..., Any],
    read: Callable[[SearchTree], Any],
    graph: Any,
    cutoff: Any,
    **options: Any,
) -> Iterator[Any]:
    """Each source with what `function` gives for it, of the graph as it is at that moment."""
    ahead = TreesAhead(list(graph)) if cutoff is None else None
    for index, source in enumerate(graph):
        if ahead is not None:
            try:
                with searching(graph, options.get("weight", UNWEIGHTED), goes_far=True) as search:
                    found = read(ahead.reach(search, index, source))
            except Inexact:
                ahead = None
        yield source, function(graph, source, cutoff=cutoff, **options) if ahead is None else found
