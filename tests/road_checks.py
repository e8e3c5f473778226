"""Graphs and checks that the tests of `auto` on graphs share."""

import math
from itertools import pairwise

import numpy as np
import oracles
from hypothesis import strategies as st

import fastsearch

PALETTES = [
    [0],
    [1],
    [0, 0, 1],
    list(range(10)),
    [0.0, 0.1, 0.2, 0.3, 0.7],
    [0.0, 1e-300, 1e-9, 0.1, 3.0, 1e17, 1e200],
    [1.0, 3.0, 2.0**53, 1e20],
    [1, 2, 2**47 - 1, 2**47 + 1],
]


class Roads:
    """Directed arcs between the nodes 0 to `count - 1`, and the true answers on them."""

    def __init__(self, count, arcs, directed=True):
        self.count, self.edges, self.directed = count, list(arcs), directed
        self.arcs = self.edges + [(b, a, cost) for a, b, cost in self.edges if not directed]
        self.cheapest = oracles.cheapest_arcs(self.arcs)
        self._costs = {}

    def graph(self, fs=fastsearch):
        """Its labels are its indices."""
        columns = [[edge[at] for edge in self.edges] for at in range(3)]
        return fs.Graph.from_arrays(*columns, directed=self.directed, nodes=range(self.count))

    def cost(self, start, goal):
        if start not in self._costs:
            self._costs[start] = oracles.scipy_costs(self.count, self.arcs, start)
        return min((self._costs[start][end] for end in as_set(goal)), default=math.inf)

    def check(self, result, start, goal):
        expected = self.cost(start, goal)
        if expected == math.inf:
            assert result.status == fastsearch.Status.UNREACHABLE
            return
        assert result.optimal
        is_exact = expected < 2**53 and isinstance(self.arcs[0][2] if self.arcs else 0, int)
        assert math.isclose(result.cost, expected, rel_tol=0 if is_exact else 1e-13)
        if result.path is not None:
            check_path(result, start, goal, self.cheapest)

    def check_batch(self, batch, starts, goals):
        for result, start, goal in zip(batch, starts, goals, strict=True):
            self.check(result, start, goal)

    def pairs(self, count, seed=0):
        return np.random.default_rng(seed).integers(0, self.count, (2, count)).tolist()


def as_set(goal):
    return goal if isinstance(goal, set) else {goal}


def check_path(result, start, goal, cheapest):
    """It has no loop, and its cost is its steps added from the start, to the last bit."""
    path, total = result.path, 0.0
    assert path[0] == start
    assert path[-1] in as_set(goal)
    assert len(set(path)) == len(path)
    for ends in pairwise(path):
        total += cheapest[ends]
    assert result.cost == total


def town(side, costs=range(1, 10), seed=0, directed=True):
    """A lattice with gaps and one-way streets. Few costs make many equally short paths."""
    generator = np.random.default_rng(seed)
    ends = [(node, node + 1) for node in range(side * side) if (node + 1) % side]
    ends += [(node, node + side) for node in range(side * side - side)]
    ends += [(head, tail) for tail, head in ends if directed]
    picks = generator.integers(0, len(costs), len(ends)).tolist()
    arcs = [(*pair, costs[pick]) for pair, pick in zip(ends, picks, strict=True)]
    return Roads(side * side, [arc for arc in arcs if generator.random() < 0.8], directed)


@st.composite
def any_roads(draw):
    """With zero costs, costs of very different sizes, parallel edges and self-loops."""
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    count, costs = draw(st.integers(1, 40)), draw(st.sampled_from(PALETTES))
    size = int(count * draw(st.sampled_from([0.5, 1.2, 2, 3, 8])))
    rows = generator.integers(0, (count, count, len(costs)), (size, 3)).tolist()
    return Roads(count, [(a, b, costs[pick]) for a, b, pick in rows], draw(st.booleans()))
