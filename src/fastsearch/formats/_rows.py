"""The second stage: lines as rows of fields, and the names of columns."""

import csv
import re
from collections.abc import Callable, Container, Iterator
from itertools import islice

from fastsearch.formats._source import Source

Sample = list[tuple[int, str]]
"""Rows, each with the number of its first line."""

DELIMITERS = "\t;,|"
SAMPLE_ROWS = 64
MAX_COLUMNS = 4096
HEADER_FLAGS = "say which with --header or --no-header (header= in Python)"

ERROR_CELL = (
    r"#(?:N/?[ADV]|(?:DIV/0|VALUE|VALEUR|VALOR|WERT|REF|BEZUG|NUM|ZAHL|NULL|SPILL|CALC)!|N[AO]ME?\?)"
    r'"? *(?:[\t;,|]|$)'
)
"""A spreadsheet's `#N/A` or `#DIV/0!`. A row that begins with one is faulty, and no comment."""

# A spreadsheet quotes a comment that has a comma. With more fields after it, it is a value.
_COMMENT = re.compile(
    rf'[\s\ufeff]*+(?!"?{ERROR_CELL})(?:"(?=[^"]*"[\s;,]*$))?(?:#|//|%|```|sep=."?\s*$)'
)
_CONTENT = re.compile(r"[^\W_]")
_OPEN_QUOTE = re.compile(r'(?:^|[\t;,|]) *"(?:[^"]|"")*+$')
_ID_NAMES = ("id", "name", "label", "instance", "case", "no", "nr", "number", "index", "idx")
_MAX_LINES_IN_ROW = 64
_SAMPLE_LINES = 10_000
_SAMPLE_CHARACTERS = 1 << 17


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_empty(line: str) -> bool:
    """A ruled line and a row of bare separators count too."""
    return _CONTENT.search(line) is None


def next_row(lines: Iterator[str]) -> str:
    """The next line, with those after it if a quoted field runs on. It may read past them."""
    line = next(lines)
    if line.count('"') % 2 and not is_comment(line) and _OPEN_QUOTE.search(line):
        parts = [line]
        for part in islice(lines, _MAX_LINES_IN_ROW):
            parts.append(part)
            if part.count('"') % 2:
                return "\n".join(parts)
    return line


def take_row(source: Source) -> tuple[int, str]:
    number, row = source.number, next_row(source.peek())
    source.take(1 + row.count("\n"))
    return number, row


def first_lines(source: Source, is_enough: Callable[[str], bool] | None = None) -> list[str]:
    """Enough lines to settle a layout from. A first row that `is_enough` is not waited after."""
    lines: list[str] = []
    rows = characters = 0
    for line in islice(source.peek(), _SAMPLE_LINES):
        lines.append(line)
        is_row = not is_empty(line) and not is_comment(line)
        rows += is_row
        characters += len(line) if is_row else len(line) // 64
        if rows >= SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
            break
        is_first = is_row and rows == 1 and len(source.buffer) < _SAMPLE_CHARACTERS
        is_alone = is_first and len(lines) == source.buffer.count(b"\n")
        if is_alone and is_enough is not None and is_enough(line):
            break  # whoever writes to the pipe may be waiting for the answer
    return lines


def data_rows(lines: list[str], comments: bool = True) -> Sample:
    """The rows that are neither empty nor comments."""
    sample, index = [], 0
    while index < len(lines):
        row = next_row(iter(lines[index : index + _MAX_LINES_IN_ROW + 1]))
        if not is_empty(row) and not (comments and is_comment(row)):
            sample.append((index + 1, row))
        index += 1 + row.count("\n")
    return sample


def split_fields(row: str, delimiter: str, trim: bool = True) -> list[str]:
    """With no `delimiter`, spaces part the fields. `trim` drops the empty ones at the end."""
    if not delimiter:
        words = (re.split(r"(?<=\S)\s+#(?!\w+\s)", row)[0] if "#" in row else row).split()
        if '"' not in row:
            return words
        row, delimiter = " ".join(words), " "
    try:
        reader = csv.reader([row], delimiter=delimiter, skipinitialspace=True)
        fields = [field.strip() for field in (next(reader) if '"' in row else row.split(delimiter))]
    except csv.Error:
        fields = [row]
    while trim and fields and not fields[-1]:
        fields.pop()
    return fields


def name_words(name: str) -> list[str]:
    """`startNode`, `Start Node` and `start_node` are one name."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def find_column(wanted: str | int, names: list[str]) -> int | None:
    """The index of a column that the user gave by its name, or else by its number from 1."""
    if isinstance(wanted, str):
        if wanted in names:
            return names.index(wanted)
        if (words := name_words(wanted)) in (plain := list(map(name_words, names))):
            return plain.index(words)
    return int(wanted) - 1 if re.fullmatch(r"[1-9][0-9]{0,8}", str(wanted)) else None


def id_rank(name: str) -> int | None:
    """How well a column's name suits an id, with 0 the best. pandas leaves its index unnamed."""
    words = name_words(name)
    if not words or words[0] == "unnamed":
        return len(_ID_NAMES)
    return _ID_NAMES.index(words[-1]) if words[-1] in _ID_NAMES else None


def id_column(names: list[str], taken: Container[int]) -> int | None:
    """The column, of those not `taken`, whose name best suits an id."""
    ranks = ((id_rank(name), at) for at, name in enumerate(names) if at not in taken)
    return min((pair for pair in ranks if pair[0] is not None), default=(0, None))[1]


def plain_ids(source: Source, ids: list[str], line: int) -> list[str]:
    """The apostrophe that keeps an id as text in a spreadsheet is no part of it."""
    joined = source.checked_text("\n".join(ids), line)
    if "'" in joined:
        ids = [re.sub(r"^ *'(?!.*[^']' *$)", "", name) for name in ids]
    return list(map(str.strip, ids)) if " " in joined or not joined.isascii() else ids
