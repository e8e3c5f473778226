"""Which moves lead towards the goal, for whole arrays of boards."""

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Boards, Ending, Outcomes, PuzzleSolver
from fastsearch.options import Options
from fastsearch.spaces.boards import Shape


def legal_moves(boards: Boards, shape: Shape) -> NDArray[np.bool_]:
    """With shape (boards, 4)."""
    row, column = np.indices(shape).reshape(2, -1)
    by_move = [row > 0, column > 0, column < shape[1] - 1, row < shape[0] - 1]
    by_cell: NDArray[np.bool_] = np.stack(by_move, axis=1)
    blanks: NDArray[np.intp] = boards.argmin(axis=1)
    return by_cell[blanks]


def slid(boards: Boards, shape: Shape, moves: NDArray[np.intp]) -> Boards:
    """Each board after its own legal move."""
    after = boards.copy()
    tiles = after.reshape(-1)
    blanks = boards.argmin(axis=1) + np.arange(0, boards.size, boards.shape[1])
    cells = blanks + np.array([-shape[1], -1, 1, shape[1]])[moves]
    tiles[blanks] = tiles[cells]
    tiles[cells] = 0
    return after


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
    outcomes = _solved(solver, boards, options)
    assert outcomes.offsets is not None
    assert outcomes.steps is not None
    lengths = np.diff(outcomes.offsets).astype(np.uint16)
    best = np.zeros((len(boards), 4), np.bool_)
    for length in np.unique(lengths[lengths > 0]).tolist():
        rows = np.flatnonzero(lengths == length)
        first = outcomes.steps[outcomes.offsets[rows]]
        best[rows, first] = True
        # The solution is the first in move order, so only the later moves are in doubt.
        doubted, moves = np.nonzero(
            legal_moves(boards[rows], shape) & (np.arange(4) > first[:, None])
        )
        neighbors = slid(boards[rows[doubted]], shape, moves)
        best[rows[doubted], moves] = is_within(solver, neighbors, length - 1, options)
    return best


def _solved(solver: PuzzleSolver, boards: Boards, options: Options) -> Outcomes:
    outcomes = solver.solve_batch(boards, options)
    if Ending.MAX_MEMORY in outcomes.ending:
        raise MemoryError("there is not enough memory to search from these boards")
    return outcomes
