"""`quick`, and the search over a collection: failed allocations, Ctrl-C, forks and threads."""

import _thread
import contextlib
import itertools
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import fastsearch as fs
from fastsearch._core.containers.memory import fail_allocation
from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.policy import TablePolicy
from fastsearch._core.puzzles.optimal import stages
from fastsearch._core.puzzles.optimal.choosing_search import ChoosingSearch
from fastsearch._core.puzzles.optimal.pattern_stages import CollectionStage
from fastsearch._model.options import Options

SHARED_WIDTH = 16_000  # from which one board's beam runs on threads
NARROW = "0 5 3 2 1/9 4 8 7 6"
MIDDLING = "6 8 3 2 4/16 7 13 10 5/23 22 11 9 0/21 1 18 20 15/12 17 19 14 24"


@pytest.fixture(scope="module")
def small_collection():
    layout = Layout(5, 5, bytes([*range(1, 25), 0]))
    make = CollectionStage(layout, 24, 4, 20).build(Options(1 << 30))
    assert make.func is ChoosingSearch
    return make


@pytest.fixture(autouse=True)
def _every_5x5_has_it(monkeypatch, small_collection):
    monkeypatch.setattr(stages, "policy_for", lambda *_: TablePolicy(small_collection, list, 1))


def wide_beam(puzzle=None, **options):
    return (puzzle or fs.Puzzle((2, 5))).solve(
        NARROW, algorithm="quick", width=SHARED_WIDTH, **options
    )


def stalling_beam(puzzle=None, **options):
    board = fs.Puzzle((2, 12)).random(1, seed=1)[0]
    return (puzzle or fs.Puzzle((2, 12))).solve(board, algorithm="quick", width=1, **options)


def choosing(puzzle=None, **options):
    return (puzzle or fs.Puzzle(5)).solve(MIDDLING, **options)


SHAPES = {wide_beam: (2, 5), stalling_beam: (2, 12), choosing: (5, 5)}
each_search = pytest.mark.parametrize("search", SHAPES)


@pytest.mark.parametrize("search", [wide_beam, choosing])
def test_the_searches_are_long_enough_to_start_threads(search):
    assert search(workers=1).expanded > 50_000


@each_search
def test_each_allocation_may_fail(search):
    expected = search().moves
    for number in itertools.count(1):
        fail_allocation(number)
        try:
            with contextlib.suppress(MemoryError):
                result = search()
                assert result.moves == expected or result.reason.startswith("max_memory")
        finally:
            was_not_reached = fail_allocation(0)
        if was_not_reached:
            break
    assert number > 3


@each_search
def test_max_memory_gives_the_same_moves_or_none(search):
    results = [search(max_memory=1 << power) for power in (6, 12, 16, 20, 26)]
    assert results[0].reason.startswith("max_memory")
    assert {result.moves for result in results if result.solved} == {search().moves}
    assert all(result.solved or result.reason.startswith("max_memory") for result in results)


@each_search
def test_many_threads_share_one_puzzle(search):
    with ThreadPoolExecutor(6) as threads:
        results = list(threads.map(search, [fs.Puzzle(SHAPES[search])] * 6))
    assert {result.moves for result in results} == {search(workers=1).moves}


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@each_search
def test_a_fork_while_another_thread_searches(search):
    solve = partial(search, fs.Puzzle(SHAPES[search]))
    expected = solve().moves
    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(solve)
        if (child := os.fork()) == 0:
            try:
                signal.alarm(20)
                os._exit(solve().moves != expected)
            finally:
                os._exit(2)
    assert (os.waitpid(child, 0)[1], running.result().moves) == (0, expected)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("options", [{}, {"algorithm": "quick", "width": 10**6}])
def test_ctrl_c_stops_every_thread_and_spoils_nothing(ctrl_c, options, workers):
    puzzle, threads = fs.Puzzle(5), _thread._count()
    expected = puzzle.solve(MIDDLING, algorithm=options.get("algorithm", "auto")).moves
    with ctrl_c(0.1):
        puzzle.solve(puzzle.random(1, seed=8)[0], workers=workers, **options)
    for _ in range(1000):  # each takes a moment to exit
        if _thread._count() > threads:
            time.sleep(0.01)
    assert _thread._count() <= threads
    assert puzzle.solve(MIDDLING, algorithm=options.get("algorithm", "auto")).moves == expected
