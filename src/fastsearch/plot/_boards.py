"""Boards of a sliding puzzle."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from fastsearch._model.options import checked_integer
from fastsearch._results.display import boards_that_fit, frames, shape_of
from fastsearch._results.result import Result, walk_to_draw
from fastsearch.plot._style import ON_PATH, PLAIN, blank_axes, points_per_unit, write

_TILES_ACROSS = 32
_INCHES_PER_TILE = 0.34


def solution(
    result: Result,
    *,
    ax: Axes | None = None,
    columns: int | None = None,
    max_boards: int | None = None,
) -> Axes:
    """A puzzle's solution as a strip of boards, with the tile that has just slid in colour.

    Where a search gave up, they are the boards of `result.closest`.

    Args:
        result: Of one search on a sliding puzzle.
        ax: Where to draw; by default, on a new figure.
        columns: How many boards stand side by side.
        max_boards: Leave out the middle of a solution that has more. By default there are as
            many as hold 700 tiles.

    Returns:
        The axes.

    >>> fs.plot.solution(fs.solve("123405786")).figure.savefig("solution.png")
    """
    walk = walk_to_draw(result)
    height, width = shape = shape_of(walk)
    shown = frames(walk, boards_that_fit(shape) if max_boards is None else max_boards)
    columns = max(2, _TILES_ACROSS // (width + 1)) if columns is None else columns
    columns = min(checked_integer("columns", columns, 1), len(shown))
    step_x, step_y = max(width, 2) + 0.6, height + 1.3
    extent = columns * step_x - 0.6, math.ceil(len(shown) / columns) * step_y - 0.4
    ax = blank_axes(ax, *(_INCHES_PER_TILE * side for side in extent))
    ax.set(xlim=(0, extent[0]), ylim=(extent[1], 0), aspect="equal")
    size = points_per_unit(ax, *extent)
    for place, frame in enumerate(shown):
        x, y = place % columns * step_x + (step_x - 0.6) / 2, place // columns * step_y + 0.9
        if frame is None:
            write(ax, x, y + height / 2, "...", 0.8 * size)
        else:
            write(ax, x, y - 0.4, frame.caption, 0.55 * size)
            colours = {frame.moved: ON_PATH}
            draw_board(ax, x - width / 2, y, frame.rows, size, PLAIN, colours)
    return ax


def draw_board(
    ax: Axes,
    left: float,
    top: float,
    rows: Sequence[Sequence[int]],
    size: float,
    colour: str,
    colours: dict[int, str],
) -> None:
    """With tiles of one unit, which is `size` points. They have `colour`, or one of their own."""
    digits = len(str(max(map(max, rows))))
    corners = (0.04, 0.04), (0.96, 0.04), (0.96, 0.96), (0.04, 0.96)
    squares, faces = [], []
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            if tile:
                squares.append([(left + x + right, top + y + down) for right, down in corners])
                faces.append(colours.get(tile, colour))
                text_size = size * min(0.68, 1.2 / digits)
                write(ax, left + x + 0.5, top + y + 0.5, str(tile), text_size)
    ax.add_collection(PolyCollection(squares, facecolors=faces, zorder=3), autolim=False)
