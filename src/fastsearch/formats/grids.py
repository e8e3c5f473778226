"""Reads a grid from a Moving AI map, a maze drawn in text, or a table of costs."""

import math
import re
import textwrap
from collections import Counter
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastsearch import compiled, spaces
from fastsearch.formats.graph_parts import Costs
from fastsearch.formats.plain_rows import AMOUNT, PlainRows
from fastsearch.formats.source import File, Source, flag, opened
from fastsearch.formats.tables import first_lines, split_fields
from fastsearch.values import show

AnyGrid = TypeVar("AnyGrid", bound=spaces.Grid)
Cell = tuple[int, int]
Corners = Literal["avoid", "cut", "squeeze"]

MAX_GRID_CELLS = 1 << 28

_WALLS = "#@%*+-|=XxOTW\u2588\u2593\u25a0"
_OPEN = ". _\xb7"
_STARTS, _GOALS = "SsAP", "GgEeBF"
_MAZE_ROW = re.compile(f"[{re.escape(_WALLS + _OPEN + _STARTS + _GOALS)}]*")
_MAP_FIELD = re.compile(r"\s*(type|height|width)\s+(\S+)\s*", re.IGNORECASE)
_REMARK = re.compile(r"\s*(```|//|sep=|[#%;] *[^\W\d_]{3})")
_WORDS = re.compile(r"[a-df-hj-rt-wyz]{2}|[A-Z][a-z]{2}|[CDH-NQRUVYZ]\w")

Lines = list[tuple[int, str]]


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
    encoding: str | None = None,
    kind: type[AnyGrid] = compiled.Grid,  # type: ignore[assignment]
) -> AnyGrid:
    """The grid in a Moving AI `.map` file, a maze drawn in text, or a table of costs.

    Args:
        file: A path, or an open file.
        neighbors: By default 8 on a Moving AI map, and otherwise 4.
        corners: As for `Grid`.
        walls: The characters that are walls, such as `"1"`. All others are then open.
        encoding: By default UTF-8, or what a byte-order mark says.
        kind: The class to build, which decides the engine.
    """
    return read_maze(
        file, neighbors=neighbors, corners=corners, walls=walls, encoding=encoding, kind=kind
    ).grid


def read_maze(
    file: File,
    *,
    neighbors: Literal[4, 8] | None = None,
    corners: Corners = "avoid",
    walls: str | None = None,
    encoding: str | None = None,
    kind: type[AnyGrid] = compiled.Grid,  # type: ignore[assignment]
) -> Maze[AnyGrid]:
    """As `read_grid`, with the starts and goals that the drawing marks."""
    with opened(file, encoding) as source:
        return maze_from(source, neighbors, corners, walls, kind)


def is_grid(source: Source) -> bool:
    """Whether the file is a map or a drawing. A table of numbers might as well be edges."""
    lines = [line for line in first_lines(source) if line.strip() and not _REMARK.match(line)]
    rows = list(map(_cells, lines))
    drawn = sum(
        _MAZE_ROW.fullmatch(marks := "".join(row)) is not None and not marks.isalpha()
        for row in rows
    )
    digits = sum(re.fullmatch(r"\s*[0-9SG]{2,}\s*", line) is not None for line in lines)
    is_wide = all(len(row) > 4 for row in rows) and not any(map(_is_words, lines))
    return _is_map(lines) or 2 * max(drawn, digits) > len(lines) or (is_wide and bool(rows))


def _is_map(lines: list[str]) -> bool:
    return sum(_MAP_FIELD.fullmatch(line) is not None for line in lines[:8]) > 1


def maze_from(
    source: Source,
    neighbors: Literal[4, 8] | None,
    corners: Corners,
    walls: str | None,
    kind: type[AnyGrid],
) -> Maze[AnyGrid]:
    if _is_map([line for line in first_lines(source) if line.strip()]):
        return Maze(kind(_read_map(source, walls), neighbors or 8, corners), [], set())
    lines = _drawing(source, walls)
    if walls is None and (costs := _plain_costs(source, lines)) is not None:
        return Maze(kind(costs, neighbors or 4, corners), [], set())
    table = _table(lines)
    if table is not None and walls is None and any(re.search("[0-9]", line) for _, line in lines):
        return Maze(kind(_costs(source, lines, table), neighbors or 4, corners), [], set())
    if table is not None:
        lines = _joined(source, lines, table)
    letters = _letters(source, _squared(lines) if table is None else lines)
    known = None if walls else _OPEN + _STARTS + _GOALS
    passable = _passable(source, letters, lines, walls or _WALLS, known)
    starts, goals = (
        [(row, column) for row, column in np.argwhere(_among(letters, marks) & passable).tolist()]
        for marks in (_STARTS, _GOALS)
    )
    return Maze(kind(passable, neighbors or 4, corners), starts, set(goals))


def _read_map(source: Source, walls: str | None) -> NDArray[np.bool_]:
    lines, sides = source.lines(), {}
    for number, line in lines:
        if line.strip().lower() == "map":
            break
        if (field := _MAP_FIELD.fullmatch(line)) and field[1].lower() != "type":
            if not re.fullmatch(r"0*[1-9][0-9]{0,29}", field[2]):
                raise source.error(f"the {field[1]} is {show(field[2])}, and not a count", number)
            sides[field[1].lower()] = int(field[2].lstrip("0"))
            _check_cells(source, math.prod(sides.values()), number)
    else:
        raise source.error("the header of a map must end with the line 'map'")
    if len(sides) < 2:
        raise source.error("the header of a map must give its height and its width", number)
    rows: Lines = []
    for number, line in lines:
        if (row := line.strip()) and not row.startswith("```"):
            if len(row) != sides["width"] or len(rows) == sides["height"]:
                size = f"{sides['height']} rows of {sides['width']} cells"
                found = f"row {len(rows) + 1} has {len(row)}"
                raise source.error(f"the header gives {size}, but {found}", number)
            rows.append((number, row))
    if len(rows) < sides["height"]:
        raise source.error(f"the map ends after {len(rows)} of its {sides['height']} rows", number)
    letters = _letters(source, rows)
    return _passable(source, letters, rows, walls or "@OTWotw", None if walls else ".GSgs")


def _check_cells(source: Source, cells: int, line: int | None = None) -> None:
    if cells > MAX_GRID_CELLS:
        raise source.error(f"{cells:,} cells are past the limit of {MAX_GRID_CELLS:,}", line)


def _drawing(source: Source, walls: str | None) -> Lines:
    """The lines, less the titles, remarks and sizes above and below the drawing."""
    lines: Lines = []
    width = 0
    for number, line in source.lines():
        is_remark = _REMARK.match(line) and not _MAZE_ROW.fullmatch(line)
        is_title = not lines and _is_words(line)
        if walls and not {*line}.isdisjoint(walls) and " " not in line.strip():
            is_remark, is_title = None, False
        if not is_remark and not is_title and (lines or line.strip(" \t,;")):
            lines.append((number, line.replace("\xa0", " ")))
            width = max(width, len(line))
            _check_cells(source, len(lines) * width // 2, number)
    while lines and not lines[-1][1].strip(" \t,;"):
        lines.pop()
    if not any(line.strip() for _, line in lines):
        raise source.error("there is no map or maze in it")
    return lines[_is_size(lines) :]


def _is_words(line: str) -> bool:
    has_word = _WORDS.search(re.sub("(?i)inf", "", line)) is not None
    return has_word and 3 * sum(map(str.isalpha, line)) > len(line.replace(" ", ""))


def _is_size(lines: Lines) -> bool:
    """Whether the first line gives the size of the grid below it."""
    first, *rows = (line for _, line in lines if line.strip())
    size = re.fullmatch(r"\s*([0-9]{1,9})(?:[\sx,]+([0-9]{1,9}))?\s*", first)
    if size is None or len(rows) < 2:
        return False
    return str(len(rows)) in size.groups() and len(_cells(rows[0])) != len(_cells(first))


def _cells(line: str) -> list[str]:
    """The cells of a row of a table."""
    line = re.sub(r"[][]", "", line)
    delimiter = next((mark for mark in "\t;," if mark in line.strip()), "")
    fields = split_fields(line, delimiter) if delimiter else line.split()
    return list(fields[0]) if len(fields) == 1 else fields


def _table(lines: Lines) -> list[list[str]] | None:
    """The cells of each row, if separators part them or they are numbers."""
    filled = [line for _, line in lines if line.strip(" \t,;")]
    has_delimiter = all(re.search("[\t,;]", line.strip()) for line in filled)
    # In a drawing whose floor is dots, single spaces between all the cells are no cells.
    has_dots = any("." in line for line in filled)
    is_spaced = has_dots and all(re.fullmatch(r"\s*\S( \S)+\s*", line) for line in filled)
    if not (has_delimiter or is_spaced or any(re.search("[0-9]", line) for line in filled)):
        return None
    lines[:] = [(number, line) for number, line in lines if line.strip(" \t,;")]
    return [_cells(line) for line in filled]


def _same_width(source: Source, lines: Lines, rows: list[Any]) -> int:
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for (number, _), row in zip(lines, rows, strict=True):
        if len(row) != width or not width:
            raise source.error(f"the row has {len(row)} cells, but others have {width}", number)
    _check_cells(source, width * len(rows))
    return width


def _plain_costs(source: Source, lines: Lines) -> NDArray[Any] | None:
    """What `_costs` would give, if the table holds nothing but plain numbers above zero."""
    delimiter = next((mark for mark in "\t, " if mark in lines[0][1]), None)
    if delimiter is None or not re.search("[0-9]", lines[0][1]):
        return None
    width = lines[0][1].count(delimiter) + 1
    _check_cells(source, width * len(lines))
    costs = PlainRows([AMOUNT] * width, delimiter).read([line for _, line in lines])
    return costs if costs is not None and costs.all() else None


def _costs(source: Source, lines: Lines, table: list[list[str]]) -> NDArray[Any]:
    width = _same_width(source, lines, table)
    texts = ["inf" if len(cell) == 1 and cell in "#@Xx" else cell for row in table for cell in row]
    reader = Costs(source, ";" if ";" in lines[0][1] else ",")
    for row, (number, _) in enumerate(lines):
        reader.add(texts[row * width : (row + 1) * width], [number] * width)
    costs = reader.finish()
    if not costs.all():
        reason = f"0 may be a wall or open; name the wall's digit with {flag('walls')}"
        raise source.error(reason, lines[int(costs.argmin()) // width][0])
    return costs.reshape(-1, width)


def _joined(source: Source, lines: Lines, table: list[list[str]]) -> Lines:
    """A table as a drawing. An empty cell is open."""
    rows = []
    width = max(map(len, table)) if any("" in row for row in table) else 0
    _check_cells(source, width * len(table))
    for (number, _), cells in zip(lines, table, strict=True):
        marks = [re.sub(r"(?<=^[0-9])\.0*(e\+00)?$", "", cell) or " " for cell in cells]
        if long := next((mark for mark in marks if len(mark) > 1), None):
            raise source.error(f"the cell {show(long)} is not one character", number)
        rows.append((number, "".join(marks).ljust(width)))
    return rows


def _squared(lines: Lines) -> Lines:
    """Editors add and drop spaces at the ends of lines, and empty lines, without a word."""
    is_walled = all(line.lstrip()[:1] in _WALLS for _, line in lines)
    has_dots = any("." in line for _, line in lines)
    is_floor = not has_dots or any(" " in line.strip() for _, line in lines)
    if is_walled or not is_floor:
        lines[:] = [(number, line) for number, line in lines if line.strip()]
    rows = textwrap.dedent("\n".join(line.rstrip() for _, line in lines)).split("\n")
    width = max(map(len, rows)) if is_floor else 0
    return [(number, row.ljust(width)) for (number, _), row in zip(lines, rows, strict=True)]


def _letters(source: Source, lines: Lines) -> NDArray[Any]:
    rows = [row for _, row in lines]
    width, text = _same_width(source, lines, rows), "".join(rows)
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8).reshape(-1, width)
    source.checked_text("\n".join(rows), lines[0][0])
    return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(-1, width)


def _among(letters: NDArray[Any], marks: str) -> NDArray[np.bool_]:
    table = np.zeros(256 if letters.itemsize == 1 else 0x110000, bool)
    table[[code for code in map(ord, marks) if code < len(table)]] = True
    return table[letters]  # type: ignore[no-any-return]


def _passable(
    source: Source, letters: NDArray[Any], lines: Lines, walls: str, floor: str | None
) -> NDArray[np.bool_]:
    passable = ~_among(letters, walls)
    if floor is not None and (unknown := passable & ~_among(letters, floor)).any():
        row, column = divmod(int(unknown.argmax()), letters.shape[1])
        raise source.error(
            f"{show(chr(letters[row, column]))} in column {column + 1} may be a wall or open; "
            f"list the characters that are walls with {flag('walls')}",
            lines[row][0],
        )
    return passable
