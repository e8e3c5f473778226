"""Tables whose rows each have two nodes: the edges of a graph, or queries on one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from fastsearch.formats.graph_parts import (
    AUTO,
    COST_NAMES,
    Costs,
    Network,
    are_integers,
    check_size,
    cost_column,
    label_of,
    sign_of_costs,
    unread_costs,
)
from fastsearch.formats.source import Source
from fastsearch.formats.tables import (
    data_rows,
    first_lines,
    is_comment,
    is_empty,
    name_words,
    next_row,
    split_fields,
    usual_delimiter,
)
from fastsearch.values import show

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

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else str(column + 1)


def _is_number(text: str) -> bool:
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
        tail, head = _find(names, _TAILS), _find(names, _HEADS)
        if tail is None or head is None or tail == head or any(map(_is_number, names)):
            continue
        # Nodes may be named start and goal too, but then other rows have them.
        others = {field for fields in rows if fields != names for field in fields}
        if header or others.isdisjoint([names[tail], names[head]]):
            _move_past(source, sample[top])
            return Pairs(delimiter, names, tail, head, rows[top + 1 :])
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
    is_edge = len(fields) > 1 and (_is_number(fields[0]) or _has_known_node(fields, below))
    return len(fields) != width and bool(below) and not is_edge


def _is_header(names: list[str], below: list[list[str]]) -> bool:
    """For names that we do not know: words over numbers, or the numbers that pandas writes."""
    columns = [[row[index] for row in below if len(row) > index] for index in range(len(names))]
    is_numeric = [bool(column) and all(map(_is_number, column)) for column in columns]
    has_words = bool(below) and not any(_is_number(field) for row in below for field in row[:2])
    if names[:3] == ["", "0", "1"] or (names[:2] == ["0", "1"] and has_words):
        return True
    is_known = len(names) > 2 and not set(name_words(names[2])).isdisjoint(COST_NAMES)
    is_edge = _has_known_node(names, below)
    return is_known or (any(is_numeric) and not is_edge and not any(map(_is_number, names)))


def _move_past(source: Source, row: tuple[int, str]) -> None:
    source.take(row[0] + row[1].count("\n") + 1 - source.number)


def numbered_rows(source: Source, pairs: Pairs) -> Iterator[tuple[int, list[str]]]:
    """The rest of the table, a row at a time."""
    while (row := _next_fields(source, pairs)) is not None:
        if row[1]:
            yield row


def _next_fields(source: Source, pairs: Pairs) -> tuple[int, list[str]] | None:
    number, row = source.number, next_row(source.peek())
    if row is None:
        return None
    source.take(1 + row.count("\n"))
    fields = _fields(row, pairs.delimiter)
    if is_comment(row) or is_empty(row):
        return number, []
    return number, [] if fields == pairs.names else fields


def _batches(
    source: Source, pairs: Pairs, wanted: list[int], width: int
) -> Iterator[tuple[Sequence[int], list[list[str]]]]:
    """Line numbers, and the wanted columns, for many rows at a time."""
    mark = re.escape(pairs.delimiter or " ")
    field = rf"[^{mark}\s\"#%`/{{]"
    field += rf"[^{mark}\n\"]*+" if pairs.delimiter else "++"
    regular = re.compile(rf"(?:(?=\w){field}(?:{mark}{field}){{{width - 1}}}\n)++")
    header = (pairs.delimiter or " ").join(pairs.names) + "\n"
    while next(source.peek(), None) is not None:
        end = source.buffer.rindex(b"\n") + 1
        text = source.buffer[source.at : end].decode(errors="surrogateescape")
        last = source.number + text.count("\n")
        if regular.fullmatch(text) and not (pairs.names and header in text):
            numbers = range(source.number, last)
            source.take_to(end)
            cells = text[:-1].replace("\n", pairs.delimiter or " ").split(pairs.delimiter or " ")
            yield numbers, [cells[column::width] for column in wanted]
            continue
        rows = []
        while source.number < last and (row := _next_fields(source, pairs)):
            if len(row[1]) > width:
                reason = f"the row has {len(row[1])} columns, but those before it have {width}"
                raise source.error(reason, row[0])
            rows += [row] if row[1] else []
        padded = [fields + [""] * (width - len(fields)) for _, fields in rows]
        yield [number for number, _ in rows], [[row[at] for row in padded] for at in wanted]


def _cost_index(source: Source, pairs: Pairs, weight: str | None, width: int) -> int | None:
    others = [index for index in range(width) if index not in (pairs.tail, pairs.head)]
    names = {pairs.name(index): index for index in reversed(others)}
    if weight is None:
        return None
    if not pairs.names and weight == AUTO and len(others) == 1:
        return others[0]
    numeric = [
        name
        for name, index in reversed(names.items())
        if any(_is_number(fields[index]) for fields in pairs.rows if index < len(fields))
    ]
    chosen = cost_column(source, weight, list(reversed(names)), numeric)
    return None if chosen is None else names[chosen]


def _doubts(pairs: Pairs, cost: int | None, width: int) -> dict[int, re.Pattern[str]]:
    """The unused columns that may yet turn out to have the costs, and what would show it."""
    used = {pairs.tail, pairs.head, cost, None if pairs.name(0) else 0}  # 0 is pandas' index
    chosen = None if cost is None else pairs.name(cost)
    signs = {at: sign_of_costs(pairs.name(at), chosen) for at in range(width) if at not in used}
    return {at: sign for at, sign in signs.items() if sign}


def read_edge_list(source: Source, weight: str | None, header: bool | None) -> Network:
    pairs = settle_pairs(source, header)
    widths = Counter(map(len, pairs.rows))
    width = max(len(pairs.names) or max(widths, key=widths.__getitem__), pairs.head + 1)
    cost = _cost_index(source, pairs, weight, width)
    # Gephi says in a column whether each edge is directed.
    kind = next((at for at, name in enumerate(pairs.names) if name.lower() == "type"), None)
    wanted = [pairs.tail, pairs.head, *(index for index in (cost, kind) if index is not None)]
    chosen = None if cost is None else pairs.name(cost)
    doubts = _doubts(pairs, cost, width) if weight == AUTO else {}
    wanted[2:2] = doubts
    index_of: defaultdict[str, int] = defaultdict(count().__next__)
    parts, costs, edges = [], Costs(source, pairs.delimiter), 0
    kinds: set[str] = set()
    for numbers, (tails, heads, *rest) in _batches(source, pairs, wanted, width):
        names = list(chain.from_iterable(zip(tails, heads, strict=True)))
        if "" in names:
            raise source.error("an edge needs two nodes", numbers[names.index("") // 2])
        for column, sign in doubts.items():
            if sign.search("\n".join(values := rest.pop(0))):
                at = next(at for at, value in enumerate(values) if sign.search(value))
                name = pairs.name(column) or str(column + 1)
                raise source.error(unread_costs(name, values[at], chosen), numbers[at])
        parts.append(np.fromiter(map(index_of.__getitem__, names), np.uint32, len(names)))
        if cost is not None:
            costs.add(rest[0], numbers)
        kinds.update(map(str.lower, set(rest[-1])) if kind is not None else ())
        edges += len(numbers)
        check_size(source, len(index_of), edges)
    if not edges:
        raise source.error("there are no edges in it")
    texts = list(index_of)
    source.checked_text("\n".join(texts))
    if tagged := re.search(r"^[#%].*", "\n".join(texts), re.MULTILINE):
        raise source.error(
            f"the node {show(tagged[0])} starts as a comment does, so its own rows would be skipped"
        )
    labels: list[Any] = list(map(int if are_integers(texts) else label_of, texts))
    directed = {"directed": True, "undirected": False}.get(kinds.pop()) if len(kinds) == 1 else None
    ends = np.concatenate(parts)
    found = None if cost is None else costs.finish()
    cost_name = chosen if pairs.names else None
    return Network(ends[::2], ends[1::2], found, directed, labels, cost_name=cost_name)
