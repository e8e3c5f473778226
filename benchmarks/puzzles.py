"""The 3x3 board, and the named algorithms on the 4x4, against our C yardstick."""

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, race, race_calls, report, report_alone, timed
from benchmarks.inputs import public_rows
from benchmarks.yardstick import yardstick

EIGHT = fs.Puzzle((3, 3), "blank-first")
FIFTEEN = fs.Puzzle((4, 4), "blank-first")


def compare(work, puzzle, boards, mode, count=None, read="moves", rounds=3, **options):
    """`read` is the attribute whose making is timed too, and `count` must equal their nodes."""

    def solve():
        batch = puzzle.solve_batch(boards, workers=1, **options)
        getattr(batch, read)
        return batch

    (ours, batch), (theirs, answer) = race(
        lambda: timed(solve), yardstick("search", [mode, puzzle.shape[0]], boards), rounds=rounds
    )
    assert batch.cost.sum() == answer["moves"]
    assert count is None or getattr(batch, count).sum() == answer["nodes"]
    report(work, ours, theirs, "yardstick", each=len(boards))


def table():
    boards = EIGHT.random(1_000_000, seed=SEED)
    work = "3x3 `auto`, a board of 1,000,000, table built, with `.move_codes`"
    compare(work, EIGHT, boards, "table-moves", read="move_codes")
    compare("the same with `.moves`, against the yardstick's codes", EIGHT, boards, "table-moves")
    compare("the same with `paths=False`", EIGHT, boards, "table", read="cost", paths=False)


def astar():
    boards = EIGHT.random(10_000, seed=SEED)
    compare("3x3 `astar`, Manhattan", EIGHT, boards, "astar", "expanded", algorithm="astar")


def greedy():
    boards = EIGHT.random(20_000, seed=SEED)
    compare("3x3 `greedy`, Manhattan", EIGHT, boards, "greedy", "expanded", algorithm="greedy")


def easiest_korf(count):
    rows = sorted(public_rows("korf100.tsv"), key=lambda row: int(row["generated"]))
    return np.array([row["board"].split() for row in rows[:count]], int)


def fifteen_astar():
    work = "4x4 `astar`, Manhattan, Korf's 25 easiest"
    compare(work, FIFTEEN, easiest_korf(25), "astar", "expanded", rounds=2, algorithm="astar")


def fifteen_idastar():
    work = "4x4 `idastar`, Manhattan, Korf's 30 easiest"
    compare(work, FIFTEEN, easiest_korf(30), "idastar", "generated", rounds=2, algorithm="idastar")


def single_call():
    count = 10_000
    tiles = 1, 2, 3, 4, 5, 6, 7, 0, 8
    for kind, board in (
        ("text", "1 2 3/4 5 6/7 0 8"),
        ("a tuple", tiles),
        ("an array", np.array(tiles)),
    ):
        [(ours, results)] = race_calls(
            lambda board=board: [fs.solve(board).moves for _ in range(count)]
        )
        assert set(results) == {"R"}
        report_alone(f"`fs.solve(board).moves`, one move, as {kind}", ours, each=count)


def two_threads():
    for work, puzzle, boards, algorithm in (
        ("3x3 `astar`", EIGHT, EIGHT.random(10_000, seed=SEED), "astar"),
        ("3x3 `idastar`", EIGHT, EIGHT.random(10_000, seed=SEED), "idastar"),
        ("4x4 `greedy`", FIFTEEN, FIFTEEN.random(1_000, seed=SEED), "greedy"),
    ):

        def solve(workers, puzzle=puzzle, boards=boards, algorithm=algorithm):
            return lambda: puzzle.solve_batch(boards, algorithm=algorithm, workers=workers)

        (two, together), (one, alone) = race_calls(solve(2), solve(1))
        assert np.array_equal(together.move_codes, alone.move_codes)
        report(f"{work}, two threads", two, one, "one thread", each=len(boards))


def scaling():
    boards = EIGHT.random(10_000_000, seed=SEED)
    (large, batch), (small, _) = race_calls(
        lambda: EIGHT.solve_batch(boards, workers=1),
        lambda: EIGHT.solve_batch(boards[:1_000_000], workers=1),
    )
    assert batch.optimal.all()
    report("3x3 `auto`, a board of 10,000,000", large / 10, small, "of 1,000,000", each=1e6)


ROWS = [table, astar, greedy, fifteen_astar, fifteen_idastar, single_call, two_threads, scaling]
