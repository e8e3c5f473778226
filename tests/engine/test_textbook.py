"""The worked examples of search courses that are set on graphs."""

import pytest
import strategies
from hypothesis import given
from textbook import directed, exam_map


@pytest.mark.parametrize(
    ("options", "path", "cost", "optimal"),
    [
        ({"algorithm": "dfs"}, "SACG", 15, None),
        ({"algorithm": "greedy", "heuristic": "manhattan"}, "SDFG", 40, None),
        ({"algorithm": "branch-and-bound"}, "SACG", 15, True),
        ({"algorithm": "astar", "heuristic": "manhattan"}, "SBEG", 20, None),
    ],
)
def test_the_exam_map(fs, options, path, cost, optimal):
    result = exam_map(fs).solve("S", "G", ties="label", **options)
    assert (result.path, result.cost, result.optimal) == (list(path), cost, optimal)


def test_the_exam_map_with_no_options(fs):
    result = exam_map(fs).solve("S", "G")
    assert (result.cost, result.optimal) == (15, True)


def test_greedy_is_not_optimal(fs):
    graph, h = directed(fs, "S>A 5, A>G 50, S>B 5, B>G 5"), {"S": 10, "A": 1, "B": 5, "G": 0}
    assert graph.solve("S", "G", algorithm="greedy", heuristic=h).cost == 55
    assert graph.solve("S", "G", algorithm="astar", heuristic=h).cost == 10


def test_hill_climbing_sticks(fs):
    graph, h = directed(fs, "S>A 1, S>B 1, B>G 1"), {"S": 3, "A": 1, "B": 2, "G": 0}
    climb = graph.solve("S", "G", algorithm="hill-climbing", heuristic=h)
    assert (climb.status, climb.path, climb.closest) == (fs.Status.STUCK, None, ["S", "A"])
    assert graph.solve("S", "G", algorithm="greedy", heuristic=h).path == list("SBG")


@given(task=strategies.graphs())
def test_greedy_with_no_estimate_is_breadth_first(fs, task):
    count, arguments = task
    graph = fs.Graph.from_edges(**arguments)
    greedy = graph.solve(0, count - 1, algorithm="greedy", heuristic="zero", trace=True)
    breadth_first = graph.solve(0, count - 1, algorithm="bfs", trace=True)
    assert [step.node for step in greedy.trace] == [step.node for step in breadth_first.trace]


def test_greedy_keeps_the_first_parent(fs):
    graph = directed(fs, "S>A 1, S>B 5, A>B 1, B>C 1, C>G 1")
    h = {"S": 4, "A": 1, "B": 2, "C": 3, "G": 0}
    result = graph.solve("S", "G", algorithm="greedy", heuristic=h, trace=True)
    assert (result.path, result.cost) == (list("SBCG"), 7)
    assert [step.node for step in result.trace] == list("SABCG")
