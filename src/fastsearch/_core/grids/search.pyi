from typing import final

from fastsearch._core.grids.dijkstra import GridDijkstra
from fastsearch._core.grids.preparation import GridTables, Landmarks

@final
class GridSearch(GridDijkstra):
    def __init__(self, tables: GridTables, landmarks: Landmarks | None) -> None: ...
