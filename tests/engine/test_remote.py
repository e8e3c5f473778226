"""What a batch on an executor keeps at Ctrl-C, and says of a slow chunk."""

import signal
from concurrent.futures import Executor, Future

import numpy as np
import pytest

import fastsearch
from fastsearch._model import patience


class Stalling(Executor):
    """Solves its first two chunks at once, and no other. Ctrl-C comes once they are collected."""

    def __init__(self):
        self.futures = []

    def submit(self, function, *arguments):
        self.futures.append(future := Future())
        if len(self.futures) <= 2:
            future.set_result(function(*arguments))
        elif len(self.futures) == 11:  # there is room for it only once both have been collected
            signal.raise_signal(signal.SIGINT)
        return future


@pytest.mark.parametrize("origins", [20, 400], ids=["shared", "apart"])
def test_ctrl_c_keeps_the_finished_chunks_in_their_rows(ctrl_c, origins):
    generator = np.random.default_rng(0)
    grid = fastsearch.Grid(generator.integers(1, 10, (40, 40)))
    starts = np.tile(generator.integers(0, 40, (origins, 2)), (4000 // origins, 1))
    goals = generator.integers(0, 40, (4000, 2))
    whole, executor = grid.solve_batch(starts, goals), Stalling()
    with ctrl_c(60):
        try:
            grid.solve_batch(starts, goals, executor=executor)
        except KeyboardInterrupt as interrupt:
            partial = interrupt.partial
            raise
    assert 2 <= partial.solved.sum() < len(partial) == len(whole)
    assert partial[partial.solved].paths == whole[partial.solved].paths
    assert all(future.cancelled() for future in executor.futures[2:10])


def test_a_slow_chunk_is_named(monkeypatch):
    monkeypatch.setattr(patience, "WARNING_SECONDS", 0)
    with pytest.warns(patience.SlowRowWarning, match="row 0 of"):
        fastsearch.solve_batch(["123456708"], executor=Stalling())
