"""The methods behind `auto` on a graph.

Two searches, `BothEnds` and `OneToMany`, run on a `Hierarchy`. Each climbs through the
contracted nodes and then runs Dijkstra's algorithm on the core, which is the nodes that are
left. A graph as it was given is the case where all of it is core.
"""
