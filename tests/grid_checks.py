"""Random grids, and their true distances."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from strategies import CORNERS

from fastsearch import Status

RULES = [(4, "avoid"), (8, "avoid"), (8, "cut"), (8, "squeeze")]
STEPS = ["enter", "mean"]


def step_costs(costs, neighbors, corners, step, old, new):
    """Of many steps between open cells, with inf for those that are illegal."""
    down, right = np.abs(new - old).T
    entry = costs[new[:, 0], new[:, 1]]
    if step == "mean":
        entry = (costs[old[:, 0], old[:, 1]] + entry) / 2
    beside = costs[old[:, 0], new[:, 1]], costs[new[:, 0], old[:, 1]]
    walls = np.isinf(beside).sum(axis=0)
    diagonal = (down == 1) & (right == 1) & (walls <= CORNERS.index(corners)) & (neighbors == 8)
    return np.select([down + right == 1, diagonal], [entry, entry * math.sqrt(2)], math.inf)


def true_costs(costs, neighbors, corners, step, starts, reverse=False):
    """From each start to every cell or, with `reverse`, the other way, by SciPy."""
    shifts = np.argwhere(np.ones((3, 3))) - 1
    old = np.argwhere(costs < math.inf).repeat(9, axis=0)
    new = old + np.tile(shifts, (len(old) // 9, 1))
    inside = ((new >= 0) & (new < costs.shape)).all(axis=1)
    old, new = old[inside], new[inside]
    lengths = step_costs(costs, neighbors, corners, step, old, new)
    legal = lengths < math.inf
    ends = [np.ravel_multi_index(cells[legal].T, costs.shape) for cells in (old, new)]
    matrix = csr_array((lengths[legal], np.array(ends, np.int32)), shape=(costs.size, costs.size))
    matrix = matrix.T if reverse else matrix
    found = dijkstra(matrix, indices=np.ravel_multi_index(np.transpose(starts), costs.shape))
    found[np.isinf(costs[tuple(np.transpose(starts))])] = math.inf
    return found.reshape(-1, *costs.shape)


def assert_shortest(result, terrain, start, goals, expected):
    if expected == math.inf:
        assert result.status is Status.UNREACHABLE
        return
    assert result.cost == pytest.approx(expected, rel=1e-9)
    assert result.optimal
    assert result.path[0] == tuple(start)
    assert result.path[-1] in goals
    path = np.array(result.path)
    assert result.cost == np.cumsum([0, *step_costs(*terrain, path[:-1], path[1:])])[-1]


def random_costs(generator, shape, walls, palette=(1.0,), grain=1):
    """`grain` is the side of a block of wall."""
    blocks = np.kron(generator.random(shape) < walls, np.ones((grain, grain), bool))
    return np.where(blocks[: shape[0], : shape[1]], math.inf, generator.choice(palette, shape))


def random_cells(generator, shape, count):
    return list(map(tuple, generator.integers(0, shape, (count, 2)).tolist()))


@st.composite
def terrains(draw):
    """(the arguments of `Grid`, a generator)."""
    side = st.sampled_from([1, 2, 3, 9, 20, 62, 63, 64, 65, 127, 128, 129])
    shape = draw(st.tuples(side, side).filter(lambda shape: math.prod(shape) < 9000))
    palettes = [[1.0]] * 3 + [[0.1], [7.0], [1.0, 2, 3], [0.1, 0.3, 1.7], [1e-6, 1, 1, 1, 1e5]]
    walls = draw(st.sampled_from([0, 0.002, 0.02, 0.1, 0.2, 0.3, 0.4, 0.55, 0.8, 1]))
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    palette, grain = draw(st.sampled_from(palettes)), draw(st.sampled_from([1, 1, 2, 5]))
    costs = random_costs(generator, shape, walls, palette, grain)
    return (costs, *draw(st.sampled_from(RULES)), draw(st.sampled_from(STEPS))), generator
