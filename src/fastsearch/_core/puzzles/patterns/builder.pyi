from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.puzzles.patterns.ranking import Ranking

@final
class Builder:
    def __init__(self, ranking: Ranking, homes: int, region: int) -> None: ...
    @property
    def table(self) -> NDArray[np.uint64]: ...
    def advance(self, distance: int, begin: int, end: int) -> int: ...
