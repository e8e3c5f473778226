"""Each method behind `auto` on a graph, forced, against SciPy and `dijkstra`."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from road_checks import Roads, any_roads, town

from fastsearch import Status
from fastsearch._core.graphs import contraction
from fastsearch._core.graphs.method import Method
from fastsearch._core.graphs.solver import GraphSolver

ALL, PARTIAL = 10**12, 10_000
SHARING = {"apart": (False, -1), "from starts": (False, ALL), "from goals": (True, ALL)}
sharings = pytest.mark.parametrize("sharing", SHARING)
budgets = pytest.mark.parametrize("budget", [0, PARTIAL, ALL], ids=["plain", "partial", "full"])


def solve_by(graph, budget, sharing, starts, goals, **options):
    method = Method(budget, *SHARING[sharing])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(GraphSolver, "choose_method", lambda *_: method)
        # With the usual stake, a small graph is contracted fully or hardly at all.
        patch.setattr(contraction, "FREE_SHARE", 10)
        return graph.solve_batch(starts, goals, **options)


@st.composite
def tasks(draw):
    """Roads, a method that may leave any share of them in the core, and queries."""
    roads, generator = draw(any_roads()), np.random.default_rng(draw(st.integers(0, 2**32)))
    count = roads.count
    sharing = draw(st.sampled_from(list(SHARING)))
    starts, goals = generator.integers(0, count, (2, 4)).tolist()
    goals += [set(generator.integers(0, count, size).tolist()) for size in (0, 2, 5)]
    budget = draw(st.sampled_from([0, 2, 4, 8, 16, 32, ALL])) * count
    return roads, (budget, sharing), [start for start in starts for _ in goals], goals * 4


@settings(max_examples=max(300, settings().max_examples))
@given(tasks(), st.booleans())
def test_every_method_finds_shortest_paths(task, paths):
    roads, method, starts, goals = task
    batch = solve_by(roads.graph(), *method, starts, goals, paths=paths)
    roads.check_batch(batch, starts, goals)


@settings(max_examples=max(300, settings().max_examples))
@given(tasks(), st.booleans(), st.integers(0, 15), st.booleans())
def test_max_cost_is_inclusive_and_blamed_only_where_dijkstra_blames_it(task, paths, row, below):
    roads, method, starts, goals = task
    graph = roads.graph()
    true_costs = np.array([roads.cost(*ends) for ends in zip(starts, goals, strict=True)])
    limit = float(true_costs[row]) if true_costs[row] < math.inf else 2.0
    limit = math.nextafter(limit, 0) if below else limit
    ours = solve_by(graph, *method, starts, goals, max_cost=limit, paths=paths)
    theirs = graph.solve_batch(starts, goals, max_cost=limit, algorithm="dijkstra")
    assert np.array_equal(ours.solved, true_costs <= limit)
    assert (ours.cost[ours.solved] <= limit).all()
    assert (true_costs[ours.status == Status.UNREACHABLE] == math.inf).all()
    assert (theirs.status[ours.status == Status.LIMIT] == Status.LIMIT).all()


@budgets
@sharings
@pytest.mark.parametrize("costs", [[1, 2], [0, 0, 1], [0.1, 0.2, 0.3]], ids=str)
def test_a_query_gets_one_path_in_any_part_of_a_batch(budget, sharing, costs):
    roads = town(20, costs)
    starts, goals = roads.pairs(12)
    starts, goals = np.random.default_rng(1).permutation([(a, b) for a in starts for b in goals]).T
    whole = solve_by(roads.graph(), budget, sharing, starts, goals, workers=1)
    roads.check_batch(whole, starts, goals)
    graph = roads.graph()
    for part in slice(None), slice(None, None, -1), slice(70, 90), slice(143, None), slice(0):
        batch = solve_by(graph, budget, sharing, starts[part], goals[part], workers=2)
        assert batch.paths == whole.paths[part]


@budgets
@sharings
def test_limits_end_a_search_and_spoil_no_other(budget, sharing):
    roads = town(20)
    graph, (starts, goals) = roads.graph(), roads.pairs(60)
    starts, goals = starts[:6] * 10, goals[:5] * 12
    searched = np.array(
        [0 < roads.cost(*ends) < math.inf for ends in zip(starts, goals, strict=True)]
    )
    for name in "timeout", "max_memory":
        batch = solve_by(graph, budget, sharing, starts, goals, **{name: 0})
        assert all(result.reason.startswith(name) for result in batch[searched])
    endings = set()
    for memory in 500, 1500, 3000, 6000, 12_000, 50_000:
        batch = solve_by(graph, budget, sharing, starts, goals, max_memory=memory)
        for result, start, goal in zip(batch, starts, goals, strict=True):
            endings.add(result.status)
            if result.status != Status.LIMIT:
                roads.check(result, start, goal)
    assert endings >= {Status.LIMIT, Status.SOLVED}
    roads.check_batch(solve_by(graph, budget, sharing, starts, goals), starts, goals)


@budgets
@sharings
@pytest.mark.parametrize("directed", [True, False])
def test_hubs_stay_in_the_core(budget, sharing, directed):
    streets = town(25, directed=directed)
    spokes = [(hub, node, 25 + node % 7) for hub in (0, 300, 301) for node in range(0, 625, 2)]
    spokes += [(node, hub, cost + 1) for hub, node, cost in spokes]
    roads = Roads(625, streets.edges + spokes * 2, directed)
    starts, goals = roads.pairs(20)
    starts, goals = [0, 300, *starts] * 5, [301, *goals, 0][::-1] * 2 + goals * 3 + [5] * 6
    roads.check_batch(solve_by(roads.graph(), budget, sharing, starts, goals), starts, goals)


def test_the_partial_budget_of_these_tests_leaves_a_core():
    graph = town(20).graph()
    whole, part = (solve_by(graph, budget, "apart", 0, 399) for budget in (ALL, PARTIAL))
    assert 100 < graph._solver._kept.router.core_size < 0.9 * graph._solver._network.size
    assert whole.cost == part.cost
