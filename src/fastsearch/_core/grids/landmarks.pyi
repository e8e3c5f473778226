import numpy as np
from numpy.typing import NDArray

from fastsearch._core.monitor import Monitor
from fastsearch._model.engine import Terrain

LANDMARK_COUNT: int

def find_landmarks(
    terrain: Terrain, exits: NDArray[np.uint8], runs: NDArray[np.uint32], monitor: Monitor
) -> tuple[NDArray[np.int32], float]: ...
