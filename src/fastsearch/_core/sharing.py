"""Groups a batch's queries by the end that they share, so that one search serves each group."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.graphs.passes import reorder_paths
from fastsearch._model.engine import Outcomes, Routes

Rows = NDArray[np.int64]

SolveGroups = Callable[[Routes, Rows], Outcomes]
"""Takes queries whose groups lie side by side, and the row after each group."""

_FEW_GOALS = 8
_NO_ROOT = -1  # of a query that is ruled out


def roots_of(routes: Routes, from_goals: bool) -> NDArray[np.int64]:
    """A number for each query, which is equal where two share an end."""
    begins, ends = routes.spans.T
    if not from_goals:
        return np.where(begins < ends, routes.starts, np.int64(_NO_ROOT))
    single = ends - begins == 1
    roots = np.where(begins < ends, _NO_ROOT - ends, _NO_ROOT)
    roots[single] = routes.goals[begins[single]]
    return roots


def best_end(routes: Routes) -> tuple[bool, int]:
    """Whether to search from the goals, and how many searches that end takes. Never 0."""

    def count_groups(from_goals: bool) -> int:
        roots = roots_of(routes, from_goals)
        return len(_run_ends(np.sort(roots[roots != _NO_ROOT])))

    ends = [True] if repeated_goals(routes) else [False, True]
    groups, from_goals = min((count_groups(end), end) for end in ends)
    return from_goals, groups


def repeated_goals(routes: Routes) -> int:
    """How many more goals the queries have in all than are stored, or 0 if that is a few each.

    A search from each start would read a shared set anew for every query.
    """
    repeated = int(np.diff(routes.spans).sum()) - len(routes.goals)
    return repeated if repeated > _FEW_GOALS * len(routes.starts) else 0


def in_groups(solve: SolveGroups, routes: Routes, from_goals: bool) -> Outcomes:
    """The outcomes of `solve`, in the order of `routes`."""
    roots = roots_of(routes, from_goals)
    keys = np.sort(roots << 32 | np.arange(len(roots)))  # far faster than a stable argsort
    ends = _run_ends(keys >> 32)
    if len(ends_as_given := _run_ends(roots)) == len(ends):
        return solve(routes, ends_as_given)
    order = keys & 0xFFFFFFFF
    return _put_back(solve(routes.at(order), ends), order)


def group_grain(ends: Rows) -> int:
    """The queries to give a thread at once. Threads that split a group each repeat its search."""
    return min(int(ends[-1]) // len(ends), 4096)


def _run_ends(roots: NDArray[np.int64]) -> Rows:
    return np.append(np.flatnonzero(roots[1:] != roots[:-1]) + 1, len(roots))


def _put_back(outcomes: Outcomes, order: Rows) -> Outcomes:
    """Outcome `i` belongs in row `order[i]`."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    ending, cost, expanded, generated, offsets, steps = outcomes[:6]
    if offsets is not None and steps is not None:
        offsets, steps = reorder_paths(offsets, steps, places)
    return Outcomes(
        ending[places], cost[places], expanded[places], generated[places], offsets, steps
    )
