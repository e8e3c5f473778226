import numpy as np
from numpy.typing import NDArray

from fastsearch._core.grids.preparation import GridTables
from fastsearch._core.monitor import Monitor

LANDMARK_COUNT: int

def find_landmarks(tables: GridTables, monitor: Monitor) -> tuple[NDArray[np.int32], float]: ...
