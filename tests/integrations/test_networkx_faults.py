"""Each function of the backend when something goes wrong, or others use the graph too."""

import gc
import os
import random
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import networkx as nx
import pytest
from networkx_oracle import outcome, parameters_of, run_python

from _fastsearch_networkx import FUNCTIONS
from fastsearch._core.containers.memory import fail_allocation
from fastsearch._core.networkx import centrality
from fastsearch._core.networkx.search import searching
from fastsearch.integrations import networkx as backend

WEIGHTED = [name for name in FUNCTIONS if {"weight", "distance"} & set(parameters_of(name))]


def ladder(rungs, kind=nx.DiGraph):
    graph, draw = kind(nx.ladder_graph(rungs)), random.Random(6)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = draw.randint(1, 9) / 2
    return graph


def arguments_for(name, graph, weight="weight"):
    """For a search from one end of a ladder to the other."""
    given = {"source": 0, "sources": [0, 1], "weight": weight, "distance": weight}
    if not name.startswith(("single_source", "multi_source")):
        given["target"] = len(graph) - 1
    return {key: value for key, value in given.items() if key in parameters_of(name)}


def ask(name, graph, backend="fastsearch"):
    return outcome(getattr(nx, name), graph, **arguments_for(name, graph), backend=backend)


def finish(name, graph, weight="weight"):
    found = getattr(backend, name)(graph, **arguments_for(name, graph, weight))
    return deque(found, 1) if isinstance(found, Iterator) else found


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_failed_allocation_is_a_memory_error_and_does_no_harm(name, eager):
    graph = ladder(4)
    expected = ask(name, graph, "networkx")
    for number in count(1):
        graph.__networkx_cache__.clear()
        for _ in range(20 if number == 1 else 2):
            searching(graph, len)  # never given back, so the next search has no memory yet
        fail_allocation(number)
        try:
            error = outcome(finish, name, graph)[0]
        finally:
            was_not_reached = fail_allocation(0)
        assert ask(name, graph) == expected
        if was_not_reached:
            break
        assert issubclass(error, MemoryError)
    assert number > 5


def test_a_failed_allocation_in_a_table_of_distances_gives_no_wrong_closeness():
    graph = ladder(100)
    expected = finish("closeness_centrality", graph)
    for number in count(1):
        fail_allocation(number)
        try:
            with suppress(MemoryError):
                assert finish("closeness_centrality", graph) == expected
        finally:
            was_not_reached = fail_allocation(0)
        if was_not_reached:
            break


@pytest.mark.parametrize("name", WEIGHTED)
def test_an_error_in_a_weight_function_passes_unchanged_and_does_no_harm(name):
    graph = ladder(6)
    expected = ask(name, graph, "networkx")
    for error in KeyError("mine"), KeyboardInterrupt():

        def weight(*_, calls=count(), error=error):  # noqa: B008
            if next(calls) == 7:
                raise error
            return 1

        with pytest.raises(type(error)) as caught:
            finish(name, graph, weight)
        assert caught.value is error
        assert ask(name, graph) == expected


@pytest.fixture(scope="module")
def long_ladder():
    return ladder(10_000, nx.Graph)


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in FUNCTIONS if name.endswith("centrality")),
        *("all_pairs_dijkstra_path_length", "all_pairs_shortest_path_length"),
        *("shortest_simple_paths", "single_source_dijkstra_path"),
    ],
)
def test_ctrl_c_stops_long_work_and_does_no_harm(name, long_ladder, ctrl_c):
    check = "single_source_dijkstra_path_length"
    expected = nx.single_source_dijkstra_path_length(long_ladder, 0)
    assert finish(check, long_ladder) == expected
    with ctrl_c(0.15 if name.endswith("centrality") else 0.02):
        finish(name, long_ladder)
    assert finish(check, long_ladder) == expected


def test_another_thread_can_interrupt_a_search_that_runs_no_python(ctrl_c):
    graph = nx.Graph([(0, 1)])
    graph.add_node(2)
    graph._adj = {0: map(bool, count()), 2: ()}  # a row without end
    with ctrl_c(0.05):
        backend.shortest_path(graph, 0, 2)


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_many_threads_share_a_graph_while_its_copies_are_dropped(kind, eager, monkeypatch):
    monkeypatch.setattr(centrality, "usable_cores", lambda: 2)
    graph, together = ladder(12, kind), threading.Barrier(6)
    attributes = [data for *_, data in graph.edges(data=True)]
    expected = {name: ask(name, graph, "networkx") for name in FUNCTIONS}

    def work(seed):
        draw = random.Random(seed)
        together.wait()
        for name in draw.sample(FUNCTIONS, len(FUNCTIONS)):
            assert ask(name, graph) == expected[name]
            if draw.random() < 0.2:
                draw.choice(attributes)["weight"] += 0.0  # an edit that changes no answer

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(together.parties) as threads:
            list(threads.map(work, range(together.parties)))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_during_a_search_sees_its_own_edits():
    code = f"""
import os, signal, sys, threading, warnings
sys.path.insert(0, {str(Path(__file__).parent)!r})
from test_networkx_faults import FUNCTIONS, ask, finish, ladder
warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads
graph, is_done = ladder(80), threading.Event()
before = finish("dijkstra_path_length", graph)
def search():
    while not is_done.is_set():
        finish("betweenness_centrality", graph)
finish("betweenness_centrality", graph)
threading.Thread(target=search).start()
if not os.fork():
    signal.alarm(60)
    graph[0][1]["weight"] = graph[0][80]["weight"] = 50
    os._exit(any(ask(name, graph) != ask(name, graph, "networkx") for name in FUNCTIONS))
is_done.set()
assert os.wait()[1] == 0 and finish("dijkstra_path_length", graph) == before
"""
    run_python(code)


def test_no_reference_is_left_to_anything_in_the_graph(eager):
    class Town(int):
        """Unlike a small `int`, it has a count of references of its own."""

    graph = nx.relabel_nodes(ladder(4), Town)
    edges = [data for *_, data in graph.edges(data=True)]
    parts = [*graph, *graph._adj.values(), *edges, *(data["weight"] for data in edges)]

    def counts():
        graph.__networkx_cache__.clear()
        gc.collect()
        return [sys.getrefcount(part) for part in parts]

    before = counts()
    for name in FUNCTIONS:
        finish(name, graph)
        finish(name, graph.subgraph(graph))
    assert counts() == before
