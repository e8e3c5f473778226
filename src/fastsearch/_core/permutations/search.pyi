from typing import final

from fastsearch._core.idastar.search import IdaStar, WorkCounter
from fastsearch._core.permutations.definition import Definition
from fastsearch._core.permutations.filters import Filter
from fastsearch._core.pruning import MovePruning

@final
class PerimeterSearch(IdaStar):
    def __init__(
        self,
        definition: Definition,
        counter: WorkCounter,
        pruning: MovePruning,
        filters: tuple[Filter, ...],
        is_complete: bool,
        branching: float,
    ) -> None: ...
