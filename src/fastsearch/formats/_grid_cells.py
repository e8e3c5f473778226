"""Finds the rows of a drawing or a table among the lines of a file, and splits them into cells."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from fastsearch.formats._rows import ERROR_CELL, HEADER_FLAGS, split_fields
from fastsearch.formats._source import Source, flag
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
_BRACKETS = re.compile(r"[\s,;]*+[][{}()][][{}()\s,;]*")
_FILLED = re.compile(r"[^\s,;]")
_FEW_NUMBERS = re.compile(r"\W*[0-9]{1,9}(?:[\sx,;]+[0-9]{1,9}){0,5}\W*")
_CORNER = re.compile(r"(?i)|(?!inf)[^\W\d]{2}.*")  # no wall, and no cost
_FEWEST_NUMBERED = 5  # columns; fewer may count up by chance


class GridChoices(NamedTuple):
    """What the user has said about the file of a grid."""

    walls: str | None = None
    header: bool | None = None
    digits: Literal["costs", "marks"] | None = None
    margin: bool | None = None
    join: bool | None = None


def check_cells(source: Source, cells: int, line: int | None = None) -> None:
    if cells > MAX_GRID_CELLS:
        raise source.error(f"{cells:,} cells are past the limit of {MAX_GRID_CELLS:,}", line)


def is_remark(line: str, walls: str | None = None) -> bool:
    if not _REMARK.match(line) or set(line) <= KNOWN:
        return False
    return not (walls and line[:1] in walls and " " not in line.strip())


def delimiter_in(line: str) -> str:
    """It is empty where spaces part the fields."""
    return next((mark for mark in "\t;," if mark in line.strip()), "")


def cells_of(line: str) -> list[str]:
    """Of a row of a table, which may be a list in Python or C."""
    if re.match(r"""\s*[\[{(']""", line):
        line = re.sub(r"[][{}()]|;\s*$", "", line).replace("'", '"')
    delimiter = delimiter_in(line)
    fields = split_fields(line, delimiter) if delimiter or '"' in line else line.split()
    return list(fields[0]) if len(fields) == 1 and not re.match(r"\d\.", fields[0]) else fields


def grid_lines(source: Source, choices: GridChoices) -> Lines:
    """The lines, less the remarks, and the titles and sizes above and below the grid."""
    lines: Lines = []
    width, walls, header = 0, choices.walls, choices.header
    for number, line in source.lines():
        if is_remark(line, walls):
            if lines and "```" not in line:
                source.skip(number, line, "a comment")
            continue
        rows = [_ASSIGNMENT.sub("", line, 1) if "=" in line else line]
        rows = (
            re.split(r"(?<=[\]}]),\s*(?=[\[{])", rows[0]) if "]," in line or "}," in line else rows
        )
        lines += [
            (number, row.replace("\xa0", " ")) for row in rows if not _BRACKETS.fullmatch(row)
        ]
        check_cells(source, len(lines) * (width := max(width, *map(len, rows))) // 2, number)
    filled = [at for at, (_, line) in enumerate(lines) if _FILLED.search(line)]
    body = filled[_body([lines[at][1] for at in filled], walls)] if filled else []
    if not body:
        raise source.error("there is no map or maze in it")
    for at in (at for at in filled if not body[0] <= at <= body[-1]):
        source.skip(*lines[at], "no row of the grid")
    gaps = [after for before, after in pairwise(body[1:]) if after > before + 1]
    is_parted = 0 < len(gaps) < len(body) - 2  # and not double-spaced
    if is_parted and not choices.join and re.search("[0-9]", lines[body[0]][1]):
        raise source.error(
            "the rows above and below the empty line may be one grid or two; "
            f"give {flag('join')} if they are one, or else put each in a file of its own",
            lines[gaps[0]][0] - 1,
        )
    title = "".join(line for _, line in lines[: body[0]][-1:])
    lines = lines[body[0] : body[-1] + 1]
    if header is False or not _may_label_rows(title, lines):
        return lines
    if header is None:
        reason = "the first column may be costs or, under a header, the numbers of the rows"
        raise source.error(f"{reason}; {HEADER_FLAGS}", lines[0][0])
    return _without_labels(lines)


def _counts_up(cells: Sequence[str]) -> bool:
    numbers = list(map(whole_number, cells))
    return any(numbers == list(range(start, start + len(numbers))) for start in (0, 1))


def _may_label_rows(title: str, lines: Lines) -> bool:
    """Whether the title has a name for each column, and the first column counts up."""
    if (
        len(lines) < 3
        or not title
        or len(cells_of(lines[0][1])) - len(cells_of(title)) not in (0, 1)
    ):
        return False
    firsts = [(cells_of(line) or [""])[0] for _, line in lines]
    return re.search(r"[\s;,]", lines[0][1].strip()) is not None and _counts_up(firsts)


def _without_labels(lines: Lines) -> Lines:
    return [(at, re.sub(r"^ *[^\t;,]*[\t;,]|^\s*\S+\s", "", line)) for at, line in lines]


def _body(texts: list[str], walls: str | None) -> slice:
    """A line at either end is left out only if it cannot be a row like the others."""
    middle = texts[max(len(texts) // 2 - 4, 0) :][:9]
    width = Counter(len(cells_of(text)) for text in reversed(middle)).most_common(1)[0][0]
    has_digits = 2 * sum(bool(re.search("[0-9]", text)) for text in middle) > len(middle)

    def is_margin(text: str) -> bool:
        """A title, a size, or the cells of a start and a goal."""
        cells = cells_of(text)
        if _FEW_NUMBERS.fullmatch(text):
            return not has_digits or len(cells) != width
        used = KNOWN.union(walls or "", *(other for other in middle if other != text))
        letters = set("".join(re.findall(r"(?i)(?!inf|nf)[^\W\d_]{2,}", text))) - used
        is_wordy = 3 * sum(map(str.isalpha, text)) > len(text.replace(" ", ""))
        is_row = len(cells) == width and (
            any(map(is_number, cells))
            if has_digits
            else len(letters) < 3 and " " not in text.strip()
        )
        return bool(letters) and is_wordy and not is_row and not re.search(ERROR_CELL, text)

    top = next((at for at, text in enumerate(texts) if not is_margin(text)), len(texts))
    bottom = next(
        (at + 1 for at in range(len(texts) - 1, top, -1) if not is_margin(texts[at])), top + 1
    )
    outside = [
        at for at in (*range(top), *range(bottom, len(texts))) if _FEW_NUMBERS.fullmatch(texts[at])
    ]
    # Beside a grid of numbers they may be short rows, unless the first gives its height.
    if not outside or not any(re.search("[0-9]", text) for text in texts[top:bottom]):
        return slice(top, bottom)
    if outside[0] > top or str(bottom - top) not in re.findall("[0-9]+", texts[outside[0]]):
        return slice(min(top, outside[0]), max(bottom, outside[-1] + 1))
    return slice(top, bottom)


def without_numbering(source: Source, lines: Lines, header: bool | None) -> Lines:
    """Less a first row that numbers the columns, and the column that labels the rows under it."""
    (number, first), *rows = lines
    cells = cells_of(first) if re.search(r"[\s;,]", first.strip()) else []
    has_corner = bool(cells and _CORNER.fullmatch(cells[0]))
    labels = list(map(whole_number, cells[has_corner:]))
    is_like_pandas = re.match("0[\t;,]1", first) is not None
    least = 2 if has_corner or header or is_like_pandas else _FEWEST_NUMBERED
    if header is False or not _counts_up(cells[has_corner:]) or len(labels) < least or not rows:
        return lines
    if header is None and not has_corner and (labels[0] == 1 or len(labels) < _FEWEST_NUMBERED):
        reason = f"{labels[0]} to {labels[-1]} in order may be cells or the numbers of the columns"
        raise source.error(f"{reason}; {HEADER_FLAGS}", number)
    rows = _without_labels(rows) if has_corner else rows
    if not any(_FILLED.search(line) for _, line in rows):
        raise source.error("there is no map or maze under the numbers of the columns", number)
    return rows


def split_rows(source: Source, lines: Lines, margin: bool | None) -> Rows:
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
        rows = _drawn_rows(source, lines, margin)
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    for number, cells in rows:
        if not is_marks and "" in cells:
            reason = f"column {cells.index('') + 1} is empty; write a cost there, or X for a wall"
            raise source.error(reason, number)
        if len(cells) != width or not width:
            raise source.error(f"the row has {len(cells)} cells, but others have {width}", number)
    check_cells(source, width * len(rows))
    return rows


def _drawn_rows(source: Source, lines: Lines, margin: bool | None) -> Rows:
    """Editors add and drop spaces at the ends of lines, and empty lines, without a word."""
    drawing = "\n".join(line.rstrip() for _, line in lines)
    texts = (drawing if margin is False else textwrap.dedent(drawing)).split("\n")
    is_indented = texts[0] != lines[0][1].rstrip()
    # Were these spaces cells, every other column would be open from the top to the bottom.
    if max(map(len, texts)) > 2 and not any(text[1::2].strip() for text in texts):
        texts = [text[::2] for text in texts]
        if any(" " in text for text in texts):
            source.notice("every second column is empty, and is read as spacing between the cells")
    has_dots = any("." in text for text in texts)
    is_floor = not has_dots or any(" " in text.strip() for text in texts)
    keeps_empty = is_floor and not all(text.lstrip()[:1] in WALLS for text in texts)
    if margin is None and is_indented and is_floor and any(text[:1] not in WALLS for text in texts):
        raise source.error(
            "the spaces before every row may be a margin or open cells; "
            "say which with --margin or --no-margin (margin= in Python)"
        )
    width = max(map(len, texts)) if is_floor else 0
    check_cells(source, width * len(texts))
    numbered = zip(lines, texts, strict=True)
    return [(at, text.ljust(width)) for (at, _), text in numbered if text or keeps_empty]
