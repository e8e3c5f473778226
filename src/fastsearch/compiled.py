"""The spaces, bound to the Cython engine."""

from fastsearch import _core, spaces


class Puzzle(spaces.Puzzle):
    __doc__ = spaces.Puzzle.__doc__
    _engine = _core


class Graph(spaces.Graph):
    __doc__ = spaces.Graph.__doc__
    _engine = _core


class Grid(spaces.Grid):
    __doc__ = spaces.Grid.__doc__
    _engine = _core


class Problem(spaces.Problem):
    __doc__ = spaces.Problem.__doc__
    _engine = _core


solve = Puzzle._solve_any
solve_batch = Puzzle._solve_any_batch
