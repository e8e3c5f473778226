import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastsearch._core.domains.byte_states import ByteStates
from fastsearch._core.domains.layout import Layout
from fastsearch._model.engine import Boards

@disjoint_base
class WideTiles(ByteStates):
    def __init__(self, layout: Layout) -> None: ...
    def measure_all(self, boards: Boards) -> NDArray[np.int64]: ...
