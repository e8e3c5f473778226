"""`auto` on the 4x4 and larger boards, and the building of its tables.

Rows that need built tables keep them in FASTSEARCH_CACHE if that is set, and otherwise in a
temporary folder. FASTSEARCH_24PUZZLE names a folder where clausecker/24puzzle has been built.
"""

import contextlib
import io
import os
import re
import runpy
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import fastsearch as fs
from benchmarks.harness import (
    SCRATCH,
    SEED,
    folder,
    in_new_process,
    megabytes,
    memory,
    race,
    race_calls,
    report,
    report_alone,
    timed,
)
from benchmarks.inputs import public, public_rows
from benchmarks.yardstick import yardstick

FIFTEEN = fs.Puzzle((4, 4), "blank-first")
TWENTY_FOUR = fs.Puzzle((5, 5), "blank-first")


def _timed_with_cache(place, work, *arguments):
    os.environ["FASTSEARCH_CACHE"] = place
    return timed(lambda: work(*arguments))


def with_kept_cache(work, *arguments):
    """(seconds, value), in a new process."""
    place = os.environ.get("FASTSEARCH_CACHE") or str(SCRATCH / "cache")
    return in_new_process(_timed_with_cache, place, work, *arguments)


def with_empty_cache(work, *arguments):
    with tempfile.TemporaryDirectory() as place:
        return in_new_process(_timed_with_cache, place, work, *arguments)


def with_peak(work, *arguments):
    return work(*arguments), memory()


def build(side, tiles=None, workers=2):
    """Run `fastsearch cache build` in this process, and return how many tables are stored."""
    options = f"--goal blank-first --workers {workers}" + f" --tiles {tiles}" * bool(tiles)
    sys.argv[1:] = f"cache build {side}x{side} {options}".split()
    with contextlib.redirect_stdout(io.StringIO()):
        try:
            runpy.run_module("fastsearch", run_name="__main__")
        except SystemExit as ending:
            if ending.code:
                raise
    return len(list(Path(os.environ["FASTSEARCH_CACHE"]).glob("*.table")))


def solve(puzzle, boards, workers=None):
    return puzzle.solve_batch(boards, workers=workers, progress=False).moves


def lengths(puzzle, boards, solutions):
    """Of solutions that do reach the goal."""
    for board, moves in zip(boards, solutions, strict=True):
        assert puzzle.apply(board, moves) == puzzle.goal
    return list(map(len, solutions))


def korf_and_felner(*numbers):
    rows = public_rows("korf-felner50.tsv")
    rows = [row for row in rows if not numbers or int(row["id"]) in numbers]
    return [row["board"] for row in rows], [int(row["optimal"]) for row in rows]


def hundred():
    boards = FIFTEEN.random(100, seed=SEED)
    (ours, moves), (_, answer) = race(
        lambda: with_empty_cache(solve, FIFTEEN, boards, 1),
        yardstick("pdb", ["6-6-3"], boards),
        rounds=2,
    )
    assert sum(lengths(FIFTEEN, boards, moves)) == answer["moves"]
    theirs = answer["build_s"] + answer["solve_s"]
    report("4x4 `auto`, 100 boards from an empty cache", ours, theirs, "yardstick 6-6-3")


def largest():
    """The yardstick's build is slow, so one run of it serves both comparisons."""
    boards = FIFTEEN.random(3000, seed=SEED)
    with_kept_cache(build, 4, 8)
    solving, (moves, solving_peak) = with_kept_cache(with_peak, solve, FIFTEEN, boards, 1)
    building, (_, building_peak) = with_empty_cache(with_peak, build, 4, 8, 1)
    _, answer = yardstick("pdb", ["7-8"], boards)()
    assert sum(lengths(FIFTEEN, boards, moves)) == answer["moves"]
    work, peer = "4x4 `auto`, a board of 3,000, tables on disk", "yardstick 7-8"
    detail = f", in {megabytes(solving_peak)}"
    report(work, solving, answer["solve_s"], peer, each=len(boards), detail=detail)
    detail = f", in {megabytes(building_peak)}"
    report("4x4, building the largest tables", building, answer["build_s"], peer, detail=detail)


def _on_one_and_two_threads(puzzle, boards):
    solve(puzzle, boards)
    return race_calls(lambda: solve(puzzle, boards, 1), lambda: solve(puzzle, boards, 2), rounds=2)


def two_threads():
    def compare(work, puzzle, boards, tiles):
        with_kept_cache(build, puzzle.shape[0], tiles)
        _, ((one, alone), (two, together)) = with_kept_cache(
            _on_one_and_two_threads, puzzle, boards
        )
        assert alone == together
        report(f"{work} on two threads", two, one, "one thread", each=len(boards))

    compare("4x4 `auto`, a batch", FIFTEEN, FIFTEEN.random(2000, seed=SEED), 8)
    compare("5x5 `auto`, one board", TWENTY_FOUR, korf_and_felner(40)[0], 6)


def _peer_search():
    """The command. The first run takes minutes, and keeps its tables in the peer's own folder.

    Its flag `-t` searches ten times the nodes that it should, so the catalogue lists the transposed
    tables instead. The automaton prunes duplicate paths of up to 13 moves; the flag `-a` of
    `compilefsm` would weaken it.
    """
    peer = folder("FASTSEARCH_24PUZZLE")
    programs, tables, automaton = peer / "cmd", peer / "pdbs", peer / "13.fsm"
    if not automaton.exists():
        loops = b"".join(
            subprocess.check_output([programs / "genloops", "-l", "13", "-s", str(cell)])
            for cell in range(25)
        )
        subprocess.run([programs / "compilefsm", "-m", automaton], input=loops, check=True)
    tables.mkdir(exist_ok=True)
    catalogue = peer / "catalogues" / "reinefeld-t.cat"
    command = [programs / "pdbsearch", "-m", automaton, "-d", tables, catalogue]
    subprocess.run(command, input=b"", capture_output=True, check=True)
    return command


def twenty_four():
    boards, optimal = korf_and_felner(38, 40)
    command, text = _peer_search(), "".join(",".join(board.split()) + "\n" for board in boards)
    with_kept_cache(build, 5, 6)
    ours, moves = with_kept_cache(solve, TWENTY_FOUR, boards, 1)
    theirs, done = timed(
        lambda: subprocess.run(command, input=text, text=True, capture_output=True, check=True)
    )
    assert lengths(TWENTY_FOUR, boards, moves) == optimal
    assert list(map(int, re.findall(r"Solution found at depth (\d+)", done.stderr))) == optimal
    nodes = sum(map(int, re.findall(r"Expanded (\d+) nodes in total", done.stderr)))
    assert 0 < nodes < 30e6, "24puzzle is not at its best setting"
    report("5x5 `auto`, Korf and Felner's 38 and 40, tables on disk", ours, theirs, "24puzzle")


def twenty_four_tables():
    command = [folder("FASTSEARCH_24PUZZLE") / "cmd" / "genpdb", "-q", "-t", "0,3,4,8,9,13,14"]
    ours, count = with_empty_cache(build, 5, 6, 1)
    theirs, _ = timed(lambda: subprocess.run(command, check=True))
    report("5x5, building a table of 6 tiles", ours / count, theirs, "24puzzle")


def eight():
    """It uses only the public API, so another version's Python can run it for comparison."""
    boards, optimal = korf_and_felner(38, 40, 25, 32, 44, 1, 37, 28)
    with_kept_cache(build, 5)
    seconds, (moves, peak) = with_kept_cache(with_peak, solve, TWENTY_FOUR, boards)
    assert lengths(TWENTY_FOUR, boards, moves) == optimal
    detail = f", in {megabytes(peak)}; moves {zlib.crc32(' '.join(moves).encode()):08x}"
    report_alone("5x5 `auto`, eight boards, tables on disk, all cores", seconds, detail=detail)


def published():
    """Every published length that is too slow for the tests, with no tables to start from."""
    hardest = public_rows("hardest15.tsv")
    boards, optimal = [row["board"] for row in hardest], [int(row["optimal"]) for row in hardest]
    for length in 78, 80:
        _, *tiles = public(f"princeton/puzzle4x4-{length}.txt").read_text().split()
        boards, optimal = [*boards, " ".join(tiles)], [*optimal, length]
    for work, puzzle, (starts, expected) in (
        ("the 38 hardest 4x4 boards", fs.Puzzle(4), (boards, optimal)),
        ("5x5 boards 25, 32, 38 and 40", TWENTY_FOUR, korf_and_felner(25, 32, 38, 40)),
    ):
        seconds, moves = with_empty_cache(solve, puzzle, starts)
        assert lengths(puzzle, starts, moves) == expected
        report_alone(f"{work}, empty cache, all cores", seconds)


def other_shapes():
    for shape, count in ((3, 4), 1000), ((2, 6), 1000), ((3, 5), 100), ((2, 7), 100), ((2, 8), 5):
        puzzle = fs.Puzzle(shape)
        boards = puzzle.random(count, seed=SEED)
        seconds, moves = with_empty_cache(solve, puzzle, boards)
        lengths(puzzle, boards, moves)
        work = f"{shape[0]}x{shape[1]} `auto`, {count:,} boards"
        report_alone(f"{work}, empty cache, all cores", seconds)


ROWS = [hundred, largest, two_threads, twenty_four]
LONG_ROWS = [eight, twenty_four_tables, published, other_shapes]
