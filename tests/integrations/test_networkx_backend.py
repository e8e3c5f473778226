"""The backend against NetworkX's own functions: the same values, types and errors."""

import copy
import math
import pickle
import random
import runpy
import sysconfig
import weakref
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networkx_oracle import KINDS, assert_same, draw_arguments, outcome, run_python

import _fastsearch_networkx
from _fastsearch_networkx import FUNCTIONS
from fastsearch._core.networkx import centrality
from fastsearch.integrations import networkx as backend
from fastsearch.integrations.networkx import _centrality, _distance_sums

NODES = range(7)
BETWEEN_TWO = [
    *("astar_path", "astar_path_length", "dijkstra_path", "dijkstra_path_length"),
    *("bidirectional_dijkstra", "shortest_path", "shortest_path_length", "single_source_dijkstra"),
]

VIEWS = [
    lambda graph: graph,
    lambda graph: graph.copy(as_view=True),
    lambda graph: graph.subgraph(NODES[:-1]),
    lambda graph: graph.subgraph(NODES[:-1]).edge_subgraph(list(graph.edges)[1:]).subgraph(NODES),
    lambda graph: nx.reverse_view(graph.subgraph(NODES[1:])) if graph.is_directed() else graph,
    lambda graph: nx.subgraph_view(graph, filter_edge=lambda tail, head, *_: (tail + head) % 5),
    lambda graph: graph.reverse(copy=False) if graph.is_directed() else graph,
    lambda graph: graph.to_undirected(as_view=True),
]

WEIGHTS = [
    "weight",
    "absent",
    None,
    lambda tail, head, _: (3 * tail + head) % 4 or None,
    lambda tail, head, attributes: len(attributes) + tail / 2,
]

EXACT = [0, 1, 1, 2, 3, True, 1.0, -0.0, 0.1, 0.2, 0.3, 1e17, math.inf, np.float64(1), np.int64(2)]
UNSOUND = [-1, -0.5, math.nan]
AWKWARD = [
    *(None, *UNSOUND, "1", 2**52 - 1, 2**53 + 1, 10**30),
    *(Fraction(1, 3), Decimal("0.1"), np.float32(0.1), np.int32(1), np.int64(2**60 + 1)),
]


def edges(weights):
    ends = st.sampled_from(NODES)
    return st.lists(st.tuples(ends, ends, st.sampled_from(weights)), min_size=6, max_size=20)


def graph_of(kind, weighted_edges):
    graph = nx.empty_graph(NODES, kind)
    graph.add_weighted_edges_from(weighted_edges)
    return graph


def path_graph(*weights):
    return graph_of(nx.DiGraph, [(at, at + 1, weight) for at, weight in enumerate(weights)])


@pytest.fixture
def only_ours(monkeypatch):
    """Makes NetworkX's own searches fail."""
    for module, names in {
        nx.shortest_paths.astar: ["heappop"],
        nx.shortest_paths.weighted: ["heappop"],
        nx.shortest_paths.unweighted: [
            "_bidirectional_pred_succ",
            "_single_shortest_path",
            "_single_shortest_path_length",
        ],
        nx.algorithms.simple_paths: ["_bidirectional_dijkstra", "_bidirectional_pred_succ"],
        nx.centrality.betweenness: ["heappop", "deque"],
        nx.centrality.closeness: ["nx"],
    }.items():
        for name in names:
            monkeypatch.setattr(module, name, None)


@settings(max_examples=120)
@given(
    st.sampled_from(KINDS),
    edges([1, 2]) | edges(EXACT) | edges(EXACT + AWKWARD),
    st.sampled_from(VIEWS),
    st.sampled_from(WEIGHTS),
    st.integers().map(random.Random),
)
def test_every_function_agrees_between_edits(kind, weighted_edges, view, weight, draw):
    graph = graph_of(kind, weighted_edges)
    viewed = view(graph)
    # NetworkX's A* never leaves a cycle that is negative or NaN.
    is_sound = not any(edge[2] in UNSOUND for edge in weighted_edges)
    names = [name for name in FUNCTIONS if is_sound or not name.startswith("astar")]
    for _ in range(2):
        for name in names:
            assert_same(name, viewed, **draw_arguments(name, draw, NODES, weight))
        draw.choice(list(graph.edges(data=True)))[2]["weight"] = draw.choice(EXACT)
        graph.add_edge(draw.choice(NODES), draw.choice(NODES))


@settings(max_examples=300)
@given(
    st.sampled_from(KINDS),
    edges([0, 1, 2, 5, 0.5]),
    st.lists(st.sampled_from([0, 1, 4, 7.5, 1e17, math.inf]), min_size=7, max_size=7)
    | st.lists(st.sampled_from(EXACT + AWKWARD), min_size=7, max_size=7),
    st.sampled_from([None, None, 0, 2, 4.5, math.inf, -1, Fraction(7, 2)]),
)
def test_astar_agrees_under_any_heuristic_and_cutoff(kind, weighted_edges, estimates, cutoff):
    graph = graph_of(kind, weighted_edges)
    estimates[0] = 0  # NetworkX puts the source in its queue again, where NaN would do harm
    for target in NODES:
        for name in "astar_path", "astar_path_length":
            assert_same(name, graph, 0, target, lambda node, _: estimates[node], cutoff=cutoff)


def test_a_superseded_entry_that_ties_is_taken_first_as_in_networkx(only_ours):
    graph = graph_of(nx.DiGraph, [(0, 2, 5), (0, 1, 1), (1, 2, 1)])
    path = nx.astar_path(graph, 0, 2, lambda node, _: 1e20 * (node == 2), backend="fastsearch")
    assert path == [0, 2]


@pytest.mark.parametrize("name", BETWEEN_TWO)
def test_ties_agree_on_a_graph_that_outgrows_the_first_table(name):
    graph = nx.grid_2d_graph(140, 140)
    assert_same(name, graph, (0, 0), (139, 139))
    assert_same(name, graph, (70, 70), (60, 75))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("one", [1, 1.0, np.float64(1), np.int64(1)], ids=repr)
def test_the_compiled_search_answers(kind, one, request):
    graph = graph_of(
        kind, [(node, (node + step) % 20, one) for node in range(20) for step in (1, 3)]
    )
    graph.add_node("alone")
    draw = random.Random(1)
    calls = [
        (getattr(nx, name), draw_arguments(name, draw, list(graph), weight))
        for name in FUNCTIONS
        for weight in ["weight", None] * 3
    ]
    calls = [(function, given) for function, given in calls if not is_trivial(given)]
    expected = [outcome(function, graph, **given) for function, given in calls]
    request.getfixturevalue("only_ours")
    with nx.config.backend_priority(algos=["fastsearch"]):
        assert [outcome(function, graph, **given) for function, given in calls] == expected
    assert {function.__name__ for function, _ in calls} == set(FUNCTIONS)


def is_trivial(arguments):
    return arguments.get("target", "none") in arguments.get("sources", [arguments.get("source")])


def test_results_hold_the_very_keys_that_networkx_meets():
    draw = random.Random(2)
    for kind in KINDS * 5:
        graph = nx.empty_graph(NODES, kind)
        for _ in range(16):
            ends = [draw.choice([int, float])(draw.choice(NODES)) for _ in range(2)]
            graph.add_edge(*ends, weight=draw.randint(1, 3))
        for name in FUNCTIONS:
            assert_same(name, graph, **draw_arguments(name, draw, [0.0, 1, 2.0, 3], "weight"))


@pytest.mark.parametrize(
    "sources",
    [[], [0, 0, 1], [1, 9], [[]], range(2), {1: 0}, np.arange(2), "ab", None, 3],
    ids=repr,
)
def test_odd_sources_agree(sources):
    for ending in "", "_path", "_path_length":
        assert_same("multi_source_dijkstra" + ending, path_graph(1, 1), sources)


@pytest.mark.parametrize("cutoff", [0, -1, 1.5, True, math.nan, math.inf, Fraction(3, 2), "1"])
def test_odd_cutoffs_agree(cutoff):
    for name in "single_source_dijkstra", "single_source_shortest_path_length":
        assert_same(name, path_graph(0, 1, 1), 0, cutoff=cutoff)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name.endswith("centrality")])
@pytest.mark.parametrize("size", [0, 1, 2])
def test_centralities_of_the_smallest_graphs_agree(name, size):
    assert_same(name, nx.path_graph(size))
    assert_same(name, nx.Graph([(0, 1), (1, (0, 1))]))


@pytest.mark.parametrize("name", ["betweenness_centrality", "edge_betweenness_centrality"])
@pytest.mark.parametrize("weight", [None, "absent"])
def test_betweenness_rounds_as_networkx_on_any_number_of_threads(name, weight, monkeypatch):
    """Girvan and Newman's method takes the greatest, so the last bit decides among equals."""
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(13, 13))
    expected = getattr(nx, name)(graph, weight=weight)
    for cores in 1, 3:
        monkeypatch.setattr(centrality, "usable_cores", lambda cores=cores: cores)
        assert getattr(nx, name)(graph, weight=weight, backend="fastsearch") == expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("weights", "is_by_table"),
    [
        ([0, 1, 5], True),
        ([0.1, -0.0, 2, 5e-324, 1e9], True),
        ([np.int64(3), np.float64(0.7)], True),
        ([1, 2, np.float64(9)], False),
        ([1, 2, math.inf], False),
        ([1, 2**51], False),
    ],
    ids=repr,
)
def test_closeness_from_a_table_of_distances_agrees(kind, weights, is_by_table, monkeypatch):
    draw, graph = random.Random(8), nx.empty_graph(40, kind)
    for _ in range(90):  # which leaves some nodes out of reach
        graph.add_edge(draw.randrange(38), draw.randrange(38), weight=draw.choice(weights))
    monkeypatch.setattr(_distance_sums, "FEWEST_NODES", 20)
    monkeypatch.setattr(_distance_sums, "_BLOCK", 500)
    if is_by_table:
        monkeypatch.setattr(_centrality, "closeness_sums", None)
    assert_same("closeness_centrality", graph, distance="weight")
    assert_same("closeness_centrality", graph.subgraph(range(3, 40)), None, "weight", False)
    assert_same("closeness_centrality", graph, distance=lambda tail, head, _: tail % 9 or None)


def test_a_sample_is_drawn_once_even_if_networkx_must_answer():
    graph = path_graph(*[Fraction(1, 3)] * 6)
    for name in "betweenness_centrality", "edge_betweenness_centrality":
        assert_same(name, graph, k=3, weight="weight", seed=1)


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_many_simple_paths_come_in_the_same_order(kind, weight):
    graph, draw = kind(nx.grid_2d_graph(5, 5)), random.Random(3)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = draw.choice([0, 0.1, 0.2, 0.3, 1])
    ours, theirs = (
        list(islice(nx.shortest_simple_paths(graph, (0, 0), (4, 3), weight, backend=name), 150))
        for name in ("fastsearch", "networkx")
    )
    assert ours == theirs


@pytest.mark.parametrize("kind", KINDS)
def test_a_subgraph_of_a_few_nodes_with_many_neighbours_agrees(kind):
    """The view of a multigraph then gives the neighbours in another order."""
    draw = random.Random(7)
    graph = nx.complete_graph(draw.sample(range(30), 30), kind)
    view = graph.subgraph(NODES)
    for weight in WEIGHTS:
        for name in FUNCTIONS:
            assert_same(name, view, **draw_arguments(name, draw, NODES, weight))
        graph.remove_edge(*draw.choice(list(view.edges)))
    graph.remove_node(6)
    assert_same("closeness_centrality", view)


@pytest.mark.parametrize("kind", KINDS)
def test_a_subgraph_is_searched_without_calling_its_filter_for_each_edge(kind, monkeypatch):
    view, asked = nx.cycle_graph(50, kind).subgraph(range(40)), []
    monkeypatch.setattr(nx.filters.show_nodes, "__call__", lambda _, node: not asked.append(node))
    assert backend.shortest_path(view, 0, 39, "weight") == list(range(40))
    assert asked == [0, 39]


def test_a_subclass_with_its_own_methods_agrees():
    class OneWay(nx.Graph):
        def neighbors(self, node):
            return (other for other in super().neighbors(node) if other > node)

        def __getitem__(self, node):
            return {other: self.adj[node][other] for other in self.neighbors(node)}

    graph, draw = nx.cycle_graph(7, OneWay), random.Random(4)
    for name in FUNCTIONS * 3:
        assert_same(name, graph, **draw_arguments(name, draw, NODES, "weight"))


@pytest.mark.parametrize("name", BETWEEN_TWO)
@pytest.mark.parametrize(
    "ends", [(0, 9), (9, 0), (9, 9), (0, 0), ([], 0), (0, []), (0.0, 2.0), (np.int64(0), True)]
)
def test_odd_ends_agree(name, ends):
    assert_same(name, path_graph(1, 1), *ends, weight="weight")


@pytest.mark.parametrize("name", BETWEEN_TWO)
@pytest.mark.parametrize(
    "weights", [[2**52 - 1] * 3, [2**53, 1, 1], [0.1] * 6, [1e308] * 3, [2, -1], [1, math.nan]]
)
def test_totals_round_as_in_networkx(name, weights):
    assert_same(name, path_graph(*weights), 0, len(weights), weight="weight")


def test_nodes_whose_hashes_collide_stay_apart():
    assert hash(-1) == hash(-2)
    graph = nx.path_graph([-1, "a", -2])
    for name in BETWEEN_TWO:
        assert_same(name, graph, -1, -2)


def test_nodes_of_unlike_types_and_hashes_are_never_compared():
    class Stop:
        def __init__(self, number):
            self.number = number

        def __hash__(self):
            return self.number

        def __eq__(self, other):
            return self.number == other.number

    # The table multiplies a hash by this and keeps the top half, so the stop gets the tag of 0.
    stop = Stop(pow(0x9E3779B97F4A7C15, -1, 2**64) - 2**64)
    graph = nx.Graph([("start", 0), ("start", stop)])
    assert len(backend.single_source_shortest_path_length(graph, "start")) == 3


@pytest.mark.parametrize("name", ["shortest_path", "shortest_path_length"])
@pytest.mark.parametrize(
    "form",
    [{"source": 0}, {"target": 2}, {}, {"source": 0, "target": 2, "method": "bellman-ford"}],
)
def test_every_form_agrees_by_keyword(name, form):
    graph = path_graph(2, -1 if "method" in form else 1, *[1] * 20)

    def call(**options):
        found = getattr(nx, name)(G=graph, **form, **options)
        return found if form else dict(found)

    expected = call(weight="weight")
    assert call(weight="weight", backend="fastsearch") == expected
    with nx.config.backend_priority(algos=["fastsearch"]):
        assert call(weight="weight") == expected
    assert_same(name, path_graph(1), 0, 1, method="unknown")


def test_a_subclass_with_its_own_dicts_agrees():
    class Doubled(dict):
        def get(self, name, default):
            return 2 * super().get(name, default)

    class Custom(nx.Graph):
        edge_attr_dict_factory = Doubled

    for name in BETWEEN_TWO:
        assert_same(name, graph_of(Custom, [(0, 1, 1), (1, 2, 3)]), 0, 2, weight="weight")


def test_callbacks_may_search_and_their_errors_pass_unchanged():
    graph, error = nx.cycle_graph(9), KeyError("mine")

    def exact(node, target):
        return nx.dijkstra_path_length(graph, node, target, backend="fastsearch")

    def broken(*_):
        raise error

    with pytest.raises(KeyError) as caught:
        nx.dijkstra_path(graph, 0, 6, broken, backend="fastsearch")
    assert caught.value is error
    assert nx.astar_path(graph, 0, 6, exact, backend="fastsearch") == [0, 8, 7, 6]


def test_a_search_leaves_nothing_behind():
    class Town:
        pass

    towns = [Town(), Town(), Town()]
    graph = nx.path_graph(towns)
    for name in BETWEEN_TWO:
        getattr(nx, name)(graph, towns[0], towns[2], backend="fastsearch")
    assert b"fastsearch_networkx" not in pickle.dumps(graph.__networkx_cache__)
    references = [weakref.ref(town) for town in towns]
    graph.clear()
    towns.clear()
    assert [reference() for reference in references] == [None] * 3


def test_a_copy_of_a_searched_graph_is_searched_afresh():
    graph = path_graph(1, 1)
    assert nx.dijkstra_path_length(graph, 0, 2, backend="fastsearch") == 2
    other = copy.deepcopy(graph)
    other[0][1]["weight"] = 5
    for _ in range(2):
        assert nx.dijkstra_path_length(other, 0, 2, backend="fastsearch") == 6


def test_numpy_waits_for_the_first_search():
    code = """
import sys, networkx as nx
graph = nx.path_graph(30)
assert "fastsearch" in nx.astar_path.backends
assert nx.is_connected(graph) and nx.shortest_path(graph, 0, 1, 1, "bellman-ford") == [0, 1]
assert "numpy" not in sys.modules and "fastsearch" not in sys.modules
assert nx.shortest_path(graph, 0, 2) == [0, 1, 2]
assert "fastsearch.integrations.networkx" in sys.modules
"""
    run_python(code, NETWORKX_BACKEND_PRIORITY="fastsearch")


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs no GIL")
def test_weights_may_be_assigned_during_a_search():
    code = """
import random, networkx as nx
from concurrent.futures import ThreadPoolExecutor
graph, shared = nx.complete_graph(60), {}
for row in graph._adj.values():
    row.update(dict.fromkeys(row, shared))  # so that every read meets the writer
def search():
    for _ in range(4000):
        assert nx.dijkstra_path_length(graph, 0, 59, backend="fastsearch") >= 1
with ThreadPoolExecutor(1) as threads:
    searching = threads.submit(search)
    while not searching.done():
        for _ in range(100):
            shared["weight"] = 1 + random.random()
searching.result()
"""
    run_python(code)


@pytest.mark.parametrize("version", ["3.2.1", "3.3", "3.4.2", "3.5rc0"])
def test_an_old_networkx_is_left_to_itself(version, monkeypatch):
    monkeypatch.setattr(nx, "__version__", version)
    hooks = runpy.run_path(_fastsearch_networkx.__file__)
    call = "astar_path", (nx.path_graph(30), 0, 29), {}
    if version == "3.2.1":
        assert hooks["can_run"](*call) is False
    assert "3.6 or later" in hooks["should_run"](*call)
    with pytest.raises(ImportError, match=f"3.6 or later, and this is {version}"):
        hooks["astar_path"](*call[1])


def test_a_tiny_graph_is_not_worth_handing_over(monkeypatch):
    monkeypatch.setattr(_fastsearch_networkx, "astar_path", lambda *_, **__: "ours")
    with nx.config.backend_priority(algos=["fastsearch"]):
        assert nx.astar_path(nx.path_graph(3), 0, 1) == [0, 1]
        assert nx.astar_path(nx.path_graph(30), 0, 1) == "ours"
        assert nx.astar_path(nx.path_graph(3), 0, 1, backend="fastsearch") == "ours"


def test_networkx_passes_its_own_tests(tmp_path):
    """With `-s`, it prints how many of their calls the compiled code answered."""
    script = Path(__file__).with_name("networkx_own_tests.py")
    run_python(
        f"import runpy; runpy.run_path({str(script)!r})['main']({str(tmp_path)!r})",
        NETWORKX_TEST_BACKEND="fastsearch",
        NETWORKX_FALLBACK_TO_NX="True",
    )
