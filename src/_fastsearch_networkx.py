"""The entry points of fastsearch's NetworkX backend.

NetworkX loads this at import, and asks it about every function that it dispatches. So it
stands outside the package, and neither that nor NumPy is loaded until a search needs them.
"""

from functools import partial
from typing import Any

FUNCTIONS = (
    "astar_path",
    "astar_path_length",
    "bidirectional_dijkstra",
    "dijkstra_path",
    "dijkstra_path_length",
    "shortest_path",
    "shortest_path_length",
)

_NAME = "fastsearch"


def describe() -> dict[str, Any]:
    return {
        "backend_name": _NAME,
        "project": "fastsearch-solver",
        "package": "fastsearch",
        "short_summary": "Compiled searches between two nodes, with the same results.",
        "functions": {name: {} for name in FUNCTIONS},
    }


def __getattr__(name: str) -> Any:
    if name not in FUNCTIONS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return partial(_load_and_call, name)


def _load_and_call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    from fastsearch.integrations import networkx

    function = globals()[name] = getattr(networkx, name)
    return function(*args, **kwargs)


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
    cache = getattr(args[0] if args else kwargs["G"], "__networkx_cache__", None)
    if cache is not None:
        cache.setdefault("backends", {})[_NAME] = _NO_CACHE
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Leave the forms that would gain nothing here to the next backend in line."""
    if not name.startswith("shortest_path"):
        return True
    given = dict(zip(("G", "source", "target", "weight", "method"), args, strict=False), **kwargs)
    covered = is_covered(given.get("source"), given.get("target"), given.get("method", "dijkstra"))
    return covered or "only Dijkstra's method between two nodes is faster here"


def is_covered(source: Any, target: Any, method: str) -> bool:
    return source is not None and target is not None and method == "dijkstra"


def convert_from_nx(graph: Any, **_: Any) -> Any:
    """The searches read the graph itself, so they see every edit."""
    return graph


def convert_to_nx(result: Any, **_: Any) -> Any:
    return result
