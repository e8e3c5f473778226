"""Moves on whole arrays of boards."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Boards, Shape


@lru_cache(maxsize=16)
def _legal_by_cell(shape: Shape) -> NDArray[np.bool_]:
    row, column = np.indices(shape).reshape(2, -1)
    return np.stack([row > 0, column > 0, column < shape[1] - 1, row < shape[0] - 1], axis=1)


def _blanks(boards: Boards) -> NDArray[np.intp]:
    """As places in the flat array."""
    return np.flatnonzero(boards == 0)


def legal_moves(boards: Boards, shape: Shape) -> NDArray[np.bool_]:
    """With shape (boards, 4)."""
    cells = _blanks(boards) - np.arange(0, boards.size, boards.shape[1])
    return _legal_by_cell(shape).take(cells, axis=0)


def slid(boards: Boards, shape: Shape, moves: NDArray[np.intp]) -> Boards:
    """Each board after its own legal move."""
    after = boards.copy()
    tiles, blanks = after.reshape(-1), _blanks(after)
    cells = blanks + np.array([-shape[1], -1, 1, shape[1]]).take(moves)
    tiles[blanks] = tiles.take(cells)
    tiles[cells] = 0
    return after


def neighbors_of(boards: Boards, shape: Shape) -> tuple[NDArray[np.intp], Boards]:
    """For each legal move on each board: the board's row, and the board after the move."""
    legal = np.flatnonzero(legal_moves(boards, shape))
    rows, moves = legal >> 2, legal & 3  # four moves to a row
    return rows, slid(boards.take(rows, axis=0), shape, moves)


def keys_of(boards: Boards) -> NDArray[np.uint64]:
    """A number for each board: its digits in base 16 if they fit, and otherwise a hash."""
    base = np.uint64(16 if boards.shape[1] <= 16 else 0x9E3779B97F4A7C15)
    return np.einsum("ij,j->i", boards, base ** np.arange(boards.shape[1], dtype=np.uint64))  # type: ignore[no-any-return]
