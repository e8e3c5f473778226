"""Files in which each row of a board has a line of its own."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import MAX_CELLS
from fastsearch.formats._records import Found, Layout, outline, tile_pattern
from fastsearch.formats._source import Source
from fastsearch.formats._tables import DELIMITERS, is_comment, is_empty, without_comment
from fastsearch.formats._tiles import (
    BARE_DIGITS,
    TILE,
    WORD,
    Choices,
    Fault,
    Notice,
    shaped_board,
    stated_size,
    tile_of,
)

_MAX_GAP = 1000  # lines between the rows or the size line of one board


class Style(NamedTuple):
    shape: Shape
    bare: bool = False  # a row is a string of digits
    spaced: bool = False  # empty or ruled lines lie inside boards, and so do not end them
    counted: bool = False  # the number at the top is how many boards there are


class Row(NamedTuple):
    offset: int  # in lines, from the next one
    words: list[str]


def _row_words(line: str, bare: bool) -> list[str] | None:
    """None unless the line is mostly tiles."""
    words = WORD.findall(without_comment(line))
    if bare and len(words) == 1 and BARE_DIGITS.fullmatch(words[0]):
        return list(words[0])
    tiles = sum(TILE.fullmatch(word.removeprefix("-")) is not None for word in words)
    is_row = 2 * tiles > len(words) or (2 * tiles == len(words) > 0 and TILE.fullmatch(words[0]))
    return words if is_row and not is_comment(line) and not is_empty(line) else None


def _size(line: str, style: Style) -> Shape | None:
    """The size that a line states, unless it could be a row."""
    size = stated_size(without_comment(line))
    words = _row_words(line, style.bare) if size else None
    is_row = size and words and len(words) == style.shape[1] and len(set(words)) == len(words)
    return None if is_row or is_comment(line) or (words and style.bare and len(words) > 1) else size


def _tiles(rows: list[list[str]], shape: Shape) -> bytes:
    for words in rows:
        if len(words) != shape[1]:
            raise ValueError(
                f"the row has {len(words)} tiles, but the board has {shape[1]} columns"
            )
    if len(rows) != shape[0]:
        raise ValueError(f"the board ends after {len(rows)} of its {shape[0]} rows")
    return shaped_board(" ".join(word for words in rows for word in words), shape)[0]


def _is_board(rows: list[list[str]], shape: Shape) -> bool:
    if len(rows) != shape[0] or any(len(words) != shape[1] for words in rows):
        return False
    return {tile_of(word) for words in rows for word in words} == set(range(math.prod(shape)))


class Blocks(Layout):
    def __init__(self, source: Source, style: Style, wanted: Shape | None) -> None:
        super().__init__(source)
        self._style = style
        self._wanted = wanted
        self._skipped: list[str] = []  # since the last board; the next may have the same
        self._after_skipped = 0
        self._begun = False

    def step(self) -> Found | Fault | Notice | None:
        number, line = self.source.number, next(self.source.peek())
        if number != self._after_skipped:
            self._skipped = []
        size = _size(line, self._style)
        if size and self._style.counted and not self._begun:
            self._begun = True
        elif size or _row_words(line, self._style.bare):
            self._begun = True
            return self._board_with_gap(line) or self._board(size)
        self.source.take(1)
        self._skipped, self._after_skipped = [*self._skipped[-8:], line], number + 1
        return None if is_empty(line) else self.skipped(number, line)

    def _board_with_gap(self, first: str) -> Found | Fault | None:
        """A board whose blank is left empty. Its short row would pass for a size."""
        source, style, (height, width) = self.source, self._style, self._style.shape
        words = _row_words(first, style.bare) or []
        if min(height, width) < 3 or len(words) < width - 1 or 0 in map(tile_of, words):
            return None
        coming = enumerate(islice(source.peek(), 3 * height))
        offsets, lines = zip(
            *islice((row for row in coming if not is_empty(row[1])), height), strict=True
        )
        rows = [_row_words(line, style.bare) or [] for line in lines]
        tiles = [tile_of(word) or 0 for row in rows for word in row]
        if sorted(tiles) != list(range(1, height * width)) or max(map(len, rows)) > width:
            return None
        size = _size(first, style)
        if (
            size
            and size[0] >= height
            and size[1] == width
            and _row_words(next(coming, (0, ""))[1], style.bare)
        ):
            return None  # the rows go on, so that is a size after all
        number, short = source.number, min(range(height), key=lambda at: len(rows[at]))
        source.take(offsets[-1] + 1)
        if (column := _empty_column(lines, short, width)) is None:
            text = "/".join(map(" ".join, rows))
            return self.fault(
                "the board has no blank; write it as 0 or x", number + offsets[short], text
            )
        tiles.insert(short * width + column, 0)
        return Found(bytes(tiles), style.shape, None, "\n".join(lines))

    def _rows(self, size: Shape | None) -> Iterator[Row]:
        """The coming rows, up to whatever ends a board."""
        gap, begun, skip = 0, False, int(size is not None)
        style = self._style._replace(shape=size or self._style.shape)
        for offset, line in enumerate(islice(self.source.peek(), skip, None), skip):
            words = _row_words(line, self._style.bare)
            if words and not _size(line, style):
                gap, begun = 0, True
                yield Row(offset, words)
                continue
            gap += 1
            is_filler = is_empty(line) and (self._style.spaced or not begun)
            if gap > _MAX_GAP or not (is_filler or is_comment(line)):
                return

    def _board(self, size: Shape | None) -> Found | Fault:
        source, shape = self.source, self._style.shape
        coming = self._rows(size)
        rows = list(islice(coming, 1))
        if size and not (rows and size[0] == size[1] == math.prod(shape) - 1 != len(rows[0].words)):
            shape = size  # unless the line was the 8 of "8-puzzle"
        elif rows and _starts_with_size(rows[0].words, shape):
            rows[0] = Row(rows[0].offset, rows[0].words[1:])
        rows += islice(coming, min(max(shape[0] - 1, 0), MAX_CELLS))
        number = source.number
        try:
            if self._wanted not in (None, shape):
                raise ValueError(f"the size is {shape[0]}x{shape[1]}, which is not the shape given")
            tiles = _tiles([row.words for row in rows], shape)
        except ValueError as reason:
            odd = next((row for row in rows if len(row.words) != shape[1]), None)
            stated = f", as line {number} says" if size and odd else ""
            culprit = odd or _first_wrong(rows, shape)
            if not size and not odd:
                rows = _up_to_next_board([*rows, *islice(coming, shape[0] + 1)], shape)
            source.take(rows[-1].offset + 1 if rows else 1)
            text = "/".join(" ".join(row.words) for row in rows)
            if not rows:
                return self.fault("the number is not followed by a board", number, str(shape[0]))
            return self.fault(f"{reason}{stated}", number + culprit.offset, text)
        lines = list(islice(source.peek(), rows[-1].offset + 1))
        source.take(len(lines))
        return Found(tiles, shape, None, "\n".join(self._skipped + lines))

    def pattern(self, found: Found) -> str:
        def marked(line: str) -> str:
            if _size(line, self._style) or is_comment(line):
                return line
            if _row_words(line, self._style.bare):
                return tile_pattern(line, self._style.bare)
            # A title's numbers may vary, unless other numbers would make it a size or a row.
            varied = re.sub(r"[0-9]+", "3", line)
            could_matter = _size(varied, self._style) or _row_words(varied, self._style.bare)
            return line if could_matter else outline(line)

        return "\n".join(map(marked, found.text.split("\n")))


def _empty_column(lines: Sequence[str], short: int, width: int) -> int | None:
    """Which cell of the short row is empty, if delimiters line the rows up and so show it."""
    filled = [[not is_empty(cell) for cell in re.split(f"[{DELIMITERS}]", line)] for line in lines]
    gapped = filled.pop(short)
    if len(gapped) != len(filled[0]) or filled.count(filled[0]) < len(filled):
        return None
    cells = list(compress(gapped, filled[0]))
    return cells.index(False) if len(cells) == width == sum(cells) + 1 else None


def _starts_with_size(words: list[str], shape: Shape) -> bool:
    return len(words) == shape[1] + 1 and words[0] == str(shape[0]) == str(shape[1])


def _first_wrong(rows: list[Row], shape: Shape) -> Row:
    """The row with a repeated or impossible tile, or else the last."""
    unused: set[int | None] = set(range(min(math.prod(shape), MAX_CELLS)))
    for row in rows:
        for tile in map(tile_of, row.words):
            if tile not in unused:
                return row
            unused.remove(tile)
    return rows[-1] if rows else Row(0, [])


def _up_to_next_board(rows: list[Row], shape: Shape) -> list[Row]:
    """A faulty board's rows. One that is missing or doubled must not shift all later boards."""
    height, words = shape[0], [row.words for row in rows]
    for count in [height, *range(height - 1, 0, -1), height + 1]:
        if _is_board(words[count : count + height], shape):
            return rows[:count]
    return rows[:height]


def survey_blocks(lines: list[str], choices: Choices) -> tuple[int, Style | None]:
    """How many of the lines are rows of boards, in the style that explains the most.

    If none is, the style is a guess that serves to name the faults.
    """
    apart = [_row_words(line, bare=False) for line in lines]
    joined = [
        row if row and len(row) > 1 else _row_words(line, bare=True)
        for line, row in zip(lines, apart, strict=True)
    ]
    words, digits = ([row for row in rows if row and len(row) > 1] for rows in (apart, joined))
    bare = len(digits) > 2 * len(words)
    split = list(zip(lines, joined if bare else apart, strict=True))
    widths = Counter(map(len, reversed(digits if bare else words)))
    if not widths:
        return 0, None
    width = widths.most_common(1)[0][0]
    tiles = {tile_of(word) for row in (*digits, *words) for word in row}
    heights = range(2, min(len(digits), MAX_CELLS // width) + 1)
    shapes = [choices.shape] if choices.shape else [(height, width) for height in heights]
    shapes = [shape for shape in shapes if choices.shape or math.prod(shape) - 1 in tiles]
    best: tuple[tuple[int, int], Style | None] = (0, 0), None
    for spaced in False, True:
        runs = _runs(split, Style((width, width), bare, spaced))
        for shape in shapes:
            # Part of a board can pass for a smaller one, but then rows are left over.
            counts = [(_rows_in_boards(run, shape), len(run)) for run in runs]
            exact = sum(count for count, rows in counts if count == rows)
            covered = sum(count for count, _ in counts)
            merit = covered + 2 * exact, covered
            if merit > best[0]:
                best = merit, Style(shape, bare, spaced)
    (_, count), style = best
    if style is None:
        is_narrow = width < 8 and len(digits) > 1
        return 0, Style(choices.shape or (width, width), bare) if is_narrow else None
    sizes = [_size(line, style) for line, row in split if row or _size(line, style)]
    # A count has several boards to itself, or a size line right after it.
    is_lone = sum(map(bool, sizes)) == 1 and count > style.shape[0] and sizes[0] != style.shape
    is_doubled = len(sizes) > 1 and sizes[1] == style.shape
    return count, style._replace(counted=bool(sizes and sizes[0] and (is_lone or is_doubled)))


def _runs(split: list[tuple[str, list[str] | None]], style: Style) -> list[list[list[str]]]:
    runs: list[list[list[str]]] = [[]]
    for line, words in split:
        if words and not _size(line, style):
            runs[-1].append(words[1:] if _starts_with_size(words, style.shape) else words)
        elif not is_comment(line) and not (style.spaced and is_empty(line)):
            runs.append([])
    return runs


def _rows_in_boards(rows: list[list[str]], shape: Shape) -> int:
    count = begin = 0
    while begin + shape[0] <= len(rows):
        is_board = _is_board(rows[begin : begin + shape[0]], shape)
        count += shape[0] * is_board
        begin += shape[0] if is_board else 1
    return count
