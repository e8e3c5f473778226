from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.domain import Domain
from fastsearch._model.engine import Terrain

DIRECTIONS: tuple[tuple[int, int], ...]

@final
class GridDomain(Domain):
    def __init__(
        self, terrain: Terrain, exits: NDArray[np.uint8], has_whole_steps: bool
    ) -> None: ...

def find_exits(terrain: Terrain) -> NDArray[np.uint8]: ...
