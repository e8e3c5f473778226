"""The rules for costs and heuristic values, which every space and both engines apply."""

import math
import reprlib
from collections.abc import Iterator, Mapping
from numbers import Integral, Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

EXACT_INTEGERS = 2**53
"""Past this, float64 skips integers."""

LARGEST_COST = 1e280
"""Low enough that no total overflows, and so reads as unreachable."""

GRID_BITS = 36
"""A search on a grid rounds each step to this many bits, so that its sums are exact."""

ROOT_TWO = math.ceil(math.sqrt(2) * 2**30) / 2**30
"""Only 1.1e-11 too large, and short enough that its multiples add up exactly."""

EARTH_RADIUS = 6_371_009.0
"""The mean radius in metres, with which OpenStreetMap tools measure their edges."""

_shortener = reprlib.Repr()
_shortener.maxstring = _shortener.maxother = 60
_shortener.maxtuple = _shortener.maxlist = 25


def show(value: object) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    text = _shortener.repr(value.item() if isinstance(value, np.generic) else value)
    return text if text.isprintable() else text.encode("unicode_escape").decode()


def is_masked(array: object) -> bool:
    """Whether an array hides some of its values, which `numpy.asarray` would bring back."""
    return isinstance(array, np.ndarray) and hasattr(array, "mask") and bool(np.any(array.mask))


def checked_number(value: Any, what: str) -> float:
    """`value` as a float that is not negative. `what` names it in the error."""
    if not isinstance(value, Number | np.bool_) or isinstance(value, complex | np.complexfloating):
        raise TypeError(f"{what} is {show(value)}, which is not a number")
    try:
        number = float(value)  # type: ignore[arg-type]
    except OverflowError:
        raise ValueError(f"{what} is too large for float64") from None
    if math.isnan(number):
        raise ValueError(f"{what} is NaN")
    if number < 0:
        raise ValueError(f"{what} is {show(value)}, and must not be negative")
    if LARGEST_COST < number < math.inf:
        raise ValueError(f"{what} is {number:g}, and the limit is {LARGEST_COST:g}")
    return number + 0.0  # turns -0.0 into 0.0


def checked_cost(value: object, what: str) -> float:
    cost = checked_number(value, what)
    if isinstance(value, Integral) and cost != int(value):
        raise ValueError(f"{what} is {int(value)}, an integer that float64 cannot hold exactly")
    return cost


def is_plain(value: object) -> bool:
    """Whether `value` is sure to pass both checks, so that no message need be prepared."""
    return (type(value) is int or type(value) is float) and 0 <= value <= EXACT_INTEGERS


def are_whole(costs: NDArray[np.float64]) -> bool:
    return bool((costs == np.floor(costs)).all())


def edge_name(tail: object, head: object) -> str:
    """As in `A>G`."""
    plain = (end if isinstance(end, str) and end.isalnum() else show(end) for end in (tail, head))
    return ">".join(name[:60] for name in plain)


def checked_step(value: Any, state: object, successor: object) -> float:
    if is_plain(value):
        return float(value) + 0.0
    try:
        return checked_cost(value, f"the cost of {edge_name(state, successor)}")
    except TypeError as error:
        raise TypeError(f"{error}; successors must give (state, cost) pairs") from None


def checked_estimate(value: Any, state: object) -> float:
    if is_plain(value):
        return float(value) + 0.0
    return checked_number(value, f"the heuristic value of {show(state)}")


def refuse_unhashable(state: object, what: str) -> None:
    """An error from the state's own `__hash__` passes unchanged."""
    if isinstance(state, tuple):
        try:
            hash(state)
        except TypeError:
            for part in state:
                refuse_unhashable(part, f"part of {what}")
            raise
    elif type(state).__hash__ is None:
        raise TypeError(f"{what} is {show(state)}, but a state must be hashable, such as a tuple")


def checked_iterator(items: Any, state: object) -> Iterator[Any]:
    if isinstance(items, Mapping):
        return iter(items.items())
    if not hasattr(items, "__iter__"):
        raise TypeError(
            f"successors({show(state)}) returned {show(items)}, but must give (state, cost) pairs"
        )
    return iter(items)  # type: ignore[no-any-return]


def checked_successor(item: object, state: object) -> tuple[object, object]:
    """One thing that `successors(state)` gave, as its state and its cost."""
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise TypeError(
            f"successors({show(state)}) gave {show(item)}, but must give (state, cost) pairs"
        )
    return item[0], item[1]


def rounding_offset(least_cost: float) -> float:
    """Adding this to a step's cost, then taking it away, leaves `GRID_BITS` bits of the least."""
    if least_cost >= 2**GRID_BITS:
        return 0.0  # rounding would blur whole numbers
    return math.ldexp(1.0, math.frexp(least_cost)[1] + 51 - GRID_BITS)
