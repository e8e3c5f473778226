"""Finds the rows of a drawing or a table among the lines of a file, and splits them into cells."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence

from fastsearch.formats._rows import ERROR_CELL, HEADER_FLAGS, delimiter_in, split_fields
from fastsearch.formats._source import Source
from fastsearch.formats._values import is_number, whole_number

MAX_GRID_CELLS = 1 << 28

WALLS = "#@%*+-|=XxOTW\u2588\u2593\u25a0"
FLOOR = ". _\xb7"
STARTS = "SsAP"
GOALS = "GgEeBF"
KNOWN = frozenset(WALLS + FLOOR + STARTS + GOALS)

Lines = list[tuple[int, str]]
Rows = list[tuple[int, Sequence[str]]]
"""The number of each line, and its cells: a string in a drawing, and a list in a table."""

_REMARK = re.compile(rf'\s*+(?!"?{ERROR_CELL})(```|//|sep=|"?[#%;] *[^\W\d_]{{3}})')
_ASSIGNMENT = re.compile(r"^[\w .:<>\[\]]*=\s*(?:[\w.]+\()?(?=[\[{(])")
_FILLED = re.compile(r"[^\s,;]")
_CORNER = re.compile(r"(?i)|(?!inf)[^\W\d]{2}.*")  # no wall, and no cost
_FEWEST_NUMBERED = 5  # columns; fewer may count up by chance


def check_cells(source: Source, cells: int, line: int | None = None) -> None:
    if cells > MAX_GRID_CELLS:
        raise source.error(f"{cells:,} cells are past the limit of {MAX_GRID_CELLS:,}", line)


def is_remark(line: str, walls: str | None = None) -> bool:
    if not _REMARK.match(line) or set(line) <= KNOWN:
        return False
    return not (walls and line[:1] in walls and " " not in line.strip())


def cells_of(line: str) -> list[str]:
    """Of a row of a table, which may be a list in Python or C."""
    if re.match(r"""\s*[\[{(']""", line):
        line = re.sub(r"[][{}()]|;\s*$", "", line).replace("'", '"')
    delimiter = delimiter_in(line)
    fields = split_fields(line, delimiter) if delimiter or '"' in line else line.split()
    return (
        list(fields[0])
        if len(fields) == 1 and "." not in fields[0][1:2] * fields[0][:1].isdigit()
        else fields
    )


def grid_lines(source: Source, walls: str | None) -> Lines:
    """The lines, less the remarks, and the titles and sizes above and below the grid."""
    lines: Lines = []
    width = 0
    for number, line in source.lines():
        if is_remark(line, walls):
            if lines and "```" not in line:
                source.skip(number, line, "a comment")
            continue
        line = _ASSIGNMENT.sub("", line, 1) if "=" in line else line
        for row in (
            re.split(r"(?<=[\]}]),\s*(?=[\[{])", line) if "]," in line or "}," in line else [line]
        ):
            if not re.fullmatch(r"[\s,;]*+[][{}()][][{}()\s,;]*", row):
                lines.append((number, row.replace("\xa0", " ")))
                width = max(width, len(row))
        check_cells(source, len(lines) * width // 2, number)
    filled = [at for at, (_, line) in enumerate(lines) if _FILLED.search(line)]
    texts = [lines[at][1] for at in filled]
    top, bottom = _body(texts, walls)
    if top >= bottom:
        raise source.error("there is no map or maze in it")
    for at in filled[:top] + filled[bottom:]:
        source.skip(*lines[at], "no row of the grid")
    return lines[filled[top] : filled[bottom - 1] + 1]


def _body(texts: list[str], walls: str | None) -> tuple[int, int]:
    """A line at either end is left out only if it cannot be a row like the others."""
    if not texts:
        return 0, 0
    middle = texts[max(len(texts) // 2 - 4, 0) :][:9]
    width = Counter(len(cells_of(text)) for text in reversed(middle)).most_common(1)[0][0]
    has_digits = 2 * sum(bool(re.search("[0-9]", text)) for text in middle) > len(middle)
    known = KNOWN | set(walls or "")

    def is_title(at: int) -> bool:
        if not re.search(r"[^\W\d_]{2}", texts[at]):
            return False
        text = re.sub("(?i)inf", "", texts[at])
        letters = {mark for word in re.findall(r"[^\W\d_]{2,}", text) for mark in word} - known
        is_wordy = 3 * sum(map(str.isalpha, text)) > len(text.replace(" ", ""))
        cells = cells_of(texts[at])
        has_costs = len(cells) == width and any(map(is_number, cells)) and has_digits
        if not letters or not is_wordy or has_costs or re.search(ERROR_CELL, text):
            return False
        letters -= {mark for other in middle if other != texts[at] for mark in other}
        is_as_wide = len(cells) == width and " " not in text.strip()
        return len(letters) > 2 * is_as_wide or (
            bool(letters) and text.strip().isalpha() < is_as_wide
        )

    def is_numbers(at: int) -> bool:
        """Such as a size, or the cells of a start and a goal."""
        is_few = re.fullmatch(r"\W*[0-9]{1,9}(?:[\sx,;]+[0-9]{1,9}){0,5}\W*", texts[at])
        return bool(is_few) and (not has_digits or len(cells_of(texts[at])) != width)

    top, bottom = 0, len(texts)
    while top < bottom and (is_title(top) or is_numbers(top)):
        top += 1
    while top < bottom and (is_title(bottom - 1) or is_numbers(bottom - 1)):
        bottom -= 1
    outside = [at for at in (*range(top), *range(bottom, len(texts))) if is_numbers(at)]
    if outside and any(re.search("[0-9]", text) for text in texts[top:bottom]):
        # Beside a grid of numbers they may be short rows, unless the first gives its height.
        has_height = str(bottom - top) in re.findall("[0-9]+", texts[outside[0]])
        top, bottom = (
            (top, bottom)
            if has_height and outside[0] < top
            else (min(top, outside[0]), max(bottom, outside[-1] + 1))
        )
    return top, bottom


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
        reason = f"1 to {len(labels)} in order may be costs or the numbers of the columns"
        raise source.error(f"{reason}; {HEADER_FLAGS}", number)
    if has_corner:
        rows = [(at, re.sub(r"^ *[^\t;,]*[\t;,]|^\s*\S+\s", "", line)) for at, line in rows]
    if not any(_FILLED.search(line) for _, line in rows):
        raise source.error("there is no map or maze under the numbers of the columns", number)
    return rows


def split_rows(source: Source, lines: Lines) -> Rows:
    """The cells of each row, all of one width."""
    filled = [(number, line) for number, line in lines if _FILLED.search(line)]
    is_table = all(re.search("[\t,;\"']", line.strip()) for _, line in filled)
    rows: Rows
    is_marks = True
    if is_table or any(re.search("[0-9]", line) for _, line in filled):
        rows = [(number, cells_of(line)) for number, line in filled]
        is_marks = not any(is_number(cell) for _, cells in rows[:8] for cell in cells)
        if is_marks and any("" in cells for _, cells in rows):
            # In a spreadsheet's maze an empty cell is open, and so is an empty row.
            rows = [(number, cells_of(line)) for number, line in lines if line.strip(" ")]
            width = max(len(cells) for _, cells in rows)
            check_cells(source, width * len(rows))
            rows = [(number, [*cells, *[""] * (width - len(cells))]) for number, cells in rows]
    else:
        rows = _drawn_rows(source, lines)
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    for number, cells in rows:
        if not is_marks and "" in cells:
            reason = f"column {cells.index('') + 1} is empty; write a cost there, or X for a wall"
            raise source.error(reason, number)
        if len(cells) != width or not width:
            raise source.error(f"the row has {len(cells)} cells, but others have {width}", number)
    check_cells(source, width * len(rows))
    return rows


def _drawn_rows(source: Source, lines: Lines) -> Rows:
    """Editors add and drop spaces at the ends of lines, and empty lines, without a word."""
    texts = textwrap.dedent("\n".join(line.rstrip() for _, line in lines)).split("\n")
    # Were these spaces cells, every other column would be open from the top to the bottom.
    if max(map(len, texts)) > 2 and not any(text[1::2].strip() for text in texts):
        texts = [text[::2] for text in texts]
        if any(" " in text for text in texts):
            source.notice("every second column is empty, and is read as spacing between the cells")
    has_dots = any("." in text for text in texts)
    is_floor = not has_dots or any(" " in text.strip() for text in texts)
    keeps_empty = is_floor and not all(text.lstrip()[:1] in WALLS for text in texts)
    width = max(map(len, texts)) if is_floor else 0
    check_cells(source, width * len(texts))
    numbered = zip(lines, texts, strict=True)
    return [(at, text.ljust(width)) for (at, _), text in numbered if text or keeps_empty]
