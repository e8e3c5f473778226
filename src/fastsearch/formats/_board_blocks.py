"""Files in which each row of a board has a line of its own."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import MAX_CELLS
from fastsearch.formats._records import ANY_NUMBER, Layout
from fastsearch.formats._rows import DELIMITERS, is_comment, is_empty
from fastsearch.formats._source import Source
from fastsearch.formats._tiles import (
    BARE_DIGITS,
    TILE,
    WORD,
    Choices,
    Fault,
    Item,
    Record,
    Run,
    is_count,
    split_role,
    stated_size,
    tile_of,
    with_blank,
)

_MAX_GAP = 1000  # lines between the rows or the size line of one board

Rows = list[tuple[int, list[str]]]
"""The words of each, after its offset in lines from the next one."""


def _is_board(rows: Rows, shape: Shape) -> bool:
    if not rows or len(rows) != shape[0] or any(len(words) != shape[1] for _, words in rows):
        return False
    return {tile_of(word) for _, words in rows for word in words} == set(range(math.prod(shape)))


class Blocks(Layout):
    """The first `lines` settle the shape of the boards that have no size line."""

    def __init__(self, source: Source, choices: Choices, lines: list[str]) -> None:
        super().__init__(source, choices)
        self._is_bare = self._has_begun = False  # a bare row is a string of digits
        self._cells = slice(0)  # the fields that hold them, if an empty one is the blank
        self._titles: list[str] = []  # since the last board; the next may have the same
        self._after_titles, self.shape = 0, (0, 0)
        counts = [len(self._words(line)) for line in lines]
        self._is_bare = counts.count(1) > 2 * sum(count > 1 for count in counts)
        if choices.blank == "":
            tables = (_fields(line) for line, count in zip(lines, counts, strict=True) if count > 1)
            filled = [at for fields in tables for at, field in enumerate(fields) if field]
            self._cells = slice(min(filled, default=0), max(filled, default=0) + 1)
        widths = Counter(len(self._words(line)) for line in reversed(lines))
        width = max(widths, key=lambda width: widths[width] * (width > 1), default=0) or 1
        self.shape = width, width
        rows = [(at, words) for at, line in enumerate(lines) if len(words := self._words(line)) > 1]
        tiles = {tile_of(word) for _, words in rows for word in words if len(words) <= width}
        height = max(1, round(len(tiles - {None}) / width - 0.01))
        self.shape = height, width = choices.shape or (height, width)
        self.rows = [row for row in rows if len(row[1]) == width and not self._size(lines[row[0]])]
        ends = range(height, len(self.rows) + 1) if height > 1 else ()
        boards = [
            part for end in ends if _is_board(part := self.rows[end - height : end], self.shape)
        ]
        self.explained = len({at for board in boards for at, _ in board})
        # Empty or ruled lines end a board, unless every board has them inside.
        self._is_spaced = all(board[-1][0] - board[0][0] >= height for board in boards or [])
        self._is_spaced &= bool(boards)
        if not boards and not choices.shape and len(self.rows) <= width:
            self.shape = width, width  # which serves to name the fault

    def _words(self, line: str) -> list[str]:
        """Empty unless the line is mostly tiles."""
        if is_empty(line) or is_comment(line):
            return []
        line = with_blank(split_role(line)[1], self.choices.blank).partition("#")[0]
        words = WORD.findall(line)
        if len(words) == 1 and BARE_DIGITS.fullmatch(words[0]):
            return list(words[0]) if self._is_bare else words
        tiles = sum(TILE.fullmatch(word.removeprefix("-")) is not None for word in words)
        if 2 * tiles < len(words) + (not words or not TILE.fullmatch(words[0])):
            return []
        if words[0] == str(len(words) - 1) and self.shape == (len(words) - 1,) * 2:
            return words[1:]  # the size, on the line of the first row
        cells = _fields(line)[self._cells]
        return [cell or "0" for cell in cells] if [*filter(None, cells)] == words else words

    def _size(self, line: str) -> Shape | None:
        """The size that a line states, unless it could be a row."""
        size = None if is_comment(line) else stated_size(line)
        words = self._words(line) if size else []
        is_row = len(set(words)) == len(words) == self.shape[1] or (self._is_bare and words[2:])
        return None if is_row else size

    def _coming(self, skip: int) -> Iterator[tuple[int, list[str]]]:
        """The rows after `skip` lines, up to whatever ends a board."""
        last = None
        for offset, line in enumerate(islice(self.source.peek(), skip, None), skip):
            if len(set(words := self._words(line))) > 1 or (words and not self._size(line)):
                yield (last := offset), words
                continue
            is_filler = (
                is_empty(split_role(line)[1]) if last is None else self._is_spaced * is_empty(line)
            )
            if offset - (last or 0) > _MAX_GAP or not (is_filler or is_comment(line)):
                return

    def step(self) -> Item | None:
        source, usual = self.source, self.shape
        number, line = source.number, next(source.peek())
        self._titles = self._titles[-8:] if number == self._after_titles else []
        size, words = self._size(line), self._words(line)
        shapes = [usual] * bool(words)
        if size:  # it may be the width and then the height, or the 8 or the 9 of a 3x3 board
            shapes = [size, size[::-1], *[usual] * (math.prod(usual) - max(size) in (0, 1))]
        for shape in (shape for shape in shapes if self.choices.shape in (None, shape)):
            rows = list(islice(self._coming(bool(size)), min(shape[0], MAX_CELLS)))
            if _is_board(rows, shape):
                lines = list(islice(source.peek(), rows[-1][0] + 1))
                source.take(len(lines))
                self.role = next(filter(None, (split_role(line)[0] for line in lines)), self.role)
                self.text, self._has_begun = "\n".join(self._titles + lines), True
                return Run(shape, bytes(tile_of(word) or 0 for _, row in rows for word in row))
        if shapes and (self._has_begun or not self._is_count(line, size)):
            self._has_begun = True
            return self._fault(size if self.explained or len(set(words)) < 2 else None)
        source.take(1)
        # A count is passed over only at the top, so it is no part of a record's pattern.
        self._titles, self._after_titles = [] if shapes else [*self._titles, line], number + 1
        self.skip(number, line)
        return None

    def _is_count(self, line: str, size: Shape | None) -> bool:
        """Above the first board. A number that could be a wrong size is not passed over."""
        if not is_count(line, self.shape) or not self.explained:
            return False
        if size is None or sorted(size) == sorted(self.shape):
            return size is None or not next(self._coming(1), None)
        return self.explained > self.shape[0] or size == (1, 1) or not next(self._coming(1), None)

    def _fault(self, size: Shape | None) -> Fault:
        source, number = self.source, self.source.number
        height, width = shape = size or self.shape
        more = list(islice(self._coming(bool(size)), 2 * min(height, MAX_CELLS) + 1))
        rows = more[:height]
        record = Record("/".join(" ".join(words) for _, words in rows) or str(height))
        culprit, reason = _flaw(rows, shape, record)
        if self.choices.shape not in (None, shape):
            reason = f"the size is {height}x{width}, which is not the shape given"
        elif size and rows and len(rows[0][1]) != width:
            reason += f", as line {number} says"
        # A row that is missing or doubled must not shift all later boards.
        for count in [] if size else [height, *range(height - 1, 0, -1), height + 1]:
            if _is_board(more[count : count + height], shape):
                rows = more[:count]
                break
        source.take(rows[-1][0] + 1 if rows else 1)
        return record.fault(source.place(number + culprit), reason)

    def pattern(self, cells: int) -> str:
        def marked(line: str) -> str:
            if self._size(line) or is_comment(line):
                return line
            if words := self._words(line):
                return self.tile_pattern(line, len(words))
            # A title's numbers may vary, unless other numbers would make it a size or a row.
            varied = re.sub("[0-9]+", "3", line)
            is_fixed = self._size(varied) or self._words(varied)
            return line if is_fixed else re.sub("[0-9]+", ANY_NUMBER, line)

        return "\n".join(map(marked, self.text.split("\n")))


def _fields(line: str) -> list[str]:
    return [field.strip(' "') for field in re.split(f"[{DELIMITERS}]", line)]


def _flaw(rows: Rows, shape: Shape, record: Record) -> tuple[int, str]:
    """The offset of the first row that is wrong, and why these rows are no board."""
    tiles = [(offset, tile_of(word)) for offset, words in rows for word in words]
    for offset, words in rows:
        if len(words) != shape[1]:
            lack = "the board has no blank (0 or x), and " * all(tile != 0 for _, tile in tiles)
            return (
                offset,
                f"{lack}the row has {len(words)} tiles, but the board has {shape[1]} columns",
            )
    if len(rows) == shape[0]:
        first = {tile: at for at, (_, tile) in reversed([*enumerate(tiles)])}
        wrong = (
            line
            for at, (line, tile) in enumerate(tiles)
            if tile not in range(len(tiles)) or first[tile] < at
        )
        try:
            record.read(Choices(shape))
        except ValueError as reason:
            return next(wrong, 0), str(reason)
    return rows[-1][0] if rows else 0, f"the board ends after {len(rows)} of its {shape[0]} rows"
