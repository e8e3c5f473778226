"""Fields and tables of distances on grids, `step="mean"`, and long routes across rough costs."""

import math
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from grid_checks import (
    RULES,
    STEPS,
    assert_shortest,
    random_cells,
    random_costs,
    step_costs,
    terrains,
    true_costs,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import fastsearch
from fastsearch import Status, reference
from fastsearch._core.containers.memory import fail_allocation

ENGINES = st.sampled_from([fastsearch] * 3 + [reference])


def cut_to_size(terrain, fs):
    return (terrain[0][:14, :17], *terrain[1:]) if fs is reference else terrain


def rough(side, seed=0):
    return np.random.default_rng(seed).uniform(1, 10, (side, side))


@settings(max_examples=max(200, settings().max_examples))
@given(terrains(), ENGINES, st.booleans(), st.sampled_from([1, 1, 3]), st.booleans())
def test_a_field_agrees_with_scipy(task, fs, reverse, sources, has_dear_cells):
    terrain, generator = cut_to_size(task[0], fs), task[1]
    shape = terrain[0].shape
    if has_dear_cells:
        terrain[0][generator.random(shape) < 0.4] *= 1e20
    starts = random_cells(generator, shape, sources)
    expected = true_costs(*terrain, starts, reverse).min(axis=0)
    grid = fs.Grid(*terrain)
    field = grid.distances(set(starts), reverse=reverse)
    np.testing.assert_array_equal(field.cost, expected)
    in_order = [expected[cell] for cell in field.states]
    assert in_order == sorted(expected[expected < math.inf])

    for cell in field.states[:: 1 + len(field) // 4]:
        path = field.path(cell)
        outward = path[::-1] if reverse else path
        assert (outward[0], outward[-1]) == (field.source(cell), cell)
        assert outward[0] in starts
        steps = step_costs(*terrain, np.array(path)[:-1], np.array(path)[1:])
        assert steps.sum() == pytest.approx(field[cell], rel=1e-12)

        within = grid.distances(set(starts), field[cell], reverse)
        assert within.status is Status.SOLVED
        is_reached = within.cost < math.inf
        assert is_reached[expected <= field[cell]].all()
        assert (within.cost[is_reached] <= field[cell]).all()
        np.testing.assert_allclose(within.cost[is_reached], expected[is_reached], rtol=1e-12)


@settings(max_examples=max(120, settings().max_examples))
@given(terrains(), ENGINES, st.sampled_from([(1, None), (5, None), (4, 9), (12, 2)]))
def test_a_table_agrees_with_scipy(task, fs, counts):
    terrain, generator = cut_to_size(task[0], fs), task[1]
    starts, goals = (count and random_cells(generator, terrain[0].shape, count) for count in counts)
    expected = true_costs(*terrain, starts)
    expected = expected[:, *np.transpose(goals)] if goals else expected.reshape(len(starts), -1)
    grid = fs.Grid(*terrain)
    np.testing.assert_allclose(grid.distance_table(starts, goals), expected, rtol=1e-12)

    limit = generator.choice([3, *expected[expected < math.inf]])
    within = grid.distance_table(starts, goals, limit)
    is_clear = (expected <= limit) | (expected > limit * (1 + 1e-11))
    expected_within = np.where(expected <= limit, expected, math.inf)
    np.testing.assert_allclose(within[is_clear], expected_within[is_clear], rtol=1e-12)
    assert (within[within < math.inf] <= limit).all()

    cut_short = grid.distance_table(starts, goals, max_expansions=20)
    is_decided = ~np.isnan(cut_short)
    np.testing.assert_allclose(cut_short[is_decided], expected[is_decided], rtol=1e-12)


def test_a_table_searches_only_as_far_as_its_open_goals():
    costs = rough(300)
    costs[299, 299] = math.inf
    goals = [(9, 9), (299, 299), (0, 4)]
    table = fastsearch.Grid(costs).distance_table([(0, 0), (5, 5)], goals, max_expansions=2000)
    expected = true_costs(costs, 4, "avoid", "enter", [(0, 0), (5, 5)])
    np.testing.assert_array_equal(table, expected[:, *np.transpose(goals)])


@pytest.mark.parametrize("count", [10, 200])
@pytest.mark.parametrize("reach", [40, 400])
@pytest.mark.parametrize("way", [1, -1], ids=["one start", "one goal"])
def test_a_batch_with_one_end_takes_one_search(count, reach, way):
    grid = fastsearch.Grid(rough(400), 8)
    others = [(reach - 1, column) for column in np.linspace(0, reach - 1, count, dtype=int)]
    batch = grid.solve_batch(*((0, 0), others)[::way], workers=1)
    field = grid.distances((0, 0), reverse=way < 0)
    np.testing.assert_allclose(batch.cost, [field[cell] for cell in others], rtol=1e-12)
    assert batch.expanded.sum() <= (field.cost <= batch.cost.max() + 1).sum()


def test_cells_are_plain_tuples_on_a_grid_of_any_width(fs):
    result = fs.Grid(np.ones((2, 5000), bool), 8).solve((1, 4094), (1, 4097))
    assert pickle.loads(pickle.dumps(result)).path == [(1, at) for at in range(4094, 4098)]
    assert result.path == [(1, at) for at in range(4094, 4098)]


@pytest.mark.parametrize("neighbors", [4, 8])
@pytest.mark.parametrize("step", STEPS)
def test_a_field_agrees_with_scikit_image(fs, neighbors, step):
    graph = pytest.importorskip("skimage.graph")
    if step == "enter" and neighbors == 8:
        pytest.skip("scikit-image has no such rule")
    for seed in range(5):
        generator = np.random.default_rng(seed)
        costs = random_costs(generator, (19, 23), 0.25, generator.uniform(0.1, 9, 50))
        starts = random_cells(generator, costs.shape, 1 + seed % 2)
        costs[tuple(np.transpose(starts))] = 2
        kind = graph.MCP_Geometric if step == "mean" else graph.MCP
        expected, _ = kind(costs, fully_connected=neighbors == 8).find_costs(starts)
        expected -= 2 * (step == "enter")  # `MCP` also charges for the start
        found = fs.Grid(costs, neighbors, "squeeze", step).distances(set(starts)).cost
        np.testing.assert_allclose(found, expected, rtol=1e-12)


@pytest.mark.parametrize("cost", [1, 0.1, 3])
def test_max_cost_includes_a_multiple_of_the_root_of_two(fs, cost):
    grid = fs.Grid(np.where(np.eye(60), cost, math.inf), 8, "squeeze")
    for steps in range(60):
        for limit in steps * math.sqrt(2) * cost, math.hypot(steps, steps) * cost:
            assert len(grid.distances((0, 0), limit)) == steps + 1
            assert grid.distance_table([(0, 0)], [(steps, steps)], limit) <= limit
        assert len(grid.distances((0, 0), limit * (1 - 1e-11))) == max(steps, 1)


def test_whole_costs_stay_exact_up_to_the_limit_of_floats(fs):
    costs = np.random.default_rng(1).integers(1, 4, (30, 30))
    costs[1] += 3 * 2**51
    expected = true_costs(costs * 1.0, 4, "avoid", "enter", [(0, 0)])[0]
    grid = fs.Grid(costs * 1.0)
    np.testing.assert_array_equal(grid.distances((0, 0)).cost, expected)


@pytest.mark.parametrize(("neighbors", "corners"), RULES)
def test_a_limit_leaves_the_nearest_cells(fs, neighbors, corners):
    grid = fs.Grid(rough(25), neighbors, corners)
    whole = grid.distances((9, 9))
    for most in 0, 1, 50, 624:
        field = grid.distances((9, 9), max_expansions=most)
        assert field.reason.startswith("max_expansions")
        assert field.states == whole.states[: most + 1]
    assert grid.distances((9, 9), max_expansions=625).status is Status.SOLVED
    assert grid.distances((9, 9), whole[whole.states[9]], max_expansions=10).reason is None
    for limit, value in ("timeout", 0), ("max_memory", 0), ("max_memory", 5000):
        field = grid.distances((9, 9), **{limit: value})
        assert field.reason.startswith(limit)
        assert field.states == whole.states[: len(field)]
        assert np.isnan(field.cost).sum() == 625 - len(field) > 0
    assert grid.distances((9, 9)).states == whole.states


def test_a_small_field_takes_what_it_reaches():
    grid = fastsearch.Grid(np.ones((2000, 2000), bool))
    grid.distances((0, 0), 1)
    tracemalloc.start()
    field = grid.distances((1000, 1000), 10, max_memory=20_000, max_expansions=221)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (field.status, len(field)) == (Status.SOLVED, 221)
    assert peak < 50_000


def test_work_and_memory_grow_with_the_cells():
    for side in 100, 316, 1000:
        grid = fastsearch.Grid(rough(side), 8, step="mean")
        route = grid.solve((0, 0), (side - 1, side - 1), max_memory=200_000 + 3 * side**2)
        assert route.solved
        assert route.generated < 3 * side**2
        field = grid.distances((0, 0), max_expansions=side**2, max_memory=30 * side**2)
        assert field.status is Status.SOLVED
        assert field[side - 1, side - 1] == pytest.approx(route.cost, rel=1e-12)


def test_a_field_survives_threads_interrupts_and_failed_allocations(ctrl_c):
    grid = fastsearch.Grid(rough(40), 8)
    starts = [(row, 3) for row in range(40)]
    expected = true_costs(grid.costs, 8, "avoid", "enter", starts)
    with ThreadPoolExecutor(4) as executor:
        found = list(executor.map(lambda start: grid.distances(start).cost, starts))
    np.testing.assert_array_equal(found, expected)

    for number in range(1, 90, 2):
        grid = fastsearch.Grid(grid.costs, 8)
        fail_allocation(number)
        with suppress(MemoryError):
            field = grid.distances((0, 3))
            assert all(field[cell] == expected[0][cell] for cell in field)
        fail_allocation(0)
        np.testing.assert_array_equal(grid.distances((1, 3)).cost, expected[1])

    large = fastsearch.Grid(rough(2000), 8)
    near = large.distances((0, 0), 50).states
    with ctrl_c(0.02):
        large.distances((0, 0))
    assert large.distances((0, 0), 50).states == near


@pytest.mark.parametrize(("neighbors", "corners"), RULES)
@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("palette", [range(1, 10), [1e-6, 0.3, 0.7, 1], [1, 2, 3, 1e20]])
def test_long_routes_across_rough_costs(neighbors, corners, step, palette):
    generator = np.random.default_rng(7)
    terrain = random_costs(generator, (110, 130), 0.15, palette), neighbors, corners, step
    starts = random_cells(generator, (20, 130), 4)
    grid = fastsearch.Grid(*terrain)
    for start, expected in zip(starts, true_costs(*terrain, starts), strict=True):
        for count in 1, 3, 30:
            goals = {
                (109 - row, column) for row, column in random_cells(generator, (9, 130), count)
            }
            result = grid.solve(start, goals)
            assert_shortest(result, terrain, start, goals, min(expected[goal] for goal in goals))
            if result.solved:
                assert grid.solve(start, goals, max_cost=result.cost).cost == result.cost
                assert grid.solve(start, goals, max_cost=result.cost * 0.99).status is Status.LIMIT


@settings(max_examples=max(60, settings().max_examples))
@given(terrains(), st.sampled_from(["astar", "dijkstra", "greedy", "bfs", "dfs"]))
def test_the_engines_agree_on_mean_steps(task, algorithm):
    terrain, generator = (task[0][0][:9, :11], *task[0][1:3], "mean"), task[1]
    start, goal = random_cells(generator, terrain[0].shape, 2)
    ours, twin = (
        fs.Grid(*terrain).solve(start, goal, algorithm=algorithm) for fs in (fastsearch, reference)
    )
    assert (ours.path, ours.cost, ours.expanded) == (twin.path, twin.cost, twin.expanded)
    if algorithm in ("astar", "dijkstra"):
        assert_shortest(ours, terrain, start, {goal}, true_costs(*terrain, [start])[0][goal])


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "idastar", "branch-and-bound"])
def test_the_mean_of_whole_costs_need_not_be_whole(fs, algorithm):
    grid = fs.Grid([[1, 2, 7], [3, 1, 2]], step="mean")
    for space in grid, grid.prepared(), pickle.loads(pickle.dumps(grid.prepared())):
        assert space.step == "mean"
        assert space.solve((0, 0), (1, 2), algorithm=algorithm).cost == 4.5
        assert space.solve_batch([(1, 2)], [(0, 0)], algorithm=algorithm).cost.tolist() == [4.5]


def test_step_is_checked_and_shown(fs):
    assert fs.Grid([[1]]).step == "enter"
    assert repr(fs.Grid([[1]], step="mean")).endswith("corners='avoid', step='mean')")
    with pytest.raises(ValueError, match=r"step.*mean"):
        fs.Grid([[1]], step="average")


@pytest.mark.parametrize("ask", ["route", "batch", "table"])
def test_a_failed_allocation_gives_no_wrong_cost(ask):
    costs, goals = rough(130), [(129, column) for column in range(0, 130, 13)]
    expected = true_costs(costs, 8, "avoid", "mean", [(0, 0)])[0][*np.transpose(goals)]
    find = {
        "route": lambda grid: grid.solve((0, 0), goals[-1]).cost,
        "batch": lambda grid: grid.solve_batch((0, 0), goals, workers=1).cost,
        "table": lambda grid: grid.distance_table([(0, 0)], goals, workers=1)[0],
    }[ask]
    expected = expected[-1] if ask == "route" else expected
    for number in [*range(1, 30), *range(30, 200, 9)]:
        grid = fastsearch.Grid(costs, 8, step="mean")
        fail_allocation(number)
        with suppress(MemoryError):
            found = find(grid)
            assert (np.isnan(found) | np.isclose(found, expected, rtol=1e-12)).all()
        fail_allocation(0)
        np.testing.assert_allclose(find(grid), expected, rtol=1e-12)


@pytest.mark.parametrize(("cost", "message"), [(0, "zero"), (-1, "negative"), (math.nan, "NaN")])
def test_a_large_grid_is_checked_to_its_last_cell(cost, message):
    costs = rough(400).T
    np.testing.assert_array_equal(fastsearch.Grid(costs).costs, costs)
    costs[399, 398] = cost
    with pytest.raises(ValueError, match=rf"cell \(399, 398\).*{message}"):
        fastsearch.Grid(costs)
