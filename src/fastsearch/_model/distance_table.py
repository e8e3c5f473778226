"""What is asked of an engine for a table of distances, and the plain way to answer."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.options import Options
from fastsearch._runtime.progress import Progress

if TYPE_CHECKING:
    from fastsearch._model.engine import Settled, States

Table = NDArray[np.float64]
"""A row for each root and a column for each leaf: `inf` if there is no way within `max_cost`, and
`nan` if another limit left that undecided. It need not be contiguous."""


class TableQuery(NamedTuple):
    """A search from each root or, with `reverse`, to it. There is at least one entry."""

    roots: "States"  # none lies in a wall
    leaves: "States | None"  # in any order, with repeats and walls; None for every state
    reverse: bool

    def part(self, begin: int, end: int) -> "TableQuery":
        return TableQuery(self.roots[begin:end], self.leaves, self.reverse)


def fill_by_searches(
    distances: "Callable[[States, bool, Options], Settled]",
    table: Table,
    query: TableQuery,
    options: Options,
) -> None:
    quiet = options._replace(progress=False)
    size = table.shape[1] if query.leaves is None else 1 + int(query.leaves.max())
    with Progress(options.progress, "solving", len(table), "searches") as progress:
        for row, root in enumerate(query.roots[:, None]):
            progress.reach(row)
            settled = distances(root, query.reverse, quiet)
            costs = np.full(size, math.nan if settled.ending else math.inf)
            wanted = settled.states < size
            costs[settled.states[wanted]] = settled.costs[wanted]
            table[row] = costs if query.leaves is None else costs[query.leaves]
