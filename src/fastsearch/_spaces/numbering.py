"""The user's names for the nodes of a graph and the cells of a grid, against their indices."""

import operator
from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import is_masked, show
from fastsearch._results.notation import Notation
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.pickling import stored_as

_FEW = 8  # fewer states than this are found faster without NumPy


class Numbering(Notation):
    """Numbers the states of a space."""

    count: int

    @property
    def shape(self) -> tuple[int, ...]:
        """Of an array with an item for each state."""
        return (self.count,)

    def index(self, state: Any, what: str) -> int:
        """`what` names the state in the error if it is not here."""
        raise NotImplementedError

    def is_one(self, states: Any) -> bool:
        """Whether this is one state, and not several."""
        raise NotImplementedError

    def are_several(self, states: Any) -> bool:
        """Whether this is a collection of states that are all here."""
        if isinstance(states, Collection) and not isinstance(states, str | bytes):
            with suppress(TypeError, ValueError):
                return len(self.indices(list(states), "state")) > 0
        return False

    def indices(self, states: Any, what: str) -> NDArray[np.uint32]:
        """A subclass does the usual cases in bulk, and leaves errors to this."""
        found = [self.index(state, f"{what} {row}") for row, state in enumerate(states)]
        return np.array(found, np.uint32)

    def path(self, start: Any, steps: Any) -> list[Any]:
        return self.states(np.asarray(steps)).tolist()  # type: ignore[no-any-return]


class Labels(Numbering):
    """The nodes of a graph, in the order of their indices."""

    def __init__(self, labels: NDArray[Any]) -> None:
        self.labels = labels
        self.count = len(labels)

    def _find(self, label: Any) -> int | None:
        raise NotImplementedError

    def __contains__(self, label: object) -> bool:
        return _is_hashable(label) and self._find(label) is not None

    def index(self, state: Any, what: str) -> int:
        try:
            index = self._find(state)
        except TypeError:
            raise TypeError(f"{what} is {show(state)}, which is not hashable") from None
        if index is None:
            raise ValueError(
                f"{what} is {show(state)}, which is not a node of the graph{self._advice(state)}"
            )
        return index

    def _advice(self, label: Any) -> str:
        """Some readers give a node's number as text, and others as an integer."""
        with suppress(ValueError):
            meant = int(label) if isinstance(label, str) else str(label)
            if meant in self:
                return f"; did you mean {show(meant)}?"
        return ""

    def state(self, state: int) -> Any:
        return self.labels.item(state)

    def states(self, steps: NDArray[Any]) -> NDArray[Any]:
        return self.labels[steps]  # type: ignore[no-any-return]

    def is_one(self, states: Any) -> bool:
        return states in self or isinstance(states, str | bytes) or not isinstance(states, Iterable)

    @cached_property
    def text_ranks(self) -> NDArray[np.uint32]:
        """Each node's place in the order of `str(label)`."""
        texts = list(map(str, self.labels.tolist()))
        rank_of = {text: rank for rank, text in enumerate(sorted(set(texts)))}
        return np.array([rank_of[text] for text in texts], np.uint32)


@stored_as("hashed labels")
class HashedLabels(Labels):
    """Labels of any hashable kind."""

    def __init__(self, index_of: dict[Hashable, int]) -> None:
        super().__init__(np.fromiter(index_of, object, len(index_of)))
        self._index_of = index_of

    def _find(self, label: Any) -> int | None:
        index = self._index_of.get(label)
        if index is None and isinstance(label, np.datetime64 | np.timedelta64):
            plain = label.item()  # a date may not hash as its equal in NumPy does
            return None if isinstance(plain, int) else self._index_of.get(plain)
        return index

    def indices(self, states: Any, what: str) -> NDArray[np.uint32]:
        if isinstance(states, np.ndarray) and states.dtype.kind not in "Mm":
            states = states.tolist()
        with suppress(KeyError, TypeError):
            return np.fromiter(map(self._index_of.__getitem__, states), np.uint32, len(states))
        return super().indices(states, what)


@stored_as("integer labels")
class IntegerLabels(Labels):
    """Sorted int64 labels, which need no Python object for each node."""

    def _find(self, label: Any) -> int | None:
        if type(label) is not int:
            hash(label)
            if not isinstance(label, Real) or label % 1:
                return None
            label = int(label)  # type: ignore[call-overload]
        labels = self.labels
        if not len(labels) or not labels.item(0) <= label <= labels.item(-1):
            return None
        index: int = label - labels.item(0)
        if index >= len(labels) or labels.item(index) != label:
            index = int(labels.searchsorted(label))
        return index if labels.item(index) == label else None

    def indices(self, states: Any, what: str) -> NDArray[np.uint32]:
        if len(states) < _FEW:
            return super().indices(states, what)
        with suppress(ValueError):
            wanted = np.array(states)  # a copy, which no other thread can change once checked
            if wanted.ndim == 1 and np.can_cast(wanted.dtype, np.int64) and len(self.labels):
                found = wanted.astype(np.int64, copy=False) - self.labels[0]
                if self.labels.item(-1) - self.labels.item(0) >= len(self.labels):
                    found = self.labels.searchsorted(wanted)
                if np.array_equal(self.labels.take(found, mode="clip"), wanted):
                    return np.array(found, np.uint32)
        return super().indices(states, what)


@stored_as("cells")
class Cells(Numbering):
    """The cells of a grid, as (row, column)."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows = rows
        self.columns = columns
        self.count = rows * columns

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    def index(self, state: Any, what: str) -> int:
        try:
            if type(state) is not tuple and (
                isinstance(state, set | frozenset) or is_masked(state)
            ):
                raise TypeError
            row, column = map(operator.index, state)
        except (TypeError, ValueError):
            raise TypeError(
                f"{what} is {show(state)}, but a cell is two integers: (row, column)"
            ) from None
        if not (0 <= row < self.rows and 0 <= column < self.columns):
            fits_swapped = 0 <= column < self.rows and 0 <= row < self.columns
            raise ValueError(
                f"{what} is ({row}, {column}), which is outside the {self.rows}x{self.columns} grid"
                + ("; a cell is (row, column), not (x, y)" if fits_swapped else "")
            )
        return row * self.columns + column

    def indices(self, states: Any, what: str) -> NDArray[np.uint32]:
        if len(states) < _FEW:
            return super().indices(states, what)
        with suppress(ValueError):
            cells = np.asarray(states)
            if cells.dtype.kind in "iu" and cells.shape[1:] == (2,):
                rows, columns = cells.T.astype(np.int64)
                found = np.ravel_multi_index((rows, columns), (self.rows, self.columns))
                return np.array(found, np.uint32)
        return super().indices(states, what)

    def state(self, state: int) -> tuple[int, int]:
        return divmod(state, self.columns)

    def states(self, steps: NDArray[Any]) -> NDArray[Any]:
        cells = np.empty((len(steps), 2), np.int64)
        cells[:, 0] = rows = steps // self.columns  # several times as fast as `divmod`
        cells[:, 1] = steps - rows * self.columns
        return cells

    def path(self, start: Any, steps: Any) -> list[Any]:
        return self.list_cells(steps, self.columns)

    @staticmethod
    def list_cells(steps: Any, width: int) -> list[Any]:
        """A grid replaces this with its engine's, if that has one."""
        rows, columns = np.divmod(steps, width)
        return list(zip(rows.tolist(), columns.tolist(), strict=True))

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name != "list_cells"}

    def is_one(self, states: Any) -> bool:
        is_listed = isinstance(states, tuple | list | np.ndarray) and len(states) > 0
        return is_listed and not isinstance(states[0], Iterable)

    def why_ruled_out(self, start: Any) -> str:
        return "the start is in a wall, or no goal is on an open cell"


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
