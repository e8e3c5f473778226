from collections.abc import Callable, Hashable, Sequence
from typing import Any, final

from fastsearch._core.domains.domain import Domain
from fastsearch._model.engine import Successors

@final
class Callbacks(Domain):
    def __init__(self) -> None: ...
    def pose(
        self,
        successors: Successors,
        starts: Sequence[Hashable],
        is_goal: Callable[[Any], object] | None,
    ) -> None: ...
    @property
    def produced(self) -> object: ...
    @property
    def integer_costs(self) -> bool: ...
    @property
    def uniform_costs(self) -> bool: ...
