"""Searches that call Python, against the short loops that people write for themselves."""

import json
import random
import time
from collections import deque
from operator import itemgetter

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, folder, race_calls, report


def breadth_first(successors, start, goal):
    parents, queue = {start: None}, deque([start])
    while (state := queue.popleft()) != goal:
        for successor, _ in successors(state):
            if successor not in parents:
                parents[successor] = state
                queue.append(successor)
    return traced_back(parents, goal)[::-1]


def traced_back(parents, state):
    path = [state]
    while (state := parents[state]) is not None:
        path.append(state)
    return path


def race_breadth_first(work, steps, start, goal):
    (ours, path), (theirs, expected) = race_calls(
        lambda: fs.Problem(steps.get).solve(start, goal, algorithm="bfs").path,
        lambda: breadth_first(steps.get, start, goal),
        rounds=7,
    )
    assert path == expected
    report(f"`bfs`, {work}", ours, theirs, "a `deque` loop")


def lookups():
    draw, side, count = random.Random(SEED), 300, 100_000
    cells = {cell for cell in np.ndindex(side, side) if draw.random() > 0.2 or 0 in cell}
    near = {
        (y, x): [(to, 1) for to in ((y - 1, x), (y, x - 1), (y, x + 1), (y + 1, x)) if to in cells]
        for y, x in sorted(cells)
    }
    links = {at: [(draw.randrange(count), 1) for _ in range(4)] for at in range(count)}
    for work, steps, start in ("a maze of tuples", near, (0, 0)), ("a graph of integers", links, 0):
        race_breadth_first(work, steps, start, fs.Problem(steps.get).distances(start).states[-1])


def two_ended(turns, start, goal):
    """It knows that every step costs 1, and so stops at the first meeting."""
    sides = [({start: None}, [start]), ({goal: None}, [goal])]
    while True:
        sides.sort(key=lambda side: len(side[1]))
        (parents, layer), (others, _) = sides
        sides[0] = parents, (following := [])
        for state in layer:
            for turn in turns:
                if (new := turn(state)) not in parents:
                    parents[new] = state
                    following.append(new)
                    if new in others:
                        return len(traced_back(parents, new) + traced_back(others, new)) - 2


def santa(one_by_one=False):
    data = json.loads((folder("FASTSEARCH_DATA") / "permutations.json").read_text())["santa_cube"]
    moves = [*data["moves"].values(), *(np.argsort(m).tolist() for m in data["moves"].values())]
    turns = [itemgetter(*move) for move in moves]
    starts, goals = ([tuple(one[end]) for one in data["instances"]] for end in ("state", "goal"))
    cube = fs.Problem(lambda state: [(turn(state), 1) for turn in turns], reversible=True)

    def solve():
        results = map(cube.solve, starts, goals) if one_by_one else cube.solve_batch(starts, goals)
        return [len(result.path) - 1 for result in results]

    (ours, lengths), (theirs, expected) = race_calls(
        solve,
        lambda: [two_ended(turns, *ends) for ends in zip(starts, goals, strict=True)],
        rounds=1,
    )
    assert lengths == expected == [one["length"] for one in data["instances"]]
    work = f"Santa 2023, the 30 2x2x2 cubes, {'one by one' if one_by_one else 'as a batch'}"
    report(f"`reversible=True`, {work}", ours, theirs, "a two-ended search in Python")


def santa_one_by_one():
    santa(one_by_one=True)


def numpy_beam(board, goal, network, width):
    """The number of moves. It keeps each layer's parents, as a path would need."""
    shifts, powers = np.array([-4, -1, 1, 4]), 16 ** np.arange(16, dtype=np.uint64)
    cells = np.arange(16)
    allowed = np.stack([cells >= 4, cells % 4 > 0, cells % 4 < 3, cells < 12], axis=1)
    layer, parents, kept = board[None], [], board[None] @ powers
    while not (layer == goal).all(axis=1).any():
        blanks = layer.argmin(axis=1)
        rows, moves = np.nonzero(allowed[blanks])
        children, each, blanks = layer[rows], np.arange(len(rows)), blanks[rows]
        children[each, blanks] = children[each, blanks + shifts[moves]]
        children[each, blanks + shifts[moves]] = 0
        keys, first = np.unique(children @ powers, return_index=True)
        new = np.sort(first[kept.take(kept.searchsorted(keys), mode="clip") != keys])
        best = new[network(children[new]).argsort(kind="stable")[:width]]
        layer = children[best]
        kept = np.sort(np.concatenate([kept, layer @ powers]), kind="stable")
        parents.append(rows[best])
    return len(parents)


def beam():
    """The network is Manhattan distance and a little noise, with the work of 256-128-64-1."""
    puzzle, draw = fs.Puzzle(4, "blank-first"), np.random.default_rng(SEED)
    boards, goal = puzzle.random(2, seed=SEED).reshape(-1, 16), np.array(puzzle.goal, np.uint8)
    cell, tile = np.divmod(np.arange(256), 16)
    direct = ((abs(cell // 4 - tile // 4) + abs(cell % 4 - tile % 4)) * (tile > 0)).astype("f4")
    first, second, third = (
        draw.normal(0, 0.1, s).astype("f4") for s in [(256, 128), (128, 64), 64]
    )
    inside = []

    def network(boards):
        began = time.perf_counter()
        inputs = np.eye(16, dtype="f4").take(boards, axis=0).reshape(-1, 256)
        noise = np.maximum(np.maximum(inputs @ first, 0) @ second, 0) @ third
        values = inputs @ direct + abs(noise)
        inside.append(time.perf_counter() - began)
        return values

    def solve():
        inside.clear()
        began, options = time.perf_counter(), {"heuristic": fs.batched(network), "width": 1000}
        moves = [puzzle.solve(board, algorithm="beam", **options).moves for board in boards]
        return moves, 1 - sum(inside) / (time.perf_counter() - began)

    (ours, (moves, share)), (theirs, lengths) = race_calls(
        solve, lambda: [numpy_beam(board, goal, network, 1000) for board in boards]
    )
    assert all(puzzle.apply(*pair) == puzzle.goal for pair in zip(boards, moves, strict=True))
    assert abs(sum(map(len, moves)) - sum(lengths)) <= 0.05 * sum(lengths)  # rounding moves ties
    work, detail = "`beam` of 1,000, a batched network, 4x4", f", {share:.0%} in the engine"
    report(work, ours, theirs, "the same in NumPy", each=len(boards), detail=detail)


ROWS = [lookups, beam, santa]
LONG_ROWS = [santa_one_by_one]
