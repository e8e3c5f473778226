"""The four limits, on every space."""

import itertools
import math
import tracemalloc
from dataclasses import dataclass, field

import numpy as np
import pytest

import fastsearch

HARDEST = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"
SEARCHES = ["auto", "astar", "idastar", "dijkstra", "greedy", "bfs", "dfs", "dfid", "hill-climbing"]

SPACES = {
    "small puzzle": lambda fs: (fs.Puzzle((3, 3)), "123456078"),
    "large puzzle": lambda fs: (fs.Puzzle((5, 5)), [*range(1, 23), 0, 23, 24]),
    "graph": lambda fs: (fs.Graph.from_edges([(0, 1), (1, 2)], directed=True), 0, 2),
    "grid": lambda fs: (fs.Grid(np.ones((1, 3), bool)), (0, 0), (0, 2)),
    "problem": lambda fs: (fs.Problem(lambda number: [(number + 1, 1)]), 0, 2),
}


def assert_limit(result, name):
    assert result.status == fastsearch.Status.LIMIT
    assert result.reason.startswith(name)
    assert math.isnan(result.cost)
    assert (result.path, result.optimal) == (None, None)


@pytest.mark.parametrize("limit", ["max_expansions", "max_cost", "timeout", "max_memory"])
@pytest.mark.parametrize("algorithm", SEARCHES[:-1])
@pytest.mark.parametrize("space", SPACES)
def test_a_limit_of_zero_is_zero(fs, space, algorithm, limit):
    found, *ends = SPACES[space](fs)
    options = {"algorithm": algorithm, limit: 0}
    assert_limit(found.solve(*ends, **options), limit)
    starts = [ends[0]] * (400 if fs is fastsearch else 2)
    assert_limit(found.solve_batch(starts, *ends[1:], **options)[-1], limit)


@pytest.mark.parametrize("algorithm", SEARCHES[:-1])
@pytest.mark.parametrize("space", SPACES)
def test_max_cost_is_inclusive(fs, space, algorithm):
    found, *ends = SPACES[space](fs)
    assert found.solve(*ends, algorithm=algorithm, max_cost=2).cost == 2
    assert_limit(found.solve(*ends, algorithm=algorithm, max_cost=1.999), "max_cost")


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_the_goal_test_comes_before_the_limits(fs, algorithm):
    limits = {"max_expansions": 0, "max_cost": 0, "timeout": 0, "max_memory": 0}
    assert fs.solve("123456780", algorithm=algorithm, **limits).moves == ""


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "dfs"])
@pytest.mark.parametrize(
    ("name", "value"),
    [("max_expansions", 500), ("max_cost", 50), ("timeout", 0.02), ("max_memory", 200_000)],
)
def test_an_infinite_space_ends_at_a_limit(fs, algorithm, name, value):
    line = fs.Problem(lambda number: [(number + 1, 1)])
    options = {"heuristic": lambda number: max(0, 10**6 - number)} if algorithm == "idastar" else {}
    result = line.solve(0, -1, algorithm=algorithm, **options, **{name: value})
    assert_limit(result, name)
    assert name != "max_expansions" or result.expanded == value


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "hill-climbing"])
@pytest.mark.parametrize("cost", [1, math.inf])
def test_a_state_with_endless_successors_ends_at_the_timeout(fs, algorithm, cost):
    endless = fs.Problem(lambda state: itertools.repeat((state, cost)))
    assert_limit(endless.solve(0, 1, algorithm=algorithm, timeout=0.02), "timeout")


def test_one_limit_does_not_spoil_a_batch(fs):
    boards = [HARDEST, [*range(1, 15), 0, 15]] * 3
    for limit in {"max_memory": 1_000_000}, {"timeout": 0.05}:
        batch = fs.solve_batch(boards, algorithm="astar", **limit)
        assert batch.moves == [None, "R"] * 3
        assert batch.offsets.tolist() == [0, 0, 1, 1, 2, 2, 3]
        assert_limit(batch[4], *limit)


def test_memory_is_shared_out_without_changing_the_answers():
    puzzle = fastsearch.Puzzle((3, 3))
    boards = puzzle.random(300, seed=1)
    one, two = (
        puzzle.solve_batch(boards, algorithm="astar", max_memory=150_000, workers=workers)
        for workers in (1, 2)
    )
    assert 50 < one.solved.sum() < 250
    assert list(one) == list(two)


@pytest.mark.parametrize("algorithm", ["astar", "greedy", "idastar"])
def test_closest_is_the_path_to_the_lowest_h(fs, algorithm):
    puzzle = fs.Puzzle((4, 4))
    result = puzzle.solve(HARDEST, algorithm=algorithm, max_expansions=60, trace=True)
    assert result.closest[0] == puzzle.apply(HARDEST, "")
    taken = [step.node for step in result.trace]
    assert result.closest[-1] == min(taken, key=puzzle.heuristic)


def test_max_memory_counts_what_states_hold_but_not_what_they_share(fs):
    @dataclass(frozen=True)
    class State:
        number: int
        own: tuple = field(compare=False)
        shared: list = field(compare=False)

    def successors(state):
        yield State(state.number + 1, (state.number,) * 400, state.shared), 1

    start = State(0, (), [[number] for number in range(10_000)])
    fs.Problem(successors).solve(start, start)  # loads the engine
    tracemalloc.start()
    result = fs.Problem(successors).solve(start, None, max_memory=2_000_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert_limit(result, "max_memory")
    assert 1_000_000 < peak < 2_500_000


def test_a_small_max_memory_gives_one_answer_whatever_came_before():
    puzzle = fastsearch.Puzzle((4, 4))
    boards = puzzle.random(3, seed=1)
    costs = puzzle.solve_batch(boards).cost.tolist()
    for workers in 1, 2:
        assert puzzle.solve_batch(boards, max_memory=8000, workers=workers).cost.tolist() == costs


def test_hill_climbing_keeps_only_its_path(fs):
    def onward(state):
        return [((state[0] - 1, way), 1) for way in range(300)]

    options = {"algorithm": "hill-climbing", "heuristic": sum, "max_memory": 1 << 20}
    result = fs.Problem(onward).solve((200, 0), (0, 0), **options)
    assert result.path == [(height, 0) for height in range(200, -1, -1)]
    assert (result.cost, result.generated) == (200, 60_001)


@pytest.mark.parametrize("heuristic", ["manhattan", "linear-conflict", "pdb"])
@pytest.mark.parametrize("shape", [(3, 3), (2, 9)])
def test_hill_climbing_goes_the_same_way_with_a_trace(fs, shape, heuristic):
    puzzle = fs.Puzzle(shape)
    options = {"algorithm": "hill-climbing", "heuristic": heuristic}
    boards = fastsearch.Puzzle(shape).random(40, seed=1, depth=9)
    for board, row in zip(boards, puzzle.solve_batch(boards, **options), strict=True):
        traced = puzzle.solve(board, trace=True, **options)
        assert puzzle.solve(board, **options) == traced
        assert (row.moves, row.generated) == (traced.moves, traced.generated)


def test_the_path_of_a_hill_climb_counts_as_memory(fs):
    options = {"algorithm": "hill-climbing", "heuristic": lambda number: 1 / number}
    onward = fs.Problem(lambda number: [(number + 1, 1), (number + 2, 1)])
    result = onward.solve(1, 0, max_memory=10**6, max_expansions=10**5, **options)
    assert result.reason.startswith("max_memory")
    assert result.closest == list(range(1, 2 * len(result.closest), 2))


@pytest.mark.parametrize("trace", [False, True])
def test_hill_climbing_never_returns_to_its_path(fs, trace):
    falling = itertools.count(100, -1)
    to_and_fro = fs.Problem(lambda side: [(1 - side, 1)])
    options = {"algorithm": "hill-climbing", "heuristic": lambda _: next(falling)}
    result = to_and_fro.solve(0, 2, trace=trace, **options)
    assert (result.status, result.closest) == (fs.Status.STUCK, [0, 1])
