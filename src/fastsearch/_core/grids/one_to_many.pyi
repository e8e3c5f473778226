from typing import final

from fastsearch._core.grids.preparation import Tables
from fastsearch._core.searcher import Searcher

CELL_BYTES: int

@final
class OneToMany(Searcher):
    def __init__(self, tables: Tables, from_goals: bool) -> None: ...
