"""Turns the weights into tables from which the beam reads what a move does to the score."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.puzzles.quick.features import (
    BLANK,
    CELL_STEPS,
    CONFLICTS,
    DISTANCES,
    HEADINGS,
    HOME_STEPS,
    REACH,
    SPAN,
    WALL,
    Geometry,
    Integers,
    pair_numbers,
)

_MOVES = (-1, 0), (0, -1), (0, 1), (1, 0)  # of the blank: U, L, R, D


class Tables(NamedTuple):
    """`score.pxd` gives the shape and meaning of each."""

    headings: NDArray[np.uint8]
    distances: NDArray[np.int32]
    singles: NDArray[np.int32]
    urgencies: NDArray[np.float64]
    windows: NDArray[np.uint8]
    partners: NDArray[np.uint8]
    pairs: NDArray[np.int16]
    conflicts: tuple[int, ...]


def score_tables(geometry: Geometry, weights: tuple[int, ...]) -> Tables:
    by_pair, changes = _pair_tables(weights)
    distances = np.rint((geometry.distances * weights[:DISTANCES]).sum(axis=-1))
    is_wall = geometry.cells_at(CELL_STEPS) < 0
    walls = is_wall @ by_pair[: len(CELL_STEPS), :, WALL]  # by cell and heading
    singles = distances + np.take_along_axis(walls, geometry.headings, axis=1)
    # What is off the board is pointed at the blank, whose heading is known to be BLANK.
    windows = np.stack([geometry.cells_at(_window(move)) for move in _MOVES], axis=1)
    windows = np.where(windows < 0, np.arange(len(windows))[:, None, None], windows)
    partners = geometry.cells_at(HOME_STEPS)
    urgency = 1 + geometry.remoteness
    return Tables(
        np.ascontiguousarray(geometry.headings, np.uint8),
        np.ascontiguousarray(distances, np.int32),
        np.ascontiguousarray(singles, np.int32),
        urgency * urgency * urgency,
        np.ascontiguousarray(windows, np.uint8),
        np.ascontiguousarray(np.where(partners < 0, geometry.blank, partners), np.uint8),
        changes,
        weights[DISTANCES : DISTANCES + CONFLICTS],
    )


def _window(move: tuple[int, int]) -> list[tuple[int, int]]:
    """The steps from the blank to the other cells whose pairs a move changes."""
    shifted = {(down + move[0], across + move[1]) for down, across in CELL_STEPS}
    return sorted({*CELL_STEPS, *shifted} - {(0, 0), move})


@lru_cache(maxsize=2)
def _pair_tables(weights: tuple[int, ...]) -> tuple[Integers, NDArray[np.int16]]:
    """The weight of each pair, and the changes that `Score.pairs` holds."""
    by_pair = np.array(weights)[pair_numbers()]
    by_step = dict(zip(CELL_STEPS, by_pair, strict=False))
    nothing, by_home = np.zeros_like(by_pair[0]), by_pair[len(CELL_STEPS) :]
    after = np.arange(BLANK)
    changes = []
    for move in _MOVES:
        row, column = np.divmod(after, SPAN)
        earlier = (row - move[0]).clip(0, 2 * REACH) * SPAN + (column - move[1]).clip(0, 2 * REACH)
        before = np.stack([earlier, after])  # far from home, a move leaves the heading as it is
        terms = []
        for step in _window(move):
            at_blank = by_step.get(step, nothing)
            at_tile = by_step.get((step[0] - move[0], step[1] - move[1]), nothing)
            term = at_blank[after] - at_blank[BLANK] + at_tile[BLANK] - at_tile[before]
            term[..., BLANK] = 0
            terms.append(term)
        terms += [table[after] - table[before] for table in by_home]
        # The pair of the tile and the blank has no other heading to go by, so any term can take it.
        terms[0] += (by_step[move][after, BLANK] - by_step[move][BLANK, before])[..., None]
        changes.append(np.stack(terms, axis=2)[..., : HEADINGS - 1])
    return by_pair, np.ascontiguousarray(changes, np.int16)
