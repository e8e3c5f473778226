from typing_extensions import disjoint_base

from fastsearch._core.searcher import Searcher

@disjoint_base
class GridDijkstra(Searcher): ...
