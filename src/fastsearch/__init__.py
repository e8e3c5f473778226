"""Best-first and A* search on sliding puzzles, graphs, grids and problems of your own.

>>> import fastsearch as fs
>>> fs.solve("2 8 3/1 6 4/7 0 5", goal="spiral").moves
'UULDR'

`fastsearch.reference` has the same names, in pure Python.
"""

from fastsearch.batch import BatchResult
from fastsearch.compiled import Graph, Grid, Problem, Puzzle, solve, solve_batch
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
