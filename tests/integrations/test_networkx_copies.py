"""The backend's copy of a graph: it is used, it is never stale, and it leaves no trace."""

import copy
import gc
import pickle
import random
import threading
import weakref
from collections import UserDict
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from networkx_oracle import KINDS, assert_same, draw_arguments, outcome, run_python

from _fastsearch_networkx import FUNCTIONS
from fastsearch._core.networkx import all_pairs
from fastsearch._core.networkx.watcher import CAN_WATCH

needs_watchers = pytest.mark.skipif(not CAN_WATCH, reason="dict watchers came with Python 3.12")

NODES = range(6)
SEEDS = st.integers(0, 1 << 30).map(random.Random)
LAZY = [name for name in FUNCTIONS if name.startswith(("all_pairs", "shortest_simple"))]


def kept(graph, weight="weight"):
    """The copies that the graph has."""
    held = graph.__networkx_cache__.get("fastsearch", {}).get(weight)
    return held.idle if held else []


def lengths(graph, source=0):
    return nx.single_source_dijkstra_path_length(graph, source, backend="fastsearch")


def answers_from_copy(graph, source=0):
    """Whether a repeated query reads nothing from the graph, and takes its rows from a copy."""
    lengths(graph, source)
    before = [(held, held.rows_read, held.rows_used) for held in kept(graph)]
    lengths(graph, source)
    return any(held.rows_read == read and held.rows_used > used for held, read, used in before)


def ring(kind=nx.DiGraph):
    graph = nx.cycle_graph(NODES, kind)
    nx.set_edge_attributes(graph, 2, "weight")
    return graph


def attributes_of(graph, tail, head):
    data = graph._adj[tail][head]
    return next(iter(data.values())) if graph.is_multigraph() else data


def replace_attributes(graph, tail, head, attributes):
    if graph.is_multigraph():
        graph._adj[tail][head][next(iter(graph._adj[tail][head]))] = attributes
    else:
        graph._adj[tail][head] = getattr(graph, "_pred", graph._adj)[head][tail] = attributes


def replace_outer_dict(graph, tail, head, weight):
    graph._adj = {node: dict(row) for node, row in graph._adj.items()}
    graph.remove_edge(tail, head)


def move_to_end(graph, tail, head, _):
    graph._adj[tail][head] = graph._adj[tail].pop(head)


def share_attributes(graph, tail, head, _):
    replace_attributes(graph, tail, head, attributes_of(graph, *next(iter(graph.edges()))))


def clear_and_refill(graph, tail, head, weight):
    graph.clear()
    nx.add_cycle(graph, NODES, weight=weight)


def through_view(view):
    return lambda graph, tail, head, weight: attributes_of(view(graph), tail, head).update(
        weight=weight
    )


def on_attributes(edit):
    return lambda graph, tail, head, weight: edit(attributes_of(graph, tail, head), weight)


def assign(attributes, weight):
    attributes["weight"] = weight


# Each takes a graph, the ends of one of its edges, and a weight.
EDITS = {
    "assign": on_attributes(assign),
    "update": on_attributes(lambda attributes, weight: attributes.update(weight=weight)),
    "merge": on_attributes(lambda attributes, weight: attributes.__ior__({"weight": weight})),
    "init": on_attributes(lambda attributes, weight: attributes.__init__(weight=weight)),
    "setdefault": on_attributes(lambda attributes, weight: attributes.setdefault("weight", weight)),
    "pop": on_attributes(lambda attributes, _: attributes.pop("weight", None)),
    "popitem": on_attributes(lambda attributes, _: attributes and attributes.popitem()),
    "clear attributes": on_attributes(lambda attributes, _: attributes.clear()),
    "set all": lambda graph, _, __, weight: nx.set_edge_attributes(graph, weight, "weight"),
    "through a view": through_view(lambda graph: graph.copy(as_view=True)),
    "through a subgraph": through_view(lambda graph: graph.subgraph(graph)),
    "through a shallow copy": through_view(copy.copy),
    "new dict": lambda graph, *ends: replace_attributes(graph, *ends[:2], {"weight": ends[2]}),
    "shared dict": share_attributes,
    "new row": lambda graph, tail, *_: graph._adj.update(
        {tail: dict(reversed(graph._adj[tail].items()))}
    ),
    "new outer dict": replace_outer_dict,
    "reorder": move_to_end,
    "add edge": lambda graph, tail, head, weight: graph.add_edge(
        tail, (head + 2) % 6, weight=weight
    ),
    "remove edge": lambda graph, tail, head, _: graph.remove_edge(tail, head),
    "add node": lambda graph, tail, *_: graph.add_edge(tail, max(graph) + 1),
    "remove node": lambda graph, _, head, __: graph.remove_node(head),
    "relabel": lambda graph, _, head, __: nx.relabel_nodes(graph, {head: 9}, copy=False),
    "clear edges": lambda graph, *_: graph.clear_edges(),
    "clear": clear_and_refill,
}


def edit_unannounced(edit, graph, *arguments):
    """NetworkX empties a graph's cache after some edits. Here only the watchers can tell."""
    cache = dict(graph.__networkx_cache__)
    edit(graph, *arguments)
    graph.__networkx_cache__.update(cache)


class QueriesAndEdits(RuleBasedStateMachine):
    @initialize(kind=st.sampled_from(KINDS), draw=SEEDS)
    def make(self, kind, draw):
        self.graph, self.under_way = ring(kind), []
        self.views = [self.graph.subgraph(NODES[1:])]
        if self.graph.is_directed():
            self.views.append(nx.reverse_view(self.graph))
        for _ in range(6):
            self.graph.add_edge(*draw.choices(NODES, k=2), weight=draw.randint(0, 4))

    @rule(draw=SEEDS)
    def query(self, draw):
        for name in draw.sample(FUNCTIONS, 4):
            graph = draw.choice(self.views) if draw.random() < 0.3 else self.graph
            weight = draw.choice(["weight", "weight", None])
            assert_same(name, graph, **draw_arguments(name, draw, NODES, weight))

    @rule(draw=SEEDS)
    def edit(self, draw):
        if not self.graph.edges:
            nx.add_cycle(self.graph, NODES)
        tail, head = draw.choice(list(self.graph.edges()))
        assert answers_from_copy(self.graph, tail) == CAN_WATCH
        weight = draw.choice([0, 1, 3, 7, 0.5, np.float64(2)])
        name = draw.choice(list(EDITS))
        edit_unannounced(EDITS[name], self.graph, tail, head, weight)
        assert_same("single_source_dijkstra", self.graph, tail)
        if name == "new outer dict":  # a view would be left with half of the old graph
            self.views = [self.graph]

    @rule(draw=SEEDS)
    def begin_lazy_query(self, draw):
        name = draw.choice(LAZY)
        if not (name == "shortest_simple_paths" and self.graph.is_multigraph()):
            arguments = draw_arguments(name, draw, NODES, draw.choice(["weight", None]))
            self.under_way.append(
                [
                    getattr(nx, name)(self.graph, **arguments, backend=backend)
                    for backend in ("fastsearch", "networkx")
                ]
            )

    @rule()
    def continue_lazy_queries(self):
        for ours, theirs in self.under_way:
            assert outcome(next, ours) == outcome(next, theirs)


def test_queries_between_edits_of_every_kind_equal_networkx(eager):
    examples = max(settings().max_examples // 2, 50)
    run_state_machine_as_test(
        QueriesAndEdits, settings=settings(max_examples=examples, stateful_step_count=25)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_each_edit_is_seen(kind, eager):
    for name, edit in EDITS.items():
        graph = ring(kind)
        if name == "setdefault":
            attributes_of(graph, 0, 1).clear()
        assert answers_from_copy(graph) == CAN_WATCH
        stale = list(kept(graph))
        edit_unannounced(edit, graph, 0, 1, 5) if name != "shared dict" else edit(graph, 1, 2, 5)
        assert_same("single_source_dijkstra", graph, 0)
        assert not any(held in stale for held in kept(graph)), name


SPREADS = {
    "even": lambda draw: draw.random(),
    "tied": lambda draw: draw.choice([0, 1, 2, 0.1, 0.2, 0.3]),
    "many magnitudes": lambda draw: 10 ** draw.uniform(-4, 4),
    "extremes": lambda draw: draw.choice([5e-324, 1e-300, 1, 1, 1, 1e300, float("inf")]),
    "zero": lambda _: 0,
}


@pytest.mark.parametrize("spread", SPREADS)
@pytest.mark.parametrize("is_directed", [False, True])
def test_a_full_copy_keeps_the_order_however_weights_are_spread(spread, is_directed):
    """Only a search that reads no row uses the buckets of the calendar queue."""
    draw = random.Random(5)
    graph = nx.gnm_random_graph(150, 500, seed=5, directed=is_directed)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = SPREADS[spread](draw)
    assert_same("betweenness_centrality", graph, k=20, weight="weight", seed=5)
    estimates = {node: SPREADS[spread](draw) for node in graph}
    for _ in range(10):
        ends = draw.sample(list(graph), 2)
        assert_same("single_source_dijkstra", graph, ends[0])
        assert_same("bidirectional_dijkstra", graph, *ends)
        assert_same("astar_path", graph, *ends, lambda node, _: estimates[node])


def test_replacing_the_outer_dicts_is_seen_though_no_dict_is_edited(eager):
    graph, other = ring(), ring().reverse()
    assert_same("bidirectional_dijkstra", graph, 0, 2)
    graph._adj, graph._pred = other._adj, other._pred
    assert_same("bidirectional_dijkstra", graph, 0, 2)


def test_weights_that_change_with_no_edit_to_a_dict_are_not_kept(eager):
    level = np.array(1.0)

    class Tolled(dict):
        def get(self, *_):
            return float(level)

    graphs = [ring(), ring(), ring(), ring(nx.MultiGraph)]
    graphs[0][0][1]["weight"] = level
    replace_attributes(graphs[1], 0, 1, Tolled())
    row = graphs[2]._adj[0] = UserDict(graphs[2]._adj[0])
    replace_attributes(graphs[3], 0, 1, Tolled())
    hidden = set()
    graphs.append(nx.subgraph_view(ring(), filter_node=lambda node: node not in hidden))
    for step in range(1, 4):
        for graph in graphs:
            assert_same("single_source_dijkstra", graph, 0)
            assert_same("closeness_centrality", graph, distance=lambda *_: float(level))
        level[()] += 1
        row.data[1] = {"weight": step}
        hidden.add(6 - step)


@pytest.mark.parametrize("is_own", [True, False], ids=["its own dict", "a dict given to it"])
def test_an_object_whose_dict_holds_the_attributes_is_seen_to_change(is_own, eager):
    class Road:
        def __init__(self):
            self.weight = 1

    graph, road = ring(), Road()
    if is_own:
        replace_attributes(graph, 0, 1, vars(road))
    else:
        road.__dict__ = graph[0][1]
    for weight in range(100):  # long enough for the interpreter to specialise the assignment
        road.weight = weight
        assert lengths(graph)[1] == weight


def test_an_edit_by_the_heuristic_counts_within_the_search(eager):
    def run(backend):
        graph = ring(nx.Graph)
        lengths(graph)

        def heuristic(node, _):
            graph[1][2]["weight"] = 50
            return 0

        return nx.astar_path(graph, 0, 2, heuristic, backend=backend)

    assert run("fastsearch") == run("networkx") == [0, 5, 4, 3, 2]


@pytest.mark.parametrize("name", [name for name in LAZY if name.startswith("all_pairs")])
def test_sources_that_were_searched_ahead_are_searched_again_after_an_edit(
    name, eager, monkeypatch
):
    graph, batches = nx.cycle_graph(40, nx.DiGraph), []
    grow = all_pairs.grow
    monkeypatch.setattr(all_pairs, "grow", lambda *given: batches.append(grow(*given)))
    function = getattr(nx, name)
    both = zip(function(graph, backend="fastsearch"), function(graph), strict=True)
    for index, (ours, theirs) in enumerate(both):
        assert ours == theirs
        if index % 11 == 3:
            edit_unannounced(EDITS["add edge"], graph, 20 + index // 2, 0, 2)
    assert bool(batches) == CAN_WATCH


def test_a_new_graph_at_the_address_of_an_old_one_is_not_taken_for_it(eager):
    for weight in range(50):
        graph = nx.DiGraph([(0, 1, {"weight": weight})])
        assert lengths(graph) == {0: 0, 1: weight}
        del graph
        gc.collect(0)


def test_an_edit_counts_at_once_while_other_threads_search(eager):
    graph, is_done = nx.path_graph(300), threading.Event()
    attributes = graph[150][151]

    def search():
        while not is_done.is_set():
            lengths(graph)
            nx.closeness_centrality(graph, distance="weight", backend="fastsearch")

    with ThreadPoolExecutor(2) as threads:
        searches = [threads.submit(search) for _ in range(2)]
        try:
            for weight in range(200):
                attributes["weight"] = weight
                assert lengths(graph)[299] == 298 + weight
        finally:
            is_done.set()
    assert [search.result() for search in searches] == [None, None]


@needs_watchers
def test_a_copy_waits_until_it_would_pay_and_longer_after_one_that_did_not():
    graph = nx.path_graph(1000)
    nx.dijkstra_path(graph, 0, 9, backend="fastsearch")
    assert not kept(graph)
    assert answers_from_copy(graph)
    made = 0
    for weight in range(30):
        graph[0][1]["weight"] = weight
        assert lengths(graph)[1] == weight
        made += len(kept(graph))
    assert 1 <= made <= 4


@needs_watchers
@pytest.mark.parametrize("name", ["dijkstra_path_length", "bidirectional_dijkstra"])
def test_a_copy_that_begins_during_a_search_misses_no_edit(name):
    for node in range(0, 199, 11):
        graph = nx.path_graph(200, nx.DiGraph)
        assert_same(name, graph, 0, 199)
        assert kept(graph)
        graph[node][node + 1]["weight"] = 5
        assert_same(name, graph, 0, 199)


def test_no_copy_is_kept_if_networkx_is_told_to_cache_nothing(eager):
    with nx.config(cache_converted_graphs=False):
        assert not answers_from_copy(ring())


def test_a_copy_does_not_keep_alive_a_graph_whose_nodes_refer_to_it(eager):
    class Town:
        pass

    towns = [Town(), Town()]
    graph = towns[0].map = nx.path_graph(towns)
    assert answers_from_copy(graph, towns[0]) == CAN_WATCH
    reference = weakref.ref(graph)
    del graph, towns
    gc.collect()
    assert reference() is None


def test_a_graph_with_a_copy_pickles_and_copies_as_any_other(eager):
    graph = ring()
    assert answers_from_copy(graph) == CAN_WATCH
    assert nx.utils.graphs_equal(graph, ring())
    stored = pickle.dumps(graph)
    assert b"fastsearch." not in stored
    for other in pickle.loads(stored), copy.deepcopy(graph), graph.copy():
        other[0][1]["weight"] = 9
        assert (lengths(other)[1], lengths(graph)[1]) == (9, 2)


@needs_watchers
def test_with_no_watcher_to_be_had_the_graph_itself_is_searched():
    code = """
import contextlib, ctypes, networkx as nx
with contextlib.suppress(RuntimeError):
    while True:
        ctypes.pythonapi.PyDict_AddWatcher(ctypes.pythonapi.Py_IsInitialized)  # never called
graph = nx.path_graph(400)
for weight in 1, 1, 1, 5:
    graph[0][1]["weight"] = weight
    assert nx.dijkstra_path_length(graph, 0, 399, backend="fastsearch") == 398 + weight
assert "fastsearch" not in graph.__networkx_cache__
"""
    run_python(code)
