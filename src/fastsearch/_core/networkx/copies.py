"""When a graph gets a copy, and where the copy is kept.

It lives in the graph's `__networkx_cache__`, so it goes when the graph does. NetworkX empties that
cache after some edits, but nothing here relies on it: `Adjacency.mirrors` decides before each use.
"""

from typing import Any

import networkx as nx

from fastsearch._core.networkx.adjacency import UNWEIGHTED, Adjacency, new_copy
from fastsearch._core.networkx.watcher import CAN_WATCH

# Keeping a row adds a tenth or less to the cost of reading it.
FIRST_ROWS = 64  # that searches read from the graph itself, before any is kept
ROWS_PER_WASTED_ROW = 8  # and so many more for each that the last copy kept in vain


class Copies:
    """Those of one graph under one weight. There are several only if searches have overlapped."""

    def __init__(self, weight: Any) -> None:
        self.weight = weight
        self.idle: list[Adjacency] = []
        self.rows_to_wait = FIRST_ROWS

    def borrow(self, dicts: tuple[Any, Any], is_multigraph: bool, rows: float) -> Adjacency | None:
        """A copy that is up to date, or None if the wait is long. The search will use `rows`."""
        try:
            copy = self.idle.pop()  # atomic, so no two searches get the same one
        except IndexError:
            pass
        else:
            if copy.mirrors(dicts, is_multigraph):
                return copy
            self.idle.clear()
            wait = ROWS_PER_WASTED_ROW * copy.rows_read - copy.rows_used
            self.rows_to_wait = max(wait, FIRST_ROWS)
        wait = self.rows_to_wait  # read once, since other threads lower it
        if wait <= rows:
            return new_copy(dicts, self.weight, is_multigraph, 0)
        if wait <= FIRST_ROWS:  # it may well end during this search
            return new_copy(dicts, self.weight, is_multigraph, wait)
        return None


class _CopiesByWeight(dict[Any, Copies]):
    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()  # a pickle or a deep copy of the graph starts afresh


def copies_of(graph: Any, weight: Any) -> Copies | None:
    """None where an edit could go unseen, or NetworkX has been told to cache nothing."""
    is_name = type(weight) in (str, int) or weight is None or weight is UNWEIGHTED
    if not (CAN_WATCH and is_name and type(graph._adj) is dict):
        return None
    cache = getattr(graph, "__networkx_cache__", None)
    if cache is None or not nx.config.cache_converted_graphs:
        return None
    by_weight = cache.get("fastsearch")
    if type(by_weight) is not _CopiesByWeight:
        by_weight = cache["fastsearch"] = _CopiesByWeight()
    return by_weight.get(weight) or by_weight.setdefault(weight, Copies(weight))
