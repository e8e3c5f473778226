"""Batch results, threads, pickling and executors."""

import multiprocessing
import pickle
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import fastsearch
from fastsearch._spaces import executors as remote

BOARDS = ["123456708", "213456780", "123456780", "123405786", "812043765"]


def collatz(number):
    yield (3 * number + 1 if number % 2 else number // 2), 1


def tasks(fs, count):
    """A space of each kind, and the arguments of a batch in which some searches fail."""
    generator = np.random.default_rng(1)
    puzzle = fs.Puzzle((2, 3))
    boards = generator.permuted(np.tile(np.arange(6), (count, 1)), axis=1)
    graph = fs.Graph.from_edges(
        generator.integers(60, size=(150, 3)), directed=True, nodes=range(60)
    )
    grid = fs.Grid(generator.random((12, 12)) < 0.7, neighbors=8)
    return [
        (puzzle, boards),
        (graph, *generator.integers(60, size=(2, count))),
        (graph, generator.integers(60, size=count), {3, 5}),
        (grid, *generator.integers(12, size=(2, count, 2))),
        (fs.Problem(collatz), range(1, count + 1), 5),
    ]


def answers(batch):
    """All but the counts, which under `auto` are just the work done."""
    return [(result.status, result.reason, result.path, result.optimal) for result in batch]


def test_the_arrays(fs):
    batch = fs.solve_batch(BOARDS, algorithm="astar", max_cost=1)
    assert batch.status.tolist() == [0, 1, 0, 2, 1]
    np.testing.assert_equal(batch.cost, [1, np.inf, 0, np.nan, np.inf])
    assert batch.optimal.tolist() == [True, False, True, False, False]
    assert (batch.move_codes.tolist(), batch.offsets.tolist()) == ([2], [0, 1, 1, 1, 1, 1])
    assert batch.moves == ["R", None, "", None, None]
    assert (batch.expanded.dtype, batch.generated.dtype) == (np.int64, np.int64)
    assert list(map(bool, batch)) == [True, False, True, False, False]
    first = pd.DataFrame(batch.columns()).iloc[0]
    assert first.tolist() == ["SOLVED", 1, "R", True, 1, 4]
    assert repr(batch) == "BatchResult(2 SOLVED, 2 UNREACHABLE, 1 LIMIT)"


def test_without_paths(fs):
    for space, *ends in tasks(fs, 20):
        full, bare = space.solve_batch(*ends), space.solve_batch(*ends, paths=False)
        np.testing.assert_equal(bare.cost, full.cost)
        assert bare.offsets is bare.moves is bare.paths is bare[1:].states is bare[0].path is None


@pytest.mark.parametrize(
    "index", [slice(3, 15), slice(None, None, -3), slice(9, 2), [7, 0, 7], range(2), []]
)
def test_selecting(fs, index):
    for space, *ends in tasks(fs, 20):
        batch = space.solve_batch(*ends)
        assert list(batch[index]) == [batch[row] for row in np.arange(20)[index]]
        assert list(batch[~batch.solved]) == [result for result in batch if not result.solved]
        assert batch[-1] == batch[19]
        assert batch.paths == [result.path for result in batch]
        with pytest.raises(IndexError):
            batch[20]


def test_spaces_and_results_pickle(fs):
    for space, *ends in tasks(fs, 20):
        batch = space.solve_batch(*ends, heuristic="zero")
        space_again, batch_again, results = pickle.loads(pickle.dumps((space, batch, list(batch))))
        assert type(space_again) is type(space)
        assert list(space_again.solve_batch(*ends, heuristic="zero")) == list(batch)
        assert list(batch_again) == results == list(batch)
    pickle.dumps(fs.solve_batch(BOARDS, heuristic=lambda board: 0, max_expansions=9))


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dfs"])
def test_threads_change_nothing(algorithm):
    for space, *ends in tasks(fastsearch, 1500):

        def solve(workers, space=space, ends=ends):
            return answers(space.solve_batch(*ends, algorithm=algorithm, workers=workers))

        with ThreadPoolExecutor(4) as pool:
            first, *others = pool.map(solve, [1, 2, 8, None])
        assert others == [first] * 3


def test_a_batch_holds_at_most_64_bytes_a_board():
    puzzle = fastsearch.Puzzle((3, 3))
    boards = puzzle.random(500_000, seed=1)
    puzzle.solve_batch(boards)
    tracemalloc.start()
    batch = puzzle.solve_batch(boards.astype(int))
    assert batch.optimal.all()
    assert not batch.status.any()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 50 < held / len(boards) <= 64


def assert_executor_changes_nothing(fs, executor, count):
    for space, *ends in tasks(fs, count):
        assert answers(space.solve_batch(*ends, executor=executor)) == answers(
            space.solve_batch(*ends)
        )
        named = {"algorithm": "greedy", "paths": False}
        assert list(space.solve_batch(*ends, executor=executor, **named)) == list(
            space.solve_batch(*ends, **named)
        )
    assert len(fs.solve_batch([], executor=executor)) == 0


class Toll:
    def __call__(self, number):
        yield number + 1, self.cost


def test_a_process_pool(fs):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert_executor_changes_nothing(fs, executor, 60)
        toll = Toll()
        problem = fs.Problem(toll)
        for toll.cost in 1, 10:
            assert (
                problem.solve_batch([0] * 9, 3, executor=executor).cost.tolist()
                == [3 * toll.cost] * 9
            )
        with pytest.raises(ValueError, match="no value for"):
            fs.solve_batch(BOARDS, heuristic={}, executor=executor)


def test_a_dask_cluster():
    pytest.importorskip("distributed")
    from distributed import Client, LocalCluster

    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as cluster,
        Client(cluster) as client,
    ):
        assert_executor_changes_nothing(fastsearch, client.get_executor(), 40)
        line = fastsearch.Problem(lambda number: [(number + 1, 1)])
        assert line.solve_batch([0, 0], 2, executor=client).cost.tolist() == [2, 2]


class Forgetful(ThreadPoolExecutor):
    """Its worker loses the space now and then, as a new member of a cluster would lack it."""

    calls = 0

    def submit(self, function, /, *arguments):
        self.calls += 1
        if self.calls % 10 == 0:
            super().submit(remote._spaces.clear)
        return super().submit(function, *arguments)


def test_chunks_grow_and_a_worker_may_ask_for_the_space_again():
    puzzle = fastsearch.Puzzle((3, 3))
    boards = puzzle.random(300_000, seed=1)
    with Forgetful(1) as executor:
        batch = puzzle.solve_batch(boards, executor=executor)
    assert np.array_equal(batch.move_codes, puzzle.solve_batch(boards).move_codes)
    assert 10 < executor.calls < 1000


def test_progress_shows_only_when_asked_or_watched(fs, capsys):
    fs.solve_batch(BOARDS)
    assert capsys.readouterr() == ("", "")
    fs.solve_batch(BOARDS, progress=True)
    out, error = capsys.readouterr()
    assert (out, "solving" in error) == ("", True)


def test_a_space_whose_arrays_arrive_at_odd_addresses():
    for space, *ends in tasks(fastsearch, 20)[1:4]:
        buffers = []
        stored = pickle.dumps(space.prepared(), 5, buffer_callback=buffers.append)
        odd = [memoryview(b"x" + bytes(buffer))[1:] for buffer in buffers]
        loaded = pickle.loads(stored, buffers=odd)
        assert odd
        np.testing.assert_allclose(loaded.solve_batch(*ends).cost, space.solve_batch(*ends).cost)
