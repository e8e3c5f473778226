"""Grids, beside the fastest of nano-astar, pyastar2d and semita, and beside tcod and Warthog.

semita needs Python 3.12. `FASTSEARCH_WARTHOG` is the path of a built `warthog` program.
In some of its revisions `jps2+` finds longer paths, and the row then fails its check.
"""

import csv
import math
import subprocess
from functools import partial
from statistics import geometric_mean

import numpy as np

import fastsearch as fs
from benchmarks.harness import (
    SCRATCH,
    SEED,
    folder,
    in_new_process,
    megabytes,
    memory,
    race,
    race_calls,
    remark,
    report,
    timed,
)
from benchmarks.inputs import MAPS, map_file, maps, scenario_file

SINGLE_QUERIES = 100
BATCH = 2000


def nano_astar_on(passable, neighbors):
    """A function from a start and a goal to a cost and a path, as each peer gives."""
    from nano_astar import astar

    walls, diagonal = (~passable).astype(np.uint8), neighbors == 8
    heuristic = "octile" if diagonal else "manhattan"
    return lambda start, goal: astar(walls, start, goal, heuristic, diagonal)[::-1]


def pyastar2d_on(passable, _):
    from pyastar2d import astar_path

    weights = np.where(passable, 1, np.inf).astype(np.float32)
    return lambda start, goal: (len(path := astar_path(weights, start, goal)) - 1, path)


def semita_on(passable, _):
    from semita import cheapest_path

    return lambda start, goal: ((path := cheapest_path(passable, start, goal)).cost, path.tiles)


PEERS = {
    4: {"nano-astar": nano_astar_on, "pyastar2d": pyastar2d_on},
    8: {"nano-astar": nano_astar_on, "semita": semita_on},
}


def costs_of(route, starts, goals):
    """Each path is made and dropped, as in a program that follows one at a time."""
    pairs = list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))
    return [route(start, goal)[0] for start, goal in pairs]


def route_on(grid, start, goal, **options):
    result = grid.solve(start, goal, **options)
    return result.cost, result.path


def on_one_grid(passable, neighbors, starts, goals, **options):
    """The grid is new in each round, so whatever tables it builds are timed."""
    return costs_of(partial(route_on, fs.Grid(passable, neighbors), **options), starts, goals)


def on_new_grids(passable, neighbors, starts, goals):
    """The peers read the array afresh on every call, so a change costs them nothing."""
    return costs_of(lambda *ends: route_on(fs.Grid(passable, neighbors), *ends), starts, goals)


def as_batch(passable, neighbors, starts, goals):
    """The paths are an array of cells, as the packages' are."""
    batch = fs.Grid(passable, neighbors).solve_batch(starts, goals, workers=1)
    assert len(batch.states) == batch.offsets[-1]
    return batch.cost


def report_mean(work, ours, theirs, peer, each):
    """From two mappings of maps to times: the geometric means, and the map where we do worst."""
    worst = min(ours, key=lambda name: theirs[name] / ours[name])
    means = geometric_mean(ours.values()), geometric_mean(theirs.values())
    least = f" (least ratio {theirs[worst] / ours[worst]:.2f}, on {worst})"
    report(f"{work}, {MAPS}{least}", *means, peer, each=each)


def against_packages(neighbors, count, ways, peers=None, rounds=3):
    """Print a row for each of our `ways`, against the peer that is fastest over all the maps."""
    # Once glibc has freed a large block it stops mapping fresh pages for smaller ones, which
    # would triple the time of a peer that allocates for every query.
    np.empty(30 << 20, np.uint8)
    times = {}
    for name, passable, starts, goals in maps(count):
        calls = {
            work: partial(way, passable, neighbors, starts, goals) for work, way in ways.items()
        }
        for peer in peers or PEERS[neighbors]:
            try:
                route = PEERS[neighbors][peer](passable, neighbors)
            except ModuleNotFoundError:
                if peer != "semita":
                    raise
                remark(f"{name} is timed without semita, which needs Python 3.12")
            else:
                calls[peer] = partial(costs_of, route, starts, goals)
        results = race_calls(*calls.values(), rounds=rounds)
        for runner, (seconds, costs) in zip(calls, results, strict=True):
            np.testing.assert_allclose(costs, results[-1][1], rtol=1e-5)
            times.setdefault(runner, {})[name] = seconds
    peer = min(times.keys() - ways, key=lambda peer: geometric_mean(times[peer].values()))
    for work in ways:
        report_mean(f"{work}, {neighbors} neighbours", times[work], times[peer], peer, count)


SINGLE = {"`auto`, one of 100 routes": on_one_grid, "a new `Grid` and one route": on_new_grids}


def one_query_4():
    astar = {"`astar`, one route": partial(on_one_grid, algorithm="astar")}
    against_packages(4, SINGLE_QUERIES, SINGLE | astar)


def one_query_8():
    against_packages(8, SINGLE_QUERIES, SINGLE)


def batch_4():
    ways = {"`auto`, one of a batch of 2,000": as_batch}
    against_packages(4, BATCH, ways, ["nano-astar"], rounds=1)


def warthog(passable, starts, goals):
    """(JPS2+'s seconds with its build, (its own count of those spent searching, its costs))."""
    command = [folder("FASTSEARCH_WARTHOG").resolve(), "--alg", "jps2+", "--scen", "field.scen"]
    run = partial(subprocess.run, command, cwd=SCRATCH, capture_output=True, check=True)
    # The first run builds its table and saves it beside the map, and later ones load it.
    for table in SCRATCH.glob(f"{map_file(passable).name}.*"):
        table.unlink()
    scenario_file(passable.shape, starts[:1], goals[:1])
    building = max(timed(run)[0] - timed(run)[0], 0)
    scenario_file(passable.shape, starts, goals)
    found = list(csv.DictReader(run(text=True).stdout.splitlines(), delimiter="\t"))
    searching = sum(float(row["nanos"]) for row in found) / 1e9
    return building + searching, (searching, [float(row["pcost"]) for row in found])


def batch_8():
    """Warthog gives only the turns of a path, where ours lists every cell."""
    ours, with_build, without = {}, {}, {}
    for name, passable, starts, goals in maps(BATCH):
        (ours[name], costs), (with_build[name], (without[name], expected)) = race(
            partial(timed, partial(as_batch, passable, 8, starts, goals)),
            partial(warthog, passable, starts, goals),
            rounds=2,
        )
        np.testing.assert_allclose(costs, expected, rtol=1e-5)
    work, peer = "`auto`, one of a batch of 2,000, 8 neighbours", "Warthog's JPS2+"
    report_mean(work, ours, with_build, peer, BATCH)
    report_mean("the same, with only Warthog's build left out", ours, without, peer, BATCH)


def random_costs():
    """Where tables help least, `auto` should lose little to `dijkstra` at any batch size."""
    generator, rows = np.random.default_rng(SEED), []
    costs = generator.uniform(1, 10, (256, 256))

    def solve(neighbors, ends, algorithm):
        grid = fs.Grid(costs, neighbors)
        return grid.solve_batch(*ends, algorithm=algorithm, workers=1).cost

    def measure(neighbors, ends, what):
        count = len(ends[0])
        calls = [partial(solve, neighbors, ends, name) for name in ("auto", "dijkstra")]
        (ours, found), (theirs, expected) = race_calls(*calls, rounds=math.ceil(16 / count))
        np.testing.assert_allclose(found, expected, rtol=1e-9)
        work = f"{neighbors} neighbours, {count} {what}"
        rows.append((theirs / ours, work, ours / count, theirs / count))

    for neighbors in PEERS:
        for count in 1, 4, 16, 64, 256:
            measure(neighbors, generator.integers(0, len(costs), (2, count, 2)), "at random")
        starts = generator.integers(0, len(costs) - 3, (512, 2))
        measure(neighbors, (starts[:16], starts[:16] + 3), "near")
        measure(neighbors, (starts, starts + 3), "near")
        measure(neighbors, (starts, starts[0]), "to one goal")
    _, work, ours, theirs = min(rows)
    report(f"`auto` on random costs, the worst of {len(rows)}: {work}", ours, theirs, "`dijkstra`")


NEAR = (10, 10), (15, 18)


def by_editing(grid, edits):
    """The cost of a near route after each edit."""
    return [route_on(grid := grid.with_costs(*edit), *NEAR)[0] for edit in edits]


def in_place(cells, edits, ask):
    """What `ask` gives after each edit of an array."""
    answers = []
    for cell, value in edits:
        cells[cell] = value
        answers.append(ask())
    return answers


def edits_among(values, generator):
    """Changes to cells on the near route. They end as they began, with the first of `values`."""
    cells = list(map(tuple, generator.integers(11, 15, (100, 2)).tolist()))
    changes = zip(cells, generator.choice(values, len(cells)).tolist(), strict=True)
    return [*changes, *((cell, values[0]) for cell in cells)]


def edited_walls():
    generator = np.random.default_rng(SEED)
    passable, edits = generator.random((512, 512)) > 0.2, edits_among([True, False], generator)
    passable[10:20, 10:20] = True
    route = semita_on(passable, 8)
    *ours, (theirs, expected) = race_calls(
        partial(by_editing, fs.Grid(passable, 8), edits),
        partial(in_place, passable, edits, lambda: route_on(fs.Grid(passable, 8), *NEAR)[0]),
        partial(in_place, passable, edits, lambda: route(*NEAR)[0]),
    )
    for way, (seconds, found) in zip(("`with_costs`", "a new `Grid`"), ours, strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-9)
        report(f"an edit by {way} and a near route, 512x512", seconds, theirs, "semita", each=200)


def edited_costs():
    """tcod's finder is made once, and reads the array in place."""
    from tcod.path import AStar

    generator = np.random.default_rng(SEED)
    costs, edits = (
        generator.integers(1, 9, (2000, 2000), np.int8),
        edits_among([4, 1, 8], generator),
    )
    costs[11:15, 11:15] = 4
    finder = AStar(costs, diagonal=0)

    def by_tcod():
        return sum(map(costs.item, finder.get_path(*NEAR[0], *NEAR[1])))

    *ours, (theirs, expected) = race_calls(
        partial(by_editing, fs.Grid(costs), edits),
        partial(in_place, costs, edits, lambda: route_on(fs.Grid(costs), *NEAR)[0]),
        partial(in_place, costs, edits, by_tcod),
    )
    for way, (seconds, found) in zip(("`with_costs`", "a new `Grid`"), ours, strict=True):
        assert found == ours[1][1]
        assert (np.array(found) <= expected).all()  # tcod's path may not be a shortest one
        work = f"an edit by {way} and a near route, 2000x2000 costs"
        report(work, seconds, theirs, "tcod", each=200)


def semita_field(cells, start):
    from semita import cheapest_paths_from

    return cheapest_paths_from(cells, start).costs


def distance_maps():
    """A new `Grid` each time, as semita reads the array each time."""
    generator = np.random.default_rng(SEED)
    name, city, starts, _ = next(found for found in maps(1) if found[1].shape == (512, 512))
    dungeon = generator.random((50, 80)) > 0.2
    dungeon[23:28, 38:43] = True
    cases = {
        "80x50": (dungeon, (25, 40)),
        name: (city, tuple(starts[0].tolist())),
        "250x250 costs": (generator.uniform(1, 10, (250, 250)), (100, 100)),
    }

    def our_field(cells, start):
        return fs.Grid(cells, 8, step="mean").distances(start).cost

    np.empty(30 << 20, np.uint8)  # as in `against_packages`
    for work, case in cases.items():
        calls = partial(our_field, *case), partial(semita_field, *case)
        (ours, found), (theirs, expected) = race_calls(*calls, rounds=15)
        np.testing.assert_allclose(found, expected, rtol=1e-9)
        report(f"a distance map, {work}", ours, theirs, "semita")


def cross_raster(peer, side, seed):
    """(seconds, the process's peak memory, the cost), from one corner to the other."""
    costs = np.random.default_rng(seed).uniform(1, 10, (side, side))
    ends = (0, 0), (side - 1, side - 1)
    if peer:
        seconds, (cost, _) = timed(partial(semita_on(costs, 8), *ends))
    else:
        seconds, (cost, _) = timed(lambda: route_on(fs.Grid(costs, 8, step="mean"), *ends))
    return seconds, memory(), cost


def large_raster():
    (theirs, their_peak, expected), (ours, peak, cost) = (
        in_new_process(cross_raster, peer, 4000, SEED) for peer in (True, False)
    )
    np.testing.assert_allclose(cost, expected, rtol=1e-9)
    peer, detail = f"semita in {megabytes(their_peak)}", f" in {megabytes(peak)}"
    report("a new `Grid` and one route across 4000x4000 costs", ours, theirs, peer, detail=detail)


def shared_start():
    """What a batch gains when its queries have one start."""
    generator = np.random.default_rng(SEED)
    costs, goals = generator.uniform(1, 10, (512, 512)), generator.integers(0, 512, (12, 2))
    (ours, found), (theirs, expected) = race_calls(
        lambda: fs.Grid(costs, 8, step="mean").solve_batch((9, 9), goals, workers=1).cost,
        lambda: semita_field(costs, (9, 9))[tuple(goals.T)],
    )
    np.testing.assert_allclose(found, expected, rtol=1e-9)
    report("a batch of 12 from one start, 512x512 costs", ours, theirs, "semita's distance map")


ROWS = [
    one_query_4,
    one_query_8,
    batch_4,
    batch_8,
    random_costs,
    edited_walls,
    edited_costs,
    distance_maps,
    large_raster,
    shared_start,
]
