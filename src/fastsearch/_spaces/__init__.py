"""The search spaces. They check and convert the user's input, and serve both engines."""

from fastsearch._spaces.graph import Graph
from fastsearch._spaces.grid import Grid
from fastsearch._spaces.permutations import Permutations
from fastsearch._spaces.problem import Problem
from fastsearch._spaces.puzzle import Puzzle

__all__ = ["Graph", "Grid", "Permutations", "Problem", "Puzzle"]
