"""Picks the way to solve a sliding puzzle."""

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.hard_rows import solve_hard_rows_last
from fastsearch._core.idastar.solver import RestartingSolver
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.monitor import OutOfTime
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.heuristics import DOMAINS, Heuristic
from fastsearch._core.puzzles.optimal.stages import optimal_solver
from fastsearch._core.puzzles.small.solver import SmallBoards
from fastsearch._model import engine
from fastsearch._model.engine import MAX_TABLE_CELLS, Boards, Ending, Outcome, Outcomes, Settled
from fastsearch._model.options import Options
from fastsearch._runtime.locks import cached_property


class PuzzleSolver(engine.PuzzleSolver):
    def __init__(self, rows: int, columns: int, goal: bytes) -> None:
        self._layout = Layout(rows, columns, goal)
        self._goal = goal
        self._heuristics: dict[str | None, Heuristic] = {}
        self._is_line = min(rows, columns) == 1

    @cached_property
    def _auto(self) -> SmallBoards | RestartingSolver:
        is_small = self._layout.cells <= MAX_TABLE_CELLS and not self._is_line
        return (SmallBoards if is_small else optimal_solver)(self._layout, self._goal)

    @cached_property
    def _quick(self) -> Pool:
        from fastsearch._core.puzzles.quick.solver import quick_pool

        return quick_pool(self._layout, self._goal)

    def solve(self, board: bytes, options: Options) -> Outcome:
        if options.algorithm == "auto":
            return self._auto.solve(board, options)
        if options.heuristic == "pdb" and "pdb" not in self._heuristics:
            deadline = time.monotonic() + options.timeout
            try:
                self._heuristic("pdb", options, deadline)
            except OutOfTime:
                is_solvable = self.is_solvable(np.frombuffer(board, np.uint8)[None]).item()
                return Outcome(Ending.TIMEOUT if is_solvable else Ending.RULED_OUT)
            options = options._replace(timeout=max(deadline - time.monotonic(), 0))
        return self._pool(options).solve(board, (0,), options)

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        if options.algorithm == "auto":
            return self._auto.solve_batch(boards, options)
        if options.algorithm == "quick":  # its rows are all about as hard
            return self._quick.solve_batch(boards, options)
        return solve_hard_rows_last(self._pool(options), boards, options)

    def distances(self, starts: Boards, reverse: bool, options: Options) -> Settled:
        return self._heuristic("zero", options).pool(LOOPS["dijkstra"]).distances(starts, options)

    def first_invalid(self, boards: Boards) -> int | None:
        return self._layout.first_invalid(boards)

    def is_solvable(self, boards: Boards) -> NDArray[np.bool_]:
        return self._layout.is_solvable(boards)

    def estimate(self, boards: Boards, heuristic: str) -> NDArray[np.int64]:
        return self._heuristic(heuristic, Options(max_memory=0)).estimate(boards)

    def store_tables(self, tiles: int | None, options: Options) -> Iterator[Any]:
        from fastsearch._core.puzzles.optimal.pattern_stages import store_tables

        return store_tables(self._layout, self._goal.index(0), tiles, options)

    def _pool(self, options: Options) -> Pool:
        if options.algorithm == "quick":
            return self._quick
        name = options.heuristic if isinstance(options.heuristic, str) else None
        return self._heuristic(name, options).pool(LOOPS[options.algorithm])

    def _heuristic(
        self, name: str | None, options: Options, deadline: float = math.inf
    ) -> Heuristic:
        if name == "pdb" and self._is_line:
            name = "manhattan"  # which is exact there
        heuristic = self._heuristics.get(name)
        if heuristic is None:
            if name == "pdb":
                from fastsearch._core.puzzles.patterns.fixed_tables import FixedTables

                heuristic = FixedTables(self._layout, self._goal, options, deadline)
            else:
                heuristic = Heuristic(self._layout, name, DOMAINS[name])
            self._heuristics[name] = heuristic
        return heuristic
