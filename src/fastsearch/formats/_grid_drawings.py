"""Mazes drawn in text, and the titles and remarks around them."""

import re
import textwrap

from fastsearch.formats._grid_rows import Lines, check_cells
from fastsearch.formats._grid_tables import cells_of
from fastsearch.formats._source import Source
from fastsearch.formats._tables import ERROR_CELL

WALLS = "#@%*+-|=XxOTW\u2588\u2593\u25a0"
OPEN = ". _\xb7"
STARTS = "SsAP"
GOALS = "GgEeBF"
MAZE_ROW = re.compile(f"[{re.escape(WALLS + OPEN + STARTS + GOALS)}]*")
REMARK = re.compile(rf"\s*+(?!{ERROR_CELL})(```|//|sep=|[#%;] *[^\W\d_]{{3}})")
_WORDS = re.compile(r"[a-df-hj-rt-wyz]{2}|[A-Z][a-z]{2}|[CDH-NQRUVYZ]\w")


def drawn_lines(source: Source, walls: str | None) -> Lines:
    """The lines, less the titles, remarks and sizes above and below the drawing."""
    lines: Lines = []
    width = 0
    for number, line in source.lines():
        is_remark = REMARK.match(line) and not MAZE_ROW.fullmatch(line)
        is_title = not lines and is_words(line) and not re.search(ERROR_CELL, line)
        if walls and not {*line}.isdisjoint(walls) and " " not in line.strip():
            is_remark, is_title = None, False
        if not is_remark and not is_title and (lines or line.strip(" \t,;")):
            lines.append((number, line.replace("\xa0", " ")))
            width = max(width, len(line))
            check_cells(source, len(lines) * width // 2, number)
    while lines and not lines[-1][1].strip(" \t,;"):
        lines.pop()
    if not any(line.strip() for _, line in lines):
        raise source.error("there is no map or maze in it")
    return lines[_is_size(lines) :]


def is_words(line: str) -> bool:
    has_word = _WORDS.search(re.sub("(?i)inf", "", line)) is not None
    return has_word and 3 * sum(map(str.isalpha, line)) > len(line.replace(" ", ""))


def _is_size(lines: Lines) -> bool:
    """Whether the first line gives the size of the grid below it."""
    first, *rows = (line for _, line in lines if line.strip())
    size = re.fullmatch(r"\s*([0-9]{1,9})(?:[\sx,]+([0-9]{1,9}))?\s*", first)
    if size is None or len(rows) < 2:
        return False
    return str(len(rows)) in size.groups() and len(cells_of(rows[0])) != len(cells_of(first))


def squared(lines: Lines) -> Lines:
    """Editors add and drop spaces at the ends of lines, and empty lines, without a word."""
    is_walled = all(line.lstrip()[:1] in WALLS for _, line in lines)
    has_dots = any("." in line for _, line in lines)
    is_floor = not has_dots or any(" " in line.strip() for _, line in lines)
    if is_walled or not is_floor:
        lines[:] = [(number, line) for number, line in lines if line.strip()]
    rows = textwrap.dedent("\n".join(line.rstrip() for _, line in lines)).split("\n")
    width = max(map(len, rows)) if is_floor else 0
    return [(number, row.ljust(width)) for (number, _), row in zip(lines, rows, strict=True)]
