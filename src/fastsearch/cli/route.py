"""`fastsearch route`."""

import argparse
from itertools import chain
from typing import Any

import numpy as np

from fastsearch._results.result import Status
from fastsearch._spaces import Graph
from fastsearch.cli.arguments import add_output_options, add_search_options, add_text_options
from fastsearch.cli.console import say
from fastsearch.cli.output import refuse_loss
from fastsearch.cli.session import Session
from fastsearch.cli.spaces import add_space_options
from fastsearch.cli.state_text import StateTexts
from fastsearch.cli.trips import Trips, located, plain_states, read_trips
from fastsearch.cli.work import Rows, Work

_CHUNK = 256
_PREPARED_CHUNK = 1 << 13  # on a graph, where a query then takes microseconds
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
    add("--ids", action=argparse.BooleanOptionalAction, help="whether the queries begin with an id")
    add_space_options(parser)
    add_text_options(parser)
    add_search_options(parser)
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    file, ends = located(arguments.file, arguments.ends, arguments.encoding)
    refuse_loss(arguments, [file, *ends[: len(ends) == 1]])
    with Session(arguments, "path", ("route", "routes")) as session:
        loaded, coming = read_trips(file, ends, arguments)
        first, count = [], 0
        while count < _WORTH_PREPARING and (trips := next(coming, None)):
            first.append(trips)
            count += len(trips.starts)
        described = f"{loaded.reading} (checksum {loaded.checksum:08x})"
        has_ids = any(trips.ids for trips in first)
        session.begin(["start", "goal"], type(loaded.space), has_ids, file=described)
        # Which shortest path `auto` returns may depend on the batch, so that must not be timed.
        chunk = _CHUNK if session.is_auto(loaded.space) and count > 1 else None
        if chunk and count >= _WORTH_PREPARING:
            loaded.space = loaded.space.prepared(
                workers=arguments.workers, progress=arguments.progress
            )
            chunk = _PREPARED_CHUNK if isinstance(loaded.space, Graph) else chunk
        texts: dict[type, StateTexts] = {}
        for trips in chain(first, coming):
            if trips.fault:
                keys = dict(
                    zip(["start", "goal"], map(session.style.states, trips[:2]), strict=True)
                )
                session.fail(trips.fault, keys, trips.ids[0] if trips.ids else None)
                continue
            space = loaded.for_starts(trips.starts)
            if space is not loaded.space:
                trips = Trips(plain_states(trips.starts), plain_states(trips.goals), trips.ids)
            if type(space) not in texts:
                texts[type(space)] = StateTexts(space, session.style)
            session.answer(_work(session, space, texts[type(space)], trips)._replace(chunk=chunk))
        code = session.finish(f"on {loaded.reading}")
    result = session.last_result
    if session.tally.total() == 1 and result is not None and result.status == Status.UNREACHABLE:
        say(f"unreachable: {result.reason}")
    return code


def _work(session: Session, space: Any, texts: StateTexts, trips: Trips) -> Work:
    starts, goals, ids, _ = trips
    if isinstance(goals[0], set):
        keys = {"goal": session.style.states(list(map(sorted, goals)))}
    else:
        keys = {"goal": texts.fields(goals)}

    def inputs(rows: Rows) -> tuple[Any, ...]:
        if isinstance(rows, slice) or isinstance(starts, np.ndarray):
            return starts[rows], goals[rows]
        return [starts[row] for row in rows], [goals[row] for row in rows]

    def name(row: int) -> str:
        return "{} to {}".format(*(plain_states(part)[0] for part in inputs([row])))

    return Work(space, {"start": texts.fields(starts)} | keys, ids, inputs, name, paths=texts.paths)
