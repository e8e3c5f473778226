"""Checks and copies the costs of a grid's cells."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsearch._model.values import EXACT_INTEGERS, LARGEST_COST
from fastsearch._spaces.arrays import refuse_masked
from fastsearch._spaces.costs import checked_costs

LEAST_COST = 1 / LARGEST_COST  # much nearer to zero, a float has too few bits to hold √2
MAX_SIDE = 2**24 - 1
MAX_GRID_CELLS = 2**31 - 1
_BLOCK = 1 << 16  # cells
_FEW = 1 << 12  # cells, of which `argmin` finds the least sooner than `min` sets out
# NumPy compares with an array sooner than with a float.
_INEXACT, _WALL = np.array(float(EXACT_INTEGERS)), np.array(math.inf)
_UNMASKING = "use .filled(numpy.inf) on floats to make walls of them"

Name = Callable[[int], str]
"""What an error calls the cost at an index."""


def checked_array(costs: ArrayLike) -> NDArray[Any]:
    refuse_masked(costs, "costs", _UNMASKING)
    try:
        array = np.asarray(costs)
    except ValueError:
        raise ValueError("the rows of the grid differ in length") from None
    if array.ndim != 2 or not array.size:
        raise ValueError(f"a grid has rows and columns, but these costs have shape {array.shape}")
    if max(array.shape) > MAX_SIDE or array.size > MAX_GRID_CELLS:
        raise ValueError(
            f"a grid of shape {array.shape} is past the limit of {MAX_SIDE:,} cells a side "
            f"and {MAX_GRID_CELLS:,} in all"
        )
    if array.dtype.kind == "f" and isinstance(costs, list | tuple):
        finite = array[np.isfinite(array)]
        if finite.max(initial=0) >= EXACT_INTEGERS:
            return np.array(costs, object)  # NumPy may have rounded an integer
    return array


def read_cells(
    array: NDArray[Any], name: Name
) -> tuple[NDArray[np.bool_], NDArray[np.float64] | None, float, bool]:
    """The open cells, their costs unless all are equal, the least, and if they are integers."""
    kind = array.dtype.kind
    if kind == "b":
        # Any byte but 0 is True to NumPy, and the engine counts on 1.
        return np.not_equal(array.view(np.uint8), 0, order="C"), None, 1.0, False
    if kind in "iuf" and array.itemsize <= 8:
        if _may_be_equal(array) and _is_moderate(least := float(array.min())):
            passable = np.not_equal(array, math.inf, order="C")
            if _are_all(least, array, passable):
                return passable, None, least, kind != "f"
        costs, passable, least = _copied(array)
        if _is_moderate(least):
            return passable, costs, least, kind != "f"
    floats, least, integers = _positive_costs(array, name)
    costs = floats.reshape(array.shape)
    passable = costs != math.inf
    if least == math.inf:
        return passable, None, 1.0, integers
    return passable, None if _are_all(least, costs, passable) else costs, least, integers


def read_changes(costs: Any, count: int, name: Name) -> tuple[NDArray[np.float64], bool]:
    """One cost, or one for each of `count` cells, and whether they are integers."""
    if type(costs) is bool:
        costs = 1.0 if costs else math.inf
    if type(costs) in (int, float) and (_is_moderate(costs) or costs == math.inf):
        return np.array([costs], np.float64), type(costs) is int
    refuse_masked(costs, "costs", _UNMASKING)
    array = np.asarray(costs)
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"give one cost, or one for each of the {count:,} cells, not the shape {array.shape}"
        )
    if array.dtype.kind == "b":
        return np.where(array.ravel(), 1.0, math.inf), False
    is_listed = isinstance(costs, list | tuple)  # of which NumPy may round an integer
    floats, _, integers = _positive_costs(list(costs) if is_listed else array, name)
    return floats, integers


def _positive_costs(
    costs: NDArray[Any] | list[Any], name: Name
) -> tuple[NDArray[np.float64], float, bool]:
    """A flat copy, the least, and whether they are integers."""
    floats, integers = checked_costs(costs, name)
    least = float(floats.min(initial=math.inf))
    if least == 0:
        raise ValueError(
            f"{name(int(floats.argmin()))} is zero, which some tools read as a wall "
            "and others as free; use inf for a wall, or a boolean array in which True is open"
        )
    if least < LEAST_COST:
        raise ValueError(f"{name(int(floats.argmin()))} is below the limit of {LEAST_COST:g}")
    return floats, least, integers


def _is_moderate(cost: float) -> bool:
    return LEAST_COST <= cost < EXACT_INTEGERS


def _copied(array: NDArray[Any]) -> tuple[NDArray[np.float64], NDArray[np.bool_], float]:
    """The costs, the open cells, and the least cost, or 0 if any is NaN or very large.

    The copy is what is checked, since another thread may change the original. A large one is
    checked a block at a time, while that is in the cache.
    """
    if array.dtype.kind != "f" and array.itemsize <= 4:  # none is a wall, or too large
        narrow = array.copy()
        return narrow.astype(np.float64), np.ones(array.shape, np.bool_), float(narrow.min())
    if array.size <= 2 * _BLOCK:
        costs = array.astype(np.float64, order="C")
        passable = costs != _WALL
        return costs, passable, _least_if_exact(costs, passable)
    costs, passable = np.empty(array.shape), np.empty(array.shape, np.bool_)
    least, rows = math.inf, 1 + _BLOCK // array.shape[1]
    for top in range(0, len(array), rows):
        block, is_open = costs[top : top + rows], passable[top : top + rows]
        block[...] = array[top : top + rows]
        least = min(least, _least_if_exact(block, np.not_equal(block, _WALL, out=is_open)))
    return costs, passable, least


def _least_if_exact(costs: NDArray[np.float64], passable: NDArray[np.bool_]) -> float:
    if (costs < _INEXACT).tobytes() != passable.tobytes():
        return 0.0
    return costs.item(costs.argmin()) if costs.size < _FEW else float(costs.min())


def _may_be_equal(costs: NDArray[Any]) -> bool:
    """A quick test on a few cells, which most grids of unequal costs fail."""
    sample = {*costs[len(costs) // 2, :8].tolist(), math.inf}
    return len(sample) <= 2


def _are_all(cost: float, costs: NDArray[Any], passable: NDArray[np.bool_]) -> bool:
    return bool(np.count_nonzero(costs == cost) == np.count_nonzero(passable))
