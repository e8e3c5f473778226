"""The reference engine, as the spaces see it: it picks a domain and a loop for each task."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import (
    Adjacency,
    Boards,
    Ending,
    Outcome,
    Outcomes,
    Routes,
    Successors,
    Terrain,
    solve_each,
)
from fastsearch.options import Options
from fastsearch.reference.beam import beam
from fastsearch.reference.best_first import PRIORITIES, best_first
from fastsearch.reference.deepening import deepening
from fastsearch.reference.domain import Domain, Node
from fastsearch.reference.graph import GraphRoute
from fastsearch.reference.grid import GridRoute
from fastsearch.reference.problem import Callbacks
from fastsearch.reference.quick import FreeTiles, quick
from fastsearch.reference.search import Search
from fastsearch.reference.tiles import Board, Rules, Tiles

LOOPS = {
    **dict.fromkeys(PRIORITIES, best_first),
    "idastar": deepening,
    "dfid": deepening,
    "beam": beam,
    "hill-climbing": beam,
}


def _run(domain: Domain, options: Options) -> Outcome:
    return Search(domain, options).run(LOOPS[options.algorithm])


class _PrunedTiles(Tiles):
    """`auto` knows that h never overestimates, and so when `max_cost` is out of reach."""

    def __init__(self, rules: Rules, start: Board, options: Options) -> None:
        super().__init__(rules, start, options)
        self._max_cost = options.max_cost

    def successors(self, node: Node) -> Iterator[tuple[Board, float]]:
        if node.g + node.h <= self._max_cost:
            yield from super().successors(node)


class PuzzleSolver:
    def __init__(self, rows: int, columns: int, goal: bytes) -> None:
        self._rules = Rules(rows, columns, tuple(goal))

    def solve(self, board: bytes, options: Options) -> Outcome:
        if not self._rules.is_solvable(tuple(board)):
            return Outcome(Ending.RULED_OUT)
        if options.algorithm == "quick":
            search = Search(FreeTiles(self._rules, tuple(board), options), options)
            return search.run(partial(quick, self._rules))
        if options.algorithm != "auto":
            return _run(Tiles(self._rules, tuple(board), options), options)
        options = options._replace(algorithm="idastar", heuristic="linear-conflict")
        outcome = _run(_PrunedTiles(self._rules, tuple(board), options), options)
        ending = Ending.MAX_COST if outcome.ending == Ending.EXHAUSTED else outcome.ending
        return outcome._replace(ending=ending, closest=None)

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        return solve_each(self.solve, [(row.tobytes(),) for row in boards], np.uint8, options)

    def first_invalid(self, boards: Boards) -> int | None:
        tiles = sorted(self._rules.goal)
        return next((at for at, row in enumerate(boards.tolist()) if sorted(row) != tiles), None)

    def is_solvable(self, boards: Boards) -> NDArray[np.bool_]:
        return np.array([self._rules.is_solvable(tuple(row)) for row in boards.tolist()], np.bool_)

    def estimate(self, boards: Boards, heuristic: str) -> NDArray[np.int64]:
        values = [self._rules.estimate(tuple(row), heuristic) for row in boards.tolist()]
        return np.array(values, np.int64)


class RouteSolver:
    def __init__(self, kind: Callable[..., Domain], space: Adjacency | Terrain) -> None:
        self._kind = kind
        self._space = space

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if not goals:
            return Outcome(Ending.RULED_OUT)
        domain = self._kind(self._space, start, goals, options)
        if options.algorithm != "auto":
            return _run(domain, options)
        return _run(domain, options._replace(algorithm="astar"))._replace(closest=None)

    def choose_method(self, routes: Routes, options: Options) -> str:
        return "astar"

    def prepare(self, options: Options) -> None:
        return None

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        goals = [routes.goals[begin:end].tolist() for begin, end in routes.spans]
        tasks = list(zip(routes.starts.tolist(), goals, strict=True))
        return solve_each(self.solve, tasks, np.uint32, options)


class ProblemSolver:
    def __init__(self, successors: Successors) -> None:
        self._successors = successors

    def solve(
        self, start: Hashable, is_goal: Callable[[Any], object], options: Options
    ) -> tuple[Outcome, bool]:
        domain = Callbacks(self._successors, start, is_goal, options)
        return _run(domain, options), domain.integer_costs


def puzzle_solver(rows: int, columns: int, goal: bytes) -> PuzzleSolver:
    return PuzzleSolver(rows, columns, goal)


def graph_solver(adjacency: Adjacency, prepared: Any) -> RouteSolver:
    return RouteSolver(GraphRoute, adjacency)


def grid_solver(terrain: Terrain, prepared: Any) -> RouteSolver:
    return RouteSolver(GridRoute, terrain)


def problem_solver(successors: Successors) -> ProblemSolver:
    return ProblemSolver(successors)
