"""The reference engine, as the spaces see it: it picks a domain and a loop for each task."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model import engine
from fastsearch._model.engine import (
    Arcs,
    Boards,
    Ending,
    Goal,
    Met,
    Outcome,
    Outcomes,
    Routes,
    Settled,
    States,
    Successors,
)
from fastsearch._model.heuristics import BatchedHeuristic
from fastsearch._model.options import Options
from fastsearch._model.outcomes import solve_each
from fastsearch._model.values import note_bare_states
from fastsearch.reference.beam import beam
from fastsearch.reference.best_first import SETTINGS, best_first, best_first_in_batches
from fastsearch.reference.both_ends import BothEnds
from fastsearch.reference.deepening import deepening
from fastsearch.reference.distances import distances
from fastsearch.reference.domain import Domain, Node
from fastsearch.reference.graph import GraphRoute
from fastsearch.reference.grid import GridRoute
from fastsearch.reference.permutations import PermutationPuzzle, from_both_ends
from fastsearch.reference.problem import Callbacks
from fastsearch.reference.quick import FreeTiles, quick
from fastsearch.reference.rules import Board, Rules
from fastsearch.reference.search import Search
from fastsearch.reference.tile_heuristics import HEURISTICS
from fastsearch.reference.tiles import Tiles

MAX_GUIDING_GOALS = 32
"""A heuristic measures to every goal. With more than this, `auto` does without."""

LOOPS = {
    **dict.fromkeys(SETTINGS, best_first),
    "idastar": deepening,
    "dfid": deepening,
    "beam": beam,
    "hill-climbing": beam,
}


def _run(domain: Domain, options: Options) -> Outcome:
    loop = LOOPS[options.algorithm]
    if loop is best_first and isinstance(options.heuristic, BatchedHeuristic):
        loop = best_first_in_batches
    return Search(domain, options).run(loop)


class _PrunedTiles(Tiles):
    """`auto` knows that h never overestimates, and so when `max_cost` is out of reach."""

    def __init__(self, rules: Rules, start: Board, options: Options) -> None:
        super().__init__(rules, start, options)
        self._max_cost = options.max_cost

    def successors(self, node: Node) -> Iterator[tuple[Board, float]]:
        if node.g + node.h <= self._max_cost:
            yield from super().successors(node)


class PuzzleSolver(engine.PuzzleSolver):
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

    def distances(self, starts: Boards, reverse: bool, options: Options) -> Settled:
        domain = Tiles(self._rules, self._rules.goal, options)
        settled = distances(domain, map(tuple, starts.tolist()), False, options)
        boards = np.array(settled.states, np.uint8).reshape(-1, starts.shape[1])
        return settled._replace(states=boards)

    def first_invalid(self, boards: Boards) -> int | None:
        tiles = sorted(self._rules.goal)
        return next((at for at, row in enumerate(boards.tolist()) if sorted(row) != tiles), None)

    def is_solvable(self, boards: Boards) -> NDArray[np.bool_]:
        return np.array([self._rules.is_solvable(tuple(row)) for row in boards.tolist()], np.bool_)

    def estimate(self, boards: Boards, heuristic: str) -> NDArray[np.int64]:
        values = [HEURISTICS[heuristic](self._rules, tuple(row)) for row in boards.tolist()]
        return np.array(values, np.int64)


class PermutationSolver(engine.RowSolver):
    def __init__(self, moves: Boards, goals: Boards) -> None:
        self._moves = list(map(tuple, moves.tolist()))
        self._goals = set(map(tuple, goals.tolist()))

    def solve(self, board: bytes, options: Options) -> Outcome:
        puzzle = PermutationPuzzle(self._moves, self._goals, tuple(board), options)
        if options.algorithm != "auto":
            return _run(puzzle, options)
        return Search(puzzle, options).run(partial(from_both_ends, puzzle))

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        step_type = np.uint8 if len(self._moves) <= 256 else np.uint32
        return solve_each(self.solve, [(row.tobytes(),) for row in boards], step_type, options)

    def distances(self, starts: Boards, reverse: bool, options: Options) -> Settled:
        puzzle = PermutationPuzzle(self._moves, self._goals, (), options)
        settled = distances(puzzle, map(tuple, starts.tolist()), reverse, options)
        rows = np.array(settled.states, np.uint8).reshape(-1, starts.shape[1])
        return settled._replace(states=rows)


class RouteSolver(engine.RouteSolver):
    """For a domain that is made as `kind(space, start, goals, options)`."""

    def __init__(self, kind: Callable[..., Domain], space: object, prepared: None) -> None:
        self._kind = kind
        self._space = space

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        if not goals:
            return Outcome(Ending.RULED_OUT)
        if options.algorithm != "auto":
            return _run(self._kind(self._space, start, goals, options), options)
        heuristic = options.heuristic if len(goals) <= MAX_GUIDING_GOALS else "zero"
        outcome = self.solve(start, goals, options._replace(algorithm="astar", heuristic=heuristic))
        return outcome._replace(closest=None)

    def distances(self, starts: States, reverse: bool, options: Options) -> Settled:
        domain = self._kind(self._space, None, (), options)
        settled = distances(domain, starts.tolist(), reverse, options)
        return settled._replace(states=np.array(settled.states, np.uint32))

    def prepare(self, options: Options) -> None:
        return None

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        goals = [routes.goals[begin:end].tolist() for begin, end in routes.spans]
        tasks = list(zip(routes.starts.tolist(), goals, strict=True))
        return solve_each(self.solve, tasks, np.uint32, options)

    def arcs(self, states: States) -> Arcs:
        domain = self._kind(self._space, None, (), Options(max_memory=0))
        place_of = {state: place for place, state in enumerate(states.tolist())}
        tails, heads, costs = [], [], []
        for state, place in place_of.items():
            node = Node(state)
            for successor, step in domain.successors(node):
                if successor in place_of:
                    tails.append(place)
                    heads.append(place_of[successor])
                    costs.append(domain.cost([node, node.child(successor, step)]))
        return Arcs(np.array(tails, np.uint32), np.array(heads, np.uint32), np.array(costs))

    def estimate(self, states: States, goals: States, options: Options) -> NDArray[np.float64]:
        domain = self._kind(self._space, None, goals.tolist(), options)
        return np.array(list(map(domain.estimate, states.tolist())), np.float64)


class ProblemSolver(engine.ProblemSolver):
    def __init__(self, successors: Successors, predecessors: Any) -> None:
        self._successors, self._predecessors = successors, predecessors

    def both_ends(self, options: Options) -> nullcontext[BothEnds]:
        return nullcontext(BothEnds(self._successors, self._predecessors, options))

    def solve(self, start: Hashable, goal: Goal, options: Options) -> tuple[Outcome, Met]:
        domain = Callbacks(self._successors, start, goal.test, options)
        try:
            outcome = _run(domain, options)
        except Exception as error:
            note_bare_states(error, start, domain.produced)
            raise
        return outcome, (domain.integer_costs, len(domain.costs) <= 1, domain.produced)

    def distances(
        self, starts: list[Hashable], reverse: bool, options: Options
    ) -> tuple[Settled, bool]:
        domain = Callbacks(self._predecessors if reverse else self._successors, None, bool, options)
        if reverse and self._predecessors is not self._successors:
            domain.name = "predecessors"
        return distances(domain, starts, False, options), domain.integer_costs


SOLVERS: dict[str, Callable[..., Any]] = {
    "puzzle": PuzzleSolver,
    "permutation puzzle": PermutationSolver,
    "graph": partial(RouteSolver, GraphRoute),
    "grid": partial(RouteSolver, GridRoute),
    "problem": ProblemSolver,
}


def solver_for(space: str) -> Callable[..., Any]:
    return SOLVERS[space]
