from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.containers.memory import Owner
from fastsearch._core.monitor import Monitor

@final
class MovePruning(Owner):
    def __init__(
        self, sources: NDArray[np.uint8], targets: NDArray[np.int16], effort: int, monitor: Monitor
    ) -> None: ...
    @property
    def states(self) -> int: ...
