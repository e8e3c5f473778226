"""What the beam's score is made of. It is a weighted sum, so the weights are easy to fit.

Tiles are named by their home cells here. A tile's *heading* is the way to its home, cut off at
`REACH` steps along each axis. Most weights are for the headings of two tiles that stand close
together, or whose homes do: an n-tuple network (Lucas, 2008). A weight is shared by every place on
the board and by all rotations and reflections, so one set serves any shape and goal.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

REACH = 3
SPAN = 2 * REACH + 1
BLANK = SPAN * SPAN  # the heading of the blank, and of a home that is off the board
WALL = BLANK + 1  # the heading of a cell that is off the board
HEADINGS = WALL + 1

_STEPS = [step for step in product(range(-2, 3), repeat=2) if step != (0, 0)]
CELL_STEPS = [(down, across) for down, across in _STEPS if abs(down) + abs(across) <= 2]
HOME_STEPS = [(down, across) for down, across in _STEPS if max(abs(down), abs(across)) == 1]

# The weights come in this order: distances, conflicts inside and on an edge, and then pairs.
DISTANCES, CONFLICTS = 5, 2


class Geometry:
    """The features of single tiles on one shape. Each array is by cell and then by tile."""

    def __init__(self, rows: int, columns: int, blank: int) -> None:
        self.rows, self.columns, self.blank = rows, columns, blank
        self.row, self.column = np.divmod(np.arange(rows * columns), columns)
        down, across = self.row - self.row[:, None], self.column - self.column[:, None]
        self.headings = _heading(down.clip(-REACH, REACH), across.clip(-REACH, REACH))
        self.headings[:, blank] = BLANK

        steps, squared = abs(down) + abs(across), down**2 + across**2
        # From 0 to 1, by tile. Those far from the blank's home are best put in place first.
        self.remoteness = steps[blank] / max(steps[blank].max(), 1)
        terms = [steps, squared, squared * (self.remoteness - 0.5), np.sqrt(squared), 0 * steps]
        self.distances = np.stack(terms, axis=-1)
        self.distances[:, blank] = 0
        self.distances[:, blank, -1] = steps[blank]

    def cells_at(self, steps: list[tuple[int, int]]) -> Integers:
        """By cell and step, the cell that is reached, or -1 off the board."""
        down, across = np.transpose(steps)
        row, column = self.row[:, None] + down, self.column[:, None] + across
        is_inside = (row >= 0) & (row < self.rows) & (column >= 0) & (column < self.columns)
        return np.where(is_inside, row * self.columns + column, -1)


@cache
def pair_numbers() -> Integers:
    """Which weight a pair has, by its step (of cells, then of homes) and its two headings."""
    cells = _symmetry_classes(CELL_STEPS)
    homes = _symmetry_classes(HOME_STEPS) + cells.max() + 1
    return np.concatenate([cells, homes]) + DISTANCES + CONFLICTS


def _symmetry_classes(steps: list[tuple[int, int]]) -> Integers:
    shape = len(steps), HEADINGS, HEADINGS
    numbers = least = np.arange(np.prod(shape)).reshape(shape)
    ways = np.stack(np.divmod(np.arange(BLANK), SPAN), axis=1) - REACH
    for axes, *signs in product(([0, 1], [1, 0]), (1, -1), (1, -1)):
        turned = [steps.index(tuple(step)) for step in (np.array(steps)[:, axes] * signs).tolist()]
        headings = [*_heading(*(ways[:, axes] * signs).T), BLANK, WALL]
        image = numbers[turned][:, headings][:, :, headings]
        # Seen from the other tile the step is the opposite one, and those are listed in reverse.
        least = np.minimum(least, np.minimum(image, image[::-1].swapaxes(1, 2)))
    classes: Integers = (np.cumsum(least == numbers) - 1)[least]
    return classes


def _heading(down: Integers, across: Integers) -> Integers:
    return (down + REACH) * SPAN + across + REACH
