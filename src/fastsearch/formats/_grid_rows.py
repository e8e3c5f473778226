"""What the readers of grids share: rows of one width, and which characters are walls."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._source import Source, flag

MAX_GRID_CELLS = 1 << 28
Lines = list[tuple[int, str]]


def check_cells(source: Source, cells: int, line: int | None = None) -> None:
    if cells > MAX_GRID_CELLS:
        raise source.error(f"{cells:,} cells are past the limit of {MAX_GRID_CELLS:,}", line)


def same_width(source: Source, lines: Lines, rows: list[Any]) -> int:
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for (number, _), row in zip(lines, rows, strict=True):
        if len(row) != width or not width:
            raise source.error(f"the row has {len(row)} cells, but others have {width}", number)
    check_cells(source, width * len(rows))
    return width


def letters_of(source: Source, lines: Lines) -> NDArray[Any]:
    rows = [row for _, row in lines]
    width, text = same_width(source, lines, rows), "".join(rows)
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8).reshape(-1, width)
    source.checked_text("\n".join(rows), lines[0][0])
    return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(-1, width)


def among(letters: NDArray[Any], marks: str) -> NDArray[np.bool_]:
    table = np.zeros(256 if letters.itemsize == 1 else 0x110000, bool)
    table[[code for code in map(ord, marks) if code < len(table)]] = True
    return table[letters]  # type: ignore[no-any-return]


def open_cells(
    source: Source, letters: NDArray[Any], lines: Lines, walls: str, floor: str | None
) -> NDArray[np.bool_]:
    passable = ~among(letters, walls)
    if floor is not None and (unknown := passable & ~among(letters, floor)).any():
        row, column = divmod(int(unknown.argmax()), letters.shape[1])
        raise source.error(
            f"{show(chr(letters[row, column]))} in column {column + 1} may be a wall or open; "
            f"list the characters that are walls with {flag('walls')}",
            lines[row][0],
        )
    return passable
