import math
import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import oracles
import pytest
import strategies
from hypothesis import given, settings

import fastsearch as compiled


def ends_at(board, shape, moves):
    """Like `oracles.replay`, but quick on thousands of moves."""
    tiles = list(board)
    row, column = divmod(tiles.index(0), shape[1])
    for move in moves:
        blank = row * shape[1] + column
        row, column = row + oracles.SHIFTS[move][0], column + oracles.SHIFTS[move][1]
        assert 0 <= row < shape[0]
        assert 0 <= column < shape[1]
        tiles[blank], tiles[row * shape[1] + column] = tiles[row * shape[1] + column], 0
    return tuple(tiles)


def check(fs, shape, goal, seed, width=None):
    puzzle = fs.Puzzle(shape, goal)
    board = compiled.Puzzle(shape, goal).random(1, seed=seed).ravel().tolist()
    result = puzzle.solve(board, algorithm="quick", width=width)
    assert ends_at(board, shape, result.moves) == puzzle.goal
    assert (result.cost, result.optimal) == (len(result.moves), None)


@pytest.mark.parametrize("rows", range(2, 17))
def test_every_shape(rows):
    """A beam this narrow often stalls, so lines are placed too."""
    for columns in range(2, 17):
        goal = np.random.default_rng([rows, columns]).permutation(rows * columns).tolist()
        check(compiled, (rows, columns), goal, rows * columns, width=1 + (rows + columns) % 8)


@pytest.mark.parametrize("shape", [(2, 128), (85, 3), (16, 16)])
@pytest.mark.parametrize("width", [1, 20])
def test_the_largest_boards(shape, width):
    check(compiled, shape, "blank-last", 1, width)


def test_both_engines_take_a_width(fs):
    check(fs, (4, 5), "spiral", 1, width=10)
    with pytest.raises(ValueError, match="width"):
        check(fs, (4, 5), "spiral", 1, width=0)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (9, 1), (2, 2), (2, 20), (12, 3), (7, 8)])
@pytest.mark.parametrize("goal", ["blank-first", "spiral"])
def test_odd_shapes_and_goals(fs, shape, goal):
    check(fs, shape, goal, 1)


@settings(max_examples=40)
@given(task=strategies.puzzles([(2, 2), (2, 3), (3, 3), (7, 2), (4, 4), (3, 9), (6, 6)]))
def test_any_goal(fs, task):
    shape, goal, board = task
    puzzle = fs.Puzzle(shape, goal)
    result = puzzle.solve(board, algorithm="quick")
    if puzzle.is_solvable(board):
        assert ends_at(board, shape, result.moves) == goal
    else:
        assert result.cost == math.inf


def test_a_batch_gives_what_single_calls_give():
    puzzle = compiled.Puzzle((6, 7))
    boards = [*puzzle.random(5, seed=1), puzzle.goal, puzzle.apply(puzzle.goal, "UULLD")]
    singles = [puzzle.solve(board, algorithm="quick").moves for board in boards]
    assert puzzle.solve_batch(boards, algorithm="quick").moves == singles
    lengths = puzzle.solve_batch(boards, algorithm="quick", paths=False).cost
    assert lengths.tolist() == list(map(len, singles))
    assert singles[-2:] == ["", "URRDD"]


def test_solutions_are_short(data):
    rows = oracles.table(data / "korf-felner50.tsv")[::3]
    boards = [row["board"] for row in rows]
    batch = compiled.solve_batch(boards, goal="blank-first", algorithm="quick")
    assert 1 <= batch.cost.sum() / sum(int(row["optimal"]) for row in rows) <= 1.06


@pytest.mark.parametrize(
    ("shape", "goal", "count", "most"),
    [
        ((6, 6), "blank-last", 10, 1.5),
        ((7, 7), "spiral", 5, 1.5),
        ((8, 8), "blank-first", 5, 1.55),
        ((10, 10), "blank-last", 3, 1.6),
        ((16, 16), "blank-last", 1, 1.7),
        ((2, 16), "blank-last", 10, 2.7),
        ((20, 4), "spiral", 2, 2.0),
    ],
)
def test_random_boards_take_few_moves_for_their_distance(shape, goal, count, most):
    puzzle = compiled.Puzzle(shape, goal)
    boards = puzzle.random(count, seed=1)
    moves = puzzle.solve_batch(boards, algorithm="quick").cost.sum()
    assert moves <= most * puzzle.heuristic(boards).sum()


def test_a_wider_beam_finds_shorter_solutions():
    puzzle = compiled.Puzzle(6)
    boards = puzzle.random(10, seed=2)
    narrow, middling, wide = (
        puzzle.solve_batch(boards, algorithm="quick", width=width).cost.sum()
        for width in (10, 100, 3000)
    )
    assert narrow > middling > wide


def test_a_beam_that_holds_every_board_finds_a_shortest_solution():
    puzzle, board = compiled.Puzzle((2, 5)), "0 5 3 2 1/9 4 8 7 6"
    result = puzzle.solve(board, algorithm="quick", width=10**15)
    assert result.cost == puzzle.solve(board).cost
    assert result.expanded > 100_000  # so it was not the brief exact search


def test_threads_do_not_change_the_answer():
    puzzle = compiled.Puzzle(5)
    board = puzzle.random(1, seed=3)[0]

    def solve(workers):
        result = puzzle.solve(board, algorithm="quick", width=16_000, workers=workers)
        return result.moves, result.expanded, result.generated

    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(solve, [1, 2, 4]))) == 1
    copy = pickle.loads(pickle.dumps(puzzle))
    for boards in [board], [board, board]:
        assert copy.solve_batch(boards, algorithm="quick", width=16_000).moves[0] == solve(1)[0]


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    "limit", [{"timeout": 0.05}, {"max_memory": 80 << 20}, {"max_expansions": 200_000}]
)
def test_limits_stop_a_wide_beam(limit, workers):
    puzzle = compiled.Puzzle(7)
    board = puzzle.random(1, seed=1)[0]
    expected = puzzle.solve(board, algorithm="quick").moves
    result = puzzle.solve(board, algorithm="quick", width=10**6, workers=workers, **limit)
    assert result.reason.startswith(*limit)
    assert puzzle.solve(board, algorithm="quick").moves == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_wide_beam(ctrl_c, workers):
    puzzle = compiled.Puzzle(16)
    board = puzzle.random(1, seed=1)[0]
    with ctrl_c(0.2):
        puzzle.solve(board, algorithm="quick", width=30_000, workers=workers)


def test_fitting_the_weights_shortens_solutions():
    script = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "fit_quick.py"))
    start, trainer = script["first_guess"](), script["Trainer"](5, 5)
    fitted = script["fit"](start, [(5, 5)], rounds=20, width=32, rate=3.0, seed=1)
    boards, random = trainer.puzzle.random(60, seed=1), np.random.default_rng(1)
    before, after = (
        trainer.play(np.array(each), boards, 32, random)[1] for each in (start, fitted)
    )
    assert after < 0.97 * before


@pytest.mark.parametrize("limit", ["max_expansions", "max_cost", "timeout", "max_memory"])
def test_limits(fs, limit):
    puzzle = fs.Puzzle(6)
    board = puzzle.random(1, seed=1)[0]
    for value in [0] if limit == "timeout" else [0, 150 if limit == "max_cost" else 5000]:
        if value == 5000 and fs is not compiled:
            value = 100
        assert puzzle.solve(board, algorithm="quick", **{limit: value}).reason.startswith(limit)
    assert (
        ends_at(board.ravel(), (6, 6), puzzle.solve(board, algorithm="quick").moves) == puzzle.goal
    )
