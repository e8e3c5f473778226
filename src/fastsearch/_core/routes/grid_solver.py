"""Finding routes on a grid."""

from functools import cache, partial

from fastsearch._core.domains.grid import GridDomain, find_exits
from fastsearch._core.routes.solver import RouteSolver
from fastsearch.engine import Terrain


class GridSolver(RouteSolver):
    def __init__(self, terrain: Terrain, prepared: None) -> None:
        exits = cache(partial(find_exits, terrain))
        super().__init__(lambda: GridDomain(terrain, exits()), terrain.passable.size)
