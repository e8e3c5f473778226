from typing import final

from fastsearch._core.grids.preparation import GridTables, Landmarks
from fastsearch._core.searcher import Searcher

@final
class GridSearch(Searcher):
    def __init__(self, tables: GridTables, landmarks: Landmarks | None) -> None: ...
