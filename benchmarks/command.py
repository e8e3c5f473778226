"""The command, timed from outside, and the readers of files."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import fastsearch as fs
from benchmarks.harness import SEED, Unavailable, race_calls, report
from benchmarks.inputs import joined, public

COMMAND = [Path(sys.executable).with_name("fastsearch")]
EIGHT = fs.Puzzle((3, 3))

# A child's peak memory starts from its parent's, so a small parent measures it.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(*words, env=None):
    return subprocess.run(words, capture_output=True, text=True, check=True, env=env).stdout


@cache
def random_lines(count):
    boards = EIGHT.random(count, seed=SEED).reshape(count, 9)
    return boards, joined(boards)


def one_board():
    # An installed package has its bytecode, as NumPy does, but a checkout may not.
    with tempfile.TemporaryDirectory() as folder:
        cached = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        solve = *COMMAND, "solve", "8 6 7/2 5 4/3 0 1"
        (record, answer), (table, drawing), (theirs, _) = race_calls(
            lambda: run(*solve, env=cached),
            lambda: run(*solve, "--format", "table", env=cached),
            lambda: run(sys.executable, "-c", "import numpy", env=cached),
            rounds=5,
        )
    assert ",solved,31," in answer
    assert "31: " in drawing
    report("one board from the shell", record, theirs, "`import numpy`")
    report("the same, drawn as on a terminal", table, theirs, "`import numpy`")


def to_csv(work, header, line_of):
    boards, lines = random_lines(1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        source, solved, copy = (Path(folder, name) for name in ("boards", "ours.csv", "theirs.csv"))
        source.write_text(header + "\n".join(map(line_of, range(len(lines)), lines)))
        command = *COMMAND, "solve", source, "--output", solved, "--overwrite"
        run(*command)
        with solved.open(newline="") as file:
            rows = list(csv.reader(file))

        def write():
            with copy.open("w", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(rows)

        (ours, _), (theirs, _) = race_calls(lambda: run(*command), write, rounds=2)
        assert solved.read_bytes() == copy.read_bytes()
    assert [row[3] for row in rows[1:]] == EIGHT.solve_batch(boards).moves
    report(work, ours, theirs, "`csv.writer` alone")


def million():
    to_csv("a file of 1,000,000 boards to CSV, all cores", "", lambda _, line: line)


def million_with_ids():
    header = ",0,1,2,3,4,5,6,7,8\n"
    to_csv("the same, from pandas' CSV", header, lambda at, line: f"{at} {line}".replace(" ", ","))


def ten_million():
    if os.name != "posix":
        raise Unavailable("peak memory is measured only on POSIX systems")
    text = "\n".join(random_lines(1_000_000)[1]) + "\n"
    with tempfile.TemporaryDirectory() as folder:

        def solver(millions):
            source, solved = Path(folder, f"{millions}.txt"), Path(folder, f"{millions}.csv")
            source.write_text(text * millions)
            words = *COMMAND, "solve", source, "--output", solved, "--overwrite"
            return lambda: int(run(sys.executable, "-c", MEASURE, *words))

        (ten, large), (one, small) = race_calls(solver(10), solver(1), rounds=1)
        header = len("board,status,cost,moves,optimal\n")
        sizes = [Path(folder, f"{count}.csv").stat().st_size - header for count in (1, 10)]
    assert sizes[1] == 10 * sizes[0]
    work = f"10,000,000 boards, in {large / small:.2f} times the memory"
    report(work, ten, 10 * one, "ten files of 1,000,000")


ROUTE_SCRIPT = """
import sys, numpy as np, pandas as pd, fastsearch as fs
edges, queries = (pd.read_csv(name) for name in sys.argv[1:3])
graph = fs.Graph.from_arrays(*edges.to_numpy().T, directed=False)
has_paths = sys.argv[4] == "--paths"
batch = graph.solve_batch(queries.start.to_numpy(), queries.goal.to_numpy(), paths=has_paths)
queries["cost"] = batch.cost
if has_paths:
    steps = np.arange(len(graph)).astype(str).astype(object)[batch.states].tolist()
    ends = batch.offsets.tolist()
    queries["path"] = [" > ".join(steps[begin:end]) for begin, end in zip(ends, ends[1:])]
queries.to_csv(sys.argv[3], index=False)
"""


def routes():
    """The script is what a user would write in place of the command."""
    generator, side = np.random.default_rng(SEED), 30
    cells = np.arange(side * side).reshape(side, side)
    tails, heads = (
        np.r_[cells[:-1].flat, cells[:, :-1].flat],
        np.r_[cells[1:].flat, cells[:, 1:].flat],
    )
    edges = pd.DataFrame({"u": tails, "v": heads, "cost": generator.integers(1, 99, len(tails))})
    queries = pd.DataFrame(
        generator.integers(side * side, size=(500_000, 2)), None, ["start", "goal"]
    )
    with tempfile.TemporaryDirectory() as folder:
        *inputs, ours, theirs = (Path(folder, f"{name}.csv") for name in "eqab")
        edges.to_csv(inputs[0], index=False)
        queries.to_csv(inputs[1], index_label="id")
        for paths, work in ("--no-paths", "costs"), ("--paths", "paths"):
            command = *COMMAND, "route", *inputs, "--undirected", paths, "-o", ours, "--overwrite"
            script = sys.executable, "-c", ROUTE_SCRIPT, *inputs, theirs, paths
            (mine, _), (peer, _) = race_calls(
                partial(run, *command), partial(run, *script), rounds=1
            )
            found, expected = (pd.read_csv(file, usecols=["id", "cost"]) for file in (ours, theirs))
            assert (found == expected[found.columns]).all(axis=None)
            report(
                f"`fastsearch route`, 500,000 queries, {work}",
                mine,
                peer,
                "pandas and `solve_batch`",
            )


def reading():
    boards, lines = random_lines(1_000_000)
    layouts = {
        "a line each": lambda _, line: line,
        "blocks": lambda at, line: f"Board {at}\n{line[:5]}\n{line[6:11]}\n{line[12:]}\n",
        "JSON Lines": lambda at, line: json.dumps({"id": at, "board": line}),
    }
    with tempfile.TemporaryDirectory() as folder:
        plain, path = Path(folder, "plain"), Path(folder, "boards")
        plain.write_text("\n".join(lines))
        for name, line_of in layouts.items():
            path.write_text("\n".join(map(line_of, range(len(lines)), lines)))
            (ours, found), (theirs, _) = race_calls(
                lambda: fs.read_boards(path), lambda: np.loadtxt(plain, np.uint8), rounds=2
            )
            assert np.array_equal(found.reshape(-1, 9), boards)
            report(
                f"`read_boards`, 1,000,000, {name}", ours, theirs, "`numpy.loadtxt` on plain lines"
            )


def graphml():
    path = public("roads/barao_geraldo.graphml")
    (ours, graph), (theirs, peer) = race_calls(
        lambda: fs.read_graph(path), lambda: nx.read_graphml(path), rounds=3
    )
    assert graph.nodes == sorted(map(int, peer))
    report("`read_graph`, GraphML", ours, theirs, "NetworkX")


def edge_lists():
    edges = np.random.default_rng(SEED).integers(1, 100_000, (300_000, 3))
    with tempfile.TemporaryDirectory() as folder:
        table, arcs = Path(folder, "edges.txt"), Path(folder, "arcs.gr")
        np.savetxt(table, edges, "%d")
        np.savetxt(arcs, edges, "a %d %d %d")
        (listed, graph), (dimacs, same), (theirs, peer) = race_calls(
            lambda: fs.read_graph(table, directed=True),
            lambda: fs.read_graph(arcs),
            lambda: nx.read_weighted_edgelist(table, create_using=nx.DiGraph, nodetype=int),
            rounds=2,
        )
    assert graph.nodes == same.nodes == sorted(peer)
    report("`read_graph`, a list of 300,000 edges", listed, theirs, "NetworkX")
    report("`read_graph`, the same as DIMACS", dimacs, theirs, "NetworkX on the list")


ROWS = [one_board, million, million_with_ids, ten_million, routes, reading, graphml, edge_lists]
