"""Reads a grid from a Moving AI map, a maze drawn in text, or a table of costs."""

import re
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np

from fastsearch import _compiled as compiled
from fastsearch import _spaces
from fastsearch.formats._grid_drawings import (
    GOALS,
    MAZE_ROW,
    OPEN,
    REMARK,
    STARTS,
    WALLS,
    drawn_lines,
    is_words,
    squared,
)
from fastsearch.formats._grid_maps import is_map, read_map
from fastsearch.formats._grid_rows import (
    among,
    letters_of,
    open_cells,
)
from fastsearch.formats._grid_tables import (
    as_drawing,
    cells_of,
    plain_costs,
    table_costs,
    table_of,
    with_walls,
    without_numbering,
)
from fastsearch.formats._source import File, Source, opened
from fastsearch.formats._tables import first_lines

AnyGrid = TypeVar("AnyGrid", bound=_spaces.Grid)
Cell = tuple[int, int]
Corners = Literal["avoid", "cut", "squeeze"]


class Maze(NamedTuple, Generic[AnyGrid]):
    grid: AnyGrid
    starts: list[Cell]  # where the drawing has S, A or P
    goals: set[Cell]  # G, E, B or F


def read_grid(
    file: File,
    *,
    neighbors: Literal[4, 8] | None = None,
    corners: Corners = "avoid",
    walls: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    kind: type[AnyGrid] = compiled.Grid,  # type: ignore[assignment]
) -> AnyGrid:
    """The grid in a Moving AI `.map` file, a maze drawn in text, or a table of costs.

    Args:
        file: A path, or an open file.
        neighbors: By default 8 on a Moving AI map, and otherwise 4.
        corners: As for `Grid`.
        walls: The characters that are walls, such as `"1"`, or one number, such as `"-1"`. All
            other cells are then open, and in a table of costs they keep theirs.
        header: Whether a first row of 1, 2, 3 and so on numbers the columns.
        encoding: By default UTF-8, or what a byte-order mark says.
        kind: The class to build, which decides the engine.
    """
    with opened(file, encoding) as source:
        return maze_from(source, neighbors, corners, walls, header, kind).grid


def read_maze(
    file: File,
    *,
    neighbors: Literal[4, 8] | None = None,
    corners: Corners = "avoid",
    walls: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    kind: type[AnyGrid] = compiled.Grid,  # type: ignore[assignment]
) -> Maze[AnyGrid]:
    """As `read_grid`, with the starts and goals that the drawing marks."""
    with opened(file, encoding) as source:
        return maze_from(source, neighbors, corners, walls, header, kind)


def is_grid(source: Source) -> bool:
    """Whether the file is a map or a drawing. A table of numbers might as well be edges."""
    lines = [line for line in first_lines(source) if line.strip() and not REMARK.match(line)]
    rows = list(map(cells_of, lines))
    drawn = sum(
        MAZE_ROW.fullmatch(marks := "".join(row)) is not None and not marks.isalpha()
        for row in rows
    )
    digits = sum(re.fullmatch(r"\s*[0-9SG]{2,}\s*", line) is not None for line in lines)
    is_wide = all(len(row) > 4 for row in rows) and not any(map(is_words, lines))
    return is_map(lines) or 2 * max(drawn, digits) > len(lines) or (is_wide and bool(rows))


def maze_from(
    source: Source,
    neighbors: Literal[4, 8] | None,
    corners: Corners,
    walls: str | None,
    header: bool | None,
    kind: type[AnyGrid],
) -> Maze[AnyGrid]:
    if is_map([line for line in first_lines(source) if line.strip()]):
        return Maze(kind(read_map(source, walls), neighbors or 8, corners), [], set())
    lines = without_numbering(source, drawn_lines(source, walls), header)
    if walls is None and (costs := plain_costs(source, lines)) is not None:
        return Maze(kind(costs, neighbors or 4, corners), [], set())
    table = table_of(lines)
    has_digits = any(re.search("[0-9]", line) for _, line in lines)
    if table and has_digits and (cells := with_walls(table, walls) if walls else table):
        return Maze(kind(table_costs(source, lines, cells), neighbors or 4, corners), [], set())
    if table is not None:
        lines = as_drawing(source, lines, table)
    letters = letters_of(source, squared(lines) if table is None else lines)
    known = None if walls else OPEN + STARTS + GOALS
    passable = open_cells(source, letters, lines, walls or WALLS, known)
    starts, goals = (
        [(row, column) for row, column in np.argwhere(among(letters, marks) & passable).tolist()]
        for marks in (STARTS, GOALS)
    )
    return Maze(kind(passable, neighbors or 4, corners), starts, set(goals))
