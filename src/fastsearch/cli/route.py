"""`fastsearch route`."""

import argparse
from itertools import groupby, islice
from typing import Any

from fastsearch._results.result import Status
from fastsearch.cli.arguments import add_output_options, add_search_options, add_text_options
from fastsearch.cli.console import say
from fastsearch.cli.output import refuse_loss
from fastsearch.cli.session import Session
from fastsearch.cli.spaces import add_space_options
from fastsearch.cli.trips import Trip, located, read_trips
from fastsearch.cli.work import Rows, Work

_CHUNK = 256
_WORTH_PREPARING = 1000  # queries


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
    add_text_options(parser)
    add_search_options(parser)
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    file, ends = located(arguments.file, arguments.ends, arguments.encoding)
    refuse_loss(arguments, [file, *ends[: len(ends) == 1]])
    with Session(arguments, "path", ("route", "routes")) as session:
        space, trips, origin = read_trips(file, ends, arguments)
        is_auto = session.is_auto(space)
        described = f"{origin.reading} (checksum {origin.checksum:08x})"
        session.begin(["start", "goal"], type(space), has_ids=False, file=described)
        first = list(islice(trips, _WORTH_PREPARING))
        if is_auto and len(first) == _WORTH_PREPARING:
            space = space.prepared(workers=arguments.workers, progress=arguments.progress)
        while first:
            for is_faulty, group in groupby(first, lambda trip: trip.fault is not None):
                _answer(session, space, list(group), is_faulty, is_auto)
            first = list(islice(trips, 16 * _CHUNK))
        code = session.finish(f"on {origin.reading}")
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
    chunk = _CHUNK if is_auto and len(trips) > 1 else None
    session.answer(
        Work(space, keys, None, inputs, lambda row: f"{starts[row]} to {shown[row]}", chunk)
    )
