"""The Cython engine, as the spaces see it. Each kind of space loads only its own modules."""

from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

SOLVERS = {
    "puzzle": "puzzles.solver.PuzzleSolver",
    "permutation puzzle": "permutations.solver.PermutationSolver",
    "graph": "graphs.solver.GraphSolver",
    "grid": "grids.solver.GridSolver",
    "problem": "problems.ProblemSolver",
}
"""For each kind of space, its solver or, if the named algorithms are enough, just its domain."""


@cache
def solver_for(space: str) -> Any:
    if find_spec(f"{__name__}.searcher") is None:
        raise ImportError(
            "the compiled engine is not built: run `make build` or `pip install .` in the clone. "
            "`import fastsearch.reference as fs` is the same library in pure Python, and needs "
            "no build"
        )
    module, _, name = SOLVERS[space].rpartition(".")
    found = getattr(import_module(f"{__name__}.{module}"), name)
    if hasattr(found, "solve"):
        return found
    from fastsearch._core.routing import for_domain

    return partial(for_domain, found)
