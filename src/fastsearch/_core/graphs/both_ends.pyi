from typing import final

from fastsearch._core.graphs.hierarchy import Hierarchy
from fastsearch._core.graphs.network import Network
from fastsearch._core.searcher import Searcher

@final
class BothEnds(Searcher):
    def __init__(self, network: Network, hierarchy: Hierarchy | None) -> None: ...
