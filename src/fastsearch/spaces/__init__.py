"""The search spaces. They check and convert the user's input, and serve both engines."""

from fastsearch.spaces.graph import Graph
from fastsearch.spaces.grid import Grid
from fastsearch.spaces.problem import Problem
from fastsearch.spaces.puzzle import Puzzle

__all__ = ["Graph", "Grid", "Problem", "Puzzle"]
