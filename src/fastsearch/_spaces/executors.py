"""Spreads a batch or a table over an executor's workers: other processes, or other machines."""

import concurrent.futures
import queue
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model import ragged
from fastsearch._model.distance_table import Table, TableQuery
from fastsearch._model.engine import Outcomes, Routes
from fastsearch._model.options import Options
from fastsearch._model.outcomes import assembled
from fastsearch._model.patience import Patience
from fastsearch._runtime.interrupts import holding_interrupt
from fastsearch._runtime.locks import Lock
from fastsearch._runtime.pickling import aligned
from fastsearch._runtime.progress import Progress

CHUNK_SECONDS = 0.25
"""Long beside the cost of sending a chunk, and short beside a wait for the last one."""

FIRST_IN_FLIGHT = 8
MOST_IN_FLIGHT = 256
KEPT_SPACES = 2
MOST_CHUNK_ENTRIES = 1 << 19  # of a table, so that the chunks in flight take little memory

_spaces: dict[str, Any] = {}  # on a worker: by token, the last used last
_spaces_lock = Lock()


@dataclass(eq=False)
class Chunk:
    """Some rows, for `solve(space, queries, options)`. It is no tuple, which Dask would unpack."""

    solve: Callable[[Any, Any, Options], Any]
    token: str
    begin: int
    end: int
    queries: Any
    options: Options


def solve_chunk(chunk: Chunk, space: Any) -> tuple[Any, float] | None:
    """On a worker: the answer and the seconds that it took, or None to ask for the space.

    A worker keeps the space, and with it the tables that it has built for earlier chunks.
    """
    with _spaces_lock():
        space = _spaces.pop(chunk.token, space)
        if space is None:
            return None
        _spaces[chunk.token] = space
        while len(_spaces) > KEPT_SPACES:
            del _spaces[next(iter(_spaces))]
    began = time.perf_counter()
    answer = chunk.solve(space, aligned(chunk.queries), aligned(chunk.options))
    return answer, time.perf_counter() - began


def solve_remotely(space: Any, token: str, queries: Any, options: Options) -> Outcomes:
    plan = _for_workers(options)

    def spread(queries: Any, group_ends: NDArray[np.int64] | None) -> Outcomes:
        """No chunk splits a group of queries that share a search, as each part would repeat it."""
        count = len(queries.starts if isinstance(queries, Routes) else queries)
        if not count:
            return space._solve_here(queries, plan)  # type: ignore[no-any-return]

        def cut(begin: int, end: int) -> Chunk:
            if group_ends is not None:
                end = int(group_ends[group_ends.searchsorted(end)])
            return Chunk(
                type(space)._solve_here, token, begin, end, _rows(queries, begin, end), plan
            )

        parts: dict[int, Outcomes] = {}
        # In groups, the rows are not in the user's order.
        warn = Patience(options, queries).warn_if_slow if group_ends is None else None
        with holding_interrupt():
            _spread(space, count, cut, parts.__setitem__, options, warn)
        return assembled(parts, queries, options.paths)

    if isinstance(queries, Routes) and options.algorithm == "auto" and options.method is not None:
        return space._solver.solve_in_groups(spread, queries, options.method)  # type: ignore[no-any-return]
    return spread(queries, None)


def fill_remotely(
    space: Any,
    token: str,
    solve: Callable[[Any, TableQuery, Options], Table],
    table: Table,
    query: TableQuery,
    options: Options,
) -> None:
    plan = _for_workers(options)

    def cut(begin: int, end: int) -> Chunk:
        end = min(end, begin + max(MOST_CHUNK_ENTRIES // table.shape[1], 8))
        return Chunk(solve, token, begin, end, query.part(begin, end), plan)

    def take(begin: int, rows: Table) -> None:
        table[begin : begin + len(rows)] = rows

    _spread(space, len(table), cut, take, options, None)


def _for_workers(options: Options) -> Options:
    if isinstance(options.executor, getattr(concurrent.futures, "InterpreterPoolExecutor", ())):
        raise TypeError(
            "an InterpreterPoolExecutor cannot run a batch, since NumPy does not load in a "
            "subinterpreter; leave out executor to use every core, or pass a ProcessPoolExecutor"
        )
    # The executor's workers already share out the cores.
    return options._replace(executor=None, progress=False, workers=options.workers or 1)


def _spread(
    space: Any,
    count: int,
    cut: Callable[[int, int], Chunk],
    take: Callable[[int, Any], None],
    options: Options,
    warn: Callable[[range, float], None] | None,
) -> None:
    """`cut` makes a chunk of about the rows given, and `take` gets its first row and its answer.

    Uses only `submit`, since the rest of Dask's executor differs from the standard one.
    """
    executor: Any = options.executor
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    in_flight: dict[Any, Chunk] = {}
    sent, done, answers, size = 0, 0, 0, 1
    oldest, since = None, 0.0

    def submit(chunk: Chunk, with_space: bool) -> None:
        future = executor.submit(solve_chunk, chunk, space if with_space else None)
        in_flight[future] = chunk
        future.add_done_callback(finished.put)

    def warn_if_slow() -> None:
        """Times a chunk from when it is the oldest, since until then it may be in a queue."""
        nonlocal oldest, since
        if (chunk := next(iter(in_flight.values()))) is not oldest:
            oldest, since = chunk, time.monotonic()
        if warn is not None:
            warn(range(chunk.begin, chunk.end), time.monotonic() - since)

    with Progress(options.progress, "solving", count, "searches") as progress:
        try:
            while done < count:
                window = min(FIRST_IN_FLIGHT + answers, MOST_IN_FLIGHT)
                while sent < count and len(in_flight) < window:
                    submit(chunk := cut(sent, min(sent + size, count)), not answers)
                    sent = chunk.end
                chunk = in_flight.pop(future := _next(finished, warn_if_slow))
                if (answer := future.result()) is None:
                    submit(chunk, with_space=True)
                    continue
                take(chunk.begin, answer[0])
                done, answers = done + chunk.end - chunk.begin, answers + 1
                size = _next_size(chunk.end - chunk.begin, answer[1], size, count - sent)
                progress.reach(done)
        finally:
            for future in in_flight:
                future.cancel()


def _next(finished: "queue.SimpleQueue[Any]", on_tick: Callable[[], None]) -> Any:
    while True:
        on_tick()
        try:
            return finished.get(timeout=0.1)  # on Windows, Ctrl-C does not end a wait
        except queue.Empty:
            continue


def _next_size(rows: int, seconds: float, size: int, remaining: int) -> int:
    """Follow the last chunk's pace, but shrink near the end so that all finish together."""
    fitting = int(rows * CHUNK_SECONDS / max(seconds, 1e-6))
    return max(min(fitting, 2 * size, max(remaining // 16, fitting // 16)), 1)


def _rows(queries: Any, begin: int, end: int) -> Any:
    if not isinstance(queries, Routes):
        return queries[begin:end]
    # The chunk takes only its own goals, and a shared set once.
    lengths = np.diff(queries.spans[begin:end]).ravel()
    old_ends = np.where(lengths, queries.spans[begin:end, 1], 0)
    old_ends, firsts, kinds = np.unique(old_ends, return_index=True, return_inverse=True)
    offsets = ragged.offsets_of(lengths[firsts])
    goals = queries.goals[ragged.positions(old_ends - lengths[firsts], lengths[firsts])]
    spans = np.column_stack([offsets[kinds], offsets[kinds + 1]])
    return Routes(queries.starts[begin:end], goals, spans)
