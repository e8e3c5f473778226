"""The boards of a solution as text."""

import shutil

from fastsearch._model.options import checked_integer
from fastsearch._results.display import Frame, frames
from fastsearch._results.result import Result, walk_to_draw

_GAP = "   "


def draw_boards(result: Result, width: int | None = None, max_boards: int | None = None) -> str:
    """The boards of a puzzle's solution side by side, as text. The blank is a dot.

    Where a search gave up, they are the boards of `result.closest`.

    Args:
        result: Of one search on a sliding puzzle.
        width: Of a line; by default the terminal's.
        max_boards: Leave out the middle of a solution that has more.

    Returns:
        Lines of text, to print.

    >>> print(fs.explain.draw_boards(fs.solve("1 2/0 3")))
    start   1: R
    1 2     1 2
    . 3     3 .
    """
    width = shutil.get_terminal_size().columns if width is None else width
    shown = frames(walk_to_draw(result), max_boards)
    blocks = [["..."] if frame is None else _block(frame) for frame in shown]
    height = len(blocks[0])
    side = max(len(line) for block in blocks for line in block)
    across = max(1, (checked_integer("width", width, 1) + len(_GAP)) // (side + len(_GAP)))
    blocks = [block + [""] * (height - len(block)) for block in blocks]
    strips = (zip(*blocks[at : at + across], strict=True) for at in range(0, len(blocks), across))
    return "\n\n".join(
        "\n".join(_GAP.join(part.ljust(side) for part in line).rstrip() for line in strip)
        for strip in strips
    )


def _block(frame: Frame) -> list[str]:
    digits = len(str(max(map(max, frame.rows))))
    rows = (" ".join(str(tile or ".").rjust(digits) for tile in row) for row in frame.rows)
    return [frame.caption, *rows]
