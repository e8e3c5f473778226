"""`fastsearch compare`."""

import argparse
from itertools import islice
from typing import Any

from fastsearch.cli import solve
from fastsearch.cli.arguments import add_puzzle_options, add_search_options, search_options
from fastsearch.cli.console import say
from fastsearch.cli.spaces import add_space_options
from fastsearch.cli.trips import is_maze, read_trips
from fastsearch.explain import compare
from fastsearch.formats._tiles import Fault, Notice


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s BOARD | FILE [START GOAL] [options]"
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a board or a file with one; or a map, maze or graph, then a start and a goal",
    )
    parser.add_argument("--format", choices=["table", "markdown"], default="table")
    add_search_options(parser, comparing=True)
    add_puzzle_options(parser)
    solve.add_reading_options(parser)
    add_space_options(parser)


def run(arguments: argparse.Namespace) -> int:
    first, *ends = solve.joined_tiles(arguments.inputs)
    is_route = ends or arguments.walls or is_maze(first, arguments.encoding)
    space, *task = _route(first, ends, arguments) if is_route else _board(first, arguments)
    names: dict[str, Any] = {"algorithms": arguments.algorithms, "heuristics": arguments.heuristics}
    comparison = compare(space, *task, **names, **search_options(arguments))
    print(
        comparison.to_markdown(None) if arguments.format == "markdown" else comparison.to_text(None)
    )
    return 0


def _board(name: str, arguments: argparse.Namespace) -> tuple[Any, ...]:
    task: tuple[Any, ...] = ()
    for item in solve.items_of(name, arguments):
        if isinstance(item, Notice):
            say(item.message)
        elif isinstance(item, Fault):
            raise ValueError(item.message)
        elif task or len(item.boards) > 1:
            raise ValueError(f"{name} has several boards, and compare takes one")
        else:
            task = solve.puzzle_for(item.shape, arguments.goal), item.boards[0]
    return task


def _route(file: str, ends: list[str], arguments: argparse.Namespace) -> tuple[Any, ...]:
    space, trips, _ = read_trips(file, ends, arguments)
    chosen = list(islice(trips, 2))
    if len(chosen) != 1:
        raise ValueError("compare takes one start and one goal")
    if chosen[0].fault:
        raise ValueError(chosen[0].fault)
    return space, chosen[0].start, chosen[0].goal
