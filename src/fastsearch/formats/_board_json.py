"""Boards in JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from operator import itemgetter
from typing import Any

from fastsearch._model.engine import Shape
from fastsearch._model.values import show
from fastsearch._spaces.boards import MAX_CELLS, board_array
from fastsearch.formats._board_arrays import faulty_rows
from fastsearch.formats._columns import (
    BOARD_NAMES,
    MAX_COLUMNS,
    board_text,
    choose_columns,
    count_places,
)
from fastsearch.formats._records import (
    ANY_FIELD,
    ONE_TILE,
    STRICT,
    THE_ID,
    Found,
    Layout,
    field_pattern,
    read_records,
    read_texts,
    tile_pattern,
)
from fastsearch.formats._source import Source
from fastsearch.formats._tables import is_comment, name_words
from fastsearch.formats._tiles import (
    WORD,
    Choices,
    Fault,
    Item,
    Notice,
    Run,
    possible_board,
    shaped_board,
)

MAX_DOCUMENT = 1 << 28
MAX_NESTING = 32

_SAMPLE = 64
_AT_A_TIME = 1024  # values of a document; one fault sends them all the slow way
_LONGEST_BOARD = 8 * MAX_CELLS  # in characters
_REMARK = re.compile(r"\n *+(?:```|//|# ).*")
_MEMBER = re.compile(r'"([^"\\]*)"(\s*:\s*)("[^"\\]*"|\[[^"{}]*\]|[^\s,{}\[\]"]+)')


def is_json(opening: str) -> bool:
    """A list on a line of its own is left to the readers of text, if it is a board or a row."""
    if re.match(r'\{\s*("|$)|\[\s*(\{\s*"|$)', opening):
        return True
    if not opening.startswith("["):
        return re.match(r'(?:.*\n){1,2}\{\s*".*\}\s*\n', opening) is not None
    try:
        value, end = json.JSONDecoder().raw_decode(opening)
    except json.JSONDecodeError as error:
        # What has arrived may stop in the middle of a board.
        is_cut_off = error.pos > max(len(opening) - _LONGEST_BOARD, _LONGEST_BOARD)
        return is_cut_off or error.pos == len(opening)
    except (RecursionError, ValueError):
        return True
    return not opening[end:].strip(" \t\n`") and ("\n" in opening[:end] or _is_collection(value))


def read_json(source: Source, choices: Choices) -> Iterator[Item]:
    opening = source.opening()
    *lines, rest = opening.split("\n", 3)
    if not opening.startswith("[") and not _is_document(opening):
        alone = not "".join([*lines[1:], rest]).strip(" \t\n`")
        if any(_is_record(value, alone) for value in _parsed_lines(lines)):
            return read_records(JsonLines(source, choices))
    text = _REMARK.sub("\n", "\n" + source.rest(MAX_DOCUMENT, "a JSON document"))[1:]
    if text.rstrip().endswith("]"):  # a list from Python source may end in a comma
        text = text.rstrip()[:-1].rstrip().removesuffix(",") + "]"
    try:
        return _read_document(source, _parsed(text), choices)
    except json.JSONDecodeError as error:
        raise source.error(f"this is not JSON: {error.msg}", error.lineno) from None
    except ValueError as reason:
        raise source.error(str(reason)) from None


def _is_document(text: str) -> bool:
    """Whether one value spans several lines."""
    with suppress(ValueError):
        return "\n" in text.strip() and _parsed(text) is not None
    return False


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str)
    except RecursionError:
        raise ValueError(f"the JSON is nested past the limit of {MAX_NESTING} levels") from None


def _parsed_lines(lines: Iterable[str]) -> Iterator[Any]:
    """The values of those that are JSON."""
    for line in lines:
        with suppress(ValueError):
            yield _parsed(line)


def _text(value: Any) -> str:
    """A value as a cell of a table would have it."""
    if isinstance(value, str):
        return value.strip()
    if type(value) is int:
        return str(value)
    try:
        return "" if value is None or isinstance(value, dict) else json.dumps(value)
    except RecursionError:
        return "[...]"


def _is_board(value: Any) -> bool:
    fits = isinstance(value, str | list) and len(value) <= _LONGEST_BOARD
    return fits and possible_board(_text(value), 4) is not None


def _is_collection(value: Any) -> bool:
    """Whether this is a list of boards or records, and not the tiles or rows of one board."""
    if not isinstance(value, list) or _is_board(value):
        return False
    return any(isinstance(part, dict) or _is_board(part) for part in value[:_SAMPLE])


def _is_record(value: Any, alone: bool) -> bool:
    """Whether an object describes one board. One that is `alone` may map ids to boards."""
    if not isinstance(value, dict) or not alone:
        return isinstance(value, dict)
    names = {word for name in islice(value, _SAMPLE) for word in name_words(name)}
    boards = sum(map(_is_board, islice(value.values(), _SAMPLE)))
    if any(map(_is_collection, value.values())):
        return False
    is_flat = not any(isinstance(part, dict) for part in value.values())
    is_named = not BOARD_NAMES.isdisjoint(names)
    return "goal" in names or (boards <= 1 and is_flat) or (boards == 1 and is_named)


class _Records:
    """Takes the board and the id out of each value, by the keys that the first ones use."""

    def __init__(self, sample: list[Any], choices: Choices) -> None:
        records = [value for value in sample if isinstance(value, dict)]
        self.names = [*dict.fromkeys(name for record in records for name in record)][:MAX_COLUMNS]
        rows = list(map(self._fields, records))
        votes = count_places([self.names, *rows], choices)
        self.columns = choose_columns(votes, self.names, rows, choices) if votes else None
        self.has_ids = self.columns is not None and self.columns.id is not None

    def _fields(self, record: dict[str, Any]) -> list[str]:
        return [_text(record.get(name)) for name in self.names]

    def parts(self, value: Any) -> tuple[str, str | None]:
        if not isinstance(value, dict):
            return _text(value), "" if self.has_ids else None
        if self.columns is None:
            named = (key for key in value if not BOARD_NAMES.isdisjoint(name_words(key)))
            return _text(value.get(next(named, ""))), None
        fields = self._fields(value)
        name = None if self.columns.id is None else fields[self.columns.id]
        return board_text(fields, self.columns), name

    def in_bulk(self, values: list[Any], shape: Shape) -> Run | None:
        """What `parts` would lead to, if every value is plainly a board or a record of one."""
        boards, ids = values, None
        with suppress(KeyError, TypeError, ValueError):
            if self.columns is not None:
                boards = list(
                    map(itemgetter(*(self.names[at] for at in self.columns.board)), values)
                )
                if self.columns.id is not None:
                    ids = list(map(_text, map(itemgetter(self.names[self.columns.id]), values)))
            rows = board_array(boards, shape)
            return None if len(faulty_rows(rows)) else Run(shape, rows, ids)
        return None


class JsonLines(Layout):
    field_ends = '"\\,{}[]'

    def __init__(self, source: Source, choices: Choices) -> None:
        super().__init__(source)
        self._shape = choices.shape
        arrived = max(source.buffer.count(b"\n"), 1)
        sample = list(_parsed_lines(islice(source.peek(), min(arrived, _SAMPLE))))
        try:
            self._records = _Records(sample, choices)
        except ValueError as reason:
            raise source.error(str(reason), 1) from None

    def step(self) -> Found | Fault | Notice | None:
        number, line = self.source.number, next(self.source.peek())
        self.source.take(1)
        if not line.strip() or is_comment(line):
            return self.skipped(number, line) if line.strip() else None
        text, name = line, "" if self._records.has_ids else None
        try:
            text, name = self._records.parts(_parsed(line))
            tiles, self._shape = shaped_board(text, self._shape)
            return Found(tiles, self._shape, name, line)
        except json.JSONDecodeError as error:
            return self.fault(f"this is not JSON: {error.msg}", number, text, name)
        except ValueError as reason:
            return self.fault(reason, number, text or line, name)

    def pattern(self, found: Found) -> str:
        names, columns = self._records.names, self._records.columns
        if columns is None or found.text.count("{") != 1:
            return ""
        board = [names[column] for column in columns.board]
        members = [member[1] for member in _MEMBER.finditer(found.text)]
        if [name for name in members if name in board] != board or len(set(members)) < len(members):
            return ""

        def marked(member: re.Match[str]) -> str:
            name, colon, value = member.groups()
            is_text = value.startswith('"')
            if name in board:
                bare = len(board) == 1 and len(WORD.findall(value)) < len(found.tiles)
                value = tile_pattern(value, bare)
                value = value if is_text else value.replace(ONE_TILE, STRICT + ONE_TILE)
            elif is_text or value[0].isdigit():
                is_id = columns.id is not None and name == names[columns.id]
                value = field_pattern(value, THE_ID if is_id else ANY_FIELD)
                value = value if is_text else STRICT + value
            return f'"{name}"{colon}{value}'

        return _MEMBER.sub(marked, found.text)


def _by_rows(value: dict[str, Any]) -> dict[str, Any]:
    """pandas writes a table a column at a time, or with its column names apart."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and set(map(type, rows)) == {list}:
        return {"data": [dict(zip(map(str, names), row, strict=False)) for row in rows]}
    if set(map(type, value.values())) != {dict}:
        return value
    first = next(iter(value.values()))
    fields = list(map(_text, islice(first.values(), MAX_COLUMNS)))
    if len(count_places([fields], Choices())) == 1 and len(value) > 1:
        return value
    is_table = all(part.keys() == first.keys() for part in value.values())
    if not is_table or any(map(_is_collection, first.values())):
        return value
    return {key: {name: part[key] for name, part in value.items()} for key in first}


def _entries(value: Any, depth: int = 0) -> tuple[list[Any], list[str] | None]:
    """The boards or records of a document, and their ids if they are the keys of an object."""
    if depth > MAX_NESTING:
        raise ValueError(f"the JSON is nested past the limit of {MAX_NESTING} levels")
    if not isinstance(value, dict):
        is_many = _is_collection(value) or value == []
        return value if is_many else [value], None
    value = _by_rows(value)
    lists = [name for name, part in value.items() if _is_collection(part)]
    if lists and (goal := next((name for name in value if "goal" in name_words(name)), None)):
        raise ValueError(f"it has its own {show(goal)}; name the list of boards with --column")
    if len(lists) > 1:
        raise ValueError(
            f"{show(lists[0])} and {show(lists[1])} both hold boards; name one with --column"
        )
    if lists:
        return value[lists[0]], None
    if _is_record(value, alone=True):
        return [value], None
    if len(value) == 1 and not _is_record(inner := next(iter(value.values())), alone=True):
        return _entries(inner, depth + 1)
    return list(value.values()), list(value)


def _read_document(source: Source, document: Any, choices: Choices) -> Iterator[Item]:
    if isinstance(document, dict) and _is_collection(document.get(choices.column)):
        document, choices = document[choices.column], choices._replace(column=None)
    values, keys = _entries(document)
    return _read_values(source, values, keys, _Records(values[:_SAMPLE], choices), choices.shape)


def _read_values(
    source: Source,
    values: list[Any],
    keys: list[str] | None,
    records: _Records,
    shape: Shape | None,
) -> Iterator[Item]:
    """The first is read alone, to learn the shape."""
    for begin, end in pairwise([0, *range(1, len(values), _AT_A_TIME), len(values)]):
        if shape and (run := records.in_bulk(values[begin:end], shape)):
            if keys is not None:
                pairs = zip(run.ids or [""] * (end - begin), keys[begin:end], strict=True)
                run = run._replace(ids=[name or key for name, key in pairs])
            source.checked_text("\n".join(run.ids or ()))
            yield run
            continue
        texts: Iterator[tuple[str, str | None]] = map(records.parts, values[begin:end])
        if keys is not None:
            named = zip(texts, keys[begin:end], strict=True)
            texts = ((text, name or key) for (text, name), key in named)
        for item in read_texts(source, texts, shape, begin):
            shape = item.shape if isinstance(item, Run) else shape
            yield item
