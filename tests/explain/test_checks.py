"""The checks of heuristics, against distances from the oracles."""

import itertools
import math
import pickle

import numpy as np
import oracles
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from textbook import directed, exam_map

import fastsearch as compiled
from fastsearch.explain import check_admissible, check_consistent, check_dominates

few = settings(max_examples=settings().max_examples // 2)


def test_the_heuristics_of_the_eight_puzzle_on_every_board():
    puzzle = compiled.Puzzle((3, 3), "spiral")
    for verdict in (
        check_admissible(puzzle, "hamming"),
        check_admissible(puzzle, "manhattan"),
        check_admissible(puzzle, "linear-conflict"),
        check_consistent(puzzle, "manhattan"),
        check_dominates(puzzle, "manhattan", "hamming"),
        check_dominates(puzzle, "linear-conflict", "manhattan"),
    ):
        assert (bool(verdict), verdict.exhaustive, verdict.checked) == (True, True, 181_440)
        assert "on all 181,440 boards" in str(verdict)
    board, low, high = check_dominates(puzzle, "hamming", "manhattan").counterexample
    assert puzzle.heuristic(board, "hamming") == low < high == puzzle.heuristic(board, "manhattan")


def test_the_overestimate_on_the_exam_map(fs):
    verdict = check_admissible(exam_map(fs), "manhattan", goal="G")
    assert not verdict
    assert verdict.counterexample == ("A", 70, 10, True)
    assert str(verdict) == (
        "manhattan is not admissible: h(A) = 70, but the true distance is 10. "
        "It fails on 7 of all 8 states."
    )
    assert pickle.loads(pickle.dumps(verdict)) == verdict
    assert check_admissible(exam_map(fs), None, "G")


def test_admissible_but_not_consistent(fs):
    graph = directed(fs, "S>A 1, S>B 4, S>G 6, A>B 1, B>G 3")
    h = {"S": 0, "A": 4, "B": 0, "G": 0}
    assert check_admissible(graph, h, "G")
    verdict = check_consistent(graph, h, "G")
    assert verdict.counterexample == ("A", 4, "B", 1, 0)
    assert "h(A) = 4, but a step of cost 1 leads to h(B) = 0" in str(verdict)
    assert check_consistent(graph, lambda state: 2, "G").counterexample == ("G", 2, 0, True)


def test_rounding_is_no_fault_but_a_whole_unit_is(fs):
    graph = directed(fs, "S>A 0.1, A>G 0.7")
    assert check_admissible(graph, {"S": 0.8, "A": 0.7, "G": 0}, "G")
    slight = check_admissible(graph, {"S": 0.8000001, "A": 0.7, "G": 0}, "G")
    assert "h(S) = 0.8000001," in str(slight)
    assert not check_admissible(directed(fs, f"S>G {10**15}"), {"S": 10**15 + 1, "G": 0}, "G")


def check_all_three(space, goals, distances, arcs, seed, **where):
    """`distances` has every state. Exact tables pass, and any other is judged by definition."""
    erratic, other = strategies.erratic(seed), strategies.erratic(seed + 1)
    reaching = [state for state in distances if distances[state] < math.inf]
    for h in erratic, distances.__getitem__:
        over = {state: h(state) - distances[state] for state in reaching}
        verdict = check_admissible(space, h, **where)
        assert (verdict.exhaustive, verdict.checked) == (True, len(reaching))
        assert verdict.violations == sum(excess > 1e-12 for excess in over.values())
        if not verdict:
            state, value, distance, _ = verdict.counterexample
            assert (value, distance) == (h(state), pytest.approx(distances[state]))
            assert over[state] == pytest.approx(max(over.values()))
        failing = {tail for tail, head, cost in arcs if h(tail) > (cost + h(head)) * (1 + 1e-10)}
        failing |= {goal for goal in goals if h(goal)}
        verdict = check_consistent(space, h, **where)
        assert (verdict.holds, verdict.violations) == (not failing, len(failing))
    lower = sum(erratic(state) < other(state) for state in distances)
    assert check_dominates(space, erratic, other, **where).violations == lower


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (4, 1), (2, 2), (2, 3), (3, 2)])
def test_puzzles_against_the_oracle(fs, shape):
    goal = tuple(np.random.default_rng(1).permutation(shape[0] * shape[1]).tolist())
    distances = oracles.distances(shape, goal)
    slides = [(board, oracles.slide(board, shape, move)) for board in distances for move in "ULRD"]
    arcs = [(board, other, 1) for board, other in slides if other]
    check_all_three(fs.Puzzle(shape, goal), {goal}, distances, arcs, seed=5)


def oracle_distances(count, arcs, goals):
    backwards = [(head, tail, cost) for tail, head, cost in arcs]
    return np.min([oracles.scipy_costs(count, backwards, goal) for goal in goals], axis=0).tolist()


@few
@given(task=strategies.graphs(), seed=st.integers(0, 99), data=st.data())
def test_graphs_and_problems_against_the_oracle(fs, task, seed, data):
    count, arguments = task
    goals = data.draw(st.sets(st.integers(0, count - 1), min_size=1, max_size=2))
    arcs = arguments["edges"]
    arcs = arcs if arguments["directed"] else arcs + [(b, a, cost) for a, b, cost in arcs]
    distances = dict(enumerate(oracle_distances(count, arcs, goals)))
    graph = fs.Graph.from_edges(**arguments)
    check_all_three(graph, goals, distances, arcs, seed, goal=goals)
    assert check_consistent(graph, None, goals)

    def chessboard(node):
        here = arguments["positions"][node]
        return min(np.abs(np.subtract(here, arguments["positions"][to])).sum() for to in goals)

    assert check_dominates(graph, "manhattan", chessboard, goals)
    assert check_dominates(graph, chessboard, "manhattan", goals)

    arcs = arcs + [(count, node, 3) for node in range(count)]  # a start that meets every state
    problem = fs.Problem(lambda state: [(head, cost) for tail, head, cost in arcs if tail == state])
    check_all_three(problem, goals, distances | {count: 3}, arcs, seed, start=count, goal=goals)


@few
@given(task=strategies.grids(), seed=st.integers(0, 99))
def test_grids_against_the_oracle(fs, task, seed):
    costs = task[0]
    costs[0, 0] = 1
    cells, arcs = list(np.ndindex(costs.shape)), list(oracles.grid_arcs(*task))
    found = zip(cells, oracle_distances(costs.size, arcs, [0]), strict=True)
    distances = {cell: distance for cell, distance in found if costs[cell] < math.inf}
    arcs = [(cells[tail], cells[head], cost) for tail, head, cost in arcs]
    grid = fs.Grid(*task)
    check_all_three(grid, {(0, 0)}, distances, arcs, seed, goal=(0, 0))
    assert check_admissible(grid, None, (0, 0))
    assert check_consistent(grid, None, (0, 0))


@pytest.mark.parametrize("shape", [(2, 4), (4, 4), (5, 5)])
def test_a_large_puzzle_is_sampled_near_and_far(fs, shape):
    puzzle = fs.Puzzle(shape)
    verdict = check_admissible(puzzle, "linear-conflict", max_states=1500)
    assert (verdict.holds, verdict.exhaustive) == (True, False)
    assert "a sample of" in str(verdict)
    assert check_consistent(puzzle, "manhattan", max_states=1500)

    def wrong_far_out(board):
        distance = compiled.Puzzle(shape).heuristic(board)
        return distance + (distance > 14)

    board, h, distance, _ = check_admissible(puzzle, wrong_far_out, max_states=1500).counterexample
    assert h - 1 == distance == compiled.solve(board, shape=shape, algorithm="astar").cost


def test_a_large_grid_is_sampled(fs):
    grid = fs.Grid(np.ones((60, 90)), neighbors=8)
    assert check_consistent(grid, "octile", (3, 3), max_states=400)
    verdict = check_admissible(grid, "manhattan", (3, 3), max_states=400)
    assert not verdict.exhaustive
    assert verdict.checked < 1000
    assert verdict.counterexample.distance == grid.solve(verdict.counterexample.state, (3, 3)).cost


def test_an_endless_problem_is_sampled(fs):
    line = fs.Problem(lambda at: [(at - 1, 1), (at + 1, 1)])
    task = {"start": 0, "goal": 9, "max_states": 100}
    verdict = check_admissible(line, lambda at: 9 - at, **task)
    assert (verdict.holds, verdict.exhaustive, verdict.checked) == (True, False, 99)
    doubled = check_admissible(line, lambda at: 18 - 2 * at, **task)
    assert doubled.counterexample == (-89, 196, 98, False)
    assert "the true distance is at most 98" in str(doubled)
    with pytest.raises(ValueError, match="no goal is among the 100 states nearest the start"):
        check_admissible(line, "zero", **task | {"goal": 500})
    fountain = fs.Problem(lambda at: itertools.repeat((9, 1)))
    assert not check_consistent(fountain, "zero", **task).exhaustive


def test_bad_input_is_named(fs):
    graph, problem = directed(fs, "S>G 1"), fs.Problem(lambda state: [(0, -1)])
    for error, words, arguments, options in [
        (TypeError, "goal= is needed", (graph, "zero"), {}),
        (TypeError, "start= is needed", (problem, "zero", 0), {}),
        (TypeError, "its own goal", (fs.Puzzle(), "zero", "spiral"), {}),
        (TypeError, "takes a Puzzle", ("123456780", "zero"), {}),
        (TypeError, "unknown option 'samples'", (graph, "zero", "G"), {"samples": 3}),
        (ValueError, "not a node", (graph, "zero", "X"), {}),
        (ValueError, "unknown heuristic", (graph, "hamming", "G"), {}),
        (ValueError, "needs a graph with positions", (graph, "euclidean", "G"), {}),
        (ValueError, "no value for 'S'", (graph, {"G": 0}, "G"), {}),
        (ValueError, "is NaN", (graph, lambda state: math.nan, "G"), {}),
        (ValueError, "in a wall", (fs.Grid([[True, False]]), "zero", (0, 1)), {}),
        (ValueError, "always checked whole", (graph, "zero", "G"), {"max_states": 1}),
        (ValueError, "must not be negative", (problem, "zero", 0), {"start": 1}),
    ]:
        with pytest.raises(error, match=words):
            check_admissible(*arguments, **options)


def test_a_check_refuses_what_a_search_would(fs):
    problem = fs.Problem(lambda cell: {(0, 0): [(0, 1)]}.get(cell, []))
    with pytest.raises(TypeError, match="bare"):
        check_admissible(problem, "zero", goal=(0, 1), start=(0, 0))
    with pytest.raises(TypeError, match="set"):
        check_admissible(fs.Problem(lambda _: []), "zero", goal=range(3), start=0)
