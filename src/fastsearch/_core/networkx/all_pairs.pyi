from typing import Any, final

from fastsearch._core.networkx.search import Search
from fastsearch._core.networkx.tree import SearchTree

FEWEST_ARCS: int

@final
class TreesAhead:
    def __init__(self, sources: list[Any]) -> None: ...
    def reach(self, search: Search, index: int, source: Any) -> SearchTree: ...
