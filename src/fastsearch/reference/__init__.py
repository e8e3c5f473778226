"""The same library in pure Python, written to be read beside a textbook.

>>> import fastsearch.reference as fs
>>> fs.solve("2 8 3/1 6 4/7 0 5", goal="spiral").moves
'UULDR'

Start with `best_first.py`. The tests hold the compiled engine to this one's answers.
"""

from fastsearch import spaces
from fastsearch.batch import BatchResult
from fastsearch.reference import solvers
from fastsearch.result import Result, Status

__all__ = [
    "BatchResult",
    "Graph",
    "Grid",
    "Problem",
    "Puzzle",
    "Result",
    "Status",
    "solve",
    "solve_batch",
]


class Puzzle(spaces.Puzzle):
    __doc__ = spaces.Puzzle.__doc__
    _engine = solvers


class Graph(spaces.Graph):
    __doc__ = spaces.Graph.__doc__
    _engine = solvers


class Grid(spaces.Grid):
    __doc__ = spaces.Grid.__doc__
    _engine = solvers


class Problem(spaces.Problem):
    __doc__ = spaces.Problem.__doc__
    _engine = solvers


solve = Puzzle._solve_any
solve_batch = Puzzle._solve_any_batch
