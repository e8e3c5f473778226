"""Answers worked out with none of the library's code."""

import csv
import math
import re
from collections import deque
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

SHIFTS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}


def slide(board, shape, move):
    """The board after a move, or None if it is illegal."""
    blank = board.index(0)
    row, column = blank // shape[1] + SHIFTS[move][0], blank % shape[1] + SHIFTS[move][1]
    if not (0 <= row < shape[0] and 0 <= column < shape[1]):
        return None
    tile = board[row * shape[1] + column]
    return tuple({0: tile, tile: 0}.get(other, other) for other in board)


def replay(board, shape, moves):
    path = [tuple(board)]
    for move in moves:
        path.append(slide(path[-1], shape, move))
    return path


@cache
def distances(shape, goal):
    """Of every board that can reach the goal."""
    found, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        for move in SHIFTS:
            if (other := slide(board, shape, move)) and other not in found:
                found[other] = found[board] + 1
                queue.append(other)
    return found


def first_shortest(board, shape, goal):
    table, moves = distances(shape, goal), ""
    while board != goal:
        move = next(m for m in SHIFTS if table.get(slide(board, shape, m)) == table[board] - 1)
        board, moves = slide(board, shape, move), moves + move
    return moves


def cheapest_arcs(arcs):
    cheapest = {}
    for tail, head, cost in arcs:
        cheapest[tail, head] = min(cost, cheapest.get((tail, head), math.inf))
    return cheapest


def scipy_costs(count, arcs, start):
    cheapest = cheapest_arcs(arcs)
    ends = np.array(list(cheapest), np.int32).reshape(-1, 2).T
    matrix = csr_array((np.array(list(cheapest.values()), float), ends), shape=(count, count))
    return dijkstra(matrix, indices=start)


def grid_step(costs, neighbors, corners, old, new):
    """The cost of one step, or inf if it is illegal."""
    down, right = abs(old[0] - new[0]), abs(old[1] - new[1])
    if down + right == 1:
        return costs[new]
    if neighbors == 4 or (down, right) != (1, 1):
        return math.inf
    walls = [costs[old[0], new[1]], costs[new[0], old[1]]].count(math.inf)
    allowed = walls <= ["avoid", "cut", "squeeze"].index(corners)
    return costs[new] * math.sqrt(2) if allowed else math.inf


def grid_arcs(costs, neighbors, corners):
    rows, columns = costs.shape
    for old in np.ndindex(rows, columns):
        for new in np.ndindex(rows, columns):
            cost = grid_step(costs, neighbors, corners, old, new)
            if cost < math.inf and costs[old] < math.inf:
                yield old[0] * columns + old[1], new[0] * columns + new[1], cost


def assert_walks(result, start, goals, step_cost):
    """The path joins its ends by legal steps, which add up to its cost."""
    assert result.path[0] == start
    assert result.path[-1] in goals
    total = sum(step_cost(old, new) for old, new in pairwise(result.path))
    assert result.cost == pytest.approx(total, rel=1e-12)


def edges(text):
    """From `S>A 1, A>G 2.5`."""
    found = re.findall(r"(\w+)[>-](\w+) ([^,]+)", text)
    return [
        (tail, head, int(cost) if cost.isdigit() else float(cost)) for tail, head, cost in found
    ]


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
