"""Picks the way to solve a permutation puzzle."""

import numpy as np

from fastsearch._core.idastar.hard_rows import solve_hard_rows_last
from fastsearch._core.idastar.policy import TablePolicy
from fastsearch._core.idastar.solver import RestartingSolver
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.permutations.definition import Definition
from fastsearch._core.permutations.distances import distances
from fastsearch._core.permutations.domain import PermutationDomain
from fastsearch._core.permutations.perimeter import FIRST_PRICE, SECONDS_PER_NODE, Perimeter
from fastsearch._core.pool import Pool
from fastsearch._model.engine import Boards, Outcome, Outcomes, RowSolver, Settled
from fastsearch._model.options import Options
from fastsearch._runtime.locks import cached_property

_ADVICE = "try timeout or beam"


class _Auto:
    def __init__(self, forward: Definition, step_type: type) -> None:
        inverses = _inverses(forward.moves)
        is_two_way = set(map(bytes, forward.moves)) == set(map(bytes, inverses))
        backward = forward if is_two_way else Definition(inverses, forward.goals)
        self.perimeter = Perimeter(forward, backward)
        self._policy = TablePolicy(self.perimeter.make(), self.perimeter.stages, SECONDS_PER_NODE)
        self._policy.current.counter.postpone(FIRST_PRICE)
        self._solver = RestartingSolver(
            forward, self._policy, _ADVICE, lambda rows: np.zeros(len(rows), np.int64), step_type
        )

    def within(self, max_memory: int) -> RestartingSolver:
        if max_memory > self.perimeter.max_bytes > 0:  # tables that did not fit may now
            self._policy.current.counter.postpone(0)
        self.perimeter.max_bytes = max(max_memory, 1)
        return self._solver


class PermutationSolver(RowSolver):
    def __init__(self, moves: Boards, goals: Boards) -> None:
        self._forward = Definition(moves, goals)
        self._step_type = np.uint8 if len(moves) <= 256 else np.uint32
        self._pools: dict[type, Pool] = {}

    @cached_property
    def _auto(self) -> _Auto:
        return _Auto(self._forward, self._step_type)

    def solve(self, board: bytes, options: Options) -> Outcome:
        if options.algorithm == "auto":
            return self._auto.within(options.max_memory).solve(board, options)
        return self._pool(options.algorithm).solve(board, (0,), options)

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        if options.algorithm == "auto":
            return self._auto.within(options.max_memory).solve_batch(boards, options)
        return solve_hard_rows_last(self._pool(options.algorithm), boards, options)

    def distances(self, starts: Boards, reverse: bool, options: Options) -> Settled:
        moves = self._forward.moves
        return distances(_inverses(moves) if reverse else moves, starts, options)

    def _pool(self, algorithm: str) -> Pool:
        loop, definition = LOOPS[algorithm], self._forward
        if loop not in self._pools:
            self._pools[loop] = Pool(
                lambda: loop(PermutationDomain(definition)), step_type=self._step_type
            )
        return self._pools[loop]


def _inverses(moves: Boards) -> Boards:
    return moves.argsort().astype(np.uint8)
