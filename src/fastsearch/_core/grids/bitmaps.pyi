import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Terrain

def pack_rows(terrain: Terrain) -> NDArray[np.uint64]: ...
def make_bitmaps(terrain: Terrain) -> NDArray[np.uint64]: ...
def update_bitmaps(
    terrain: Terrain, array: NDArray[np.uint64], cells: NDArray[np.uint32]
) -> None: ...
