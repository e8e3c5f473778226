from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.quick.tables import Tables

@final
class Score:
    def __init__(self, layout: Layout, tables: Tables) -> None: ...
    def offsets(self, tiles: bytes, pull: float) -> NDArray[np.int32]: ...
