"""Boards in JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise, starmap, zip_longest
from operator import itemgetter
from typing import Any

from fastsearch._model.values import show
from fastsearch._spaces.boards import MAX_CELLS, board_array
from fastsearch.formats._board_arrays import faulty_rows
from fastsearch.formats._board_columns import choose_columns, count_places, names_board
from fastsearch.formats._records import (
    ANY_FIELD,
    ONE_TILE,
    STRICT,
    THE_ID,
    Found,
    Layout,
    field_pattern,
    found_in,
    read_records,
    read_texts,
)
from fastsearch.formats._rows import MAX_COLUMNS, is_comment
from fastsearch.formats._source import Source
from fastsearch.formats._tiles import WORD, Choices, Fault, possible_board, split_role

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


def read_json(source: Source, choices: Choices) -> Iterator[Found | Fault | None]:
    opening = source.opening()
    *lines, rest = opening.split("\n", 3)
    if not opening.startswith("[") and not _is_document(opening):
        alone = not "".join([*lines[1:], rest]).strip(" \t\n`")
        if any(_is_record(value, alone) for value in _parsed_lines(lines)):
            return read_records(JsonLines(source, choices))
    text = _REMARK.sub("\n", "\n" + source.rest())[1:]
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
    if not fits or possible_board(text := _text(value)):
        return fits
    words = WORD.findall(text)  # the blank may be written in a way of the user's own
    return len(words) > 5 and set(map(str, range(1, len(words)))) < set(words)


def _is_collection(value: Any) -> bool:
    """Whether this is a list of boards or records, and not the tiles or rows of one board."""
    if not isinstance(value, list) or _is_board(value):
        return False
    return any(isinstance(part, dict) or _is_board(part) for part in value[:_SAMPLE])


def _names_goal(name: str) -> bool:
    return split_role(name)[0] == "goal"


def _is_record(value: Any, alone: bool) -> bool:
    """Whether an object describes one board. One that is `alone` may map ids to boards."""
    if not isinstance(value, dict) or not alone:
        return isinstance(value, dict)
    names = list(islice(value, _SAMPLE))
    boards = sum(map(_is_board, islice(value.values(), _SAMPLE)))
    if any(map(_is_collection, value.values())):
        return False
    is_flat = not any(isinstance(part, dict) for part in value.values())
    is_named = any(map(names_board, names))
    return any(map(_names_goal, names)) or (boards <= 1 and is_flat) or (boards == 1 and is_named)


class _Records:
    """Takes the board, the id and the goal out of each value, by the keys of the first ones."""

    def __init__(self, sample: list[Any], choices: Choices, goal: Any = None) -> None:
        records = [value for value in sample if isinstance(value, dict)]
        self.names = [*dict.fromkeys(name for record in records for name in record)][:MAX_COLUMNS]
        rows = list(map(self._fields, records))
        votes = count_places([self.names, *rows], choices)
        self.columns = choose_columns(votes, self.names, rows, choices) if votes else None
        self.no_id = "" if self.columns is not None and self.columns.id is not None else None
        self._goal = None if goal is None else _text(goal)

    def _fields(self, record: dict[str, Any]) -> list[str]:
        return [_text(record.get(name)) for name in self.names]

    def texts(self, value: Any, key: str | None = None) -> tuple[str, str | None, str | None]:
        """`key` is the id of a value that has none of its own."""
        name, goal = self.no_id, None
        if not isinstance(value, dict):
            text = _text(value)
        elif self.columns is None:
            text = _text(value.get(next(filter(names_board, value), "")))
        else:
            text, name, goal = self.columns.texts(self._fields(value))
        return text, name if key is None else name or key, self._goal if goal is None else goal

    def in_bulk(self, values: list[Any], keys: list[str], model: Found) -> Found | None:
        """What `texts` would lead to, if every value is plainly a board or a record of one."""
        boards, ids = values, keys
        with suppress(KeyError, TypeError, ValueError):
            if self.columns is not None:
                board, name, goal = self.columns
                boards = (
                    [] if goal else [*map(itemgetter(*(self.names[at] for at in board)), values)]
                )
                if name is not None:
                    ids = list(map(_text, map(itemgetter(self.names[name]), values)))
            rows = board_array(boards, model.shape)
            if len(rows) and not len(faulty_rows(rows)) and (all(ids) or not keys):
                return model._replace(tiles=rows.tobytes(), ids=ids)
        return None


class JsonLines(Layout):
    field_ends = '"\\,{}[]'

    def __init__(self, source: Source, choices: Choices) -> None:
        super().__init__(source, choices)
        arrived = max(source.buffer.count(b"\n"), 1)
        sample = list(_parsed_lines(islice(source.peek(), min(arrived, _SAMPLE))))
        try:
            self._records = _Records(sample, choices)
        except ValueError as reason:
            raise source.error(str(reason), 1) from None

    def step(self) -> Found | Fault | None:
        number, line = next(self.source.lines(1))
        if not line.strip() or is_comment(line):
            self.skip(number, line)
            return None
        text, name, goal = line, self._records.no_id, None
        try:
            text, name, goal = self._records.texts(_parsed(line))
            found = found_in(text, name, goal, self.choices)
        except ValueError as reason:
            is_syntax = isinstance(reason, json.JSONDecodeError)
            said = f"this is not JSON: {reason.args[0].partition(':')[0]}" if is_syntax else reason
            return self.fault(said, number, text or line, name)._replace(has_goal=goal is not None)
        self.choices = self.choices._replace(shape=found.shape)
        return found._replace(text=line)

    def pattern(self, found: Found) -> str:
        names, columns = self._records.names, self._records.columns
        if columns is None or found.text.count("{") != 1:
            return ""
        board, goal = ([names[at] for at in part] for part in (columns.board, columns.goal))
        members = [member[1] for member in _MEMBER.finditer(found.text)]
        if [name for name in members if name in board] != board or len(set(members)) < len(members):
            return ""

        def marked(member: re.Match[str]) -> str:
            name, colon, value = member.groups()
            is_text = value.startswith('"')
            if name in board:
                bare = len(board) == 1 and len(WORD.findall(value)) < len(found.tiles)
                value = self.tile_pattern(value, bare)
                value = value if is_text else value.replace(ONE_TILE, STRICT + ONE_TILE)
            elif name not in goal and (is_text or value[0].isdigit()):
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


def _entries(value: Any, depth: int = 0) -> tuple[list[Any], list[str]]:
    """The boards or records of a document, and their ids if they are the keys of an object."""
    if depth > MAX_NESTING:
        raise ValueError(f"the JSON is nested past the limit of {MAX_NESTING} levels")
    if not isinstance(value, dict):
        is_many = _is_collection(value) or value == []
        return value if is_many else [value], []
    value = _by_rows(value)
    lists = [name for name, part in value.items() if _is_collection(part)]
    if len(lists) > 1:
        raise ValueError(
            f"{show(lists[0])} and {show(lists[1])} both hold boards; name one with --column"
        )
    if lists:
        return value[lists[0]], []
    if _is_record(value, alone=True):
        return [value], []
    if len(value) == 1 and not _is_record(inner := next(iter(value.values())), alone=True):
        return _entries(inner, depth + 1)
    return list(value.values()), list(value)


def _read_document(source: Source, document: Any, choices: Choices) -> Iterator[Found | Fault]:
    goal = None
    if isinstance(document, dict) and _is_collection(document.get(choices.column)):
        document, choices = document[choices.column], choices._replace(column=None)
    elif isinstance(document, dict) and any(map(_is_collection, document.values())):
        goal = next((document.pop(name) for name in list(document) if _names_goal(name)), None)
    values, keys = _entries(document)
    return _read_values(source, values, keys, _Records(values[:_SAMPLE], choices, goal), choices)


def _read_values(
    source: Source, values: list[Any], keys: list[str], records: _Records, choices: Choices
) -> Iterator[Found | Fault]:
    """The first is read alone, as the model for the shape and the goal."""
    model = None
    for begin, end in pairwise([0, *range(1, len(values), _AT_A_TIME), len(values)]):
        if model and (found := records.in_bulk(values[begin:end], keys[begin:end], model)):
            source.checked_text("\n".join(found.ids))
            yield found
            continue
        texts = starmap(records.texts, zip_longest(values[begin:end], keys[begin:end]))
        for item in read_texts(source, texts, choices, begin):
            if isinstance(item, Found):
                model, choices = item, choices._replace(shape=item.shape)
            yield item
