"""Checks whole arrays of costs by the rules of `fastsearch.values`."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch.values import EXACT_INTEGERS, LARGEST_COST, checked_cost


def checked_costs(
    costs: NDArray[Any] | list[Any], name: Callable[[int], str]
) -> tuple[NDArray[np.float64], bool]:
    """A flat float64 copy, and whether the costs were integers. `name(i)` names cost `i`."""
    if not isinstance(costs, list) and costs.dtype.kind not in "biuf":
        costs = costs.ravel().tolist()
    if isinstance(costs, list):
        kinds = set(map(type, costs))
        integers = all(issubclass(kind, Integral) for kind in kinds)
        given: Any = costs
        try:
            if not all(issubclass(kind, int | float | np.integer | np.floating) for kind in kinds):
                raise OverflowError
            floats = np.array(costs, np.float64)
        except OverflowError:
            floats = np.array([checked_cost(cost, name(at)) for at, cost in enumerate(costs)])
    else:
        integers = costs.dtype.kind != "f"
        given = costs.flat
        floats = costs.astype(np.float64, order="C").ravel()
    may_round = integers or isinstance(costs, list)
    largest = EXACT_INTEGERS - 1 if may_round else LARGEST_COST
    is_large = floats > largest
    large_count = np.count_nonzero(is_large)
    only_walls_are_large = not large_count or large_count == np.count_nonzero(floats == np.inf)
    if not (only_walls_are_large and floats.min(initial=0) >= 0):
        for at in np.flatnonzero(~(floats >= 0) | (is_large & (floats != np.inf))).tolist():
            checked_cost(given[at], name(at))
    return floats, integers
