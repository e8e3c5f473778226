from typing import final

from fastsearch._core.grids.preparation import Landmarks, Tables
from fastsearch._core.searcher import Searcher

@final
class GridSearch(Searcher):
    def __init__(self, tables: Tables, landmarks: Landmarks | None) -> None: ...
