import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Terrain

def pack_rows(passable: NDArray[np.bool_]) -> NDArray[np.uint64]: ...
def make_bitmaps(
    terrain: Terrain, by_row: NDArray[np.uint64]
) -> dict[int, tuple[NDArray[np.uint64], NDArray[np.uint64]]]: ...
