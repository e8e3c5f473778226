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


def title(side, width=None):
    return f"{side}x{side} `quick`" + (f", `width={width:_}`" if width else "")


def random_row(side, count):
    puzzle = fs.Puzzle((side, side))
    boards = puzzle.random(count, seed=SEED)
    seconds, length = measure(puzzle, boards)
    ratio = length / puzzle.heuristic(boards).mean()
    detail = f", for {length:,.0f} moves: {ratio:.2f} times Manhattan"
    report_alone(title(side), seconds, detail=detail)


def deepcubea_row(side, count, width):
    """Against the lengths that Agostinelli and others published in 2019."""
    rows = [row for row in public_rows("deepcubea.tsv") if row["side"] == str(side)][:count]
    seconds, length = measure(fs.Puzzle((side, side)), [row["board"] for row in rows], width=width)
    ratio = length / np.mean([int(row["length"]) for row in rows])
    work = f"{title(side, width)}, {count} of DeepCubeA's boards"
    report_alone(work, seconds, detail=f", for {length:.1f} moves: {ratio:.3f} times its own")


def korf_and_felner_row(count, width):
    rows = public_rows("korf-felner50.tsv")[:count]
    puzzle = fs.Puzzle(5, "blank-first")
    seconds, length = measure(puzzle, [row["board"] for row in rows], width=width)
    ratio = length / np.mean([int(row["optimal"]) for row in rows])
    detail = f", for {length:.1f} moves: {ratio:.3f} times the fewest"
    report_alone(f"{title(5, width)}, {count} of Korf and Felner's boards", seconds, detail=detail)


def default_width():
    for side, count in (6, 50), (7, 50), (8, 50), (10, 20), (16, 5):
        random_row(side, count)


def widths():
    """The table of docs/quick.md."""
    for width in 30, 300, None, 3_000, 30_000:
        korf_and_felner_row(50, width)
        deepcubea_row(7, 30, width)


def deepcubea():
    """One board each, for the time. `widest` has enough boards to compare lengths."""
    for side, width in WIDE.items():
        deepcubea_row(side, 1, width)


def widest():
    """All of the public boards. It takes about six minutes on two cores."""
    for side, width in WIDE.items():
        deepcubea_row(side, 30, width)


WIDE = {5: 30_000, 6: 1_800_000, 7: 300_000}
ROWS = [default_width, widths, deepcubea]
LONG_ROWS = [widest]
