"""Reads queries on a graph: a table of starts and goals, or a DIMACS `.p2p` file."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from fastsearch._model.values import show
from fastsearch.formats._network import cost_rank
from fastsearch.formats._rows import first_lines, id_column, id_rank, plain_ids
from fastsearch.formats._source import FormatError, Source
from fastsearch.formats._tables import OddRow, Table, named_ends
from fastsearch.formats._values import FEWEST, INTEGER, is_number, take_plain_rows

ID_FLAGS = "say whether the first column has ids with --ids or --no-ids (ids= in Python)"

_QUERY = re.compile(r"\s*q\s+([0-9]{1,18})\s+([0-9]{1,18})\s*")
_PROBLEM = re.compile(r"\s*p\s+aux\s+sp\s+p2p\s+([0-9]{1,18})\s*")


class Queries(NamedTuple):
    """Rows that follow one another. Nodes are an array of integers, or a list of their texts."""

    lines: Sequence[int]
    starts: Any
    goals: Any
    ids: list[str] | None = None
    costs: Any = None
    map_name: str | None = None
    map_shape: tuple[int, int] | None = None


def node_queries(
    source: Source, is_node: Callable[[str], bool], has_ids: bool | None = None
) -> Iterator[Queries | FormatError]:
    """A faulty row gives its error in its place."""
    lines = first_lines(source)
    if any(_PROBLEM.fullmatch(line) or _QUERY.fullmatch(line) for line in lines) and (
        any(map(_PROBLEM.fullmatch, lines)) or not is_node("q")
    ):
        yield from _read_p2p(source)
        return

    def is_header(names: list[str], below: list[list[str]]) -> bool:
        is_numbered = names[:2] == ["0", "1"]  # by pandas
        return bool(below) and not any(
            is_node(name) or is_number(name) > is_numbered for name in names
        )

    table = Table(source, is_header)
    if not table.rows:
        raise source.error("there are no rows with two nodes in it")
    ends = named_ends(table.names) or _columns_of_nodes(table, is_node, has_ids)
    name = id_column(table.names, ends)
    if name is None and table.columns[0] < min(ends) and (has_ids or not table.names):
        name = table.columns[0]
    if table.names and not named_ends(table.names):
        source.notice(f"the starts and goals are {show([table.name(end) for end in ends])}")
    begun = False
    for rows in table.read(ends, [] if name is None else [name]):
        if not isinstance(rows, OddRow):
            starts, goals, *rest = rows.columns
            ids = _ids(source, rest[0]) if rest else None
            yield Queries(rows.lines, starts, goals, ids)
            begun = True
        elif (begun and source.has_more()) or any(map(is_node, rows.fields[not begun :])):
            yield source.error(rows.reason, rows.line)
        else:
            source.skip(rows.line, " ".join(rows.fields), "no query")


def _ids(source: Source, column: Any) -> list[str]:
    if isinstance(column, np.ndarray):
        return list(map(str, column.tolist()))
    return plain_ids(source, list(column), 0)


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
    while source.has_more():
        if plain := take_plain_rows(source, ["q", INTEGER, INTEGER], " "):
            count += len(plain[0])
            yield Queries(plain[0], plain[1][:, 0], plain[1][:, 1])
            continue
        for number, line in source.lines(FEWEST):
            if query := _QUERY.fullmatch(line):
                count += 1
                yield Queries([number], [query[1]], [query[2]])
            elif problem := _PROBLEM.fullmatch(line):
                claimed = int(problem[1])
            elif line.lstrip()[:1] not in "cC":
                yield source.error(f"{show(line)} is not 'q START GOAL' or a comment", number)
    if claimed not in (None, count):
        source.notice(f"the p line gives {claimed:,} queries, but there are {count:,}")
