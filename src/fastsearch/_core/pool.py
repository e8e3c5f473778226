"""Lends searchers to single calls and to the threads of a batch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.searcher import Batch, Searcher
from fastsearch._core.threads import run_on_threads, worker_count
from fastsearch._core.watch import Watch
from fastsearch.engine import Boards, Ending, Outcome, Outcomes, Routes
from fastsearch.options import Options
from fastsearch.progress import Progress

IDLE_BYTES = 32 << 20
"""A searcher that has grown past this, and past its space's own size, is not kept."""

_CHUNKS_PER_THREAD = 128  # so that the threads finish close together


class Pool:
    """Searchers of one kind for one space. Any number of threads may use it at once.

    Args:
        grain: The fewest queries that are worth giving to a thread.
        space_size: How many states the space has, if scratch memory goes by that.
        advice: What a progress bar tells someone who waits for a single search.
    """

    def __init__(
        self, make: Callable[[], Searcher], grain: int = 1, space_size: int = 0, advice: str = ""
    ) -> None:
        self._make = make
        self._grain = grain
        self._idle_bytes = IDLE_BYTES + 64 * space_size
        self._advice = advice
        self._idle: list[Searcher] = []

    def solve(self, start: bytes | int, goals: Sequence[int], options: Options) -> Outcome:
        searcher = self.borrow(options)
        outcome = solve_with_progress(searcher, start, goals, options, self._advice)
        self.give_back(searcher)
        return outcome

    def solve_batch(self, queries: Boards | Routes, options: Options) -> Outcomes:
        batch = Batch(queries, options.paths)
        outcomes = batch.outcomes
        # The user's heuristic may not be safe to call from two threads.
        threads = 1 if callable(options.heuristic) else worker_count(options)
        size = max(self._grain, min(batch.count // (threads * _CHUNKS_PER_THREAD), 1024))
        chunks = [(at, min(at + size, batch.count)) for at in range(0, batch.count, size)]
        threads = min(threads, len(chunks)) or 1
        paths = self._solve_chunks(batch, chunks, threads, options)
        if threads > 1 and outcomes.ending.max() == Ending.MAX_MEMORY:
            # With all the memory to itself a search may still end, as it would on one thread.
            short = np.unique(np.flatnonzero(outcomes.ending == Ending.MAX_MEMORY) // size).tolist()
            again = self._solve_chunks(batch, [chunks[at] for at in short], 1, options)
            for at, steps in zip(short, again, strict=True):
                paths[at] = steps
        if outcomes.offsets is None:
            return outcomes
        np.cumsum(outcomes.offsets, out=outcomes.offsets)
        step_type = np.uint32 if isinstance(queries, Routes) else np.uint8
        return outcomes._replace(steps=_joined(paths).view(step_type))

    def _solve_chunks(
        self, batch: Batch, chunks: list[tuple[int, int]], threads: int, options: Options
    ) -> list[bytes]:
        share = options._replace(max_memory=options.max_memory // threads)
        paths = [b""] * len(chunks)
        done = [0] * threads  # rows, by thread
        slots = list(range(threads))
        waiting = list(range(len(chunks)))[::-1]

        def work(check: Callable[..., object]) -> None:
            searcher, slot = self.borrow(share), slots.pop()
            searcher.watch.on_tick = check
            for number in _popped(waiting):
                check()
                begin, end = chunks[number]
                paths[number] = searcher.solve_rows(batch, begin, end)
                done[slot] += end - begin
            self.give_back(searcher)

        total = sum(end - begin for begin, end in chunks)
        with Progress(options.progress, "solving", total, "searches") as progress:
            run_on_threads(work, threads, lambda: progress.reach(sum(done)))
        return paths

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


def solve_with_progress(
    searcher: Searcher, start: bytes | int, goals: Sequence[int], options: Options, advice: str
) -> Outcome:
    with Progress(options.progress, "searching", None, "nodes") as progress:
        searcher.watch.on_tick = partial(_report, progress, advice)
        return searcher.solve(start, goals)


def _report(progress: Progress, advice: str, watch: Watch) -> None:
    progress.reach(watch.work, f"bound {watch.bound:g}; {advice}" if watch.bound else advice)


def _popped(numbers: list[int]) -> Iterator[int]:
    """Each number goes to one thread, since `pop` is atomic with or without the GIL."""
    while True:
        try:
            yield numbers.pop()
        except IndexError:
            return


def _joined(pieces: list[bytes]) -> NDArray[np.uint8]:
    """Into NumPy's memory, which comes in huge pages."""
    return np.concatenate([np.frombuffer(piece, np.uint8) for piece in pieces or [b""]])
