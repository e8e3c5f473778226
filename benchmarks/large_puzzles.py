"""`auto` and `quick` on the 4x4 and larger boards, and the building of their tables.

Rows that need built tables keep them in FASTSEARCH_CACHE if that is set, and otherwise in a
temporary folder. FASTSEARCH_24PUZZLE names a folder where clausecker/24puzzle has been built.
"""

import csv
import multiprocessing
import os
import resource
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np

import fastsearch as fs
from benchmarks.harness import (
    SEED,
    data,
    duration,
    folder,
    race,
    race_calls,
    report,
    timed,
    yardstick,
)

FIFTEEN = fs.Puzzle((4, 4), "blank-first")
TWENTY_FOUR = fs.Puzzle((5, 5), "blank-first")

KORF_AND_FELNER_GROUPS = "1,2,5,6,7,12", "3,4,8,9,13,14", "10,11,15,16,20,21", "17,18,19,22,23,24"

_kept = tempfile.TemporaryDirectory()


def _run_with_cache(place, work, *arguments):
    os.environ["FASTSEARCH_CACHE"] = place
    seconds, value = timed(lambda: work(*arguments))
    return seconds, value, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def in_new_process(work, *arguments, empty_cache=False):
    """(seconds, value, peak bytes). Nothing is left over from earlier rows but the cache."""
    with (
        tempfile.TemporaryDirectory() as empty,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process,
    ):
        place = empty if empty_cache else os.environ.get("FASTSEARCH_CACHE") or _kept.name
        return process.submit(_run_with_cache, place, work, *arguments).result()


def build(side, tiles, workers=None):
    """Return how many tables that took."""
    from fastsearch._core.puzzles import partitions, tables
    from fastsearch.options import Options

    views = partitions.partition(side, side, 0, tiles)
    tables.TableSet(views, Options(0, workers=workers, progress=False))
    return len(partitions.patterns_of(views))


def lengths(puzzle, boards, workers=None):
    batch = puzzle.solve_batch(boards, workers=workers, progress=False)
    for board, moves in zip(boards, batch.moves, strict=True):
        assert puzzle.apply(board, moves) == puzzle.goal
    return batch.cost.tolist()


def solve(puzzle, boards, workers=None):
    return puzzle.solve_batch(boards, workers=workers, progress=False).cost


def rows_of(name):
    with (data() / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def korf_and_felner(*numbers):
    rows = [row for row in rows_of("korf-felner50.tsv") if not numbers or int(row["id"]) in numbers]
    return [row["board"] for row in rows], [int(row["optimal"]) for row in rows]


def report_memory(work, peak, most):
    verdict = "met" if peak <= most else "MISSED"
    print(f"{work:<52} {peak / 1e6:5.0f} MB  target {most / 1e6:.0f}: {verdict}")


def hundred():
    boards = FIFTEEN.random(100, seed=SEED)
    (ours, costs), (_, theirs) = race(
        lambda: in_new_process(solve, FIFTEEN, boards, 1, empty_cache=True)[:2],
        yardstick("pdb", ["6-6-3"], boards),
        rounds=2,
    )
    assert costs.sum() == theirs["moves"]
    report(
        "4x4 auto, 100 boards, empty cache", ours, theirs["build_s"] + theirs["solve_s"], "6-6-3", 2
    )


def largest():
    """The yardstick's build is slow, so one run of it serves both comparisons."""
    boards = FIFTEEN.random(3000, seed=SEED)
    building, _, building_peak = in_new_process(build, 4, 8, 2, empty_cache=True)
    in_new_process(build, 4, 8)
    solving, costs, solving_peak = in_new_process(solve, FIFTEEN, boards, 1)
    _, theirs = yardstick("pdb", ["7-8"], boards)()
    assert costs.sum() == theirs["moves"]
    report("4x4, building 7-8 on two threads", building, theirs["build_s"], "7-8", 2)
    report_memory("4x4, building 7-8", building_peak, 1.2e9)
    report(
        "4x4 auto, 3,000 boards, tables on disk", solving, theirs["solve_s"], "7-8", 2, len(boards)
    )
    report_memory("4x4 auto, 3,000 boards", solving_peak, 600e6)


def _on_one_and_two_threads(puzzle, boards):
    solve(puzzle, boards)
    return race_calls(lambda: solve(puzzle, boards, 1), lambda: solve(puzzle, boards, 2), rounds=3)


def two_threads():
    in_new_process(build, 4, 8)
    in_new_process(build, 5, 6)
    for work, puzzle, boards in (
        ("4x4 auto, 2,000 boards", FIFTEEN, FIFTEEN.random(2000, seed=SEED)),
        ("5x5 auto, one board", TWENTY_FOUR, korf_and_felner(40)[0]),
    ):
        _, ((one, alone), (two, together)), _ = in_new_process(
            _on_one_and_two_threads, puzzle, boards
        )
        assert np.array_equal(alone, together)
        report(f"{work}, two threads", two, one, "one thread", 1.8, len(boards))


@cache
def _peer_search():
    """The command, once the peer has built its tables in its own folder, which takes minutes."""
    peer = folder("FASTSEARCH_24PUZZLE")
    (peer / "pdbs").mkdir(exist_ok=True)
    (peer / "korf.cat").write_text("".join(f"0,{group}\n" for group in KORF_AND_FELNER_GROUPS))
    command = [peer / "cmd" / "pdbsearch", "-t", "-d", peer / "pdbs", peer / "korf.cat"]
    subprocess.run(command, input=b"", capture_output=True, check=True)
    return command


def twenty_four():
    boards, optimal = korf_and_felner(38, 40)
    command, text = _peer_search(), "".join(",".join(board.split()) + "\n" for board in boards)
    in_new_process(build, 5, 6)
    ours, costs, _ = in_new_process(solve, TWENTY_FOUR, boards, 1)
    theirs, done = timed(
        lambda: subprocess.run(command, input=text, text=True, capture_output=True)
    )
    assert costs.tolist() == optimal
    assert done.stdout.count("Solution found:") == 2
    report("5x5 auto, boards 38 and 40, tables on disk", ours, theirs, "24puzzle", 4)


def twenty_four_tables():
    command = [
        folder("FASTSEARCH_24PUZZLE") / "cmd" / "genpdb",
        "-q",
        "-t",
        f"0,{KORF_AND_FELNER_GROUPS[1]}",
    ]
    ours, count, _ = in_new_process(build, 5, 6, 1, empty_cache=True)
    theirs, _ = timed(lambda: subprocess.run(command, check=True))
    report("5x5, building a table of 6 tiles", ours / count, theirs, "24puzzle", 10)


def quick():
    boards, optimal = korf_and_felner()
    (ours, batch), (theirs, _) = race(
        lambda: timed(lambda: TWENTY_FOUR.solve_batch(boards, algorithm="quick", workers=1)),
        yardstick("pdb", ["6-6-3"], FIFTEEN.random(2 * len(boards), seed=SEED)),
        rounds=2,
    )
    for board, moves in zip(boards, batch.moves, strict=True):
        assert TWENTY_FOUR.apply(board, moves) == TWENTY_FOUR.goal
    report("5x5 quick", ours, theirs / 2, "6-6-3 on a 4x4", 1, len(boards))
    print(f"5x5 quick: {batch.cost.sum() / sum(optimal):.3f} times the optimal length, target 1.15")
    for side in 6, 10, 16:
        puzzle = fs.Puzzle(side)
        board = puzzle.random(1, seed=SEED)[0]
        seconds, result = timed(lambda p=puzzle, b=board: p.solve(b, algorithm="quick"))
        assert result.path[-1] == puzzle.goal
        print(f"{side}x{side} quick, first call: {duration(seconds)} for {result.cost:.0f} moves")


def published():
    """Every published length that is too slow for the tests, with no tables to start from."""
    hardest = rows_of("hardest15.tsv")
    boards, optimal = [row["board"] for row in hardest], [int(row["optimal"]) for row in hardest]
    for length in 78, 80:
        _, *tiles = (data() / "princeton" / f"puzzle4x4-{length}.txt").read_text().split()
        boards, optimal = [*boards, " ".join(tiles)], [*optimal, length]
    for work, puzzle, (starts, expected) in (
        ("the 38 hardest 4x4 boards", fs.Puzzle(4), (boards, optimal)),
        ("5x5 boards 25, 32, 38 and 40", TWENTY_FOUR, korf_and_felner(25, 32, 38, 40)),
    ):
        seconds, found, _ = in_new_process(lengths, puzzle, starts, empty_cache=True)
        assert found == expected
        print(f"{work}, empty cache, all cores: {duration(seconds)}", flush=True)


def other_shapes():
    for shape, count in ((3, 4), 1000), ((2, 6), 1000), ((3, 5), 100), ((2, 7), 100), ((2, 8), 5):
        puzzle = fs.Puzzle(shape)
        boards = puzzle.random(count, seed=SEED)
        seconds, _, _ = in_new_process(lengths, puzzle, boards, empty_cache=True)
        work = f"{shape[0]}x{shape[1]} auto, {count:,} boards"
        print(f"{work}, empty cache, all cores: {duration(seconds)}", flush=True)


ROWS = [
    hundred,
    largest,
    two_threads,
    twenty_four,
    twenty_four_tables,
    quick,
    published,
    other_shapes,
]
