"""Label 8-puzzles with their true distances, train a small network on them, and search with it."""

import numpy as np

import fastsearch as fs

puzzle, draw = fs.Puzzle((3, 3)), np.random.default_rng(1)
boards = np.concatenate([puzzle.random(500, seed=depth, depth=depth) for depth in range(29)])
boards = boards.reshape(-1, 9)
labels = puzzle.solve_batch(boards, paths=False).cost

first, second = draw.normal(0, 0.3, (81, 64)), draw.normal(0, 0.1, 64)


def features(boards):
    """One input for each tile in each cell."""
    return np.eye(9)[boards].reshape(-1, 81)


for _ in range(3000):  # gradient descent on the squared error
    rows = draw.integers(len(boards), size=128)
    inputs = features(boards[rows])
    hidden = np.maximum(inputs @ first, 0)
    errors = (hidden @ second - labels[rows]) / len(rows)
    first -= 0.01 * inputs.T @ (np.outer(errors, second) * (hidden > 0))
    second -= 0.001 * hidden.T @ errors


@fs.batched
def network(boards):
    return np.maximum(features(boards) @ first, 0) @ second


tests = puzzle.random(50, seed=99)
shortest = puzzle.solve_batch(tests).cost.mean()
for name, options in {
    "A*, Manhattan distance": {"heuristic": "manhattan"},
    "A*, the network, 8 nodes at a time": {"heuristic": network, "width": 8},
    "a beam of 20, the network": {"algorithm": "beam", "heuristic": network, "width": 20},
}.items():
    found = puzzle.solve_batch(tests, **options)
    print(f"{name}: {found.solved.sum()} solved", end=", ")
    print(f"{found.cost.mean():.1f} moves, {found.expanded.mean():.0f} expansions")
print(f"The shortest solutions have {shortest:.1f} moves on average")
# Prints: the network, 8 nodes at a time: 50 solved
