"""Reads queries on a grid: a Moving AI scenario, or a table of starts and goals."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._queries import ID_FLAGS, Queries
from fastsearch.formats._rows import (
    MAX_COLUMNS,
    delimiter_in,
    id_column,
    is_comment,
    is_empty,
    name_words,
    split_fields,
)
from fastsearch.formats._source import File, FormatError, Source, opened
from fastsearch.formats._tables import named_ends
from fastsearch.formats._values import AMOUNT, FEWEST, INTEGER, take_plain_rows, whole_number

_LENGTH = re.compile(r"[0-9]{1,15}(?:[.,][0-9]*)?(?:[eE][-+]?[0-9]{1,2})?|inf")
_WORD = re.compile(r'[^\s,;()\[\]"]+')
_ENDS = ({"start", "source", "from", "s", "1"}, {"goal", "target", "to", "end", "g", "2"})
_AXES = ({"row", "y", "r"}, {"column", "col", "x", "c"})


class Scenarios(NamedTuple):
    r"""Queries on a grid, which `grid.solve_batch(starts, goals)` answers.

    Attributes:
        starts, goals: int64 arrays of (n, 2), as (row, column).
        costs: As the file gives them, rounded; `nan` where it does not.
        map_name: The map that the file names, or None.

    >>> import io
    >>> fs.read_scenarios(io.StringIO("version 1\n0 a.map 4 3 1 0 3 2 4.5\n")).map_name
    'a.map'
    """

    starts: NDArray[np.int64]
    goals: NDArray[np.int64]
    costs: NDArray[np.float64]
    map_name: str | None


def read_scenarios(
    file: File, *, ids: bool | None = None, encoding: str | None = None
) -> Scenarios:
    r"""The queries in a Moving AI `.scen` file, or a table of starts' and goals' cells.

    Args:
        file: A path, or an open file. It may be compressed with gzip.
        ids: Whether the first of five numbers in a row is an id, where no header says.
        encoding: By default UTF-8, or what a byte-order mark says.

    Returns:
        `Scenarios`, with each (x, y) turned into (row, column).

    >>> import io
    >>> fs.read_scenarios(io.StringIO("x1,y1,x2,y2\n1,0,3,2\n")).goals.tolist()
    [[2, 3]]
    """
    found = []
    with opened(file, encoding) as source:
        for queries in cell_queries(source, ids):
            if isinstance(queries, FormatError):
                raise queries
            found.append(queries)
    starts, goals, costs = (
        np.concatenate([getattr(queries, part) for queries in found])
        for part in ("starts", "goals", "costs")
    )
    return Scenarios(starts, goals, costs, found[0].map_name)


def cell_queries(source: Source, ids: bool | None = None) -> Iterator[Queries | FormatError]:
    """A faulty row gives its error in its place."""
    layout, first, begun = _Layout(ids), None, False
    plain: tuple[list[str], str] | None = None
    while source.has_more():
        if first and plain and (taken := take_plain_rows(source, *plain)):
            yield layout.from_plain(first, *taken)
            continue
        rows: list[Queries] = []
        for number, line in source.lines(FEWEST if first else 1):
            if is_empty(line) or is_comment(line):
                continue
            fields = split_fields(line, delimiter := delimiter_in(line))
            if not begun and len(re.findall(r"\b[0-9]+\b", line)) < 3:
                if (
                    not layout.take_header(fields[:MAX_COLUMNS])
                    and fields[0].lower()[:7] != "version"
                ):
                    source.skip(number, line, "a title")
                continue
            try:
                query = layout.query(number, line, fields)
                if first is None:
                    first, marks = query, layout.marks(query, fields)
                    plain = (marks, delimiter) if marks else None
                if query[-2:] != first[-2:]:
                    raise ValueError(f"the map is not {show(first.map_name)}, as it is above")
                source.checked_text("".join(query.ids or ()))
                rows.append(query)
            except ValueError as reason:
                if not begun and ID_FLAGS in str(reason):
                    raise source.error(reason, number) from None
                yield from _joined(rows)
                yield source.error(reason, number)
                rows = []
            begun = True
        yield from _joined(rows)
    if not begun:
        raise source.error("there are no queries in it")


def _joined(rows: list[Queries]) -> Iterator[Queries]:
    if rows:
        lines, starts, goals, ids, costs, *_ = zip(*rows, strict=True)
        yield rows[0]._replace(
            lines=[line for (line,) in lines],
            starts=np.array(starts, np.int64)[:, 0],
            goals=np.array(goals, np.int64)[:, 0],
            ids=ids[0] and [name[0] if name else "" for name in ids],
            costs=np.array(costs)[:, 0],
        )


class _Layout:
    """Which fields hold the start's row and column, the goal's, and the id."""

    def __init__(self, has_ids: bool | None) -> None:
        self._has_ids = has_ids
        self._order: list[int] | None = None
        self._id: int | None = None

    def take_header(self, names: list[str]) -> bool:
        parted = (re.sub(r"(?i)^([sg])([xy])$|(?=[12]$)", r"\1 \2", name) for name in names)
        words = [set(name_words(name)) for name in parted]
        order = [
            next((at for at, found in enumerate(words) if found & end and found & axis), -1)
            for end in _ENDS
            for axis in _AXES
        ]
        self._order = list(named_ends(names) or ()) or None if -1 in order else order
        self._id = id_column(names, self._order) if self._order else None
        return self._order is not None

    def query(self, number: int, line: str, fields: list[str]) -> Queries:
        if self._order is None and len(fields) >= 9 and whole_number(fields[1]) is None:
            width, height, start_x, start_y, goal_x, goal_y = _counts(fields[-7:-1])
            if not _LENGTH.fullmatch(fields[-1]):
                raise ValueError(f"the length is {show(fields[-1])}, which is not a number")
            if re.search(r"\.map [0-9]", name := " ".join(fields[1:-7])):
                raise ValueError("the row has more than the nine columns of a scenario")
            cost = float(fields[-1].replace(",", "."))
            cells = [(start_y, start_x)], [(goal_y, goal_x)]
            return Queries([number], *cells, None, [cost], name, (height, width))
        if self._order is not None:
            words = _WORD.findall(" ".join(fields[at] for at in self._order if at < len(fields)))
            name = "".join(fields[self._id or 0 :][:1])
        elif len(words := _WORD.findall(line)) == 5:
            if self._has_ids is None and None not in map(whole_number, words):
                raise ValueError(
                    f"the first of five numbers may be an id, or the last a cost; {ID_FLAGS}"
                )
            if self._has_ids is None:
                self._has_ids = whole_number(words[0]) is None
            self._id = 0 if self._has_ids else None
            name, words = words[0], words[self._has_ids :][:4]
        else:
            name = ""
        if len(words) != 4:
            raise ValueError(
                "a query is two cells, each a row and a column, or a row of a .scen file"
            )
        ends = list(_counts(words))
        ids = None if self._id is None else [name]
        return Queries([number], [ends[:2]], [ends[2:]], ids, [math.nan])

    def marks(self, query: Queries, fields: list[str]) -> list[str] | None:
        """The pattern of the rows that are written like this one, if they can be read in bulk."""
        if query.map_name is None:
            columns = self._order or range(self._id is not None, len(fields))
            is_plain = (
                "".join(fields).isdigit() and len(columns) == 4 and len(fields) > (self._id or 0)
            )
            return [INTEGER] * len(fields) if is_plain else None
        is_plain = all(re.fullmatch(r"[\w./-]+", field, re.ASCII) for field in fields)
        return [INTEGER, *fields[1:-5], *[INTEGER] * 4, AMOUNT] if is_plain else None

    def from_plain(self, first: Queries, lines: range, rows: NDArray[np.float64]) -> Queries:
        if first.map_name is None:
            ends = rows[:, self._order or np.arange(4) + (self._id is not None)]
            ids = None if self._id is None else list(map(str, rows[:, self._id].tolist()))
            return Queries(lines, ends[:, :2], ends[:, 2:], ids, np.full(len(rows), math.nan))
        starts, goals = (rows[:, columns].astype(np.int64) for columns in ([2, 1], [4, 3]))
        return first._replace(lines=lines, starts=starts, goals=goals, costs=rows[:, 5] * 1.0)


def _counts(fields: list[str]) -> Iterator[int]:
    for field in fields:
        if (count := whole_number(field)) is None:
            raise ValueError(f"{show(field)} is not a whole number from 0 up")
        yield count
