"""`fastsearch distances`."""

import argparse
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from fastsearch._compiled import Graph, Grid
from fastsearch._results.distances import Distances, part_of
from fastsearch._spaces import inspection
from fastsearch.cli.arguments import (
    EDGE_WEIGHT_HINT,
    add_limit_options,
    add_output_options,
    add_text_options,
    open_input,
    search_options,
)
from fastsearch.cli.console import BAD_RECORDS, say
from fastsearch.cli.output import Output, refuse_loss
from fastsearch.cli.spaces import LoadedSpace, add_space_options, read_space
from fastsearch.cli.styles import STYLES, Columns, Csv
from fastsearch.cli.work import cost_texts

_BLOCK = 1 << 16  # records at a time


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a map, a maze or a graph")
    add("starts", nargs="*", metavar="START", help="nodes, cells as ROW,COLUMN, or a file of them")
    add("--weight", type=_no_weight, help=argparse.SUPPRESS)
    add("--reverse", action="store_true", help="the costs to the nearest start, not from it")
    add("--table", action="store_true", help="a record for each start and goal")
    add("--to", nargs="+", metavar="GOAL", help="the goals of --table; by default all")
    add_space_options(parser)
    add_text_options(parser)
    add_limit_options(parser.add_argument_group("the search").add_argument)
    add_output_options(parser, resumes=False)


def run(arguments: argparse.Namespace) -> int:
    if arguments.to and not arguments.table:
        raise ValueError("--to names the goals of a table; add --table")
    if arguments.reverse and arguments.table:
        raise ValueError("--reverse does not apply to --table; swap the starts with those of --to")
    refuse_loss(arguments, [arguments.file, *arguments.starts[:1], *(arguments.to or ())[:1]])
    typed = [text for text in arguments.starts if not os.path.isfile(text)]  # noqa: PTH113
    loaded = read_space(arguments.file, typed, arguments)
    space, options = loaded.space, search_options(arguments)
    starts = _states(loaded, arguments.starts, "the start", arguments.encoding) or loaded.starts
    if not starts:
        raise ValueError("give at least one START after the file")
    with Output(arguments) as output:
        style = STYLES[output.format]()
        if arguments.table:
            goals = _states(loaded, arguments.to or [], "the goal", arguments.encoding)
            goals = goals or inspection.states_at(space, inspection.open_states(space))
            table = space.distance_table(starts, goals, **options)
            _write(
                output,
                style,
                ["start", "goal", "status", "cost"],
                _pairs(starts, goals, table, style, arguments.max_cost is not None),
            )
            undecided = np.count_nonzero(np.isnan(table))
            limit = f"a limit left {undecided:,} undecided" if undecided else None
            summary = f"{np.count_nonzero(table < np.inf):,} of {table.size:,} pairs joined"
        else:
            field = space.distances(set(starts), reverse=arguments.reverse, **options)
            names = ["row", "column"] if isinstance(space, Grid) else ["node"]
            _write(output, style, [*names, "cost", "source"], _reached(space, field, style))
            limit = field.reason
            summary = f"{len(field):,} {'cells' if isinstance(space, Grid) else 'nodes'} reached"
    say(f"{summary} on {loaded.reading}" + (f"; {limit}" if limit else ""))
    return BAD_RECORDS if limit else 0


def _no_weight(text: str) -> None:
    raise argparse.ArgumentTypeError(EDGE_WEIGHT_HINT)


def _states(loaded: LoadedSpace, words: list[str], what: str, encoding: str | None) -> list[Any]:
    """One word may name a file with a state on each line, unless it is a node."""
    is_file = len(words) == 1 and os.path.isfile(words[0])  # noqa: PTH113, which takes long names
    if not is_file or (isinstance(loaded.space, Graph) and loaded.parsed(words[0]) in loaded.space):
        return [loaded.state(text, what) for text in words]
    with open_input(words[0], encoding) as source:
        states = [
            loaded.state(line.strip().strip('"'), f"{source.place(number)}: {what}")
            for number, line in source.lines()
            if line.strip()
        ]
        if not states:
            raise source.error("there is nothing in it")
    return states


def _write(output: Output, style: Csv, fields: list[str], blocks: Iterator[Columns]) -> None:
    output.write(style.header(fields))
    for columns in blocks:
        output.write(style.lines(columns))


def _reached(space: Graph | Grid, field: Distances, style: Csv) -> Iterator[Columns]:
    for begin in range(0, len(field), _BLOCK):
        states, costs, sources, choices = part_of(field, slice(begin, begin + _BLOCK))
        if isinstance(space, Grid):
            rows, columns = zip(*states, strict=True)
            where = {"row": list(map(str, rows)), "column": list(map(str, columns))}
        else:
            where = {"node": style.states(states)}
        source = np.array(style.states(sources), object)[choices].tolist()
        yield where | {"cost": cost_texts(costs, style), "source": source}


def _pairs(
    starts: list[Any], goals: list[Any], table: Any, style: Csv, is_capped: bool
) -> Iterator[Columns]:
    """Under `--max-cost`, a pair with no path so cheap may still be joined."""
    origins, ends = (np.array(style.states(states), object) for states in (starts, goals))
    for begin in range(0, table.size, _BLOCK):
        costs = table.ravel()[begin : begin + _BLOCK]
        rows, columns = np.divmod(np.arange(begin, begin + len(costs)), len(goals))
        where = {"start": origins[rows].tolist(), "goal": ends[columns].tolist()}
        statuses = np.array(
            style.words(["solved", "limit" if is_capped else "unreachable", "limit"]), object
        )
        status = statuses[np.isinf(costs) + 2 * np.isnan(costs)].tolist()
        yield where | {"status": status, "cost": cost_texts(costs, style)}
