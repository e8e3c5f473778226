"""`fastsearch route`."""

import argparse
import os
import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np

from fastsearch.cli.arguments import add_output_options, add_search_options, open_input
from fastsearch.cli.console import say
from fastsearch.cli.output import refuse_loss
from fastsearch.cli.session import Rows, Session, Work
from fastsearch.compiled import Graph, Grid
from fastsearch.formats.graph_parts import AUTO, label_of
from fastsearch.formats.graphs import graph_of, is_xml, network_from
from fastsearch.formats.grids import is_grid, maze_from
from fastsearch.formats.pairs import numbered_rows, settle_pairs
from fastsearch.formats.scenarios import Queries, stream_queries
from fastsearch.formats.source import FormatError, Source
from fastsearch.result import Status
from fastsearch.spaces import insides
from fastsearch.values import show

_CELL = re.compile(r"[(\[]?\s*(-?[0-9]{1,12})\s*,\s*(-?[0-9]{1,12})\s*[)\]]?")
_CHUNK = 256
_WORTH_PREPARING = 1000  # queries


class Trip(NamedTuple):
    start: Any
    goal: Any
    fault: str | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [START GOAL | QUERIES] [options]"
    add = parser.add_argument
    add("file", metavar="FILE", help="a map, a maze, a graph, or a .scen file beside its map")
    add(
        "ends",
        nargs="*",
        metavar="START GOAL | QUERIES",
        help="two nodes, or two cells as ROW,COLUMN, or a file of them; a maze may mark its own",
    )
    add_space_options(parser)
    add("--encoding", help="by default UTF-8, or what a byte-order mark says")
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the edges' first row has names",
    )
    add_search_options(parser)
    add_output_options(parser)


def add_space_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a graph").add_argument
    add("--directed", action="store_true", default=None, help="each edge leads one way")
    add("--undirected", action="store_false", dest="directed", help="each edge leads both ways")
    add(
        "--edge-weight", metavar="NAME", default=AUTO, help="the column or attribute with the costs"
    )
    add("--unweighted", action="store_const", const=None, dest="edge_weight", help="each costs 1")
    add = parser.add_argument_group("a grid").add_argument
    add("--neighbors", type=int, choices=[4, 8], help="by default 8 on a Moving AI map, else 4")
    add("--corners", choices=["avoid", "cut", "squeeze"], help="how a diagonal may pass a wall")
    add("--walls", metavar="CHARACTERS", help="the characters that are walls; the rest are open")


def run(arguments: argparse.Namespace) -> int:
    file, ends = located(arguments.file, arguments.ends, arguments.encoding)
    refuse_loss(arguments, [file, *ends[: len(ends) == 1]])
    with Session(arguments, "path", ("route", "routes")) as session:
        space, trips, setting = read_trips(file, ends, arguments)
        is_auto = session.is_auto(space)
        first = list(islice(trips, _WORTH_PREPARING))
        if is_auto and len(first) == _WORTH_PREPARING:
            space = space.prepared(workers=arguments.workers, progress=arguments.progress)
        session.begin(["start", "goal"], has_ids=False)
        while first:
            for is_faulty, group in groupby(first, lambda trip: trip.fault is not None):
                _answer(session, space, list(group), is_faulty, is_auto)
            first = list(islice(trips, 16 * _CHUNK))
        code = session.finish(f"on {setting}")
    result = session.last_result
    if session.tally.total() == 1 and result is not None and result.status == Status.UNREACHABLE:
        say(f"unreachable: {result.reason}")
    return code


def _answer(
    session: Session, space: Any, trips: list[Trip], is_faulty: bool, is_auto: bool
) -> None:
    starts, goals, faults = map(list, zip(*trips, strict=True))
    shown = [sorted(goal) if isinstance(goal, set) else goal for goal in goals]
    keys = {"start": session.style.states(starts), "goal": session.style.states(shown)}
    if is_faulty:
        for row, message in enumerate(faults):
            session.fail(message, {field: values[row : row + 1] for field, values in keys.items()})
        return

    def inputs(rows: Rows) -> tuple[list[Any], list[Any]]:
        if isinstance(rows, slice):
            return starts[rows], goals[rows]
        return [starts[row] for row in rows], [goals[row] for row in rows]

    # Which of several shortest paths `auto` returns may depend on the batch, so not on the clock.
    work = Work(space, keys, None, inputs, _CHUNK if is_auto and len(trips) > 1 else None)
    session.answer(work, len(session.kept(space, keys)))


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
) -> tuple[Any, Iterator[Trip], str]:
    """The graph or grid, the queries on it, and how it was read, for the summary."""
    if len(ends) > 2:
        raise ValueError("give a start and a goal, or one file of them; write a cell as ROW,COLUMN")
    says_graph = arguments.directed is not None or arguments.edge_weight != AUTO
    says_grid = arguments.neighbors or arguments.corners or arguments.walls
    if says_graph and says_grid:
        raise ValueError("--neighbors, --corners and --walls are for grids, and not for graphs")
    space: Graph | Grid
    marked: list[Trip] = []
    with open_input(file, arguments.encoding) as source:
        has_cells = len(ends) == 2 and all(map(_CELL.fullmatch, ends))
        if not says_graph and not is_xml(source) and (says_grid or has_cells or is_grid(source)):
            corners: Any = arguments.corners or "avoid"
            space, starts, goals = maze_from(
                source, arguments.neighbors, corners, arguments.walls, Grid
            )
            goal = goals if len(goals) > 1 else next(iter(goals), None)
            marked = [Trip(start, goal) for start in starts if goal]
            setting = repr(space)
        else:
            network = network_from(
                source, arguments.directed, arguments.edge_weight, arguments.header
            )
            space = graph_of(network, Graph)
            named = f" with costs from {show(network.cost_name)}" if network.cost_name else ""
            setting = repr(space) + (" where each edge costs 1" if network.costs is None else named)
    if len(ends) == 1:
        return space, _listed_trips(space, ends[0], arguments.encoding), setting
    if ends:
        trip = _checked(space, *(_state(space, end) for end in ends))
        if trip.fault:
            raise ValueError(trip.fault)
        return space, iter([trip]), setting
    if not marked:
        raise ValueError(f"{file} marks no start and goal; give them after it, or a file of them")
    return space, iter(marked), setting


def _state(space: Graph | Grid, text: str) -> Any:
    if isinstance(space, Graph):
        label = label_of(text)
        return text if label not in space and text in space else label
    if cell := _CELL.fullmatch(text):
        return int(cell[1]), int(cell[2])
    raise ValueError(f"{show(text)} is not a cell; write ROW,COLUMN, counted from 0")


def _checked(space: Graph | Grid, start: Any, goal: Any, place: str = "") -> Trip:
    try:
        insides.index_of(space, start, "the start")
        insides.index_of(space, goal, "the goal")
    except ValueError as reason:
        return Trip(start, goal, f"{place}{reason}")
    return Trip(start, goal)


def _listed_trips(space: Graph | Grid, file: str, encoding: str | None) -> Iterator[Trip]:
    with open_input(file, encoding) as source:
        yield from _cells(space, source) if isinstance(space, Grid) else _nodes(space, source)


def _nodes(graph: Graph, source: Source) -> Iterator[Trip]:
    pairs = settle_pairs(source)
    for number, fields in numbered_rows(source, pairs):
        ends = ("".join(fields[column : column + 1]) for column in (pairs.tail, pairs.head))
        start, goal = (_state(graph, end) for end in ends)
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
