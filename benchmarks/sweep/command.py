"""The command, against a script that does the same with the API, NumPy and `csv`.

Each is a new process, so small inputs time the start-up.
"""

import os
import subprocess
import sys

import numpy as np

import fastsearch as fs
from benchmarks.harness import SCRATCH, SEED
from benchmarks.inputs import joined, map_file, saved
from benchmarks.sweep.common import GENERATOR, field, lattice, random_scenarios

SCRIPT = "import csv, sys, numpy as np, fastsearch as fs; write = csv.writer(sys.stdout).writerows"


def case(name, words, script):
    # An installed package has its bytecode, but a checkout may not.
    folder = SCRATCH / "bytecode"
    cached = os.environ | {"PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}

    def python(*arguments):
        command = sys.executable, *map(str, arguments)
        return lambda: subprocess.run(command, capture_output=True, check=True, env=cached)

    ours = python("-m", "fastsearch", *words)
    return f"the command, {name}", ours, python("-c", f"{SCRIPT}; {script}", *words[1:])


def puzzles(count):
    path = saved("boards", joined(fs.Puzzle((3, 3)).random(count, seed=SEED).reshape(count, 9)))
    solved = "batch = fs.solve_batch(np.loadtxt(sys.argv[1], np.uint8, ndmin=2))"
    for style in "csv", "jsonl", "table":
        yield case(
            f"solve, {count:,} to {style}",
            ["solve", path, "--format", style],
            f"{solved}; write(zip(open(sys.argv[1]), batch.status, batch.cost, batch.moves))",
        )
    drawn = f"write(fs.Puzzle().random({count}).reshape(-1, 9).tolist())"
    yield case(f"random, {count:,}", ["random", count], drawn)


def pairs(count):
    boards = joined(fs.Puzzle((3, 3)).random(2 * count, seed=SEED).reshape(-1, 9))
    yield case(
        f"solve, {count:,} pairs",
        ["solve", saved("pairs", boards), "--pairs"],
        "pairs = np.loadtxt(sys.argv[1], np.uint8).reshape(-1, 2, 9); "
        "write([fs.solve(start, goal=goal).moves] for start, goal in pairs)",
    )


def routes(side, count):
    written = "write(zip(batch.cost, (' > '.join(map(str, path or ())) for path in batch.paths)))"
    edges = saved("edges.txt", joined(np.column_stack(lattice(side))))
    pairs = saved("pairs.txt", joined(GENERATOR.integers(side * side, size=(count, 2))))
    yield case(
        f"route, {count:,} on a graph of {side * side:,} nodes",
        ["route", edges, pairs, "--undirected"],
        "edges, ends = (np.loadtxt(name, int) for name in sys.argv[1:3]); "
        f"batch = fs.Graph.from_edges(edges, directed=False).solve_batch(*ends.T); {written}",
    )
    passable = field(side)
    yield case(
        f"route, {count:,} on a {side}x{side} map",
        ["route", map_file(passable), random_scenarios(passable, count)],
        "ends = np.loadtxt(sys.argv[2], int, skiprows=1, usecols=(5, 4, 7, 6)); "
        f"batch = fs.read_grid(sys.argv[1]).solve_batch(ends[:, :2], ends[:, 2:]); {written}",
    )


def cases():
    for count in 1, 200_000:
        yield from puzzles(count)
    yield from pairs(2_000)
    for side, count in (10, 2), (10, 30_000), (200, 900), (200, 3_000):
        yield from routes(side, count)
    script = "[fs.solve(sys.argv[1], algorithm=name) for name in ('greedy', 'astar', 'bfs', 'dfs')]"
    yield case("compare", ["compare", "8 6 7/2 5 4/3 0 1"], script)
