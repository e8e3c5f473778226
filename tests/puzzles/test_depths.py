"""`best_moves`, and random boards at a set depth."""

import json
from collections import Counter

import numpy as np
import oracles
import pytest
import strategies
from hypothesis import given

import fastsearch as compiled
import fastsearch.reference as reference
from fastsearch._spaces import sampling


def downhill(board, shape, exact):
    below = exact[board] - 1 if board in exact else -1
    return [exact.get(oracles.slide(board, shape, move)) == below for move in "ULRD"]


@given(task=strategies.puzzles([(1, 1), (1, 4), (4, 1), (2, 2), (2, 3), (3, 2)]))
def test_best_moves_of_one_board(fs, task):
    shape, goal, board = task
    expected = downhill(board, shape, oracles.distances(shape, goal))
    assert fs.Puzzle(shape, goal).best_moves(board).tolist() == expected


def test_best_moves_of_many_boards():
    puzzle = compiled.Puzzle((2, 4))
    exact = oracles.distances((2, 4), puzzle.goal)
    boards = [*exact, (2, 1, 3, 4, 5, 6, 7, 0)]
    assert puzzle.best_moves(boards).tolist() == [downhill(b, (2, 4), exact) for b in boards]
    assert puzzle.best_moves([]).shape == (0, 4)


def test_best_moves_of_large_boards():
    puzzle = compiled.Puzzle(4)
    boards = puzzle.random(20, seed=1, depth=31).reshape(20, 16).tolist()
    for board, found in zip(boards, puzzle.best_moves(boards).tolist(), strict=True):
        after = [oracles.slide(board, (4, 4), move) for move in "ULRD"]
        costs = [other and puzzle.solve(other, algorithm="idastar").cost for other in after]
        assert found == [cost == 30 for cost in costs]


def test_small_boards_are_uniform_at_a_depth(fs):
    puzzle = fs.Puzzle((2, 3), "spiral")
    exact = oracles.distances((2, 3), puzzle.goal)
    for depth in 0, 1, 12, 21:
        drawn = Counter(
            map(tuple, puzzle.random(20_000, seed=1, depth=depth).reshape(-1, 6).tolist())
        )
        assert set(drawn) == {board for board in exact if exact[board] == depth}
        assert max(drawn.values()) < 1.4 * min(drawn.values())


def test_layers_have_their_published_sizes(data):
    counts = json.loads((data / "depth_counts.json").read_text())
    for name, shape, depth in ("3x3", (3, 3), 31), ("2x5", (2, 5), 30), ("4x4", (4, 4), 15):
        _, layer = sampling._deepest_layer(shape, bytes(compiled.Puzzle(shape).goal), depth)
        assert len(layer) == counts[f"{name}_corner"][depth]


@pytest.mark.parametrize(
    ("shape", "depth"),
    [
        ((3, 4), 33),
        ((3, 4), 47),
        ((4, 4), 41),
        ((4, 4), 35),
        ((2, 8), 40),
        ((5, 5), 75),
        ((16, 16), 60),
        ((1, 30), 29),
    ],
)
def test_large_boards_are_at_their_depth(shape, depth):
    puzzle = compiled.Puzzle(shape)
    boards = puzzle.random(10, seed=4, depth=depth)
    assert (boards.shape, boards.dtype) == ((10, *shape), np.uint8)
    assert set(puzzle.solve_batch(boards).cost) == {depth}
    assert min(shape) == 1 or len(np.unique(boards, axis=0)) == 10


@pytest.mark.parametrize(("shape", "depth", "count"), [((2, 7), 44, 200), ((2, 6), 40, 3000)])
def test_boards_that_take_searches_never_repeat(shape, depth, count):
    boards = compiled.Puzzle(shape).random(count, seed=1, depth=depth)
    assert len(np.unique(boards, axis=0)) == count


def test_too_few_different_boards_is_an_error(monkeypatch):
    puzzle = compiled.Puzzle((2, 7))
    few = puzzle.random(5, seed=1, depth=30).reshape(5, -1)
    monkeypatch.setattr(sampling, "_climbed", lambda *_: few)
    with pytest.raises(ValueError, match="only 5 different 2x7 boards of depth 30"):
        puzzle.random(6, depth=30)


def test_more_boards_than_a_depth_has_are_a_fair_draw():
    puzzle, count, exist = compiled.Puzzle(4), 130_000, 119_000
    boards = puzzle.random(count, seed=1, depth=16).reshape(count, 16)
    assert len(np.unique(boards.view("V16"))) > 0.98 * exist * (1 - np.exp(-count / exist))


def test_a_seed_means_the_same_on_both_engines():
    for shape, depth in ((3, 3), 20), ((4, 4), 18), ((6, 6), 14):
        ours, theirs = (
            fs.Puzzle(shape).random(5, seed=7, depth=depth) for fs in (compiled, reference)
        )
        assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("shape", "depth", "message"),
    [
        ((2, 3), 22, "no 2x3 board is more than 21 moves"),
        ((1, 20), 10**12, "no 1x20 board is more than 19 moves"),
        ((4, 4), 81, "depth 81 is out of reach"),
        ((5, 5), 10**9, "out of reach"),
        ((3, 3), -1, "depth must be at least 0"),
    ],
)
def test_depths_that_cannot_be_had(shape, depth, message):
    with pytest.raises(ValueError, match=message):
        compiled.Puzzle(shape).random(1, depth=depth)
