"""Checks whole arrays of costs by the rules of `fastsearch._model.values`."""

from collections.abc import Callable
from datetime import timedelta
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import EXACT_INTEGERS, LARGEST_COST, checked_cost, checked_number

_DURATIONS = np.timedelta64, timedelta  # the first passes for an integer, whatever its unit


def checked_costs(
    costs: NDArray[Any] | list[Any], name: Callable[[int], str]
) -> tuple[NDArray[np.float64], bool]:
    """A flat float64 copy, and whether the costs were integers. `name(i)` names cost `i`."""
    if not isinstance(costs, list) and costs.dtype.kind not in "biuf":
        costs = list(costs.flat) if costs.dtype.kind in "Mm" else costs.ravel().tolist()
    if isinstance(costs, list):
        kinds = set(map(type, costs))
        if any(issubclass(kind, _DURATIONS) for kind in kinds):
            at = next(at for at, cost in enumerate(costs) if isinstance(cost, _DURATIONS))
            raise TypeError(
                f"{name(at)} is a duration, not a number; divide the costs by a unit, such as "
                "numpy.timedelta64(1, 's')"
            )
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
            checked_number(floats[at], name(at))  # another thread may have changed the original
    return floats, integers
