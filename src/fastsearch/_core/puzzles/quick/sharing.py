"""Shares the layers of one beam among threads that last as long as it does."""

from collections.abc import Callable
from queue import SimpleQueue

from fastsearch._core.threads import run_on_threads


def share_layers(
    next_tasks: Callable[[], list[int]],
    run: Callable[[int], object],
    threads: int,
    on_tick: Callable[[], object],
) -> None:
    """Run every task of one layer after another, until `next_tasks` gives none.

    Whichever thread finishes a layer asks for the next. So none waits for another to wake, which
    on a busy machine takes longer than a layer does.
    """
    waiting: SimpleQueue[int | None] = SimpleQueue()
    countdown: list[int] = []  # `pop` is atomic, so just one thread gets its 0

    def begin_layer() -> None:
        tasks = next_tasks()
        countdown.extend(range(len(tasks)))
        for task in tasks:
            waiting.put(task)
        if not tasks:
            waiting.put(None)

    def work(check: Callable[..., object]) -> None:
        try:
            while (task := waiting.get()) is not None:
                check()
                run(task)
                if countdown.pop() == 0:
                    begin_layer()
        finally:
            waiting.put(None)  # each thread that ends wakes another

    begin_layer()
    run_on_threads(work, threads, on_tick)
