import numpy as np
from numpy.typing import NDArray

from fastsearch._core.graphs.hierarchy import Hierarchy
from fastsearch._core.monitor import Monitor
from fastsearch._model.engine import Adjacency

FREE_SHARE: float

def contract(
    adjacency: Adjacency, numbering: NDArray[np.uint32], budget: int, monitor: Monitor
) -> tuple[Hierarchy, float]: ...
