from collections.abc import Hashable, Sequence
from typing import final

from fastsearch._core.domains.domain import Domain
from fastsearch._model.engine import Goal, Successors

@final
class Callbacks(Domain):
    def __init__(self) -> None: ...
    def pose(
        self,
        successors: Successors,
        starts: Sequence[Hashable],
        goal: Goal | None,
        name: str = ...,
    ) -> None: ...
    @property
    def produced(self) -> object: ...
    @property
    def integer_costs(self) -> bool: ...
    @property
    def uniform_costs(self) -> bool: ...
