"""Hands to NetworkX each call whose result or error only it is sure to give."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec

import networkx as nx
from networkx.classes.coreviews import AdjacencyView, MultiAdjacencyView

from fastsearch._core.networkx.adjacency import Inexact

_Arguments = ParamSpec("_Arguments")

_READERS = ("__getitem__", "get_edge_data", "neighbors", "predecessors", "reverse", "successors")


def or_networkx(function: Callable[_Arguments, Any]) -> Callable[_Arguments, Any]:
    """If the function raises `Inexact`, call NetworkX's of the same name."""
    original = getattr(nx, function.__name__).orig_func

    @wraps(function)
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Any:
        try:
            return function(*args, **kwargs)
        except Inexact:
            pass  # or NetworkX's errors would be chained to it
        return original(*args, **kwargs)

    return call


def require(condition: object) -> None:
    if not condition:
        raise Inexact


def require_standard_views(graph: Any) -> None:
    """For where NetworkX reads a graph through views or methods, which a subclass may replace."""
    require(_has_standard_readers(graph.__class__) and _shows(graph.adj, graph._adj))
    if graph.is_directed():
        require(_shows(graph.succ, graph._adj) and _shows(graph.pred, graph._pred))


def _shows(view: Any, rows: Any) -> bool:
    return type(view) in (AdjacencyView, MultiAdjacencyView) and view._atlas is rows


@lru_cache(maxsize=32)
def _has_standard_readers(kind: type) -> bool:
    return all(
        getattr(getattr(kind, name), "__module__", "").startswith("networkx.classes.")
        for name in _READERS
        if hasattr(kind, name)
    )
