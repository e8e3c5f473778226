"""Searches that call Python, against those calls and a dict of the states."""

import heapq
import math
import random
from functools import partial
from operator import itemgetter

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.problems import breadth_first, two_ended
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


def nearest_first(steps, start):
    costs, heap = {}, [(0, start)]
    while heap:
        cost, state = heapq.heappop(heap)
        if state not in costs:
            costs[state] = cost
            for successor, step in steps(state):
                if successor not in costs:
                    heapq.heappush(heap, (cost + step, successor))
    return costs


def plain_loops(count):
    """Against the loops that people write for themselves."""
    draw = random.Random(SEED)
    links = {at: [(draw.randrange(count), 1) for _ in range(4)] for at in range(count)}
    named = {at: [(to, draw.randint(1, 9), to) for to, _ in links[at]] for at in links}
    weighted = {at: [step[:2] for step in named[at]] for at in links}
    problem, name = fs.Problem(weighted.get), f"Problem of {count:,}"
    far = problem.distances(0).states[-1]

    def read_distances():
        field = problem.distances(0)
        return dict(zip(field.states, field.cost.tolist(), strict=True))

    plain = partial(nearest_first, weighted.get, 0)
    yield f"{name}, distances", read_distances, plain
    yield f"{name}, named moves", lambda: fs.Problem(named.get).solve(0, far).moves, plain
    yield (
        f"{name}, bfs",
        lambda: fs.Problem(links.get).solve(0, far, algorithm="bfs").path,
        lambda: breadth_first(links.get, 0, far),
    )


def stacks(height):
    turns = [itemgetter(*reversed(range(top)), *range(top, height)) for top in range(2, height + 1)]
    problem = fs.Problem(lambda stack: [(turn(stack), 1) for turn in turns], reversible=True)
    goal, draw = tuple(range(height)), random.Random(SEED)
    starts = [tuple(draw.sample(goal[:-2], height - 2)) + goal[:-3:-1] for _ in range(10)]

    def plain():
        return [two_ended(turns, start, goal) for start in starts]

    name = f"Problem, {height} pancakes from both ends"
    yield f"{name}, single calls", lambda: [problem.solve(at, goal).path for at in starts], plain
    yield f"{name}, a batch", lambda: problem.solve_batch(starts, goal).paths, plain


def batched_on_boards():
    puzzle = fs.Puzzle((3, 3))
    boards, goal, given = puzzle.random(3, seed=SEED, depth=16), np.array(puzzle.goal), []

    @fs.batched
    def misplaced(rows):
        given.append(rows)
        return ((rows != goal) & (rows != 0)).sum(axis=1)

    for algorithm, width in ("astar", 1), ("astar", 100), ("anytime", 100), ("beam", 100):
        options = {"algorithm": algorithm, "width": width, "heuristic": misplaced}

        def solve(options=options):
            given.clear()
            return puzzle.solve_batch(boards, **options)

        solve()
        calls = given.copy()
        name = f"3x3, {algorithm} of width {width}, a batched heuristic"
        yield name, solve, lambda calls=calls: [*map(misplaced, calls)]


def cases():
    for side in 4, 150:
        yield from maze(side)
    for count in 30, 20_000:
        yield from plain_loops(count)
    for height in 5, 9:
        yield from stacks(height)
    yield from function_on_boards()
    yield from batched_on_boards()
