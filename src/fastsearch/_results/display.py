"""A result and its boards, for a terminal and for a notebook."""

import html
import shutil
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fastsearch._model.options import checked_integer
from fastsearch._model.values import show
from fastsearch._results.result import Result, board_shape, shortened
from fastsearch._results.tabular import MAX_ENTRIES, NO_MATHEMATICS, checked_most
from fastsearch._results.text import ends, number, route
from fastsearch._spaces.boards import Shape

MAX_TILES = 700
"""In a picture of a solution, unless more are asked for."""

_GAP = "   "
_MOVES_AT_A_TIME = 4096


class Frame(NamedTuple):
    """One board of a solution."""

    caption: str
    rows: list[tuple[int, ...]]
    moved: int  # the tile that has just slid, or 0


def shape_of(result: Result) -> Shape:
    shape = board_shape(checked_result(result)._notation)
    if shape is None:
        raise ValueError("only the result of a puzzle has boards")
    return shape


def boards_that_fit(shape: Shape) -> int:
    return MAX_TILES // (shape[0] * shape[1])


def frames(result: Result, max_boards: int | None) -> list[Frame | None]:
    """The boards of a solution, or else of `closest`. None stands for those that are left out."""
    shape = shape_of(result)
    steps = result._steps if result.solved else result._closest
    if steps is None:
        why = result.reason or "it was solved with paths=False"
        raise ValueError(f"the result has no boards to draw: {why}")
    moves = result._notation.moves(steps) or ""
    # A result from a batch has not kept its start.
    board = tuple(result._start or result._notation.path(None, steps)[0])
    found: list[Frame | None] = [Frame("start", board_rows(board, shape), 0)]
    done = 0
    for at in ends(len(moves) + 1, checked_most("max_boards", max_boards))[1:]:
        if at is None:
            found.append(None)
            continue
        while done < at:  # in pieces, since a long solution's boards may not fit in memory
            piece = steps[done : min(at, done + _MOVES_AT_A_TIME)]
            before, board = result._notation.path(bytes(board), piece)[-2:]
            done += len(piece)
        found.append(
            Frame(f"{at}: {moves[at - 1]}", board_rows(board, shape), board[before.index(0)])
        )
    return found


def checked_result(result: object) -> Result:
    if not isinstance(result, Result):
        raise TypeError(f"this takes the Result of one search, not {show(result)}")
    return result


def board_rows(board: tuple[int, ...], shape: Shape) -> list[tuple[int, ...]]:
    return [board[begin:end] for begin, end in pairwise(range(0, len(board) + 1, shape[1]))]


def draw_boards(result: Result, width: int | None = None, max_boards: int | None = None) -> str:
    """The boards of a puzzle's solution side by side, as text. The blank is a dot.

    Where a search gave up, they are the boards of `result.closest`.

    Args:
        width: Of a line; by default the terminal's.
        max_boards: Leave out the middle of a solution that has more.
    """
    width = shutil.get_terminal_size().columns if width is None else width
    blocks = [["..."] if frame is None else _block(frame) for frame in frames(result, max_boards)]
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


def result_html(result: Result) -> str:
    facts = [result.reason or f"cost {number(result.cost)}"]
    facts += ["optimal"] if result.optimal else []
    facts += [f"{result.expanded:,} expanded", f"{result.generated:,} generated"]
    parts = [f"<p><b>{result.status.name}</b>: {html.escape(', '.join(facts))}</p>"]
    steps = result._steps if result.solved else result._closest
    if steps is not None:
        shape = board_shape(result._notation)
        if shape is None:
            words, boards = route(result.path or result.closest or [], MAX_ENTRIES), ""
        else:
            words = [shortened(result._notation.moves(steps) or "")]
            boards = _boards_html(frames(result, boards_that_fit(shape)))
        title = "" if result.solved else "closest: "
        parts.append(f"<p>{title}<code>{html.escape(' '.join(words))}</code></p>{boards}")
    return f"<div {NO_MATHEMATICS}>{''.join(parts)}</div>"


def _boards_html(boards: Sequence[Frame | None]) -> str:
    parts = ("<div>...</div>" if frame is None else _frame_html(frame) for frame in boards)
    return f'<div style="display:flex;flex-wrap:wrap;gap:1em">{"".join(parts)}</div>'


def _frame_html(frame: Frame) -> str:
    def tile_html(tile: int) -> str:
        if not tile:
            return "<div></div>"
        # See-through colours suit both a light and a dark page.
        colour = "#f59e0b80" if tile == frame.moved else "#8884"
        return f'<div style="background:{colour}">{tile}</div>'

    tiles = "".join(tile_html(tile) for row in frame.rows for tile in row)
    columns = f"grid-template-columns:repeat({len(frame.rows[0])},2em)"
    grid = f'<div style="display:grid;{columns};gap:2px;line-height:2em">{tiles}</div>'
    return f'<div style="text-align:center">{frame.caption}{grid}</div>'
