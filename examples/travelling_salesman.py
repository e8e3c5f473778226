"""The shortest round trip through a few towns. A state is (where we are, the towns to see)."""

import math

import fastsearch as fs

TOWNS = {
    "A": (0, 0),
    "B": (6, 8),
    "C": (3, 4),
    "D": (12, 0),
    "E": (0, 8),
    "F": (12, 8),
    "G": (6, 0),
}
HOME = "A"


def distance(one, other):
    return math.dist(TOWNS[one], TOWNS[other])


def legs(state):
    here, left = state
    for town in sorted(left) or [HOME]:
        yield (town, left - {town}), distance(here, town)


def longest_detour(state):
    """The trip must pass through each town that is left, so this never overestimates."""
    here, left = state
    return max(distance(here, town) + distance(town, HOME) for town in left | {HOME})


start, goal = (HOME, frozenset(TOWNS) - {HOME}), (HOME, frozenset())
trips = fs.Problem(legs)
guided, blind = trips.solve(start, goal, heuristic=longest_detour), trips.solve(start, goal)
print(f"{' > '.join(town for town, _ in guided.path)} is {guided.cost:.2f} long")
print(f"A* expands {guided.expanded} nodes, and Dijkstra {blind.expanded} for {blind.cost:.2f}")
