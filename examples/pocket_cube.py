"""Solve a thousand 2x2x2 cubes in the fewest turns. The moves are worked out from the geometry."""

from itertools import product

import numpy as np

import fastsearch as fs

# A sticker is at (x, y, z). One of those is 2 or -2, which says what face it is on.
STICKERS = [at for at in product((-2, -1, 1, 2), repeat=3) if sum(map(abs, at)) == 4]
COLOURS = {(0, 2): "red", (0, -2): "orange", (1, 2): "white", (1, -2): "yellow"}
COLOURS |= {(2, 2): "green", (2, -2): "blue"}


def quarter_turn(axis):
    """For each place, where its sticker comes from when the half with axis > 0 turns clockwise."""
    one, other = (axis + 1) % 3, (axis + 2) % 3
    sources = []
    for at in STICKERS:
        source = list(at)
        if at[axis] > 0:
            source[one], source[other] = -at[other], at[one]
        sources.append(STICKERS.index(tuple(source)))
    return np.array(sources)


moves = {}
for face, axis in ("U", 1), ("R", 0), ("F", 2):
    turn = quarter_turn(axis)
    moves |= {face: turn, f"{face}2": turn[turn]}
goal = [COLOURS[face] for at in STICKERS for face in enumerate(at) if face in COLOURS]
cube = fs.Permutations(moves, goal)

print("R U F2 R' is undone by", *cube.solve(cube.apply(goal, "R U F2 R'")).moves)
batch = cube.solve_batch(cube.random(1000, seed=1))
print(f"{batch.solved.sum()} random cubes took {batch.cost.mean():.1f} turns on average")
# Prints: is undone by R F2 U' R'
