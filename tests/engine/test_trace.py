"""Traces: the textbook's tables, and every list against a search that keeps them as plain lists."""

import copy
import itertools
import math
import pickle

import numpy as np
import pandas as pd
import pytest
import strategies
import textbook
from hypothesis import given, settings
from hypothesis import strategies as st
from textbook import directed, markdown_cells

import fastsearch as compiled
import fastsearch.reference as reference

many = settings(max_examples=max(300, settings().max_examples))
BY_HAND = ["greedy", "astar", "dijkstra", "branch-and-bound", "bfs", "dfs", "beam", "hill-climbing"]


def greedy_example(fs, **options):
    options = {"algorithm": "greedy", "heuristic": textbook.LADDER_H} | options
    return textbook.ladder(fs).solve("A", "F", trace=True, **options)


def test_the_greedy_table_cell_for_cell(fs):
    result = greedy_example(fs)
    assert result.path == list("ACDEF")
    assert markdown_cells(result.trace.to_markdown()) == [
        ["step", "node", "successors added", "OPEN", "CLOSED"],
        ["0", "", "", "A(8)", ""],
        ["1", "A", "B(6) C(5)", "C(5) B(6)", "A"],
        ["2", "C", "D(4)", "D(4) B(6)", "A C"],
        ["3", "D", "E(2)", "E(2) B(6)", "A C D"],
        ["4", "E", "F(0)", "F(0) B(6)", "A C D E"],
        ["5", "F (goal)", "", "B(6)", "A C D E F"],
    ]
    assert str(result.trace).splitlines() == [
        "step  node      successors added  OPEN       CLOSED",
        "----  --------  ----------------  ---------  ---------",
        "   0                              A(8)",
        "   1  A         B(6) C(5)         C(5) B(6)  A",
        "   2  C         D(4)              D(4) B(6)  A C",
        "   3  D         E(2)              E(2) B(6)  A C D",
        "   4  E         F(0)              F(0) B(6)  A C D E",
        "   5  F (goal)                    B(6)       A C D E F",
    ]


def test_steps_hold_plain_lists_and_the_values_beside_them(fs):
    trace = greedy_example(fs).trace
    first, last = trace[0], trace[-1]
    assert (first.number, first.node, first.g, first.h, first.f) == (1, "A", 0, 8, 8)
    assert (first.successors, first.open, first.closed) == (["B", "C"], ["C", "B"], ["A"])
    assert first.open_entries == [("C", 1, 5, 5, "A"), ("B", 1, 6, 6, "A")]
    assert first.successor_entries == first.open_entries[::-1]
    assert [step.is_goal for step in trace] == [False] * 4 + [True]
    assert (last.path, last.bound) == (list("ACDEF"), None)
    assert trace[1:4:2] == [trace[1], trace[3]] != [trace[1], trace[2]]
    with pytest.raises(IndexError, match="outside a trace of 5 steps"):
        trace[5]


def test_astar_shows_its_sums_and_what_changed(fs):
    graph = directed(fs, "S>A 1, S>B 4, S>G 6, A>B 1, B>G 3")
    trace = graph.solve("S", "G", heuristic={"S": 0, "A": 4, "B": 0, "G": 0}, trace=True).trace
    assert [" | ".join(row) for row in markdown_cells(trace.to_markdown())] == [
        "step | node | g | h | f | successors added | OPEN | CLOSED | changes",
        "0 |  |  |  |  |  | S(0) |  | ",
        "1 | S | 0 | 0 | 0 | A(1+4=5) B(4+0=4) G(6+0=6) | B(4) A(5) G(6) | S | ",
        "2 | B | 4 | 0 | 4 |  | A(5) G(6) | S B | ",
        "3 | A | 1 | 4 | 5 | B(2+0=2) | B(2) G(6) | S A | reopened: B",
        "4 | B | 2 | 0 | 2 | G(5+0=5) | G(5) | S A B | new parent: G",
        "5 | G (goal) | 5 | 0 | 5 |  |  | S A B G | ",
    ]
    assert "B(1+2x6=13)" in str(greedy_example(fs, algorithm="astar", weight=2).trace)


def test_deepening_shows_the_bound_and_the_path(fs):
    graph = directed(fs, "S>A 5, A>G 50, S>B 5, B>G 5")
    trace = graph.solve("S", "G", algorithm="idastar", heuristic="zero", trace=True).trace
    paths = [(step.bound, "".join(step.path)) for step in trace]
    assert paths == [(0, "S"), (5, "S"), (5, "SA"), (5, "SB")] + [
        (10, path) for path in ("S", "SA", "SB", "SBG")
    ]
    assert (trace[0].open, trace[0].closed, trace[0].successors) == (None, None, None)
    table = markdown_cells(graph.solve("S", "G", algorithm="dfid", trace=True).trace.to_markdown())
    assert table[0] == ["step", "bound", "node", "depth", "path"]
    assert table[-1] == ["7", "2", "G (goal)", "2", "S A G"]


def test_a_beam_shows_its_cut(fs):
    graph = directed(fs, "S>A 1, S>B 1, S>C 1, B>G 1")
    h = {"S": 4, "A": 1, "B": 2, "C": 3, "G": 0}
    trace = graph.solve("S", "G", algorithm="beam", width=2, heuristic=h, trace=True).trace
    assert (trace[0].successors, trace[0].open, trace[0].dropped) == ([*"ABC"], [*"AB"], ["C"])
    assert "dropped: C" in str(trace)


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "hill-climbing"])
def test_no_search_gives_an_empty_trace(fs, algorithm):
    ruled_out = fs.solve("213456780", algorithm=algorithm, trace=True)
    dead_end = greedy_example(fs, algorithm=algorithm, heuristic=lambda state: math.inf)
    for trace in ruled_out.trace, dead_end.trace:
        assert (list(trace), trace.rows()) == ([], [])
        assert "took no node" in str(trace)
        assert pickle.loads(pickle.dumps(trace)) == trace
    assert fs.solve("123456708").trace is None


def test_rows_make_a_data_frame(fs):
    frame = pd.DataFrame(greedy_example(fs).trace.rows())
    assert frame["node"].tolist() == list("ACDEF")
    assert frame.loc[1].to_dict() == {
        "step": 2,
        "node": "C",
        "g": 1,
        "h": 5,
        "f": 5,
        "open_size": 2,
        "closed_size": 2,
        "successors": ["D"],
        "open": ["D", "B"],
        "closed": ["A", "C"],
    }


def test_a_long_trace_prints_its_two_ends():
    result = compiled.Grid(np.ones((120, 120))).solve(
        (0, 0), (119, 119), algorithm="dijkstra", trace=True
    )
    text = str(result.trace)
    assert len(text.splitlines()) < 200
    assert max(map(len, text.splitlines())) <= 120
    for part in "(0,0)(0)", "(119,119) (goal)", "14,384 more ...", "30 of 14,400 rows are shown":
        assert part in text
    assert len(pickle.dumps(result.trace)) < 100 * len(result.trace)
    with pytest.raises(ValueError, match="lists=False"):
        result.trace.rows()
    assert result.trace.rows(lists=False)[-1]["closed_size"] == 14_400


def test_the_limits_of_a_table_can_be_lifted(fs):
    trace = fs.Grid(np.ones((1, 50))).solve((0, 0), (0, 49), trace=True).trace
    lines = trace.to_text(max_rows=None, max_entries=None, width=None).splitlines()
    assert len(lines) == 53
    assert lines[-1].endswith(" ".join(f"(0,{column})" for column in range(50)))
    with pytest.raises(ValueError, match="max_entries must be at least 1"):
        trace.to_text(max_entries=0)


def test_traces_differ_when_the_searches_do(fs):
    assert greedy_example(fs).trace == greedy_example(fs).trace
    assert greedy_example(fs).trace != greedy_example(fs, heuristic="zero").trace
    star = directed(fs, "S>G 1, S>A 2, S>B 2")
    fifo, lifo = (star.solve("S", "G", ties=ties, trace=True).trace for ties in ("fifo", "lifo"))
    assert fifo != lifo  # only in the order of what was never taken


def by_hand(edges, start, goal, algorithm, heuristic, weight=1, width=1, ties="low-h"):
    """The steps, with OPEN and CLOSED as lists that are edited as a student would."""
    layered = algorithm in ("beam", "hill-climbing")
    count, incumbent, best, closed = 0, math.inf, {}, []

    def entry(state, g, depth, parent):
        h = heuristic(state)
        f = {"astar": g + weight * h, "bfs": depth, "dfs": -depth}.get(algorithm, g)
        f = h if layered or algorithm == "greedy" else f
        tie = {"low-h": (h, count), "fifo": count, "lifo": -count, "label": (str(state), count)}
        key = depth * layered, f, tie[ties]
        best[state] = {"state": state, "g": g, "h": h, "depth": depth, "key": key, "parent": parent}
        return best[state]

    waiting = [entry(start, 0, 0, None)] if heuristic(start) < math.inf else []
    while waiting:
        node = waiting.pop(0)
        closed.append(node["state"])
        before, shut = [other["state"] for other in waiting], list(closed)
        added, dropped, path = [], [], [node["state"]]
        while best[path[0]]["parent"] is not None:
            path.insert(0, best[path[0]]["parent"])
        for tail, head, cost in edges if node["state"] != goal else []:
            g = node["g"] + cost
            ceiling = node["h"] if algorithm == "hill-climbing" else math.inf
            if tail != node["state"] or g >= incumbent or heuristic(head) >= ceiling:
                continue
            takes_cheaper = algorithm in ("astar", "dijkstra", "branch-and-bound")
            if head in best and not (takes_cheaper and g < best[head]["g"]):
                continue
            count += 1
            waiting = [other for other in waiting if other["state"] != head]
            closed = [state for state in closed if state != head]
            added = [state for state in added if state != head] + [head]
            waiting.append(entry(head, g, node["depth"] + 1, tail))
            if algorithm == "branch-and-bound" and head == goal:
                incumbent = g
        waiting.sort(key=lambda other: other["key"])
        if layered and node["state"] != goal and waiting and waiting[0]["depth"] > node["depth"]:
            waiting, cut = waiting[:width], waiting[width:]
            dropped = [best.pop(other["state"])["state"] for other in cut]
        yield {
            "node": node["state"],
            "g": node["g"],
            "h": node["h"],
            "path": path,
            "successors": added,
            "open": [other["state"] for other in waiting],
            "closed": list(closed),
            "reparented": [state for state in added if state in before],
            "reopened": [state for state in added if state in shut],
            "dropped": dropped,
        }
        if node["state"] == goal:
            return


@many
@given(st.integers(0, 2**32), strategies.options([], ("fifo", "lifo", "label"), BY_HAND))
def test_every_list_is_what_a_search_by_hand_gives(seed, options):
    generator = np.random.default_rng(seed)
    edges = generator.integers([12, 12, 9], size=(45, 3)).tolist()
    options = {name: options[name] for name in options if "max" not in name}
    options = {name: value for name, value in options.items() if value is not None}
    expected = list(by_hand(edges, 0, 11, **{"heuristic": lambda state: 0} | options))
    for fs in compiled, reference:
        graph = fs.Graph.from_edges(edges, directed=True, nodes=[0, 11])
        trace = graph.solve(0, 11, trace=True, **options).trace
        assert len(trace) == len(expected)
        for at in generator.permutation(len(trace)):
            assert {name: getattr(trace[at], name) for name in expected[at]} == expected[at]
        sizes = [(row["open_size"], row["closed_size"]) for row in trace.rows(lists=False)]
        assert sizes == [(len(step["open"]), len(step["closed"])) for step in expected]


def check_agreement(solve):
    ours, theirs = (solve(fs, True) for fs in (compiled, reference))
    trace = ours.trace
    assert ours == solve(compiled, False)
    assert trace == theirs.trace == pickle.loads(pickle.dumps(ours)).trace == copy.deepcopy(trace)
    assert trace.to_text(6) == theirs.trace.to_text(6)
    assert trace[:20] == theirs.trace[:20]
    stopped_at_a_node = ours.solved or ours.reason.startswith("max_expansions")
    assert ours.lower_bound == theirs.lower_bound
    if ours.solved and repr(trace).startswith(("Trace(anytime", "Trace(branch")):
        assert len(trace) >= ours.expanded  # an incumbent prunes nodes as they are taken
    else:
        assert len(trace) == ours.expanded + stopped_at_a_node
        assert not ours.solved or trace[-1].path == ours.path
    for step, following in itertools.pairwise(trace):
        if step.bound is None:
            assert following.node == step.open[0]
        else:
            assert following.path[:-1] == step.path[: len(following.path) - 1]
            assert following.f <= following.bound >= step.bound


@given(
    strategies.puzzles([(1, 4), (2, 3), (3, 3), (4, 4), (5, 5)]),
    strategies.options(["zero", "hamming", "linear-conflict"]),
)
def test_engines_agree_on_puzzles(task, options):
    shape, goal, board = task
    check_agreement(lambda fs, on: fs.Puzzle(shape, goal).solve(board, trace=on, **options))


@given(strategies.graphs(), st.data())
def test_engines_agree_on_graphs(task, data):
    count, arguments = task
    goal = data.draw(strategies.goals(st.integers(0, count - 1)))
    options = data.draw(strategies.options(["octile"], ("low-h", "fifo", "lifo", "label")))
    check_agreement(
        lambda fs, on: fs.Graph.from_edges(**arguments).solve(0, goal, trace=on, **options)
    )


@given(strategies.grids(), st.data())
def test_engines_agree_on_grids(task, data):
    start, goal = (data.draw(strategies.cells(task[0].shape)) for _ in range(2))
    options = data.draw(strategies.options(["manhattan", "euclidean"]))
    check_agreement(lambda fs, on: fs.Grid(*task).solve(start, goal, trace=on, **options))


@given(st.integers(1, 40), strategies.options(["zero"]))
def test_engines_agree_on_problems(goal, options):
    def successors(state):
        return [(state + 1, 1), (2 * state, 2.5), (state // 3, 0), (state + 1, 0.5)]

    check_agreement(lambda fs, on: fs.Problem(successors).solve(1, goal, trace=on, **options))
