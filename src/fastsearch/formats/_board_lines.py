"""Files with a board on each line, alone or among other columns."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from fastsearch._model.engine import Shape
from fastsearch.formats._columns import (
    Columns,
    board_text,
)
from fastsearch.formats._records import (
    ANY_FIELD,
    ONE_TILE,
    THE_ID,
    Found,
    Layout,
    field_pattern,
    outline,
    tile_pattern,
)
from fastsearch.formats._source import Source
from fastsearch.formats._tables import (
    is_comment,
    is_empty,
    next_row,
    split_fields,
    without_comment,
)
from fastsearch.formats._tiles import (
    SEPARATORS,
    WORD,
    Fault,
    Notice,
    count_tiles,
    shaped_board,
    stated_size,
    tile_of,
)


class Table(NamedTuple):
    delimiter: str  # empty where any separator parts the words
    columns: Columns
    width: int
    empty_is_blank: bool = False

    def parts(self, row: str) -> tuple[str, str | None, str]:
        """The board's text, the id, and what is wrong with the row's columns, if anything."""
        delimiter, columns, width, empty_is_blank = self
        fields = split_row(row, delimiter)
        if empty_is_blank:
            fields = _with_blank(with_last_cell(fields, row, delimiter), columns.board)
        name = None if columns.id is None else "".join(fields[columns.id : columns.id + 1])
        flaw, last = "", max(columns.board)
        if len(fields) > width == last + 1 and count_tiles(fields[width]):
            flaw = "the row has more columns than the others"
        elif empty := [at for at in columns.board if at >= len(fields) or not fields[at]]:
            flaw = f"column {empty[0] + 1} is empty"
        if delimiter or flaw or list(columns.board) != sorted(columns.board):
            return without_comment(board_text(fields, columns)), name, flaw
        words = list(WORD.finditer(row))  # what lies between them may part the board's rows
        return row[words[columns.board[0]].start() : words[columns.board[-1]].end()], name, flaw


class Lines(Layout):
    """With no `table`, the whole of a line is a board, written in any way."""

    def __init__(
        self, source: Source, shape: Shape | None, table: Table | None, header: tuple[int, str]
    ) -> None:
        super().__init__(source)
        self._shape = shape
        self._table = table
        self._header_line, names = header
        self.header = "" if names[:1].isdigit() else names  # 0,1,2... further down is a board
        self._titles: set[str] = set()
        self._begun = False
        self._has_headings = False
        self._previous = ""
        self._after_empty = 0
        if table is not None and table.delimiter:
            self.field_ends = f'"#%/`{table.delimiter}'
        else:  # some characters past ASCII are spaces
            self.field_ends = f"#%`{SEPARATORS}" + bytes(range(128, 256)).decode("latin-1")

    def step(self) -> Found | Fault | Notice | None:
        number, row = self.source.number, next_row(self.source.peek()) or ""
        self.source.take(1 + row.count("\n"))
        previous, self._previous = self._previous, row
        if is_empty(row):
            self._after_empty = self.source.number
            return None
        if number == self._header_line and re.fullmatch(r"[0-9,;\s]+", row) and row[0].isdigit():
            return self.skipped(number, row)  # names of columns that could be a faulty board
        if number == self._header_line or row == self.header:
            return None
        if is_comment(row):
            return self.skipped(number, row)
        name = None
        try:
            table = self._table
            text, name, flaw = table.parts(row) if table else (without_comment(row), None, "")
            if flaw:
                raise ValueError(flaw)
            if number < self._header_line:
                raise ValueError("the row is above the header")
            tiles, self._shape = shaped_board(text, self._shape)
        except ValueError as reason:
            size = stated_size(without_comment(row))
            if size is not None and size == self._shape:
                return None
            if self._is_title(row, number):
                return self.skipped(number, row)
            return self.fault(reason, number, text.strip() or row, name)
        if not self._begun:
            self._begun, self._has_headings = True, outline(previous) in self._titles
        return Found(tiles, self._shape, name, row)

    def _is_title(self, row: str, number: int) -> bool:
        cells = math.prod(self._shape or (3, 3))
        if 2 * count_tiles(row) > cells or 0 < self._header_line < number:
            return False
        begins_with_tiles = (
            count_tiles(" ".join(WORD.findall(row)[:2])) > 1 and row.lstrip()[0].isdigit()
        )
        is_words = not begins_with_tiles and bool(re.search(r"[^\W\d_xX]", without_comment(row)))
        if not self._begun:
            # A number on its own above the boards is how many there are.
            is_title = is_words or (count_tiles(row) < 3 and stated_size(row) is not None)
            if is_title and len(self._titles) < 100:
                self._titles.add(outline(row))
            return is_title
        set_apart = number == self._after_empty or row.rstrip().endswith(":")
        return is_words and (set_apart or self._has_headings or outline(row) in self._titles)

    def pattern(self, found: Found) -> str:
        if self._table is None:
            return _board_pattern(found.text, len(found.tiles))
        delimiter, columns, width, empty_is_blank = self._table
        field = WORD if not delimiter else _raw_field(delimiter)
        board, indices = set(columns.board), iter(range(len(found.text) + 1))

        def marked(match: re.Match[str]) -> str:
            index = next(indices)
            if index in board:
                return _board_pattern(match[0], len(found.tiles) // len(board))
            if index >= width:
                return match[0]  # a remark, where a number would be a fault
            return field_pattern(match[0], THE_ID if index == columns.id else ANY_FIELD)

        if empty_is_blank or list(columns.board) != sorted(board):
            return ""
        return re.sub(f"  +(?={ONE_TILE})", " ", field.sub(marked, found.text))


def _raw_field(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf'(?<![^{delimiter}])(?: *"[^"]*")?[^{delimiter}]*')


def _board_pattern(text: str, cells: int) -> str:
    return tile_pattern(text, bare=len(WORD.findall(without_comment(text))) < cells)


def split_row(row: str, delimiter: str) -> list[str]:
    return split_fields(row, delimiter) if delimiter else WORD.findall(without_comment(row))


def with_last_cell(fields: list[str], row: str, delimiter: str) -> list[str]:
    """An empty cell at the end counts only if it is written: a short row may lack any tile."""
    return [*fields, ""] if row.rstrip(' "').endswith(delimiter) else fields


def _with_blank(fields: list[str], board: Sequence[int]) -> list[str]:
    """Fills the one empty cell of a board that has no other blank."""
    lacking = [
        at for at in board if at >= len(fields) or not fields[at] or tile_of(fields[at]) == 0
    ]
    if len(lacking) != 1 or lacking[0] >= len(fields):
        return fields
    return [*fields[: lacking[0]], "0", *fields[lacking[0] + 1 :]]
