"""Grids as tables, in which separators part the cells."""

import re
from typing import Any

from numpy.typing import NDArray

from fastsearch.formats.graph_parts import Costs
from fastsearch.formats.grid_rows import Lines, check_cells, same_width
from fastsearch.formats.plain_rows import AMOUNT, PlainRows
from fastsearch.formats.source import Source, flag
from fastsearch.formats.tables import split_fields
from fastsearch.values import show


def cells_of(line: str) -> list[str]:
    """The cells of a row of a table."""
    line = re.sub(r"[][]", "", line)
    delimiter = next((mark for mark in "\t;," if mark in line.strip()), "")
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
    check_cells(source, width * len(lines))
    costs = PlainRows([AMOUNT] * width, delimiter).read([line for _, line in lines])
    return costs if costs is not None and costs.all() else None


def table_costs(source: Source, lines: Lines, table: list[list[str]]) -> NDArray[Any]:
    width = same_width(source, lines, table)
    texts = ["inf" if len(cell) == 1 and cell in "#@Xx" else cell for row in table for cell in row]
    reader = Costs(source, ";" if ";" in lines[0][1] else ",")
    for row, (number, _) in enumerate(lines):
        reader.add(texts[row * width : (row + 1) * width], [number] * width)
    costs = reader.finish()
    if not costs.all():
        reason = f"0 may be a wall or open; name the wall's digit with {flag('walls')}"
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
