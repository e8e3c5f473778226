"""`auto` on grids, beside nano-astar, semita and Warthog.

semita needs Python 3.12. `FASTSEARCH_WARTHOG` is the path of a built `warthog` program.
In some of its revisions `jps2+` finds longer paths, and the row then fails its check.
"""

import csv
import math
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, data, folder, race, race_calls, report, timed

SINGLE_QUERIES = 100
BATCH = 2000


def maps(count):
    """For each Moving AI map: its file, its open cells, and starts and goals from its scenario."""
    # Once glibc has freed a large block it stops mapping fresh pages for smaller ones, which
    # would triple the time of a peer that allocates for every query.
    np.empty(30 << 20, np.uint8)
    generator = np.random.default_rng(SEED)
    for path in sorted((data() / "movingai").glob("*.map")):
        letters = np.array([list(line) for line in path.read_text().splitlines()[4:]])
        ends = np.loadtxt(f"{path}.scen", int, skiprows=1, usecols=(5, 4, 7, 6))
        ends = generator.choice(ends, count, replace=count > len(ends))
        yield path, np.isin(letters, list(".GS")), ends[:, :2], ends[:, 2:]


def pairs(starts, goals):
    return list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))


def compare(work, peer, target, each, results):
    """Check and print (name, our result, theirs) for each map, and then the geometric mean."""
    times = []
    for name, (ours, costs), (theirs, expected) in results:
        np.testing.assert_allclose(costs, expected, rtol=1e-5)
        report(f"  {name}", ours, theirs, peer, each=each)
        times.append((ours, theirs))
    report(work, *map(geometric_mean, zip(*times, strict=True)), peer, target, each)


def each_of(solve, queries):
    return [solve(start, goal) for start, goal in queries]


def against_package(work, neighbors, target, count, make_call, rounds=3):
    """`make_call(passable, starts, goals)` gives what to time."""

    def results():
        for path, passable, starts, goals in maps(count):
            theirs = partial(each_of, PEERS[neighbors][1](passable), pairs(starts, goals))
            ours = make_call(neighbors, passable, starts, goals)
            yield path.stem, *race_calls(ours, theirs, rounds=rounds)

    compare(f"{work}, {neighbors} neighbours", PEERS[neighbors][0], target, count, results())


def nano_astar_on(passable):
    from nano_astar import astar

    walls = (~passable).astype(np.uint8)
    return lambda start, goal: astar(walls, start, goal, "manhattan", False)[1]


def semita_on(passable):
    from semita import cheapest_path

    return lambda start, goal: cheapest_path(passable, start, goal).cost


PEERS = {4: ("nano-astar", nano_astar_on), 8: ("semita", semita_on)}


def on_one_grid(neighbors, passable, starts, goals, prepare=False):
    grid, queries = fs.Grid(passable, neighbors), pairs(starts, goals)
    grid = grid.prepared() if prepare else grid
    return lambda: [grid.solve(start, goal).cost for start, goal in queries]


def on_new_grids(neighbors, passable, starts, goals):
    """The peers read the array afresh on every call, so a change costs them nothing."""
    queries = pairs(starts, goals)
    return lambda: [fs.Grid(passable, neighbors).solve(start, goal).cost for start, goal in queries]


def as_batch(neighbors, passable, starts, goals):
    return lambda: fs.Grid(passable, neighbors).solve_batch(starts, goals, workers=1).cost


def one_query_4():
    against_package("auto, one grid query", 4, 2, SINGLE_QUERIES, on_one_grid)


def one_query_8():
    against_package("auto, one grid query", 8, 2, SINGLE_QUERIES, on_one_grid)


def changed_cell_4():
    against_package("a new Grid and one query", 4, 1, SINGLE_QUERIES, on_new_grids)


def changed_cell_8():
    against_package("a new Grid and one query", 8, 1, SINGLE_QUERIES, on_new_grids)


def prepared():
    for neighbors in PEERS:
        call = partial(on_one_grid, prepare=True)
        against_package("prepared(), one grid query", neighbors, None, SINGLE_QUERIES, call)


def batch_4():
    against_package("auto, 2,000 queries with the build", 4, 5, BATCH, as_batch, rounds=1)


def warthog(path, shape, starts, goals):
    """(JPS2+'s seconds with its build, (its own count of those spent searching, its costs))."""
    command = [folder("FASTSEARCH_WARTHOG").resolve(), "--alg", "jps2+", "--scen", "queries"]
    rows = [
        f"0 {path.name} {shape[1]} {shape[0]} {start[1]} {start[0]} {goal[1]} {goal[0]} 0\n"
        for start, goal in pairs(starts, goals)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(path, scratch)
        run = partial(subprocess.run, command, cwd=scratch, capture_output=True, check=True)
        # The first run builds its table and saves it beside the map, and later ones load it.
        Path(scratch, "queries").write_text(f"version 1\n{rows[0]}")
        building = max(timed(run)[0] - timed(run)[0], 0)
        Path(scratch, "queries").write_text("".join(["version 1\n", *rows]))
        found = list(csv.DictReader(run(text=True).stdout.splitlines(), delimiter="\t"))
    searching = sum(float(row["nanos"]) for row in found) / 1e9
    return building + searching, (searching, [float(row["pcost"]) for row in found])


def batch_8():
    """Warthog gives only the turns of a path, where ours lists every cell."""
    with_build, without = [], []
    for path, passable, starts, goals in maps(BATCH):
        ours, (seconds, (searching, costs)) = race(
            partial(timed, as_batch(8, passable, starts, goals)),
            partial(warthog, path, passable.shape, starts, goals),
            rounds=3,
        )
        with_build.append((path.stem, ours, (seconds, costs)))
        without.append((path.stem, ours, (searching, costs)))
    compare("auto, 2,000 queries with the build, 8 neighbours", "JPS2+", 2, BATCH, with_build)
    compare("the same, leaving out only the peer's build", "JPS2+", None, BATCH, without)


def random_costs():
    """`auto` may be at most 1.5 times slower than `dijkstra`, at any batch size."""
    generator = np.random.default_rng(SEED)
    costs = generator.uniform(1, 10, (256, 256))

    def solve(neighbors, ends, algorithm):
        grid = fs.Grid(costs, neighbors)
        return grid.solve_batch(*ends, algorithm=algorithm, workers=1).cost

    def measure(neighbors, ends, what):
        count = len(ends[0])
        calls = [partial(solve, neighbors, ends, name) for name in ("auto", "dijkstra")]
        (ours, found), (theirs, expected) = race_calls(*calls, rounds=math.ceil(64 / count))
        np.testing.assert_allclose(found, expected, rtol=1e-9)
        work = f"auto, random costs, {neighbors} neighbours, {count} {what}"
        report(work, ours, theirs, "dijkstra", round(1 / 1.5, 2), count)

    for neighbors in PEERS:
        for count in 1, 4, 16, 64, 512:
            measure(neighbors, generator.integers(0, len(costs), (2, count, 2)), "at random")
        starts = generator.integers(0, len(costs) - 3, (512, 2))
        measure(neighbors, (starts[:16], starts[:16] + 3), "near")
        measure(neighbors, (starts, starts + 3), "near")
        measure(neighbors, (starts, starts[0]), "to one goal")


ROWS = [
    one_query_4,
    one_query_8,
    changed_cell_4,
    changed_cell_8,
    prepared,
    batch_4,
    batch_8,
    random_costs,
]
