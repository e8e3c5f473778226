"""Files in which each row of a board has a line of its own."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import MAX_CELLS
from fastsearch.formats._records import Found, Layout, outline
from fastsearch.formats._rows import DELIMITERS, is_comment, is_empty
from fastsearch.formats._source import Source
from fastsearch.formats._tiles import (
    BARE_DIGITS,
    TILE,
    WORD,
    Choices,
    Fault,
    is_size_and_count,
    shaped_board,
    split_role,
    stated_size,
    tile_of,
    with_blank,
    without_comment,
)

_MAX_GAP = 1000  # lines between the rows or the size line of one board

Rows = list[tuple[int, list[str]]]
"""The words of each, after its offset in lines from the next one."""


class Style(NamedTuple):
    shape: Shape
    blank: str | None
    bare: bool = False  # a row is a string of digits
    spaced: bool = False  # empty or ruled lines lie inside boards, and so do not end them
    fields: slice | None = None  # those that hold the cells, if an empty one is the blank
    boards: int = 0  # in the first lines

    def words(self, line: str) -> list[str]:
        """Empty unless the line is mostly tiles."""
        if is_empty(line) or is_comment(line):
            return []
        line = without_comment(with_blank(split_role(line)[1], self.blank or None))
        words = WORD.findall(line)
        if self.bare and len(words) == 1 and BARE_DIGITS.fullmatch(words[0]):
            return list(words[0])
        tiles = sum(TILE.fullmatch(word.removeprefix("-")) is not None for word in words)
        if 2 * tiles < len(words) + (not words or not TILE.fullmatch(words[0])):
            return []
        if words[0] == str(len(words) - 1) and self.shape == (len(words) - 1,) * 2:
            return words[1:]  # the size, on the line of the first row
        cells = _cells(line)[self.fields] if self.fields else []
        return [cell or "0" for cell in cells] if [*filter(None, cells)] == words else words

    def size(self, line: str) -> Shape | None:
        """The size that a line states, unless it could be a row."""
        size = None if is_comment(line) else stated_size(line)
        words = self.words(line) if size else []
        is_row = len(set(words)) == len(words) == self.shape[1] or (self.bare and len(words) > 1)
        return None if is_row else size


def _cells(line: str) -> list[str]:
    return [cell.strip(' "') for cell in re.split(f"[{DELIMITERS}]", line)]


def _is_board(rows: list[list[str]], shape: Shape) -> bool:
    if len(rows) != shape[0] or any(len(words) != shape[1] for words in rows):
        return False
    return {tile_of(word) for words in rows for word in words} == set(range(math.prod(shape)))


def best_style(lines: list[str], choices: Choices) -> Style | None:
    """The one that explains the most rows. If none finds a board, it serves to name the faults."""
    style = Style((0, 0), choices.blank)
    apart, joined = (
        [words for line in lines if len(words := style._replace(bare=bare).words(line)) > 1]
        for bare in (False, True)
    )
    style = style._replace(bare=len(joined) > 2 * len(apart))
    if choices.blank == "":
        tables = (_cells(line) for line in lines if len(style.words(line)) > 1)
        filled = [at for cells in tables for at, cell in enumerate(cells) if cell]
        style = style._replace(fields=slice(min(filled, default=0), max(filled, default=0) + 1))
    rows = list(map(style.words, lines))
    widths = Counter(len(words) for words in reversed(rows) if len(words) > 1)
    if not widths:
        return None
    width = widths.most_common(1)[0][0]
    rows = list(map(style._replace(shape=(width, width)).words, lines))
    tiles = {tile_of(word) for words in rows for word in words}
    heights = (height for height in range(2, MAX_CELLS // width + 1) if height * width - 1 in tiles)
    shapes = [choices.shape] if choices.shape else [(height, width) for height in heights]
    best, chosen = (0, 0), style._replace(shape=choices.shape or (width, width))
    for spaced, shape in product([False, True], shapes):
        runs: list[list[list[str]]] = [[]]
        for line, words in zip(lines, rows, strict=True):
            if len(words) == shape[1] and not chosen.size(line):
                runs[-1].append(words)
            elif not is_comment(line) and not (spaced and is_empty(line)):
                runs.append([])
        # Part of a board can pass for a smaller one, but then rows are left over.
        counts = [(_rows_in_boards(run, shape), len(run)) for run in runs]
        covered = sum(count for count, _ in counts)
        merit = covered + 2 * sum(count for count, whole in counts if count == whole), covered
        if merit > best:
            best = merit
            chosen = style._replace(shape=shape, spaced=spaced, boards=covered // shape[0])
    return chosen if chosen.boards or (width < 8 and widths.total() > 1) else None


def _rows_in_boards(rows: list[list[str]], shape: Shape) -> int:
    count = begin = 0
    while begin + shape[0] <= len(rows):
        is_board = _is_board(rows[begin : begin + shape[0]], shape)
        count += shape[0] * is_board
        begin += shape[0] if is_board else 1
    return count


class Blocks(Layout):
    def __init__(self, source: Source, choices: Choices, style: Style) -> None:
        super().__init__(source, choices)
        self._style = style
        self._skipped: list[str] = []  # since the last board; the next may have the same
        self._after_skipped = 0
        self._begun = False

    def step(self) -> Found | Fault | None:
        source, style = self.source, self._style
        number, line = source.number, next(source.peek())
        self._skipped = self._skipped if number == self._after_skipped else []
        size, words = style.size(line), style.words(line)
        is_count = not self._begun and self._is_count(words, size)
        if (size or words) and not is_count:
            self._begun = True
            return self._board(size)
        source.take(1)
        self._skipped, self._after_skipped = [*self._skipped[-8:], line], number + 1
        self.skip(number, line, "a count" if is_count else "a title")
        return None

    def _is_count(self, words: list[str], size: Shape | None) -> bool:
        """Whether the first numbers are how many boards there are, perhaps with their size."""
        style, shape = self._style, self._style.shape
        if not all(map(str.isdecimal, words)) or not style.boards or not 0 < len(words) <= 3:
            return False
        if self._coming_board(shape, 0) or (size and self._coming_board(size, 1)):
            return False
        if len(words) == 3:
            return is_size_and_count(words, shape)
        coming = (line for line in islice(self.source.peek(), 1, _MAX_GAP) if not is_empty(line))
        sizes = list(map(style.size, islice(coming, shape[0] + 1)))
        is_doubled = any(sizes[:1])  # a size or a count follows
        is_other = size is not None and sorted(size) != sorted(shape)
        return is_doubled or (is_other and style.boards > 1 and not any(sizes))

    def _rows(self, shape: Shape, skip: int) -> Iterator[tuple[int, list[str]]]:
        """The coming rows, after `skip` lines, up to whatever ends a board."""
        gap, begun, style = 0, False, self._style._replace(shape=shape)
        for offset, line in enumerate(islice(self.source.peek(), skip, None), skip):
            if (words := style.words(line)) and not style.size(line):
                gap, begun = 0, True
                yield offset, words
                continue
            gap += 1
            is_filler = is_empty(line if begun else split_role(line)[1]) and (
                style.spaced or not begun
            )
            if gap > _MAX_GAP or not (is_filler or is_comment(line)):
                return

    def _coming_board(self, shape: Shape, skip: int) -> Rows:
        """Its rows, or none if they make no board."""
        rows = list(islice(self._rows(shape, skip), min(shape[0], MAX_CELLS)))
        return rows if _is_board([words for _, words in rows], shape) else []

    def _board(self, size: Shape | None) -> Found | Fault:
        source, usual = self.source, self._style.shape
        # A size may be the width and then the height, or the 8 or the 9 of a 3x3 board.
        is_cells = size is not None and size[0] == size[1] and math.prod(usual) - size[0] in (0, 1)
        shapes = [size, size[::-1], *[usual] * is_cells] if size else [usual]
        for shape in shapes:
            if (rows := self._coming_board(shape, bool(size))) and self.choices.shape in (
                None,
                shape,
            ):
                lines = list(islice(source.peek(), rows[-1][0] + 1))
                source.take(len(lines))
                self.role = next(filter(None, (split_role(line)[0] for line in lines)), self.role)
                tiles = bytes(tile_of(word) or 0 for _, row in rows for word in row)
                return Found(tiles, shape, [], text="\n".join(self._skipped + lines))
        return self._fault(size)

    def _fault(self, size: Shape | None) -> Fault:
        source, number = self.source, self.source.number
        height, width = shape = size or self._style.shape
        more = list(islice(self._rows(shape, bool(size)), 2 * min(height, MAX_CELLS) + 1))
        rows = more[:height]
        if not rows:
            source.take(1)
            return self.fault("the number is not followed by a board", number, str(height))
        culprit, reason = _flaw(rows, shape)
        if self.choices.shape not in (None, shape):
            reason = f"the size is {height}x{width}, which is not the shape given"
        elif size and len(rows[0][1]) != width:
            reason += f", as line {number} says"
        # A row that is missing or doubled must not shift all later boards.
        for count in [] if size else [height, *range(height - 1, 0, -1), height + 1]:
            if _is_board([words for _, words in more[count : count + height]], shape):
                rows = more[:count]
                break
        source.take(rows[-1][0] + 1)
        return self.fault(reason, number + culprit, "/".join(" ".join(row) for _, row in rows))

    def pattern(self, found: Found) -> str:
        style = self._style

        def marked(line: str) -> str:
            if style.size(line) or is_comment(line):
                return line
            if style.words(line):
                return self.tile_pattern(line, style.bare)
            # A title's numbers may vary, unless other numbers would make it a size or a row.
            varied = re.sub(r"[0-9]+", "3", line)
            return line if style.size(varied) or style.words(varied) else outline(line)

        return "\n".join(map(marked, found.text.split("\n")))


def _flaw(rows: Rows, shape: Shape) -> tuple[int, str]:
    """The offset of the first row that is wrong, and why these rows are no board."""
    for offset, words in rows:
        if len(words) != shape[1]:
            reason = f"the row has {len(words)} tiles, but the board has {shape[1]} columns"
            has_blank = any(tile_of(word) == 0 for _, row in rows for word in row)
            return offset, reason if has_blank else f"the board has no blank (0 or x), and {reason}"
    reason = f"the board ends after {len(rows)} of its {shape[0]} rows"
    try:
        if len(rows) == shape[0]:
            shaped_board(" ".join(word for _, words in rows for word in words), shape)
    except ValueError as error:
        reason = str(error)
    unused: set[int | None] = set(range(min(math.prod(shape), MAX_CELLS)))
    for offset, words in rows:
        if len(tiles := set(map(tile_of, words))) < len(words) or not tiles <= unused:
            return offset, reason
        unused -= tiles
    return rows[-1][0], reason
