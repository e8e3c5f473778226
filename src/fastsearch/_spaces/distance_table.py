"""Makes a table of distances with few searches, and in little more memory than it takes itself."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import RouteSolver, States
from fastsearch._model.options import NO_LIMIT, Options
from fastsearch._runtime.resources import default_max_memory, usable_memory

Fill = Callable[[Table, TableQuery, Options], None]

_BLOCK = 1 << 16  # entries that NumPy handles at a time
_SUMMING_ERROR = 2.0**-20  # more than the order of 2**31 steps can change their sum


def empty_table(rows: int, columns: int) -> Table:
    """The system may grant more than it has, and then end the process as the table fills."""
    size, most = 8 * rows * columns, usable_memory() - default_max_memory()
    if size > most:
        raise MemoryError(
            f"a table of {rows:,} by {columns:,} distances takes {size / 1e9:,.1f} GB, and the "
            f"limit on this machine is {most / 1e9:,.1f} GB; ask for fewer starts at a time"
        )
    return np.empty((rows, columns))


def fill_from_distinct(
    fill: Fill, table: Table, query: TableQuery, is_open: NDArray[np.bool_], options: Options
) -> None:
    """For roots that may repeat, or lie in walls. The distinct ones fill the first rows."""
    _, firsts, kinds = np.unique(query.roots, return_index=True, return_inverse=True)
    is_searched = np.zeros(len(table), np.bool_)
    is_searched[firsts] = is_open[firsts]
    roots = query.roots[is_searched]
    if len(roots):
        fill(table[: len(roots)], query._replace(roots=roots), options)
    if len(roots) < len(table):
        origins = (np.cumsum(is_searched) - 1)[firsts[kinds]]
        for rows in reversed(list(blocks(table))):  # since each row is copied from an earlier one
            table[rows] = table[origins[rows]]
            table[rows][~is_open[rows]] = math.inf


def fill_to_the_bit(
    solver: RouteSolver, fill: Fill, whole: bool, table: Table, query: TableQuery, options: Options
) -> None:
    """By the solver's best method, with `max_cost` as exact as in a search from each start.

    Other methods add up a path's costs in another order, which matters unless they are `whole`.
    So a start that has an entry very near to `max_cost` is searched from again.
    """
    method, limit = solver.choose_table_method(query, options), options.max_cost
    low, high = limit * (1 - _SUMMING_ERROR), limit * (1 + _SUMMING_ERROR)
    if high == math.inf or whole or (method is None and not query.reverse):
        fill(table, query, options._replace(method=method))
        return
    fill(table, query, options._replace(method=method, max_cost=high))
    starts, goals = query.roots, query.leaves
    if query.reverse and goals is not None:
        table, starts, goals = table.T, goals, starts
    is_close = [((table[at] > low) & (table[at] <= high)).any(axis=1) for at in blocks(table)]
    close = np.flatnonzero(np.concatenate(is_close))
    for rows in np.array_split(close, 1 + len(close) * table.shape[1] // (16 * _BLOCK)):
        if len(rows):
            again = np.empty((len(rows), table.shape[1]))
            fill(again, TableQuery(starts[rows], goals, False), options)
            table[rows] = again


def searches_from_goals(starts: States, goals: States, options: Options) -> bool:
    """Whether that takes far fewer searches. `max_expansions` counts from the starts."""
    roots, leaves = (1 + np.count_nonzero(np.diff(np.sort(ends))) for ends in (starts, goals))
    return bool(2 * leaves <= roots) and options.max_expansions == NO_LIMIT


def blocks(table: Table) -> Iterator[slice]:
    rows = 1 + _BLOCK // table.shape[1]
    return (slice(begin, begin + rows) for begin in range(0, len(table), rows))
