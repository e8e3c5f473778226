"""How long Ctrl-C may have to wait, in each kind of long work.

A timer signal arrives every millisecond. The longest time between two runs of its handler is the
longest that a KeyboardInterrupt could have been held up.
"""

import contextlib
import json
import os
import signal
import tempfile
import time
from unittest import mock

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, Unavailable, duration, print_row
from benchmarks.inputs import joined, map_file, saved
from benchmarks.sweep.common import GENERATOR, field, lattice

HARDEST = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"
COLUMNS = ("longest wait",)
PATIENCE = 4  # seconds, after which the work is interrupted in earnest


def measure(name, work):
    if not hasattr(signal, "setitimer"):
        raise Unavailable("this system has no interval timer")
    times = [time.perf_counter()]

    def tick(*_):
        times.append(time.perf_counter())
        if times[-1] - times[0] > PATIENCE:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    with contextlib.suppress(KeyboardInterrupt):
        _kept = work()  # freeing the answer is no part of the work
    signal.setitimer(signal.ITIMER_REAL, 0)
    longest = np.diff([*times, time.perf_counter()]).max()
    print_row(name, duration(longest))


def puzzles():
    eight, fifteen = fs.Puzzle((3, 3)), fs.Puzzle((4, 4))
    many = eight.random(10_000_000, seed=SEED)
    some = many[:1_000_000].reshape(-1, 9).tolist()
    texts, batch = joined(some), eight.solve_batch(many)
    measure("4x4 astar", lambda: fs.solve(HARDEST, algorithm="astar"))
    measure("4x4 astar, on threads", lambda: fs.solve_batch([HARDEST] * 4, algorithm="astar"))
    measure("4x4 astar, traced", lambda: fs.solve(HARDEST, max_expansions=10**6, trace=True))
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, FASTSEARCH_CACHE=folder),
    ):
        measure("4x4 auto, building tables", lambda: fifteen.solve_batch(fifteen.random(200_000)))
        measure("5x5 random at a depth", lambda: fs.Puzzle((5, 5)).random(9999, depth=58))
        large = fs.Puzzle((16, 16)).random(500)
        measure("16x16 quick", lambda: fs.solve_batch(large, algorithm="quick"))
    measure("10,000,000 random boards", lambda: eight.random(len(many)))
    measure("10,000,000 boards from an array", lambda: eight.solve_batch(many))
    measure("their moves as strings", lambda: batch.moves)
    measure("their best_moves", lambda: eight.best_moves(many))
    measure("1,000,000 boards from lists", lambda: eight.solve_batch(some))
    measure("1,000,000 boards from text", lambda: eight.solve_batch(texts))
    measure("a check of 1,814,400 boards", lambda: fs.check_consistent(fs.Puzzle((2, 5)), None))


def routes():
    edges = lattice(2237)
    graph = fs.Graph.from_arrays(*edges, directed=True)
    measure("a Graph of 10,000,000 edges", lambda: fs.Graph.from_arrays(*edges, directed=False))
    measure("a route on it", lambda: graph.solve(0, len(graph) - 1))
    measure("preparing it", graph.prepared)
    measure("a check of it", lambda: fs.check_admissible(graph, None, len(graph) - 1))
    costs = GENERATOR.integers(1, 9, (5000, 5000))
    grid, smaller = fs.Grid(costs[:4000, :4000], 8), fs.Grid(costs[:1400, :1400], 8)
    measure("a Grid of 25,000,000 cells", lambda: fs.Grid(costs))
    measure("a route on 16,000,000 cells", lambda: grid.solve((0, 0), (3999, 3999)))
    measure("preparing them", grid.prepared)
    measure("a check of 1,960,000 cells", lambda: fs.check_admissible(smaller, None, (0, 0)))
    endless = fs.Problem(lambda number: ((number + 1, 1), (number - 1, 1)))
    measure("an endless Problem", lambda: endless.solve(0, None))


def files():
    boards = fs.Puzzle((3, 3)).random(1_000_000, seed=SEED).reshape(-1, 9)
    path = saved("boards", joined(boards) * 10)
    measure("reading 10,000,000 boards", lambda: fs.read_boards(path))
    path = saved("boards", [json.dumps(boards.tolist())])
    measure("reading a JSON document of 1,000,000", lambda: fs.read_boards(path))
    path = saved("edges", joined(np.column_stack(lattice(1000))))
    measure("reading 2,000,000 edges", lambda: fs.read_graph(path, directed=False))
    path = map_file(field(4000))
    measure("reading a map of 16,000,000 cells", lambda: fs.read_grid(path))


ROWS = [puzzles, routes, files]
