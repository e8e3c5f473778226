"""What all text files share: lines that hold no data, fields, and the names of columns."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice

from fastsearch.formats._source import Source

Sample = list[tuple[int, str]]
"""Rows, each with the number of its first line."""

DELIMITERS = "\t;,|"

_ERRORS = (
    r"N/?[ADV]|(?:DIV/0|VALUE|VALEUR|VALOR|WERT|REF|BEZUG|NUM|ZAHL|NULL|SPILL|CALC)!|N[AO]ME?\?"
)
ERROR_CELL = rf'#(?:{_ERRORS})"? *(?:[\t;,|]|$)'
"""Such as `#N/A` and `#DIV/0!`. A row that begins with one is faulty, and no comment."""

_COMMENT = re.compile(rf'[\s\ufeff"]*+(?!{ERROR_CELL})(#|//|%|```|sep=.\s*$)')
_CONTENT = re.compile(r"[^\W_]")
_OPEN_QUOTE = re.compile(r'(?:^|[\t;,|]) *"(?:[^"]|"")*+$')
_WHOLE = re.compile(r"(\d{1,18})(?:\.(\d{1,30}))?(?:[eE]\+([01]?[0-9]))?")
_MAX_LINES_IN_ROW = 64
_SAMPLE_ROWS = 64
_SAMPLE_LINES = 10_000
_SAMPLE_CHARACTERS = 1 << 17


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_empty(line: str) -> bool:
    """A ruled line and a row of bare separators count too."""
    return _CONTENT.search(line) is None


def without_comment(line: str) -> str:
    return line.partition("#")[0]


def next_row(lines: Iterator[str]) -> str | None:
    """The next line, joined to those after it if a quoted field runs on.

    `lines` may be read past the end of the row.
    """
    line = next(lines, None)
    if line is None or not line.count('"') % 2 or is_comment(line) or not _OPEN_QUOTE.search(line):
        return line
    parts = [line]
    for part in islice(lines, _MAX_LINES_IN_ROW):
        parts.append(part)
        if part.count('"') % 2:
            return "\n".join(parts)
    return line


def data_rows(lines: list[str]) -> Sample:
    """The rows among the first lines of a file that are neither empty nor comments."""
    sample, index = [], 0
    while (row := next_row(iter(lines[index : index + _MAX_LINES_IN_ROW + 1]))) is not None:
        if not is_empty(row) and not is_comment(row):
            sample.append((index + 1, row))
        index += 1 + row.count("\n")
    return sample


def first_lines(source: Source, is_enough: Callable[[str], bool] | None = None) -> list[str]:
    """Enough lines to settle a layout from. A first row that `is_enough` is not waited after."""
    lines: list[str] = []
    rows = characters = 0
    for line in islice(source.peek(), _SAMPLE_LINES):
        lines.append(line)
        is_row = not is_empty(line) and not is_comment(line)
        rows += is_row
        characters += len(line) if is_row else len(line) // 64
        if rows >= _SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
            break
        is_alone = is_row and rows == 1 and len(lines) == source.buffer.count(b"\n")
        if is_alone and is_enough is not None and is_enough(line):
            break  # whoever writes to the pipe may be waiting for the answer
    return lines


def usual_delimiter(rows: list[str]) -> str:
    """The first that splits most rows, or else the empty string, which stands for spaces."""
    for delimiter in DELIMITERS:
        splits = (delimiter in row and len(split_fields(row, delimiter)) > 1 for row in rows)
        if 2 * sum(splits) > len(rows):
            return delimiter
    return next((mark for mark in DELIMITERS if rows and mark in rows[-1]), "")


def delimiter_in(line: str) -> str:
    """For a line that is judged alone. It is empty where spaces part the fields."""
    return next((mark for mark in "\t;," if mark in line.strip()), "")


def split_fields(row: str, delimiter: str) -> list[str]:
    """The fields, with no space around them, and no empty ones at the end."""
    if not delimiter:
        words = (re.split(r"\s#", row)[0] if "#" in row else row).split()
        if '"' not in row:
            return words
        row, delimiter = " ".join(words), " "
    if '"' in row:
        try:
            fields = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            fields = [row]
    else:
        fields = row.split(delimiter)
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def whole_number(text: str) -> int | None:
    """From `8`, or from `8.0` or `8.00E+00`, which tables make of it."""
    if (number := _WHOLE.fullmatch(text)) is None:
        return None
    digits, decimals, exponent = number.groups("")
    whole, rest = divmod(int(digits + decimals) * 10 ** int(exponent or 0), 10 ** len(decimals))
    return whole if not rest and whole < 10**18 else None


def name_words(name: str) -> list[str]:
    """`startNode`, `Start Node` and `start_node` are one name."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def find_column(wanted: str | int, names: list[str]) -> int | None:
    """The index of a column that the user gave by its name, or else by its number from 1."""
    if isinstance(wanted, str):
        for index, name in enumerate(names):
            if name_words(name) == name_words(wanted):
                return index
    return int(wanted) - 1 if re.fullmatch(r"[1-9][0-9]{0,8}", str(wanted)) else None
