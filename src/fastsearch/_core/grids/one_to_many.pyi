from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.grids.dijkstra import GridDijkstra
from fastsearch._core.grids.preparation import GridTables
from fastsearch._model.distance_table import TableQuery
from fastsearch._model.engine import Settled, States

CELL_BYTES: int

@final
class OneToMany(GridDijkstra):
    def __init__(self, tables: GridTables, reverse: bool) -> None: ...
    def settle(self, starts: States) -> Settled: ...
    def fill_rows(self, rows: NDArray[np.float64], query: TableQuery) -> bool: ...
