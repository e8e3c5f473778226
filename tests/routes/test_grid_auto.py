"""`auto` on grids: jumps, steps, components, landmarks and `prepared()`."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from grid_checks import (
    RULES,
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
from fastsearch import Status
from fastsearch._core.grids.solver import GridSolver

MAPS = ["arena", "Berlin_0_512", "brc202d", "maze512-4-0", "random512-10-0"]


@settings(max_examples=max(250, settings().max_examples))
@given(terrains())
def test_every_way_of_asking_finds_a_shortest_path(task):
    terrain, generator = task
    shape = terrain[0].shape
    starts = random_cells(generator, shape, 2) * 5
    goals = [set(random_cells(generator, shape, size)) for size in [1] * 6 + [2, 5, 17, 40]]
    tables = true_costs(*terrain, starts[:2])
    grid = fastsearch.Grid(*terrain)
    for space in grid, grid.prepared():
        batch = space.solve_batch(starts, goals)
        for row, (start, ends) in enumerate(zip(starts, goals, strict=True)):
            expected = min(tables[row % 2][end] for end in ends)
            assert_shortest(space.solve(start, ends), terrain, start, ends, expected)
            assert_shortest(batch[row], terrain, start, ends, expected)


@settings(max_examples=max(150, settings().max_examples))
@given(terrains())
def test_every_cell_is_at_its_true_distance(task):
    terrain, generator = task
    costs = terrain[0][:40, :70]
    terrain = costs, *terrain[1:]
    [start] = random_cells(generator, costs.shape, 1)
    expected = true_costs(*terrain, [start]).ravel()
    goals = generator.permutation(costs.size)[:200]
    cells = np.column_stack(np.divmod(goals, costs.shape[1]))
    if terrain[0].min() == terrain[0][terrain[0] < math.inf].max(initial=0):  # so symmetric
        back = fastsearch.Grid(*terrain).solve_batch(cells, start).cost
        np.testing.assert_allclose(back, expected[goals], rtol=1e-9)
    for pieces in 1, 20:  # only a large batch may use landmarks
        parts = np.array_split(cells, min(pieces, len(cells)))
        grid = fastsearch.Grid(*terrain)
        found = [grid.solve_batch(start, part, paths=False).cost for part in parts]
        np.testing.assert_allclose(np.concatenate(found), expected[goals], rtol=1e-9)


def solve_shared(grid, method, starts, goals, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(GridSolver, "choose_method", lambda *_: method)
        return grid.solve_batch(starts, goals, **options)


@settings(max_examples=max(150, settings().max_examples))
@given(terrains(), st.sampled_from(["from-starts", "from-goals"]), st.booleans())
def test_shared_searches_find_shortest_paths(task, method, has_dear_cells):
    terrain, generator = task
    shape = terrain[0].shape
    if has_dear_cells:
        terrain[0][generator.random(shape) < 0.4] *= 1e20
    origins = random_cells(generator, shape, 3)
    targets = [set(random_cells(generator, shape, size)) for size in (0, 1, 1, 1, 2, 5, 40)]
    tables = true_costs(*terrain, origins)
    pairs = generator.integers(0, (3, 7), (20, 2)).tolist()
    starts, goals = [origins[at] for at, _ in pairs], [targets[at] for _, at in pairs]
    expected = [min((tables[a][end] for end in targets[b]), default=math.inf) for a, b in pairs]
    grid = fastsearch.Grid(*terrain)
    batch = solve_shared(grid, method, starts, goals)
    for result, start, ends, cost in zip(batch, starts, goals, expected, strict=True):
        assert_shortest(result, terrain, start, ends, cost)
    assert solve_shared(grid, method, starts[:9:-1], goals[:9:-1]).paths == batch.paths[:9:-1]
    costs = solve_shared(grid, method, starts, goals, paths=False).cost
    np.testing.assert_allclose(costs, expected, rtol=1e-12)

    limit = batch.cost[0] if batch.solved[0] else 3
    for paths in True, False:
        within = solve_shared(grid, method, starts, goals, max_cost=limit, paths=paths)
        assert within.solved[batch.cost <= limit].all()
        assert (within.cost[within.solved] <= limit).all()
        assert np.array_equal(within.status == Status.UNREACHABLE, ~batch.solved)


@pytest.mark.parametrize("name", MAPS)
def test_published_scenarios(data, name):
    path = data / "movingai" / f"{name}.map"
    letters = np.array([list(line) for line in path.read_text().splitlines()[4:]])
    costs = np.where(np.isin(letters, list(".GS")), 1.0, math.inf)
    rows = np.loadtxt(f"{path}.scen", skiprows=1, usecols=(5, 4, 7, 6, 8))
    starts, goals, published = rows[:, :2].astype(int), rows[:, 2:4].astype(int), rows[:, 4]
    grid = fastsearch.Grid(costs, 8)

    def assert_published(cells, offsets, found, rows):
        np.testing.assert_allclose(found, published[rows], atol=0.01, rtol=0)
        np.testing.assert_array_equal(cells[offsets[:-1]], starts[rows])
        np.testing.assert_array_equal(cells[offsets[1:] - 1], goals[rows])
        steps = np.append(step_costs(costs, 8, "avoid", "enter", cells[:-1], cells[1:]), 0)
        steps[offsets[1:] - 1] = 0  # from one path's end to the next one's start
        np.testing.assert_allclose(np.add.reduceat(steps, offsets[:-1]), found, rtol=1e-12)

    # `--hypothesis-profile=thorough` asks every query in every way.
    stride = 1 if settings().max_examples > 1000 else 1 + len(rows) // 300
    found = grid.solve_batch(starts, goals, paths=False).cost
    np.testing.assert_allclose(found, published, atol=0.01, rtol=0)
    prepared = grid.prepared()
    for chunk in np.array_split(np.arange(0, len(rows), stride), 1 + len(rows) // stride // 1000):
        batch = grid.solve_batch(starts[chunk], goals[chunk])
        assert_published(batch.states, batch.offsets, batch.cost, chunk)
        for space in grid, prepared:
            results = [space.solve(starts[row], goals[row]) for row in chunk[::stride]]
            cells = np.concatenate([result.path for result in results])
            offsets = np.cumsum([0, *(len(result.path) for result in results)])
            assert_published(cells, offsets, [result.cost for result in results], chunk[::stride])


@pytest.mark.parametrize(("neighbors", "corners"), RULES)
@pytest.mark.parametrize("shape", [(1, 5000), (5000, 1), (3, 2500), (2500, 3), (300, 300)])
def test_moves_longer_than_one_jump(shape, neighbors, corners):
    grid = fastsearch.Grid(np.ones(shape, bool), neighbors, corners)
    far = shape[0] - 1, shape[1] - 1
    expected = sum(far) - (2 - math.sqrt(2)) * min(far) * (neighbors == 8)
    for start, goal in ((0, 0), far), (far, (0, 0)):
        terrain = grid.costs, neighbors, corners, "enter"
        assert_shortest(grid.solve(start, goal), terrain, start, {goal}, expected)


TOWNS = {
    "4": (4, [1.0], "enter"),
    "8": (8, [0.3], "enter"),
    "costed": (8, [1.0, 2.5, 4], "enter"),
    "mean": (8, [1.0, 2.5, 4], "mean"),
}


@pytest.fixture(params=TOWNS)
def town(request):
    """(the arguments of `Grid`, starts, goals), with enough queries to repay landmarks."""
    neighbors, palette, step = TOWNS[request.param]
    generator = np.random.default_rng(5)
    costs = random_costs(generator, (90, 70), 0.25, palette)
    return (costs, neighbors, "avoid", step), *(
        random_cells(generator, costs.shape, 600) for _ in "ab"
    )


def test_the_path_depends_on_the_call_alone(town):
    terrain, starts, goals = town
    used = fastsearch.Grid(*terrain)
    whole = list(used.solve_batch(starts, goals, workers=2))
    assert whole == list(fastsearch.Grid(*terrain).solve_batch(starts, goals, workers=1))
    with ThreadPoolExecutor(3) as executor:
        assert whole == list(
            fastsearch.Grid(*terrain).solve_batch(starts, goals, executor=executor)
        )
        singles = list(executor.map(used.solve, starts[:80], goals[:80]))
    assert singles == [
        fastsearch.Grid(*terrain).solve(*ends) for ends in zip(starts[:80], goals[:80], strict=True)
    ]


def test_a_large_batch_and_a_prepared_grid_search_less(town):
    terrain, starts, goals = town
    grid = fastsearch.Grid(*terrain)
    alone = sum(result.expanded for result in map(grid.solve, starts, goals))
    assert grid.solve_batch(starts, goals).expanded.sum() < 0.9 * alone
    assert (
        sum(result.expanded for result in map(grid.prepared().solve, starts, goals)) < 0.9 * alone
    )


@pytest.mark.parametrize("size", [1, 3, 100])
def test_queries_with_the_same_goals_share_their_work(town, size):
    terrain, starts, others = town
    goals = {cell for cell in others if terrain[0][cell] < math.inf and cell[1] < 25}
    goals = set(sorted(goals)[-size:])
    grid = fastsearch.Grid(*terrain)
    expected = grid.solve_batch(starts, goals, algorithm="dijkstra").cost
    alone = sum(grid.solve(start, goals).expanded for start in starts)
    for space in grid, grid.prepared():
        batch = space.solve_batch(starts, goals)
        assert batch.expanded.sum() < 0.9 * alone
        for result, start, cost in zip(batch, starts, expected, strict=True):
            assert_shortest(result, terrain, start, goals, cost)
        with ThreadPoolExecutor(2) as executor:
            assert space.solve_batch(starts, goals, executor=executor).paths == batch.paths


def test_a_prepared_grid_pickles_with_its_work(town, monkeypatch):
    terrain, starts, goals = town
    prepared = fastsearch.Grid(*terrain).prepared()
    expected = list(prepared.solve_batch(starts, goals))
    for builder in "find_landmarks", "find_runs", "make_bitmaps", "find_exits":
        monkeypatch.delattr(f"fastsearch._core.grids.preparation.{builder}")
    assert list(pickle.loads(pickle.dumps(prepared)).solve_batch(starts, goals)) == expected


def test_tables_stored_in_another_format_are_built_again(town):
    terrain, starts, goals = town
    prepared = fastsearch.Grid(*terrain).prepared()
    stored = pickle.loads(pickle.dumps(prepared))
    stored._prepared = {"format": 0, "landmarks": "whatever that version kept"}
    assert list(stored.solve_batch(starts, goals)) == list(prepared.solve_batch(starts, goals))


def test_max_cost_is_inclusive(town):
    terrain, starts, goals = town
    grid = fastsearch.Grid(*terrain)
    for space in grid, grid.prepared():
        for start, goal in zip(starts[:60], goals[:60], strict=True):
            free = space.solve(start, goal)
            if not free.solved:
                assert space.solve(start, goal, max_cost=3).status is Status.UNREACHABLE
                continue
            assert space.solve(start, goal, max_cost=free.cost).path == free.path
            for limit in 0, free.cost / 2, free.cost * (1 - 1e-13):
                assert space.solve(start, goal, max_cost=limit).reason.startswith("max_cost")
            # The same steps in another order may add up to one bit less.
            limit = math.nextafter(free.cost, 0)
            assert not space.solve(start, goal, max_cost=limit).cost > limit


@pytest.mark.parametrize("limit", ["timeout", "max_memory", "max_cost"])
@pytest.mark.parametrize("last", [1, 2], ids=["uniform", "costed"])
def test_a_limit_of_zero(fs, limit, last):
    grid = fs.Grid([[1, 1, 1], [1, math.inf, last]], 8)
    for space in grid, grid.prepared():
        batch = space.solve_batch((0, 0), [(1, 2), (0, 0)] * 10, **{limit: 0})
        assert batch.status.tolist() == [Status.LIMIT, Status.SOLVED] * 10
        assert space.solve((0, 0), (1, 2), **{limit: 0}).reason.startswith(limit)
        assert space.solve((0, 0), (1, 2)).cost == 2 + last


def test_limits_end_a_long_search():
    costs = np.random.default_rng(1).uniform(1, 9, (700, 700))
    grid = fastsearch.Grid(costs)
    assert grid.solve((0, 0), (699, 699), timeout=0.001).reason.startswith("timeout")
    assert grid.solve((0, 0), (699, 699), max_memory=100_000).reason.startswith("max_memory")
    assert grid.solve((0, 0), (3, 3), max_memory=100_000).solved


@pytest.mark.parametrize(("neighbors", "corners"), RULES)
@pytest.mark.parametrize("walls", [0, 0.1])
def test_a_near_query_does_little_work_on_a_large_grid(neighbors, corners, walls):
    passable = np.random.default_rng(2).random((2200, 2200)) >= walls
    passable[1090:1110, 1090:1110] = True
    passable[1099:1102, 1099:1102] = False
    passable[1100, 1100] = True
    grid = fastsearch.Grid(passable, neighbors, corners)
    around = grid.solve((1100, 1097), (1100, 1103))
    assert around.cost == pytest.approx(grid.solve((1100, 1097), (1100, 1103), weight=1).cost)
    assert around.generated < 1000
    enclosed = grid.solve((1100, 1097), (1100, 1100))
    assert enclosed.status is Status.UNREACHABLE
    assert enclosed.expanded <= 8192


def test_components_answer_with_no_search(town):
    terrain, starts, goals = town
    batch = fastsearch.Grid(*terrain).prepared().solve_batch(starts, goals)
    apart = [result for result in batch if result.reason and "no path" in result.reason]
    assert apart
    assert all(result.expanded == 0 for result in apart)


def test_a_grid_too_large_for_landmarks_is_still_prepared(town, monkeypatch):
    terrain, starts, goals = town
    expected = fastsearch.Grid(*terrain).solve_batch(starts, goals, algorithm="dijkstra").cost
    monkeypatch.setattr("fastsearch._core.grids.preparation.MAX_LANDMARK_CELLS", 100)
    prepared = fastsearch.Grid(*terrain).prepared()
    assert len(pickle.dumps(prepared)) < 20 * terrain[0].size
    np.testing.assert_allclose(prepared.solve_batch(starts, goals).cost, expected, rtol=1e-9)


@pytest.mark.parametrize("scale", [1e-279, 1e270])
def test_costs_of_any_size(scale):
    generator = np.random.default_rng(3)
    costs = random_costs(generator, (20, 20), 0.1, [1.0, 2, 5]) * scale
    starts, goals = (
        random_cells(generator, costs.shape, 50),
        random_cells(generator, costs.shape, 50),
    )
    for grid in fastsearch.Grid(costs), fastsearch.Grid(np.where(costs < math.inf, scale, costs)):
        expected = grid.solve_batch(starts, goals, algorithm="dijkstra").cost
        np.testing.assert_allclose(grid.prepared().solve_batch(starts, goals).cost, expected, 1e-9)


def test_preparing_stops_on_a_signal_and_shows_progress(ctrl_c, capsys):
    grid = fastsearch.Grid(np.random.default_rng(4).uniform(1, 9, (900, 900)), 8)
    grid.solve((0, 0), (1, 1))
    with ctrl_c(0.02):
        grid.prepared()
    assert grid.prepared(progress=True).solve((0, 0), (9, 9)).solved
    assert "preparing" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["f2", "f4", ">f8", "g", "u1", "i8", "O"])
def test_equal_costs_of_any_type_and_layout(fs, kind):
    costs = np.full((4, 6), 3, kind, order="F")[::2, ::2]
    if np.dtype(kind).kind not in "iu":
        costs[0, 1] = math.inf
    grid = fs.Grid(costs)
    expected = 12 if costs[0, 1] == math.inf else 6
    costs[:] = 1  # the grid has its own copy
    assert grid.solve((0, 0), (0, 2)).cost == expected


@pytest.mark.parametrize(
    ("cost", "message"), [(0, "zero"), (-1, "negative"), (math.nan, "NaN"), (1e300, "limit")]
)
def test_a_bad_cost_is_named_even_among_equal_ones(fs, cost, message):
    for costs in [[math.inf, cost, cost]], [[1, cost, 1]]:
        with pytest.raises(ValueError, match=rf"cell \(0, 1\).*{message}"):
            fs.Grid(np.array(costs, float))
