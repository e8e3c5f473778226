"""Distances on graphs against SciPy, on one thread: by `Graph`, and by SciPy's own interface."""

import os
import sys
from contextlib import contextmanager
from functools import cache

import numpy as np
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

import fastsearch as fs
from benchmarks import road_graphs
from benchmarks.harness import (
    SEED,
    Unavailable,
    in_new_process,
    megabytes,
    memory,
    race,
    race_calls,
    report,
    report_alone,
    timed,
)
from benchmarks.inputs import ROADS, road_arcs
from benchmarks.roads import graph_of, matrix_of
from fastsearch.integrations import scipy as drop_in

GENERATOR = np.random.default_rng(SEED)


@contextmanager
def one_core():
    """SciPy's interface has no `workers`."""
    if sys.platform != "linux":
        raise Unavailable("it needs Linux to keep to one core")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@cache
def road_matrix():
    """The largest strong component."""
    matrix = matrix_of(road_arcs())
    _, components = csgraph.connected_components(matrix, connection="strong")
    kept = np.flatnonzero(components == np.bincount(components).argmax())
    return matrix[kept][:, kept]


def nodes_of(matrix, count):
    return GENERATOR.choice(matrix.shape[0], count, replace=False)


def compare(work, matrix, by_graph, by_dijkstra, *, each=1, rounds=3, directed=True, finish=None):
    """Each round has a new `Graph`, so that every hierarchy is built within the time."""

    def on_a_new_graph():
        graph = fs.Graph.from_scipy(matrix, directed=directed)
        return timed(lambda: by_graph(graph))

    with one_core():
        (native, found), (converted, same), (theirs, expected) = race(
            on_a_new_graph,
            lambda: timed(lambda: by_dijkstra(drop_in.dijkstra)),
            lambda: timed(lambda: by_dijkstra(csgraph.dijkstra)),
            rounds=rounds,
        )
    np.testing.assert_allclose(found if finish is None else finish(found), expected, rtol=1e-12)
    np.testing.assert_allclose(same, expected, rtol=1e-12)
    report(f"{work}, `Graph`", native, theirs, "SciPy", each=each)
    report(f"{work}, `integrations.scipy`", converted, theirs, "SciPy", each=each)


def to_all(work, matrix, count, rounds=1):
    starts = nodes_of(matrix, count)
    compare(
        work,
        matrix,
        lambda graph: graph.distance_table(starts),
        lambda dijkstra: dijkstra(matrix, indices=starts),
        rounds=rounds,
    )


def one_to_all():
    matrix = road_matrix()
    starts = nodes_of(matrix, 20).tolist()
    compare(
        f"{ROADS}, one node to all",
        matrix,
        lambda graph: [graph.distances(start).cost for start in starts],
        lambda dijkstra: [dijkstra(matrix, indices=start) for start in starts],
        each=len(starts),
    )


def isochrones():
    matrix = road_matrix()
    starts = nodes_of(matrix, 200).tolist()
    compare(
        f"{ROADS}, 200 isochrones of 1,000",
        matrix,
        lambda graph: [graph.distances(start, max_cost=1000) for start in starts],
        lambda dijkstra: dijkstra(matrix, indices=starts, limit=1000),
        rounds=7,
        finish=lambda fields: [field.cost for field in fields],
    )
    [(filling, _)] = race_calls(lambda: np.full((200, matrix.shape[0]), np.inf), rounds=7)
    report_alone("only filling SciPy's form of that answer with `inf`", filling)


def nearest_source():
    matrix = road_matrix()
    starts = nodes_of(matrix, 50).tolist()
    compare(
        f"{ROADS}, the nearest of 50 sources",
        matrix,
        lambda graph: graph.distances(set(starts)).cost,
        lambda dijkstra: dijkstra(matrix, indices=starts, min_only=True),
        rounds=7,
    )


def many_to_all():
    to_all(f"{ROADS}, 200 nodes to all", road_matrix(), 200, rounds=2)


def table():
    """SciPy's interface cannot name the goals, so only `Graph` gains by their being few."""
    matrix = road_matrix()
    starts, goals = nodes_of(matrix, 1000), nodes_of(matrix, 1000)
    compare(
        f"{ROADS}, a table of 1,000 by 1,000",
        matrix,
        lambda graph: graph.distance_table(starts, goals),
        lambda dijkstra: dijkstra(matrix, indices=starts).take(goals, axis=1),
        rounds=1,
    )


def isomap():
    """Each point of a Swiss roll is joined to its 10 nearest."""
    turn, height = 1.5 * np.pi * (1 + 2 * GENERATOR.random(3000)), 21 * GENERATOR.random(3000)
    points = np.column_stack([turn * np.cos(turn), height, turn * np.sin(turn)])
    lengths, near = (found[:, 1:].ravel() for found in KDTree(points).query(points, 11))
    matrix = csr_array((lengths, near, np.arange(3001) * 10))
    compare(
        "all pairs among 3,000 points' 10 nearest neighbours",
        matrix,
        lambda graph: graph.distance_table(range(3000)),
        lambda dijkstra: dijkstra(matrix, directed=False),
        rounds=2,
        directed=False,
    )


def not_roads():
    for name, make in (
        ("a mesh", road_graphs.costed_grid),
        ("a random graph", road_graphs.random_graph),
    ):
        to_all(f"200 to all on {name} of 40,000", matrix_of(make(40_000, GENERATOR)), 200)


def small_calls():
    """Where the least is to be gained."""
    matrix = matrix_of(road_graphs.costed_grid(1024, GENERATOR))
    for name, options in ("one node to all", {}), ("a limit of 0", {"limit": 0}):
        (ours, found), (theirs, expected) = race_calls(
            *(
                lambda run=run, options=options: [
                    run(matrix, indices=start, **options) for start in range(0, 1024, 8)
                ]
                for run in (drop_in.dijkstra, csgraph.dijkstra)
            )
        )
        assert np.array_equal(found, expected)
        report(f"a mesh of 1,024, {name}, `integrations.scipy`", ours, theirs, "SciPy", each=128)


def _table_cost(nodes, starts):
    """The seconds, and the bytes by which the process grew at its peak."""
    graph = graph_of(road_graphs.road_like(nodes, np.random.default_rng(SEED)))
    rows = np.random.default_rng(SEED).choice(len(graph), starts, replace=False)
    before = memory("VmRSS")
    seconds, found = timed(lambda: graph.distance_table(rows, workers=1))
    grown = memory() - before
    assert np.array_equal(found[-1], graph.distances(rows[-1]).cost)
    return seconds, grown, found.nbytes


def scaling():
    """The better of two runs, as a virtual machine is slow to give memory that it has not used."""
    for nodes, starts in (30_000, 200), (300_000, 200), (30_000, 2000):
        seconds, grown, answer = min(in_new_process(_table_cost, nodes, starts) for _ in range(2))
        detail = f", {megabytes(grown)} for a table of {megabytes(answer)}"
        report_alone(f"{starts:,} to all on generated roads of {nodes:,}", seconds, detail=detail)


ROWS = [
    one_to_all,
    isochrones,
    nearest_source,
    many_to_all,
    table,
    isomap,
    not_roads,
    small_calls,
    scaling,
]
