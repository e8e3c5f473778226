import numpy as np
from numpy.typing import NDArray

from fastsearch._core.graphs.hierarchy import ArcRows, Components
from fastsearch._core.monitor import Monitor
from fastsearch._model.engine import Adjacency

def reverse_arcs(
    adjacency: Adjacency | ArcRows, monitor: Monitor, keep: bool = False
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]: ...
def find_components(adjacency: Adjacency, monitor: Monitor) -> Components: ...
def number_by_patches(adjacency: Adjacency, monitor: Monitor) -> NDArray[np.uint32]: ...
def reorder_paths(
    offsets: NDArray[np.int64], steps: NDArray[np.uint32], rows: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.uint32]]: ...
