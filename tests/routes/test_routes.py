"""Graphs, grids and problems with known answers."""

import math
from dataclasses import dataclass, field

import networkx as nx
import numpy as np
import oracles
import pandas as pd
import pytest
from oracles import edges
from scipy import sparse

import fastsearch

optimal_algorithms = pytest.mark.parametrize("algorithm", ["auto", "astar", "idastar", "dijkstra"])


def as_problem(fs, arcs):
    return fs.Problem(lambda state: [(head, cost) for tail, head, cost in arcs if tail == state])


def as_graph(fs, arcs):
    return fs.Graph.from_edges(arcs, directed=True)


both_spaces = pytest.mark.parametrize("space", [as_graph, as_problem])


@optimal_algorithms
@both_spaces
@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("S>A 10, S>B 1, S>C 5, B>A 1, A>G 1, C>G 1", 3),
        ("S>A 1, A>B 1, B>S 1, G>S 1", math.inf),
        ("S>A 1e-9, A>G 0, S>G 1", 1e-9),
        ("S>G 7, S>G 3", 3),
        ("S>A 1500000000, A>G 1500000000, S>G 2000000000", 2_000_000_000),
        ("S>G inf, S>A 1", math.inf),
        ("S>G 9007199254740992", 2**53),
    ],
)
def test_known_costs(fs, space, algorithm, text, cost):
    result = space(fs, edges(text)).solve("S", "G", algorithm=algorithm)
    assert result.cost == cost
    assert result.status == (fs.Status.SOLVED if cost < math.inf else fs.Status.UNREACHABLE)


@both_spaces
@pytest.mark.parametrize("algorithm", ["auto", "astar", "idastar"])
def test_closed_is_reopened(fs, space, algorithm):
    found = space(fs, edges("S>A 1, S>B 4, S>G 6, A>B 1, B>G 3"))
    result = found.solve("S", "G", algorithm=algorithm, heuristic=lambda state: 4 * (state == "A"))
    assert (result.path, result.cost, result.optimal) == (list("SABG"), 5, None)


@both_spaces
def test_a_path_follows_a_new_parent_that_was_not_expanded_again(fs, space):
    found = space(fs, edges("S>B 5, S>A 1, A>B 1, B>C 1, C>G 1"))
    estimates = {"S": 0, "A": 7, "B": 2, "C": 2.5, "G": 0}
    result = found.solve("S", "G", heuristic=estimates)
    assert (result.path, result.cost) == (list("SABCG"), 4)


@optimal_algorithms
@both_spaces
def test_the_start_is_the_goal(fs, space, algorithm):
    result = space(fs, edges("S>G 1")).solve("S", "S", algorithm=algorithm, max_cost=0)
    assert (result.status, result.cost, result.path) == (fs.Status.SOLVED, 0, ["S"])


@optimal_algorithms
@both_spaces
def test_ties_never_compare_states(fs, space, algorithm):
    middles = 1, "a", object()
    arcs = [("S", middle, 1) for middle in middles] + [(middle, "G", 1) for middle in middles]
    assert space(fs, arcs).solve("S", "G", algorithm=algorithm).cost == 2


@optimal_algorithms
@both_spaces
def test_a_set_is_the_nearest_and_a_frozenset_is_a_state(fs, space, algorithm):
    both = frozenset("AB")
    found = space(fs, [("S", "A", 3), ("S", "B", 2), ("S", both, 9)])
    assert found.solve("S", set(both), algorithm=algorithm).path == ["S", "B"]
    assert found.solve("S", both, algorithm=algorithm).cost == 9
    assert found.solve("S", set(), algorithm=algorithm).status == fs.Status.UNREACHABLE


@optimal_algorithms
def test_the_default_heuristic_is_safe_in_any_units(fs, algorithm):
    positions = {"S": (0, 0), "A": (500, 500), "G": (1000, 0)}
    graph = fs.Graph.from_edges(
        edges("S>G 100, S>A 30, A>G 30"), directed=True, positions=positions
    )
    result = graph.solve("S", "G", algorithm=algorithm)
    assert (result.cost, result.optimal) == (60, True)
    raw = graph.solve("S", "G", heuristic="euclidean")
    assert (raw.cost, raw.optimal) == (100, None)


@optimal_algorithms
def test_scipy_keeps_zeros_and_large_costs(fs, algorithm):
    def cost(costs, rows, columns, kind=sparse.coo_array):
        graph = fs.Graph.from_scipy(kind((costs, (rows, columns)), shape=(3, 3)))
        return graph.solve(0, 2, algorithm=algorithm).cost

    for kind in sparse.coo_array, sparse.csr_matrix, sparse.csc_array:
        assert cost([1e-9, 0, 1], [0, 1, 0], [1, 2, 2], kind) == 1e-9
    assert cost(np.array([15, 15, 20], np.int32) * 10**8, [0, 1, 0], [1, 2, 2]) == 2e9


@pytest.mark.parametrize(
    "labels",
    [[0, 1, 2], [5, 3, 9], [-4, 2**40, 7], [2**63, 1, 2], ["a", "b", "c"], [0.5, 1.5, 2.0]],
)
def test_every_way_of_giving_edges(fs, labels):
    a, b, c = labels
    rows = [(a, b, 1), (c, b, 2), (a, c, 4)]
    tails, heads, costs = map(list, zip(*rows, strict=True))
    kind = np.uint64 if a == 2**63 else None
    arrays = np.array(tails, kind), np.array(heads, kind), np.array(costs)
    for graph in (
        fs.Graph.from_edges(iter(rows), directed=False),
        fs.Graph.from_edges(pd.DataFrame(dict(enumerate(arrays))), directed=False),
        fs.Graph.from_edges(np.array(rows, object), directed=False),
        fs.Graph.from_arrays(tails, heads, costs, directed=False),
        fs.Graph.from_arrays(*arrays, directed=False),
        fs.Graph.from_networkx(nx.Graph((*row[:2], {"weight": row[2]}) for row in rows)),
    ):
        assert (len(graph), a in graph, 77 in graph, [] in graph) == (3, True, False, False)
        assert graph.solve(a, c).path == labels
        assert graph.solve_batch(arrays[0], [c, a, b]).paths == [labels, labels[::-1], [a, b]]


def test_networkx_weights(fs):
    multi = nx.MultiDiGraph([("S", "G", {"length": 7}), ("S", "G", {"length": 3})])
    multi.add_node("alone")
    assert fs.Graph.from_networkx(multi, weight="length").solve("S", "G").cost == 3
    assert fs.Graph.from_networkx(multi, weight=None).solve("S", "G").cost == 1
    assert fs.Graph.from_networkx(multi, "length").solve("S", "alone").cost == math.inf
    with pytest.raises(ValueError, match="S>G has no 'weight'"):
        fs.Graph.from_networkx(multi, weight="weight")
    multi.add_edge("G", "S", weight=2)
    with pytest.raises(ValueError, match="S>G has no 'weight'"):
        fs.Graph.from_networkx(multi)


def test_a_batch_pairs_or_repeats_its_ends(fs):
    graph = fs.Graph.from_networkx(nx.grid_2d_graph(3, 3))
    corners = [(0, 0), (2, 2)]
    assert graph.solve_batch(corners, corners[::-1]).cost.tolist() == [4, 4]
    assert graph.solve_batch((0, 1), corners).cost.tolist() == [1, 3]
    assert graph.solve_batch(corners, (0, 1)).cost.tolist() == [1, 3]
    assert graph.solve_batch([(0, 1), (1, 1)], set(corners)).cost.tolist() == [1, 2]
    assert graph.solve_batch(corners, [{(0, 2), (0, 1)}, (2, 0)]).cost.tolist() == [1, 2]
    grid = fs.Grid(np.ones((3, 3), bool))
    assert grid.solve_batch((0, 1), np.array(corners)).cost.tolist() == [1, 3]
    assert grid.solve_batch(tuple(corners), (0, 1)).cost.tolist() == [1, 3]
    assert grid.solve_batch([(0, 0)], [(0, 1)]).states.tolist() == [[0, 0], [0, 1]]
    assert len(grid.solve_batch([], [])) == len(graph.solve_batch([], [])) == 0
    counting = fs.Problem(lambda number: [(number + 1, 1)] * (number < 5))
    assert counting.solve_batch([1, 9], 3).paths == [[1, 2, 3], None]
    assert counting.solve_batch(range(2), [4, lambda number: number > 1]).cost.tolist() == [4, 1]


@optimal_algorithms
def test_known_grids(fs, algorithm):
    cheap = fs.Grid([[1, 1, 1], [0.1, 0.1, 0.1]])
    assert cheap.solve((0, 0), (0, 2), algorithm=algorithm).cost == pytest.approx(1.3)
    for corners, one_wall, two_walls in (
        ("avoid", 2, math.inf),
        ("cut", math.sqrt(2), math.inf),
        ("squeeze", math.sqrt(2), math.sqrt(2)),
    ):
        for lower_left, cost in (True, one_wall), (False, two_walls):
            grid = fs.Grid([[True, False], [lower_left, True]], neighbors=8, corners=corners)
            assert grid.solve((0, 0), (1, 1), algorithm=algorithm).cost == cost
    for ends in ((0, 1), (0, 0)), ((0, 0), (0, 1)), ((0, 1), (0, 1)):
        assert grid.solve(*ends, algorithm=algorithm).status == fs.Status.UNREACHABLE


@optimal_algorithms
@pytest.mark.parametrize("kind", ["u1", "i2", ">i4", "u8", "f2", "f4", ">f8", object])
def test_grid_layouts(fs, algorithm, kind):
    costs = np.array([[1, 9, 1], [1, 1, 1]], kind)
    frozen = costs.copy()
    frozen.flags.writeable = False
    for given in np.asfortranarray(costs), costs.repeat(2, axis=1)[:, ::2], frozen:
        assert fs.Grid(given).solve((0, 0), (0, 2), algorithm=algorithm).cost == 4


def test_a_space_keeps_its_own_copy(fs):
    costs, ends = np.array([[1.0, 2.0]]), np.array([[0, 1]], np.uint32)
    grid = fs.Grid(costs)
    graph = fs.Graph.from_arrays(
        ends[0], ends[0, ::-1], costs[0], directed=True, positions=costs.repeat(2, 0)
    )
    costs[:], ends[:] = 50, 0
    assert (grid.solve((0, 0), (0, 1)).cost, graph.solve(1, 0).cost) == (2, 2)


@pytest.mark.parametrize("cost", [1, 0.1, 3, 255, 1e-9])
@pytest.mark.parametrize("goal", [(299, 299), (299, 120), (17, 299)])
def test_astar_walks_straight_across_an_open_field(fs, cost, goal):
    result = fs.Grid(np.full((300, 300), cost), neighbors=8).solve((0, 0), goal, algorithm="astar")
    assert result.expanded == 299
    assert result.cost == pytest.approx(
        cost * (max(goal) + (math.sqrt(2) - 1) * min(goal)), rel=1e-13
    )


@optimal_algorithms
def test_max_cost_on_a_grid_is_exact(fs, algorithm):
    grid = fs.Grid([[0.3, 0.7, 0.1]] * 3, neighbors=8)
    cost = grid.solve((0, 0), (2, 2), algorithm=algorithm).cost
    for limit, status in (cost, fs.Status.SOLVED), (np.nextafter(cost, 0), fs.Status.LIMIT):
        options = {"algorithm": algorithm, "max_cost": limit}
        assert grid.solve((0, 0), (2, 2), **options).status == status
        batch = grid.solve_batch([(0, 0)], (2, 2), **options)
        assert batch.status.tolist() == [status]
        assert len(batch.states) == (4 if status == fs.Status.SOLVED else 0)


def test_a_callback_may_search_the_same_space(fs):
    line = fs.Problem(lambda number: [(number - 1, 1), (number + 1, 1)])
    assert line.solve(0, 6, heuristic=lambda number: line.solve(number, 6).cost).expanded == 6
    grid = fs.Grid(np.ones((5, 5)))
    exact = grid.solve(
        (0, 0), (4, 4), heuristic=lambda cell: grid.solve(cell, (4, 4), weight=1).cost
    )
    assert (exact.cost, exact.expanded) == (8, 8)


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra"])
@pytest.mark.parametrize("name", ["rome99.gr", "bremen_dist.gr", "barao_geraldo.graphml"])
def test_published_road_queries(data, name, algorithm):
    path, options = data / "roads" / name, {"algorithm": algorithm}
    if path.suffix == ".gr":
        arcs = np.loadtxt(path, int, comments=("c", "p"), usecols=(1, 2, 3)).tolist()
        graph = fastsearch.Graph.from_edges(np.array(arcs), directed=True)
    else:
        streets = nx.read_graphml(path, int, force_multigraph=True)
        for *_, record in *streets.nodes(data=True), *streets.edges(data=True):
            record.update(
                {key: float(record[key]) for key in ("x", "y", "length") if key in record}
            )
        arcs = streets.edges(data="length")
        graph = fastsearch.Graph.from_networkx(streets, "length")
        options |= {"heuristic": "haversine"} if algorithm == "astar" else {}
    cheapest = oracles.cheapest_arcs(arcs)
    rows = oracles.table(path.with_suffix(".queries.tsv"))
    ends = [(int(row["source"]), int(row["target"])) for row in rows]
    batch = graph.solve_batch(*zip(*ends, strict=True), **options)
    for row, (start, goal), result in zip(rows, ends, batch, strict=True):
        assert result.cost == pytest.approx(float(row["cost"].replace("unreachable", "inf")))
        if result.solved:
            assert result.optimal
            oracles.assert_walks(result, start, {goal}, lambda *arc: cheapest[arc])


@pytest.mark.parametrize(
    "name", ["arena", "Berlin_0_512", "brc202d", "random512-10-0", "maze512-4-0"]
)
def test_published_grid_queries(data, name, request):
    path = data / "movingai" / f"{name}.map"
    passable = np.isin([list(line) for line in path.read_text().split()[7:]], list(".GS"))
    rows = np.loadtxt(f"{path}.scen", skiprows=1, usecols=(5, 4, 7, 6, 8))
    rows = rows if request.config.getoption("--exhaustive") else rows[:: 1 + len(rows) // 200]
    starts, goals = rows[:, :2].astype(int), rows[:, 2:4].astype(int)
    batch = fastsearch.Grid(passable, neighbors=8).solve_batch(starts, goals, algorithm="astar")
    np.testing.assert_allclose(batch.cost, rows[:, 4], atol=0.01)
    for row, (begin, end) in enumerate(zip(batch.offsets, batch.offsets[1:], strict=False)):
        cells = batch.states[begin:end]
        steps = np.diff(cells, axis=0)
        assert [*cells[0], *cells[-1]] == [*starts[row], *goals[row]]
        assert np.abs(steps).max(initial=1) == 1
        for across, along in (
            (1, 1),
            (1, 0),
            (0, 1),
        ):  # the cell entered, and the two beside the step
            assert passable[tuple((cells[:-1] + steps * (across, along)).T)].all()
        assert np.hypot(*steps.T).sum() == pytest.approx(batch.cost[row])


def test_rows_of_positions_go_with_the_right_nodes(fs):
    rows = [(0, 3, 10), (0, 1, 1), (1, 3, 1), (0, 2, 50)]
    points = np.array([[0, 0], [1, 0], [-50, 0], [2, 0]])
    for given in rows, np.array(rows):
        for placing in (
            {"positions": points},
            {"positions": points[::-1], "nodes": [3, 2, 1, 0]},
            {"positions": pd.DataFrame(points)[::-1]},
        ):
            graph = fs.Graph.from_edges(given, directed=False, **placing)
            assert graph.solve(0, 3, heuristic="euclidean").path == [0, 1, 3]
    network = nx.Graph((*row[:2], {"weight": row[2]}) for row in rows)
    assert (
        fs.Graph.from_networkx(network, positions=points).solve(0, 3, heuristic="euclidean").optimal
    )


def test_dates_stay_labels(fs):
    days = pd.date_range("2001-01-01", periods=3, unit="ns")
    graph = fs.Graph.from_edges(pd.DataFrame({"from": days[:2], "to": days[1:]}), directed=True)
    assert graph.solve(days[0], days[2]).path == list(days)


@pytest.mark.parametrize(
    ("algorithm", "max_cost"), [("astar", None), ("idastar", None), ("bfs", 5)]
)
def test_a_path_holds_the_very_states_that_were_produced_on_it(fs, algorithm, max_cost):
    @dataclass(frozen=True)
    class Place:
        name: str
        via: str = field(default="", compare=False)

    arcs = edges("S>G 10, S>A 1, A>G 1")
    problem = fs.Problem(
        lambda at: {Place(to, at.name): cost for by, to, cost in arcs if by == at.name}
    )
    result = problem.solve(Place("S"), Place("G"), algorithm=algorithm, max_cost=max_cost)
    assert [place.via for place in result.path] == ["", "S", "A"]


def test_the_goals_of_a_batch_of_problems(fs):
    counting = fs.Problem(lambda number: [(number + 1, 1)] * (number < 9))
    pairs = {0: 3, 1: 5}
    assert counting.solve_batch(pairs, pairs.values()).cost.tolist() == [3, 4]
    assert counting.solve_batch(*zip(*pairs.items(), strict=True)).cost.tolist() == [3, 4]
    eastward = fs.Problem(lambda cell: [((cell[0], cell[1] + 1), 1)])
    assert eastward.solve_batch(((0, 0), (0, 1)), (0, 3)).cost.tolist() == [3, 2]
    assert eastward.solve_batch(((0, 0), (0, 1)), ((0, 3), (0, 9))).cost.tolist() == [3, 8]


@optimal_algorithms
def test_large_whole_costs_on_a_grid_stay_exact(fs, algorithm):
    large = 10**12
    grid = fs.Grid([[large, large + 3], [large, large]])
    assert grid.solve((0, 0), (1, 1), algorithm=algorithm).cost == 2 * large


def test_auto_on_a_grid_meets_any_max_cost_that_dijkstra_does(fs):
    grid = fs.Grid(np.ones((7, 7), bool), neighbors=8)
    for goal in np.ndindex(7, 7):
        cost = grid.solve((0, 0), goal, algorithm="dijkstra").cost
        batch = grid.solve_batch((0, 0), [(0, 0), goal, (0, 0)], max_cost=cost)
        for result in grid.solve((0, 0), goal, max_cost=cost), batch[1]:
            assert (result.cost <= cost, result.path[-1]) == (True, goal)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("seed", range(5))
def test_a_networkx_view_shows_only_what_it_keeps(fs, kind, seed):
    whole = kind()
    whole.add_weighted_edges_from(np.random.default_rng(seed).integers(8, size=(30, 3)).tolist())
    view = nx.restricted_view(whole, [7], list(whole.edges)[::2])
    graph = fs.Graph.from_networkx(view)
    for start, distances in nx.all_pairs_dijkstra_path_length(view):
        expected = [distances.get(node, math.inf) for node in view]
        assert graph.solve_batch(start, list(view)).cost.tolist() == expected
