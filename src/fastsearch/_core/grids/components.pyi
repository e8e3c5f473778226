import numpy as np
from numpy.typing import NDArray

from fastsearch._core.monitor import Monitor
from fastsearch._model.engine import Terrain

def find_runs(
    terrain: Terrain, by_row: NDArray[np.uint64], monitor: Monitor
) -> NDArray[np.uint32]: ...
