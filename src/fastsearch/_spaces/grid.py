"""Grids of cells, each with a cost."""

import math
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import RouteSolver, Settled, Terrain
from fastsearch._model.options import Options, Vocabulary, checked_integer, checked_name
from fastsearch._model.values import GRID_BITS
from fastsearch._results.distances import Lookup
from fastsearch._runtime.locks import cached_property
from fastsearch._spaces.cell_costs import checked_array, read_cells, read_changes
from fastsearch._spaces.distance_table import blocks
from fastsearch._spaces.grid_edits import Editable, editable, edited
from fastsearch._spaces.numbering import Cells
from fastsearch._spaces.routing import RoutingSpace

OPEN_SIDES = {"avoid": 2, "cut": 1, "squeeze": 0}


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
        array = checked_array(costs)
        self._numbering = Cells(*array.shape)
        passable, cell_costs, least, integers = read_cells(array, self._name_cost)
        rules = int(neighbors), OPEN_SIDES[corners], str(step)
        self._set_terrain(Terrain(passable, cell_costs, least, *rules), integers)

    def _set_terrain(self, terrain: Terrain, integers: bool) -> None:
        self._terrain = terrain
        is_straight, is_even = terrain.neighbors == 4, terrain.costs is None
        self._integer_costs = integers and is_straight and (is_even or terrain.step == "enter")
        self._uniform = is_even and is_straight

    def _name_cost(self, index: int) -> str:
        return f"the cost of cell {self._numbering.state(index)}"

    def with_costs(self, cells: Any, costs: ArrayLike) -> Self:
        """Make a grid that differs from this one in some cells, without reading the others.

        Args:
            cells: One cell, or a list or array of them. If one repeats, its last cost counts.
            costs: One cost for them all, or one for each. `inf` and False are walls, and True
                costs 1.

        Returns:
            The changed grid. This one stays as it is.

        >>> grid = fs.Grid([[1, 1, 1], [1, 1, 1]])
        >>> grid.with_costs((0, 1), np.inf).solve((0, 0), (0, 2)).cost
        4.0
        """
        indices = self._listed(cells, "cell")
        values, integers = read_changes(
            costs, len(indices), lambda at: self._name_cost(indices.item(at))
        )
        if not len(indices):
            return self
        grid = object.__new__(type(self))
        vars(grid).update(self._stored_fields(), _prepared=None)
        integers = integers and self._integer_costs
        if (new := edited(self._editable, indices, values)) is None:
            (array := self.costs).put(indices, values)
            passable, cell_costs, least, _ = read_cells(array, self._name_cost)
            grid._set_terrain(Terrain(passable, cell_costs, least, *self._terrain[3:]), integers)
            return grid
        grid._editable = new
        grid._set_terrain(new.terrain, integers)
        if integers == self._integer_costs and new.terrain.least_cost == self._terrain.least_cost:
            grid._plans = self._plans
        if hasattr(solver := vars(self).get("_solver"), "inherit"):
            grid._solver.inherit(solver, indices)  # type: ignore[attr-defined]
        return grid

    @cached_property
    def _editable(self) -> Editable:
        return editable(self._terrain)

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
