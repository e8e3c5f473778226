"""Shares out the rows of a table of distances among threads."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.monitor import OutOfMemory
from fastsearch._core.pool import Pool
from fastsearch._core.threads import popped, run_on_threads, worker_count
from fastsearch._model.distance_table import TableQuery
from fastsearch._model.engine import Ending
from fastsearch._model.options import NO_LIMIT, Options
from fastsearch._runtime.progress import Progress

_CHUNK_STATES = 200_000  # about a millisecond's searching, which is worth giving to a thread


def fill_on_threads(
    pool: Pool,
    tables: list[NDArray[Any]],
    query: TableQuery,
    options: Options,
    size: int,
    step: int = 1,
) -> None:
    """The pool's searchers have `fill_rows(rows, query, *more_rows)`, for contiguous rows.

    It returns whether a search ran out of memory. With no `max_memory` to blame, that raises.

    Args:
        tables: The distances, and any other arrays that have a row for each root.
        size: About how many states one search covers.
        step: A chunk has a multiple of this many rows.
    """
    table, *others = tables
    count = step * (1 + _CHUNK_STATES // (step * (size + table.shape[1] + 1)))
    unfinished = set(range(0, len(table), count))

    def fill(threads: int, bar: Progress) -> None:
        waiting = sorted(unfinished, reverse=True)
        share = options._replace(max_memory=options.max_memory // threads)

        def work(check: Callable[..., object]) -> None:
            searcher: Any = pool.borrow(share)
            searcher.monitor.on_tick = check
            for begin in popped(waiting):
                check()
                rows = table[begin : begin + count]
                block = rows if rows.flags.c_contiguous else np.empty(rows.shape)
                more = [other[begin : begin + count] for other in others]
                is_short = searcher.fill_rows(block, query.part(begin, begin + count), *more)
                if block is not rows:
                    rows[:] = block
                if is_short and threads > 1:
                    continue
                if is_short and options.max_memory == NO_LIMIT:
                    raise OutOfMemory(Ending.MAX_MEMORY)
                unfinished.remove(begin)
            pool.give_back(searcher)

        run_on_threads(
            work, threads, lambda: bar.reach(max(len(table) - count * len(unfinished), 0))
        )

    with Progress(options.progress, "solving", len(table), "searches") as bar:
        fill(min(worker_count(options), len(unfinished)), bar)
        if unfinished:  # with all the memory to itself a search may end, as it would on one thread
            fill(1, bar)
