"""The functions of the NetworkX backend. Call them through NetworkX, whose manual describes them.

>>> import networkx as nx
>>> nx.single_source_dijkstra_path_length(nx.path_graph(3), 0, backend="fastsearch")
{0: 0, 1: 1, 2: 2}

Each leaves to NetworkX's own function a query that needs no search, so that bad arguments
raise its errors, and one whose numbers the compiled search cannot add exactly as it would.
"""
# ruff: noqa: F401

from _fastsearch_networkx import FUNCTIONS
from fastsearch.integrations.networkx._centrality import (
    betweenness_centrality,
    closeness_centrality,
    edge_betweenness_centrality,
)
from fastsearch.integrations.networkx._generic import shortest_path, shortest_path_length
from fastsearch.integrations.networkx._pairs import (
    astar_path,
    astar_path_length,
    bidirectional_dijkstra,
    bidirectional_shortest_path,
    dijkstra_path_length,
    has_path,
)
from fastsearch.integrations.networkx._simple_paths import shortest_simple_paths
from fastsearch.integrations.networkx._sources import (
    all_pairs_dijkstra,
    all_pairs_dijkstra_path,
    all_pairs_dijkstra_path_length,
    all_pairs_shortest_path,
    all_pairs_shortest_path_length,
    dijkstra_path,
    multi_source_dijkstra,
    multi_source_dijkstra_path,
    multi_source_dijkstra_path_length,
    single_source_dijkstra,
    single_source_dijkstra_path,
    single_source_dijkstra_path_length,
    single_source_shortest_path,
    single_source_shortest_path_length,
    single_target_shortest_path,
    single_target_shortest_path_length,
)

__all__ = list(FUNCTIONS)
