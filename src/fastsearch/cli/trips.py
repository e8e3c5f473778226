"""Reads the space and the queries that `route` and `compare` are given."""

import argparse
import os
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np

from fastsearch._compiled import Graph, Grid
from fastsearch._model.values import show
from fastsearch._spaces import inspection
from fastsearch.cli.arguments import open_input
from fastsearch.cli.spaces import LoadedSpace, parsed_state, read_space
from fastsearch.formats._columns import id_rank
from fastsearch.formats._graph_parts import names_costs
from fastsearch.formats._grids import is_grid
from fastsearch.formats._pairs import Pairs, numbered_rows, settle_pairs
from fastsearch.formats._scenarios import Queries, stream_queries
from fastsearch.formats._source import FormatError, Source


class Trip(NamedTuple):
    start: Any
    goal: Any
    fault: str | None = None


def located(file: str, ends: list[str], encoding: str | None) -> tuple[str, list[str]]:
    """A scenario on its own names its map, which is looked for beside it."""
    path = Path(file)
    if path.suffix.lower() != ".scen" or ends:
        return file, ends
    with open_input(file, encoding) as source:
        names = (found.map_name for found in stream_queries(source) if isinstance(found, Queries))
        name = PureWindowsPath(next(names, None) or path.stem).name
    for beside in path.parent / name, path.with_suffix(""):
        if beside.is_file():
            return str(beside), [file]
    raise ValueError(f"{name} is not beside {file}; give both, as in: fastsearch route MAP {file}")


def is_maze(file: str, encoding: str | None) -> bool:
    """Whether a file that could hold a board holds a drawing. A pipe cannot be read twice."""
    if not os.path.isfile(file):  # noqa: PTH113, which takes long names
        return False
    with open_input(file, encoding) as source:
        return not re.search(r"[0-9]", source.opening()) and is_grid(source)


def read_trips(
    file: str, ends: list[str], arguments: argparse.Namespace
) -> tuple[Any, Iterator[Trip], LoadedSpace]:
    """The graph or grid, the queries on it, and where it came from."""
    if len(ends) > 2:
        raise ValueError("give a start and a goal, or one file of them; write a cell as ROW,COLUMN")
    origin = read_space(file, ends if len(ends) == 2 else [], arguments)
    space, goals = origin.space, origin.goals
    goal = goals if len(goals) > 1 else next(iter(goals), None)
    marked = [Trip(start, goal) for start in origin.starts if goal]
    if len(ends) == 1:
        return space, _listed_trips(space, ends[0], arguments.encoding), origin
    if ends:
        trip = _checked(space, *(parsed_state(space, end) for end in ends))
        if trip.fault:
            raise ValueError(trip.fault)
        return space, iter([trip]), origin
    if not marked:
        raise ValueError(f"{file} marks no start and goal; give them after it, or a file of them")
    return space, iter(marked), origin


def _checked(space: Graph | Grid, start: Any, goal: Any, place: str = "") -> Trip:
    try:
        inspection.index_of(space, start, "the start")
        inspection.index_of(space, goal, "the goal")
    except ValueError as reason:
        return Trip(start, goal, f"{place}{reason}")
    return Trip(start, goal)


def _listed_trips(space: Graph | Grid, file: str, encoding: str | None) -> Iterator[Trip]:
    with open_input(file, encoding) as source:
        yield from _cells(space, source) if isinstance(space, Grid) else _nodes(space, source)


def _with_columns_of_nodes(graph: Graph, source: Source, pairs: Pairs) -> Pairs:
    """Under names that we do not know, the first two columns may be an order and its start."""
    if pairs.is_named or len(pairs.names) < 3:
        return pairs

    def holds_nodes(column: int) -> bool:
        found = [
            parsed_state(graph, row[column]) in graph for row in pairs.rows if column < len(row)
        ]
        return 2 * sum(found) > len(found)

    columns = list(filter(holds_nodes, range(len(pairs.names))))
    if len(columns) > 2:
        columns = [at for at in columns if not _is_about_a_trip(pairs.names[at])]
    if len(columns) != 2:
        raise source.error(
            f"it is not clear which of {show(pairs.names)} hold the ends; name them start and goal"
        )
    return pairs._replace(tail=columns[0], head=columns[1])


def _is_about_a_trip(name: str) -> bool:
    return id_rank(name) is not None or names_costs(name)


def _nodes(graph: Graph, source: Source) -> Iterator[Trip]:
    pairs = _with_columns_of_nodes(graph, source, settle_pairs(source))
    for number, fields in numbered_rows(source, pairs):
        ends = ("".join(fields[column : column + 1]) for column in (pairs.tail, pairs.head))
        start, goal = (parsed_state(graph, end) for end in ends)
        yield _checked(graph, start, goal, f"{source.place(number)}: ")


def _cells(grid: Grid, source: Source) -> Iterator[Trip]:
    for queries in stream_queries(source):
        if isinstance(queries, FormatError):
            yield Trip("", "", str(queries))
            continue
        for line, ends in zip(queries.lines, np.asarray(queries.ends).tolist(), strict=True):
            start, goal, place = tuple(ends[:2]), tuple(ends[2:]), f"{source.place(line)}: "
            if queries.map_shape in (None, grid.shape):
                yield _checked(grid, start, goal, place)
            else:
                theirs, ours = (
                    "x".join(map(str, shape or ())) for shape in (queries.map_shape, grid.shape)
                )
                yield Trip(start, goal, f"{place}this is for a {theirs} map, not {ours}")
