"""The AIMA searches, against brute force and, if FASTSEARCH_AIMA names a copy, aima-python."""

import importlib
import math
import os
import pickle
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsearch.integrations import aima

SEARCHES = [
    "astar_search",
    "uniform_cost_search",
    "breadth_first_graph_search",
    "depth_first_graph_search",
    "iterative_deepening_search",
]

TOWNS = st.integers(0, 5)
ROADS = st.lists(st.tuples(TOWNS, TOWNS, st.sampled_from([0, 1, 2, 5, 0.5])), max_size=16)


class Trip:
    """An action is a road, so parallel roads are different actions."""

    def __init__(self, roads, initial, goal, estimate=0):
        self.roads, self.initial, self.goal, self.estimate = roads, initial, goal, estimate

    def actions(self, state):
        return (road for road in self.roads if road[0] == state)

    def result(self, state, action):
        return action[1]

    def goal_test(self, state):
        return state == self.goal

    def path_cost(self, so_far, state, action, successor):
        return so_far + action[2]

    def h(self, node):
        return self.estimate


@pytest.fixture(scope="module")
def textbook():
    if not os.environ.get("FASTSEARCH_AIMA"):
        pytest.skip("FASTSEARCH_AIMA is not set")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(os.environ["FASTSEARCH_AIMA"])
        return importlib.import_module("aima.search")


def story(node):
    return node and [(step.state, step.action, step.path_cost, step.depth) for step in node.path()]


@given(ROADS, st.sampled_from(SEARCHES))
def test_paths_are_real_and_as_short_as_promised(roads, name):
    graph = nx.empty_graph(6, nx.MultiDiGraph)
    graph.add_weighted_edges_from(roads)
    node = getattr(aima, name)(Trip(roads, 0, 5))
    assert (node is not None) == nx.has_path(graph, 0, 5)
    if node is None:
        return
    states, actions = node.path_states(), node.solution()
    assert (states[0], states[-1]) == (0, 5)
    assert [action[:2] for action in actions] == list(pairwise(states))
    assert node.path_cost == sum(action[2] for action in actions)
    if name in ("astar_search", "uniform_cost_search"):
        assert node.path_cost == nx.bellman_ford_path_length(graph, 0, 5)
    elif name != "depth_first_graph_search":
        assert node.depth == nx.shortest_path_length(graph, 0, 5)


@pytest.mark.parametrize("name", SEARCHES)
def test_the_start_may_be_the_goal(name):
    node = getattr(aima, name)(Trip([(0, 1, 1)], 0, 0))
    assert (node.solution(), node.path(), node.path_cost) == ([], [aima.Node(0)], 0)


def test_depth_first_takes_the_last_action_and_breadth_first_the_first():
    trip = Trip([("S", "A", 1), ("S", "B", 1), ("A", "G", 1), ("B", "G", 1)], "S", "G")
    assert aima.depth_first_graph_search(trip).path_states() == ["S", "B", "G"]
    assert aima.breadth_first_graph_search(trip).path_states() == ["S", "A", "G"]


def test_f_and_h_see_whole_nodes_and_may_be_any_value(capsys):
    trip = Trip([("S", "A", 5), ("A", "G", 50), ("S", "B", 5), ("B", "G", 5)], "S", "G")
    h = {"S": 10, "A": 1, "B": 5, "G": 0}
    greedy = aima.greedy_best_first_graph_search
    assert greedy(trip, lambda node: h[node.state] - 100).path_cost == 55
    assert greedy(trip, lambda node: (node.path_cost, node.depth)).path_cost == 10
    node = aima.astar_search(trip, lambda node: h[node.path()[-1].state], display=True)
    assert [(step.f, step.h) for step in node.path()] == [(10, 10), (10, 5), (10, 0)]
    assert capsys.readouterr().out.startswith("3 paths have been expanded and 0 paths remain")
    assert story(pickle.loads(pickle.dumps(node))) == story(node)


def test_an_infinite_h_is_no_dead_end():
    assert aima.astar_search(Trip([(0, 1, 3)], 0, 1, math.inf)).path_cost == 3


def test_path_cost_need_not_be_a_sum():
    class Bottleneck(Trip):
        def path_cost(self, so_far, state, action, successor):
            return max(so_far, action[2])

    trip = Bottleneck([(0, 3, 5), (0, 1, 4), (1, 2, 4), (2, 3, 4)], 0, 3)
    assert aima.uniform_cost_search(trip).path_cost == 4


def test_deepening_takes_states_that_do_not_hash():
    trip = Trip([([0], [1], 1), ([1], [0], 1), ([1], [2], 1)], [0], [2])
    assert aima.iterative_deepening_search(trip).path_states() == [[0], [1], [2]]


@pytest.mark.parametrize("name", SEARCHES)
def test_an_error_in_the_problem_passes_unchanged(name):
    with pytest.raises(IndexError, match="tuple index"):
        getattr(aima, name)(Trip([(0, 1)], 0, 1))


@pytest.mark.parametrize("name", SEARCHES)
def test_the_textbooks_problems_get_the_textbooks_answers(textbook, name):
    towns = textbook.romania_map.locations
    problems = [textbook.GraphProblem(town, "Bucharest", textbook.romania_map) for town in towns]
    problems.append(textbook.NQueensProblem(5))
    if name != "depth_first_graph_search":  # which takes AIMA hours
        problems.append(textbook.EightPuzzle((2, 4, 3, 1, 5, 6, 7, 8, 0)))
    for problem in problems:
        assert story(getattr(aima, name)(problem)) == story(getattr(textbook, name)(problem))


@given(ROADS, st.lists(st.integers(-3, 9), min_size=6, max_size=6))
def test_graph_searches_do_the_textbooks_work(textbook, roads, estimates):
    def h(node):
        return estimates[node.state] - node.depth % 2

    for name in [*SEARCHES[:-1], "greedy_best_first_graph_search"]:
        arguments = [h] if name.startswith(("astar", "greedy")) else []
        ours, theirs = (textbook.InstrumentedProblem(Trip(roads, 0, 5)) for _ in range(2))
        found = getattr(aima, name)(ours, *arguments)
        assert story(found) == story(getattr(textbook, name)(theirs, *arguments))
        assert repr(ours) == repr(theirs)


@pytest.mark.parametrize("search", SEARCHES[:-1])
@pytest.mark.parametrize("initial", [[0], 0])
def test_a_list_as_a_state_points_to_a_tuple(search, initial):
    trip = Trip([(0, [1], 1)], initial, 2)
    trip.h = lambda node: 0
    with pytest.raises(TypeError, match="such as a tuple"):
        getattr(aima, search)(trip)
