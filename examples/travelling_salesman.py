"""A short round trip through 25 towns within a second, and a bound on the shortest.

A state is (where we are, the towns still to see), and a move is the town that we go to.
"""

import functools
import math
import random

import fastsearch as fs

draw = random.Random(1)
PLACES = [(draw.uniform(0, 100), draw.uniform(0, 100)) for _ in range(25)]
DISTANCE = [[math.dist(one, other) for other in PLACES] for one in PLACES]
HOME = 0


def legs(state):
    here, left = state
    for town in sorted(left) or [HOME]:
        yield (town, left - {town}), DISTANCE[here][town], town


@functools.cache
def spanning_tree(towns):
    """The length of the shortest tree that joins these towns and home, by Prim's algorithm."""
    gaps, total = {town: DISTANCE[HOME][town] for town in towns}, 0
    while gaps:
        total += gaps.pop(nearest := min(gaps, key=gaps.get))
        gaps = {town: min(gap, DISTANCE[nearest][town]) for town, gap in gaps.items()}
    return total


def estimate(state):
    """The rest of the trip is such a tree, so this never overestimates."""
    here, left = state
    return spanning_tree(left | {here})


start, goal = (HOME, frozenset(range(1, len(PLACES)))), (HOME, frozenset())
trip = fs.Problem(legs).solve(start, goal, algorithm="anytime", heuristic=estimate, timeout=1)
print(f"The trip {HOME} > {' > '.join(map(str, trip.moves))} is {trip.cost:.1f} long")
print(f"No trip through these {len(trip.moves)} towns is shorter than {trip.lower_bound:.1f}")
# Prints: No trip through these 25 towns is shorter than
