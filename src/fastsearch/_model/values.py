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

_FORMS = "(state, cost) pairs or (state, cost, move) triples"
_NOT_AMOUNTS = complex, np.complexfloating, np.timedelta64  # a duration would lose its unit

_shortener = reprlib.Repr()
_shortener.maxstring = _shortener.maxother = 60
_shortener.maxtuple = _shortener.maxlist = 25


def show(value: object) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    if isinstance(value, np.generic) and value.dtype.kind not in "mM":  # a time may give an int
        value = value.item()
    text = _shortener.repr(value)
    return text if text.isprintable() else text.encode("unicode_escape").decode()


def is_masked(array: object) -> bool:
    """Whether an array hides some of its values, which `numpy.asarray` would bring back."""
    return isinstance(array, np.ndarray) and hasattr(array, "mask") and bool(np.any(array.mask))


def _scalar(value: Any) -> Any:
    """What a 0-d array holds, as `numpy.where` and SciPy's interpolators return one."""
    return value[()] if isinstance(value, np.ndarray) and not value.ndim else value


def is_integer(value: object) -> bool:
    return type(value) is not float and isinstance(_scalar(value), int | Integral)


def checked_number(value: Any, what: str) -> float:
    """`value` as a float that is not negative. `what` names it in the error."""
    value = _scalar(value)
    if not isinstance(value, Number | np.bool_) or isinstance(value, _NOT_AMOUNTS):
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


def checked_cost(value: Any, what: str) -> float:
    cost = checked_number(value, what)
    if is_integer(value) and cost != int(value):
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
        raise TypeError(f"{error}; successors must give {_FORMS}") from None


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


def checked_iterator(items: Any, state: object, name: str = "successors") -> Iterator[Any]:
    if isinstance(items, Mapping):
        return iter(items.items())
    if not hasattr(items, "__iter__"):
        raise TypeError(f"{name}({show(state)}) returned {show(items)}, but must give {_FORMS}")
    return iter(items)  # type: ignore[no-any-return]


def checked_successor(
    item: object, state: object, name: str = "successors"
) -> tuple[object, object, object]:
    """One thing that `name(state)` gave, as its state, its cost and its move or None."""
    if not isinstance(item, tuple | list) or len(item) not in (2, 3):
        raise TypeError(f"{name}({show(state)}) gave {show(item)}, but must give {_FORMS}")
    return item[0], item[1], item[2] if len(item) == 3 else None


def nesting(state: object) -> int:
    """How many tuples deep a state's first item lies."""
    depth = 0
    while isinstance(state, tuple):
        depth, state = depth + 1, state[0] if state else None
    return depth


def may_be_bare(start: object, successor: object) -> bool:
    """Whether `successor` could be the first item of a state that was read as (state, cost)."""
    if successor is None or not isinstance(start, tuple) or len(start) not in (2, 3):
        return False
    return isinstance(start[1], Number) and nesting(successor) == nesting(start[0])


BARE_STATES = (
    "successors must give (state, cost) pairs, such as ((row, column), 1), "
    "and a bare (row, column) is read as a state and its cost"
)


def note_bare_states(error: Exception, start: object, successor: object) -> None:
    """A callback that fails on half a state cannot say why it was given one."""
    if may_be_bare(start, successor):
        error.add_note(f"The search from {show(start)} met {show(successor)}: {BARE_STATES}.")


def rounding_offset(least_cost: float) -> float:
    """Adding this to a step's cost, then taking it away, leaves `GRID_BITS` bits of the least."""
    if least_cost >= 2**GRID_BITS:
        return 0.0  # rounding would blur whole numbers
    return math.ldexp(1.0, math.frexp(least_cost)[1] + 51 - GRID_BITS)
