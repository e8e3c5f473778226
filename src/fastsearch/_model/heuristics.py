"""Heuristics that take many states at a time."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import LARGEST_COST, checked_estimate, is_masked, show
from fastsearch._runtime.pickling import public_in


@public_in("fastsearch")
class batched:  # in lower case, as decorators are
    """Mark a heuristic as one that takes many states, and returns a value for each.

    `beam` calls it once a layer. `astar`, `greedy` and `anytime` call it once an expansion or, with
    `width=k`, once for the successors of the best k nodes.

    Args:
        function: It gets a uint8 array (n, cells) on a `Puzzle`, and on `Permutations` with integer
            labels; an array (n, 2) on a `Grid`; and a list elsewhere. It returns anything that
            `numpy.asarray` takes, as (n,) or (n, 1). A negative value counts as 0.

    >>> @fs.batched
    ... def misplaced(boards):
    ...     return ((boards != [1, 2, 3, 0]) & (boards != 0)).sum(axis=1)
    >>> fs.solve("0 1/3 2", algorithm="beam", width=10, heuristic=misplaced).moves
    'RD'
    """

    def __init__(self, function: Callable[[Any], Any]) -> None:
        if not callable(function):
            raise TypeError(f"batched takes a function of many states, not {show(function)}")
        functools.update_wrapper(self, function, updated=())
        self._function = function

    def __call__(self, states: Any) -> Any:
        return self._function(states)

    def __repr__(self) -> str:
        return f"batched({self._function!r})"

    def __reduce__(self) -> Any:
        # As a decorator it has taken the function's name, by which alone a function pickles.
        name = vars(self).get("__qualname__", "")
        is_named = getattr(sys.modules.get(self.__module__), name, None) is self
        return name if is_named else (batched, (self._function,))


class BatchedHeuristic:
    """The user's batched function, as the engines call it. It also serves for one state.

    Args:
        pack: Makes the function's argument from a list or array of states.
    """

    def __init__(self, function: batched, pack: Callable[[Any], Any]) -> None:
        self.function = function
        self._pack = pack

    def __call__(self, state: Any) -> float:
        return float(self.estimate_many([state])[0])

    def estimate_many(self, states: Any) -> NDArray[np.float64]:
        return self.checked(self.raw_values(states), states)

    def raw_values(self, states: Any) -> NDArray[np.float64]:
        """A new array, with a number for each state."""
        count = len(states)
        answer = self.function(self._pack(states))
        values = np.asarray(answer)
        if values.shape not in ((count,), (count, 1)):
            given = f"shape {values.shape}" if values.ndim else show(answer)
            raise ValueError(
                f"a batched heuristic must return a value for each state, in shape ({count},) or "
                f"({count}, 1), but it returned {given}"
            )
        if values.dtype.kind not in "biufO" or is_masked(answer):
            raise TypeError(f"a batched heuristic must return numbers, not {show(answer)}")
        return values.ravel().astype(np.float64)

    def checked(self, values: NDArray[np.float64], states: Any) -> NDArray[np.float64]:
        estimates = np.maximum(values, 0.0) + 0.0  # no -0.0
        if not estimates.max() <= LARGEST_COST:  # a dead end, or else an error
            for at in np.flatnonzero(~(estimates <= LARGEST_COST) & (estimates != np.inf))[:1]:
                state = self._pack(states)[at]
                is_row = isinstance(state, np.ndarray)
                checked_estimate(estimates[at], tuple(state.tolist()) if is_row else state)
        return estimates
