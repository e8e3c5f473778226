"""Files with a board on each line, alone or among other columns."""

import math
import re
from collections import Counter
from typing import NamedTuple

from fastsearch._model.engine import Shape
from fastsearch.formats._board_columns import (
    Columns,
    Place,
    best_place,
    choose_columns,
    count_places,
    names_board,
)
from fastsearch.formats._records import (
    ANY_FIELD,
    ONE_TILE,
    THE_ID,
    Found,
    Layout,
    field_pattern,
    found_in,
    outline,
)
from fastsearch.formats._rows import (
    DELIMITERS,
    HEADER_FLAGS,
    Sample,
    id_rank,
    is_comment,
    is_empty,
    name_words,
    split_fields,
    take_row,
)
from fastsearch.formats._source import Source, flag
from fastsearch.formats._tiles import (
    SEPARATORS,
    WORD,
    Choices,
    Fault,
    count_tiles,
    is_size_and_count,
    possible_board,
    split_role,
    stated_size,
    tile_of,
    with_blank,
    without_comment,
)


class Splitting(NamedTuple):
    """What the first rows look like when they are split in one way."""

    boards: int
    delimiter: str | None  # empty where any separator parts words; None if a line is a board
    rows: list[list[str]]
    votes: Counter[Place]


def _split(row: str, delimiter: str, choices: Choices) -> list[str]:
    if not delimiter:
        return WORD.findall(without_comment(row))
    return split_fields(row, delimiter, trim=choices.blank != "")


def whole_boards(texts: list[str], choices: Choices) -> list[tuple[bytes, Shape | None]]:
    """Of the texts that are a board and no more."""
    plain = (without_comment(with_blank(text, choices.blank or None)) for text in texts)
    return list(filter(None, map(possible_board, plain)))


def best_splitting(sample: Sample, choices: Choices) -> Splitting:
    """The one that finds the most boards."""
    texts = [row for _, row in sample]
    found = []
    for delimiter in [*(mark for mark in DELIMITERS if any(mark in row for row in texts)), ""]:
        rows = [_split(row, delimiter, choices) for row in texts]
        if votes := count_places(rows, choices):
            found.append(Splitting(votes[best_place(votes)], delimiter, rows, votes))

    def merit(each: Splitting) -> tuple[int, int]:
        # A header of numbers, or one bad row, must not tip the scale away from real fields.
        return each.boards + each.boards // 2 * bool(each.delimiter), best_place(each.votes).cells

    whole = Splitting(len(whole_boards(texts, choices)), None, [], Counter())
    return max(found, key=merit, default=whole)


class Lines(Layout):
    """With no columns, the whole of a line is a board, written in any way."""

    def __init__(
        self, source: Source, choices: Choices, sample: Sample, splitting: Splitting
    ) -> None:
        super().__init__(source, choices)
        self._delimiter = splitting.delimiter or ""
        self._columns: Columns | None = None
        self._width = self._header_line = self._after_empty = 0
        self._titles: set[str] = set()
        self._begun = self._has_headings = False
        self._has_one_shape = True
        self._previous = ""
        if splitting.votes:
            self._settle_columns(sample, splitting)
        self._settle_shape(sample)
        if self._columns and self._delimiter:
            self.field_ends = f'"#%/`{self._delimiter}'
        else:  # some characters past ASCII are spaces
            self.field_ends = f"#%`{SEPARATORS}" + bytes(range(128, 256)).decode("latin-1")

    def _settle_columns(self, sample: Sample, found: Splitting) -> None:
        choices, place = self.choices, best_place(found.votes)
        top = _header_index(self.source, sample, found, choices)
        names = [] if top is None else found.rows[top]
        if top is not None:
            self._header_line, header = sample[top]
            self.header = "" if header[:1].isdigit() else header  # 0,1,2... further down is a board
            names = [""] * (place.stop - len(names)) + names  # nothing names an index
        is_bare = len(names) <= 1 and choices.column is None and choices.blank != ""
        if is_bare and len(whole_boards([row for _, row in sample], choices)) >= found.boards:
            return
        rows = [row for row in found.rows[0 if top is None else top + 1 :] if _holds(row, place)]
        try:
            self._columns = board, _, goal = choose_columns(found.votes, names, rows, choices)
        except ValueError as reason:
            raise self.source.error(reason, sample[0][0]) from None
        last = max(*board, *goal, 0) + 1
        self._width = max(len(names), last, *dict(Counter(map(len, rows)).most_common(1)))
        if not names and any(any(row[last:]) for row in rows[:1]) and self._width > last:
            self.source.notice(f"ignored what comes after column {last}")
        for title in names if not goal and choices.column is None else ():
            if split_role(title)[0] == "goal":
                self.source.notice(f"ignored the column {title}, which has no boards")

    def _settle_shape(self, sample: Sample) -> None:
        boards = whole_boards([self._texts(row)[0] for _, row in sample], self.choices)
        if self.choices.shape or not boards:
            return
        (cells, _), *others = Counter(len(tiles) for tiles, _ in boards).most_common()
        # One board of another size may be a line that was cut short, but several are meant.
        self._has_one_shape = not others or others[0][1] < 2
        if not self._has_one_shape:
            return
        written = Counter(shape for tiles, shape in boards if len(tiles) == cells and shape)
        sizes = (stated_size(row) for _, row in sample[:3])
        for shape in [*dict(written.most_common(1)), *sizes, (math.isqrt(cells),) * 2]:
            if shape and math.prod(shape) == cells:
                self.choices = self.choices._replace(shape=shape)
                return
        reason = f"the boards have {cells} tiles, which make no square; give {flag('shape')}"
        raise self.source.error(reason, sample[0][0])

    def _texts(self, row: str) -> tuple[str, str | None, str | None, str]:
        """The board, the id, the goal, and what is wrong with the row's columns, if anything."""
        if self._columns is None:
            return without_comment(row), None, None, ""
        board, _, goals = self._columns
        fields, flaw = _split(row, self._delimiter, self.choices), ""
        for cells in (board, goals) if self.choices.blank == "" else ():
            if len(empty := [at for at in cells if fields[at : at + 1] == [""]]) == 1:
                fields[empty[0]] = "0"
        if len(fields) > self._width == max(board) + 1 and count_tiles(fields[self._width]):
            flaw = "the row has more columns than the others"
        elif empty := [at for at in board if not any(fields[at : at + 1])]:
            flaw = f"column {empty[0] + 1} is empty"
        text, name, goal = self._columns.texts(fields)
        if not self._delimiter and not flaw and list(board) == sorted(board):
            words = list(WORD.finditer(row))  # what lies between them may part the board's rows
            text = row[words[board[0]].start() : words[board[-1]].end()]
        return without_comment(text), name, goal, flaw

    def step(self) -> Found | Fault | None:
        number, line = take_row(self.source)
        previous, self._previous = self._previous, line
        role, row = split_role(line)
        if number == self._header_line or (line and line == self.header):
            if re.fullmatch(r"[0-9][0-9,;\s]+", line):  # these could be a faulty board
                self.skip(number, line, "a header")
            return None
        if is_empty(row) or is_comment(row):
            self._after_empty = self.source.number if is_empty(row) else self._after_empty
            self.skip(number, line)
            return None
        self.role = role or self.role
        text, name, goal, flaw = self._texts(row)
        try:
            if flaw or number < self._header_line:
                raise ValueError(flaw or "the row is above the header")
            found = found_in(text, name, goal, self.choices)
        except ValueError as reason:
            if self.choices.shape and stated_size(row) == self.choices.shape:
                return None
            if not self._is_title(row, number):
                fault = self.fault(reason, number, text.strip() or row, name)
                return fault._replace(has_goal=goal is not None)
            self.skip(number, line, "a title" if re.search("[a-zA-Z]", row) else "a count")
            return None
        if self._has_one_shape:
            self.choices = self.choices._replace(shape=found.shape)
        if not self._begun:
            self._begun, self._has_headings = True, outline(previous) in self._titles
        return found._replace(text=line)

    def _is_title(self, row: str, number: int) -> bool:
        cells = math.prod(self.choices.shape or (3, 3))
        if 2 * count_tiles(row) > cells or 0 < self._header_line < number:
            return False
        has_tiles = count_tiles(" ".join(WORD.findall(row)[:2])) > 1 and row.lstrip()[0].isdigit()
        is_words = not has_tiles and bool(re.search(r"[^\W\d_xX]", without_comment(row)))
        if self._begun:
            is_set_apart = number == self._after_empty or row.rstrip().endswith(":")
            return is_words and (is_set_apart or self._has_headings or outline(row) in self._titles)
        is_title = is_words or (count_tiles(row) < 3 and stated_size(row) is not None)
        is_title = is_title or is_size_and_count(WORD.findall(row), self.choices.shape or (0, 0))
        if is_title and len(self._titles) < 100:
            self._titles.add(outline(row))
        return is_title

    def pattern(self, found: Found) -> str:
        def tiles(text: str, cells: int) -> str:
            return self.tile_pattern(text, bare=len(WORD.findall(without_comment(text))) < cells)

        if self._columns is None:
            return tiles(found.text, len(found.tiles))
        (board, name, goal), mark = self._columns, self._delimiter
        indices = iter(range(len(found.text) + 1))

        def marked(field: re.Match[str]) -> str:
            if (index := next(indices)) in board:
                return tiles(field[0], len(found.tiles) // len(board))
            if index in goal or index >= self._width:
                return field[0]  # another goal ends the run, and a number past the end is a fault
            return field_pattern(field[0], THE_ID if index == name else ANY_FIELD)

        if self.choices.blank == "" or list(board) != sorted(board):
            return ""
        fields = re.compile(rf'(?<![^{mark}])(?: *"[^"]*")?[^{mark}]*') if mark else WORD
        return re.sub(f"  +(?={ONE_TILE})", " ", fields.sub(marked, found.text))


def _holds(fields: list[str], place: Place) -> bool:
    """Whether the row has a board in that place, or something much like one."""
    cells = fields[place.start : place.stop]
    if len(cells) == 1:
        return 2 * count_tiles(cells[0]) > place.cells or cells[0].isdigit()
    return 2 * sum(tile_of(cell) is not None for cell in cells) > place.cells


def _header_index(source: Source, sample: Sample, found: Splitting, choices: Choices) -> int | None:
    rows, place = found.rows, best_place(found.votes)
    first = next((index for index, row in enumerate(rows) if _holds(row, place)), 0)
    if choices.header is False:
        return None
    above = [index for index in range(first) if _names_columns(rows[index], rows[first], place)]
    if not found.delimiter:  # where spaces part the words, a long title is no header
        above = [index for index in above if len(rows[index]) == len(rows[first])]
    if above:
        return max(above, key=lambda index: (sum(map(bool, rows[index])), index))
    if choices.header:
        return max(first - 1, 0)
    is_header = _numbers_columns(sample[first][1], rows[first:], bool(found.delimiter), place)
    if is_header is None:
        reason = f"0 to {place.cells - 1} in order may be a board or the numbers of the columns"
        raise source.error(f"{reason}; {HEADER_FLAGS}", sample[first][0])
    return first if is_header else None


def _names_columns(names: list[str], fields: list[str], place: Place) -> bool:
    """Whether a row above the first board is its header, and not a title or a faulty board."""
    over = names[place.start : place.stop]
    if len(names) < place.stop or not all(re.search(r"[^\W\d]", name) for name in over):
        return False
    if len(over) == 1 and count_tiles(over[0]) > 1:
        return False
    if names_board("".join(name_words(over[0])[-1:])):
        return len(names) <= len(fields) + 1 and (len(fields) > 1 or len(name_words(names[0])) == 1)
    return len(fields) > 1 and len(names) >= len(list(filter(None, fields)))


def _numbers_columns(line: str, rows: list[list[str]], is_csv: bool, place: Place) -> bool | None:
    """Whether the first row is a header of numbers, as pandas writes. None if it may be a board."""
    top, counted = rows[0], list(range(place.cells + 1))
    cells = list(map(tile_of, top[place.start : place.stop]))
    if len(top) < place.stop and top == list(map(str, counted[:-1])):
        return line.startswith(" ")  # with spaces, the index has no field to be empty
    if len(rows) < 2 or not is_csv or "[" in line or counted[:-1] not in (cells, cells[::-1]):
        return len(rows) > 1 and is_csv and counted[1:] in (cells, cells[::-1])
    others = [at for at, field in enumerate(rows[1]) if field and at not in range(*place[:2])]
    names = {at: "".join(top[at : at + 1]) for at in others}
    if any(
        id_rank(name) is not None or (rows[1][at][0].isdigit() and not name[0].isdigit())
        for at, name in names.items()
    ) or ("." not in line and "".join(rows[1][place.start : place.stop]).count(".0") > 1):
        return True
    has_numbers = any(name[0].isdigit() for name in names.values())
    return False if cells != counted[:-1] or "." in top[place.start] or has_numbers else None
