"""The backend against NetworkX's own functions: the same values, types and errors."""

import copy
import math
import os
import pickle
import runpy
import subprocess
import sys
import sysconfig
import weakref
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from itertools import count
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import _fastsearch_networkx
from _fastsearch_networkx import FUNCTIONS
from fastsearch.integrations import networkx as backend

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
NODES = range(7)

VIEWS = [
    lambda graph: graph,
    lambda graph: graph.copy(as_view=True),
    lambda graph: graph.subgraph(NODES[:-1]),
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


def outcome(function, *arguments, **options):
    try:
        value = function(*arguments, **options)
    except Exception as error:
        return type(error), str(error)
    parts = [value[0], *value[1]] if isinstance(value, tuple) else value
    return repr(value), [type(part) for part in (parts if isinstance(parts, list) else [parts])]


def assert_same(name, *arguments, **options):
    function = getattr(nx, name)
    ours = outcome(function, *arguments, **options, backend="fastsearch")
    assert ours == outcome(function, *arguments, **options, backend="networkx"), name


def edges(weights):
    ends = st.sampled_from(NODES)
    return st.lists(st.tuples(ends, ends, st.sampled_from(weights)), min_size=6, max_size=20)


def graph_of(kind, weighted_edges):
    graph = nx.empty_graph(NODES, kind)
    graph.add_weighted_edges_from(weighted_edges)
    return graph


def path_graph(*weights):
    return graph_of(nx.DiGraph, [(at, at + 1, weight) for at, weight in enumerate(weights)])


def run_python(code, **environment):
    command = [sys.executable, "-W", "error", "-c", code]
    subprocess.run(command, check=True, env=os.environ | environment)


@pytest.fixture
def only_ours(monkeypatch):
    """Makes NetworkX's own searches fail."""
    for module in nx.shortest_paths.astar, nx.shortest_paths.weighted:
        monkeypatch.setattr(module, "heappop", None)
    monkeypatch.setattr(nx.shortest_paths.unweighted, "_bidirectional_pred_succ", None)


@settings(max_examples=200)
@given(
    st.sampled_from(KINDS),
    edges([1, 2]) | edges(EXACT) | edges(EXACT + AWKWARD),
    st.sampled_from(VIEWS),
    st.sampled_from(WEIGHTS),
    st.randoms(use_true_random=False),
)
def test_every_function_agrees_between_edits(kind, weighted_edges, view, weight, draw):
    graph = graph_of(kind, weighted_edges)
    viewed = view(graph)
    # NetworkX's A* never leaves a cycle that is negative or NaN.
    is_sound = not any(edge[2] in UNSOUND for edge in weighted_edges)
    names = [name for name in FUNCTIONS if is_sound or not name.startswith("astar")]
    for _ in range(3):
        source, target = draw.choice(NODES), draw.choice(NODES)
        for name in names:
            assert_same(name, viewed, source, target, weight=weight)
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


@pytest.mark.parametrize("name", FUNCTIONS)
def test_ties_agree_on_a_graph_that_outgrows_the_first_table(name):
    graph = nx.grid_2d_graph(140, 140)
    assert_same(name, graph, (0, 0), (139, 139))
    assert_same(name, graph, (70, 70), (60, 75))


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("one", [1, 1.0, np.float64(1), np.int64(1)], ids=repr)
def test_the_compiled_search_answers(name, kind, one, only_ours):
    graph = graph_of(kind, [(0, 1, one), (1, 2, one)])
    graph.add_nodes_from(range(30))  # or it is too small to be handed over
    expected = {"path": [0, 1, 2], "length": 2, "dijkstra": (2, [0, 1, 2])}[name.split("_")[-1]]
    with nx.config.backend_priority(algos=["fastsearch"]):
        assert getattr(nx, name)(graph, 0, 2) == expected
        with pytest.raises(nx.NetworkXNoPath):
            getattr(nx, name)(graph, 0, 3)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize(
    "ends", [(0, 9), (9, 0), (9, 9), (0, 0), ([], 0), (0, []), (0.0, 2.0), (np.int64(0), True)]
)
def test_odd_ends_agree(name, ends):
    assert_same(name, path_graph(1, 1), *ends, weight="weight")


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize(
    "weights", [[2**52 - 1] * 3, [2**53, 1, 1], [0.1] * 6, [1e308] * 3, [2, -1], [1, math.nan]]
)
def test_totals_round_as_in_networkx(name, weights):
    assert_same(name, path_graph(*weights), 0, len(weights), weight="weight")


def test_nodes_whose_hashes_collide_stay_apart():
    assert hash(-1) == hash(-2)
    graph = nx.path_graph([-1, "a", -2])
    for name in FUNCTIONS:
        assert_same(name, graph, -1, -2)


@pytest.mark.parametrize("name", ["shortest_path", "shortest_path_length"])
@pytest.mark.parametrize(
    "form",
    [{"source": 0}, {"target": 2}, {}, {"source": 0, "target": 2, "method": "bellman-ford"}],
)
def test_other_forms_go_to_networkx(name, form):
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

    for name in FUNCTIONS:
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
    for name in FUNCTIONS:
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


def test_threads_share_a_graph_without_a_warning():
    graph = nx.grid_2d_graph(6, 6)
    targets = list(graph) * 100
    expected = {target: nx.dijkstra_path(graph, (0, 0), target) for target in graph}
    with ThreadPoolExecutor(4) as threads:
        paths = threads.map(
            lambda target: nx.dijkstra_path(graph, (0, 0), target, backend="fastsearch"), targets
        )
        assert list(paths) == [expected[target] for target in targets]


def test_another_thread_can_interrupt_a_search_that_runs_no_python(ctrl_c):
    graph = nx.Graph([(0, 1)])
    graph.add_node(2)
    graph._adj = {0: map(bool, count()), 2: ()}  # a row without end
    with ctrl_c(0.05):
        backend.shortest_path(graph, 0, 2)


def test_numpy_waits_for_the_first_search():
    code = """
import sys, networkx as nx
graph = nx.path_graph(30)
assert "fastsearch" in nx.astar_path.backends
assert nx.is_connected(graph) and nx.shortest_path(graph, 0)[1] == [0, 1]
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
    folder = Path(nx.shortest_paths.__file__).parent
    options = ["-q", "-p", "no:cacheprovider", "-c", os.devnull, "--rootdir", str(tmp_path)]
    options += ["--confcutdir", str(folder.parents[1])]
    code = f"""
import logging, pytest
reached = set()
class Counter(logging.Handler):
    def emit(self, record):
        if record.msg.startswith("Using backend") and record.args[0] == "fastsearch":
            reached.add(record.args[1])
logger = logging.getLogger("networkx")
logger.setLevel(logging.DEBUG)
logger.addHandler(Counter())
logger.propagate = False
assert pytest.main({[*options, str(folder)]!r}) == 0
assert reached == {set(FUNCTIONS)!r}, reached
"""
    run_python(code, NETWORKX_TEST_BACKEND="fastsearch", NETWORKX_FALLBACK_TO_NX="True")
