"""Boards in JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from fastsearch._model.values import show
from fastsearch._spaces.boards import MAX_CELLS
from fastsearch._spaces.goals import GOALS
from fastsearch.formats._board_columns import (
    check_sides,
    choose_columns,
    count_places,
    names_board,
    side_named,
)
from fastsearch.formats._records import (
    ANY_FIELD,
    ONE_TILE,
    STRICT,
    THE_ID,
    Layout,
    field_pattern,
    read_values,
    text_of,
)
from fastsearch.formats._rows import MAX_COLUMNS, SAMPLE_ROWS, is_comment
from fastsearch.formats._source import Source
from fastsearch.formats._tiles import (
    WORD,
    Choices,
    Item,
    Record,
    count_tiles,
    possible_board,
    split_role,
)

MAX_NESTING = 32

_AT_A_TIME = 1024  # values of a document; one fault sends them all the slow way
_LONGEST_BOARD = 8 * MAX_CELLS  # in characters
_REMARK = re.compile(r"\n *+(?:```|//|# ).*")
_MEMBER = re.compile(r'"([^"\\]*)"(\s*:\s*)("[^"\\]*"|\[[^"{}]*\]|[^\s,{}\[\]"]+)')


def is_json(opening: str) -> bool:
    """A list on a line of its own is left to the readers of text, if it is a board or a row."""
    if not opening.startswith("[") or re.match(r'\[\s*(\{\s*"|$)', opening):
        return bool(re.match(r'\[|\{\s*("|$)|(.*\n){1,2}\{\s*".*\}\s*\n', opening))
    try:
        value, end = json.JSONDecoder().raw_decode(opening)
    except json.JSONDecodeError as error:  # what has arrived may stop in the middle of a board
        return error.pos >= min(
            len(opening), max(len(opening) - _LONGEST_BOARD, 8 * _LONGEST_BOARD)
        )
    except (RecursionError, ValueError):
        return True
    return not opening[end:].strip(" \t\n`") and ("\n" in opening[:end] or _is_collection(value))


def read_json(source: Source, choices: Choices) -> Iterator[Item | None]:
    """A ValueError says what is wrong with the whole."""
    lines = source.opening().strip("\n`").split("\n", SAMPLE_ROWS)
    sample = [value for value in _parsed_lines(lines[:SAMPLE_ROWS]) if isinstance(value, dict)]
    # One object that spans the lines, or that holds many boards, is a document.
    is_lines = not lines[0].startswith("[") and not lines[0].rstrip().endswith(("{", "["))
    if sample and is_lines and (len(lines) > 1 or _is_record(_by_rows(sample[0]))):
        return JsonLines(source, choices, _Keys(sample, choices)).read()
    try:
        document = _parsed(_REMARK.sub("\n", "\n" + source.rest())[1:])
    except json.JSONDecodeError as error:
        raise source.error(f"this is not JSON: {error.msg}", error.lineno) from None
    if isinstance(document, dict) and _is_collection(document.get(choices.column)):
        document = _lifted(document)
        kept = [name for name in document if _describes(name) and name != choices.column]
        document = {"boards": document[choices.column]} | {name: document[name] for name in kept}
        choices = choices._replace(column=None)
    values, ids, goal = _entries(document, choices)
    goals = (
        list(map(text_of, goal))
        if _is_collection(goal)
        else [text_of(goal)] * len(values) * (goal is not None)
    )
    if goals and len(goals) != len(values):
        raise ValueError(f"there are {len(values):,} boards, but {len(goals):,} goals")
    keys = _Keys([value for value in values[:SAMPLE_ROWS] if isinstance(value, dict)], choices)

    def part(begin: int) -> tuple[Any, Any, Any]:
        some = slice(begin, begin + _AT_A_TIME)
        boards, names, own_goals = keys.columns(values[some])
        return boards, names or ids[some], own_goals or goals[some]

    return read_values(source, map(part, range(0, len(values), _AT_A_TIME)), choices)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str)
    except RecursionError:
        raise ValueError(f"the JSON is nested past the limit of {MAX_NESTING} levels") from None


def _parsed_lines(lines: Iterable[str]) -> Iterator[Any]:
    for line in lines:
        with suppress(ValueError):
            yield _parsed(line)


def _is_board(value: Any) -> bool:
    if not isinstance(value, str | list) or len(value) > _LONGEST_BOARD:
        return False
    words = WORD.findall(text := text_of(value))  # the blank may be written in a way of its own
    return bool(
        possible_board(text) or (words[5:] and {*map(str, range(1, len(words)))} < {*words})
    )


def _is_goal(value: Any) -> bool:
    return _is_board(value) or (type(value) is str and value in GOALS)


def _is_collection(value: Any) -> bool:
    """Whether this is a list of boards or records, and not the tiles or rows of one board."""
    parts = value[:SAMPLE_ROWS] if isinstance(value, list) and not _is_board(value) else ()
    return any(isinstance(part, dict) or _is_board(part) for part in parts)


@lru_cache(maxsize=1024)
def _names_goal(name: str) -> bool:
    return split_role(name.removesuffix("s"))[0] == "goal"


def _describes(name: str) -> bool:
    return _names_goal(name) or side_named(name) is not None


def _lifted(value: Any, depth: int = 0) -> Any:
    """With the goal and the sides that lie in inner objects, such as `meta`, as its own members."""
    if type(value) is not dict or dict not in map(type, value.values()) or depth > MAX_NESTING:
        return value
    lifted = dict(value)
    for name, part in value.items():
        inner = _lifted(part, depth + 1) if type(part) is dict else {}
        boards = [key for key in inner if _is_board(inner[key])]
        if len(boards) == 1 and split_role(name)[0]:
            lifted[name] = inner[boards[0]]
        if any(map(names_board, boards)) and not split_role(name)[0]:
            continue  # it is a record itself, and its goal is its own
        for key in filter(_describes, inner):
            if side_named(key):
                lifted.setdefault(key, inner[key])
            elif _is_goal(inner[key]) and lifted.setdefault(key, inner[key]) != inner[key]:
                raise ValueError(f"a record has two boards named {show(key)}; keep one")
    return lifted


def _holds_goal(value: Any, depth: int = 0) -> bool:
    if type(value) is list and value and type(value[0]) is dict and depth < MAX_NESTING:
        return any(_holds_goal(part, depth + 1) for part in value)
    members = value.items() if type(value) is dict and depth < MAX_NESTING else ()
    return any(
        (_names_goal(name) and _is_goal(part)) or _holds_goal(part, depth + 1)
        for name, part in members
    )


def _is_record(value: dict[str, Any]) -> bool:
    """Whether an object describes one board, and does not lead to many."""
    names = list(islice(value, SAMPLE_ROWS))
    starts = [name for name in names if not _names_goal(name) and _is_board(value[name])]
    has_goal = any(_names_goal(name) and _is_board(value[name]) for name in names)
    if any(map(_is_collection, value.values())):
        return has_goal and any(map(names_board, starts))  # with its path, say
    is_flat = dict not in map(type, value.values())
    is_named = len(starts) == 1 and any(map(names_board, names))
    return is_named or (len(starts) <= 1 and is_flat) or (bool(starts) and has_goal)


def _entries(value: Any, choices: Choices) -> tuple[list[Any], list[str], Any]:
    """The boards or records of a document, their ids if they are keys, and any goal beside them."""
    goal = None
    for _ in range(MAX_NESTING):
        # Inner objects describe the boards beside them. With no such boards, they are records.
        if isinstance(value, dict) and any(
            _is_collection(part)
            or split_role(name)[0] == "start"
            or (_is_board(part) and not _names_goal(name))
            for name, part in value.items()
        ):
            value = _lifted(value)
        if not isinstance(value, dict) or _is_record(value := _by_rows(value)):
            return value if _is_collection(value) or value == [] else [value], [], goal
        for name in [
            name for name in value if _names_goal(name) and not isinstance(value[name], dict)
        ][: len(value) > 1]:
            goal = value.pop(name)
        lists = [name for name, part in value.items() if _is_collection(part)]
        if len(lists) > 1:
            raise ValueError(f"{show(lists[:2])} both hold boards; name one with --column")
        inner = value[lists[0]] if lists else next(iter(value.values()))
        if lists:
            objects = {name: part for name, part in value.items() if type(part) is dict}
            if goal is None and (any(map(_names_goal, objects)) or _holds_goal(objects)):
                raise ValueError("the goals beside a list of boards must be one board, or a list")
            sides = {name: text_of(value[name]) for name in value if side_named(name)}
            first = inner[0].values() if isinstance(inner[0], dict) else inner[:1]
            boards = [text_of(part) for part in first if _is_board(part)]
            check_sides([*sides], [[*sides.values()]] * len(boards), boards, choices)
        if not lists and (len(value) > 1 or not isinstance(inner, dict) or _is_record(inner)):
            return list(value.values()), list(value), goal
        value = inner
    raise ValueError(f"the JSON is nested past the limit of {MAX_NESTING} levels")


def _by_rows(value: dict[str, Any]) -> dict[str, Any]:
    """pandas writes a table a column at a time, or with its column names apart."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and set(map(type, rows)) == {list}:
        return {"data": [dict(zip(map(str, names), row, strict=False)) for row in rows]}
    first = next(iter(value.values()), None)
    if not isinstance(first, dict) or not first or not all(map(str.isdigit, first)):
        return value
    is_table = all(
        isinstance(part, dict) and part.keys() == first.keys() for part in value.values()
    )
    cells = [text_of(cell) for cell in islice(first.values(), MAX_COLUMNS)]
    if not is_table or possible_board(" ".join(cells)):
        return value
    return {key: {name: part[key] for name, part in value.items()} for key in first}


class _Keys:
    """Those of the board, the id and the goal, as the first `records` show them."""

    def __init__(self, records: list[dict[str, Any]], choices: Choices) -> None:
        records = list(map(_lifted, records))
        names = [*dict.fromkeys(name for record in records for name in record)][:MAX_COLUMNS]
        rows = [[text_of(record.get(name)) for name in names] for record in records]
        self.board, self.id, self.goal = [*filter(names_board, names)][:1], None, []
        if votes := count_places([names, *rows], choices):
            board, name, goal = choose_columns(votes, names, rows, choices)
            self.board, self.goal = [names[at] for at in board], [names[at] for at in goal]
            self.id = None if name is None else names[name]
        if not self.goal and "goal" in names and "goal" not in self.board:
            # Neither a faulty goal nor a named one may give way to the default.
            texts = [row[names.index("goal")] for row in rows]
            if any(count_tiles(text) > 3 or text in GOALS for text in texts):
                self.goal = ["goal"]

    def columns(self, values: list[Any]) -> tuple[list[Any], list[str], list[str]]:
        """The boards, and the texts of any ids and goals. A value that is no object is a board."""
        values = list(map(_lifted, values)) if self.goal else values
        is_goalless = self.board and not (self.goal or _names_goal(self.board[0]))
        if is_goalless and any(type(value) is dict and _holds_goal(value) for value in values):
            raise ValueError(
                "a record has a goal that the first records lack, or that lies in a list; "
                'give every record a "goal" beside its board'
            )

        def column(keys: list[str], is_board: bool = False) -> list[Any]:
            if len(keys) == 1:
                return [
                    v.get(keys[0]) if type(v) is dict else v if is_board else "" for v in values
                ]
            return [[*map(v.get, keys)] if type(v) is dict else v for v in values]

        ids = [] if self.id is None else list(map(text_of, column([self.id])))
        goals = list(map(text_of, column(self.goal))) if self.goal else []
        return column(self.board, is_board=True), ids, goals


class JsonLines(Layout):
    field_ends = '"\\,{}[]'

    def __init__(self, source: Source, choices: Choices, keys: _Keys) -> None:
        super().__init__(source, choices)
        self._keys = keys

    def step(self) -> Item | None:
        number, self.text = self.source.number, next(self.source.peek())
        self.source.take(1)
        if not self.text.strip() or is_comment(self.text):
            self.skip(number, self.text)
            return None
        record = Record(self.text, None if self._keys.id is None else "")
        try:
            [board], ids, goals = self._keys.columns([_parsed(self.text)])
            record = Record(text_of(board), next(iter(ids), None), next(iter(goals), None))
            run = record.read(self.choices)
        except ValueError as reason:
            is_syntax = isinstance(reason, json.JSONDecodeError)
            said = f"this is not JSON: {reason.args[0].partition(':')[0]}" if is_syntax else reason
            return record.fault(self.source.place(number), said)
        self.choices = self.choices._replace(shape=run.shape)
        return run

    def pattern(self, cells: int) -> str:
        keys, members = self._keys, [member[1] for member in _MEMBER.finditer(self.text)]
        is_plain = self.text.count("{") == 1 and len(set(members)) == len(members)
        if not is_plain or [name for name in members if name in keys.board] != keys.board:
            return ""

        def marked(member: re.Match[str]) -> str:
            name, colon, value = member.groups()
            strict = "" if value.startswith('"') else STRICT
            if name in keys.board:
                value = self.tile_pattern(value, cells // len(keys.board))
                value = value.replace(ONE_TILE, strict + ONE_TILE)
            elif name not in keys.goal and (not strict or value[0].isdigit()):
                value = strict + field_pattern(value, THE_ID if name == keys.id else ANY_FIELD)
            return f'"{name}"{colon}{value}'

        return _MEMBER.sub(marked, self.text)
