from collections.abc import Mapping
from typing import final

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.partitions import Partition, Pattern
from fastsearch._core.puzzles.tables import Table
from fastsearch.engine import Boards

@final
class Patterns:
    def __init__(self, views: Partition, tables: Mapping[Pattern, Table]) -> None: ...
    @property
    def views(self) -> int: ...
    @property
    def count(self) -> int: ...
    def estimate_all(self, layout: Layout, boards: Boards) -> NDArray[np.int64]: ...
