"""Reads queries on a grid: a Moving AI scenario, or a table of starts and goals."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsearch._model.values import show
from fastsearch.formats._plain_rows import AMOUNT, FEWEST, INTEGER, PlainRows
from fastsearch.formats._source import File, FormatError, Source, opened
from fastsearch.formats._tables import (
    delimiter_in,
    is_comment,
    is_empty,
    name_words,
    split_fields,
    whole_number,
)

_LENGTH = re.compile(r"[0-9]{1,15}(?:[.,][0-9]*)?(?:[eE][-+]?[0-9]{1,2})?|inf")
_ENDS = ({"start", "source", "from", "s", "1"}, {"goal", "target", "to", "end", "g", "2"})
_AXES = ({"row", "y", "r"}, {"column", "col", "x", "c"})


class Scenarios(NamedTuple):
    """`grid.solve_batch(starts, goals)` answers them."""

    starts: NDArray[np.int64]  # (n, 2), as (row, column)
    goals: NDArray[np.int64]
    costs: NDArray[np.float64]  # as the file gives them, rounded; `nan` where it does not
    map_name: str | None


class Queries(NamedTuple):
    """Rows that follow one another."""

    lines: range
    ends: ArrayLike  # (n, 4): the start's row and column, then the goal's
    costs: ArrayLike
    map_name: str | None = None
    map_shape: tuple[int, int] | None = None


def read_scenarios(file: File, *, encoding: str | None = None) -> Scenarios:
    """The queries in a Moving AI `.scen` file, with its (x, y) turned into (row, column).

    A table with the start's row and column, then the goal's, will do too.
    """
    found = []
    with opened(file, encoding) as source:
        for queries in stream_queries(source):
            if isinstance(queries, FormatError):
                raise queries
            found.append(queries)
    _, parts, costs, names, _ = zip(*found, strict=True)
    ends = np.concatenate(parts, dtype=np.int64)
    return Scenarios(ends[:, :2].copy(), ends[:, 2:].copy(), np.concatenate(costs), names[0])


def stream_queries(source: Source) -> Iterator[Queries | FormatError]:
    """A faulty row gives its error in its place."""
    order: list[int] | None = None
    first: Queries | None = None
    plain: PlainRows | None = None
    begun = False
    while source.has_more():
        if first and plain and (taken := plain.take(source)):
            yield _from_plain(first, *taken, order)
            continue
        for number, line in source.lines(FEWEST if first else 1):
            if is_empty(line) or is_comment(line):
                continue
            delimiter = delimiter_in(line)
            fields = split_fields(line, delimiter)
            if not begun and len(re.findall(r"\b[0-9]+\b", line)) < 3:
                order = _named_order(fields) or order
                continue
            begun = True
            try:
                query = _query(number, line, fields, order)
                if first is None:
                    first, plain = query, _rows_like(query, fields, delimiter)
                if query.map_name != first.map_name:
                    name, where = show(first.map_name), first.lines[0]
                    raise ValueError(f"the map is not {name}, as on line {where}")
                yield query
            except ValueError as reason:
                yield source.error(str(reason), number)
    if not begun:
        raise source.error("there are no queries in it")


def _rows_like(query: Queries, fields: list[str], delimiter: str) -> PlainRows | None:
    if query.map_name is None:
        return PlainRows([INTEGER] * len(fields), delimiter) if "".join(fields).isdigit() else None
    if not all(re.fullmatch(r"[\w./-]+", field, re.ASCII) for field in fields):
        return None
    name_and_size = fields[1:-5]
    return PlainRows([INTEGER, *name_and_size, *[INTEGER] * 4, AMOUNT], delimiter)


def _from_plain(
    first: Queries, lines: range, rows: NDArray[Any], order: list[int] | None
) -> Queries:
    if first.map_name is None:
        return Queries(lines, rows[:, order or range(4)], np.full(len(rows), math.nan))
    _bucket, start_x, start_y, goal_x, goal_y, costs = rows.T
    ends = np.column_stack([start_y, start_x, goal_y, goal_x]).astype(np.int64)
    return first._replace(lines=lines, ends=ends, costs=costs.astype(np.float64))


def _named_order(names: list[str]) -> list[int] | None:
    """The columns of the start's row and column and of the goal's, if a header names them."""
    words = [
        set(name_words(re.sub(r"(?i)^([sg])([xy])$|(?=[12]$)", r"\1 \2", name))) for name in names
    ]
    order = [
        next((index for index, found in enumerate(words) if found & end and found & axis), -1)
        for end in _ENDS
        for axis in _AXES
    ]
    return None if -1 in order else order


def _query(number: int, line: str, fields: list[str], order: list[int] | None) -> Queries:
    lines = range(number, number + 1)
    if order is None and len(fields) >= 9 and whole_number(fields[1]) is None:
        width, height, start_x, start_y, goal_x, goal_y = _counts(fields[-7:-1])
        if not _LENGTH.fullmatch(fields[-1]):
            raise ValueError(f"the length is {show(fields[-1])}, which is not a number")
        name = " ".join(fields[1:-7])
        if re.search(r"\.map [0-9]", name):
            raise ValueError("the row has more than the nine columns of a scenario")
        cost = float(fields[-1].replace(",", "."))
        return Queries(lines, [[start_y, start_x, goal_y, goal_x]], [cost], name, (height, width))
    cells = re.findall(r'[^\s,;()\[\]"]+', line) if order is None else fields
    if len(cells) <= max(order or [3]) or (order is None and len(cells) > 5):
        raise ValueError("a query is two cells, each a row and a column, or a row of a .scen file")
    ends = list(_counts([cells[index] for index in order or range(4)]))
    return Queries(lines, [ends], [math.nan])


def _counts(fields: list[str]) -> Iterator[int]:
    for field in fields:
        if (count := whole_number(field)) is None:
            raise ValueError(f"{show(field)} is not a whole number from 0 up")
        yield count
