"""What a search from some starts to everywhere found."""

import math
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Arcs, Outcome, Settled
from fastsearch._model.options import Options
from fastsearch._model.values import EXACT_INTEGERS, are_whole
from fastsearch._results import tied_paths
from fastsearch._results.notation import STATES
from fastsearch._results.result import Result, Status
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.pickling import Fields, Stored, public_in


class Lookup(Protocol):
    """The settled states of one kind of space. A position counts them from the nearest."""

    rounding: float
    """By what share two equal costs may differ."""

    def position(self, state: Any) -> int | None:
        """None if it is not settled, and an error if it is no state of the space."""

    def states(self, positions: NDArray[np.intp] | slice) -> list[Any]: ...

    def arcs(self) -> Iterator[Arcs]:
        """The steps among them, some at a time, as the search followed them."""

    def laid_out(self, costs: NDArray[np.float64], missing: float) -> NDArray[np.float64]:
        """A new array of the costs, in the space's own order if it has one."""


@public_in("fastsearch")
class Distances(Stored):
    """The least cost from the nearest start to every state. `space.distances` makes one.

    `field[state]` is that cost: `inf` if there is no way within `max_cost`, and `nan` if another
    limit left it undecided. `len`, `in` and iteration go by the states that were reached.

    Attributes:
        status: `SOLVED`, or `LIMIT` if a limit other than `max_cost` ended the search.
        reason: Which limit, or None.

    >>> roads = fs.Graph.from_edges([("S", "A", 5), ("A", "G", 4), ("X", "S", 1)], directed=True)
    >>> field = roads.distances("S")
    >>> field, field["G"], field["X"], "X" in field
    (Distances(SOLVED, 3 states, farthest=9.0), 9.0, inf, False)
    """

    def __init__(self, settled: Settled, lookup: Lookup, reverse: bool, options: Options) -> None:
        self._costs, self._parents = settled.costs, settled.parents
        self._lookup = lookup
        self._reverse = reverse
        self.status: Status = Status.LIMIT if settled.ending else Status.SOLVED
        self.reason: str | None = None
        if settled.ending:
            self.reason = Result(Outcome(settled.ending), None, STATES, options, False).reason

    def __getitem__(self, state: Any) -> float:
        position = self._lookup.position(state)
        return self._missing if position is None else self._costs.item(position)

    @cached_property
    def cost(self) -> NDArray[np.float64]:
        """Every cost, as `field[state]` gives it, in an array that is made on first use.

        On a graph it is in the order of `graph.nodes`, on a grid it has the grid's shape, and
        elsewhere it is in the order of `states`.

        >>> fs.Grid([[1, 2], [np.inf, 3]]).distances((0, 0)).cost.tolist()
        [[0.0, 2.0], [inf, 5.0]]
        """
        return self._lookup.laid_out(self._costs, self._missing)

    @cached_property
    def states(self) -> list[Any]:
        """The states that were reached, nearest first.

        >>> fs.Grid([[1, 1, 1, 1]]).distances((0, 3), max_cost=2).states
        [(0, 3), (0, 2), (0, 1)]
        """
        return self._lookup.states(slice(None))

    def path(self, state: Any) -> list[Any] | None:
        """One shortest path.

        Args:
            state: Its far end. The path leads there from the nearest start or, with
                `reverse=True`, from there to that start.

        Returns:
            The states on the way, or None if `state` was not reached.

        >>> fs.Grid([[1, 1, 1]]).distances((0, 0), reverse=True).path((0, 2))
        [(0, 2), (0, 1), (0, 0)]
        """
        if (position := self._lookup.position(state)) is None:
            return None
        positions = [position]
        while (parent := self._parents.item(positions[-1])) != positions[-1]:
            positions.append(parent)
        return self._as_path(positions)

    def source(self, state: Any) -> Any:
        """The start that is nearest.

        Args:
            state: Any state of the space.

        Returns:
            The start of `path(state)`, or None if `state` was not reached.

        >>> fs.Grid([[1, 1, 1, 1]]).distances({(0, 0), (0, 3)}).source((0, 2))
        (0, 3)
        """
        if (position := self._lookup.position(state)) is None:
            return None
        return self._lookup.states(np.array([self._roots[position]], np.intp))[0]

    def count_paths(self, state: Any) -> int:
        """How many shortest paths there are. None of them repeats a state, or has two starts.

        Args:
            state: Their far end.

        Returns:
            The count, however large; 0 if `state` was not reached.

        >>> fs.Grid(np.ones((40, 40))).distances((0, 0)).count_paths((39, 39))
        27217014869199032015600
        """
        end = self._end_of_paths(state)
        return 0 if end is None else tied_paths.count_and_states(end, self._predecessors)[0]

    def all_paths(self, state: Any) -> Iterator[list[Any]]:
        """Every shortest path, each found only when it is asked for.

        Args:
            state: Their far end.

        Returns:
            An iterator over lists of states, in no promised order.

        >>> sorted(fs.Grid([[1, 1], [1, 1]]).distances((0, 0)).all_paths((1, 1)))
        [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (1, 1)]]
        """
        end = self._end_of_paths(state)
        paths = () if end is None else tied_paths.every_path(end, self._predecessors)
        return map(self._as_path, paths)

    def on_paths(self, state: Any) -> set[Any]:
        """The states that lie on any shortest path.

        Args:
            state: The paths' far end.

        Returns:
            A set, which is empty if `state` was not reached.

        >>> sorted(fs.Grid([[1, 1, 1], [1, 1, 1]]).distances((0, 0)).on_paths((1, 1)))
        [(0, 0), (0, 1), (1, 0), (1, 1)]
        """
        if (end := self._end_of_paths(state)) is None:
            return set()
        _, positions = tied_paths.count_and_states(end, self._predecessors)
        return set(self._lookup.states(np.array(positions, np.intp)))

    @property
    def _missing(self) -> float:
        return math.nan if self.reason else math.inf

    def _as_path(self, positions: list[int]) -> list[Any]:
        """From positions that run back to a start."""
        return self._lookup.states(np.array(positions, np.intp)[:: 1 if self._reverse else -1])

    def _end_of_paths(self, state: Any) -> int | None:
        """After a limit, a state as far as the last one may have tied paths that were not seen."""
        end = self._lookup.position(state)
        if self.reason and (end is None or self._costs[end] == self._costs[-1]):
            raise ValueError(f"the paths to this state are not all known, since {self.reason}")
        return end

    @cached_property
    def _roots(self) -> NDArray[np.uint32]:
        # Each round doubles how far up every state has looked.
        above = self._parents
        while not np.array_equal(higher := above[above], above):
            above = higher
        return above

    @cached_property
    def _tight_arcs(self) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
        """In compressed rows: offsets by head, and tails. None leads into a start."""
        costs, count = self._costs, len(self._costs)
        is_exact = costs.max(initial=0) < EXACT_INTEGERS  # where the steps are whole
        keys = [np.arange(count, dtype=np.int64) << 32 | self._parents]
        for tails, heads, steps in self._lookup.arcs():
            most = costs[heads]
            if self._lookup.rounding and not (is_exact and are_whole(steps)):
                most += np.minimum(most * self._lookup.rounding, steps / 16)  # never a whole step
            is_tight = costs[tails] + steps <= most
            keys.append(heads[is_tight].astype(np.int64) << 32 | tails[is_tight])
        ordered = np.sort(np.concatenate(keys))
        heads, tails = ordered >> 32, ordered.astype(np.uint32)
        is_new = np.diff(ordered, prepend=-1) > 0
        kept = is_new & (heads != tails) & (self._parents[heads] != heads)
        return heads[kept].searchsorted(np.arange(count + 1)), tails[kept]

    def _predecessors(self, position: int) -> list[int]:
        offsets, tails = self._tight_arcs
        return tails[offsets.item(position) : offsets.item(position + 1)].tolist()  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self._costs)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.states)

    def __contains__(self, state: object) -> bool:
        return self._lookup.position(state) is not None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.cost, dtype)

    def _stored_fields(self) -> Fields:
        # Whatever the class itself defines is worked out again on first use.
        return {
            name: part for name, part in vars(self).copy().items() if name not in vars(Distances)
        }

    def __repr__(self) -> str:
        facts = [self.status.name, f"{len(self):,} state{'s' * (len(self) != 1)}"]
        facts += [f"farthest={self._costs.item(-1)}"] if len(self) else []
        facts += [f"reason={self.reason!r}"] if self.reason else []
        return f"Distances({', '.join(facts)})"


def starts_of(field: Distances) -> list[Any]:
    return field._lookup.states(np.flatnonzero(field._parents == np.arange(len(field))))


def part_of(
    field: Distances, part: slice
) -> tuple[list[Any], NDArray[Any], list[Any], NDArray[Any]]:
    """Some states, their costs, the starts that are nearest to any, and which is to each."""
    roots, choices = np.unique(field._roots[part], return_inverse=True)
    states = field._lookup.states
    return states(part), field._costs[part], states(roots.astype(np.intp)), choices
