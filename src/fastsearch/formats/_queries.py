"""Reads queries: a table of starts and goals, a DIMACS `.p2p` file or a Moving AI scenario."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from fastsearch._model.values import show
from fastsearch.formats._dimacs import QUERY, claim, dimacs_rows, is_dimacs
from fastsearch.formats._network import cost_rank
from fastsearch.formats._rows import data_rows, first_lines, id_column, id_rank, plain_ids
from fastsearch.formats._source import FormatError, Source
from fastsearch.formats._tables import OddRow, Rows, Table, named_ends
from fastsearch.formats._values import is_number, texts_of

ID_FLAGS = "say whether the first column has ids with --ids or --no-ids (ids= in Python)"


class Queries(NamedTuple):
    """Rows that follow one another. Nodes are an array of integers, or a list of their texts."""

    lines: Sequence[int]
    starts: Any
    goals: Any
    ids: list[str] | None = None
    costs: Any = None
    map_name: str | None = None
    map_shape: tuple[int, int] | None = None


def ids_in(source: Source, rows: Rows, column: int | None) -> list[str] | None:
    return (
        None if column is None else plain_ids(source, texts_of(rows.columns[column]), rows.lines[0])
    )


def node_queries(
    source: Source, is_node: Callable[[str], bool], has_ids: bool | None = None
) -> Iterator[Queries | FormatError]:
    """A faulty row gives its error in its place."""
    lines = list(filter(str.strip, first_lines(source)))
    if is_dimacs(lines, QUERY) and (
        not is_node("q") or any(re.match(r"p\s+aux", line) for line in lines)
    ):
        yield from _read_p2p(source)
        return

    def is_header(names: list[str], below: list[list[str]]) -> bool:
        is_numbered = names[:2] == ["0", "1"]  # by pandas
        return bool(below) and not any(
            is_node(name) or is_number(name) > is_numbered for name in names
        )

    # Nodes may have the names of columns, such as u and v.
    pairs = [re.split(r"[\s,;|]+", row.strip()) for _, row in data_rows(lines)[:8]]
    is_query = any(
        len(pair) == 2 and all(map(is_node, pair)) and named_ends(pair) for pair in pairs
    )
    is_bare = is_query and all(map(is_node, pairs[0]))
    table = Table(source, is_header, False if is_bare else None)
    if not table.rows:
        raise source.error("there are no rows with two nodes in it")
    start, goal = ends = named_ends(table.names) or _columns_of_nodes(table, is_node, has_ids)
    name = id_column(table.names, ends)
    if name is None and table.columns[0] < min(ends) and (has_ids or not table.names):
        name = table.columns[0]
    if table.names and not named_ends(table.names):
        source.notice(f"the starts and goals are {show([table.name(end) for end in ends])}")
    begun = False
    for rows in table.read(ends, [*ends, *[name] * (name is not None)]):
        if isinstance(rows, Rows):
            yield Queries(
                rows.lines, rows.columns[start], rows.columns[goal], ids_in(source, rows, name)
            )
            begun = True
        elif (begun and source.has_more()) or any(map(is_node, rows.fields[not begun :])):
            yield source.error(rows.reason, rows.line)
        else:
            source.skip(rows.line, " ".join(rows.fields), "no query")


def _columns_of_nodes(
    table: Table, is_node: Callable[[str], bool], has_ids: bool | None
) -> tuple[int, int]:
    """Under names that we do not know, the first two columns may be an id and the start."""
    columns = table.columns
    if len(columns) > 2 and has_ids is not None:
        columns = columns[has_ids:][:2]
    if len(columns) > 2:
        columns = [
            at
            for at in columns
            if 2 * sum(map(is_node, table.sample(at))) > len(table.rows)
            and not (table.names and id_rank(table.names[at]) is not None)
            and cost_rank(table.name(at)) is None
        ]
    if len(columns) != 2:
        names = show([table.name(at) for at in table.columns])
        raise table.source.error(
            f"of the columns {names}, the start and goal may be the first two or the next two; "
            f"name them start and goal, or {ID_FLAGS}"
        )
    return columns[0], columns[1]


def _read_p2p(source: Source) -> Iterator[Queries | FormatError]:
    claimed, count = None, 0
    for rows in dimacs_rows(source, QUERY):
        if not isinstance(rows, OddRow):
            count += len(rows.lines)
            yield Queries(rows.lines, *rows.columns[1:])
        elif counts := claim(rows):
            claimed = counts[1]
        else:
            yield source.error(rows.reason, rows.line)
    if claimed not in (None, count):
        source.notice(f"the p line gives {claimed:,} queries, but there are {count:,}")
