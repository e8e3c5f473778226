"""Files with a board on each line, alone or among other columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from fastsearch.formats.columns import (
    Columns,
    Place,
    best_place,
    board_text,
    choose_columns,
    count_places,
    id_rank,
)
from fastsearch.formats.records import (
    ANY_FIELD,
    ONE_TILE,
    THE_ID,
    Found,
    Layout,
    field_pattern,
    outline,
    tile_pattern,
)
from fastsearch.formats.source import Source, flag
from fastsearch.formats.tables import (
    DELIMITERS,
    Sample,
    is_comment,
    is_empty,
    name_words,
    next_row,
    split_fields,
    without_comment,
)
from fastsearch.formats.tiles import (
    SEPARATORS,
    WORD,
    Choices,
    Fault,
    Notice,
    count_tiles,
    shaped_board,
    stated_size,
    tile_of,
    written_board,
)
from fastsearch.spaces.boards import Shape

BOARD_NAMES = frozenset({"board", "puzzle", "state", "tiles", "start", "initial"})


class Table(NamedTuple):
    delimiter: str  # empty where any separator parts the words
    columns: Columns
    width: int
    empty_is_blank: bool = False

    def parts(self, row: str) -> tuple[str, str | None, str]:
        """The board's text, the id, and what is wrong with the row's columns, if anything."""
        delimiter, columns, width, empty_is_blank = self
        fields = _split(row, delimiter)
        if empty_is_blank:
            fields = _with_blank(_with_last_cell(fields, row, delimiter), columns.board)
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
        self._header_line, self._header = header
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
        if number == self._header_line or (row == self._header and not row[0].isdigit()):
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


def _split(row: str, delimiter: str) -> list[str]:
    return split_fields(row, delimiter) if delimiter else WORD.findall(without_comment(row))


def _with_last_cell(fields: list[str], row: str, delimiter: str) -> list[str]:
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


class Survey(NamedTuple):
    """What the sample looks like when it is split in one way."""

    boards: int
    delimiter: str
    rows: list[list[str]]
    votes: Counter[Place]
    empty_is_blank: bool = False


def _survey_empty_blanks(
    sample: Sample, rows: list[list[str]], delimiter: str, choices: Choices
) -> Survey | None:
    """Only for a file that writes no blank, since in any other an empty cell is a lost tile."""
    padded = [
        _with_last_cell(fields, row, delimiter)
        for fields, (_, row) in zip(rows, sample, strict=True)
    ]
    if not any("" in fields for fields in padded):
        return None
    votes = count_places([[field or "_" for field in fields] for fields in padded], choices)
    # A row of a board that is written as a block could pass for a small board.
    if not votes or (place := best_place(votes)).cells < (6 if choices.shape else 9):
        return None
    boards = [fields[place.start : place.stop] for fields in padded if _holds(fields, place)]
    numbered = [list(map(str, range(first, first + place.cells))) for first in (0, 1)]
    has_numbers = boards[0] in numbered
    if any(0 in map(tile_of, cells) for cells in boards[has_numbers:]):
        return None
    # At the edge, an empty cell may be a margin, unless a header spans it.
    has_header = has_numbers or any(
        all(fields[place.start : place.stop])
        and len(fields) >= place.stop
        and not _holds(fields, place)
        for fields in rows
    )
    if not any("" in (cells if has_header else cells[1:-1]) for cells in boards):
        return None
    return Survey(votes[place], delimiter, rows, votes, empty_is_blank=True)


def survey(sample: Sample, choices: Choices) -> Survey | None:
    """The way to split the rows that finds the most boards."""
    surveys = []
    for delimiter in [*(mark for mark in DELIMITERS if any(mark in row for _, row in sample)), ""]:
        rows = [_split(row, delimiter) for _, row in sample]
        if delimiter and (filled := _survey_empty_blanks(sample, rows, delimiter, choices)):
            surveys.append(filled)
        if votes := count_places(rows, choices):
            surveys.append(Survey(votes[best_place(votes)], delimiter, rows, votes))

    def merit(found: Survey) -> tuple[int, int]:
        # A header of numbers, or one bad row, must not tip the scale away from real fields.
        bonus = found.boards // 2 if found.delimiter else 0
        return found.boards + bonus, best_place(found.votes).cells

    return max(surveys, key=merit, default=None)


def whole_boards(sample: Sample) -> list[tuple[int, Shape | None]]:
    """The cells and written shape of each row that is a board and no more."""
    boards = []
    for _, row in sample:
        with suppress(ValueError):
            tiles, shape = written_board(without_comment(row))
            if len(tiles) >= 4:
                boards.append((len(tiles), shape))
    return boards


def settle_lines(
    source: Source, sample: Sample, found: Survey | None, choices: Choices
) -> tuple[Lines, list[Notice]]:
    whole = whole_boards(sample)
    if found is None:
        return Lines(source, _shape(source, sample, whole, choices), None, (0, "")), []
    place = best_place(found.votes)
    top = _header_index(source, sample, found, place, choices)
    names, header = ([], (0, "")) if top is None else (found.rows[top], sample[top])
    names = [""] * (place.stop - len(names)) * bool(names) + names  # nothing names an index
    rows = [row for row in found.rows[0 if top is None else top + 1 :] if _holds(row, place)]
    is_bare = len(names) <= 1 and choices.column is None and not found.empty_is_blank
    if is_bare and len(whole) >= found.boards:
        return Lines(source, _shape(source, sample, whole, choices), None, header), []
    try:
        columns = choose_columns(found.votes, names, rows, choices)
    except ValueError as reason:
        raise source.error(str(reason), sample[0][0]) from None
    width = max(len(names), Counter(map(len, rows)).most_common(1)[0][0] if rows else 0)
    table = Table(
        found.delimiter, columns, max(width, max(columns.board) + 1), found.empty_is_blank
    )
    boards = whole_boards([(number, table.parts(row)[0]) for number, row in sample])
    notices = []
    if not names and width > len(columns.board) + max(min(columns.board), columns.id is not None):
        last = max(columns.board) + 1
        notices.append(Notice(f"{source.name}: ignored what comes after column {last}"))
    return Lines(source, _shape(source, sample, boards, choices), table, header), notices


def _holds(fields: list[str], place: Place) -> bool:
    """Whether the row has a board in that place, or something much like one."""
    cells = fields[place.start : place.stop]
    if len(cells) == 1:
        return 2 * count_tiles(cells[0]) > place.cells or cells[0].isdigit()
    return 2 * sum(tile_of(cell) is not None for cell in cells) > place.cells


def _header_index(
    source: Source, sample: Sample, found: Survey, place: Place, choices: Choices
) -> int | None:
    rows = found.rows
    first = next((index for index, row in enumerate(rows) if _holds(row, place)), 0)
    if choices.header is False:
        return None
    above = [index for index in range(first) if _names_columns(rows[index], rows[first], place)]
    if not found.delimiter:  # where spaces part the words, a long title is no header
        above = [index for index in above if len(rows[index]) == len(rows[first])]
    if above:
        return max(above, key=lambda index: (sum(map(bool, rows[index])), index))
    numbers = choices.header is None and _numbers_columns(
        source, sample[first:], rows[first:], found.delimiter, place
    )
    if choices.header and first:
        return first - 1
    return first if numbers or choices.header else None


def _names_columns(names: list[str], fields: list[str], place: Place) -> bool:
    """Whether a row above the first board is its header, and not a title or a faulty board."""
    over_board = names[place.start : place.stop]
    if len(names) < place.stop or not all(re.search(r"[^\W\d]", name) for name in over_board):
        return False
    if len(over_board) == 1 and count_tiles(over_board[0]) > 1:
        return False
    if not BOARD_NAMES.isdisjoint(name_words(over_board[0])[-1:]):
        return len(names) <= len(fields) + 1 and (len(fields) > 1 or len(name_words(names[0])) == 1)
    return len(fields) > 1 and len(names) >= len(fields)


def _numbers_columns(
    source: Source, sample: Sample, rows: list[list[str]], delimiter: str, place: Place
) -> bool:
    """Whether the first row is a header such as pandas writes, which can pass for a board."""
    top, cells = rows[0], list(map(tile_of, rows[0][place.start : place.stop]))
    if len(top) < place.stop and top == list(map(str, range(place.cells))):
        return sample[0][1].startswith(" ")  # with spaces, the index has no field to be empty
    if len(rows) < 2 or len(cells) != place.cells or not delimiter or "[" in sample[0][1]:
        return False
    counted = list(range(len(cells) + 1))
    if counted[1:] in (cells, cells[::-1]):
        return True
    if counted[:-1] not in (cells, cells[::-1]):
        return False
    below = rows[1]
    others = [at for at in range(len(below)) if not place.start <= at < place.stop and below[at]]
    for index in others:
        name = "".join(top[index : index + 1])
        if id_rank(name) is not None or (below[index][0].isdigit() and not name[0].isdigit()):
            return True
    if "." not in sample[0][1] and "".join(below[place.start : place.stop]).count(".0") > 1:
        return True
    has_floats = "." in top[place.start]  # which pandas never gives its columns
    if cells != counted[:-1] or has_floats or any(top[index][0].isdigit() for index in others):
        return False
    raise source.error(
        f"0 to {len(cells) - 1} in order may be a board or the numbers of the columns; "
        "say which with --header or --no-header (header= in Python)",
        sample[0][0],
    )


def _shape(
    source: Source, sample: Sample, boards: list[tuple[int, Shape | None]], choices: Choices
) -> Shape | None:
    if choices.shape or not boards:
        return choices.shape
    cells = Counter(cells for cells, _ in boards).most_common(1)[0][0]
    written = Counter(shape for count, shape in boards if count == cells and shape)
    sizes = (stated_size(row) for _, row in sample[:3])
    side = math.isqrt(cells)
    for shape in [*(shape for shape, _ in written.most_common(1)), *sizes, (side, side)]:
        if shape and math.prod(shape) == cells:
            return shape
    raise source.error(
        f"the boards have {cells} tiles, which make no square; give {flag('shape')}", sample[0][0]
    )
