"""Finds the user's states among those that `distances` settled, for each way of holding a state."""

import math
from collections.abc import Hashable, Iterator
from itertools import count
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Arcs, States, Successors
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.pickling import Fields, stored_as
from fastsearch._spaces.numbering import Numbering
from fastsearch._spaces.steps import checked_steps

Rows = NDArray[np.uint8]
Positions = NDArray[np.intp] | slice

_BLOCK = 1 << 16  # states at a time: bounds the scratch memory, and lets Ctrl-C through


class NumberedSpace(Protocol):
    def _arcs(self, states: States) -> Arcs: ...


class RowSpace(Protocol):
    """A space whose states are rows of bytes, and whose moves cost 1."""

    def _row_of(self, state: Any) -> bytes:
        """An error if it is no state of the space."""

    def _states_of(self, rows: Rows) -> list[Any]: ...

    def _neighbors(self, rows: Rows, reverse: bool) -> tuple[NDArray[np.intp], Rows]:
        """For each move from a row or, with `reverse`, into it: its number, and the other row."""


class _Lookup:
    rounding = 0.0

    def laid_out(self, costs: NDArray[np.float64], missing: float) -> NDArray[np.float64]:
        return costs.copy()

    def __getstate__(self) -> Fields:
        # Whatever the class itself defines is worked out again on first use.
        return {
            name: part for name, part in vars(self).copy().items() if name not in vars(type(self))
        }


@stored_as("numbered states")
class NumberedLookup(_Lookup):
    """For a graph or a grid."""

    def __init__(
        self,
        space: NumberedSpace,
        numbering: Numbering,
        states: States,
        reverse: bool,
        rounding: float,
    ) -> None:
        self._space, self._numbering, self._states = space, numbering, states
        self._reverse = reverse
        self.rounding = rounding

    @cached_property
    def _positions(self) -> NDArray[np.uint32]:
        """Only the entries of settled states are set, so a small search costs little."""
        positions = np.empty(self._numbering.count, np.uint32)
        positions[self._states] = np.arange(len(self._states), dtype=np.uint32)
        return positions

    def position(self, state: Any) -> int | None:
        index = self._numbering.index(state, "the state")
        at = self._positions.item(index)
        return at if at < len(self._states) and self._states.item(at) == index else None

    def states(self, positions: Positions) -> list[Any]:
        return self._numbering.path(None, self._states[positions])

    def arcs(self) -> Iterator[Arcs]:
        order = self._states.argsort()
        tails, heads, costs = self._space._arcs(self._states[order])
        ends = order[tails], order[heads]
        yield Arcs(ends[self._reverse], ends[not self._reverse], costs)

    def laid_out(self, costs: NDArray[np.float64], missing: float) -> NDArray[np.float64]:
        every = np.empty(self._numbering.count)
        every.fill(missing)
        every[self._states.astype(np.intp)] = costs  # NumPy's own conversion is slower
        return every.reshape(self._numbering.shape)


@stored_as("rows of states")
class RowLookup(_Lookup):
    """For puzzles. Sorted hashes take far less time and memory than a dict of millions."""

    def __init__(self, space: RowSpace, rows: Rows, reverse: bool) -> None:
        self._space, self._rows, self._reverse = space, rows, reverse

    @cached_property
    def _hashed(self) -> tuple[NDArray[np.uint64], NDArray[np.uint64], NDArray[np.intp]]:
        """Factors under which no two rows collide, the hashes in order, and their positions."""
        for seed in count():
            draw = np.random.default_rng(seed)
            factors: Any = draw.integers(0, 2**64, (self._rows.shape[1],), np.uint64)
            hashes = np.einsum("ij,j->i", self._rows, factors)
            order = hashes.argsort()
            if np.diff(hashes := hashes[order]).all():
                break
        return factors, hashes, order

    def _find(self, rows: Rows) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """The position of each row, and whether it is there at all."""
        factors, hashes, order = self._hashed
        found = order.take(hashes.searchsorted(np.einsum("ij,j->i", rows, factors)), mode="clip")
        return found, (self._rows[found] == rows).all(axis=1)

    def position(self, state: Any) -> int | None:
        row = self._space._row_of(state)
        factors, hashes, order = self._hashed
        at = hashes.searchsorted(factors.dot(np.frombuffer(row, np.uint8)))
        is_there = at < len(order) and self._rows[order.item(at)].tobytes() == row
        return order.item(at) if is_there else None

    def states(self, positions: Positions) -> list[Any]:
        return self._space._states_of(self._rows[positions])

    def arcs(self) -> Iterator[Arcs]:
        for begin in range(0, len(self._rows), _BLOCK):
            tails, rows = self._space._neighbors(self._rows[begin : begin + _BLOCK], self._reverse)
            heads, is_there = self._find(rows)
            yield Arcs(begin + tails[is_there], heads[is_there], np.ones(is_there.sum()))


@stored_as("hashed states")
class HashedLookup(_Lookup):
    """For the user's own states. `steps` gives those that the search followed from one."""

    def __init__(self, steps: Successors, states: list[Hashable]) -> None:
        self._steps, self._states = steps, states

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return dict(zip(self._states, count(), strict=False))

    @cached_property
    def _arcs(self) -> tuple[NDArray[Any], ...]:
        tails, heads, costs = [], [], []
        for tail, state in enumerate(self._states):
            for successor, cost in checked_steps(self._steps, state):
                if cost < math.inf and (head := self._positions.get(successor)) is not None:
                    tails.append(tail)
                    heads.append(head)
                    costs.append(cost)
        return np.array(tails, np.uint32), np.array(heads, np.uint32), np.array(costs, np.float64)

    def position(self, state: Any) -> int | None:
        return self._positions.get(state)

    def states(self, positions: Positions) -> list[Any]:
        if isinstance(positions, slice):
            return self._states[positions]
        return [self._states[position] for position in positions.tolist()]

    def arcs(self) -> Iterator[Arcs]:
        yield Arcs(*self._arcs)

    def __getstate__(self) -> Fields:
        """The arcs in place of the user's function, which may not pickle."""
        return {"_states": self._states, "_arcs": self._arcs}
