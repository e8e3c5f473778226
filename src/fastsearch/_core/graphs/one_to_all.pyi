from typing import final

from fastsearch._core.graphs.hierarchy import ArcRows
from fastsearch._core.searcher import Searcher
from fastsearch._model.engine import Settled, States

@final
class OneToAll(Searcher):
    def __init__(self, arcs: ArcRows) -> None: ...
    def settle(self, starts: States) -> Settled: ...
