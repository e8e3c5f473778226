"""Moves on whole arrays of boards."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Boards, Shape


@lru_cache(maxsize=16)
def neighbor_cells(shape: Shape) -> NDArray[np.intp]:
    """By cell and move code: where the blank goes, or -1 if that is off the board."""
    cells = np.full((shape[0] + 2, shape[1] + 2), -1, np.intp)
    cells[1:-1, 1:-1] = np.arange(shape[0] * shape[1]).reshape(shape)
    shifted = cells[:-2, 1:-1], cells[1:-1, :-2], cells[1:-1, 2:], cells[2:, 1:-1]
    return np.stack(shifted, axis=-1).reshape(-1, 4)


def _blanks(boards: Boards) -> NDArray[np.intp]:
    return np.flatnonzero(boards == 0) - np.arange(0, boards.size, boards.shape[1])


def legal_moves(boards: Boards, shape: Shape) -> NDArray[np.bool_]:
    """With shape (boards, 4)."""
    return (neighbor_cells(shape) >= 0).take(_blanks(boards), axis=0)


def slid(boards: Boards, shape: Shape, moves: NDArray[np.intp]) -> Boards:
    """Each board after its own legal move."""
    after = boards.copy()
    tiles, blanks = after.reshape(-1), _blanks(after)
    firsts = np.arange(0, boards.size, boards.shape[1])
    cells = firsts + neighbor_cells(shape).take(4 * blanks + moves)
    tiles[firsts + blanks] = tiles.take(cells)
    tiles[cells] = 0
    return after


def neighbors_of(boards: Boards, shape: Shape) -> tuple[NDArray[np.intp], Boards]:
    """For each legal move on each board: the board's row, and the board after the move."""
    legal = np.flatnonzero(legal_moves(boards, shape))
    rows, moves = legal >> 2, legal & 3  # four moves to a row
    return rows, slid(boards.take(rows, axis=0), shape, moves)


def outward_moves(
    layer: Boards, shape: Shape, older_keys: NDArray[np.uint64]
) -> tuple[NDArray[np.intp], Boards, NDArray[np.uint64]]:
    """The moves from a breadth-first layer to the next, given the sorted keys of the one before.

    For each: the row that it leaves, the board that it makes and that board's key, sorted by key.
    """
    rows, children = neighbors_of(layer, shape)
    keys = keys_of(children)
    order = keys.argsort(kind="stable")
    # A move changes the depth by one, so it goes back a layer or on to the next.
    order = order[~locate(older_keys, keys.take(order))[1]]
    return rows.take(order), children.take(order, axis=0), keys.take(order)


def locate(known: NDArray[Any], wanted: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The place of each wanted key among some sorted ones, and whether it is there at all."""
    places = known.searchsorted(wanted)
    return places, known.take(places, mode="clip") == wanted


def keys_of(boards: Boards) -> NDArray[np.uint64]:
    """A number for each board: its digits in base 16 if they fit, and otherwise a hash."""
    base = np.uint64(16 if boards.shape[1] <= 16 else 0x9E3779B97F4A7C15)
    return np.einsum("ij,j->i", boards, base ** np.arange(boards.shape[1], dtype=np.uint64))  # type: ignore[no-any-return]
