"""Incumbents, lower bounds, batched heuristics and the order of moves."""

import itertools
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st
from permutation_puzzles import top_spin

import fastsearch as compiled
from fastsearch import reference

HARD = "8 6 7/2 5 4/3 0 1"  # 31 moves


def salesman(fs, count):
    draw = random.Random(count)
    places = [(draw.random(), draw.random()) for _ in range(count)]
    far = [[math.dist(one, other) for other in places] for one in places]

    def legs(state):
        here, left = state
        return [((to, left - {to}), far[here][to], to) for to in sorted(left) or [0]]

    def nearest(state):
        here, left = state
        ends = [*left, 0] * (state != (0, frozenset()))
        return sum(min(far[at][to] for at in left | {here} if at != to) for to in ends if left)

    return fs.Problem(legs), (0, frozenset(range(1, count))), (0, frozenset()), nearest, far


@pytest.mark.parametrize("algorithm", ["anytime", "branch-and-bound"])
def test_the_incumbent_and_the_bound_close_in_on_the_shortest_tour(fs, algorithm):
    problem, start, goal, nearest, far = salesman(fs, 7)
    tours = ((0, *middle, 0) for middle in itertools.permutations(range(1, 7)))
    least = min(sum(far[a][b] for a, b in itertools.pairwise(tour)) for tour in tours)
    options = {"algorithm": algorithm, "heuristic": nearest}
    whole = problem.solve(start, goal, **options)
    assert (whole.cost, whole.lower_bound) == (pytest.approx(least), whole.cost)
    assert whole.optimal is None  # the heuristic is the user's
    limits = range(0, whole.expanded, 3)
    parts = [problem.solve(start, goal, max_expansions=limit, **options) for limit in limits]
    assert all(0 < part.lower_bound <= least + 1e-12 for part in parts)
    costs = [part.cost for part in parts if part.solved]
    assert costs == sorted(costs, reverse=True) != []
    assert sorted(parts[-1].moves) == list(range(7))


def test_only_a_search_that_ends_by_itself_is_optimal(fs):
    boards = [HARD, "1 2 3/4 5 6/0 7 8", "2 1 3/4 5 6/7 8 0"]
    options = {"algorithm": "anytime", "weight": 5, "max_expansions": 1000}
    results = [fs.solve(board, **options) for board in boards]
    assert [result.optimal for result in results] == [None, True, None]
    assert 21 <= results[0].lower_bound <= 31 <= results[0].cost == len(results[0].moves)
    with ThreadPoolExecutor(2) as pool:
        for more in {}, {"executor": pool}, {"paths": False}:
            batch = pickle.loads(pickle.dumps(fs.solve_batch(boards, **options, **more)))
            assert batch.optimal.tolist() == [False, True, False]
            assert batch.lower_bound.tolist() == [results[0].lower_bound, 2, math.inf]
            assert batch[::-1][2].lower_bound == results[0].lower_bound


@pytest.mark.parametrize("limit", [{"timeout": 0.3}, {"max_memory": 4_000_000}])
def test_any_limit_leaves_the_incumbent(fs, limit):
    def steps(number):  # a costly way straight to the goal, and cheap ones without end
        return [("goal", 1e9), (number + 1, 1), (2 * number, 1)]

    for algorithm in "anytime", "branch-and-bound":
        batch = fs.Problem(steps).solve_batch([1], "goal", algorithm=algorithm, **limit)
        assert (batch[0].path, batch[0].optimal) == ([1, "goal"], None)
        assert 0 <= batch[0].lower_bound < 1e9


def test_a_compiled_batch_keeps_incumbents_when_halted():
    puzzle = compiled.Puzzle(4)
    boards = puzzle.random(3, seed=1)
    batch = puzzle.solve_batch(boards, algorithm="anytime", weight=10, max_memory=8_000_000)
    for board, result in zip(boards, batch, strict=True):
        assert puzzle.apply(board, result.moves) == puzzle.goal
        assert puzzle.heuristic(board) <= result.lower_bound < result.cost == len(result.moves)


@given(strategies.graphs(), strategies.options(["zero", "euclidean"]))
def test_no_algorithm_claims_too_high_a_bound(task, options):
    graph = compiled.Graph.from_edges(**task[1])
    result, least = graph.solve(0, task[0] - 1, **options), graph.solve(0, task[0] - 1).cost
    is_trusted = options["algorithm"] == "anytime" and options["heuristic"] not in (None, "zero")
    if not is_trusted and result.status is not compiled.Status.UNREACHABLE:
        assert result.lower_bound <= least * (1 + 1e-12)
    assert not result.optimal or result.lower_bound == result.cost


def test_an_old_or_a_new_pickle_has_a_bound(fs):
    result = fs.solve(HARD, algorithm="astar", max_expansions=500)
    assert 21 < pickle.loads(pickle.dumps(result)).lower_bound == result.lower_bound < 31
    assert fs.solve(HARD, algorithm="astar", max_cost=5).lower_bound == 5


def as_batched(function):
    def many(states):
        rows = map(tuple, states.tolist()) if isinstance(states, np.ndarray) else states
        return [function(state) for state in rows]

    return compiled.batched(many)


def check_batched(solve, options, seed, width):
    plain = strategies.erratic(seed)
    options = options | {"trace": True, "heuristic": as_batched(plain)}
    ours = solve(compiled, options)
    expected = solve(compiled, options | {"heuristic": plain})
    assert (ours.path, ours.expanded, ours.closest) == (
        expected.path,
        expected.expanded,
        expected.closest,
    )
    if options["algorithm"] in ("astar", "greedy", "anytime"):
        options["width"] = width
    ours, theirs = solve(compiled, options), solve(reference, options)
    assert (ours, ours.trace, ours.lower_bound) == (theirs, theirs.trace, theirs.lower_bound)
    assert ours.largest_open == theirs.largest_open


GUIDED = ["greedy", "astar", "anytime", "branch-and-bound", "idastar", "beam", "hill-climbing"]
BATCHED = strategies.options([], algorithms=GUIDED), st.integers(0, 99), st.integers(1, 5)


@given(strategies.puzzles([(2, 3), (3, 3), (5, 5)]), *BATCHED)
def test_batched_on_puzzles(task, options, seed, width):
    check_batched(lambda fs, o: fs.Puzzle(*task[:2]).solve(task[2], **o), options, seed, width)


@given(strategies.graphs(), *BATCHED)
def test_batched_on_graphs(task, options, seed, width):
    def solve(fs, options):
        return fs.Graph.from_edges(**task[1]).solve(0, task[0] - 1, **options)

    check_batched(solve, options, seed, width)


@given(strategies.grids(), *BATCHED)
def test_batched_on_grids(task, options, seed, width):
    ends = (0, 0), (len(task[0]) - 1, 0)
    check_batched(lambda fs, o: fs.Grid(*task).solve(*ends, **o), options, seed, width)


@given(st.permutations([0, 1, 1, 2, 3]), *BATCHED)
def test_batched_on_permutations(state, options, seed, width):
    def solve(fs, options):
        return fs.Permutations(top_spin(5), sorted(state)).solve(state, **options)

    check_batched(solve, options, seed, width)


@given(st.integers(1, 40), *BATCHED)
def test_batched_on_problems(goal, options, seed, width):
    def steps(state):
        return [(state + 1, 1, "a"), (2 * state, 2.5, "b"), (state // 3, 0), (state + 1, 0.5, "d")]

    check_batched(lambda fs, o: fs.Problem(steps).solve(1, goal, **o), options, seed, width)


def test_what_a_batched_heuristic_is_given(fs):
    calls = []
    below_zero = fs.batched(lambda states: calls.append(states) or -np.ones((len(states), 1)))
    beam = {"algorithm": "beam", "width": 99, "heuristic": below_zero}
    assert fs.Grid(np.ones((3, 4))).solve((0, 0), (2, 3), **beam).cost == 5
    assert [call.shape for call in calls] == [(size, 2) for size in (1, 2, 3, 3, 2, 1)]
    assert fs.solve("0 1/3 2", **beam).moves == "RD"
    assert (calls[-1].dtype, calls[-1].shape) == (np.uint8, (2, 4))
    fs.Graph.from_edges([("a", "b")], directed=True).solve("a", "b", **beam)
    assert calls[-1] == ["b"]


def test_a_wide_astar_still_finds_a_shortest_path(fs):
    puzzle = fs.Puzzle((2, 3))
    manhattan = fs.batched(lambda boards: np.atleast_1d(puzzle.heuristic(boards)))
    boards = puzzle.random(10, seed=1)
    found = puzzle.solve_batch(boards, heuristic=manhattan, width=16)
    assert found.cost.tolist() == puzzle.solve_batch(boards).cost.tolist()
    assert fs.check_admissible(puzzle, manhattan).holds


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda boards: 1, ValueError, r"shape \(1,\) or \(1, 1\), but it returned 1"),
        (lambda boards: boards, ValueError, r"returned shape \(1, 4\)"),
        (lambda boards: [math.nan], ValueError, r"\(0, 1, 3, 2\) is NaN"),
        (lambda boards: ["1"], TypeError, "must return numbers"),
        (lambda boards: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_batched_heuristic(fs, function, error, message):
    with pytest.raises(error, match=message):
        fs.solve("0 1/3 2", heuristic=fs.batched(function))


@compiled.batched
def zeros(states):
    return np.zeros(len(states))


def test_a_batched_heuristic_pickles():
    assert pickle.loads(pickle.dumps(zeros)) is zeros
    assert pickle.loads(pickle.dumps(compiled.batched(len)))("ab") == 2


def test_the_counts_of_a_course(fs):
    result = fs.solve("618402735", "blank-first", algorithm="bfs", order="UDLR")
    assert (result.expanded, result.cost) == (54_094, 20)


@given(
    strategies.puzzles([(2, 3), (3, 3), (5, 5)]),
    strategies.options(["manhattan"]),
    st.permutations("ULRD").map("".join),
)
def test_engines_agree_on_any_order(task, options, order):
    ours = compiled.solve(task[2], task[1], shape=task[0], order=order, **options)
    assert ours == reference.Puzzle(*task[:2]).solve(task[2], order=order, **options)


def test_a_bad_order(fs):
    with pytest.raises(ValueError, match="once each"):
        fs.solve(HARD, algorithm="bfs", order="UDL")
    with pytest.raises(ValueError, match="order does not apply to auto"):
        fs.solve(HARD, order="UDLR")
    with pytest.raises(ValueError, match="only to sliding puzzles"):
        fs.Grid([[1]]).solve((0, 0), (0, 0), algorithm="bfs", order="UDLR")
