"""Boards in a NumPy `.npy` file. Nothing in it is ever unpickled."""

import io
import math
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import MAX_CELLS, checked_shape, read_board
from fastsearch.formats._records import RUN_CELLS, Found, read_texts
from fastsearch.formats._source import Source, flag
from fastsearch.formats._tiles import Choices, Fault, fault

MAGIC = b"\x93NUMPY"

_HEADER_BYTES = 1 << 14  # NumPy refuses a longer header


def read_npy(source: Source, choices: Choices) -> Iterator[Found | Fault]:
    data = bytearray()
    _extend(data, source, _HEADER_BYTES)
    stream = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            old = np.lib.format.read_magic(stream) == (1, 0)
            read = (
                np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
            )
            sides, by_columns, dtype = read(stream)
    except Exception as error:  # NumPy passes on whatever Python's parser raises
        raise source.error("the header of the array is damaged") from error
    del data[: stream.tell()]
    if dtype.kind not in "iufSU" or not 0 < dtype.itemsize <= 32 * MAX_CELLS or dtype.shape:
        raise source.error(f"the array holds {dtype.name}, and must hold numbers or text")
    if not 0 < len(sides) <= 3 or min(sides) < 0 or not 0 < math.prod(sides[1:]) <= MAX_CELLS:
        raise source.error(f"the array has shape {sides}, and a board has 1 to {MAX_CELLS} cells")
    # Only a file that is stored a board after another can be read in parts.
    step = sides[0] if by_columns else max(MAX_CELLS, RUN_CELLS // math.prod(sides[1:]))

    def parts() -> Iterator[NDArray[Any]]:
        for begin in range(0, sides[0], step or 1):
            part = (min(step, sides[0] - begin), *sides[1:])
            size = math.prod(part) * dtype.itemsize
            if not _extend(data, source, size):
                raise source.error(f"the file ends before the array of shape {sides} does")
            yield np.frombuffer(data[:size], dtype).reshape(part, order="F" if by_columns else "C")
            del data[:size]

    if dtype.kind in "SU":
        return read_texts(source, _texts(parts()), choices)
    return _read_array(source, parts(), sides, choices)


def _extend(data: bytearray, source: Source, size: int) -> bool:
    while len(data) < size and (piece := next(source.pieces, b"")):
        data += piece
    return len(data) >= size


def _read_array(
    source: Source, parts: Iterable[NDArray[Any]], sides: tuple[int, ...], choices: Choices
) -> Iterator[Found | Fault]:
    """`parts` are the slices, in order, of an array of numbers with that many `sides`."""
    done = 0
    for part in parts:
        if re.fullmatch("-?[0-9]{1,9}", choices.blank or ""):
            part = np.where(part == int(choices.blank or 0), 0, part)
        if len(sides) < 3 and sides[0] <= MAX_CELLS and (part.ndim == 1 or _is_one_board(part)):
            part, sides = part[None], (1, *sides)
        shape = _shape(source, sides, choices.shape)
        rows = part.reshape(len(part), -1)
        begin = 0
        for end in [*faulty_rows(rows).tolist(), len(rows)]:
            if begin < end:
                yield Found(rows[begin:end].astype(np.uint8).tobytes(), shape, [])
            if end < len(rows):
                try:
                    read_board(rows[end])
                except (TypeError, ValueError) as reason:
                    text = " ".join(map(str, rows[end].tolist()))
                    yield fault(f"{source.name}, item {done + end + 1}", reason, text)
            begin = end + 1
        done += len(rows)


def faulty_rows(rows: NDArray[Any]) -> NDArray[np.intp]:
    """Those that do not hold each tile once."""
    return np.flatnonzero((np.sort(rows, axis=1) != np.arange(rows.shape[1])).any(axis=1))


def _is_one_board(array: NDArray[Any]) -> bool:
    """Every board of a batch has a blank, while the rows of one board share one."""
    return len(array) > 1 and np.count_nonzero(array == 0) == 1 and array.size <= MAX_CELLS


def _shape(source: Source, sides: tuple[int, ...], wanted: Shape | None) -> Shape:
    cells = math.prod(sides[1:])
    side = math.isqrt(cells)
    shape = sides[1:] if len(sides) == 3 else wanted or (side, side)
    if (
        not 1 < len(sides) < 4
        or math.prod(shape) != cells
        or wanted not in (None, shape)
        or cells > MAX_CELLS
    ):
        hint = "does not fit the shape given" if wanted else f"needs {flag('shape')}"
        raise source.error(f"an array of shape {sides} {hint}")
    return checked_shape(shape)


def _texts(parts: Iterable[NDArray[Any]]) -> Iterator[tuple[str, None, None]]:
    for part in parts:
        # The bytes of a damaged file need not be characters at all.
        codec = "latin-1" if part.dtype.kind == "S" else "utf-32-le"
        raw, size = part.astype(part.dtype.newbyteorder("<")).tobytes(), part.dtype.itemsize
        words = [raw[at : at + size].decode(codec, "replace") for at in range(0, len(raw), size)]
        width = len(words) // len(part)
        for begin in range(0, len(words), width):
            yield " ".join(words[begin : begin + width]).replace("\0", ""), None, None
