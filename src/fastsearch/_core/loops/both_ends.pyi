from collections.abc import Hashable, Sequence
from typing import final

from fastsearch._core.domains.callbacks import Callbacks
from fastsearch._core.searcher import Searcher
from fastsearch._model.engine import Successors
from fastsearch._model.options import Options

@final
class BothEnds(Searcher):
    def __init__(self) -> None: ...
    def aim(
        self, predecessors: Successors, goals: Sequence[Hashable], name: str, options: Options
    ) -> None: ...
    def pose(
        self, successors: Successors, start: Hashable, later: int, options: Options
    ) -> None: ...
    @property
    def domains(self) -> tuple[Callbacks, Callbacks]: ...
