from typing import final

from fastsearch._core.grids.preparation import GridTables
from fastsearch._core.searcher import Searcher

CELL_BYTES: int

@final
class OneToMany(Searcher):
    def __init__(self, tables: GridTables, from_goals: bool) -> None: ...
