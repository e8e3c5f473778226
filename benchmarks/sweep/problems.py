"""Searches that call Python, against those calls and a dict of the states."""

import math

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.sweep.common import field, repeated


def maze(side):
    passable = field(side)
    cells = dict.fromkeys(map(tuple, np.argwhere(passable).tolist()))
    steps = (-1, 0), (0, -1), (0, 1), (1, 0)
    near = {
        (y, x): [((y + a, x + b), 1) for a, b in steps if (y + a, x + b) in cells] for y, x in cells
    }
    problem, grid, ends = fs.Problem(near.get), fs.Grid(passable), ((0, 0), (side - 1, side - 1))

    def estimate(cell):
        return math.dist(cell, ends[1])

    taken = [step.node for step in problem.solve(*ends, heuristic=estimate, trace=True).trace]
    times = 1 + 2000 // len(taken)

    def calls():
        seen = {}
        for state in taken:
            for successor, _ in near.get(state):
                if successor not in seen:
                    seen[successor] = estimate(successor)

    def searched(space, heuristic):
        return repeated(lambda: space.solve(*ends, heuristic=heuristic), times)

    name, table = f"{side}x{side}", {cell: estimate(cell) for cell in cells}
    floor = repeated(lambda: (calls(), fs.solve("123456780")), times)
    yield f"Problem {name}, A*", searched(problem, estimate), floor
    yield (
        f"Problem {name}, both ends",
        repeated(lambda: fs.Problem(near.get, reversible=True).solve(*ends), times),
        repeated(lambda: problem.solve(*ends), times),
    )
    yield (
        f"Problem {name}, anytime",
        repeated(lambda: problem.solve(*ends, algorithm="anytime", heuristic=estimate), times),
        floor,
    )
    in_bulk = fs.batched(lambda cells: list(map(estimate, cells)))
    yield f"Problem {name}, a batched heuristic", searched(problem, in_bulk), floor
    yield f"grid {name}, a function as the heuristic", searched(grid, estimate), floor
    yield f"grid {name}, a mapping as the heuristic", searched(grid, table), floor
    yield (
        f"Problem {name}, a batch",
        lambda: problem.solve_batch([ends[0]] * times, ends[1], heuristic=estimate).paths,
        searched(problem, estimate),
    )


def function_on_boards():
    puzzle = fs.Puzzle((3, 3))
    boards = puzzle.random(20, seed=SEED, depth=16)

    def misplaced(board):
        return sum(tile != cell and tile != 0 for cell, tile in enumerate(board, 1))

    count = puzzle.solve_batch(boards, heuristic=misplaced).generated.sum()
    yield (
        "3x3, a function as the heuristic",
        lambda: puzzle.solve_batch(boards, heuristic=misplaced),
        repeated(lambda: misplaced(puzzle.goal), count),
    )


def cases():
    for side in 4, 150:
        yield from maze(side)
    yield from function_on_boards()
