"""Files with a board on each line, alone or among other columns."""

import math
import re
from collections import Counter

from fastsearch._model.engine import Shape
from fastsearch.formats._board_columns import (
    Columns,
    Place,
    best_place,
    choose_columns,
    count_places,
    names_board,
)
from fastsearch.formats._records import ANY_FIELD, THE_ID, Layout, field_pattern
from fastsearch.formats._rows import (
    DELIMITERS,
    HEADER_FLAGS,
    data_rows,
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
    Item,
    Record,
    count_tiles,
    is_count,
    plain_tile,
    possible_board,
    split_role,
    stated_size,
    tile_of,
    with_blank,
)


class Lines(Layout):
    """The delimiter is the one that finds the most boards in the first `lines`."""

    def __init__(self, source: Source, choices: Choices, lines: list[str]) -> None:
        super().__init__(source, choices)
        self._sample = data_rows(lines)
        self._columns: Columns | None = None  # None if the whole of a line is a board
        self._width = self._header_line = self._after_empty = 0
        self._has_begun = self._has_headings = False
        texts = [row for _, row in self._sample]

        def merit(mark: str) -> tuple[int, int]:
            # A header of numbers, or one bad row, must not tip the scale away from real fields.
            place = best_place(votes[mark]) if votes[mark] else Place(0, 0, 0)
            return votes[mark][place] * (3 if mark else 2) // 2, place.cells

        marks = [*(mark for mark in DELIMITERS if any(mark in row for row in texts)), ""]
        rows = {mark: [self._split(row, mark) for row in texts] for mark in marks}
        votes = {mark: count_places(rows[mark], choices) for mark in marks}
        self._delimiter = mark = max(marks[::-1] if not any(votes.values()) else marks, key=merit)
        self._rows, self._votes, self._whole = rows[mark], votes[mark], len(self._boards(texts))
        self.explained = max([self._whole, *self._votes.values()])
        # Some characters past ASCII are spaces.
        others = f'"/{mark}' if mark else SEPARATORS + bytes(range(128, 256)).decode("latin-1")
        self.field_ends = f"#%`{others}"

    def _split(self, row: str, mark: str) -> list[str]:
        trim = self.choices.blank != ""
        return split_fields(row, mark, trim) if mark else WORD.findall(row.partition("#")[0])

    def _boards(self, texts: list[str]) -> list[tuple[bytes, Shape | None]]:
        plain = (with_blank(text, self.choices.blank).partition("#")[0] for text in texts)
        return list(filter(None, map(possible_board, plain)))

    def has_gaps(self) -> bool:
        """Whether the blanks are empty cells. If any is written, an empty cell is a lost tile."""
        start, stop, cells = best_place(self._votes) if self._votes else (0, 0, 0)
        top, *rows = [fields[start:stop] for fields in self._rows] or [[]]
        has_header = bool(rows) and all(top) and len(top) == cells
        rows = rows if has_header else [top, *rows]
        # At the edge, an empty cell may be a margin, unless a header spans it.
        is_gap = any("" in (fields if has_header else fields[1:-1]) for fields in rows)
        is_written = any(0 in map(tile_of, fields) for fields in rows)
        return is_gap and not is_written and cells >= (6 if self.choices.shape else 9)

    def has_header(self) -> bool:
        is_table = bool(self._delimiter and self._votes)
        return is_table and self._header_index(best_place(self._votes)) is not None

    def settle(self) -> None:
        """The header, the columns and the shape. A ValueError says what the user must settle."""
        if self._votes:
            self._settle_columns(best_place(self._votes))
        boards = self._boards([self._record(row)[0].board for _, row in self._sample])
        if self.choices.shape or not boards:
            return
        (cells, _), *others = Counter(len(tiles) for tiles, _ in boards).most_common()
        if others and others[0][1] > 1:  # one of another size may be cut short, but not several
            return
        written = Counter(shape for tiles, shape in boards if len(tiles) == cells and shape)
        sizes = (stated_size(row) for _, row in self._sample[:3])
        for shape in [*dict(written.most_common(1)), *sizes, (math.isqrt(cells),) * 2]:
            if shape and math.prod(shape) == cells:
                self.choices = self.choices._replace(shape=shape)
                return
        raise ValueError(
            f"the boards have {cells} tiles, which make no square; give {flag('shape')}"
        )

    def _settle_columns(self, place: Place) -> None:
        choices, names, rows = self.choices, [], self._rows
        if (top := self._header_index(place)) is not None:
            self._header_line, header = self._sample[top]
            self.header = "" if header[:1].isdigit() else header  # 0,1,2... further down is a board
            names, rows = [""] * (place.stop - len(rows[top])) + rows[top], rows[top + 1 :]
        is_bare = len(names) <= 1 and choices.column is None and choices.blank != ""
        if is_bare and self._whole >= self._votes[place]:
            return
        rows = [row for row in rows if _holds(row, place)]
        self._columns = board, _, goal = choose_columns(self._votes, names, rows, choices)
        last = max(*board, *goal, 0) + 1
        self._width = max(len(names), last, *dict(Counter(map(len, rows)).most_common(1)))
        if not names and any(any(row[last:]) for row in rows[:1]) and self._width > last:
            self.source.notice(f"ignored what comes after column {last}")
        for title in names if not goal and choices.column is None else ():
            if split_role(title)[0] == "goal":
                self.source.notice(f"ignored the column {title}, which has no boards")

    def _header_index(self, place: Place) -> int | None:
        if self.choices.header is False:
            return None
        rows, is_csv = self._rows, bool(self._delimiter)
        first = next((index for index, row in enumerate(rows) if _holds(row, place)), 0)
        above = [at for at in range(first) if _names_columns(rows[at], rows[first], place, is_csv)]
        if above or self.choices.header:
            return max(
                above, key=lambda at: (sum(map(bool, rows[at])), at), default=first and first - 1
            )
        # pandas numbers the columns. With spaces, its index has no field to be empty.
        top, line, counted = rows[first], self._sample[first][1], list(range(place.cells + 1))
        if len(top) < place.stop and top == list(map(str, counted[:-1])):
            return first if line.startswith(" ") else None
        cells = list(map(tile_of, top[place.start : place.stop]))
        if not rows[first + 1 :] or not is_csv or "[" in line or cells != counted[:-1]:
            return first if is_csv and rows[first + 1 :] and cells == counted[1:] else None
        beside = enumerate(zip(top, rows[first + 1], strict=False))
        others = [pair for at, pair in beside if pair[1] and at not in range(*place[:2])]
        if any(
            id_rank(name) is not None or name[0].isdigit() < text[0].isdigit()
            for name, text in others
        ):
            return first
        if "." in top[place.start] or any(name[0].isdigit() for name, _ in others):
            return None
        reason = f"0 to {place.cells - 1} in order may be a board or the numbers of the columns"
        raise self.source.error(f"{reason}; {HEADER_FLAGS}", self._sample[first][0])

    def _record(self, row: str) -> tuple[Record, str]:
        """Also what is wrong with the row's columns, if anything."""
        if self._columns is None:
            return Record(row.partition("#")[0]), ""
        (board, name, goal), flaw = self._columns, ""
        fields = self._split(row, self._delimiter)
        for cells in (board, goal) if self.choices.blank == "" else ():
            if len(empty := [at for at in cells if fields[at : at + 1] == [""]]) == 1:
                fields[empty[0]] = "0"
        fields += [""] * (self._width - len(fields))
        if len(fields) > self._width == max(board) + 1 and count_tiles(fields[self._width]):
            flaw = "the row has more columns than the others"
        elif empty := [at for at in board if not fields[at]]:
            flaw = f"column {empty[0] + 1} is empty"
        start, end = (
            " ".join(plain_tile(fields[at]) if len(cells) > 1 else fields[at] for at in cells)
            for cells in (board, goal)
        )
        if not self._delimiter and not flaw and list(board) == sorted(board):
            words = list(WORD.finditer(row))  # what lies between them may part the board's rows
            start = row[words[board[0]].start() : words[board[-1]].end()]
        text = start.partition("#")[0].strip()
        return Record(text, None if name is None else fields[name], end if goal else None), flaw

    def step(self) -> Item | None:
        number, self.text = take_row(self.source)
        role, row = (
            (None, self.text) if self._header_line and self._delimiter else split_role(self.text)
        )
        if number == self._header_line or (self.text and self.text == self.header):
            if re.fullmatch(r"[0-9][0-9,;\s]+", row):  # these could be a faulty board
                self.source.skip(number, row, "a header")
            return None
        if is_empty(row) or is_comment(row):
            self._after_empty = self.source.number if is_empty(row) else self._after_empty
            self.skip(number, self.text)
            return None
        self.role = role or self.role
        record, flaw = self._record(row)
        try:
            if flaw or number < self._header_line:
                raise ValueError(flaw or "the row is above the header")
            run = record.read(self.choices)
        except ValueError as reason:
            if self.choices.shape and stated_size(row) == self.choices.shape:
                return None
            if not self._is_title(row, number):
                shown = record._replace(board=record.board.strip() or row)
                return shown.fault(self.source.place(number), reason)
            self.skip(number, self.text)
            return None
        self._has_begun = True
        return run

    def _is_title(self, row: str, number: int) -> bool:
        shape = self.choices.shape or (3, 3)
        if 2 * count_tiles(row) > math.prod(shape) or 0 < self._header_line < number:
            return False
        has_tiles = count_tiles(" ".join(WORD.findall(row)[:2])) > 1 and row.lstrip()[0].isdigit()
        is_words = not has_tiles and bool(re.search(r"[^\W\d_xX]", row.partition("#")[0]))
        if self._has_begun:
            is_set_apart = number == self._after_empty or row.rstrip().endswith(":")
            return is_words and (is_set_apart or self._has_headings)
        self._has_headings |= is_words and not is_empty(next(self.source.peek(), ""))
        return is_words or is_count(row, shape)

    def pattern(self, cells: int) -> str:
        if self._columns is None:
            return self.tile_pattern(self.text, cells)
        (board, name, goal), mark = self._columns, self._delimiter
        indices = iter(range(len(self.text) + 1))

        def marked(field: re.Match[str]) -> str:
            if (index := next(indices)) in board:
                return self.tile_pattern(field[0], cells // len(board))
            if index in goal or index >= self._width:
                return field[0]  # another goal ends the run, and a number past the end is a fault
            return field_pattern(field[0], THE_ID if index == name else ANY_FIELD)

        fields = re.compile(rf'(?<![^{mark}])(?: *"[^"]*")?[^{mark}]*') if mark else WORD
        is_plain = self.choices.blank != "" and list(board) == sorted(board)
        return fields.sub(marked, self.text) if is_plain else ""


def _holds(fields: list[str], place: Place) -> bool:
    """Whether the row has a board in that place, or something much like one."""
    cells = fields[place.start : place.stop]
    if len(cells) == 1:
        return 2 * count_tiles(cells[0]) > place.cells or cells[0].isdigit()
    return 2 * sum(tile_of(cell) is not None for cell in cells) > place.cells


def _names_columns(names: list[str], fields: list[str], place: Place, is_csv: bool) -> bool:
    """Whether a row above the first board is its header, and not a title or a faulty board."""
    over = names[place.start : place.stop]
    if len(names) < place.stop or not all(re.search(r"[^\W\d]", name) for name in over):
        return False
    if (len(over) == 1 and count_tiles(over[0]) > 1) or (not is_csv and len(names) != len(fields)):
        return False
    if names_board("".join(name_words(over[0])[-1:])):
        return len(names) <= len(fields) + 1 and (len(fields) > 1 or len(name_words(names[0])) == 1)
    return len(fields) > 1 and len(names) >= len(list(filter(None, fields)))
