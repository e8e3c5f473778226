"""A graph or a grid gives the same costs in every form that is accepted, or else an error."""

import math
import sys
from contextlib import suppress
from datetime import timedelta
from itertools import permutations
from types import MappingProxyType

import networkx as nx
import numpy as np
import oracles
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import fastsearch

NODES = 6
ends = st.integers(0, NODES - 1)
edge_lists = st.lists(st.tuples(ends, ends, st.integers(0, 200)), min_size=1, max_size=14)
cell_costs = st.sampled_from([1, 1, 2, 7, math.inf])
tables = st.integers(1, 4).flatmap(
    lambda width: st.lists(
        st.lists(cell_costs, min_size=width, max_size=width), min_size=1, max_size=4
    )
)


def all_costs(space, states):
    return [space.solve_batch(start, states).cost.tolist() for start in states]


def expected_costs(arcs, directed=True, count=NODES):
    arcs = arcs if directed else arcs + [(head, tail, cost) for tail, head, cost in arcs]
    return oracles.scipy_costs(count, arcs, range(count)).tolist()


def hiding(values, *at):
    masked = np.ma.array(values)
    masked[at] = np.ma.masked
    return masked


@settings(max_examples=25)
@given(edge_lists, st.booleans())
def test_every_form_of_a_graph(fs, rows, directed):
    common = {"directed": directed, "nodes": range(NODES)}
    array, columns = np.array(rows), list(zip(*rows, strict=True))
    frame = pd.DataFrame(rows, columns=["from", "to", "cost"])
    network = nx.empty_graph(NODES, nx.MultiDiGraph if directed else nx.MultiGraph)
    network.add_weighted_edges_from(rows, "length")
    tables = [rows, iter(rows), array, list(array), array.astype(float), array.astype(object)]
    tables += [np.ma.array(array), frame, frame.convert_dtypes(), network.edges(data="length")]
    splits = [columns, map(list, columns), array.T, array.T.astype(">u2"), np.ma.array(array).T]
    splits += [[frame[name] for name in frame]]
    graphs = [fs.Graph.from_edges(table, **common) for table in tables]
    graphs += [fs.Graph.from_arrays(*split, **common) for split in splits]
    graphs += [
        fs.Graph.from_networkx(network, weight)
        for weight in ("length", lambda _, __, keyed: min(e["length"] for e in keyed.values()))
    ]
    expected = expected_costs(rows, directed)
    for graph in graphs:
        assert all_costs(graph, range(NODES)) == expected

    for lossy in (
        lambda: fs.Graph.from_networkx(network),
        lambda: fs.Graph.from_edges(network.edges, **common),
        lambda: fs.Graph.from_edges([*rows, (0, 1)], **common),
        lambda: fs.Graph.from_edges(frame[["cost", "from", "to"]], **common),
        lambda: fs.Graph.from_edges(hiding(array, 0, 2), **common),
        lambda: fs.Graph.from_edges(list(hiding(array, 0, 2)), **common),
        lambda: fs.Graph.from_arrays(*hiding(array, 0, 1).T, **common),
    ):
        with pytest.raises((TypeError, ValueError)):
            lossy()


@settings(max_examples=15)
@given(edge_lists, st.booleans(), st.sampled_from([sparse.coo_array, sparse.coo_matrix]))
def test_every_form_of_a_matrix(fs, rows, directed, kind):
    totals = {}
    for tail, head, cost in rows:
        totals[tail, head] = totals.get((tail, head), 0) + cost
    arcs = [(*pair, cost) for pair, cost in totals.items()]
    tails, heads, costs = np.array(sorted(rows, key=lambda row: row[0])).T

    def stored(dtype=float):
        return kind((costs.astype(dtype), (tails, heads)), shape=(NODES, NODES))

    repeating = sparse.csr_array((costs, heads, tails.searchsorted(range(NODES + 1))), (NODES,) * 2)
    exact = [stored().asformat(name) for name in ("coo", "csr", "csc", "dok", "lil")]
    exact += [stored(np.uint8), stored().tobsr((1, 1)), repeating, repeating.tocsc()]
    padded = [stored().todia(), stored().tobsr((2, 2)), stored().tobsr((3, 1))]
    for matrices, kept in (exact, arcs), (padded, [arc for arc in arcs if arc[2]]):
        expected = expected_costs(kept, directed)
        for matrix in matrices:
            before = matrix.nnz
            graph = fs.Graph.from_scipy(matrix, directed=directed)
            assert (all_costs(graph, range(NODES)), matrix.nnz) == (expected, before)


@settings(max_examples=25)
@given(tables, st.sampled_from([4, 8]))
def test_every_form_of_a_grid(fs, rows, neighbors):
    array = np.array(rows, float)
    cells, is_open = list(np.ndindex(array.shape)), np.isfinite(array)
    forms = [rows, array, list(array), np.asfortranarray(array), array.astype(">f4")]
    forms += [array.astype(object), np.ma.array(array), list(np.ma.array(array))]
    forms += [pd.DataFrame(rows), array.repeat(2, axis=1)[:, ::2]]
    forms += [array.astype(np.uint8)] if is_open.all() else []
    forms += [is_open, is_open.tolist()] if (array[is_open] == 1).all() else []
    arcs = list(oracles.grid_arcs(array, neighbors, "avoid"))
    expected = np.array(expected_costs(arcs, count=array.size))
    expected[~is_open.ravel()] = math.inf
    for form in forms:
        np.testing.assert_allclose(all_costs(fs.Grid(form, neighbors), cells), expected)
    for lossy in hiding(array, 0, 0), list(hiding(array, 0, 0)), tuple(hiding(is_open, -1, -1)):
        with pytest.raises(ValueError, match="masked"):
            fs.Grid(lossy)


def test_the_padding_of_blocks_is_no_edge(fs):
    blocks = sparse.csr_array(np.diag([5.0, 5, 5], 1)).tobsr((2, 2))
    assert fs.Graph.from_scipy(blocks).solve(0, 3).cost == 15


@pytest.mark.parametrize(
    ("entries", "total"), [([3, 4], 7), (np.uint8([200, 100]), 300), ([True, True], 1)]
)
def test_repeated_entries_add_up(fs, entries, total):
    matrix = sparse.coo_array((entries, ([0, 0], [1, 1])), shape=(3, 3))
    graph = fs.Graph.from_scipy(matrix, directed=False)
    assert graph.solve_batch(1, [0, 2]).cost.tolist() == [total, math.inf]


def test_repeated_entries_never_wrap_around(fs):
    with pytest.raises(ValueError, match="too large to add up"):
        fs.Graph.from_scipy(sparse.coo_array(([2**62] * 4, ([0] * 4, [1] * 4)), shape=(2, 2)))


@pytest.mark.parametrize("length", [7, np.float32(7.5), "7.5", timedelta(hours=1)])
def test_networkx_costs_under_another_name_are_not_ignored(fs, length):
    streets = nx.MultiDiGraph([(0, 1, {"name": "High Street", "oneway": True})])
    assert fs.Graph.from_networkx(streets).solve(0, 1).cost == 1
    streets.add_edge(1, 2, length=length, lanes=2)
    with pytest.raises(ValueError, match=r"\['length', 'lanes'\].*weight=None"):
        fs.Graph.from_networkx(streets)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@settings(max_examples=20)
@given(rows=edge_lists)
def test_a_function_as_the_weight(fs, kind, rows):
    def uphill(tail, head, record):
        return None if record["weight"] % 5 == 0 else record["weight"] + 50 * (head > tail)

    network = nx.empty_graph(NODES, kind)
    network.add_weighted_edges_from(rows)
    graph = fs.Graph.from_networkx(network, uphill)
    for start, distances in nx.all_pairs_dijkstra_path_length(network, weight=uphill):
        for goal in network:
            assert graph.solve(start, goal).cost == distances.get(goal, math.inf)
    assert fs.Graph.from_networkx(network, lambda *_: 1).directed == network.is_directed()


def test_edges_have_costs_or_none_has(fs):
    rows = [("a", "b", 50), ("b", "c", 50), ("a", "c")]
    with pytest.raises(ValueError, match=r"edge 2 is \('a', 'c'\), .* have a cost"):
        fs.Graph.from_edges(rows, directed=True)
    with pytest.raises(ValueError, match=r"edge 1 .* have no cost"):
        fs.Graph.from_edges(rows[::-1], directed=True)


def test_a_mapping_of_edges_never_loses_costs(fs):
    network = nx.path_graph(3)
    assert fs.Graph.from_edges(network.edges, directed=False).solve(0, 2).cost == 2
    network.add_edge(0, 2, weight=9)
    for edges in network.edges, nx.MultiGraph([(0, 1)]).edges, MappingProxyType({(0, 1): 5}):
        with pytest.raises(TypeError, match="would lose its values"):
            fs.Graph.from_edges(edges, directed=False)


def test_columns_that_are_tuples_keep_their_labels(fs):
    rows = [(1, "a", 2), ("a", "1", 3), ("1", (0, 0), 4)]
    graph = fs.Graph.from_arrays(*zip(*rows, strict=True), directed=True)
    assert graph.solve(1, (0, 0)).path == [1, "a", "1", (0, 0)]


@pytest.mark.parametrize(
    "costs",
    [
        [np.timedelta64(1, "h"), np.timedelta64(30, "m")],
        [1.5, np.timedelta64(30, "m")],
        np.array([1, 2], "m8[ns]"),
        pd.Series([timedelta(hours=1)] * 2),
    ],
)
def test_durations_are_no_costs(fs, costs):
    rows = list(zip([0, 1], [1, 2], costs, strict=True))
    for build in (
        lambda: fs.Graph.from_edges(rows, directed=True),
        lambda: fs.Graph.from_arrays([0, 1], [1, 2], costs, directed=True),
        lambda: fs.Graph.from_networkx(nx.Graph((*row[:2], {"weight": row[2]}) for row in rows)),
        lambda: fs.Grid([costs]),
    ):
        with pytest.raises(TypeError, match="is a duration"):
            build()


@pytest.mark.parametrize("count", [2, 20])
def test_masked_values_are_refused(fs, count):
    def line(**more):
        return fs.Graph.from_arrays(range(count - 1), range(1, count), directed=True, **more)

    nodes, cells = hiding(np.arange(count), 1), hiding(np.ones((count, 2), int), 1, 0)
    grid = fs.Grid(np.ones((2, 2)))
    for call in (
        lambda: line().solve_batch(nodes, 0),
        lambda: line().solve_batch(0, nodes),
        lambda: line().solve_batch(list(nodes), 0),
        lambda: line(nodes=nodes),
        lambda: line(positions=cells),
        lambda: line(positions=list(cells)),
        lambda: line(positions=dict(enumerate(cells))),
        lambda: line(positions=pd.Series(list(cells))),
        lambda: grid.solve_batch(cells, (0, 0)),
        lambda: grid.solve_batch((0, 0), cells),
        lambda: grid.solve_batch(list(cells), (0, 0)),
        lambda: grid.solve_batch((0, 0), iter(cells)),
        lambda: grid.solve(cells[1], (0, 0)),
    ):
        with pytest.raises((TypeError, ValueError), match="masked"):
            call()


def test_a_list_of_goals_is_pointed_to_a_set(fs):
    graph, grid = fs.Graph.from_edges([(0, 1), (1, 2)], directed=True), fs.Grid(np.ones((2, 2)))
    for space, start, goals in (graph, 0, [1, 2]), (grid, (0, 0), [(0, 1), (1, 1)]):
        for kind in list, tuple, frozenset, np.array:
            with pytest.raises((TypeError, ValueError), match="pass a set"):
                space.solve(start, kind(goals))
        with pytest.raises(TypeError, match=r"goal 0 .* pass a set"):
            space.solve_batch([start], [goals])
        with pytest.raises(TypeError, match="in an order"):
            space.solve_batch([start, start], frozenset(goals))


def test_a_cell_is_a_row_and_then_a_column(fs):
    grid = fs.Grid(np.ones((2, 5)))
    with pytest.raises(ValueError, match=r"\(row, column\), not \(x, y\)"):
        grid.solve((0, 0), (4, 1))
    with pytest.raises(ValueError, match=r"2x5 grid$"):
        grid.solve((0, 0), (9, 9))
    with pytest.raises(TypeError, match="two integers"):
        grid.solve({1, 0}, (0, 0))


@pytest.mark.parametrize("kind", [np.array, pd.Series, pd.Index])
@pytest.mark.parametrize("dtype", ["M8[ns]", "M8[s]", "m8[ns]"])
def test_dates_as_labels_in_a_batch(fs, kind, dtype):
    days = kind(np.arange(12).astype(dtype))
    graph = fs.Graph.from_arrays(
        days[:10], days[1:11], directed=True, nodes=days, positions=np.ones((12, 2))
    )
    assert len(graph) == 12
    assert graph.solve_batch(days[0], days).cost.tolist() == [*range(11), math.inf]
    assert len(fs.Graph.from_arrays(days[:1], days[1:2], directed=True, nodes=days)) == 12


def test_numpy_dates_find_the_dates_of_python(fs):
    days = np.arange(3).astype("M8[D]")
    graph = fs.Graph.from_arrays(days[:2].tolist(), days[1:].tolist(), directed=True)
    assert graph.solve_batch(days, days[2]).cost.tolist() == [2, 1, 0]


def test_positions_in_any_collection(fs):
    points = {"G": (3, 4), "S": (0, 0)}
    series = pd.Series(points)
    for placing in (
        {"positions": series},
        {"positions": series.to_numpy(), "nodes": "GS"},
        {"positions": points.values(), "nodes": "GS"},
    ):
        graph = fs.Graph.from_edges([("S", "G", 5)], directed=True, **placing)
        assert graph.solve("S", "G", heuristic="euclidean").optimal
    with pytest.raises(ValueError, match="position of node 'S' is 1"):
        fs.Graph.from_edges([("S", "G")], directed=True, positions=pd.Series({"S": 1, "G": 2}))


def while_edited(read, array, wrong):
    """What `read()` returns when the last item is changed at each line in turn.

    That is what another thread may do: from right to wrong, and from wrong to right.
    """
    results, tracer = [], sys.gettrace()

    def run(moment, before, after):
        lines = 0

        def edit(*_):
            nonlocal lines
            lines += 1
            array.flat[-1] = after if lines > moment else before
            return edit

        sys.settrace(edit)
        try:
            with suppress(ValueError):
                results.append(read())
        finally:
            sys.settrace(tracer)
        return lines > moment

    for before, after in permutations([array.flat[-1], wrong]):
        moment = 0
        while run(moment, before, after):
            moment += 1
    assert results
    return results


@pytest.mark.parametrize(("column", "wrong"), [(0, 999), (1, 999), (2, -1)])
def test_edges_that_another_thread_edits(column, wrong):
    columns = [np.arange(3), np.arange(1, 4), np.ones(3)]
    for graph in while_edited(
        lambda: fastsearch.Graph.from_arrays(*columns, directed=True), columns[column], wrong
    ):
        arcs = graph._adjacency  # searching a broken graph would end the process
        assert len(arcs.offsets) - 1 == len(graph) > arcs.heads.max()
        assert arcs.costs.min() == 1


def test_a_matrix_that_another_thread_edits():
    matrix = sparse.csr_array(np.diag([1.0, 1], 1))
    for graph in while_edited(lambda: fastsearch.Graph.from_scipy(matrix), matrix.indices, 999):
        assert graph._adjacency.heads.tolist() == [1, 2]


def test_a_grid_that_another_thread_edits():
    costs = np.array([[1.0, 2], [3, 4]])
    for grid in while_edited(lambda: fastsearch.Grid(costs), costs, -1):
        assert grid.costs.tolist() == [[1, 2], [3, 4]]


def test_starts_that_another_thread_edits():
    graph, starts = fastsearch.Graph.from_arrays([0], [1], directed=True), np.ones(9, np.int64)
    for routes in while_edited(lambda: graph._routes(starts, 1), starts, 999):
        assert routes.starts.tolist() == [1] * 9


@pytest.mark.parametrize(("node", "given"), [(505, "505"), ("505", 505), ("505", np.int64(505))])
def test_a_number_given_as_the_other_type_is_pointed_out(fs, node, given):
    graph = fs.Graph.from_edges([(node, node, 1)], directed=True)
    with pytest.raises(ValueError, match=f"did you mean {node!r}"):
        graph.distances(given)
    with pytest.raises(ValueError, match=r"not a node of the graph$"):
        graph.distances("x")
