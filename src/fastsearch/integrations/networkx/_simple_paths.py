"""Paths that repeat no node, shortest first, by Yen's algorithm (1971).

Each path gives candidates for the next. One follows it as far as some node, the spur, and from
there takes the shortest way that no earlier path with the same beginning took.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import networkx as nx
from networkx.algorithms import simple_paths
from networkx.algorithms.shortest_paths.weighted import _weight_function

from fastsearch._core.networkx.adjacency import UNWEIGHTED, Inexact
from fastsearch._core.networkx.search import Search, searching
from fastsearch.integrations.networkx._fallback import require, require_standard_views

Path = list[Any]


def shortest_simple_paths(G: Any, source: Any, target: Any, weight: Any = None) -> Iterator[Path]:
    try:
        require(source in G and target in G and source != target and not G.is_multigraph())
        require_standard_views(G)
        with searching(G, UNWEIGHTED if weight is None else weight) as search:
            first = search.bidirectional(source, target, (), ())
    except Inexact:
        first = None
    else:
        if first is None:
            raise nx.NetworkXNoPath(f"No path between {source} and {target}.")
    if first is None:
        yield from simple_paths.shortest_simple_paths.orig_func(G, source, target, weight)
        return

    found: list[Path] = []
    candidates = simple_paths.PathBuffer()
    candidates.push(*first)
    while candidates:
        path = candidates.pop()
        yield path
        found.append(path)
        # The caller may have edited the graph meanwhile, so no search outlasts a `yield`.
        with searching(G, UNWEIGHTED if weight is None else weight, repeats=True) as search:
            for length, candidate in _deviations(search, G, found, target, weight):
                candidates.push(length, candidate)


def _deviations(
    search: Search, graph: Any, found: list[Path], target: Any, weight: Any
) -> Iterator[tuple[Any, Path]]:
    """The candidates that the last path gives, with their lengths."""
    last, weight_of = found[-1], _weight_function(graph, weight)
    steps: list[Any] = []  # `sum` must see them all each time, to round as in NetworkX
    for index, spur in enumerate(last[:-1]):
        if index and weight is not None:
            tail = last[index - 1]
            steps.append(weight_of(tail, spur, graph.get_edge_data(tail, spur)))
        root_length = index if weight is None else sum(steps)
        found = [path for path in found if path[index] == spur]
        root, taken = last[:index], [path[index + 1] for path in found]
        if rest := _spur_path(search, graph, root, spur, taken, target, weight):
            yield root_length + rest[0], root + rest[1]


def _spur_path(
    search: Search, graph: Any, root: Path, spur: Any, taken: Path, target: Any, weight: Any
) -> tuple[Any, Path] | None:
    """The shortest way on from the spur that avoids the root, and the steps already taken."""
    if spur in graph and target in graph:
        with suppress(Inexact):
            return search.bidirectional(spur, target, root, taken)
    hidden = {"ignore_nodes": set(root), "ignore_edges": {(spur, head) for head in taken}}
    with suppress(nx.NetworkXNoPath):
        if weight is None:
            length, path = simple_paths._bidirectional_shortest_path(graph, spur, target, **hidden)
            return length - 1, path  # it counts nodes
        length, path = simple_paths._bidirectional_dijkstra(graph, spur, target, weight, **hidden)
        return length, path
    return None
