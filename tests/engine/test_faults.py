"""Running out of memory, interrupts, forks and extremes. The library works after each."""

import _thread
import ast
import contextlib
import ctypes
import gc
import io
import itertools
import json
import os
import subprocess
import sys
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from permutation_puzzles import flips

import fastsearch
from fastsearch._core import problems
from fastsearch._core.containers.memory import fail_allocation
from fastsearch._core.threads import run_on_threads

HARDEST = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"
linux_only = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs Linux's own allocator",
)


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def line(number):
    return (number + 1, 1), (number - 1, 1)


def new_line():
    """Problems share their scratch memory, which a new process would not have yet."""
    for pool in problems._POOLS.values():
        pool._idle.clear()
    return fastsearch.Problem(line)


def lattice(side):
    cells = np.arange(side * side).reshape(side, side)
    tails = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    heads = np.concatenate([cells[1:].ravel(), cells[:, 1:].ravel()])
    costs = np.random.default_rng(1).integers(1, 99, len(tails))
    return fastsearch.Graph.from_arrays(tails, heads, costs, directed=False)


def field(side, costs=(1,)):
    generator = np.random.default_rng(1)
    cells = np.where(
        generator.random((side, side)) < 0.1, np.inf, generator.choice(costs, (side, side))
    )
    cells[0] = cells[:, -1] = 1
    return fastsearch.Grid(cells, neighbors=8)


def searches():
    """Between them, these use every container. Each makes its space anew."""
    fs, board = fastsearch, "8 6 7/2 5 4/3 0 1"
    wide = [*range(1, 13), 0, 13, 14, 16, 17, 18, 19, 15, 21, 22, 23, 24, 20]
    ends = np.random.default_rng(1).integers(400, size=(2, 500))
    for algorithm in "auto", "astar", "dijkstra", "idastar", "beam":
        options = {"algorithm": algorithm, "workers": 1} | (
            {"width": 50} if algorithm == "beam" else {}
        )
        yield lambda options=options: fs.Puzzle((3, 3)).solve(board, **options)
        yield lambda options=options: fs.Puzzle((3, 3)).solve_batch([board] * 2, **options)[1]
        yield lambda options=options: fs.Puzzle((5, 5)).solve(wide, **options)
        yield lambda options=options: new_line().solve(0, 40, **options)
        yield lambda options=options: lattice(3).solve(0, 8, **options)
        yield lambda options=options: field(4, (1, 2)).solve((0, 0), (3, 3), **options)
    yield lambda: fs.Puzzle((3, 3)).solve(board, algorithm="greedy", trace=True)
    yield lambda: fs.Puzzle((5, 5)).solve(wide, algorithm="hill-climbing")
    yield lambda: new_line().solve(0, 40, algorithm="hill-climbing", heuristic=(40).__sub__)
    yield lambda: fs.Puzzle((6, 6)).solve(fs.Puzzle((6, 6)).random(1, seed=1)[0], algorithm="quick")
    yield lambda: lattice(20).solve_batch(*ends, workers=1)[-1]
    yield lambda: lattice(20).solve_batch(0, ends[1], workers=1)[-1]
    yield lambda: lattice(20).prepared(workers=1).solve(0, 399)
    yield lambda: field(30).solve((0, 0), (29, 29))
    yield lambda: field(30).prepared(workers=1).solve((0, 0), (29, 29))


@pytest.mark.parametrize("search", list(searches()))
def test_each_allocation_may_fail(search):
    expected = search()
    for number in itertools.count(1):
        fail_allocation(number)
        try:
            with contextlib.suppress(MemoryError):
                result = search()
                assert result.cost == expected.cost or result.reason.startswith("max_memory")
        finally:
            was_not_reached = fail_allocation(0)
        if was_not_reached:
            break
    assert number > 1 or expected.generated == 0  # a table that is built already needs none
    assert search().cost == expected.cost


@linux_only
def test_a_cap_on_address_space():
    assert run_python(f"""
import resource, fastsearch as fs
fs.solve_batch(["123456708"] * 99, algorithm="astar")
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (200 << 20),) * 2)
print(fs.solve({HARDEST!r}, algorithm="astar").reason[:10])
print(*fs.solve_batch([{HARDEST!r}] * 2, algorithm="bfs").status)
print(fs.solve("123456708").moves)
""") == ["max_memory", "2", "2", "R"]


def long_operations():
    fs = fastsearch
    hard = fs.Puzzle((6, 6)).random(4, seed=1)
    for algorithm in "astar", "idastar", "dfid":
        yield lambda algorithm=algorithm: fs.solve(HARDEST, algorithm=algorithm)
    yield lambda: fs.solve(hard[0], algorithm="beam", width=10**7)
    yield lambda: fs.solve_batch(hard, algorithm="idastar")
    yield lambda: fs.solve_batch(hard, algorithm="astar", workers=1)
    yield lambda: fs.solve(hard[0])
    yield lambda: fs.solve_batch(fs.Puzzle((5, 5)).random(9, seed=1))
    yield lambda: fs.Problem(line).solve(0, None)
    yield lambda: fs.Problem(line, reversible=True).solve_batch([0, 1], 10**12)
    yield lambda: fs.reference.solve(HARDEST)
    yield lambda: fs.solve(hard[0], algorithm="anytime")
    yield lambda: fs.solve(HARDEST, heuristic=fs.batched(lambda rows: rows[:, 0] * 0), width=9999)
    yield lambda: fs.Puzzle(4).distances(HARDEST)
    yield lambda: fs.Permutations(flips(14), range(14)).distances(range(14))
    yield lambda: lattice(30).solve(0, 899, algorithm="dfid")
    yield lambda: lattice(200).solve_batch([0] * 10**5, 39_999, algorithm="dijkstra", paths=False)
    yield lambda: field(30).solve((0, 0), (29, 29), algorithm="dfid")


@pytest.mark.parametrize("operation", list(long_operations()))
def test_ctrl_c_stops_it_and_its_threads(ctrl_c, operation):
    threads = _thread._count()
    with ctrl_c(0.1):
        operation()
    for _ in range(1000):  # each takes a moment to exit
        if _thread._count() > threads:
            time.sleep(0.01)
    assert _thread._count() <= threads
    assert fastsearch.solve("123405786", algorithm="astar").cost == 2


def test_ctrl_c_at_any_call_while_threads_start_and_end_is_raised():
    def interrupt_a_call(frame, event, argument):
        if event == "call" and next(calls) == fatal:
            raise KeyboardInterrupt

    for fatal in itertools.count():
        calls, was_raised = itertools.count(), False
        sys.setprofile(interrupt_a_call)
        try:
            run_on_threads(lambda check: check(), 2, lambda: None)
        except KeyboardInterrupt:
            was_raised = True
        finally:
            sys.setprofile(None)
        assert was_raised == (next(calls) > fatal)
        if not was_raised:
            break
    assert fatal > 2


def repeatable_work():
    """Each gives the same answer every time, and keeps what it can for the next."""
    fs, puzzle = fastsearch, fastsearch.Puzzle((2, 4))
    boards = puzzle.random(20_000, seed=1)
    graph, grid = lattice(100), field(100, (1, 2))
    document = json.dumps(boards.tolist())
    ends = np.random.default_rng(1).integers(10_000, size=(2, 500))
    yield lambda: puzzle.solve_batch(boards).moves
    yield lambda: puzzle.best_moves(boards).tolist()
    yield lambda: puzzle.random(999, seed=1, depth=20).tolist()
    yield lambda: fs.read_boards(io.StringIO(document)).tolist()
    yield lambda: fs.check_consistent(puzzle, "hamming")
    yield lambda: fs.check_admissible(grid, "manhattan", (0, 0))
    yield lambda: graph.solve_batch(*ends).cost.tolist()
    yield lambda: lattice(100).prepared().solve(0, 9999).cost
    yield lambda: grid.prepared().solve((0, 0), (99, 99)).cost
    yield lambda: fs.Problem(line).solve(0, 9999)


@pytest.mark.parametrize("work", list(repeatable_work()))
def test_the_same_work_succeeds_after_ctrl_c(ctrl_c, work):
    expected = work()
    for delay in 0.005, 0.01, 0.02:
        with ctrl_c(delay):
            # Not a count of calls: work that keeps releasing the GIL can starve the timer.
            deadline = time.monotonic() + 60
            while time.monotonic() < deadline:
                work()
    assert work() == expected


@linux_only
def test_a_fork_after_a_threaded_batch():
    assert run_python("""
import os, fastsearch as fs
boards = fs.Puzzle().random(500, seed=1)
total = lambda: fs.solve_batch(boards, algorithm="astar", workers=2).cost.sum()
before = total()
if os.fork() == 0:
    os._exit(0 if total() == before else 1)
print(os.wait()[1], total() == before)
""") == ["0", "True"]


def test_a_batch_in_a_thread_that_outlives_the_main_one():
    assert run_python("""
import threading, fastsearch as fs
boards = fs.Puzzle().random(500, seed=1)
def job():
    threading.main_thread().join()
    print(fs.solve_batch(boards, algorithm="astar").solved.sum())
threading.Thread(target=job).start()
""") == ["500"]


@linux_only
def test_a_fork_while_another_thread_builds():
    assert run_python("""
import os, signal, threading, numpy as np, fastsearch as fs
from fastsearch._core.graphs import solver as graph_solver
from fastsearch._core.grids import preparation as tables
parent, arrived = os.getpid(), threading.Barrier(3)
def stall(module, name):
    real = getattr(module, name)
    def stalled(*arguments):
        if os.getpid() == parent:
            arrived.wait(), threading.Event().wait()
        return real(*arguments)
    setattr(module, name, stalled)
stall(graph_solver, "contract"), stall(tables, "make_bitmaps")
line = fs.Graph.from_arrays(np.arange(999), np.arange(1, 1000), directed=False)
ends = np.random.default_rng(1).integers(1000, size=(2, 999))
jobs = lambda: line.solve_batch(*ends), lambda: fs.Grid([[1, 1]]).solve((0, 0), (0, 1))
for job in jobs:
    threading.Thread(target=job, daemon=True).start()
arrived.wait(20)
if os.fork() == 0:
    signal.alarm(20)
    os._exit(not all(np.all(job().solved) for job in jobs))
print(os.wait()[1])
""") == ["0"]


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dfs", "idastar", "hill-climbing"])
def test_a_path_of_a_million_steps(algorithm):
    steps = 1_000_000
    nodes = np.arange(steps + 1)
    positions = np.column_stack([nodes, nodes * 0])
    graph = fastsearch.Graph.from_arrays(nodes[:-1], nodes[1:], directed=False, positions=positions)
    grid = fastsearch.Grid(np.ones((steps + 1, 1), bool))
    options = {"algorithm": algorithm} | (
        {} if algorithm in ("auto", "dfs") else {"heuristic": "manhattan"}
    )
    assert graph.solve(0, steps, **options).path == nodes.tolist()
    assert grid.solve((0, 0), (steps, 0), **options).cost == steps


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
def test_a_long_path_of_python_states(fs, algorithm):
    steps = 1_000_000 if fs is fastsearch else 20_000
    onward = fs.Problem(lambda number: [(number + 1, 1)])
    result = onward.solve(0, steps, algorithm=algorithm, heuristic=steps.__sub__)
    assert result.path == list(range(steps + 1))


def test_the_users_objects_are_let_go(fs):
    class Thing:
        def __call__(self, state):
            return 0

    graph, heuristic, state = fs.Graph.from_edges([(0, 1)], directed=True), Thing(), Thing()
    problem = fs.Problem(lambda state: [(1, 1)])
    watchers = weakref.ref(heuristic), weakref.ref(state)
    graph.solve(0, 1, heuristic=heuristic)
    kept = fs.solve_batch(["1230"], heuristic=heuristic)
    problem.solve(state, 1, heuristic=heuristic)
    del heuristic, state
    gc.collect()
    assert [watcher() for watcher in watchers] == [None, None]
    assert kept.moves == [""]


@linux_only
def test_searches_errors_and_interrupts_leak_nothing():
    class Usage(ctypes.Structure):
        _fields_ = [(f"field{number}", ctypes.c_size_t) for number in range(10)]

    usage = getattr(ctypes.CDLL(None), "mallinfo2", None) or pytest.skip("needs glibc 2.33")
    usage.restype = Usage
    chosen = [search for number, search in enumerate(searches()) if not 12 <= number < 24]

    def interrupt(state):
        raise KeyboardInterrupt

    def in_use_after(rounds):
        for _, search in itertools.product(range(rounds), chosen):
            search()
            with contextlib.suppress(KeyboardInterrupt):
                fastsearch.solve("123456708", heuristic=interrupt)
            with contextlib.suppress(ValueError):
                fastsearch.Problem(lambda state: [(1, 1), (2, -1)]).solve(0, 3, algorithm="dfid")
        gc.collect()
        now = usage()
        return now.field4 + now.field7, sys.getallocatedblocks()  # mapped, and on the heap

    # Caches fill once, while a leak shows in every stretch.
    least_bytes, least_objects = np.diff([in_use_after(10) for _ in range(4)], axis=0).min(axis=0)
    assert least_bytes < 10_000
    assert least_objects < 100


def test_importing_loads_nothing_heavier_than_numpy():
    code = "import sys,numpy; old = {*sys.modules}; import fastsearch; print(*{*sys.modules} - old)"
    packages = {name.partition(".")[0] for name in run_python(code)} - sys.stdlib_module_names
    assert {name for name in packages if "cython" not in name} <= {"fastsearch", "numpy"}


def test_the_reference_engine_imports_nothing_compiled():
    package = Path(fastsearch.__file__).parent
    for path in *package.glob("reference/*.py"), *package.glob("_spaces/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "_core" not in ast.unparse(node)
