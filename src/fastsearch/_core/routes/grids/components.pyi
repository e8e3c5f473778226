import numpy as np
from numpy.typing import NDArray

from fastsearch._core.watch import Watch
from fastsearch.engine import Terrain

def find_runs(terrain: Terrain, by_row: NDArray[np.uint64], watch: Watch) -> NDArray[np.uint32]: ...
