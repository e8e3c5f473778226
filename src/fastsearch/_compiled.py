"""The spaces, bound to the Cython engine."""

from fastsearch import _core, _spaces
from fastsearch._runtime.pickling import public_in
from fastsearch._spaces.shortcuts import Shortcuts


@public_in("fastsearch")
class Puzzle(_spaces.Puzzle):
    __doc__ = _spaces.Puzzle.__doc__
    _engine = _core


@public_in("fastsearch")
class Permutations(_spaces.Permutations):
    __doc__ = _spaces.Permutations.__doc__
    _engine = _core


@public_in("fastsearch")
class Graph(_spaces.Graph):
    __doc__ = _spaces.Graph.__doc__
    _engine = _core


@public_in("fastsearch")
class Grid(_spaces.Grid):
    __doc__ = _spaces.Grid.__doc__
    _engine = _core


@public_in("fastsearch")
class Problem(_spaces.Problem):
    __doc__ = _spaces.Problem.__doc__
    _engine = _core


solve = Shortcuts(Puzzle).solve
solve_batch = Shortcuts(Puzzle).solve_batch
