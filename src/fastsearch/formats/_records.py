"""Reads boards a record at a time, and in bulk wherever the records are written alike."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from fastsearch._spaces.boards import board_array
from fastsearch.formats import _values
from fastsearch.formats._rows import is_comment, is_empty, plain_ids
from fastsearch.formats._source import Source
from fastsearch.formats._tiles import (
    BARE_DIGITS,
    TILE,
    WORD,
    Choices,
    Item,
    Record,
    Run,
    count_tiles,
    split_role,
)

# The parts of a pattern, as the scanner numbers them.
ONE_TILE, ONE_DIGIT, ANY_NUMBER, ANY_FIELD, THE_ID, STRICT = "\1\2\3\4\5\6"

RUN_CELLS = 1 << 18
"""About the most tiles in one `Run`."""

_GOOD_STREAK = 8
_LOOK_AHEAD = 1 << 15  # bytes, for a repeated header


class Layout:
    """One way of writing boards in a file."""

    field_ends = ""  # the characters, besides control characters, that a field stops at
    header = ""  # a line that is no record, even if it is written like one
    explained = 0  # how many of the first rows are boards, or parts of them
    role: str | None = None  # that a title or a label gives to the last board
    text = ""  # of the last board, with any lines that belong to it

    def __init__(self, source: Source, choices: Choices) -> None:
        self.source, self.choices = source, choices

    def step(self) -> Item | None:
        """Take at least one line from the source, which has one."""
        raise NotImplementedError

    def pattern(self, cells: int) -> str:
        """`text`, with marks for the parts in which the next records may differ."""
        raise NotImplementedError

    def skip(self, line: int, text: str) -> None:
        role, rest = split_role(text)
        if role and is_empty(rest):
            self.role = role
        elif is_comment(text) and count_tiles(text) >= 8:
            self.source.skip(line, text, "a comment")
        elif not is_empty(text) and not is_comment(text):
            self.source.skip(line, text, "a title" if re.search("[a-zA-Z]", text) else "a count")

    def tile_pattern(self, text: str, cells: int) -> str:
        """With fewer words than `cells`, each digit is a tile."""
        is_bare = len(WORD.findall(text.partition("#")[0])) < cells

        def marks(word: re.Match[str]) -> str:
            if is_bare and BARE_DIGITS.fullmatch(word[0]):
                return ONE_DIGIT * len(word[0])
            return ONE_TILE if TILE.fullmatch(word[0]) or word[0] == self.choices.blank else word[0]

        return WORD.sub(marks, text)

    def read(self, has_goals: bool = False) -> Iterator[Item | None]:
        """None says that the next line may be long in coming. Goals are read one by one."""
        source, scanner = self.source, None
        misses = streak = 0
        while source.has_more():
            if scanner and (run := scanner.read()):
                streak += len(run.lines[0])
                yield run
            else:
                if streak == 1:
                    scanner = None  # its model may lack the lines that lie between the records
                misses, streak = 0 if streak > _GOOD_STREAK else misses, 0
                line, item = source.number, self.step()
                if isinstance(item, Run):
                    misses += 1
                    # Where no two records are alike, ever fewer of them are tried as a model.
                    if _values.scanner and misses.bit_count() == 1 and not has_goals:
                        candidate = _Scanner(self, item)
                        scanner = candidate if candidate.reads_model() else scanner
                    ids = item.ids and plain_ids(source, item.ids, line)
                    item = item._replace(ids=ids, lines=[range(source.number - 1, source.number)])
                if item is not None:
                    if self.role == "goal" and not has_goals:
                        source.notice("a goal so far down is read as a start; give --goal", line)
                    yield item
                    self.role = None
            if not source.has_line():
                yield None


def field_pattern(field: str, mark: str) -> str:
    """Keeps the quotes around the field. The mark itself takes any spaces after an unquoted one."""
    core = field.strip().strip('"')
    return field.replace(core, mark, 1).rstrip(" ") if core else field


class _Scanner:
    """Reads the records that are written like the layout's last one, the `model`."""

    def __init__(self, layout: Layout, model: Run) -> None:
        self._source, self._model, self._text = layout.source, model, layout.text
        # A tile takes the spaces before it, but one must stay to part it from another field.
        pattern = re.sub(f" +(?={ONE_TILE})", " ", layout.pattern(len(model.tiles)))
        pattern = re.sub(f"(?<![{ONE_TILE}-{THE_ID}]) (?={ONE_TILE})", "", pattern)
        self._arguments = (
            _encoded(pattern + "\n"),
            bytes(code >= 32 and chr(code) not in layout.field_ends for code in range(256)),
            _encoded(layout.choices.blank or ""),
            len(model.tiles),
            bytearray(2 * RUN_CELLS),
        )
        header = _encoded(layout.header + "\n")
        self._header = header if self._scan(header, 0)[0] else None

    def _scan(self, text: bytes, start: int) -> tuple[bytes, str, int]:
        tiles, ids, end = _values.scanner.scan_boards(text, start, *self._arguments)
        return tiles, ids.decode(errors="surrogateescape"), end - start

    def reads_model(self) -> bool:
        if re.search("[\0-\6]", self._text):
            return False  # these would pass for parts of the pattern
        tiles, ids, size = self._scan(text := _encoded(self._text + "\n"), 0)
        name = "".join(self._model.ids or ())
        return (tiles, ids.strip(), size) == (self._model.tiles, name, len(text))

    def read(self) -> Run | None:
        source, model, first = self._source, self._model, self._source.number
        text, start = source.buffer, source.at
        if self._header:
            text, start = text[start : start + _LOOK_AHEAD].partition(self._header)[0], 0
        tiles, ids, size = self._scan(text, start)
        if not tiles:
            return None
        height = self._text.count("\n") + 1
        source.take_to(source.at + size, height * len(tiles) // len(model.tiles))
        names = model.ids and plain_ids(source, ids[:-1].split("\n"), first)
        lines = range(first + height - 1, source.number, height)
        return model._replace(tiles=tiles, ids=names, lines=[lines])


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def text_of(value: Any) -> str:
    """A value from JSON or an array, as a cell of a table would have it."""
    if isinstance(value, str | int):
        return str(value).strip()
    try:
        is_void = value is None or isinstance(value, dict)
        return "" if is_void else json.dumps(value, default=np.ndarray.tolist)
    except (RecursionError, TypeError):
        return str(value)[:80] if np.isscalar(value) else "[...]"


def read_values(
    source: Source, parts: Iterable[tuple[Any, Any, Any]], choices: Choices
) -> Iterator[Item]:
    """Each part has boards as lists, arrays or text, then any ids and the texts of any goals."""
    done = 0
    for boards, ids, goals in parts:
        source.checked_text("\n".join(ids))
        items: list[Item] = []
        for at, board in enumerate(boards):
            record = Record(text_of(board), ids[at] if ids else None, goals[at] if goals else None)
            try:
                items.append(run := record.read(choices))
            except ValueError as reason:
                items.append(record.fault(f"{source.name}, item {done + at + 1}", reason))
                continue
            choices = choices._replace(shape=run.shape)
            if at == 0 and not choices.blank and len(set(goals)) <= 1:
                with suppress(TypeError, ValueError):
                    rows = board_array(boards, run.shape)
                    if (np.sort(rows) == np.arange(rows.shape[1])).all():
                        items = [run._replace(tiles=rows.tobytes(), ids=list(ids) or None)]
                        break
        yield from items
        done += len(boards)


def gathered(items: Iterable[Item | None]) -> Iterator[Item]:
    """Joins the runs that are short."""
    runs: list[Run] = []
    cells = 0
    for item in chain(items, [None]):
        kind = (item.shape, item.goal) if isinstance(item, Run) else None
        if runs and (kind != (runs[0].shape, runs[0].goal) or cells >= RUN_CELLS):
            yield runs[0]._replace(
                tiles=b"".join(run.tiles for run in runs),
                ids=[*chain.from_iterable(run.ids or () for run in runs)] or None,
                lines=[lines for run in runs for lines in run.lines],
            )
            runs, cells = [], 0
        if isinstance(item, Run):
            runs.append(item)
            cells += len(item.tiles)
        elif item is not None:
            yield item
