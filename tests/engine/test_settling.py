"""The compiled best-first loop from several starts to everywhere."""

import random

import networkx as nx
import numpy as np
import pytest

from fastsearch._core.domains.layout import Layout
from fastsearch._core.domains.packed_tiles import PackedTiles
from fastsearch._core.loops.best_first import BestFirst
from fastsearch._core.pool import Pool
from fastsearch._core.problems import ProblemSolver
from fastsearch._model.engine import Ending
from fastsearch._model.options import Options

OPTIONS = Options(max_memory=1 << 30)


@pytest.mark.parametrize("seed", range(20))
def test_a_problem_is_settled_nearest_first(seed):
    draw = random.Random(seed)
    graph = nx.gnm_random_graph(40, 90, seed, directed=True)
    nx.set_edge_attributes(graph, {edge: draw.randrange(5) for edge in graph.edges}, "weight")
    starts, limit = draw.sample(range(40), 3), draw.choice([3, np.inf])
    solver = ProblemSolver(
        lambda node: [(to, at["weight"]) for to, at in graph[node].items()], None
    )
    (ending, states, costs, parents), _ = solver.distances(
        starts, False, OPTIONS._replace(max_cost=limit)
    )
    assert ending == Ending.SOLVED
    expected = nx.multi_source_dijkstra_path_length(graph, starts, cutoff=limit)
    assert dict(zip(states, costs, strict=True)) == expected
    assert costs.tolist() == sorted(expected.values())
    assert parents[:3].tolist() == [0, 1, 2]
    for at, parent in list(enumerate(parents))[3:]:
        assert parent < at
        assert costs[at] == costs[parent] + graph[states[parent]][states[at]]["weight"]


def test_boards_of_both_parities_are_settled_and_a_limit_keeps_the_nearest():
    layout = Layout(2, 3, bytes(range(6)))
    pool = Pool(lambda: BestFirst(PackedTiles(layout, "zero")))
    starts = np.array([[0, 1, 2, 3, 4, 5], [0, 2, 1, 3, 4, 5]], np.uint8)
    whole = pool.distances(starts, OPTIONS)
    assert (len(np.unique(whole.states, axis=0)), whole.costs.max()) == (720, 21)
    part = pool.distances(starts, OPTIONS._replace(max_expansions=10))
    assert part.ending == Ending.MAX_EXPANSIONS
    assert np.array_equal(part.states, whole.states[:11])
    assert len(pool.distances(starts[:0], OPTIONS).states) == 0
