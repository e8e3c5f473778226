"""The boards along a path, and a result as a notebook shows it."""

import html
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fastsearch._model.engine import Shape
from fastsearch._results.notation import Walk
from fastsearch._results.tabular import MAX_ENTRIES, NO_MATHEMATICS, checked_most
from fastsearch._results.text import ends, route, shortened

MAX_TILES = 700
"""In a picture of a solution, unless more are asked for."""

_MOVES_AT_A_TIME = 4096


class Frame(NamedTuple):
    """One board of a solution."""

    caption: str
    rows: list[tuple[int, ...]]
    moved: int  # the tile that has just slid, or 0


def shape_of(walk: Walk) -> Shape:
    if (shape := walk.notation.board_shape) is None:
        raise ValueError("only the result of a sliding puzzle has boards")
    return shape


def boards_that_fit(shape: Shape) -> int:
    return MAX_TILES // (shape[0] * shape[1])


def frames(walk: Walk, max_boards: int | None) -> list[Frame | None]:
    """The boards along a puzzle's path. None stands for those that are left out."""
    notation, start, steps = walk
    shape, moves = shape_of(walk), notation.moves(steps) or ""
    # A result from a batch has not kept its start.
    board = tuple(start or notation.path(None, steps)[0])
    found: list[Frame | None] = [Frame("start", board_rows(board, shape), 0)]
    done = 0
    for at in ends(len(moves) + 1, checked_most("max_boards", max_boards))[1:]:
        if at is None:
            found.append(None)
            continue
        while done < at:  # in pieces, since a long solution's boards may not fit in memory
            piece = steps[done : min(at, done + _MOVES_AT_A_TIME)]
            before, board = notation.path(bytes(board), piece)[-2:]
            done += len(piece)
        found.append(
            Frame(f"{at}: {moves[at - 1]}", board_rows(board, shape), board[before.index(0)])
        )
    return found


def board_rows(board: tuple[int, ...], shape: Shape) -> list[tuple[int, ...]]:
    return [board[begin:end] for begin, end in pairwise(range(0, len(board) + 1, shape[1]))]


def result_html(status: str, facts: list[str], walk: Walk, title: str) -> str:
    parts = [f"<p><b>{status}</b>: {html.escape(', '.join(facts))}</p>"]
    if walk.steps is not None:
        notation, start, steps = walk
        moves, boards = notation.moves(steps), ""
        if (shape := notation.board_shape) is None:
            words = route(notation.path(start, steps) if moves is None else moves, MAX_ENTRIES)
        else:
            words = [shortened(moves or "")]
            boards = _boards_html(frames(walk, boards_that_fit(shape)))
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
