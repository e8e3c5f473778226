"""`heuristic="pdb"`: one partition for each shape and goal, whatever is cached."""

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.layout import Layout
from fastsearch._core.loops.loop import Loop
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.large import ADVICE
from fastsearch._core.puzzles.partitions import largest_group, partition
from fastsearch._core.puzzles.pattern_tiles import PatternTiles
from fastsearch._core.puzzles.tables import TableSet
from fastsearch.engine import Boards
from fastsearch.options import Options

_GROUP = 6


class FixedTables:
    def __init__(self, layout: Layout, goal: bytes, options: Options) -> None:
        size = min(_GROUP, largest_group(layout.cells))
        self.tables = TableSet(partition(layout.rows, layout.columns, goal.index(0), size), options)
        self._layout = layout
        self._pools: dict[type[Loop], Pool] = {}

    def estimate(self, boards: Boards) -> NDArray[np.int64]:
        return self.tables.patterns.estimate_all(self._layout, boards)

    def pool(self, loop: type[Loop]) -> Pool:
        layout, patterns = self._layout, self.tables.patterns
        if loop not in self._pools:
            self._pools[loop] = Pool(lambda: loop(PatternTiles(layout, patterns)), advice=ADVICE)
        return self._pools[loop]
