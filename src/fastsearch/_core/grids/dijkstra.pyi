from typing_extensions import disjoint_base

from fastsearch._core.grids.preparation import GridTables
from fastsearch._core.searcher import Searcher

@disjoint_base
class GridDijkstra(Searcher):
    def __init__(self, tables: GridTables, reverse: bool) -> None: ...
