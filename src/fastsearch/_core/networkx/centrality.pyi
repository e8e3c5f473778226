from typing import Any

from fastsearch._core.networkx.search import Search

def closeness_sums(search: Search, sources: list[Any]) -> list[tuple[int, float]]: ...
def node_betweenness(
    search: Search, sources: list[Any], nodes: list[Any], endpoints: bool
) -> list[float]: ...
def edge_betweenness(
    search: Search, sources: list[Any], edges: list[tuple[Any, Any]]
) -> list[float]: ...
