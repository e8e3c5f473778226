from typing import final

from fastsearch._core.graphs.hierarchy import Hierarchy, Selection
from fastsearch._core.monitor import Monitor
from fastsearch._core.searcher import Searcher
from fastsearch._model.engine import States

ROOTS_PER_SWEEP: int

def select(
    hierarchy: Hierarchy, reverse: bool, leaves: States | None, monitor: Monitor
) -> Selection: ...

@final
class Sweeper(Searcher):
    def __init__(self, hierarchy: Hierarchy, reverse: bool, selection: Selection) -> None: ...
