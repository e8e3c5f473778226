"""What a space asks of an engine, and what the engine gives back.

An engine sees only clean input. A board is the bytes of its tiles, and a node of a graph or
a cell of a grid is its index. Parsing, labels and messages belong to the spaces.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.distance_table import Table, TableQuery, fill_by_searches
from fastsearch._model.options import Options
from fastsearch._runtime.pickling import stored_as

Shape = tuple[int, int]
"""(rows, columns)."""

Boards = NDArray[np.uint8]
"""C-contiguous, with shape (boards, cells)."""

States = NDArray[np.uint32]
"""The indices of some nodes or cells."""

MAX_TABLE_CELLS = 10
"""The largest board that `auto` may solve from a table of every position."""

MAX_PATTERN_CELLS = 25
"""The largest board that has pattern databases."""

Successors = Callable[[Any], Iterable[tuple[Any, float] | tuple[Any, float, Any]]]

GoalTest = Callable[[Any], object]


class Goal(NamedTuple):
    """The goal of a search on a problem."""

    test: GoalTest
    states: tuple[Hashable, ...] | None = None  # unless it is a predicate


Met = tuple[bool, bool, Any]
"""Of the steps that a search met: whether all costs were integers, whether all were the same,
and the last successor, or None."""


class Ending(IntEnum):
    """How a search ended. The limits are named after their options."""

    SOLVED = 0
    RULED_OUT = 1  # with no search: an unsolvable board, or an end that lies in a wall
    EXHAUSTED = 2
    STUCK = 3
    MAX_EXPANSIONS = 4
    MAX_COST = 5
    TIMEOUT = 6
    MAX_MEMORY = 7
    INTERRUPTED = 8  # a row of a batch that was left unfinished


class Record(NamedTuple):
    """The events of a search, from which every list in its trace can be derived.

    Each column is a list or an array. All but `taken` have an item for each node that entered
    OPEN or, when deepening, the path, in the order that they entered.
    """

    states: Any  # as an array, it has an index or a row of tiles for each
    parents: Any  # the numbers of nodes; the start is its own parent
    g: Any
    h: Any
    keys: Any  # rows that begin with the priority, the least first; when deepening, the bound
    taken: Any  # the numbers of nodes
    incumbents: Any = None  # where the search keeps one: each goal that was the best so far

    @classmethod
    def empty(cls) -> "Record":
        return cls([], [], [], [], [], [])

    def add(self, state: Any, parent: int, g: float, h: float, key: object) -> None:
        self.states.append(state)
        self.parents.append(parent)
        self.g.append(g)
        self.h.append(h)
        self.keys.append(key)


class Outcome(NamedTuple):
    """One search. Steps are move codes on a puzzle, (state, move) pairs on a problem, and otherwise
    the states of the path.

    An algorithm that keeps an incumbent is SOLVED with it at a limit. `bound` is the least that a
    path not yet ruled out could cost, if the heuristic is admissible: so for such an algorithm it
    is inf unless a limit ended the search.
    """

    ending: int
    cost: float = 0.0
    expanded: int = 0
    generated: int = 0
    steps: Any = None
    closest: Any = None
    largest_open: int = 0
    record: Record | None = None
    bound: float = 0.0


class Outcomes(NamedTuple):
    """Many searches. The steps of search `i` are `steps[offsets[i]:offsets[i + 1]]`."""

    ending: NDArray[np.uint8]
    cost: NDArray[np.float64]
    expanded: NDArray[np.int64]
    generated: NDArray[np.int64]
    offsets: NDArray[np.int64] | None
    steps: NDArray[Any] | None
    bounds: NDArray[np.float64] | None = None  # None if all are 0


class Settled(NamedTuple):
    """What a search from some starts to everywhere found: the states whose distance is final.

    They come nearest first, and each after its parent. `ending` is SOLVED once there are no more
    within `max_cost`, and otherwise the limit that stopped the search.
    """

    ending: int
    states: Any  # an array with an index or a row of bytes for each; on a problem, a list
    costs: NDArray[np.float64]
    parents: NDArray[np.uint32]  # positions in `states`; a start is its own parent


class Routes(NamedTuple):
    """A batch on a graph or grid. Query `i` ends at any of `goals[slice(*spans[i])]`.

    The goals of one query are sorted. A query with none is ruled out.
    """

    starts: NDArray[np.uint32]
    goals: NDArray[np.uint32]
    spans: NDArray[np.int64]

    def at(self, rows: NDArray[np.integer[Any]]) -> "Routes":
        return Routes(self.starts[rows], self.goals, self.spans[rows])


class Arcs(NamedTuple):
    tails: NDArray[np.integer[Any]]
    heads: NDArray[np.integer[Any]]
    costs: NDArray[np.float64]


@stored_as("adjacency")
class Adjacency(NamedTuple):
    """A graph in compressed rows: node `i` has the edges `offsets[i]` to `offsets[i + 1]`."""

    offsets: NDArray[np.uint32]
    heads: NDArray[np.uint32]
    costs: NDArray[np.float64]  # finite and not negative
    positions: NDArray[np.float64] | None  # (nodes, 2)
    directed: bool  # if not, every edge is listed from both ends
    whole: bool  # every cost is a whole number


@stored_as("terrain")
class Terrain(NamedTuple):
    """A grid. Cell (row, column) has the index `row * columns + column`."""

    passable: NDArray[np.bool_]
    costs: NDArray[np.float64] | None  # None if every open cell costs `least_cost`
    least_cost: float
    neighbors: int
    open_sides: int  # how many of the two cells beside a diagonal step must be open
    step: str = "enter"  # a step costs what the cell entered does or, with "mean", the mean of both


class RowSolver(Protocol):
    """For a space whose states are rows of bytes, and whose steps are move codes."""

    def solve(self, board: bytes, options: Options) -> Outcome: ...

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes: ...

    def distances(self, starts: Boards, reverse: bool, options: Options) -> Settled: ...


class PuzzleSolver(RowSolver, Protocol):
    def first_invalid(self, boards: Boards) -> int | None:
        """The first row that does not hold each tile once. The other methods assume none."""

    def is_solvable(self, boards: Boards) -> NDArray[np.bool_]: ...

    def estimate(self, boards: Boards, heuristic: str) -> NDArray[np.int64]: ...


class RouteSolver(Protocol):
    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome: ...

    def choose_method(self, routes: Routes, options: Options) -> Any:
        """For `options.method`. With it, a query gets the same path in any part of the batch.

        It is None for the way that `solve` goes.
        """
        return None

    def solve_in_groups(
        self, solve: Callable[[Routes, NDArray[np.int64]], Outcomes], routes: Routes, method: Any
    ) -> Outcomes:
        """For one who splits a batch.

        `solve` gets the queries that share a search by `method` side by side, and the row after
        each group.
        """
        return solve(routes, np.arange(len(routes.starts)) + 1)

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes: ...

    def distances(self, starts: States, reverse: bool, options: Options) -> Settled:
        """From some sorted starts, of which there is at least one, or with `reverse` to them."""

    def choose_table_method(self, query: TableQuery, options: Options) -> Any:
        """For `options.method`, in any part of the table. None is a search from each root."""
        return None

    def fill_table(self, table: Table, query: TableQuery, options: Options) -> None:
        fill_by_searches(self.distances, table, query, options)

    def prepare(self, options: Options) -> Any:
        """What `auto` can work out ahead of the queries, in a form that pickles."""

    def arcs(self, states: States) -> Arcs:
        """The steps among these states, in order. Their ends are places in `states`."""

    def estimate(self, states: States, goals: States, options: Options) -> NDArray[np.float64]: ...


class BothEnds(Protocol):
    def __call__(
        self, start: Hashable, goal: Goal, later: int, options: Options
    ) -> tuple[Outcome, Met]:
        """The steps are two lists, which part at the state where the sides met.

        The first has (state, move) pairs up to it, and the second (state, cost) pairs after it.
        `later` is how many of the searches that follow have this goal, and so share its side.
        """


class ProblemSolver(Protocol):
    def solve(self, start: Hashable, goal: Goal, options: Options) -> tuple[Outcome, Met]: ...

    def both_ends(self, options: Options, /) -> AbstractContextManager[BothEnds]:
        """For one search, or for the rows of a batch."""

    def distances(
        self, starts: list[Hashable], reverse: bool, options: Options
    ) -> tuple[Settled, bool]:
        """And whether every cost that it met was an integer."""


class Engine(Protocol):
    def solver_for(self, space: str) -> Callable[..., Any]:
        """The class that solves on a kind of space. It is made from `Space._description()`."""
