"""Steer any number of units to the nearest exit, with one search.

A flow field gives each cell the direction of its next step, so a unit only reads its own cell.
"""

import numpy as np

import fastsearch as fs

MAP = """
##################
#......#.........E
#.~~~..#..####...#
#.~~~~.....~~#...#
#..~~..#...~~#...#
#......#.........#
###E##############
"""
COSTS = {".": 1, "E": 1, "~": 5, "#": np.inf}
ARROWS = {(-1, 0): "^", (1, 0): "v", (0, -1): "<", (0, 1): ">"}

cells = np.array([list(line) for line in MAP.split()])
costs = np.vectorize(COSTS.get, otypes=[float])(cells)
exits = set(map(tuple, np.argwhere(cells == "E").tolist()))
field = fs.Grid(costs).distances(exits, reverse=True)

# The best step is the one with the least sum of its own cost and the cost from there on.
onward = np.pad(costs + field.cost, 1, constant_values=np.inf)
choices = [np.roll(onward, (-down, -right), (0, 1))[1:-1, 1:-1] for down, right in ARROWS]
flow = np.array(list(ARROWS))[np.argmin(choices, axis=0)]

for cell in field.states[len(exits) :]:
    cells[cell] = ARROWS[tuple(flow[cell])]
print("\n".join(map("".join, cells)))

units, ticks = np.array([(1, 1), (3, 3), (1, 9), (4, 12)]), 0
while (is_moving := field.cost[tuple(units.T)] > 0).any():
    units += flow[tuple(units.T)] * is_moving[:, None]
    ticks += 1
print(f"All {len(units)} units are out after {ticks} ticks")
# Prints: All 4 units are out after 10 ticks
