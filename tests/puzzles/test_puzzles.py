"""Boards with known answers, and the ways of writing them."""

import array
import itertools
import json
import math

import numpy as np
import oracles
import pandas as pd
import pytest

import fastsearch

OPTIMAL = ["auto", "astar", "idastar", "dijkstra"]
TEXTBOOK = "2 8 3/1 6 4/7 0 5"
TILES = [2, 8, 3, 1, 6, 4, 7, 0, 5]


def every_board(cells):
    boards = np.zeros((1, 1), np.uint8)
    for tile in range(1, cells):
        boards = np.concatenate([np.insert(boards, at, tile, axis=1) for at in range(tile + 1)])
    return boards


@pytest.mark.parametrize("algorithm", OPTIMAL)
@pytest.mark.parametrize(
    ("board", "goal", "moves"),
    [
        (TEXTBOOK, "spiral", "UULDR"),
        ("1 2 3/8 4 0/7 6 5", "spiral", "L"),
        ("1 2 3 4/5 6 7 8/9 10 11 0/13 14 15 12", "blank-last", "D"),
        ("123456780", "blank-last", ""),
        ("0", "blank-last", ""),
    ],
)
def test_known_solutions(fs, algorithm, board, goal, moves):
    result = fs.solve(board, goal=goal, algorithm=algorithm)
    assert (result.status, result.moves, result.cost) == (fs.Status.SOLVED, moves, len(moves))
    assert (len(result.path), result.optimal, result.reason) == (len(moves) + 1, True, None)


@pytest.mark.parametrize("algorithm", OPTIMAL)
@pytest.mark.parametrize(
    ("board", "cost"),
    [("3 7 2/6 4 1/5 8 0", 24), ("8 7 0/6 5 4/3 2 1", 26), ("4 7 6/8 3 5/0 1 2", 24)],
)
def test_known_costs(fs, algorithm, board, cost):
    assert fs.solve(board, algorithm=algorithm).cost == cost


@pytest.mark.parametrize("algorithm", OPTIMAL)
@pytest.mark.parametrize(
    ("board", "options", "reason"),
    [
        (
            "3 7 2/6 4 1/5 8 0",
            {"goal": "spiral"},
            "spiral; it can reach blank-last and blank-first",
        ),
        ("1 2 3/8 4 0/7 6 5", {}, "blank-last; it can reach spiral"),
        ("1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0", {}, "blank-last; it can reach blank-first"),
        ("2 3 1 0", {"shape": (1, 4)}, "blank-last"),
        ("1 2 3 0", {"shape": (1, 4), "goal": "3210"}, "3 2 1 0; it can reach blank-last and "),
    ],
)
def test_an_unsolvable_board_is_not_searched(fs, algorithm, board, options, reason):
    options |= {"algorithm": algorithm}
    for result in fs.solve(board, **options), fs.solve_batch([board], **options)[0]:
        assert (result.status, result.cost) == (fs.Status.UNREACHABLE, math.inf)
        assert (result.expanded, result.generated, result.path, result.moves) == (0, 0, None, None)
        assert result.reason.startswith(f"the board cannot reach the goal {reason}")


def test_known_heuristic_values(fs):
    spiral, boards = fs.Puzzle((3, 3), "spiral"), [TEXTBOOK, "3 7 2/6 4 1/5 8 0"]
    assert spiral.heuristic(boards, "hamming").tolist() == [4, 8]
    assert spiral.heuristic(boards).tolist() == [5, 16]
    assert spiral.heuristic(TEXTBOOK, lambda board: board[1]) == 8
    assert fs.Puzzle((3, 3)).heuristic("8 7 0/6 5 4/3 2 1", "linear-conflict") == 26
    assert fs.Puzzle((1, 4)).is_solvable("2 3 1 0") is False


def test_heuristics_rise_to_the_true_distance():
    puzzle = fastsearch.Puzzle((3, 3), "spiral")
    boards = every_board(9)
    boards = boards[puzzle.is_solvable(boards)]
    values = [
        puzzle.heuristic(boards, name) for name in ("hamming", "manhattan", "linear-conflict")
    ]
    assert len(boards) == 181_440
    for lower, higher in itertools.pairwise([*values, puzzle.solve_batch(boards).cost]):
        assert (lower <= higher).all()


@pytest.mark.parametrize(
    ("name", "shape", "blank"),
    [
        ("3x3_corner", (3, 3), 8),
        ("3x3_edge", (3, 3), 1),
        ("3x3_centre", (3, 3), 4),
        ("2x5_corner", (2, 5), 0),
        ("2x5_corner", (5, 2), 9),
    ],
)
def test_published_depth_counts(data, name, shape, blank):
    cells = shape[0] * shape[1]
    puzzle = fastsearch.Puzzle(shape, np.insert(np.arange(1, cells), blank, 0))
    boards = every_board(cells)
    batch = puzzle.solve_batch(boards)
    expected = json.loads((data / "depth_counts.json").read_text())[name]
    assert np.bincount(batch.cost[batch.solved].astype(int)).tolist() == expected
    for row in [*np.flatnonzero(batch.solved)[::40_001], np.argmax(np.diff(batch.offsets))]:
        assert batch[row].moves == puzzle.solve(boards[row], algorithm="idastar").moves


def test_idastar_repeats_korfs_counts(data):
    rows = sorted(oracles.table(data / "korf100.tsv"), key=lambda row: int(row["generated"]))[:20]
    boards = [row["board"] for row in rows]
    batch = fastsearch.solve_batch(boards, goal="blank-first", algorithm="idastar")
    assert batch.cost.tolist() == [int(row["optimal"]) for row in rows]
    assert batch.generated.tolist() == [int(row["generated"]) for row in rows]


SPELLINGS = [
    "283164705",
    " 283164705\n",
    "283/164/705",
    "2,8,3,1,6,4,7,0,5",
    "2 8 3\r\n1 6 4\r\n7 _ 5\r\n",
    "[[2, 8, 3], [1, 6, 4], [7, 0, 5]]",
    "2 8 3 1 6 4 7 x 5",
    "2.0 8.0 3.0 1.0 6.0 4.0 7.0 0.0 5.0",
    TILES,
    tuple(TILES),
    [TILES[:3], TILES[3:6], TILES[6:]],
    list(np.array(TILES)),
    list(np.reshape(TILES, (3, 3))),
    np.array(TILES, ">i2"),
    np.array(TILES, float),
    np.asfortranarray(np.reshape(TILES, (3, 3))),
    np.repeat(TILES, 2)[::2],
    array.array("B", TILES),
    pd.Series(TILES, index=list("abcdefghi")),
    pd.DataFrame(np.reshape(TILES, (3, 3)), columns=list("abc")),
]


@pytest.mark.parametrize("board", SPELLINGS, ids=lambda board: repr(board)[:30])
def test_every_spelling_is_the_same_board(fs, board):
    assert fs.solve(board, goal="spiral").moves == "UULDR"
    for boards in [board] * 3, iter([board] * 3), [TEXTBOOK, board, TILES]:
        assert fs.solve_batch(boards, goal="spiral").moves == ["UULDR"] * 3
    assert fs.Puzzle((3, 3), "spiral").heuristic(board) == 5


@pytest.mark.parametrize("kind", ["u1", "i1", ">u2", "i4", "u8", "f4", object])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(-1, 6), (-1, 2, 3)])
def test_a_batch_in_any_layout(fs, kind, order, shape):
    puzzle = fs.Puzzle((2, 3))
    boards = puzzle.random(12, seed=1)
    given = np.array(boards.reshape(shape), kind, order=order)[::-1]
    given.flags.writeable = False
    assert puzzle.solve_batch(given).moves == [puzzle.solve(board).moves for board in boards[::-1]]


@pytest.mark.parametrize("shape", [(3, 3), (4, 4), (3, 5), (11, 11)])
@pytest.mark.parametrize("separator", [" ", ", ", "  "])
def test_text_in_bulk_is_read_like_text_alone(fs, shape, separator):
    puzzle = fs.Puzzle(shape)
    boards = puzzle.random(20, seed=2).reshape(20, -1)
    texts = [separator.join(map(str, board)) for board in boards]
    assert puzzle.heuristic(texts).tolist() == puzzle.heuristic(boards).tolist()


def test_the_shape_comes_from_the_board_the_goal_or_the_argument(fs):
    assert fs.solve("1 2 0/4 5 3").moves == "D"
    assert fs.solve([1, 2, 0, 4, 5, 3], goal=[[1, 2, 3], [4, 5, 0]]).moves == "D"
    assert fs.solve("120453", shape=(2, 3)).moves == "D"
    assert fs.solve([[1, 0, 2, 3]]).moves == "RR"
    assert fs.solve_batch([[1, 2, 0], [4, 5, 3]]).moves == ["D"]
    assert fs.solve_batch([[1, 2, 0, 3], [1, 0, 3, 2]]).moves == ["R", "D"]
    for nothing in [], np.empty((0, 4, 4), int), iter(()):
        assert fs.solve_batch(nothing).moves == []


def test_named_goals(fs):
    assert fs.Puzzle((2, 3), "blank-first").goal == (0, 1, 2, 3, 4, 5)
    assert fs.Puzzle((3, 4), "spiral").goal == (1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6)
    assert fs.Puzzle((4, 1), "spiral").goal == (1, 2, 3, 0)


def test_apply(fs):
    puzzle = fs.Puzzle((3, 3), "spiral")
    assert puzzle.apply(TEXTBOOK, "UULDR") == puzzle.goal
    for moves, message in ("D", "move 1 is D"), ("RR", "move 2 is R"), ("Uu", "move 2 is 'u'"):
        with pytest.raises(ValueError, match=message):
            puzzle.apply(TEXTBOOK, moves)


@pytest.mark.parametrize("shape", [(2, 2), (1, 5), (2, 3)])
def test_random_boards_are_uniform_over_the_solvable_ones(shape):
    puzzle = fastsearch.Puzzle(shape)
    solvable = oracles.distances(shape, puzzle.goal)
    boards = puzzle.random(400 * len(solvable), seed=5)
    assert (boards.dtype, boards.shape[1:]) == (np.uint8, shape)
    found, counts = np.unique(boards.reshape(len(boards), -1), axis=0, return_counts=True)
    assert set(map(tuple, found.tolist())) == set(solvable)
    assert np.abs(counts - 400).max() < 100  # five standard deviations


def test_a_seed_means_the_same_on_both_engines():
    ours, theirs = (
        fs.Puzzle((4, 5)).random(50, seed=7) for fs in (fastsearch, fastsearch.reference)
    )
    assert np.array_equal(ours, theirs)
    assert not np.array_equal(ours, fastsearch.Puzzle((4, 5)).random(50, seed=8))


def test_apply_takes_letters_or_codes(fs):
    puzzle, board = fs.Puzzle(), "123405786"
    codes = puzzle.solve_batch([board]).move_codes
    for moves in codes, codes.tolist(), list(codes), bytes(codes), ["R", "D"], np.array(["R", "D"]):
        assert puzzle.apply(board, moves) == puzzle.goal
    for moves in [2, 4], [2, -1], [2, True], [2, 3.0], ["R", "DL"], [2, [3]]:
        with pytest.raises(ValueError, match="move 2 is"):
            puzzle.apply(board, moves)
    for moves in None, 2, {"R", "D"}:
        with pytest.raises(TypeError, match="moves must be"):
            puzzle.apply(board, moves)


def test_masked_boards_are_refused(fs):
    puzzle = fs.Puzzle()
    boards = np.ma.masked_equal(puzzle.random(2, seed=1), 5)
    for many in boards, list(boards), [list(board) for board in boards], iter(boards):
        with pytest.raises(ValueError, match="masked"):
            puzzle.solve_batch(many)
    for one in boards[0], list(boards[0]), boards[0].ravel():
        for call in puzzle.solve, puzzle.heuristic, fs.solve, lambda goal: fs.Puzzle(3, goal):
            with pytest.raises(ValueError, match="masked"):
                call(one)
    assert puzzle.solve_batch(np.ma.array([puzzle.goal])).moves == [""]


def test_a_batch_has_its_own_copy_of_the_boards(fs):
    boards = np.array([[1, 2, 3, 4, 0, 5, 7, 8, 6]] * 3, np.uint8)

    def vandal(board):
        boards[:] = 255
        return 0

    assert fs.solve_batch(boards, heuristic=vandal).moves == ["RD"] * 3
