"""Random boards. Only NumPy draws the numbers, so a seed means the same on both engines."""

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Boards, PuzzleSolver
from fastsearch.options import checked_integer
from fastsearch.spaces.boards import Shape

_BLOCK = 1 << 16  # boards drawn at a time: bounds the scratch memory, and lets Ctrl-C through


def random_boards(
    solver: PuzzleSolver, shape: Shape, goal: bytes, count: int, seed: int | None
) -> NDArray[np.uint8]:
    count = checked_integer("count", count, 0)
    generator = np.random.default_rng(seed)
    boards = np.empty((count, len(goal)), np.uint8)
    for begin in range(0, count, _BLOCK):
        block = boards[begin : begin + _BLOCK]
        if min(shape) == 1:
            _fill_lines(block, goal, generator)
        else:
            _fill_shuffled(block, solver, generator)
    return boards.reshape(count, *shape)


def _fill_lines(boards: Boards, goal: bytes, generator: np.random.Generator) -> None:
    """In one row or column the tiles cannot pass each other, so only the blank is free."""
    tiles = goal.replace(b"\0", b"")
    choices = [list(tiles[:blank] + b"\0" + tiles[blank:]) for blank in range(len(goal))]
    boards[:] = np.array(choices, np.uint8)[generator.integers(len(goal), size=len(boards))]


def _fill_shuffled(boards: Boards, solver: PuzzleSolver, generator: np.random.Generator) -> None:
    tiles = np.broadcast_to(np.arange(boards.shape[1]), boards.shape)
    boards[:] = generator.permuted(tiles, axis=1)
    # Swapping tiles 1 and 2 pairs each unsolvable board with one solvable board.
    swapped = (boards - np.uint8(1) < 2) & ~solver.is_solvable(boards)[:, None]
    boards ^= swapped * np.uint8(3)
