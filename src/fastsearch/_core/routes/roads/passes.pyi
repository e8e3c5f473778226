import numpy as np
from numpy.typing import NDArray

from fastsearch._core.routes.roads.tables import Components
from fastsearch._core.watch import Watch
from fastsearch.engine import Adjacency

def reverse_arcs(
    adjacency: Adjacency, watch: Watch
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]: ...
def find_components(adjacency: Adjacency, watch: Watch) -> Components: ...
def number_by_patches(adjacency: Adjacency, watch: Watch) -> NDArray[np.uint32]: ...
def reorder_paths(
    offsets: NDArray[np.int64], steps: NDArray[np.uint32], rows: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.uint32]]: ...
