"""Rows of different lengths, such as paths: row `i` is `items[offsets[i]:offsets[i + 1]]`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Integers = NDArray[np.int64]
Ragged = tuple[Integers, NDArray[Any]]
"""The offsets and the items."""


def offsets_of(lengths: Integers | list[int]) -> Integers:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def positions(begins: ArrayLike, lengths: Integers) -> Integers:
    """All of `range(begin, begin + length)` for each row, in one array."""
    offsets = offsets_of(lengths)
    shifts: Integers = np.subtract(begins, offsets[:-1])
    return shifts.repeat(lengths) + np.arange(offsets[-1])


def taken(offsets: Integers, items: NDArray[Any], rows: NDArray[np.integer[Any]]) -> Ragged:
    """These rows, in this order."""
    lengths = offsets[rows + 1] - offsets[rows]
    return offsets_of(lengths), items[positions(offsets[rows], lengths)]


def replaced(old: Ragged, rows: NDArray[np.intp], new: Ragged) -> Ragged:
    """`old`, with `new` in place of some rows, which are in rising order."""
    lengths, is_new = np.diff(old[0]), np.zeros(len(old[0]) - 1, np.bool_)
    is_new[rows] = True
    kept = old[1][~is_new.repeat(lengths)] if lengths[rows].any() else old[1]
    lengths[rows] = np.diff(new[0])
    is_new = is_new.repeat(lengths)
    items = np.empty(len(is_new), kept.dtype)
    items[is_new], items[~is_new] = new[1], kept
    return offsets_of(lengths), items
