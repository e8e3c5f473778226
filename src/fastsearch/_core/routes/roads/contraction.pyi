import numpy as np
from numpy.typing import NDArray

from fastsearch._core.routes.roads.tables import Hierarchy
from fastsearch._core.watch import Watch
from fastsearch.engine import Adjacency

STAKE: float

def contract(
    adjacency: Adjacency, numbering: NDArray[np.uint32], budget: int, watch: Watch
) -> tuple[Hierarchy, float]: ...
