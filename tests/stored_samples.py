"""One of everything that users may pickle, and what must still be true of it when it is opened.

Run with a released version, `python tests/stored_samples.py` stores that version's pickles.
"""

import importlib
import json
import math
import pickle
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import numpy as np

ENGINES = "fastsearch", "fastsearch.reference"
EDGES = [("S", "A", 1), ("S", "B", 4), ("S", "G", 6), ("A", "B", 1), ("B", "G", 3), ("X", "S", 1)]
ESTIMATES = {"S": 0, "A": 4, "B": 0, "G": 0, "X": 0}
SUCCESSORS = {"S": [("A", 1), ("B", 4)], "A": [("B", 1)], "B": [("G", 3)], "G": [], "X": []}
COSTS = [[1, 2, math.inf, 1], [3, 1.5, math.inf, 1], [1, 1, 2, 4]]
BOARDS = ["283164705", "123804765", "213804765", "813204765"]


def spaces(fs):
    """Each with a batch of queries, of which the first has a path."""
    side = np.arange(64).reshape(8, 8) * 3
    tails = np.concatenate([side[:, :-1].ravel(), side[:-1].ravel()])
    heads = np.concatenate([side[:, 1:].ravel(), side[1:].ravel()])
    places = {"S": (0, 0), "A": (1, 0), "B": (1, 1), "G": (2, 2), "X": (0, 1)}
    cells = [(0, 0), (0, 2), (2, 3)], [(0, 3), (0, 0), (0, 0)]
    names = ["S", "S", "A"], ["G", "X", "G"]
    found = {
        "puzzle": (fs.Puzzle((3, 3), "spiral"), [BOARDS]),
        "graph": (fs.Graph.from_edges(EDGES, directed=True, positions=places), names),
        "numbered graph": (
            fs.Graph.from_arrays(tails, heads, 1 + tails * heads % 7, directed=False),
            ([0, 189, 9], [189, 3, 9]),
        ),
        "grid": (fs.Grid(np.isfinite(COSTS), neighbors=8, corners="cut"), cells),
        "grid of costs": (fs.Grid(COSTS), cells),
        "problem": (fs.Problem(SUCCESSORS.__getitem__), names),
    }
    for name in "graph", "numbered graph", "grid", "grid of costs":
        found[f"prepared {name}"] = found[name][0].prepared(), found[name][1]
    return found


def results(fs):
    for name, (space, queries) in spaces(fs).items():
        if name.startswith("prepared"):
            continue
        first = [column[0] for column in queries]
        yield f"{name} result", space.solve(*first)
        yield f"{name} limit", space.solve(*first, algorithm="astar", max_expansions=1)
        yield f"{name} batch", (batch := space.solve_batch(*queries))
        yield f"{name} row", batch[0]
        yield f"{name} batch of costs", space.solve_batch(*queries, paths=False, max_cost=4)
        for algorithm, options in {"astar": {}, "idastar": {}, "beam": {"width": 2}}.items():
            if name != "numbered graph":
                traced = space.solve(*first, algorithm=algorithm, trace=True, **options)
                yield f"{name} {algorithm} result", traced
                yield f"{name} {algorithm} trace", traced.trace
    graph = spaces(fs)["graph"][0]
    trace = graph.solve("S", "G", algorithm="astar", heuristic=ESTIMATES, trace=True).trace
    yield "unsolvable", fs.solve("213456780")
    yield "status", fs.Status.LIMIT
    yield "step", trace[2]
    yield "entry", trace[0].open_entries[0]
    yield "comparison", fs.compare(graph, "S", "G", algorithms=["greedy", "astar"])
    yield "verdict", fs.check_consistent(graph, ESTIMATES, goal="G")


def facts(value):
    """Whatever the manual lets a user read, as text."""
    return repr(_facts(value))


def answers(space, queries):
    found = [space.solve_batch(*queries), space.solve_batch(*queries, algorithm="astar")]
    costs = [(batch.status.tolist(), batch.cost.tolist()) for batch in found]
    return repr((costs, found[1].paths))


def _facts(value):
    match type(value).__name__:
        case "Result":
            names = "cost optimal expanded generated largest_open reason path moves closest"
            return value.status.name, _read(value, names), _facts(value.trace)
        case "BatchResult":
            names = "status cost optimal expanded generated offsets move_codes states moves paths"
            rows = [_facts(row) for row in value], [_facts(row) for row in value[::-1]]
            return _read(value, names), rows
        case "Trace":
            return value.rows(), str(value), [_facts(step) for step in value]
        case "Step":
            return _read(value, "number node g h f path open_entries reparented reopened dropped")
        case "Comparison":
            return [(run.algorithm, run.optimal, _facts(run.result)) for run in value]
        case "Verdict":
            return _read(value, "holds counterexample exhaustive checked violations message")
    return value


def _read(value, names):
    found = (getattr(value, name) for name in names.split())
    return [part.tolist() if isinstance(part, np.ndarray) else part for part in found]


def store(path):
    expected = {}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for engine in ENGINES:
            fs = importlib.import_module(engine)
            samples = [(name, pair[0], answers(*pair)) for name, pair in spaces(fs).items()]
            for name, value, truth in samples + [(*pair, facts(pair[1])) for pair in results(fs)]:
                archive.writestr(f"{engine}/{name}", pickle.dumps(value))
                expected[f"{engine}/{name}"] = truth
        archive.writestr("expected.json", json.dumps(expected, indent=1))


if __name__ == "__main__":
    if np.__version__ >= "2":
        sys.exit("use NumPy 1.26, whose pickles every later NumPy opens too")
    store(Path(__file__).parent / "stored" / f"pickles-{version('fastsearch-solver')}.zip")
