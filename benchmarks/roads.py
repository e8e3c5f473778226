"""Graphs: against the fastest routers on roads, and `auto` against `dijkstra` off them."""

import ctypes
from pathlib import Path

import numpy as np
from scipy.sparse import csgraph, csr_array

import fastsearch as fs
from benchmarks import road_graphs
from benchmarks.harness import (
    SEED,
    in_new_process,
    megabytes,
    memory,
    race,
    race_calls,
    report,
    timed,
)
from benchmarks.inputs import ROADS, road_arcs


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


def matrix_of(arcs):
    """With only the cheapest of parallel arcs, which SciPy would add up."""
    order = np.argsort(arcs[2], kind="stable")
    _, first = np.unique(np.column_stack(arcs[:2])[order], axis=0, return_index=True)
    tails, heads, costs = (column[order[first]] for column in arcs)
    ends = tails.astype(np.int32), heads.astype(np.int32)
    return csr_array((costs.astype(float), ends), shape=(len(graph_of(arcs)),) * 2)


def scipy_router(matrix):
    """A function from a start and a goal to a cost and a path. SciPy cannot stop at the goal."""

    def route(start, goal):
        costs, parents = csgraph.dijkstra(matrix, indices=start, return_predecessors=True)
        path = [goal]
        while (parent := parents.item(path[-1])) >= 0:
            path.append(parent)
        return costs[goal], path[::-1]

    return route


def networkit_router(matrix):
    """The same, from both ends."""
    import networkit

    graph, arcs = networkit.Graph(matrix.shape[0], weighted=True, directed=True), matrix.tocoo()
    for arc in zip(arcs.row.tolist(), arcs.col.tolist(), arcs.data.tolist(), strict=True):
        graph.addEdge(*arc)

    def route(start, goal):
        finder = networkit.distance.BidirectionalDijkstra(graph, start, goal)
        cost = finder.run().getDistance()
        return (cost, finder.getPath()) if cost < 1e300 else (np.inf, None)

    return route


def routes_on(graph, pairs, **options):
    results = (graph.solve(*pair, **options) for pair in pairs)
    return [(result.cost, result.path) for result in results]


def single_queries(algorithm, peer, make_router, count):
    arcs = road_arcs()
    pairs, route = pairs_in(graph_of(arcs), count).T.tolist(), make_router(matrix_of(arcs))
    (ours, found), (theirs, expected) = race(
        on_a_new_graph(arcs, lambda graph: routes_on(graph, pairs, algorithm=algorithm)),
        lambda: timed(lambda: [route(*pair) for pair in pairs]),
    )
    assert [cost for cost, _ in found] == [cost for cost, _ in expected]
    report(f"`{algorithm}`, one of {count} routes, {ROADS}", ours, theirs, peer, each=count)


def dijkstra():
    single_queries("dijkstra", "SciPy", scipy_router, 200)


def one_query():
    single_queries("auto", "NetworKit", networkit_router, 300)


def hierarchy_peer(arcs):
    """ch-router's build, which returns a function from pairs to their costs and paths."""
    import ch_router

    count = len(graph_of(arcs))
    columns = [column.astype(np.uint32) for column in arcs]

    def build():
        hierarchy = ch_router.ContractionHierarchy.build(count, *columns)
        query = ch_router.CHQuery(hierarchy)

        def solve(pairs, paths):
            costs, found = [], []
            for start, goal in pairs:
                query.reset().add_source(start).add_target(goal).run()
                costs.append(query.get_distance())
                if paths:
                    found.append(query.get_node_path())
            return np.where(np.equal(costs, ch_router.INF_WEIGHT), np.inf, costs), found

        return solve

    return build


def batch():
    arcs = road_arcs()
    build, ends = hierarchy_peer(arcs), pairs_in(graph_of(arcs), 10_000)
    pairs = ends.T.tolist()

    def solve(paths):
        found = graph_of(arcs).solve_batch(*ends, paths=paths, workers=1)
        return found.cost, found.paths

    for paths, what in (False, "costs only"), (True, "with `.paths`"):
        (ours, found), (theirs, expected) = race_calls(
            lambda paths=paths: solve(paths), lambda paths=paths: build()(pairs, paths)
        )
        assert np.array_equal(found[0], expected[0])
        report(f"`auto`, 10,000 routes and the build, {what}, {ROADS}", ours, theirs, "ch-router")


def prepared():
    arcs = road_arcs()
    (ours, graph), (theirs, solve) = race_calls(
        lambda: graph_of(arcs).prepared(), hierarchy_peer(arcs)
    )
    report(f"`prepared()`, {ROADS}", ours, theirs, "ch-router")
    pairs = pairs_in(graph, 5000).T.tolist()
    (ours, found), (theirs, (expected, _)) = race_calls(
        lambda: routes_on(graph, pairs), lambda: solve(pairs, True)
    )
    assert np.array_equal([cost for cost, _ in found], expected)
    report("one route after that", ours, theirs, "ch-router", each=len(pairs))


def shared_ends():
    arcs = road_arcs()
    matrix = matrix_of(arcs)
    for rows, columns in (10, 10_000), (300, 300):
        starts, goals = pairs_in(graph_of(arcs), columns)
        starts = starts[:rows]
        ends = starts.repeat(columns), np.tile(goals, rows)
        (ours, found), (theirs, expected) = race(
            on_a_new_graph(arcs, lambda graph, ends=ends: solve_costs(graph, ends)),
            lambda starts=starts: timed(lambda: csgraph.dijkstra(matrix, indices=starts)),
            rounds=2,
        )
        assert np.array_equal(found, expected[:, goals].ravel())
        report(
            f"`auto`, costs of {rows} starts by {columns:,} goals, {ROADS}", ours, theirs, "SciPy"
        )


def solve_costs(graph, ends, **options):
    return graph.solve_batch(*ends, paths=False, workers=1, **options).cost


def not_roads():
    """A small batch is timed on several sets of queries, since one query proves little."""
    rows = []
    for make in road_graphs.random_graph, road_graphs.scale_free, road_graphs.costed_grid:
        arcs = make(10_000, np.random.default_rng(SEED))
        for count in 1, 10, 100, 300, 1000:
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
            work = f"{make.__name__.replace('_', ' ')}, a batch of {count:,}"
            rows.append((theirs / ours, work, ours / repeats, theirs / repeats))
    _, work, ours, theirs = min(rows)
    report(f"`auto` off roads, the worst of {len(rows)}: {work}", ours, theirs, "`dijkstra`")


def prepare_alone(arcs):
    """Seconds and the rise in peak memory, in a new process."""
    graph = graph_of(arcs)
    ends = pairs_in(graph, 10)
    expected = solve_costs(graph, ends, algorithm="dijkstra")
    graph_of(road_graphs.costed_grid(4, np.random.default_rng(0))).prepared()  # loads the code
    memory()  # fails here, before the calls that only Linux has
    ctypes.CDLL(None).malloc_trim(0)  # or memory that is free but kept would be used unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = memory("VmRSS")
    seconds, graph = timed(graph.prepared)
    used = memory() - before
    assert np.array_equal(solve_costs(graph, ends), expected)
    return seconds, used


def scaling():
    (small, less), (large, more) = (
        in_new_process(prepare_alone, road_graphs.road_like(nodes, np.random.default_rng(SEED)))
        for nodes in (1e5, 1e6)
    )
    work, peer = "`prepared()`, a node of 1,000,000 generated", f"of 100,000, in {megabytes(less)}"
    report(work, large / 10, small, peer, each=1e5, detail=f", in {megabytes(more)}")


ROWS = [dijkstra, one_query, batch, prepared, shared_ends, not_roads, scaling]
