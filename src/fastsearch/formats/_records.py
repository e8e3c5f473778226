"""Reads text a record at a time, and in bulk wherever the records are written alike."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from fastsearch._model.engine import Shape
from fastsearch._model.values import show
from fastsearch.formats._scanner import scan_boards
from fastsearch.formats._source import Source
from fastsearch.formats._tables import is_comment
from fastsearch.formats._tiles import (
    BARE_DIGITS,
    TILE,
    WORD,
    Fault,
    Item,
    Notice,
    Run,
    count_tiles,
    fault,
    shaped_board,
)

# The parts of a pattern, as the scanner numbers them.
ONE_TILE, ONE_DIGIT, ANY_NUMBER, ANY_FIELD, THE_ID, STRICT = "\1\2\3\4\5\6"

RUN_CELLS = 1 << 18
"""The most tiles in one `Run`."""

_MAX_NOTICES = 3
_GOOD_STREAK = 8
_LOOK_AHEAD = 1 << 15  # bytes, for a repeated header
_GUARDED = re.compile(r"^'(?!.*[^']'$)", re.MULTILINE)


class Found(NamedTuple):
    """One board, and the lines that it came from."""

    tiles: bytes
    shape: Shape
    id: str | None
    text: str


class Layout:
    """One way of writing boards in a file."""

    field_ends = ""
    """The characters, besides control characters, that `ANY_FIELD` and `THE_ID` stop at."""

    header = ""
    """A line that is no record, even if it is written like one."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._noticed: set[str] = set()

    def step(self) -> Found | Fault | Notice | None:
        """Take at least one line from the source, which has one."""
        raise NotImplementedError

    def pattern(self, found: Found) -> str:
        """The record, with marks for the parts in which the next ones may differ."""
        raise NotImplementedError

    def fault(self, reason: object, line: int, text: str, id: str | None = None) -> Fault:
        return fault(self.source.place(line), reason, text, id)

    def skipped(self, line: int, text: str) -> Notice | None:
        """Says that a line was passed over, unless that has been said of enough like it."""
        if count_tiles(text) >= 8:
            return Notice(f"{self.source.place(line)}: skipped {show(text.strip())}")
        if is_comment(text) or outline(text) in self._noticed or len(self._noticed) >= _MAX_NOTICES:
            return None
        self._noticed.add(outline(text))
        hint = "; only --goal sets the goal" if "goal" in text.casefold() else ""
        return Notice(f"{self.source.place(line)}: skipped {show(text.strip())} as a title{hint}")


def outline(text: str) -> str:
    return re.sub(r"[0-9]+", ANY_NUMBER, text)


def tile_pattern(text: str, bare: bool) -> str:
    """`bare` is whether a word is a string of one-digit tiles."""

    def marks(word: re.Match[str]) -> str:
        if bare and BARE_DIGITS.fullmatch(word[0]):
            return ONE_DIGIT * len(word[0])
        return ONE_TILE if TILE.fullmatch(word[0]) else word[0]

    # A tile takes the spaces before it, but one must stay to part it from another.
    marked = re.sub(f" +(?={ONE_TILE})", " ", WORD.sub(marks, text))
    return re.sub(f"(?<!{ONE_TILE}) (?={ONE_TILE})", "", marked)


def field_pattern(field: str, mark: str) -> str:
    """Keeps the quotes around the field. The mark itself takes any spaces after an unquoted one."""
    core = field.strip().strip('"')
    return field.replace(core, mark, 1).rstrip(" ") if core else field


def plain_ids(ids: str) -> list[str]:
    """One a line. The apostrophe that keeps an id as text in a spreadsheet is no part of it."""
    return list(map(str.strip, (_GUARDED.sub("", ids) if "'" in ids else ids).split("\n")))


@cache
def _allowed(field_ends: str) -> bytes:
    return bytes(code >= 32 and chr(code) not in field_ends for code in range(256))


class _Scanner:
    """Reads the records that are written like `model`."""

    def __init__(self, layout: Layout, model: Found) -> None:
        self._source = layout.source
        self._model = model
        self._pattern = (layout.pattern(model) + "\n").encode(errors="surrogateescape")
        self._allowed = _allowed(layout.field_ends)
        self._scratch = bytearray(2 * RUN_CELLS)
        header = (layout.header + "\n").encode(errors="surrogateescape")
        self._header = header if self._scan(header, 0)[0] else None

    def reads_model(self) -> bool:
        if re.search("[\0-\6]", self._model.text):
            return False  # these would pass for parts of the pattern
        text = (self._model.text + "\n").encode(errors="surrogateescape")
        tiles, ids, end = self._scan(text, 0)
        return (tiles, ids.strip(), end) == (self._model.tiles, self._model.id or "", len(text))

    def _scan(self, text: bytes, start: int) -> tuple[bytes, str, int]:
        cells = len(self._model.tiles)
        tiles, ids, end = scan_boards(
            text, start, self._pattern, self._allowed, b"", cells, self._scratch
        )
        return tiles, ids.decode(errors="surrogateescape"), end

    def read(self) -> tuple[bytes, list[str]]:
        source = self._source
        if self._header is None:
            tiles, ids, end = self._scan(source.buffer, source.at)
        else:
            ahead = source.buffer[source.at : source.at + _LOOK_AHEAD]
            tiles, ids, size = self._scan(ahead.partition(self._header)[0], 0)
            end = source.at + size
        source.checked_text(ids, source.number)
        source.take_to(end)
        return tiles, plain_ids(ids[:-1]) if tiles and self._model.id is not None else []


class _Gatherer:
    """Joins boards into runs."""

    def __init__(self) -> None:
        self.shape: Shape = (0, 0)
        self.tiles = bytearray()
        self.ids: list[str] = []
        self.lines: list[range] = []

    def add(self, tiles: bytes, shape: Shape, id: str | None) -> Iterator[Run]:
        if shape != self.shape or len(self.tiles) >= RUN_CELLS:
            yield from self.flush()
        self.shape = shape
        self.tiles += tiles
        if id is not None:
            self.ids.append(id)

    def flush(self) -> Iterator[Run]:
        if self.tiles:
            boards = np.frombuffer(self.tiles, np.uint8).reshape(-1, self.shape[0] * self.shape[1])
            run = Run(self.shape, boards, self.ids or None, self.lines)
            self.tiles, self.ids, self.lines = bytearray(), [], []
            yield run


def read_texts(
    source: Source, texts: Iterable[tuple[str, str | None]], shape: Shape | None, done: int = 0
) -> Iterator[Item]:
    """From the text and the id of each board after the first `done`, where no line can be named."""
    gathered = _Gatherer()
    for number, (text, name) in enumerate(texts, done + 1):
        try:
            tiles, shape = shaped_board(text, shape)
        except ValueError as reason:
            yield from gathered.flush()
            yield fault(f"{source.name}, item {number}", reason, text, name)
        else:
            yield from gathered.add(tiles, shape, name and source.checked_text(name))
    yield from gathered.flush()


def read_records(layout: Layout) -> Iterator[Item]:
    source, gathered = layout.source, _Gatherer()
    scanner: _Scanner | None = None
    misses = streak = 0
    while True:
        if len(gathered.tiles) >= RUN_CELLS or not source.has_line():
            yield from gathered.flush()  # the next line may be long in coming
        if not source.has_more():
            return
        if scanner is not None:
            first = source.number
            tiles, ids = scanner.read()
            if tiles:
                gathered.tiles += tiles
                gathered.ids += ids
                count = len(tiles) // math.prod(gathered.shape)
                height = (source.number - first) // count
                gathered.lines.append(range(first + height - 1, source.number, height))
                streak += count
                continue
            if streak == 1:
                scanner = None  # its model may lack the lines that lie between the records
            misses, streak = 0 if streak > _GOOD_STREAK else misses, 0
        line, item = source.number, layout.step()
        if isinstance(item, Found):
            if item.shape != gathered.shape:
                scanner = None
            name = item.id and _GUARDED.sub("", source.checked_text(item.id, line))
            yield from gathered.add(item.tiles, item.shape, name)
            gathered.lines.append(range(source.number - 1, source.number))
            misses += 1
            # Where no two records are alike, ever fewer of them are tried as a model.
            if misses.bit_count() == 1 and source.has_line():
                candidate = _Scanner(layout, item)
                scanner = candidate if candidate.reads_model() else scanner
        elif item is not None:
            yield from gathered.flush()
            yield item
