"""`auto` on up to 10 cells: an exact table, once the work repays it."""

import math
from contextlib import suppress
from functools import lru_cache, partial

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.search import WorkCounter
from fastsearch._core.monitor import Halt, Monitor
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.optimal.stages import ConflictStage
from fastsearch._core.puzzles.small.exact_table import ExactTable, TableSearcher
from fastsearch._model.engine import Boards, Outcome, Outcomes
from fastsearch._model.options import Options

_NODES_PER_ENTRY = 3  # what IDA* generates in the time that building takes for one entry
_ENTRIES_PER_BOARD = 100  # a table has about this many times the nodes of an average search
_NODES_PER_CALL = 300  # what setting IDA* up costs
_GRAIN = 1 << 14  # boards; their moves stay in the cache until they are copied out
_LEAST_MEMORY = 1 << 16  # with this much, IDA* on a small board cannot run short


class _Account:
    """One table, or the work that has been done for want of it."""

    table: ExactTable | None = None
    nodes = 0


@lru_cache(maxsize=8)
def _account(rows: int, columns: int, blank: int) -> _Account:
    """Goals that differ only by the names of their tiles share one."""
    return _Account()


class SmallBoards:
    def __init__(self, layout: Layout, goal: bytes) -> None:
        self._layout = layout
        self._account = _account(layout.rows, layout.columns, goal.index(0))
        self._entries = math.factorial(layout.cells)
        self._pool: Pool | None = None
        self._searches = Pool(
            partial(ConflictStage(layout).build(), layout, WorkCounter()), grain=16
        )

    def solve(self, board: bytes, options: Options) -> Outcome:
        pool = self._table_pool(1, options) or self._searches
        searcher = pool.borrow(options)  # no search here is long enough for a progress bar
        outcome = searcher.solve(board)
        pool.give_back(searcher)
        if pool is self._searches:
            self._account.nodes += outcome.generated + _NODES_PER_CALL
        return outcome

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        if pool := self._table_pool(len(boards), options):
            return pool.solve_batch(boards, options)
        outcomes = self._searches.solve_batch(boards, options)
        self._account.nodes += int(outcomes.generated.sum())
        return outcomes

    def _table_pool(self, boards: int, options: Options) -> Pool | None:
        """The table's searchers, unless IDA* is the better way to solve this many boards."""
        # A limit that would stop IDA* at once must give the same answer with a table.
        if options.timeout == 0 or options.max_memory < _LEAST_MEMORY:
            return None
        if self._pool is None:
            account = self._account
            expected = account.nodes + boards * self._entries // _ENTRIES_PER_BOARD
            if account.table is None and expected >= _NODES_PER_ENTRY * self._entries:
                with suppress(Halt):  # with no memory for a table, IDA* still works
                    account.table = ExactTable(self._layout, Monitor())
            if account.table is not None:
                self._pool = Pool(partial(TableSearcher, account.table, self._layout), _GRAIN)
        return self._pool
