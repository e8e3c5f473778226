"""`quick`: how long its solutions are, and what they cost in time."""

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, report_alone, timed
from benchmarks.inputs import public_rows


def measure(puzzle, boards, **options):
    """The seconds and the moves for a board, on average. They are solved one after another."""
    puzzle.solve(puzzle.goal, algorithm="quick")
    seconds, moves = timed(
        lambda: [puzzle.solve(board, algorithm="quick", **options).moves for board in boards]
    )
    assert set(map(puzzle.apply, boards, moves)) == {puzzle.goal}
    return seconds / len(boards), np.mean([len(each) for each in moves])


def random_row(shape, count, width=None):
    puzzle = fs.Puzzle(shape)
    boards = puzzle.random(count, seed=SEED)
    seconds, length = measure(puzzle, boards, width=width)
    work = f"{shape[0]}x{shape[1]} `quick`" + (f", `width={width:_}`, all cores" if width else "")
    ratio = length / puzzle.heuristic(boards).mean()
    report_alone(work, seconds, detail=f", for {length:,.0f} moves: {ratio:.2f} times Manhattan")


def deepcubea_row(side, count, width):
    """Against the lengths that Agostinelli and others published in 2019."""
    rows = [row for row in public_rows("deepcubea.tsv") if row["side"] == str(side)][:count]
    seconds, length = measure(fs.Puzzle(side), [row["board"] for row in rows], width=width)
    ratio = length / np.mean([int(row["length"]) for row in rows])
    work = f"{side}x{side} `quick`, `width={width:_}`, all cores, {count} of DeepCubeA's boards"
    report_alone(work, seconds, detail=f", for {ratio:.3f} times its moves")


def korf_and_felner_row(count, width=None):
    rows = public_rows("korf-felner50.tsv")[:count]
    puzzle = fs.Puzzle(5, "blank-first")
    seconds, length = measure(puzzle, [row["board"] for row in rows], width=width)
    ratio = length / np.mean([int(row["optimal"]) for row in rows])
    work = "5x5 `quick`" + (f", `width={width:_}`, all cores" if width else "")
    detail = f", for {ratio:.3f} times the fewest moves"
    report_alone(f"{work}, {count} of Korf and Felner's boards", seconds, detail=detail)


def default_width():
    for side, count in (6, 50), (7, 50), (8, 50), (10, 20), (16, 5):
        random_row((side, side), count)


def widths():
    for width, count in (100, 50), (1_000, 20), (10_000, 5), (100_000, 2):
        random_row((7, 7), count, width)


def korf_and_felner():
    korf_and_felner_row(50)
    korf_and_felner_row(5, WIDE[5])


def deepcubea():
    deepcubea_row(5, 5, WIDE[5])
    deepcubea_row(6, 1, WIDE[6])
    deepcubea_row(7, 1, WIDE[7])


def every_public_board():
    """About ten minutes."""
    korf_and_felner_row(50, WIDE[5])
    for side, width in WIDE.items():
        deepcubea_row(side, 30, width)


WIDE = {5: 250_000, 6: 1_000_000, 7: 600_000}
ROWS = [default_width, widths, korf_and_felner, deepcubea]
LONG_ROWS = [every_public_board]
