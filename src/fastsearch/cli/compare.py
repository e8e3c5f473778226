"""`fastsearch compare`."""

import argparse
from itertools import islice
from typing import Any

from fastsearch.cli import boards
from fastsearch.cli.arguments import add_puzzle_options, add_search_options, search_options
from fastsearch.cli.spaces import add_space_options
from fastsearch.cli.trips import is_maze, plain_states, read_trips
from fastsearch.explain import compare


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
    boards.add_reading_options(parser)
    add_space_options(parser)


def run(arguments: argparse.Namespace) -> int:
    first, *ends = boards.joined_tiles(arguments.inputs)
    is_route = ends or arguments.walls or is_maze(first, arguments.encoding)
    space, *task = _route(first, ends, arguments) if is_route else _board(first, arguments)
    names: dict[str, Any] = {"algorithms": arguments.algorithms, "heuristics": arguments.heuristics}
    comparison = compare(space, *task, **names, **search_options(arguments))
    print(
        comparison.to_markdown(None) if arguments.format == "markdown" else comparison.to_text(None)
    )
    return 0


def _board(name: str, arguments: argparse.Namespace) -> tuple[Any, ...]:
    items = boards.items_of(name, arguments, boards.settle_goal(arguments))
    run = boards.only_board(name, items, "compare")
    return boards.puzzle_for(run.shape, run.goal or arguments.goal), run.boards[0]


def _route(file: str, ends: list[str], arguments: argparse.Namespace) -> tuple[Any, ...]:
    loaded, coming = read_trips(file, ends, arguments)
    found = list(islice(coming, 2))
    if len(found) != 1 or len(found[0].starts) != 1:
        raise ValueError("compare takes one start and one goal")
    starts, goals, _, fault = found[0]
    if fault:
        raise ValueError(fault)
    return loaded.for_starts(starts), plain_states(starts)[0], plain_states(goals)[0]
