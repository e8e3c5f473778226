"""Picks the way to solve a sliding puzzle."""

from functools import partial

from fastsearch._core.domains.layout import HEURISTICS, Layout
from fastsearch._core.domains.packed_tiles import PackedTiles
from fastsearch._core.domains.wide_tiles import WideTiles
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.loops.deepening import Deepening
from fastsearch._core.loops.loop import Loop
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.exact_table import MAX_TABLE_CELLS
from fastsearch._core.puzzles.small import SmallBoards
from fastsearch.engine import Boards, Outcome, Outcomes
from fastsearch.options import Options

MAX_PACKED_CELLS = 16
ADVICE = "timeout= sets a limit, and algorithm='quick' gives a good answer at once"


class PuzzleSolver:
    def __init__(self, rows: int, columns: int, goal: bytes) -> None:
        self._layout = layout = Layout(rows, columns, goal)
        self.first_invalid = layout.first_invalid
        self.is_solvable = layout.is_solvable
        self.estimate = layout.estimate
        self._pools: dict[object, Pool] = {}
        self._grain = 16 if layout.cells <= MAX_TABLE_CELLS else 1
        has_table = layout.cells <= MAX_TABLE_CELLS and min(rows, columns) > 1
        self._small = SmallBoards(layout, goal) if has_table else None
        self._deepening = Pool(partial(_pruning_deepening, layout), self._grain, advice=ADVICE)

    def solve(self, board: bytes, options: Options) -> Outcome:
        if options.algorithm != "auto":
            return self._pool(options).solve(board, (0,), options)
        if self._small and (pool := self._small.pool_for(1, options)):
            return pool.solve(board, (0,), options)
        outcome = self._deepening.solve(board, (0,), _as_idastar(options))
        if self._small:
            self._small.charge(outcome.generated + _NODES_PER_CALL)
        return outcome._replace(closest=None) if outcome.ending else outcome

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        if options.algorithm != "auto":
            return self._pool(options).solve_batch(boards, options)
        if self._small and (pool := self._small.pool_for(len(boards), options)):
            return pool.solve_batch(boards, options)
        outcomes = self._deepening.solve_batch(boards, _as_idastar(options))
        if self._small:
            self._small.charge(int(outcomes.generated.sum()))
        return outcomes

    def _pool(self, options: Options) -> Pool:
        heuristic = options.heuristic if isinstance(options.heuristic, str) else None
        key = LOOPS[options.algorithm], heuristic
        if key not in self._pools:
            make = partial(_searcher, self._layout, *key)
            self._pools[key] = Pool(make, self._grain, advice=ADVICE)
        return self._pools[key]


_NODES_PER_CALL = 300  # what setting IDA* up costs


def _searcher(layout: Layout, loop: type[Loop], heuristic: str | None) -> Loop:
    if layout.cells <= MAX_PACKED_CELLS and heuristic in HEURISTICS:
        return loop(PackedTiles(layout, heuristic))
    return loop(WideTiles(layout))


def _pruning_deepening(layout: Layout) -> Loop:
    searcher = _searcher(layout, Deepening, "manhattan")
    assert isinstance(searcher, Deepening)
    searcher.stops_at_max_cost = True
    return searcher


def _as_idastar(options: Options) -> Options:
    return options._replace(algorithm="idastar", heuristic="manhattan")
