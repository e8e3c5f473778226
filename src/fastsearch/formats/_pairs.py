"""Tables whose rows each have two nodes: the edges of a graph, or queries on one."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastsearch.formats._graph_parts import (
    names_costs,
)
from fastsearch.formats._source import Source
from fastsearch.formats._tables import (
    data_rows,
    first_lines,
    is_comment,
    is_empty,
    name_words,
    next_row,
    split_fields,
    usual_delimiter,
)

_TAILS = re.compile("source|from|src|start|origin|tail|u|node1|parent")
_HEADS = re.compile("target|to|dst|dest|destination|end|goal|head|v|node2|child")
_NUMBER = re.compile(
    r"[-+]?[0-9.,\s]*[0-9][0-9.,\s]*([eE][-+]?[0-9]+)?|[-+]?inf|nan", re.IGNORECASE
)
_NETWORKX_DATA = re.compile(r"\{(?:'weight': ([^,{}]+))?\}\s*$")


class Pairs(NamedTuple):
    """The layout of the table. The source is at its first row of data."""

    delimiter: str
    names: list[str]  # empty with no header
    tail: int
    head: int
    rows: list[list[str]]  # the first ones
    is_named: bool = False  # the header says which columns hold the ends

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else str(column + 1)


def is_number(text: str) -> bool:
    return len(text) < 400 and _NUMBER.fullmatch(text) is not None


def _fields(row: str, delimiter: str) -> list[str]:
    """NetworkX ends a row with the edge's attributes, as a Python dictionary."""
    return split_fields(_NETWORKX_DATA.sub(r"\1", row) if "{" in row else row, delimiter)


def _find(names: list[str], wanted: re.Pattern[str]) -> int | None:
    """The column whose name says that it holds one end, with as little else as can be."""
    words = [name_words(name) for name in names]
    cores = [[word for word in parts if word not in ("node", "id", "vertex")] for parts in words]
    for index, (parts, core) in enumerate(zip(words, cores, strict=True)):
        if wanted.fullmatch("".join(core)) or wanted.fullmatch(
            "".join(parts).removesuffix("nodeid")
        ):
            return index
    found = [
        at for at, core in enumerate(cores) if len(core) == 2 and any(map(wanted.fullmatch, core))
    ]
    return found[0] if len(found) == 1 else None


def settle_pairs(source: Source, header: bool | None = None) -> Pairs:
    sample = data_rows(first_lines(source))
    delimiter = usual_delimiter([row for _, row in sample])
    rows = [_fields(row, delimiter) for _, row in sample]
    widths = Counter(len(fields) for fields in reversed(rows) if len(fields) > 1)
    if not widths:
        raise source.error("there are no rows with two nodes in it")
    width = widths.most_common(1)[0][0]
    for top, names in enumerate(rows[:8] if header is not False else []):
        if any(map(is_number, names)):
            continue
        tail, head = _find(names, _TAILS), _find(names, _HEADS)
        if tail is None or head is None or tail == head:
            continue
        # Nodes may be named start and goal too, but then other rows have them.
        others = {field for fields in rows if fields != names for field in fields}
        if header or others.isdisjoint([names[tail], names[head]]):
            _move_past(source, sample[top])
            return Pairs(delimiter, names, tail, head, rows[top + 1 :], is_named=True)
    top = next(at for at in range(len(rows)) if not _is_title(rows[at], rows[at + 1 :], width))
    names = rows[top]
    if header is None:
        header = _is_header(names, rows[top + 1 :])
    if header or top:
        _move_past(source, sample[top if header else top - 1])
    first = int(header and not names[0] and len(names) > 2)  # after the index that pandas adds
    return Pairs(delimiter, names if header else [], first, first + 1, rows[top + header :])


def _has_known_node(fields: list[str], below: list[list[str]]) -> bool:
    return not {*fields[:2]}.isdisjoint(field for row in below for field in row[:2])


def _is_title(fields: list[str], below: list[list[str]], width: int) -> bool:
    is_edge = len(fields) > 1 and (is_number(fields[0]) or _has_known_node(fields, below))
    return len(fields) != width and bool(below) and not is_edge


def _is_header(names: list[str], below: list[list[str]]) -> bool:
    """For names that we do not know: words over numbers, or the numbers that pandas writes."""
    columns = [[row[index] for row in below if len(row) > index] for index in range(len(names))]
    is_numeric = [bool(column) and all(map(is_number, column)) for column in columns]
    has_words = bool(below) and not any(is_number(field) for row in below for field in row[:2])
    if names[:3] == ["", "0", "1"] or (names[:2] == ["0", "1"] and has_words):
        return True
    is_known = len(names) > 2 and names_costs(names[2])
    is_edge = _has_known_node(names, below)
    return is_known or (any(is_numeric) and not is_edge and not any(map(is_number, names)))


def _move_past(source: Source, row: tuple[int, str]) -> None:
    source.take(row[0] + row[1].count("\n") + 1 - source.number)


def numbered_rows(source: Source, pairs: Pairs) -> Iterator[tuple[int, list[str]]]:
    """The rest of the table, a row at a time."""
    while (row := next_fields(source, pairs)) is not None:
        if row[1]:
            yield row


def next_fields(source: Source, pairs: Pairs) -> tuple[int, list[str]] | None:
    number, row = source.number, next_row(source.peek())
    if row is None:
        return None
    source.take(1 + row.count("\n"))
    fields = _fields(row, pairs.delimiter)
    if is_comment(row) or is_empty(row):
        return number, []
    return number, [] if fields == pairs.names else fields
