"""Picks the way to solve a sliding puzzle."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.layout import HEURISTICS, Layout
from fastsearch._core.domains.packed_tiles import PackedTiles
from fastsearch._core.domains.wide_tiles import WideTiles
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.loops.loop import Loop
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.exact_table import MAX_TABLE_CELLS
from fastsearch._core.puzzles.large import ADVICE, LargeBoards
from fastsearch._core.puzzles.small import SmallBoards
from fastsearch.engine import Boards, Outcome, Outcomes
from fastsearch.locks import cached_property
from fastsearch.options import Options

if TYPE_CHECKING:
    from fastsearch._core.puzzles.fixed_tables import FixedTables

MAX_PACKED_CELLS = 16


class PuzzleSolver:
    def __init__(self, rows: int, columns: int, goal: bytes) -> None:
        self._layout = layout = Layout(rows, columns, goal)
        self._goal = goal
        self.first_invalid = layout.first_invalid
        self.is_solvable = layout.is_solvable
        self._pools: dict[object, Pool] = {}
        self._grain = 16 if layout.cells <= MAX_TABLE_CELLS else 1
        self._is_line = min(rows, columns) == 1
        self._fixed: FixedTables | None = None

    @cached_property
    def _auto(self) -> SmallBoards | LargeBoards:
        is_small = self._layout.cells <= MAX_TABLE_CELLS and not self._is_line
        return (SmallBoards if is_small else LargeBoards)(self._layout, self._goal)

    @cached_property
    def _quick(self) -> Pool:
        from fastsearch._core.puzzles.quick import quick_pool

        return quick_pool(self._layout, self._goal)

    def solve(self, board: bytes, options: Options) -> Outcome:
        if options.algorithm == "auto":
            return self._auto.solve(board, options)
        pool, options = self._pool(options)
        return pool.solve(board, (0,), options)

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        if options.algorithm == "auto":
            return self._auto.solve_batch(boards, options)
        pool, options = self._pool(options)
        return pool.solve_batch(boards, options)

    def estimate(self, boards: Boards, heuristic: str) -> NDArray[np.int64]:
        if heuristic != "pdb":
            return self._layout.estimate(boards, heuristic)
        if self._is_line:
            return self._layout.estimate(boards, "manhattan")
        return self._fixed_tables(Options(max_memory=0)).estimate(boards)

    def _pool(self, options: Options) -> tuple[Pool, Options]:
        if options.algorithm == "quick":
            return self._quick, options
        heuristic = options.heuristic if isinstance(options.heuristic, str) else None
        if heuristic == "pdb":
            if not self._is_line:
                return self._fixed_tables(options).pool(LOOPS[options.algorithm]), options
            return self._pool(options._replace(heuristic="manhattan"))  # which is exact there
        key = LOOPS[options.algorithm], heuristic
        if key not in self._pools:
            make = partial(_searcher, self._layout, *key)
            self._pools[key] = Pool(make, self._grain, advice=ADVICE)
        return self._pools[key], options

    def _fixed_tables(self, options: Options) -> "FixedTables":
        if self._fixed is None or not self._fixed.tables.is_intact():
            from fastsearch._core.puzzles.fixed_tables import FixedTables

            self._fixed = FixedTables(self._layout, self._goal, options)
        return self._fixed


def _searcher(layout: Layout, loop: type[Loop], heuristic: str | None) -> Loop:
    if layout.cells <= MAX_PACKED_CELLS and heuristic in HEURISTICS:
        return loop(PackedTiles(layout, heuristic))
    return loop(WideTiles(layout))
