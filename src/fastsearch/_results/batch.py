"""What many searches found, held in arrays."""

import operator
from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from fastsearch._model import ragged
from fastsearch._model.algorithms import KEEP_INCUMBENT
from fastsearch._model.engine import Ending, Outcomes
from fastsearch._model.options import Options
from fastsearch._results.notation import Notation
from fastsearch._results.result import COST_OF_STATUS, STATUS_OF_ENDING, Result, Status
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.pickling import Fields, Stored, public_in, stored_as

_BLOCK = 256  # results made at a time, while iterating
_STATUSES = np.array(STATUS_OF_ENDING, np.uint8)
_COSTS = np.array(COST_OF_STATUS)[_STATUSES]


@stored_as("kept starts")
class KeptStarts(NamedTuple):
    """The starts that the notation needs: all, or just those that were ruled out, to say why."""

    indices: NDArray[np.int64]
    starts: NDArray[Any]


@public_in("fastsearch")
class BatchResult(Stored):
    """The answers to many searches, in input order.

    It has a length, iterates, and takes a slice, a mask or an array of indices.
    `batch[i]` is a `Result`, made on demand.

    Attributes:
        cost: float64; `inf` if unreachable, `nan` if undecided.
        expanded, generated: int64 counts.
        offsets: Path `i` is `offsets[i]:offsets[i + 1]` of `move_codes` on a puzzle, and of
            `states` elsewhere. None with `paths=False`.

    >>> batch = fs.solve_batch(["0 1/3 2", "2 1/3 0"])
    >>> batch.cost.tolist(), batch[0].moves
    ([2.0, inf], 'RD')
    """

    def __init__(
        self,
        outcomes: Outcomes,
        notation: Notation,
        options: Options,
        proved: bool | NDArray[np.bool_],
        starts: NDArray[Any] | None = None,
    ) -> None:
        self._ending, self.cost, self.expanded, self.generated, self.offsets, self._steps = (
            outcomes[:6]
        )
        self._bounds = outcomes.bounds
        if self._bounds is not None and options.algorithm in KEEP_INCUMBENT:
            proved = proved & (self._bounds == np.inf)  # otherwise a limit has cut it short
        self._notation = notation
        self._options = options
        if (
            callable(options.heuristic)
            or options.executor is not None
            or options.label_ranks is not None
        ):
            # These would stop the result from pickling, or keep the user's objects alive.
            self._options = options._replace(heuristic=None, executor=None, label_ranks=None)
        self._proved = proved
        self._kept: KeptStarts | None = None
        if starts is not None and notation.needs_start:
            self._kept = KeptStarts(np.arange(len(starts)), starts.copy())
        if np.count_nonzero(self._ending):
            failed = np.flatnonzero(self._ending)
            self.cost[failed] = _COSTS[self._ending[failed]]
            if starts is not None and self._kept is None:
                ruled_out = failed[self._ending[failed] == Ending.RULED_OUT]
                self._kept = KeptStarts(ruled_out, starts[ruled_out])

    @cached_property
    def status(self) -> NDArray[np.uint8]:
        """The values of `Status`, as uint8.

        >>> fs.solve_batch(["0 1/3 2", "2 1/3 0"]).status.tolist()
        [0, 1]
        """
        return _STATUSES[self._ending]

    @property
    def solved(self) -> NDArray[np.bool_]:
        """A mask of the searches that found a path.

        >>> fs.solve_batch(["0 1/3 2", "2 1/3 0"]).solved.tolist()
        [True, False]
        """
        return np.equal(self._ending, 0)

    @cached_property
    def optimal(self) -> NDArray[np.bool_]:
        """A mask of the paths that are proved to be shortest ones.

        >>> fs.solve_batch(["0 1/3 2", "2 1/3 0"]).optimal.tolist()
        [True, False]
        """
        return self.solved & self._proved

    @cached_property
    def lower_bound(self) -> NDArray[np.float64]:
        """What each search has proved about its least cost, as in `Result`.

        >>> fs.solve_batch(["0 1/3 2", "2 1/3 0"]).lower_bound.tolist()
        [2.0, inf]
        """
        bounds = self.cost.copy()
        rows = np.flatnonzero(~self.optimal & (self.status != Status.UNREACHABLE))
        bounds[rows] = [result.lower_bound for result in self._select(rows)]
        return bounds

    @property
    def move_codes(self) -> NDArray[Any] | None:
        """On a puzzle, every move in one array: on a sliding one, 0 to 3 for U, L, R, D.

        >>> fs.solve_batch(["0 1/3 2", "2 1/3 0"]).move_codes.tolist()
        [2, 3]
        """
        return self._steps if self._notation.steps_are_moves else None

    @cached_property
    def moves(self) -> list[Any] | None:
        """Each path's moves, as in `Result.moves`. None if moves have no names.

        >>> fs.solve_batch(["0 1/3 2", "2 1/3 0"]).moves
        ['RD', None]
        """
        if self._steps is None or self.offsets is None:
            return None
        moves = self._notation.moves_of_each(self._steps, self.offsets)
        return moves and self._without_failures(moves)

    @cached_property
    def states(self) -> NDArray[Any] | None:
        """Except on a puzzle, every path in one array: labels, states or (row, column) rows.

        >>> graph = fs.Graph.from_edges([("A", "B"), ("B", "C")], directed=True)
        >>> graph.solve_batch(["A", "C"], "B").states.tolist()
        ['A', 'B']
        """
        if self._steps is None or self._notation.steps_are_moves:
            return None
        return self._notation.states(self._steps)

    @cached_property
    def paths(self) -> list[list[Any] | None] | None:
        """Each path as a list of states, or None where there is none.

        >>> graph = fs.Graph.from_edges([("A", "B"), ("B", "C")], directed=True)
        >>> graph.solve_batch(["A", "C"], "B").paths
        [['A', 'B'], None]
        """
        if self._steps is None or self.offsets is None:
            return None
        pieces = [self._steps[begin:end] for begin, end in pairwise(self.offsets.tolist())]
        starts = map(self._start, range(len(self))) if self._notation.needs_start else repeat(None)
        return self._without_failures(list(map(self._notation.path, starts, pieces)))

    def columns(self) -> dict[str, Any]:
        """The batch as `pandas.DataFrame` takes it.

        Returns:
            A column for each name: statuses by name, the counts, and any moves or paths.

        >>> list(fs.solve_batch(["0 1/3 2", "2 1/3 0"]).columns())
        ['status', 'cost', 'moves', 'optimal', 'expanded', 'generated']
        """
        names = np.array([status.name for status in Status], object)
        found: dict[str, Any] = {"status": names[self.status], "cost": self.cost}
        if self._steps is not None and not self._notation.steps_are_moves:
            found["path"] = self.paths
        if self.moves is not None:
            found["moves"] = self.moves
        return found | {name: getattr(self, name) for name in ("optimal", "expanded", "generated")}

    def _without_failures(self, pieces: list[Any]) -> list[Any]:
        for index in np.flatnonzero(self._ending).tolist():
            pieces[index] = None
        return pieces

    def __len__(self) -> int:
        return len(self._ending)

    def __iter__(self) -> Iterator[Result]:
        for begin in range(0, len(self), _BLOCK):
            yield from self._results(begin, min(begin + _BLOCK, len(self)))

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Result: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> "BatchResult": ...
    def __getitem__(self, index: Any) -> "Result | BatchResult":
        if isinstance(index, slice):
            begin, end, step = index.indices(len(self))
            is_run = step == 1 and begin <= end
            return self._select(slice(begin, end) if is_run else np.arange(begin, end, step))
        if not isinstance(index, int | tuple) and np.ndim(index):
            return self._select(np.arange(len(self))[np.asarray(index) if len(index) else []])
        position, count = operator.index(index), len(self._ending)
        if not -count <= position < count:
            raise IndexError(f"index {position} is outside a batch of {count}")
        row = position % count
        return next(self._results(row, row + 1))

    def _results(self, begin: int, end: int) -> Iterator[Result]:
        def listed(column: Any) -> Any:
            return column[begin:end].tolist() if isinstance(column, np.ndarray) else repeat(column)

        counts, none = [column[begin:end].tolist() for column in self._columns()], repeat(None)
        bounds = listed(0.0 if self._bounds is None else self._bounds)
        # Plain tuples, with the fields of an `Outcome`, are quicker to make.
        outcomes: Any = zip(*counts, self._steps_of(begin, end), none, repeat(0), none, bounds)
        starts = none if self._kept is None else map(self._start, range(begin, end))
        shared = repeat(self._notation), repeat(self._options)
        return map(Result, outcomes, starts, *shared, listed(self._proved))

    def _columns(self) -> tuple[NDArray[Any], ...]:
        return self._ending, self.cost, self.expanded, self.generated

    def _steps_of(self, begin: int, end: int) -> list[Any]:
        """As bytes or copies, so that a result does not keep the whole batch alive."""
        if self._steps is None or self.offsets is None:
            return [None] * (end - begin)
        first, *ends = self.offsets[begin : end + 1].tolist()
        steps = self._steps[first : ends[-1]]
        whole = steps.tobytes() if steps.itemsize == 1 else steps.copy()
        return [whole[old - first : new - first] for old, new in pairwise([first, *ends])]

    def _start(self, index: int) -> bytes | None:
        is_kept = self._notation.needs_start or self._ending[index] == Ending.RULED_OUT
        if self._kept is None or not is_kept:
            return None
        return bytes(self._kept.starts[self._kept.indices.searchsorted(index)])

    def _select(self, rows: Any) -> "BatchResult":
        """`rows` is a slice with a step of 1, which shares memory, or an array of indices."""
        offsets = steps = None
        if self._steps is not None and self.offsets is not None:
            if isinstance(rows, slice):
                offsets = self.offsets[rows.start : rows.stop + 1]
                offsets, steps = offsets - offsets[0], self._steps[offsets[0] : offsets[-1]]
            else:
                offsets, steps = ragged.taken(self.offsets, self._steps, rows)
        columns = [column[rows] for column in self._columns()]
        proved = self._proved[rows] if isinstance(self._proved, np.ndarray) else self._proved
        bounds = None if self._bounds is None else self._bounds[rows]
        part = BatchResult(
            Outcomes._make([*columns, offsets, steps, bounds]),
            self._notation,
            self._options,
            proved,
        )
        if self._kept is not None:
            kept = np.flatnonzero((part._ending == Ending.RULED_OUT) | self._notation.needs_start)
            before = kept + rows.start if isinstance(rows, slice) else rows[kept]
            places = self._kept.indices.searchsorted(before)
            part._kept = KeptStarts(kept, self._kept.starts[places])
        return part

    def _restore(self, fields: Fields) -> None:
        super()._restore(fields)
        if "_bounds" not in fields:  # version 0.1.0 proved none, and kept no incumbent
            name = self._options.algorithm.replace("branch-and-bound", "dijkstra")
            self._bounds = None
            self._options = self._options._replace(algorithm=name, may_overestimate=True)

    def __repr__(self) -> str:
        counts = np.bincount(self.status, minlength=len(Status)).tolist()
        parts = [f"{count:,} {Status(code).name}" for code, count in enumerate(counts) if count]
        return f"BatchResult({', '.join(parts)})"


def endings(batch: BatchResult) -> NDArray[np.uint8]:
    """How each search ended, as the values of `Ending`."""
    return batch._ending
