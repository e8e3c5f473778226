"""Bad input gets the same clear error from both engines."""

import math

import numpy as np
import pytest
from oracles import edges
from scipy import sparse

import fastsearch
import fastsearch.reference

BOARD = "123456708"
TILES = [1, 2, 3, 4, 5, 6, 7, 0, 8]


def graph(fs, text="S>G 1", **arguments):
    return fs.Graph.from_edges(edges(text), directed=True, **arguments)


def grid(fs):
    return fs.Grid(np.ones((2, 3)))


def yielding(fs, *items):
    return fs.Problem(lambda state: items).solve("S", "G")


def batch_with(tile, kind):
    boards = np.array([TILES] * 5000, kind)
    boards[4321, 0] = tile
    return boards


VALUE_ERRORS = [
    (lambda fs: fs.Puzzle(15), r"\(4, 4\) for the 15-puzzle"),
    (lambda fs: fs.solve_batch("boards.csv"), "use read_boards"),
    (lambda fs: fs.solve_batch([123456708, 123456780]), "in digits must be text"),
    (lambda fs: fs.Grid([[1, 5e-324]]), r"cell \(0, 1\) is below the limit"),
    (lambda fs: graph(fs, positions=[(0, 0), (0, 1)]), "node 'S' has no position"),
    (lambda fs: fs.Graph.from_arrays(["S", None], ["A", "G"], directed=True), "edge 1 .* missing"),
    (lambda fs: fs.Graph.from_edges([("S", math.nan)], directed=True), "edge 0 .* missing"),
    (lambda fs: fs.solve("123456788"), "tile 8 more than once, and no tile 0"),
    (lambda fs: fs.solve("123456789"), "has 9 in cell 8"),
    (lambda fs: fs.solve([257, *TILES[1:]]), "has 257 in cell 0"),
    (lambda fs: fs.solve([1.5, *TILES[1:]]), "has 1.5 in cell 0"),
    (lambda fs: fs.solve([math.nan, *TILES[1:]]), "has nan in cell 0"),
    (lambda fs: fs.solve("-1 2 3 0"), "has -1 in cell 0"),
    (lambda fs: fs.solve("1 2 three 0"), "'three', which is not a tile"),
    (lambda fs: fs.solve("1 2 \x1b[2J 0"), r"'\\x1b'"),
    (lambda fs: fs.solve("1 2 3/4 0"), "3 tiles in row 0, but 2 in row 1"),
    (lambda fs: fs.solve("123450"), "6 tiles make no square"),
    (lambda fs: fs.solve(""), "has 0 tiles"),
    (lambda fs: fs.solve(range(10**12)), "limit of 256 cells"),
    (lambda fs: fs.solve("1 " * 10**6), "limit of 256 cells"),
    (lambda fs: fs.solve("1 2 3/4 5 0", shape=(3, 2)), "is 2x3, but the puzzle is 3x2"),
    (lambda fs: fs.solve(BOARD, goal="snail"), "unknown goal 'snail'"),
    (lambda fs: fs.solve(BOARD, goal="1230"), "the goal has 4 tiles"),
    (lambda fs: fs.solve_batch(batch_with(257, np.int64)), "board 4321 has 257"),
    (lambda fs: fs.solve_batch(batch_with(-255, np.int16)), "board 4321 has -255"),
    (lambda fs: fs.solve_batch(batch_with(65, np.uint8)), "board 4321 has 65"),
    (lambda fs: fs.solve_batch(batch_with(1.5, float)), "board 4321 has 1.5"),
    (lambda fs: fs.solve_batch(batch_with(2, np.uint8)), "board 4321 has tile 2 more than once"),
    (lambda fs: fs.solve_batch(batch_with(257, int).tolist()), "board 4321 has 257"),
    (lambda fs: fs.solve_batch([BOARD, "12345670", "8123456708"]), "board 1 has 8 tiles"),
    (lambda fs: fs.solve_batch([TILES, TILES[:-1], [8, *TILES]]), "board 1 has 8 tiles"),
    (lambda fs: fs.solve_batch(["1 2 3 0", "1 2 -3 0"]), "board 1 has -3"),
    (lambda fs: fs.solve_batch(np.ma.masked_equal([TILES], 3)), "masked"),
    (lambda fs: fs.Puzzle((17, 16)), "limit of 256 cells"),
    (lambda fs: fs.Puzzle((0, 3)), "rows must be at least 1"),
    (lambda fs: fs.Puzzle().random(-1), "count must be at least 0"),
    (lambda fs: fs.solve(BOARD, algorithm="a*"), "unknown algorithm 'a\\*'.*astar"),
    (lambda fs: fs.solve(BOARD, heuristic="octile"), "unknown heuristic 'octile' on a puzzle"),
    (lambda fs: fs.solve(BOARD, ties="label"), "unknown ties 'label' on a puzzle"),
    (lambda fs: fs.solve(BOARD, algorithm="bfs", heuristic="zero"), "heuristic does not apply"),
    (lambda fs: fs.solve(BOARD, algorithm="greedy", weight=2), "weight does not apply to greedy"),
    (lambda fs: fs.solve(BOARD, algorithm="idastar", ties="fifo"), "ties does not apply"),
    (lambda fs: fs.solve(BOARD, width=2), "width does not apply to auto"),
    (lambda fs: fs.solve(BOARD, algorithm="beam"), "beam needs a width"),
    (lambda fs: fs.solve(BOARD, paths=False), "paths applies only to solve_batch"),
    (lambda fs: fs.solve_batch([BOARD], trace=True), "trace applies only to solve"),
    (lambda fs: fs.solve(BOARD, weight=-1), "weight is -1"),
    (lambda fs: fs.solve(BOARD, weight=math.inf), "weight must be at most"),
    (lambda fs: fs.solve(BOARD, max_cost=math.nan), "max_cost is NaN"),
    (lambda fs: fs.solve(BOARD, max_expansions=-1), "max_expansions must be at least 0"),
    (lambda fs: fs.solve(BOARD, workers=0), "workers must be at least 1"),
    (lambda fs: fs.solve(BOARD, heuristic=lambda board: -1), r"value of \(1, 2, .* is -1"),
    (lambda fs: fs.solve(BOARD, heuristic=lambda board: math.nan), "is NaN"),
    (lambda fs: graph(fs).solve("S", "G", heuristic={"S": 1}), "no value for 'G'"),
    (lambda fs: graph(fs).solve("S", "G", heuristic="euclidean"), "needs a graph with positions"),
    (
        lambda fs: graph(fs).solve("S", "G", algorithm="quick"),
        "unknown algorithm 'quick' on a graph",
    ),
    (lambda fs: graph(fs).solve("S", "X"), "the goal is 'X', which is not a node"),
    (lambda fs: graph(fs).solve_batch(["S", "X"], "G"), "start 1 is 'X'"),
    (lambda fs: graph(fs).solve_batch(["S"], ["G", "G"]), "1 starts, but 2 goals"),
    (lambda fs: graph(fs).solve_batch("S", ["S", "G"], heuristic=len), "describes one goal"),
    (lambda fs: graph(fs, "S>G 2, S>A 3, A>G -2"), "A>G is -2"),
    (lambda fs: graph(fs, "S>G 2, A>G nan"), "A>G is NaN"),
    (lambda fs: graph(fs, "S>A 0.5, A>G 9007199254740993"), "A>G .* cannot hold exactly"),
    (lambda fs: graph(fs, "S>A 1e308, A>G 1e308"), "S>A .* the limit is"),
    (lambda fs: graph(fs, "S>A 9007199254740992, A>G 1").solve("S", "G"), "integer totals"),
    (lambda fs: graph(fs, "S>A 9007199254740992, A>G 1").solve_batch("S", "G"), "integer totals"),
    (lambda fs: graph(fs, positions={"S": (0, 0)}), "node 'G' has no position"),
    (lambda fs: graph(fs, positions={"S": (0, 0), "G": (1, math.nan)}), "position of node 'G'"),
    (
        lambda fs: graph(fs, positions=[(0, 0), (0, 95)], nodes="SG").solve(
            "S", "G", heuristic="haversine"
        ),
        "latitude",
    ),
    (lambda fs: fs.Graph.from_edges(["SG"], directed=True), "edge 0 is 'SG'"),
    (lambda fs: fs.Graph.from_edges(np.array([[0, 2.0**53, 1]]), directed=True), "exact label"),
    (lambda fs: fs.Graph.from_arrays([0], [1], np.array([2**53 + 1]), directed=True), "0>1"),
    (lambda fs: fs.Graph.from_arrays([0], [1, 2], directed=True), "differ in length"),
    (lambda fs: fs.Graph.from_scipy(sparse.coo_array((2, 3))), "must be square"),
    (lambda fs: fs.Graph.from_scipy(sparse.coo_array((10**12, 10**12))), "past the limit"),
    (lambda fs: fs.Grid([[1, 1], [0, 1]]), r"cell \(1, 0\) is zero"),
    (lambda fs: fs.Grid([[1, -1]]), r"cell \(0, 1\) is -1"),
    (lambda fs: fs.Grid([[1, math.nan]]), r"cell \(0, 1\) is NaN"),
    (lambda fs: fs.Grid([[math.inf, 2**53 + 1]]), "cannot hold exactly"),
    (lambda fs: fs.Grid([[1, 1], [1]]), "differ in length"),
    (lambda fs: fs.Grid([1, 1]), "rows and columns"),
    (lambda fs: fs.Grid(np.broadcast_to(True, (10**6, 10**6))), "past the limit"),
    (lambda fs: fs.Grid([[1]], neighbors=6), "4 or 8"),
    (lambda fs: grid(fs).solve((0, 0), (-1, 0)), r"goal is \(-1, 0\), which is outside the 2x3"),
    (lambda fs: grid(fs).solve_batch([(0, 0), (0, 3)], (0, 0)), r"start 1 is \(0, 3\)"),
    (lambda fs: yielding(fs, ("G", -2)), "S>G is -2"),
    (lambda fs: yielding(fs, ("G", 2**53 + 1)), "cannot hold exactly"),
    (lambda fs: yielding(fs, ("G", 10**400)), "too large"),
    (lambda fs: fs.Problem(lambda n: [(n + 1, 2**52 + 1)]).solve(0, 3), "integer totals"),
]

TYPE_ERRORS = [
    (lambda fs: fs.Graph.from_edges({("S", "G"): 5}, directed=True), "would lose its values"),
    (lambda fs: fs.Problem(list).solve_batch("ab", "G"), "not the one state"),
    (lambda fs: fs.solve(None), "must be text, a sequence or an array"),
    (lambda fs: fs.solve(123456780), "must be text, a sequence or an array"),
    (lambda fs: fs.solve([True, *TILES[1:]]), "has True in cell 0"),
    (lambda fs: fs.solve_batch([TILES, [True, *TILES[1:]]]), "board 1 has True"),
    (lambda fs: fs.solve_batch([TILES, None]), "board 1 must be"),
    (lambda fs: fs.solve([None, *TILES[1:]]), "has None in cell 0"),
    (lambda fs: fs.solve(BOARD, algoritm="astar"), "unknown option 'algoritm'"),
    (lambda fs: fs.solve(BOARD, max_expansions=1.5), "whole number"),
    (lambda fs: fs.solve(BOARD, timeout="1"), "not a number"),
    (lambda fs: fs.solve(BOARD, trace="no"), "True or False"),
    (lambda fs: fs.solve(BOARD, heuristic=3), "a name, a function or a mapping"),
    (lambda fs: fs.solve(BOARD, heuristic=lambda board: None), "is None, which is not a number"),
    (lambda fs: fs.solve_batch([BOARD], executor=4), "Executor"),
    (lambda fs: fs.Graph.from_edges([("S", "G")]), "directed"),
    (lambda fs: fs.Graph.from_edges([("S", "G", "3")], directed=True), "S>G is '3'"),
    (lambda fs: fs.Graph.from_edges([("S", [])], directed=True), "hashable"),
    (lambda fs: fs.Graph.from_scipy(np.ones((2, 2))), "sparse matrix"),
    (lambda fs: graph(fs).solve("S", ["G"]), "not hashable"),
    (lambda fs: graph(fs).solve_batch({"S"}, "G"), "in an order"),
    (lambda fs: fs.Grid([["#", "."]]), "not a number"),
    (lambda fs: grid(fs).solve((0, 0), (0.5, 1)), "two integers"),
    (lambda fs: fs.Problem({}), "must be a function"),
    (lambda fs: fs.Problem(list).solve([1], 2), "the start .* must be hashable"),
    (lambda fs: fs.Problem(lambda state: None).solve(1, 2), r"successors\(1\) returned None"),
    (lambda fs: yielding(fs, "AB"), r"\(state, cost\) pairs"),
    (lambda fs: yielding(fs, ([], 1)), "a successor .* must be hashable"),
    (lambda fs: yielding(fs, ((1, []), 1)), "part of a successor"),
    (lambda fs: yielding(fs, ("G", "1")), "S>G is '1', which is not a number"),
]


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [pytest.param(ValueError, *case, id=case[1]) for case in VALUE_ERRORS]
    + [pytest.param(TypeError, *case, id=case[1]) for case in TYPE_ERRORS],
)
def test_bad_input(error, call, message):
    messages = set()
    for fs in fastsearch, fastsearch.reference:
        with pytest.raises(error, match=message) as caught:
            call(fs)
        messages.add(str(caught.value))
    assert len(messages) == 1


class OwnTypeError(TypeError):
    """From 3.14, Python itself rewords a plain TypeError that comes from `__hash__`."""


@pytest.mark.parametrize("error", [KeyError("mine"), OwnTypeError(), MemoryError(), SystemExit()])
@pytest.mark.parametrize("algorithm", ["astar", "idastar", "hill-climbing"])
def test_an_error_in_a_callback_comes_out_unchanged(fs, error, algorithm):
    def fail(*_):
        raise error

    class Awkward:
        __hash__ = fail

    def onward(number):
        return [(number + 1, 1)]

    for call in (
        lambda: fs.solve(BOARD, algorithm=algorithm, heuristic=fail),
        lambda: fs.solve_batch([BOARD] * 99, algorithm=algorithm, heuristic=fail),
        lambda: graph(fs).solve("S", "G", algorithm=algorithm, heuristic=fail),
        lambda: grid(fs).solve((0, 0), (1, 1), algorithm=algorithm, heuristic=fail),
        lambda: fs.Problem(fail).solve(0, 1, algorithm=algorithm),
        lambda: fs.Problem(lambda state: map(fail, "a")).solve(0, 1, algorithm=algorithm),
        lambda: fs.Problem(lambda state: [(Awkward(), 1)]).solve(0, 1, algorithm=algorithm),
        lambda: fs.Problem(onward).solve(0, fail, algorithm=algorithm),
    ):
        with pytest.raises(type(error)) as caught:
            call()
        assert caught.value is error
    assert fs.solve(BOARD, algorithm=algorithm).moves == "R"
