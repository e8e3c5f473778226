"""Lends searchers to single calls and to the threads of a batch."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.collector import PathCollector
from fastsearch._core.monitor import Monitor
from fastsearch._core.searcher import Batch, Searcher
from fastsearch._core.threads import popped, run_on_threads, worker_count
from fastsearch._model.algorithms import TRAITS
from fastsearch._model.engine import Boards, Ending, Outcome, Outcomes, Routes, Settled, States
from fastsearch._model.options import Options, as_dijkstra
from fastsearch._runtime.interrupts import holding_interrupt
from fastsearch._runtime.progress import Progress

Found = TypeVar("Found")
Chunk = tuple[int, int]
Tick = Callable[[Monitor], object]

IDLE_BYTES = 32 << 20
"""A searcher that has grown past this, and past its space's own size, is not kept."""

_ADVICE = "a timeout can limit this"
_CHUNKS_PER_THREAD = 128  # so that the threads finish close together


class Pool:
    """Searchers of one kind for one space. Any number of threads may use it at once.

    Args:
        grain: The fewest queries that are worth giving to a thread.
        space_size: How many states the space has, if scratch memory goes by that.
        advice: What a progress bar tells someone who waits for a single search.
        step_type: Of a batch's paths; by default, uint32 for routes and uint8 for boards.
    """

    def __init__(
        self,
        make: Callable[[], Searcher],
        grain: int = 1,
        space_size: int = 0,
        advice: str = _ADVICE,
        step_type: type | None = None,
    ) -> None:
        self._step_type = step_type
        self._make = make
        self._grain = grain
        self._idle_bytes = IDLE_BYTES + 64 * space_size
        self._advice = advice
        self._idle: list[Searcher] = []

    def solve(self, start: bytes | int, goals: Sequence[int], options: Options) -> Outcome:
        searcher = self.borrow(options)
        outcome = with_progress(
            searcher, options, searcher.solve, start, goals, advice=self._advice
        )
        self.give_back(searcher)
        return outcome

    def distances(self, starts: States | Boards, options: Options) -> Settled:
        """From distinct starts to everywhere. The searchers must be `BestFirst` loops."""
        searcher: Any = self.borrow(as_dijkstra(options))
        settled: Settled = with_progress(searcher, options, searcher.settle, starts)
        self.give_back(searcher)
        return settled

    def solve_batch(
        self, queries: Boards | Routes, options: Options, on_tick: Tick = lambda _: None
    ) -> Outcomes:
        """`on_tick` runs now and then on each searcher's thread, and may halt its row."""
        is_bounded = TRAITS[options.algorithm].keeps is not None
        batch, paths = Batch(queries, options.paths, is_bounded), None
        collector = None if batch.count <= self._grain else PathCollector(batch)
        progress = Progress(options.progress, "solving", batch.count, "searches")
        with holding_interrupt(), progress:
            if collector is None:
                paths = self._solve_whole(batch, options, progress, on_tick)
            else:
                self._solve_in_chunks(batch, collector, options, progress, on_tick)
        if paths is None:
            paths = (collector or PathCollector(batch)).joined()
        if not options.paths:
            return batch.outcomes
        step_type = self._step_type or (np.uint32 if isinstance(queries, Routes) else np.uint8)
        ending, cost, expanded, generated, offsets, _, bounds = batch.outcomes
        return Outcomes(ending, cost, expanded, generated, offsets, paths.view(step_type), bounds)

    def _solve_whole(
        self, batch: Batch, options: Options, progress: Progress, on_tick: Tick
    ) -> NDArray[np.uint8]:
        """For a few queries, sharing them out would take longer than they do."""

        def tick(monitor: Monitor) -> None:
            progress.reach(0)
            on_tick(monitor)

        searcher = self.borrow(options)
        searcher.monitor.on_tick = tick
        progress.reach(0)
        paths = searcher.solve_rows(batch, 0, batch.count)
        self.give_back(searcher)
        batch.sum_lengths(0, batch.count)
        return np.frombuffer(bytearray(paths), np.uint8)

    def _solve_in_chunks(
        self,
        batch: Batch,
        paths: PathCollector,
        options: Options,
        progress: Progress,
        on_tick: Tick,
    ) -> None:
        # The user's heuristic may not be safe to call from two threads.
        threads = 1 if callable(options.heuristic) else worker_count(options)
        size = max(self._grain, min(batch.count // (threads * _CHUNKS_PER_THREAD), 1024))
        chunks = [(at, min(at + size, batch.count)) for at in range(0, batch.count, size)]
        threads = min(threads, len(chunks))
        short = self._solve_chunks(batch, chunks, paths, threads, options, progress, on_tick)
        if short:  # with all the memory to itself a search may end, as it would on one thread
            self._solve_chunks(batch, sorted(short), paths, 1, options, progress, on_tick)

    def _solve_chunks(
        self,
        batch: Batch,
        chunks: list[Chunk],
        paths: PathCollector,
        threads: int,
        options: Options,
        progress: Progress,
        on_tick: Tick,
    ) -> list[Chunk]:
        """Returns the chunks in which a search ran out of its thread's share of the memory."""
        share = options
        if threads > 1:
            share = options._replace(max_memory=options.max_memory // threads)
        waiting, short = chunks[::-1], []
        before = batch.count - sum(end - begin for begin, end in chunks)
        done, slots = [0] * threads, list(range(threads))  # rows, by thread

        def work(check: Callable[..., object]) -> None:
            searcher, slot = self.borrow(share), slots.pop()
            searcher.monitor.on_tick = lambda monitor: (check(), on_tick(monitor))
            for begin, end in popped(waiting):
                check()
                steps = searcher.solve_rows(batch, begin, end)
                if threads > 1 and batch.has_ending(begin, end, Ending.MAX_MEMORY):
                    short.append((begin, end))
                    continue
                paths.add(begin, end, steps)
                done[slot] += end - begin
            self.give_back(searcher)

        run_on_threads(work, threads, lambda: progress.reach(before + sum(done)))
        return short

    def borrow(self, options: Options) -> Searcher:
        try:
            searcher = self._idle.pop()
        except IndexError:
            searcher = self._make()
        searcher.configure(options)
        return searcher

    def give_back(self, searcher: Searcher) -> None:
        """Not called after an error, so a searcher in an unknown state is never reused."""
        searcher.finish()
        if searcher.held_bytes <= self._idle_bytes:
            self._idle.append(searcher)


def with_progress(
    searcher: Searcher,
    options: Options,
    search: Callable[..., Found],
    *arguments: object,
    advice: str = _ADVICE,
) -> Found:
    """Call one of the searcher's methods, under a progress bar if it takes long."""
    with Progress(options.progress, "searching", None, "nodes") as progress:
        searcher.monitor.on_tick = partial(_report, progress, advice)
        return search(*arguments)


def _report(progress: Progress, advice: str, monitor: Monitor) -> None:
    progress.reach(monitor.work, f"bound {monitor.bound:g}; {advice}" if monitor.bound else advice)
