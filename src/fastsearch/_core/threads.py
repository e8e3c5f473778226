"""Runs work on several threads, so that Ctrl-C or an error in one stops them all."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from fastsearch._core.watch import OutOfTime
from fastsearch.locks import lock_for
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
    """Call `work(check)` on up to `threads` threads. It must call `check` often.

    `on_tick` runs now and then, always on the calling thread.
    """
    if threads <= 1:
        work(lambda *_: on_tick())
        return
    # OpenMP would hang after a fork, and a pool that is kept would lose its threads in one.
    stop = threading.Event()
    errors: list[BaseException] = []

    def check(*_: object) -> None:
        if stop.is_set():
            raise Cancelled

    def run(done: threading.Event) -> None:
        try:
            work(check)
        except BaseException as error:
            errors.append(error)
            stop.set()
        finally:
            done.set()

    made: dict[threading.Thread, threading.Event] = {}
    started: list[threading.Event] = []
    try:
        # The system may refuse a thread, as may an interpreter whose main thread has ended.
        with suppress(RuntimeError):
            for _ in range(threads):
                done = threading.Event()
                thread = threading.Thread(target=run, args=[done], name="fastsearch")
                made[thread] = done  # first, since Ctrl-C may come in `start`
                thread.start()
                started.append(done)
        if not started:
            run_on_threads(work, 1, on_tick)
        for done in started:
            on_tick()
            while not done.wait(_TICK):  # Ctrl-C in `join` would mark a running thread as ended
                on_tick()
    finally:
        stop.set()
        for thread, done in made.items():
            while thread.ident is not None and not done.is_set():
                with suppress(KeyboardInterrupt):  # a second one: the caller may read the results
                    done.wait()
            if done.is_set():
                thread.join()
    if errors:
        raise errors[0]


@contextmanager
def locked_by(deadline: float, key: object) -> Iterator[None]:
    """Hold `lock_for(key)`, or raise OutOfTime if another thread has it until the deadline."""
    lock, seconds = lock_for(key), max(deadline - time.monotonic(), 0)
    if seconds < threading.TIMEOUT_MAX:
        if not lock.acquire(timeout=seconds):
            raise OutOfTime
        lock.release()
    with lock:  # unlike `acquire`, this cannot be left held by Ctrl-C
        yield


def popped(chunks: list[_Work]) -> Iterator[_Work]:
    """Each chunk goes to one thread, since `pop` is atomic with or without the GIL."""
    while True:
        try:
            yield chunks.pop()
        except IndexError:
            return
