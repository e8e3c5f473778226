"""`distances` on every space, against SciPy and NetworkX."""

import itertools
import math
import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

EDGES = st.lists(
    st.tuples(st.integers(0, 6), st.integers(0, 6), st.sampled_from([0, 0, 1, 1, 2, 0.5, 3])),
    max_size=18,
)
STARTS = st.sets(st.integers(0, 6), min_size=1, max_size=3)
MAX_COSTS = st.sampled_from([None, 0, 1, 2.5])
CELLS = st.sampled_from([1, 1, 1, 2, 0.5, math.inf])


def check(field, oracle, starts, max_cost, reverse):
    """`oracle` is a NetworkX graph with the same steps, of which some may differ by a rounding."""
    forward = oracle.reverse() if reverse and oracle.is_directed() else oracle
    expected = nx.multi_source_dijkstra_path_length(forward, starts)
    if max_cost is not None:
        expected = {state: cost for state, cost in expected.items() if cost <= max_cost}
    assert field.status.name == "SOLVED"
    assert set(field.states) == set(expected)
    assert len(field) == len(expected)
    costs = [field[state] for state in field.states]
    assert costs == sorted(costs)
    tight = nx.DiGraph()
    tight.add_nodes_from(expected)
    for tail, head in itertools.permutations(expected, 2):
        if forward.has_edge(tail, head) and head not in starts:
            step = nx.path_weight(forward, [tail, head], "weight")
            if math.isclose(expected[tail] + step, expected[head], rel_tol=1e-12):
                tight.add_edge(tail, head)
    for state in oracle:
        assert field[state] == pytest.approx(expected.get(state, math.inf), rel=1e-11)
        assert (state in field) == (state in expected)
        paths = []
        if state in expected:
            found = (nx.all_simple_paths(tight, start, state) for start in starts)
            paths = [path[:: -1 if reverse else 1] for path in itertools.chain(*found)]
            assert field.path(state) in paths
            assert field.source(state) == field.path(state)[-reverse]
        else:
            assert field.path(state) is field.source(state) is None
        assert sorted(field.all_paths(state)) == sorted(paths)
        assert field.count_paths(state) == len(paths)
        assert field.on_paths(state) == set(itertools.chain(*paths))


def multigraph(edges, directed):
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    graph.add_nodes_from(range(7))
    graph.add_weighted_edges_from(edges)
    return graph


@given(EDGES, st.booleans(), STARTS, MAX_COSTS, st.booleans())
def test_graphs(fs, edges, directed, starts, max_cost, reverse):
    graph = fs.Graph.from_edges(edges, directed=directed, nodes=range(7))
    field = graph.distances(starts, max_cost, reverse)
    check(field, multigraph(edges, directed), starts, max_cost, reverse)
    assert field.cost.tolist() == [field[node] for node in graph.nodes]


@given(EDGES, st.booleans())
def test_tied_paths_are_those_of_networkx(fs, edges, directed):
    oracle = multigraph(edges, directed)
    field = fs.Graph.from_edges(edges, directed=directed, nodes=range(7)).distances(0)
    for node in field:
        # On a cycle of zero cost through the source, NetworkX may list a path twice.
        expected = set(map(tuple, nx.all_shortest_paths(oracle, 0, node, "weight")))
        assert sorted(map(tuple, field.all_paths(node))) == sorted(expected)


@given(EDGES, STARTS, MAX_COSTS)
def test_problems(fs, edges, starts, max_cost):
    problem = fs.Problem(lambda state: [edge[1:] for edge in edges if edge[0] == state])
    field = problem.distances(starts, max_cost)
    for copy in field, pickle.loads(pickle.dumps(field)):
        check(copy, multigraph(edges, True), starts, max_cost, False)
        assert copy.cost.tolist() == [copy[state] for state in copy.states]


@given(
    st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=1, max_size=3),
    st.sampled_from([(4, "avoid"), (8, "avoid"), (8, "cut"), (8, "squeeze")]),
    st.sets(st.integers(0, 3), min_size=1, max_size=2),
    st.sampled_from([None, 0, 2.25, math.sqrt(2)]),
    st.booleans(),
)
def test_grids(fs, rows, rule, columns, max_cost, reverse):
    costs, (neighbors, corners) = np.array(rows), rule
    costs[0, list(columns)] = 1
    oracle = nx.DiGraph()
    oracle.add_nodes_from(cell for cell in np.ndindex(costs.shape) if costs[cell] < math.inf)
    for (row, column), head in itertools.permutations(list(oracle), 2):
        length = math.dist((row, column), head)
        sides = ((row, head[1]) in oracle) + ((head[0], column) in oracle)
        needed = {"avoid": 2, "cut": 1, "squeeze": 0}[corners]
        if length == 1 or (length < 2 and neighbors == 8 and sides >= needed):
            oracle.add_edge((row, column), head, weight=length * costs[head])
    starts = {(0, column) for column in columns}
    field = fs.Grid(costs, neighbors, corners).distances(starts, max_cost, reverse)
    check(field, oracle, starts, max_cost, reverse)
    assert field.cost.ravel().tolist() == [field[cell] for cell in np.ndindex(costs.shape)]


def slides(start, columns, depth):
    """The boards within some moves of the start, as a NetworkX graph."""
    graph, layer = nx.Graph(), {start}
    for _ in range(depth):
        for board in list(layer):
            blank = board.index(0)
            for cell, tile in enumerate(board):
                if math.dist(divmod(cell, columns), divmod(blank, columns)) == 1:
                    after = tuple({0: tile, tile: 0}.get(other, other) for other in board)
                    graph.add_edge(board, after, weight=1)
        layer = set(graph) - layer
    return graph


@pytest.mark.parametrize(("shape", "max_cost"), [((2, 2), None), ((2, 3), 7), ((5, 5), 3)])
@pytest.mark.parametrize("reverse", [False, True])
def test_puzzles(fs, shape, max_cost, reverse):
    puzzle = fs.Puzzle(shape)
    field = puzzle.distances(puzzle.goal, max_cost, reverse)
    oracle = slides(puzzle.goal, shape[1], (max_cost or 6) + 1)
    for copy in field, pickle.loads(pickle.dumps(field)):
        check(copy, oracle, {puzzle.goal}, max_cost, reverse)


def test_every_board_of_a_shape(fs):
    puzzle = fs.Puzzle((2, 3))
    field = puzzle.distances({"1 2 3/4 5 0"})
    assert (len(field), Counter(field.cost)[21], field["2 1 3/4 5 0"]) == (360, 1, math.inf)
    assert np.array_equal(field.cost, puzzle.solve_batch(field.states).cost)


@pytest.fixture(params=["puzzle", "graph", "grid", "problem"])
def task(request, fs):
    """A space, a start, and a state far from it."""
    return {
        "puzzle": (fs.Puzzle((2, 3)), (1, 2, 3, 4, 5, 0), (4, 5, 0, 1, 2, 3)),
        "graph": (fs.Graph.from_arrays(range(9999), range(1, 10_000), directed=True), 0, 9999),
        "grid": (fs.Grid(np.ones((100, 100))), (0, 0), (99, 99)),
        "problem": (fs.Problem(lambda n: [(n + 1, 1)] * (n < 9999)), 0, 9999),
    }[request.param]


@pytest.mark.parametrize("limit", [{"max_expansions": 5}, {"timeout": 0}, {"max_memory": 0}])
def test_a_limit_leaves_the_rest_undecided(task, limit):
    space, start, far = task
    field, whole = space.distances(start, **limit), space.distances(start)
    assert field.status.name == "LIMIT"
    assert field.reason.startswith(next(iter(limit)))
    assert math.isnan(field[far])
    assert field.path(far) is None
    assert all(field[state] == whole[state] for state in field)
    assert np.count_nonzero(np.isfinite(field.cost)) == len(field)
    with pytest.raises(ValueError, match="not all known"):
        field.count_paths(far)


def test_no_start_reaches_nothing(task):
    space, start, _ = task
    field = space.distances(set())
    assert (field.status.name, field.states, field[start]) == ("SOLVED", [], math.inf)
    assert (field.count_paths(start), field.source(start)) == (0, None)


@pytest.mark.parametrize(("neighbors", "cell"), [(4, 1.0), (4, 0.75), (8, 1.0)])
def test_a_detour_is_no_tie_behind_a_very_costly_wall(fs, neighbors, cell):
    costs = np.full((9, 9), cell)
    costs[:, 1] = 1e11
    field = fs.Grid(costs, neighbors).distances((0, 0))
    assert list(field.all_paths((0, 8))) == [[(0, column) for column in range(9)]]


def test_a_start_in_a_wall_reaches_nothing(fs):
    grid = fs.Grid([[True, False, True]])
    assert grid.distances((0, 1)).cost.tolist() == [[math.inf] * 3]
    assert np.asarray(grid.distances({(0, 0), (0, 1)})).tolist() == [[0, math.inf, math.inf]]


def test_a_clique_of_free_edges_does_not_hang(fs):
    edges = [(*pair, 0) for pair in itertools.combinations(range(40), 2)]
    field = fs.Graph.from_edges([("S", 0, 1), (0, "G", 1), *edges], directed=False).distances("S")
    assert list(field.all_paths("G")) == [["S", 0, "G"]]
    assert len(list(itertools.islice(field.all_paths(39), 100))) == 100
    with pytest.raises(ValueError, match="cycles of zero cost"):
        field.count_paths(39)


def test_a_long_path_needs_no_recursion(fs):
    field = fs.Graph.from_arrays(range(5000), range(1, 5001), directed=False).distances(0)
    assert (field.count_paths(5000), len(next(field.all_paths(5000)))) == (1, 5001)


def test_an_endless_problem_ends_at_max_cost_or_ctrl_c(fs, ctrl_c):
    problem = fs.Problem(lambda n: [(n + 1, 1), (n * 2, 1)])
    assert set(problem.distances(1, max_cost=2)) == {1, 2, 3, 4}
    with ctrl_c(0.05):
        problem.distances(1)
    with pytest.raises(ZeroDivisionError):
        fs.Problem(lambda n: [(n - 1, 1 / n)]).distances(3)


def test_bad_input_is_named(fs):
    graph = fs.Graph.from_edges([(0, 1, 2**52), (1, 2, 2**52 + 1)], directed=True)
    with pytest.raises(ValueError, match="the start is 7, which is not a node"):
        graph.distances(7)
    with pytest.raises(TypeError, match="a set"):
        graph.distances([0, 1])
    with pytest.raises(ValueError, match="the state is 7, which is not a node"):
        graph.distances(1)[7]
    with pytest.raises(TypeError, match="distances has no option 'heuristic'"):
        graph.distances(1, heuristic="zero")
    with pytest.raises(ValueError, match="must not be negative"):
        graph.distances(1, -1)
    with pytest.raises(ValueError, match="cannot hold integer totals"):
        graph.distances(0)
    with pytest.raises(ValueError, match="cannot hold integer totals"):
        fs.Problem(lambda n: [(n + 1, 2**52 + 1)] * (n < 3)).distances(0)
    with pytest.raises(TypeError, match="a set"):
        fs.Problem(lambda n: []).distances([0, 1])
    with pytest.raises(ValueError, match="predecessors"):
        fs.Problem(lambda n: []).distances(0, reverse=True)
    with pytest.raises(TypeError, match="bare"):
        fs.Problem(lambda c: [(c[0] + 1, c[1])] if type(c) is tuple else []).distances((0, 0))
