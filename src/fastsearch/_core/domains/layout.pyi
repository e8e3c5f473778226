from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Boards

KERNELS: dict[str, int]

@final
class Layout:
    def __init__(self, rows: int, columns: int, goal: bytes) -> None: ...
    @property
    def rows(self) -> int: ...
    @property
    def columns(self) -> int: ...
    @property
    def cells(self) -> int: ...
    def first_invalid(self, boards: Boards) -> int | None: ...
    def is_solvable(self, boards: Boards) -> NDArray[np.bool_]: ...
