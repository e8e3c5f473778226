"""Graphs to time, each as the (tails, heads, costs) of its arcs."""

import numpy as np


def both_ways(tails, heads, costs):
    return np.concatenate([tails, heads]), np.concatenate([heads, tails]), np.tile(costs, 2)


def random_graph(nodes, generator):
    tails = np.arange(nodes).repeat(5)
    return tails, generator.integers(0, nodes, len(tails)), generator.integers(1, 100, len(tails))


def scale_free(nodes, generator):
    """Each node joins three earlier ones, by odds that follow preferential attachment."""
    tails = np.arange(1, nodes).repeat(3)
    heads = (tails * generator.random(len(tails)) ** 2).astype(np.int64)
    return both_ways(tails, heads, generator.integers(1, 100, len(tails)))


def lattice(nodes):
    """The two ends of each edge of a square lattice, and the row or column that it lies in."""
    side = round(nodes**0.5)
    cells = np.arange(side * side).reshape(side, side)
    tails = np.concatenate([cells[:, :-1].ravel(), cells.T[:, :-1].ravel()])
    heads = np.concatenate([cells[:, 1:].ravel(), cells.T[:, 1:].ravel()])
    return tails, heads, np.tile(np.arange(side).repeat(side - 1), 2)


def costed_grid(nodes, generator):
    tails, heads, _ = lattice(nodes)
    return both_ways(tails, heads, generator.integers(1, 100, len(tails)))


def road_like(nodes, generator):
    """Streets with gaps, some one-way, between faster roads. The nodes are in no order."""
    tails, heads, line = lattice(nodes)
    speed = 1 + (line % 8 == 0) + 2 * (line % 64 == 0)
    kept = (speed > 1) | (generator.random(len(tails)) < 0.6)
    costs = generator.integers(200, 1000, len(tails)) // speed
    tails, heads, costs = both_ways(tails[kept], heads[kept], costs[kept])
    kept = generator.random(len(tails)) < 0.97
    labels = generator.permutation(heads.max() + 1)
    return labels[tails[kept]], labels[heads[kept]], costs[kept]
