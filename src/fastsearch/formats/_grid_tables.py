"""Grids as tables, in which separators part the cells."""

import re
from collections import Counter
from itertools import chain
from typing import Any

from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._graph_parts import Costs
from fastsearch.formats._grid_rows import Lines, check_cells, same_width
from fastsearch.formats._plain_rows import AMOUNT, PlainRows
from fastsearch.formats._source import Source, flag
from fastsearch.formats._tables import delimiter_in, split_fields, whole_number

_FEWEST_NUMBERED = 5  # columns; fewer may count up by chance
_CORNER = re.compile(r"|(?!inf)[^\W\d]{2}.*", re.IGNORECASE)  # no wall, and no cost
_FIRST_CELL = re.compile(r"^ *[^\t;,]*[\t;,]|^\s*\S+\s")


def cells_of(line: str) -> list[str]:
    """The cells of a row of a table."""
    line = re.sub(r"[][]", "", line)
    delimiter = delimiter_in(line)
    fields = split_fields(line, delimiter) if delimiter else line.split()
    return list(fields[0]) if len(fields) == 1 else fields


def table_of(lines: Lines) -> list[list[str]] | None:
    """The cells of each row, if separators part them or they are numbers."""
    filled = [line for _, line in lines if line.strip(" \t,;")]
    has_delimiter = all(re.search("[\t,;]", line.strip()) for line in filled)
    # In a drawing whose floor is dots, single spaces between all the cells are no cells.
    has_dots = any("." in line for line in filled)
    is_spaced = has_dots and all(re.fullmatch(r"\s*\S( \S)+\s*", line) for line in filled)
    if not (has_delimiter or is_spaced or any(re.search("[0-9]", line) for line in filled)):
        return None
    lines[:] = [(number, line) for number, line in lines if line.strip(" \t,;")]
    return [cells_of(line) for line in filled]


def plain_costs(source: Source, lines: Lines) -> NDArray[Any] | None:
    """What `table_costs` would give, if the table holds nothing but plain numbers above zero."""
    delimiter = next((mark for mark in "\t, " if mark in lines[0][1]), None)
    if delimiter is None or not re.search("[0-9]", lines[0][1]):
        return None
    width = lines[0][1].count(delimiter) + 1
    costs = PlainRows([AMOUNT] * width, delimiter).read([line for _, line in lines])
    if costs is None or not costs.all():
        return None
    check_cells(source, costs.size)
    return costs


def without_numbering(source: Source, lines: Lines, header: bool | None) -> Lines:
    """Less a first row that numbers the columns, and the column that labels the rows under it."""
    (number, first), *rows = lines
    cells = cells_of(first) if re.search(r"[\s;,]", first.strip()) else []
    has_corner = bool(cells and _CORNER.fullmatch(cells[0]))
    labels = list(map(whole_number, cells[has_corner:]))
    counts_up = any(labels == list(range(start, start + len(labels))) for start in (0, 1))
    least = 2 if has_corner or header else _FEWEST_NUMBERED
    if header is False or not counts_up or len(labels) < least or not rows:
        return lines
    if header is None and labels[0] == 1 and not has_corner:
        raise source.error(
            f"1 to {len(labels)} in order may be costs or the numbers of the columns; "
            "say which with --header or --no-header (header= in Python)",
            number,
        )
    rows = [(at, _FIRST_CELL.sub("", line, 1)) for at, line in rows] if has_corner else rows
    if not any(re.search(r"[^\s,;]", line) for _, line in rows):
        raise source.error("there is no map or maze under the numbers of the columns", number)
    return rows


def with_walls(table: list[list[str]], walls: str) -> list[list[str]] | None:
    """The table with `inf` for its walls, or None if its other cells are marks and no costs."""
    counts = Counter(chain.from_iterable(table))
    value_of = {cell: _value(cell) for cell in counts}
    is_one_value = _value(walls) in value_of.values()
    wanted = {_value(walls)} if is_one_value else set(map(_value, walls))
    others = [cell for cell in counts if value_of[cell] not in wanted]
    numbers = [cell for cell in others if value_of[cell] != cell]
    values = {value_of[cell] for cell in numbers}
    are_most = 2 * sum(counts[cell] for cell in numbers) > sum(counts[cell] for cell in others)
    are_codes = 0 in values and all(value in range(10) for value in values)
    has_marks = len(others) > len(numbers)
    if not are_most or (has_marks and (are_codes or len(values) == 1)):
        return None
    costs = {cell: "1" if are_codes else cell for cell in others}
    return [[costs.get(cell, "inf") for cell in row] for row in table]


def _value(cell: str) -> float | str:
    """So that `0.0` is the wall `0`."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return cell


def table_costs(source: Source, lines: Lines, table: list[list[str]]) -> NDArray[Any]:
    for (number, _), cells in zip(lines, table, strict=True):
        if "" in cells:
            reason = f"column {cells.index('') + 1} is empty; write a cost there, or X for a wall"
            raise source.error(reason, number)
    width = same_width(source, lines, table)
    texts = ["inf" if len(cell) == 1 and cell in "#@Xx" else cell for row in table for cell in row]
    reader = Costs(source, ";" if ";" in lines[0][1] else ",")
    for row, (number, _) in enumerate(lines):
        reader.add(texts[row * width : (row + 1) * width], [number] * width)
    costs = reader.finish()
    if not costs.all():
        reason = f"0 may be a wall or open, and is no cost; name the walls with {flag('walls')}"
        raise source.error(reason, lines[int(costs.argmin()) // width][0])
    return costs.reshape(-1, width)


def as_drawing(source: Source, lines: Lines, table: list[list[str]]) -> Lines:
    """A table as a drawing. An empty cell is open."""
    rows = []
    width = max(map(len, table)) if any("" in row for row in table) else 0
    check_cells(source, width * len(table))
    for (number, _), cells in zip(lines, table, strict=True):
        marks = [re.sub(r"(?<=^[0-9])\.0*(e\+00)?$", "", cell) or " " for cell in cells]
        if long := next((mark for mark in marks if len(mark) > 1), None):
            raise source.error(f"the cell {show(long)} is not one character", number)
        rows.append((number, "".join(marks).ljust(width)))
    return rows
