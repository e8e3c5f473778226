import math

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


def check(fs, shape, goal, seed):
    puzzle = fs.Puzzle(shape, goal)
    board = compiled.Puzzle(shape, goal).random(1, seed=seed).ravel().tolist()
    result = puzzle.solve(board, algorithm="quick")
    assert ends_at(board, shape, result.moves) == puzzle.goal
    assert (result.cost, result.optimal) == (len(result.moves), None)


@pytest.mark.parametrize("rows", range(2, 17))
def test_every_shape(rows):
    for columns in range(2, 17):
        check(compiled, (rows, columns), "blank-last", rows * columns)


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
    assert 1 <= batch.cost.sum() / sum(int(row["optimal"]) for row in rows) <= 1.15


@pytest.mark.parametrize("limit", ["max_expansions", "max_cost", "timeout", "max_memory"])
def test_limits(fs, limit):
    puzzle = fs.Puzzle(6)
    board = puzzle.random(1, seed=1)[0]
    for value in [0] if limit == "timeout" else [0, 200 if limit == "max_cost" else 5000]:
        if value == 5000 and fs is not compiled:
            value = 100
        assert puzzle.solve(board, algorithm="quick", **{limit: value}).reason.startswith(limit)
    assert (
        ends_at(board.ravel(), (6, 6), puzzle.solve(board, algorithm="quick").moves) == puzzle.goal
    )
