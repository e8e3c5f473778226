"""Which moves lead towards the goal, for whole arrays of boards."""

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import MAX_TABLE_CELLS, Boards, Ending, Outcomes, PuzzleSolver, Shape
from fastsearch._model.options import Options
from fastsearch._spaces.slides import legal_moves, slid

_BLOCK = 1 << 17  # boards at a time: bounds the scratch memory, and lets Ctrl-C through

# By a solution's first move, or 4 for none: that move, and those after it.
_ONLY = np.arange(4) == np.arange(5)[:, None]
_LATER = np.arange(4) > np.arange(5)[:, None]


def is_within(
    solver: PuzzleSolver, boards: Boards, moves: int, options: Options
) -> NDArray[np.bool_]:
    """Whether each board can be solved in so many moves."""
    outcomes = _solved(solver, boards, options._replace(max_cost=moves, paths=False))
    return np.equal(outcomes.ending, Ending.SOLVED)


def advanced_to(
    solver: PuzzleSolver, shape: Shape, boards: Boards, depth: int, options: Options
) -> Boards:
    """The boards on the solutions of these that are `depth` moves from the goal."""
    outcomes = _solved(solver, boards, options)
    assert outcomes.offsets is not None
    assert outcomes.steps is not None
    surplus = np.diff(outcomes.offsets) - depth
    boards = boards.copy()
    for step in range(surplus.max()):
        rows = np.flatnonzero(surplus > step)
        boards[rows] = slid(boards[rows], shape, outcomes.steps[outcomes.offsets[rows] + step])
    return boards[np.flatnonzero(surplus >= 0)]


def best_moves(
    solver: PuzzleSolver, shape: Shape, boards: Boards, options: Options
) -> NDArray[np.bool_]:
    best = np.empty((len(boards), 4), np.bool_)
    for begin in range(0, len(boards), _BLOCK):
        block = boards[begin : begin + _BLOCK]
        best[begin : begin + _BLOCK] = _best_in_block(solver, shape, block, options)
    return best


def _best_in_block(
    solver: PuzzleSolver, shape: Shape, boards: Boards, options: Options
) -> NDArray[np.bool_]:
    outcomes = _solved(solver, boards, options)
    assert outcomes.offsets is not None
    assert outcomes.steps is not None
    lengths = np.diff(outcomes.offsets)
    moving = np.flatnonzero(lengths)
    first = np.full(len(boards), 4, np.uint8)
    first[moving] = outcomes.steps.take(outcomes.offsets.take(moving))
    best: NDArray[np.bool_] = _ONLY.take(first, axis=0)
    # The solution is the first in move order, so only the later moves are in doubt.
    doubted = np.flatnonzero(legal_moves(boards, shape) & _LATER.take(first, axis=0))
    owners, moves = doubted // 4, doubted % 4
    neighbors, bounds = slid(boards.take(owners, axis=0), shape, moves), lengths.take(owners) - 1
    if boards.shape[1] <= MAX_TABLE_CELLS:  # a bound on the cost would save nothing
        costs = _solved(solver, neighbors, options._replace(paths=False)).cost
        best.ravel()[doubted] = costs == bounds
        return best
    for bound in np.unique(bounds).tolist():
        rows = np.flatnonzero(bounds == bound)
        best.ravel()[doubted[rows]] = is_within(solver, neighbors[rows], bound, options)
    return best


def _solved(solver: PuzzleSolver, boards: Boards, options: Options) -> Outcomes:
    outcomes = solver.solve_batch(boards, options)
    if Ending.MAX_MEMORY in outcomes.ending:
        raise MemoryError("there is not enough memory to search from these boards")
    return outcomes
