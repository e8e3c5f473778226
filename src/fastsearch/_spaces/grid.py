"""Grids of cells, each with a cost."""

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import RouteSolver, Settled, Terrain
from fastsearch._model.options import Options, Vocabulary, checked_integer, checked_name
from fastsearch._model.values import EXACT_INTEGERS, GRID_BITS, LARGEST_COST
from fastsearch._results.distances import Lookup
from fastsearch._runtime.locks import cached_property
from fastsearch._spaces.arrays import refuse_masked
from fastsearch._spaces.costs import checked_costs
from fastsearch._spaces.distance_table import blocks
from fastsearch._spaces.numbering import Cells
from fastsearch._spaces.routing import RoutingSpace

OPEN_SIDES = {"avoid": 2, "cut": 1, "squeeze": 0}
LEAST_COST = 1 / LARGEST_COST  # much nearer to zero, a float has too few bits to hold √2
MAX_SIDE = 2**24 - 1
MAX_GRID_CELLS = 2**31 - 1
_BLOCK = 1 << 16  # cells


class Grid(RoutingSpace):
    """A map of cells, which are written (row, column).

    Args:
        costs: The cost of each cell, which a diagonal step multiplies by √2; `inf` is a wall.
            In a boolean array, True is open and costs 1.
        neighbors: 4, or 8 to allow diagonal steps.
        corners: A diagonal step needs both cells beside it open (`"avoid"`), one of them
            (`"cut"`), or neither (`"squeeze"`).
        step: A step costs what the cell that it enters does (`"enter"`), or the mean of its two
            cells (`"mean"`), as in scikit-image's `MCP_Geometric` and in GIS tools.

    >>> grid = fs.Grid([[1, 9, 1], [1, 1, 1]])
    >>> grid.solve((0, 0), (0, 2)).path
    [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
    """

    _vocabulary = Vocabulary("grid", ("manhattan", "euclidean", "octile", "zero"))
    _rounding = 2.0 ** (3 - GRID_BITS)

    def __init__(
        self,
        costs: ArrayLike,
        neighbors: Literal[4, 8] = 4,
        corners: Literal["avoid", "cut", "squeeze"] = "avoid",
        step: Literal["enter", "mean"] = "enter",
    ) -> None:
        if checked_integer("neighbors", neighbors, 4) not in (4, 8):
            raise ValueError(f"neighbors must be 4 or 8, not {neighbors}")
        self._corners = checked_name("corners", corners, OPEN_SIDES)
        checked_name("step", step, ("enter", "mean"))
        array = _checked_array(costs)
        self._numbering = Cells(*array.shape)
        if array.dtype == np.bool_:
            # Any byte but 0 is True to NumPy, and the engine counts on 1.
            passable = np.not_equal(array.view(np.uint8), 0, order="C")
            cell_costs, least, integers = None, 1.0, False
        else:
            passable, cell_costs, least, integers = self._read_numbers(array)
        self._terrain = Terrain(
            passable, cell_costs, least, int(neighbors), OPEN_SIDES[corners], str(step)
        )
        self._integer_costs = (
            integers and neighbors == 4 and (step == "enter" or cell_costs is None)
        )
        self._uniform = cell_costs is None and neighbors == 4

    def _name_cost(self, index: int) -> str:
        return f"the cost of cell {self._numbering.state(index)}"

    def _read_numbers(
        self, array: NDArray[Any]
    ) -> tuple[NDArray[np.bool_], NDArray[np.float64] | None, float, bool]:
        """The open cells, their costs unless all are equal, the least, and if they are integers."""
        is_plain, integers = (
            array.dtype.kind in "iuf" and array.itemsize <= 8,
            array.dtype.kind != "f",
        )
        if is_plain:
            if _may_be_equal(array) and _is_moderate(least := float(array.min())):
                passable = np.not_equal(array, math.inf, order="C")
                if _are_all(least, array, passable):
                    return passable, None, least, integers
            costs, passable, least = _copied(array)
            if _is_moderate(least):
                return passable, costs, least, integers
        floats, integers = checked_costs(array, self._name_cost)
        costs, least = floats.reshape(array.shape), float(floats.min())
        if least == 0:
            raise ValueError(
                f"{self._name_cost(int(costs.argmin()))} is zero, which some tools read as a wall "
                "and others as free; use inf for a wall, or a boolean array in which True is open"
            )
        if least < LEAST_COST:
            raise ValueError(
                f"{self._name_cost(int(costs.argmin()))} is below the limit of {LEAST_COST:g}"
            )
        passable = costs != math.inf
        if least == math.inf:
            return passable, None, 1.0, integers
        return passable, None if _are_all(least, costs, passable) else costs, least, integers

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns).

        >>> fs.Grid(np.ones((2, 3))).shape
        (2, 3)
        """
        return self._terrain.passable.shape

    @property
    def neighbors(self) -> int:
        """4, or 8 if steps may be diagonal.

        >>> fs.Grid(np.ones((2, 3))).neighbors
        4
        """
        return self._terrain.neighbors

    @property
    def corners(self) -> str:
        """The rule for a diagonal step beside a wall: `"avoid"`, `"cut"` or `"squeeze"`.

        >>> fs.Grid(np.ones((2, 3)), 8, corners="cut").corners
        'cut'
        """
        return self._corners

    @property
    def step(self) -> str:
        """What a step costs: the cell that it enters (`"enter"`), or the `"mean"` of its two.

        >>> grid = fs.Grid([[1, 4]], step="mean")
        >>> grid.step, grid.solve((0, 0), (0, 1)).cost
        ('mean', 2.5)
        """
        return self._terrain.step

    @property
    def costs(self) -> NDArray[np.float64]:
        """A new array of the costs, with `inf` for the walls.

        >>> fs.Grid([[True, False]]).costs.tolist()
        [[1.0, inf]]
        """
        terrain = self._terrain
        costs = terrain.least_cost if terrain.costs is None else terrain.costs
        return np.where(terrain.passable, costs, math.inf)

    def __repr__(self) -> str:
        rows, columns = self.shape
        step = "" if self.step == "enter" else f", step={self.step!r}"
        return f"Grid({rows}x{columns}, neighbors={self.neighbors}, corners={self.corners!r}{step})"

    def _description(self) -> tuple[Terrain, Any]:
        return self._terrain, self._prepared

    @cached_property
    def _solver(self) -> RouteSolver:
        solver = super()._solver
        if hasattr(solver, "list_cells"):  # a faster way to turn a path into tuples
            vars(self._numbering)["list_cells"] = solver.list_cells
        return solver

    def _settle(self, start: Any, reverse: bool, options: Options) -> tuple[Settled, Lookup]:
        settled, lookup = super()._settle(start, reverse, widened := self._widened(options))
        if widened is not options:
            np.minimum(settled.costs, options.max_cost, out=settled.costs)
        return settled, lookup

    def _fill_table(self, table: Table, query: TableQuery, options: Options) -> None:
        super()._fill_table(table, query, widened := self._widened(options))
        if widened is not options:
            for rows in blocks(table):
                part = table[rows]
                part[(options.max_cost < part) & (part < math.inf)] = options.max_cost

    def _widened(self, options: Options) -> Options:
        """Adding up √2 k times can give a little more than k * √2, which `max_cost` includes."""
        if self.neighbors == 4 or options.max_cost == math.inf:
            return options
        return options._replace(max_cost=options.max_cost * (1 + 2.0**-40))

    def _default_heuristic(self) -> tuple[str, float]:
        return "manhattan" if self.neighbors == 4 else "octile", self._terrain.least_cost

    def _is_admissible(self, heuristic: str) -> bool:
        needed = math.sqrt(2) if heuristic == "manhattan" and self.neighbors == 8 else 1
        return self._terrain.least_cost >= needed

    def _is_open(self, indices: Any) -> Any:
        return self._terrain.passable.ravel()[indices]


def _is_moderate(cost: float) -> bool:
    return LEAST_COST <= cost < EXACT_INTEGERS


def _copied(array: NDArray[Any]) -> tuple[NDArray[np.float64], NDArray[np.bool_], float]:
    """The costs, the open cells, and the least cost, or 0 if any is NaN or very large.

    The copy is what is checked, since another thread may change the original. A large one is
    checked a block at a time, while that is in the cache.
    """
    if array.size <= _BLOCK:
        costs = array.astype(np.float64, order="C")
        passable = costs != math.inf
        return costs, passable, _least_if_exact(costs, passable)
    costs, passable = np.empty(array.shape), np.empty(array.shape, np.bool_)
    least, rows = math.inf, 1 + _BLOCK // array.shape[1]
    for top in range(0, len(array), rows):
        block, is_open = costs[top : top + rows], passable[top : top + rows]
        block[...] = array[top : top + rows]
        least = min(least, _least_if_exact(block, np.not_equal(block, math.inf, out=is_open)))
    return costs, passable, least


def _least_if_exact(costs: NDArray[np.float64], passable: NDArray[np.bool_]) -> float:
    are_exact = np.count_nonzero(costs < float(EXACT_INTEGERS)) == np.count_nonzero(passable)
    return float(costs.min()) if are_exact else 0.0


def _may_be_equal(costs: NDArray[Any]) -> bool:
    """A quick test on a few cells, which most grids of unequal costs fail."""
    return len({*costs[len(costs) // 2, :16].tolist()} - {math.inf}) <= 1


def _are_all(cost: float, costs: NDArray[Any], passable: NDArray[np.bool_]) -> bool:
    return bool(np.count_nonzero(costs == cost) == np.count_nonzero(passable))


def _checked_array(costs: ArrayLike) -> NDArray[Any]:
    refuse_masked(costs, "costs", "use .filled(numpy.inf) on floats to make walls of them")
    try:
        array = np.asarray(costs)
    except ValueError:
        raise ValueError("the rows of the grid differ in length") from None
    if array.ndim != 2 or not array.size:
        raise ValueError(f"a grid has rows and columns, but these costs have shape {array.shape}")
    if max(array.shape) > MAX_SIDE or array.size > MAX_GRID_CELLS:
        raise ValueError(
            f"a grid of shape {array.shape} is past the limit of {MAX_SIDE:,} cells a side "
            f"and {MAX_GRID_CELLS:,} in all"
        )
    if array.dtype.kind == "f" and isinstance(costs, list | tuple):
        finite = array[np.isfinite(array)]
        if finite.max(initial=0) >= 2**53:
            return np.array(costs, object)  # NumPy may have rounded an integer
    return array
