"""Rows of a table that hold plain numbers, and so can be read in bulk with no room for doubt."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch.formats._scanner import scan_numbers
from fastsearch.formats._source import Source

# The parts of a pattern, as the scanner numbers them.
INTEGER, AMOUNT = "\1\2"

FEWEST = 32
"""Rows that are worth a call. After a miss, read this many in the slow way before the next try."""


class PlainRows:
    """Each of the `fields` is a mark, which gives a column of the result, or text to be matched."""

    def __init__(self, fields: Sequence[str], delimiter: str) -> None:
        self._pattern = f"{(delimiter or ' ').join(fields)}\n".encode()
        self._width = fields.count(INTEGER) + fields.count(AMOUNT)

    def take(self, source: Source) -> tuple[range, NDArray[Any]] | None:
        """The coming plain rows, with the numbers of their lines, unless they are too few."""
        first = source.number
        table, end = self._scan(source.buffer, source.at)
        if len(table) < FEWEST:
            return None
        source.take_to(end)
        return range(first, source.number), table

    def read(self, lines: Sequence[str]) -> NDArray[Any] | None:
        """None unless every line is plain."""
        table, _ = self._scan("\n".join([*lines, ""]).encode(errors="replace"), 0)
        return table if len(table) == len(lines) else None

    def _scan(self, text: bytes, start: int) -> tuple[NDArray[Any], int]:
        table = np.empty(((len(text) - start) // len(self._pattern), self._width))
        count, end, has_floats = scan_numbers(text, start, self._pattern, table)
        return table[:count].astype(np.float64 if has_floats else np.int64), end
