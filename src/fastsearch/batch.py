"""What many searches found, held in arrays."""

import operator
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Ending, Outcome, Outcomes
from fastsearch.options import Options
from fastsearch.result import COST_OF_STATUS, STATUS_OF_ENDING, Notation, Result, Status

_STATUSES = np.array(STATUS_OF_ENDING, np.uint8)
_COSTS = np.array(COST_OF_STATUS)[_STATUSES]


class KeptStarts(NamedTuple):
    """The starts that were ruled out, which their reasons need. The others are not kept."""

    indices: NDArray[np.int64]
    starts: NDArray[Any]


class BatchResult:
    """The answers to many searches, in input order.

    It has a length, iterates, and takes a slice, a mask or an array of indices.
    `batch[i]` is a `Result`, made on demand.

    Attributes:
        cost: float64; `inf` if unreachable, `nan` if undecided.
        expanded, generated: int64 counts.
        offsets: Path `i` is `offsets[i]:offsets[i + 1]` of `move_codes` on a puzzle, and of
            `states` elsewhere. None with `paths=False`.
    """

    def __init__(
        self,
        outcomes: Outcomes,
        notation: Notation,
        options: Options,
        proved: bool,
        starts: NDArray[Any] | None = None,
    ) -> None:
        self._ending, self.cost, self.expanded, self.generated, self.offsets, self._steps = outcomes
        self._notation = notation
        # Functions and executors would stop the result from pickling.
        self._options = options._replace(heuristic=None, executor=None, label_ranks=None)
        self._proved = proved
        self._kept: KeptStarts | None = None
        if self._ending.any():
            failed = np.flatnonzero(self._ending)
            self.cost[failed] = _COSTS[self._ending[failed]]
            if starts is not None:
                ruled_out = failed[self._ending[failed] == Ending.RULED_OUT]
                self._kept = KeptStarts(ruled_out, starts[ruled_out])

    @cached_property
    def status(self) -> NDArray[np.uint8]:
        """The values of `Status`."""
        return _STATUSES[self._ending]

    @property
    def solved(self) -> NDArray[np.bool_]:
        return np.equal(self._ending, 0)

    @cached_property
    def optimal(self) -> NDArray[np.bool_]:
        """True where the path is proved to be a shortest one."""
        return self.solved & self._proved

    @property
    def move_codes(self) -> NDArray[np.uint8] | None:
        """On a puzzle, every move in one array: 0 to 3 for U, L, R, D."""
        return self._steps if self._has_moves() else None

    @cached_property
    def moves(self) -> list[str | None] | None:
        """On a puzzle, each solution as a string, or None where there is none."""
        letters = self._notation.moves(self._steps) if self._has_moves() else None
        return None if letters is None else self._split(letters)

    @cached_property
    def states(self) -> NDArray[Any] | None:
        """Except on a puzzle, every path in one array: labels, states or (row, column) rows."""
        if self._steps is None or self._has_moves():
            return None
        return self._notation.states(self._steps)

    @cached_property
    def paths(self) -> list[list[Any] | None] | None:
        """Each path as a list of states, or None where there is none."""
        if self._steps is None:
            return None
        pieces = self._split(self._steps)
        return [None if steps is None else self._notation.path(None, steps) for steps in pieces]

    def _has_moves(self) -> bool:
        return self._steps is not None and self._steps.dtype == np.uint8

    def _split(self, whole: Any) -> list[Any]:
        assert self.offsets is not None
        pieces = [whole[begin:end] for begin, end in pairwise(self.offsets.tolist())]
        for index in np.flatnonzero(self._ending).tolist():
            pieces[index] = None
        return pieces

    def __len__(self) -> int:
        return len(self._ending)

    def __iter__(self) -> Iterator[Result]:
        return map(self._result, range(len(self)))

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Result: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> "BatchResult": ...
    def __getitem__(self, index: Any) -> "Result | BatchResult":
        if isinstance(index, slice):
            return self._select(np.arange(*index.indices(len(self))))
        if isinstance(index, list | np.ndarray) and np.ndim(index):
            return self._select(np.arange(len(self))[index])
        position = operator.index(index)
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is outside a batch of {len(self)}")
        return self._result(position % len(self))

    def _result(self, index: int) -> Result:
        ending = self._ending.item(index)
        steps = start = None
        if self._steps is not None and self.offsets is not None:
            steps = self._steps[self.offsets.item(index) : self.offsets.item(index + 1)].copy()
        if ending == Ending.RULED_OUT and self._kept is not None:
            start = self._kept.starts[self._kept.indices.searchsorted(index)].tobytes()
        counts = self.expanded.item(index), self.generated.item(index)
        outcome = Outcome(ending, self.cost.item(index), *counts, steps)
        return Result(outcome, start, self._notation, self._options, self._proved)

    def _select(self, rows: NDArray[np.int64]) -> "BatchResult":
        offsets = steps = None
        if self._steps is not None and self.offsets is not None:
            begins = self.offsets[rows]
            lengths = self.offsets[rows + 1] - begins
            offsets = np.concatenate([[0], np.cumsum(lengths)])
            steps = self._steps[np.repeat(begins - offsets[:-1], lengths) + np.arange(offsets[-1])]
        columns = self._ending[rows], self.cost[rows], self.expanded[rows], self.generated[rows]
        part = BatchResult(
            Outcomes(*columns, offsets, steps), self._notation, self._options, self._proved
        )
        if self._kept is not None:
            ruled_out = np.flatnonzero(part._ending == Ending.RULED_OUT)
            places = self._kept.indices.searchsorted(rows[ruled_out])
            part._kept = KeptStarts(ruled_out, self._kept.starts[places])
        return part

    def __repr__(self) -> str:
        counts = np.bincount(self.status, minlength=len(Status)).tolist()
        parts = [f"{count:,} {Status(code).name}" for code, count in enumerate(counts) if count]
        return f"BatchResult({', '.join(parts)})"
