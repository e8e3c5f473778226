"""The same library in pure Python, written to be read beside a textbook.

>>> import fastsearch.reference as fs
>>> fs.solve("2 8 3/1 6 4/7 0 5", goal="spiral").moves
'UULDR'

Start with `best_first.py`. The tests hold the compiled engine to this one's answers.
"""

from typing import TYPE_CHECKING

from fastsearch import _lazy, _spaces
from fastsearch._model.heuristics import batched
from fastsearch._model.patience import SlowRowWarning
from fastsearch._results.batch import BatchResult
from fastsearch._results.distances import Distances
from fastsearch._results.result import Result, Status
from fastsearch._spaces.shortcuts import Shortcuts
from fastsearch.reference import solvers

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


class Puzzle(_spaces.Puzzle):
    __doc__ = _spaces.Puzzle.__doc__
    _engine = solvers


class Permutations(_spaces.Permutations):
    __doc__ = _spaces.Permutations.__doc__
    _engine = solvers


class Graph(_spaces.Graph):
    __doc__ = _spaces.Graph.__doc__
    _engine = solvers


class Grid(_spaces.Grid):
    __doc__ = _spaces.Grid.__doc__
    _engine = solvers


class Problem(_spaces.Problem):
    __doc__ = _spaces.Problem.__doc__
    _engine = solvers


solve = Shortcuts(Puzzle).solve
solve_batch = Shortcuts(Puzzle).solve_batch
