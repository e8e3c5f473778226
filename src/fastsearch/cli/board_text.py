"""Many boards as text at once."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Boards, Shape


def board_lines(boards: Boards, shape: Shape) -> str:
    """A line for each board, as in `2 8 3/1 6 4/7 0 5`."""
    rows, columns = shape
    ends = "/".join([" " * (columns - 1)] * rows) + "\n"
    digits = _digits(rows * columns)
    text = np.empty((*boards.shape, digits.shape[1] + 1), np.uint8)
    text[..., -1] = np.frombuffer(ends.encode(), np.uint8)
    for place, table in enumerate(digits.T):
        text[..., place] = np.frombuffer(
            boards.tobytes().translate(table.tobytes()), np.uint8
        ).reshape(boards.shape)
    packed = text.tobytes()
    return (packed.translate(None, b"\0") if digits.shape[1] > 1 else packed).decode()


@cache
def _digits(cells: int) -> NDArray[np.uint8]:
    """For each tile its digits, filled up with zero bytes."""
    return np.array(range(256), f"S{len(str(cells - 1))}").view(np.uint8).reshape(256, -1)
