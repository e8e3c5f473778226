"""Runs work on several threads, so that Ctrl-C or an error in one stops them all."""

import _thread
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

from fastsearch._core.monitor import OutOfTime
from fastsearch._model.options import Options
from fastsearch._runtime.locks import lock_for
from fastsearch._runtime.resources import usable_cores

_TICK = 0.05
_Work = TypeVar("_Work")


class Cancelled(Exception):
    """Unwinds a thread whose work is no longer wanted."""


def let_others_run(monitor: object) -> None:
    """Entering Python code hands over the GIL or, with none, lets another thread pause this one."""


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
    # `Thread` and `Event` are Python code, in which Ctrl-C is lost or becomes a RuntimeError.
    is_stopped = False
    ends: SimpleQueue[BaseException | None] = SimpleQueue()
    busy = [threading.Lock() for _ in range(threads)]

    def check(*_: object) -> None:
        if is_stopped:
            raise Cancelled

    def run(lock: threading.Lock) -> None:
        with lock:
            try:
                check()
                work(check)
            except BaseException as error:
                ends.put(error)
            else:
                ends.put(None)

    running = 0
    try:
        # The system may refuse a thread, as may an interpreter whose main thread has ended.
        with suppress(RuntimeError):
            for lock in busy:
                _thread.start_new_thread(run, (lock,))
                running += 1
        if not running:
            run_on_threads(work, 1, on_tick)
        while running:
            on_tick()
            try:
                error = ends.get(timeout=_TICK)
            except Empty:
                continue
            if error is not None:
                raise error
            running -= 1
    finally:
        is_stopped, interrupt = True, None
        while busy:  # even through Ctrl-C, since the caller may read what the threads write
            try:
                with busy[-1]:
                    del busy[-1]
            except KeyboardInterrupt as late:
                interrupt = late
        if interrupt is not None:
            raise interrupt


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
