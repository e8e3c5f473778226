"""The methods behind `auto` on a graph.

Two searches, `BothEnds` and `OneToMany`, run on a contraction hierarchy. Each goes upward through
the contracted nodes and then runs Dijkstra's algorithm on the core, which is the nodes that are
left (Bauer and others, "Combining hierarchical and goal-directed speed-up techniques", 2010).
A graph as it was given is the case where all of it is core.
"""
