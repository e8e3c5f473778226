"""The 3x3 board, and the named algorithms on the 4x4, against the C yardstick."""

import csv

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, data, race, race_calls, report, timed, yardstick

EIGHT = fs.Puzzle((3, 3), "blank-first")
FIFTEEN = fs.Puzzle((4, 4), "blank-first")


def compare(work, puzzle, boards, mode, target, count=None, rounds=5, **options):
    (ours, batch), (theirs, answer) = race(
        lambda: timed(lambda: puzzle.solve_batch(boards, workers=1, **options)),
        yardstick("search", [mode, puzzle.shape[0]], boards),
        rounds=rounds,
    )
    assert batch.cost.sum() == answer["moves"]
    assert count is None or getattr(batch, count).sum() == answer["nodes"]
    report(work, ours, theirs, mode, target, len(boards))


def table():
    boards = EIGHT.random(1_000_000, seed=SEED)
    compare("3x3 auto, with moves", EIGHT, boards, "table-moves", 0.7)
    compare("3x3 auto, paths=False", EIGHT, boards, "table", 0.33, paths=False)


def astar():
    boards = EIGHT.random(10_000, seed=SEED)
    compare("3x3 astar", EIGHT, boards, "astar", 0.95, "expanded", algorithm="astar")


def greedy():
    boards = EIGHT.random(20_000, seed=SEED)
    compare("3x3 greedy", EIGHT, boards, "greedy", 0.8, "expanded", algorithm="greedy")


def easiest_korf(count):
    with (data() / "korf100.tsv").open() as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=lambda row: int(row["generated"]))
    return np.array([row["board"].split() for row in rows[:count]], int)


def fifteen_astar():
    compare("4x4 astar", FIFTEEN, easiest_korf(25), "astar", 1.35, "expanded", 3, algorithm="astar")


def fifteen_idastar():
    boards = easiest_korf(30)
    compare("4x4 idastar", FIFTEEN, boards, "idastar", 1.1, "generated", algorithm="idastar")


def single_call():
    boards = EIGHT.random(10_000, seed=SEED)
    for board, moves in (
        ("123456780", ""),
        ("1 2 3/4 5 6/7 0 8", "R"),
        ([1, 2, 3, 4, 5, 0, 7, 8, 6], "D"),
    ):
        (ours, results), (theirs, _) = race(
            lambda board=board: timed(lambda: [fs.solve(board).moves for _ in boards]),
            yardstick("search", ["astar", 3], boards),
        )
        assert set(results) == {moves}
        report(f"fs.solve({board!r})", ours, theirs / 2, "half of astar", 1, len(boards))


def two_threads():
    for work, puzzle, boards, algorithm in (
        ("3x3 astar", EIGHT, EIGHT.random(30_000, seed=SEED), "astar"),
        ("3x3 idastar", EIGHT, EIGHT.random(30_000, seed=SEED), "idastar"),
        ("4x4 greedy", FIFTEEN, FIFTEEN.random(2_000, seed=SEED), "greedy"),
    ):

        def solve(workers, puzzle=puzzle, boards=boards, algorithm=algorithm):
            return lambda: puzzle.solve_batch(boards, algorithm=algorithm, workers=workers)

        (two, together), (one, alone) = race_calls(solve(2), solve(1))
        assert np.array_equal(together.move_codes, alone.move_codes)
        report(f"{work}, two threads", two, one, "one thread", 1.8, len(boards))


def scaling():
    boards = EIGHT.random(10_000_000, seed=SEED)
    (large, batch), (small, _) = race_calls(
        lambda: EIGHT.solve_batch(boards, workers=1),
        lambda: EIGHT.solve_batch(boards[:1_000_000], workers=1),
    )
    assert batch.optimal.all()
    report("3x3 auto, a board of 10,000,000", large / 10, small, "of 1,000,000", each=1e6)


ROWS = [table, astar, greedy, fifteen_astar, fifteen_idastar, single_call, two_threads, scaling]
