"""Runs work on several threads, so that Ctrl-C or an error in one stops them all."""

import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

from fastsearch.options import Options
from fastsearch.resources import usable_cores

_TICK = 0.05
_Work = TypeVar("_Work")


class Cancelled(Exception):
    """Unwinds a thread whose work is no longer wanted."""


def worker_count(options: Options) -> int:
    """More threads than cores would only share out the memory and the clock more thinly."""
    cores = usable_cores()
    return cores if options.workers is None else min(options.workers, cores)


def run_on_threads(
    work: Callable[[Callable[..., object]], object], threads: int, on_tick: Callable[[], object]
) -> None:
    """Call `work(check)` once on each thread. `work` must call `check` often, as `Watch` does.

    `on_tick` runs now and then, always on the calling thread.
    """
    if threads <= 1:
        work(lambda *_: on_tick())
        return
    # OpenMP would hang after a fork, and a pool that is kept would lose its threads in one.
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

    stop = threading.Event()

    def check(*_: object) -> None:
        if stop.is_set():
            raise Cancelled

    with ThreadPoolExecutor(threads, "fastsearch") as pool:
        try:
            running = {pool.submit(work, check) for _ in range(threads)}
            while running:
                done, running = wait(running, _TICK, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                on_tick()
        finally:
            stop.set()


def popped(chunks: list[_Work]) -> Iterator[_Work]:
    """Each chunk goes to one thread, since `pop` is atomic with or without the GIL."""
    while True:
        try:
            yield chunks.pop()
        except IndexError:
            return
