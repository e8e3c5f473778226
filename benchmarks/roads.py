"""`auto` on graphs: against the fastest routers on roads, and against `dijkstra` off them."""

import ctypes
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import fastsearch as fs
from benchmarks import road_graphs
from benchmarks.harness import SEED, Unavailable, race, race_calls, report, timed


def graph_of(arcs):
    count = int(max(arcs[0].max(), arcs[1].max())) + 1
    return fs.Graph.from_arrays(*arcs, directed=True, nodes=range(count))


def pairs_in(graph, count):
    return np.random.default_rng([SEED, count]).integers(0, len(graph), (2, count))


def on_a_new_graph(arcs, work):
    """A runner for `race`. Nothing that an earlier round worked out is left for the next."""

    def run():
        graph = graph_of(arcs)
        return timed(lambda: work(graph))

    return run


def one_query():
    import networkit

    arcs = road_graphs.bremen()
    tails, heads, costs = arcs
    pairs = pairs_in(graph_of(arcs), 300).T.tolist()
    peer = networkit.Graph(len(graph_of(arcs)), weighted=True, directed=True)
    for tail, head, cost in zip(tails.tolist(), heads.tolist(), costs.tolist(), strict=True):
        peer.addEdge(tail, head, cost)

    def search(start, goal):
        finder = networkit.distance.BidirectionalDijkstra(peer, start, goal)
        finder.run()
        return finder.getDistance() if finder.getDistance() < 1e300 else np.inf

    (ours, found), (theirs, expected) = race(
        on_a_new_graph(arcs, lambda graph: [graph.solve(*pair).cost for pair in pairs]),
        lambda: timed(lambda: [search(*pair) for pair in pairs]),
    )
    assert found == expected
    report("roads auto, one query", ours, theirs, "NetworKit", 2, len(pairs))


def hierarchy_peer(arcs):
    """ch-router's build, which returns a function from pairs to their costs."""
    import ch_router

    count = len(graph_of(arcs))
    columns = [column.astype(np.uint32) for column in arcs]

    def build():
        hierarchy = ch_router.ContractionHierarchy.build(count, *columns)
        query = ch_router.CHQuery(hierarchy)

        def solve(pairs, paths):
            costs = []
            for start, goal in pairs:
                query.reset().add_source(start).add_target(goal).run()
                costs.append(query.get_distance())
                if paths:
                    query.get_node_path()
            return np.where(np.equal(costs, ch_router.INF_WEIGHT), np.inf, costs)

        return solve

    return build


def batch():
    arcs = road_graphs.bremen()
    build, ends = hierarchy_peer(arcs), pairs_in(graph_of(arcs), 10_000)
    pairs = ends.T.tolist()
    for paths in False, True:
        (ours, found), (theirs, expected) = race_calls(
            lambda paths=paths: graph_of(arcs).solve_batch(*ends, paths=paths, workers=1),
            lambda paths=paths: build()(pairs, paths),
        )
        assert np.array_equal(found.cost, expected)
        report(f"roads auto, 10,000 with the build, {paths=}", ours, theirs, "ch-router", 2)


def prepared():
    arcs = road_graphs.bremen()
    (ours, graph), (theirs, solve) = race_calls(
        lambda: graph_of(arcs).prepared(), hierarchy_peer(arcs)
    )
    report("roads prepared()", ours, theirs, "ch-router")
    pairs = pairs_in(graph, 5000).T.tolist()
    (ours, found), (theirs, expected) = race_calls(
        lambda: [graph.solve(*pair).cost for pair in pairs], lambda: solve(pairs, True)
    )
    assert np.array_equal(found, expected)
    report("roads prepared, one query", ours, theirs, "ch-router", each=len(pairs))


def shared_ends():
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    arcs = road_graphs.bremen()
    order = np.argsort(arcs[2], kind="stable")
    _, first = np.unique(np.column_stack(arcs[:2])[order], axis=0, return_index=True)
    tails, heads, costs = (column[order[first]] for column in arcs)  # SciPy adds parallel arcs
    matrix = csr_array((costs.astype(float), (tails, heads)))
    for rows, columns in (10, 10_000), (300, 300):
        starts, goals = pairs_in(graph_of(arcs), columns)
        starts = starts[:rows]
        ends = starts.repeat(columns), np.tile(goals, rows)
        (ours, found), (theirs, expected) = race(
            on_a_new_graph(arcs, lambda graph, ends=ends: solve_costs(graph, ends)),
            lambda starts=starts: timed(lambda: dijkstra(matrix, indices=starts)),
            rounds=3,
        )
        assert np.array_equal(found, expected[:, goals].ravel())
        report(f"roads auto, {rows} starts by {columns:,} goals", ours, theirs, "SciPy")


def solve_costs(graph, ends, **options):
    return graph.solve_batch(*ends, paths=False, workers=1, **options).cost


def not_roads():
    """A small batch is timed on several sets of queries, since one query proves little."""
    for make in road_graphs.random_graph, road_graphs.scale_free, road_graphs.costed_grid:
        arcs = make(10_000, np.random.default_rng(SEED))
        for count in 1, 10, 100, 300, 1000, 3000:
            repeats = 1 + 50 // count
            ours = theirs = 0
            for ends in np.split(pairs_in(graph_of(arcs), count * repeats), repeats, axis=1):

                def solver(algorithm, ends=ends):
                    return lambda graph: graph.solve_batch(*ends, algorithm=algorithm, workers=1)

                (auto, found), (plain, expected) = race(
                    on_a_new_graph(arcs, solver("auto")),
                    on_a_new_graph(arcs, solver("dijkstra")),
                    rounds=1,
                )
                assert np.array_equal(found.cost, expected.cost)
                ours, theirs = ours + auto, theirs + plain
            work = f"{make.__name__.replace('_', ' ')}, auto, a batch of {count:,}"
            report(work, ours, theirs, "dijkstra", 0.67, repeats)


def memory(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def prepare_alone(arcs):
    """Seconds and the rise in peak memory, in a new process."""
    graph = graph_of(arcs)
    ends = pairs_in(graph, 10)
    expected = solve_costs(graph, ends, algorithm="dijkstra")
    graph_of(road_graphs.costed_grid(4, np.random.default_rng(0))).prepared()  # loads the code
    ctypes.CDLL(None).malloc_trim(0)  # or memory that is free but kept would be used unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = memory("VmRSS")
    seconds, graph = timed(graph.prepared)
    used = memory("VmHWM") - before
    assert np.array_equal(solve_costs(graph, ends), expected)
    return seconds, used


def scaling():
    if not Path("/proc/self/clear_refs").exists():
        raise Unavailable("it reads peak memory from Linux")
    sizes = [road_graphs.road_like(nodes, np.random.default_rng(SEED)) for nodes in (1e5, 1e6)]
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        small, large = race(
            *(lambda arcs=arcs: pool.submit(prepare_alone, arcs).result() for arcs in sizes),
            rounds=2,
        )
    report("prepared(), a node of 1,000,000", large[0] / 10, small[0], "of 100,000", 0.67, 1e5)
    print(f"prepared(), peak memory: {large[1] / 1e6:.0f} MB against {small[1] / 1e6:.1f} MB")


ROWS = [one_query, batch, prepared, shared_ends, not_roads, scaling]
