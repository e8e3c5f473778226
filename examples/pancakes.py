"""Sort a stack of pancakes by flipping the top few, and find the stacks that take most flips."""

import numpy as np

import fastsearch as fs


def pancakes(count):
    flips = {str(top): [*reversed(range(top)), *range(top, count)] for top in range(2, count + 1)}
    return fs.Permutations(flips, range(count))


def gaps(stack):
    """Neighbours that do not belong together, the plate included. A flip parts only one pair."""
    below = (*stack[1:], len(stack))
    return sum(abs(one - other) > 1 for one, other in zip(stack, below, strict=True))


small = pancakes(8)
field = small.distances(small.goal)
print("Stacks of 8, by flips:", np.bincount(field.cost.astype(int)))
print(fs.check_admissible(small, gaps))

# Tall stacks are out of reach without a heuristic, and easy with this one.
stack = np.random.default_rng(1).permutation(20)
print(stack, "is sorted by flipping", *pancakes(20).solve(stack, heuristic=gaps).moves)
# Prints: gaps is admissible on all 40,320 states
