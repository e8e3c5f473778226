"""Traces and checks of heuristics, against the work that they cannot do without."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import fastsearch as fs
import fastsearch.reference
from benchmarks.harness import SEED, race_calls, report, report_alone

EIGHT = fs.Puzzle((3, 3))


def tracing():
    boards = EIGHT.random(40, seed=SEED)

    def solve(puzzle, trace):
        return lambda: [puzzle.solve(board, algorithm="astar", trace=trace) for board in boards]

    (traced, ours), (plain, same), (python, theirs) = race_calls(
        solve(EIGHT, True),
        solve(EIGHT, False),
        solve(fastsearch.reference.Puzzle(), True),
        rounds=3,
    )
    assert ours == same
    assert [result.trace for result in ours] == [result.trace for result in theirs]
    report("3x3 `astar`, traced", traced, plain, "untraced", each=len(boards))
    report("the same", traced, python, "the reference, traced", each=len(boards))


def long_traces():
    """The time for each step must not grow with the trace."""

    def printed(side):
        grid = fs.Grid(np.random.default_rng(SEED).integers(1, 10, (side, side)))
        ends = (0, 0), (side - 1, side - 1)

        def run():
            result = grid.solve(*ends, algorithm="dijkstra", trace=True)
            assert "(goal)" in str(result.trace)
            return len(result.trace)

        return run

    (long, many), (short, few) = race_calls(printed(1000), printed(250), rounds=2)
    report("a step of 1,000,000, traced and printed", long / many, short / few, "of 62,500")


def puzzle_checks():
    def check():
        return [
            fs.check_admissible(EIGHT, "hamming"),
            fs.check_admissible(EIGHT, "manhattan"),
            fs.check_dominates(EIGHT, "manhattan", "hamming"),
        ]

    [(seconds, verdicts)] = race_calls(check)
    assert all(verdict.holds and verdict.checked == 181_440 for verdict in verdicts)
    report_alone("3x3: Hamming and Manhattan are admissible, and one dominates", seconds)


def function_check():
    def misplaced(board):
        return sum(tile != cell and tile != 0 for cell, tile in enumerate(board, 1))

    boards = list(map(tuple, EIGHT.random(181_440, seed=SEED).reshape(-1, 9).tolist()))
    (ours, verdict), (calls, _) = race_calls(
        lambda: fs.check_admissible(EIGHT, misplaced),
        lambda: list(map(misplaced, boards)),
        rounds=3,
    )
    assert verdict.holds
    report("3x3: a Python function is admissible", ours, calls, "its calls alone")


def graph_check():
    generator = np.random.default_rng(SEED)
    count = 200_000
    tails, heads = np.divmod(np.unique(generator.integers(count**2, size=4 * count)), count)
    costs, points = generator.random(len(tails)) / 2, generator.random((count, 2))
    graph = fs.Graph.from_arrays(
        tails, heads, costs, directed=True, positions=points, nodes=range(count)
    )
    goal = int(np.bincount(heads).argmax())

    def by_hand():
        distances = dijkstra(csr_array((costs, (heads, tails)), (count, count)), indices=goal)
        return np.count_nonzero(np.abs(points - points[goal]).sum(axis=1) > distances)

    (ours, verdict), (theirs, violations) = race_calls(
        lambda: fs.check_admissible(graph, "manhattan", goal), by_hand, rounds=3
    )
    assert verdict.violations == violations
    report("a graph of 200,000 nodes: admissible", ours, theirs, "SciPy and NumPy")


ROWS = [tracing, long_traces, puzzle_checks, function_check, graph_check]
