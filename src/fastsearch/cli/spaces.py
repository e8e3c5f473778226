"""Reads the graph or grid that a subcommand is given, and the states that are typed for it."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from fastsearch._compiled import Graph, Grid
from fastsearch._model.values import show
from fastsearch._spaces import inspection
from fastsearch.cli.arguments import open_input
from fastsearch.formats._graph_parts import AUTO, label_of
from fastsearch.formats._graphs import graph_of, is_xml, network_from
from fastsearch.formats._grids import is_grid, maze_from

_CELL = re.compile(r"[(\[]?\s*(-?[0-9]{1,12})\s*,\s*(-?[0-9]{1,12})\s*[)\]]?")


class LoadedSpace(NamedTuple):
    space: Graph | Grid
    reading: str  # how the file was read, for the summary
    checksum: int  # of its text
    starts: list[Any]  # those that a maze marks
    goals: set[Any]

    def state(self, text: str, what: str) -> Any:
        """The node or cell that was typed. `what` names it in the error if it is not there."""
        state = parsed_state(self.space, text)
        inspection.index_of(self.space, state, what)
        return state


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
    add("--walls", metavar="CHARACTERS", help="the characters, or one number, that are walls")


def read_space(file: str, typed: Sequence[str], arguments: argparse.Namespace) -> LoadedSpace:
    """The states that are `typed` after the file help to tell a grid from a graph."""
    says_graph = arguments.directed is not None or arguments.edge_weight != AUTO
    says_grid = arguments.neighbors or arguments.corners or arguments.walls
    if says_graph and says_grid:
        raise ValueError("--neighbors, --corners and --walls are for grids, and not for graphs")
    with open_input(file, arguments.encoding) as source:
        has_cells = bool(typed) and all(map(_CELL.fullmatch, typed))
        if not says_graph and not is_xml(source) and (says_grid or has_cells or is_grid(source)):
            corners: Any = arguments.corners or "avoid"
            grid, starts, goals = maze_from(
                source, arguments.neighbors, corners, arguments.walls, arguments.header, Grid
            )
            return LoadedSpace(grid, repr(grid), source.checksum, starts, goals)
        network = network_from(source, arguments.directed, arguments.edge_weight, arguments.header)
        graph = graph_of(network, Graph)
        named = f" with costs from {show(network.cost_name)}" if network.cost_name else ""
        reading = repr(graph) + (" where each edge costs 1" if network.costs is None else named)
        return LoadedSpace(graph, reading, source.checksum, [], set())


def parsed_state(space: Graph | Grid, text: str) -> Any:
    if isinstance(space, Graph):
        label = label_of(text)
        return text if label not in space and text in space else label
    if cell := _CELL.fullmatch(text):
        return int(cell[1]), int(cell[2])
    raise ValueError(f"{show(text)} is not a cell; write ROW,COLUMN, counted from 0")
