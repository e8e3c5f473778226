"""Random tasks and options for the property tests."""

import math

import numpy as np
from hypothesis import strategies as st
from oracles import SHIFTS, slide

from fastsearch._model.algorithms import TRAITS

NAMED = [name for name in TRAITS if name not in ("auto", "quick")]
CORNERS = ["avoid", "cut", "squeeze"]


@st.composite
def puzzles(draw, shapes):
    """(shape, goal, board). Most boards are a short walk from the goal, and some are anywhere."""
    shape = draw(st.sampled_from(shapes))
    arrangements = st.permutations(range(shape[0] * shape[1])).map(tuple)
    goal = board = draw(arrangements)
    if draw(st.integers(0, 3)) == 3:
        return shape, goal, draw(arrangements)
    random, previous = draw(st.randoms(use_true_random=False)), None
    for _ in range(draw(st.integers(0, 14))):
        onward = [
            new for move in SHIFTS if (new := slide(board, shape, move)) not in (None, previous)
        ]
        previous, board = board, random.choice(onward or [board])
    return shape, goal, board


def erratic(seed):
    """A heuristic that is neither admissible nor consistent, and calls some states dead ends."""
    values = [0, 1, 2, 3, 5, 8, 0.5, 2.25, 13, 0, 1, 4, 7, 0.1, 6, 2, math.inf]
    return lambda state: values[hash((seed, state, seed)) % len(values)]


@st.composite
def options(draw, heuristics, ties=("low-h", "fifo", "lifo"), algorithms=NAMED):
    """For a named algorithm, always with a limit that keeps the reference engine quick."""
    algorithm = draw(st.sampled_from(algorithms))
    choices = {
        "heuristic": st.sampled_from([None, *heuristics]) | st.integers(0, 99).map(erratic),
        "weight": st.sampled_from([None, 0, 0.5, 1, 1.1, 1.5, 2, 5, 3e9]),
        "width": st.integers(1, 4),
        "ties": st.sampled_from([None, *ties]),
    }
    chosen = {name: draw(choices[name]) for name in TRAITS[algorithm].takes if name in choices}
    chosen["max_expansions"] = draw(st.just(300) | st.integers(0, 40))
    chosen["max_cost"] = draw(st.none() | st.none() | st.integers(0, 14))
    return {"algorithm": algorithm, **chosen}


@st.composite
def graphs(draw):
    """(node count, arguments of `from_edges`), with zero costs, parallel edges and self-loops."""
    count = draw(st.integers(1, 12))
    node = st.integers(0, count - 1)
    cost = draw(
        st.sampled_from(
            [
                st.just(1),
                st.integers(0, 9),
                st.sampled_from([0, 0.1, 0.2, 0.3, 1e-9, 2.5]),
                st.sampled_from([1, 2_000_000_000, 3_000_000_000]),
            ]
        )
    )
    edges = draw(st.lists(st.tuples(node, node, cost), min_size=count - 1, max_size=4 * count))
    point = st.tuples(st.integers(-5, 5), st.integers(-5, 5))
    positions = {label: draw(point) for label in range(count)}
    return count, {"edges": edges, "directed": draw(st.booleans()), "positions": positions}


@st.composite
def grids(draw):
    """The arguments of `Grid`."""
    shape = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    palette = draw(st.sampled_from([[1], [0.1], [7], [1, 2, 3], [0.1, 0.3, 1.7], [2, 900]]))
    walls = draw(st.sampled_from([0, 0.15, 0.4]))
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    costs = np.where(generator.random(shape) < walls, math.inf, generator.choice(palette, shape))
    return costs, draw(st.sampled_from([4, 8])), draw(st.sampled_from(CORNERS))


def cells(shape):
    return st.tuples(st.integers(0, shape[0] - 1), st.integers(0, shape[1] - 1))


def goals(states):
    return states | st.sets(states, max_size=3)
