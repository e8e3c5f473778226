"""The entry points of fastsearch's NetworkX backend.

NetworkX loads this at import, and asks it about every function that it dispatches. So it
stands outside the package, and neither that nor NumPy is loaded until a search needs them.
"""

import re
import sys
from functools import partial
from typing import Any

FUNCTIONS = (
    "all_pairs_dijkstra",
    "all_pairs_dijkstra_path",
    "all_pairs_dijkstra_path_length",
    "all_pairs_shortest_path",
    "all_pairs_shortest_path_length",
    "astar_path",
    "astar_path_length",
    "betweenness_centrality",
    "bidirectional_dijkstra",
    "bidirectional_shortest_path",
    "closeness_centrality",
    "dijkstra_path",
    "dijkstra_path_length",
    "edge_betweenness_centrality",
    "has_path",
    "multi_source_dijkstra",
    "multi_source_dijkstra_path",
    "multi_source_dijkstra_path_length",
    "shortest_path",
    "shortest_path_length",
    "shortest_simple_paths",
    "single_source_dijkstra",
    "single_source_dijkstra_path",
    "single_source_dijkstra_path_length",
    "single_source_shortest_path",
    "single_source_shortest_path_length",
    "single_target_shortest_path",
    "single_target_shortest_path_length",
)

_NAME = "fastsearch"
_TINY = 12  # nodes: NetworkX searches so few in less time than it takes to hand the graph over

# NetworkX sets its version before it loads any backend.
_FOUND = getattr(sys.modules.get("networkx"), "__version__", "3.6")
_VERSION = tuple(map(int, re.findall(r"[0-9]+", _FOUND)[:2]))
_TOO_OLD = _VERSION < (3, 6) and (
    f"the fastsearch backend needs NetworkX 3.6 or later, and this is {_FOUND}"
)


def describe() -> dict[str, Any]:
    return {
        "backend_name": _NAME,
        "project": "fastsearch-solver",
        "package": "fastsearch",
        "short_summary": "Compiled shortest paths and centralities, with the same results.",
        "functions": {name: {} for name in FUNCTIONS},
    }


def _load_and_call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    if _TOO_OLD:
        raise ImportError(_TOO_OLD)
    from fastsearch.integrations import networkx

    function = globals()[name] = getattr(networkx, name)
    return function(*args, **kwargs)


# A module's `__getattr__` would slow down every function that NetworkX asks for in vain.
globals().update({name: partial(_load_and_call, name) for name in FUNCTIONS})


class _NoCache(dict[Any, Any]):
    """Keeps NetworkX from caching the graph as its own conversion, and then warning of that."""

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()  # a pickled graph must load where fastsearch is not installed


_NO_CACHE = _NoCache()


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """Always, since a form that is not covered is passed on to NetworkX.

    No other hook comes before NetworkX reads its cache, which another thread may be writing.
    """
    if _TOO_OLD:
        return _VERSION >= (3, 3)  # earlier ones do not ask `should_run`
    cache = getattr(args[0] if args else kwargs["G"], "__networkx_cache__", None)
    if cache is not None:
        cache.setdefault("backends", {})[_NAME] = _NO_CACHE
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Leave the calls that would gain nothing here to the next backend in line."""
    if _TOO_OLD:
        return _TOO_OLD
    nodes = getattr(args[0] if args else kwargs["G"], "_node", None)
    if type(nodes) is dict and len(nodes) <= _TINY:  # a filtered view is slow to count
        return "the graph is too small to gain"
    if name.startswith("shortest_path"):
        method = args[4] if len(args) > 4 else kwargs.get("method", "dijkstra")
        return method == "dijkstra" or "only Dijkstra's method is faster here"
    return True


def convert_from_nx(graph: Any, **_: Any) -> Any:
    """NetworkX would cache a conversion, and miss edits. The searches make their own copy."""
    return graph


def convert_to_nx(result: Any, **_: Any) -> Any:
    return result
