"""Some permutation puzzles, and a plain breadth-first search to judge their solutions."""

from collections import deque


def moved(state, move):
    return tuple(state[place] for place in move)


def first_shortest(moves, start, goals):
    """The names along the first shortest solution, or None."""
    ways, queue = {start: []}, deque([start])
    while queue:
        if (state := queue.popleft()) in goals:
            return ways[state]
        for name, move in moves.items():
            if (after := moved(state, move)) not in ways:
                ways[after] = [*ways[state], name]
                queue.append(after)
    return None


def depths(moves, starts):
    found, queue = dict.fromkeys(starts, 0), deque(starts)
    while queue:
        state = queue.popleft()
        for move in moves:
            if (after := moved(state, move)) not in found:
                found[after] = found[state] + 1
                queue.append(after)
    return found


def flips(count):
    return {str(top): [*range(top - 1, -1, -1), *range(top, count)] for top in range(2, count + 1)}


def top_spin(count):
    return {"turn": [*range(1, count), 0], "flip": [3, 2, 1, 0, *range(4, count)]}


def cycles(*lengths):
    """One permutation, with a cycle of each length."""
    move = []
    for length in lengths:
        move += [len(move) + (step + 1) % length for step in range(length)]
    return move
