"""The Cython engine, as the spaces see it. Each kind of space loads only its own modules."""

from functools import cache
from importlib import import_module
from typing import Any

from fastsearch._core import searcher as searcher  # fail at import if the engine was not built

SOLVERS = {
    "puzzle": "puzzles.solver.PuzzleSolver",
    "graph": "routes.graph_solver.GraphSolver",
    "grid": "routes.grid_solver.GridSolver",
    "problem": "problems.ProblemSolver",
}


@cache
def solver_for(space: str) -> Any:
    module, _, name = SOLVERS[space].rpartition(".")
    return getattr(import_module(f"{__name__}.{module}"), name)
