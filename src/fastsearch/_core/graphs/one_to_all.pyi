from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.graphs.hierarchy import ArcRows
from fastsearch._core.searcher import Searcher
from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import Settled, States

@final
class OneToAll(Searcher):
    def __init__(self, arcs: ArcRows) -> None: ...
    def settle(self, starts: States) -> Settled: ...
    def fill_rows(
        self, rows: Table, query: TableQuery, parents: NDArray[np.int32] | None = None
    ) -> bool: ...
    def fill_first_rows(
        self, rows: Table, query: TableQuery, parents: NDArray[np.int32] | None = None
    ) -> int: ...
    def fill_nearest(
        self,
        row: NDArray[np.float64],
        starts: States,
        parents: NDArray[np.int32] | None = None,
        sources: NDArray[np.int32] | None = None,
    ) -> None: ...
