"""How far can an ambulance get in 3, 6 and 9 minutes, and which station is nearest?"""

from collections import Counter

import numpy as np

import fastsearch as fs

SIDE = 60
STATIONS = {12 * SIDE + 14: "South", 44 * SIDE + 42: "North"}

# A town of square blocks. Every tenth street is fast, and a river has only those as bridges.
corners = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
tails = np.concatenate([corners[:, :-1].ravel(), corners[:-1].ravel()])
heads = np.concatenate([corners[:, 1:].ravel(), corners[1:].ravel()])
street = np.where(heads - tails == 1, tails // SIDE, tails % SIDE)
minutes = np.where(street % 10 == 5, 0.125, 0.5)
minutes[(tails // SIDE == 29) & (heads // SIDE == 30) & (street % 10 != 5)] = np.inf
positions = np.column_stack([corners.ravel() % SIDE, corners.ravel() // SIDE])
town = fs.Graph.from_arrays(tails, heads, minutes, directed=False, positions=positions)

field = town.distances(set(STATIONS), max_cost=9)
for limit in 3, 6, 9:
    print(f"Within {limit} minutes: {np.count_nonzero(field.cost <= limit):,} corners")

for station, count in sorted(Counter(map(field.source, field.states)).items()):
    print(f"{STATIONS[station]} is the nearest station for {count:,} of them")

# To draw the map: fs.plot.distances(town, field, bands=[3, 6, 9]).figure.savefig("town.png")
# Prints: Within 3 minutes: 826 corners
