"""Best-first and A* search on puzzles, graphs, grids and problems of your own.

>>> import fastsearch as fs
>>> fs.solve("2 8 3/1 6 4/7 0 5", goal="spiral").moves
'UULDR'

`fastsearch.reference` has the same names, in pure Python.
"""

from typing import TYPE_CHECKING

from fastsearch import _lazy, _old_pickles
from fastsearch._compiled import Graph, Grid, Permutations, Problem, Puzzle, solve, solve_batch
from fastsearch._model.heuristics import batched
from fastsearch._model.patience import SlowRowWarning
from fastsearch._results.batch import BatchResult
from fastsearch._results.distances import Distances
from fastsearch._results.result import Result, Status

if TYPE_CHECKING:
    from fastsearch.explain import check_admissible, check_consistent, check_dominates, compare
    from fastsearch.formats import read_boards, read_graph, read_grid, read_maze, read_scenarios
else:

    def __getattr__(name):
        return _lazy.load(__name__, name)

    def __dir__():
        return _lazy.names(__name__, __all__)


__all__ = [
    "BatchResult",
    "Distances",
    "Graph",
    "Grid",
    "Permutations",
    "Problem",
    "Puzzle",
    "Result",
    "SlowRowWarning",
    "Status",
    "batched",
    "check_admissible",
    "check_consistent",
    "check_dominates",
    "compare",
    "read_boards",
    "read_graph",
    "read_grid",
    "read_maze",
    "read_scenarios",
    "solve",
    "solve_batch",
]


_old_pickles.register()
