"""The Cython engine, as the spaces see it. Each kind of space loads only its own modules."""

from typing import Any

from fastsearch import engine
from fastsearch._core import searcher as searcher  # fail at import if the engine was not built


def puzzle_solver(rows: int, columns: int, goal: bytes) -> engine.PuzzleSolver:
    from fastsearch._core.puzzles.solver import PuzzleSolver

    return PuzzleSolver(rows, columns, goal)


def graph_solver(adjacency: engine.Adjacency, prepared: Any) -> engine.RouteSolver:
    from fastsearch._core.routes.graph_solver import GraphSolver

    return GraphSolver(adjacency, prepared)


def grid_solver(terrain: engine.Terrain, prepared: Any) -> engine.RouteSolver:
    from fastsearch._core.routes.grid_solver import GridSolver

    return GridSolver(terrain, prepared)


def problem_solver(successors: engine.Successors) -> engine.ProblemSolver:
    from fastsearch._core.problems import ProblemSolver

    return ProblemSolver(successors)
