"""Reads boards a record at a time, and in bulk wherever the records are written alike."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from fastsearch._model.engine import Shape
from fastsearch.formats import _values
from fastsearch.formats._rows import is_comment, is_empty, plain_ids
from fastsearch.formats._source import Source
from fastsearch.formats._tiles import (
    BARE_DIGITS,
    TILE,
    WORD,
    Choices,
    Fault,
    Item,
    Run,
    count_tiles,
    fault,
    shaped_board,
    split_role,
    with_blank,
)

# The parts of a pattern, as the scanner numbers them.
ONE_TILE, ONE_DIGIT, ANY_NUMBER, ANY_FIELD, THE_ID, STRICT = "\1\2\3\4\5\6"

RUN_CELLS = 1 << 18
"""About the most tiles in one `Run`."""

_GOOD_STREAK = 8
_LOOK_AHEAD = 1 << 15  # bytes, for a repeated header


class Found(NamedTuple):
    """Boards that were read at once: one by Python, or many by the scanner."""

    tiles: bytes
    shape: Shape
    ids: list[str]
    goal: bytes | None = None
    lines: range = range(0)  # on which each ends
    text: str = ""  # of the one, with any lines that belong to it
    is_goal: bool = False  # by its title


def found_in(text: str, name: str | None, goal: str | None, choices: Choices) -> Found:
    """From the texts of a board, its id and its goal. A ValueError says what is wrong."""
    tiles, shape = shaped_board(with_blank(text, choices.blank or None), choices.shape)
    try:
        end = None if goal is None else shaped_board(with_blank(goal, choices.blank or None), shape)
    except ValueError as reason:
        raise ValueError(str(reason).replace("board", "goal", 1)) from None
    return Found(tiles, shape, [] if name is None else [name], end and end[0])


class Layout:
    """One way of writing boards in a file."""

    field_ends = ""
    """The characters, besides control characters, that `ANY_FIELD` and `THE_ID` stop at."""

    header = ""
    """A line that is no record, even if it is written like one."""

    def __init__(self, source: Source, choices: Choices) -> None:
        self.source, self.choices = source, choices
        self.role: str | None = None  # that a title gives to the next board

    def step(self) -> Found | Fault | None:
        """Take at least one line from the source, which has one."""
        raise NotImplementedError

    def pattern(self, found: Found) -> str:
        """The record, with marks for the parts in which the next ones may differ."""
        raise NotImplementedError

    def fault(self, reason: object, line: int, text: str, id: str | None = None) -> Fault:
        return fault(self.source.place(line), reason, text, id)

    def skip(self, line: int, text: str, what: str = "a title") -> None:
        role, rest = split_role(text)
        if role and is_empty(rest):
            self.role = role
        elif not is_empty(text) and (not is_comment(text) or count_tiles(text) >= 8):
            self.source.skip(line, text, "a comment" if is_comment(text) else what)

    def tile_pattern(self, text: str, bare: bool) -> str:
        """`bare` is whether a word is a string of one-digit tiles."""

        def marks(word: re.Match[str]) -> str:
            if bare and BARE_DIGITS.fullmatch(word[0]):
                return ONE_DIGIT * len(word[0])
            return ONE_TILE if TILE.fullmatch(word[0]) or word[0] == self.choices.blank else word[0]

        # A tile takes the spaces before it, but one must stay to part it from another.
        marked = re.sub(f" +(?={ONE_TILE})", " ", WORD.sub(marks, text))
        return re.sub(f"(?<!{ONE_TILE}) (?={ONE_TILE})", "", marked)


def outline(text: str) -> str:
    return re.sub(r"[0-9]+", ANY_NUMBER, text)


def field_pattern(field: str, mark: str) -> str:
    """Keeps the quotes around the field. The mark itself takes any spaces after an unquoted one."""
    core = field.strip().strip('"')
    return field.replace(core, mark, 1).rstrip(" ") if core else field


class _Scanner:
    """Reads the records that are written like `model`."""

    def __init__(self, layout: Layout, model: Found) -> None:
        self._source, self._model = layout.source, model
        self._arguments = (
            _encoded(layout.pattern(model) + "\n"),
            bytes(code >= 32 and chr(code) not in layout.field_ends for code in range(256)),
            _encoded(layout.choices.blank or ""),
            len(model.tiles),
            bytearray(2 * RUN_CELLS),
        )
        header = _encoded(layout.header + "\n")
        self._header = header if self._scan(header, 0)[0] else None

    def _scan(self, text: bytes, start: int) -> tuple[bytes, str, int]:
        tiles, ids, end = _values.scanner.scan_boards(text, start, *self._arguments)
        return tiles, ids.decode(errors="surrogateescape"), end

    def reads_model(self) -> bool:
        if re.search("[\0-\6]", self._model.text):
            return False  # these would pass for parts of the pattern
        text = _encoded(self._model.text + "\n")
        tiles, ids, end = self._scan(text, 0)
        return (tiles, ids.strip(), end) == (self._model.tiles, "".join(self._model.ids), len(text))

    def read(self) -> Found | None:
        source, first = self._source, self._source.number
        if self._header is None:
            tiles, ids, end = self._scan(source.buffer, source.at)
        else:
            ahead = source.buffer[source.at : source.at + _LOOK_AHEAD]
            tiles, ids, size = self._scan(ahead.partition(self._header)[0], 0)
            end = source.at + size
        if not tiles:
            return None
        source.checked_text(ids, first)
        height = self._model.text.count("\n") + 1
        source.take_to(end, height * len(tiles) // len(self._model.tiles))
        lines = range(first + height - 1, source.number, height)
        names = plain_ids(ids[:-1]) if self._model.ids else []
        return self._model._replace(tiles=tiles, ids=names, lines=lines)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def read_records(layout: Layout, in_bulk: bool = True) -> Iterator[Found | Fault | None]:
    """None says that the next line may be long in coming."""
    source, scanner = layout.source, None
    misses = streak = 0
    while source.has_more():
        found = scanner and scanner.read()
        if found:
            streak += len(found.lines)
            yield found
        else:
            if streak == 1:
                scanner = None  # its model may lack the lines that lie between the records
            misses, streak = 0 if streak > _GOOD_STREAK else misses, 0
            line, item = source.number, layout.step()
            if isinstance(item, Found):
                misses += 1
                # Where no two records are alike, ever fewer of them are tried as a model.
                if in_bulk and _values.scanner and misses.bit_count() == 1 and source.has_line():
                    candidate = _Scanner(layout, item)
                    scanner = candidate if candidate.reads_model() else scanner
                ids = [source.checked_text(name, line) for name in item.ids]
                ids = [re.sub(r"^'(?!.*[^']'$)", "", name) for name in ids]
                lines = range(source.number - 1, source.number)
                item = item._replace(ids=ids, lines=lines)
            if item is not None:
                is_goal, layout.role = layout.role == "goal", None
                yield item._replace(is_goal=is_goal)
        if not source.has_line():
            yield None


def read_texts(
    source: Source,
    texts: Iterable[tuple[str, str | None, str | None]],
    choices: Choices,
    done: int = 0,
) -> Iterator[Found | Fault]:
    """From each board, id and goal after the first `done`, where no line can be named."""
    for number, (text, name, goal) in enumerate(texts, done + 1):
        try:
            found = found_in(text, name, goal, choices)
        except ValueError as reason:
            yield fault(f"{source.name}, item {number}", reason, text, name)._replace(
                has_goal=goal is not None
            )
        else:
            source.checked_text(name or "")
            choices = choices._replace(shape=found.shape)
            yield found


def gathered(items: Iterable[Found | Fault | None]) -> Iterator[Item]:
    """Joins the boards into runs."""
    parts: list[Found] = []
    cells = 0

    def run() -> Run:
        (rows, columns), goal = parts[0].shape, parts[0].goal
        tiles = np.frombuffer(b"".join(part.tiles for part in parts), np.uint8)
        ids = parts[0].ids if len(parts) == 1 else [name for part in parts for name in part.ids]
        lines = [part.lines for part in parts]
        return Run((rows, columns), tiles.reshape(-1, rows * columns), ids or None, lines, goal)

    for item in items:
        is_like = isinstance(item, Found) and all(
            (item.shape, item.goal) == (part.shape, part.goal) for part in parts[:1]
        )
        if parts and (not is_like or cells >= RUN_CELLS):
            yield run()
            parts, cells = [], 0
        if isinstance(item, Found):
            parts.append(item)
            cells += len(item.tiles)
        elif item is not None:
            yield item
    if parts:
        yield run()
