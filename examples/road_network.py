"""Routes on a small road network, whose edges cost minutes and whose positions are kilometres."""

import fastsearch as fs

PLACES = {
    "Harbour": (0, 0),
    "Market": (4, 1),
    "Station": (3, 6),
    "Bridge": (8, 2),
    "Hospital": (9, 7),
    "Ring Road": (6, -4),
    "Airport": (15, 1),
}
ROADS = [
    ("Harbour", "Market", 9),
    ("Harbour", "Station", 11),
    ("Harbour", "Ring Road", 7),
    ("Market", "Station", 12),
    ("Market", "Bridge", 10),
    ("Station", "Hospital", 8),
    ("Bridge", "Hospital", 7),
    ("Bridge", "Airport", 9),
    ("Ring Road", "Airport", 8),
]

town = fs.Graph.from_edges(ROADS, directed=False, positions=PLACES)

# The default heuristic is scaled from the roads themselves, so the mixed units do no harm.
route = town.solve("Harbour", "Airport", algorithm="astar")
print(f"{' > '.join(route.path)}: {route.cost:g} minutes, optimal: {route.optimal}")

nearest = town.solve("Market", {"Hospital", "Airport"})
print(f"From the Market, the {nearest.path[-1]} is nearer: {nearest.cost:g} minutes")

to_hospital = town.solve_batch(town.nodes, "Hospital")
print(f"The farthest place from the Hospital is the {town.nodes[to_hospital.cost.argmax()]}")
# Prints: Harbour > Ring Road > Airport: 15 minutes, optimal: True
