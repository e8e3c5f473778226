from typing import Any

from numpy.typing import NDArray

from fastsearch._core.networkx.search import Search

def closeness_sums(search: Search, sources: list[Any]) -> list[tuple[int, float]]: ...
def arc_arrays(search: Search, nodes: list[Any]) -> tuple[NDArray[Any], ...]: ...
def node_betweenness(
    search: Search, sources: list[Any], nodes: list[Any], endpoints: bool
) -> list[float]: ...
def edge_betweenness(
    search: Search, sources: list[Any], edges: list[tuple[Any, Any]]
) -> list[float]: ...
