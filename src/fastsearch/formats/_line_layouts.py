"""Works out, from its first rows, the layout of a file with a board on each line."""

import math
import re
from collections import Counter
from typing import NamedTuple

from fastsearch._model.engine import Shape
from fastsearch.formats._board_lines import Lines, Table, split_row, with_last_cell
from fastsearch.formats._columns import (
    BOARD_NAMES,
    Place,
    best_place,
    choose_columns,
    count_places,
    id_rank,
)
from fastsearch.formats._source import Source, flag
from fastsearch.formats._tables import (
    DELIMITERS,
    Sample,
    name_words,
    without_comment,
)
from fastsearch.formats._tiles import (
    Choices,
    Notice,
    count_tiles,
    possible_board,
    stated_size,
    tile_of,
)

Sizes = list[tuple[int, Shape | None]]
"""The cells and the written shape of some boards."""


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
        with_last_cell(fields, row, delimiter)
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
        rows = [split_row(row, delimiter) for _, row in sample]
        if delimiter and (filled := _survey_empty_blanks(sample, rows, delimiter, choices)):
            surveys.append(filled)
        if votes := count_places(rows, choices):
            surveys.append(Survey(votes[best_place(votes)], delimiter, rows, votes))

    def merit(found: Survey) -> tuple[int, int]:
        # A header of numbers, or one bad row, must not tip the scale away from real fields.
        bonus = found.boards // 2 if found.delimiter else 0
        return found.boards + bonus, best_place(found.votes).cells

    return max(surveys, key=merit, default=None)


def whole_boards(sample: Sample) -> Sizes:
    """Of the rows that are a board and no more."""
    boards = []
    for _, row in sample:
        if board := possible_board(without_comment(row), 4):
            boards.append((len(board[0]), board[1]))
    return boards


def settle_lines(
    source: Source, sample: Sample, found: Survey | None, whole: Sizes, choices: Choices
) -> tuple[Lines, list[Notice]]:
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


def _shape(source: Source, sample: Sample, boards: Sizes, choices: Choices) -> Shape | None:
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
